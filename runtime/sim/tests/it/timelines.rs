//! Timelines: curves, each kind of track, and what scripts and rules do with them.

use glam::Vec2;
use tickloft_shared::Color;
use tickloft_shared::game::{Button, Curve, Key, sample, set_key};

use crate::play::{Play, about, near, said, widget};

const CRATE: (&str, &str) = (
    "prefabs/crate.ron",
    r#"(tags: ["crate"], components: [Sprite, Health(max: 10), Script(name: "s")],
        children: [(name: "lid", tags: ["lid"], position: (0, -8), components: [Sprite])])"#,
);
const TWO_CRATES: &str =
    r#"(entities: [(prefab: "crate", position: (100, 50)), (prefab: "crate", position: (200, 50))])"#;
const SLIDE: (&str, &str) = (
    "timelines/slide.ron",
    "(seconds: 1, tracks: [Position(on: \"lid\", keys: [(at: 0, value: (0, 0)), (at: 1, value: (60, 0))])])",
);
const LIFT: (&str, &str) = (
    "timelines/lift.ron",
    "(seconds: 1, repeat: Loop, tracks: [Position(on: \"lid\", keys: [(at: 0, value: (0, -40))])])",
);

/// Two crates, which both run the script.
fn crates(script: &str, timelines: &[(&str, &str)]) -> Play {
    Play::new(TWO_CRATES, &[&[CRATE, ("scripts/s.tick", script)], timelines].concat())
}

fn lid(play: &mut Play) -> Vec2 {
    play.place("lid") - play.place("crate")
}

#[test]
fn a_bezier_agrees_with_its_own_definition_even_beside_a_vertical_tangent() {
    let handles =
        || [0.0, 0.2, 0.7, 1.0].into_iter().flat_map(|x| [-1.0, 0.0, 0.6, 2.0].map(|y| Vec2::new(x, y)));
    for (leave, arrive) in handles().flat_map(|leave| handles().map(move |arrive| (leave, arrive))) {
        for s in (1..15).map(|nth| nth as f32 / 15.0) {
            let point = 3.0 * s * (1.0 - s) * ((1.0 - s) * leave + s * arrive) + s * s * s * Vec2::ONE;
            about(Curve::Bezier { leave, arrive }.progress(point.x), point.y, 1e-3);
        }
    }
}

#[test]
fn keys_hold_outside_their_times_jump_where_two_share_one_and_are_set_in_order() {
    let mut keys = vec![Key::linear(1.0, 10.0), Key::linear(2.0, 20.0), Key::linear(2.0, 50.0)];
    let at = |keys: &[Key<f32>], times: [f32; 4]| times.map(|time| sample(keys, time).unwrap());
    assert_eq!(at(&keys, [0.0, 1.5, 2.0, 9.0]), [10.0, 15.0, 50.0, 50.0]);
    keys[0].curve = Curve::Step;
    assert_eq!(
        [set_key(&mut keys, 1.5, 0.0), set_key(&mut keys, 1.5001, 4.0), set_key(&mut keys, 0.0, 0.0)],
        [1, 1, 0]
    );
    assert_eq!(at(&keys, [0.5, 1.25, 1.75, 2.0]), [5.0, 10.0, 4.0, 50.0]);
}

#[test]
fn each_entity_animates_its_own_child_and_a_script_waits_for_the_end() {
    let script = r#"
        on spawn { wait self.position.x / 200 - 0.5; play_timeline("slide"); wait until not timeline_playing("slide"); log("waited") }
        on timeline_end "slide" { log("ended") }"#;
    let mut play = crates(script, &[SLIDE]);
    let lids = play.run(46).places("lid");
    near(lids[0], 145.0, 50.0, 0.01);
    near(lids[1], 216.0, 50.0, 0.01);
    assert_eq!(said(play.run(14)), [""; 0]);
    assert_eq!(said(play.run(1)), ["waited", "ended"]);
    near(lid(play.run(40)), 60.0, 0.0, 0.0);
    assert_eq!(play.pool("timelines").live, 0);
}

#[test]
fn fields_values_scale_and_rotation_follow_their_keys_and_restore_puts_them_back() {
    let timeline = r##"(seconds: 1, restore: true, tracks: [
        Field(field: "Health.max", keys: [(at: 0, value: 10), (at: 1, value: 30)]),
        Field(on: "lid", field: "Sprite.tint", keys: [(at: 0, value: "#000000"), (at: 1, value: "#fefefe")]),
        Field(field: "Sprite.flip_x", keys: [(at: 0, value: false), (at: 0.6, value: true)]),
        Value(value: "a", keys: [(at: 0, value: 0, curve: In), (at: 1, value: 80)]),
        Rotation(keys: [(at: 0, value: 0), (at: 1, value: 900)]),
        Scale(keys: [(at: 0, value: (1, 1)), (at: 1, value: (3, 1))]),
    ])"##;
    let script = r#"
        fn show() { log("{self.Health.max} {self.flip_x} {round(self.rotation)} {self.scale.x}") }
        on spawn { if self.position.x == 100 { play_timeline("t"); wait 0.5; show(); wait 0.25; show(); wait 0.5; show() } }"#;
    let mut play = crates(script, &[("timelines/t.ron", timeline)]);
    assert_eq!(play.run(30).value("a"), 10.0);
    assert_eq!(play.drawn().iter().filter(|it| it.tint == Color([127, 127, 127, 255])).count(), 1);
    assert_eq!(said(play.run(50)), ["20 false 90 2", "25 true -45 2.5", "10 false 0 1"]);
    assert_eq!(play.value("a"), 0.0);
}

#[test]
fn a_material_and_a_flipbook_keep_step_with_a_timeline_that_is_held() {
    let atlas = r#"(sheets: [(image: "assets/strip.png", grid: (size: (16, 16)))],
        clips: [(name: "idle", frames: ["strip_0"]), (name: "run", frames: ["strip_1", "strip_2", "strip_3"], seconds: 0.1, repeat: PingPong)])"#;
    let shader =
        "var<private> amount = 0.0;\nfn shade(pixel: Pixel) -> Color { return pixel.color * amount; }";
    let timeline = r#"(tracks: [Clip(keys: [(at: 0.5, value: "run"), (at: 1.5, value: None)]),
        Field(field: "Material.amount", keys: [(at: 0, value: 0), (at: 2, value: 1)])])"#;
    let script = r#"on spawn { for time in [0.5, 0.75, 0.85, 0.9] {
        seek_timeline("t", time); wait 0.2
        let a = self.frame == "strip_1"; let b = self.frame == "strip_2"
        log("{a} {b} {round(self.Material.amount * 1000)}")
    } }"#;
    let scene = r#"(entities: [(components: [Sprite, Animator(clip: "idle"), Material(name: "m"), Script(name: "s")])])"#;
    let files = [
        ("atlases/a.ron", atlas),
        ("materials/m.wgsl", shader),
        ("timelines/t.ron", timeline),
        ("scripts/s.tick", script),
    ];
    let seen = said(Play::new(scene, &files).run(50));
    assert_eq!(seen, ["true false 250", "false false 375", "false true 425", "true false 450"]);
}

#[test]
fn playing_takes_over_with_a_fade_and_blending_lies_on_top() {
    let script =
        r#"on spawn { play_timeline("slide", speed: 0); wait 0.5; play_timeline("lift", fade: 0.5) }"#;
    let mut play = crates(script, &[SLIDE, LIFT]);
    near(lid(play.run(45)), 0.0, -20.0, 0.01);
    near(lid(play.run(30)), 0.0, -40.0, 0.0);
    assert_eq!(play.pool("timelines").live, 2, "each crate's slide has been taken over from");

    let script = r#"on spawn { play_timeline("slide"); blend_timeline("lift", 0.25); wait 0.5; stop_timeline("lift", 0.25) }"#;
    let mut play = crates(script, &[SLIDE, LIFT]);
    near(lid(play.run(20)), 15.0, -10.0, 0.01);
    near(lid(play.run(30)), 50.0, 0.0, 0.01);
}

#[test]
fn relative_tracks_add_to_other_movement_and_do_not_drift() {
    let hop = "(seconds: 0.5, tracks: [Position(relative: true, keys: [(at: 0, value: (0, 0)), (at: 0.25, value: (0, -30)), (at: 0.5, value: (0, 0))])])";
    let door = "(seconds: 0.5, tracks: [Position(relative: true, keys: [(at: 0, value: (0, 0)), (at: 0.5, value: (30, 0))])])";
    let files = [("timelines/hop.ron", hop), ("timelines/door.ron", door), SLIDE];
    let mut play = crates(r#"on spawn { repeat 3 { play_timeline("hop", fade: 0.05); wait 0.2 } }"#, &files);
    assert!(play.run(12).place("crate").y < 30.0);
    near(play.run(60).place("crate"), 100.0, 50.0, 0.0);

    let mut play = crates(
        r#"on spawn { play_timeline("door"); wait 1; reverse_timeline("door"); wait 1; play_timeline("door", repeat: true) }"#,
        &files,
    );
    let xs = [60, 15, 45, 75].map(|steps| play.run(steps).place("crate").x);
    assert_eq!(xs, [130.0, 115.0, 100.0, 175.0]);

    let arc = r#"(seconds: 1, tracks: [Position(relative: true, keys: [(at: 0, value: (0, 0)), (at: 1, value: (0, -60))]),
        Position(keys: [(at: 0, value: (0, 0)), (at: 1, value: (60, 0))])])"#;
    let mut play = crates(r#"on spawn { play_timeline("arc") }"#, &[("timelines/arc.ron", arc)]);
    near(play.run(30).place("crate"), 30.0, -30.0, 0.01);
}

#[test]
fn a_cue_is_done_once_each_time_that_it_is_passed_in_either_direction() {
    let count = |repeat: &str, speed: f32, steps| {
        let timeline = format!(
            r#"(seconds: 0.5, repeat: {repeat}, tracks: [Do(keys: [(at: 0, value: Add(value: "a")),
                (at: 0.2, value: Add(value: "b")), (at: 0.5, value: Add(value: "c"))])])"#
        );
        let scene = format!(r#"(rules: [(on: Start, then: [PlayTimeline(timeline: "t", speed: {speed})])])"#);
        let mut play = Play::new(&scene, &[("timelines/t.ron", &timeline)]);
        ["a", "b", "c"].map(|name| play.run(if name == "a" { steps } else { 0 }).value(name))
    };
    assert_eq!(count("Once", 1.0, 29), [1.0, 1.0, 0.0]);
    assert_eq!(count("Once", -1.0, 40), [1.0, 1.0, 1.0]);
    assert_eq!(count("Loop", 1.0, 65), [3.0, 2.0, 2.0]);
    assert_eq!(count("Loop", 70.0, 1), [3.0, 2.0, 2.0]);
    assert_eq!(count("PingPong", 1.0, 65), [2.0, 2.0, 1.0]);
}

#[test]
fn a_cut_scene_holds_the_camera_and_the_input_and_skipping_leaves_what_watching_does() {
    let timeline = r#"(made_for: Scene(name: "main"), seconds: 2, blocks_input: true, skip: ["jump"], tracks: [
        Camera(keys: [(at: 0, value: (1000, 0)), (at: 2, value: (1000, 120))]),
        Zoom(keys: [(at: 0, value: 2), (at: 2, value: 1)]),
        Position(on: "hero", keys: [(at: 0, value: (0, 0)), (at: 2, value: (120, 0))]),
        Signal(keys: [(at: 1, value: "half")]),
        Burst(on: "hero", keys: [(at: 1.9, value: "puff")]),
        Do(on: "gate", keys: [(at: 1.5, value: Destroy)]),
    ])"#;
    let scene = r#"(camera: (follow: ["hero"], smoothing: 0),
        rules: [(on: Signal(signal: "half"), then: [Add(value: "a")]), (on: Pressed(action: "jump"), then: [Add(value: "b")]),
            (on: TimelineEnd(timeline: "t"), then: [Add(value: "c")])],
        entities: [(name: "hero", tags: ["hero"], components: [TopDown(axis: "move", edges: Ignore)]), (name: "gate", tags: ["gate"]),
            (rules: [(on: Start, then: [PlayTimeline(timeline: "t"), Destroy])])])"#;
    let settings = r#"actions: [(name: "jump", buttons: [Space])], axes: [(name: "move", down: [Down])],"#;
    let files =
        [("timelines/t.ron", timeline), ("effects/puff.ron", "(burst: 5, life: 9)"), ("settings", settings)];
    for skips in [false, true] {
        let mut play = Play::new(scene, &files);
        near(play.press(Button::Down).run(30).place("hero"), 30.0, 0.0, 0.01);
        near(play.release(Button::Down).game.camera_view().center, 1000.0, 30.0, 0.01);
        _ = if skips { play.press(Button::Space).run(5) } else { play.run(95) };
        assert_eq!(["a", "b", "c"].map(|name| play.value(name)), [1.0, 0.0, 1.0], "skips: {skips}");
        assert_eq!((play.count("gate"), play.place("hero")), (0, Vec2::new(120.0, 0.0)));
        near(play.game.camera_view().center, 120.0, 0.0, 0.01);
        assert!(!skips || play.pool("particles").peak == 0);
        assert_eq!(play.release(Button::Space).run(1).press(Button::Space).run(1).value("b"), 1.0);
    }
}

#[test]
fn a_menus_timeline_runs_while_it_pauses_the_world_and_the_worlds_does_not() {
    let screen = r##"(pause: true, seconds: 0, timeline: "enter", widgets: [
        (name: "box", anchor: TopLeft, size: (40, 20), fill: "#ff0000", material: (name: "m"), children: [(name: "word", text: "a")])])"##;
    let shader =
        "var<private> amount = 0.0;\nfn shade(pixel: Pixel) -> Color { return pixel.color * amount; }";
    let enter = r#"(seconds: 1, tracks: [
        Widget(screen: "menu", on: "box", field: "offset", keys: [(at: 0, value: (0, 0)), (at: 1, value: (120, 0))]),
        Widget(screen: "menu", on: "box", field: "scale", keys: [(at: 0, value: 3), (at: 1, value: 1)]),
        Widget(screen: "menu", on: "box", field: "opacity", keys: [(at: 0, value: 0), (at: 1, value: 1)]),
        Widget(screen: "menu", on: "box", field: "material.amount", keys: [(at: 0, value: 0), (at: 1, value: 0.75)]),
        Widget(screen: "menu", on: "word", field: "text", keys: [(at: 0, value: "a"), (at: 0.75, value: "far longer words")])])"#;
    let script = r#"on spawn { play_timeline("slide"); wait 0.5; open("menu") }"#;
    let files =
        [SLIDE, ("screens/menu.ron", screen), ("timelines/enter.ron", enter), ("materials/m.wgsl", shader)];
    let mut play = crates(script, &files);
    let half_way = widget(play.run(60), "box");
    assert_eq!((half_way.min.x, widget(&play, "word").text.as_str()), (60.0, "a"));
    let shading = &play.game.draw_list().shading;
    let boxes: Vec<_> = shading.sprites.iter().map(|it| (it.instance.tint, it.instance.scale)).collect();
    assert_eq!(boxes, [(Color([255, 0, 0, 128]), Vec2::new(80.0, 40.0))]);
    assert!(shading.blocks.iter().any(|block| block.parameters[0] == 0.375));
    assert_eq!(widget(play.run(30), "word").text, "far longer words");
    near(lid(&mut play), 30.0, 0.0, 0.01);
}

#[test]
fn a_skeletons_clip_is_played_and_put_at_the_time_of_its_track() {
    let rig = r#"(bones: [(name: "arm")], clips: [(name: "rest", seconds: 1), (name: "wave", seconds: 2)])"#;
    let timeline = r#"(seconds: 2, tracks: [Animate(keys: [(at: 0.5, value: "wave")])])"#;
    let script = r#"fn show() { let on = is_animating("wave"); log("{on} {round(clip_time() * 10)}") }
        on spawn { play_timeline("t"); wait 1; show(); seek_timeline("t", 1.75); reverse_timeline("t"); wait 0.25; show()
            stop_timeline(); show() }"#;
    let scene = r#"(entities: [(components: [Skeleton(rig: "r", clip: "rest"), Script(name: "s")])])"#;
    let mut play =
        Play::new(scene, &[("rigs/r.ron", rig), ("timelines/t.ron", timeline), ("scripts/s.tick", script)]);
    assert_eq!(said(play.run(80)), ["true 5", "true 10", "false 0"]);
}

#[test]
fn a_full_budget_refuses_and_a_timeline_that_plays_and_skips_itself_does_not_hang() {
    let again = r#"(tracks: [Do(keys: [(at: 0, value: PlayTimeline(timeline: "again", fade: 9)), (at: 0, value: SkipTimeline)])])"#;
    let scene = r#"(budgets: (timelines: 1), rules: [(on: Start, then: [PlayTimeline(timeline: "again")])])"#;
    let mut play = Play::new(scene, &[("timelines/again.ron", again)]);
    assert_eq!(play.run(10).pool("timelines").overflows, 1);

    let mut play = crates(r#"on tick { play_timeline("slide") } on after 0.2 { destroy() }"#, &[SLIDE]);
    let pool = play.run(20).pool("timelines");
    assert_eq!((pool.peak, pool.live), (2, 0));
}

#[test]
fn restore_puts_things_back_when_the_owner_dies_and_when_playbacks_overlap() {
    let timeline = r#"(seconds: 0.5, restore: true, tracks: [Value(value: "a", keys: [(at: 0, value: 5)])])"#;
    for then in [
        "destroy()",
        r#"play_timeline("t", fade: 0.1)"#,
        r#"blend_timeline("u", 0.5)"#,
        r#"blend_timeline("u", 0.5); wait 0.1; play_timeline("t")"#,
    ] {
        let script = format!(r#"on spawn {{ play_timeline("t"); wait 0.2; {then} }}"#);
        let files = [
            ("timelines/t.ron", timeline),
            ("timelines/u.ron", timeline),
            ("scripts/s.tick", script.as_str()),
        ];
        let mut play = Play::new(r#"(entities: [(components: [Script(name: "s")])])"#, &files);
        assert_eq!([6, 54].map(|steps| play.run(steps).value("a")), [5.0, 0.0], "{then}");
    }
}

#[test]
fn a_tracks_clip_sends_nothing_twice_while_it_is_held_or_a_graph_wants_its_layer() {
    let rig = r#"(bones: [(name: "arm")], clips: [(name: "run", signals: [(at: 0, signal: "ran")]),
        (name: "bow", seconds: 0.2, repeat: Once, signals: [(at: 0, signal: "began")])])"#;
    let scene = r#"(entities: [(components: [Skeleton(rig: "r"), AnimationGraph(graph: "g"), Script(name: "s")], rules: [
        (on: Signal(signal: "began"), then: [Add(value: "a")]), (on: ClipEnd, then: [Add(value: "b")]),
        (on: Signal(signal: "ran"), then: [Add(value: "c")])])])"#;
    for (start, expected) in [
        (r#"play_timeline("t")"#, [1.0, 1.0, 1.0]),
        (r#"seek_timeline("t", 0)"#, [1.0, 0.0, 0.0]),
        (r#"seek_timeline("t", 0.5)"#, [0.0, 0.0, 0.0]),
    ] {
        let script = format!("on spawn {{ {start} }}");
        let files = [
            ("rigs/r.ron", rig),
            ("graphs/g.ron", r#"(states: [(name: "run", clip: "run")])"#),
            ("timelines/t.ron", r#"(seconds: 1, tracks: [Animate(keys: [(at: 0, value: "bow")])])"#),
            ("scripts/s.tick", script.as_str()),
        ];
        let mut play = Play::new(scene, &files);
        play.run(70);
        assert_eq!(["a", "b", "c"].map(|name| play.value(name)), expected, "{start}");
    }
}

#[test]
fn a_screens_timeline_that_repeats_stops_when_the_screen_has_closed() {
    let timeline =
        r#"(seconds: 0.1, repeat: Loop, tracks: [Do(keys: [(at: 0.05, value: Add(value: "a"))])])"#;
    for seconds in [0.0, 0.2] {
        let screen = format!(r#"(seconds: {seconds}, timeline: "t", widgets: [(text: "a")])"#);
        let script = r#"on spawn { open("menu"); wait 0.5; close("menu") }"#;
        let files = [
            ("screens/menu.ron", screen.as_str()),
            ("timelines/t.ron", timeline),
            ("scripts/s.tick", script),
        ];
        let mut play = Play::new(r#"(entities: [(components: [Script(name: "s")])])"#, &files);
        let cues = play.run(50).value("a");
        assert!(cues >= 4.0, "{cues}");
        assert_eq!(play.run(30).value("a"), cues);
        assert_eq!(play.pool("timelines").live, 0);
    }
}

#[test]
fn taking_over_takes_back_the_offsets_of_all_relative_tracks() {
    let held = |x: i32| {
        format!("(repeat: Loop, tracks: [Position(relative: true, keys: [(at: 0, value: ({x}, 0))])])")
    };
    let [t, u, v] = [8, 32, 2].map(held);
    let files =
        [("timelines/t.ron", t.as_str()), ("timelines/u.ron", u.as_str()), ("timelines/v.ron", v.as_str())];
    for (then, x) in
        [(r#""v""#, 102.0), (r#""v", speed: -1"#, 102.0), (r#""v", fade: 0.1"#, 102.0), (r#""t""#, 108.0)]
    {
        let script = format!(
            r#"on spawn {{ play_timeline("t"); blend_timeline("u", 0.5, 0); wait 0.2; play_timeline({then}) }}"#
        );
        let mut play = crates(&script, &files);
        assert_eq!([6, 30].map(|steps| play.run(steps).place("crate").x), [124.0, x], "{then}");
    }
}
