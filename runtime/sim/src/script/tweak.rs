//! Lets a tool read and set what only scripts can otherwise: properties, and variables of one word.

use tickloft_shared::bytecode::{Address, Property, Type, Types, Variable, Word};

use super::data::{DataMut, DataRef};
use super::instance::ScriptInstance;
use super::properties;
use crate::core::entity::EntityRow;
use crate::scene::World;

/// `None` if the entity lacks it.
pub(crate) fn property(world: &World, at: EntityRow, property: Property) -> Option<Word> {
    properties::get(world, at, property).ok()
}

pub(crate) fn set_property(
    world: &mut World,
    at: EntityRow,
    property: Property,
    word: Word,
) -> Result<(), String> {
    properties::set(world, at, property, word).map_err(|fault| fault.to_string())
}

/// Those of an entity's script, or with none of the scene's.
pub(crate) fn variables<'w>(world: &World<'w>, me: Option<EntityRow>) -> &'w [Variable] {
    ScriptInstance::of(world, me).map_or(&[], |instance| &instance.program.variables)
}

/// A variable's place in its script's memory, its type, and what it holds.
pub(crate) fn variable<'w>(
    world: &World<'w>,
    me: Option<EntityRow>,
    name: &str,
) -> Option<(u16, (Type, &'w Types), Word)> {
    let ScriptInstance { program, words, .. } = ScriptInstance::of(world, me)?;
    let variable = program.variables.iter().find(|variable| variable.name == name)?;
    Some((variable.word, (variable.ty, &program.types), words.get(usize::from(variable.word))?.get()))
}

pub(crate) fn set_variable(world: &World, me: Option<EntityRow>, place: u16, word: Word) {
    ScriptInstance::of(world, me)
        .into_iter()
        .for_each(|instance| instance.words[usize::from(place)].set(word));
}

pub(crate) fn shared(world: &World, at: Address) -> Word {
    DataRef::shared(world.level, world.memory, &world.state.values).get(at)
}

pub(crate) fn set_shared(world: &mut World, at: Address, word: Word) {
    DataMut::shared(world.level, world.memory, &mut world.state.values).set(at, word);
}
