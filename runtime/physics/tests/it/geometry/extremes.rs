//! Shapes that are tiny, flat, huge or exactly on top of each other.

use super::*;
use tickloft_physics::{Impact, Sweep, collide, distance, ray_cast, separation, shape_cast, time_of_impact};

fn odd_shapes() -> Vec<Convex> {
    let mut shapes = Vec::new();
    for size in [0.0, 1e-20, 0.01, 16.0, 1e6] {
        let (x, y) = (size * Vec2::X, size * Vec2::Y);
        let triangle = Convex::polygon(&[-x, x, y]);
        shapes.extend([
            Convex::circle(Vec2::ZERO, size),
            Convex::capsule(-x, x, 0.01),
            Convex::rectangle(Vec2::new(size, 16.0)),
            triangle,
            triangle.placed(Vec2::splat(1e6), Rotation::from_angle(1.0), Vec2::new(1.0, 0.0)),
            Convex::capsule(-y, y, size).placed(x, Rotation::from_angle(1.0), Vec2::ZERO),
            Convex::segment(Some(x), -x, x, Some(x)),
            Convex::one_sided(None, -y, y, Some(x)),
        ]);
    }
    shapes
}

#[test]
fn odd_shapes_give_finite_answers_and_unit_normals() {
    let (shapes, mut dice) = (odd_shapes(), Dice(16));
    let is_unit = |normal: Vec2| (normal.length() - 1.0).abs() < 1e-3;
    for a in &shapes {
        let mass = a.mass(1.0);
        assert!(
            a.is_valid()
                && (mass.mass + mass.inertia + a.min_extent()).is_finite()
                && mass.centre.is_finite(),
            "{a:?}"
        );
        for b in &shapes {
            for place in [HERE, at(16.0, 0.0), dice.transform(0.02), dice.transform(1e6)] {
                let motion = [Vec2::ZERO, -2.0 * place.position, dice.point(30.0)][dice.below(3)];
                let manifold = collide(a, HERE, b, place, PIXELS);
                let mut numbers: Vec<Vec2> =
                    manifold.points().iter().map(|p| p.anchor_a + p.anchor_b + p.separation).collect();
                let (apart, nearest) = (separation(a, HERE, b, place), distance(a, HERE, b, place));
                numbers.push(nearest.point_a + nearest.point_b + nearest.normal + apart.distance);
                let sweep = Sweep {
                    to: place.position + motion,
                    to_rotation: dice.rotation(),
                    ..Sweep::still(place)
                };
                let impact = match time_of_impact(a, &Sweep::still(HERE), b, &sweep, 1.0, PIXELS) {
                    Impact::Hit(hit) => Some(hit),
                    Impact::Miss | Impact::Overlapped => None,
                };
                let casts = [
                    ray_cast(a, HERE, place.position, motion),
                    shape_cast(a, HERE, b, place, motion, 0.01),
                    impact,
                ];
                numbers.extend(casts.iter().flatten().map(|hit| hit.point + hit.normal));
                let is_sound = numbers.iter().all(|v| v.is_finite())
                    && casts.iter().flatten().all(|hit| (0.0..=1.0).contains(&hit.fraction))
                    && is_unit(apart.normal)
                    && (manifold.count == 0 || is_unit(manifold.normal));
                assert!(is_sound, "{a:?}\n{b:?}\n{place:?}\n{manifold:?}\n{apart:?}\n{casts:?}");
            }
        }
    }
}

#[test]
fn a_speck_rests_on_a_huge_floor_as_a_crate_does() {
    let floor = Convex::rectangle(Vec2::new(1e6, 1e3));
    for half in [0.005, 8.0] {
        let found =
            collide(&Convex::rectangle(Vec2::splat(half)), at(9e5, -half), &floor, at(0.0, 1e3), PIXELS);
        assert_eq!((found.count, found.normal), (2, Vec2::Y));
        assert!(
            found
                .points()
                .iter()
                .all(|p| p.separation.abs() < 1e-3 && (p.anchor_a.x.abs() - half).abs() < 1e-4)
        );
    }
}
