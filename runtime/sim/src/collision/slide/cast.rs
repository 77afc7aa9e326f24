//! Casts and overlaps between a mover's convex pieces and the walls'.

use glam::Vec2;
use tickloft_physics::{Convex, Transform, separation, shape_cast};

use super::{Floor, Gait, Slide, skin};
use crate::collision::walls::Wall;
use crate::core::entity::Entity;
use crate::core::math::{Angle, MinMax, Rect};

/// A normal this close to an axis, as a sine, is taken to lie on it.
pub(super) const ON_AXIS: f32 = 1e-4;
/// A motion that heads into a surface by less than this share of its length runs along it.
const ALONG: f32 = 1e-5;
/// A wall that a mover is sunk into by more pixels than this lets it out in any direction.
pub(super) const SHALLOW: f32 = 1.0;
/// The solver rests bodies a little inside each other. So much overlap with one, in pixels, moves no character.
const BODY_SLOP: f32 = 0.5;

/// The most pairs of pieces that are tested for one mover in one pass. An ordinary step takes a few dozen.
const MOST_TESTS: u32 = 20_000;

/// Where a mover first meets a wall.
#[derive(Clone, Copy, Debug)]
pub(super) struct Meeting {
    /// Of the motion.
    pub share: f32,
    /// Out of the wall.
    pub normal: Vec2,
    pub wall: Wall,
}

/// How a mover is sunk into a wall.
#[derive(Clone, Copy, Debug)]
pub(super) struct Overlap {
    pub depth: f32,
    /// The shortest way out.
    pub normal: Vec2,
    pub wall: Wall,
}

impl Overlap {
    pub fn between(piece: &Convex, wall: Wall, own: &Convex, at: Transform) -> Self {
        let apart = separation(piece, Transform::IDENTITY, own, at);
        let depth = -apart.distance - if wall.yields { BODY_SLOP } else { 0.0 };
        Self { depth, normal: apart.normal, wall }
    }
}

impl Slide<'_> {
    /// Calls `found` with each piece of a wall that may stop the mover in an area.
    pub(super) fn each_piece(&self, area: Rect, mut found: impl FnMut(&Convex, Wall)) {
        self.each(area, |obstacle| found(&obstacle.to_convex(), Wall::of(obstacle)));
        self.each_shaped_piece(area, found);
    }

    /// The same for walls that are not upright.
    pub(super) fn each_shaped_piece(&self, area: Rect, mut found: impl FnMut(&Convex, Wall)) {
        self.walls.terrain.each_shaped(area, |piece| found(piece, Wall::default()));
        self.walls.each_shaped_solid(area, |solid| {
            if !self.ignore.contains(&solid.entity) {
                let share = if self.unmoved.contains(&solid.entity) { 0.0 } else { 1.0 };
                self.walls.each_piece_of(solid, share, area, |piece| found(piece, solid.wall()));
            }
        });
    }

    /// Whether the mover has used up its tests. It then goes no further in this step, and no solid comes closer to it.
    pub(super) fn is_spent(&self) -> bool {
        self.tests.get() > MOST_TESTS
    }

    pub(super) fn spend(&self) {
        self.tests.set(self.tests.get().saturating_add(1));
    }

    /// Calls `found` with each of the mover's pieces that may meet a piece of a wall, as its bounds go from `body` by `by`.
    pub(super) fn each_own(
        &self,
        body: Rect,
        by: Vec2,
        (piece, wall): (&Convex, Wall),
        mut found: impl FnMut(&Convex, Transform),
    ) {
        let mut found = |own: &Convex, at| {
            self.spend();
            found(own, at);
        };
        let (half, center) = (0.5 * body.size(), Transform::at(body.center()));
        match self.shape {
            Some(shape) => {
                let at = Transform::at(body.min - shape.bounds.min);
                let near = Rect::from(piece.bounds(Transform::IDENTITY)).grown(Vec2::splat(skin(body)));
                self.spend();
                shape.compound.each_near(near.swept(-by).moved(-at.position), |own| found(own, at));
            }
            None if self.round && !wall.upright => found(&Convex::circle(Vec2::ZERO, half.x), center),
            None => found(&Convex::rectangle(half), center),
        }
    }

    /// The gradient of the steepest floor.
    pub(super) fn steepest_floor(&self) -> f32 {
        let Gait::Walk { max_slope } = self.gait else { return 0.0 };
        let along = Angle::degrees(max_slope).direction();
        along.y / along.x
    }

    /// A surface with this normal, if the mover can stand on it.
    pub(super) fn floor_at(&self, normal: Vec2, wall: Wall) -> Option<Floor> {
        let gradient = if normal.x.abs() < ON_AXIS { 0.0 } else { -normal.x / normal.y };
        let is_slope_tile = wall.upright && wall.entity == Entity::NONE && self.gait != Gait::Glide;
        let steepest = match is_slope_tile {
            true => self.steepest_floor().at_least(self.walls.terrain.steepest_slope()),
            false => self.steepest_floor(),
        };
        let floor = Floor { gradient, one_way: wall.one_way, entity: wall.entity, span: [0.0; 2] };
        (normal.y < 0.0 && gradient.abs() <= steepest * 1.001).then_some(floor)
    }

    /// The first wall on a straight move.
    pub(super) fn cast(&self, body: Rect, by: Vec2) -> Option<Meeting> {
        let (skin, length) = (skin(body), by.length());
        if self.is_spent() {
            return Some(Meeting { share: 0.0, normal: -by.try_normalize()?, wall: Wall::default() });
        }
        let mut first: Option<(Meeting, u8)> = None;
        self.each_piece(body.swept(by).grown(Vec2::splat(skin)), |piece, wall| {
            if wall.one_way && self.dropping {
                return;
            }
            self.each_own(body, by, (piece, wall), |own, at| {
                let Some((share, normal)) = meet(piece, wall, own, at, by, skin) else { return };
                // Where pieces join, the mover meets several at once, and some by a corner that is hidden in the join.
                // A slanted face, or one on a polygon's outline, is the true surface there.
                let rank = u8::from(self.floor_at(normal, wall).is_some() && self.gait != Gait::Glide) << 3
                    | u8::from(piece.admits(normal)) << 2
                    | u8::from(normal.abs().min_element() > ON_AXIS) << 1
                    | u8::from(!wall.one_way);
                let met = (Meeting { share, normal, wall }, rank);
                first = Some(match first {
                    Some(best) if (share - best.0.share).abs() * length <= skin => {
                        let (chosen, rank) = if rank > best.1 { met } else { best };
                        (Meeting { share: share.at_most(best.0.share), ..chosen }, rank)
                    }
                    Some(best) if best.0.share < share => best,
                    _ => met,
                });
            });
        });
        first.map(|(meeting, _)| meeting)
    }

    /// The deepest overlap that `counts`. Taking it first keeps a mover from leaving a piece by one of its seams.
    pub(super) fn deepest(&self, body: Rect, counts: impl Fn(&Convex, Overlap) -> bool) -> Option<Overlap> {
        let mut deepest: Option<Overlap> = None;
        self.each_piece(body, |piece, wall| {
            self.each_own(body, Vec2::ZERO, (piece, wall), |own, at| {
                let overlap = Overlap::between(piece, wall, own, at);
                if overlap.depth > deepest.map_or(0.5 * skin(body), |best| best.depth)
                    && counts(piece, overlap)
                {
                    deepest = Some(overlap);
                }
            });
        });
        deepest
    }

    pub(super) fn each_shaped_overlap(&self, body: Rect, mut found: impl FnMut(Entity, Vec2)) {
        self.each_piece(body, |piece, wall| {
            self.each_own(body, Vec2::ZERO, (piece, wall), |own, at| {
                if !wall.one_way && Overlap::between(piece, wall, own, at).depth > skin(body) {
                    found(wall.entity, piece.centroid());
                }
            });
        });
    }
}

/// The share of a move at which one of the mover's pieces is stopped by one of a wall's, and the normal there.
fn meet(piece: &Convex, wall: Wall, own: &Convex, at: Transform, by: Vec2, skin: f32) -> Option<(f32, Vec2)> {
    let hit = shape_cast(piece, Transform::IDENTITY, own, at, by, skin)?;
    let mut normal = hit.normal;
    if normal == Vec2::ZERO {
        let overlap = Overlap::between(piece, wall, own, at);
        normal =
            Some(overlap.normal).filter(|_| !wall.one_way && (wall.yields || overlap.depth <= SHALLOW))?;
    } else if piece.radius() + own.radius() == 0.0 {
        // Where corner meets corner, as at the foot of a ramp, either face could be blamed. The one that it would sink
        // into less, a little further on, is the one that it can slide along.
        let heading = by.normalize_or_zero();
        let further = Transform::at(at.position + by * hit.fraction + heading * 4.0 * skin);
        let apart = separation(piece, Transform::IDENTITY, own, further);
        if apart.distance < 0.0 && apart.normal.dot(heading) < -0.01 && piece.admits(apart.normal) {
            normal = apart.normal;
        }
    }
    let (mut share, closing) = (hit.fraction, -normal.dot(by));
    // Square on to a level or an upright face, the gap is a plain difference, so the mover rests exactly on it.
    if normal.x * normal.y == 0.0 && normal.perp_dot(by) == 0.0 && closing > 0.0 {
        let gap = (at.position + own.support(-normal) - piece.support(normal)).dot(normal)
            - own.radius()
            - piece.radius();
        if (gap - share * closing).abs() < 0.25 * skin {
            share = (gap / closing).at_least(-1.0).at_most(1.0);
        }
    }
    (closing > ALONG * by.length() && wall.blocks(piece, normal)).then_some((share, normal))
}
