//! Bodies within prefabs, and parents that come and go.

use super::*;
use crate::play::{about, near};

/// It drives to the right on wheels of radius 8, and its lamp is no body.
const CAR: (&str, &str) = (
    "prefabs/car.ron",
    r#"(tags: ["car"], components: [Collider(shape: Box(size: (48, 12))), RigidBody], children: [
        (prefab: "wheel", position: (-16, 12)), (prefab: "wheel", position: (16, 12)), (tags: ["lamp"], position: (24, 0)),
    ])"#,
);
const WHEEL: (&str, &str) = (
    "prefabs/wheel.ron",
    r#"(tags: ["wheel"], components: [Collider, RigidBody(friction: 2), WheelJoint(motor_speed: 360, motor_torque: 3000)])"#,
);

fn with_cars(settings: &str, entities: &[&str], script: &str) -> Play {
    scene_with(settings, &[&[FLOOR], entities].concat(), script, &[CAR, WHEEL])
}

#[test]
fn a_car_drives_the_way_that_it_faces_at_any_scale() {
    for (x, y) in [(1.0, 1.0), (-1.0, 1.0), (1.5, 1.5)] {
        let mut play =
            with_cars("", &[&format!(r#"(prefab: "car", position: (0, 165), scale: ({x}, {y}))"#)], "");
        near(play.run(240).body_velocity("car"), std::f32::consts::TAU * 8.0 * x, 0.0, 1.0);
        let car = play.place("car");
        near(play.place("lamp"), car.x + 24.0 * x, car.y, 0.5);
        near(play.place("wheel"), car.x - 16.0 * x, 200.0 - 8.0 * y, 0.5);
    }
}

#[test]
fn what_a_script_does_to_a_new_instance_is_done_to_all_of_it() {
    let script =
        r#"on after 0.1 { let car = create("car", (0, 0)); car.scale = (-1, 1); car.position = (300, 175) }"#;
    let mut play = with_cars(r#"script: "s","#, &[], script);
    near(play.run(7).place("wheel"), 316.0, 187.0, 1.0);
    assert!(play.run(120).body_velocity("car").x < -45.0);
}

#[test]
fn placing_a_car_takes_its_wheels_along() {
    for moves in ["car.teleport((500, -500))", "car.position = (500, -500)"] {
        let script = format!(r#"on after 1 {{ let car = nearest("car"); {moves}; car.rotation = 180 }}"#);
        let mut play = with_cars(r#"script: "s","#, &[r#"(prefab: "car", position: (0, 175))"#], &script);
        let car = play.run(60).place("car");
        near(car, 500.0, -500.0, 2.0);
        near(play.place("wheel") - car, 16.0, -10.0, 2.5);
        assert!(play.body_velocity("car").length() < 100.0);
    }
}

#[test]
fn parts_are_thrown_with_their_prefab() {
    let pair = r#"(children: [(prefab: "car"), (prefab: "car", position: (0, -100))])"#;
    for prefab in ["car", "pair"] {
        let script = format!(r#"on start {{ spawn("{prefab}", angle: -90, speed: 400) }}"#);
        let mut play = scene_with(
            r#"gravity: (0, 0), script: "s","#,
            &[],
            &script,
            &[CAR, WHEEL, ("prefabs/pair.ron", pair)],
        );
        about(play.run(1).body_velocity("wheel").y, -400.0, 20.0);
        about(play.body_velocity("car").y, -400.0, 20.0);
    }
}

#[test]
fn recycled_and_destroyed_cars_leave_nothing_in_the_solver() {
    let settings = r#"script: "s", budgets: (prefabs: {"car": (capacity: 3, policy: Recycle)}),"#;
    let script = r#"on every 0.2 { spawn("car", offset: (-300, -30), area: (200, 10)) }
        on after 3.1 { for car in all("car") { car.destroy() } }"#;
    let mut play = with_cars(settings, &[], script);
    assert_eq!((play.run(170).count("car"), play.count("wheel")), (3, 6));
    assert_eq!((play.run(18).count("wheel"), play.pool("body_contacts").live), (0, 0));
    assert!(play.game.pools().all(|pool| pool.overflows == 0));
}

#[test]
fn a_body_that_is_attached_is_carried_and_flies_on_when_it_is_let_go() {
    let hand = entity("hand", (0, 0), "Body(velocity: (120, 0))");
    let it = entity("it", (0, 20), &format!(r#"{BOX}, RigidBody, Script(name: "s")"#));
    let mut play = scene("", &[&hand, &it], r#"on spawn { attach(nearest("hand")); wait 1; detach() }"#);
    near(play.run(50).place("it"), 100.0, 20.0, 0.01);
    let velocity = play.run(20).body_velocity("it");
    assert!((velocity.x - 120.0).abs() < 0.1 && velocity.y > 150.0, "{velocity}");
}

#[test]
fn limbs_follow_their_parent_until_they_are_enabled_and_then_hang_from_it() {
    let doll = r#"(tags: ["doll"], components: [Collider, RigidBody(kinematic: true, velocity: (60, 0))], children: [
        (tags: ["arm"], position: (24, 0), components: [
            Collider(shape: Box(size: (32, 4))), RigidBody(enabled: false, damping: 6), HingeJoint(anchor: (-16, 0)),
        ]),
    ])"#;
    let script =
        r#"on after 1 { nearest("arm").RigidBody.enabled = true; nearest("doll").velocity = (0, 0) }"#;
    let mut play =
        scene_with(r#"script: "s","#, &[r#"(prefab: "doll")"#], script, &[("prefabs/doll.ron", doll)]);
    near(play.run(50).place("arm"), 74.0, 0.0, 0.01);
    near(play.run(250).place("arm"), 67.0, 16.0, 0.3);
}

#[test]
fn a_solid_part_does_not_push_the_body_that_carries_it() {
    let cart = format!(
        r#"(tags: ["it"], components: [{BOX}, RigidBody], children: [(position: (10, -10), components: [{BOX}, Solid])])"#
    );
    let mut play = scene_with(
        "",
        &[FLOOR, r#"(prefab: "cart", position: (0, 184))"#],
        "",
        &[("prefabs/cart.ron", &cart)],
    );
    near(play.run(90).place("it"), 0.0, 184.0, 0.1);
}
