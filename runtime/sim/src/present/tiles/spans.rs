//! Names the tiles in view as spans of cached strips, in the order of drawing.

use glam::{IVec2, Vec2};
use tickloft_shared::draw::{STRIP_CELLS, TileCache, TileGrid, TileList, TileSpan};
use tickloft_shared::ids::PageId;
use tickloft_shared::pack::TileMap;

use super::SeenMap;
use super::stamps::Stamps;
use super::strips::{Full, Strip, StripPlace, Strips};
use crate::collision::cells_under;
use crate::present::batcher::Batcher;
use crate::present::shading::Shaded;
use crate::scene::World;
use crate::scene::level::Level;

/// Fewer tiles than this cost less as sprites than a draw call of their own would.
const FEWEST_TILES: usize = 128;
/// The cache has a strip for this many tiles of the budget, which covers maps that are a quarter full.
const TILES_FOR_A_STRIP: usize = 16;
/// Pages and narrow repeating maps cut strips into shorter spans.
const TILES_FOR_A_SPAN: usize = 4;
/// With the strips that fit beside them, these make a texture of 8 MB.
const MOST_STAMPS: usize = 8192;

pub(super) struct Spans {
    stamps: Stamps,
    strips: Strips,
    /// Those of the map at hand, each with its page.
    found: Vec<(TileSpan, PageId)>,
    /// The stamps ran out, and are numbered afresh in the next frame.
    renumbers: bool,
}

/// A span is worth its vertices only where rows are long, and loose tiles must lie between a map's copies.
fn suits(map: &TileMap) -> bool {
    let (size, repeats) = (map.cells.size(), map.drawing.repeat.contains(&true));
    let is_large = if repeats {
        map.loose.is_empty() && size.x as usize >= TILES_FOR_A_SPAN
    } else {
        size.element_product() as usize >= FEWEST_TILES
    };
    map.drawing.visible && is_large
}

impl Spans {
    /// `budget` is the most tiles in a frame.
    pub fn new(level: &Level, budget: usize) -> Option<Self> {
        let (mut stamps, mut strips) = (0, 0usize);
        for map in level.scene.tile_maps.iter().filter(|map| suits(map)) {
            // Each tile can lie in eight ways.
            stamps += 8 * level.pack.art.tile_sets[map.tile_set.index()].tiles.len();
            let size = map.cells.size();
            strips = strips.saturating_add((size.x as usize / STRIP_CELLS + 2) * size.y as usize);
        }
        // A small budget is still spread over a strip or two for each row.
        let wanted = (budget / TILES_FOR_A_STRIP).max(1024.min(budget));
        (strips > 0 && budget >= FEWEST_TILES).then(|| Self {
            stamps: Stamps::new((stamps + 1).min(MOST_STAMPS)),
            strips: Strips::new(strips.min(wanted).min(TileCache::MOST_BLOCKS - MOST_STAMPS / 4)),
            found: Vec::with_capacity(budget / TILES_FOR_A_SPAN),
            renumbers: false,
        })
    }

    pub fn new_list(&self, maps: usize) -> TileList {
        TileList {
            cache: TileCache::new(self.stamps.capacity, self.strips.capacity()),
            grids: Vec::with_capacity(maps),
            spans: Vec::with_capacity(self.found.capacity()),
            count: 0,
        }
    }

    pub fn outdate(&mut self) {
        self.strips.outdate();
    }

    pub fn begin_frame(&mut self, world: &World, cache: &mut TileCache) {
        if std::mem::take(&mut self.renumbers) {
            self.stamps.clear();
            self.strips.outdate();
        }
        self.strips.begin_frame();
        self.stamps.animate(world, cache);
    }

    /// Draws a map's cells and says how many tiles that was, unless they are too few, over `room`, or do not fit.
    pub fn draw(
        &mut self,
        seen: SeenMap,
        room: usize,
        shaded: Option<Shaded>,
        batcher: &mut Batcher,
    ) -> Option<usize> {
        let tiles = &mut batcher.list.tiles;
        let (grid, count) = self.find(seen, &mut tiles.cache)?;
        let fits = (FEWEST_TILES..=room).contains(&count)
            && self.found.len() <= tiles.spans.capacity() - tiles.spans.len();
        fits.then(|| batcher.add_tiles(grid, &self.found, count, shaded))?;
        Some(count)
    }

    /// Caches the strips in view and lists their spans. Gives the grid that those are on, and the number of tiles.
    pub fn find(&mut self, seen: SeenMap, cache: &mut TileCache) -> Option<(TileGrid, usize)> {
        self.found.clear();
        let (map, leftwards) = (Some(seen.map).filter(|map| suits(map))?, seen.goes_leftwards());
        let (first_copy, mut count) = (seen.copies().next()?, 0);
        for copy in seen.copies() {
            let (first, end) = cells_under(map, seen.view.moved(-copy * seen.period()));
            let base = (copy - first_copy).as_ivec2().saturating_mul(map.cells.size().as_ivec2());
            // A span names its cell in 16 bits.
            i16::try_from(base.saturating_add(end.as_ivec2()).max_element()).ok()?;
            let columns = first.x..end.x;
            for row in seen.rows(first, end).filter(|_| !columns.is_empty()) {
                let all = StripPlace::covering(row, &columns);
                for nth in all.clone() {
                    let place = StripPlace {
                        row,
                        nth: if leftwards { all.end - 1 - (nth - all.start) } else { nth },
                    };
                    let strip = self.strips.get(seen, place, &mut self.stamps, cache);
                    let strip = strip.inspect_err(|&full| self.renumbers |= full == Full::Stamps).ok()?;
                    let [from, to] =
                        [first.x, end.x].map(|column| (column as i32 - place.start()).max(0) as u32);
                    let shown = strip.filled & u64::MAX.unbounded_shl(from) & !u64::MAX.unbounded_shl(to);
                    count += shown.count_ones() as usize;
                    self.cut(seen, strip, shown, base + IVec2::new(place.start(), row as i32), cache)?;
                }
            }
        }
        // A stamp is placed from its cell's bottom left.
        let origin = map.offset + Vec2::Y * map.cell_size + (seen.shift + first_copy * seen.period());
        Some((TileGrid::rectangular(origin, map.cell_size, if leftwards { -1 } else { 1 }), count))
    }

    /// Lists a span for each stretch of one page among the `shown` cells of a strip that starts at `start`.
    #[inline]
    fn cut(
        &mut self,
        seen: SeenMap,
        strip: Strip,
        mut shown: u64,
        start: IVec2,
        cache: &TileCache,
    ) -> Option<()> {
        let (block, leftwards) = (cache.strip_block(strip.slot), seen.goes_leftwards());
        let end_of = |cells: u64, right: bool| if right { cells.ilog2() } else { cells.trailing_zeros() };
        let page_at = |place: u32| {
            let stamp = cache.stamp(cache.blocks()[usize::from(block)][place as usize]);
            seen.world.level.pack.art.frames[stamp.frame_index()].page
        };
        while shown != 0 {
            let first = end_of(shown, leftwards);
            let (page, mut last) = (strip.page.unwrap_or_else(|| page_at(first)), first);
            if strip.page.is_some() {
                last = end_of(std::mem::take(&mut shown), !leftwards);
            }
            while shown != 0 && page_at(end_of(shown, leftwards)) == page {
                last = end_of(shown, leftwards);
                shown &= !(1 << last);
            }
            if self.found.len() == self.found.capacity() {
                return None;
            }
            let cell = [(start.x + first as i32) as i16, start.y as i16];
            self.found.push((
                TileSpan { cell, block, first: first as u8, len: first.abs_diff(last) as u8 + 1 },
                page,
            ));
        }
        Some(())
    }
}
