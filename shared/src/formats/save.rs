//! A saved game: the values of scope `Save`, by their stable ids.
//!
//! Nothing in it is an index into a pack, so it outlives updates of the game. The file is a header, the
//! XXH3 hash of the rest (8 bytes, little-endian), and the entries in postcard.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::formats::header::Format;
use crate::formats::pack::{Dimension, Member, Pack};
use crate::game::{Scope, ValueSpec};
use crate::ids::ValueId;

/// One number of a value. Saves and recordings hold a variant's place here, so a new one goes last.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Cell {
    Number(f64),
    /// For a number that is an index into the pack, or the place of a member or a row.
    Name(String),
}

impl Cell {
    fn of(number: f64, pack: &Pack, value: ValueId) -> Self {
        let member = pack.members(value).get(number as usize).filter(|_| number >= 0.0);
        let name = member.map(Member::saved_id).or(pack.name_held(value, number));
        name.map_or(Self::Number(number), |name| Self::Name(name.into()))
    }

    /// What this version cannot use reads as the value's start.
    fn number(&self, pack: &Pack, value: ValueId) -> Option<f64> {
        let members = pack.members(value);
        match *self {
            // A save that has a member's place, and not its name, is taken to be of the order that there is now.
            Self::Number(number) => {
                let is_index = pack.name_in(pack.settings().values[value.index()].kind, number).is_some();
                let is_gone = !members.is_empty() && number >= members.len() as f64;
                (number.is_finite() && !is_index && !is_gone).then_some(number)
            }
            Self::Name(ref name) => {
                let member = members.iter().position(|member| member.saved_id() == name);
                member.map(|place| place as f64).or_else(|| pack.number_named(value, name))
            }
        }
    }
}

/// The entry that says when the save was made. No value can have this name.
const TIME_ENTRY: &str = "{time}";

/// The value that an entry belongs to. A list that members index has an entry for each item, as `owned[Axe]`.
pub(crate) fn value_of_entry(entry: &str) -> &str {
    entry.strip_suffix(']').and_then(|entry| entry.split_once('[')).map_or(entry, |(id, _)| id)
}

/// The entry for one item of a list that members index. The list may be longer than they are many.
fn item_entry(id: &str, members: &[Member], item: usize) -> String {
    members
        .get(item)
        .map_or_else(|| format!("{id}[#{item}]"), |member| format!("{id}[{}]", member.saved_id()))
}

/// The entry that says how one dimension of nested data was saved: its length, and then any names of its items.
fn dimension_entry(id: &str, nth: usize) -> String {
    format!("{id}[dimension {nth}]")
}

/// The values of a pack that are saved.
pub fn saved_values(pack: &Pack) -> impl Iterator<Item = (ValueId, &ValueSpec)> {
    (0..=u16::MAX).map(ValueId).zip(&pack.settings().values).filter(|(_, spec)| spec.scope == Scope::Save)
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Save {
    pub(crate) entries: BTreeMap<String, Vec<Cell>>,
}

impl Save {
    /// What it holds for each saved value of `pack`. A number that this version cannot use is `None`.
    pub fn values(&self, pack: &Pack) -> Vec<(ValueId, Vec<Option<f64>>)> {
        saved_values(pack).filter_map(|(value, _)| Some((value, self.numbers(pack, value)?))).collect()
    }

    /// `None` if it has no entry for the value.
    pub(crate) fn numbers(&self, pack: &Pack, value: ValueId) -> Option<Vec<Option<f64>>> {
        let cells = self.cells(pack, value)?;
        Some(cells.into_iter().map(|cell| cell?.number(pack, value)).collect())
    }

    /// A value's cells, in this version's order of its items.
    fn cells(&self, pack: &Pack, value: ValueId) -> Option<Vec<Option<&Cell>>> {
        let (spec, members) = (&pack.settings().values[value.index()], pack.item_names(value));
        let id = spec.saved_id();
        if !pack.dimensions(value).is_empty() || self.entries.contains_key(&dimension_entry(id, 0)) {
            return self.nested_cells(id, pack.dimensions(value));
        } else if members.is_empty() || self.item_entries(id).next().is_none() {
            return Some(self.entries.get(id)?.iter().map(Some).collect());
        }
        let cell = |item| self.entries.get(&item_entry(id, members, item))?.first();
        Some((0..spec.count as usize).map(cell).collect())
    }

    /// Each item of each dimension is found by its name, or else by its place. What was saved with another number of
    /// dimensions is other data.
    fn nested_cells(&self, id: &str, dimensions: &[Dimension]) -> Option<Vec<Option<&Cell>>> {
        let saved = |nth| self.entries.get(&dimension_entry(id, nth));
        let cells = self.entries.get(id).filter(|_| saved(dimensions.len()).is_none())?;
        let mut places = vec![Some(0usize)];
        for (nth, Dimension { len, members }) in dimensions.iter().enumerate() {
            let (&Cell::Number(old_len), names) = saved(nth)?.split_first()? else { return None };
            let named =
                |name: &str| names.iter().position(|old| matches!(old, Cell::Name(old) if old == name));
            let old_place = |item: usize| match members.get(item) {
                Some(member) if !names.is_empty() => named(member.saved_id()),
                _ => Some(item),
            };
            let items: Vec<_> = (0..*len as usize)
                .map(|item| old_place(item).filter(|&old| old < old_len as usize))
                .collect();
            let within = |outer: Option<usize>, item: Option<usize>| {
                outer?.checked_mul(old_len as usize)?.checked_add(item?)
            };
            places =
                places.iter().flat_map(|&outer| items.iter().map(move |&item| within(outer, item))).collect();
        }
        Some(places.into_iter().map(|place| cells.get(place?)).collect())
    }

    fn item_entries(&self, id: &str) -> impl Iterator<Item = &String> {
        let prefix = format!("{id}[");
        self.entries
            .range(prefix.clone()..)
            .map(|(entry, _)| entry)
            .take_while(move |entry| entry.starts_with(&prefix))
    }

    /// Stores a value's numbers. Other entries stay, and so does the end of a list that was once longer.
    ///
    /// A cell also stays until the game changes what it was read as. So a name that this version lacks, or a number
    /// above this version's `max`, is still there for one that can use it.
    pub fn set(&mut self, pack: &Pack, value: ValueId, numbers: &[f64]) {
        let (spec, members) = (&pack.settings().values[value.index()], pack.item_names(value));
        let (id, before) = (spec.saved_id(), self.cells(pack, value).unwrap_or_default());
        let mut changed = false;
        let cell = |(item, &number): (usize, &f64)| {
            let old = before.get(item).copied().flatten();
            let held = old.and_then(|cell| cell.number(pack, value));
            let stays = spec.fitted(held.unwrap_or(spec.start_of(item))) == number;
            changed |= !stays;
            match (old, held) {
                (_, Some(held)) if stays => Cell::of(held, pack, value),
                (Some(old), None) if stays => old.clone(),
                _ => Cell::of(number, pack, value),
            }
        };
        let cells: Vec<_> = numbers.iter().enumerate().map(cell).collect();
        let dimensions = pack.dimensions(value);
        if !dimensions.is_empty() || self.entries.contains_key(&dimension_entry(id, 0)) {
            // Nested data is written whole, and only once the game has changed it.
            if !changed && self.entries.contains_key(id) {
                return;
            }
            self.entries.retain(|entry, _| value_of_entry(entry) != id);
            for (nth, Dimension { len, members }) in dimensions.iter().enumerate() {
                let names =
                    members.iter().take(*len as usize).map(|member| Cell::Name(member.saved_id().into()));
                self.entries.insert(
                    dimension_entry(id, nth),
                    [Cell::Number((*len).into())].into_iter().chain(names).collect(),
                );
            }
        } else if !members.is_empty() {
            let items = cells.iter().enumerate();
            self.entries
                .extend(items.map(|(item, cell)| (item_entry(id, members, item), vec![cell.clone()])));
        } else if changed {
            // No member indexes the list any more, so what was kept by name is out of date.
            for entry in Vec::from_iter(self.item_entries(id).cloned()) {
                self.entries.remove(&entry);
            }
        }
        // Also by place, for a version in which no member indexes it.
        let entry = self.entries.entry(id.to_owned()).or_default();
        entry.splice(..cells.len().min(entry.len()), cells);
    }

    /// Whether it holds a member or a row by its place, as the first release saved them. Such a save is to be written
    /// again at once, while the order is still the one that it was made with.
    pub fn lacks_names(&self, pack: &Pack) -> bool {
        saved_values(pack).any(|(value, spec)| {
            let Some(cells) = self.cells(pack, value) else { return false };
            let places = 0.0..pack.members(value).len() as f64;
            cells.iter().any(|cell| matches!(cell, Some(Cell::Number(number)) if places.contains(number)))
                || !pack.item_names(value).is_empty() && self.item_entries(spec.saved_id()).next().is_none()
        })
    }

    /// When it was made, in seconds since 1970, if its game asked the date.
    pub fn time(&self) -> Option<i64> {
        if let &Cell::Number(utc) = self.entries.get(TIME_ENTRY)?.first()? { Some(utc as i64) } else { None }
    }

    pub fn set_time(&mut self, utc: i64) {
        self.entries.insert(TIME_ENTRY.into(), vec![Cell::Number(utc as f64)]);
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
