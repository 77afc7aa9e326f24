//! Names for the words of the state, which mean the same in every game that plays one run.

use tickloft_shared::bytecode::{Property, Word};
use tickloft_shared::ids::ValueId;

use crate::core::entity::Entity;

/// An entity as scripts hold it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Handle(pub Word);

impl Handle {
    /// No entity. As an owner, it is the scene.
    pub const NONE: Self = Self(Word(0));

    pub fn pool(self) -> usize {
        Entity::from(self).pool()
    }

    /// It counts the scene's spawns.
    pub fn serial(self) -> u32 {
        Entity::from(self).key().serial
    }
}

impl From<Entity> for Handle {
    fn from(entity: Entity) -> Self {
        Self(entity.to_word())
    }
}

impl From<Handle> for Entity {
    fn from(handle: Handle) -> Self {
        Self::from_word(handle.0)
    }
}

/// One word of a scene's state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Datum {
    pub owner: Handle,
    pub part: Part,
}

impl Datum {
    pub fn shared(part: Part) -> Self {
        Self { owner: Handle::NONE, part }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    /// Whether the entity has a row, as it has until the end of the step that destroys it.
    Exists,
    /// Which script the owner runs, as a reference.
    Script,
    Property(Property),
    /// By its place in [`Catalog::fields`](super::Catalog::fields).
    Field(u16),
    /// Half of the bits of its tags: the low one, or with `true` the high one.
    Tags(bool),
    /// The entity's own copy of an instance value.
    Own(ValueId),
    /// A word of the memory of the owner's script.
    Memory(u16),
    /// A place in the table of values.
    Value(u32),
    Global(u32),
    /// The oldest entity of a pool.
    Oldest(u16),
    /// How many of a pool's entities are alive.
    Count(u16),
}

#[derive(Clone, Copy, Debug)]
pub struct Change {
    pub datum: Datum,
    pub before: Option<Word>,
}
