//! An upright rectangle.

use glam::Vec2;
use tickloft_physics::Aabb;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Rect {
    pub min: Vec2,
    pub max: Vec2,
}

impl Rect {
    #[inline]
    pub fn around(center: Vec2, half: Vec2) -> Self {
        Self { min: center - half, max: center + half }
    }

    pub fn point(point: Vec2) -> Self {
        Self { min: point, max: point }
    }

    /// The smallest that holds them all. With none, a point at the origin.
    #[inline]
    pub fn of_points(points: &[Vec2]) -> Self {
        points.iter().map(|&point| Self::point(point)).reduce(Self::union).unwrap_or_default()
    }

    /// Clockwise from the top left.
    pub fn corners(self) -> [Vec2; 4] {
        [self.min, Vec2::new(self.max.x, self.min.y), self.max, Vec2::new(self.min.x, self.max.y)]
    }

    pub fn to_aabb(self) -> Aabb {
        Aabb::new(self.min, self.max)
    }

    pub fn center(self) -> Vec2 {
        (self.min + self.max) * 0.5
    }

    pub fn size(self) -> Vec2 {
        self.max - self.min
    }

    pub fn moved(self, by: Vec2) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }

    pub fn grown(self, by: Vec2) -> Self {
        Self { min: self.min - by, max: self.max + by }
    }

    /// Shrinks on every side, but no further than to its middle.
    pub fn shrunk(self, by: Vec2) -> Self {
        let center = self.center();
        Self { min: (self.min + by).min(center), max: (self.max - by).max(center) }
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// All that it covers on its way.
    pub fn swept(self, by: Vec2) -> Self {
        self.union(self.moved(by))
    }

    /// Touching counts.
    #[inline]
    pub fn meets(self, other: Self) -> bool {
        (self.min.x <= other.max.x)
            & (other.min.x <= self.max.x)
            & (self.min.y <= other.max.y)
            & (other.min.y <= self.max.y)
    }

    pub fn contains(self, point: Vec2) -> bool {
        self.meets(Self::point(point))
    }

    pub fn clamp(self, point: Vec2) -> Vec2 {
        point.max(self.min).min(self.max)
    }
}

impl From<Aabb> for Rect {
    fn from(Aabb { min, max }: Aabb) -> Self {
        Self { min, max }
    }
}
