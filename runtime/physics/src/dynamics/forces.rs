//! Forces, impulses and explosions. They act on dynamic bodies only.

use glam::Vec2;

use super::numbers::{FAR, STRONGEST, each_within, within};
use super::{Body, BodyId, World};
use crate::{Aabb, Convex, Limit, Transform, distance};

impl World {
    /// Through the next step, at a point of the world or else at the centre of mass.
    pub fn apply_force(&mut self, body: BodyId, force: Vec2, point: Option<Vec2>) {
        if let Some(now) = self.body(body) {
            self.add_force(body, force, moment(now, force, point));
        }
    }

    /// Through the next step.
    pub fn apply_torque(&mut self, body: BodyId, torque: f32) {
        self.add_force(body, Vec2::ZERO, torque);
    }

    /// At a point of the world, or else at the centre of mass.
    pub fn apply_impulse(&mut self, body: BodyId, impulse: Vec2, point: Option<Vec2>) {
        if let Some(now) = self.body(body) {
            self.add_impulse(body, impulse, moment(now, impulse, point));
        }
    }

    pub fn apply_angular_impulse(&mut self, body: BodyId, impulse: f32) {
        self.add_impulse(body, Vec2::ZERO, impulse);
    }

    /// Pushes each body whose `user` is accepted, at its nearest point, by `impulse_per_width` times the width that
    /// it shows to `centre`. That fades to nothing at `radius`. A negative impulse pulls.
    pub fn explode(
        &mut self,
        centre: Vec2,
        radius: f32,
        impulse_per_width: f32,
        mut accept: impl FnMut(u64) -> bool,
    ) {
        if !(centre.is_finite() && radius > 0.0) {
            return;
        }
        let (centre, radius) = (each_within(centre, FAR), radius.at_most(FAR));
        self.for_dynamic_bodies_in(Aabb::around(centre, Vec2::splat(radius)), |world, index| {
            let Some((gap, point)) = world.nearest_point(index, centre) else { return };
            let body = &world.bodies[index];
            if gap >= radius || !accept(body.user) {
                return;
            }
            // A blast inside a body throws it as a whole.
            let point = if gap > 0.0 { point } else { body.centre };
            let direction = (point - centre).try_normalize().unwrap_or(world.settings.up);
            let strength = impulse_per_width * world.width(index, direction.perp()) * (1.0 - gap / radius);
            world.apply_impulse(world.body_id(index), strength * direction, Some(point));
        });
    }

    /// How far a body's surface is from a point, and where.
    fn nearest_point(&self, body: u32, to: Vec2) -> Option<(f32, Vec2)> {
        let (dot, at) = (Convex::circle(Vec2::ZERO, 0.0), self.bodies[body].transform());
        let shapes = self.body_shapes.iter(body).map(|shape| &self.shapes[shape].geometry);
        let gaps = shapes.map(|geometry| distance(geometry, at, &dot, Transform::at(to)));
        gaps.min_by(|a, b| a.distance.total_cmp(&b.distance)).map(|gap| (gap.distance, gap.point_a))
    }

    /// A body's extent along a direction of the world.
    fn width(&self, body: u32, along: Vec2) -> f32 {
        let along = self.bodies[body].rotation.unapply(along);
        let extent = |direction: Vec2| {
            let shapes = self.body_shapes.iter(body).map(|shape| &self.shapes[shape].geometry);
            shapes
                .map(|shape| shape.support(direction).dot(direction) + shape.radius())
                .fold(-FAR, Limit::at_least)
        };
        extent(along) + extent(-along)
    }

    /// The body, if the push is one that can move it.
    fn pushed(&self, body: BodyId, linear: Vec2, angular: f32) -> Option<&Body> {
        let pushes = linear.is_finite() && !angular.is_nan() && (linear != Vec2::ZERO || angular != 0.0);
        self.body(body).filter(|body| pushes && body.is_dynamic())
    }

    fn add_force(&mut self, body: BodyId, force: Vec2, torque: f32) {
        if self.pushed(body, force, torque).is_some() {
            let now = &mut self.bodies[body.0.index];
            now.force = each_within(now.force + force, STRONGEST);
            now.torque = within(now.torque + torque, -STRONGEST, STRONGEST);
            self.wake_at(body.0.index);
        }
    }

    fn add_impulse(&mut self, body: BodyId, linear: Vec2, angular: f32) {
        if let Some(now) = self.pushed(body, linear, angular) {
            let velocity = now.velocity + now.mass_data.inverse_mass * linear;
            let spin = now.spin + now.mass_data.inverse_inertia * within(angular, -STRONGEST, STRONGEST);
            self.set_motion(body, velocity, spin);
        }
    }
}

/// Of a push at a point, about the body's centre of mass.
fn moment(body: &Body, push: Vec2, point: Option<Vec2>) -> f32 {
    point.map_or(0.0, |point| (point - body.centre).perp_dot(push))
}
