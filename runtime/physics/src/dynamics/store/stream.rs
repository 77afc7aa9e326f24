//! What a world's state is written to and read from.

use serde::de::DeserializeOwned;
use serde::ser::SerializeSeq;
use serde::{Serialize, Serializer};

/// Takes the state part by part, for a snapshot or a hash.
pub trait StateWriter {
    fn put<T: Serialize + ?Sized>(&mut self, tag: &str, value: &T);
}

/// Gives back what was put, in order. As in postcard, a tuple must read as its fields, and a list as its length and
/// then its items.
pub trait StateReader {
    fn take<T: DeserializeOwned>(&mut self) -> Option<T>;
}

/// Serialises as a list.
pub struct Listed<I>(pub I);

impl<I: Iterator<Item: Serialize> + Clone> Serialize for Listed<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut list = serializer.serialize_seq(Some(self.0.clone().count()))?;
        self.0.clone().try_for_each(|item| list.serialize_element(&item))?;
        list.end()
    }
}
