//! Joints in the viewport: their handles, and the sign of what each will be joined to.

use eframe::egui::Key;
use glam::vec2;
use tickloft_shared::schema::{Described, Value};

use crate::scene_driver::{Designer, own_field};

const BODY: &str = "Collider(shape: Box(size: (60, 20))), RigidBody";

/// The Shape tool on a body at (300, 200), beside another at (100, 200).
fn jointing(fields: &str, joints: &str) -> Designer {
    let mut user = Designer::starts_on(
        &format!(
            r#"(name: "Arm", position: (300, 200), {fields} components: [{BODY}, {joints}]),
            (id: "post", name: "Post", tags: ["post"], position: (100, 200), components: [{BODY}])"#
        ),
        &[],
    );
    user.user.clicks_at(user.line("Arm"));
    user.key(Key::T);
    user
}

#[track_caller]
fn fields<const N: usize>(user: &mut Designer, joint: &str, names: [&str; N]) -> [Value; N] {
    let arm = user.entities().remove(0);
    names.map(|name| own_field(&arm, joint, name).unwrap_or(Value::None))
}

#[test]
fn a_hinges_anchor_and_limits_are_dragged_and_mirror_with_it() {
    let mut user = jointing("scale: (-1, 1),", "HingeJoint(limited: true)");
    user.pulls_to("Hinge anchor", (240.0, 200.0));
    user.pulls_to("Hinge upper", (240.0, 120.0));
    assert_eq!(
        fields(&mut user, "HingeJoint", ["anchor", "upper"]),
        [vec2(60.0, 0.0).to_value(), Value::Number(90.0)]
    );
}

#[test]
fn axes_travels_ends_and_lengths_are_dragged() {
    let mut user = jointing("", "SliderJoint(limited: true)");
    user.pulls_to("Slider axis", (300.0, 300.0));
    user.pulls("Slider upper", (0.0, 28.0));
    assert_eq!(fields(&mut user, "SliderJoint", ["axis", "upper"]), [90.0, 60.0].map(Value::Number));

    let mut user = jointing("", "WheelJoint(travel: 20), SpringJoint(length: 40), DragJoint");
    user.pulls("Wheel travel", (0.0, 15.0));
    user.pulls_to("Spring end", (400.0, 200.0));
    user.pulls("Spring length", (-12.0, 0.0));
    user.pulls("Drag target", (-50.0, -30.0));
    assert_eq!(fields(&mut user, "WheelJoint", ["travel"]), [Value::Number(35.0)]);
    assert_eq!(
        fields(&mut user, "SpringJoint", ["end", "length"]),
        [vec2(100.0, 0.0).to_value(), Value::Number(52.0)]
    );
    assert_eq!(fields(&mut user, "DragJoint", ["target"]), [vec2(-50.0, -30.0).to_value()]);
}

#[test]
fn a_joint_says_what_it_will_be_joined_to() {
    let mut user = jointing("", r#"DistanceJoint, WeldJoint(to: Nearest(tags: ["post"]))"#);
    assert!(user.sees("Distance joint to the world").is_some() && user.sees("Weld joint to Post").is_some());
    user.pulls_to("Distance end", (120.0, 205.0));
    assert!(user.sees("Distance joint to Post").is_some());
    assert!(jointing(r#"parent: "post","#, "HingeJoint").sees("Hinge joint to Post").is_some());
}
