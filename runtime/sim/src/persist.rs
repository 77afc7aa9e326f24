//! The one walk over the state that both a snapshot and the hash take, field by field.

use postcard::ser_flavors::Flavor;
use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::Xxh3Default;

/// State that is saved in a snapshot. What it writes must not depend on any capacity.
pub(crate) trait Persist {
    fn save(&self, out: &mut Writer);
    /// Keeps every capacity, and fails if the saved state needs more.
    fn load(&mut self, input: &mut Reader) -> Result<(), Misfit>;
}

/// The snapshot does not fit this scene or its budgets.
#[derive(Debug)]
pub(crate) struct Misfit;

/// Hashes all that it is given, through a small buffer, and can keep it too.
pub(crate) struct Writer {
    buffer: [u8; 2048],
    used: usize,
    hasher: Xxh3Default,
    kept: Option<Vec<u8>>,
}

impl Writer {
    /// Never allocates.
    pub fn hashing() -> Self {
        Self { buffer: [0; 2048], used: 0, hasher: Xxh3Default::new(), kept: None }
    }

    pub fn keeping() -> Self {
        Self { kept: Some(Vec::new()), ..Self::hashing() }
    }

    pub fn put<T: Serialize + ?Sized>(&mut self, value: &T) {
        postcard::serialize_with_flavor(value, self).expect("state is plain data");
    }

    /// The hash, and the bytes if they were kept.
    pub fn finish(mut self) -> (u64, Vec<u8>) {
        self.flush();
        (self.hasher.digest(), self.kept.unwrap_or_default())
    }

    fn flush(&mut self) {
        let bytes = &self.buffer[..std::mem::take(&mut self.used)];
        self.hasher.update(bytes);
        if let Some(kept) = &mut self.kept {
            kept.extend_from_slice(bytes);
        }
    }
}

impl Flavor for &mut Writer {
    type Output = ();

    #[inline]
    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        if self.used == self.buffer.len() {
            self.flush();
        }
        self.buffer[self.used] = byte;
        self.used += 1;
        Ok(())
    }

    #[inline]
    fn try_extend(&mut self, bytes: &[u8]) -> postcard::Result<()> {
        match self.buffer.get_mut(self.used..self.used + bytes.len()) {
            Some(room) => {
                room.copy_from_slice(bytes);
                self.used += bytes.len();
                Ok(())
            }
            None => bytes.iter().try_for_each(|&byte| self.try_push(byte)),
        }
    }

    fn finalize(self) -> postcard::Result<()> {
        Ok(())
    }
}

pub(crate) struct Reader<'a>(pub &'a [u8]);

impl Reader<'_> {
    pub fn take<T: DeserializeOwned>(&mut self) -> Result<T, Misfit> {
        let (value, rest) = postcard::take_from_bytes(self.0).map_err(|_| Misfit)?;
        self.0 = rest;
        Ok(value)
    }

    /// Reads a slice that was `put` into one of the same length.
    pub fn fill<T: DeserializeOwned>(&mut self, items: &mut [T]) -> Result<(), Misfit> {
        if self.take::<usize>()? != items.len() {
            return Err(Misfit);
        }
        items.iter_mut().try_for_each(|item| self.take().map(|value| *item = value))
    }

    /// Reads a slice that was `put` into a vector that may hold `most` items.
    pub fn refill<T: DeserializeOwned>(&mut self, items: &mut Vec<T>, most: u32) -> Result<(), Misfit> {
        let len: usize = self.take()?;
        if len > most as usize {
            return Err(Misfit);
        }
        items.clear();
        (0..len).try_for_each(|_| self.take().map(|value| items.push(value)))
    }
}
