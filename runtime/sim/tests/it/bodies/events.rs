//! Impacts, landings, and the touches of bodies.

use super::*;
use crate::play::about;

const SCRIPT: &str = r#"Script(name: "s")"#;

#[test]
fn an_impact_is_heard_once_with_its_speed_point_normal_and_impulse() {
    let script = r#"on impact { log("{round(amount / 10)} {round(impact_point().y)} {round(impact_normal().y)} {round(impact_impulse() / 100)} {other.alive}") }"#;
    let it =
        entity("it", (40, 0), &format!("{BOX}, RigidBody(gravity_scale: 0, velocity: (0, 300)), {SCRIPT}"));
    let tiles = r#"tile_maps: [(tile_set: "ground", solid: true, offset: (0, 200), rows: ["0*9"])],"#;
    assert_eq!(said(scene(tiles, &[&it], script).run(120)), ["30 200 -1 3 false"]);
    let floor = entity("floor", (40, 216), &format!("{BOX}, Solid, {SCRIPT}"));
    let mut heard = said(scene("", &[&it, &floor], script).run(120));
    heard.sort();
    assert_eq!(heard, ["30 200 -1 3 true", "30 200 1 3 true"]);
}

#[test]
fn a_rule_chooses_impacts_by_tag_and_speed() {
    let rules = r#"(on: Impact(with: ["floor"], speed: 400), then: [Add(value: "a")]), (on: Impact, then: [Add(value: "b")]),
        (on: Impact(with: ["it"]), then: [Add(value: "c")])"#;
    let it = format!(r#"(tags: ["it"], components: [{BALL}, RigidBody(bounce: 0.5)], rules: [{rules}])"#);
    // It lands at 613 px/s, and each bounce halves that until it is under three steps of gravity.
    assert_eq!(scene("", &[FLOOR, &it], "").run(300).abc(), [1.0, 4.0, 0.0]);
}

#[test]
fn bodies_that_rest_roll_or_slide_over_seams_make_no_impacts() {
    let body = |at, shape, fields| entity("it", at, &format!("{shape}, RigidBody({fields}), {SCRIPT}"));
    let tiles = r#"tile_maps: [(tile_set: "ground", solid: true, offset: (0, 200), rows: ["0*90"])],"#;
    let all = [
        body((20, 184), BOX, "sleeps: false"),
        body((20, 152), BOX, ""),
        body((80, 184), BOX, "friction: 0, velocity: (200, 0)"),
        body((200, 192), BALL, "velocity: (400, 0)"),
    ];
    assert_eq!(
        scene(tiles, &all.each_ref().map(String::as_str), "on impact { a += 1 }").run(180).abc()[0],
        0.0
    );
}

#[test]
fn a_body_hears_that_it_lands_and_that_it_meets_a_wall() {
    let wall = entity("wall", (200, 100), "Collider(shape: Box(size: (16, 200))), Solid");
    let it = entity("it", (0, 84), &format!("{BOX}, RigidBody(friction: 0, velocity: (100, 0)), {SCRIPT}"));
    let [lands, speed, walls] =
        scene("", &[FLOOR, &wall, &it], "on land { a += 1; b = amount }\non wall { c += 1 }").run(240).abc();
    assert_eq!([lands, walls], [1.0, 1.0]);
    about(speed, 443.0, 17.0);
}

#[test]
fn resting_bodies_touch_without_a_flicker_and_no_bounce_is_missed() {
    let script = "on touch { a += 1 }\non untouch { b += 1 }\non impact { c += 1 }";
    let floor =
        entity("floor", (0, 216), r#"Collider(shape: Box(size: (200, 32)), layers: ["enemy"]), Solid"#);
    let counts = |shape, fields, steps| {
        let it = entity(
            "it",
            (0, 0),
            &format!(r#"Collider(shape: {shape}, mask: ["enemy"]), RigidBody({fields}), {SCRIPT}"#),
        );
        scene("", &[&floor, &it], script).run(steps).abc()
    };
    assert_eq!(counts("Box(size: (32, 32))", "", 240), [1.0, 0.0, 1.0]);
    assert_eq!(counts("Circle(radius: 4)", "bounce: 0.9", 200), [3.0, 3.0, 3.0]);
}

#[test]
fn the_overlay_has_contacts_joints_and_who_sleeps() {
    let (it, bob) = (
        entity("it", (100, 184), &format!("{BOX}, RigidBody")),
        entity("bob", (300, 100), "Collider, RigidBody(sleeps: false), DistanceJoint"),
    );
    let mut play = scene("", &[FLOOR, &it, &bob], "");
    let view = play.run(90).game.camera_view();
    let shown = play.game.body_overlay(view);
    assert!(
        shown.contacts.len() == 2
            && shown.contacts.iter().all(|it| it.normal.y.abs() == 1.0 && (it.point.y - 200.0).abs() < 0.1)
    );
    assert_eq!(
        Vec::from_iter(shown.joints.iter().map(|it| (it.component, it.end))),
        [("DistanceJoint", Vec2::new(300.0, 36.0))]
    );
    assert_eq!(Vec::from_iter(shown.bodies.iter().map(|it| it.asleep)), [true, false]);
}
