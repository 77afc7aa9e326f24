//! Gravity, rest, and what a body passes through.

use glam::Vec2;
use tickloft_shared::game::Button;

use super::*;
use crate::play::{about, near, span};

#[test]
fn a_body_with_no_settings_falls_rests_on_a_solid_and_sleeps() {
    let mut play = scene("", &[FLOOR, &entity("it", (0, 0), &format!("{BOX}, RigidBody"))], "");
    about(play.run(30).body_velocity("it").y, 490.0, 0.1);
    near(play.run(120).place("it"), 0.0, 184.0, 0.05);
    assert!(play.body_sleeps("it") && play.body_rotation("it").abs() < 0.1);
}

#[test]
fn small_and_large_art_rest_with_no_gap_or_sinking_that_shows() {
    for (side, view) in [(8, (320, 180)), (16, (640, 360)), (8, (1920, 1080)), (200, (1920, 1080))] {
        let body = format!("Collider(shape: Box(size: ({side}, {side}))), RigidBody");
        let tower =
            Vec::from_iter((0..5).map(|nth| entity("it", (0, 195 - side / 2 - nth * (side + 2)), &body)));
        let all = Vec::from_iter(tower.iter().map(String::as_str).chain([FLOOR]));
        let mut play = scene_with("", &all, "", &[("settings", &format!("view: {view:?},"))]);
        for (nth, place) in play.run(240).places("it").into_iter().enumerate() {
            let sunk = place.y - (200.0 - side as f32 * (nth as f32 + 0.5));
            assert!(sunk.abs() < 0.5, "box {nth} of {side} px in {view:?} is at {place}");
        }
        assert!(play.body_sleeps("it"), "{side} px");
    }
}

#[test]
fn a_projectile_has_the_range_of_the_formula() {
    for degrees in [30.0f32, 45.0, 60.0] {
        let script = format!(r#"on start {{ create("shot", (0, 0), -{degrees}, 600) }}"#);
        let shot = format!(r#"(tags: ["it"], components: [{BALL}, RigidBody])"#);
        let mut play = scene_with(r#"script: "s","#, &[], &script, &[("prefabs/shot.ron", &shot)]);
        let flight = play.watch(80, |play| play.place("it"));
        let [above, below] = *flight.array_windows().find(|[_, next]| next.y > 0.0).unwrap();
        let range = above.lerp(below, above.y / (above.y - below.y)).x;
        // v² sin 2θ / g, less the half of a sub-step by which the solver's gravity is early.
        let formula = 600.0 * 600.0 * libm::sinf(2.0 * degrees.to_radians()) / 980.0;
        about(range, formula, 0.007 * formula);
    }
}

#[test]
fn flight_point_says_where_a_thrown_body_will_be() {
    for (scale, damping) in [(1.0, 0.0), (0.5, 0.8), (-1.0, 0.001)] {
        let body =
            format!("{BALL}, RigidBody(velocity: (300, -400), gravity_scale: {scale}, damping: {damping})");
        let script = format!(
            "on start {{ let p = flight_point((9, 9), (300, -400), 1.5, {scale}, {damping}); a = p.x; b = p.y }}"
        );
        let mut play = scene(
            r#"script: "s", gravity: (50, 700), sub_steps: 3,"#,
            &[&entity("it", (9, 9), &body)],
            &script,
        );
        let [x, y, _] = play.run(90).abc();
        near(play.place("it"), x, y, 0.05);
    }
}

#[test]
fn a_crate_that_overhangs_a_ledge_topples() {
    let lands = |x, fields| {
        let mut play =
            scene("", &[FLOOR, &entity("it", (x, 184), &format!("{BOX}, RigidBody({fields})"))], "");
        (play.run(60).place("it").y < 185.0, play.body_rotation("it").abs() < 0.5)
    };
    assert_eq!(
        [lands(995, ""), lands(1005, ""), lands(1005, "fixed_rotation: true")],
        [(true, true), (false, false), (true, true)]
    );
}

#[test]
fn a_ball_bounces_to_the_square_of_its_bounce_and_comes_to_rest() {
    let mut play =
        scene("", &[FLOOR, &entity("it", (0, -8), &format!("{BALL}, RigidBody(bounce: 0.6)"))], "");
    let heights = play.run(45).watch(40, |play| 192.0 - play.place("it").y);
    about(span(heights).1, 200.0 * 0.36, 4.0);
    assert!(play.run(300).body_sleeps("it"));
}

#[test]
fn with_no_gravity_even_a_slow_ball_bounces() {
    let ball = entity("it", (0, 185), &format!("{BALL}, RigidBody(bounce: 1, velocity: (0, 10))"));
    about(scene(WEIGHTLESS, &[FLOOR, &ball], "").run(90).body_velocity("it").y, -10.0, 0.1);
}

#[test]
fn each_way_of_passing_through_passes_only_what_it_says() {
    // Where it ends: on the other body, on the shelf under that, on the tiles, or below them all.
    let stopped_by = |components: &str| {
        let other = entity(
            "other",
            (24, 50),
            r#"Collider(shape: Box(size: (32, 8)), layers: ["enemy"]), RigidBody(kinematic: true)"#,
        );
        let shelf =
            entity("shelf", (24, 100), r#"Collider(shape: Box(size: (32, 8)), layers: ["player"]), Solid"#);
        let tiles = r#"tile_maps: [(tile_set: "ground", solid: true, offset: (0, 150), rows: ["0 0 0"])],"#;
        let mut play = scene(tiles, &[&other, &shelf, &entity("it", (24, 0), components)], "");
        ["body", "shelf", "tiles", "nothing"][(play.run(60).place("it").y as usize / 50).min(3)]
    };
    assert_eq!(stopped_by("Collider, RigidBody"), "body");
    assert_eq!(stopped_by("Collider(blocked: false), RigidBody"), "body");
    assert_eq!(stopped_by(r#"Collider, RigidBody(ignores: ["enemy"])"#), "shelf");
    assert_eq!(stopped_by(r#"Collider, RigidBody(ignores: ["enemy", "player"])"#), "tiles");
    assert_eq!(stopped_by(r#"Collider(blocked: false), RigidBody(ignores: ["enemy"])"#), "nothing");
    assert_eq!(stopped_by("Collider, RigidBody(sensor: true)"), "nothing");
    assert_eq!(stopped_by("Collider(enabled: false), RigidBody"), "nothing");
}

#[test]
fn no_speed_takes_a_body_through_a_wall_and_a_bullet_meets_a_thin_body() {
    let end = |target: &str, fields: &str| {
        let target = entity("target", (500, 0), &format!("Collider(shape: Box(size: (2, 200))), {target}"));
        let shot = entity(
            "it",
            (0, 0),
            &format!("Collider(shape: Circle(radius: 2)), RigidBody(velocity: (20000, 0), {fields})"),
        );
        scene(WEIGHTLESS, &[&target, &shot], "").run(4).place("it").x
    };
    assert!(end("Solid", "") < 500.0 && end("RigidBody(mass: 1000)", "bullet: true") < 500.0);
}

#[test]
fn a_pause_stops_bodies_and_a_frame_between_steps_blends_them() {
    let rules = r#"rules: [(on: Pressed(action: "pause"), then: [Pause])],"#;
    let mut play = scene(rules, &[&entity("it", (100, 0), "Sprite, Collider, RigidBody(spin: 90)")], "");
    let before = play.run(20).place("it");
    assert_eq!(play.tap(Button::Escape).run(20).place("it"), before);
    let after = play.tap(Button::Escape).run(1).place("it");
    play.game.frame(0.5 / 60.0, &mut ());
    let (drawn, next): (Vec2, _) = (play.drawn()[0].position, play.place("it"));
    assert!(before.y < drawn.y && drawn.y < next.y && after.y > before.y, "{before} {drawn} {next}");
}
