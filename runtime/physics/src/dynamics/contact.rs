//! A pair of shapes that are near each other, with what the solver keeps of it from step to step.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::solver::UNCOLOURED;
use super::store::{NONE, PairKey};
use super::{Surface, TerrainEdge, World};
use crate::Rotation;

/// The separation of a point that a contact does not have. The solver finds nothing to do for it.
pub(super) const NO_POINT: f32 = 1e12;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[repr(C)]
pub(super) struct ContactPoint {
    /// With r from a body's centre to the point, n the normal and t = n turned a quarter: r × n for A and for B, then
    /// r × t for A and for B. They are all that the solver needs of where the point is.
    pub arms: [f32; 4],
    /// When the manifold was made.
    pub separation: f32,
}

impl ContactPoint {
    pub const ABSENT: Self = Self { arms: [0.0; 4], separation: NO_POINT };

    /// From B's centre to the point.
    pub fn anchor_b(&self, normal: Vec2) -> Vec2 {
        self.arms[3] * normal - self.arms[1] * normal.perp()
    }
}

/// A is the static side if there is one, and otherwise the body in the lower slot. For the terrain its body and its
/// shape are `NONE`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[repr(C)]
pub(super) struct Contact {
    pub bodies: [u32; 2],
    /// B's centre less A's, and their rotations, when the manifold was made.
    pub offset: Vec2,
    pub rotations: [Rotation; 2],
    /// How far the bodies may drift from there before the manifold is made again.
    pub slack: f32,
    /// How many points it has.
    pub count: u8,
    /// The colour that it last had. It keeps it if it can, so that a pile is solved in a steady order.
    pub colour: u8,
    pub sensor: bool,
    /// One of its shapes is round.
    pub round: bool,
    /// It is new or a body has changed, so it must be updated even if both sleep.
    pub stale: bool,
    /// From A to B.
    pub normal: Vec2,
    pub friction: f32,
    /// The most torque against rolling, for each unit of load.
    pub rolling_resistance: f32,
    /// Those of the points at the start of this step.
    #[serde(skip)]
    pub separations: [f32; 2],
    /// Along the normal at each point, over the last step that solved it.
    pub impulses: [f32; 2],
    /// Along the normal at each point, then friction, then the torque against rolling. The next step starts from
    /// them, and as forces and not impulses they suit a step of any length.
    pub forces: [f32; 4],
    pub points: [ContactPoint; 2],
    pub bounce: f32,
    /// Which features made each point, to carry its forces to the next manifold.
    pub ids: [u16; 2],
    pub shapes: [u32; 2],
    /// Its beginning has been reported, and its end has not.
    pub touching: bool,
}

impl Contact {
    pub const BLANK: Self = Self {
        bodies: [NONE; 2],
        offset: Vec2::ZERO,
        rotations: [Rotation::IDENTITY; 2],
        slack: 0.0,
        count: 0,
        colour: UNCOLOURED,
        sensor: false,
        round: false,
        stale: true,
        normal: Vec2::ZERO,
        friction: 0.0,
        rolling_resistance: 0.0,
        separations: [NO_POINT; 2],
        points: [ContactPoint::ABSENT; 2],
        impulses: [0.0; 2],
        forces: [0.0; 4],
        bounce: 0.0,
        ids: [0; 2],
        shapes: [NONE; 2],
        touching: false,
    };

    pub fn is_with_terrain(&self) -> bool {
        self.shapes[0] == NONE
    }

    /// Whether it is solved, and so ties its bodies into one island.
    #[inline]
    pub fn holds(&self) -> bool {
        self.count > 0 && !self.sensor
    }

    pub fn impulse(&self) -> f32 {
        self.impulses[0] + self.impulses[1]
    }
}

/// What a contact is between, whether or not it has been made.
#[derive(Clone, Copy)]
pub(super) enum Pair<'a> {
    /// A's and B's.
    Shapes(u32, u32),
    Terrain(&'a TerrainEdge, u32),
}

impl Pair<'_> {
    #[inline]
    pub fn shapes(self) -> [u32; 2] {
        match self {
            Self::Shapes(a, b) => [a, b],
            Self::Terrain(_, b) => [NONE, b],
        }
    }

    /// Two shapes have a key of their own, in either order. Edges may share one, and its top bit is no slot's.
    #[inline]
    pub fn key(self) -> PairKey {
        match self {
            Self::Shapes(a, b) => [a.min(b), a.max(b)],
            Self::Terrain(edge, b) => {
                [b, (edge.key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32 | 1 << 31]
            }
        }
    }
}

impl World {
    pub(super) fn pair_of(&self, contact: u32) -> Pair<'_> {
        match self.contacts[contact].shapes {
            [NONE, b] => Pair::Terrain(&self.edges[contact as usize], b),
            [a, b] => Pair::Shapes(a, b),
        }
    }

    pub(super) fn bodies_of(&self, pair: Pair) -> [u32; 2] {
        pair.shapes().map(|shape| self.shapes.get(shape).map_or(NONE, |shape| shape.body))
    }

    pub(super) fn has_sensor(&self, pair: Pair) -> bool {
        pair.shapes().iter().any(|&shape| self.shapes.get(shape).is_some_and(|shape| shape.surface.sensor))
    }

    #[inline]
    pub(super) fn find_contact(&self, pair: Pair) -> Option<u32> {
        self.pairs.find(pair.key(), |contact| match pair {
            Pair::Shapes(..) => true,
            Pair::Terrain(edge, _) => edge.key == self.edges[contact as usize].key,
        })
    }

    /// The pool must have room.
    pub(super) fn create_contact(&mut self, pair: Pair) {
        let (shapes, bodies, sensor) = (pair.shapes(), self.bodies_of(pair), self.has_sensor(pair));
        let index =
            self.contacts.insert(Contact { shapes, bodies, sensor, ..Contact::BLANK }).expect("it has room");
        if let Pair::Terrain(edge, _) = pair {
            let Surface { friction, bounce, .. } = edge.surface();
            *self.edges.reach(index, *edge) = TerrainEdge { friction, bounce, ..*edge };
        }
        if self.pairs.has_room_for(self.contacts.len()) {
            self.pairs.insert(pair.key(), index);
        } else {
            self.pairs.reset(self.contacts.len());
            for (contact, _) in self.contacts.iter() {
                self.pairs.insert(self.pair_of(contact).key(), contact);
            }
        }
        self.body_contacts.insert_pair(bodies, index);
        self.active_contacts.insert(index);
    }

    /// It wakes nothing.
    pub(super) fn destroy_contact(&mut self, index: u32) {
        self.set_touching(index, false);
        self.pairs.remove(self.pair_of(index).key(), index);
        self.body_contacts.remove_pair(self.contacts[index].bodies, index);
        self.active_contacts.remove(index);
        self.due_contacts.remove(index);
        self.contacts.remove(index);
    }

    /// Destroys those of a body's contacts that are `doomed`, and wakes what they held.
    pub(super) fn destroy_contacts_of(&mut self, body: u32, doomed: impl Fn(&Self, u32) -> bool) {
        let mut cursor = self.body_contacts.start(body);
        while let Some((index, _)) = self.body_contacts.next_pair(&mut cursor) {
            if doomed(self, index) {
                if self.contacts[index].holds() {
                    self.contacts[index].bodies.into_iter().for_each(|body| self.wake_at(body));
                }
                self.destroy_contact(index);
            }
        }
    }
}
