//! Distances and contact manifolds.

use super::*;
use tickloft_physics::{Limit, Manifold, collide, distance, overlap, separation};

/// Two random shapes, with `b` moved to be `gap` from `a`.
fn pair_at(dice: &mut Dice, gap: f32) -> (Convex, Transform, Convex, Transform) {
    let (a, at_a, b) = (dice.shape(), dice.transform(5.0), dice.solid());
    let mut at_b = Transform::new(at_a.position + 5.0 * dice.rotation().x_axis(), dice.rotation());
    let apart = separation(&a, at_a, &b, at_b);
    at_b.position -= (apart.distance - gap) * apart.normal;
    (a, at_a, b, at_b)
}

fn least_separation(manifold: &Manifold) -> f32 {
    manifold.points().iter().map(|point| point.separation).fold(f32::MAX, f32::at_most)
}

/// The normal, and each point with its separation, in the world. Box2D takes each pair of forms in one order.
fn their_manifold(a: &Convex, at_a: Transform, b: &Convex, at_b: Transform) -> (Vec2, Vec<(Vec2, f32)>) {
    use {Theirs::*, b2::manifold::*};
    let relative = their_transform(at_a.to(at_b));
    let found = match (their_shape(a), their_shape(b)) {
        (Circle(a), Circle(b)) => collide_circles(&a, &b, relative),
        (Capsule(a), Circle(b)) => collide_capsule_and_circle(&a, &b, relative),
        (Capsule(a), Capsule(b)) => collide_capsules(&a, &b, relative),
        (Polygon(a), Circle(b)) => collide_polygon_and_circle(&a, &b, relative),
        (Polygon(a), Capsule(b)) => collide_polygon_and_capsule(&a, &b, relative),
        (Polygon(a), Polygon(b)) => collide_polygons(&a, &b, relative),
        (Segment(a), Circle(b)) => collide_segment_and_circle(&a, &b, relative),
        (Segment(a), Capsule(b)) => collide_segment_and_capsule(&a, &b, relative),
        (Segment(a), Polygon(b)) => collide_segment_and_polygon(&a, &b, relative),
        _ => {
            let (normal, points) = their_manifold(b, at_b, a, at_a);
            return (-normal, points);
        }
    };
    let points = found.points[..found.point_count as usize].iter();
    (
        at_a.rotation.apply(ours(found.normal)),
        points.map(|p| (at_a.apply(ours(p.point)), p.separation)).collect(),
    )
}

#[test]
fn distances_agree_with_box2d_to_a_tenth_of_a_millimetre() {
    let mut dice = Dice(5);
    for _ in 0..20_000 {
        let (a, at_a, b, at_b) = (dice.shape(), dice.transform(2.0), dice.shape(), dice.transform(2.0));
        let transform = their_transform(at_a.to(at_b));
        let input = b2::distance::DistanceInput {
            proxy_a: their_proxy(&a),
            proxy_b: their_proxy(&b),
            transform,
            use_radii: true,
        };
        let wanted = b2::distance::shape_distance(&input, &mut Default::default(), None);
        let found = distance(&a, at_a, &b, at_b);
        assert!((found.distance - wanted.distance).abs() < 1e-4, "{found:?} against {wanted:?}");
        assert!((found.point_a.distance(found.point_b) - found.distance).abs() < 1e-4);
        if wanted.distance > 0.01 {
            assert!(
                found.normal.distance(at_a.rotation.apply(ours(wanted.normal))) < 1e-3,
                "{found:?} against {wanted:?}"
            );
            assert!(
                found.point_a.distance(at_a.apply(ours(wanted.point_a))) < 2e-3,
                "{found:?} against {wanted:?}"
            );
            assert!(!overlap(&a, at_a, &b, at_b));
        }
    }
}

#[test]
fn a_separation_is_the_shortest_way_out() {
    let mut dice = Dice(6);
    for _ in 0..5000 {
        let (a, at_a, b, at_b) = (dice.shape(), dice.transform(0.5), dice.shape(), dice.transform(0.5));
        let found = separation(&a, at_a, &b, at_b);
        let moved = |by: Vec2| separation(&a, at_a, &b, Transform::at(by) * at_b).distance;
        assert!(moved(-found.distance * found.normal).abs() < 1e-4, "{found:?}");
        if found.distance < -0.01 {
            assert!(moved(0.98 * found.distance * dice.rotation().x_axis()) < 0.0, "{found:?}");
        }
    }
}

#[test]
fn shapes_that_only_touch_do_not_overlap() {
    let (square, ball) = (Convex::rectangle(Vec2::splat(8.0)), Convex::circle(Vec2::ZERO, 8.0));
    for shape in [square, ball, Convex::capsule_in(Vec2::new(16.0, 40.0))] {
        assert!(!overlap(&square, at(100.0, 7.0), &shape, at(116.0, 7.0)));
        assert!(overlap(&square, at(100.0, 7.0), &shape, at(115.999, 7.0)));
    }
    let stick = Convex::capsule(Vec2::ZERO, Vec2::new(3.0, 4.0), 0.5);
    assert!((separation(&stick, HERE, &stick, at(6.0, 8.0)).distance - 4.0).abs() < 1e-5, "end to end");
}

/// The deepest point is within 1 mm of Box2D's in depth and 1 cm in place, and the normal within 1°.
///
/// Where two edges nearly tie, each engine may take another, and Box2D gives capsules the normal of a side even near an
/// end. So one pair in fifty may differ in normal or place, and every pair is held to the exact distance.
#[test]
fn manifolds_agree_with_box2d() {
    let (mut dice, mut unlike) = (Dice(7), Vec::new());
    const PAIRS: usize = 20_000;
    for _ in 0..PAIRS {
        let gap = dice.between(-0.02, 0.018);
        let (a, at_a, b, at_b) = pair_at(&mut dice, gap);
        let (found, exact) = (collide(&a, at_a, &b, at_b, METRES), separation(&a, at_a, &b, at_b));
        let (normal, wanted) = their_manifold(&a, at_a, &b, at_b);
        let Some(deepest) = found.points().iter().min_by(|p, q| p.separation.total_cmp(&q.separation)) else {
            assert!(exact.distance > -1e-3 && exact.distance < 1e-3, "no contact at {exact:?}");
            continue;
        };
        // Sharp corners that overlap lose their very tips to clipping.
        let allowed = 1e-3 + (-exact.distance).at_least(0.0);
        assert!(
            (-1e-3..allowed).contains(&(deepest.separation - exact.distance)),
            "{found:?} against {exact:?}"
        );
        assert!((at_a.position + deepest.anchor_a).distance(at_b.position + deepest.anchor_b) < 1e-5);
        let is_same = |&(point, separation): &(Vec2, f32)| {
            point.distance(at_a.position + deepest.anchor_a) < 0.01
                && (separation - deepest.separation).abs() < 1e-3
        };
        if found.normal.distance(normal) > 0.017 || !wanted.iter().any(is_same) {
            unlike.push((a.form(), b.form(), gap));
        }
    }
    assert!(unlike.len() < PAIRS / 50, "{} differ, such as {:?}", unlike.len(), &unlike[..30]);
}

#[test]
fn resting_polygons_have_both_of_box2d_s_points_to_a_tenth_of_a_millimetre() {
    let mut dice = Dice(8);
    for _ in 0..3000 {
        let (floor, block) =
            (Convex::rectangle(Vec2::new(2.0, 0.5)), Convex::rectangle(Vec2::new(0.5, 0.25)));
        let at_floor = dice.transform(5.0);
        let lean = Rotation::from_angle(dice.between(-1e-4, 1e-4));
        let at_block =
            at_floor * Transform::new(Vec2::new(dice.between(-2.4, 2.4), dice.between(0.74, 0.76)), lean);
        let found = collide(&floor, at_floor, &block, at_block, METRES);
        let (normal, wanted) = their_manifold(&floor, at_floor, &block, at_block);
        assert!(found.count == 2 && wanted.len() == 2 && found.normal.distance(normal) < 1e-4);
        for (point, (place, separation)) in found.points().iter().zip(wanted) {
            assert!((at_floor.position + point.anchor_a).distance(place) < 1e-4);
            assert!((point.separation - separation).abs() < 1e-4);
        }
    }
}

#[test]
fn a_contact_begins_at_the_speculative_distance() {
    let mut dice = Dice(9);
    for _ in 0..3000 {
        for (gap, touches) in [(0.019, true), (0.021, false)] {
            let (a, at_a, b, at_b) = pair_at(&mut dice, gap);
            assert_eq!(collide(&a, at_a, &b, at_b, METRES).count > 0, touches, "{a:?} and {b:?}");
        }
    }
}

#[test]
fn a_rocking_box_keeps_its_points_ids_whichever_edge_is_the_reference() {
    let square = Convex::rectangle(Vec2::splat(0.5));
    let mut dice = Dice(10);
    for _ in 0..1000 {
        let place = Vec2::new(dice.between(-0.3, 0.3), dice.between(0.99, 1.0));
        let above = Transform::new(place, Rotation::from_angle(dice.between(-0.02, 0.02)));
        let found = collide(&square, HERE, &square, above, METRES);
        let mut ids: Vec<_> =
            found.points().iter().map(|point| (point.anchor_a.x > place.x / 2.0, point.id)).collect();
        ids.sort();
        assert_eq!(ids, [(false, 0x300), (true, 0x201)]);
    }
}

#[test]
fn a_pair_a_million_pixels_out_has_the_manifold_that_it_has_at_the_origin() {
    let far = Vec2::new(1e6, -1e6);
    let (block, lean) = (Convex::rectangle(Vec2::splat(8.0)), Rotation::from_angle(0.01));
    let floor =
        |origin: Vec2| Convex::one_sided(None, origin - 64.0 * Vec2::X, origin + 64.0 * Vec2::X, None);
    let on = |origin: Vec2| Transform::new(origin + Vec2::new(3.0, -8.0), lean);
    let near = collide(&floor(Vec2::ZERO), HERE, &block, on(Vec2::ZERO), PIXELS);
    assert_eq!(near.count, 2);
    assert_eq!(collide(&floor(Vec2::ZERO), Transform::at(far), &block, on(far), PIXELS), near);

    // The same again with the floor in the world's coordinates, from either side of the call.
    let (first, second) = (
        collide(&floor(far), HERE, &block, on(far), PIXELS),
        collide(&block, on(far), &floor(far), HERE, PIXELS),
    );
    assert_eq!(
        first.points.map(|p| (p.anchor_b, p.separation)),
        near.points.map(|p| (p.anchor_b, p.separation))
    );
    assert!((least_separation(&second) - least_separation(&near)).abs() < 1e-5);
}
