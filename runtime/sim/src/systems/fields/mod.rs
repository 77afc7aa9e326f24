//! Reads and writes one entity's fields, for scripts, rules and tweens.

mod effects;
pub mod material;
pub mod tween;

use std::cell::Cell;

use tickloft_shared::bytecode::Word;
use tickloft_shared::game::{Compare, FieldType, MATERIAL_FIELD, Shape};
use tickloft_shared::ids::FieldId;
use tickloft_shared::pack::FieldSpec;
use tickloft_shared::schema::Described;

use crate::core::entity::EntityRow;
use crate::scene::World;

/// Why a field cannot be reached. A script is told, and a rule passes over that entity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FieldError {
    NoComponent,
    /// It is a field of another variant than its choice has now.
    OtherVariant,
    /// It needs a name, and was given none.
    Nothing,
    /// The bake found nothing that writes it for this prefab.
    NotStored,
    /// A polygon or a chain was chosen for a collider that was baked as something else.
    NoPoints,
    /// It is a parameter that the entity's material lacks.
    NoParameter,
    /// A material was chosen that nothing in the scene names.
    NotLoaded,
}

/// The `enabled` of a component that the entity lacks is false.
pub(crate) fn get(world: &World, at: EntityRow, field: FieldId) -> Result<Word, FieldError> {
    let (spec, table) = (world.level.pack.field(field), &world.tables[at.pool]);
    if spec.is_parameter() {
        return material::get(world, at, field);
    }
    let owner = table.prefab.owner_of(spec);
    let Some(place) = spec.place else {
        if owner.is_some()
            && table.prefab.has_joints
            && let Some(word) = effects::current(table, at.row, spec)
        {
            return Ok(word);
        }
        let enabled = || Word::flag(owner.is_some_and(|owner| table.is_enabled(owner.layout(), at.row)));
        return Ok(enabled_setting(world, at, spec).map_or_else(enabled, Cell::get));
    };
    let owner = owner.ok_or(FieldError::NoComponent)?;
    if let Some((choice, variant)) = spec.within
        && get(world, at, choice)? != Word::number(variant.into())
    {
        return Err(FieldError::OtherVariant);
    }
    let now = effects::current(table, at.row, spec).or_else(|| table.written_word(at.row, field));
    Ok(now.unwrap_or_else(|| owner.word(table.variant(at.row), place)))
}

/// A field that the entity's pool does not store, and that is in no variant. The pack need not list it.
pub(crate) fn unstored(world: &World, at: EntityRow, spec: &FieldSpec) -> Option<Word> {
    let table = &world.tables[at.pool];
    let baked = table.prefab.owner_of(spec)?.word(table.variant(at.row), spec.place?);
    Some(effects::current(table, at.row, spec).unwrap_or(baked))
}

/// The word of a field that follows the entity's state, as `Sprite.tint` does, whether or not anything names it.
#[cfg(feature = "debugger")]
pub(crate) fn following(world: &World, at: EntityRow, spec: &FieldSpec) -> Option<Word> {
    let table = &world.tables[at.pool];
    table.prefab.owner_of(spec).and_then(|_| effects::current(table, at.row, spec))
}

/// Any word will do: it is brought within the field's range.
pub(crate) fn set(world: &mut World, at: EntityRow, field: FieldId, word: Word) -> Result<(), FieldError> {
    let (pack, prefab) = (&world.level.pack, &world.level.prefabs[at.pool]);
    let spec = pack.field(field);
    prefab.owner_of(spec).ok_or(FieldError::NoComponent)?;
    if spec.is_parameter() {
        return material::set(world, at, field, word);
    }
    let (before, after) = (get(world, at, field)?, pack.fitted(spec, word).ok_or(FieldError::Nothing)?);
    if lacks_points(world, at, spec, after) {
        return Err(FieldError::NoPoints);
    } else if spec.built_in.is_some() && spec.name == MATERIAL_FIELD && !material::is_loaded(world, at, after)
    {
        return Err(FieldError::NotLoaded);
    } else if let Some(setting) = enabled_setting(world, at, spec) {
        setting.set(after);
    } else if !world.tables[at.pool].write_word(at.row, field, after) {
        return Err(FieldError::NotStored);
    } else if spec.built_in.is_some() && before != after {
        effects::apply(world, at, &spec.name, before, after);
    }
    Ok(())
}

/// Whether a write would give a collider a kind of shape whose points it was not baked with.
fn lacks_points(world: &World, at: EntityRow, field: &FieldSpec, word: Word) -> bool {
    if field.name != "Collider.shape" {
        return false;
    }
    let mut chosen = Shape::default();
    chosen.set_word(0, word, &[]);
    matches!(chosen, Shape::Polygon { .. } | Shape::Chain { .. })
        && world.shared_fields(at, |prefab| &prefab.collider).is_some_and(|baked| baked.shape.word(0) != word)
}

/// For `Script.enabled`: the script's own setting of that name, which comes first.
fn enabled_setting<'w>(world: &World<'w>, at: EntityRow, field: &FieldSpec) -> Option<&'w Cell<Word>> {
    let table = &world.tables[at.pool];
    let word = table.prefab.enabled_setting.filter(|_| field.name == "Script.enabled")?;
    world.memory.of_row(table, at.row, table.prefab.script_words).get(word)
}

/// Multiplies a number, or both parts of a vector, and then adds to it.
pub(crate) fn change(world: &mut World, at: EntityRow, field: FieldId, multiply: f64, add: f64) {
    if let Ok(now) = get(world, at, field) {
        let changed = |number: f64| number * multiply + add;
        let word = match world.level.pack.field(field).ty {
            FieldType::Vector => Word::vector(now.as_vector().map(|part| changed(part.into()) as f32)),
            _ => Word::number(changed(now.as_number())),
        };
        let _ = set(world, at, field, word);
    }
}

/// `None` if the entity lacks the field, or that is no number or flag.
pub(crate) fn number(world: &World, at: EntityRow, field: FieldId) -> Option<f64> {
    let word = get(world, at, field).ok().filter(|_| world.level.pack.field(field).ty.is_scalar())?;
    Some(word.as_number()).filter(|number| number.is_finite())
}

/// False if the entity lacks the field.
pub(crate) fn compares(world: &World, at: EntityRow, field: FieldId, is: Compare, to: Word) -> bool {
    get(world, at, field).is_ok_and(|now| match world.level.pack.field(field).ty {
        FieldType::Vector => (now.as_vector() == to.as_vector()) == (is == Compare::Equal),
        _ => is.holds(now.as_number(), to.as_number()),
    })
}

/// The fields that have been written for an entity, as they are now.
pub(crate) fn written(world: &World, at: EntityRow) -> impl Iterator<Item = (FieldId, Word)> {
    let table = &world.tables[at.pool];
    table.prefab.written.iter().filter_map(move |&(field, _)| {
        table.written_word(at.row, field)?;
        Some((field, get(world, at, field).ok()?))
    })
}
