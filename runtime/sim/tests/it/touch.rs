//! Fingers and the mouse in the world: who hears them, their gestures, `Draggable`, and their recordings.

use glam::Vec2;
use tickloft_shared::replay::{Encoder, Entry, MadeWith, Replay, Start, TickInput};
use tickloft_sim::PointerPhase::{Cancel, Down, Move, Up};
use tickloft_sim::{Game, InputEvent, Line, Options, Playback, Probe};

use crate::play::{Play, bake, near, said};

const BOX: &str = "Collider(shape: Box(size: (40, 40)))";

/// A scene with a script, and entities that each run the script `e`.
pub fn scene(settings: &str, entities: &[String], scene_script: &str, entity_script: &str) -> Play {
    let text = format!(r#"(script: "s", {settings} entities: [{}])"#, entities.join(", "));
    let own = format!("setting n = 0\n{entity_script}");
    Play::new(&text, &[("scripts/s.tick", scene_script), ("scripts/e.tick", &own)])
}

/// A box of 40 px that is called `n` in its script, and has the tag `e`.
pub fn entity(n: u32, (x, y): (i32, i32), more: &str) -> String {
    format!(r#"(tags: ["e"], position: ({x}, {y}), components: [{BOX}, Script(name: "e", n: {n}), {more}])"#)
}

fn slot(x: i32, y: i32) -> String {
    format!(r#"(tags: ["slot"], position: ({x}, {y}), components: [{BOX}])"#)
}

/// Handlers that log their own names after a prefix.
pub fn logging(prefix: &str, events: &str) -> String {
    events.split(' ').map(|event| format!("on {event} {{ log(\"{prefix}{event}\") }}\n")).collect()
}

#[test]
fn a_tap_reaches_the_topmost_listener_as_drawn_or_else_the_scene() {
    let entities = [
        entity(1, (100, 100), "Sprite(order: 5)"),
        entity(2, (110, 100), "Sprite"),
        entity(3, (120, 100), "Sprite"),
        entity(4, (300, 110), r#"Sprite(layer: "crowd")"#),
        entity(5, (300, 100), r#"Sprite(layer: "crowd")"#),
        entity(6, (300, 80), "Sprite(order: 99)"),
        slot(100, 100),
        slot(500, 100),
    ];
    let of_scene = r#"on tap { log("scene {pointer()} {other != none}") }"#;
    let mut play = scene("", &entities, of_scene, r#"on tap { log("{n}") }"#);
    play.say("tap at 110 100, tap at 125 100, tap at 300 95, tap at 300 85, tap at 300 70, tap at 500 100, tap at 9 8");
    assert_eq!(said(&mut play), ["1", "3", "4", "5", "6", "scene (500, 100) true", "scene (9, 8) false"]);
}

#[test]
fn the_pointer_is_in_the_world_under_any_camera_screen_and_parallax() {
    let far = entity(1, (200, 100), r#"Sprite(layer: "far")"#);
    let script = r#"on tap { log("{pointer()} {screen_pointer()} {to_screen(pointer())} {zoom_level()} {safe_min()} {safe_max()}") }"#;
    let mut play =
        scene("camera: (position: (560, 290), zoom: 2),", &[far], script, r#"on tap { log("far") }"#);
    // Bars of 60 px at the sides, and two pixels of the screen to one of the view.
    play.screen(1400, 720, [100, 0, 0, 20]).finger(7, Down, 260.0, 600.0).finger(7, Up, 260.0, 600.0).run(2);
    assert_eq!(said(&mut play), ["(450, 350) (100, 300) (100, 300) 2 (20, 0) (640, 350)"]);
    play.finger(7, Down, 20.0, 600.0).finger(7, Up, 20.0, 600.0).run(2);
    assert_eq!(said(&mut play), [""; 0], "a bar is no part of the world");
    // The view starts at (400, 200), so half parallax draws the entity at (400, 200).
    play.say("tap at 10 10, tap entity e");
    assert_eq!(said(&mut play), ["far", "far"]);
}

#[test]
fn taps_between_two_steps_are_all_heard_in_order_and_a_flood_leaves_no_finger_down() {
    let mut play = scene("", &[], "on tap { log(\"{pointer().x}\") }\non tick { a = finger_count() }", "");
    for x in [10.0, 200.0, 400.0] {
        play.finger(1, Down, x, 5.0).finger(1, Move, x + 1.0, 5.0).finger(1, Up, x + 2.0, 5.0);
    }
    assert_eq!(said(play.run(6)), ["12", "202", "402"]);
    for id in 0..500 {
        play.finger(id, Down, 5.0, 5.0).finger(id, Move, f32::NAN, 9.0).finger(id, Move, 6.0, 5.0);
        play.finger(id.saturating_sub(14), Up, 5.0, 5.0);
    }
    assert_eq!(play.send(InputEvent::ReleaseAll).run(70).value("a"), 0.0);
}

#[test]
fn each_finger_keeps_its_id_and_its_own_pointer() {
    let script = r#"on finger_down { log("down {amount} {pointer().x}") }
        on finger_up { log("up {amount} {pointer().x}") }
        on tick { a = finger_count(); b = if finger_down(1) { finger(1).x } else { -1 }; c = pointer().x }"#;
    let mut play = scene("", &[], script, "");
    play.finger(50, Down, 10.0, 5.0).finger(60, Down, 20.0, 5.0).run(1);
    play.finger(50, Cancel, 0.0, 0.0).finger(60, Move, 90.0, 5.0).run(1).finger(70, Down, 30.0, 5.0).run(1);
    assert_eq!(said(&mut play), ["down 0 10", "down 1 20", "up 0 10", "down 0 30"]);
    assert_eq!(["a", "b", "c"].map(|name| play.value(name)), [2.0, 90.0, 90.0]);
}

#[test]
fn taps_long_presses_drags_and_swipes_are_told_apart() {
    let events = "tap double_tap long_press drag_start drop drag_end swipe_left swipe_up";
    let mut play = scene("", &[], &(logging("", events) + "on drag { a += pointer_moved().x }"), "");
    let mut heard = |text| said(play.say(text)).join(" ");
    assert_eq!(heard("touch 100 100 to 104 103 in 9, wait 30"), "tap");
    assert_eq!(heard("tap at 9 9, tap at 12 9, tap at 9 9, tap at 300 9"), "tap tap double_tap tap tap");
    assert_eq!(heard("touch 100 100 for 40"), "long_press");
    assert_eq!(heard("drag from 300 100 to 100 100 in 100"), "drag_start drop drag_end");
    assert_eq!(heard("drag from 300 100 to 200 100"), "drag_start drop drag_end");
    assert_eq!(heard("swipe 300 100 to 250 110"), "drag_start swipe_left drop drag_end");
    assert_eq!(heard("swipe 300 200 to 300 100 in 1"), "drag_start swipe_up drop drag_end");
    assert_eq!(
        heard("finger 0 down 9 9, finger 0 move 9 90 in 2, finger 0 cancel, wait 1"),
        "drag_start drag_end"
    );
    assert!((play.value("a") + 350.0).abs() < 0.01, "a drag's steps add up to all of its way");

    let mut plain = scene("", &[], &logging("", "tap"), "");
    assert_eq!(said(plain.say("touch 9 9 for 90")), ["tap"], "nothing waits for a long press");
}

#[test]
fn a_long_press_takes_real_time_whatever_the_time_scale() {
    let script = "on start { time_scale(4) }\n".to_owned() + &logging("", "tap long_press");
    assert_eq!(
        said(scene("", &[], &script, "").say("touch 9 9 for 100, wait 99, touch 9 9 for 130")),
        ["tap", "long_press"]
    );
}

#[test]
fn the_mouse_hovers_and_turns_its_wheel() {
    let own = logging("{n} ", "hover unhover") + "on wheel { a += amount }";
    let entities = [entity(1, (100, 100), ""), entity(2, (130, 100), "")];
    let mut play = scene("", &entities, "on wheel { b += amount; c = pointer().x }", &own);
    play.say(
        "hover 90 100, hover 120 100, wheel 2, hover 121 100, wheel -1 at 400 50, hover 90 100, hover off",
    );
    assert_eq!(said(&mut play), ["1 hover", "1 unhover", "2 hover", "2 unhover", "1 hover", "1 unhover"]);
    assert_eq!(["a", "b", "c"].map(|name| play.value(name)), [2.0, -1.0, 400.0]);
    assert_eq!(said(play.say("touch 90 100 for 3")), ["1 hover", "1 unhover"]);
}

#[test]
fn rules_hear_fingers_and_act_at_the_pointer() {
    let scene = r#"(rules: [
        (on: Tap, then: [Spawn(prefab: "mole", at: Pointer)]),
        (on: Swipe(way: Right), then: [Add(value: "a")]),
        (on: Pinch(apart: false), then: [Set(value: "b")]),
        (on: Wheel(up: true), then: [Destroy(who: Pointer)]),
    ])"#;
    let mole = r#"(components: [Collider], rules: [(on: Tap, then: [Add(value: "coins")])])"#;
    Play::new(scene, &[("prefabs/mole.ron", mole)]).say(
        "tap at 70 80, expect x of mole == 70, tap entity mole, expect coins == 1, expect count mole == 1
        swipe 200 9 to 100 9, expect a == 0, swipe 100 9 to 200 9, expect a == 1
        pinch 300 200 by 2, expect b == 0, pinch 300 200 by 0.5, expect b == 1
        wheel 1 at entity mole, expect count mole == 1, wheel -1, expect count mole == 0",
    );
}

#[test]
fn an_action_that_a_finger_presses_acts_where_that_finger_is() {
    let scene = r#"(rules: [(on: Pressed(action: "fire"), then: [Spawn(prefab: "dot", at: Pointer)])])"#;
    let mut play = Play::new(scene, &[crate::play::DOT]);
    assert_eq!(
        play.say("tap at 70 80, tap at 500 9").places("dot"),
        [(70.0, 80.0), (500.0, 9.0)].map(Vec2::from)
    );
}

#[test]
fn a_draggable_follows_its_finger_snaps_and_tells_what_it_is_dropped_on() {
    let own =
        logging("{n} ", "tap drag_start drag_end") + "on drop \"slot\" { log(\"slot {other.position}\") }";
    let entities = [
        entity(1, (100, 100), "Draggable"),
        entity(2, (100, 200), "Draggable(snap: (32, 32))"),
        entity(3, (100, 300), "Draggable(along: X)"),
        slot(400, 100),
    ];
    let of_scene = logging("scene ", "drag_start receive");
    let mut play = scene("bounds: (size: (640, 360)),", &entities, &of_scene, &own);
    play.say("tap entity e, drag from 110 105 to entity slot");
    assert_eq!(said(&mut play), ["1 tap", "1 drag_start", "slot (400, 100)", "scene receive", "1 drag_end"]);
    play.say(
        "finger 1 down entity e 2, finger 2 down entity e 3, wait 1
        finger 1 move 200 150, finger 2 move 900 20, wait 1, finger 1 up, finger 2 up, wait 1",
    );
    assert_eq!(play.places("e"), [(390.0, 95.0), (208.0, 144.0), (640.0, 300.0)].map(Vec2::from));
}

#[test]
fn a_refused_or_cancelled_drag_goes_home_even_in_a_pause_or_when_caught_on_the_way() {
    let entities = [
        entity(1, (100, 100), r#"Draggable(onto: ["slot"])"#),
        entity(2, (100, 200), "Draggable"),
        slot(400, 100),
    ];
    let own = "on drop { if n == 2 { cancel_drag() } }\non drag_start { if a > 0 { cancel_drag() } }\non drag { b += a }";
    let mut play = scene("", &entities, "on start { pause() }\non long_press { a = 1 }", own);
    let home = play.places("e");
    for text in [
        "drag from entity e to 300 300",
        "drag from entity e 2 to 300 300",
        "finger 0 down entity e, finger 0 move entity slot in 3, finger 0 cancel, wait 1",
        "drag from entity e to 300 300, wait 1, drag from entity e to 500 300",
    ] {
        assert_eq!(play.say(text).say("wait 12").places("e"), home, "{text}");
    }
    near(play.say("drag from entity e to entity slot, wait 12").place("e"), 400.0, 100.0, 0.001);
    play.say("touch 9 9 for 40, drag from entity e 2 to 300 300, expect y of e == 100, expect b == 0");
    assert_eq!(play.places("e")[1], home[1]);
}

#[test]
fn what_is_dragged_is_drawn_on_top_with_its_children_and_a_script_can_place_one_that_returns() {
    let card = format!(
        r#"(tags: ["card"], components: [Sprite, {BOX}, Draggable(returns: true), Script(name: "c")],
            children: [(position: (1, 0), components: [Sprite(order: 1)])])"#
    );
    let scene = r#"(entities: [(prefab: "card", position: (100, 100)), (position: (9, 9), components: [Sprite(order: 50)])])"#;
    let script = "on drop { if pointer().x > 300 { self.position = (333, 44) } }";
    let mut play = Play::new(scene, &[("prefabs/card.ron", &card), ("scripts/c.tick", script)]);
    let drawn = |play: &Play| Vec::from_iter(play.drawn().iter().map(|sprite| sprite.position.x));
    assert_eq!(
        drawn(play.finger(1, Down, 100.0, 100.0).finger(1, Move, 200.0, 100.0).run(2)),
        [9.0, 200.0, 201.0]
    );
    assert_eq!(drawn(play.finger(1, Up, 200.0, 100.0).run(12)), [100.0, 101.0, 9.0]);
    assert_eq!(play.say("drag from entity card to 400 100, wait 12").place("card"), Vec2::new(333.0, 44.0));
}

#[test]
fn a_stick_two_buttons_and_the_world_share_four_fingers() {
    let hud = r##"(role: Hud, widgets: [
        (name: "one", anchor: TopRight, size: (50, 50), press: [Add(value: "a")]),
        (name: "two", anchor: Right, size: (50, 50), press: [Add(value: "b")]),
        (anchor: BottomRight, size: (50, 50), fill: "#333333"),
        (anchor: Bottom, offset: (100, 0), size: (50, 50), fill: "#333333", blocks: false),
    ])"##;
    let scene = r#"(script: "s", screens: ["hud"], controls: [Stick(axis: "move")])"#;
    let script = "on tap { log(\"{pointer()}\") }\non tick { c = axis(\"move\").x }";
    let mut play = Play::new(scene, &[("screens/hud.ron", hud), ("scripts/s.tick", script)]);
    play.say(
        "finger 0 down 80 280, finger 0 move 200 280, finger 1 down widget one, finger 2 down widget two
        finger 3 down widget two, wait 3, tap at 400 100, tap at 630 350, tap at 420 350
        finger 3 up, finger 2 up, wait 1, expect a == 0, expect b == 1, finger 1 up, wait 1
        expect a == 1, expect c == 1",
    );
    assert_eq!(said(&mut play), ["(400, 100)", "(420, 350)"]);
}

#[test]
fn a_menu_that_opens_cancels_the_fingers_in_the_world() {
    let script = "on long_press { open(\"m\") }\n".to_owned() + &logging("", "tap finger_up");
    let mut play = Play::new(r#"(script: "s")"#, &[("screens/m.ron", "()"), ("scripts/s.tick", &script)]);
    assert_eq!(said(play.say("finger 0 down 9 9, wait 40, tap at 99 99")), ["finger_up"]);
}

struct Tape(Encoder);

impl Probe for Tape {
    fn end(&mut self, _: Line) {}

    fn heard(&mut self, input: &TickInput) {
        self.0.push(Entry::Tick(*input));
    }
}

/// A compact recording of seeded fingers and a mouse, with the hash that it ends on. With no seed they do nothing.
fn recorded(game: &mut Game, seed: Option<u64>) -> (Vec<u8>, u64) {
    let mut tape = Tape(Encoder::new(game.pack(), MadeWith::of_sections(&[]), &Start::default()));
    let mut noise = seed.unwrap_or(0);
    let mut below = |limit: u64| {
        noise = noise.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (noise >> 33) % limit
    };
    for _ in 0..400 {
        for _ in 0..seed.map_or(0, |_| below(4)) {
            let position = Vec2::new(below(6400) as f32, below(3600) as f32) / 10.0;
            let (id, phase) = (below(4), [Down, Down, Move, Move, Move, Up, Up, Cancel][below(8) as usize]);
            game.input(match (below(12), id) {
                (0, _) => InputEvent::Wheel(below(5) as f32 - 2.0),
                (_, 0) => InputEvent::Pointer { id: InputEvent::MOUSE, phase: Move, position },
                _ => InputEvent::Pointer { id, phase, position },
            });
        }
        game.step_frame(&mut tape);
        crate::play::assert_invariants(game);
    }
    (tape.0.finish(), game.hash())
}

#[test]
fn random_fingers_play_again_exactly_from_both_forms_of_a_recording() {
    let hud = r#"(role: Hud, widgets: [(anchor: Top, layout: Row, children: [
        (repeat: (count: 4, value: "c"), size: (90, 90), press: [Add(value: "a")], drop: [Add(value: "b")]),
    ])])"#;
    let crates = (0..9).map(|n| {
        format!(
            r#"(position: ({}, 200), scale: (3, 3), components: [Sprite, {BOX}, Draggable(returns: {})])"#,
            n * 150,
            n % 2 == 0
        )
    });
    let scene = format!(
        r#"(screens: ["hud"], bounds: (size: (2000, 900)), entities: [(components: [PanZoom]), {}])"#,
        Vec::from_iter(crates).join(", ")
    );
    let pack = bake(&scene, &[("screens/hud.ron", hud)], &[]);
    let start = || Game::new(pack.clone(), Options::default()).unwrap();
    let mut unseen = vec!["raw finger 1 down", " screen ", "raw cursor", "raw wheel"];
    for seed in 0..4 {
        let (compact, hash) = recorded(&mut start(), Some(seed));
        let text = Replay::text_with(&compact, &[]).unwrap();
        unseen.retain(|words| !text.contains(words));
        for file in [&compact, text.as_bytes()] {
            let (replay, mut game) = (Replay::from_bytes(file).unwrap(), start());
            Playback::new(&pack).skip_to(u64::MAX, &replay, &mut game).unwrap();
            assert_eq!((game.tick(), game.hash()), (400, hash), "seed {seed}");
        }
    }
    assert_eq!(unseen, [""; 0]);
}

#[test]
fn a_game_that_listens_to_no_finger_records_and_hashes_none() {
    let pack = bake(r#"(rules: [(on: Always, then: [ShiftWorld(by: (1, 0))])])"#, &[], &[]);
    let (compact, _) = recorded(&mut Game::new(pack.clone(), Options::default()).unwrap(), Some(1));
    assert!(!Replay::text_with(&compact, &[]).unwrap().contains("raw"));
    let mut game = Game::new(pack.clone(), Options::default()).unwrap();
    game.input(InputEvent::Pointer { id: InputEvent::MOUSE, phase: Move, position: Vec2::ONE });
    game.input(InputEvent::Wheel(1.0));
    assert_eq!(recorded(&mut game, None), recorded(&mut Game::new(pack, Options::default()).unwrap(), None));
}

#[test]
fn a_recording_says_why_a_place_cannot_be_touched_and_old_words_keep_their_meaning() {
    let pack = bake(r#"(entities: [(tags: ["far"], position: (900, 9))])"#, &[], &[]);
    let unmet = |text| {
        let (mut game, mut playback) =
            (Game::new(pack.clone(), Options::default()).unwrap(), Playback::new(&pack));
        playback.skip_to(u64::MAX, &Replay::from_text(text).unwrap(), &mut game).unwrap();
        playback.unmet()[0].to_string()
    };
    assert!(unmet("tap entity far").contains("`far` at [900, 9] is out of view"));
    assert!(unmet("tap entity far 2").contains("number 2 to touch, only 1"));
    assert!(unmet("drag from 1 1 to widget bin").contains("no widget `bin`"));
    assert!(unmet("tap 320 180").contains("write `tap at X Y`"));
    for name in ["at", "at 2", "world", "entity 3", "widget and wait 1"] {
        assert_eq!(Replay::from_text(&format!("tap {name}")), Replay::from_text(&format!("press {name}")));
    }
    assert_eq!(Replay::from_text("tap entity fra").unwrap().misfits(&pack, "").len(), 1);
    assert!(Replay::from_text("finger 10 up").unwrap_err().message.contains("from 0 to 9"));
}

#[test]
fn a_script_can_use_the_new_words_as_its_own_names() {
    let script = "var pointer = 2\nvar tap = 3\nfn finger(x: number) -> number { x + pointer + tap }\non start { a = finger(1) }";
    assert_eq!(scene("", &[], script, "").run(1).value("a"), 6.0);
}
