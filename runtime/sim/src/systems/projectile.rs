//! Projectiles: they fly the way that they face, and may speed up, curve, home and pierce.

use glam::Vec2;
use serde::{Deserialize, Serialize};
use tickloft_shared::game::{Projectile, Walls};

use super::apply::Birth;
use super::events::What;
use crate::entities::{At, Born, Entity};
use crate::math::{Angle, Limit};
use crate::physics::Slid;
use crate::world::World;

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Flight {
    speed: f32,
    /// The rotation that its velocity was last set from.
    heading: Angle,
    /// It keeps to one target while that lives, so homing does not search in every step.
    target: Entity,
    pub hits_left: u32,
}

impl Born for Flight {
    fn born(birth: &Birth) -> Self {
        let fields = birth.fields(|kind| &kind.projectile);
        Self {
            speed: fields.speed + birth.speed,
            heading: birth.heading,
            target: Entity::NONE,
            hits_left: fields.pierce + 1,
        }
    }
}

pub(crate) fn steer(world: &mut World) {
    let straight =
        |fields: &Projectile| fields.acceleration == 0.0 && fields.turn == 0.0 && fields.homing.is_empty();
    for kind in world.level.kinds.iter().filter(|kind| kind.projectile.exists()) {
        let all_straight = kind.projectile.versions().iter().all(straight) && !kind.attachable;
        for row in 0..world.tables[kind.pool].len() {
            let table = &world.tables[kind.pool];
            // Only a tween or a plugin turns a straight one.
            if !all_straight || table.projectile[row].heading != table.rotation[row] {
                steer_one(world, At { pool: kind.pool, row });
            }
        }
    }
}

fn steer_one(world: &mut World, at: At) {
    let Some(fields) = world.fields(at, |kind| &kind.projectile) else { return };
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
    if (heading, speed) != (flight.heading, flight.speed) {
        table.turn(at.row, heading - facing);
        table.velocity[at.row] = heading.direction() * speed;
    }
    table.projectile[at.row] = Flight { speed, heading, ..flight };
}

pub(crate) fn meet_wall(world: &mut World, at: At, slid: &Slid) {
    world.tell(at, What::Wall, Entity::NONE, 0.0);
    if world.fields(at, |kind| &kind.projectile).is_none_or(|fields| fields.walls != Walls::Bounce) {
        return world.doom(at);
    }
    let normal = match slid.floor {
        Some(floor) => floor.floor_normal(),
        None if slid.ceiling => Vec2::Y,
        None => Vec2::X * -slid.wall,
    };
    let table = &mut world.tables[at.pool];
    let velocity = table.velocity[at.row] - normal * 2.0 * table.velocity[at.row].dot(normal).at_most(0.0);
    table.velocity[at.row] = velocity;
    table.face(at.row, velocity);
    table.projectile[at.row].heading = table.rotation[at.row];
}
