//! One shape of a collider: where it lies within its entity, and its pieces in the world.

use std::ops::ControlFlow;

use glam::Vec2;
use tickloft_physics::{Convex, Rotation, Transform};
use tickloft_shared::game::Shape;

use super::pieces::PieceTree;
use crate::core::math::{Angle, Rect};

/// A [`Shape`] without its points, which a [`PieceTree`] stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Primitive {
    Circle { radius: f32 },
    Box { half: Vec2 },
    Capsule { extent: Vec2 },
    Pieces,
}

/// A shape within its entity, before the entity's scale.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Part {
    pub primitive: Primitive,
    pub offset: Vec2,
    pub rotation: Rotation,
}

impl Part {
    pub fn new(shape: &Shape, offset: Vec2, degrees: f32) -> Self {
        let primitive = match *shape {
            Shape::Circle { radius } => Primitive::Circle { radius },
            Shape::Box { size } => Primitive::Box { half: size * 0.5 },
            Shape::Capsule { extent } => Primitive::Capsule { extent },
            Shape::Polygon { .. } | Shape::Chain { .. } => Primitive::Pieces,
        };
        Self { primitive, offset, rotation: Angle::degrees(degrees).to_rotation() }
    }

    pub fn centered(primitive: Primitive) -> Self {
        Self { primitive, offset: Vec2::ZERO, rotation: Rotation::IDENTITY }
    }
}

/// A part in the world. A point `p` of its shape is at `at.apply(scale * (offset + rotation * p))`.
#[derive(Clone, Copy)]
pub(super) struct PlacedPart<'a> {
    pub part: Part,
    pub tree: &'a PieceTree,
    pub scale: Vec2,
    pub at: Transform,
    /// False for a box that stays upright as its entity turns.
    pub turns: bool,
}

impl PlacedPart<'_> {
    /// Where the shape's origin is in the world, and what its two unit vectors become there.
    fn frame(&self) -> (Vec2, [Vec2; 2]) {
        let axes = [self.part.rotation.x_axis(), self.part.rotation.y_axis()];
        (
            self.at.apply(self.scale * self.part.offset),
            axes.map(|axis| self.at.rotation.apply(self.scale * axis)),
        )
    }

    fn scaled(&self, piece: &Convex) -> Convex {
        piece.placed(self.part.offset, self.part.rotation, self.scale)
    }

    /// `None` for a polygon or a chain.
    fn whole(&self) -> Option<Convex> {
        match self.part.primitive {
            Primitive::Circle { radius } => Some(Convex::circle(Vec2::ZERO, radius)),
            Primitive::Box { half } => Some(Convex::rectangle(half)),
            Primitive::Capsule { extent } => Some(Convex::capsule_in(extent)),
            Primitive::Pieces => None,
        }
    }

    pub fn piece_count(&self) -> usize {
        if self.part.primitive == Primitive::Pieces { self.tree.len() } else { 1 }
    }

    pub fn bounds(&self) -> Rect {
        let (origin, [x, y]) = self.frame();
        match self.part.primitive {
            Primitive::Circle { radius } => {
                Rect::around(origin, Vec2::splat(radius * self.scale.abs().max_element()))
            }
            Primitive::Box { half } => Rect::around(origin, x.abs() * half.x + y.abs() * half.y),
            Primitive::Capsule { extent } => self.scaled(&Convex::capsule_in(extent)).bounds(self.at).into(),
            Primitive::Pieces => {
                // A point's x in the world is its dot product with `across`, and its y that with `down`.
                let (across, down) = (Vec2::new(x.x, y.x), Vec2::new(x.y, y.y));
                let extent = |sign: f32| {
                    Vec2::new(self.tree.extent_along(across * sign), self.tree.extent_along(down * sign))
                };
                Rect { min: origin - extent(-1.0), max: origin + extent(1.0) }
            }
        }
    }

    /// At least as far as any of it is from its entity, at a scale of 1.
    pub fn reach(&self) -> f32 {
        self.part.offset.length()
            + match self.part.primitive {
                Primitive::Circle { radius } => radius,
                Primitive::Box { half } => half.length(),
                Primitive::Capsule { extent } => 0.5 * extent.length(),
                Primitive::Pieces => self.tree.bounds().min.abs().max(self.tree.bounds().max.abs()).length(),
            }
    }

    /// Calls `found` with pieces in the frame of `at`. It leaves out those within a box of the world that is not `wanted`.
    pub fn search(
        &self,
        wanted: &dyn Fn(Rect) -> bool,
        found: &mut dyn FnMut(&Convex) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        if let Some(whole) = self.whole() {
            let piece = self.scaled(&whole);
            return if wanted(piece.bounds(self.at).into()) {
                found(&piece)
            } else {
                ControlFlow::Continue(())
            };
        }
        let (origin, [x, y]) = self.frame();
        let in_world = |bounds: Rect| {
            let (center, half) = (bounds.center(), bounds.size() * 0.5);
            let (center, half) = (origin + x * center.x + y * center.y, x.abs() * half.x + y.abs() * half.y);
            // A piece's corners round otherwise than its box does.
            Rect::around(center, half + (center.abs() + origin.abs() + half) * (8.0 * f32::EPSILON))
        };
        self.tree.search(&|bounds| wanted(in_world(bounds)), &mut |piece| found(&self.scaled(piece)))
    }
}
