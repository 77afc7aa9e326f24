//! The edges that throw shadows in a part of the world: those of tiles, which are joined up and kept from frame to
//! frame, and then those of entities.

use glam::Vec2;
use tickloft_physics::Convex;

use super::sources::Source;
use crate::collision::{CompoundHandle, TileEdges};
use crate::core::entity::Entity;
use crate::core::math::{Angle, MinMax, Rect};
use crate::scene::World;
use crate::scene::entities::Table;

/// Tiles are read this much further than they are needed, so that a moving view seldom has to read them again.
const SPARE: f32 = 64.0;
/// How far back the edge that a new one continues is looked for. A cell's other sides come between the two.
const LOOK_BACK: usize = 6;
/// How far outside a wall the rays of a light that is in it start.
const CLEARANCE: f32 = 2.0;

/// The solid is on its right, as seen on screen.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub a: Vec2,
    pub b: Vec2,
    /// None for a tile's.
    pub owner: Entity,
    /// It is a chain's, with no solid on either side.
    pub is_two_sided: bool,
}

impl Edge {
    pub fn bounds(&self) -> Rect {
        Rect { min: self.a.min(self.b), max: self.a.max(self.b) }
    }

    /// Shorter at each end, which keeps a point on it clear of the other wall of a corner.
    fn inset(&self, by: f32) -> Self {
        let step = (0.25 * (self.b - self.a)).clamp_length_max(by);
        Self { a: self.a + step, b: self.b - step, ..*self }
    }

    pub fn nearest(&self, to: Vec2) -> Vec2 {
        let way = self.b - self.a;
        self.a + way * ((to - self.a).dot(way) / way.length_squared()).at_least(0.0).at_most(1.0)
    }
}

/// What the tiles' edges were read for, and how many there were.
#[derive(Clone, Copy)]
struct Kept {
    area: Rect,
    /// The revision of the edits, the world's shift and the budget.
    key: (u32, Vec2, usize),
    len: usize,
    refused: usize,
}

pub(super) struct Edges {
    all: Vec<Edge>,
    kept: Option<Kept>,
    most: usize,
    refused: usize,
}

impl Edges {
    pub fn new(capacity: usize) -> Self {
        Self { all: Vec::with_capacity(capacity), kept: None, most: capacity, refused: 0 }
    }

    pub fn all(&self) -> &[Edge] {
        &self.all
    }

    pub fn outdate(&mut self) {
        self.kept = None;
    }

    /// Finds at most `most` of those in `area`, and gives how many there are.
    pub fn find(&mut self, world: &World, area: Rect, blend: f32, most: usize) -> usize {
        let terrain = &world.state.terrain;
        let key = (terrain.edits.revision(), terrain.shift(), most);
        self.most = most;
        match self.kept.filter(|kept| kept.key == key && kept.area.union(area) == kept.area) {
            Some(Kept { len, refused, .. }) => {
                self.all.truncate(len);
                self.refused = refused;
            }
            None => {
                self.all.clear();
                self.refused = 0;
                let area = area.grown(Vec2::splat(SPARE));
                if !terrain.each_opaque_edge(area, |[a, b]| self.join(a, b)) {
                    self.refused += most + 1;
                }
                self.kept = Some(Kept { area, key, len: self.all.len(), refused: self.refused });
            }
        }
        for table in
            world.tables.iter().filter(|it| it.prefab.solid.exists() || it.prefab.shadow_caster.exists())
        {
            (0..table.len()).for_each(|row| self.add_entity(table, row, area, blend));
        }
        self.all.len() + self.refused
    }

    fn add(&mut self, edge: Edge) {
        if self.all.len() == self.most {
            self.refused += 1;
        } else if edge.a != edge.b {
            self.all.push(edge);
        }
    }

    /// Adds a tile's edge, or lengthens one that it continues.
    fn join(&mut self, a: Vec2, b: Vec2) {
        for known in self.all.iter_mut().rev().take(LOOK_BACK) {
            let (own, new) = (known.b - known.a, b - a);
            if own.perp_dot(new) == 0.0 && own.dot(new) > 0.0 && (known.b == a || known.a == b) {
                return if known.b == a { known.b = b } else { known.a = a };
            }
        }
        self.add(Edge { a, b, owner: Entity::NONE, is_two_sided: false });
    }

    fn add_entity(&mut self, table: &Table, row: usize, area: Rect, blend: f32) {
        let prefab = table.prefab;
        let as_solid =
            || table.fields(&prefab.solid, row).filter(|it| it.shadows && !it.one_way).map(|_| 1.0);
        let scale = table.fields(&prefab.shadow_caster, row).map(|caster| caster.scale).or_else(as_solid);
        let (Some(scale), Some(collider)) = (scale, table.fields(&prefab.collider, row)) else { return };
        let bounds = table.outline(&collider, row).bounds();
        if scale <= 1.0 && !bounds.swept(-table.moved(row)).meets(area) {
            return;
        }
        let mut pose = table.blended_pose(row, blend);
        // It shrinks towards the collider's own middle, and not the entity's.
        pose.position = pose.point(collider.offset * (1.0 - scale));
        pose.scale *= scale;
        let handle = CompoundHandle::new(&collider, prefab.rigid_body.exists(), pose, table.variant(row));
        prefab.compound(handle).each_near(area, |piece| self.add_piece(piece, table.entity(row)));
    }

    fn add_piece(&mut self, piece: &Convex, owner: Entity) {
        let (points, radius, is_two_sided) = (piece.points(), piece.radius(), piece.is_segment());
        let mut add = |a, b| self.add(Edge { a, b, owner, is_two_sided });
        if is_two_sided {
            return add(points[0], points[1]);
        }
        if radius == 0.0 {
            let outer = (0..points.len()).filter(|&edge| !piece.is_seam(edge));
            return outer.for_each(|edge| add(points[edge], points[(edge + 1) % points.len()]));
        }
        // A circle or a capsule. The steps start from a normal, so a capsule's straight sides are kept.
        let (steps, first) = (
            if radius > 24.0 { 32 } else { 16 },
            piece.normals().first().map_or(Angle::ZERO, |&it| Angle::of(it)),
        );
        let turn = |halves: u32| (first + Angle(halves.wrapping_mul(Angle::HALF.0 / steps))).direction();
        let rim = |step: u32, core: Vec2| core + turn(2 * step) * radius;
        for step in 0..steps {
            let [core, next] = [1, 3].map(|half| piece.support(turn(2 * step + half)));
            add(rim(step, core), rim(step + 1, core));
            if next != core {
                add(rim(step + 1, core), rim(step + 1, next));
            }
        }
    }

    /// From a light to where its rays start: just outside the nearest face, if it is in a tile or hard against one.
    pub fn way_out(&self, world: &World, source: &Source) -> Vec2 {
        let (at, tiles) =
            (source.light.position, TileEdges { terrain: &world.state.terrain, art: &world.level.pack.art });
        let is_inside = tiles.burying_in(at, |map| map.drawing.shadows).is_some();
        let facing = Vec2::new(libm::cosf(source.light.heading), libm::sinf(source.light.heading));
        let mut best = (if is_inside { source.light.radius } else { CLEARANCE }, Vec2::ZERO);
        for edge in &self.all[..self.kept.map_or(0, |kept| kept.len)] {
            let to = edge.nearest(at) - at;
            if to.abs().max_element() > best.0 + 1.0 {
                continue;
            }
            let outwards = -(edge.b - edge.a).perp().normalize_or_zero();
            // In the very middle of a wall it prefers the lower face, which a view from above shows, and then its front.
            let bias = if is_inside { outwards.dot(0.5 * Vec2::Y + 0.25 * facing) } else { 0.0 };
            if to.length() - bias < best.0 {
                let from_face = || edge.inset(CLEARANCE).nearest(at) - at + outwards * CLEARANCE;
                let away = (-to).try_normalize().filter(|_| !is_inside);
                best = (to.length() - bias, away.map_or_else(from_face, |away| to + away * CLEARANCE));
            }
        }
        best.1
    }
}
