//! Outlines as people draw them: checking, splitting into convex pieces, and simplifying. These allocate.

mod decompose;
mod grid;
mod simplify;
mod validate;

use glam::Vec2;

pub use decompose::{Decomposition, decompose};
pub use simplify::simplify;
pub use validate::{PolygonError, validate_polygon};

use crate::hull::turn;

/// Positive for an outline that runs clockwise on a screen.
pub fn signed_area(points: &[Vec2]) -> f32 {
    let fan = points.windows(2).map(|edge| turn(points[0], edge[0], edge[1]));
    (0.5 * fan.sum::<f64>()) as f32
}
