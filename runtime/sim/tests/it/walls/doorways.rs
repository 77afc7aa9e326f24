//! Gaps that a mover only just fits.

use glam::{Vec2, vec2};

use super::*;
use crate::play::{about, near};

/// A wall across `way` whose near face is 8 px from the origin, with a gap whose middle is `aside` along it.
fn wall_with_gap(way: Vec2, aside: f32, gap: f32, make: fn(Vec2) -> String) -> String {
    let half = |side: f32| {
        solid(
            way.rotate(vec2(24.0, aside + side * (500.0 + 0.5 * gap))),
            &make(way.rotate(vec2(32.0, 1000.0))),
            "",
        )
    };
    [half(-1.0), half(1.0)].join(",")
}

#[test]
fn a_body_as_wide_as_a_doorway_of_tiles_enters_it() {
    let rows = ["0*7", ".*6 0", ".*6 0", ".", ".*6 0", ".*6 0", "0*7"];
    let mut play = level(&rows, &[hero((80.0, 28.0), TOP_DOWN, &block((16.0, 16.0)))]);
    assert!(play.press(Button::Right).press(Button::Down).run(40).place("hero").x > 120.0);
}

#[test]
fn one_that_slides_along_a_wall_enters_a_gap_in_any_direction_at_any_speed() {
    for (nth, (way, button)) in WAYS.into_iter().enumerate() {
        for (side, turn) in [(1.0, 1), (-1.0, 3)] {
            for (speed, gap) in [(130, 16.0), (777, 16.5), (9000, 16.0)] {
                for make in [block, polygon_block] as [fn(Vec2) -> String; 2] {
                    let mover = format!(r#"TopDown(axis: "move", speed: {speed}, edges: Ignore)"#);
                    let entities = [
                        hero(Vec2::ZERO, &mover, &block((16.0, 16.0))),
                        wall_with_gap(way, side * 41.3, gap, make),
                    ];
                    let places =
                        track(level(&[], &entities).press(button).press(WAYS[(nth + turn) % 4].1), 70);
                    let case = format!("{way} {side} at {speed}, {}: {places:?}", make(Vec2::ONE));
                    let first = places.iter().find(|place| place.dot(way) > 0.05).expect(&case);
                    assert!(
                        (first.dot(way.perp()) - side * 41.3).abs() < 0.3 && places[69].dot(way) > 48.0,
                        "{case}"
                    );
                }
            }
        }
    }
}

#[test]
fn one_that_walks_straight_at_a_tight_gap_is_moved_into_line_but_not_round_a_corner_or_into_too_small_a_gap()
{
    for (way, button) in WAYS {
        for (aside, gap, enters) in [
            (2.7, 16.0, true),
            (-3.5, 17.0, true),
            (7.0, 16.0, false),
            (0.0, 15.5, false),
            (14.0, 40.0, false),
        ] {
            let entities =
                [hero(Vec2::ZERO, TOP_DOWN, &block((16.0, 16.0))), wall_with_gap(way, aside, gap, block)];
            let end = level(&[], &entities).press(button).run(30).place("hero");
            assert_eq!(end.dot(way) > 48.0, enters, "{way}, {aside} out of line with {gap}: {end}");
            assert!(enters || end == Vec2::ZERO);
        }
    }
}

#[test]
fn a_platformer_falls_into_a_shaft_of_its_own_width_and_a_dash_still_clears_a_wider_hole() {
    for make in [block, polygon_block] as [fn(Vec2) -> String; 2] {
        for (speed, gap, falls) in [(160, 16.0, true), (2000, 17.0, true), (2000, 24.0, false)] {
            let mover = format!(r#"Platformer(axis: "move", jump: "jump", speed: {speed}, acceleration: 0)"#);
            let entities =
                [hero(Vec2::ZERO, &mover, &block((16.0, 16.0))), wall_with_gap(Vec2::Y, -50.0, gap, make)];
            let end = level(&[], &entities).run(2).press(Button::Right).run(28).place("hero");
            assert_eq!(end.y > 5.0, falls, "{speed} over {gap}, {}: {end}", make(Vec2::ONE));
        }
    }
}

#[test]
fn a_platformer_enters_a_side_passage_of_its_own_height_falling_or_rising() {
    let rows = [". 0 0 0", ". 0 0 0", ". 0 0 0", ". . . 0", ". 0 0 0", "0 0 0 0"];
    for (y, jumps) in [(3.0, false), (72.0, true)] {
        let mut play = level(&rows, &[hero((10.0, y), PLATFORMER, BOX)]);
        if jumps {
            play.run(2).press(Button::Space);
        }
        near(play.press(Button::Right).run(60).place("hero"), 42.0, 56.0, 0.01);
    }
}

#[test]
fn a_platformer_jumps_up_through_a_hole_of_its_own_width() {
    let mut play = level(&["0 . 0", "", "0 0 0"], &[hero((26.5, 24.0), PLATFORMER, &block((16.0, 16.0)))]);
    let top = play.run(2).press(Button::Space).run(22).place("hero");
    about(top.x, 24.0, 0.01);
    assert!(top.y < -30.0, "{top}");
}
