//! What stops a handler, in words for the script's author.

use std::fmt;

use tickloft_shared::bytecode::{MAX_CALLS, MAX_WORK, Word};

use crate::core::math::decimal;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    Stale,
    NoEntity,
    /// The entity has no such component.
    Lacks(&'static str),
    NoVariable,
    /// The field is of another variant than its choice has now.
    OtherVariant,
    /// Nothing was baked to write the field for this prefab.
    NotStored,
    /// A collider was made a polygon or a chain, and was not baked as one.
    NoPoints,
    /// The field is a parameter that the entity's material lacks.
    NoParameter,
    /// A material was chosen that nothing in the scene names.
    MaterialNotLoaded,
    /// What a cast met was asked for, and this script has made none just now.
    NoCast,
    /// The speed of what follows a path or an orbit was set.
    OnRails,
    OwnAncestor,
    TooDeep,
    OwnJoint,
    NoImpact,
    Index {
        index: i32,
        len: u32,
        /// Such as "an array".
        of: &'static str,
    },
    Empty,
    /// With the key, if it is a number.
    NoKey(Option<Word>),
    Bits,
    TooManyCalls,
    StackFull,
    ByZero,
    NotFinite,
    /// This parameter, or property, was given `none`.
    Nothing(&'static str),
    NoPool,
    NoMap,
    NoTile,
    NoTerrain,
    /// The entity's rig lacks a part of this kind.
    NotInRig(&'static str),
    NoColorTable,
    NoLanguage,
    Url(&'static str),
    Runaway,
    StateLoop,
}

impl Fault {
    /// Its message, for when what lacks something is another entity than the script's own.
    pub fn of(self, entity: impl fmt::Display) -> impl fmt::Display {
        fmt::from_fn(move |f| self.write(&entity, f))
    }

    fn write(self, entity: &dyn fmt::Display, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Stale => f.write_str("this entity has been destroyed; test `.alive` before you use it"),
            Self::NoEntity => f.write_str("this needs an entity and was given `none`; test `.alive` first"),
            Self::Lacks(component) => write!(f, "{entity} has no {component}; add it to the prefab"),
            Self::NoVariable => write!(f, "{entity} has no script with that variable"),
            Self::Index { index, len, of } => {
                write!(f, "index {index} is outside {of} of {len}; indices count from 0")
            }
            Self::NoParameter => f.write_str(
                "the entity's material has no such parameter; choose one that has it first, as in `.Material.name = \"dissolve\"`",
            ),
            Self::MaterialNotLoaded => {
                f.write_str("nothing in this scene names that material, so it was not loaded; name it in one of the scene's scripts")
            }
            Self::OtherVariant => f.write_str(
                "this field belongs to another kind than is chosen now; choose that first, as in `.Collider.shape = Circle`",
            ),
            Self::NotStored => f.write_str("this field cannot be written for this entity"),
            Self::NoPoints => f.write_str(
                "a collider can become a `Polygon` or a `Chain` only if it started as one, since points cannot be given in play",
            ),
            Self::NoCast => f.write_str("this tells what a cast met; call `cast_ray` or its like first, with no wait between"),
            Self::NoLanguage => f.write_str("no string table has this language; give its tag, such as \"de\""),
            Self::OnRails => f.write_str("a Path or an Orbit moves this entity; set `.Path.speed` or `.Orbit.speed`"),
            Self::OwnAncestor => f.write_str("an entity cannot be attached to itself, or to one of its children"),
            Self::TooDeep => write!(f, "this would give an entity more than {} parents above it", tickloft_shared::pack::MAX_DEPTH),
            Self::OwnJoint => f.write_str("a body cannot be joined to itself"),
            Self::NoImpact => f.write_str("there is no impact now; ask in `on impact`, before any `wait`"),
            Self::Empty => f.write_str("this is empty; test `.length` first"),
            Self::NoKey(key) => {
                match key {
                    Some(key) => write!(f, "the map has no key {}", decimal(key.as_number(), 3))?,
                    None => f.write_str("the map has no such key")?,
                }
                f.write_str("; test with `.contains(key)`, or read with `.get(key, otherwise)`")
            }
            Self::Bits => f.write_str("bit operations take whole numbers of up to 53 bits, and no negative shift"),
            Self::TooManyCalls => write!(f, "more than {MAX_CALLS} calls are under way; does this recursion end?"),
            Self::StackFull => f.write_str("the calls that are under way hold too much data; declare it with `var`"),
            Self::ByZero => f.write_str("division by zero"),
            Self::NotFinite => f.write_str("the result is too large, or is not a number"),
            Self::Nothing(what) => write!(f, "`{what}` is `none`"),
            Self::NoPool => {
                f.write_str("this scene has no pool for that prefab; give it a budget in the scene")
            }
            Self::NoMap => f.write_str("this scene has no such tile map; maps count from 0"),
            Self::NoTile => f.write_str("the map's tile set has no such tile"),
            Self::NoColorTable => f.write_str("that frame does not have the size of a colour table, such as 256×16"),
            Self::NotInRig(part) => write!(f, "the rig of {entity} has no such {part}"),
            Self::NoTerrain => f.write_str("the map's tile set has no such terrain"),
            Self::Url(why) => write!(f, "this address cannot be opened: {why}"),
            Self::Runaway => {
                write!(f, "this has not ended after {} million instructions; end it, or put a `wait` in it", MAX_WORK / 1_000_000)
            }
            Self::StateLoop => f.write_str("these states go to each other without end; put a `wait` in one"),
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(&"this entity", f)
    }
}
