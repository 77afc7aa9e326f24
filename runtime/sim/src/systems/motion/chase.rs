//! Chasing: straight or round walls, and apart from the rest of the crowd.

use std::ops::ControlFlow;

use glam::Vec2;
use tickloft_shared::game::{Chase, Stat};
use tickloft_shared::ids::Tags;

use super::movement;
use crate::core::entity::EntityRow;
use crate::core::math::{Angle, MinMax, Rect};
use crate::scene::World;
use crate::systems::stats;

/// A chaser gives way to no more than this many others, which bounds the cost of a crush.
const NEIGHBOURS: u32 = 8;
/// How hard full overlap pushes, as a multiple of the chaser's speed.
const SEPARATION_STRENGTH: f32 = 3.0;

pub(crate) fn update_flow(world: &mut World) {
    let in_use = share_out_flows(world);
    for flow in &mut world.spatial.flows[..in_use] {
        let tags = flow.target;
        let targets = world.tables.iter().filter(|table| table.may_have(tags)).flat_map(|table| {
            (0..table.len()).filter(move |&row| table.has(row, tags)).map(|row| table.position[row])
        });
        flow.update(&world.state.terrain, targets);
    }
}

/// Gives a flow to each written target that has none, and returns how many flows are in use.
fn share_out_flows(world: &mut World) -> usize {
    let (mut in_use, flows) = (world.spatial.baked_flows, &mut world.spatial.flows);
    if in_use == flows.len() {
        return in_use;
    }
    for table in world.tables.iter().filter(|table| table.prefab.chase.is_written()) {
        let chases = (0..table.len()).filter_map(|row| table.fields(&table.prefab.chase, row));
        for chase in chases.filter(|chase| chase.around_walls) {
            if in_use < flows.len() && flows[..in_use].iter().all(|flow| flow.target != chase.target) {
                flows[in_use].retarget(chase.target);
                in_use += 1;
            }
        }
    }
    flows[in_use..].iter_mut().for_each(|flow| flow.retarget(Tags::NONE));
    in_use
}

pub(crate) fn steer(world: &mut World) {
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
            let towards = heading(world, at, chase, speed);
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
}

/// No longer than 1, and shorter in the step in which it arrives.
fn heading(world: &World, at: EntityRow, chase: &Chase, speed: f32) -> Vec2 {
    let here = world.place(at);
    let Some(target) = world.closest(here, chase.target, Some(at)).map(|target| world.place(target)) else {
        return Vec2::ZERO;
    };
    let distance = here.distance(target);
    if distance == 0.0 || chase.range > 0.0 && distance > chase.range {
        return Vec2::ZERO;
    }
    let flow = world.spatial.flows.iter().find(|flow| chase.around_walls && flow.target == chase.target);
    match flow.and_then(|flow| flow.waypoint(&world.state.terrain, here)) {
        Some(waypoint) => (waypoint - here).normalize_or_zero(),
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
