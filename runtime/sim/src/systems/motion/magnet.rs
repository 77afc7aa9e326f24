//! Being drawn to an entity that comes near.

use glam::Vec2;
use tickloft_shared::game::Stat;

use crate::core::entity::Entity;
use crate::core::math::MinMax;
use crate::scene::World;
use crate::systems::stats;

pub(crate) fn attract(world: &mut World) {
    let dt = world.level.dt;
    world.each(
        |prefab| &prefab.magnet,
        |world, at, magnet| {
            let here = world.place(at);
            let caught_by = world.find(world.tables[at.pool].magnet[at.row]).or_else(|| {
                let near = world.closest(here, magnet.target, Some(at))?;
                let reach = magnet.radius * stats::of(world, near, Stat::Reach);
                (world.place(near).distance_squared(here) <= reach * reach).then_some(near)
            });
            let Some(target) = caught_by else {
                let table = &mut world.tables[at.pool];
                // What caught it is gone.
                if std::mem::take(&mut table.magnet[at.row]) != Entity::NONE {
                    table.velocity[at.row] = Vec2::ZERO;
                }
                return;
            };
            let (handle, gap) = (world.entity(target), world.place(target) - here);
            let table = &mut world.tables[at.pool];
            let top_speed = magnet.max_speed * stats::own_speed(table, at.row);
            table.magnet[at.row] = handle;
            // All of its speed turns to the target, or it would swing round it like a comet.
            let speed = (table.velocity[at.row].length() + magnet.acceleration * dt).at_most(top_speed);
            table.velocity[at.row] = (gap / dt).clamp_length_max(speed);
        },
    );
}
