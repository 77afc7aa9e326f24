//! The pieces that the simulation makes of colliders and tiles, in one form for picking and drawing.

use glam::Vec2;
use tickloft_project::edits::outlines;
use tickloft_sim::Collision;

/// A piece is all that lies within a radius of its core, which is a point, a line or a convex polygon.
pub fn core_and_radius(piece: &Collision) -> (Vec<Vec2>, f32) {
    match *piece {
        Collision::Circle { center, radius } => (vec![center], radius),
        Collision::Box { center, size } => {
            (outlines::rectangle((center - size / 2.0, center + size / 2.0)), 0.0)
        }
        Collision::Tile { corners, .. } => (corners.into(), 0.0),
        Collision::Polygon { ref corners, .. } => (corners.clone(), 0.0),
        Collision::Capsule { ends, radius } => (ends.into(), radius),
    }
}

/// Whether `point` is on a piece. One that is thinner than `reach`, such as a chain's segment, counts as that thick.
pub fn covers(piece: &Collision, point: Vec2, reach: f32) -> bool {
    let (core, radius) = core_and_radius(piece);
    let is_near = |(_, nearest): (usize, Vec2)| nearest.distance(point) <= radius.max(reach);
    if core.len() > 2 {
        outlines::contains(&core, point)
    } else {
        outlines::nearest_edge(&core, true, point).is_some_and(is_near)
    }
}

/// Whether `point` is in a triangle, or within `reach` of it.
pub fn is_near(triangle: &[Vec2; 3], point: Vec2, reach: f32) -> bool {
    outlines::contains(triangle, point)
        || outlines::nearest_edge(triangle, true, point)
            .is_some_and(|(_, nearest)| nearest.distance(point) <= reach)
}
