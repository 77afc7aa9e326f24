//! Turns a tile's collision objects into the shapes of the cells that they lie in.

use glam::{Affine2, IVec2, Vec2};
use tickloft_project::edits::outlines::{self, Limits};
use tickloft_project::edits::pose::{Aabb, turn};
use tickloft_shared::game::TileShape;
use tickloft_shared::pack::{Cell, TileFit};

use super::objects::outline;
use super::tile_sets::Set;
use crate::maps::{Form, Item, Outline};

/// Shapes are drawn by hand, so what is within this share of a cell, and within this many pixels, counts as exact.
const SLACK: f32 = 0.04;
const MAX_SLACK_PIXELS: f32 = 2.0;
/// A tile has no lines, so one becomes a band of this many pixels below it.
const LINE_THICKNESS: f32 = 1.0;
const CELL: Aabb = (Vec2::ZERO, Vec2::ONE);

/// A tile's collision objects, in pixels from the top left of its picture.
pub fn read(group: Item) -> Vec<Outline> {
    let placed = |object: Item| {
        let Outline { form, offset, .. } = outline(object, object.pair("width", "height", 0.0).abs())?;
        let angle = object.number("rotation").unwrap_or(0.0) % 360.0;
        Some(Outline { form, offset: object.pair("x", "y", 0.0) + turn(offset, angle), angle })
    };
    group.list("objects").filter_map(placed).collect()
}

/// Flips about the origin as a cell says: across the diagonal first.
pub fn flipping(cell: Cell) -> Affine2 {
    let signs = [Cell::FLIP_X, Cell::FLIP_Y].map(|flip| if cell.has(flip) { -1.0 } else { 1.0 });
    let swap = Affine2::from_cols(Vec2::Y, Vec2::X, Vec2::ZERO);
    Affine2::from_scale(signs.into()) * if cell.has(Cell::FLIP_DIAGONAL) { swap } else { Affine2::IDENTITY }
}

/// Takes a pixel of a picture of `size` to shares of its cell, as a tile map draws it with these flips.
pub fn placement(set: &Set, size: Vec2, cell: Vec2, flips: Cell) -> Affine2 {
    let (room, zoom) = match set.content.fit {
        TileFit::Natural => (size, Vec2::ONE),
        TileFit::Stretch => (cell, cell / size),
        TileFit::Inside => (cell, Vec2::splat((cell / size).min_element())),
    };
    let room = flipping(flips).transform_vector2(room).abs();
    let middle = Vec2::new(room.x / 2.0, cell.y - room.y / 2.0) + set.offset * zoom;
    Affine2::from_scale(cell.recip())
        * Affine2::from_translation(middle)
        * flipping(flips)
        * Affine2::from_scale(zoom)
        * Affine2::from_translation(-size / 2.0)
}

/// What a placed tile blocks, in shares of its own cell. It may reach into others.
pub struct Footprint {
    /// Closed outlines, which may cross themselves.
    regions: Vec<Vec<Vec2>>,
    /// It is only a line along the top of its cell, which is how platforms are usually drawn.
    is_platform: bool,
    slack: f32,
}

impl Footprint {
    pub fn new(drawn: &[Outline], placement: Affine2, cell: Vec2) -> Self {
        let slack = SLACK.min(MAX_SLACK_PIXELS / cell.max_element());
        let snap =
            |share: f32| if (share - share.round()).abs() < slack { share.round() + 0.0 } else { share };
        let (mut regions, mut all) = (Vec::new(), Vec::new());
        for outline in drawn {
            let exact: Vec<_> =
                outline.points().into_iter().map(|at| placement.transform_point2(at)).collect();
            let snapped: Vec<_> = exact.iter().map(|share| share.map(snap)).collect();
            let (min, max) = outlines::bounds(&snapped);
            all.extend([min, max]);
            match outline.form {
                Form::Line(_) if snapped.len() < 4 || snapped.first() != snapped.last() => {
                    regions.extend(bands(&snapped, cell))
                }
                Form::Ellipse(_) | Form::Capsule(_) => regions.push(exact),
                _ => regions.push(if (max - min).min_element() > 0.0 { snapped } else { exact }),
            }
        }
        Self { regions, is_platform: outlines::bounds(&all) == (Vec2::ZERO, Vec2::X), slack }
    }

    pub fn corners(&self) -> usize {
        self.regions.iter().map(Vec::len).sum()
    }

    /// The first and the last of the cells that it may reach, counted from its own.
    pub fn reach(&self) -> (IVec2, IVec2) {
        if self.is_platform {
            return (IVec2::ZERO, IVec2::ZERO);
        }
        let (min, max) = outlines::bounds(&self.regions.concat());
        let cell = |share: Vec2| share.clamp(Vec2::splat(-1e6), Vec2::splat(1e6)).floor().as_ivec2();
        (cell(min + 1e-3), cell(max - 1e-3))
    }

    /// The simplest shape of what it blocks in a cell, and false if that had to be made coarser.
    pub fn shape_in(&self, cell: IVec2) -> (TileShape, bool) {
        if self.is_platform {
            return (if cell == IVec2::ZERO { TileShape::OneWay } else { TileShape::Empty }, true);
        }
        let (mut polygons, mut is_exact) = (Vec::new(), true);
        for region in &self.regions {
            let moved: Vec<_> = region.iter().map(|point| point - cell.as_vec2()).collect();
            let within: Vec<_> =
                outlines::clip(&moved, CELL).into_iter().map(|at| Limits::TILE.round(at)).collect();
            polygons.extend(outlines::fill(&within, Limits::TILE).unwrap_or_else(|| {
                is_exact = false;
                outlines::valid_or_hull(&within, Limits::TILE).into_iter().collect()
            }));
        }
        is_exact &= polygons.len() <= Limits::TILE.polygons;
        let shape = outlines::simplest_tile_shape(polygons, self.slack);
        (shape, is_exact)
    }
}

/// A thin band below each segment of a line, or to the right of an upright one, within the cells that the line is in.
fn bands(line: &[Vec2], cell: Vec2) -> impl Iterator<Item = Vec<Vec2>> {
    let (min, max) = outlines::bounds(line);
    // A line along the far side of the tile's own cell belongs to that cell.
    let first = min.map(|share| if share == 1.0 { 0.0 } else { share.floor() });
    let cells = (first, max.ceil().max(first + 1.0));
    outlines::edges(line, false).map(move |[from, to]| {
        let normal = ((to - from) * cell).normalize_or_zero().perp();
        let down = if (normal.y, normal.x) < (0.0, 0.0) { -normal } else { normal } * LINE_THICKNESS / cell;
        let is_on_far_side = (0..2).any(|axis| from[axis] == cells.1[axis] && to[axis] == cells.1[axis]);
        let side = if is_on_far_side { -down } else { down };
        outlines::clip(&[from, to, to + side, from + side], cells)
    })
}
