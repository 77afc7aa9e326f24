//! A finger drags a `Draggable` body by a joint, so that walls stop it and it flies on when the finger lifts.

use glam::{BVec2, Vec2};
use tickloft_physics::Transform;
use tickloft_physics::dynamics::{JointDef, JointKind, Spring};

use super::{bodies, joint_fields};
use crate::core::entity::{Entity, EntityRow};
use crate::scene::World;

/// Stiff enough to stay under a finger, and too damped to overshoot it.
const SPRING: Spring = Spring { frequency: 8.0, damping: 1.0 };

/// Pulls an entity towards `to`, along the `free` axes. `grip` is from the finger to the entity as it was picked up.
/// `None` if the solver does not move that entity now.
pub(crate) fn pull(
    world: &mut World,
    finger: usize,
    at: EntityRow,
    grip: Vec2,
    to: Vec2,
    free: BVec2,
) -> Option<()> {
    let id = bodies::update(world, at)?;
    if !world.tables[at.pool].is_simulated(at.row) || world.state.stopped() {
        release(world, finger);
        return None;
    }
    let (held, physics) = (world.place(at) - grip, world.state.physics.as_deref_mut()?);
    if physics.world.joint(physics.grips[finger]).is_none() {
        let body = physics.world.body(id)?;
        let def = JointDef {
            body_a: None,
            body_b: id,
            frame_a: Transform::at(held),
            frame_b: Transform::at(body.transform().unapply(held)),
            kind: JointKind::Drag { spring: SPRING, max_force: joint_fields::usual_pull(body.mass()) },
            collide: true,
            break_force: 0.0,
            break_torque: 0.0,
            user: Entity::NONE.to_user(),
        };
        physics.grips[finger] = physics.world.create_joint(&def).ok()?;
    }
    let mut def = *physics.world.joint(physics.grips[finger])?.def();
    def.frame_a.position = Vec2::select(free, to - grip, def.frame_a.position);
    physics.world.set_joint(physics.grips[finger], &def);
    Some(())
}

pub(crate) fn release(world: &mut World, finger: usize) {
    if let Some(physics) = &mut world.state.physics {
        physics.world.destroy_joint(std::mem::take(&mut physics.grips[finger]));
    }
}
