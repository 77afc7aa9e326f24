//! Finds, makes and destroys a world's contacts.

use super::contact::Contact;
use super::store::{NONE, PairKey};
use super::{Surface, TerrainEdge, World};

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
