//! Motions that have a formula, in pixels as a game has them.

use std::f32::consts::{PI, TAU};

use tickloft_physics::dynamics::{Motor, Spring};

use super::*;

const G: f32 = 980.0;

fn world_with(def: BodyDef, shape: Convex, surface: Surface) -> (World, BodyId) {
    let mut world = new_world(50.0);
    let body = world.create_body(&awake(def)).unwrap();
    world.add_shape(body, shape, surface).unwrap();
    (world, body)
}

fn step(world: &mut World, body: BodyId) -> Vec2 {
    world.step(Step { dt: DT, sub_steps: 4, gravity: G * Vec2::Y }, &NoTerrain);
    world.body(body).unwrap().centre()
}

/// The mean time between the moments at which `measure` of the body's place rises through zero.
fn period(world: &mut World, body: BodyId, seconds: usize, measure: impl Fn(Vec2) -> f32) -> f32 {
    let values: Vec<f32> = (0..60 * seconds).map(|_| measure(step(world, body))).collect();
    let rising = values.windows(2).enumerate().filter(|(_, pair)| pair[0] < 0.0 && pair[1] >= 0.0);
    let times: Vec<f32> =
        rising.map(|(index, pair)| DT * (index as f32 + pair[0] / (pair[0] - pair[1]))).collect();
    assert!(times.len() >= 4, "it stopped swinging");
    (times[times.len() - 1] - times[0]) / (times.len() - 1) as f32
}

#[test]
fn a_pendulum_s_period_is_the_formula_s_to_one_part_in_five_hundred() {
    let mut findings = Findings::default();
    for (length, swing) in [(100.0, 0.1), (300.0, 0.1), (200.0, 0.6)] {
        let start = Transform::new(Vec2::ZERO, Rotation::from_angle(swing)) * Transform::at(length * Vec2::Y);
        let hinge = JointKind::Hinge { limits: None, motor: Motor::default(), spring: Spring::default() };
        // A rod to the centre of a ball makes a simple pendulum. A bar on a hinge swings as one 4/3 as long as its half.
        let pendulums = [
            (
                "simple",
                Convex::circle(Vec2::ZERO, 8.0),
                JointKind::Distance { length, rope: false },
                Vec2::ZERO,
                length,
            ),
            ("bar", block(2.0, 2.0 * length), hinge, -length * Vec2::Y, 4.0 / 3.0 * length),
        ];
        for (name, shape, kind, anchor, effective) in pendulums {
            let (mut world, body) =
                world_with(BodyDef { transform: start, ..Default::default() }, shape, Surface::default());
            world
                .create_joint(&joint_def(None, body, [Transform::IDENTITY, Transform::at(anchor)], kind))
                .unwrap();
            let wanted = TAU
                * (effective / G).sqrt()
                * (1.0 + swing * swing / 16.0 + 11.0 * swing * swing * swing * swing / 3072.0);
            findings.within(
                &format!("{name} of {length} from {swing}"),
                period(&mut world, body, 20, |at| at.x) / wanted - 1.0,
                0.002,
            );
        }
    }
    findings.check();
}

#[test]
fn a_weight_on_a_spring_bobs_at_its_frequency_to_one_part_in_two_hundred() {
    let (mut world, body) = world_with(dynamic(0.0, 200.0), block(20.0, 20.0), Surface::default());
    let kind =
        JointKind::Spring { length: 200.0, spring: Spring { frequency: 1.0, damping: 0.0 }, limits: None };
    world.create_joint(&joint_def(None, body, [Transform::IDENTITY; 2], kind)).unwrap();
    let found = period(&mut world, body, 8, |at| at.y - 200.0 - G / (TAU * TAU));
    assert!((found - 1.0).abs() < 0.005, "{found}");
}

/// Each sub-step gains its speed before it moves, which costs the flight one sub-step.
#[test]
fn a_projectile_s_range_is_the_formula_s_to_within_the_travel_of_one_sub_step() {
    for (speed, angle) in [(600.0, PI / 4.0), (900.0, PI / 6.0), (1500.0, 1.2)] {
        let velocity = speed * Rotation::from_angle(-angle).x_axis();
        let (mut world, body) =
            world_with(BodyDef { velocity, ..Default::default() }, block(8.0, 8.0), Surface::default());
        let path: Vec<Vec2> = (0..300).map(|_| step(&mut world, body)).collect();
        let landing = path.windows(2).find(|pair| pair[1].y >= 0.0).unwrap();
        let range = landing[0].lerp(landing[1], landing[0].y / (landing[0].y - landing[1].y)).x;
        let wanted = speed * speed * libm::sinf(2.0 * angle) / G;
        assert!((range - wanted).abs() < 1.05 * velocity.x * DT / 4.0, "{range} against {wanted}");
        assert!((range / wanted - 1.0).abs() < 0.006);
    }
}

#[test]
fn a_ball_rises_by_the_square_of_its_bounce_to_three_parts_in_a_hundred_of_its_fall() {
    let mut findings = Findings::default();
    for (bounce, fall) in
        [0.3, 0.7, 1.0].into_iter().flat_map(|bounce| [150.0, 317.0, 600.0].map(|fall| (bounce, fall)))
    {
        let ball = Convex::circle(Vec2::ZERO, 10.0);
        let (mut world, body) =
            world_with(dynamic(0.0, -10.0 - fall), ball, Surface { bounce, ..Surface::default() });
        let floor = world.create_body(&fixed(0.0, 50.0)).unwrap();
        world.add_shape(floor, block(500.0, 100.0), Surface::default()).unwrap();
        let heights: Vec<f32> = (0..200).map(|_| -10.0 - step(&mut world, body).y).collect();
        let peak = heights.windows(3).find(|three| three[0] < three[1] && three[1] >= three[2]).unwrap()[1];
        findings.within(&format!("{bounce} from {fall}"), peak / fall - bounce * bounce, 0.03);
    }
    findings.check();
}

#[test]
fn a_disc_rolls_down_a_slope_at_two_thirds_of_a_slider_s_acceleration() {
    let slope = Rotation::from_angle(0.3);
    let start = slope.apply(Vec2::new(0.0, -30.0));
    let (mut world, body) =
        world_with(dynamic(start.x, start.y), Convex::circle(Vec2::ZERO, 20.0), Surface::default());
    let ramp = world.create_body(&turned(fixed(0.0, 0.0), 0.3)).unwrap();
    world.add_shape(ramp, block(4000.0, 20.0), Surface::default()).unwrap();
    (0..120).for_each(|_| _ = step(&mut world, body));
    let (found, wanted) = (world.body(body).unwrap().velocity().length(), 2.0 * 2.0 / 3.0 * G * slope.sin);
    assert!((found / wanted - 1.0).abs() < 0.01, "{found} against {wanted}");
}
