//! Tile shapes as polygons, and polygons as tile shapes.

use glam::Vec2;
use tickloft_shared::game::TileShape;

use super::{Limits, bounds, edges, nearest_edge, rectangle, valid_or_hull};

/// What a tile blocks, in shares of its cell. A one-way tile has no inside, and so no polygon.
pub fn tile_polygons(shape: &TileShape) -> Vec<Vec<Vec2>> {
    match *shape {
        TileShape::Empty | TileShape::OneWay => Vec::new(),
        TileShape::Solid => vec![rectangle((Vec2::ZERO, Vec2::ONE))],
        TileShape::Box { min, max } => vec![rectangle((min.min(max), min.max(max)))],
        TileShape::Slope { left, right } => {
            let mut corners =
                vec![Vec2::Y, Vec2::new(0.0, 1.0 - left), Vec2::new(1.0, 1.0 - right), Vec2::ONE];
            corners.dedup();
            vec![corners]
        }
        TileShape::Polygon { ref points, ref more } => [points].into_iter().chain(more).cloned().collect(),
    }
}

/// The tile shape that blocks these polygons, or as many of them as a tile can hold.
pub fn tile_shape(polygons: Vec<Vec<Vec2>>) -> TileShape {
    let mut polygons = polygons.into_iter().take(Limits::TILE.polygons);
    match polygons.next() {
        None => TileShape::Empty,
        Some(points) => TileShape::Polygon { points, more: polygons.collect() },
    }
}

/// A `Polygon` that blocks what `shape` does, or the whole cell if that is nothing.
pub fn as_tile_polygon(shape: &TileShape) -> TileShape {
    let valid = tile_polygons(shape).into_iter().filter_map(|points| valid_or_hull(&points, Limits::TILE));
    match tile_shape(valid.collect()) {
        TileShape::Empty => tile_shape(tile_polygons(&TileShape::Solid)),
        polygon => polygon,
    }
}

/// As [`tile_shape`], but the whole cell, a box or a slope where that is within `slack`, in shares of the cell.
pub fn simplest_tile_shape(polygons: Vec<Vec<Vec2>>, slack: f32) -> TileShape {
    let simple: Vec<_> = polygons.iter().map(|polygon| simple_shape(polygon, slack)).collect();
    match &simple[..] {
        _ if simple.contains(&Some(TileShape::Solid)) => TileShape::Solid,
        [Some(only)] => only.clone(),
        _ => tile_shape(polygons),
    }
}

/// The whole cell, the box or the slope that a polygon is within `slack` of.
fn simple_shape(polygon: &[Vec2], slack: f32) -> Option<TileShape> {
    let (min, max) = bounds(polygon);
    let height = |x: f32| polygon.iter().filter(|at| at.x == x).map(|at| 1.0 - at.y).fold(0.0, f32::max);
    let heights = Limits::TILE.round(Vec2::new(height(0.0), height(1.0)));
    let candidates = [
        if (min, max) == (Vec2::ZERO, Vec2::ONE) { TileShape::Solid } else { TileShape::Box { min, max } },
        TileShape::Slope { left: heights.x, right: heights.y },
    ];
    let area = |points: &[Vec2]| edges(points, true).map(|[a, b]| a.perp_dot(b)).sum::<f32>().abs() / 2.0;
    let follows = |points: &[Vec2], other: &[Vec2]| {
        let is_near = |at: &Vec2| nearest_edge(other, true, *at).is_some_and(|it| it.1.distance(*at) < slack);
        points.iter().all(is_near)
    };
    // A gentle slope is within the slack of a box too, so the better match is taken.
    let matches = candidates.into_iter().filter_map(|shape| {
        let corners = tile_polygons(&shape).concat();
        let error = (area(&corners) - area(polygon)).abs();
        let is_alike = error < slack.min(0.1 * area(polygon))
            && follows(polygon, &corners)
            && follows(&corners, polygon);
        is_alike.then_some((shape, error))
    });
    matches.reduce(|best, next| if next.1 + 1e-4 < best.1 { next } else { best }).map(|(shape, _)| shape)
}
