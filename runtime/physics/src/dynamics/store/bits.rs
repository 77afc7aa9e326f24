//! A set of slots. It is walked in rising order, which keeps memory access sequential and has no history to save.

use super::{Account, Fixed};

pub struct Bits(Fixed<u64>);

impl Bits {
    pub fn new(account: &mut Account) -> Self {
        Self(account.list_of(account.capacity.div_ceil(64)))
    }

    #[inline]
    pub fn contains(&self, index: u32) -> bool {
        self.0.get(index as usize / 64).is_some_and(|word| word & bit(index) != 0)
    }

    /// Whether it was absent.
    #[inline]
    pub fn insert(&mut self, index: u32) -> bool {
        let word = self.0.reach(index / 64, 0);
        let absent = *word & bit(index) == 0;
        *word |= bit(index);
        absent
    }

    #[inline]
    pub fn remove(&mut self, index: u32) {
        if let Some(word) = self.0.get_mut(index as usize / 64) {
            *word &= !bit(index);
        }
    }

    /// The lowest member from `cursor` on, past which the cursor moves. The set may change between calls.
    #[inline]
    pub fn next(&self, cursor: &mut u32) -> Option<u32> {
        let mut at = *cursor as usize / 64;
        let mut word = self.0.get(at)? & (u64::MAX << (*cursor % 64));
        while word == 0 {
            at += 1;
            word = *self.0.get(at)?;
        }
        let index = at as u32 * 64 + word.trailing_zeros();
        *cursor = index + 1;
        Some(index)
    }

    /// The lowest index that is not a member, given that all below `floor` are.
    pub fn first_absent(&self, floor: u32) -> u32 {
        let gap = (floor as usize / 64..self.0.len()).find(|&at| self.0[at] != u64::MAX);
        gap.map_or(self.0.len() as u32 * 64, |at| at as u32 * 64 + self.0[at].trailing_ones())
    }

    pub fn iter(&self) -> impl Iterator<Item = u32> + Clone {
        let mut cursor = 0;
        std::iter::from_fn(move || self.next(&mut cursor))
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|&word| word == 0)
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn copy_from(&mut self, other: &Self) {
        self.0.refill(other.0.len(), 0);
        self.0.copy_from_slice(&other.0);
    }
}

#[inline]
fn bit(index: u32) -> u64 {
    1 << (index % 64)
}
