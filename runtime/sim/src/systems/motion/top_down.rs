//! Movers that the player steers from above: by an axis, or by dragging.

use glam::Vec2;
use tickloft_shared::game::Stat;

use super::{blocked, movement};
use crate::scene::World;
use crate::systems::stats;

pub(crate) fn steer(world: &mut World) {
    world.each(
        |prefab| &prefab.top_down,
        |world, at, mover| {
            let push = world.axis(mover.axis);
            let wanted = push * mover.speed * stats::of(world, at, Stat::Speed);
            let table = &mut world.tables[at.pool];
            movement::steer(table, at.row, wanted, mover.acceleration, world.level.dt);
            if mover.face {
                table.face(at.row, push);
            }
        },
    );
}

pub(crate) fn drag(world: &mut World) {
    let dragged = world.state.run.input.drag / world.state.now.camera.zoom;
    if dragged != Vec2::ZERO {
        world.each(
            |prefab| &prefab.drag_move,
            |world, at, mover| {
                blocked::nudge(
                    world,
                    at,
                    (dragged * mover.gain).clamp_length_max(mover.max_speed * world.level.dt),
                );
            },
        );
    }
}
