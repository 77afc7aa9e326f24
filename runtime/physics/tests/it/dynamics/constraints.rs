//! Each kind of joint, against what statics and the formulas say.

use super::*;

const ORIGIN: [Vec2; 2] = [Vec2::ZERO; 2];

fn reading(rig: &Rig, joint: JointId) -> JointReading {
    rig.world.joint_reading(joint).unwrap()
}

/// How far a spring of this frequency gives under gravity.
fn sag(frequency: f32) -> f32 {
    let omega = std::f32::consts::TAU * frequency;
    GRAVITY / (omega * omega)
}

#[test]
fn a_hinge_rests_on_its_limit_and_bears_the_weight_and_its_moment() {
    let mut rig = Rig::new();
    let arm = rig.block(30.0, 0.0);
    let limits = Some(Limits { lower: 0.5, upper: -0.2 });
    let hinge = rig.join(None, arm, ORIGIN, JointKind::Hinge { limits, motor: NO_MOTOR, spring: NO_SPRING });
    rig.run(120);
    let (joint, now) = (rig.world.joint(hinge).unwrap(), reading(&rig, hinge));
    assert_near(now.angle, 0.5, 0.005);
    assert_near(now.length, 0.0, 0.05);
    assert_near(joint.force().distance(vec2(0.0, -GRAVITY)), 0.0, 5.0);
    assert_near(joint.torque(), -GRAVITY * rig.at(arm).x, 200.0);
}

#[test]
fn a_motor_runs_however_slowly_gives_no_more_than_its_strength_and_can_be_changed() {
    let mut rig = Rig::new();
    let wheel = rig.block(0.0, 0.0);
    let kind = |speed, strength| JointKind::Hinge {
        limits: None,
        motor: Motor { speed, strength },
        spring: NO_SPRING,
    };
    let hinge = rig.join(None, wheel, ORIGIN, kind(0.01, 1e6));
    rig.run(300);
    assert_near(rig.angle(wheel), 0.05, 1e-4);
    let strength = 2.0 * rig.body(wheel).inertia();
    rig.rejoin(hinge, |joint| joint.kind = kind(-30.0, strength));
    rig.run(60);
    assert_near(reading(&rig, hinge).spin, 0.01 - 2.0, 0.01);
}

#[test]
fn the_strongest_motor_stops_at_a_limit_and_comes_back_from_beyond_it() {
    for (speed, start) in [(5.0, 0.0), (-5.0, 0.0), (5.0, 1.0)] {
        let mut rig = Rig::weightless();
        let (arm, piston) = (rig.ball(40.0, 0.0, 8.0), rig.block(0.0, 200.0));
        let (limits, motor, spring) =
            (Some(Limits { lower: -0.5, upper: 0.5 }), Motor { speed, strength: 1e9 }, NO_SPRING);
        let hinge = rig.join(None, arm, ORIGIN, JointKind::Hinge { limits, motor, spring });
        let slider =
            rig.join(None, piston, [vec2(0.0, 200.0); 2], JointKind::Slider { limits, motor, spring });
        rig.rejoin(hinge, |joint| joint.frame_a.rotation = Rotation::from_angle(-start));
        rig.rejoin(slider, |joint| joint.frame_a.position.x -= start);
        rig.run(90);
        assert_near(reading(&rig, hinge).angle, 0.1 * speed, 0.005);
        assert_near(reading(&rig, slider).translation, 0.1 * speed, 0.005);
    }
}

#[test]
fn a_hinges_spring_swings_at_its_frequency() {
    let mut rig = Rig::weightless();
    let body = rig.block(0.0, 0.0);
    let spring = Spring { frequency: 1.0, damping: 0.0 };
    rig.join(None, body, ORIGIN, JointKind::Hinge { limits: None, motor: NO_MOTOR, spring });
    rig.world.set_spin(body, 3.0);
    let angles = rig.watch(170, |rig| rig.angle(body));
    let crossings: Vec<_> = (1..170).filter(|&step| angles[step] * angles[step - 1] < 0.0).collect();
    assert_eq!(crossings, [30, 60, 90, 120, 150]);
}

#[test]
fn a_slider_keeps_to_its_line_and_its_angle_under_a_load_far_from_it() {
    let mut rig = Rig::new();
    let body = rig.block(100.0, 0.0);
    let (limits, motor) = (Some(Limits { lower: -10.0, upper: 50.0 }), Motor { speed: 60.0, strength: 1e4 });
    let slider = rig.join(None, body, ORIGIN, JointKind::Slider { limits, motor, spring: NO_SPRING });
    rig.run(30);
    assert_near(reading(&rig, slider).translation, 30.0, 0.5);
    rig.run(60);
    assert_near(rig.at(body).distance(vec2(150.0, 0.0)), 0.0, 0.2);
    assert_near(rig.angle(body), 0.0, 1e-3);
    assert_near(rig.world.joint(slider).unwrap().torque(), -100.0 * GRAVITY, 500.0);
}

#[test]
fn a_rod_pushes_and_pulls_and_a_rope_only_pulls_and_winds_in() {
    for rope in [false, true] {
        let mut rig = Rig::new();
        let body = rig.ball(0.0, 100.0, 8.0);
        let joint =
            rig.join(None, body, [Vec2::ZERO, vec2(0.0, 100.0)], JointKind::Distance { length: 100.0, rope });
        rig.world.set_velocity(body, vec2(0.0, -280.0));
        let lengths = rig.watch(90, |rig| reading(rig, joint).length);
        assert_near(least(lengths.clone()), if rope { 60.0 } else { 100.0 }, 1.0);
        assert_near(greatest(lengths), 100.0, 0.3);
        for length in (40..100).rev() {
            rig.rejoin(joint, |joint| joint.kind = JointKind::Distance { length: length as f32, rope });
            rig.run(1);
        }
        rig.run(60);
        assert_near(rig.at(body).y, 40.0, 0.1);
    }
}

#[test]
fn a_spring_sags_by_its_frequency_whatever_the_mass_and_stops_at_its_limit() {
    let spring = Spring { frequency: 1.0, damping: 1.0 };
    for (mass, limits, expected) in [
        (0.01, None, sag(1.0)),
        (500.0, None, sag(1.0)),
        (1.0, Some(Limits { lower: 0.0, upper: 60.0 }), 10.0),
    ] {
        let mut rig = Rig::new();
        let body = rig.block(0.0, 50.0);
        rig.change(body, |body| (body.mass, body.sleeps) = (mass, false));
        rig.join(
            None,
            body,
            [Vec2::ZERO, vec2(0.0, 50.0)],
            JointKind::Spring { length: 50.0, spring, limits },
        );
        rig.run(180);
        assert_near(rig.at(body).y - 50.0, expected, 0.1);
    }
}

#[test]
fn a_weld_holds_a_long_arm_level_unless_it_is_sprung() {
    for (frequency, least, most) in [(0.0, 0.0, 0.1), (30.0, 3.0, 12.0)] {
        let mut rig = Rig::new();
        let body = rig.block(200.0, 0.0);
        rig.join(None, body, ORIGIN, JointKind::Weld { spring: Spring { frequency, damping: 1.0 } });
        rig.run(240);
        assert!((least..most).contains(&rig.at(body).y), "{}", rig.at(body));
    }
}

#[test]
fn a_car_drives_at_the_speed_of_its_wheels_on_its_suspension() {
    let (mut rig, _) = Rig::floored();
    let chassis = rig.add(BodyKind::Dynamic, vec2(0.0, -40.0), Convex::rectangle(vec2(50.0, 6.0)));
    let (motor, spring) = (Motor { speed: 20.0, strength: 4000.0 }, Spring { frequency: 4.0, damping: 0.7 });
    let axles = [-40.0, 40.0].map(|x| {
        let wheel = rig.ball(x, -16.0, 16.0);
        let mut def = rig.joint_def(
            Some(chassis),
            wheel,
            [vec2(x, -16.0); 2],
            JointKind::Wheel { limits: None, motor, spring },
        );
        def.frame_a.rotation = Rotation { cos: 0.0, sin: 1.0 };
        rig.world.create_joint(&def).unwrap()
    });
    rig.run(240);
    assert_near(rig.body(chassis).velocity().x, 320.0, 1.0);
    for axle in axles.map(|axle| reading(&rig, axle)) {
        assert!((-5.0..-1.0).contains(&axle.translation), "{axle:?}");
        assert_near(axle.length, -axle.translation, 0.01);
    }
}

#[test]
fn a_drag_brings_a_body_to_its_target_if_it_is_strong_enough() {
    let mut rig = Rig::new();
    let (strong, weak) = (rig.block(0.0, 0.0), rig.block(500.0, 0.0));
    let kind = |max_force| JointKind::Drag { spring: Spring { frequency: 5.0, damping: 1.0 }, max_force };
    let drag = rig.join(None, strong, ORIGIN, kind(1e5));
    rig.join(None, weak, [vec2(500.0, 0.0); 2], kind(0.5 * GRAVITY));
    rig.run(60);
    assert_near(rig.body(weak).velocity().y, 0.5 * GRAVITY, 10.0);
    rig.rejoin(drag, |joint| joint.frame_a.position = vec2(-200.0, -100.0));
    rig.run(60);
    assert_near(rig.at(strong).distance(vec2(-200.0, -100.0 + sag(5.0))), 0.0, 0.1);
}

#[test]
fn a_joint_breaks_only_over_its_force_or_its_torque() {
    for (force, torque, breaks) in [(1.5, 0.0, false), (0.9, 0.0, true), (0.0, 1.5, false), (0.0, 0.9, true)]
    {
        let mut rig = Rig::new();
        let body = rig.block(20.0, 0.0);
        let weld = rig.join(None, body, ORIGIN, JointKind::Weld { spring: NO_SPRING });
        rig.rejoin(weld, |joint| {
            (joint.break_force, joint.break_torque, joint.user) =
                (force * GRAVITY, torque * 20.0 * GRAVITY, 9)
        });
        let events = rig.watch(60, |rig| rig.world.joint_breaks().to_vec()).concat();
        assert_eq!(
            events.iter().map(|event| (event.joint, event.user)).collect::<Vec<_>>(),
            vec![(weld, 9); breaks.into()]
        );
        assert_eq!((rig.world.joint(weld).is_none(), rig.at(body).y > 100.0), (breaks, breaks));
    }
}

#[test]
fn a_weak_joint_does_not_stop_the_blow_that_breaks_it() {
    let slider = JointKind::Slider { limits: None, motor: NO_MOTOR, spring: NO_SPRING };
    let [rod, rope] = [false, true].map(|rope| JointKind::Distance { length: 50.0, rope });
    for kind in [HINGE, JointKind::Weld { spring: NO_SPRING }, slider, rod, rope] {
        let mut rig = Rig::weightless();
        let body = rig.block(0.0, 50.0);
        let far = if matches!(kind, JointKind::Distance { .. }) { Vec2::ZERO } else { vec2(0.0, 50.0) };
        let joint = rig.join(None, body, [far, vec2(0.0, 50.0)], kind);
        rig.rejoin(joint, |joint| joint.break_force = 100.0);
        rig.world.set_velocity(body, vec2(0.0, 500.0));
        rig.run(1);
        assert_eq!(rig.world.joint_breaks().len(), 1);
        assert_near(rig.body(body).velocity().y, 490.0, 10.0);
    }
}

#[test]
fn a_joint_between_bodies_that_cannot_move_waits_until_one_can() {
    let mut rig = Rig::new();
    let [a, b] =
        [0.0, 50.0].map(|y| rig.add(BodyKind::Kinematic, vec2(0.0, y), Convex::circle(Vec2::ZERO, 5.0)));
    rig.join(Some(a), b, ORIGIN, HINGE);
    rig.world.set_velocity(a, vec2(0.0, -60.0));
    rig.run(10);
    assert_eq!(rig.at(b).y, 50.0);
    rig.change(b, |body| body.kind = BodyKind::Dynamic);
    rig.run(50);
    assert_near(rig.at(b).y, -10.0, 0.1);
    assert_eq!(rig.world.create_joint(&rig.joint_def(Some(a), a, ORIGIN, HINGE)), Err(JointError::SameBody));
    rig.world.destroy_body(a);
    assert_eq!(rig.world.joints().count(), 0);
}

#[test]
fn a_joint_gives_the_same_bits_alone_as_in_a_batch_of_four() {
    let mut rig = Rig::new();
    let kinds =
        [HINGE, JointKind::Weld { spring: NO_SPRING }, JointKind::Distance { length: 30.0, rope: false }];
    let bodies = [false, true].map(|is_crowded| {
        kinds.map(|kind| {
            let body = rig.block(40.0, 0.0);
            rig.coat(body, |surface| surface.group = 1);
            // Slack ropes do nothing but take every colour.
            for _ in 0..if is_crowded { 23 } else { 0 } {
                rig.join(None, body, ORIGIN, JointKind::Distance { length: 1e6, rope: true });
            }
            rig.join(None, body, [Vec2::ZERO, vec2(30.0, 0.0)], kind);
            body
        })
    });
    rig.run(25);
    let [batched, alone] =
        bodies.map(|bodies| bodies.map(|body| (rig.body(body).transform(), rig.body(body).velocity())));
    assert_eq!(batched, alone);
}
