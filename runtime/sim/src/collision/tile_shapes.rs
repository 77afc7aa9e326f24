//! What each tile of a set blocks, flipped and turned as a cell says.

use glam::{BVec2, Vec2};
use tickloft_physics::Convex;
use tickloft_shared::game::TileShape;
use tickloft_shared::pack::{Cell, Pack, Tile};

use super::obstacle::Obstacle;
use super::tile_pieces::{in_cell, tile_pieces};
use crate::core::math::{MinMax, Rect};

/// Where a cell is in the world.
#[derive(Clone, Copy)]
pub(super) struct CellPlace {
    /// The map's top left.
    pub origin: Vec2,
    /// The cell's column and row.
    pub corner: Vec2,
    pub size: Vec2,
}

impl CellPlace {
    /// A point that is given in shares of the cell.
    #[inline]
    fn point(self, share: Vec2) -> Vec2 {
        self.origin + (self.corner + share) * self.size
    }
}

/// One shape, in shares of the cell.
struct TileForm {
    pieces: Vec<Convex>,
    /// For each of the eight ways to flip it.
    outlines: [Vec<Vec<Vec2>>; 8],
}

pub(super) struct TileShapes {
    shapes: Vec<TileShape>,
    /// Tiles that have the same shape share one.
    forms: Vec<TileForm>,
    form_of_tile: Vec<usize>,
}

/// A point in shares of the cell, flipped as the cell says.
fn flipped(share: Vec2, cell: Cell) -> Vec2 {
    let share = if cell.has(Cell::FLIP_DIAGONAL) { Vec2::new(share.y, share.x) } else { share };
    Vec2::select(BVec2::new(cell.has(Cell::FLIP_X), cell.has(Cell::FLIP_Y)), 1.0 - share, share)
}

/// Whole outlines, flipped as the cell says and in positive winding.
fn outlines_of(pack: &Pack, shape: &TileShape, cell: Cell) -> Vec<Vec<Vec2>> {
    let mut outlines: Vec<Vec<Vec2>> = match shape {
        TileShape::Polygon { points, more } => {
            let splits = std::iter::once(points).chain(more).filter_map(|points| pack.split_polygon(points));
            splits.map(|split| split.outline.clone()).collect()
        }
        _ => tile_pieces(pack, shape).iter().map(|piece| piece.points().to_vec()).collect(),
    };
    for outline in &mut outlines {
        outline.iter_mut().for_each(|point| *point = flipped(*point, cell));
        if cell.flips().count_ones() % 2 == 1 {
            outline.reverse();
        }
    }
    outlines
}

impl TileShapes {
    pub fn new(pack: &Pack, tiles: &[Tile]) -> Self {
        let shapes = Vec::from_iter(tiles.iter().map(|tile| tile.shape.clone()));
        let (mut distinct, mut forms, mut form_of_tile) = (Vec::<&TileShape>::new(), Vec::new(), Vec::new());
        for shape in &shapes {
            form_of_tile.push(distinct.iter().position(|&known| known == shape).unwrap_or_else(|| {
                let flips = |nth: usize| Cell::new(0, nth as u32 * Cell::FLIP_DIAGONAL);
                let outlines = std::array::from_fn(|nth| outlines_of(pack, shape, flips(nth)));
                forms.push(TileForm { pieces: tile_pieces(pack, shape), outlines });
                distinct.push(shape);
                forms.len() - 1
            }));
        }
        Self { shapes, forms, form_of_tile }
    }

    pub fn outlines(&self, cell: Cell) -> &[Vec<Vec2>] {
        let flips = (cell.flips() / Cell::FLIP_DIAGONAL) as usize;
        cell.tile().map_or(&[], |tile| &self.forms[self.form_of_tile[tile]].outlines[flips])
    }

    pub fn is_full(&self, cell: Cell) -> bool {
        cell.tile().is_some_and(|tile| matches!(self.shapes[tile], TileShape::Solid))
    }

    pub fn is_one_way(&self, cell: Cell) -> bool {
        cell.tile().is_some_and(|tile| self.shapes[tile] == TileShape::OneWay)
    }

    pub fn blocks(&self, tile: usize) -> bool {
        self.shapes[tile] != TileShape::Empty
    }

    pub fn has_polygons(&self) -> bool {
        self.shapes.iter().any(|shape| matches!(shape, TileShape::Polygon { .. }))
    }

    pub fn steepest_slope(&self, cell_size: Vec2) -> f32 {
        let rise = |shape: &TileShape| match shape {
            TileShape::Slope { left, right } => (left - right).abs(),
            _ => 0.0,
        };
        self.shapes.iter().map(rise).fold(0.0, MinMax::at_least) * cell_size.y / cell_size.x
    }

    /// Whether a cell is one that no [`Obstacle`] can stand for.
    #[inline]
    pub fn is_shaped(&self, cell: Cell) -> bool {
        cell.tile().is_some_and(|tile| match self.shapes[tile] {
            TileShape::Polygon { .. } => true,
            TileShape::Slope { .. } => cell.has(Cell::FLIP_Y | Cell::FLIP_DIAGONAL),
            _ => false,
        })
    }

    #[inline]
    pub fn slants(&self, cell: Cell) -> bool {
        cell.tile().is_some_and(
            |tile| matches!(self.shapes[tile], TileShape::Slope { left, right } if left != right),
        )
    }

    /// `None` for a cell that blocks nothing, or [is shaped](Self::is_shaped).
    #[inline]
    pub fn obstacle(&self, cell: Cell, place: CellPlace) -> Option<Obstacle> {
        let whole = Obstacle::block(Rect { min: place.point(Vec2::ZERO), max: place.point(Vec2::ONE) });
        Some(match self.shapes[cell.tile()?] {
            TileShape::Solid => whole,
            TileShape::OneWay => Obstacle { one_way: true, ..whole },
            TileShape::Slope { left, right } if !cell.has(Cell::FLIP_Y | Cell::FLIP_DIAGONAL) => {
                let heights = if cell.has(Cell::FLIP_X) { [right, left] } else { [left, right] };
                Obstacle { top: heights.map(|height| place.point(Vec2::new(0.0, 1.0 - height)).y), ..whole }
            }
            TileShape::Box { min, max } => {
                let [a, b] = [min, max].map(|corner| Rect::point(place.point(flipped(corner, cell))));
                Obstacle::block(a.union(b))
            }
            TileShape::Empty | TileShape::Slope { .. } | TileShape::Polygon { .. } => return None,
        })
    }

    /// Calls `found` with the pieces, in the world, of a cell that [is shaped](Self::is_shaped).
    pub fn each_piece(&self, cell: Cell, place: CellPlace, mut found: impl FnMut(&Convex)) {
        let Some(tile) = cell.tile().filter(|_| self.is_shaped(cell)) else { return };
        let area = Rect { min: place.point(Vec2::ZERO), max: place.point(Vec2::ONE) };
        self.forms[self.form_of_tile[tile]]
            .pieces
            .iter()
            .for_each(|piece| found(&in_cell(piece, cell, area)));
    }
}
