//! Lines and shapes in the draw list: their order and batches, trails, beams, and what scripts draw.

use glam::Vec2;
use tickloft_shared::alloc;
use tickloft_shared::draw::{Geometry, Vertex};
use tickloft_shared::game::Button;

use crate::play::{Play, about, said, span};

const ART: (&str, &str) = ("tilesets/art.ron", r#"(image: "assets/strip.png", size: (16, 16))"#);

fn vertices(play: &Play) -> &[Vertex] {
    &play.game.draw_list().mesh.vertices
}

fn across(play: &Play) -> (f32, f32) {
    span(vertices(play).iter().map(|vertex| vertex.position.x))
}

/// The red of all that is drawn, in order.
fn reds(play: &Play) -> Vec<u8> {
    let (list, mut reds) = (play.game.draw_list(), Vec::new());
    for batch in &list.world_batches {
        let own = batch.instances.start as usize..batch.instances.end as usize;
        match batch.geometry {
            Geometry::Mesh => reds.extend(list.mesh.vertices[own].iter().map(|vertex| vertex.color.0[0])),
            _ => reds.extend(list.contents(batch).map(|instance| instance.tint.0[0])),
        }
    }
    reds.dedup();
    reds
}

#[test]
fn shapes_sort_among_sprites_by_order_by_age_and_by_y_in_their_families() {
    let scene = r##"(entities: [
        (position: (99, 99), components: [Circle(tint: "#040000", order: 1)]),
        (position: (99, 99), components: [Sprite(tint: "#020000"), Rectangle(tint: "#030000"), Circle(tint: "#010000", order: -1)]),
        (position: (99, 99), components: [Sprite(tint: "#050000", order: 1)]),
        (position: (99, 140), components: [Sprite(tint: "#0b0000", layer: "crowd")]),
        (name: "hero", position: (99, 120), components: [Sprite(tint: "#080000", layer: "crowd"), Circle(tint: "#070000", order: -1)]),
        (parent: "hero", position: (0, 60), components: [Line(points: [(0, 0), (9, 9)], tint: "#090000", layer: "crowd")]),
        (position: (99, 130), components: [Rectangle(tint: "#0a0000", layer: "crowd")]),
        (position: (99, 110), components: [Circle(tint: "#060000", layer: "crowd")]),
    ])"##;
    assert_eq!(reds(Play::new(scene, &[]).run(1)), Vec::from_iter(1..=11));
}

#[test]
fn shapes_with_and_without_pictures_share_a_draw_call_and_those_out_of_view_cost_nothing() {
    let scene = r#"(entities: [
        (position: (99, 99), components: [Circle]), (position: (99, 99), components: [TiledSprite(frame: "art/1")]),
        (position: (99, 99), components: [Rectangle]), (position: (99, 99), components: [Circle(frame: "art/2")]),
        (position: (9000, 99), components: [Circle, Beam, Polygon(points: [(0, 0), (9, 0), (0, 9)])]),
        (position: (99, 99), components: [Line(points: [(-9e5, 0), (9e5, 0)], dash: 16, cap: Butt)]),
    ])"#;
    let mut play = Play::new(scene, &[ART]);
    assert_eq!(play.run(1).game.draw_list().draw_calls(), 1);
    // Four quads, and the twenty or so dashes that are on the screen.
    assert!((48..54).contains(&play.pool("triangles").live), "{:?}", play.pool("triangles"));

    let mut plain = Play::new("(entities: [(components: [Sprite])])", &[]);
    assert_eq!(
        (plain.run(1).game.draw_list().mesh.vertices.capacity(), plain.game.draw_list().programs.len()),
        (0, 0)
    );
    assert_eq!(["triangles", "trails", "drawings"].map(|pool| plain.pool(pool).bytes), [0; 3]);
}

#[test]
fn a_shape_follows_the_blended_pose_and_its_layers_parallax_and_fades_with_its_lifetime() {
    let scene = r#"(camera: (position: (520, 180)), entities: [(position: (200, 99), components: [
        TiledSprite(frame: "art/1", size: (20, 20), layer: "far"), Body(velocity: (600, 0)), Lifetime(seconds: 1, fade: 1)])])"#;
    let mut play = Play::new(scene, &[ART]);
    play.run(29).game.frame(1.5 / 60.0, &mut ());
    let left = play.game.camera_view().center.x - 0.5 * play.game.camera_view().size.x;
    about(across(&play).0, 200.0 + 295.0 - 10.0 + 0.5 * left, 0.01);
    about(vertices(&play)[0].color.alpha().into(), 130.0, 3.0);
}

#[test]
fn a_change_of_scrolling_speed_makes_no_jump() {
    let scene = r#"(entities: [(position: (99, 99), components: [TiledSprite(frame: "art/1", scroll: (6, 0))],
        rules: [(on: Timer(every: 0.5), once: true, then: [SetField(field: "TiledSprite.scroll", to: (-12, 0))])])])"#;
    let places = Play::new(scene, &[ART]).watch(40, |play| -16.0 * vertices(play)[0].uv.x);
    let moves: Vec<_> = places.windows(2).map(|two| two[1] - two[0]).collect();
    about(moves[0], 0.1, 1e-3);
    about(moves[38], -0.2, 1e-3);
    assert!(moves.iter().all(|moved| moved.abs() < 0.21), "{moves:?}");
}

const FLYER: &str = "Sprite, Body(velocity: (300, 0)), Trail(seconds: 0.2, width: 4, taper: 1)";

#[test]
fn a_trail_is_the_same_at_any_frame_rate() {
    let scene = format!("(entities: [(position: (20, 99), components: [{FLYER}, Sine])])");
    let [slow, fast] = [20, 140].map(|rate| {
        let mut play = Play::new(&scene, &[]);
        for seconds in std::iter::repeat_n(1.0 / f64::from(rate), rate as usize).chain([0.004]) {
            assert_eq!(alloc::measure(|| _ = play.game.frame(seconds, &mut ())).engine, 0);
        }
        let (head, (tail, front)) = (play.drawn()[0].position.x, across(&play));
        about(front - head, 3.0, 1.5);
        about(head - tail, 63.0, 1.5);
        Vec::from_iter(vertices(&play).iter().map(|vertex| vertex.position))
    });
    assert!(slow.len() == fast.len() && slow.iter().zip(&fast).all(|(a, b)| a.distance(*b) < 0.01));
}

#[test]
fn a_teleport_breaks_a_trail_and_it_runs_out_after_its_entity_is_gone() {
    let scene = format!(r#"(entities: [(position: (20, 99), components: [{FLYER}, Script(name: "s")])])"#);
    let script = "on start { wait 0.25; teleport((400, 99)); wait 0.25; destroy() }";
    let mut play = Play::new(&scene, &[("scripts/s.tick", script)]);
    let (tail, front) = across(play.run(20));
    assert!(tail < 100.0 && front > 400.0 && play.pool("trails").live == 2);
    let widest = vertices(&play).chunks(3).map(|corners| span(corners.iter().map(|it| it.position.x)));
    assert!(widest.map(|(low, high)| high - low).all(|width| width < 20.0));
    let lengths = play.run(13).watch(14, |play| (play.drawn().len(), vertices(play).len()));
    assert!(lengths.is_sorted_by(|a, b| a >= b) && lengths[0].0 == 0 && lengths[0].1 > 0, "{lengths:?}");
    assert_eq!((lengths[13], play.pool("trails").live), ((0, 0), 0));
}

#[test]
fn the_trails_of_a_prefab_share_one_draw_call_between_the_ground_and_their_sprites() {
    let scene = r##"(entities: [(position: (99, 99), components: [Sprite(tint: "#010000"), Spawner(prefab: "shot", every: 0.05)])])"##;
    let shot = r##"(components: [Sprite(tint: "#030000"), Trail(tint: "#020000"), Projectile, Lifetime(seconds: 0.4)])"##;
    let mut play = Play::new(scene, &[("prefabs/shot.ron", shot)]);
    assert_eq!((reds(play.run(60)), play.game.draw_list().draw_calls()), (vec![1, 2, 3], 3));
}

#[test]
fn a_beam_ends_at_its_point_its_target_or_what_is_in_its_way() {
    for (fields, end) in [
        ("to: (50, 0)", Some(150.0)),
        ("to: (130, 99), world: true", Some(130.0)),
        ("to: (400, 0)", Some(292.0)),
        ("to: (400, 0), blocked: false", Some(500.0)),
        (r#"to: (400, 0), mask: ["enemy"]"#, Some(192.0)),
        (r#"target: ["foe"]"#, Some(200.0)),
        (r#"target: ["me"]"#, None),
    ] {
        let scene = format!(
            r#"(entities: [(tags: ["me"], position: (100, 99), components: [Beam(cap: Butt, {fields})]),
                (tags: ["foe"], position: (200, 99), components: [Collider(layers: ["enemy"])]),
                (position: (300, 99), components: [Collider, Solid])])"#
        );
        let mut play = Play::new(&scene, &[]);
        // Its smooth edge takes one more pixel.
        let found = (!vertices(play.run(2)).is_empty()).then(|| across(&play).1.round() - 1.0);
        assert_eq!(found, end, "{fields}");
    }
}

fn drawing(script: &str) -> Play {
    let scene = r##"(entities: [(position: (100, 100), components: [
        Sprite(tint: "#020000", layer: "crowd"), Body(velocity: (600, 0)), Script(name: "s")])])"##;
    Play::new(scene, &[("scripts/s.tick", script), ART])
}

#[test]
fn what_a_script_draws_stays_between_steps_in_a_pause_and_after_a_restore() {
    let mut play = drawing(
        r#"on tick { draw_circle(self.position, 9) }
        on press "jump" { pause() }"#,
    );
    let first = vertices(play.run(2)).to_vec();
    assert_eq!(first.len(), 6);
    for _ in 0..3 {
        assert_eq!((play.game.frame(0.004, &mut ()).steps, vertices(&play)), (0, &first[..]));
    }
    let snapshot = play.game.snapshot();
    let paused = vertices(play.tap(Button::Space).run(2)).to_vec();
    assert!(paused.len() == 6 && paused != first);
    assert_eq!(vertices(play.run(9)), paused);
    play.game.restore(&snapshot).unwrap();
    play.game.frame(0.0, &mut ());
    assert_eq!(vertices(&play), first);
}

#[test]
fn calls_take_lists_and_arrays_follow_an_entity_and_go_on_the_callers_layer() {
    let mut play = drawing(
        r#"const CORNERS = [(0, 0), (20, 0), (10, 5), (0, 20)]
        var path: list<vector, 8>
        on start { path.push((0, 0)); path.push((20, 0)) }
        on tick {
            draw_polygon(CORNERS, #040000, follow: self)
            draw_polyline(path, #050000, follow: self)
            draw_polyline([(0, 0), (time(), 9)], #060000, follow: self)
            draw_rect((9, 0), (4, 4), #030000, order: 0, layer: "crowd", follow: self)
            draw_sprite("art/1", (9, 0), tint: #010000, layer: "main", follow: self)
            draw_arc((9, 0), 5, 0, 90, #070000, order: 1, follow: self)
            draw_line((0, 0), (9, 0), #080000, layer: "ranked", follow: self)
        }"#,
    );
    assert_eq!(reds(play.run(3)), [1, 2, 4, 5, 6, 3, 7, 8]);
    play.game.frame(1.25 / 60.0, &mut ());
    about(across(&play).0, play.drawn()[0].position.x - 2.0, 0.3);
    assert_eq!(said(&mut play), [""; 0]);
}

#[test]
fn a_loop_that_draws_too_much_is_named_and_a_scripts_own_function_of_that_name_still_wins() {
    let mut play = drawing("on tick {\n for i in 0..3000 { draw_circle((9, 9), 2) }\n}");
    let pool = play.run(1).pool("drawings");
    assert_eq!((pool.live, pool.overflows), (pool.capacity, 3000 - pool.capacity));
    assert!(format!("{:?}", play.game.blame(&play.pool("drawings"))).contains("line: 2"));

    let mut own = drawing(
        "struct Line { width: number }\nfn draw_line(line: Line) { a = line.width }\non tick { draw_line(Line(width: 7)) }",
    );
    assert_eq!((own.run(1).value("a"), own.pool("drawings").capacity), (7.0, 0));
}

#[test]
fn a_colliders_open_chain_is_filled_below_and_takes_its_edges_by_which_way_they_face() {
    let scene = r##"(entities: [(position: (100, 100), components: [
        Collider(shape: Chain(points: [(200, 40), (100, 40), (100, 0), (0, 0)])),
        Polygon(depth: 50, antialias: false, tint: "#010000", edges: [(tint: "#030000"), (tint: "#020000", facing: 0)])])])"##;
    let mut play = Play::new(scene, &[]);
    assert_eq!(reds(play.run(1)), [1, 2, 3]);
    let of = |red: u8| {
        Vec::from_iter(vertices(&play).iter().filter(|it| it.color.0[0] == red).map(|it| it.position))
    };
    let area = |corners: &[Vec2]| 0.5 * (corners[1] - corners[0]).perp_dot(corners[2] - corners[0]).abs();
    about(of(1).chunks(3).map(area).sum(), 100.0 * 40.0 + 200.0 * 50.0, 0.1);
    assert_eq!(span(of(2).iter().map(|at| at.x)), (197.0, 203.0));
    assert_eq!(span(of(3).iter().map(|at| at.y)), (97.0, 143.0));
}
