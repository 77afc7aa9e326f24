//! Moves the whole world at once, so that an endless game can stay near the origin, where positions are finest.

use glam::Vec2;

use crate::core::entity::EntityRow;
use crate::scene::World;
use crate::scene::draw_order::layer_of;

/// Nothing moves on screen, and no contact begins or ends.
pub(crate) fn shift_world(world: &mut World, by: Vec2) {
    for pool in 0..world.tables.len() {
        for row in 0..world.tables[pool].len() {
            let by = by * parallax(world, EntityRow { pool, row });
            let table = &mut world.tables[pool];
            table.position[row] += by;
            table.previous[row] += by;
            table.aims.get_mut(row).into_iter().for_each(|aims| aims.shift(by));
            // A child circles a point of its parent's.
            if table.parent(row).is_none()
                && let Some(orbit) = table.orbit.get_mut(row)
            {
                orbit.shift(by);
            }
        }
    }
    if let Some(physics) = &mut world.state.physics {
        physics.world.shift_origin(by);
        physics.unmended = physics.unmended.map(|area| area.shifted(by));
        for table in &mut world.tables {
            let len = table.len();
            table.rigid.iter_mut().take(len).for_each(|body| body.pose.position += by);
        }
    }
    world.state.commands.iter_mut().for_each(|volley| volley.pose.position += by);
    world.state.now.camera.shift(by);
    world.state.terrain.add_shift(by);
    world.effects.shift(by);
    world.spatial.invalidate();
}

/// What is on a layer with parallax is drawn at `position - parallax * view`, so it stays put on screen if it moves
/// by that share of the view's shift. A child goes with its root.
pub(crate) fn parallax(world: &World, at: EntityRow) -> Vec2 {
    let root = std::iter::successors(Some(at), |&at| world.parent(at)).last().unwrap_or(at);
    let prefab = world.tables[root.pool].prefab;
    let is_drawn = prefab.sprite.exists() || prefab.has_shapes;
    if is_drawn { world.level.project().layers[layer_of(world, root).index()].parallax } else { Vec2::ONE }
}
