//! Swaying, on top of any other movement.

use crate::core::math::{Angle, snap};
use crate::scene::World;

pub(crate) fn turn_in_a_step(period: f32, dt: f32) -> Angle {
    Angle::degrees(360.0 * dt / period)
}

pub(crate) fn sway(world: &mut World) {
    let dt = world.level.dt;
    world.each_disabled(
        |prefab| &prefab.sine,
        |table, row| {
            let period = table.stored_fields(&table.prefab.sine, row).map_or(1.0, |sine| sine.period);
            table.sine_shift[row] += -turn_in_a_step(period, dt);
        },
    );
    world.each(
        |prefab| &prefab.sine,
        |world, at, sine| {
            let start = Angle::degrees(sine.phase);
            let turned = Angle(turn_in_a_step(sine.period, dt).0.wrapping_mul(world.age(at)));
            let table = &mut world.tables[at.pool];
            let phase = start + turned + table.sine_shift[at.row];
            let reach = table.local_pose(at.row).rotation.rotate(sine.amplitude);
            // Measured from where the wave starts, so that a phase does not make it jump in its first step.
            let offset = snap(reach * (phase.direction().y - start.direction().y));
            let before = std::mem::replace(&mut table.sine[at.row], offset);
            table.shift(at.row, offset - before);
        },
    );
}
