//! Shapes as lists of points, for the editor and the importers to draw, convert, cut and mend.

mod fill;
mod tiles;
mod trace;

use std::f32::consts::{PI, TAU};

pub use fill::{clip, fill};
use glam::Vec2;
use tickloft_physics::{PolygonError, convex_hull, validate_polygon};
use tickloft_shared::game::Shape;
use tickloft_shared::schema::units::SIZE;
pub use tiles::{as_tile_polygon, simplest_tile_shape, tile_polygons, tile_shape};
pub use trace::Silhouette;

use super::pose::{self, Aabb, tidy};

/// The most points of a `Chain`.
pub const MAX_CHAIN_POINTS: usize = 4096;
/// How far the polygon that stands for a curve may lie inside it, in pixels.
const CURVE_TOLERANCE: f32 = 0.25;

/// How many polygons something holds, and how finely their corners are written.
#[derive(Clone, Copy)]
pub struct Limits {
    pub corners: usize,
    pub polygons: usize,
    pub decimals: i32,
}

impl Limits {
    /// A collider's shape and its further ones, in pixels.
    pub const COLLIDER: Self = Self { corners: 256, polygons: 33, decimals: 3 };
    /// A tile's polygon and its further ones, in shares of the cell.
    pub const TILE: Self = Self { corners: 64, polygons: 65, decimals: 4 };

    pub fn round(self, point: Vec2) -> Vec2 {
        point.map(|part| tidy(part, self.decimals))
    }
}

pub fn bounds(points: &[Vec2]) -> Aabb {
    pose::union(points.iter().map(|&point| (point, point))).unwrap_or_default()
}

/// Clockwise from the top left.
pub fn rectangle((min, max): Aabb) -> Vec<Vec2> {
    vec![min, min.with_x(max.x), max, min.with_y(max.y)]
}

/// How many corners a circle needs. It is a multiple of four, so that the polygon is as wide and as high as the circle.
fn corners_round(radius: f32) -> usize {
    // An edge that spans an angle a lies r (1 - cos(a / 2)) inside the circle.
    let needed = PI / (1.0 - CURVE_TOLERANCE / radius.max(1.0)).acos();
    (needed.min(64.0).ceil() as usize).max(8).next_multiple_of(4)
}

/// An ellipse of this width and height about the origin.
pub fn ellipse(size: Vec2) -> Vec<Vec2> {
    let count = corners_round(size.max_element() / 2.0);
    (0..count).map(|at| Vec2::from_angle(TAU * at as f32 / count as f32) * size / 2.0).collect()
}

/// The outline of all that lies within `radius` of a line.
pub fn capsule([from, to]: [Vec2; 2], radius: f32) -> Vec<Vec2> {
    let (steps, side) =
        (corners_round(radius).min(60) / 2, (to - from).normalize_or(Vec2::X).perp() * radius);
    let end = |centre: Vec2, first: Vec2| {
        (0..=steps).map(move |at| centre + Vec2::from_angle(PI * at as f32 / steps as f32).rotate(first))
    };
    end(from, side).chain(end(to, -side)).collect()
}

/// A shape's outline about its own origin, with corners in place of curves.
pub fn points(shape: &Shape) -> Vec<Vec2> {
    match shape {
        Shape::Circle { radius } => ellipse(Vec2::splat(2.0 * radius)),
        Shape::Box { size } => rectangle((-size / 2.0, size / 2.0)),
        Shape::Capsule { extent } => {
            let end = (extent - extent.min_element()) / 2.0;
            capsule([-end, end], extent.min_element() / 2.0)
        }
        Shape::Polygon { points } | Shape::Chain { points, .. } => points.clone(),
    }
}

/// Whether the last of its points is joined to the first.
pub fn is_closed(shape: &Shape) -> bool {
    !matches!(shape, Shape::Chain { closed: false, .. })
}

/// Each point with the next.
pub fn edges(points: &[Vec2], closed: bool) -> impl Iterator<Item = [Vec2; 2]> {
    let count = if closed { points.len() } else { points.len().saturating_sub(1) };
    (0..count).map(|at| [points[at], points[(at + 1) % points.len()]])
}

pub fn nearest_on_edge([from, to]: [Vec2; 2], point: Vec2) -> Vec2 {
    let along = (point - from).dot(to - from) / from.distance_squared(to);
    if along.is_finite() { from.lerp(to, along.clamp(0.0, 1.0)) } else { from }
}

/// The index of the edge that is nearest to `point`, and the nearest point on it.
pub fn nearest_edge(points: &[Vec2], closed: bool, point: Vec2) -> Option<(usize, Vec2)> {
    let nearest = edges(points, closed).map(|edge| nearest_on_edge(edge, point)).enumerate();
    nearest.min_by(|a, b| a.1.distance_squared(point).total_cmp(&b.1.distance_squared(point)))
}

/// Whether a ray from `point` crosses a closed outline an odd number of times.
pub fn contains(outline: &[Vec2], point: Vec2) -> bool {
    let crosses = |[a, b]: &[Vec2; 2]| {
        (a.y > point.y) != (b.y > point.y) && point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x)
    };
    edges(outline, true).filter(crosses).count() % 2 == 1
}

/// Why a shape cannot be baked, if it cannot.
pub fn fault(shape: &Shape) -> Option<PolygonError> {
    match shape {
        Shape::Polygon { points } => validate_polygon(points).err(),
        Shape::Chain { points, .. } if points.iter().all(|point| *point == points[0]) => {
            Some(PolygonError::TooFewCorners { distinct: points.len().min(1) })
        }
        _ => None,
    }
}

/// The points themselves if they make a polygon, and else a polygon round them. None if they lie on one line.
pub fn valid_or_hull(points: &[Vec2], limits: Limits) -> Option<Vec<Vec2>> {
    let is_valid = |points: &Vec<Vec2>| points.len() <= limits.corners && validate_polygon(points).is_ok();
    [points.to_vec(), convex_hull(points), rectangle(bounds(points))].into_iter().find(is_valid)
}

/// The variant of [`Shape`] with this name that is most like `shape`.
pub fn convert(shape: &Shape, variant: &str) -> Option<Shape> {
    let limits = Limits::COLLIDER;
    let mut points: Vec<_> = points(shape).into_iter().map(|point| limits.round(point)).collect();
    points.dedup();
    if !matches!(shape, Shape::Polygon { .. } | Shape::Chain { .. }) && points.len() > 16 {
        // Few enough corners to drag about by hand.
        let (min, max) = bounds(&points);
        let fewer = tickloft_physics::simplify(&points, true, (max - min).min_element() / 40.0);
        points = if fewer.len() >= 8 { fewer } else { points };
    }
    let (min, max) = match shape {
        Shape::Circle { radius } => (Vec2::splat(-radius), Vec2::splat(*radius)),
        Shape::Capsule { extent } => (-extent / 2.0, extent / 2.0),
        _ => bounds(&points),
    };
    // A straight line has no thickness, so it is given some.
    let thickness = if max == min { 16.0 } else { (max - min).max_element() / 4.0 };
    let size = (max - min).map(|side| if side > 0.0 { side } else { thickness });
    let size = limits.round(size).clamp(Vec2::splat(2.0 * SIZE.min as f32), Vec2::splat(SIZE.max as f32));
    Some(match variant {
        "Circle" => Shape::Circle { radius: size.max_element() / 2.0 },
        "Box" => Shape::Box { size },
        "Capsule" => Shape::Capsule { extent: size },
        "Polygon" => Shape::Polygon {
            points: valid_or_hull(&points, limits).unwrap_or_else(|| rectangle((min, min + size))),
        },
        "Chain" if max == min => Shape::Chain { points: vec![min, min + size.with_y(0.0)], closed: false },
        "Chain" => Shape::Chain { points, closed: is_closed(shape) },
        _ => return None,
    })
}
