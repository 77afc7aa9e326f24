//! Polygons, chains, capsules and turned tiles as floors, walls and ceilings.

use glam::{Vec2, vec2};

use super::*;
use crate::play::{about, near, said, span};

/// Level at y = 100, then a hill from x = 60 to 280 with faces of 22°, 45°, 0° and 31°.
const HILL: &str =
    "(-100, 100), (60, 100), (110, 80), (140, 50), (190, 50), (240, 80), (280, 100), (900, 100)";

fn hills() -> [String; 2] {
    [format!("Chain(points: [{HILL}])"), format!("Polygon(points: [{HILL}, (900, 140), (-100, 140)])")]
        .map(|shape| solid(Vec2::ZERO, &shape, ""))
}

/// A floor at y = 100 that turns up at x = 60.
fn ramp(degrees: f32) -> String {
    let top = vec2(60.0, 100.0) + 300.0 * Vec2::from_angle(-degrees.to_radians());
    solid(
        Vec2::ZERO,
        &format!("Polygon(points: [(-200, 100), (60, 100), {}, (600, 140), (-200, 140)])", pair(top)),
        "",
    )
}

#[track_caller]
fn runs_there_and_back(play: &mut Play, top: f32, case: &str) {
    let start = play.run(3).place("hero");
    for (button, sign) in [(Button::Right, 1.0), (Button::Left, -1.0)] {
        let places = track(play.press(button), 130);
        play.release(button).run(20);
        assert!(
            places.windows(2).skip(10).all(|pair| (pair[1].x - pair[0].x) * sign > 2.6),
            "{case}: {places:?}"
        );
        about(span(places.iter().map(|place| place.y)).0, top, 0.1);
    }
    near(play.place("hero"), start.x, start.y, 0.2);
    assert_eq!(
        [play.value("b"), play.value("c")],
        [1.0, 0.0],
        "{case}: it landed only at the start, and met no wall"
    );
}

#[test]
fn a_platformer_of_any_shape_runs_over_a_hill_without_a_hop_or_a_snag() {
    let pentagon = "Polygon(points: [(-6, -8), (6, -8), (6, 4), (0, 8), (-6, 4)])";
    for hill in hills() {
        for shape in [BOX, CAPSULE, pentagon, "Circle(radius: 8)", "Circle(radius: 8), turns: true"] {
            let mut play = level(&[], &[hero((10.0, 92.0), PLATFORMER, shape), hill.clone()]);
            runs_there_and_back(&mut play, 42.0, &format!("{shape} on {hill}"));
        }
    }
}

#[test]
fn polygon_tiles_and_turned_slopes_join_up_with_plain_tiles() {
    for (up, down) in [("1", "1h"), ("2d", "2hd"), ("2", "1hd")] {
        let rows = [format!(".*5 {up} 0 0 {down}"), format!(".*4 {up} 0*4 {down}"), "0*30".into()];
        for shape in [BOX, CAPSULE] {
            let mut play =
                level(&rows.each_ref().map(String::as_str), &[hero((20.0, 24.0), PLATFORMER, shape)]);
            runs_there_and_back(&mut play, -8.0, &format!("{shape} on {rows:?}"));
        }
    }
}

#[test]
fn a_tile_blocks_its_own_shape_in_all_eight_ways() {
    let script = r#"on start {
        log("{solid_at((2, 2))} {solid_at((14, 2))} {solid_at((2, 14))} {solid_at((14, 14))} {solid_at((10, 6))} {solid_at((6, 10))}")
    }"#;
    let probes =
        [(2.0, 2.0), (14.0, 2.0), (2.0, 14.0), (14.0, 14.0), (10.0, 6.0), (6.0, 10.0)].map(Vec2::from);
    type Covers = fn(Vec2) -> bool;
    let shapes: [(u32, Covers); 2] = [(3, |at| at.x < 4.0 || at.y > 8.0), (4, |at| at.y > 16.0 - 0.5 * at.x)];
    for (tile, holds) in shapes {
        for flips in ["", "h", "v", "hv", "d", "hd", "vd", "hvd"] {
            let inside = |mut at: Vec2| {
                at = vec2(
                    if flips.contains('h') { 16.0 - at.x } else { at.x },
                    if flips.contains('v') { 16.0 - at.y } else { at.y },
                );
                holds(if flips.contains('d') { vec2(at.y, at.x) } else { at })
            };
            let mut entities = Vec::new();
            let shots = WAYS.map(|(way, _)| (way, Vec2::splat(8.0) - way * 20.0 + way.perp() * 3.0));
            for (way, from) in shots {
                entities.push(format!(
                    r#"(tags: ["shot"], position: {}, components: [Body(velocity: {}), Collider(shape: Box(size: (0.2, 0.2)))])"#,
                    pair(from),
                    pair(way * 15.0)
                ));
            }
            let text = scene(&[&format!("{tile}{flips}")], &entities).replacen('(', r#"(script: "ask", "#, 1);
            let mut play = Play::new(&text, &[SHAPES, ("scripts/ask.tick", script)]);
            let seen = play.watch(120, |play| play.places("shot"));
            assert_eq!(said(&mut play), [probes.map(|at| inside(at).to_string()).join(" ")], "{tile}{flips}");
            for (nth, (way, from)) in shots.into_iter().enumerate() {
                let in_tile = |at: Vec2| at == at.clamp(Vec2::ZERO, Vec2::splat(16.0)) && inside(at);
                let face = (0..400).map(|tenth| from + way * 0.1 * tenth as f32).find(|&at| in_tile(at));
                assert!(seen.iter().all(|places| !in_tile(places[nth])), "{tile}{flips} from {from}");
                assert!(
                    face.is_none_or(|face| seen.iter().any(|places| places[nth].distance(face) < 0.6)),
                    "{tile}{flips} from {from}"
                );
            }
        }
    }
}

#[test]
fn an_idle_walker_stays_put_on_a_floor_and_slides_off_a_steep_face() {
    for mover in [PLATFORMER, "Body(gravity: (0, 900))"] {
        for shape in [BOX, CAPSULE] {
            let mut play = level(&[], &[hero((100.0, 20.0), mover, shape), ramp(45.0)]);
            let rest = play.run(40).place("hero");
            about(rest.x, 100.0, 0.001);
            assert_eq!(play.run(60).place("hero"), rest);
            let end = level(&[], &[hero((100.0, -20.0), mover, shape), ramp(60.0)]).run(90).place("hero");
            assert!(end.x < 58.0 && (end.y - 92.0).abs() < 0.05, "{mover}, {shape}: {end}");
        }
    }
}

#[test]
fn a_face_steeper_than_max_slope_is_a_wall_that_jumping_does_not_climb() {
    for (fields, degrees, climbs) in
        [("", 49.0, true), ("", 55.0, false), ("max_slope: 75", 70.0, true), ("max_slope: 20", 30.0, false)]
    {
        let mover = format!(r#"Platformer(axis: "move", jump: "jump", {fields})"#);
        let mut play = level(&[], &[hero((10.0, 92.0), &mover, BOX), ramp(degrees)]);
        let end = play.press(Button::Right).run(40).place("hero");
        assert_eq!(end.x > 100.0, climbs, "{degrees}° with {fields}: {end}");
        if !climbs {
            near(end, 54.0, 92.0, 0.05);
            (0..12).for_each(|_| _ = play.tap(Button::Space).run(9));
            near(play.run(90).place("hero"), 54.0, 92.0, 0.05);
        }
    }
}

#[test]
fn a_walker_goes_up_a_turned_plank_and_over_a_small_lip() {
    let plank = solid((107.0, 84.0), "Box(size: (100, 4)), angle: -20", "");
    let floor = solid((0.0, 108.0), &block((900.0, 16.0)), "");
    assert!(
        level(&[], &[hero((20.0, 92.0), PLATFORMER, BOX), plank, floor.clone()])
            .press(Button::Right)
            .run(45)
            .place("hero")
            .y
            < 72.0
    );
    for (lip, passes) in [(1.5, true), (3.0, false)] {
        let slab = solid((160.0, 100.0), &polygon_block((200.0, 2.0 * lip)), "");
        let end = level(&[], &[hero((20.0, 92.0), PLATFORMER, BOX), slab, floor.clone()])
            .press(Button::Right)
            .run(45)
            .place("hero");
        assert_eq!(end.x > 120.0, passes, "{lip}: {end}");
    }
}

#[test]
fn a_jump_slides_along_a_slanted_ceiling_and_a_run_is_wedged_under_one() {
    let rows = [". . 2v 0", ". . . 2v", "0*9"];
    let places = track(level(&rows, &[hero((36.0, 24.0), PLATFORMER, BOX)]).run(2).press(Button::Space), 20);
    assert!(places[19].x < 26.1 && span(places.iter().map(|place| place.y)).0 < 5.0, "{places:?}");
    near(
        level(&rows, &[hero((10.0, 24.0), PLATFORMER, BOX)]).press(Button::Right).run(40).place("hero"),
        42.0,
        24.0,
        0.05,
    );
}

#[test]
fn a_patrol_crosses_a_hill_and_turns_at_its_end_and_at_a_steep_face() {
    let guard = "Patrol(speed: 120), Body(gravity: (0, 900))";
    let ridge = "Chain(points: [(0, 20), (20, 100), (60, 100), (110, 80), (140, 50), (190, 50), (240, 90), (280, 90)])";
    for shape in [BOX, CAPSULE] {
        let mut play = level(&[], &[hero((40.0, 92.0), guard, shape), solid(Vec2::ZERO, ridge, "")]);
        let (left, right) = span(track(&mut play, 500).iter().map(|place| place.x));
        assert!(
            (22.0..28.0).contains(&left) && (270.0..280.0).contains(&right),
            "{shape}: {left} to {right}"
        );
        assert_eq!(play.value("b"), 1.0);
    }
}

#[test]
fn a_one_way_slope_lets_a_jump_up_through_it_and_holds_it() {
    let plank = solid(Vec2::ZERO, "Chain(points: [(0, 80), (50, 60), (100, 40)])", "")
        .replace("Solid,", "Solid(one_way: true),");
    let floor = solid((0.0, 108.0), &block((900.0, 16.0)), "");
    let mut play = level(&[], &[hero((44.0, 92.0), PLATFORMER, BOX), plank, floor]);
    near(play.run(2).press(Button::Space).run(70).place("hero"), 44.0, 52.0, 0.05);
    play.release(Button::Space).press(Button::Down).run(2).press(Button::Space);
    near(play.run(50).place("hero"), 44.0, 92.0, 0.01);
}

#[test]
fn a_moving_or_turning_polygon_carries_its_rider() {
    let raft = solid(
        (0.0, 100.0),
        "Box(size: (80, 8)), angle: 15",
        "Path(points: [(90, 0), (90, -90)], speed: 20, repeat: Loop)",
    );
    let mut play = level(&[], &[hero((0.0, 80.0), PLATFORMER, BOX), raft]);
    let seat = play.run(30).place("hero") - play.place("solid");
    for offset in play.watch(900, |play| play.place("hero") - play.place("solid")) {
        near(offset, seat.x, seat.y, 0.1);
    }
    let plank = solid((0.0, 100.0), "Box(size: (200, 8)), turns: true, blocked: false", "Body(spin: 30)");
    for x in [-60.0, 60.0] {
        let mut play = level(&[], &[hero((x, 88.0), PLATFORMER, CAPSULE), plank.clone()]);
        let feet =
            Vec2::from_angle(-30f32.to_radians()).rotate(play.run(60).place("hero") + vec2(0.0, 2.0 - 100.0));
        about(feet.y, -10.0, 0.1);
        about(feet.x, x, 4.5);
        assert_eq!(play.value("b"), 1.0);
    }
}

#[test]
fn a_top_down_mover_glides_along_a_slanted_wall_in_every_direction() {
    for tile in [1, 2] {
        let rows = [
            format!("0 0 {tile}hv {tile}v 0 0"),
            format!("0 {tile}hv . . {tile}v 0"),
            format!("{tile}hv . . . . {tile}v"),
            format!("{tile}h . . . . {tile}"),
            format!("0 {tile}h . . {tile} 0"),
            format!("0 0 {tile}h {tile} 0 0"),
        ];
        for (way, button) in WAYS {
            for side in [-24.0, 24.0] {
                let start = Vec2::splat(48.0) + way.perp() * side;
                let mut play =
                    level(&rows.each_ref().map(String::as_str), &[hero(start, TOP_DOWN, &block((8.0, 8.0)))]);
                let end = play.press(button).run(24).place("hero");
                assert!(
                    end.distance(Vec2::splat(48.0) + way * 40.0) < 0.1,
                    "tile {tile}, {way} from {start}: {end}"
                );
            }
        }
    }
}

#[test]
fn a_projectile_and_a_ball_bounce_by_the_true_normal_at_any_speed() {
    for speed in [120, 30_000] {
        let shot = format!("Projectile(speed: {speed}, max_speed: 100000, walls: Bounce)");
        for mover in [shot, format!("Body(velocity: ({speed}, 0), bounce: 1)")] {
            for (wall, at, heading) in [
                ("Chain(points: [(-40, 40), (40, -40)])", (50.0, 0.0), Vec2::NEG_Y),
                ("Box(size: (4, 90)), angle: -30", (50.0, 0.0), Vec2::from_angle(120f32.to_radians())),
                // They meet where the line between their centres is at 45°.
                ("Circle(radius: 18), turns: true", (50.0, 20.0 * 0.5f32.sqrt()), Vec2::NEG_Y),
            ] {
                let entities =
                    [hero(Vec2::ZERO, &mover, "Circle(radius: 2), turns: true"), solid(at, wall, "")];
                let places = track(&mut level(&[], &entities), 40);
                let went = (places[39] - places[38]).normalize();
                assert!(went.distance(heading) < 0.01, "{mover} off {wall}: {went}");
            }
        }
    }
}

#[test]
fn sight_passes_the_empty_half_of_a_polygon_and_no_more() {
    for (rows, wall) in [
        (&[". . 1"][..], String::new()),
        (&[], solid((32.0, 0.0), "Polygon(points: [(0, 16), (16, 0), (16, 16)])", "")),
    ] {
        for (x, sees) in [(31.0, 1.0), (33.0, 0.0)] {
            let looker = format!(
                r#"(position: ({}, 20), rules: [(on: Start, when: [Sees(tags: ["hero"])], then: [Add(value: "a")])])"#,
                x - 4.0
            );
            let seen = format!(r#"(tags: ["hero"], position: ({}, -4))"#, x + 20.0);
            assert_eq!(level(rows, &[looker, seen, wall.clone()]).value("a"), sees, "{x} {wall}");
        }
    }
}

#[test]
fn a_long_mover_does_not_turn_across_a_lane_that_is_too_narrow_for_it() {
    let car = r#"TopDown(axis: "move", face: true, edges: Ignore)"#;
    let mut play = level(&["0*20", "", "0*20"], &[hero((60.0, 24.0), car, "Capsule(extent: (48, 12))")]);
    near(play.press(Button::Down).run(60).place("hero"), 60.0, 26.0, 0.05);
    near(play.release(Button::Down).press(Button::Right).run(30).place("hero"), 160.0, 26.0, 0.05);
}

#[test]
fn a_walker_rests_exactly_on_a_polygons_level_edge() {
    let ground = solid((0.0, 70.0), "Polygon(points: [(0, 0), (60, 0), (120, -30), (192, 26), (0, 26)])", "");
    for y in [3.0, 31.7, 58.0] {
        let mut play = level(&[], &[hero((20.0, y), PLATFORMER, BOX), ground.clone()]);
        near(play.run(40).place("hero"), 20.0, 62.0, 1e-5);
    }
}
