//! Rigid bodies rest on a small gap and bounce within a step, and still touch as other colliders do.

use super::CUP;
use crate::play::{Play, said};

const SHAPES: [&str; 4] =
    ["Circle", "Box", "Capsule(extent: (24, 10))", "Polygon(points: [(-9, 6), (0, -8), (9, 6), (0, 2)])"];

#[test]
fn a_pile_touches_without_flicker_as_it_settles_and_sleeps() {
    let body = r#"(components: [RigidBody, Collider(shape: Box, layers: ["enemy"], mask: ["enemy"])], rules: [
        (on: Touch, then: [Add(value: "a")]), (on: Touching, then: [Add(value: "b")]), (on: Untouch, then: [Add(value: "c")]),
    ])"#;
    let tower = String::from_iter(
        (0..8).map(|floor| format!(r#"(prefab: "body", position: (0, {})),"#, -8 - 18 * floor)),
    );
    for floor in ["Box(size: (200, 20)), offset: (0, 10)", "Chain(points: [(-90, 0), (0, 0), (90, 0)])"] {
        let scene = format!(
            r#"(script: "main", entities: [{tower} (components: [Solid, Collider(shape: {floor}, layers: ["enemy"])])])"#
        );
        let script = r#"on after 4 { log("{awake_bodies()}") }"#;
        let mut play = Play::new(&scene, &[("prefabs/body.ron", body), ("scripts/main.tick", script)]);
        let before = play.run(250).value("b");
        play.run(10);
        // Each of 7 pairs is heard twice, and the floor once.
        assert_eq!(["a", "b", "c"].map(|name| play.value(name)), [15.0, before + 150.0, 0.0], "{floor}");
        assert_eq!(said(&mut play), ["0"]);
    }
}

#[test]
fn a_body_that_bounces_at_any_speed_touches_what_it_hit() {
    let walls = [
        "Solid, Collider(shape: Box(size: (4, 300))".to_owned(),
        "Solid, Collider(shape: Chain(points: [(9, -150), (-9, 150)])".to_owned(),
        format!("Solid, Collider(shape: {CUP}"),
        "RigidBody(gravity_scale: 0, density: 0.1), Collider(shape: Box(size: (30, 80))".to_owned(),
    ];
    for (wall, shape) in walls.iter().flat_map(|wall| SHAPES.map(|shape| (wall, shape))) {
        let pair = |nth: i32| {
            let (y, speed) = (nth * 2000, 200 + nth * nth * 37);
            format!(
                r#"(position: (0, {y}), components: [
                    RigidBody(velocity: ({speed}, 0), gravity_scale: 0, bounce: 1, bullet: true), Damage, Collider(shape: {shape}, mask: ["enemy"]),
                ]),
                (tags: ["wall"], position: (100, {y}), components: [Health(max: 99), {wall}, layers: ["enemy"])]),"#
            )
        };
        let mut play = Play::new(&format!("(entities: [{}])", String::from_iter((0..14).map(pair))), &[]);
        let healths = play.run(40).healths("wall");
        assert!(healths.iter().all(|&health| health < 99.0), "{shape} at {wall}: {healths:?}");
    }
}

#[test]
fn a_body_at_rest_casts_along_its_floor_and_not_through_it() {
    for shape in SHAPES {
        let scene = format!(
            r#"(tile_maps: [(tile_set: "ground", solid: true, offset: (-80, 20), rows: ["0*10"])],
                entities: [(components: [RigidBody(density: 50), Collider(shape: {shape}), Script(name: "s")])])"#
        );
        let script = r#"on after 1 {
            log("{cast_collider((50, 0))} {cast_collider((0, -9))} {cast_collider((0, 9))} {hit_normal().y < -0.99}")
        }"#;
        let mut play = Play::new(&scene, &[("scripts/s.tick", script)]);
        assert_eq!(said(play.run(70)), ["false false true true"], "{shape}");
    }
}
