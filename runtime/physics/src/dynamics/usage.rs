//! The world's pools: how large they are, how full they have been and what they cost.

use super::store::Gauge;
use super::{Settings, World};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Capacities {
    pub bodies: u32,
    pub shapes: u32,
    /// Pairs of shapes, or of a shape and an edge of the terrain, that touch or are near each other.
    pub contacts: u32,
    pub joints: u32,
    /// Of each kind, in one step.
    pub events: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pool {
    Bodies,
    Shapes,
    Contacts,
    Joints,
    Events,
}

impl Pool {
    pub const ALL: [Self; 5] = [Self::Bodies, Self::Shapes, Self::Contacts, Self::Joints, Self::Events];
}

/// The pool had no room.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Full(pub Pool);

/// None of this is state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Usage {
    pub capacity: u32,
    pub used: u32,
    pub peak: u32,
    /// How often something found no room, since the world was made.
    pub refused: u32,
    pub bytes: usize,
}

impl World {
    /// What [`Usage::bytes`] would be.
    pub fn bytes_for(pool: Pool, capacity: u32) -> usize {
        let all = Capacities {
            bodies: capacity,
            shapes: capacity,
            contacts: capacity,
            joints: capacity,
            events: capacity,
        };
        Self::build(all, Settings::new(1.0), true).bytes[pool as usize]
    }

    pub fn usage(&self, pool: Pool) -> Usage {
        let (Gauge { capacity, peak, refused }, used) = match pool {
            Pool::Bodies => (self.bodies.gauge, self.bodies.len()),
            Pool::Shapes => (self.shapes.gauge, self.shapes.len()),
            Pool::Contacts => (self.contacts.gauge, self.contacts.len()),
            Pool::Joints => (self.joints.gauge, self.joints.len()),
            Pool::Events => (self.events.gauge, self.events.longest() as u32),
        };
        Usage { capacity, used, peak, refused, bytes: self.bytes[pool as usize] }
    }
}
