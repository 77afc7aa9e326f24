//! Walking to and fro.

use tickloft_shared::game::Stat;

use super::blocked::Mover;
use super::movement;
use crate::core::entity::EntityRow;
use crate::scene::World;
use crate::systems::{stats, walls};

pub(crate) fn steer(world: &mut World) {
    world.each(
        |prefab| &prefab.patrol,
        |world, at, patrol| {
            let table = &world.tables[at.pool];
            let (mut state, grounding) = (table.patrol[at.row], table.grounding[at.row]);
            let speed = patrol.speed.abs() * stats::of(world, at, Stat::Speed);
            let at_limit = patrol.distance > 0.0 && state.walked * state.heading >= patrol.distance;
            let at_wall = f32::from(grounding.wall) == state.heading;
            if at_limit
                || at_wall
                || patrol.ledges && grounding.on_floor && at_ledge(world, at, state.heading)
            {
                state.heading = -state.heading;
            }
            let table = &mut world.tables[at.pool];
            if !movement::staggering(table, at.row) {
                table.velocity[at.row].x = speed * state.heading;
            }
            state.walked += table.velocity[at.row].x * world.level.dt;
            table.patrol[at.row] = state;
            if patrol.mirror {
                table.mirror(at.row, state.heading);
            }
        },
    );
}

fn at_ledge(world: &mut World, at: EntityRow, heading: f32) -> bool {
    let Some(mover) = Mover::of_any(&world.tables[at.pool], at.row) else { return false };
    walls::index_for_movers(world);
    !mover.slide(world).has_floor_ahead(mover.body, heading, world.tables[at.pool].grounding[at.row].on_slope)
}
