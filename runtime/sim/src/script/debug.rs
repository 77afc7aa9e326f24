//! What a debugger asks of the script machine.

use tickloft_shared::bytecode::{Property, Word};
use tickloft_shared::ids::ScriptId;

use super::instance::ScriptInstance;
use super::properties;
use crate::core::entity::EntityRow;
use crate::scene::World;

/// `None` if the entity lacks the component that has it.
#[inline]
pub(crate) fn property(world: &World, at: EntityRow, property: Property) -> Option<Word> {
    properties::get(world, at, property).ok()
}

/// The script of an entity, or with none of the scene.
pub(crate) fn script(world: &World, me: Option<EntityRow>) -> Option<ScriptId> {
    ScriptInstance::of(world, me).map(|instance| instance.script)
}

pub(crate) fn memory(world: &World, me: Option<EntityRow>, word: u16) -> Option<Word> {
    Some(ScriptInstance::of(world, me)?.words.get(usize::from(word))?.get())
}

pub(crate) fn is_waiting(world: &World, me: Option<EntityRow>, handler: usize) -> bool {
    ScriptInstance::of(world, me).is_some_and(|instance| {
        instance.program.handlers.get(handler).is_some_and(|it| instance.is_waiting(it))
    })
}
