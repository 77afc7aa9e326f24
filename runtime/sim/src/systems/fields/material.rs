//! The parameters of an entity's material, as fields and as the draw list takes them.
//!
//! A parameter is the last that there is of: its default, what the entity was baked with, the value that it follows,
//! and what has been written. Choosing another material forgets what was written.

use tickloft_shared::bytecode::Word;
use tickloft_shared::game::{Change, Material, ParameterValue};
use tickloft_shared::ids::{FieldId, MaterialId, ValueId};
use tickloft_shared::pack::{Pack, Parameter, ParameterKind};

use super::FieldError;
use crate::core::entity::EntityRow;
use crate::scene::World;
use crate::scene::level::{Parameters, baked_parameters, parameter_value, parameter_word, store_parameter};
use crate::systems::values;

/// The material and the parameters of a use that belongs to no entity. `read` gives the values that it follows.
pub(crate) fn of_use(
    pack: &Pack,
    given: &Material,
    read: impl Fn(ValueId) -> f64,
) -> Option<(MaterialId, Parameters)> {
    let (material, mut parameters) = (given.name?, baked_parameters(pack, given));
    follow(pack, material, given, read, &mut parameters);
    Some((material, parameters))
}

fn follow(
    pack: &Pack,
    material: MaterialId,
    given: &Material,
    read: impl Fn(ValueId) -> f64,
    parameters: &mut Parameters,
) {
    for follow in &given.follow {
        let share =
            (read(follow.value) - follow.empty) / (follow.of.map_or(follow.full, &read) - follow.empty);
        let share = if share.is_finite() { share as f32 } else { 0.0 };
        if let Some(parameter) = pack.materials[material.index()].parameter(&follow.parameter) {
            store_parameter(parameters, parameter, ParameterValue::Number(share));
        }
    }
}

/// The material that an entity is drawn with.
#[inline]
pub(crate) fn chosen(world: &World, at: EntityRow) -> Option<MaterialId> {
    world.fields(at, |prefab| &prefab.material)?.name
}

/// Its parameters for `material`, which is the one that it has.
pub(crate) fn parameters(world: &World, at: EntityRow, material: MaterialId) -> Parameters {
    let (level, table) = (world.level, &world.tables[at.pool]);
    let variant = table.variant(at.row);
    let given = table.prefab.material.get(variant).filter(|given| given.name == Some(material));
    let mut parameters = match given.zip(level.materials.pools[at.pool].baked.get(variant)) {
        Some((given, &(mut baked))) => {
            follow(&level.pack, material, given, |value| values::get(world, value, Some(at)), &mut baked);
            baked
        }
        None => level.pack.materials[material.index()].defaults(),
    };
    for &(field, _) in &table.prefab.written {
        if let Some(parameter) = level.materials.parameter(&level.pack, material, field)
            && let Some(word) = table.written_word(at.row, field)
        {
            store_parameter(&mut parameters, parameter, parameter_value(parameter, word));
        }
    }
    parameters
}

/// The entity's material, enabled or not, and the parameter of it that a field stands for.
fn find<'w>(
    world: &World<'w>,
    at: EntityRow,
    field: FieldId,
) -> Result<(MaterialId, &'w Parameter), FieldError> {
    let level = world.level;
    let material = world.stored_fields(at, |prefab| &prefab.material).ok_or(FieldError::NoComponent)?.name;
    let found = material.and_then(|it| Some((it, level.materials.parameter(&level.pack, it, field)?)));
    found.ok_or(FieldError::NoParameter)
}

pub(super) fn get(world: &World, at: EntityRow, field: FieldId) -> Result<Word, FieldError> {
    let (material, parameter) = find(world, at, field)?;
    Ok(world.tables[at.pool]
        .written_word(at.row, field)
        .unwrap_or_else(|| parameter_word(parameter, &parameters(world, at, material)[parameter.places()])))
}

/// The field's range is that of all the parameters of its name together, so the word is fitted to this one's as well.
pub(super) fn set(world: &mut World, at: EntityRow, field: FieldId, word: Word) -> Result<(), FieldError> {
    let (pack, (_, parameter)) = (&world.level.pack, find(world, at, field)?);
    let word = pack.fitted(pack.field(field), word).ok_or(FieldError::Nothing)?;
    let within = |number: f64| match number as f32 {
        near if near < parameter.min => Word::decimal(parameter.min),
        near if near > parameter.max => Word::decimal(parameter.max),
        _ => Word::number(number),
    };
    let word = match parameter.kind {
        ParameterKind::Number => within(word.as_number()),
        // Adding zero turns -0 into 0.
        ParameterKind::Integer => within(word.as_number().round() + 0.0),
        ParameterKind::Vector => {
            Word::vector(word.as_vector().map(|it| it.clamp(parameter.min, parameter.max)))
        }
        ParameterKind::Flag | ParameterKind::Color | ParameterKind::Texture => word,
    };
    world.tables[at.pool].write_word(at.row, field, word).then_some(()).ok_or(FieldError::NotStored)
}

/// Whether the scene has made ready the material that a word names, for the entities of a pool.
pub(super) fn is_loaded(world: &World, at: EntityRow, word: Word) -> bool {
    let possible = &world.level.materials.pools[at.pool].possible;
    word.as_reference().is_none_or(|index| possible.contains(&MaterialId(index as u16)))
}

/// Call it when an entity has been given another material. It ends the tweens of the old one's parameters too.
pub(super) fn forget_parameters(world: &mut World, at: EntityRow) {
    let (level, entity, now) = (world.level, world.entity(at), world.state.now.time);
    let is_parameter = |field: FieldId| level.pack.field(field).is_parameter();
    for &(field, _) in level.prefabs[at.pool].written.iter().filter(|(field, _)| is_parameter(*field)) {
        world.tables[at.pool].forget_word(at.row, field);
    }
    world.state.tweens.retain(|tween| {
        let is_own = tween.entity == entity
            && matches!(tween.change, Change::Field { field, .. } if is_parameter(field));
        // One that has yet to begin is meant for the new material.
        !(is_own && tween.start < now)
    });
}
