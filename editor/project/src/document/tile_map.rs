//! A scene's tile maps.

record! {
    /// How a tile map is drawn, and whether it blocks.
    pub struct TileMapSettings {
        /// What the editor calls it.
        name: Option<String> = None,
        /// The tiles that it is painted with.
        tile_set: TileSetName,
        /// The drawing layer. With none, the layer named "main", or else the first.
        layer: Option<LayerName> = None,
        /// The shape of its cells, and how they are arranged.
        layout: TileLayout = TileLayout::Orthogonal,
        /// The width and the height of a cell. With none, the size of the set's tiles.
        cell_size: Option<Vec2> = None => Quantity::new("px", 1.0, 4096.0),
        /// The top left of the first cell.
        offset: Vec2 = Vec2::ZERO => POSITION,
        /// Multiplies its colours. Alpha is its opacity.
        tint: Color = Color::WHITE,
        /// Shades its tiles.
        material: Option<super::MaterialUse> = None,
        /// Its tiles' shapes block movers.
        solid: bool = false,
        /// If it is solid, its tiles block lights that have `shadows`. Turn it off for pits and water.
        shadows: bool = true,
        /// It is drawn. A hidden map still blocks.
        visible: bool = true,
        /// How far it moves with the camera: 1 with the world, 0 not at all. What it blocks stays put.
        parallax: Vec2 = Vec2::ONE => Quantity::new("×", -16.0, 16.0),
        /// With parallax, it lies at its offset while the view's centre is here.
        parallax_origin: Vec2 = Vec2::ZERO => POSITION,
        /// Its picture repeats to the left and right without end.
        repeat_x: bool = false,
        /// Its picture repeats upwards and downwards without end.
        repeat_y: bool = false,
        /// Which tiles of an orthogonal map cover which, where they overlap. Any other is drawn from the top down.
        order: TileOrder = TileOrder::RightDown,
        /// Its tiles stand among the sprites of its layer, each at the centre of its cell. The layer must sort by `Y`.
        sort_by_y: bool = false,
        /// With `sort_by_y`, its tiles stand this much lower, as an upper storey does.
        sort_offset: f32 = 0.0 => POSITION,
        /// Its tiles follow another map, by rules of its tile set.
        auto: Option<super::AutoTiles> = None,
        /// The layer of an imported map that it follows when the map changes.
        source: Option<String> = None,
    }
}

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{IVec2, UVec2, Vec2};
pub use tickloft_shared::pack::MAX_SCENE_CELLS;
use tickloft_shared::pack::{CHUNK_SIDE, Cell, CellGrid, LooseTile, TileLayout, TileOrder};
use tickloft_shared::schema::Quantity;
use tickloft_shared::schema::units::*;
use tickloft_shared::{Color, record};

use super::{LayerName, TileSetName};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct TileMap {
    pub settings: TileMapSettings,
    pub grid: TileGrid,
}

impl TileMap {
    /// Where its cells are. `tile_size` is that of its set.
    pub fn cells(&self, tile_size: Vec2) -> CellGrid {
        let TileMapSettings { layout, cell_size, offset, .. } = self.settings;
        let cell_size = cell_size.unwrap_or(tile_size).max(Vec2::ONE);
        CellGrid { layout, cell_size, offset, size: self.grid.size().as_ivec2() }
    }

    /// A cropped or padded copy of `size`, whose first cell is `first` here. Its tiles stay where they are.
    pub fn reframed(&self, first: IVec2, size: UVec2, tile_size: Vec2) -> Self {
        let CellGrid { layout, offset, .. } = self.cells(tile_size).reframed(first, size.as_ivec2());
        let grid = self.grid.reframed(first, size, offset - self.settings.offset);
        Self { settings: TileMapSettings { layout, offset, ..self.settings.clone() }, grid }
    }
}

type Chunk = [Cell; (CHUNK_SIDE * CHUNK_SIDE) as usize];

/// A grid of cells, and the loose tiles over it. Clones share the chunks that neither has changed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TileGrid {
    size: UVec2,
    /// The chunks by row and column. An empty chunk is never stored, so equal grids compare equal.
    chunks: Arc<BTreeMap<(u32, u32), Arc<Chunk>>>,
    loose: Arc<Vec<LooseTile>>,
}

fn locate(x: u32, y: u32) -> ((u32, u32), usize) {
    ((y / CHUNK_SIDE, x / CHUNK_SIDE), (y % CHUNK_SIDE * CHUNK_SIDE + x % CHUNK_SIDE) as usize)
}

impl TileGrid {
    pub fn new(size: UVec2) -> Self {
        Self { size, ..Self::default() }
    }

    /// In cells.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// Keeps the top left corner, and drops the tiles that no longer fit.
    pub fn resize(&mut self, size: UVec2) {
        if size.cmpge(self.size).all() {
            self.size = size;
        } else {
            let old = std::mem::replace(self, Self::new(size));
            old.tiles().for_each(|(at, cell)| self.set(at.x, at.y, cell));
            self.loose = old.loose;
        }
    }

    /// A cropped or padded copy of `size`, whose first cell is the one at `corner` here, `moved` pixels away.
    pub fn reframed(&self, corner: IVec2, size: UVec2, moved: Vec2) -> Self {
        let mut grid = self.clone();
        if corner == IVec2::ZERO {
            grid.resize(size);
        } else {
            (grid.size, grid.chunks) = (size, Arc::default());
            for (at, tile) in self.tiles() {
                let to = (at.as_ivec2() - corner).as_uvec2();
                grid.set(to.x, to.y, tile);
            }
            grid.loose_mut().iter_mut().for_each(|loose| loose.at -= moved);
        }
        grid
    }

    /// Tiles that are drawn after the cells, in order, and need not line up with them.
    pub fn loose(&self) -> &[LooseTile] {
        &self.loose
    }

    pub fn loose_mut(&mut self) -> &mut Vec<LooseTile> {
        Arc::make_mut(&mut self.loose)
    }

    /// The number of every tile that it holds, loose ones too, with repeats.
    pub fn numbers(&self) -> impl Iterator<Item = usize> {
        let cells = self.chunks.values().flat_map(|cells| cells.iter());
        cells.chain(self.loose.iter().map(|loose| &loose.cell)).filter_map(|cell| cell.tile())
    }

    /// The cells that differ from those of `old`, as they are here. Chunks that the two share cost nothing.
    pub fn changes_from<'a>(&'a self, old: &'a Self) -> impl Iterator<Item = (UVec2, Cell)> + 'a {
        static EMPTY: Chunk = [Cell::EMPTY; _];
        // Both are in the order of their keys, so one walk pairs them.
        let (mut ours, mut theirs) = (self.chunks.iter().peekable(), old.chunks.iter().peekable());
        let pairs = std::iter::from_fn(move || {
            let key = [ours.peek(), theirs.peek()].into_iter().flatten().map(|&(key, _)| key).min()?;
            let [now, was] = [&mut ours, &mut theirs]
                .map(|side| side.next_if(|&(own, _)| own == key).map_or(&EMPTY, |(_, chunk)| &**chunk));
            Some((key, now, was))
        });
        pairs.filter(|(_, now, was)| !std::ptr::eq(*now, *was)).flat_map(|(&(row, column), now, was)| {
            let changed = (0..).zip(now.iter().zip(was)).filter(|(_, (now, was))| now != was);
            let corner = UVec2::new(column, row) * CHUNK_SIDE;
            changed.map(move |(at, (&now, _)): (u32, _)| {
                (corner + UVec2::new(at % CHUNK_SIDE, at / CHUNK_SIDE), now)
            })
        })
    }

    /// Empty outside the grid.
    pub fn get(&self, x: u32, y: u32) -> Cell {
        let (chunk, within) = locate(x, y);
        self.chunks.get(&chunk).map_or(Cell::EMPTY, |cells| cells[within])
    }

    /// Does nothing outside the grid.
    pub fn set(&mut self, x: u32, y: u32, cell: Cell) {
        let cell = if cell.tile().is_some() { cell } else { Cell::EMPTY };
        if x >= self.size.x || y >= self.size.y || self.get(x, y) == cell {
            return;
        }
        let (chunk, within) = locate(x, y);
        let chunks = Arc::make_mut(&mut self.chunks);
        let cells = Arc::make_mut(chunks.entry(chunk).or_insert_with(|| Arc::new([Cell::EMPTY; _])));
        cells[within] = cell;
        // Drop a chunk once it is empty. Cells are erased in order, so the search for a tile starts at this one.
        if cell == Cell::EMPTY
            && cells[within..].iter().chain(&cells[..within]).all(|&cell| cell == Cell::EMPTY)
        {
            chunks.remove(&chunk);
        }
    }

    /// Every cell that holds a tile, a chunk at a time.
    pub fn tiles(&self) -> impl Iterator<Item = (UVec2, Cell)> {
        self.chunks.iter().flat_map(|(&(row, column), cells)| {
            (0..).zip(cells.iter()).filter(|(_, cell)| **cell != Cell::EMPTY).map(
                move |(at, &cell): (u32, _)| {
                    (
                        UVec2::new(column * CHUNK_SIDE + at % CHUNK_SIDE, row * CHUNK_SIDE + at / CHUNK_SIDE),
                        cell,
                    )
                },
            )
        })
    }

    /// A row's cells, up to its last tile.
    pub fn row(&self, y: u32) -> Vec<Cell> {
        let ((chunk_row, _), start) = locate(0, y);
        let mut row = Vec::new();
        for (&(_, column), cells) in self.chunks.range((chunk_row, 0)..=(chunk_row, u32::MAX)) {
            row.resize((column * CHUNK_SIDE) as usize, Cell::EMPTY);
            row.extend(&cells[start..start + CHUNK_SIDE as usize]);
        }
        row.truncate(row.iter().rposition(|&cell| cell != Cell::EMPTY).map_or(0, |last| last + 1));
        row
    }

    /// Fills a row that is still empty, and grows the grid to hold it.
    pub(crate) fn fill_row(&mut self, y: u32, row: &[Cell]) {
        self.size = self.size.max(UVec2::new(row.len() as u32, y + 1));
        let ((chunk_row, _), start) = locate(0, y);
        for (column, run) in (0..).zip(row.chunks(CHUNK_SIDE as usize)) {
            if run.iter().any(|&cell| cell != Cell::EMPTY) {
                let cells = Arc::make_mut(&mut self.chunks)
                    .entry((chunk_row, column))
                    .or_insert_with(|| Arc::new([Cell::EMPTY; _]));
                Arc::make_mut(cells)[start..start + run.len()].copy_from_slice(run);
            }
        }
    }
}
