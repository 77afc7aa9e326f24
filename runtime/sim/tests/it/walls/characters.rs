//! Characters among rigid bodies.

use glam::{Vec2, vec2};

use super::*;
use crate::play::{about, near, said, span};

fn body(at: impl Into<Vec2>, shape: &str, fields: &str, more: &str) -> String {
    format!(
        r#"(tags: ["body"], position: {}, components: [Collider(shape: {shape}), RigidBody({fields}), {more}])"#,
        pair(at.into())
    )
}

/// Its top is at y = 16.
const FLOOR: &[&str] = &["", "0*60"];

fn both(play: &mut Play, steps: u32) -> Vec<(Vec2, Vec2)> {
    play.watch(steps, |play| (play.place("hero"), play.place("body")))
}

#[test]
fn a_platformer_pushes_a_crate_smoothly_and_the_more_slowly_the_heavier_it_is() {
    for shape in [BOX, CAPSULE] {
        // Its push of 3 weights fades to nothing at 160 px/s, and friction holds back 0.6 of the crate's weight.
        for (mass, speed) in [(0.25, 152.0), (1.0, 128.0), (3.0, 64.0), (8.0, 0.0)] {
            let crate_ = body((70.0, 4.0), &block((32.0, 24.0)), &format!("mass: {mass}"), "");
            let mut play = level(FLOOR, &[hero((20.0, 8.0), PLATFORMER, shape), crate_]);
            let seen = both(play.press(Button::Right).run(120), 60);
            for pair in seen.windows(2) {
                let went = (pair[1].0 - pair[0].0) * 60.0;
                assert!(
                    went.distance(vec2(speed, 0.0)) < 12.0,
                    "{shape} with {mass}: {went} px/s in {seen:?}"
                );
                near(pair[1].1 - pair[1].0, 22.0, -4.0, 0.7);
            }
            let at_release = play.place("body").x;
            assert!(play.release(Button::Right).run(60).place("body").x < at_release + 30.0);
        }
    }
}

#[test]
fn strength_and_mass_decide_what_a_character_can_push() {
    for (fields, moves) in [("strength: 0", false), ("", false), ("strength: 12", true), ("mass: 4", true)] {
        let mover = format!(r#"Platformer(axis: "move", jump: "jump", {fields})"#);
        let entities =
            [hero((48.0, 8.0), &mover, BOX), body((70.0, 4.0), &block((32.0, 24.0)), "mass: 8", "")];
        let end = level(FLOOR, &entities).press(Button::Right).run(90).place("body");
        assert_eq!(end.x > 72.0, moves, "{fields}: {end}");
    }
}

#[test]
fn a_top_down_mover_and_a_chaser_push_a_crate_and_do_not_launch_it() {
    for mover in [TOP_DOWN, r#"Chase(target: ["goal"], speed: 200)"#] {
        let crate_ =
            body((60.0, 0.0), &block((24.0, 24.0)), "gravity_scale: 0, damping: 6, fixed_rotation: true", "");
        let mut play = level(
            &[],
            &[hero(Vec2::ZERO, mover, BOX), crate_, r#"(tags: ["goal"], position: (900, 0))"#.into()],
        );
        let seen = both(play.press(Button::Right), 120);
        assert!(seen.iter().all(|(hero, crate_)| crate_.x - hero.x > 17.4), "{mover}: {seen:?}");
        assert!(
            seen[60..].iter().all(|(hero, crate_)| crate_.x - hero.x < 18.5) && seen[119].1.x > 250.0,
            "{mover}: {seen:?}"
        );
    }
}

#[test]
fn a_patrol_pushes_a_light_crate_and_turns_at_a_heavy_one() {
    for (mass, pushes) in [(0.5, true), (50.0, false)] {
        let crate_ = body((100.3, 4.0), &block((32.0, 24.0)), &format!("mass: {mass}"), "");
        let mut play =
            level(FLOOR, &[hero((50.0, 8.0), "Patrol(speed: 60), Body(gravity: (0, 900))", BOX), crate_]);
        let end = play.run(80).place("hero");
        assert!(if pushes { end.x > 110.0 } else { end.x < 40.0 }, "{mass}: {end}");
    }
}

#[test]
fn one_that_stands_on_a_crate_keeps_still_lets_it_sleep_and_can_jump() {
    let watcher = ("scripts/watch.tick", r#"on start { wait(3); log("{awake_bodies()}") }"#);
    let entities = [
        hero((70.0, -60.0), PLATFORMER, BOX),
        body((70.0, 4.0), &block((32.0, 24.0)), "", r#"Script(name: "watch")"#),
    ];
    let mut play = Play::new(&scene(FLOOR, &entities), &[SHAPES, watcher]);
    for (hero, crate_) in both(play.run(60), 150) {
        near(hero, 70.0, -16.0, 0.4);
        near(crate_, 70.0, 4.0, 0.4);
    }
    assert_eq!((said(&mut play), play.value("b")), (vec!["0".to_owned()], 1.0));
    about(span(track(play.press(Button::Space), 40).iter().map(|place| place.y)).0, -80.0, 0.5);
}

#[test]
fn a_raft_carries_its_rider_and_is_not_slowed_by_it() {
    for fields in ["kinematic: true, velocity: (50, -20)", "velocity: (50, 0), friction: 0"] {
        let mut play = level(
            FLOOR,
            &[hero((70.0, 0.0), PLATFORMER, BOX), body((70.0, 12.0), &block((80.0, 8.0)), fields, "")],
        );
        let seen = both(play.run(10), 120);
        for (hero, raft) in &seen {
            near(*hero - *raft, seen[0].0.x - seen[0].1.x, -12.0, 0.4);
        }
        about(seen[119].1.x - seen[59].1.x, 50.0, 1.0);
        assert_eq!(play.value("b"), 1.0, "{fields}");
    }
}

#[test]
fn a_character_weighs_a_seesaw_down_and_stays_on_it() {
    for (counterweight, side) in [(0.5, 1.0), (2.0, -1.0)] {
        let plank = body((200.0, -6.0), &block((160.0, 6.0)), "", "HingeJoint(to: World)");
        let weight = body((140.0, -17.0), &block((16.0, 16.0)), &format!("mass: {counterweight}"), "");
        let mut play = level(FLOOR, &[hero((260.0, -17.0), PLATFORMER, BOX), plank, weight]);
        let places = track(&mut play, 240);
        about((places[239].y + 17.0) * side, 14.0, 3.0);
        assert!(places[180..].iter().all(|place| place.distance(places[239]) < 0.1), "{places:?}");
        assert!(play.value("b") <= 2.0 && (places[239].x - 260.0).abs() < 8.0, "{places:?}");
    }
}

#[test]
fn a_falling_crate_comes_to_rest_on_a_characters_head() {
    for height in [30.0, 600.0] {
        let crate_ = body((70.0, -height), &block((20.0, 20.0)), "", "");
        let mut play = level(FLOOR, &[hero((70.0, 8.0), PLATFORMER, BOX), crate_]);
        for (hero, crate_) in both(&mut play, 150) {
            assert!(
                hero.distance(vec2(70.0, 8.0)) < 0.3 && crate_.y < -8.0,
                "from {height}: {hero} {crate_}"
            );
        }
        near(play.place("body"), 70.0, -10.0, 0.6);
        assert_eq!(play.value("a"), 0.0);
        about(play.press(Button::Right).run(90).place("body").y, 6.0, 0.5);
    }
}

#[test]
fn a_rolling_boulder_shoves_a_character_and_never_passes_it() {
    // They touch at 15 px. At speed it squeezes the character against the wall for a step or two, as contacts are soft.
    for (speed, nearest) in [(150, 13.0), (900, 3.0)] {
        let boulder =
            body((30.0, 6.0), "Circle(radius: 10)", &format!("density: 30, velocity: ({speed}, 0)"), "");
        let mut play = level(&[".*9 0", "0*12"], &[hero((100.0, 8.0), PLATFORMER, BOX), boulder]);
        let seen = both(&mut play, 150);
        assert!(
            seen.iter()
                .all(|(hero, boulder)| hero.x - boulder.x > nearest && hero.x < 138.05 && hero.y > 7.0),
            "{speed}: {seen:?}"
        );
        assert!(seen[149].0.x > 101.0, "{speed}: {seen:?}");
    }
}

#[test]
fn a_kinematic_body_crushes_as_a_solid_does_and_a_sensor_stops_nobody() {
    let ram = body((30.0, 6.0), &block((16.0, 16.0)), "kinematic: true, velocity: (120, 0)", "");
    let mut play = level(&[".*9 0", "0*12"], &[hero((100.0, 8.0), PLATFORMER, BOX), ram]);
    near(play.run(90).place("body"), 124.0, 6.0, 0.1);
    assert_eq!((play.place("hero").x.round(), play.value("a")), (138.0, 1.0));

    let ghost = body((70.0, 4.0), &block((32.0, 24.0)), "sensor: true, gravity_scale: 0", "");
    let mut play = level(FLOOR, &[hero((20.0, 8.0), PLATFORMER, BOX), ghost]);
    assert!(
        play.press(Button::Right).run(60).place("hero").x > 150.0 && play.place("body") == vec2(70.0, 4.0)
    );
}

#[test]
fn a_character_that_is_destroyed_lets_go_of_what_it_held_up() {
    let holder = hero((70.0, 8.0), &format!("{PLATFORMER}, Lifetime(seconds: 2)"), BOX);
    let mut play = level(FLOOR, &[holder, body((70.0, -12.0), &block((20.0, 20.0)), "", "")]);
    about(play.run(110).place("body").y, -10.0, 0.6);
    about(play.run(60).place("body").y, 6.0, 0.3);
}
