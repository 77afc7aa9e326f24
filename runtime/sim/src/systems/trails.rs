//! Notes where each entity with a `Trail` has come to.

use tickloft_shared::game::Trail;
use tickloft_shared::schema::Described;

use crate::core::entity::EntityRow;
use crate::core::pose::Pose;
use crate::scene::effects::Ribbon;
use crate::scene::shapes::ShapeKind;
use crate::scene::{World, draw_order};

/// Call it once in each step in which time has passed, before entities are removed.
pub(crate) fn record(world: &mut World) {
    let (now, rate) = (world.state.now.time, world.level.rate);
    let is_left =
        |ribbon: &mut Ribbon| (now - ribbon.newest().time) as f32 <= ribbon.fields.seconds * rate + 1.0;
    world.effects.trails.ribbons.retain(is_left);
    world.each(|prefab| &prefab.trail, extend);
}

fn extend(world: &mut World, at: EntityRow, trail: &Trail) {
    let Some(depth) = ShapeKind::Trail.depth(world, at).filter(|_| trail.emitting) else { return };
    let (now, owner, table) = (world.state.now.time, world.entity(at), &world.tables[at.pool]);
    let (pose, variant) = (table.pose(at.row), table.variant(at.row));
    let before = Pose { position: table.previous[at.row], rotation: table.previous_rotation[at.row], ..pose };
    let first_serial = *world.effects.trails.first_serials[at.pool].get_or_insert(owner.key().serial);
    let sort_key = draw_order::trail_key(world, at, depth, first_serial, 1.0);
    let new = || Ribbon::new(owner, variant, before.point(trail.offset), now - 1);
    if let Some(ribbon) = world.effects.trails.ribbon_of(owner, before.position, now, new) {
        ribbon.fields.copy_words(trail);
        (ribbon.layer, ribbon.sort_key) = (depth.layer, sort_key);
        (ribbon.owner_position, ribbon.scale) = (pose.position, pose.mean_scale());
        ribbon.add(pose.point(trail.offset), now, trail.seconds * world.level.rate);
    }
}
