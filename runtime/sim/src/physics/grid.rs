//! The broad phase: a hashed grid, built anew by a counting sort whenever it is needed.
//!
//! Its cell size and its number of buckets follow from the items alone, never from a capacity, so the order
//! in which a query meets them is part of the deterministic state.

use std::ops::ControlFlow;

use glam::{IVec2, Vec2};

use crate::math::{Limit, Rect};

#[derive(Clone, Copy, Default)]
struct Entry {
    bounds: Rect,
    cell: IVec2,
    item: u32,
}

pub(crate) struct Grid<T> {
    items: Vec<(Rect, T)>,
    /// Sorted by bucket. An item that fits a cell is in the two by two cells, at most, that it covers.
    entries: Vec<Entry>,
    /// Where each bucket starts in `entries`, and where the last one ends.
    starts: Vec<u32>,
    /// Items larger than a cell, which every query looks at.
    large: Vec<u32>,
    /// Round all items.
    extent: Rect,
    cells_per_pixel: f32,
    bucket_mask: u32,
}

fn buckets(items: usize) -> usize {
    (items * 4).next_power_of_two()
}

impl<T> Grid<T> {
    pub fn new(capacity: usize) -> Self {
        Self {
            items: Vec::with_capacity(capacity),
            entries: Vec::with_capacity(capacity * 4),
            starts: Vec::with_capacity(buckets(capacity) + 1),
            large: Vec::with_capacity(capacity),
            extent: Rect::default(),
            cells_per_pixel: 1.0,
            bucket_mask: 0,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    pub fn clear(&mut self) {
        self.items.clear();
    }

    /// Takes effect at the next `build`.
    pub fn add(&mut self, bounds: Rect, item: T) {
        self.items.push((bounds, item));
    }

    #[inline]
    fn cell(&self, point: Vec2) -> IVec2 {
        // Shifted to be positive, so that truncation rounds down without a call to `floor`.
        const HALF_RANGE: f32 = (1 << 16) as f32;
        (point * self.cells_per_pixel + HALF_RANGE)
            .max(Vec2::ZERO)
            .min(Vec2::splat(2.0 * HALF_RANGE))
            .as_ivec2()
    }

    #[inline]
    fn bucket(&self, cell: IVec2) -> usize {
        // Neighbours in a row stay neighbours in memory.
        ((cell.x as u32).wrapping_add((cell.y as u32).wrapping_mul(0x9e37_79b1) >> 11) & self.bucket_mask)
            as usize
    }

    /// The cells that `bounds` covers, or `None` if that is more than two by two.
    fn few_cells(&self, bounds: Rect) -> Option<impl Iterator<Item = IVec2> + use<T>> {
        let (min, max) = (self.cell(bounds.min), self.cell(bounds.max));
        ((max - min).max_element() <= 1)
            .then(|| (min.y..max.y + 1).flat_map(move |y| (min.x..max.x + 1).map(move |x| IVec2::new(x, y))))
    }

    pub fn build(&mut self) {
        let Some(extent) = self.items.iter().map(|(bounds, _)| *bounds).reduce(Rect::union) else { return };
        self.extent = extent;
        let sides: f32 = self.items.iter().map(|(bounds, _)| bounds.size().max_element()).sum();
        self.cells_per_pixel = 1.0 / (1.5 * sides / self.items.len() as f32).at_least(4.0);
        let buckets = buckets(self.items.len());
        self.bucket_mask = buckets as u32 - 1;
        self.starts.clear();
        self.starts.resize(buckets + 1, 0);
        self.large.clear();
        for item in 0..self.items.len() {
            match self.few_cells(self.items[item].0) {
                Some(cells) => cells.for_each(|cell| {
                    let bucket = self.bucket(cell);
                    self.starts[bucket] += 1;
                }),
                None => self.large.push(item as u32),
            }
        }
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        self.entries.clear();
        self.entries.resize(total as usize, Entry::default());
        // Filling each bucket from its end leaves `starts` at its start.
        for item in (0..self.items.len()).rev() {
            let bounds = self.items[item].0;
            for cell in self.few_cells(bounds).into_iter().flatten() {
                let bucket = self.bucket(cell);
                self.starts[bucket] -= 1;
                self.entries[self.starts[bucket] as usize] = Entry { bounds, cell, item: item as u32 };
            }
        }
    }

    /// Calls `found` once with each item whose bounds meet `area`, until it breaks.
    #[inline]
    pub fn search(&self, area: Rect, mut found: impl FnMut(&Rect, &T) -> ControlFlow<()>) -> ControlFlow<()> {
        if self.items.is_empty() || !self.extent.meets(area) {
            return ControlFlow::Continue(());
        }
        let (min, max) = (self.cell(area.min), self.cell(area.max));
        let span = max - min + 1;
        if i64::from(span.x) * i64::from(span.y) > self.items.len() as i64 {
            return self
                .items
                .iter()
                .filter(|(bounds, _)| bounds.meets(area))
                .try_for_each(|(bounds, item)| found(bounds, item));
        }
        for y in min.y..max.y + 1 {
            for x in min.x..max.x + 1 {
                let cell = IVec2::new(x, y);
                let bucket = self.bucket(cell);
                for entry in &self.entries[self.starts[bucket] as usize..self.starts[bucket + 1] as usize] {
                    // Two rectangles share several cells; only the one at their overlap's top left reports them.
                    if entry.bounds.meets(area)
                        && entry.cell == cell
                        && self.cell(entry.bounds.min).max(min) == cell
                    {
                        found(&entry.bounds, &self.items[entry.item as usize].1)?;
                    }
                }
            }
        }
        let large = self.large.iter().map(|&item| &self.items[item as usize]);
        large.filter(|(bounds, _)| bounds.meets(area)).try_for_each(|(bounds, item)| found(bounds, item))
    }

    /// Calls `found` once with each item whose bounds meet `area`.
    #[inline]
    pub fn each(&self, area: Rect, mut found: impl FnMut(&T)) {
        let _ = self.search(area, |_, item| {
            found(item);
            ControlFlow::Continue(())
        });
    }
}
