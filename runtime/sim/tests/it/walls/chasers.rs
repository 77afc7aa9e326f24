//! Chasers that find their way round walls.

use glam::Vec2;

use super::*;
use crate::play::span;

fn chaser(at: impl Into<Vec2>, collider: &str) -> String {
    hero(at, r#"Chase(target: ["goal"], around_walls: true, speed: 90)"#, collider)
}

fn goal(at: impl Into<Vec2>) -> String {
    format!(r#"(tags: ["goal"], position: {})"#, pair(at.into()))
}

#[track_caller]
fn arrives(play: &mut Play, steps: u32, within: f32) -> Vec<Vec2> {
    let (places, goal) = (track(play, steps), play.place("goal"));
    assert!(play.place("hero").distance(goal) <= within, "{:?}", Vec::from_iter(places.iter().step_by(20)));
    places
}

#[test]
fn a_wide_chaser_passes_by_a_gap_that_it_does_not_fit_for_one_that_it_does() {
    let (wall, open) = ("0 .*8 0 .*9 0", "0 .*18 0");
    let rows = ["0*20", wall, wall, open, wall, wall, wall, open, open, wall, wall, open, open, open, "0*20"];
    for (shape, lowest) in [
        ("Circle(radius: 6)", 56.0),
        ("Box(size: (16, 16))", 56.0),
        ("Circle(radius: 12)", 128.0),
        ("Box(size: (32, 32))", 128.0),
        ("Box(size: (40, 14))", 56.0),
        ("Capsule(extent: (20, 44))", 200.0),
        ("Circle(radius: 12), offset: (0, -12)", 140.0),
    ] {
        let places =
            arrives(&mut level(&rows, &[chaser((60.0, 50.0), shape), goal((260.0, 50.0))]), 500, 4.0);
        let went = span(places.iter().map(|place| place.y)).1;
        assert!((went - lowest).abs() < 8.0, "{shape} went down to {went}");
    }
}

#[test]
fn a_wide_chaser_reaches_a_target_that_is_in_a_corner() {
    let (wall, open) = ("0 .*3 0 .*4 0", "0 .*8 0");
    let rows = ["0*10", wall, wall, wall, open, open, open, "0*10"];
    arrives(&mut level(&rows, &[chaser((40.0, 40.0), "Circle(radius: 20)"), goal((140.0, 20.0))]), 400, 23.0);
}

#[test]
fn a_chaser_goes_round_solids_of_any_shape_with_tiles_or_without() {
    let cup = "Polygon(points: [(-40, -50), (9, -50), (9, 50), (-40, 50), (-40, 42), (0, 42), (0, -42), (-40, -42)])";
    let fence = "Chain(points: [(-30, -60), (3, -20), (-1, 30), (-30, 60)])";
    for wall in ["Box(size: (16, 48))", "Box(size: (1, 90))", "Box(size: (8, 120)), angle: 20", cup, fence] {
        for rows in [&[][..], &["0*20", "", "", "", "", "", "", "", "", "", "", "", "", "0*20"]] {
            for shape in ["Circle(radius: 3)", "Box(size: (26, 26))"] {
                let entities =
                    [chaser((60.0, 110.0), shape), goal((260.0, 110.0)), solid((151.0, 111.0), wall, "")];
                let end = level(rows, &entities).run(400).place("hero");
                assert!(
                    end.distance(Vec2::new(260.0, 110.0)) < 4.0,
                    "{shape} round {wall}, {} rows: {end}",
                    rows.len()
                );
            }
        }
    }
}

#[test]
fn a_chaser_takes_another_way_when_a_door_slides_shut() {
    let wall = "0 .*8 0 .*9 0";
    let rows = ["0*20", wall, "0 .*18 0", wall, wall, wall, "0 .*18 0", "0*20"];
    let door = solid((152.0, 8.0), "Box(size: (16, 16))", "Path(points: [(0, 32)], speed: 50, repeat: Once)");
    let places = arrives(
        &mut level(&rows, &[chaser((30.0, 40.0), "Circle(radius: 6)"), goal((260.0, 40.0)), door]),
        400,
        4.0,
    );
    assert!(places[15].y == 40.0 && places.iter().any(|place| place.y > 96.0));
}

#[test]
fn a_chaser_goes_to_a_target_that_is_solid_itself() {
    let base =
        r#"(tags: ["goal"], position: (260, 40), components: [Solid, Collider(shape: Box(size: (64, 64)))])"#;
    let entities = [
        chaser((60.0, 40.0), "Circle(radius: 6)"),
        base.into(),
        solid((150.0, 40.0), "Box(size: (8, 90))", ""),
    ];
    arrives(&mut level(&[], &entities), 300, 54.0);
}

#[test]
fn chasers_find_their_ways_to_targets_that_are_far_apart() {
    let row = ". . . . 0 .*299 0 .*299 0";
    let xs = [0.0, 4800.0, 9600.0];
    let entities =
        xs.map(|x| [chaser((x + 24.0, 40.0), "Circle(radius: 6)"), goal((x + 120.0, 40.0))].join(","));
    let mut play = level(&[row; 5], &entities);
    for (end, x) in play.run(200).places("hero").into_iter().zip(xs) {
        assert!(end.distance(Vec2::new(x + 120.0, 40.0)) < 4.0, "{end}");
    }
    let blocks = play.pool("chase_blocks");
    assert!(blocks.overflows == 0 && blocks.peak < 20, "it spreads only as far as the chasers: {blocks:?}");
}

#[test]
fn a_chaser_that_is_shut_in_overflows_no_default_budget() {
    for rows in [&[][..], &["0"]] {
        let pen = solid(
            (300.0, 300.0),
            "Chain(points: [(-40, -40), (40, -40), (40, 40), (-40, 40)], closed: true)",
            "",
        );
        let mut play = level(rows, &[chaser((300.0, 300.0), "Circle(radius: 6)"), goal((500.0, 300.0)), pen]);
        assert!(play.run(60).place("hero").distance(Vec2::new(334.0, 300.0)) < 0.1);
        assert_eq!(play.pool("chase_blocks").overflows, 0);
    }
}

#[test]
fn a_scripts_paths_and_points_see_the_true_shapes() {
    let script = r#"on start {
        log("{solid_at((2, 2))} {solid_at((14, 14))} {solid_at((18, 2))} {solid_at((30, 14))}")
        log("{path_length((8, 88), (88, 24))} {path_exists((8, 24), (88, 88))}")
    }"#;
    let plank = solid((48.0, 56.0), "Chain(points: [(-16, 8), (16, -8)])", "");
    let text = scene(&["1 2hv .*4", "", "", "", "", ".*6"], &[plank]).replacen('(', r#"(script: "ask", "#, 1);
    let mut play = Play::new(&text, &[SHAPES, ("scripts/ask.tick", script)]);
    assert_eq!(crate::play::said(play.run(1)), ["false true true false", "144 true"]);
}
