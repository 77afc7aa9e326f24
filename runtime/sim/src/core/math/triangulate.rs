//! Cuts an outline into triangles by clipping ears, without allocating.

use glam::Vec2;

/// After this many tests of a point against an ear, the remaining ears are cut untested.
const MOST_TESTS: usize = 1 << 25;

/// Twice the area of an outline. It is positive if that goes clockwise on the screen.
pub(crate) fn signed_area(points: &[Vec2]) -> f32 {
    points.windows(2).map(|edge| (edge[0] - points[0]).perp_dot(edge[1] - points[0])).sum()
}

/// Gives two triangles fewer than there are points, as places among those. They cover an outline exactly, in either
/// direction, unless it crosses itself. `left` is scratch, with room for an index for each point.
pub(crate) fn triangulate(points: &[Vec2], left: &mut Vec<u32>, mut found: impl FnMut([u32; 3])) {
    let winding = signed_area(points).signum();
    left.clear();
    left.extend(0..points.len() as u32);
    let (mut at, mut misses, mut tests) = (0, 0, 0);
    while left.len() >= 3 {
        at %= left.len();
        let ear = [left[(at + left.len() - 1) % left.len()], left[at], left[(at + 1) % left.len()]];
        let [a, b, c] = ear.map(|corner| points[corner as usize]);
        let is_inside = |point: Vec2| {
            [(a, b), (b, c), (c, a)]
                .iter()
                .all(|&(from, to)| (to - from).perp_dot(point - from) * winding >= 0.0)
                && ![a, b, c].contains(&point)
        };
        let turn = (b - a).perp_dot(c - b) * winding;
        // An outline that crosses itself may have no ear at all.
        let is_forced = misses >= left.len() || tests > MOST_TESTS;
        tests += if turn > 0.0 { left.len() } else { 1 };
        if is_forced
            || turn == 0.0
            || turn > 0.0 && !left.iter().any(|&other| is_inside(points[other as usize]))
        {
            found(ear);
            left.remove(at);
            misses = 0;
        } else {
            misses += 1;
        }
        // Moving on after a cut too makes fat triangles, where staying would make a fan of slivers.
        at += 1;
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::core::math::Angle;

    proptest! {
        #[test]
        fn the_triangles_of_a_star_add_up_to_its_area(radii in prop::collection::vec(1..100u8, 3..40), mirror: bool) {
            let step = if mirror { -360.0 } else { 360.0 } / radii.len() as f32;
            let corner = |(at, &radius): (usize, &u8)| Angle::degrees(step * at as f32).direction() * f32::from(radius);
            let points: Vec<_> = radii.iter().enumerate().map(corner).collect();
            let (mut count, mut area) = (0, 0.0);
            triangulate(&points, &mut Vec::new(), |ear| {
                (count, area) = (count + 1, area + signed_area(&ear.map(|at| points[at as usize])).abs());
            });
            prop_assert_eq!(count, points.len() - 2);
            prop_assert!((area - signed_area(&points).abs()).abs() < 0.1);
        }
    }
}
