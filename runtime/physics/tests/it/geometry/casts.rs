//! Rays, shape casts and times of impact.

use super::*;
use tickloft_physics::{Impact, Sweep, ray_cast, separation, shape_cast, time_of_impact};

#[test]
fn rays_agree_with_box2d_to_a_millimetre() {
    let (mut dice, mut hits) = (Dice(11), 0);
    for _ in 0..20_000 {
        let (shape, place) = (dice.shape(), dice.transform(5.0));
        let origin = 3.0 * dice.rotation().x_axis();
        let translation = dice.between(0.7, 2.0) * (dice.point(1.0) - origin);
        let input = b2::collision::RayCastInput {
            origin: theirs(origin),
            translation: theirs(translation),
            max_fraction: 1.0,
        };
        let wanted = match their_shape(&shape) {
            Theirs::Circle(circle) => b2::geometry::ray_cast_circle(&circle, &input),
            Theirs::Capsule(capsule) => b2::geometry::ray_cast_capsule(&capsule, &input),
            Theirs::Segment(segment) => b2::geometry::ray_cast_segment(&segment, &input, false),
            Theirs::Polygon(polygon) if shape.radius() == 0.0 => {
                b2::geometry::ray_cast_polygon(&polygon, &input)
            }
            // Box2D stops a slop deep in these. The test of shape casts has them.
            Theirs::Polygon(_) => continue,
        };
        let found = ray_cast(&shape, place, place.apply(origin), place.rotation.apply(translation));
        assert_eq!(found.is_some(), wanted.hit, "{found:?} against {wanted:?}");
        if let Some(found) = found {
            hits += 1;
            assert!(
                found.point.distance(place.apply(ours(wanted.point))) < 1e-3,
                "{found:?} against {wanted:?}"
            );
            assert!(
                found.normal.distance(place.rotation.apply(ours(wanted.normal))) < 5e-3,
                "{found:?} against {wanted:?}"
            );
        }
    }
    assert!(hits > 4000, "{hits}");
}

#[test]
fn no_ray_slips_between_the_parts_of_an_outline() {
    let mut dice = Dice(12);
    for _ in 0..5000 {
        let line = [Vec2::new(-3.0, 0.3), dice.point(0.4), Vec2::new(3.0, -0.2)];
        let (place, start) = (dice.transform(50.0), Vec2::new(dice.between(-2.0, 2.0), 4.0));
        let (origin, through) = (place.apply(start), place.apply(line[1]));
        assert!(
            Convex::chain(&line, false)
                .any(|part| ray_cast(&part, place, origin, 2.0 * (through - origin)).is_some())
        );
    }
    let along_edge =
        ray_cast(&Convex::rectangle(Vec2::ONE), HERE, Vec2::new(-3.0, 1.0), 4.0 * Vec2::X).unwrap();
    assert_eq!((along_edge.fraction, along_edge.normal), (0.5, Vec2::NEG_X));
}

#[test]
fn a_ray_from_inside_hits_at_once_and_one_from_behind_passes_a_one_sided_segment() {
    let inside = ray_cast(&Convex::rectangle(Vec2::ONE), HERE, Vec2::splat(0.5), Vec2::X).unwrap();
    assert_eq!((inside.fraction, inside.point, inside.normal), (0.0, Vec2::splat(0.5), Vec2::ZERO));
    let floor = Convex::one_sided(None, Vec2::NEG_X, Vec2::X, None);
    assert_eq!(ray_cast(&floor, HERE, Vec2::NEG_Y, 2.0 * Vec2::Y).unwrap().normal, Vec2::NEG_Y);
    assert_eq!(ray_cast(&floor, HERE, Vec2::Y, -2.0 * Vec2::Y), None);
}

/// Box2D stops within a slop and a quarter of touching, on one side or the other.
#[test]
fn shape_casts_stop_at_the_first_touch_and_agree_with_box2d_within_its_slop() {
    let (mut dice, mut hits) = (Dice(13), 0);
    for _ in 0..10_000 {
        let (a, b) = (dice.shape(), dice.shape());
        let from = Transform::new(5.0 * dice.rotation().x_axis(), dice.rotation());
        let motion = dice.between(0.6, 1.5) * (dice.point(2.0) - from.position);
        let apart = |t: f32| separation(&a, HERE, &b, Transform::at(t * motion) * from);
        let wanted = b2::distance::shape_cast(&b2::distance::ShapeCastPairInput {
            proxy_a: their_proxy(&a),
            proxy_b: their_proxy(&b),
            transform: their_transform(from),
            translation_b: theirs(motion),
            max_fraction: 1.0,
            can_encroach: false,
        });
        let Some(found) = shape_cast(&a, HERE, &b, from, motion, 0.0) else {
            assert!(!wanted.hit || apart(wanted.fraction).distance > 0.0, "{wanted:?}");
            assert!((0..=20).all(|step| apart(step as f32 / 20.0).distance > -1e-5));
            continue;
        };
        hits += 1;
        let before = apart(found.fraction - 1e-4);
        assert!(
            apart(found.fraction).distance.abs() < 1e-4 && before.distance > -1e-6,
            "{found:?} after {before:?}"
        );
        let point = Convex::circle(found.point, 0.0);
        assert!(separation(&a, HERE, &point, HERE).distance.abs() < 1e-3, "{found:?}");
        assert!(
            separation(&b, Transform::at(found.fraction * motion) * from, &point, HERE).distance.abs() < 1e-3
        );
        if wanted.hit {
            let closing = -found.normal.dot(motion);
            let early = (found.fraction - wanted.fraction) * closing;
            assert!(closing < 0.5 * motion.length() || early.abs() < 0.01, "{found:?} against {wanted:?}");
        } else {
            assert!(found.fraction > 0.97 || apart(found.fraction + 0.02).distance > -0.005, "{found:?}");
        }
    }
    assert!(hits > 3000, "{hits}");
}

#[test]
fn a_shape_that_touches_may_slide_or_leave_but_not_press_in() {
    let (tile, slope) = (Convex::rectangle(Vec2::splat(8.0)), Rotation::from_angle(0.4));
    for hero in [tile, Convex::circle(Vec2::ZERO, 8.0), Convex::capsule_in(Vec2::new(30.0, 16.0))] {
        for turn in [Rotation::IDENTITY, slope] {
            let cast = |x: f32, depth: f32, motion: Vec2| {
                let from = Transform::new(turn.apply(Vec2::new(x, depth - 16.0)), turn);
                shape_cast(&tile, Transform::new(Vec2::ZERO, turn), &hero, from, turn.apply(motion), 0.01)
            };
            for depth in [1e-4, 0.005] {
                assert_eq!(cast(0.0, depth, Vec2::new(5.0, 0.0)), None);
                assert_eq!(cast(0.0, depth, Vec2::new(5.0, -1.0)), None);
                assert_eq!(cast(-40.0, depth, Vec2::new(80.0, 0.0)), None, "over the corner");
                let pressed = cast(0.0, depth, Vec2::new(5.0, 1.0)).unwrap();
                assert!(pressed.fraction == 0.0 && pressed.normal.distance(turn.apply(Vec2::NEG_Y)) < 1e-5);
            }
            assert_eq!(cast(0.0, 1.0, Vec2::NEG_Y).unwrap().normal, Vec2::ZERO);
            assert!(cast(-40.0, 1.0, Vec2::new(80.0, 0.0)).is_some());
        }
    }
}

fn sweep(dice: &mut Dice, from: Vec2, to: Vec2, most_turn: f32) -> Sweep {
    let from_rotation = dice.rotation();
    let to_rotation = from_rotation * Rotation::from_angle(dice.between(-most_turn, most_turn));
    Sweep { local_centre: dice.point(0.2), from, to, from_rotation, to_rotation }
}

/// Box2D's search may step over a touch that does not last, so it can be later than the truth, and never earlier.
#[test]
fn a_time_of_impact_is_the_first_touch_and_agrees_with_box2d() {
    let (mut dice, mut hits, mut alike) = (Dice(14), 0, 0);
    for case in 0..4000 {
        let (a, b) = (dice.solid(), dice.solid());
        let (start, end, drift) = (5.0 * dice.rotation().x_axis(), dice.point(2.5), dice.point(1.0));
        let turn = [0.0, 0.8, 2.5][case % 3];
        let (sweep_a, sweep_b) =
            (sweep(&mut dice, Vec2::ZERO, drift, turn), sweep(&mut dice, start, end, turn));
        let radii = a.radius() + b.radius();
        let target = if radii > 0.01 { -0.005 } else { 0.005 - radii };
        let above_target = |t: f32| separation(&a, sweep_a.at(t), &b, sweep_b.at(t)).distance - target;
        let found = time_of_impact(&a, &sweep_a, &b, &sweep_b, 1.0, METRES);
        let until = if let Impact::Hit(hit) = found { hit.fraction } else { 1.0 };
        assert!((0..=40).all(|step| above_target(until * step as f32 / 40.0) > -1e-4), "{case}: {found:?}");
        if let Impact::Hit(hit) = found {
            assert!(
                above_target(hit.fraction) < 0.0013,
                "{case}: {found:?} is {} short",
                above_target(hit.fraction)
            );
            let their_sweep = |s: &Sweep| b2::distance::Sweep {
                local_center: theirs(s.local_centre),
                c1: theirs(s.from),
                c2: theirs(s.to),
                q1: their_rotation(s.from_rotation),
                q2: their_rotation(s.to_rotation),
            };
            let wanted = b2::distance::time_of_impact(&b2::distance::ToiInput {
                proxy_a: their_proxy(&a),
                proxy_b: their_proxy(&b),
                sweep_a: their_sweep(&sweep_a),
                sweep_b: their_sweep(&sweep_b),
                max_fraction: 1.0,
            });
            hits += 1;
            alike += usize::from((wanted.fraction - hit.fraction).abs() < 0.005);
        }
    }
    assert!(hits > 1000 && alike * 100 > hits * 95, "{alike} of {hits}");
}

#[test]
fn a_long_paddle_that_spins_hits_a_ball_beside_its_path() {
    let (paddle, ball) = (Convex::rectangle(Vec2::new(400.0, 2.0)), Convex::circle(Vec2::ZERO, 4.0));
    let spin = Sweep { to_rotation: Rotation::from_angle(0.7), ..Sweep::still(at(1e6, 0.0)) };
    let found = time_of_impact(&paddle, &spin, &ball, &Sweep::still(at(1e6 + 300.0, 100.0)), 1.0, PIXELS);
    let Impact::Hit(hit) = found else { panic!("{found:?}") };
    assert!((spin.at(hit.fraction).rotation.angle() - 0.3036).abs() < 1e-3, "{hit:?}");
    assert_eq!(
        time_of_impact(&paddle, &spin, &ball, &Sweep::still(at(1e6, 5.0)), 1.0, PIXELS),
        Impact::Overlapped
    );
}
