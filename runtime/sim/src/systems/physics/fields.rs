//! Reads the fields of bodies and joints that play changes, and takes written ones to the solver.

use glam::Vec2;
use tickloft_shared::bytecode::Word;

use super::joints;
use crate::core::entity::EntityRow;
use crate::scene::World;
use crate::scene::entities::Table;
use crate::scene::level::JointType;

/// A field as it is now, where that is not as it was baked or last written. The entity has the field's component.
pub(crate) fn current(table: &Table, row: usize, name: &str) -> Option<Word> {
    let is_enabled = || table.is_enabled(&table.prefab.rigid_body, row);
    match name {
        "RigidBody.velocity" if is_enabled() => return Some(Word::vector(table.velocity[row])),
        "RigidBody.spin" if is_enabled() => return Some(Word::decimal(table.rigid[row].spin.to_degrees())),
        _ => {}
    }
    let states = table.joints.get(row)?;
    let (joint, field) = JointType::of_field(name)?;
    let state = states.0[joint as usize];
    let given = match (joint, field) {
        (_, "enabled") => return Some(Word::flag(state.is_enabled())),
        (JointType::Distance, "length") => table.stored_fields(&table.prefab.distance_joint, row)?.length,
        (JointType::Spring, "length") => table.stored_fields(&table.prefab.spring_joint, row)?.length,
        _ => return None,
    };
    // So that a winch can count down from the length at which it joined.
    Some(state.length / state.scale).filter(|length| given == 0.0 && length.is_finite()).map(Word::decimal)
}

/// Call it when any built-in field has been written and has changed.
pub(crate) fn apply(world: &mut World, at: EntityRow, name: &str, before: Word, after: Word) {
    let (table, row) = (&mut world.tables[at.pool], at.row);
    if table.prefab.has_joints
        && let Some((joint, field)) = JointType::of_field(name)
    {
        let is_enabled = table.joints[row].0[joint as usize].is_enabled();
        return match field.split('.').next() {
            Some("enabled") => joints::set_enabled(world, at, joint, after.as_flag()),
            Some("to" | "anchor" | "end" | "axis") => joints::set_enabled(world, at, joint, is_enabled),
            Some("target") => {
                let by = after.as_vector() - before.as_vector();
                joints::retune(world, at, joint, |def| def.frame_a.position += by);
            }
            _ => _ = joints::retune(world, at, joint, |_| ()),
        };
    }
    let Some((component, field)) = name.split_once('.').filter(|_| table.prefab.has_body) else { return };
    match (component, field) {
        ("RigidBody", "velocity") => table.set_velocity(row, after.as_vector()),
        ("RigidBody", "spin") => table.rigid[row].spin = (after.as_number() as f32).to_radians(),
        // Nothing would ever take away the speed that it had.
        ("RigidBody", "enabled" | "kinematic") if after.as_flag() == (field == "kinematic") => {
            (table.velocity[row], table.rigid[row].spin) = (Vec2::ZERO, 0.0);
        }
        ("RigidBody", "enabled") => {
            if let Some(body) = table.fields(&table.prefab.rigid_body, row) {
                table.rigid[row].spin = body.spin.to_radians();
                if table.velocity[row] == Vec2::ZERO {
                    table.set_velocity(row, body.velocity);
                }
            }
        }
        ("RigidBody" | "Solid", _) | ("Collider", "enabled" | "layers" | "blocked") => {}
        ("Collider", "mask") => return,
        ("Collider", _) => table.rigid[row].shaped = false,
        _ => return,
    }
    table.rigid[row].configured = false;
}
