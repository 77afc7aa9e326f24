//! Reads a script's variable by its name, for a label.

use tickloft_shared::bytecode::Type;

use super::instance::ScriptInstance;
use crate::core::entity::EntityRow;
use crate::scene::World;

/// `None` if the entity's script has no number or boolean of that name.
pub(crate) fn number_named(world: &World, at: EntityRow, name: &str) -> Option<f64> {
    let instance = ScriptInstance::of(world, Some(at))?;
    let variable = instance.program.variables.iter().find(|variable| variable.name == name)?;
    let word = instance.words[usize::from(variable.word)].get();
    match variable.ty {
        Type::Number | Type::Row => Some(word.as_number()),
        Type::Bool => Some(word.as_flag().into()),
        _ => None,
    }
}
