//! Finds the contact between two shapes: a hash table with linear probing, never more than half full.

use super::{Account, Fixed, NONE};

#[derive(Clone, Copy)]
struct Entry {
    hash: u32,
    contact: u32,
}

const VACANT: Entry = Entry { hash: 0, contact: NONE };

pub struct PairTable(Fixed<Entry>);

impl PairTable {
    pub fn new(contacts: &mut Account) -> Self {
        let len = (2 * contacts.capacity).next_power_of_two();
        let mut entries = contacts.list_of(len);
        entries.refill(if contacts.estimating { 0 } else { len }, VACANT);
        Self(entries)
    }

    /// `other` is a shape's slot, or the key of an edge of the terrain.
    #[inline]
    pub fn hash(shape: u32, other: u64) -> u32 {
        // Each product carries low bits upwards, and the shift brings the high ones back for the next.
        let mixed = other.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        ((mixed ^ (mixed >> 32) ^ u64::from(shape)).wrapping_mul(0xd6e8_feb8_6659_fd93) >> 32) as u32
    }

    /// The places that an entry with this hash may have, in order.
    #[inline]
    fn probes(&self, hash: u32) -> impl Iterator<Item = usize> + use<> {
        let mask = self.0.len() - 1;
        (0..=mask).map(move |step| (hash as usize).wrapping_add(step) & mask)
    }

    #[inline]
    pub fn find(&self, hash: u32, matches: impl Fn(u32) -> bool) -> Option<u32> {
        let mut run = self.probes(hash).map(|at| self.0[at]).take_while(|entry| entry.contact != NONE);
        run.find(|entry| entry.hash == hash && matches(entry.contact)).map(|entry| entry.contact)
    }

    pub fn insert(&mut self, hash: u32, contact: u32) {
        let at = self.probes(hash).find(|&at| self.0[at].contact == NONE).expect("half of it is vacant");
        self.0[at] = Entry { hash, contact };
    }

    pub fn remove(&mut self, hash: u32, contact: u32) {
        let mask = self.0.len() - 1;
        let mut hole = self.probes(hash).find(|&at| self.0[at].contact == contact).expect("it was inserted");
        // A later entry of the run moves into the hole if its search passes through there.
        let mut at = (hole + 1) & mask;
        while self.0[at].contact != NONE {
            if at.wrapping_sub(self.0[at].hash as usize) & mask >= at.wrapping_sub(hole) & mask {
                self.0[hole] = self.0[at];
                hole = at;
            }
            at = (at + 1) & mask;
        }
        self.0[hole] = VACANT;
    }

    pub fn clear(&mut self) {
        self.0.fill(VACANT);
    }
}
