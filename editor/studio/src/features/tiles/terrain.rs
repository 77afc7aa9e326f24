//! Paints with a terrain: chooses the tiles for some cells and their neighbours so that they join up.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use glam::IVec2;
use tickloft_project::document::{Joins, TileGrid, TileSet};
use tickloft_shared::pack::Cell;

use super::pattern::{cell_at, is_inside, rectangle};

/// The terrain in each ninth of a tile, row by row.
pub type TerrainMask = [u32; 9];
pub const MIDDLE: usize = 4;
pub const CORNERS: [usize; 4] = [0, 2, 6, 8];

/// From a cell to the neighbour beyond one of its ninths.
pub fn direction(ninth: usize) -> IVec2 {
    IVec2::new(ninth as i32 % 3 - 1, ninth as i32 / 3 - 1)
}

/// What a cell should have in each ninth, and what it costs to have something else there.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Wish {
    marks: TerrainMask,
    weights: [u32; 9],
    /// Only this terrain counts, and any other is as good as none. With 0, all count.
    only: u32,
}

/// A weight that no tile may go against.
const MUST: u32 = 100;

pub struct Terrains<'a> {
    set: &'a TileSet,
    marks: HashMap<usize, TerrainMask>,
    /// A cache of the best tiles for each wish, with their chances.
    best: HashMap<Wish, Vec<(u32, f32)>>,
}

impl<'a> Terrains<'a> {
    pub fn new(set: &'a TileSet) -> Self {
        let marks = set
            .tiles
            .iter()
            .filter_map(|tile| Some((tile.tile as usize, tile.terrain.as_slice().try_into().ok()?)));
        Self { set, marks: marks.collect(), best: HashMap::new() }
    }

    /// A cell's terrain mask, with the cell's flips applied.
    pub fn marks(&self, cell: Cell) -> TerrainMask {
        let own = cell.tile().and_then(|tile| self.marks.get(&tile)).copied().unwrap_or_default();
        std::array::from_fn(|ninth| {
            let sign = |flip| if cell.has(flip) { -1 } else { 1 };
            let IVec2 { x, y } = direction(ninth) * IVec2::new(sign(Cell::FLIP_X), sign(Cell::FLIP_Y)) + 1;
            own[(if cell.has(Cell::FLIP_DIAGONAL) { x * 3 + y } else { y * 3 + x }) as usize]
        })
    }

    fn joins(&self, terrain: u32) -> Option<Joins> {
        Some(self.set.terrains.get((terrain as usize).checked_sub(1)?)?.joins)
    }

    /// Gives `cells` the terrain, or with `erase` takes it from them. All of them are in the grid.
    pub fn paint(&mut self, grid: &mut TileGrid, cells: &[IVec2], terrain: u32, erase: bool) {
        let area = Area::new(grid, cells);
        match self.joins(terrain) {
            Some(Joins::Corners) => self.paint_corners(grid, &area, if erase { 0 } else { terrain }),
            _ => self.paint_cells(grid, &area, if erase { 0 } else { terrain }),
        }
    }

    /// Every corner of a painted cell takes the terrain, in all four tiles that meet there.
    fn paint_corners(&mut self, grid: &mut TileGrid, area: &Area, terrain: u32) {
        for at in area.with_neighbours() {
            let own = self.marks(cell_at(grid, at));
            let mut wish = Wish { marks: [0; 9], weights: [0; 9], only: 0 };
            for corner in CORNERS {
                let is_painted = rectangle(at, at + direction(corner)).any(|near| area.has(near));
                (wish.marks[corner], wish.weights[corner]) =
                    if is_painted { (terrain, MUST) } else { (own[corner], 1) };
            }
            if wish.marks != [0; 9] {
                self.grant(grid, at, wish);
            } else if own != [0; 9] || area.has(at) {
                grid.set(at.x as u32, at.y as u32, Cell::EMPTY);
            }
        }
    }

    /// A cell is of one terrain, which reaches the sides and corners that it shares with others of that terrain.
    fn paint_cells(&mut self, grid: &mut TileGrid, area: &Area, terrain: u32) {
        for at in area.with_neighbours() {
            let of = |at| if area.has(at) { terrain } else { self.marks(cell_at(grid, at))[MIDDLE] };
            let own = of(at);
            let Some(joins) = self.joins(own).filter(|&joins| joins != Joins::Corners) else {
                if area.has(at) {
                    grid.set(at.x as u32, at.y as u32, Cell::EMPTY);
                }
                continue;
            };
            // Ground goes on past the map's edge, and a road ends there.
            let is_own = |near| if is_inside(grid, near) { of(near) == own } else { joins == Joins::Both };
            let marks =
                std::array::from_fn(
                    |ninth| if rectangle(at, at + direction(ninth)).all(is_own) { own } else { 0 },
                );
            let corner = u32::from(joins == Joins::Both);
            self.grant(
                grid,
                at,
                Wish { marks, weights: [corner, 5, corner, 5, MUST, 5, corner, 5, corner], only: own },
            );
        }
    }

    /// Sets a cell to a tile that best fits `wish`. One that already does is kept, so that a stroke reshuffles nothing.
    fn grant(&mut self, grid: &mut TileGrid, at: IVec2, wish: Wish) {
        let cost = |marks: &TerrainMask| -> u32 {
            let seen = |mark: u32| if wish.only == 0 || mark == wish.only { mark } else { 0 };
            (0..9)
                .filter(|&ninth| seen(marks[ninth]) != wish.marks[ninth])
                .map(|ninth| wish.weights[ninth])
                .sum()
        };
        let now = cost(&self.marks(cell_at(grid, at)));
        let best = self.best.entry(wish).or_insert_with(|| {
            let least = self.marks.values().map(cost).min().filter(|&least| least < MUST);
            let fits =
                |tile: u32| self.marks.get(&(tile as usize)).is_some_and(|marks| Some(cost(marks)) == least);
            self.set
                .tiles
                .iter()
                .filter(|tile| fits(tile.tile))
                .map(|tile| (tile.tile, tile.chance))
                .collect()
        });
        let Some(&(first, _)) = best.first().filter(|(tile, _)| cost(&self.marks[&(*tile as usize)]) < now)
        else {
            return;
        };
        // Seed the choice with the cell's position, so that painting it again gives the same tile.
        let mut hasher = DefaultHasher::new();
        at.hash(&mut hasher);
        let mut left =
            f32::from(hasher.finish() as u16) / 65_536.0 * best.iter().map(|(_, chance)| chance).sum::<f32>();
        let chosen = best.iter().find(|(_, chance)| {
            left -= chance;
            left < 0.0
        });
        grid.set(at.x as u32, at.y as u32, Cell::new(chosen.map_or(first, |&(tile, _)| tile), 0));
    }
}

/// Some cells of a grid, within the box that holds them and their neighbours.
struct Area {
    min: IVec2,
    max: IVec2,
    /// For each cell of the box: 1 if it is next to the area, and 2 if it is in it.
    levels: Vec<u8>,
}

impl Area {
    fn new(grid: &TileGrid, cells: &[IVec2]) -> Self {
        let (min, max) =
            cells.iter().map(|&at| (at, at)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default();
        let (min, max) = ((min - 1).max(IVec2::ZERO), (max + 1).min(grid.size().as_ivec2() - 1).max(min));
        let mut area = Self { min, max, levels: vec![0; (max - min + 1).element_product() as usize] };
        for &at in cells {
            for near in rectangle((at - 1).max(min), (at + 1).min(max)) {
                let index = area.index(near);
                area.levels[index] = area.levels[index].max(1 + u8::from(near == at));
            }
        }
        area
    }

    fn index(&self, at: IVec2) -> usize {
        ((at.y - self.min.y) * (self.max.x - self.min.x + 1) + at.x - self.min.x) as usize
    }

    fn has(&self, at: IVec2) -> bool {
        at.clamp(self.min, self.max) == at && self.levels[self.index(at)] == 2
    }

    fn with_neighbours(&self) -> impl Iterator<Item = IVec2> {
        rectangle(self.min, self.max).zip(&self.levels).filter(|(_, level)| **level > 0).map(|(at, _)| at)
    }
}
