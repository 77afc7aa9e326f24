//! Which strips of the maps are in the tile cache. One that has left the view gives its place to the next.

use std::ops::Range;

use tickloft_shared::draw::{STRIP_CELLS, TileCache};
use tickloft_shared::ids::PageId;
use tickloft_shared::pack::{CHUNK_SIDE, Cell};

use super::SeenMap;
use super::stamps::Stamps;

const LEN: u32 = STRIP_CELLS as u32;
/// The end of a chain of the hash table.
const NONE: u32 = u32::MAX;

/// One of the strips that a row is cut into.
#[derive(Clone, Copy)]
pub(super) struct StripPlace {
    pub row: u32,
    pub nth: u32,
}

impl StripPlace {
    /// The strips that hold some columns of a row.
    pub fn covering(row: u32, columns: &Range<u32>) -> Range<u32> {
        (columns.start + lag(row)) / LEN..(columns.end + lag(row)).div_ceil(LEN)
    }

    /// The column of its first cell, which may be left of the map.
    pub fn start(self) -> i32 {
        (self.nth * LEN) as i32 - lag(self.row) as i32
    }
}

/// Rows are cut like courses of bricks. A view that scrolls sideways then meets a few new strips in each frame, and
/// never a whole column of them at once.
fn lag(row: u32) -> u32 {
    row * 23 % LEN
}

/// A place in a table whose length is a power of two, by Fibonacci hashing.
pub(super) fn hash(key: u64, len: usize) -> usize {
    (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40) as usize & (len - 1)
}

#[derive(Clone, Copy, Default)]
pub(super) struct Strip {
    /// A bit for each cell that draws a tile.
    pub filled: u64,
    /// The page that all of those are always on, if there is one.
    pub page: Option<PageId>,
    /// Its place in the cache.
    pub slot: usize,
}

#[derive(Clone, Copy, Default)]
struct Slot {
    strip: Strip,
    /// The map, the row and which strip of it.
    key: Option<u64>,
    /// The next slot whose key has the same hash.
    next: u32,
    /// The frame that last drew it.
    used: u64,
    /// That of the scripts' edits when it was read. With none, it must be read again.
    revision: Option<u32>,
}

/// Why a strip could not be cached.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Full {
    Strips,
    Stamps,
}

pub(super) struct Strips {
    slots: Vec<Slot>,
    /// The first slot of each hash.
    heads: Vec<u32>,
    /// Where the search for a free slot goes on, so that a frame's new strips lie together and upload in one copy.
    hand: usize,
    frame: u64,
}

impl Strips {
    pub fn new(capacity: usize) -> Self {
        let heads = vec![NONE; (2 * capacity).next_power_of_two()];
        Self { slots: vec![Slot::default(); capacity], heads, hand: 0, frame: 2 }
    }

    pub fn capacity(&self) -> usize {
        self.slots.len()
    }

    pub fn begin_frame(&mut self) {
        self.frame += 1;
    }

    pub fn outdate(&mut self) {
        self.slots.iter_mut().for_each(|slot| slot.revision = None);
    }

    /// Caches a strip if need be. An empty one takes no room.
    #[inline]
    pub fn get(
        &mut self,
        seen: SeenMap,
        place: StripPlace,
        stamps: &mut Stamps,
        cache: &mut TileCache,
    ) -> Result<Strip, Full> {
        let key = (seen.index as u64) << 32 | u64::from(place.row) << 16 | u64::from(place.nth);
        let mut found = self.heads[hash(key, self.heads.len())];
        while let Some(slot) = self.slots.get_mut(found as usize) {
            if slot.key == Some(key) {
                slot.used = self.frame;
                if slot.revision == Some(seen.world.state.terrain.edits.revision()) {
                    return Ok(slot.strip);
                }
                break;
            }
            found = slot.next;
        }
        self.read(seen, place, key, (found != NONE).then_some(found as usize), stamps, cache)
    }

    #[inline(never)]
    fn read(
        &mut self,
        seen: SeenMap,
        place: StripPlace,
        key: u64,
        slot: Option<usize>,
        stamps: &mut Stamps,
        cache: &mut TileCache,
    ) -> Result<Strip, Full> {
        let (mut strip, mut numbers) = (Strip::default(), [0; STRIP_CELLS]);
        let mut last = (Cell::EMPTY, 0);
        for (at, &cell) in cells(seen, place).iter().flatten().enumerate() {
            if cell != last.0 {
                last = (cell, stamps.number(seen, cell, cache).ok_or(Full::Stamps)?);
            }
            if last.1 != 0 {
                strip.page =
                    stamps.steady_page(last.1).filter(|&page| strip.filled == 0 || strip.page == Some(page));
                strip.filled |= 1 << at;
                numbers[at] = last.1;
            }
        }
        strip.slot = match slot {
            Some(slot) => slot,
            None if strip.filled == 0 => return Ok(strip),
            None => self.take_slot(key).ok_or(Full::Strips)?,
        };
        cache.set_strip(strip.slot, &numbers);
        let slot = &mut self.slots[strip.slot];
        (slot.strip, slot.revision) = (strip, Some(seen.world.state.terrain.edits.revision()));
        Ok(strip)
    }

    /// Gives a key a slot that neither this frame nor the last has drawn, as this one may yet draw those.
    fn take_slot(&mut self, key: u64) -> Option<usize> {
        let mut round = (self.hand..self.slots.len()).chain(0..self.hand);
        let free = round.find(|&slot| self.slots[slot].used + 1 < self.frame)?;
        self.hand = free + 1;
        let (Slot { key: old, next, .. }, chains) = (self.slots[free], self.heads.len());
        if let Some(old) = old {
            let mut link = &mut self.heads[hash(old, chains)];
            while *link as usize != free {
                let before = *link as usize;
                link = &mut self.slots[before].next;
            }
            *link = next;
        }
        let next = std::mem::replace(&mut self.heads[hash(key, chains)], free as u32);
        self.slots[free] = Slot { key: Some(key), next, used: self.frame, ..Slot::default() };
        Some(free)
    }
}

/// A strip's cells as scripts have left them, or none where the map stores nothing.
fn cells(SeenMap { world, index, map, .. }: SeenMap, place: StripPlace) -> Option<[Cell; STRIP_CELLS]> {
    let (start, mut cells) = (place.start(), None);
    let columns = start.max(0) as u32..((start + LEN as i32) as u32).min(map.cells.size().x);
    let mut put = |column: u32, run: &[Cell]| {
        let all = cells.get_or_insert([Cell::EMPTY; STRIP_CELLS]);
        all[(column as i32 - start) as usize..][..run.len()].copy_from_slice(run);
    };
    let mut column = columns.start;
    while column < columns.end {
        let end = ((column / CHUNK_SIDE + 1) * CHUNK_SIDE).min(columns.end);
        if let Some(run) = map.cells.run(column, place.row) {
            put(column, &run[..(end - column) as usize]);
        }
        column = end;
    }
    world
        .state
        .terrain
        .edits
        .in_row(index, place.row, columns)
        .for_each(|(column, cell)| put(column, &[cell]));
    cells
}
