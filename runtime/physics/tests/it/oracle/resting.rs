//! Where bodies come to rest.

use super::*;

/// Across, a level drop is within a centimetre. A tilted one is within ten, since Box2D's skids as it slaps down, where
/// the next test shows that friction should hold it.
#[test]
fn dropped_shapes_rest_beside_box2d_s_and_as_deep_to_half_a_millimetre() {
    let wedge = Convex::polygon(&[Vec2::new(-0.6, 0.3), Vec2::new(0.7, 0.3), Vec2::new(0.1, -0.5)]);
    let hammer = [block(1.6, 0.2), block(0.3, 0.6).transformed(Transform::at(Vec2::new(0.7, 0.0)))];
    let shapes: [(&str, &[Convex]); 6] = [
        ("box", &[block(1.0, 0.6)]),
        ("ball", &[Convex::circle(Vec2::ZERO, 0.4)]),
        ("capsule", &[Convex::capsule_in(Vec2::new(1.2, 0.4))]),
        ("wedge", &[wedge]),
        ("rounded box", &[block(1.0, 0.5).rounded(0.05)]),
        ("hammer", &hammer),
    ];
    let mut findings = Findings::default();
    for (name, shapes) in shapes {
        for (angle, across) in [(0.0, 0.01), (0.3, 0.1)] {
            let mut twins = Twins::floored();
            let properties = BodyProperties { spin_damping: 0.5, ..Default::default() };
            let body = twins.add_with(
                turned(BodyDef { properties, ..dynamic(0.0, -1.2) }, angle),
                shapes,
                Surface::default(),
            );
            twins.run(4);
            let apart = twins.body(body).transform().position - twins.their_pose(body).position;
            findings.within(&format!("{name} at {angle}, across"), apart.x, across);
            findings.within(&format!("{name} at {angle}, down"), apart.y, 0.0005);
            assert!(!twins.body(body).is_awake(), "{name} at {angle}");
        }
    }
    findings.check();
}

#[test]
fn a_tilted_box_tips_over_the_corner_that_it_lands_on_to_within_two_centimetres() {
    let corner = Vec2::new(0.5, 0.3);
    for height in [1.1, 1.2, 1.23, 1.27] {
        let mut twins = Twins::floored();
        let properties = BodyProperties { spin_damping: 0.5, ..Default::default() };
        let body = twins
            .add(turned(BodyDef { properties, ..dynamic(0.0, -height) }, 0.3), Convex::rectangle(corner));
        twins.run(2);
        let slid = twins.body(body).transform().apply(corner).x - Rotation::from_angle(0.3).apply(corner).x;
        assert!(slid.abs() < 0.02, "{slid} from {height}");
    }
}

#[test]
fn friction_and_rolling_resistance_stop_a_body_where_box2d_s_do_to_one_part_in_a_hundred() {
    let mut findings = Findings::default();
    let ball = Convex::circle(Vec2::ZERO, 0.25);
    for (shape, friction, rolling_resistance) in
        [(block(1.0, 0.5), 0.1, 0.0), (block(1.0, 0.5), 0.9, 0.0), (ball, 0.6, 0.1)]
    {
        let mut twins = Twins::floored();
        let thrown = BodyDef { velocity: Vec2::new(5.0, 0.0), ..dynamic(0.0, -0.25) };
        let body =
            twins.add_with(thrown, &[shape], Surface { friction, rolling_resistance, ..Surface::default() });
        twins.run(8);
        let (found, wanted) = (twins.body(body).centre().x, twins.their_pose(body).position.x);
        findings.within(
            &format!("{:?} with {friction} goes {wanted}", shape.form()),
            found / wanted - 1.0,
            0.01,
        );
        assert!(!twins.body(body).is_awake());
    }
    findings.check();
}

#[test]
fn a_crate_holds_on_a_slope_or_slides_down_it_as_box2d_s_does_to_a_centimetre() {
    for (angle, slides) in [(0.5, false), (0.6, true)] {
        let mut twins = Twins::new();
        twins.add(turned(fixed(0.0, 0.0), angle), block(100.0, 1.0));
        let start = Rotation::from_angle(angle).apply(Vec2::new(0.0, -0.75));
        let body = twins.add(turned(dynamic(start.x, start.y), angle), block(1.0, 0.5));
        twins.run(3);
        assert!(twins.difference().x < 0.01, "{angle}: {}", twins.difference());
        assert_eq!(twins.body(body).centre().distance(start) > 0.02, slides);
    }
}

#[test]
fn a_pyramid_and_a_heavy_load_rest_within_two_centimetres_of_box2d_s_and_not_a_millimetre_lower() {
    let mut twins = Twins::floored();
    for (row, column) in (0..8).flat_map(|row| (0..8 - row).map(move |column| (row as f32, column as f32))) {
        twins.add(dynamic(1.1 * (column + 0.5 * row), -0.5 - row), block(1.0, 1.0));
    }
    twins.add(dynamic(-10.0, -0.5), block(1.0, 1.0));
    twins.add_with(dynamic(-10.0, -1.5), &[block(1.0, 1.0)], Surface { density: 30.0, ..Surface::default() });
    twins.run(4);
    assert!(twins.difference().max_element() < 0.02, "{}", twins.difference());
    for body in 2..twins.bodies.len() {
        let lower = twins.body(body).centre().y - twins.their_pose(body).position.y;
        assert!(lower < 0.001, "{body} is {lower} lower");
    }
    assert_eq!(twins.world.awake_count(), 0);
}

/// Box2D's tower, kept awake, has sunk as far as it will after four seconds.
#[test]
fn a_tower_of_twenty_stands_for_ten_minutes_and_sinks_no_further_than_box2d_s() {
    for (sleeps, stagger) in [(true, 0.0), (false, 0.0), (false, 0.01)] {
        let mut twins = Twins::floored();
        let properties = BodyProperties { sleeps, ..Default::default() };
        let place = |floor: usize| {
            Vec2::new(if floor.is_multiple_of(2) { stagger } else { -stagger }, -0.5 - floor as f32)
        };
        let tower: Vec<usize> = (0..20)
            .map(place)
            .map(|at| twins.add(BodyDef { properties, ..dynamic(at.x, at.y) }, block(1.0, 1.0)))
            .collect();
        b2::world::world_enable_sleeping(&mut twins.box2d, false);
        twins.run(4);
        let their_sinking = twins.their_pose(tower[19]).position.y - place(19).y;
        for second in 4..600 {
            for _ in 0..60 {
                twins.world.step(Step { dt: DT, sub_steps: 4, gravity: GRAVITY * Vec2::Y }, &NoTerrain);
            }
            let moved = twins.body(tower[19]).centre() - place(19);

            let stands = moved.x.abs() < 0.05 && (0.0..=their_sinking).contains(&moved.y);
            assert!(
                stands,
                "sleeps {sleeps}, stagger {stagger}: {moved} after {second} s, where Box2D's sank {their_sinking}"
            );
        }
        assert_eq!(twins.world.awake_count(), if sleeps { 0 } else { 20 });
    }
}
