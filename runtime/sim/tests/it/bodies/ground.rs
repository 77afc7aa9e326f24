//! Bodies on tiles and on `Solid` entities: seams, slopes, one-way platforms and edits.

use tickloft_sim::{Game, Options};

use super::*;
use crate::play::{about, bake, near, span};

fn map(offset: (i32, i32), rows: &[&str]) -> String {
    format!(r#"(tile_set: "ground", solid: true, offset: {offset:?}, rows: {rows:?})"#)
}

fn tiles(rows: &[&str]) -> String {
    format!("tile_maps: [{}],", map((0, 200), rows))
}

/// Slides a frictionless box, and a ball, each way over ground whose top is at y = 200 from x = 0 to 640.
#[track_caller]
fn nothing_snags(settings: &str, ground: &[&str]) {
    for shape in ["Box(size: (16, 16))", "Circle(radius: 8)"] {
        for (x, speed) in [(20, 37.0), (20, 170.0), (23, 280.0), (620, -290.0), (617, -130.0)] {
            let body = format!(
                "Collider(shape: {shape}), RigidBody(friction: 0, gravity_scale: 3, velocity: ({speed}, 0))"
            );
            let it = entity("it", (x, 192), &body);
            let mut play = scene(settings, &[ground, &[&it]].concat(), "");
            let places = play.watch(120, |play| play.place("it"));
            let (highest, lowest) = span(places.iter().map(|place| place.y));
            let off = Vec::from_iter(places.iter().filter(|place| (place.y - 192.0).abs() > 0.1).take(4));
            let velocity = play.body_velocity("it");
            assert!(
                (velocity.x - speed).abs() < 0.5 && lowest - highest < 0.2,
                "{shape} at {speed}: {velocity}, {off:?}"
            );
        }
    }
}

#[test]
fn nothing_snags_between_tiles() {
    nothing_snags(&tiles(&["0*40", "0*40"]), &[]);
    nothing_snags(&format!("tile_maps: [{}],", map((0, 192), &["5*40"])), &[]);
}

#[test]
fn nothing_snags_between_one_way_and_solid_tiles() {
    nothing_snags(&tiles(&[&"0 1 1 0 ".repeat(10)]), &[]);
}

#[test]
fn nothing_snags_between_the_tiles_of_two_maps() {
    let maps = [map((0, 200), &[&"0 . ".repeat(20)]), map((16, 184), &[".", &"0 . ".repeat(20)])];
    nothing_snags(&format!("tile_maps: [{}],", maps.join(", ")), &[]);
}

#[test]
fn nothing_snags_between_solid_boxes_that_lie_flush() {
    let block = |nth| {
        let height = 16 + 8 * (nth % 3);
        entity(
            "block",
            (16 + 32 * nth, 200 + height / 2),
            &format!("Collider(shape: Box(size: (32, {height}))), Solid"),
        )
    };
    let blocks = Vec::from_iter((0..20).map(block));
    nothing_snags("", &Vec::from_iter(blocks.iter().map(String::as_str)));
}

#[test]
fn a_solid_box_has_its_side_again_when_its_neighbour_goes() {
    let block = |tag, x| entity(tag, (x, 0), &format!("{BOX}, Solid"));
    for removal in ["destroy()", "teleport((0, 900))", "Solid.enabled = false"] {
        let ball = entity("it", (-100, 0), &format!("{BALL}, RigidBody(velocity: (100, 0))"));
        let script = format!(r#"on after 0.1 {{ nearest("near").{removal} }}"#);
        let mut play = scene(
            r#"gravity: (0, 0), script: "s","#,
            &[&block("near", 0), &block("far", 32), &ball],
            &script,
        );
        near(play.run(120).place("it"), 8.0, 0.0, 0.3);
    }
}

#[test]
fn a_sleeping_body_falls_when_what_it_rests_on_goes() {
    let it = entity("it", (0, 184), &format!("{BOX}, RigidBody"));
    for removal in [
        "destroy()",
        "teleport((0, 900))",
        "Solid.enabled = false",
        "Collider.enabled = false",
        "Collider.offset = (0, 200)",
    ] {
        let script = format!(r#"on after 1.5 {{ nearest("floor").{removal} }}"#);
        let mut play = scene(r#"script: "s","#, &[FLOOR, &it], &script);
        assert!(play.run(85).body_sleeps("it") && play.run(30).place("it").y > 250.0, "{removal}");
    }
}

#[test]
fn a_ball_rolls_down_slopes_as_a_disc_does_and_onto_the_flat() {
    // Tile 2 rises to the right.
    let rows =
        [". . . . . . . . . 2", ". . . . . . . . 2 0", ". . . . . . . 2 0 0", ". . . . . . 2 0 0 0", "0*10"];
    let mut play =
        scene(&tiles(&rows), &[&entity("it", (146, 202), &format!("{BALL}, RigidBody(friction: 2)"))], "");
    let speeds = play.watch(45, |play| play.body_velocity("it").length());
    // Two thirds of g sin 45°.
    about((speeds[20] - speeds[8]) * 5.0, 462.0, 5.0);
    about(play.place("it").y, 256.0, 0.3);
    assert!(play.body_velocity("it").x < -100.0);
}

#[test]
fn a_body_rests_on_a_polygon_tile_and_on_a_chain() {
    let set = r#"(image: "assets/strip.png", size: (16, 16), shape: Polygon(points: [(0, 0), (0.5, 0.5), (1, 0), (1, 1), (0, 1)]))"#;
    let notch = r#"tile_maps: [(tile_set: "notched", solid: true, cell_size: (64, 64), offset: (0, 200), rows: ["0 0"])],"#;
    let valley =
        entity("valley", (0, 200), "Collider(shape: Chain(points: [(0, 0), (32, 32), (64, 0)])), Solid");
    let ball = entity("it", (20, 180), &format!("{BALL}, RigidBody(rolling_resistance: 0.2)"));
    for (settings, all) in [(notch, &[&*ball][..]), ("", &[&*ball, &*valley])] {
        let mut play = scene_with(settings, all, "", &[("tilesets/notched.ron", set)]);
        near(play.run(240).place("it"), 32.0, 232.0 - 8.0 * std::f32::consts::SQRT_2, 0.2);
    }
}

#[test]
fn a_body_goes_up_through_a_one_way_platform_and_lands_on_it() {
    let platform = entity("shelf", (24, 204), "Collider(shape: Box(size: (48, 8))), Solid(one_way: true)");
    let body =
        entity("it", (24, 260), "Collider(shape: Box(size: (16, 16))), RigidBody(velocity: (0, -450))");
    for (settings, all) in [(&*tiles(&["1 1 1"]), &[&*body][..]), ("", &[&*body, &*platform])] {
        near(scene(settings, all, "").run(120).place("it"), 24.0, 192.0, 0.3);
    }
}

#[test]
fn tiles_have_their_own_friction_and_bounce() {
    let set = r#"(image: "assets/strip.png", friction: 0.15, tiles: [(tile: 1, friction: 0), (tile: 2, bounce: 0.5)])"#;
    let after = |tile, velocity: &str| {
        let map = format!(
            r#"tile_maps: [(tile_set: "kinds", solid: true, offset: (0, 200), rows: ["{tile}*40"])],"#
        );
        let it = entity("it", (20, 184), &format!("{BOX}, RigidBody(velocity: {velocity})"));
        scene_with(&map, &[&it], "", &[("tilesets/kinds.ron", set)]).run(6).body_velocity("it")
    };
    // The mean of two frictions is geometric: 0.3 of g for a tenth of a second.
    near(after(0, "(100, 0)"), 100.0 - 29.4, 0.0, 0.5);
    near(after(1, "(100, 0)"), 100.0, 0.0, 0.5);
    assert!(after(2, "(0, 600)").y < -180.0 && after(0, "(0, 600)").y.abs() < 20.0);
}

#[test]
fn digging_wakes_what_rested_there_and_a_tile_that_is_set_on_a_body_lifts_it_out() {
    let script = "on after 2 { set_tile((24, 208), -1) }\non after 4 { set_tile((24, 208), 0) }";
    let settings = format!(r#"script: "s", {}"#, tiles(&["0 0 0", "0 0 0"]));
    let mut play = scene(
        &settings,
        &[&entity("it", (24, 190), "Collider(shape: Box(size: (12, 12))), RigidBody")],
        script,
    );
    assert!(play.run(110).body_sleeps("it"));
    near(play.run(120).place("it"), 24.0, 210.0, 0.2);
    near(play.run(90).place("it"), 24.0, 194.0, 0.2);
}

#[test]
fn a_body_that_spawns_deep_in_the_ground_comes_out_on_top() {
    let mut play =
        scene(&tiles(&["0*20"; 9]), &[&entity("it", (160, 250), &format!("{BOX}, RigidBody"))], "");
    near(play.run(60).place("it"), 160.0, 184.0, 0.3);
}

#[test]
fn a_body_rests_at_the_far_end_of_the_largest_map() {
    let mut play =
        scene(&tiles(&["0*16384"]), &[&entity("it", (262_100, 150), &format!("{BOX}, RigidBody"))], "");
    near(play.run(120).place("it"), 262_100.0, 184.0, 0.2);
}

#[test]
fn a_game_that_is_reloaded_with_other_tiles_wakes_what_rested_on_the_old() {
    let start = |row| {
        let it = entity("it", (24, 192), "Collider, RigidBody");
        let scene = format!("({} entities: [{it}])", tiles(&[row]));
        Game::new(bake(&scene, &[], &[]), Options::default()).unwrap()
    };
    let (mut old, mut new) = (start("0 0 0 0"), start(". . . 0"));
    (0..90).for_each(|_| _ = old.step_frame(&mut ()));
    new.restore(&old.snapshot()).unwrap();
    (0..30).for_each(|_| _ = new.step_frame(&mut ()));
    assert!(new.placed()[0].transform.position.y > 300.0);
}
