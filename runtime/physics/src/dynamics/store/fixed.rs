//! A list that never reallocates, and the account to which its memory is charged.

use std::ops::{Deref, DerefMut};

/// Adds up the memory that one pool's capacity costs.
pub struct Account {
    pub capacity: usize,
    pub bytes: usize,
    /// Counts the bytes and reserves none of them.
    pub estimating: bool,
}

impl Account {
    /// A list with room for one item for each of the pool's.
    pub fn list<T>(&mut self) -> Fixed<T> {
        self.list_of(self.capacity)
    }

    pub fn list_of<T>(&mut self, len: usize) -> Fixed<T> {
        self.bytes += len * size_of::<T>();
        Fixed(Vec::with_capacity(if self.estimating { 0 } else { len }))
    }
}

/// Grows within the room that it was given, so memory that a game never needs is never touched.
pub struct Fixed<T>(Vec<T>);

impl<T> Fixed<T> {
    #[inline]
    pub fn push(&mut self, item: T) {
        debug_assert!(self.0.len() < self.0.capacity(), "a fixed list would allocate");
        self.0.push(item);
    }

    pub fn pop(&mut self) -> Option<T> {
        self.0.pop()
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn remove_first(&mut self, count: usize) {
        self.0.drain(..count);
    }

    pub fn retain(&mut self, keep: impl FnMut(&T) -> bool) {
        self.0.retain(keep);
    }
}

impl<T: Clone> Fixed<T> {
    /// Makes it `len` copies of `item`.
    pub fn refill(&mut self, len: usize, item: T) {
        debug_assert!(len <= self.0.capacity(), "a fixed list would allocate");
        self.0.clear();
        self.0.resize(len, item);
    }

    /// The item at `index`, after growing as far as that with copies of `filler`.
    #[inline]
    pub fn reach(&mut self, index: u32, filler: T) -> &mut T {
        let index = index as usize;
        if index >= self.0.len() {
            debug_assert!(index < self.0.capacity(), "a fixed list would allocate");
            self.0.resize(index + 1, filler);
        }
        &mut self.0[index]
    }
}

impl<T> Default for Fixed<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Deref for Fixed<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T> DerefMut for Fixed<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}
