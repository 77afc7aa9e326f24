//! A saved game: the values of scope `Save`, by their stable ids.
//!
//! Nothing in it is an index into a pack, so it outlives updates of the game. The file is a header, the
//! XXH3 hash of the rest (8 bytes, little-endian), and the entries in postcard.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::format::Format;
use crate::game::{Scope, ValueSpec};
use crate::ids::ValueId;
use crate::pack::Pack;

/// One number of a value. Saves and recordings hold a variant's place here, so a new one goes last.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Cell {
    Number(f64),
    /// For a number that is an index into the pack.
    Name(String),
}

impl Cell {
    pub(crate) fn of(number: f64, pack: &Pack, spec: &ValueSpec) -> Self {
        pack.name_in(spec.kind, number).map_or(Self::Number(number), |name| Self::Name(name.into()))
    }

    /// What this version cannot use reads as the value's start.
    pub(crate) fn number(&self, pack: &Pack, spec: &ValueSpec) -> Option<f64> {
        match self {
            Self::Number(number) => {
                (number.is_finite() && pack.name_in(spec.kind, *number).is_none()).then_some(*number)
            }
            Self::Name(name) => pack.number_of(spec.kind, name),
        }
    }
}

/// The values of a pack that are saved.
pub fn saved_values(pack: &Pack) -> impl Iterator<Item = (ValueId, &ValueSpec)> {
    (0..=u16::MAX).map(ValueId).zip(&pack.settings().values).filter(|(_, spec)| spec.scope == Scope::Save)
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Save {
    entries: BTreeMap<String, Vec<Cell>>,
}

impl Save {
    /// What it holds for each saved value of `pack`. A number that this version cannot use is `None`.
    pub fn values(&self, pack: &Pack) -> Vec<(ValueId, Vec<Option<f64>>)> {
        let held = |(value, spec): (ValueId, &ValueSpec)| {
            let cells = self.entries.get(spec.saved_id())?;
            Some((value, cells.iter().map(|cell| cell.number(pack, spec)).collect()))
        };
        saved_values(pack).filter_map(held).collect()
    }

    /// Stores a value's numbers. Other entries stay, and so does the end of a list that was once longer.
    pub fn set(&mut self, pack: &Pack, value: ValueId, numbers: &[f64]) {
        let spec = &pack.settings().values[value.index()];
        let cells = self.entries.entry(spec.saved_id().to_owned()).or_default();
        cells.resize(cells.len().max(numbers.len()), Cell::Number(0.0));
        for (item, (cell, &number)) in cells.iter_mut().zip(numbers).enumerate() {
            // A name that this version lacks was read as the start, and stays until the game changes that.
            if number == spec.start_of(item)
                && cell.number(pack, spec).is_none()
                && matches!(cell, Cell::Name(_))
            {
                continue;
            }
            *cell = Cell::of(number, pack, spec);
        }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let body = postcard::to_allocvec(&self.entries).expect("a save is plain data");
        let hash = xxh3_64_with_seed(&body, Format::SAVE.version.into());
        [Format::SAVE.header().as_slice(), &hash.to_le_bytes(), &body].concat()
    }

    pub fn from_bytes(file: &[u8]) -> Result<Self, SaveError> {
        let (version, rest) = Format::SAVE.split(file).ok_or(SaveError::Damaged)?;
        let (hash, body) = rest.split_first_chunk().ok_or(SaveError::Damaged)?;
        // The hash covers the version, so that a flipped bit does not pass for a newer format.
        if xxh3_64_with_seed(body, version.into()) != u64::from_le_bytes(*hash) {
            return Err(SaveError::Damaged);
        }
        if !Format::SAVE.reads(version) {
            return Err(SaveError::Version(version));
        }
        postcard::from_bytes(body).map(|entries| Self { entries }).map_err(|_| SaveError::Damaged)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SaveError {
    /// Cut short, changed since it was written, or never a save.
    Damaged,
    /// Whole, but written by a player with another format.
    Version(u32),
}

impl fmt::Display for SaveError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Damaged => write!(f, "it is damaged, or is not a Tickloft save"),
            Self::Version(found) => write!(f, "{}; update the game", Format::SAVE.refusal(*found)),
        }
    }
}

impl std::error::Error for SaveError {}
