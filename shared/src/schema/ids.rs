//! Typed indices into a pack's tables. A project names things; baking turns each name into one of these.

use serde::{Deserialize, Serialize};

use crate::schema::words::one_word;
use crate::schema::{Described, Quantity, Resolve, Type, Value, Visit};
use crate::word::Word;

macro_rules! index {
    ($(#[$doc:meta])* $id:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub struct $id(#[doc(hidden)] pub u16);

        impl $id {
            #[doc(hidden)]
            pub const fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}

macro_rules! references {
    ($($(#[$doc:meta])* $kind:ident $id:ident $noun:literal $limit:literal;)*) => {
        /// What a name in a project refers to.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[doc(hidden)]
        pub enum RefKind {
            $($(#[$doc])* $kind,)*
        }

        impl RefKind {
            pub const ALL: &[Self] = &[$(Self::$kind),*];

            /// The word for it in messages.
            pub const fn noun(self) -> &'static str {
                match self { $(Self::$kind => $noun,)* }
            }

            /// The most that one game can have.
            pub const fn limit(self) -> usize {
                match self { $(Self::$kind => $limit,)* }
            }
        }

        $(
            index!($(#[$doc])* $id);

            impl Described for $id {
                const TYPE: Type = Type::Ref(RefKind::$kind);

                fn blank() -> Self {
                    Self(0)
                }

                /// An index has no name outside its pack, so a reference is never a default.
                fn to_value(&self) -> Value {
                    Value::Text(String::new())
                }

                fn lower(value: &Value, names: &mut dyn Resolve) -> Result<Self, String> {
                    names.resolve(RefKind::$kind, value.as_text().ok_or("expected a name")?).map(Self)
                }

                fn visit(&self, field: &'static str, _: &Quantity, visitor: &mut dyn Visit) {
                    visitor.reference(field, RefKind::$kind, self.0);
                }

                one_word!(|id| Word::reference(id.0), |word, _| Self(word.as_reference().unwrap_or(0) as u16));
            }
        )*
    };
}

references! {
    /// One picture in an atlas.
    Frame FrameId "frame" 61440;
    /// A flipbook of frames.
    Clip ClipId "clip" 65535;
    /// A kind of entity.
    Prefab PrefabId "prefab" 65535;
    /// A level or a screen.
    Scene SceneId "scene" 4096;
    /// A particle effect.
    Effect EffectId "effect" 4096;
    /// A file in `timelines/`.
    Timeline TimelineId "timeline" 4096;
    /// The tiles that a tile map is painted with.
    #[doc(hidden)]
    TileSet TileSetId "tile set" 4096;
    /// A drawing layer, declared in the project.
    #[doc(hidden)]
    Layer LayerId "layer" 64;
    /// A collision layer, declared in the project.
    #[doc(hidden)]
    CollisionLayer CollisionLayerId "collision layer" 32;
    /// A label that entities carry. A tag exists once some prefab or entity has it.
    #[doc(hidden)]
    Tag TagId "tag" 128;
    /// A named input such as "jump", declared in the project.
    Action ActionId "input action" 64;
    /// A named two-way input such as "move", declared in the project.
    Axis AxisId "input axis" 4;
    /// A named number in the shared table, declared in the project.
    Value ValueId "value" 4096;
    /// Something that an inventory holds, declared in the project.
    Item ItemId "item" 4096;
    /// A message between rules. A signal exists once something names it.
    Signal SignalId "signal" 4096;
    /// A HUD or a menu.
    Screen ScreenId "screen" 4096;
    /// How widgets are drawn, declared in the project.
    #[doc(hidden)]
    Style StyleId "style" 256;
    /// Words to show, or `@key` for a row of the string tables. A text exists once something names it.
    Text TextId "text" 65535;
    /// A file in `sounds/`: an effect or a piece of music.
    Sound SoundId "sound" 16384;
    /// A group of sounds with one volume, declared in the project.
    Bus BusId "bus" 16;
    /// A file in `scripts/`.
    #[doc(hidden)]
    Script ScriptId "script" 4096;
    /// A field of a component, named as in "Health.max".
    Field FieldId "field" 65535;
    /// A kind of ground that a tile set can be painted with.
    #[doc(hidden)]
    Terrain TerrainId "terrain" 65535;
    /// A file in `materials/`, or one of the ready materials.
    Material MaterialId "material" 4096;
    /// A file in `rigs/`.
    Rig RigId "rig" 4096;
    /// An animation of a rig. This and the next three exist once some rig has a part of that name.
    RigClip RigClipId "rig clip" 65535;
    /// A bone of a rig.
    Bone BoneId "bone" 65535;
    /// A set of a rig's attachments that stand in for others.
    Skin SkinId "skin" 65535;
    /// A layer of a rig, which plays a clip over others.
    RigLayer RigLayerId "rig layer" 65535;
    /// A file in `graphs/`: states that choose clips.
    #[doc(hidden)]
    Graph GraphId "graph" 4096;
}

index!(
    /// One texture of an atlas.
    #[doc(hidden)]
    PageId
);

/// An id whose name a pack keeps, so that a plugin can look it up in play. A set then has that one member.
/// Only Tickloft implements it.
pub trait Named {
    #[doc(hidden)]
    const KIND: RefKind;

    #[doc(hidden)]
    fn at(index: u16) -> Self;
}

macro_rules! named {
    ($($kind:ident $id:ident,)*) => {$(
        impl Named for $id {
            const KIND: RefKind = RefKind::$kind;

            fn at(index: u16) -> Self {
                Self(index)
            }
        }
    )*};
}

// The kinds that `Pack::name_of` knows.
named! {
    Timeline TimelineId,
    Prefab PrefabId, Scene SceneId, Screen ScreenId, Signal SignalId, Action ActionId, Axis AxisId,
    Value ValueId, Item ItemId, Bus BusId, Field FieldId, Material MaterialId,
}

/// A set has one bit for each id.
macro_rules! set {
    ($(#[$doc:meta])* $set:ident $kind:ident $bits:ident, $of_word:expr) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
        // Aligned to 16 bytes, it would pad every event and spawn command that holds one.
        #[repr(C, packed(4))]
        pub struct $set(#[doc(hidden)] pub $bits);

        /// The state's hash counts a narrow number and a wide one differently, and postcard writes both alike.
        impl Serialize for $set {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                match u64::try_from(self.bits()) {
                    Ok(narrow) => serializer.serialize_u64(narrow),
                    Err(_) => serializer.serialize_u128(self.bits()),
                }
            }
        }

        impl $set {
            pub const NONE: Self = Self(0);
            #[doc(hidden)]
            pub const ALL: Self = Self($bits::MAX);

            #[doc(hidden)]
            pub const fn bits(self) -> u128 {
                self.0 as u128
            }

            pub const fn is_empty(self) -> bool {
                self.0 == 0
            }

            /// Whether the two sets have a member in common.
            pub const fn meets(self, other: Self) -> bool {
                self.0 & other.0 != 0
            }
        }

        impl Named for $set {
            const KIND: RefKind = RefKind::$kind;

            fn at(index: u16) -> Self {
                Self(1 << index)
            }
        }

        impl Described for $set {
            const TYPE: Type = Type::Set(RefKind::$kind);

            fn blank() -> Self {
                Self::NONE
            }

            /// Bits have no names outside their pack, so a set's default is always empty.
            fn to_value(&self) -> Value {
                Value::List(Vec::new())
            }

            fn lower(value: &Value, names: &mut dyn Resolve) -> Result<Self, String> {
                lower_set(value, RefKind::$kind, names).map(|bits| Self(bits as $bits))
            }

            fn visit(&self, field: &'static str, _: &Quantity, visitor: &mut dyn Visit) {
                for bit in (0..$bits::BITS as u16).filter(|bit| self.0 >> bit & 1 == 1) {
                    visitor.reference(field, RefKind::$kind, bit);
                }
            }

            one_word!(|set| Word::set(set.bits()), $of_word);
        }
    };
}

set!(
    /// A set of the tags that entities carry.
    Tags Tag u128, Self::of_word
);
set!(
    /// A set of collision layers.
    CollisionLayers CollisionLayer u32, |word, _| Self(word.as_number() as u32)
);

impl Tags {
    /// The set that [`Word::set`] made a word of. `wide` are the pack's sets that have a key, in the order of those.
    #[doc(hidden)]
    #[inline]
    pub fn of_word(word: Word, wide: &[Self]) -> Self {
        if word.as_number() >= 0.0 {
            return Self((word.as_number() as u64).into());
        }
        wide.binary_search_by_key(&word.0, |set| Word::set(set.0).0).map_or(Self::NONE, |at| wide[at])
    }
}

pub(super) fn lower_set(value: &Value, kind: RefKind, names: &mut dyn Resolve) -> Result<u128, String> {
    let members = value.as_list().ok_or("expected a list of names")?.iter().map(Value::as_text);
    names.set(kind, members.collect::<Option<_>>().ok_or("expected a name")?)
}
