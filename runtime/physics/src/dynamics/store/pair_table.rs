//! Finds the contact between two shapes: a hash table with linear probing, never more than half full.

use super::{Account, Fixed, NONE};

pub type PairKey = [u32; 2];

#[derive(Clone, Copy)]
struct Entry {
    key: PairKey,
    contact: u32,
}

const VACANT: Entry = Entry { key: [0; 2], contact: NONE };

/// It uses only as much of its room as the contacts need, so that a generous budget costs no cache misses.
pub struct PairTable(Fixed<Entry>);

impl PairTable {
    pub fn new(contacts: &mut Account) -> Self {
        Self(contacts.list_of(len_for(contacts.capacity as u32)))
    }

    pub fn has_room_for(&self, contacts: u32) -> bool {
        2 * contacts as usize <= self.0.len()
    }

    /// Empties it, and makes room.
    pub fn reset(&mut self, contacts: u32) {
        self.0.refill(len_for(contacts), VACANT);
    }

    /// Where the search for a key begins.
    #[inline]
    fn home(&self, [low, high]: PairKey) -> usize {
        // Each product carries low bits upwards, and the shift brings the high ones back for the next.
        let mixed = u64::from(low).wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ u64::from(high);
        self.wrapped(((mixed ^ (mixed >> 32)).wrapping_mul(0xd6e8_feb8_6659_fd93) >> 32) as usize)
    }

    #[inline]
    fn wrapped(&self, at: usize) -> usize {
        at & self.0.len().wrapping_sub(1)
    }

    /// The first place, on the search for a key, that is vacant or `matches`.
    #[inline]
    fn search(&self, key: PairKey, matches: impl Fn(&Entry) -> bool) -> usize {
        let mut at = self.home(key);
        while self.0.get(at).is_some_and(|entry| entry.contact != NONE && !matches(entry)) {
            at = self.wrapped(at + 1);
        }
        at
    }

    /// `matches` tells apart the contacts that share a key.
    #[inline]
    pub fn find(&self, key: PairKey, matches: impl Fn(u32) -> bool) -> Option<u32> {
        let at = self.search(key, |entry| entry.key == key && matches(entry.contact));
        self.0.get(at).map(|entry| entry.contact).filter(|&contact| contact != NONE)
    }

    pub fn insert(&mut self, key: PairKey, contact: u32) {
        let at = self.search(key, |_| false);
        self.0[at] = Entry { key, contact };
    }

    pub fn remove(&mut self, key: PairKey, contact: u32) {
        let mut hole = self.search(key, |entry| entry.contact == contact);
        debug_assert_eq!(self.0[hole].contact, contact);
        // A later entry of the run moves into the hole if its search passes through there.
        let mut at = self.wrapped(hole + 1);
        while self.0[at].contact != NONE {
            if self.wrapped(at.wrapping_sub(self.home(self.0[at].key))) >= self.wrapped(at.wrapping_sub(hole))
            {
                self.0[hole] = self.0[at];
                hole = at;
            }
            at = self.wrapped(at + 1);
        }
        self.0[hole] = VACANT;
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }
}

fn len_for(contacts: u32) -> usize {
    (2 * contacts as usize).next_power_of_two()
}
