//! One step, stage by stage.

use glam::Vec2;

use super::numbers::{FAR, TIME_TO_SLEEP, each_within};
use super::solver::{Timing, rotation_by};
use super::{Step, Terrain, World};
use crate::Limit;

/// A shorter step, in seconds, is taken as none.
const SHORTEST_STEP: f32 = 1e-6;

impl World {
    pub fn step(&mut self, step: Step, terrain: &dyn Terrain) {
        self.events.begin_step();
        self.solver.begin();
        if step.dt >= SHORTEST_STEP && self.bodies.len() > 0 {
            let timing = Timing::new(step.dt.at_most(1.0), step.sub_steps.clamp(1, 64));
            self.set_gravity(each_within(step.gravity, FAR));
            self.find_pairs(terrain);
            self.update_contacts(timing.dt);
            self.gather_joints();
            if !self.awake_bodies.is_empty() {
                self.advance(&timing, terrain);
            }
        }
        self.events.end_step();
    }

    fn set_gravity(&mut self, gravity: Vec2) {
        if self.gravity.replace(gravity).is_some_and(|before| before != gravity) {
            let mut cursor = 0;
            while let Some(index) = self.bodies.next(&mut cursor) {
                self.wake_at(index);
            }
        }
    }

    fn advance(&mut self, timing: &Timing, terrain: &dyn Terrain) {
        let gravity = self.gravity.unwrap_or_default();
        for index in self.awake_bodies.iter() {
            self.solver.bodies.add(self.body_id(index), &self.bodies[index], gravity, timing, &self.settings);
        }
        self.solver.solve(
            &self.bodies,
            &self.ground,
            &mut self.contacts,
            &mut self.joints,
            timing,
            &self.settings,
        );
        let some_are_sleepy = self.move_bodies(timing.dt);
        self.sweep_fast_bodies(timing, terrain);
        while let Some(contact) = self.solver.toggled.pop() {
            self.set_touching(contact, !self.contacts[contact].touching);
        }
        self.report_impacts();
        if some_are_sleepy {
            self.sleep_still_islands();
        }
        self.break_joints();
    }

    /// Takes the solver's results. Gives whether some body has been still for long enough to sleep.
    fn move_bodies(&mut self, dt: f32) -> bool {
        let mut some_are_sleepy = false;
        for at in 0..self.solver.bodies.members().len() {
            let index = self.solver.bodies.members()[at].id.0.index;
            let ((velocity, spin), (shift, angle)) = self.solver.bodies.result(at);
            let body = &mut self.bodies[index];
            (body.velocity, body.spin, body.force, body.torque) = (velocity, spin, Vec2::ZERO, 0.0);
            let rotation =
                if angle == 0.0 { body.rotation } else { (rotation_by(angle) * body.rotation).normalized() };
            body.place_centre(body.centre + shift, rotation);

            let (size, distance) = (body.mass_data, shift.length());
            if body.is_dynamic() {
                // Being pushed out of an overlap moves a body and leaves it no velocity. That counts for half.
                let pushed = 0.5 * (distance + angle.abs() * size.radius) / dt;
                let speed = (velocity.length() + spin.abs() * size.radius).at_least(pushed);
                let is_still = body.properties.sleeps && speed < self.settings.sleep_speed;
                body.still_for = if is_still { (body.still_for + dt).at_most(TIME_TO_SLEEP) } else { 0.0 };
                some_are_sleepy |= body.still_for >= TIME_TO_SLEEP;
                // Contacts alone stop a body that sinks less deep than this in a step.
                if distance + angle.abs() * size.sweep_radius > 0.5 * size.thickness {
                    self.fast_bodies.insert(index);
                    continue;
                }
            } else if !body.is_moving() {
                self.put_to_sleep(index);
            }
            self.update_bounds(index, dt);
        }
        some_are_sleepy
    }
}
