//! Walking to and fro.

use glam::Vec2;
use serde::{Deserialize, Serialize};
use tickloft_shared::game::Stat;

use super::apply::Birth;
use super::{movement, stats};
use crate::entities::{At, Born};
use crate::math::Rect;
use crate::physics;
use crate::world::World;

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Beat {
    /// -1 or 1.
    heading: f32,
    /// How far it has walked to the right of its start.
    walked: f32,
}

impl Born for Beat {
    fn born(birth: &Birth) -> Self {
        Self { heading: birth.fields(|kind| &kind.patrol).speed.signum(), walked: 0.0 }
    }
}

pub(crate) fn steer(world: &mut World) {
    world.each(
        |kind| &kind.patrol,
        |world, at, patrol| {
            let table = &world.tables[at.pool];
            let (mut beat, footing) = (table.patrol[at.row], table.footing[at.row]);
            let speed = patrol.speed.abs() * stats::of(world, at, Stat::Speed);
            let at_limit = patrol.distance > 0.0 && beat.walked * beat.heading >= patrol.distance;
            let at_wall = f32::from(footing.wall) == beat.heading;
            if at_limit || at_wall || patrol.ledges && footing.on_floor && at_ledge(world, at, beat.heading) {
                beat.heading = -beat.heading;
            }
            let table = &mut world.tables[at.pool];
            if !movement::staggering(table, at.row) {
                table.velocity[at.row].x = speed * beat.heading;
            }
            beat.walked += table.velocity[at.row].x * world.level.dt;
            table.patrol[at.row] = beat;
            if patrol.mirror {
                table.mirror(at.row, beat.heading);
            }
        },
    );
}

fn at_ledge(world: &mut World, at: At, heading: f32) -> bool {
    let Some(body) = movement::blocked_box(world, at) else { return false };
    physics::index_solids(world);
    let toe = Vec2::new(if heading > 0.0 { body.max.x + 1.0 } else { body.min.x - 1.0 }, body.max.y);
    // Going down a slope it rests on its heel, so the ground under its toe is up to its own width lower.
    let below = Rect { min: toe - Vec2::new(0.25, 0.0), max: toe + Vec2::new(0.25, body.size().x + 2.0) };
    let mut ground = false;
    movement::slide(world, at).walls.each(below, |floor| {
        let depth = floor.top_under(below) - toe.y;
        let on_slope = floor.gradient() != 0.0 || world.tables[at.pool].footing[at.row].on_slope;
        ground |= floor.rect.meets(below) && depth <= if on_slope { below.size().y } else { 2.0 };
    });
    !ground
}
