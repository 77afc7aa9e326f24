//! Finds the tile shape that is nearest to a tile's collision objects.

use glam::Vec2;
use tickloft_shared::game::TileShape;

use super::objects::points;
use crate::maps::Item;

/// Shapes are drawn by hand, so what is within this share of the cell counts as exact.
const SLACK: f32 = 0.04;

/// The nearest shape, and whether it matches exactly. `share` converts a pixel of the tile to fractions of its cell.
pub fn nearest(group: Item, share: impl Fn(Vec2) -> Vec2) -> Option<(TileShape, bool)> {
    let (mut corners, mut is_round, mut count) = (Vec::new(), false, 0);
    for object in group.list("objects") {
        let (size, drawn) = (object.pair("width", "height", 0.0), points(object));
        let outline = match drawn.len() {
            0 if size.min_element() > 0.0 => {
                [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|corner| corner * size).into()
            }
            0 | 1 => continue,
            _ => drawn,
        };
        let turn = Vec2::from_angle(object.number("rotation").unwrap_or(0.0).to_radians());
        corners
            .extend(outline.into_iter().map(|point| share(object.pair("x", "y", 0.0) + turn.rotate(point))));
        is_round |= object.flag("ellipse").or(object.flag("capsule")).unwrap_or(false);
        count += 1;
    }
    if corners.is_empty() {
        return group.list("objects").next().map(|_| (TileShape::Empty, false));
    }
    let is_within =
        corners.iter().all(|corner| corner.min_element() > -SLACK && corner.max_element() < 1.0 + SLACK);
    let snap = |share: f32| match share {
        ..SLACK => 0.0,
        _ if share > 1.0 - SLACK => 1.0,
        _ => (share * 10_000.0).round() / 10_000.0,
    };
    let corners: Vec<_> = corners.iter().map(|corner| Vec2::new(snap(corner.x), snap(corner.y))).collect();
    let (min, max) =
        corners.iter().fold((Vec2::ONE, Vec2::ZERO), |(min, max), &at| (min.min(at), max.max(at)));
    let edges = corners.iter().zip(corners.iter().cycle().skip(1));
    let area = edges.map(|(from, to)| from.perp_dot(*to)).sum::<f32>().abs() / 2.0;
    let is_simple = count == 1 && !is_round && is_within;
    if (max - min).min_element() <= 0.0 {
        // A line along the top is how platforms are usually drawn.
        let is_platform = min == Vec2::ZERO && max == Vec2::X;
        return Some((if is_platform { TileShape::OneWay } else { TileShape::Empty }, is_platform));
    }
    let height = |x: f32| corners.iter().filter(|at| at.x == x).map(|at| 1.0 - at.y).fold(0.0, f32::max);
    let (left, right) = (height(0.0), height(1.0));
    let has_floor = corners.contains(&Vec2::Y) && corners.contains(&Vec2::ONE);
    if is_simple
        && has_floor
        && (left - right).abs() > SLACK
        && (area - left.midpoint(right)).abs() < 2.0 * SLACK
    {
        return Some((TileShape::Slope { left, right }, true));
    }
    let shape =
        if (min, max) == (Vec2::ZERO, Vec2::ONE) { TileShape::Solid } else { TileShape::Box { min, max } };
    Some((shape, is_simple && (area - (max - min).element_product()).abs() < SLACK))
}
