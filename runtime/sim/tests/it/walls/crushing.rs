//! Solids that carry, push and pin a mover.

use glam::{Vec2, vec2};

use super::*;
use crate::play::{about, near, said, span};

#[test]
fn a_lift_waits_under_its_pinned_rider_and_then_keeps_to_its_timetable() {
    for (shape, lift) in
        [(BOX, block((48.0, 8.0))), (BOX, polygon_block((48.0, 8.0))), (CAPSULE, block((48.0, 8.0)))]
    {
        let lifts = [100.0, 300.0].map(|x| solid((x, 80.0), &lift, "Path(points: [(0, -56)], speed: 60)"));
        let mut play = level(&["0*12"], &[hero((100.0, 68.0), PLATFORMER, shape), lifts.join(",")]);
        let seen = play.watch(110, |play| (play.place("hero"), play.place("solid")));
        for (hero, lift) in &seen {
            near(*hero - *lift, 0.0, -12.0, 0.1);
        }
        about(span(seen.iter().map(|(hero, _)| hero.y)).0, 24.0, 0.05);
        let [held, free] = play.places("solid")[..] else { panic!() };
        about(held.y, free.y, 0.001);
        assert_eq!([play.value("a"), play.run(112).value("a")], [1.0, 2.0], "once for each crush");
    }
}

#[test]
fn a_block_never_passes_a_pinned_mover_from_any_side_at_any_speed() {
    for (way, _) in WAYS {
        for speed in [20.0, 333.0, 40_000.0] {
            for make in [block, polygon_block] as [fn(Vec2) -> String; 2] {
                let size = way.rotate(vec2(4.0, 60.0));
                let path = format!("Path(points: [{}], speed: {speed}, repeat: Once)", pair(way * 900.0));
                let entities = [
                    hero(Vec2::ZERO, TOP_DOWN, &block((10.0, 10.0))),
                    solid(way * -12.0, &make(size), &path),
                    solid(way * 17.0, &make(size), ""),
                ];
                let mut play = level(&[], &entities);
                let case = format!("{way} at {speed}, {}", make(size));
                for (hero, block) in play.watch(70, |play| (play.place("hero"), play.place("solid"))) {
                    assert!(
                        (hero - block).dot(way) > 6.95 && hero.dot(way) < 10.05,
                        "{case}: {hero} {block}"
                    );
                }
                assert!(play.place("hero").distance(way * 10.0) < 0.05, "{case}");
                assert!(play.place("solid").distance(way * 3.0) < 0.1, "{case}: {}", play.place("solid"));
                assert_eq!(play.value("a"), 1.0, "{case}");
            }
        }
    }
}

#[test]
fn two_solids_that_close_on_a_mover_both_stop_at_it() {
    for speed in [47.0, 9000.0] {
        for jaw in [block((4.0, 40.0)), polygon_block((4.0, 40.0))] {
            let jaws = [-1.0, 1.0].map(|side| {
                solid(
                    (side * 30.0, 0.0),
                    &jaw,
                    &format!("Path(points: [({}, 0)], speed: {speed}, repeat: Once)", side * -500.0),
                )
            });
            let mut play = level(&[], &[hero((3.0, 0.0), TOP_DOWN, BOX), jaws.join(",")]);
            let gaps = play.press(Button::Right).watch(90, |play| {
                let (hero, jaws) = (play.place("hero").x, play.places("solid"));
                [hero - jaws[0].x, jaws[1].x - hero]
            });
            assert!(gaps.iter().flatten().all(|&gap| gap > 7.95), "{speed}, {jaw}: {gaps:?}");
            assert!(gaps[89].iter().all(|&gap| gap < 8.1), "{speed}, {jaw}: {:?}", gaps[89]);
            assert_eq!(play.value("a"), 1.0);
        }
    }
}

#[test]
fn a_script_hears_which_solid_crushes_it_and_the_solid_goes_on_once_it_has_gone() {
    let victim = r#"(position: (40, 8), components: [Collider, Script(name: "victim")])"#.to_owned();
    let press = solid((10.0, 8.0), &block((8.0, 8.0)), "Path(points: [(200, 0)], speed: 60, repeat: Once)");
    let script = ("scripts/victim.tick", r#"on crushed { log("{round(other.position.x)}"); destroy() }"#);
    let mut play = Play::new(&scene(&[". . . . 0"], &[victim, press]), &[SHAPES, script]);
    near(play.run(120).place("solid"), 130.0, 8.0, 0.01);
    assert_eq!(said(&mut play), ["44"]);
}

#[test]
fn the_edge_of_the_scene_pins_a_mover_that_it_stops() {
    let press = solid((60.0, 50.0), &block((8.0, 40.0)), "Body(velocity: (-200, 0))");
    let mut play = level(&[], &[hero((30.0, 50.0), r#"TopDown(axis: "move")"#, BOX), press]);
    near(play.run(60).place("hero"), 6.0, 50.0, 0.01);
    near(play.place("solid"), 16.0, 50.0, 0.05);
    assert_eq!(play.value("a"), 1.0);
}

#[test]
fn a_solid_crate_between_a_block_and_a_pinned_mover_holds_the_block_back() {
    let press = solid((0.0, 8.0), &block((8.0, 8.0)), "Path(points: [(200, 0)], speed: 130, repeat: Once)");
    let between = solid((20.0, 8.0), &block((8.0, 8.0)), "Body");
    let mut play = level(&[". . . . 0"], &[hero((40.0, 8.0), TOP_DOWN, BOX), press, between]);
    near(play.run(90).place("hero"), 58.0, 8.0, 0.01);
    let [press, between] = play.places("solid")[..] else { panic!() };
    near(vec2(press.x, between.x), 40.0, 48.0, 0.1);
}

#[test]
fn a_ceiling_scrapes_the_rider_off_a_one_way_lift_and_crushes_nothing() {
    for shape in [block((48.0, 8.0)), polygon_block((48.0, 8.0))] {
        let lift = solid((100.0, 80.0), &shape, "Path(points: [(0, -200)], speed: 60, repeat: Once)");
        let entities =
            [hero((100.0, 68.0), PLATFORMER, BOX), lift.replace("Solid,", "Solid(one_way: true),")];
        let mut play = level(&["0*12", "", "", "", "", "", "", "0*12"], &entities);
        about(span(track(&mut play, 120).iter().map(|place| place.y)).0, 24.0, 0.05);
        near(play.place("hero"), 100.0, 104.0, 0.01);
        near(play.place("solid"), 100.0, -40.0, 0.01);
        assert_eq!(play.value("a"), 0.0);
    }
}

#[test]
fn a_tight_cage_carries_a_mover_and_does_not_crush_it() {
    let walls =
        [((0, -10), (20, 4)), ((8, 0), (4, 16)), ((-8, 0), (4, 16)), ((0, 10), (20, 4))].map(|(at, size)| {
            format!("(position: {at:?}, components: [Solid, Collider(shape: Box(size: {size:?}))])")
        });
    let cage = format!(
        r#"(tags: ["cage"], components: [Path(points: [(0, -90), (200, -90), (50, 70)], speed: 400, repeat: Loop)], children: [{}])"#,
        walls.join(",")
    );
    let entities = [hero(Vec2::ZERO, PLATFORMER, BOX), r#"(prefab: "cage")"#.into()];
    let mut play = Play::new(&scene(&[], &entities), &[("prefabs/cage.ron", &cage)]);
    for offset in play.watch(200, |play| play.place("hero") - play.place("cage")) {
        near(offset, 0.0, 0.0, 0.1);
    }
    assert_eq!(play.value("a"), 0.0);
}

#[test]
fn a_turning_blade_sweeps_a_mover_before_it_and_stops_where_it_pins_it() {
    for spin in [90, 6000] {
        let blade = solid(
            (0.0, 0.0),
            "Box(size: (120, 2)), turns: true, blocked: false",
            &format!("Body(spin: {spin})"),
        );
        let wall = solid((0.0, 30.0), &block((2000.0, 8.0)), "");
        let stop = solid((16.0, 24.0), &block((8.0, 8.0)), "");
        let mut play = level(&[], &[hero((30.0, 12.0), TOP_DOWN, &block((8.0, 8.0))), blade, wall, stop]);
        let end = play.run(90).place("hero");
        assert!(end.x > 20.0 && (end.y - 22.0).abs() < 0.1, "{spin}: {end}");
        assert_eq!(play.value("a"), 1.0, "{spin}");
    }
}

#[test]
fn a_wedge_pushes_a_mover_along_the_floor_and_that_is_no_crush() {
    let wedge = "Polygon(points: [(-20, -20), (20, -20), (-20, 20)])";
    let press = solid((40.0, -40.0), wedge, "Path(points: [(0, 40)], speed: 60, repeat: Once)");
    let mut play = level(&["", "0*12"], &[hero((42.0, 8.0), PLATFORMER, BOX), press]);
    near(play.run(60).place("hero"), 46.0, 8.0, 0.1);
    assert_eq!(play.value("a"), 0.0);
}
