//! Simple bodies: gravity, drag, spin, bounce and friction.

use glam::Vec2;
use tickloft_shared::game::Body;

use crate::collision::SlideResult;
use crate::core::math::{Angle, approach};
use crate::scene::World;
use crate::scene::level::Config;

pub(crate) fn accelerate(world: &mut World) {
    let dt = world.level.dt;
    let coasts = |body: &Body| body.gravity == Vec2::ZERO && body.drag == 0.0 && body.spin == 0.0;
    let accelerates = |body: &Config<Body>| body.is_written() || !body.versions().iter().all(coasts);
    for table in world.tables.iter_mut().filter(|table| accelerates(&table.prefab.body)) {
        for row in 0..table.len() {
            let Some(body) = table.fields(&table.prefab.body, row) else { continue };
            table.set_velocity(row, (table.velocity[row] + body.gravity * dt) / (1.0 + body.drag * dt));
            if body.spin != 0.0 {
                table.turn(row, Angle::degrees(body.spin * dt));
            }
        }
    }
}

/// The velocity that is left after a move. An entity with no `Body` just stops. One that `walks` is never sent up a
/// steep face.
pub(crate) fn rebound(
    body: Option<&Body>,
    mut velocity: Vec2,
    slid: &SlideResult,
    walks: bool,
    dt: f32,
) -> Vec2 {
    let bounce = body.map_or(0.0, |body| body.bounce);
    // A hop that gravity would undo within two steps is no hop, or a ball would never come to rest.
    let hops = |into: f32| into * bounce > 2.0 * body.map_or(0.0, |body| body.gravity.y.abs()) * dt;
    if let Some(normal) = slid.slant.filter(|normal| velocity.dot(*normal) < 0.0) {
        let into = -velocity.dot(normal);
        if hops(into) {
            velocity += normal * into * (1.0 + bounce);
        } else if !walks || normal.y > 0.0 {
            velocity += normal * into;
        } else if velocity.x * normal.x < 0.0 {
            velocity.x = 0.0;
        }
    }
    if velocity.x * slid.wall > 0.0 {
        velocity.x *= -bounce;
    }
    if slid.ceiling && velocity.y < 0.0 {
        velocity.y *= -bounce;
    }
    if let Some(floor) = slid.floor {
        let normal = floor.normal();
        let into = -velocity.dot(normal);
        if hops(into) {
            velocity += normal * into * (1.0 + bounce);
        } else {
            velocity = Vec2::new(approach(velocity.x, 0.0, body.map_or(0.0, |body| body.friction) * dt), 0.0);
        }
    }
    velocity
}
