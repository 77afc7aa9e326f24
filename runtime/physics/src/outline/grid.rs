//! Points on a fine grid of whole numbers, where the questions that split a polygon have exact answers.

use glam::Vec2;

use crate::math::Limit;

/// Places this many cells apart are the same place: two steps of an `f32` as large as the largest coordinate.
const NEAR: i64 = 8;

/// The largest coordinate of an outline is between 2²⁵ and 2²⁶ cells, so products fit with room to spare.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Cell {
    x: i64,
    y: i64,
}

/// Each of `points`, which are finite, on one grid.
pub(super) fn cells(points: &[Vec2]) -> Vec<Cell> {
    let largest = points.iter().map(|p| p.x.abs().at_least(p.y.abs())).fold(0.0, f32::at_least);
    let scale = libm::ldexp(1.0, 26 - libm::frexpf(largest).1);
    // Even numbers, so that the middle of two cells is a cell.
    let snap = |value: f32| 2 * libm::round(0.5 * scale * f64::from(value)) as i64;
    points.iter().map(|point| Cell { x: snap(point.x), y: snap(point.y) }).collect()
}

impl Cell {
    /// Twice the signed area of the triangle. Positive where `c` is on the inner side of the edge from here to `b`.
    pub fn turn(self, b: Self, c: Self) -> i64 {
        (b.x - self.x) * (c.y - self.y) - (b.y - self.y) * (c.x - self.x)
    }

    /// The dot product of the ways from here to `b` and to `c`.
    pub fn dot(self, b: Self, c: Self) -> i64 {
        (b.x - self.x) * (c.x - self.x) + (b.y - self.y) * (c.y - self.y)
    }

    pub fn distance_squared(self, other: Self) -> i64 {
        self.dot(other, other)
    }

    pub fn middle(self, other: Self) -> Self {
        Self { x: (self.x + other.x) / 2, y: (self.y + other.y) / 2 }
    }

    pub fn is_near(self, other: Self) -> bool {
        self.distance_squared(other) <= NEAR * NEAR
    }

    /// Whether this is within rounding of the endless line through `a` and `b`.
    pub fn is_near_line(self, a: Self, b: Self) -> bool {
        i128::from(a.turn(b, self)).pow(2) <= i128::from(NEAR * NEAR) * i128::from(a.distance_squared(b))
    }

    /// Whether this lies strictly between `a` and `b`, measured along the line through them.
    pub fn is_between(self, a: Self, b: Self) -> bool {
        a.dot(b, self) > 0 && b.dot(a, self) > 0
    }

    /// The signed count of the `edges` that the ray from here crosses, heading along the outward normal of `from` to `to`.
    /// It is the outline's winding number just beyond this point. An edge through the point itself is not counted.
    pub fn winding(self, (from, to): (Self, Self), edges: impl Iterator<Item = (Self, Self)>) -> i32 {
        let is_ahead = |end: Self| from.dot(to, end) > from.dot(to, self);
        let crossing = |(a, b): (Self, Self)| match (is_ahead(a), is_ahead(b)) {
            (false, true) => i32::from(a.turn(b, self) > 0),
            (true, false) => -i32::from(a.turn(b, self) < 0),
            _ => 0,
        };
        edges.map(crossing).sum()
    }
}

/// Whether each edge has its ends strictly on opposite sides of the other.
pub(super) fn cross((a, b): (Cell, Cell), (c, d): (Cell, Cell)) -> bool {
    a.turn(b, c).signum() * a.turn(b, d).signum() < 0 && c.turn(d, a).signum() * c.turn(d, b).signum() < 0
}
