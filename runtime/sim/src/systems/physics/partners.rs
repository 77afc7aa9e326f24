//! Finds the two bodies that a joint holds together.

use glam::Vec2;
use tickloft_physics::{Aabb, Convex, Transform, distance};
use tickloft_shared::game::JointTarget;

use super::bodies::ancestors;
use crate::core::entity::{Entity, EntityRow};
use crate::scene::World;

/// How many metres a shape may be from a point and still be under it, since anchors are placed by hand.
const REACH: f32 = 0.04;

/// The entity itself if it has a body, or else the nearest parent that has.
pub(super) fn body_of(world: &World, at: EntityRow) -> Option<EntityRow> {
    std::iter::once(at).chain(ancestors(world, at)).find(|own| world.level.prefabs[own.pool].has_body)
}

/// The other side of a joint of the body `own`, whose far end is at `point`. `None` is the world.
pub(super) fn other_side(world: &World, own: EntityRow, to: JointTarget, point: Vec2) -> Option<EntityRow> {
    match to {
        JointTarget::World => None,
        JointTarget::Auto => {
            world.parent(own).and_then(|parent| body_of(world, parent)).or_else(|| under(world, own, point))
        }
        JointTarget::Nearest { tags } => {
            let bodies = world.tagged(tags).filter(|&at| at != own && world.level.prefabs[at.pool].has_body);
            // Distances have no sign, so their bits order as they do.
            bodies.min_by_key(|&at| {
                (remoteness(world, own, at), world.place(at).distance_squared(point).to_bits())
            })
        }
    }
}

/// How many parents up from `own` the two have one in common. It is least within one instance of a prefab.
fn remoteness(world: &World, own: EntityRow, other: EntityRow) -> usize {
    let holds_other = |above: EntityRow| above == other || ancestors(world, other).any(|it| it == above);
    std::iter::once(own).chain(ancestors(world, own)).position(holds_other).unwrap_or(usize::MAX)
}

fn under(world: &World, own: EntityRow, point: Vec2) -> Option<EntityRow> {
    let (reach, serial) = (REACH * world.level.metre, world.entity(own).key().serial);
    let (dot, mut best) = (Convex::circle(point, 0.0), None);
    world.state.physics.as_ref()?.world.query(Aabb::around(point, Vec2::splat(reach)), |id, body, shape| {
        let Some(at) = world.find(Entity::from_user(body.user())).filter(|&at| at != own) else { return };
        let (table, remoteness) = (&world.tables[at.pool], remoteness(world, own, at));
        let is_body = match table.stored_fields(&table.prefab.rigid_body, at.row) {
            Some(fields) => !fields.sensor,
            None => table.is_enabled(&table.prefab.solid, at.row),
        };
        // A windmill's blades hold on to its hub, and the hub not to them.
        let hangs_on_own = remoteness == 0 && table.prefab.has_joints;
        if !is_body || hangs_on_own || table.rigid[at.row].id != id {
            return;
        }
        let gap = distance(shape.geometry(), body.transform(), &dot, Transform::IDENTITY).distance;
        // The last part makes each link of a chain take the one that was listed before it.
        let earlier = serial.wrapping_sub(world.entity(at).key().serial);
        let rank = (remoteness, !table.prefab.rigid_body.exists(), gap > 0.0, earlier);
        if gap <= reach && best.is_none_or(|(least, _)| rank < least) {
            best = Some((rank, at));
        }
    });
    best.map(|(_, at)| at)
}
