//! Derives a map's tiles from another map by rules. The document never holds the result, so it cannot be out of date.

mod chance;
mod starters;
mod tiler;

use std::borrow::Cow;
use std::collections::HashSet;

use glam::IVec2;
pub use starters::starting_rules;
use tickloft_shared::pack::{Cell, LooseTile};
pub use tiler::{Tiler, map_named};

use crate::document::{Document, MAX_RULE_REACH, TileGrid, TileMap};

/// The most tiles that rules may stack or nudge in one map. Each is drawn as a sprite.
pub const MAX_LOOSE_DERIVED: usize = 1 << 18;

/// Sorts a map's tiles from back to front: later rules first, then by row, column and the order of placing.
type Depth = [u32; 4];

/// A map's derived tiles, which can follow an edit without being made again.
#[derive(Clone, Debug, PartialEq)]
pub struct Derived {
    grid: TileGrid,
    /// The tiles that share a cell or lie between cells, from back to front.
    loose: Vec<(Depth, LooseTile)>,
    is_cut_short: bool,
}

impl Derived {
    pub fn new(tiler: &Tiler) -> Self {
        let size = tiler.source.size();
        let mut derived = Self { grid: TileGrid::new(size), loose: Vec::new(), is_cut_short: false };
        derived.refresh(tiler, IVec2::ZERO, size.as_ivec2() - 1);
        derived
    }

    pub fn grid(&self) -> &TileGrid {
        &self.grid
    }

    /// The rules gave more than [`MAX_LOOSE_DERIVED`] loose tiles, and were stopped.
    pub fn is_cut_short(&self) -> bool {
        self.is_cut_short
    }

    /// Follows what has been painted between `before` and `now`, which have the same rules and sizes.
    pub fn follow(&mut self, before: &Tiler, now: &Tiler) {
        let pairs =
            [Some((now.source, before.source)), Some((now.own, before.own)), now.except.zip(before.except)];
        let changed = pairs.into_iter().flatten().flat_map(|(now, before)| now.changes_from(before));
        let corners = changed.map(|(at, _)| (at.as_ivec2(), at.as_ivec2()));
        match corners.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))) {
            Some((min, max)) => {
                let margin = MAX_RULE_REACH + now.reach() + 1;
                self.refresh(now, min - margin, max + margin);
            }
            None => self.list_loose(now),
        }
    }

    /// Makes again all tiles whose top left corners lie in the cells from `min` to `max`.
    fn refresh(&mut self, tiler: &Tiler, min: IVec2, max: IVec2) {
        let (last, size) = (self.grid.size().as_ivec2() - 1, tiler.cell_size);
        let cells = |margin: i32| {
            let (min, max) = ((min - margin).max(IVec2::ZERO), (max + margin).min(last));
            (min.y..=max.y).flat_map(move |y| (min.x..=max.x).map(move |x| IVec2::new(x, y)))
        };
        // A tile beyond the map's edge belongs to the nearest cell.
        let is_within = |tile: &LooseTile| {
            let home = (tile.at / size).floor().as_ivec2().min(last).max(IVec2::ZERO);
            home.cmpge(min).all() && home.cmple(max).all()
        };
        self.loose.retain(|(_, tile)| !is_within(tile));
        for IVec2 { x, y } in cells(0) {
            self.grid.set(x as u32, y as u32, tiler.own.get(x as u32, y as u32));
        }

        let (mut by_rule, mut window) = (vec![Vec::new(); tiler.rules.len()], None);
        let mut room = i64::from(last.x + 1) * i64::from(last.y + 1) + MAX_LOOSE_DERIVED as i64;
        for cell in cells(tiler.reach() + 1) {
            tiler.slide(&mut window, cell);
            let Some((_, seen)) = window.as_ref().filter(|_| room >= 0) else { break };
            let mut count = 0;
            tiler.tile(cell, seen, |rule, tile| {
                by_rule[rule].push(([!(rule as u32), cell.y as u32, cell.x as u32, count], tile));
                count += 1;
            });
            room -= i64::from(count);
        }

        // A cell takes the first tile that fits it squarely, unless a loose one must lie below that.
        let mut covered = HashSet::new();
        for (depth, tile) in by_rule.into_iter().rev().flatten() {
            let (first, end) = ((tile.at / size).floor().as_ivec2(), (tile.at / size).ceil().as_ivec2());
            let (x, y) = (first.x as u32, first.y as u32);
            let is_square =
                first == end && tile.alpha == 255 && first.as_uvec2().cmplt(self.grid.size()).all();
            if is_square && !is_within(&tile) {
                continue;
            } else if is_square && self.grid.get(x, y) == Cell::EMPTY && !covered.contains(&first) {
                self.grid.set(x, y, tile.cell);
                continue;
            }
            covered.extend([first, end, first.with_x(end.x), first.with_y(end.y)]);
            self.loose.extend(is_within(&tile).then_some((depth, tile)));
        }
        self.loose.sort_by_key(|(depth, _)| *depth);
        self.is_cut_short = room < 0 || self.loose.len() > MAX_LOOSE_DERIVED;
        self.loose.truncate(MAX_LOOSE_DERIVED);
        self.list_loose(tiler);
    }

    fn list_loose(&mut self, tiler: &Tiler) {
        let all = self.loose.iter().map(|(_, tile)| tile).chain(tiler.own.loose());
        *self.grid.loose_mut() = all.copied().collect();
    }
}

impl Document {
    /// The rules of `map`, which is one of `maps`, if it has any.
    pub fn tiler<'a>(&'a self, map: &'a TileMap, maps: &'a [TileMap]) -> Option<Tiler<'a>> {
        Tiler::new(map, self.tile_sets.get(&map.settings.tile_set.0)?, maps)
    }

    /// One of `maps` as the game has it, with any tiles that rules give it.
    pub fn drawn_map<'a>(&self, map: &'a TileMap, maps: &[TileMap]) -> Cow<'a, TileMap> {
        match self.tiler(map, maps) {
            Some(tiler) => {
                Cow::Owned(TileMap { settings: map.settings.clone(), grid: Derived::new(&tiler).grid })
            }
            None => Cow::Borrowed(map),
        }
    }
}
