//! Every kind of joint, with its motor, its limits and its spring.

use tickloft_physics::dynamics::{Limits, Motor, Spring};

use super::*;

pub(super) fn their_joint(
    world: &mut b2::world::World,
    base: b2::types::JointDef,
    kind: JointKind,
) -> b2::JointId {
    use b2::{joint::*, types::*};
    let range = |limits: Option<Limits>| {
        limits.map_or((false, 0.0, 0.0), |limits| (true, limits.lower, limits.upper))
    };
    let springy = |spring: Spring| (spring.frequency > 0.0, spring.frequency, spring.damping);
    let driven = |motor: Motor| (motor.strength > 0.0, motor.speed, motor.strength);
    match kind {
        JointKind::Hinge { limits, motor, spring } => {
            let mut def = RevoluteJointDef { base, ..default_revolute_joint_def() };
            (def.enable_limit, def.lower_angle, def.upper_angle) = range(limits);
            (def.enable_spring, def.hertz, def.damping_ratio) = springy(spring);
            (def.enable_motor, def.motor_speed, def.max_motor_torque) = driven(motor);
            create_revolute_joint(world, &def)
        }
        JointKind::Slider { limits, motor, spring } => {
            let mut def = PrismaticJointDef { base, ..default_prismatic_joint_def() };
            (def.enable_limit, def.lower_translation, def.upper_translation) = range(limits);
            (def.enable_spring, def.hertz, def.damping_ratio) = springy(spring);
            (def.enable_motor, def.motor_speed, def.max_motor_force) = driven(motor);
            create_prismatic_joint(world, &def)
        }
        JointKind::Wheel { limits, motor, spring } => {
            let mut def = WheelJointDef { base, ..default_wheel_joint_def() };
            (def.enable_limit, def.lower_translation, def.upper_translation) = range(limits);
            (def.enable_spring, def.hertz, def.damping_ratio) = springy(spring);
            (def.enable_motor, def.motor_speed, def.max_motor_torque) = driven(motor);
            create_wheel_joint(world, &def)
        }
        // Box2D's rope is a spring of no stiffness, with a limit.
        JointKind::Distance { length, rope } => {
            let mut def = DistanceJointDef { base, length, ..default_distance_joint_def() };
            (def.enable_spring, def.hertz, def.enable_limit, def.max_length) = (rope, 0.0, rope, length);
            create_distance_joint(world, &def)
        }
        JointKind::Spring { length, spring, limits } => {
            let mut def = DistanceJointDef { base, length, ..default_distance_joint_def() };
            (def.enable_limit, def.min_length, def.max_length) = range(limits);
            (def.enable_spring, def.hertz, def.damping_ratio) = springy(spring);
            create_distance_joint(world, &def)
        }
        JointKind::Weld { spring } => {
            let mut def = WeldJointDef { base, ..default_weld_joint_def() };
            (_, def.angular_hertz, def.angular_damping_ratio) = springy(spring);
            create_weld_joint(world, &def)
        }
        JointKind::Drag { spring, max_force } => {
            let mut def = MotorJointDef { base, max_spring_force: max_force, ..default_motor_joint_def() };
            (_, def.linear_hertz, def.linear_damping_ratio) = springy(spring);
            create_motor_joint(world, &def)
        }
    }
}

const FREE: Motor = Motor { speed: 0.0, strength: 0.0 };
const SLACK: Spring = Spring { frequency: 0.0, damping: 0.0 };
const SOFT: Spring = Spring { frequency: 1.5, damping: 0.4 };
const STOPS: Option<Limits> = Some(Limits { lower: -0.3, upper: 0.5 });

fn kinds() -> Vec<(String, JointKind)> {
    let settings = [
        ("limits", STOPS, FREE, SLACK),
        ("a spring", None, FREE, SOFT),
        ("a strong motor", STOPS, Motor { speed: -0.4, strength: 30.0 }, SLACK),
        ("a weak motor", STOPS, Motor { speed: -1.0, strength: 1.5 }, SLACK),
        ("everything", STOPS, Motor { speed: 0.5, strength: 2.0 }, SOFT),
    ];
    let mut kinds = Vec::new();
    for (name, limits, motor, spring) in settings {
        kinds.push((format!("hinge with {name}"), JointKind::Hinge { limits, motor, spring }));
        kinds.push((format!("slider with {name}"), JointKind::Slider { limits, motor, spring }));
        kinds.push((format!("wheel with {name}"), JointKind::Wheel { limits, motor, spring }));
    }
    let others = [
        ("free hinge", JointKind::Hinge { limits: None, motor: FREE, spring: SLACK }),
        ("rod", JointKind::Distance { length: 2.0, rope: false }),
        ("rope", JointKind::Distance { length: 2.2, rope: true }),
        ("spring", JointKind::Spring { length: 1.8, spring: SOFT, limits: None }),
        (
            "spring with limits",
            JointKind::Spring { length: 1.9, spring: SOFT, limits: Some(Limits { lower: 1.0, upper: 2.0 }) },
        ),
        ("weld", JointKind::Weld { spring: SLACK }),
        ("weld that bends", JointKind::Weld { spring: Spring { frequency: 4.0, damping: 0.5 } }),
        ("drag", JointKind::Drag { spring: SOFT, max_force: 100.0 }),
        ("weak drag", JointKind::Drag { spring: SOFT, max_force: 5.5 }),
    ];
    kinds.extend(others.map(|(name, kind)| (name.to_owned(), kind)));
    kinds
}

/// A plank of 0.5 kg, held off its centre on a slanting axis: by the world, or by a heavier body that swings.
fn rig(kind: JointKind, on_swing: bool, damping: f32) -> (Twins, (JointId, b2::JointId)) {
    let mut twins = Twins::new();
    let damped = |def: BodyDef| {
        awake(BodyDef {
            properties: BodyProperties { damping, spin_damping: damping, ..def.properties },
            ..def
        })
    };
    let holder = if on_swing { twins.add(damped(dynamic(0.3, -4.0)), block(3.0, 2.0)) } else { 0 };
    if on_swing {
        let pivot = Transform::at(Vec2::new(0.0, -7.0));
        twins.join([0, holder], [pivot; 2], JointKind::Hinge { limits: None, motor: FREE, spring: SLACK });
    }
    let plank = twins.add(damped(turned(dynamic(0.3, 0.2), 0.2)), block(1.0, 0.5));
    let slant = |x, y| Transform::new(Vec2::new(x, y), Rotation::from_angle(1.0));
    let frames = match kind {
        JointKind::Distance { .. } | JointKind::Spring { .. } => [slant(-1.2, -1.6), slant(0.0, 0.0)],
        JointKind::Wheel { .. } => [slant(0.3, 0.2); 2],
        _ => [slant(0.0, 0.0); 2],
    };
    let joint = twins.join([holder, plank], frames, kind);
    (twins, joint)
}

#[test]
fn jointed_bodies_follow_box2d_s_to_five_millimetres_and_a_third_of_a_degree() {
    let mut findings = Findings::default();
    for (name, kind) in kinds() {
        for on_swing in [false, true] {
            let (mut twins, mut most) = (rig(kind, on_swing, 0.3).0, Vec2::ZERO);
            for _ in 0..120 {
                twins.step();
                most = most.at_least(twins.difference());
            }
            findings.within(&format!("{name}, on a swing {on_swing}, m"), most.x, 0.005);
            findings.within(&format!("{name}, on a swing {on_swing}, rad"), most.y, 0.0058);
        }
    }
    findings.check();
}

#[test]
fn joints_settle_within_two_millimetres_of_box2d_s_and_bear_its_loads_to_one_part_in_a_thousand() {
    let mut findings = Findings::default();
    for (name, kind) in kinds() {
        let (mut twins, (id, their_id)) = rig(kind, false, 3.0);
        twins.run(15);
        let (joint, plank) = (twins.world.joint(id).unwrap(), twins.body(1));
        let weight = plank.mass() * GRAVITY;
        // The largest difference is where a motor presses on its limit, which ours aims no farther than.
        findings.within(&format!("{name}, m"), twins.difference().x, 0.002);
        findings.within(
            &format!("{name}, force against the weight"),
            (joint.force() / weight + Vec2::Y).length(),
            0.01,
        );

        // Box2D leaves the springs of hinges and sliders out of what it reports.
        if !matches!(kind, JointKind::Hinge { spring, .. } | JointKind::Slider { spring, .. } if spring.frequency > 0.0)
        {
            let force = ours(b2::joint::joint_get_constraint_force(&twins.box2d, their_id));
            let torque = b2::joint::joint_get_constraint_torque(&twins.box2d, their_id);
            findings.within(&format!("{name}, force"), joint.force().distance(force) / weight, 0.001);
            findings.within(&format!("{name}, torque"), (joint.torque() - torque) / weight, 0.001);
        }
    }
    findings.check();
}

#[test]
fn a_loaded_bridge_sags_within_a_centimetre_of_box2d_s() {
    let mut twins = Twins::new();
    let hinge = JointKind::Hinge { limits: None, motor: FREE, spring: SLACK };
    let properties = BodyProperties { damping: 1.0, spin_damping: 1.0, sleeps: false, ..Default::default() };
    let planks =
        (0..15).map(|i| twins.add(BodyDef { properties, ..dynamic(i as f32 + 0.5, 0.0) }, block(1.0, 0.2)));
    let row: Vec<usize> = [0].into_iter().chain(planks).chain([0]).collect();
    for (x, pair) in row.windows(2).enumerate() {
        twins.join([pair[0], pair[1]], [Transform::at(Vec2::new(x as f32, 0.0)); 2], hinge);
    }
    twins.add(BodyDef { properties, ..dynamic(7.5, -0.5) }, block(0.8, 0.8));
    twins.run(10);
    assert!(twins.difference().x < 0.01 && twins.body(8).centre().y > 0.1, "{}", twins.difference());
}

#[test]
fn a_car_drives_as_far_as_box2d_s_to_one_part_in_a_hundred_and_rides_within_a_centimetre() {
    let mut twins = Twins::floored();
    let chassis = twins.add(dynamic(0.0, -1.0), block(3.0, 0.5));
    for x in [-1.0, 1.0] {
        let wheel = twins.add(dynamic(x, -0.4), Convex::circle(Vec2::ZERO, 0.4));
        let axle = Transform::new(Vec2::new(x, -0.4), Rotation { cos: 0.0, sin: 1.0 });
        let (motor, spring) = (Motor { speed: 15.0, strength: 1.5 }, Spring { frequency: 5.0, damping: 0.7 });
        twins.join([chassis, wheel], [axle; 2], JointKind::Wheel { limits: STOPS, motor, spring });
    }
    twins.run(5);
    let (found, wanted) = (twins.body(chassis).centre(), twins.their_pose(chassis).position);
    assert!(
        wanted.x > 15.0 && (found.x / wanted.x - 1.0).abs() < 0.01 && (found.y - wanted.y).abs() < 0.01,
        "{found} {wanted}"
    );
}
