//! Chasing: straight or round walls, and apart from the rest of the crowd.

use std::ops::ControlFlow;

use glam::Vec2;
use tickloft_shared::game::{Chase, Stat};

use super::{flow, movement};
use crate::collision::FlowFields;
use crate::core::entity::EntityRow;
use crate::core::math::{Angle, MinMax, Rect};
use crate::scene::World;
use crate::systems::stats;

/// A chaser gives way to no more than this many others, which bounds the cost of a crush.
const NEIGHBOURS: u32 = 8;
/// How hard full overlap pushes, as a multiple of the chaser's speed.
const SEPARATION_STRENGTH: f32 = 3.0;

pub(crate) fn steer(world: &mut World) {
    // The fields spread as they are asked, while the rest of the world is only read.
    let mut flows = world.spatial.flows.take();
    world.spatial.crowd.clear();
    world.each(
        |prefab| &prefab.chase,
        |world, at, chase| {
            if chase.separation > 0.0 {
                let (room, entity) =
                    (Rect::around(world.place(at), Vec2::splat(0.5 * chase.separation)), world.entity(at));
                world.spatial.crowd.add(room, entity);
            }
        },
    );
    world.spatial.crowd.build();

    world.each(
        |prefab| &prefab.chase,
        |world, at, chase| {
            let speed = chase.speed * stats::of(world, at, Stat::Speed);
            let towards = heading(world, flows.as_mut(), at, chase, speed);
            let wanted = (towards + give_way(world, at, chase.separation) * SEPARATION_STRENGTH)
                .clamp_length_max(1.0)
                * speed;
            let table = &mut world.tables[at.pool];
            movement::steer(table, at.row, wanted, chase.acceleration, world.level.dt);
            if chase.face {
                table.face(at.row, towards);
            }
        },
    );
    if let Some(mut flows) = flows {
        flows.measure();
        world.spatial.flows = Some(flows);
        // Tweens have yet to move the solids that were indexed for the fields.
        world.spatial.invalidate();
    }
}

/// No longer than 1, and shorter in the step in which it arrives.
fn heading(world: &World, flows: Option<&mut FlowFields>, at: EntityRow, chase: &Chase, speed: f32) -> Vec2 {
    let here = world.place(at);
    let Some(target) = world.closest(here, chase.target, Some(at)).map(|target| world.place(target)) else {
        return Vec2::ZERO;
    };
    let distance = here.distance(target);
    if distance == 0.0 || chase.range > 0.0 && distance > chase.range {
        return Vec2::ZERO;
    }
    match flows
        .filter(|_| chase.around_walls)
        .and_then(|flows| flow::direction(world, flows, at, chase, target))
    {
        Some(direction) => direction,
        None => (target - here) / distance.at_least(speed * world.level.dt),
    }
}

fn give_way(world: &World, at: EntityRow, separation: f32) -> Vec2 {
    let (here, me) = (world.place(at), world.entity(at));
    let (mut push, mut seen) = (Vec2::ZERO, 0);
    if separation > 0.0 {
        let _ =
            world.spatial.crowd.search(Rect::around(here, Vec2::splat(0.5 * separation)), |room, &other| {
                let (apart, wanted) = (here - room.center(), 0.5 * (separation + room.size().x));
                if other != me && apart.length_squared() < wanted * wanted {
                    let distance = apart.length();
                    // Two on the very same spot part in directions of their own.
                    let away = if distance > 1e-3 {
                        apart / distance
                    } else {
                        Angle(me.key().serial.wrapping_mul(0x9e37_79b9)).direction()
                    };
                    push += away * (1.0 - distance / wanted);
                    seen += 1;
                }
                if seen < NEIGHBOURS { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            });
    }
    push
}
