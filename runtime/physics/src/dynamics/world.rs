//! The world: its pools, and the indexes over them.

use glam::Vec2;

use super::broad_phase::BroadPhase;
use super::contact::Contact;
use super::events::Events;
use super::numbers::{FAR, each_within};
use super::solver::Solver;
use super::store::{Account, Bits, Fixed, Links, NONE, PairTable, Slots};
use super::{Body, Capacities, Joint, Settings, Shape, TerrainEdge};

/// Nothing that it does allocates, after [`World::new`].
///
/// A stale handle is harmless: setters do nothing, and getters give `None`. Setters ignore what is not finite, clamp
/// the rest, do nothing if the value is unchanged, and otherwise wake what they affect.
pub struct World {
    pub(super) settings: Settings,
    /// What each [`Pool`](super::Pool) costs.
    pub(super) bytes: [usize; 5],

    // State.
    pub(super) bodies: Slots<Body>,
    pub(super) shapes: Slots<Shape>,
    pub(super) contacts: Slots<Contact>,
    /// In the slot of each contact with the terrain, its edge.
    pub(super) edges: Fixed<TerrainEdge>,
    pub(super) joints: Slots<Joint>,
    pub(super) events: Events,
    /// That of the last step.
    pub(super) gravity: Option<Vec2>,
    /// How many steps with a sleepy body pass before islands are next looked for.
    pub(super) sleep_countdown: u8,
    pub(super) broad_phase: BroadPhase,

    // Indexes, which follow from the state.
    /// Stands for the body `NONE`.
    pub(super) ground: Body,
    pub(super) body_shapes: Links,
    pub(super) body_contacts: Links,
    pub(super) body_joints: Links,
    pub(super) pairs: PairTable,
    pub(super) awake_bodies: Bits,
    /// Those that are stale or have a body that is awake, and maybe more: the next step drops the rest.
    pub(super) active_contacts: Bits,
    /// Likewise.
    pub(super) active_joints: Bits,

    // Room to work in.
    /// The active contacts that this step has yet to update.
    pub(super) due_contacts: Bits,
    /// The bodies that this step has yet to sweep.
    pub(super) fast_bodies: Bits,
    /// Bodies whose neighbours have yet to be woken, or put to sleep, with them.
    pub(super) waking: Fixed<u32>,
    /// Holds the slots of any one pool.
    pub(super) scratch: Fixed<u32>,
    pub(super) solver: Solver,
}

impl World {
    pub fn new(capacities: Capacities, settings: Settings) -> Self {
        Self::build(capacities, settings, false)
    }

    pub(super) fn build(capacities: Capacities, settings: Settings, estimating: bool) -> Self {
        let Capacities { bodies, shapes, contacts, joints, events } = capacities;
        let mut accounts = [bodies, shapes, contacts, joints, events].map(|capacity| Account {
            capacity: capacity as usize,
            bytes: 0,
            estimating,
        });
        // Each pool pays for its own share of the scratch list.
        let mut scratch = Account { capacity: 0, bytes: 0, estimating };
        for account in &mut accounts[..4] {
            account.bytes += account.capacity * size_of::<u32>();
            scratch.capacity += account.capacity;
        }
        let [bodies, shapes, contacts, joints, events] = &mut accounts;
        Self {
            settings,
            bodies: Slots::new(bodies),
            shapes: Slots::new(shapes),
            contacts: Slots::new(contacts),
            edges: contacts.list(),
            joints: Slots::new(joints),
            events: Events::new(events),
            gravity: None,
            sleep_countdown: 0,
            broad_phase: BroadPhase::new(shapes),
            ground: Body::ground(),
            body_shapes: Links::new(bodies, shapes, 1),
            body_contacts: Links::new(bodies, contacts, 2),
            body_joints: Links::new(bodies, joints, 2),
            pairs: PairTable::new(contacts),
            awake_bodies: Bits::new(bodies),
            active_contacts: Bits::new(contacts),
            active_joints: Bits::new(joints),
            due_contacts: Bits::new(contacts),
            fast_bodies: Bits::new(bodies),
            waking: bodies.list(),
            scratch: scratch.list(),
            solver: Solver::new(bodies, contacts, joints),
            bytes: accounts.map(|account| account.bytes),
        }
    }

    /// Makes it as new, but for its peaks and refusals. Handles from before may come to mean new things.
    pub fn clear(&mut self) {
        self.bodies.clear();
        self.shapes.clear();
        self.contacts.clear();
        self.joints.clear();
        self.events.clear();
        (self.gravity, self.sleep_countdown) = (None, 0);
        self.broad_phase.clear();
        self.body_shapes.clear();
        self.body_contacts.clear();
        self.body_joints.clear();
        self.pairs.clear();
        self.awake_bodies.clear();
        self.active_contacts.clear();
        self.active_joints.clear();
        self.solver.begin();
    }

    /// Changes all but the slop.
    pub fn set_settings(&mut self, settings: Settings) {
        self.settings = Settings { slop: self.settings.slop, ..settings };
    }

    /// Adds `by` to every position, and wakes nothing. The terrain must move likewise.
    pub fn shift_origin(&mut self, by: Vec2) {
        if !by.is_finite() || by == Vec2::ZERO {
            return;
        }
        let by = each_within(by, FAR);
        let mut cursor = 0;
        while let Some(index) = self.bodies.next(&mut cursor) {
            let body = &mut self.bodies[index];
            body.centre = each_within(body.centre + by, FAR);
            body.origin = each_within(body.origin + by, FAR);
        }
        cursor = 0;
        while let Some(index) = self.shapes.next(&mut cursor) {
            let shape = &mut self.shapes[index];
            let body = &self.bodies[shape.body];
            shape.bounds = shape.geometry.bounds(body.transform());
            // Rounding may have changed which boxes overlap, so each shape looks for its pairs again.
            shape.fat_bounds = shape.fattened(body, &self.settings, Vec2::ZERO);
            self.broad_phase.insert(index, shape.fat_bounds, body);
        }
        cursor = 0;
        while let Some(index) = self.contacts.next(&mut cursor) {
            let contact = &mut self.contacts[index];
            contact.slack = 0.0;
            if contact.is_with_terrain() {
                self.edges[index as usize].shift(by);
            }
        }
        cursor = 0;
        while let Some(index) = self.joints.next(&mut cursor) {
            let joint = &mut self.joints[index];
            if joint.bodies()[0] == NONE {
                joint.def.frame_a.position = each_within(joint.def.frame_a.position + by, FAR);
            }
        }
    }

    /// The body in a slot, or the ground for `NONE`.
    #[inline]
    pub(super) fn body_at(&self, index: u32) -> &Body {
        self.bodies.get(index).unwrap_or(&self.ground)
    }
}
