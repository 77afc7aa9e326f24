//! The solid tiles as the rigid-body solver meets them: one-sided edges that know their neighbours.
//!
//! Where two tiles lie against each other there is no edge, so nothing can catch on a seam. That goes for tiles of
//! several maps too, if their cells line up. Nothing is stored, so a map may have any size and be edited freely.

use glam::{IVec2, Vec2};
use tickloft_physics::Aabb;
use tickloft_physics::dynamics::{self, TerrainEdge};
use tickloft_shared::pack::{Art, TileMap};

use super::terrain::{Terrain, cells_under};
use crate::core::math::{MinMax, Rect};

/// Points that are nearer than this share of a cell are the same.
const NEAR: f32 = 1e-3;

/// The most maps whose tiles hide each other's edges at one place.
const MOST_MAPS: usize = 8;

/// What a one-way tile hides of the side of a solid one, so that a body slides from the one onto the other.
const LIP: [Vec2; 4] = [Vec2::ZERO, Vec2::X, Vec2::new(1.0, 0.125), Vec2::new(0.0, 0.125)];

/// The most cells through which a buried body is moved out.
const DEEPEST: u32 = 32;

#[derive(Clone, Copy)]
pub(crate) struct TileEdges<'a> {
    pub terrain: &'a Terrain,
    pub art: &'a Art,
}

/// From the first point to the second, in shares of a cell. The solid is on the right, as seen on screen.
pub(super) type Edge = [Vec2; 2];

pub(super) fn edges_of(outline: &[Vec2]) -> impl Iterator<Item = Edge> {
    (0..outline.len()).map(|at| [outline[at], outline[(at + 1) % outline.len()]])
}

/// How far along an edge a point is, from 0 to 1, if it is on that edge's line.
fn along([a, b]: Edge, point: Vec2) -> Option<f32> {
    let (way, to) = (b - a, point - a);
    let (off, squared) = (way.perp_dot(to), way.length_squared());
    (squared > 0.0 && off * off <= NEAR * NEAR * squared).then(|| way.dot(to) / squared)
}

/// Along each axis, -1 or 1 if a point is on that border of its cell.
fn border(point: Vec2) -> IVec2 {
    IVec2::from(point.cmpge(Vec2::splat(1.0 - NEAR))) - IVec2::from(point.cmple(Vec2::splat(NEAR)))
}

/// One map, with those near it that share its grid.
pub(super) struct SharedGrid<'a> {
    terrain: &'a Terrain,
    /// Each map, and what to add to a cell of the first to have the same cell of it.
    maps: [(usize, IVec2); MOST_MAPS],
    count: usize,
    /// It leaves out what light passes through.
    opaque: bool,
}

impl<'a> SharedGrid<'a> {
    pub fn new(terrain: &'a Terrain, (index, map): (usize, &TileMap), area: Rect, opaque: bool) -> Self {
        let mut grid = Self { terrain, maps: [(index, IVec2::ZERO); MOST_MAPS], count: 1, opaque };
        let alike = |(own, other): &(usize, &TileMap)| {
            *own != index && other.cell_size == map.cell_size && (!opaque || other.drawing.shadows)
        };
        for (index, other) in terrain.solid_maps().filter(alike) {
            let cells = (map.offset - other.offset) / map.cell_size;
            let (first, end) = cells_under(other, area.grown(2.0 * map.cell_size));
            let lines_up = (cells - cells.round()).abs().max_element() <= NEAR;
            if lines_up && first.cmplt(end).all() && grid.count < MOST_MAPS {
                grid.maps[grid.count] = (index, cells.round().as_ivec2());
                grid.count += 1;
            }
        }
        grid
    }

    /// Calls `found` with each outline in a cell, and whether it is a one-way tile's.
    fn each_outline(&self, cell: IVec2, mut found: impl FnMut(&[Vec2], bool)) {
        for &(map, offset) in &self.maps[..self.count] {
            for outline in self.terrain.outlines(map, cell + offset) {
                let one_way = self.terrain.is_one_way(map, cell + offset);
                if !(one_way && self.opaque) {
                    found(outline, one_way);
                }
            }
        }
    }

    /// Calls `found` with each part of an edge that no other outline lies against.
    pub fn each_exposed(&self, cell: IVec2, edge @ [a, b]: Edge, mut found: impl FnMut(Edge)) {
        let across = IVec2::select(border(a).cmpeq(border(b)), border(a), IVec2::ZERO);
        let near = NEAR / a.distance(b).at_least(NEAR);
        let mut done = 0.0;
        while done < 1.0 - near {
            // Where the cover that `done` is in ends, and where the next one begins.
            let (mut covered, mut next) = (done, 1.0f32);
            for step in [IVec2::ZERO, across].into_iter().take(1 + usize::from(across != IVec2::ZERO)) {
                self.each_outline(cell + step, |outline, one_way| {
                    if one_way && step.x == 0 {
                        return;
                    }
                    for other in edges_of(if one_way { &LIP } else { outline }) {
                        // An edge that lies against this one runs the other way.
                        let [end, start] = other.map(|point| along(edge, point + step.as_vec2()));
                        match start.zip(end).filter(|(start, end)| start < end) {
                            Some((start, end)) if start <= done + near => covered = covered.at_least(end),
                            Some((start, _)) => next = next.at_most(start),
                            None => {}
                        }
                    }
                });
            }
            if covered > done {
                done = covered;
            } else {
                found([a.lerp(b, done), a.lerp(b, next)]);
                done = next;
            }
        }
    }

    /// The far end of the exposed edge that goes on from one `end` of an edge: 0 for its start, or 1.
    fn neighbour(&self, cell: IVec2, edge: Edge, end: usize) -> Option<Vec2> {
        let (corner, way) = (edge[end], edge[1] - edge[0]);
        let (first, last) = (border(corner).min(IVec2::ZERO), border(corner).max(IVec2::ZERO));
        let mut best: Option<(f32, Vec2)> = None;
        for step in (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| IVec2::new(x, y))) {
            let corner = corner - step.as_vec2();
            self.each_outline(cell + step, |outline, one_way| {
                let blocking = edges_of(outline).filter(|&other| !one_way || is_top(edge) && is_top(other));
                for other in blocking.filter(|&other| along(other, corner).is_some()) {
                    self.each_exposed(cell + step, other, |part| {
                        // Where tiles meet only at their corners, the hollow turn is the one that a body can reach.
                        let turn = way.perp_dot((part[end] - corner).normalize_or_zero());
                        let joins = part[1 - end].abs_diff_eq(corner, 2.0 * NEAR);
                        if joins && best.is_none_or(|(least, _)| turn < least) {
                            best = Some((turn, part[end] + step.as_vec2()));
                        }
                    });
                }
            });
        }
        best.map(|(_, point)| point)
    }
}

fn is_top([a, b]: Edge) -> bool {
    b.x > a.x
}

impl dynamics::Terrain for TileEdges<'_> {
    fn edges(&self, bounds: Aabb, found: &mut dyn FnMut(TerrainEdge)) {
        let area = Rect::from(bounds).moved(-self.terrain.shift());
        for (index, map) in self.terrain.solid_maps() {
            let (first, end) = cells_under(map, area);
            let mut grid = None;
            for at in (first.y..end.y).flat_map(|y| (first.x..end.x).map(move |x| glam::uvec2(x, y))) {
                let (cell, Some(tile)) = (at.as_ivec2(), self.terrain.cell(index, at).tile()) else {
                    continue;
                };
                let grid =
                    grid.get_or_insert_with(|| SharedGrid::new(self.terrain, (index, map), area, false));
                let tile = &self.art.tile_sets[map.tile_set.index()].tiles[tile];
                let (one_way, origin) = (self.terrain.is_one_way(index, cell), self.terrain.corner(map));
                let place = |share: Vec2| origin + (cell.as_vec2() + share) * map.cell_size;
                // A side of a map has at most 14 bits, which leaves 20 for the edges of one cell.
                let mut key = (index as u64) << 48 | u64::from(at.y) << 34 | u64::from(at.x) << 20;
                for edge in self.terrain.outlines(index, cell).iter().flat_map(|outline| edges_of(outline)) {
                    if one_way && !is_top(edge) {
                        continue;
                    }
                    grid.each_exposed(cell, edge, |part| {
                        let [a, b] = part.map(place);
                        key += 1;
                        if Aabb::of_points(&[a, b]).overlaps(bounds) {
                            let [before, after] =
                                [0, 1].map(|end| grid.neighbour(cell, part, end).map(place));
                            let (friction, bounce) = (tile.friction, tile.bounce);
                            found(TerrainEdge { key, before, a, b, after, friction, bounce, one_way });
                        }
                    });
                }
            }
        }
    }
}

impl TileEdges<'_> {
    /// The cell size of a map that has a point inside one of its tiles. One-way tiles have no inside.
    pub fn burying(self, point: Vec2) -> Option<Vec2> {
        self.burying_in(point, |_| true)
    }

    /// As [`Self::burying`], among the maps that are `wanted`.
    pub fn burying_in(self, point: Vec2, wanted: fn(&TileMap) -> bool) -> Option<Vec2> {
        self.terrain.solid_maps().filter(|(_, map)| wanted(map)).find_map(|(index, map)| {
            let cell = self.terrain.cell_at(index, point)?.as_ivec2();
            let share = (point - self.terrain.corner(map)) / map.cell_size - cell.as_vec2();
            // A line to the right from a point inside an outline crosses it an odd number of times.
            let crosses = |&[a, b]: &Edge| {
                (a.y > share.y) != (b.y > share.y) && (b - a).perp_dot(share - a) * (b.y - a.y) > 0.0
            };
            let holds = |outline: &Vec<Vec2>| edges_of(outline).filter(crosses).count() % 2 == 1;
            (self.terrain.outlines(index, cell).iter().any(holds) && !self.terrain.is_one_way(index, cell))
                .then_some(map.cell_size)
        })
    }

    /// For a point inside the tiles: the nearest point of their surface, and the normal there.
    pub fn way_out(self, point: Vec2) -> Option<(Vec2, Vec2)> {
        let cell = self.burying(point)?.max_element();
        (0..=DEEPEST.ilog2()).find_map(|doublings| {
            let reach = cell * (1 << doublings) as f32;
            let mut best: Option<(f32, Vec2, Vec2)> = None;
            dynamics::Terrain::edges(&self, Aabb::around(point, Vec2::splat(reach)), &mut |edge| {
                let Some(way) = (edge.b - edge.a).try_normalize().filter(|_| !edge.one_way) else { return };
                let nearest =
                    edge.a + way * (point - edge.a).dot(way).at_least(0.0).at_most(edge.a.distance(edge.b));
                // What is in the middle of a floor belongs on top of it.
                let cost = nearest.distance(point) - 0.25 * cell * way.x;
                if best.is_none_or(|(least, ..)| cost < least) {
                    best = Some((cost, nearest, -way.perp()));
                }
            });
            best.map(|(_, nearest, normal)| (nearest, normal))
        })
    }
}
