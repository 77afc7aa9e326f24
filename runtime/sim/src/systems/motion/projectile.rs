//! Projectiles: they fly the way that they face, and may speed up, curve, home and pierce.

use glam::Vec2;
use tickloft_shared::game::{Projectile, Walls};

use super::blocked::Mover;
use crate::collision::SlideResult;
use crate::core::entity::{Entity, EntityRow};
use crate::core::math::{Angle, MinMax};
use crate::scene::entities::{ProjectileState, Table};
use crate::scene::{EventKind, World};
use crate::systems::stats;

pub(crate) fn steer(world: &mut World) {
    let straight =
        |fields: &Projectile| fields.acceleration == 0.0 && fields.turn == 0.0 && fields.homing.is_empty();
    for prefab in world.level.prefabs.iter().filter(|prefab| prefab.projectile.exists()) {
        let changes = prefab.attachable || prefab.projectile.is_written() || prefab.stats.exists();
        let all_straight = prefab.projectile.versions().iter().all(straight) && !changes;
        // Only a script, a tween or a plugin turns a straight one.
        let turned = |(flight, &rotation): (&ProjectileState, &Angle)| flight.heading != rotation;
        world.each_candidate(
            prefab.pool,
            |table, rows| {
                let flights = table.projectile[rows.clone()].iter().zip(&table.rotation[rows]);
                flights.fold(!all_straight, |any, pair| any | turned(pair))
            },
            |world, at| {
                let table = &world.tables[at.pool];
                if !all_straight || turned((&table.projectile[at.row], &table.rotation[at.row])) {
                    steer_one(world, at);
                }
            },
        );
    }
}

fn steer_one(world: &mut World, at: EntityRow) {
    let Some(fields) = world.fields(at, |prefab| &prefab.projectile) else { return };
    let dt = world.level.dt;
    let mut flight = world.tables[at.pool].projectile[at.row];
    let facing = world.tables[at.pool].local_pose(at.row).rotation;
    let mut heading = facing + Angle::degrees(fields.turn * dt);
    if !fields.homing.is_empty() {
        let target =
            world.find(flight.target).or_else(|| world.closest(world.place(at), fields.homing, Some(at)));
        if let Some(target) = target {
            flight.target = world.entity(target);
            heading =
                heading.towards(Angle::of(world.place(target) - world.place(at)), fields.homing_turn * dt);
        }
    }
    let speed = (flight.speed + fields.acceleration * dt).clamp(0.0, fields.max_speed.at_least(flight.speed));
    let table = &mut world.tables[at.pool];
    let haste = stats::own_speed(table, at.row) - 1.0;
    if (heading, speed, haste) != (flight.heading, flight.speed, flight.haste) {
        table.turn(at.row, heading - facing);
        table.velocity[at.row] = heading.direction() * (speed * (1.0 + haste));
    }
    table.projectile[at.row] = ProjectileState { speed, heading, haste, ..flight };
}

/// Sends it another way at once, and at another speed if one is given.
pub(crate) fn aim(table: &mut Table, row: usize, heading: Angle, speed: Option<f32>) {
    let flight = &mut table.projectile[row];
    (flight.heading, flight.speed) = (heading, speed.unwrap_or(flight.speed));
    table.velocity[row] = heading.direction() * (flight.speed * (1.0 + flight.haste));
    table.turn(row, heading - table.local_pose(row).rotation);
}

/// Moves a projectile that walls stop. They have been indexed.
pub(crate) fn fly(world: &mut World, at: EntityRow, mover: &Mover, by: Vec2) {
    let (slide, body) = (mover.slide(world), mover.body);
    let freed = slide.escape(body, false);
    // Fired point-blank, it is deep in the wall already. Only a `Solid` that it is leaving, such as its own
    // turret, lets it go.
    let mut buried = false;
    if freed.is_none() {
        slide.each_overlap(body, |solid, middle| {
            buried |= solid == Entity::NONE || (middle - body.center()).dot(by) > 0.0;
        });
    }
    if buried {
        world.notify(at, EventKind::Wall, Entity::NONE, 0.0);
        return world.despawn(at);
    }
    let freed = freed.unwrap_or_default();
    let slid = slide.run(body.moved(freed), by);
    world.tables[at.pool].position[at.row] += freed + slid.moved;
    if slid.hit() {
        meet_wall(world, at, &slid);
    }
}

fn meet_wall(world: &mut World, at: EntityRow, slid: &SlideResult) {
    world.notify(at, EventKind::Wall, Entity::NONE, 0.0);
    if world.fields(at, |prefab| &prefab.projectile).is_none_or(|fields| fields.walls != Walls::Bounce) {
        return world.despawn(at);
    }
    let normal = match slid.slant.or(slid.floor.map(|floor| floor.normal())) {
        Some(normal) => normal,
        None if slid.ceiling => Vec2::Y,
        None => Vec2::X * -slid.wall,
    };
    let table = &mut world.tables[at.pool];
    let velocity = table.velocity[at.row] - normal * 2.0 * table.velocity[at.row].dot(normal).at_most(0.0);
    table.velocity[at.row] = velocity;
    table.face(at.row, velocity);
    table.projectile[at.row].heading = table.rotation[at.row];
}
