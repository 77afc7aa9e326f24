//! The platformer controller, against tiles, slopes and platforms.

use tickloft_shared::game::Button::{Down, Left, Right, Space};

use crate::play::{Play, about, near, span};

/// A hero of 10 by 16 px at (`x`, `y`), over a map whose top is at y = 160.
fn level(x: f32, y: f32, fields: &str, rows: &[&str], more: &str) -> Play {
    let scene = format!(
        r#"(
            tile_maps: [(tile_set: "ground", solid: true, offset: (0, 160), rows: {rows:?})],
            entities: [
                (tags: ["hero"], position: ({x}, {y}),
                 components: [Platformer(axis: "move", jump: "jump", {fields}), Collider(shape: Box(size: (10, 16)))],
                 rules: [(on: Jump, then: [Add(value: "a")]), (on: Land, then: [Add(value: "b")])]),
                {more}
            ],
        )"#
    );
    let mut play = Play::new(&scene, &[]);
    play.run(3);
    play
}

#[track_caller]
fn fall_to(play: &mut Play, y: f32) {
    assert!((0..600).any(|_| play.run(1).place("hero").y >= y), "it never fell to {y}");
}

fn highest(play: &mut Play, steps: u32) -> f32 {
    span(play.watch(steps, |play| play.place("hero").y)).0
}

#[test]
fn a_held_jump_reaches_its_height_at_any_tick_rate() {
    for (rate, height) in [(30, 64.0), (60, 64.0), (60, 150.0), (120, 40.0)] {
        let scene = format!(
            r#"(tile_maps: [(tile_set: "ground", solid: true, offset: (0, 160), rows: ["0*9"])],
                entities: [(tags: ["hero"], position: (40, 152),
                    components: [Platformer(axis: "move", jump: "jump", jump_height: {height}, jump_time: 0.4),
                                 Collider(shape: Box(size: (10, 16)))])])"#
        );
        let mut play = Play::new(&scene, &[("settings", &format!("tick_rate: {rate},"))]);
        play.run(3).press(Space);
        about(152.0 - highest(&mut play, 2 * rate), height, 0.1);
        near(play.place("hero"), 40.0, 152.0, 0.01);
    }
}

#[test]
fn a_tapped_jump_is_low_and_a_half_held_one_is_between() {
    let mut play = level(40.0, 152.0, "", &["0*9"], "");
    about(152.0 - highest(play.tap(Space), 60), 20.0, 0.5);
    play.press(Space).run(8).release(Space);
    let half = 152.0 - highest(&mut play, 60);
    assert!((30.0..55.0).contains(&half), "{half}");
    assert_eq!([play.value("a"), play.value("b")], [2.0, 3.0]);
}

#[test]
fn it_can_jump_just_after_a_ledge_and_not_later() {
    for (late, jumps) in [(4, 1.0), (9, 0.0)] {
        let mut play = level(20.0, 152.0, "", &["0 0"], "");
        play.press(Right);
        fall_to(&mut play, 152.01);
        play.run(late).press(Space).run(2);
        assert_eq!(play.value("a"), jumps, "{late} steps late");
    }
}

#[test]
fn a_press_just_before_landing_jumps_and_an_earlier_one_does_not() {
    for (height, jumps) in [(20.0, 1.0), (90.0, 0.0)] {
        let mut play = level(40.0, 20.0, "", &["0*9"], "");
        fall_to(&mut play, 152.0 - height);
        assert_eq!(play.press(Space).run(30).value("a"), jumps, "pressed {height} px up");
    }
}

#[test]
fn air_jumps_are_counted_and_come_back_on_landing() {
    let mut play = level(40.0, 152.0, "air_jumps: 1, jump_buffer: 0", &["0*9"], "");
    for round in 1..=2 {
        (0..4).for_each(|_| _ = play.tap(Space).run(3));
        assert_eq!(play.run(90).value("a"), f64::from(2 * round));
    }
}

#[test]
fn walls_and_ceilings_stop_it_and_it_never_catches_on_a_seam() {
    let mut play = level(24.0, 200.0, "", &["0*20", "0 .*18 0", "0 .*18 0", "0*20"], "");
    let xs = play.press(Right).watch(90, |play| play.place("hero").x);
    assert!(xs.windows(2).skip(10).all(|pair| pair[1] - pair[0] > 2.6), "{xs:?}");
    near(play.run(60).place("hero"), 299.0, 200.0, 0.01);
    about(highest(play.press(Space), 40), 184.0, 0.01);
}

#[test]
fn it_runs_over_hills_without_leaving_the_ground() {
    let rows = [". . . . . . 3 4 0 4h 3h", ". . . 2 0 0 0 0 0 0 0 0 2h", "0*20"];
    let mut play = level(20.0, 184.0, "", &rows, "");
    let there = play.press(Right).watch(100, |play| play.place("hero"));
    about(span(there.iter().map(|place| place.y)).0, 152.0, 0.1);
    assert!(there.windows(2).skip(10).all(|pair| pair[1].x - pair[0].x > 2.6), "{there:?}");
    about(play.place("hero").y, 184.0, 0.01);
    play.release(Right).press(Left).run(105).release(Left);
    assert!(play.place("hero").x < 40.0);
    assert_eq!(play.value("b"), 1.0, "it landed only at the start");
}

#[test]
fn it_stands_still_on_a_slope_and_is_stopped_by_the_slopes_back() {
    let mut play = level(20.0, 120.0, "", &[". 2", "0*9"], "");
    let rest = play.run(40).place("hero");
    near(rest, 20.0, 159.0, 0.1);
    near(play.run(60).place("hero"), rest.x, rest.y, 0.001);
    let mut play = level(80.0, 168.0, "", &[". 2", "0*9"], "");
    near(play.press(Left).run(60).place("hero"), 37.0, 168.0, 0.01);
}

#[test]
fn a_one_way_platform_lets_it_up_holds_it_and_lets_it_drop() {
    let mut play = level(24.0, 200.0, "", &["1 1 1", "", "", "0 0 0"], "");
    near(play.press(Space).run(70).place("hero"), 24.0, 152.0, 0.01);
    play.release(Space).press(Down).run(2).press(Space);
    near(play.run(60).place("hero"), 24.0, 200.0, 0.01);
}

#[test]
fn a_flipped_tile_flips_its_shape() {
    for (cell, top) in [("5", 168.0), ("5v", 160.0)] {
        about(level(8.0, 100.0, "", &[cell], "").run(40).place("hero").y, top - 8.0, 0.01);
    }
}

#[test]
fn a_moving_platform_carries_it_in_every_direction() {
    for one_way in [false, true] {
        let platform = format!(
            r#"(tags: ["lift"], position: (100, 64), components: [Solid(one_way: {one_way}), Collider(shape: Box(size: (48, 8))),
                Path(points: [(120, 0), (120, -90), (0, 60)], speed: 140, repeat: Loop)])"#
        );
        let mut play = level(100.0, 52.0, "", &["0"], &platform);
        let seat = play.place("hero") - play.place("lift");
        for offset in play.watch(400, |play| play.place("hero") - play.place("lift")) {
            near(offset, seat.x, -12.0, 0.05);
        }
    }
}

#[test]
fn a_moving_wall_pushes_it() {
    let wall = r#"(tags: ["wall"], position: (10, 150), components: [Solid, Collider(shape: Box(size: (8, 20))), Body(velocity: (60, 0))])"#;
    let mut play = level(40.0, 152.0, "", &["0*20"], wall);
    play.run(90);
    about(play.place("hero").x - play.place("wall").x, 9.0, 0.05);
}

#[test]
fn edges_stop_it_at_the_sides_and_let_it_fall_out_of_the_bottom() {
    let end = level(40.0, 152.0, "edges: Stop", &[". . 0"], "").press(Left).run(120).place("hero");
    assert!(end.x == 5.0 && end.y > 400.0, "{end}");
}

#[test]
fn one_that_is_placed_or_grows_into_the_floor_is_pushed_out() {
    for row in ["0*9", "1*9"] {
        near(level(48.0, 155.0, "", &[row], "").run(30).place("hero"), 48.0, 152.0, 0.01);
        let grower = r#"(tags: ["blob"], position: (96, 152), components: [Collider, Body(gravity: (0, 900))],
            rules: [(on: Start, then: [Tween(change: Scale(to: (2, 2)), delay: 0.1)])])"#;
        near(level(20.0, 152.0, "", &[row], grower).run(60).place("blob"), 96.0, 144.0, 0.05);
    }
}
