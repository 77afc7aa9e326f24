//! What a tweak's name stands for, and how each kind of thing is written.

use std::collections::BTreeSet;

use tickloft_shared::bytecode::{Address, Property, Word};
use tickloft_shared::game::{FieldCatalog, FieldType, Scope};
use tickloft_shared::ids::{FieldId, ValueId};
use tickloft_shared::pack::FieldSpec;
use tickloft_shared::schema::units::POSITION;

use super::Control;
use crate::core::entity::EntityRow;
use crate::scene::World;
use crate::script::tweak as script;
use crate::systems::motion::{attach, camera};
use crate::systems::{fields, values};

/// Before the name of a script's variable.
const SCRIPT: &str = "Script.";

const PROPERTIES: [Property; 6] = [
    Property::Position,
    Property::Rotation,
    Property::Scale,
    Property::Velocity,
    Property::Health,
    Property::Tint,
];

/// The components whose numbers systems read afresh in each step, so that a pool can begin to store one in the middle
/// of a scene. Any other field has sized or chosen something at load. The test of every field holds this list to that.
const TUNABLE: &[&str] = &[
    "TopDown",
    "DragMove",
    "Platformer",
    "Projectile",
    "Body",
    "Path",
    "Sine",
    "Orbit",
    "Patrol",
    "Magnet",
    "Chase",
    "Health",
    "Damage",
    "Stats",
    "Lifetime",
    "OffScreen",
    "Spawner",
    "Pickup",
    "RigidBody",
];

pub(super) enum Target {
    /// A shared value, or the entity's own copy of an instance value.
    Value(ValueId),
    /// One item of a list.
    Item(ValueId, usize),
    /// A shared variable that is no value.
    Shared(Address),
    /// A word of a script's memory.
    Variable(u16),
    Property(Property),
    Field(FieldId),
    /// A field that the entity's pool must first be made to store.
    Unstored(FieldSpec),
    Camera,
}

pub(super) struct Found {
    pub target: Target,
    pub control: Control,
    /// What it holds now.
    pub word: Word,
}

/// Every name that [`find`] may know for an entity, or with none for the scene, with the items of lists.
pub(super) fn names(
    world: &World,
    catalog: &FieldCatalog,
    at: Option<EntityRow>,
    most_items: u32,
) -> Vec<(String, Option<u32>)> {
    let (pack, mut names, mut seen) = (&world.level.pack, Vec::new(), BTreeSet::new());
    let mut add = |name: &str, item: Option<u32>| {
        if seen.insert((name.to_owned(), item)) {
            names.push((name.to_owned(), item));
        }
    };
    PROPERTIES.iter().filter(|_| at.is_some()).for_each(|property| add(property.name(), None));
    for spec in pack.settings().values.iter().filter(|spec| (spec.scope == Scope::Instance) == at.is_some()) {
        (0..spec.count.min(most_items)).for_each(|item| add(&spec.name, (spec.count > 1).then_some(item)));
    }
    pack.scripts.variables.iter().filter(|_| at.is_none()).for_each(|variable| add(&variable.name, None));
    script::variables(world, at).iter().for_each(|variable| add(&format!("{SCRIPT}{}", variable.name), None));
    if let Some(at) = at {
        let prefab = &world.level.prefabs[at.pool];
        let built_in = catalog.all().iter().filter_map(|field| FieldSpec::new(field, &pack.header.fields));
        built_in.filter(|field| prefab.owner_of(field).is_some()).for_each(|field| add(&field.name, None));
        prefab.written.iter().for_each(|(_, name)| add(name, None));
    }
    names
}

/// `None` if there is no such thing, or it cannot be set.
pub(super) fn find(
    world: &World,
    catalog: &FieldCatalog,
    at: Option<EntityRow>,
    name: &str,
    item: Option<u32>,
) -> Option<Found> {
    let pack = &world.level.pack;
    let is_own =
        |&value: &ValueId| at.map_or(!values::is_instance(world, value), |at| values::has(world, value, at));
    if let Some(value) = pack.value_named(name).filter(is_own) {
        let (target, number) = match item {
            Some(item) if item >= pack.settings().values[value.index()].count || at.is_some() => return None,
            Some(item) if pack.settings().values[value.index()].count > 1 => (
                Target::Item(value, item as usize),
                world.state.values[world.level.slot(value, item as usize)],
            ),
            _ => (Target::Value(value), values::get(world, value, at)),
        };
        return Some(Found { target, control: Control::of_value(pack, value)?, word: Word::number(number) });
    } else if item.is_some() {
        return None;
    }
    if let Some((place, (ty, types), word)) =
        name.strip_prefix(SCRIPT).and_then(|own| script::variable(world, at, own))
    {
        return Some(Found { target: Target::Variable(place), control: Control::of_type(ty, types)?, word });
    }
    let Some(at) = at else {
        let variable = pack.scripts.variables.iter().find(|variable| variable.name == name)?;
        let (control, address) = (Control::of_type(variable.ty, &pack.scripts.types)?, variable.address);
        return Some(Found {
            target: Target::Shared(address),
            control,
            word: script::shared(world, address),
        });
    };
    if let Some(property) = PROPERTIES.into_iter().find(|property| property.name() == name) {
        let (control, word) =
            (Control::of_type(property.ty(), &pack.scripts.types)?, script::property(world, at, property)?);
        return Some(Found { target: Target::Property(property), control, word });
    }
    if let Some(&(field, _)) = world.level.prefabs[at.pool].written.iter().find(|(_, own)| own == name) {
        let (control, word) = (Control::of_field(pack.field(field))?, fields::get(world, at, field).ok()?);
        return Some(Found { target: Target::Field(field), control, word });
    }
    let field = FieldSpec::new(catalog.get(name).filter(|field| field.within.is_none())?, &[])?;
    let is_number = matches!(field.ty, FieldType::Number | FieldType::Integer | FieldType::Vector);
    let word =
        fields::unstored(world, at, &field).filter(|_| is_number && TUNABLE.contains(&field.component()))?;
    Some(Found { control: Control::of_field(&field)?, target: Target::Unstored(field), word })
}

pub(super) fn camera(world: &World) -> Found {
    Found {
        target: Target::Camera,
        control: Control::Vector,
        word: Word::vector(world.state.now.camera.center),
    }
}

impl Target {
    /// `at` is the entity that it was found for.
    pub fn set(self, world: &mut World, at: Option<EntityRow>, word: Word) -> Result<(), String> {
        let point = || word.as_vector().map(|part| f64::from(part).clamp(POSITION.min, POSITION.max) as f32);
        match (self, at) {
            (Self::Value(value), _) => values::set(world, value, at, word.as_number()),
            (Self::Item(value, item), _) => {
                let fitted = world.level.project().values[value.index()].fitted(word.as_number());
                world.state.values[world.level.slot(value, item)] = fitted;
            }
            (Self::Shared(address), _) => script::set_shared(world, address, word),
            (Self::Variable(place), _) => script::set_variable(world, at, place, word),
            (Self::Property(Property::Position), Some(at)) => {
                attach::teleport(world, at, point());
                // As a scene opens on its target, wherever that has been put.
                if world.state.now.steps == 0 {
                    camera::cut_to_target(world);
                }
            }
            (Self::Property(property), Some(at)) => script::set_property(world, at, property, word)?,
            (Self::Field(field), Some(at)) => {
                fields::set(world, at, field, word).map_err(|_| "this entity cannot have that setting")?
            }
            (Self::Camera, _) => {
                let center = camera::confine(world, point(), world.state.now.camera.zoom);
                let camera = &mut world.state.now.camera;
                (camera.center, camera.focus) = (center, center);
                camera.keep_previous();
            }
            (Self::Unstored(_), _) | (_, None) => {
                unreachable!("it is found for an entity, and stored before it is set")
            }
        }
        world.spatial.invalidate();
        Ok(())
    }
}
