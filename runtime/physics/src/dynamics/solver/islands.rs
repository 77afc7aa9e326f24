//! Finds which islands may sleep, by union-find over the constraints of the step.

use super::Solver;
use crate::dynamics::numbers::TIME_TO_SLEEP;
use crate::dynamics::store::Slots;
use crate::dynamics::{Body, Joint};

/// All that must stay awake is joined to this row, which is no body's. The lowest row of a set is its root.
const RESTLESS: u32 = 0;

impl Solver {
    pub fn find_restless(&mut self, bodies: &Slots<Body>, joints: &Slots<Joint>) {
        let (rows, parents, held) = (&self.bodies, &mut self.marks, &mut self.held);
        parents.clear();
        (0..rows.masses.len() as u32).for_each(|row| parents.push(row));
        held.refill(parents.len(), false);
        // What does not move ties nothing together. An awake kinematic body does, and is restless itself.
        for constraint in self.contact_order.added.iter().chain(self.joint_order.added.iter()) {
            let [a, b] = constraint.ends;
            (held[a as usize], held[b as usize]) = (true, true);
            if a != 0 && b != 0 {
                unite(parents, a, b);
            }
        }
        for constraint in
            self.joint_order.added.iter().filter(|constraint| joints[constraint.item].is_driven())
        {
            constraint.ends.into_iter().for_each(|row| unite(parents, row, RESTLESS));
        }
        for member in rows.members() {
            let (body, row) = (&bodies[member.id.0.index], rows.row(member.id.0.index));
            // However slowly it falls, a body does not sleep in the air.
            if body.still_for < TIME_TO_SLEEP || (!held[row as usize] && rows.is_accelerated(row)) {
                unite(parents, row, RESTLESS);
            }
        }
    }

    /// For a body of this step, after [`Self::find_restless`].
    pub fn is_restless(&mut self, body: u32) -> bool {
        root(&mut self.marks, self.bodies.row(body)) == RESTLESS
    }
}

/// Halves the path on the way.
fn root(parents: &mut [u32], mut row: u32) -> u32 {
    while parents[row as usize] != row {
        parents[row as usize] = parents[parents[row as usize] as usize];
        row = parents[row as usize];
    }
    row
}

fn unite(parents: &mut [u32], a: u32, b: u32) {
    let (a, b) = (root(parents, a), root(parents, b));
    parents[a.max(b) as usize] = a.min(b);
}
