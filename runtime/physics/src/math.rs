//! Rotations, rigid transforms and bounding boxes, which give the same bits on every processor.

use std::ops::Mul;

use bytemuck::{Pod, Zeroable};
use glam::Vec2;
use serde::{Deserialize, Serialize};

/// The lesser and the greater of two values. Between 0 and -0 the standard `min` and `max` differ by processor.
pub trait Limit {
    fn at_most(self, other: Self) -> Self;
    fn at_least(self, other: Self) -> Self;
}

macro_rules! limit_by_comparing {
    ($($float:ty),*) => {$(
        impl Limit for $float {
            #[inline]
            fn at_most(self, other: Self) -> Self {
                if self < other { self } else { other }
            }

            #[inline]
            fn at_least(self, other: Self) -> Self {
                if self > other { self } else { other }
            }
        }
    )*};
}
limit_by_comparing!(f32, f64);

impl Limit for Vec2 {
    #[inline]
    fn at_most(self, other: Self) -> Self {
        Vec2::new(self.x.at_most(other.x), self.y.at_most(other.y))
    }

    #[inline]
    fn at_least(self, other: Self) -> Self {
        Vec2::new(self.x.at_least(other.x), self.y.at_least(other.y))
    }
}

/// The lengths below which collision stops caring, in the world's own units.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tolerance {
    /// An overlap or a gap that is too small to see: 5 mm.
    pub slop: f32,
    /// Shapes this close already have a contact, so that the solver can stop them before they overlap.
    pub speculative: f32,
}

impl Tolerance {
    pub const fn new(units_per_metre: f32) -> Self {
        let slop = 0.005 * units_per_metre;
        Self { slop, speculative: 4.0 * slop }
    }
}

/// An angle as a unit complex number.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Pod, Zeroable)]
#[repr(C)]
pub struct Rotation {
    pub cos: f32,
    pub sin: f32,
}

impl Rotation {
    pub const IDENTITY: Self = Self { cos: 1.0, sin: 0.0 };

    pub fn from_angle(radians: f32) -> Self {
        let (sin, cos) = libm::sincosf(radians);
        Self { cos, sin }
    }

    /// From -π to π.
    pub fn angle(self) -> f32 {
        libm::atan2f(self.sin, self.cos)
    }

    #[inline]
    pub fn apply(self, v: Vec2) -> Vec2 {
        Vec2::new(self.cos * v.x - self.sin * v.y, self.sin * v.x + self.cos * v.y)
    }

    #[inline]
    pub fn unapply(self, v: Vec2) -> Vec2 {
        Vec2::new(self.cos * v.x + self.sin * v.y, self.cos * v.y - self.sin * v.x)
    }

    #[inline]
    pub fn inverse(self) -> Self {
        Self { cos: self.cos, sin: -self.sin }
    }

    /// Scaled back to unit length. One with no length becomes the identity.
    #[inline]
    pub fn normalized(self) -> Self {
        let length = (self.cos * self.cos + self.sin * self.sin).sqrt();
        if length > 0.0 { Self { cos: self.cos / length, sin: self.sin / length } } else { Self::IDENTITY }
    }

    /// The rotation that takes this one to `other`.
    #[inline]
    pub fn to(self, other: Self) -> Self {
        let turned = self.unapply(other.x_axis());
        Self { cos: turned.x, sin: turned.y }
    }

    /// Turned by a small angle with no trigonometry: a step along the tangent, and back onto the circle.
    #[inline]
    pub fn integrate(self, radians: f32) -> Self {
        Self { cos: self.cos - radians * self.sin, sin: self.sin + radians * self.cos }.normalized()
    }

    /// The share `t` of the way along the chord to `to`, put back onto the circle.
    #[inline]
    pub fn nlerp(self, to: Self, t: f32) -> Self {
        Self { cos: (1.0 - t) * self.cos + t * to.cos, sin: (1.0 - t) * self.sin + t * to.sin }.normalized()
    }

    #[inline]
    pub fn x_axis(self) -> Vec2 {
        Vec2::new(self.cos, self.sin)
    }

    #[inline]
    pub fn y_axis(self) -> Vec2 {
        Vec2::new(-self.sin, self.cos)
    }
}

impl Default for Rotation {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl Mul for Rotation {
    type Output = Self;

    #[inline]
    fn mul(self, other: Self) -> Self {
        let turned = self.apply(other.x_axis());
        Self { cos: turned.x, sin: turned.y }
    }
}

/// A rotation and then a translation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Pod, Zeroable)]
#[repr(C)]
pub struct Transform {
    pub position: Vec2,
    pub rotation: Rotation,
}

impl Transform {
    pub const IDENTITY: Self = Self::at(Vec2::ZERO);

    #[inline]
    pub const fn new(position: Vec2, rotation: Rotation) -> Self {
        Self { position, rotation }
    }

    #[inline]
    pub const fn at(position: Vec2) -> Self {
        Self { position, rotation: Rotation::IDENTITY }
    }

    #[inline]
    pub fn apply(self, point: Vec2) -> Vec2 {
        self.rotation.apply(point) + self.position
    }

    #[inline]
    pub fn unapply(self, point: Vec2) -> Vec2 {
        self.rotation.unapply(point - self.position)
    }

    /// `other` in this one's frame.
    #[inline]
    pub fn to(self, other: Self) -> Self {
        Self::new(self.unapply(other.position), self.rotation.to(other.rotation))
    }
}

impl Mul for Transform {
    type Output = Self;

    #[inline]
    fn mul(self, other: Self) -> Self {
        Self::new(self.apply(other.position), self.rotation * other.rotation)
    }
}

/// An axis-aligned bounding box.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Pod, Zeroable)]
#[repr(C)]
pub struct Aabb {
    pub min: Vec2,
    pub max: Vec2,
}

impl Aabb {
    /// Holds nothing, and changes no union.
    pub const EMPTY: Self = Self { min: Vec2::MAX, max: Vec2::MIN };

    #[inline]
    pub const fn new(min: Vec2, max: Vec2) -> Self {
        Self { min, max }
    }

    #[inline]
    pub fn around(centre: Vec2, half: Vec2) -> Self {
        Self::new(centre - half, centre + half)
    }

    pub fn of_points(points: &[Vec2]) -> Self {
        points.iter().fold(Self::EMPTY, |bounds, &point| bounds.union(Self::new(point, point)))
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self::new(self.min.at_most(other.min), self.max.at_least(other.max))
    }

    #[inline]
    pub fn grown(self, margin: f32) -> Self {
        Self::new(self.min - margin, self.max + margin)
    }

    #[inline]
    pub fn shifted(self, by: Vec2) -> Self {
        Self::new(self.min + by, self.max + by)
    }

    /// Touching counts.
    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        (self.min.x <= other.max.x)
            & (self.min.y <= other.max.y)
            & (other.min.x <= self.max.x)
            & (other.min.y <= self.max.y)
    }

    #[inline]
    pub fn contains(self, other: Self) -> bool {
        (self.min.x <= other.min.x)
            & (self.min.y <= other.min.y)
            & (other.max.x <= self.max.x)
            & (other.max.y <= self.max.y)
    }

    #[inline]
    pub fn contains_point(self, point: Vec2) -> bool {
        self.contains(Self::new(point, point))
    }

    #[inline]
    pub fn centre(self) -> Vec2 {
        0.5 * (self.min + self.max)
    }

    #[inline]
    pub fn size(self) -> Vec2 {
        self.max - self.min
    }

    #[inline]
    pub fn perimeter(self) -> f32 {
        2.0 * self.size().element_sum()
    }
}

/// The unit vector along `v`, if it has a direction. Dividing keeps a vector along an axis exact.
#[inline]
pub(crate) fn direction(v: Vec2) -> Option<Vec2> {
    let squared = v.dot(v);
    squared.is_normal().then(|| v / squared.sqrt())
}

/// The outward normal of an edge that runs along `edge` in an outline of positive winding.
#[inline]
pub(crate) fn outward(edge: Vec2) -> Vec2 {
    Vec2::new(edge.y, -edge.x)
}
