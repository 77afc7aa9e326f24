//! Bouncing. The sub-steps stop bodies dead, and then each contact that closed fast parts at a share of that speed.

use super::Solver;
use super::bodies::{Bodies, Ends};
use super::colouring::Constraint;
use super::contacts::solve_pair;
use super::lanes::{Lanes, Vector};
use crate::Limit;
use crate::dynamics::contact::Contact;
use crate::dynamics::numbers::STRONGEST;
use crate::dynamics::store::Slots;

/// After only one, a box that lands flat on several tiles would leave spinning.
const PASSES: usize = 8;

/// A contact that was closing fast when the step began.
#[derive(Clone, Copy)]
pub struct Hit {
    pub contact: u32,
    pub bodies: [u32; 2],
    /// How fast each point closed, or 0 if it has not arrived.
    speeds: [f32; 2],
    /// What bouncing has added at each.
    impulses: [f32; 2],
}

impl Hit {
    pub fn new(contact: u32, bodies: [u32; 2], speeds: [f32; 2]) -> Self {
        Self { contact, bodies, speeds, impulses: [0.0; 2] }
    }

    pub fn speed(&self) -> f32 {
        self.speeds[0].at_least(self.speeds[1])
    }

    fn bounce(&mut self, contact: &Contact, bodies: &mut Bodies, bounce_speed: f32) {
        let rows = self.bodies.map(|body| bodies.row(body));
        let ends = Ends::<f32>::new(
            &[Constraint { item: self.contact, ends: rows, colour: 0, family: 0 }],
            &bodies.masses,
        );
        let (normal, mut motions) =
            (Vector::new(contact.normal.x, contact.normal.y), ends.load(&bodies.velocities));
        let arms = contact.points.map(|point| [point.arms[0], point.arms[1]]);
        let (mut alone, mut masses, [a, b]) = ([0.0; 2], [0.0; 2], motions);
        for at in (0..2).filter(|&at| self.speeds[at] > bounce_speed) {
            let parting = normal.dot(b.linear - a.linear) + arms[at][1] * b.angular - arms[at][0] * a.angular;
            masses[at] = ends.response(arms[at][0], arms[at][1]).inverse_or_zero();
            alone[at] = masses[at] * (contact.bounce * self.speeds[at] - parting);
        }
        for (at, change) in
            solve_pair(alone, masses, ends.coupling(arms[0], arms[1]), self.impulses).into_iter().enumerate()
        {
            let change = change.flushed(STRONGEST);
            self.impulses[at] += change;
            ends.push(&mut motions, normal * change);
            ends.twist(&mut motions, arms[at][0] * change, arms[at][1] * change);
        }
        ends.store(motions, &mut bodies.velocities);
    }
}

impl Solver {
    pub(super) fn bounce(&mut self, contacts: &mut Slots<Contact>, dt: f32, bounce_speed: f32) {
        let mut some_bounce = false;
        for hit in self.hits.iter_mut() {
            let contact = &contacts[hit.contact];
            for (at, speed) in hit.speeds.iter_mut().enumerate() {
                // Where several points land at once, a few may have borne it all.
                let landed = contact.impulses[at] > 0.0 || contact.separations[at] < *speed * dt;
                *speed = if landed { speed.flushed(STRONGEST) } else { 0.0 };
            }
            some_bounce |= contact.bounce > 0.0;
        }
        if !some_bounce {
            return;
        }
        for _ in 0..PASSES {
            for hit in self.hits.iter_mut().filter(|hit| contacts[hit.contact].bounce > 0.0) {
                hit.bounce(&contacts[hit.contact], &mut self.bodies, bounce_speed);
            }
        }
        for hit in self.hits.iter() {
            for (impulse, added) in contacts[hit.contact].impulses.iter_mut().zip(hit.impulses) {
                *impulse = (*impulse + added).at_most(STRONGEST);
            }
        }
    }
}
