//! Everything that stops a mover: solid tiles, `Solid` entities of any shape and, for characters, rigid bodies.

use glam::Vec2;
use tickloft_physics::{Convex, Hit, Rotation, Transform, overlap, ray_cast, shape_cast};
use tickloft_shared::ids::CollisionLayers;

use super::Compound;
use super::grid::Grid;
use super::obstacle::Obstacle;
use super::terrain::Terrain;
use crate::core::entity::Entity;
use crate::core::math::{MinMax, Rect};

/// A one-way wall blocks only where its normal has at least this much of up: on faces within 75° of level.
const ONE_WAY_UP: f32 = 0.25;

/// Finds the shapes of an entity's collider.
pub(crate) trait Compounds {
    fn compound_of(&self, entity: Entity) -> Option<Compound<'_>>;
}

/// A `Solid` entity that is not upright, or a rigid body.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ShapedSolid {
    pub entity: Entity,
    /// At the end of the step.
    pub at: Transform,
    /// In this step, in pixels and in radians.
    pub moved: Vec2,
    pub turned: f32,
    pub one_way: bool,
    /// It is a dynamic body, which gives way and never crushes.
    pub yields: bool,
    /// It is a rigid body that passes through colliders on these layers.
    pub ignores: CollisionLayers,
}

impl ShapedSolid {
    pub fn is_moving(&self) -> bool {
        self.moved != Vec2::ZERO || self.turned != 0.0
    }

    /// Where it was when it had made this share of the step's move.
    pub fn at_share(&self, share: f32) -> Transform {
        let back = self.turned * (share - 1.0);
        let rotation =
            if back == 0.0 { self.at.rotation } else { self.at.rotation * Rotation::from_angle(back) };
        Transform::new(self.at.position + self.moved * (share - 1.0), rotation)
    }

    /// The farthest that turning has taken any point of an area in this step.
    pub fn swing(&self, area: Rect) -> f32 {
        let arm = (area.min - self.at.position).abs().max((area.max - self.at.position).abs());
        arm.length() * self.turned.abs()
    }

    /// All that it has covered in this step, given its bounds now.
    pub fn swept(&self, bounds: Rect) -> Rect {
        bounds.grown(Vec2::splat(self.swing(bounds))).swept(-self.moved)
    }

    pub fn wall(&self) -> Wall {
        Wall { entity: self.entity, one_way: self.one_way, yields: self.yields, ..Wall::default() }
    }
}

/// What a convex piece belongs to.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Wall {
    /// None for a tile.
    pub entity: Entity,
    pub one_way: bool,
    pub yields: bool,
    /// It is an [`Obstacle`], whose top is a floor however steep.
    pub upright: bool,
}

impl Wall {
    pub fn of(obstacle: &Obstacle) -> Self {
        Self { entity: obstacle.entity, one_way: obstacle.one_way, yields: false, upright: true }
    }

    /// Whether one of its pieces stops what meets it with this normal. A one-way wall's pieces are passed through from
    /// the side and from below, so their seams must not catch anything.
    pub fn blocks(self, piece: &Convex, normal: Vec2) -> bool {
        !self.one_way || normal.y < -ONE_WAY_UP && piece.admits(normal)
    }
}

/// Merely touching is no overlap.
pub(crate) fn overlaps_box(piece: &Convex, area: Rect) -> bool {
    overlap(piece, Transform::IDENTITY, &Convex::rectangle(0.5 * area.size()), Transform::at(area.center()))
}

#[derive(Clone, Copy)]
pub(crate) struct Walls<'a> {
    pub terrain: &'a Terrain,
    /// `Solid` entities that are upright, and the others.
    pub solids: &'a Grid<Obstacle>,
    pub shaped: &'a Grid<ShapedSolid>,
    /// For a character: the rigid bodies, and its own layers.
    pub bodies: Option<(&'a Grid<ShapedSolid>, CollisionLayers)>,
    pub compounds: &'a dyn Compounds,
}

impl Walls<'_> {
    pub fn is_empty(&self) -> bool {
        self.terrain.is_empty() && self.solids.is_empty() && !self.has_shapes()
    }

    /// False if every wall is an [`Obstacle`].
    #[inline]
    pub fn has_shapes(&self) -> bool {
        self.terrain.has_shapes() || !self.shaped.is_empty() || self.bodies.is_some()
    }

    /// Whether any upright wall may meet `area`.
    pub fn any(&self, area: Rect) -> bool {
        let mut any = false;
        self.terrain.each(area, |_| any = true);
        self.solids.each(area, |_| any = true);
        any
    }

    /// Whether any wall that is not upright may meet `area`. With `slopes`, `Slope` tiles count.
    #[inline]
    pub fn any_shaped(&self, area: Rect, slopes: bool) -> bool {
        self.terrain.any_shaped(area, slopes) || self.has_shapes() && self.any_shaped_solid(area)
    }

    fn any_shaped_solid(&self, area: Rect) -> bool {
        let mut any = false;
        self.each_shaped_solid(area, |solid| {
            if !any {
                any = solid.is_moving();
                self.each_piece_of(solid, 1.0, area, |_| any = true);
            }
        });
        any
    }

    pub fn each_shaped_solid(&self, area: Rect, mut found: impl FnMut(&ShapedSolid)) {
        self.shaped.each(area, &mut found);
        if let Some((bodies, layers)) = self.bodies {
            bodies.each(area, |body| {
                if !body.ignores.meets(layers) {
                    found(body);
                }
            });
        }
    }

    /// Calls `found` with the pieces of a solid that may meet `area`, at a share of the step's move.
    pub fn each_piece_of(&self, solid: &ShapedSolid, share: f32, area: Rect, found: impl FnMut(&Convex)) {
        if let Some(mut compound) = self.compounds.compound_of(solid.entity) {
            compound.at = solid.at_share(share);
            compound.each_near(area, found);
        }
    }

    /// The first wall on a line, other than `but`: the share of `travel`, the normal and the entity, which is none for a
    /// tile.
    pub fn ray(&self, from: Vec2, travel: Vec2, but: Entity) -> Option<(f32, Vec2, Entity)> {
        let (area, mut first) = (Rect::point(from).swept(travel), None::<(f32, Vec2, Entity)>);
        let mut offer = |hit: Option<(f32, Vec2)>, entity| {
            if let Some((share, normal)) = hit.filter(|hit| first.is_none_or(|best| hit.0 < best.0))
                && (entity == Entity::NONE || entity != but)
            {
                first = Some((share, normal, entity));
            }
        };
        self.solids.each(area, |solid| offer(solid.entry(from, travel), solid.entity));
        self.each_shaped_solid(area, |solid| {
            self.each_piece_of(solid, 1.0, area, |piece| {
                let hit = ray_cast(piece, Transform::IDENTITY, from, travel);
                let hit = hit.filter(|hit| solid.wall().blocks(piece, hit.normal));
                offer(hit.map(|hit| (hit.fraction, hit.normal)), solid.entity);
            });
        });
        offer(self.terrain.entry(from, travel), Entity::NONE);
        first
    }

    /// The first wall, other than `but`, that a shape meets as it slides. It may begin `graze` deep in one.
    pub fn cast(
        &self,
        shape: &Convex,
        from: Transform,
        translation: Vec2,
        graze: f32,
        but: Entity,
    ) -> Option<(Hit, Entity)> {
        let (bounds, mut first) = (Rect::from(shape.bounds(from)), None::<(Hit, Entity)>);
        // A few cells at a time, so that a long diagonal does not search its whole box.
        let cell = self.terrain.grid().map_or(f32::INFINITY, |map| map.cell_size.min_element());
        let stride = (4.0 * cell).at_least(bounds.size().max_element());
        let legs = ((translation.abs().max_element() / stride) as u32).clamp(1, 1 << 12);
        for leg in 0..legs {
            let [start, end] = [leg, leg + 1].map(|leg| leg as f32 / legs as f32);
            let area = bounds.moved(translation * start).union(bounds.moved(translation * end));
            let mut offer = |piece: &Convex, wall: Wall| {
                if let Some(hit) = shape_cast(piece, Transform::IDENTITY, shape, from, translation, graze)
                    && (wall.entity == Entity::NONE || wall.entity != but)
                    && wall.blocks(piece, hit.normal)
                    && first.is_none_or(|(best, _)| hit.fraction < best.fraction)
                {
                    first = Some((hit, wall.entity));
                }
            };
            self.terrain.each(area, |tile| offer(&tile.to_convex(), Wall::of(tile)));
            self.terrain.each_shaped(area, |piece| offer(piece, Wall::default()));
            self.solids.each(area, |solid| offer(&solid.to_convex(), Wall::of(solid)));
            self.each_shaped_solid(area, |solid| {
                self.each_piece_of(solid, 1.0, area, |piece| offer(piece, solid.wall()));
            });
            if first.is_some_and(|(hit, _)| hit.fraction <= end) {
                break;
            }
        }
        first
    }
}
