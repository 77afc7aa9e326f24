//! Outlines as people draw them: checking, splitting into convex pieces, hulls and simplifying. These allocate.

mod decompose;
mod grid;
mod hull;
mod simplify;
mod validate;

use glam::Vec2;

pub use decompose::{Decomposition, decompose};
pub use hull::convex_hull;
pub(crate) use hull::hull_into;
pub use simplify::simplify;
pub use validate::{PolygonError, validate_polygon};

/// Positive for an outline that runs clockwise on a screen.
pub fn signed_area(points: &[Vec2]) -> f32 {
    let fan = points.windows(2).map(|edge| turn(points[0], edge[0], edge[1]));
    (0.5 * fan.sum::<f64>()) as f32
}

/// Twice the signed area of a triangle. In double precision the products are exact for corners of like size.
fn turn(a: Vec2, b: Vec2, c: Vec2) -> f64 {
    let [[ax, ay], [bx, by], [cx, cy]] = [a, b, c].map(|point| point.to_array().map(f64::from));
    (bx - ax) * (cy - ay) - (by - ay) * (cx - ax)
}
