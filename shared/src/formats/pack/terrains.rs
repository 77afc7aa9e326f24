//! Terrains: choosing the tile for a cell so that it joins up with its neighbours. The editor's brushes and scripts both
//! paint with this, and it does not allocate.

use glam::IVec2;
use serde::{Deserialize, Serialize};

use super::Cell;
use crate::choice;

choice! {
    /// Where a terrain's tiles must agree with their neighbours.
    #[derive(Copy, Eq)]
    pub enum Joins {
        /// At sides and corners, as platforms and walls do. A full set has 47 tiles, and nine make rectangles.
        Both,
        /// At corners, as patches of grass and water do. A full set has 16 tiles.
        Corners,
        /// At sides, as roads and fences do. A full set has 16 tiles.
        Sides,
    }
}

/// The terrain in each ninth of a tile, row by row: a place among its set's terrains from 1, or 0.
pub type TerrainMask = [u32; 9];
pub const MIDDLE_NINTH: usize = 4;
pub const CORNER_NINTHS: [usize; 4] = [0, 2, 6, 8];

/// From a cell to the neighbour beyond one of its ninths.
pub fn ninth_direction(ninth: usize) -> IVec2 {
    IVec2::new(ninth as i32 % 3 - 1, ninth as i32 / 3 - 1)
}

/// The cells that meet at a ninth of the cell `at`, itself among them.
fn meeting(at: IVec2, ninth: usize) -> impl Iterator<Item = IVec2> {
    let way = ninth_direction(ninth);
    [at, at + way.with_x(0), at + way.with_y(0), at + way].into_iter()
}

/// The terrains of one tile set.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TerrainSet {
    /// One for each terrain.
    pub joins: Vec<Joins>,
    /// The tiles that show any, in rising order.
    pub tiles: Vec<TerrainTile>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct TerrainTile {
    pub tile: u32,
    pub marks: TerrainMask,
    /// Its weight among tiles that fit as well.
    pub chance: f32,
}

/// Some cells of a map that are being painted.
pub struct TerrainStroke<F> {
    /// From 1.
    pub terrain: u32,
    /// Takes the terrain away.
    pub erases: bool,
    pub covers: F,
}

/// What becomes of a cell in or beside a stroke.
pub enum Repaint {
    Keep,
    Clear,
    Fit(Wish),
}

/// What a cell should have in each ninth, and what it costs to have something else there.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Wish {
    marks: TerrainMask,
    weights: [u32; 9],
    /// Only this terrain counts, and any other is as good as none. With 0, all count.
    only: u32,
}

/// A weight that no tile may go against.
const MUST: u32 = 100;

impl Wish {
    fn cost(&self, marks: &TerrainMask) -> u32 {
        let seen = |mark: u32| if self.only == 0 || mark == self.only { mark } else { 0 };
        (0..9).filter(|&ninth| seen(marks[ninth]) != self.marks[ninth]).map(|ninth| self.weights[ninth]).sum()
    }
}

impl TerrainSet {
    /// A cell's terrain mask, with the cell's flips applied.
    pub fn marks(&self, cell: Cell) -> TerrainMask {
        let found =
            cell.tile().and_then(|tile| self.tiles.binary_search_by_key(&(tile as u32), |own| own.tile).ok());
        let own = found.map_or([0; 9], |at| self.tiles[at].marks);
        std::array::from_fn(|ninth| {
            let sign = |flip| if cell.has(flip) { -1 } else { 1 };
            let IVec2 { x, y } =
                ninth_direction(ninth) * IVec2::new(sign(Cell::FLIP_X), sign(Cell::FLIP_Y)) + 1;
            own[(if cell.has(Cell::FLIP_DIAGONAL) { x * 3 + y } else { y * 3 + x }) as usize]
        })
    }

    /// The terrain that a cell is of, or 0: that of all four of its corners, or else that of its middle.
    pub fn terrain_of(&self, cell: Cell) -> u32 {
        let marks = self.marks(cell);
        let is_filled = marks[0] != 0 && CORNER_NINTHS.iter().all(|&corner| marks[corner] == marks[0]);
        if is_filled && self.joins_of(marks[0]) == Some(Joins::Corners) {
            marks[0]
        } else {
            marks[MIDDLE_NINTH]
        }
    }

    fn joins_of(&self, terrain: u32) -> Option<Joins> {
        self.joins.get((terrain as usize).checked_sub(1)?).copied()
    }

    /// For a cell of the map that is in or beside the stroke. `cell_at` gives `None` outside the map.
    pub fn repaint(
        &self,
        stroke: &TerrainStroke<impl Fn(IVec2) -> bool>,
        at: IVec2,
        cell_at: impl Fn(IVec2) -> Option<Cell>,
    ) -> Repaint {
        let (terrain, covers) = (if stroke.erases { 0 } else { stroke.terrain }, &stroke.covers);
        let marks_at = |at| cell_at(at).map(|cell| self.marks(cell));
        if self.joins_of(stroke.terrain) == Some(Joins::Corners) {
            // Every corner of a painted cell takes the terrain, in all four tiles that meet there.
            let own = marks_at(at).unwrap_or_default();
            let mut wish = Wish { marks: [0; 9], weights: [0; 9], only: 0 };
            for corner in CORNER_NINTHS {
                (wish.marks[corner], wish.weights[corner]) =
                    if meeting(at, corner).any(covers) { (terrain, MUST) } else { (own[corner], 1) };
            }
            return match () {
                () if wish.marks != [0; 9] => Repaint::Fit(wish),
                () if own != [0; 9] || covers(at) => Repaint::Clear,
                () => Repaint::Keep,
            };
        }
        // A cell is of one terrain, which reaches the sides and corners that it shares with others of that terrain.
        let of = |at| if covers(at) { Some(terrain) } else { marks_at(at).map(|marks| marks[MIDDLE_NINTH]) };
        let own = of(at).unwrap_or(0);
        let Some(joins) = self.joins_of(own).filter(|&joins| joins != Joins::Corners) else {
            return if covers(at) { Repaint::Clear } else { Repaint::Keep };
        };
        // Ground goes on past the map's edge, and a road ends there.
        let is_own = |near| of(near).map_or(joins == Joins::Both, |other| other == own);
        let marks = std::array::from_fn(|ninth| if meeting(at, ninth).all(is_own) { own } else { 0 });
        let corner = u32::from(joins == Joins::Both);
        Repaint::Fit(Wish { marks, weights: [corner, 5, corner, 5, MUST, 5, corner, 5, corner], only: own })
    }

    /// The tiles that come nearest to a wish.
    pub fn nearest(&self, wish: Wish) -> impl Iterator<Item = &TerrainTile> + Clone {
        let least = self.tiles.iter().map(|tile| wish.cost(&tile.marks)).min().filter(|&least| least < MUST);
        self.tiles.iter().filter(move |tile| Some(wish.cost(&tile.marks)) == least)
    }

    /// One of the [`Self::nearest`] tiles for the cell `at`. `None` if the tile that it has fits as well as any, so that
    /// a stroke does not reshuffle what it passes.
    pub fn choose<'t>(
        &self,
        wish: Wish,
        mut nearest: impl Iterator<Item = &'t TerrainTile> + Clone,
        at: IVec2,
        now: Cell,
    ) -> Option<u32> {
        let first =
            nearest.clone().next().filter(|tile| wish.cost(&tile.marks) < wish.cost(&self.marks(now)))?;
        // By the cell's place, so that painting it again gives the same tile.
        let place = (u64::from(at.x as u32) << 32 | u64::from(at.y as u32))
            .wrapping_add(1)
            .wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let luck = ((place ^ place >> 32).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 48) as f32 / 65_536.0;
        let mut left = luck * nearest.clone().map(|tile| tile.chance).sum::<f32>();
        let chosen = nearest.find(|tile| {
            left -= tile.chance;
            left < 0.0
        });
        Some(chosen.unwrap_or(first).tile)
    }
}
