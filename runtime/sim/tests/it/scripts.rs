//! Scripts in the world: handlers, states, sequences, faults, and the engine's functions.

use tickloft_shared::game::Button;
use tickloft_sim::{Entity, PointerPhase};

use crate::play::{Play, about, near, said};

const MOVING_DOT: (&str, &str) = ("prefabs/dot.ron", r#"(tags: ["dot"], components: [Sprite, Body])"#);

/// One entity at (100, 100) that runs `script`.
fn actor(components: &str, script: &str, rest: &str, files: &[(&str, &str)]) -> Play {
    let scene = format!(
        r#"(entities: [(tags: ["me"], position: (100, 100), components: [Script(name: "s"), {components}]), {rest}])"#
    );
    Play::new(&scene, &[&[("scripts/s.tick", script)], files].concat())
}

fn director(settings: &str, script: &str, files: &[(&str, &str)]) -> Play {
    Play::new(&format!(r#"(script: "s", {settings})"#), &[&[("scripts/s.tick", script)], files].concat())
}

#[test]
fn leaving_a_state_cancels_its_sequences_and_restarts_its_timers() {
    let script = r#"
        state calm {
            on enter { loop { a += 1; wait 0.1 } }
            on enter { wait 0.25; go angry }
            on exit { log("calm is over") }
        }
        state angry {
            on every 0.5 { b += 1 }
        }"#;
    let mut play = actor("", script, "", &[]);
    assert_eq!((play.run(44).value("a"), play.value("b")), (3.0, 0.0));
    assert_eq!((play.run(1).value("b"), said(&mut play)), (1.0, vec!["calm is over".to_owned()]));
}

#[test]
fn the_event_that_changes_state_is_not_heard_again_by_the_next() {
    let script = r#"
        state one { on press "jump" { go two } }
        state two { on press "jump" { a += 1 } }"#;
    let mut play = actor("", script, "", &[]);
    assert_eq!(play.tap(Button::Space).run(3).value("a"), 0.0);
    assert_eq!(play.tap(Button::Space).run(3).value("a"), 1.0);
}

#[test]
fn a_waiting_handler_ignores_its_event_unless_it_restarts() {
    let script = r#"
        on press "jump" { a += 1; wait 1 }
        restart on press "jump" { wait 0.2; b += 1 }"#;
    let mut play = actor("", script, "", &[]);
    (0..5).for_each(|_| _ = play.tap(Button::Space).run(6));
    assert_eq!((play.run(20).value("a"), play.value("b")), (1.0, 1.0));
}

#[test]
fn a_pause_stops_every_sequence_but_those_marked_always() {
    let script = r#"
        on start { wait 0.1; pause(); wait 0.1; a = 1 }
        always on start { wait 0.5; b = 1 }
        on press "jump" { pause(false) }"#;
    let mut play = director("", script, &[]);
    assert_eq!((play.run(60).value("a"), play.value("b")), (0.0, 1.0));
    assert_eq!(play.tap(Button::Space).run(8).value("a"), 1.0);
}

#[test]
fn handlers_see_the_other_entity_and_the_amount() {
    let script = r#"
        on touch "spike" { log("touched {other.position}"); other.hurt(2) }
        on hurt { log("lost {amount}, {self.health} of {self.max_health} left") }
        on hit { log("dealt {amount}") }"#;
    let spike = r#"(tags: ["spike"], position: (104, 100), components: [Health(max: 9), Damage(amount: 3), Collider(layers: ["enemy"], mask: ["player"])])"#;
    let mut play = actor(r#"Health(max: 5), Collider(layers: ["player"])"#, script, spike, &[]);
    assert_eq!(said(play.run(2)), ["touched (104, 100)", "lost 3, 2 of 5 left", "dealt 2"]);
    assert_eq!(play.healths("spike"), [7.0]);
}

#[test]
fn leaving_the_view_is_heard_once_and_only_after_being_in_it() {
    let script = "on spawn { teleport((-50, 100)) }\non leave_view 10 { a += 1; b = self.position.x }";
    let mut play = actor("Body(velocity: (600, 0))", script, "", &[]);
    assert_eq!(play.run(120).value("a"), 1.0);
    about(play.value("b") as f32, 655.0, 6.0);
}

#[test]
fn a_created_entity_is_set_up_before_its_spawn_handler_runs() {
    let files = [
        ("prefabs/gem.ron", r#"(tags: ["gem"], components: [Script(name: "gem")])"#),
        ("scripts/gem.tick", "var worth = 1\non spawn { a += worth }\non tick { b += 1 }"),
    ];
    let script = "on after 0.1 { for i in 0..3 {\n let gem = create(\"gem\", (i, 5))\n if gem.alive { gem.worth = 10 } } }";
    let mut play = director(r#"budgets: (prefabs: {"gem": 2})"#, script, &files);
    assert_eq!((play.run(7).value("a"), play.value("b"), play.pool("gem").overflows), (20.0, 2.0, 1));
    near(play.places("gem")[1], 1.0, 5.0, 0.0);
}

#[test]
fn fans_and_rings_spread_evenly() {
    let script = r#"on spawn { spawn("dot", count: 4, arc: 360, speed: 60); spawn("dot", count: 3, arc: 180, angle: 90, radius: 10); spawn("dot", count: 0) }"#;
    let places = actor("", script, "", &[MOVING_DOT]).run(60).places("dot");
    let expected = [(160, 100), (100, 160), (40, 100), (100, 40), (110, 100), (100, 110), (90, 100)];
    assert_eq!(places.len(), expected.len());
    places.into_iter().zip(expected).for_each(|(place, (x, y))| near(place, x as f32, y as f32, 0.01));
}

#[test]
fn scripts_find_entities_by_tag_and_distance() {
    let script = r#"on after 0.05 {
        log("{count("dot")} {nearest("dot").position} {nearest("dot", within: 5).alive} {nearest_to((300, 0), "dot").position}")
        for dot in within(25, "dot") { dot.destroy() }
        for dot in all("dot") { log("left {dot.position} {dot.has("dot")} {dot.has("me")}") }
    }"#;
    let dots = [110, 120, 130].map(|x| format!(r#"(prefab: "dot", position: ({x}, 100))"#)).join(",");
    let mut play = actor("", script, &dots, &[MOVING_DOT]);
    assert_eq!(said(play.run(4)), ["3 (110, 100) false (130, 100)", "left (130, 100) true false"]);
}

#[test]
fn a_projectile_flies_as_its_script_turns_and_slows_it() {
    let script =
        "on after 0.5 { self.rotation = 90; self.speed = 120 }\non after 1 { self.velocity = (-60, 0) }";
    let mut play = actor("Projectile(speed: 60)", script, "", &[]);
    near(play.run(59).place("me"), 129.0, 160.0, 0.01);
    near(play.run(30).place("me"), 99.0, 160.0, 0.01);
}

#[test]
fn tweens_reach_their_ends_and_can_be_stopped() {
    let script = r#"on spawn {
        move_to((200, 50), 0.5); scale_to((2, 3), 0.5); tint_to(#ff000080, 0.5); turn_by(90, 1, ease: Linear)
        wait 0.5
        stop_tweens()
        wait 0.5
        log("{self.position} {self.scale} {self.tint} {round(self.rotation)}")
    }"#;
    assert_eq!(said(actor("Sprite", script, "", &[]).run(61)), ["(200, 50) (2, 3) #ff000080 45"]);
}

#[test]
fn changed_tiles_block_are_drawn_and_last_through_a_snapshot() {
    let script = r#"on after 0.5 {
        log("{tile_at((24, 40))} {solid_at((24, 40))} {tile_center((17, 33))}")
        set_tile((24, 40), -1); set_tile((24, 72), 0)
        log("{tile_at((24, 40))} {solid_at((24, 40))}")
    }"#;
    let settings = r#"tile_maps: [(tile_set: "ground", solid: true, rows: [". . .", ". . .", "0 0 0", ". . .", "0 . ."])],
        entities: [(tags: ["ball"], position: (24, 20), components: [Body(gravity: (0, 900)), Collider(shape: Box(size: (8, 8)))])]"#;
    let mut play = director(settings, script, &[]);
    near(play.run(29).place("ball"), 24.0, 28.0, 0.1);
    near(play.run(60).place("ball"), 24.0, 60.0, 0.1);
    assert_eq!(said(&mut play), ["0 true (24, 40)", "-1 false"]);
    let drawn = |y: f32| play.drawn().iter().any(|tile| tile.position.distance(glam::vec2(24.0, y)) < 1.0);
    assert_eq!((drawn(40.0), drawn(72.0)), (false, true));
}

#[test]
fn a_script_directs_the_camera() {
    let script =
        "on start { camera_to((900, 40), smoothing: 0); wait 0.1; camera_follow(); camera_scroll((0, 60)) }";
    let mut play = director("", script, &[]);
    near(play.run(2).game.camera_view().center, 900.0, 40.0, 0.0);
    near(play.run(63).game.camera_view().center, 900.0, 100.0, 0.01);
}

#[test]
fn a_named_widget_is_a_button_for_a_script() {
    let menu = r#"(widgets: [(name: "go", text: "Go", size: (100, 60))])"#;
    let script = r#"on start { open("menu") }
        on button "go" { log("{is_open("menu")}"); close(); log("{is_open("menu")}") }"#;
    let mut play = director("", script, &[("screens/menu.ron", menu)]);
    play.run(20).finger(0, PointerPhase::Down, 320.0, 180.0).finger(0, PointerPhase::Up, 320.0, 180.0);
    assert_eq!(said(play.run(4)), ["true", "false"]);
}

#[test]
fn scripts_hear_back_and_the_app_going_away() {
    let mut play = actor("", "on back { a += 1 }\non suspend { b += 1 }", "", &[]);
    assert!(play.game.hears_back());
    play.tap(Button::Back).run(3).send(tickloft_sim::InputEvent::Suspend).run(3);
    assert_eq!((play.value("a"), play.value("b")), (1.0, 1.0));
}

#[test]
fn a_fault_stops_its_handler_is_reported_once_with_its_line_and_the_game_goes_on() {
    let script = r#"var kept: entity = none
        var list = [1, 2]
        on spawn { kept = nearest("dot"); kept.destroy() }
        on tick { a += 1; kept.position.x += 1; c = 1 }
        on tick { c = list[a + 1] }
        on tick { c = 1 / (a - a) }
        on tick { while a > 0 { b = 1 } }
        on tick { self.health = 1 }
        on tick { c = sqrt(-a) }
        state ping { on enter { go pong } }
        state pong { on enter { go ping } }"#;
    let mut play = actor("", script, r#"(prefab: "dot")"#, &[MOVING_DOT]);
    let reports = said(&mut play).into_iter().chain(said(play.run(5))).collect::<Vec<_>>();
    let expected = [
        "11: these states go to each other without end",
        "4: this entity has been destroyed",
        "5: index 2 is outside an array of 2",
        "6: division by zero",
        "7: this has not ended after 100 million instructions",
        "8: this entity has no Health",
        "9: the result is too large, or is not a number",
    ];
    assert_eq!(reports.len(), expected.len(), "{reports:#?}");
    assert!(reports.iter().zip(expected).all(|(found, start)| found.starts_with(start)), "{reports:#?}");
    assert_eq!((play.value("a"), play.value("c"), play.game.script_faults()), (5.0, 0.0, 31));
}

#[test]
fn a_script_starts_before_it_hears_anything_and_none_is_created_that_could_not_start() {
    let files = [
        ("prefabs/ear.ron", r#"(tags: ["ear"], components: [Script(name: "ear")])"#),
        ("scripts/ear.tick", "on spawn { a += 1 }\nstate up { on signal \"hi\" { b += 1 } }"),
    ];
    let mut play = actor("", r#"on spawn { signal("hi") }"#, r#"(prefab: "ear")"#, &files);
    assert_eq!((play.value("a"), play.value("b")), (1.0, 1.0));
    let mut play =
        director("budgets: (events: 2)", r#"on start { repeat 5 { create("ear", (0, 0)) } }"#, &files);
    assert_eq!((play.run(2).value("a"), play.count("ear"), play.pool("events").overflows), (1.0, 1, 4));
}

#[test]
fn a_loop_over_entities_leaves_out_those_that_it_creates() {
    let script = r#"on after 0.1 { for dot in all("dot") { create("dot", dot.position) } }"#;
    assert_eq!(
        actor("", script, r#"(prefab: "dot"), (prefab: "dot")"#, &[MOVING_DOT]).run(9).count("dot"),
        4
    );
}

#[test]
fn a_runaway_event_handler_gets_few_laps_in_its_other_instances() {
    let files = [
        ("prefabs/mad.ron", r#"(components: [Script(name: "mad")])"#),
        (
            "scripts/mad.tick",
            "scene var big = [0; 40000]\non signal \"go\" { while b == 0 { a += 1; big = [a; 40000] } }",
        ),
    ];
    let mut play =
        director("", r#"on start { spawn("mad", count: 100); loop { wait; signal("go") } }"#, &files);
    // A lap counts as 40,000 instructions. One instance has the whole allowance, and in the next step a hundredth of it.
    assert_eq!(play.run(2).value("a"), (2500.0 + 99.0) + (25.0 + 99.0));
}

#[test]
fn a_chatty_script_is_cut_short_and_hides_no_fault() {
    let script = "on tick { for i in 0..500 { log(\"line {i}\") }\n a = 1 / b }";
    let lines = said(director("", script, &[]).run(1));
    assert_eq!(lines[63..], ["line 63", "2: division by zero", "and 436 more lines in this frame"]);
}

#[test]
fn tools_see_a_scripts_state_variables_and_waits() {
    let script = "var aim = (1, 2.5)\nvar ammo_left = [3, 4]\nstate idle {\n on enter {\n wait 9\n }\n}";
    let mut play = actor("", script, "", &[]);
    let me = play.run(1).all("me")[0];
    let view = play.game.inspect(|world| world.script(me)).unwrap();
    assert_eq!(
        (view.state.as_deref(), &view.waiting[..]),
        (Some("idle"), &[("scripts/s.tick".to_owned(), 5)][..])
    );
    assert_eq!(view.variables, [("aim".into(), "(1, 2.5)".into()), ("ammo_left".into(), "[3, 4]".into())]);
    assert_eq!(play.game.inspect(|world| world.script(Entity::NONE)), None);
}

#[test]
fn maths_gives_what_its_names_say() {
    let cases = [
        ("abs(-x)", "2"),
        ("sign(-x)", "-1"),
        ("-x / pow(10, 20) % 4", "0"),
        ("floor(x / 3) + ceil(x / 3) + round(x / 3)", "2"),
        ("min(x, 1) + max(x, 5) + clamp(x, 3, 4)", "9"),
        ("lerp(x, 4, 0.25) + approach(x, 0, 0.5)", "4"),
        ("sqrt(x * 8) + pow(x, 3)", "12"),
        ("sin(x * 15) + cos(x * 90)", "-0.5"),
        ("eased(Linear, x / 8)", "0.25"),
        ("length((3, x * 2)) + distance((x, 0), (x, 1)) + dot((x, 1), (1, 1))", "9"),
        ("normalize((0, x)) + direction(x * 90) + rotate((x, 0), 90)", "(-1, 3)"),
        ("angle_of((0, -x)) + turn_towards(170, -170, x)", "82"),
        ("mix(#000000, #ff0000, x)", "#ff0000ff"),
        ("random_whole(x, x) + number(chance(x)) + floor(random(x, 3))", "5"),
    ];
    let logs: String = cases.iter().map(|(sum, _)| format!("log(\"{{{sum}}}\")\n")).collect();
    let mut play = actor("", &format!("var x = 2\non spawn {{\n{logs}}}"), "", &[]);
    assert_eq!(said(&mut play), cases.map(|(_, result)| result));
}

#[test]
fn taking_no_items_from_an_entity_with_no_inventory_does_nothing() {
    let scene = r#"(entities: [(components: [Script(name: "s")])])"#;
    let mut play = Play::new(scene, &[("scripts/s.tick", r#"on spawn { take("key", a); b = 1 }"#)]);
    assert_eq!(play.run(1).value("b"), 1.0);
}
