//! Structs, lists, maps, built texts, bits and calls, compiled from their text and run by the machine.

use tickloft_shared::bytecode::Op;
use tickloft_sim::Entity;

use crate::language::{actor, assert_logs, transcript};
use crate::play::{Play, bake, widget};

const CARD: &str = "struct Card { cost: number, name: text, level = 1 }\n";

/// Each fault and warning as it is shown, with its line.
fn reports(play: &mut Play) -> Vec<String> {
    let mut all = Vec::new();
    play.game.drain_script_log(|said| {
        all.extend((!said.trace.is_empty()).then(|| format!("{}: {said}", said.line)))
    });
    all
}

#[test]
fn data_behaves_the_same_wherever_it_is_kept() {
    let declarations = [
        "hand: list<Card, 10>",
        "best: map<number, number, 64>",
        "cells = [[0; 5]; 4]",
        "title: text<24> = \"Hé\"",
        "at = (1, 2)",
    ];
    let body = r#"
        hand.push(Card(cost: 2, name: "axe")); hand.push(Card(5, "bow")); hand.insert(0, Card(level: 3))
        hand[1].cost = 1
        for card in hand { card.level += hand.length }
        best[7] = 3; best[-2] += 4; best[7] *= 2
        for y in 0..4 { cells[y][y + 1] = y + 1 }
        title += " {hand[2].cost * 2}"
        at.y += 1
        wait
        log(hand); log("{best} {cells[3]} {title} {title.length} {at}")"#;
    let expected = "[Card(cost: 0, name: none, level: 6), Card(cost: 1, name: \"axe\", level: 4), \
        Card(cost: 5, name: \"bow\", level: 4)] | [-2: 4, 7: 6] [0, 0, 0, 0, 4] Hé 10 5 (1, 3)";
    for storage in ["var", "scene var", "run var", "save var", "let"] {
        let all = declarations.map(|declaration| format!("{storage} {declaration}\n")).concat();
        let (outside, inside) = if storage == "let" { ("", &*all) } else { (&*all, "") };
        assert_logs(&format!("{CARD}{outside}on spawn {{\n{inside}{body} }}"), expected);
    }
}

#[test]
fn assignment_copies_and_a_function_is_handed_the_data_itself() {
    let script = r#"
        struct Pair { a: number, b: number }
        struct Team { pairs: list<Pair, 3>, name: text<8> }
        var team = Team(pairs: [Pair(1, 2)], name: "red")
        fn swapped(pair: Pair) -> Pair { Pair(pair.b, pair.a) }
        fn grow(pairs: list<Pair>, times: number) {
            if times > 0 { pairs.push(swapped(pairs.last())); grow(pairs, times - 1) }
        }
        fn shout(name: text<8>) -> text<9> { name += "!"; return name.upper() }
        on spawn {
            let before = team
            grow(team.pairs, 2)
            team.pairs[0] = swapped(team.pairs[0])
            log("{before} {team} {shout(team.name)} {before == team} {team.pairs[0] == team.pairs[1]}")
        }"#;
    let pairs = "[Pair(a: 2, b: 1), Pair(a: 2, b: 1), Pair(a: 1, b: 2)]";
    let before = "Team(pairs: [Pair(a: 1, b: 2)], name: \"red\")";
    assert_logs(script, &format!("{before} Team(pairs: {pairs}, name: \"red\") RED! false true"));
}

#[test]
fn lists_maps_and_texts_have_their_methods() {
    for (statements, expected) in [
        ("log(\"{l.pop()} {l.remove_at(0)} {l.last()} {l}\")", "1 3 4 [1, 4]"),
        ("log(\"{l.remove(1)} {l.remove(9)} {l}\")", "true false [3, 4, 1]"),
        ("log(\"{l.remove(where: it < 4)} {l} {l.is_empty()}\")", "3 [4] false"),
        ("log(\"{l.find(4)} {l.find(where: it > 9)} {l.count(1)} {l.contains(3)}\")", "2 -1 2 true"),
        ("l.sort(); log(l); l.sort(descending: true); log(l)", "[1, 1, 3, 4] | [4, 3, 1, 1]"),
        ("l.sort(by: it % 2); log(l); l.reverse(); log(l.slice(1, 3))", "[4, 3, 1, 1] | [1, 3]"),
        (
            "l.append([7, 8]); log(l.is_full()); l.fill(2); log(l); l = []; log(l)",
            "true | [2, 2, 2, 2, 2, 2] | []",
        ),
        ("for i, n in l { if n == 4 { l.pop() }; log(i) }", "0 | 1 | 2"),
        ("m[\"b\"] = 2; m[\"ab\"] = 1; for k, v in m { log(\"{k}={v}\") }", "ab=1 | b=2"),
        ("m[t] = 5; log(\"{m.get(\"x\", 9)} {m.get(t)} {m.remove(t)} {m.contains(t)}\")", "9 5 true false"),
        (
            "log(\"{t[1]} {t.find(\"ll\")} {t.slice(3)} {t.code(0)} {t == \"héllo\"} {t < \"i\"}\")",
            "é 2 lo 104 true true",
        ),
        (
            "t[0] = \"j\"; t.pop(); t = \"<\" + t + \">\"; for c in t { if c != \"l\" { log(c) } }",
            "< | j | é | >",
        ),
        ("log([3, 1].contains(l[0])); log(\"ab\".upper())", "true | AB"),
        ("t = \"-12.5\"; log(number(t) * 2)", "-25"),
    ] {
        let declared = "var l: list<number, 6> = [3, 1, 4, 1]\nvar m: map<text<8>, number, 4>\nvar t: text<8> = \"héllo\"";
        assert_logs(&format!("{declared}\non spawn {{ {statements} }}"), expected);
    }
}

#[test]
fn a_sort_is_stable_and_a_shuffle_keeps_every_item() {
    let script = r#"
        struct Row { key: number, place: number }
        var rows: list<Row, 500>
        on spawn {
            for i in 0..500 { rows.push(Row(key: i)) }
            rows.shuffle()
            let moved = 0
            for i, row in rows { moved += number(row.key != i); row.place = i; row.key %= 10 }
            rows.sort(by: key)
            for i in 1..500 {
                assert(rows[i].key == floor(i / 50))
                assert(rows[i - 1].key < rows[i].key or rows[i - 1].place < rows[i].place)
            }
            log(moved > 480)
        }"#;
    assert_logs(script, "true");
}

#[test]
fn a_full_one_refuses_names_its_line_and_the_handler_goes_on() {
    let script = r#"var hand: list<number, 2>
        var best: map<number, number, 1>
        var name: text<3>
        on spawn {
            for i in 0..5 { hand.push(i) }
            best[1] = 1; best[2] = 2
            name = "{12345}"
            log("{hand} {best} {name}")
        }"#;
    let mut play = actor(script, &[]);
    let said = transcript(play.run(1));
    let starts = [
        "5: overflow: `hand` is full at 2",
        "6: overflow: `best` is full at 1",
        "7: overflow: `name` is full at 3",
        "[0, 1] [1: 1] 123",
    ];
    assert!(
        said.split(" | ").count() == 4
            && said.split(" | ").zip(starts).all(|(line, start)| line.starts_with(start)),
        "{said}"
    );
    assert_eq!(play.game.script_faults(), 5);
}

#[test]
fn another_entitys_data_is_read_and_changed() {
    let holder = [
        ("prefabs/holder.ron", r#"(components: [Script(name: "holder")])"#),
        (
            "scripts/holder.tick",
            &*format!("{CARD}var hand: list<Card, 4>\non tick {{ log(hand[0].cost); destroy() }}"),
        ),
    ];
    let script = r#"use holder
        on spawn {
            let them = create("holder", (0, 0))
            them.hand.push(Card(cost: 2))
            for card in them.hand { card.cost += them.hand.length }
        }"#;
    assert_eq!(transcript(actor(script, &holder).run(3)), "3");
}

#[test]
fn functions_are_called_and_may_call_themselves() {
    let script = r#"
        scene var cells = [[0; 80]; 80]
        fn flood(x: number, y: number) -> number {
            if x < 0 or y < 0 or x > 79 or y > 79 or cells[y][x] == 1 { return 0 }
            cells[y][x] = 1
            1 + flood(x + 1, y) + flood(x - 1, y) + flood(x, y + 1) + flood(x, y - 1)
        }
        fn is_even(n: number) -> bool { n == 0 or is_odd(n - 1) }
        fn is_odd(n: number) -> bool { n != 0 and is_even(n - 1) }
        fn leave(n: number) { if n == 0 { go done } else { leave(n - 1) } }
        state busy { on enter { let kept = 5 + a; log("{flood(3, 4)} {is_even(a + 11)} {kept}"); leave(3) } }
        state done { on enter { log("done") } }"#;
    assert_logs(script, "6400 false 5 | done");
    let pack = bake(r#"(script: "s")"#, &[("scripts/s.tick", script)], &[]);
    assert!(pack.scripts.programs[0].code.iter().any(|op| matches!(op, Op::Invoke { .. })));
}

#[test]
fn a_fault_names_its_entity_and_each_call() {
    let script = "var all = [0; 4]
        fn get(i: number) -> number { all[i] }
        fn down(n: number) -> number { if n == 0 { return get(7) }; 1 + down(n - 1) }
        on spawn { log(get(1))
            log(down(3)) }
        fn ever(n: number) -> number { if n < 0 { return 0 }; ever(n + 1) }
        on spawn { log(ever(0)) }
        on spawn { assert(all[0] == 1) }
        on spawn { assert(a > 0, \"a is {a}\") }";
    let reports = reports(&mut actor(script, &[]));
    let calls = "; `get` was called at scripts/s.tick:3; `down` was called at scripts/s.tick:3, 3 times; \
        `down` was called at scripts/s.tick:5)";
    assert!(
        reports[0].starts_with("2: index 7 is outside an array of 4") && reports[0].ends_with(calls),
        "{reports:#?}"
    );
    assert!(reports[0].contains("(in the entity "), "{reports:#?}");
    assert!(reports[1].starts_with("6: more than 8192 calls are under way"), "{reports:#?}");
    assert!(reports[2].starts_with("8: this `assert` failed: all[0] == 1 ("), "{reports:#?}");
    assert!(reports[3].starts_with("9: this `assert` failed: a is 0 ("), "{reports:#?}");
}

#[test]
fn a_fault_names_the_other_entity_that_lacks_a_component() {
    for statement in ["dot.power = 3", "dot.modify(Speed)", "log(dot.Chase.speed)"] {
        let reports = reports(&mut actor(
            &format!("on spawn {{ let dot = create(\"dot\", (0, 0)); {statement} }}"),
            &[],
        ));
        assert!(reports[0].starts_with("1: the entity dot 2 has no "), "{reports:#?}");
    }
}

#[test]
fn long_work_finishes_and_a_runaway_is_blamed_on_the_loop_that_does_not_end() {
    let script = "var big = [0; 30000]
        var filler = big.length
        on spawn { repeat 4 { for y in 0..64 { for x in 0..64 { for i in 0..9 { a += 1 } } } } }
        on spawn {
            while b == 0 {
                for i in 0..10 { big = [filler; 30000] }
            }
        }";
    let mut play = actor(script, &[]);
    let reports = reports(&mut play);
    assert!(matches!(&reports[..], [only] if only.starts_with("5: this has not ended")), "{reports:#?}");
    assert_eq!(play.value("a"), 147_456.0);
}

#[test]
fn an_argument_that_its_range_would_change_is_reported_once_and_fails_no_test() {
    let mut play = actor("on tick {\n shake(a - 5)\n shake(2, a - 1)\n log(chance(a + 7)) }", &[]);
    let reports = reports(play.run(3));
    assert!(
        matches!(&reports[..], [only] if only.starts_with("2: `strength` of `shake` cannot be -5, so 0 was used")),
        "{reports:#?}"
    );
    assert_eq!(play.game.script_faults(), 0);
}

#[test]
fn bits_are_the_same_whether_they_are_folded_or_run() {
    for declaration in ["const", "var"] {
        let shown = "{x & 0x0f} {x | 0b1} {x ^ 0xff} {~x} {x << 40 >> 38} {-x >> 1} {1 | x & 3 == 3}";
        assert_logs(
            &format!("{declaration} x = 0xb6\non spawn {{ log(\"{shown}\") }}"),
            "6 183 73 -183 728 -91 true",
        );
    }
    let said = transcript(&mut actor("var x = 1\non spawn { x <<= 53 }", &[]));
    assert!(said.starts_with("2: bit operations take whole numbers of up to 53 bits"), "{said}");
}

#[test]
fn a_million_items_keep_the_pack_and_the_snapshots_small() {
    let script = "scene var cells = [[1; 1000]; 1000]\nscene var all: list<number, 1_000_000>
        on start { cells[999][999] = 7; all.push(3); log(\"{cells[999][998]} {cells[999][999]} {all}\") }";
    let mut play = Play::new(r#"(script: "s")"#, &[("scripts/s.tick", script)]);
    assert_eq!(transcript(&mut play), "1 7 [3]");
    assert!(postcard::to_allocvec(&*play.game.pack().scripts).unwrap().len() < 1000);
    assert!(play.game.snapshot().bytes() < 5000);
}

#[test]
fn screens_and_tools_show_shared_data() {
    let script = format!(
        "{CARD}struct Slot {{ who: entity, label: text<6> }}
        scene var hand: list<Card, 3>\nscene var slots: list<Slot, 2>\nscene var title: text<12>\nvar own: list<vector, 2>
        on start {{
            hand = [Card(2, \"axe\"), Card(3, \"bow\")]; title = \"Größe {{hand.length}}\"
            slots.push(Slot(label: \"one\")); slots.push(Slot(label: \"two\")); own.push((1, 2))
        }}"
    );
    let screen = r#"(widgets: [
        (name: "title", text: "{title}/{hand.length}"),
        (name: "card", repeat: (count: 3, value: "hand.index", length: "hand.length"), text: "{hand.name} {hand.cost}"),
        (name: "slot", repeat: (count: 2, value: "slots.index"), text: "{slots.label}"),
    ])"#;
    let mut play = Play::new(
        r#"(script: "s", screens: ["hud"])"#,
        &[("scripts/s.tick", &script), ("screens/hud.ron", screen)],
    );
    assert_eq!(widget(play.run(2), "title").text, "Größe 2/2");
    let texts: Vec<_> = play.game.widgets().into_iter().skip(1).map(|shown| shown.text).collect();
    assert_eq!(texts, ["axe 2", "bow 3", "one", "two"]);
    let (shared, own) =
        play.game.inspect(|world| (world.shared_variables(), world.script(Entity::NONE).unwrap()));
    assert_eq!(
        shared[1],
        ("slots".into(), r#"[Slot(who: none, label: "one"), Slot(who: none, label: "two")]"#.into())
    );
    assert_eq!(own.variables, [("own".into(), "[(1, 2)]".into())]);
}
