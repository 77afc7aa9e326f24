//! Taps, rays, casts and overlaps, from plugins and from scripts.

use std::cell::RefCell;

use glam::{Vec2, vec2};
use proptest::prelude::RngExt;
use tickloft_shared::game::{Collider, Shape, Transform};
use tickloft_shared::ids::CollisionLayers;
use tickloft_sim::{Area, Collision, Entity, Game, Options, Phase, Plugin, RayHit, World};

use super::oracle::{Figure, Thing, gap};
use super::{CUP, scripted};
use crate::extremes::seeded;
use crate::play::{Play, bake, near, said};

#[test]
fn overlaps_and_casts_agree_with_the_definitions() {
    thread_local! {
        static QUESTION: RefCell<(Area, Vec2)> = const { RefCell::new((Area::Point(Vec2::ZERO), Vec2::ZERO)) };
        static ANSWER: RefCell<(Vec<Entity>, Option<RayHit>)> = const { RefCell::new((Vec::new(), None)) };
    }
    fn ask(world: &mut World) {
        let ((area, by), mut found) = (QUESTION.with_borrow(|question| *question), Vec::new());
        world.overlap(area, CollisionLayers::ALL, |entity| found.push(entity));
        ANSWER.set((found, world.cast(area, by, CollisionLayers::ALL, false)));
    }
    let plugin = Plugin::new("ask", &[], |registry| registry.system(Phase::Input, ask));
    let mut outcomes = [0; 3];
    for seed in 0..8 {
        let mut rng = seeded(seed);
        let things = Vec::from_iter((0..16).map(|_| Thing::random(&mut rng, Vec2::ZERO, 220.0)));
        let entities = String::from_iter(things.iter().map(|thing| thing.ron(r#"layers: ["enemy"]"#, "")));
        let files = [("prefabs/thing.ron", r#"(tags: ["thing"], components: [Collider])"#)];
        let pack = bake(&format!("(entities: [{entities}])"), &files, &[plugin]);
        let mut game = Game::new(pack, Options { plugins: vec![plugin], ..Options::default() }).unwrap();
        let entities = game.live_entities().remove(0).1;
        let figures = Vec::from_iter(things.iter().map(Thing::here));
        for case in 0..80 {
            let mut point = |most: f32| vec2(rng.random_range(-most..most), rng.random_range(-most..most));
            let (center, by, size, angle) =
                (point(220.0), point(200.0), point(30.0).abs() + 1.0, point(180.0).x);
            let alone = |shape| Thing {
                collider: Collider { shape, angle, ..Collider::default() },
                pose: Transform { position: center, ..Transform::default() },
            };
            let (area, thing) = match case % 4 {
                0 => (Area::Point(center), alone(Shape::Circle { radius: 0.0 })),
                1 => (Area::Circle { center, radius: size.x }, alone(Shape::Circle { radius: size.x })),
                2 => (Area::Box { center, size, angle }, alone(Shape::Box { size })),
                _ => (Area::Collider(entities[case / 5]), things[case / 5].clone()),
            };
            QUESTION.set((area, by));
            game.step_frame(&mut ());
            let ((found, hit), place) =
                (ANSWER.take(), format!("seed {seed}, case {case}, {area:?} by {by}"));
            let others = || entities.iter().zip(&figures).filter(|(it, _)| area != Area::Collider(**it));
            for (entity, figures) in others() {
                let (times, gap) =
                    (found.iter().filter(|it| *it == entity).count(), gap(figures, &thing.here()));
                assert!(
                    times == 0 && gap > 0.0 || times == 1 && gap < 0.01,
                    "{place}: {times} times at {gap}"
                );
            }

            // It is clear of everything up to its hit, unless it only brushes past.
            let at = |share: f32| thing.figures(by * share, 0.0);
            let end = hit.map_or(1.0, |hit| hit.fraction);
            let is_blocked =
                |sample: u16| others().any(|(_, it)| gap(it, &at(end * f32::from(sample) / 60.0)) == 0.0);
            assert!(
                end == 0.0 || (0..60).filter(|&sample| is_blocked(sample)).count() <= 1,
                "{place}: {hit:?}"
            );
            outcomes[hit.map_or(0, |hit| 1 + usize::from(hit.fraction > 0.0))] += 1;
            let Some(hit) = hit else {
                let path =
                    Figure { points: vec![center, center + by], radius: 0.0, closed: false, filled: false };
                assert!(
                    case % 4 != 0 || others().all(|(_, it)| gap(it, std::slice::from_ref(&path)) > 0.0),
                    "{place}"
                );
                continue;
            };
            let target = others().find(|(it, _)| hit.entity == Some(**it)).unwrap().1;
            assert!(gap(target, &at(end)) < 0.01, "{place}: {hit:?}");
            if hit.fraction > 0.0 {
                let dot = |out: f32| [Figure::circle(hit.point + hit.normal * out, 0.0)];
                assert!(gap(target, &dot(0.0)) < 0.01 && gap(&at(end), &dot(0.0)) < 0.01, "{place}: {hit:?}");
                // Backing off along the normal opens as large a gap, short of the walls of a narrow notch.
                let backed = thing.figures(by * end + hit.normal * 0.02, 0.0);
                assert!(
                    hit.normal.is_normalized() && (gap(target, &backed) - 0.02).abs() < 0.005,
                    "{place}: {hit:?}"
                );
            }
        }
    }
    assert!(outcomes.iter().all(|&count| count > 80), "{outcomes:?}");
}

#[test]
fn tools_are_told_pieces_that_cover_a_collider_and_bounds_that_are_tight() {
    let mut rng = seeded(9);
    let things = Vec::from_iter((0..200).map(|_| Thing::random(&mut rng, Vec2::ZERO, 200.0)));
    let entities = String::from_iter(things.iter().map(|thing| thing.ron("", "")));
    let mut play =
        Play::new(&format!("(entities: [{entities}])"), &[("prefabs/thing.ron", "(components: [Collider])")]);
    for (thing, placed) in things.iter().zip(play.game.placed()) {
        let figures = thing.here();
        let ends = |sign: f32| {
            figures.iter().flat_map(move |it| it.points.iter().map(move |&at| at + sign * it.radius))
        };
        let (min, max) = (ends(-1.0).reduce(Vec2::min).unwrap(), ends(1.0).reduce(Vec2::max).unwrap());
        near(placed.corners[0], min.x, min.y, 0.01);
        near(placed.corners[2], max.x, max.y, 0.01);
        assert_eq!(placed.collider.as_ref(), Some(&thing.collider));
        let figure = |points: &[Vec2], radius: f32| Figure {
            points: points.to_vec(),
            radius,
            closed: true,
            filled: true,
        };
        let pieces = Vec::from_iter(placed.pieces.iter().map(|piece| match *piece {
            Collision::Circle { center, radius } => figure(&[center], radius),
            Collision::Capsule { ends, radius } => figure(&ends, radius),
            Collision::Polygon { ref corners, .. } => figure(corners, 0.0),
            Collision::Box { center, size } => figure(
                &[-size, size.with_y(-size.y), size, size.with_x(-size.x)].map(|it| center + it / 2.0),
                0.0,
            ),
            Collision::Tile { .. } => panic!("a collider is no tile"),
        }));
        for _ in 0..30 {
            let dot = [Figure::circle(min + (max - min) * Vec2::new(rng.random(), rng.random()), 0.0)];
            assert!((gap(&pieces, &dot) - gap(&figures, &dot)).abs() < 0.01, "{thing:?}");
        }
    }
}

#[test]
fn a_finger_finds_a_turned_polygon_and_not_its_hollow() {
    let cup = format!(
        r#"(tags: ["cup"], position: (100, 100), rotation: 90, components: [Collider(shape: {CUP})])"#
    );
    let mut play = scripted(&cup, r#"on tap { log("{other != none} {entity_at(pointer()) != none}") }"#);
    // It is open to the right.
    play.say("tap at 75 100, tap at 125 100, tap at 100 100, tap at 125 75");
    assert_eq!(said(&mut play), ["true true", "false false", "false false", "true true"]);
}

#[test]
fn a_finger_finds_a_chain_near_its_line() {
    let ring = "(position: (100, 100), components: [Collider(shape: Chain(points: [(0, 0), (90, 0), (0, 90)], closed: true))])";
    let mut play = scripted(ring, r#"on tap { log("{other != none}") }"#);
    play.say("tap at 150 97, tap at 120 120, tap at 103 150, tap at 150 95");
    assert_eq!(said(&mut play), ["true", "false", "true", "false"]);
}

#[test]
fn a_script_casts_shapes_and_reads_where_they_stopped() {
    let entities = format!(
        r#"(tags: ["cup"], position: (0, 100), components: [Collider(shape: {CUP}, layers: ["enemy"])]),
        (position: (200, 0), components: [Collider(shape: Box(size: (20, 200))), Solid]),
        (tags: ["pill"], components: [Collider(shape: Capsule(extent: (10, 20)), layers: ["enemy"])]),"#
    );
    let script = r#"
        fn tell(met: bool) { log("{met} {hit_point()} {hit_normal()} {hit_fraction()} {hit_entity().has("cup")}") }
        on spawn {
            let pill = nearest("pill")
            log("{ray((0, 50), (0, 250), "enemy")} {ray_normal((0, 50), (0, 250), "enemy")} {ray_normal((0, 50), (0, 250))}")
            tell(pill.cast_ray((0, 0), (0, 200), "enemy"))
            tell(cast_circle((0, 100), (100, 100), 10, "enemy"))
            tell(cast_circle((-25, 20), (-25, 120), 10, "enemy"))
            tell(cast_circle((100, 0), (300, 0), 10))
            tell(cast_circle((100, 0), (300, 0), 10, walls: false))
            tell(pill.cast_collider((0, 200), "enemy"))
            log("{cast_box((0, 40), (0, 140), (30, 30), 0, "enemy")} {hit_fraction()}")
            log("{cast_box((0, 40), (0, 140), (30, 30), 45, "enemy")} {hit_fraction()}")
            log("{cast_circle((180, 0), (180, 50), 10)} {cast_circle((180, 0), (100, 0), 10)} {cast_circle((185, 0), (185, 0), 10)}")
            wait 0.1
            log("{hit_point()}")
        }"#;
    let mut play = scripted(&entities, script);
    let said = said(play.run(10));
    assert_eq!(
        said[..said.len() - 1],
        [
            "(0, 120) (0, -1) (0, 0)",
            "true (0, 120) (0, -1) 0.6 true",
            "true (20, 100) (-1, 0) 0.1 true",
            "true (-25, 70) (0, -1) 0.4 true",
            "true (190, 0) (-1, 0) 0.4 false",
            "false (300, 0) (0, 0) 1 false",
            "true (0, 120) (0, -1) 0.55 true",
            "true 0.65",
            "true 0.288",
            "false false true",
        ]
    );
    assert!(said[10].starts_with("16: this tells what a cast met"), "{said:?}");
}

#[test]
fn rigid_bodies_stop_rays_and_sight_on_any_layer_but_not_from_within() {
    let body = |tag, x, more| {
        format!(
            r#"(tags: ["{tag}"], position: ({x}, 0), components: [Collider(shape: Box), RigidBody(kinematic: true, {more})]),"#
        )
    };
    let entities = body("near", 0, "")
        + &body("mist", 50, "sensor: true")
        + &body("middle", 100, "")
        + &body("far", 200, "");
    let script = r#"on after 0.1 {
        let near = nearest("near")
        log("{ray((0, 0), (300, 0))} {ray_entity((0, 0), (300, 0)).has("middle")} {cast_ray((0, 0), (300, 0), bodies: false)}")
        log("{near.sees(nearest("middle"))} {near.sees(nearest("far"))} {overlap_point((50, 0))}")
    }"#;
    assert_eq!(said(scripted(&entities, script).run(10)), ["(92, 0) true false", "true false 1"]);
}

#[test]
fn a_script_counts_overlaps_and_loops_over_them() {
    let dot =
        |x, fields| format!(r#"(tags: ["dot"], position: ({x}, 0), components: [Collider({fields})]),"#);
    let entities = [
        dot(60, r#"shape: Capsule, layers: ["enemy"]"#),
        dot(0, r#"layers: ["enemy"]"#),
        dot(30, ""),
        dot(90, "shape: Box, angle: 45"),
        format!(
            r#"(tags: ["cup"], position: (45, 0), components: [Collider(shape: {CUP}, enabled: false)]), (tags: ["bare"]),"#
        ),
    ];
    let script = r#"on spawn {
        log("{overlap_circle((45, 0), 99)} {overlap_circle((45, 0), 99, "enemy")} {overlap_circle((45, 0), 99, "player")}")
        log("{overlap_point((101, 0))} {overlap_point((97, 7))} {overlap_box((45, 0), (99, 1))} {overlap_box((45, 0), (99, 1), 90)}")
        for e in nearest("cup").overlap_collider() { log("cup {e.position.x}") }
        for e in overlap_box((45, 0), (99, 1)) {
            if e.position.x == 0 { continue }
            for next in e.overlap_circle(e.position + (30, 0), 25) {
                log("{e.position.x} {next.position.x}")
                if e.position.x == 60 { next.destroy() }
                break
            }
        }
        log("{overlap_circle((45, 0), 99)}")
        nearest("bare").overlap_collider()
    }"#;
    let said = said(scripted(&entities.concat(), script).run(2));
    assert_eq!(said[..7], ["4 2 0", "1 0 4 0", "cup 60", "cup 30", "60 90", "30 60", "3"]);
    assert!(said[7].contains("has no Collider"), "{said:?}");
}

#[test]
fn a_scripts_own_function_may_have_the_name_of_a_query() {
    let script = r#"
        fn overlap_point(at: vector) -> [number; 2] { [at.x, at.y] }
        fn hit_point() -> number { 7 }
        on spawn {
            let cast_ray = hit_point()
            for part in overlap_point((1, cast_ray)) { log("{part}") }
        }"#;
    assert_eq!(said(scripted("", script).run(1)), ["1", "7"]);
}

#[test]
fn rays_and_casts_meet_turned_solids_and_the_polygons_of_tiles() {
    let tiles = r#"(image: "assets/strip.png", shape: Polygon(points: [(0, 1), (0.5, 0), (1, 1)]))"#;
    let scene = r#"(script: "main", tile_maps: [(tile_set: "peaks", solid: true, cell_size: (60, 40), offset: (0, 100), rows: ["0"])],
        entities: [(tags: ["rock"], position: (200, 0), components: [Solid, Collider(shape: Polygon(points: [(-30, 0), (0, -40), (30, 0), (0, -10)]))])])"#;
    let script = r#"on spawn {
        log("{ray((15, 0), (15, 200))} {ray_normal((15, 0), (15, 200))} {cast_circle((30, 0), (30, 200), 10)} {hit_fraction()}")
        log("{ray((215, -90), (215, 90))} {ray_normal((215, -90), (215, 90))} {ray((200, 50), (200, -50))}")
        log("{cast_box((200, -100), (200, 0), (20, 20))} {hit_fraction()} {nearest("rock").cast_ray((200, -20), (200, 50))}")
    }"#;
    let mut play = Play::new(scene, &[("tilesets/peaks.ron", tiles), ("scripts/main.tick", script)]);
    assert_eq!(
        said(play.run(1)),
        ["(15, 120) (-0.8, -0.6) true 0.45", "(215, -20) (0.8, -0.6) (200, -10)", "true 0.5 false"]
    );
}
