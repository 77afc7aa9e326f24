//! The places at which a chaser of one size can stand, and what keeps it from them.

use std::ops::ControlFlow;

use glam::{IVec2, Vec2};
use tickloft_physics::{Convex, Transform, shape_cast};
use tickloft_shared::ids::Tags;

use crate::collision::skin;
use crate::collision::terrain::{CELL_MARGIN, Terrain};
use crate::collision::walls::{Walls, overlaps_box};
use crate::core::entity::Entity;
use crate::core::math::Rect;

/// How far a field reaches from a target, in cells: on tiles, and in a scene that has none, whose cells are smaller.
const REACH_ON_TILES: i32 = 64;
const REACH_WITHOUT_TILES: i32 = 128;
/// Without tiles, a cell has this many pixels a side, doubled until the chaser is at most four cells across.
const LEAST_CELL: f32 = 8.0;
/// Bounds the cost of asking whether a chaser fits.
const MOST_QUARTERS: f32 = 256.0;

/// What chasers that share a field have in common.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct FlowKey {
    pub target: Tags,
    cell: Vec2,
    /// The chaser's size in quarters of a cell, rounded up.
    quarters: IVec2,
}

impl FlowKey {
    /// Without `exact`, the only walls are whole tiles, so sizes within one cell are all alike.
    pub fn new(target: Tags, size: Vec2, terrain: &Terrain, exact: bool) -> Self {
        let cell = terrain.grid().map(|map| map.cell_size).unwrap_or_else(|| {
            let doublings = (size.max_element() / (4.0 * LEAST_CELL)).ceil() as u16;
            Vec2::splat(LEAST_CELL * u32::from(doublings).next_power_of_two() as f32)
        });
        // Rounding must not take a chaser of just one cell for a wider one.
        let quarters =
            (4.0 * size / cell - 0.004).ceil().clamp(Vec2::ONE, Vec2::splat(MOST_QUARTERS)).as_ivec2();
        Self { target, cell, quarters: if exact { quarters } else { (quarters + 3) & !3 } }
    }

    fn size(self) -> Vec2 {
        0.25 * self.quarters.as_vec2() * self.cell
    }

    /// How different in size two are, or `None` if their targets differ.
    pub(super) fn unlike(self, other: Self) -> Option<u32> {
        (self.target == other.target).then(|| (self.size() - other.size()).abs().element_sum().to_bits())
    }
}

/// A node is a block of whole cells that holds the chaser, and is named by its top left one.
#[derive(Clone, Copy)]
pub(super) struct Lattice {
    pub key: FlowKey,
    origin: Vec2,
    /// The cells in a node.
    pub span: IVec2,
    pub reach: i32,
}

impl Lattice {
    pub fn new(key: FlowKey, terrain: &Terrain) -> Self {
        let (origin, reach) = terrain
            .grid()
            .map_or((terrain.shift(), REACH_WITHOUT_TILES), |map| (terrain.corner(map), REACH_ON_TILES));
        Self { key, origin, span: (key.quarters + 3) / 4, reach }
    }

    /// The node whose middle is nearest to a point.
    pub fn node_at(self, point: Vec2) -> IVec2 {
        let cells = (point - self.origin) / self.key.cell - 0.5 * (self.span - 1).as_vec2();
        cells.floor().clamp(Vec2::splat(-1e8), Vec2::splat(1e8)).as_ivec2()
    }

    pub fn center(self, node: IVec2) -> Vec2 {
        self.origin + (node.as_vec2() + 0.5 * self.span.as_vec2()) * self.key.cell
    }

    /// The chaser's box at a node, less what counts as touching.
    pub fn body(self, node: IVec2) -> Rect {
        let body = Rect::around(self.center(node), 0.5 * self.key.size());
        body.shrunk(Vec2::splat(skin(body)))
    }

    /// A node's cells, less their margin.
    pub fn cells(self, node: IVec2) -> Rect {
        Rect::around(self.center(node), self.key.cell * (0.5 * self.span.as_vec2() - CELL_MARGIN))
    }

    /// Those of a node's cells that it has gained by a straight step.
    pub fn leading_cells(self, node: IVec2, step: IVec2) -> Rect {
        let (cells, kept) = (self.cells(node), ((self.span - 1) * step).as_vec2() * self.key.cell);
        Rect { min: cells.min + kept.max(Vec2::ZERO), max: cells.max + kept.min(Vec2::ZERO) }
    }
}

/// The walls that need not fill whole cells, and are taken as they are: `Solid` entities, polygons and turned slopes.
#[derive(Clone, Copy)]
pub(crate) struct Barriers<'a> {
    pub walls: Walls<'a>,
    /// Whether a `Solid` entity is in a chaser's way.
    pub counts: &'a dyn Fn(Entity) -> bool,
}

impl Barriers<'_> {
    fn each_shaped(&self, area: Rect, mut found: impl FnMut(&Convex)) {
        self.walls.terrain.each_shaped(area, &mut found);
        self.walls.shaped.each(area, |solid| {
            if !solid.one_way && (self.counts)(solid.entity) {
                self.walls.each_piece_of(solid, 1.0, area, &mut found);
            }
        });
    }

    #[inline]
    pub(super) fn meet(&self, area: Rect) -> bool {
        let upright = self.walls.solids.search(area, |_, solid| {
            let blocks = !solid.one_way && solid.rect.meets(area) && (self.counts)(solid.entity);
            if blocks { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        let mut blocked = upright.is_break();
        if !blocked && self.walls.has_shapes() {
            self.each_shaped(area, |piece| blocked = blocked || overlaps_box(piece, area));
        }
        blocked
    }

    /// Whether a box cannot go straight to where its middle is at `to`.
    pub(super) fn stop(&self, body: Rect, to: Vec2) -> bool {
        let (by, mut stopped) = (to - body.center(), false);
        let mut meet = |piece: &Convex| {
            let (own, at) = (Convex::rectangle(0.5 * body.size()), Transform::at(body.center()));
            let hit = shape_cast(piece, Transform::IDENTITY, &own, at, by, 2.0 * skin(body));
            stopped |= hit.is_some_and(|hit| hit.normal != Vec2::ZERO);
        };
        self.walls.solids.each(body.swept(by), |solid| {
            if !solid.one_way && (self.counts)(solid.entity) {
                meet(&solid.to_convex());
            }
        });
        self.each_shaped(body.swept(by), meet);
        stopped
    }

    /// Whether an area is outside every solid map and free of barriers, so that a chaser can go straight across it.
    pub fn is_open_ground(&self, area: Rect) -> bool {
        let terrain = self.walls.terrain;
        let on_a_map = terrain.solid_maps().any(|(_, map)| {
            Rect::point(terrain.corner(map)).swept(map.cells.size().as_vec2() * map.cell_size).meets(area)
        });
        !on_a_map && !self.meet(area)
    }
}
