//! Turns the tiles in view into instances, one for each.

use glam::{UVec2, Vec2};
use tickloft_shared::draw::Instance;
use tickloft_shared::pack::{CHUNK_SIDE, Cell};

use super::stamps::stamp_of;
use super::{SeenMap, Viewer};
use crate::collision::cells_under;
use crate::core::math::{MinMax, Rect};

/// Of a map with more cells than this, a tool draws none smaller than [`FINEST_CELL`].
const MANY_CELLS: u64 = 1 << 16;
/// In the target's pixels.
const FINEST_CELL: f32 = 3.0;
/// How many different cells a painter keeps the instances of.
const REMEMBERED: usize = 64;

/// Makes the instances of one map.
pub(super) struct TilePainter<'a, 'w> {
    seen: SeenMap<'a, 'w>,
    /// A view repeats a few tiles, so their instances are kept, each in a place that its cell picks.
    made: [(Cell, Option<Instance>); REMEMBERED],
}

impl<'a, 'w> TilePainter<'a, 'w> {
    pub fn new(seen: SeenMap<'a, 'w>) -> Self {
        Self { seen, made: [(Cell::EMPTY, None); REMEMBERED] }
    }

    pub fn cells(&mut self, view: Rect, viewer: Viewer, draw: &mut impl FnMut(Instance)) {
        let map = self.seen.map;
        let (first, end) = cells_under(map, view);
        // It does not depend on the view, so that a tool can draw a part of its picture again.
        let is_many = u64::from(map.cells.size().x) * u64::from(map.cells.size().y) > MANY_CELLS;
        let stride = match viewer {
            Viewer::Tool { zoom } if is_many && zoom < 1.0 => {
                (FINEST_CELL / (zoom * map.cell_size.min_element())).ceil().at_most(4096.0) as u32
            }
            _ => 1,
        };
        if stride > 1 {
            self.coarsely(first, end, stride, draw);
        } else {
            self.in_order(first, end, draw);
        }
    }

    pub fn loose(&mut self, view: Rect, draw: &mut impl FnMut(Instance)) {
        let map = self.seen.map;
        let reach = Rect { min: view.min - map.cell_size, max: view.max }.moved(-map.offset);
        for loose in
            map.loose.iter().filter(|tile| tile.at.cmpge(reach.min).all() && tile.at.cmple(reach.max).all())
        {
            if let Some(instance) = self.instance(loose.cell) {
                let position = instance.position + map.offset + loose.at + Vec2::new(0.0, map.cell_size.y);
                draw(Instance { position, tint: map.tint.faded(f32::from(loose.alpha) / 255.0), ..instance });
            }
        }
    }

    fn in_order(&mut self, first: UVec2, end: UVec2, draw: &mut impl FnMut(Instance)) {
        let SeenMap { world, index, map, .. } = self.seen;
        let (terrain, leftwards) = (&world.state.terrain, self.seen.goes_leftwards());
        let mut edited = [Cell::EMPTY; CHUNK_SIDE as usize];
        for y in self.seen.rows(first, end) {
            let mut put = |x: u32, cell| {
                if let Some(instance) = self.instance(cell) {
                    let corner = map.offset + Vec2::new(x as f32, (y + 1) as f32) * map.cell_size;
                    draw(Instance { position: instance.position + corner, ..instance });
                }
            };
            if leftwards {
                (first.x..end.x).rev().for_each(|x| put(x, terrain.cell(index, UVec2::new(x, y))));
                continue;
            }
            let mut x = first.x;
            while x < end.x {
                for (&cell, x) in terrain.run(index, UVec2::new(x, y), &mut edited).iter().zip(x..end.x) {
                    put(x, cell);
                }
                x = (x / CHUNK_SIDE + 1) * CHUNK_SIDE;
            }
        }
    }

    /// One tile, enlarged, stands for each square of `stride` cells: the first on its diagonal.
    fn coarsely(&mut self, first: UVec2, end: UVec2, stride: u32, draw: &mut impl FnMut(Instance)) {
        let SeenMap { world, index, map, .. } = self.seen;
        let (first, scale) = (first / stride * stride, stride as f32);
        for y in (first.y..end.y).step_by(stride as usize) {
            for x in (first.x..end.x).step_by(stride as usize) {
                let mut diagonal =
                    (0..stride).map(|step| world.state.terrain.cell(index, UVec2::new(x, y) + step));
                let cell = diagonal.find(|&cell| cell != Cell::EMPTY);
                if let Some(instance) = cell.and_then(|cell| self.instance(cell)) {
                    let corner = map.offset + Vec2::new(x as f32, (y + stride) as f32) * map.cell_size;
                    let position = corner + instance.position * scale;
                    draw(Instance { position, scale: instance.scale * scale, ..instance });
                }
            }
        }
    }

    /// For a cell whose bottom left is at the origin.
    #[inline]
    fn instance(&mut self, cell: Cell) -> Option<Instance> {
        let index = cell.tile()?;
        let place = (index + (cell.flips() >> 26) as usize) % REMEMBERED;
        if cell != self.made[place].0 {
            self.made[place] = (cell, stamp_of(self.seen.world, self.seen.map, cell));
        }
        self.made[place].1
    }
}
