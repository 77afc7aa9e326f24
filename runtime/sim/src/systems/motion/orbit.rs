//! Circling a point or another entity.

use glam::Vec2;

use crate::core::math::{Angle, snap};
use crate::scene::World;
use crate::scene::entities::{OrbitState, Table};
use crate::systems::stats;

pub(crate) fn circle(world: &mut World) {
    world.each(
        |prefab| &prefab.orbit,
        |world, at, orbit| {
            let mut state = world.tables[at.pool].orbit[at.row];
            if world.parent(at).is_none()
                && let Some(target) = world.closest(state.center, orbit.around, Some(at))
            {
                state.center = world.place(target);
            }
            state.angle += Angle::degrees(
                orbit.speed * stats::own_speed(&world.tables[at.pool], at.row) * world.level.dt,
            );
            let outwards = state.angle.direction();
            let place = snap(state.center + outwards * orbit.radius);
            let first = world.age(at) == 1;
            let table = &mut world.tables[at.pool];
            if first {
                table.jump(at.row, place - state.last);
            } else {
                table.shift(at.row, place - state.last);
            }
            table.orbit[at.row] = OrbitState { last: place, ..state };
            if orbit.face {
                table.face(at.row, outwards);
            }
        },
    );
}

/// Round its centre, in pixels a second. `None` for an entity with no `Orbit`.
pub(crate) fn velocity(table: &Table, row: usize) -> Option<Vec2> {
    let ahead = table.orbit.get(row)?.angle.direction().perp();
    let speed =
        table.fields(&table.prefab.orbit, row).map_or(0.0, |orbit| orbit.speed.to_radians() * orbit.radius);
    Some(ahead * speed * stats::own_speed(table, row))
}
