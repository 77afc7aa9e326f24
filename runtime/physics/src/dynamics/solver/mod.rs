//! The solver, after Erin Catto's "soft step". Nothing in it is state: it is filled afresh in each step.
//!
//! Each sub-step applies forces and the impulses found so far (the warm start), solves every constraint once as a
//! stiff spring, moves the bodies, and solves every constraint once more with no spring (the relaxation), so that
//! mending an error adds no energy.

mod bodies;
mod colouring;
mod contacts;
mod islands;
mod joints;
mod lanes;
mod restitution;
mod softness;

pub(super) use bodies::rotation_by;
pub(super) use joints::Layout;
pub(super) use softness::Timing;
use wide::f32x4;

use self::bodies::{Bodies, STILL_ROWS};
use self::colouring::{Constraint, Schedule};
use self::contacts::ContactBatch;
use self::joints::JointBatch;
use self::restitution::Hit;
use self::softness::Softness;
use super::contact::Contact;
use super::store::{Account, Fixed, Slots};
use super::{Body, Joint, Settings};

/// A body that lands on several edges at once is solved this many more times in each pass. With one turn each, the
/// first edge would take too much of the blow and throw it sideways.
const LANDING_PASSES: usize = 6;

pub(super) struct Solver {
    pub bodies: Bodies,
    contact_order: Schedule,
    contact_batches: Fixed<ContactBatch<f32x4>>,
    single_contacts: Fixed<ContactBatch<f32>>,
    /// Those of each in which a body strikes the ground.
    landing_batches: Fixed<u32>,
    landing_singles: Fixed<u32>,
    joint_order: Schedule,
    joint_batches: Fixed<JointBatch<f32x4>>,
    single_joints: Fixed<JointBatch<f32>>,
    /// By row: its colours while constraints are scheduled, and its parent while islands are found.
    marks: Fixed<u32>,
    /// By row: whether it has a constraint.
    held: Fixed<bool>,
    pub hits: Fixed<Hit>,
    /// The contacts that began or ceased to touch.
    pub toggled: Fixed<u32>,
    /// The joints that must break.
    pub overloaded: Fixed<u32>,
}

/// Runs the same code on those that are solved alone and then on the batches of four.
macro_rules! each {
    ($batch:ident in $singles:expr, $batches:expr => $action:expr) => {{
        for $batch in $singles {
            $action;
        }
        for $batch in $batches {
            $action;
        }
    }};
}

impl Solver {
    pub fn new(bodies: &mut Account, contacts: &mut Account, joints: &mut Account) -> Self {
        Self {
            bodies: Bodies::new(bodies),
            contact_order: Schedule::new(contacts),
            contact_batches: contacts.list_of(Schedule::most_batches(contacts.capacity)),
            single_contacts: contacts.list(),
            landing_batches: contacts.list_of(Schedule::most_batches(contacts.capacity)),
            landing_singles: contacts.list(),
            joint_order: Schedule::new(joints),
            joint_batches: joints.list_of(Schedule::most_batches(joints.capacity)),
            single_joints: joints.list(),
            marks: bodies.list_of(bodies.capacity + STILL_ROWS),
            held: bodies.list_of(bodies.capacity + STILL_ROWS),
            hits: contacts.list(),
            toggled: contacts.list(),
            overloaded: joints.list(),
        }
    }

    pub fn begin(&mut self) {
        self.bodies.begin();
        self.contact_order.added.clear();
        self.contact_batches.clear();
        self.single_contacts.clear();
        self.landing_batches.clear();
        self.landing_singles.clear();
        self.joint_order.added.clear();
        self.joint_batches.clear();
        self.single_joints.clear();
        self.hits.clear();
    }

    #[inline]
    pub fn add_contact(&mut self, item: u32, bodies: [u32; 2], colour: u8) {
        self.contact_order.added.push(Constraint { item, ends: bodies, colour, family: 0 });
    }

    #[inline]
    pub fn add_joint(&mut self, item: u32, joint: &Joint, slop: f32) {
        let family = Layout::of(&joint.def.kind, slop).is_line().into();
        self.joint_order.added.push(Constraint { item, ends: joint.bodies(), colour: joint.colour, family });
    }

    pub fn solve(
        &mut self,
        bodies: &Slots<Body>,
        ground: &Body,
        contacts: &mut Slots<Contact>,
        joints: &mut Slots<Joint>,
        timing: &Timing,
        settings: &Settings,
    ) {
        self.bodies.seal();
        self.prepare_contacts(contacts, timing, settings);
        self.prepare_joints(bodies, ground, joints, timing, settings.slop);
        for _ in 0..timing.sub_steps {
            self.bodies.integrate_velocities();
            self.solve_joints(timing);
            self.solve_contacts(timing, settings.push_speed);
            self.bodies.integrate_positions(timing.h);
            self.relax_joints(timing);
            self.relax_contacts(timing);
        }
        self.finish(contacts, joints, timing, settings.slop);
        self.bounce(contacts, timing.dt, settings.bounce_speed);
    }

    fn prepare_contacts(&mut self, contacts: &Slots<Contact>, timing: &Timing, settings: &Settings) {
        self.contact_order.arrange(&self.bodies, &mut self.marks);
        let (bodies, hits) = (&mut self.bodies, &mut self.hits);
        let lands = |hits: &[Hit], bodies: &Bodies| {
            hits.iter().any(|hit| hit.bodies.iter().any(|&body| !bodies.is_dynamic(bodies.row(body))))
        };
        for (at, single) in (0..).zip(self.contact_order.singles()) {
            let earlier = hits.len();
            self.single_contacts.push(ContactBatch::new(single, contacts, bodies, hits, timing, settings));
            if lands(&hits[earlier..], bodies) {
                self.landing_singles.push(at);
            }
        }
        for (at, batch) in (0..).zip(self.contact_order.batches()) {
            let earlier = hits.len();
            self.contact_batches.push(ContactBatch::new(batch, contacts, bodies, hits, timing, settings));
            if lands(&hits[earlier..], bodies) {
                self.landing_batches.push(at);
            }
        }
    }

    fn prepare_joints(
        &mut self,
        bodies: &Slots<Body>,
        ground: &Body,
        joints: &Slots<Joint>,
        timing: &Timing,
        slop: f32,
    ) {
        self.joint_order.arrange(&self.bodies, &mut self.marks);
        let (body_at, masses) = (|index| bodies.get(index).unwrap_or(ground), &self.bodies.masses);
        for single in self.joint_order.singles() {
            self.single_joints.push(JointBatch::new(single, joints, body_at, masses, timing, slop));
        }
        for batch in self.joint_order.batches() {
            self.joint_batches.push(JointBatch::new(batch, joints, body_at, masses, timing, slop));
        }
    }

    fn solve_joints(&mut self, timing: &Timing) {
        let (singles, batches, velocities) =
            (&mut *self.single_joints, &mut *self.joint_batches, &mut *self.bodies.velocities);
        each!(joint in &*singles, &*batches => joint.warm_start(velocities));
        each!(joint in singles, batches => joint.solve(velocities, timing.joint, timing.inverse_h));
    }

    fn relax_joints(&mut self, timing: &Timing) {
        let (velocities, travels) = (&mut *self.bodies.velocities, &*self.bodies.travels);
        each!(joint in &mut *self.single_joints, &mut *self.joint_batches => {
            joint.follow(travels);
            joint.solve(velocities, Softness::RIGID, timing.inverse_h);
            joint.add_to_totals();
        });
    }

    fn solve_contacts(&mut self, timing: &Timing, push_speed: f32) {
        let (singles, batches) = (&mut *self.single_contacts, &mut *self.contact_batches);
        self.bodies.track_contacts(|velocities, _| {
            for _ in 0..LANDING_PASSES {
                self.landing_singles
                    .iter()
                    .for_each(|&at| singles[at as usize].solve(velocities, timing, push_speed));
                self.landing_batches
                    .iter()
                    .for_each(|&at| batches[at as usize].solve(velocities, timing, push_speed));
            }
            each!(contact in singles, batches => contact.solve(velocities, timing, push_speed));
        });
    }

    fn relax_contacts(&mut self, timing: &Timing) {
        let (singles, batches) = (&mut *self.single_contacts, &mut *self.contact_batches);
        self.bodies.track_contacts(|velocities, travels| {
            for _ in 0..LANDING_PASSES {
                self.landing_singles
                    .iter()
                    .for_each(|&at| singles[at as usize].relax(velocities, travels, timing));
                self.landing_batches
                    .iter()
                    .for_each(|&at| batches[at as usize].relax(velocities, travels, timing));
            }
            each!(contact in singles, batches => {
                contact.relax(velocities, travels, timing);
                contact.add_to_totals();
            });
        });
    }

    fn finish(
        &mut self,
        contacts: &mut Slots<Contact>,
        joints: &mut Slots<Joint>,
        timing: &Timing,
        slop: f32,
    ) {
        let singles = self.single_contacts.iter().zip(self.contact_order.singles());
        let batches = self.contact_batches.iter().zip(self.contact_order.batches());
        each!(pair in singles, batches => pair.0.finish(pair.1, contacts, &mut self.toggled, timing, slop));
        let singles = self.single_joints.iter().zip(self.joint_order.singles());
        let batches = self.joint_batches.iter().zip(self.joint_order.batches());
        each!(pair in singles, batches => pair.0.finish(pair.1, joints, &mut self.overloaded, timing));
    }
}
