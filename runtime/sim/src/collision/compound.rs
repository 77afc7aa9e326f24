//! Any collider, as convex pieces and chain segments. It is the general form of what an [`Outline`] is the fast path for.

use std::ops::ControlFlow;

use glam::Vec2;
use tickloft_physics::{Convex, Hit, Rotation, Transform, overlap, ray_cast, shape_cast};
use tickloft_shared::game::{Collider, Shape};
use tickloft_shared::pack::Pack;

use super::outline::Outline;
use super::part::{Part, PlacedPart, Primitive};
use super::pieces::PieceTree;
use crate::core::math::{MinMax, Rect};
use crate::core::pose::Pose;

/// All of a collider that cannot be written in play, made ready at load.
pub(crate) struct ColliderPieces {
    /// Of its own `shape`.
    first: PieceTree,
    more: Vec<(Part, PieceTree)>,
}

static NO_PIECES: ColliderPieces = ColliderPieces { first: PieceTree::EMPTY, more: Vec::new() };

impl ColliderPieces {
    pub fn new(collider: &Collider, pack: &Pack) -> Self {
        let more = collider
            .more
            .iter()
            .map(|it| (Part::new(&it.shape, it.offset, it.angle), PieceTree::of(&it.shape, pack)));
        Self { first: PieceTree::of(&collider.shape, pack), more: more.collect() }
    }

    pub fn has_more(&self) -> bool {
        !self.more.is_empty()
    }

    /// Whichever shape is chosen in play.
    pub fn most_pieces(&self) -> usize {
        self.more.iter().map(|(_, tree)| tree).chain([&self.first]).map(|tree| tree.len().max(1)).sum()
    }
}

/// A collider in the world. `P` is its [`ColliderPieces`], or says which those are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct CompoundOf<P> {
    /// The entity's position and rotation.
    pub at: Transform,
    scale: Vec2,
    first: Part,
    /// False if the first part is a box that stays upright.
    first_turns: bool,
    pieces: P,
}

pub(crate) type Compound<'a> = CompoundOf<&'a ColliderPieces>;
/// What an index keeps of a compound. It names its pieces by the entity's variant.
pub(crate) type CompoundHandle = CompoundOf<u32>;

impl CompoundHandle {
    /// `turns` makes a box turn even if its collider does not ask for that.
    pub fn new(collider: &Collider, turns: bool, pose: Pose, variant: u32) -> Self {
        let is_box = matches!(collider.shape, Shape::Box { .. });
        Self {
            at: Transform::new(pose.position, pose.rotation.to_rotation()),
            scale: pose.scale,
            first: Part::new(&collider.shape, collider.offset, collider.angle),
            first_turns: turns || !is_box || collider.turns || collider.angle != 0.0,
            pieces: variant,
        }
    }

    pub fn variant(&self) -> u32 {
        self.pieces
    }

    pub fn bind(self, pieces: &ColliderPieces) -> Compound<'_> {
        let Self { at, scale, first, first_turns, pieces: _ } = self;
        Compound { at, scale, first, first_turns, pieces }
    }
}

impl Compound<'static> {
    fn single(primitive: Primitive, at: Transform) -> Self {
        Self { at, scale: Vec2::ONE, first: Part::centered(primitive), first_turns: true, pieces: &NO_PIECES }
    }

    pub fn circle(center: Vec2, radius: f32) -> Self {
        Self::single(Primitive::Circle { radius }, Transform::at(center))
    }

    pub fn rectangle(center: Vec2, half: Vec2, rotation: Rotation) -> Self {
        Self::single(Primitive::Box { half }, Transform::new(center, rotation))
    }

    /// The outline of one collider, which is a circle or a box and never both.
    pub fn of(Outline { center, half, radius }: Outline) -> Self {
        match half == Vec2::ZERO {
            true => Self::circle(center, radius),
            false => Self::rectangle(center, half, Rotation::IDENTITY),
        }
    }
}

impl<'a> Compound<'a> {
    pub(super) fn parts(&self) -> impl Iterator<Item = PlacedPart<'a>> + use<'a> {
        let Self { at, scale, first, first_turns, pieces } = *self;
        let mut own = PlacedPart { part: first, tree: &pieces.first, scale, at, turns: first_turns };
        if !first_turns {
            (own.at, own.part.offset) = (Transform::at(at.apply(scale * first.offset)), Vec2::ZERO);
        }
        let more = pieces.more.iter().map(move |(part, tree)| PlacedPart {
            part: *part,
            tree,
            scale,
            at,
            turns: true,
        });
        std::iter::once(own).chain(more)
    }

    /// The smallest box of the world that holds it.
    pub fn bounds(&self) -> Rect {
        self.parts().map(|part| part.bounds()).reduce(Rect::union).expect("it has a first part")
    }

    /// At least as far as any of it is from its entity, at a scale of 1 and at any rotation.
    pub fn reach(&self) -> f32 {
        let turning = Self { first_turns: true, ..*self };
        turning.parts().map(|part| part.reach()).fold(0.0, MinMax::at_least)
    }

    pub fn piece_count(&self) -> usize {
        self.parts().map(|part| part.piece_count()).sum()
    }

    /// Calls `found` with pieces, each with where it is. It leaves out those within a box that is not `wanted`.
    pub fn search(&self, wanted: impl Fn(Rect) -> bool, mut found: impl FnMut(&Convex, Transform)) {
        for part in self.parts() {
            let _ = part.search(&wanted, &mut |piece| {
                found(piece, part.at);
                ControlFlow::Continue(())
            });
        }
    }

    /// Calls `found` with each piece that may meet `area`, in the world.
    pub fn each_near(&self, area: Rect, mut found: impl FnMut(&Convex)) {
        self.search(|bounds| bounds.meets(area), |piece, at| found(&piece.transformed(at)));
    }

    /// Calls `found` with every piece in the entity's frame, scaled and mirrored.
    pub fn each_local(&self, mut found: impl FnMut(&Convex)) {
        self.search(
            |_| true,
            |piece, at| if at == self.at { found(piece) } else { found(&piece.transformed(self.at.to(at))) },
        );
    }

    /// A chain has no inside.
    pub fn contains(&self, point: Vec2) -> bool {
        let mut inside = false;
        self.search(|bounds| bounds.contains(point), |piece, at| inside |= piece.contains(at, point));
        inside
    }

    /// As [`Self::contains`], but a chain counts as reaching `width` to each side.
    pub fn is_under(&self, point: Vec2, width: f32) -> bool {
        let (mut is_under, dot) = (false, Convex::circle(point, width));
        self.search(
            |bounds| bounds.grown(Vec2::splat(width)).contains(point),
            |piece, at| {
                is_under |= match piece.is_segment() {
                    true => overlap(piece, at, &dot, Transform::IDENTITY),
                    false => piece.contains(at, point),
                }
            },
        );
        is_under
    }

    /// Calls `found` with each piece that `moving`, a box of the world, may meet as it slides.
    fn each_along(&self, moving: Rect, travel: Vec2, found: impl FnMut(&Convex, Transform)) {
        let (area, side) = (moving.swept(travel), travel.perp());
        let is_in_the_way = |bounds: Rect| {
            // Seen along the travel, the two boxes' shadows must overlap. The allowance is for rounding.
            let (apart, half) = (bounds.center() - moving.center(), (bounds.size() + moving.size()) * 0.5);
            bounds.meets(area) && apart.dot(side).abs() <= (half + apart.abs() * 1e-5).dot(side.abs())
        };
        self.search(is_in_the_way, found);
    }

    /// Where a point first meets it. From inside, that is at once, with no normal.
    pub fn entry(&self, from: Vec2, travel: Vec2) -> Option<Hit> {
        let mut first = None;
        self.each_along(Rect::point(from), travel, |piece, at| {
            first = earlier(first, ray_cast(piece, at, from, travel));
        });
        first
    }

    /// Where `moving` first meets it, sliding without turning. An overlap of up to `graze` counts as a touch.
    pub fn stops(&self, moving: &Compound, travel: Vec2, graze: f32) -> Option<Hit> {
        let (mut first, reached) = (None, self.bounds().swept(-travel));
        moving.search(
            |bounds| bounds.meets(reached),
            |piece, from| {
                self.each_along(piece.bounds(from).into(), travel, |own, at| {
                    first = earlier(first, shape_cast(own, at, piece, from, travel, graze));
                });
            },
        );
        first
    }
}

/// Of two hits that tie, the first.
fn earlier(first: Option<Hit>, second: Option<Hit>) -> Option<Hit> {
    second.filter(|second| first.is_none_or(|first| second.fraction < first.fraction)).or(first)
}
