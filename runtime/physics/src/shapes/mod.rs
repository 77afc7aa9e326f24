//! The one convex shape: a *core* of one to eight corners, and a radius around it.
//!
//! A circle's core is a point, and a capsule's or a segment's is a line with an edge on each side, so one algorithm
//! serves every pair.

mod build;
mod mass;
mod place;
mod seams;

use glam::Vec2;
use serde::{Deserialize, Deserializer, Serialize};

pub use mass::Mass;

use crate::math::{Aabb, Limit, Transform};

/// The most corners that a convex polygon can have.
pub const MAX_CORNERS: usize = 8;

/// What a [`Convex`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Form {
    Circle,
    Capsule,
    Polygon,
    /// A segment of a chain that blocks from both sides.
    TwoSided,
    /// A segment of a chain that blocks from the side of its first normal.
    OneSided,
}

/// A circle, a capsule, a convex polygon, or one segment of a chain.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
// What every pair test reads comes first, to touch few cache lines.
#[repr(C)]
pub struct Convex {
    form: Form,
    #[serde(deserialize_with = "corner_count")]
    count: u8,
    /// A bit for each edge that lies inside the outline which this shape is a part of.
    seams: u8,
    radius: f32,
    /// From the origin of the shape's frame to its farthest corner.
    reach: f32,
    centroid: Vec2,
    /// The corners repeat to fill the array, so that a loop of fixed length needs no mask. So do the normals.
    points: [Vec2; MAX_CORNERS],
    normals: [Vec2; MAX_CORNERS],
    /// At each corner where the outline leaves this shape, the unit direction in which it goes on. Otherwise zero.
    ghosts: [Vec2; MAX_CORNERS],
}

fn corner_count<'de, D: Deserializer<'de>>(from: D) -> Result<u8, D::Error> {
    let count = u8::deserialize(from)?;
    let fits = (1..=MAX_CORNERS).contains(&usize::from(count));
    if fits { Ok(count) } else { Err(serde::de::Error::custom("a shape has from 1 to 8 corners")) }
}

impl Default for Convex {
    fn default() -> Self {
        Self::circle(Vec2::ZERO, 0.0)
    }
}

impl Convex {
    #[inline]
    pub fn form(&self) -> Form {
        self.form
    }

    #[inline]
    pub fn is_segment(&self) -> bool {
        matches!(self.form, Form::TwoSided | Form::OneSided)
    }

    /// False for a shape that was made from numbers which are not finite, or read from damaged bytes.
    pub fn is_valid(&self) -> bool {
        let is_unit = |normal: &Vec2| (normal.length_squared() - 1.0).abs() < 1e-2;
        (0.0..=f32::MAX).contains(&self.radius)
            && self.reach.is_finite()
            && self.points.iter().chain(&self.ghosts).chain([&self.centroid]).all(|v| v.is_finite())
            && self.normals.iter().all(is_unit)
            && (self.count()..MAX_CORNERS).all(|spare| {
                let own = spare - self.count();
                (self.points[spare], self.normals[spare]) == (self.points[own], self.normals[own])
            })
    }

    /// The core's corners, in positive winding.
    #[inline]
    pub fn points(&self) -> &[Vec2] {
        &self.points[..self.count()]
    }

    /// The outward normal of the edge from each corner to the next. A circle has none.
    #[inline]
    pub fn normals(&self) -> &[Vec2] {
        if self.count == 1 { &[] } else { &self.normals[..self.count()] }
    }

    #[inline]
    pub fn radius(&self) -> f32 {
        self.radius
    }

    /// The centre of the core's area.
    #[inline]
    pub fn centroid(&self) -> Vec2 {
        self.centroid
    }

    /// The corner that lies farthest along `direction`.
    pub fn support(&self, direction: Vec2) -> Vec2 {
        self.points[self.support_corner(direction)]
    }

    #[inline]
    pub fn bounds(&self, at: Transform) -> Aabb {
        let of = |corners: &[Vec2]| {
            let turned = corners.iter().map(|&corner| at.rotation.apply(corner));
            turned.fold(Aabb::EMPTY, |bounds, corner| bounds.union(Aabb::new(corner, corner)))
        };
        let turned = if self.count <= 4 { of(&self.points[..4]) } else { of(&self.points) };
        turned.grown(self.radius).shifted(at.position)
    }

    /// Whether `point` is inside or on the surface. A segment has no inside.
    pub fn contains(&self, at: Transform, point: Vec2) -> bool {
        if self.is_segment() {
            return false;
        }
        let point = at.unapply(point);
        let near_edge = |corner: usize| {
            let from = self.points[corner];
            let (edge, offset) = (self.points[self.after(corner)] - from, point - from);
            let share = offset.dot(edge) / edge.dot(edge).at_least(f32::MIN_POSITIVE);
            (offset - share.at_least(0.0).at_most(1.0) * edge).length_squared() <= self.radius * self.radius
        };
        self.core_contains(point) || (self.radius > 0.0 && (0..self.count()).any(near_edge))
    }

    /// From the centroid to the nearest part of the surface.
    pub fn min_extent(&self) -> f32 {
        let depths = self.points().iter().zip(&self.normals).map(|(&p, n)| n.dot(p - self.centroid));
        depths.fold(f32::MAX, f32::at_most).at_least(0.0) + self.radius
    }

    /// From `from`, in the shape's frame, to the farthest part of the surface.
    pub fn max_extent(&self, from: Vec2) -> f32 {
        self.core_extent(from) + self.radius
    }

    pub(crate) fn core_extent(&self, from: Vec2) -> f32 {
        self.points().iter().map(|point| point.distance_squared(from)).fold(0.0, f32::at_least).sqrt()
    }

    fn core_contains(&self, point: Vec2) -> bool {
        self.count >= 3 && self.points().iter().zip(&self.normals).all(|(&p, n)| n.dot(point - p) <= 0.0)
    }

    fn support_corner(&self, direction: Vec2) -> usize {
        // Measured from a corner, which keeps its precision in a shape that is far from its origin.
        let height = |corner: usize| direction.dot(self.points[corner] - self.points[0]);
        (1..self.count()).fold(0, |best, corner| if height(corner) > height(best) { corner } else { best })
    }

    #[inline]
    pub(crate) fn count(&self) -> usize {
        usize::from(self.count)
    }

    #[inline]
    pub(crate) fn reach(&self) -> f32 {
        self.reach
    }

    /// The corners and the normals, repeated to a fixed length. A circle has one arbitrary normal.
    #[inline]
    pub(crate) fn padded(&self) -> (&[Vec2; MAX_CORNERS], &[Vec2; MAX_CORNERS]) {
        (&self.points, &self.normals)
    }

    fn after(&self, corner: usize) -> usize {
        if corner + 1 < self.count() { corner + 1 } else { 0 }
    }

    fn before(&self, corner: usize) -> usize {
        corner.checked_sub(1).unwrap_or(self.count() - 1)
    }
}
