//! A bitmap of where a grid's items lie. One lookup rules out most of a swarm's queries before they reach the grid.

use glam::Vec2;

use crate::core::math::{Pair, Rect};

const SIDE: usize = 256;

pub(crate) struct OccupancyMap {
    rows: Box<[[u64; SIDE / 64]; SIDE]>,
    corner: Vec2,
    cells_per_pixel: Vec2,
}

impl OccupancyMap {
    pub fn new() -> Self {
        Self { rows: Box::new([[0; _]; _]), corner: Vec2::ZERO, cells_per_pixel: Vec2::ONE }
    }

    /// Covers every point from which an area that extends by at most `reach` could meet one of the items, all of which
    /// are within `extent`.
    pub fn fill(&mut self, items: impl Iterator<Item = Rect>, extent: Rect, reach: f32) {
        // More than any rounding of a query's own bounds.
        let reach = reach * 1.001 + extent.min.abs().max(extent.max.abs()) * 1e-6 + 0.01;
        let extent = extent.grown(reach);
        // The outermost cells stay clear, and stand for all that is beyond them.
        self.cells_per_pixel = (SIDE - 5) as f32 / extent.size();
        self.corner = extent.min - 2.0 / self.cells_per_pixel;
        self.rows.fill([0; _]);
        for bounds in items {
            let Rect { min, max } = bounds.grown(reach);
            let [left, top, right, bottom] = self.cells(min, max);
            for word in left / 64..right / 64 + 1 {
                let (from, to) = (left.saturating_sub(word * 64), (right - word * 64).min(63));
                let bits = u64::MAX << from & u64::MAX >> (63 - to);
                self.rows[top..bottom + 1].iter_mut().for_each(|row| row[word] |= bits);
            }
        }
    }

    /// The column and the row of each of two points.
    #[inline]
    fn cells(&self, first: Vec2, second: Vec2) -> [usize; 4] {
        let inside = Pair::of(first, second).with(Pair::twice(self.corner), |at, corner| at - corner);
        let cells = inside.with(Pair::twice(self.cells_per_pixel), |at, scale| at * scale);
        cells.whole((SIDE - 1) as f32).map(|cell| cell as usize % SIDE)
    }

    /// Answers for two points at once.
    #[inline]
    pub fn covers(&self, [first, second]: [Vec2; 2]) -> [bool; 2] {
        let [x, y, next_x, next_y] = self.cells(first, second);
        [(x, y), (next_x, next_y)].map(|(x, y)| self.rows[y][x / 64] >> (x % 64) & 1 == 1)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::collision::Grid;

    proptest! {
        #[test]
        fn it_covers_every_point_that_reaches_an_item_and_no_distant_one(
            origin in prop::sample::select(vec![0.0, -900.0, 1e6f32]),
            items in prop::collection::vec([0.0..500.0f32, 0.0..500.0, 0.0..90.0, 0.0..20.0], 1..20),
            reach in 0.0..9.0f32,
        ) {
            let (mut grid, mut occupancy) = (Grid::new(items.len()), OccupancyMap::new());
            for &[x, y, wide, high] in &items {
                grid.add(Rect::around(Vec2::new(x, y) + origin, Vec2::new(wide, high)), ());
            }
            grid.build();
            occupancy.fill(grid.bounds(), grid.extent(), reach);
            for Rect { min, max } in grid.bounds().map(|bounds| bounds.grown(Vec2::splat(reach))) {
                prop_assert_eq!([[min, max], [min.with_x(max.x), min.midpoint(max)]].map(|pair| occupancy.covers(pair)), [[true; 2]; 2]);
            }
            prop_assert_eq!(occupancy.covers([Vec2::new(250.0, 560.0) + origin, Vec2::splat(origin - 1e4)]), [false; 2]);
        }
    }
}
