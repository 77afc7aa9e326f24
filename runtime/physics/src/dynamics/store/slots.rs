//! A pool of items that keep their slots, with handles that go stale.

use std::ops::{Index, IndexMut};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Account, Bits, Fixed, Gauge, Listed, StateReader, StateWriter};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Handle {
    pub index: u32,
    /// The low half of the item's serial number, which is never zero.
    generation: u32,
}

/// A new item takes the lowest free slot, so there is no free list to save.
pub struct Slots<T> {
    items: Fixed<T>,
    /// Each item's place in the order of creation.
    serials: Fixed<u64>,
    live: Bits,
    len: u32,
    last_serial: u64,
    /// No slot below this is free.
    floor: u32,
    pub gauge: Gauge,
}

impl<T: Clone> Slots<T> {
    pub fn new(account: &mut Account) -> Self {
        let (items, serials, live) = (account.list(), account.list(), Bits::new(account));
        Self { items, serials, live, len: 0, last_serial: 0, floor: 0, gauge: Gauge::new(account.capacity) }
    }

    pub fn len(&self) -> u32 {
        self.len
    }

    pub fn is_full(&self) -> bool {
        self.len == self.gauge.capacity
    }

    pub fn insert(&mut self, item: T) -> Option<u32> {
        if !self.gauge.admit(self.len as usize) {
            return None;
        }
        let index = self.live.first_absent(self.floor);
        self.floor = index + 1;
        self.last_serial += if self.last_serial as u32 == u32::MAX { 2 } else { 1 };
        self.place(index, self.last_serial, item);
        Some(index)
    }

    fn place(&mut self, index: u32, serial: u64, item: T) {
        *self.items.reach(index, item.clone()) = item.clone();
        *self.serials.reach(index, 0) = serial;
        self.live.insert(index);
        self.len += 1;
    }

    pub fn remove(&mut self, index: u32) {
        debug_assert!(self.is_live(index));
        self.live.remove(index);
        self.len -= 1;
        self.floor = self.floor.min(index);
    }

    pub fn is_live(&self, index: u32) -> bool {
        self.live.contains(index)
    }

    pub fn handle(&self, index: u32) -> Handle {
        Handle { index, generation: self.serials[index as usize] as u32 }
    }

    /// The slot of a handle that is not stale.
    #[inline]
    pub fn find(&self, handle: Handle) -> Option<u32> {
        (self.is_live(handle.index) && self.handle(handle.index) == handle).then_some(handle.index)
    }

    /// For an index that is live or `NONE`.
    #[inline]
    pub fn get(&self, index: u32) -> Option<&T> {
        self.items.get(index as usize)
    }

    #[inline]
    pub fn get_mut(&mut self, index: u32) -> Option<&mut T> {
        self.items.get_mut(index as usize)
    }

    /// As [`Bits::next`].
    pub fn next(&self, cursor: &mut u32) -> Option<u32> {
        self.live.next(cursor)
    }

    pub fn iter(&self) -> impl Iterator<Item = (u32, &T)> + Clone {
        self.live.iter().map(|index| (index, &self[index]))
    }

    /// Fills `order` with the live slots, the oldest first.
    pub fn by_age(&self, order: &mut Fixed<u32>) {
        order.clear();
        self.live.iter().for_each(|index| order.push(index));
        order.sort_unstable_by_key(|&index| (self.serials[index as usize], index));
    }

    pub fn clear(&mut self) {
        self.items.clear();
        self.serials.clear();
        self.live.clear();
        (self.len, self.last_serial, self.floor) = (0, 0, 0);
    }
}

impl<T: Clone + Serialize + DeserializeOwned> Slots<T> {
    pub fn save(&self, tag: &str, out: &mut impl StateWriter) {
        let items = self.iter().map(|(index, item)| (index, self.serials[index as usize], item));
        out.put(tag, &(self.last_serial, Listed(items)));
    }

    /// Into a pool that is clear.
    pub fn load(&mut self, input: &mut impl StateReader) -> Option<()> {
        self.last_serial = input.take().filter(|&serial| serial < u64::MAX / 2)?;
        for _ in 0..input.take::<usize>()? {
            let (index, serial, item): (u32, u64, T) = input.take()?;
            let fits = index < self.gauge.capacity && !self.is_live(index);
            if !fits || serial > self.last_serial || serial as u32 == 0 {
                return None;
            }
            self.gauge.admit(self.len as usize);
            self.place(index, serial, item);
        }
        Some(())
    }
}

impl<T> Index<u32> for Slots<T> {
    type Output = T;

    #[inline]
    fn index(&self, index: u32) -> &T {
        debug_assert!(self.live.contains(index));
        &self.items[index as usize]
    }
}

impl<T> IndexMut<u32> for Slots<T> {
    #[inline]
    fn index_mut(&mut self, index: u32) -> &mut T {
        debug_assert!(self.live.contains(index));
        &mut self.items[index as usize]
    }
}
