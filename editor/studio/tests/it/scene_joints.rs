//! Joints in the viewport: their handles, and the sign of what each will be joined to.

use std::sync::Arc;

use eframe::egui::Key;
use glam::{Vec2, vec2};
use tickloft_bake::{Baker, Keep};
use tickloft_project::edits::joints::{Assembly, Joined, joints_of};
use tickloft_shared::draw::View;
use tickloft_shared::schema::{Described, Value};
use tickloft_sim::{Game, Options};

use crate::editor_driver::on_disk;
use crate::folder::Folder;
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

#[test]
fn the_editor_foresees_the_bodies_that_the_simulation_joins() {
    let link = |y: u32| {
        format!(
            "(position: (0, {y}), components: [Collider(shape: Box(size: (4, 20))), RigidBody, HingeJoint(anchor: (0, -10))])"
        )
    };
    let rope = format!("(children: [{}])", [10, 30, 50].map(link).join(", "));
    let cart = format!(
        r#"(components: [{BODY}], children: [(position: (90, 0), components: [{BODY}, WheelJoint])])"#
    );
    let scene = format!(
        r#"(gravity: (0, 0), entities: [
            (position: (100, 95), components: [Collider(shape: Box(size: (80, 10))), Solid]),
            (prefab: "rope", position: (100, 100)), (prefab: "rope", position: (400, 20), scale: (-2, 2)),
            (prefab: "cart", tags: ["cart"], position: (100, 300)),
            (position: (500, 250), components: [Collider, RigidBody(sensor: true)]),
            (position: (500, 314), components: [{BODY}, DistanceJoint, SpringJoint(to: Nearest(tags: ["cart"]))]),
        ])"#
    );
    let folder = Folder::with(&[
        ("project.ron", r#"(name: "Joints", start: "main")"#),
        ("scenes/main.ron", &scene),
        ("prefabs/rope.ron", &rope),
        ("prefabs/cart.ron", &cart),
    ]);
    let project = on_disk(folder.root());
    let pack = Baker::default().bake(&project, Keep::Everything).unwrap().pack;
    let mut game = Game::new(Arc::new(pack), Options::default()).unwrap();
    (0..3).for_each(|_| _ = game.frame(1.0 / 60.0, &mut ()));
    let joints = game.body_overlay(View { center: Vec2::ZERO, size: Vec2::splat(4000.0) }).joints;
    let assembly = Assembly::of(&project.doc, &project.doc.scenes["main"]);
    assert_eq!(joints.len(), 9);
    for joint in joints {
        let member =
            assembly.members.iter().find(|it| it.pose.position.distance(joint.own_center) < 1.0).unwrap();
        let (record, fields) =
            joints_of(&member.components).find(|(record, _)| record.name == joint.component).unwrap();
        let foreseen = match assembly.joined(member, record, fields, joint.end) {
            Joined::Body(other) => Some(other.pose.position),
            _ => None,
        };
        assert_eq!(foreseen, joint.other_center.map(Vec2::round), "{joint:?}");
    }
}
