//! What `check` says of rigid bodies and joints.

use crate::*;

/// A scene that places the prefab `p`, whose second line is `line`.
fn placed(line: &str) -> Folder {
    Folder::with(&[
        ("prefabs/p.ron", &format!("(\n{line}\n)")),
        ("scenes/main.ron", r#"(entities: [(prefab: "p")])"#),
    ])
}

#[test]
fn each_slip_in_a_body_gives_one_problem_on_its_line() {
    for (line, words) in [
        ("components: [RigidBody]", "RigidBody does nothing without a Collider"),
        ("components: [HingeJoint]", "the HingeJoint of `p` has no body to hold"),
        (r#"children: [(name: "pin", components: [WeldJoint])]"#, "the WeldJoint of `p#pin` has no body"),
        (
            "components: [Collider, RigidBody, HingeJoint(lower: 50)]",
            "`lower` of 50 is above its `upper` of 45",
        ),
        ("components: [Collider, RigidBody, SliderJoint(upper: -40)]", "`lower` of -32 is above"),
        (
            "components: [Collider, RigidBody, SpringJoint(min_length: 9, max_length: 5)]",
            "`min_length` is above",
        ),
        ("components: [Collider, RigidBody, WeldJoint(to: Nearest(tags: []))]", "with no tag"),
        (
            "components: [Collider(shape: Chain(points: [(0, 0), (9, 0)])), RigidBody]",
            "a chain has no inside",
        ),
        ("components: [Collider, RigidBody, Path(points: [(9, 0)])]", "`RigidBody(kinematic: true)`"),
        ("components: [Collider, Body, RigidBody]", "Body and RigidBody would both move this entity"),
    ] {
        assert_problems(&placed(line).open(), &[("prefabs/p.ron:2", words)]);
    }
}

#[test]
fn each_way_out_is_accepted() {
    for line in [
        "components: [Collider, RigidBody(kinematic: true), Path(points: [(9, 0)])]",
        "components: [Collider, RigidBody(enabled: false), Body]",
        "components: [Collider, RigidBody, Sine(enabled: false)]",
        "components: [Collider(shape: Chain(points: [(0, 0), (9, 0)])), RigidBody(kinematic: true)]",
        "components: [Collider, RigidBody], children: [(children: [(components: [HingeJoint])])]",
    ] {
        assert_problems(&placed(line).open(), &[]);
    }
}

#[test]
fn an_instance_is_checked_with_what_it_inherits_and_what_it_is_a_child_of() {
    let folder = placed("components: [Collider, RigidBody(kinematic: true), Sine, HingeJoint(upper: 10)]");
    folder.write("prefabs/pin.ron", "(components: [HingeJoint])");
    let scene = r#"(entities: [
        (id: "a", prefab: "p", components: [HingeJoint(lower: 20)]),
        (prefab: "p", components: [RigidBody(kinematic: false)]),
        (prefab: "pin", parent: "a"),
        (name: "loose", components: [DragJoint]),
    ])"#;
    folder.write("scenes/main.ron", scene);
    let expected = [
        ("scenes/main.ron:2", "`lower` of 20 is above its `upper` of 10"),
        ("scenes/main.ron:3", "Sine and RigidBody"),
        ("scenes/main.ron:5", "has no body to hold"),
    ];
    assert_problems(&folder.open(), &expected);
}
