//! Each part of the script language, compiled from its text and run by the machine.

use tickloft_shared::bytecode::Op;
use tickloft_shared::game::Button;

use crate::play::{DOT, Play, bake, said};

const ACTOR: &str =
    r#"(entities: [(tags: ["me"], position: (100, 100), components: [Script(name: "s"), Sprite])])"#;

pub fn actor(script: &str, files: &[(&str, &str)]) -> Play {
    Play::new(ACTOR, &[&[("scripts/s.tick", script), DOT], files].concat())
}

pub fn transcript(play: &mut Play) -> String {
    said(play).join(" | ")
}

#[track_caller]
pub fn assert_logs(script: &str, expected: &str) {
    assert_eq!(transcript(actor(script, &[]).run(3)), expected);
}

#[test]
fn an_expression_gives_the_same_whether_it_is_folded_or_run() {
    let cases = [
        ("x + y * 2 - -x", "4"),
        ("(x + y) * 2 / 16", "0.25"),
        ("y % x", "-1"),
        ("x % 4", "1"),
        ("-x", "3"),
        ("x < y", "true"),
        ("x >= y", "false"),
        ("x != y and not y <= 0", "true"),
        ("x > 0 or y == 0", "false"),
        ("not (x == -3 or y > 9) == false", "true"),
        ("if x > 0 { 1 } else if y > 0 { 2 } else { 3 }", "2"),
        ("match y { 1, 2 => 10, 4, 5 => 20, else => 30 }", "20"),
        ("((x, y) * 2 + (1, 1)).y", "11"),
        ("(2 * (x, y) * (1, 3) / 2 - (1, 0)).y", "15"),
        ("(-(x, y)).x", "3"),
        ("(x, y) == (-3, 5)", "true"),
        ("(x, 4).length", "5"),
        ("max(abs(x), floor(y / 2))", "3"),
        ("[x, 7, y][2] + [1, 2, 3][y - 4]", "7"),
        ("number(x < y) + 1e2 + 1_000 + .5", "1101.5"),
    ];
    for (expression, expected) in cases {
        let forms = ["const", "var"].map(|form| {
            format!("{form} x = -3\n{form} y = 5\non spawn {{\n let got = {expression}\n log(got) }}")
        });
        for script in forms {
            assert_eq!(transcript(actor(&script, &[]).run(1)), expected, "{script}");
        }
    }
}

#[test]
fn and_and_or_stop_at_the_side_that_decides() {
    let script = r#"
        fn say(answer: bool) -> bool { log(answer); return answer }
        var no = false
        on spawn {
            if say(no) and say(true) { log("both") }
            let either = say(not no) or say(no)
            if either
                and say(true) { log("done") }
        }"#;
    assert_logs(script, "false | true | true | done");
}

#[test]
fn assignments_reach_parts_of_properties_items_and_locals() {
    let script = r#"
        var points = [(1, 2); 3]
        scene var home = (5, 6)
        on spawn {
            self.position.x += 1
            self.position.y = self.position.x * 2
            let at = 1
            at *= 2
            points[at].y -= 5
            home.x %= 3
            let v = (1, 2)
            v = (v.y, v.x)
            v.y += v.x
            log("{self.position.x} {self.position.y} {points[2].y} {points[1].y} {home.x} {v.x} {v.y}")
        }"#;
    assert_logs(script, "101 202 -3 2 2 2 3");
}

#[test]
fn loops_count_break_and_continue() {
    let script = r#"
        enum Weapon { Knife, Wand, Axe }
        var three = 3
        on spawn {
            let n = 0
            for i in 0..three { n = n * 10 + i + 1 }
            for i in three..=4 { n = n * 10 + i }
            for i in three..three { n = -1 }
            log(n)
            n = 0
            repeat three { three += 1; n += 1 }
            repeat 0 { n = -1 }
            while n < 100 { n *= 2; if n == 12 { continue }; if n > 20 { break } }
            for x in [4, 5] { loop { n += x; break } }
            log(n)
            for weapon in Weapon { if weapon > Knife { log(weapon) } }
        }"#;
    assert_logs(script, "12334 | 33 | Wand | Axe");
}

#[test]
fn functions_take_defaults_names_receivers_and_arrays() {
    let script = r#"
        const HALF = half(8)
        fn half(x: number) -> number { x / 2 }
        fn clamped(x: number, low = 0, high: number = HALF) -> number {
            if x < low { return low }
            x = min(x, high)
            x
        }
        fn fill(all: [number], with: number) { for i in 0..all.length { all[i] = with + i } }
        fn nudge(target: entity, by = 1) { target.position.x += by }
        fn shake(times: number) { shake(times * 2); log("own") }
        var own = [0; 20]
        on spawn {
            let x = 9
            log("{clamped(x)} {x} {clamped(-2)} {clamped(high: 7, x: x)} {x.half()}")
            x = clamped(x) + clamped(x, 5, 6)
            let few = [0; 2]
            fill(few, x); fill(own, 1)
            let copy = own
            own = [7; 20]
            self.nudge(); nudge(self, by: 2)
            log("{few[1]} {copy[19]} {own[19]} {self.position.x}")
            shake(1)
        }"#;
    assert_logs(script, "4 9 0 7 4.5 | 11 20 7 103 | own");
}

#[test]
fn locals_and_half_done_sums_outlast_a_wait_in_a_function() {
    let script = r#"
        fn slowly(x: number) -> number { repeat 2 { wait }; return x }
        on spawn {
            let sum = a + 1
            for i in 1..4 { sum += i * 100 + slowly(i) * slowly(2) }
            wait until b > 0
            log(sum)
        }
        on after 0.5 { b = 1 }"#;
    let mut play = actor(script, &[]);
    assert_eq!(transcript(play.run(25)), "");
    assert_eq!(transcript(play.run(10)), "613");
}

#[test]
fn enums_match_convert_and_index() {
    let script = r#"
        enum Weapon {
            Knife
            Wand, Axe,
        }
        var held = Weapon.Wand
        var levels = [0; Weapon.length]
        fn reach(weapon: Weapon) -> number {
            match weapon {
                Knife => return 1
                Wand, Axe => { return 2 }
            }
        }
        on spawn {
            levels[held] = 4
            held = Weapon(number(held) + 1)
            log("{held} {levels[1]} {reach(held)} {reach(Knife)} {Axe == held}")
            held = Weapon(number(held) + 1)
        }"#;
    assert_logs(script, "Axe 4 2 1 true | 18: index 3 is outside an array of 3; indices count from 0");
}

#[test]
fn tables_give_rows_columns_and_weighted_picks() {
    let script = r#"
        table waves(what: prefab, count: number, wait: number, weight: number) {
            "dot", 2, 0.5, 0
            "dot", 3, -1, 5,
            none, 4, 1, 1
        }
        var current = waves[1]
        fn total(row: waves) -> number { row.count + row.wait }
        on spawn {
            for row in waves { if row.what != none { spawn(row.what, count: row.count) } }
            let offer = [0; 3]
            let found = pick(offer, waves.weight)
            wait
            log("{count("dot")} {total(current)} {waves.length} {found} {offer[0] + offer[1]} {offer[2]}")
        }"#;
    assert_logs(script, "5 2 3 2 3 -1");
}

#[test]
fn a_script_uses_another_and_a_fault_names_the_line_there() {
    let patterns = "const SHOT = \"dot\"\nenum Side { Left, Right }\n\
        fn fire(side: Side) { spawn(SHOT); self.fired += 1 + number(side) }\n\
        fn share(by: number) -> number {\n return 1 / by\n}";
    let script = "use lib/patterns\nvar fired = 0\n\
        on spawn { fire(Right); wait; log(\"{fired} {count(SHOT)}\"); log(share(0)) }";
    assert_eq!(
        transcript(actor(script, &[("scripts/lib/patterns.tick", patterns)]).run(3)),
        "2 1 | 5: division by zero"
    );
}

#[test]
fn states_can_be_tested_matched_and_logged() {
    let script = r#"
        state idle { on enter { go run } }
        state run { on after 0.1 { go save } }
        state save { }
        on enter { if state != idle { log(state) } }
        on press "jump" { match state { run => log("early"), else => log("late") } }"#;
    let mut play = actor(script, &[]);
    assert_eq!(
        transcript(play.run(1).tap(Button::Space).run(10).tap(Button::Space).run(1)),
        "run | early | save | late"
    );
}

#[test]
fn a_timer_follows_a_variable_period() {
    let mut play = actor("var rest = 0.1\non every rest { a += 1; rest *= 2; return }", &[]);
    let counts = [8, 8, 4, 20, 4].map(|steps| play.run(steps).value("a"));
    assert_eq!(counts, [1.0, 1.0, 2.0, 2.0, 3.0]);
}

#[test]
fn keywords_and_functions_lend_their_names_to_variables() {
    let script = r#"
        var scene = 1; var state = 2; var run = 3; var save = 4; var text = 5; var sound = 6
        var count = 7; var repeat = 8; var on = 9; var table = 10; var wait = 0; var go = 0
        on spawn {
            repeat = 2; wait = 0.01; go += 1; on += 1
            repeat repeat { count += count("me") }
            wait wait
            move_to((0, 0), 1, ease: Out, repeat: PingPong)
            log(scene + state + run + save + text + sound + count + on + table + go)
        }"#;
    assert_logs(script, "51");
}

#[test]
fn a_file_from_windows_runs_and_keeps_its_line_numbers() {
    let script = "\u{feff}var zero = 0 // größe\r\non spawn {\r\n\tlog(\"a \\\"b\\\" {{c}}\")\r\n\tlog(1 /\r\n zero)\r\n}\r\n";
    assert_logs(script, "a \"b\" {c} | 4: division by zero");
}

#[test]
fn settings_are_overridden_field_by_field_and_read_by_other_scripts() {
    let script = r#"
        enum Mood { Calm, Wild }
        setting rest = 1
        setting mood = Calm
        setting shot: prefab
        setting steps = [1, 2]
        setting tint = #ffffff
        setting prey: tags = "me"
        on spawn {
            if shot != none { spawn(shot) }
            log("{rest} {mood} {steps[1]} {tint == #ff0000} {count(prey)}")
        }"#;
    let scene = r##"(script: "stage", entities: [
        (prefab: "foe"),
        (prefab: "foe", components: [Script(mood: Wild, shot: "dot", steps: [5, 6], tint: "#ff0000", prey: ["foe"])]),
        (prefab: "foe", components: [Script(name: "other")]),
    ])"##;
    let files = [
        DOT,
        ("scripts/s.tick", script),
        ("scripts/other.tick", "var pad = [0; 9]\nvar rest = 40"),
        ("scripts/stage.tick", r#"on after 0.02 { for foe in all("foe") { foe.rest += 1; a += foe.rest } }"#),
        ("prefabs/foe.ron", r#"(tags: ["foe"], components: [Script(name: "s", rest: 2)])"#),
    ];
    let mut play = Play::new(scene, &files);
    assert_eq!(transcript(play.run(4)), "2 Calm 2 false 0 | 2 Wild 6 true 3");
    assert_eq!((play.value("a"), play.count("dot")), (47.0, 1));
}

#[test]
fn shared_variables_are_values_that_rules_see_and_that_last_as_declared() {
    let shared = r#"
        scene var wave = 1
        run var lives = 3
        run var opened = [false; 3]
        save var next: scene = "main"
        scene var boss: entity
        scene var titles: [text; 2] = ["Wave {wave}", "End"] by wave"#;
    let script = r#"
        on spawn { log("{wave} {lives} {opened[2]} {boss == none} {coins}") }
        on press "jump" { wave += 1; lives -= 1; opened[lives] = true; boss = self; coins = 500; wait 0.1; load(next) }"#;
    let scene = r#"(
        rules: [(on: Always, when: [Value(value: "lives", is: Below, number: 3)], then: [Set(value: "a", to: 1)])],
        entities: [(components: [Script(name: "s")])],
    )"#;
    let mut play = Play::new(scene, &[("scripts/s.tick", script), ("scripts/shared.tick", shared)]);
    assert_eq!(transcript(play.run(1)), "1 3 false true 0");
    assert_eq!((play.tap(Button::Space).run(2).value("a"), play.value("wave")), (1.0, 2.0));
    assert_eq!(transcript(play.run(12)), "1 2 true true 99");
}

#[test]
fn a_search_is_centred_on_the_entity_or_where_it_is_told() {
    let script = r#"
        on spawn { create("dot", (110, 100)); create("dot", (130, 100)); create("dot", (400, 100)) }
        on after 0.02 {
            for dot in within(50, "dot") { a += 1; for near in within(5, "dot" | "me", of: dot.position) { b += 1 } }
            for dot in within(-5, "dot") { c += 1 }
        }"#;
    let mut play = actor(script, &[]);
    assert_eq!(["a", "b", "c"].map(|value| play.run(3).value(value)), [2.0, 2.0, 0.0]);
}

#[test]
fn more_literals_than_constant_registers_still_add_up() {
    let sums: String = (1..=100).map(|number| format!("sum += {number}\n")).collect();
    assert_logs(&format!("on spawn {{\n let sum = a\n {sums} log(sum) }}"), "5050");
}

#[test]
fn a_tick_handler_is_as_short_as_by_hand_and_a_sequence_keeps_only_its_locals() {
    let script = r#"
        const SPEED = 2 * 30
        var phase = 0
        fn step(by: number) -> number { by * dt }
        on tick {
            phase += step(SPEED)
            if phase > 100 and not false { self.rotation = phase }
        }
        on every 1 { for i in 0..3 { spawn("dot", count: 5, angle: i); wait 0.1 } }"#;
    let pack = bake(ACTOR, &[("scripts/s.tick", script), DOT], &[]);
    let program = &pack.scripts.programs[0];
    let tick = &program.code[..program.handlers[0].code.end.into()];
    use Op::*;
    let is_tight =
        matches!(tick, [Load { .. }, Add { .. }, Store { .. }, JumpIfAtMost { .. }, SetOwn { .. }, Return]);
    assert!(is_tight, "{tick:?}");
    assert_eq!(program.handlers[1].kept, 1);
}

#[test]
fn a_variable_is_read_again_where_a_jump_may_have_changed_it() {
    let script = r#"
        var n = 0
        on spawn {
            n += 1
            while n < 5 { n += 2; a += 10 }
            if a < 0 { n += 100 }
            log(n)
        }"#;
    assert_logs(script, "5");
}

#[test]
fn a_landing_and_a_pickup_carry_their_amounts() {
    let scene = r#"(entities: [
        (position: (0, 0), components: [Script(name: "s"), Collider(layers: ["player"], mask: ["pickup"]),
            Platformer(axis: "move", jump: "jump")]),
        (position: (0, 30), components: [Script(name: "s"), Collider(mask: ["player"]), Pickup(amount: 7)]),
        (position: (0, 80), components: [Collider, Solid]),
    ])"#;
    let mut play =
        Play::new(scene, &[("scripts/s.tick", "on land { a = amount }\non collected { b = amount }")]);
    assert!(play.run(90).value("a") > 100.0);
    assert_eq!(play.value("b"), 7.0);
}
