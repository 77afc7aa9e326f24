//! The functions that read and change what an entity is: its components' fields, its tags and its parent.

use tickloft_shared::bytecode::{Native, Type, Word};
use tickloft_shared::game::Component;
use tickloft_shared::ids::{FieldId, RefKind};

use super::Arguments;
use crate::core::entity::EntityRow;
use crate::scene::World;
use crate::script::fault::Fault;
use crate::systems::fields::{self, FieldError};
use crate::systems::motion::attach::{self, AttachError};

/// `None` for a function that is not one of these.
pub(super) fn call(
    world: &mut World,
    native: Native,
    a: &mut Arguments,
) -> Option<Result<Option<Word>, Fault>> {
    let done = match native {
        Native::GetField => return Some(get_field(world, a).map(Some)),
        Native::SetField => set_field(world, a),
        Native::AddTag | Native::RemoveTag => {
            let (tags, on) = (a.tags(), native == Native::AddTag);
            a.entity(world).map(|who| world.tables[who.pool].set_tags(who.row, tags, on))
        }
        Native::Attach => a.entity(world).and_then(|parent| set_parent(world, Some(parent), a)),
        Native::Detach => set_parent(world, None, a),
        _ => return None,
    };
    Some(done.map(|()| None))
}

fn get_field(world: &World, a: &mut Arguments) -> Result<Word, Fault> {
    let field = FieldId(a.id(RefKind::Field)?);
    read_field(world, a.entity(world)?, field)
}

pub(super) fn read_field(world: &World, who: EntityRow, field: FieldId) -> Result<Word, Fault> {
    fields::get(world, who, field).map_err(|error| fault(world, field, error))
}

fn set_field(world: &mut World, a: &mut Arguments) -> Result<(), Fault> {
    let (field, word, who) = (FieldId(a.id(RefKind::Field)?), a.word(Type::Number), a.entity(world)?);
    fields::set(world, who, field, word).map_err(|error| fault(world, field, error))
}

fn fault(world: &World, field: FieldId, error: FieldError) -> Fault {
    let built_in =
        world.level.pack.field(field).built_in.map(|at| Component::BUILT_IN[usize::from(at)].own.name);
    match error {
        FieldError::NoComponent => Fault::Lacks(built_in.unwrap_or("such component")),
        FieldError::OtherVariant => Fault::OtherVariant,
        FieldError::Nothing => Fault::Nothing("the field's new value"),
        FieldError::NotStored => Fault::NotStored,
        FieldError::NoPoints => Fault::NoPoints,
        FieldError::NoParameter => Fault::NoParameter,
        FieldError::NotLoaded => Fault::MaterialNotLoaded,
    }
}

fn set_parent(world: &mut World, parent: Option<EntityRow>, a: &mut Arguments) -> Result<(), Fault> {
    let who = a.entity(world)?;
    attach::set_parent(world, who, parent).map_err(|error| match error {
        AttachError::OwnAncestor => Fault::OwnAncestor,
        AttachError::TooDeep => Fault::TooDeep,
    })
}
