//! Sliding over the joins of chains, tiles and split polygons, in pixels.

use super::*;
use tickloft_physics::{Impact, Limit, Manifold, Sweep, collide, decompose, separation, time_of_impact};

pub(super) fn sliders() -> [Convex; 4] {
    let square = Convex::rectangle(Vec2::splat(8.0));
    let plank = Convex::rectangle(Vec2::new(20.0, 6.0)).rounded(2.0);
    [square, plank, Convex::circle(Vec2::ZERO, 8.0), Convex::capsule_in(Vec2::new(30.0, 16.0))]
}

fn one_sided(line: &[Vec2]) -> Vec<Convex> {
    let near = |i: usize| line.get(i).copied();
    (1..line.len())
        .map(|i| Convex::one_sided(near(i.wrapping_sub(2)), line[i - 1], line[i], near(i + 1)))
        .collect()
}

/// The ground under `line`, as each kind of outline.
pub(super) fn grounds(line: &[Vec2]) -> [Vec<Convex>; 4] {
    let backwards: Vec<Vec2> = line.iter().rev().copied().collect();
    let mut outline = line.to_vec();
    // Teeth from below make seams that end on the surface.
    outline
        .extend((0..=20).map(|i| Vec2::new(200.0 - 20.0 * i as f32, if i % 2 == 0 { 400.0 } else { 250.0 })));
    let pieces = decompose(&outline).unwrap().shapes().collect();
    [
        Convex::chain(line, false).collect(),
        Convex::chain(&backwards, false).collect(),
        one_sided(line),
        pieces,
    ]
}

pub(super) fn level() -> Vec<Vec2> {
    // Not quite straight, so that splitting keeps the corners.
    (0..=40).map(|i| Vec2::new(10.0 * i as f32 - 200.0, 1e-3 * (i % 2) as f32)).collect()
}

fn contacts(ground: &[Convex], shape: &Convex, place: Transform) -> Vec<Manifold> {
    let flipped = |part: &Convex| {
        let found = collide(shape, place, part, HERE, PIXELS);
        Manifold { normal: -found.normal, ..found }
    };
    let both_orders =
        ground.iter().flat_map(|part| [collide(part, HERE, shape, place, PIXELS), flipped(part)]);
    both_orders.filter(|manifold| manifold.count > 0).collect()
}

fn deepest(manifolds: &[Manifold]) -> f32 {
    manifolds.iter().flat_map(Manifold::points).map(|point| point.separation).fold(f32::MAX, f32::at_most)
}

#[test]
fn level_ground_pushes_only_upwards_however_it_is_joined_or_mirrored() {
    for (kind, ground) in grounds(&level()).into_iter().enumerate() {
        for scale in [Vec2::ONE, Vec2::new(-1.5, 1.0), Vec2::new(1.0, -1.0)] {
            let ground: Vec<Convex> =
                ground.iter().map(|part| part.placed(Vec2::ZERO, Rotation::IDENTITY, scale)).collect();
            for (shape, depth) in
                sliders().iter().flat_map(|shape| [-0.5, 0.0, 0.3, 3.0].map(|depth| (shape, depth)))
            {
                for step in 0..160 {
                    let place = at(0.25 * step as f32, (depth - 8.0) * scale.y);
                    let found = contacts(&ground, shape, place);
                    let is_level = found.iter().all(|m| m.normal.distance(-scale.y * Vec2::Y) < 2e-3);
                    assert!(
                        is_level && (deepest(&found) + depth).abs() < 0.01,
                        "{kind} {scale} {place:?}: {found:?}"
                    );
                }
            }
        }
    }
}

#[test]
fn hilly_ground_holds_a_shape_up_everywhere_and_never_throws_it() {
    let mut dice = Dice(15);
    for case in 0..60 {
        let roughness = [0.3, 3.0, 25.0][case % 3];
        let line: Vec<Vec2> =
            (0..=25).map(|i| Vec2::new(16.0 * i as f32 - 200.0, dice.between(0.0, roughness))).collect();
        let grounds = grounds(&line);
        for _ in 0..60 {
            let shape = sliders()[dice.below(4)];
            let lean = if dice.below(2) == 0 {
                dice.rotation()
            } else {
                Rotation::from_angle(dice.between(-0.03, 0.03))
            };
            let mut place = Transform::new(Vec2::new(dice.between(-150.0, 150.0), -60.0), lean);
            let gap = |place: Transform| {
                grounds[0]
                    .iter()
                    .map(|part| separation(part, HERE, &shape, place).distance)
                    .fold(f32::MAX, f32::at_most)
            };
            // Lowered until it is as deep as a resting body is.
            while gap(place) > -0.2 {
                place.position.y += gap(place) + 0.25;
            }
            for (kind, ground) in grounds.iter().enumerate() {
                let found = contacts(ground, &shape, place);
                assert!(
                    (-0.6..0.05).contains(&deepest(&found)),
                    "{case} {kind} {:?} {place:?}: {found:?}",
                    shape.form()
                );
                assert!(
                    found.iter().all(|manifold| manifold.normal.y < 0.0),
                    "{case} {kind} {place:?}: {found:?}"
                );
            }
        }
    }
}

#[test]
fn a_chain_blocks_from_both_sides_and_at_its_ends_and_a_one_sided_edge_from_its_front() {
    let line = points([(0, 0), (50, 0), (100, 0)]);
    let (chain, edges): (Vec<_>, _) = (Convex::chain(&line, false).collect(), one_sided(&line));
    for shape in sliders() {
        let beside = -shape.bounds(HERE).max.x;
        for (x, y, normal) in [(50.0, -7.9, Vec2::NEG_Y), (50.0, 7.9, Vec2::Y), (beside, 0.0, Vec2::NEG_X)] {
            let found = contacts(&chain, &shape, at(x, y));
            assert!(
                !found.is_empty() && found.iter().all(|m| m.normal.distance(normal) < 1e-3),
                "{x} {y}: {found:?}"
            );
        }
        assert_eq!(contacts(&edges, &shape, at(50.0, 7.9)), []);
        assert_eq!(contacts(&edges, &shape, at(25.0, 1.0)), []);
    }
    assert_eq!(collide(&chain[0], HERE, &chain[0], at(1.0, 0.0), PIXELS).count, 0);
}

#[test]
fn a_fast_shape_slides_over_joins_but_stops_at_a_ramp_and_at_the_ground() {
    let stops = |ground: &[Convex], shape: &Convex, from: Transform, by: Vec2| {
        let sweep = Sweep { to: from.position + by, ..Sweep::still(from) };
        let impacts =
            ground.iter().map(|part| time_of_impact(part, &Sweep::still(HERE), shape, &sweep, 1.0, PIXELS));
        impacts
            .filter_map(|impact| if let Impact::Hit(hit) = impact { Some(hit.fraction) } else { None })
            .reduce(f32::at_most)
    };
    let ramp = points([(-200, 0), (0, 0), (200, -100)]);
    for (level, ramp) in grounds(&level()).iter().zip(&grounds(&ramp)) {
        for shape in &sliders() {
            for height in [-8.4, -8.1, -7.7] {
                assert_eq!(stops(level, shape, at(-93.0, height), Vec2::new(150.0, 0.3)), None);
                let reached = stops(ramp, shape, at(-100.0, height), Vec2::new(200.0, 0.0));
                assert!(
                    reached.is_some_and(|fraction| (0.37..0.51).contains(&fraction)),
                    "{reached:?} {:?}",
                    shape.form()
                );
            }
            for x in [0.0, 2.0, 5.0] {
                let fell = stops(level, shape, at(x, -108.0), Vec2::new(0.0, 200.0));
                assert!(fell.is_some_and(|fraction| (fraction - 0.5).abs() < 0.002), "{fell:?}");
            }
        }
    }
}

#[test]
fn a_split_shape_that_slides_over_tiles_is_pushed_only_upwards() {
    let cup = decompose(&points([
        (-20, -30),
        (-14, -30),
        (-14, -6),
        (14, -6),
        (14, -30),
        (20, -30),
        (20, 0),
        (-20, 0),
    ]))
    .unwrap();
    let ground = one_sided(&level());
    for step in 0..100 {
        let place = Transform::new(Vec2::new(0.2 * step as f32, 0.25), Rotation::from_angle(0.002));
        let found: Vec<Manifold> = cup.shapes().flat_map(|piece| contacts(&ground, &piece, place)).collect();
        assert!(found.iter().all(|m| m.normal.distance(Vec2::NEG_Y) < 0.01), "{found:?}");
        assert!((deepest(&found) + 0.29).abs() < 0.02, "{}", deepest(&found));
    }
}
