//! Each joint, what it is joined to, and how it ends.

use std::f32::consts::TAU;

use super::*;
use crate::play::{about, near, span};

fn hung(joint: &str, script: &str) -> Play {
    scene("", &[&entity("it", (0, 0), &format!(r#"{BOX}, RigidBody, {joint}, Script(name: "s")"#))], script)
}

/// The mean time between the moments at which a series rises through a level.
fn period(series: &[f32], level: f32) -> f32 {
    let crossings = series.array_windows().enumerate().filter(|(_, [a, b])| *a < level && *b >= level);
    let times = Vec::from_iter(crossings.map(|(step, [a, b])| (step as f32 + (level - a) / (b - a)) / 60.0));
    (times[times.len() - 1] - times[0]) / (times.len() - 1) as f32
}

#[test]
fn a_pendulum_has_the_period_of_the_formula() {
    // 200 px long, let go 5.7° out, which adds θ² / 16 to the period.
    let formula = TAU * (200.0f32 / 980.0).sqrt() * (1.0 + 0.01 / 16.0);
    for joint in [
        "HingeJoint(anchor: (-20, -199))",
        "DistanceJoint(end: (-20, -199))",
        "DistanceJoint(end: (-20, -199), rope: true)",
    ] {
        let bob = entity("it", (20, 199), &format!("Collider(shape: Circle(radius: 4)), RigidBody, {joint}"));
        let swing = scene("", &[&bob], "").watch(900, |play| play.place("it").x);
        about(period(&swing, 0.0), formula, 0.002 * formula);
        assert!(span(swing[700..].iter().copied()).1 > 19.0, "{joint} has lost its swing");
    }
}

#[test]
fn a_spring_has_its_frequency_and_sags_as_that_says() {
    let heights = hung("SpringJoint(frequency: 1.5, damping: 0)", "").watch(300, |play| play.place("it").y);
    let sag = 980.0 / (TAU * 1.5 * TAU * 1.5);
    about(period(&heights, sag), 1.0 / 1.5, 0.005);
    near(hung("SpringJoint(frequency: 1.5, damping: 1)", "").run(180).place("it"), 0.0, sag, 0.2);
    near(hung("SpringJoint(frequency: 0.5, max_length: 80)", "").run(180).place("it"), 0.0, 16.0, 0.2);
}

#[test]
fn motors_run_to_their_limits_and_scripts_reverse_them() {
    let script = "on after 1.5 { a = joint_angle(); self.HingeJoint.motor_speed = -90 }";
    let mut play = hung(
        "HingeJoint(limited: true, lower: -20, upper: 60, motor_speed: 90, motor_torque: 100000)",
        script,
    );
    about(play.run(20).body_rotation("it"), 30.0, 0.5);
    about(play.run(160).body_rotation("it"), -20.0, 0.5);
    about(play.abc()[0], 60.0, 0.5);
    let slider = "SliderJoint(axis: -90, limited: true, upper: 50, motor_speed: 60, motor_force: 5000)";
    let mut play = hung(slider, "on after 1.5 { a = joint_travel() }");
    near(play.run(30).place("it"), 0.0, -30.0, 0.5);
    about(play.run(70).abc()[0], 50.0, 0.3);
}

#[test]
fn a_turned_scaled_or_mirrored_instance_has_its_joints_turned_scaled_and_mirrored() {
    let piston = r#"(tags: ["it"], components: [Collider, RigidBody, SliderJoint(axis: 30, limited: true, upper: 40, motor_speed: 200, motor_force: 2000)])"#;
    let door = r#"(tags: ["it"], components: [Collider, RigidBody, HingeJoint(anchor: (-40, 0), limited: true, lower: 0, upper: 30, motor_speed: 90, motor_torque: 3000)])"#;
    let (cos, sin) = (0.75f32.sqrt(), 0.5);
    for (prefab, end) in [(piston, 40.0 * Vec2::new(cos, sin)), (door, 40.0 * Vec2::new(cos - 1.0, sin))] {
        for (placed, end) in [
            ("", end),
            ("rotation: 90", end.perp()),
            ("scale: (2, 2)", 2.0 * end),
            ("scale: (-1, 1)", end * Vec2::new(-1.0, 1.0)),
            ("scale: (1, -1), rotation: 90", (end * Vec2::new(1.0, -1.0)).perp()),
        ] {
            let mut play = scene_with(
                WEIGHTLESS,
                &[&format!(r#"(prefab: "it", {placed})"#)],
                "",
                &[("prefabs/it.ron", prefab)],
            );
            near(play.run(130).place("it"), end.x, end.y, 0.3);
        }
    }
}

#[test]
fn a_joint_bears_its_load_and_breaks_under_more_than_it_may() {
    let script = "on after 0.5 { a = joint_force(); apply_force((0, 1500)) }
        on joint_break { b += 1; if not self.WeldJoint.enabled and not is_joined() { c = amount } }";
    let mut play = hung("WeldJoint(break_force: 2000)", script);
    near(play.run(29).place("it"), 0.0, 0.0, 0.05);
    let [load, breaks, force] = play.run(30).abc();
    about(load, 980.0, 5.0);
    assert!(breaks == 1.0 && force > 2000.0 && play.place("it").y > 100.0, "{breaks} {force}");
    let lever = |torque| {
        hung(&format!("WeldJoint(anchor: (-20, 0), break_torque: {torque})"), "").run(60).place("it").y < 1.0
    };
    assert_eq!([lever(15_000), lever(40_000)], [false, true]);
}

#[test]
fn a_joint_that_is_disabled_and_enabled_joins_anew_where_the_body_then_is() {
    for (off, on) in
        [("self.WeldJoint.enabled = false", "self.WeldJoint.enabled = true"), ("unjoin()", "join(none)")]
    {
        let mut play = hung(
            "WeldJoint",
            &format!("on after 0.5 {{ {off}; wait 0.5; {on} }}\non joint_break {{ a = 1 }}"),
        );
        near(play.run(120).place("it"), 0.0, 123.5, 0.5);
        assert_eq!(play.abc()[0], 0.0);
    }
}

#[test]
fn auto_takes_a_parent_then_what_is_under_the_far_end_and_then_the_world() {
    let script = r#"on after 0.05 { let to = joined_to(); if to.has("parent") { a = 1 } else if to.has("under") { a = 2 } else if to.has("far") { a = 3 } else if is_joined() { a = 4 } }"#;
    let other = |tag, at: (i32, i32)| {
        format!(r#"(id: "{tag}", tags: ["{tag}"], position: {at:?}, components: [{BOX}, RigidBody])"#)
    };
    let joined = |placed: &str, joint: &str| {
        let it = format!(r#"({placed} components: [Collider, RigidBody, {joint}, Script(name: "s")])"#);
        // The others are listed later, and still found.
        let all = [it, other("parent", (0, 0)), other("under", (100, -64)), other("far", (900, 0))];
        scene(WEIGHTLESS, &all.each_ref().map(String::as_str), script).run(5).abc()[0]
    };
    assert_eq!(joined(r#"parent: "parent", position: (100, 0),"#, "DistanceJoint"), 1.0);
    assert_eq!(joined("position: (100, 0),", "DistanceJoint"), 2.0);
    assert_eq!(joined("position: (100, 0),", r#"DistanceJoint(to: Nearest(tags: ["far"]))"#), 3.0);
    assert_eq!(joined("position: (100, 0),", "DistanceJoint(to: World)"), 4.0);
    assert_eq!(joined("position: (200, 0),", "DistanceJoint"), 4.0);
}

#[test]
fn instances_that_spawn_on_each_other_join_within_themselves() {
    let pair = r#"(children: [
        (tags: ["head"], components: [Collider, RigidBody]),
        (position: (0, 16), components: [Collider, RigidBody, HingeJoint(anchor: (0, -12)), Script(name: "s")]),
        (position: (0, -16), components: [Collider, RigidBody, WeldJoint(to: Nearest(tags: ["head"])), Script(name: "s")]),
    ])"#;
    let all = [
        r#"(prefab: "pair")"#,
        r#"(prefab: "pair", position: (0, 3))"#,
        r#"(prefab: "pair", position: (0, -9))"#,
    ];
    let script = "on after 0.05 { if joined_to().parent == self.parent { a += 1 } }";
    assert_eq!(scene_with("", &all, script, &[("prefabs/pair.ron", pair)]).run(5).abc()[0], 6.0);
}

#[test]
fn children_give_a_body_any_number_of_joints_and_each_ends_with_either_side() {
    let sign = r#"(tags: ["it"], components: [Collider(shape: Box(size: (80, 10))), RigidBody(damping: 5)], children: [
        (tags: ["left"], position: (-40, 0), components: [DistanceJoint]), (tags: ["right"], position: (40, 0), components: [DistanceJoint]),
    ])"#;
    let hook = entity("hook", (40, -64), "Collider, Solid");
    let script = r#"on after 1 { nearest("left").destroy(); wait 5; nearest("hook").destroy(); wait 0.1; if not nearest("right").DistanceJoint.enabled { a = 1 } }"#;
    let mut play =
        scene_with(r#"script: "s","#, &[r#"(prefab: "sign")"#, &hook], script, &[("prefabs/sign.ron", sign)]);
    near(play.run(55).place("it"), 0.0, 0.0, 0.1);
    near(play.run(300).place("it"), 40.0, 40.0, 0.5);
    assert!(play.run(60).place("it").y > 150.0 && play.abc()[0] == 1.0);
}

#[test]
fn a_grappling_hook_holds_a_point_and_winds_in() {
    let script = "on spawn { join_at((0, -100)); a = self.DistanceJoint.length; b = joint_end().y; repeat 30 { self.DistanceJoint.length -= 2; wait 0.01 } }";
    let mut play = hung("DistanceJoint(enabled: false, rope: true)", script);
    near(play.run(120).place("it"), 0.0, -60.0, 0.3);
    assert_eq!(play.abc(), [100.0, -100.0, 0.0]);
}

#[test]
fn a_sticky_bomb_joins_what_it_strikes() {
    let bomb = format!(
        r#"(tags: ["it"], components: [{BOX}, RigidBody(bounce: 1, velocity: (200, 0)), WeldJoint(enabled: false)], rules: [(on: Impact, once: true, then: [Join])])"#
    );
    let mut play = scene(WEIGHTLESS, &[&bomb, &entity("target", (100, 0), &format!("{BOX}, RigidBody"))], "");
    near(play.run(60).body_velocity("it"), 100.0, 0.0, 0.5);
    near(play.body_velocity("target"), 100.0, 0.0, 0.5);
}

#[test]
fn a_script_pins_any_two_bodies_with_a_prefab_that_is_only_a_joint() {
    let script = r#"on start { let pin = create("pin", (16, 0)); pin.attach(nearest("it")); pin.join(nearest("post")) }"#;
    let all = [
        entity("it", (0, 0), &format!("{BOX}, RigidBody(damping: 8)")),
        entity("post", (32, 0), &format!("{BOX}, Solid")),
    ];
    let mut play = scene_with(
        r#"script: "s","#,
        &[&all[0], &all[1]],
        script,
        &[("prefabs/pin.ron", "(components: [HingeJoint])")],
    );
    near(play.run(300).place("it"), 16.0, 16.0, 0.3);
}

#[test]
fn a_drag_joint_pulls_to_its_target_and_to_where_a_script_or_a_rule_says() {
    near(hung("DragJoint(target: (30, -40))", "").run(90).place("it"), 30.0, -40.0, 1.0);
    near(
        hung("DragJoint", "on after 0.5 { self.DragJoint.target = (30, -40) }").run(90).place("it"),
        30.0,
        -40.0,
        1.0,
    );
    near(
        hung("DragJoint(enabled: false)", "on after 0.2 { drag_to((90, 9)) }").run(90).place("it"),
        90.0,
        9.0,
        1.0,
    );
    let it = r#"(tags: ["it"], components: [Collider, RigidBody, DragJoint], rules: [(on: Always, then: [DragTo(to: Nearest(tags: ["goal"]))])])"#;
    near(scene("", &[it, &entity("goal", (70, 70), "")], "").run(90).place("it"), 70.0, 70.0, 1.0);
}
