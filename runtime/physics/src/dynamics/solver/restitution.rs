//! Bouncing. The sub-steps stop bodies dead, and then each contact that closed fast parts at a share of that speed.

use super::Solver;
use super::bodies::Ends;
use super::colouring::Constraint;
use super::lanes::{Lanes, Vector};
use crate::Limit;
use crate::dynamics::contact::Contact;
use crate::dynamics::numbers::STRONGEST;
use crate::dynamics::store::Slots;

/// After one pass, a box that lands flat would leave spinning.
const PASSES: usize = 8;

/// A contact that was closing fast when the step began.
#[derive(Clone, Copy)]
pub struct Hit {
    pub contact: u32,
    pub bodies: [u32; 2],
    /// How fast each point closed, or 0 if the step found no need to stop it.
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
}

impl Solver {
    pub(super) fn bounce(&mut self, contacts: &mut Slots<Contact>, bounce_speed: f32) {
        let mut some_bounce = false;
        for hit in self.hits.iter_mut() {
            let contact = &contacts[hit.contact];
            for (speed, point) in hit.speeds.iter_mut().zip(&contact.points) {
                *speed = if point.impulse > 0.0 { speed.flushed(STRONGEST) } else { 0.0 };
            }
            some_bounce |= contact.bounce > 0.0;
        }
        if !some_bounce {
            return;
        }
        for _ in 0..PASSES {
            for hit in self.hits.iter_mut().filter(|hit| contacts[hit.contact].bounce > 0.0) {
                let contact = &contacts[hit.contact];
                let rows = hit.bodies.map(|body| self.bodies.row(body));
                let constraint = Constraint { item: hit.contact, ends: rows, colour: 0, family: 0 };
                let ends = Ends::<f32>::new(&[constraint], &self.bodies.masses);
                let (normal, mut motions) =
                    (Vector::new(contact.normal.x, contact.normal.y), ends.load(&self.bodies.velocities));
                for at in (0..2).filter(|&at| hit.speeds[at] > bounce_speed) {
                    let ([a, b], [arm_a, arm_b, ..]) = (motions, contact.points[at].arms);
                    let parting = normal.dot(b.linear - a.linear) + arm_b * b.angular - arm_a * a.angular;
                    let wanted = (contact.bounce * hit.speeds[at] - parting)
                        * ends.response(arm_a, arm_b).inverse_or_zero();
                    let impulse = (hit.impulses[at] + wanted).flushed(STRONGEST).at_least(0.0);
                    let change = impulse - std::mem::replace(&mut hit.impulses[at], impulse);
                    ends.push(&mut motions, normal * change);
                    ends.twist(&mut motions, arm_a * change, arm_b * change);
                }
                ends.store(motions, &mut self.bodies.velocities);
            }
        }
        for hit in self.hits.iter() {
            for (point, added) in contacts[hit.contact].points.iter_mut().zip(hit.impulses) {
                point.impulse = (point.impulse + added).at_most(STRONGEST);
            }
        }
    }
}
