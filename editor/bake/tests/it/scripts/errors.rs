//! What the script compiler says about mistakes.

use tickloft_bake::BakeExt;
use tickloft_project::document::{File, Script};
use tickloft_project::{Problem, Project};

use crate::{Folder, assert_problems};

fn project() -> (Folder, Project) {
    let folder = Folder::with(&[
        ("prefabs/bullet.ron", r#"(tags: ["shot"])"#),
        ("screens/menu.ron", r#"(widgets: [(name: "retry")])"#),
        ("scripts/lib.tick", "const TOP = 3\nvar hits = 0\nfn strike() { hits += 1 }\nfn taunt() { }"),
    ]);
    let project = folder.open();
    (folder, project)
}

fn check(project: &mut Project, text: &str) -> Vec<Problem> {
    project.doc.scripts.insert("s".into(), File::new(Script { text: text.into() }));
    project.check()
}

/// Each script has exactly one problem, which marks the given text and says the given words.
#[track_caller]
fn assert_each(is_error: bool, cases: &[(&str, &str, &str)]) {
    let (_folder, mut project) = project();
    let mut failures = Vec::new();
    for &(text, marked, words) in cases {
        let found = check(&mut project, text);
        let fits = |problem: &Problem| {
            let name = problem.file.trim_start_matches("scripts/").trim_end_matches(".tick");
            let line = project.doc.scripts[name].text.lines().nth(problem.line as usize - 1).unwrap();
            let is_marked = &line[problem.columns().unwrap()] == marked;
            is_marked && problem.summary().contains(words) && problem.is_error() == is_error
        };
        if !matches!(&found[..], [only] if fits(only)) {
            failures.push(format!("{text}\n{}", tickloft_project::Problems(found)));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

#[test]
fn an_error_shows_its_line_a_caret_and_what_was_meant() {
    let (_folder, mut project) = project();
    let found = check(&mut project, "var speed = 1\r\n\r\non tick {\r\n    spede += 1\r\n}\r\n");
    let expected = "\
error: there is no variable `spede`
 --> scripts/s.tick:4:5
  |
4 |     spede += 1
  |     ^^^^^
  |
  = help: did you mean `speed`?";
    assert_eq!(found.iter().map(Problem::to_string).collect::<Vec<_>>(), [expected]);
}

#[test]
fn habits_from_other_languages_are_told_what_to_write() {
    assert_each(
        true,
        &[
            ("on tick { if true && false { } }", "&&", "write `and`"),
            ("on tick { if true || false { } }", "||", "write `or`"),
            ("on tick { if !true { } }", "!", "write `not`"),
            ("on tick { if true { } elif false { } }", "elif", "write `else if`"),
            ("function f() {\n  wait\n}", "function", "starts with `fn`"),
            ("# a note (with a bracket\nvar x = 1", "#", "write `//`"),
            ("-- a note\nvar x = 1", "--", "write `//`"),
            ("/* a\nnote */ var x = 1", "/*", "with `//`"),
            ("on spawn { log(“hi”) }", "“", "plain double quotes"),
            ("on spawn { log('hi') }", "'", "plain double quotes"),
            ("var x = 0\non tick {\n x++\n}", "++", "write `+= 1`"),
            ("on tick { var x = 1 }", "var", "starts with `let`"),
            ("let x = 1", "let", "starts with `var`"),
            ("on tick { let mut x = 1 }", "mut", "delete it"),
            ("var x = 0\non tick { if x = 1 { } }", "=", "compare with `==`"),
            ("on tick { for (i = 0; i < 3; i += 1) { } }", "for", "for i in 0..10"),
            ("on tick { wait 2s }", "2s", "no unit"),
            ("on tick { spawn(\"bullet\", count = 2) }", "=", "name: value"),
            ("on tick { print(1) }", "print", "write `log"),
            ("var target = null", "null", "write `none`"),
            ("var x: int = 1", "int", "did you mean `number`?"),
            ("on update { }", "update", "did you mean `tick`?"),
            ("on tick { log(\"n: \" + 1) }", "\"n: \" + 1", "in braces"),
            ("on tick { self.x = 1 }", "x", "`.position.x`"),
            ("on tick { position.x = 1 }", "position", "`self.position`"),
        ],
    );
}

#[test]
fn broken_syntax_gives_one_error_where_it_is() {
    assert_each(
        true,
        &[
            ("on tick {\n    if true {\n        wait\n}\n\non spawn { }", "{", "is not closed"),
            ("state a {\n    on tick { }\nstate b { }", "{", "is not closed"),
            ("on tick { }\n}", "}", "closes nothing"),
            ("on tick {\n log(1\n log(2)\n}", "1", "expected `,` or `)` after this"),
            ("on tick {\n log(\"one)\n}", "\"one)", "not closed"),
            ("on tick { if 1 < 2 < 3 { } }", "<", "cannot be chained"),
            ("var x\non tick { x = 1 }", "x", "needs a type or a value"),
            ("var if = 1", "if", "is a keyword"),
            ("state a { wait 1 }", "wait", "holds only handlers"),
            ("table t(a: number, b: number) {\n 1, 2\n 3\n}", "3", "this row has 1 cells"),
            ("var c = #ff88000", "#ff88000", "not a colour"),
            ("on tick { log(\"{1 +}\") }", "+", "expected a value"),
        ],
    );
}

#[test]
fn every_broken_line_is_reported_in_one_go() {
    let folder = Folder::with(&[(
        "scripts/s.tick",
        "var a = ]\non tick {\n let = 1\n a = 2\n wait wait wait\n}\nfn (",
    )]);
    let lines: Vec<_> = folder.open().check().iter().map(|problem| problem.line).collect();
    assert_eq!(lines, [1, 3, 5, 7]);
}

#[test]
fn mistakes_of_type_and_name_are_errors() {
    assert_each(
        true,
        &[
            ("on tick { spawn(\"bulet\") }", "bulet", "did you mean `bullet`?"),
            ("on tick { spwan(\"bullet\") }", "spwan", "did you mean `spawn`?"),
            ("on tick { spawn(\"bullet\", cuont: 2) }", "cuont", "did you mean `count`?"),
            ("on tick { spawn(bullet) }", "bullet", "in quotes"),
            ("on tick { move_to((1, 2)) }", "move_to", "needs `seconds`"),
            ("on tick { log(abs(1, 2)) }", "2", "too many"),
            ("on tick { if count(\"shot\") { } }", "count(\"shot\")", "expected a bool, found a number"),
            ("on touch { move_to(other, 1) }", "other", "`.position`"),
            ("on tick { self.helth = 1 }", "helth", "did you mean `health`?"),
            ("on tick { self.age = 1 }", "self.age", "can only be read"),
            ("const A = 1\non tick { A = 2 }", "A", "it is a constant"),
            ("on tick { for i in 0..2 { i += 1 } }", "i", "a loop sets it"),
            ("var x = 0\non tick { x == 1 }", "x == 1", "one `=`"),
            ("var x = random()", "random()", "known when the game is baked"),
            ("const A = B\nconst B = A", "A", "from itself"),
            ("var x = 1\nvar x = 2", "x", "declared twice"),
            ("var all = [1, 2]\non tick { log(all[2]) }", "2", "count from 0 to 1"),
            ("on tick { log(1 / 0) }", "0", "divides by zero"),
            ("state calm { on tick { go clam } }", "clam", "did you mean `calm`?"),
            ("enum W { Knife }\nvar w = W.Knif", "Knif", "did you mean `Knife`?"),
            ("fn f() { f() }", "f", "calls itself without end"),
            ("fn f(x: bool) -> number { if x { return 1 } }", "f", "without returning a number"),
            ("fn unused() { log(other) }", "other", "only a handler"),
            ("on tick { let x = if chance(0.5) { 1 } }", "if chance(0.5) { 1 }", "add an `else`"),
            ("on tick { let x = destroy() }", "destroy()", "has no result"),
            ("on tick { for e in all(\"shot\") { wait 1 } }", "wait", "cannot wait"),
            ("on tick { break }", "break", "outside any loop"),
            ("state a { on spawn { } }", "spawn", "`on enter`"),
            ("on every 0 { }", "0", "`on tick`"),
            ("on press { }", "press", "on press \"name\""),
            ("on press \"jmup\" { }", "jmup", "did you mean `jump`?"),
            ("save var home: entity", "home", "cannot outlast its scene"),
            ("scene var title = \"Wave {wvae}\"\nscene var wave = 1", "Wave {wvae}", "did you mean `wave`?"),
            ("scene var all = [1, 2] by slot", "slot", "not a shared number"),
            ("use lbi", "lbi", "did you mean `lib`?"),
            ("on tick { taunt() }", "taunt", "add `use lib`"),
            ("use lib\non tick { strike() }", "hits", "belongs to `lib`"),
            ("on tick { open_url(\"ftp://x\") }", "\"ftp://x\"", "cannot open this address"),
            ("var a = [0; 40000]\nvar b = [0; 40000]", "b", "more than 65535 words"),
            ("on tick { let a = [dt * time(); 5000000] }", "let", "with `scene var`"),
        ],
    );
}

#[test]
fn near_misses_with_data_say_their_true_cause() {
    let cases = [
        ("on tick { log(hand.len()) }", "len", "write `.length`"),
        ("on tick { log(hand.length()) }", "length", "with no brackets"),
        ("on tick { log(len(hand)) }", "len", "`all.length`"),
        ("on tick { log(#hand) }", "#hand", "`hand.length`"),
        ("on tick { hand.add(Card()) }", "add", "write `.push(item)`"),
        ("on tick { hand:push(Card()) }", ":", "write `.push(…)`"),
        ("on tick { table.insert(hand, Card()) }", "table", "`all.push(item)`"),
        ("on tick { hand.sort_by(cost) }", "sort_by", "`.sort(by: it.cost)`"),
        ("on tick { hand.sort(by: |c| c.cost) }", "|", "call the item `it`"),
        ("on tick { hand.sort((a, b) => a.cost - b.cost) }", "(", "call the item `it`"),
        ("on tick { log(hand.find(it.cost > 2)) }", "it", "`all.find(where: it > 2)`"),
        ("on tick { hand.push(2) }", "2", "expected a `Card`, found a number"),
        ("on tick { hand.push(Card(cots: 2)) }", "cots", "did you mean `cost`?"),
        ("on tick { hand.push(Card { cost: 2 }) }", "{", "`Card(cost: …)`"),
        ("on tick { hand.push(new Card(2)) }", "new", "delete it"),
        ("on tick { log(hand.cost) }", "cost", "`[0].cost`"),
        ("on tick { log(hand[-1]) }", "-1", "`.last()`"),
        ("on tick { log(hand[0][\"cost\"]) }", "hand[0]", "with a dot"),
        ("on tick { hand.length = 0 }", "hand.length", "`.clear()`"),
        ("on tick { hand.last().cost = 1 }", "hand.last().cost", "gives a copy"),
        ("on tick { hand += Card() }", "hand += Card()", "`.push(item)`"),
        ("on tick { if hand[0] == none { } }", "none", "never `none`"),
        ("on tick { if hand { } }", "hand", "`.length > 0`"),
        ("on tick { log(best.has(1)) }", "has", "`.contains(…)`"),
        ("on tick { best.set(1, 2) }", "set", "`map[key] = value`"),
        ("on tick { cells.push(1) }", "push", "declare it as `list<number, 4>`"),
        ("on tick { log(cells[(1, 2)]) }", "(1, 2)", "`[at.y][at.x]`"),
        ("on tick { if true & false { } }", "true & false", "write `and`"),
        ("on tick { assert hand.length > 0 }", "assert", "`assert(CONDITION)`"),
        ("on tick { if 2 in cells { } }", "in", "`all.contains(item)`"),
        ("on tick { log(cells[1..2]) }", "..", "`.slice(from, to)`"),
        ("on tick { let n = 1; let title = \"Wave {n}\" }", "Wave {n}", "`let title: text<32> = …`"),
        ("var all = []", "[]", "`var all: list<number, 8>`"),
        ("var all = {}", "{", "starts empty"),
        ("var all: list<number>", "list", "write it as `list<number, 8>`"),
        ("var all: Vec<number>", "Vec", "`list<item, 8>`"),
        ("var all: number[]", "number[", "`list<number, 8>`"),
        ("var all: map<number, 8>", "8", "`map<number, bool, 8>`"),
        ("var name: string", "string", "`text<16>`"),
        ("var name: text<2> = \"abc\"", "\"abc\"", "room for 2"),
        ("var name = \"a\"\non tick { name += \"b\" }", "name += \"b\"", "`text<16>`"),
        ("class Foe { }", "class", "starts with `struct`"),
        ("struct Node { next: Node }", "Node", "would hold itself"),
        ("struct Foe { who: entity }\nsave var foes: list<Foe, 2>", "foes", "which `foes.who` is"),
        ("save var all = [[0; 300]; 300]", "all", "65536 numbers"),
        ("setting first = Card()", "first", "a setting cannot be a `Card`"),
        ("const A = [1]\nfn f(all: [number]) { all[0] = 2 }\non tick { f(A) }", "A", "`f` changes this"),
        ("fn f(n: number) { wait; if n > 0 { f(n - 1) } }", "f", "cannot wait"),
        ("on touch { for card in other.hand { wait } }", "wait", "another entity's data"),
        ("on tick { self.Health.mx = 1 }", "mx", "did you mean `max`?"),
        ("on tick { log(self.Health) }", "self.Health", "choose one of its fields"),
    ];
    let declared = "struct Card { cost: number }\nvar hand: list<Card, 4>\nvar best: map<number, number, 4>\nvar cells = [0; 4]";
    let texts = cases.map(|(text, ..)| format!("{declared}\n{text}"));
    assert_each(
        true,
        &Vec::from_iter(texts.iter().zip(cases).map(|(text, (_, marked, words))| (&**text, marked, words))),
    );
}

#[test]
fn likely_slips_are_warnings() {
    assert_each(
        false,
        &[
            ("state a { }\nstate b { }", "b", "nothing goes to the state `b`"),
            ("on spawn { loop { log(1) } }", "loop", "never waits and never ends"),
            ("fn f() { return }\non spawn { while true { f() } }", "while", "never waits and never ends"),
            (
                "on signal \"strat\" { }\non tick { signal(\"start\") }",
                "strat",
                "nothing sends the signal `strat`; did you mean `start`?",
            ),
            ("on touch \"shoot\" { }", "shoot", "nothing has the tag"),
            ("on button \"retyr\" { }", "retyr", "did you mean `retry`?"),
            ("state a { on tick { go a; log(1) } }", "log(1)", "never runs"),
            ("on tick { log(other) }", "other", "`on tick` has no `other`"),
            ("on destroyed { wait 1 }", "destroyed", "never goes on"),
            ("on tick { normalize(self.velocity) }", "normalize", "is not used"),
            ("on tick { log(chance(50)) }", "50", "from 0 to 1"),
            ("var x = 3\non tick { x = x ^ 2 }", "x ^ 2", "`pow(x, 2)`"),
            ("var all = [[1], [2]]\non tick { let row = all[0]; row[0] = 3 }", "row", "is a copy"),
            ("on tick { for i in 5..0 { } }", "5..0", "never runs"),
        ],
    );
}

#[test]
fn self_is_a_slip_only_in_a_script_that_no_entity_runs() {
    let folder = Folder::with(&[
        ("scenes/main.ron", "(script: \"s\")"),
        ("scripts/s.tick", "\non tick { log(self.age) }"),
    ]);
    assert_problems(&folder.open(), &[("scripts/s.tick:2", "`self` needs an entity")]);
    folder.write("prefabs/p.ron", "(components: [Script(name: \"s\")])");
    assert_problems(&folder.open(), &[]);
}

#[test]
fn a_broken_script_does_not_make_what_depends_on_it_look_wrong() {
    let folder = Folder::with(&[
        ("scripts/a.tick", "scene wave = 1\nsetting = 2"),
        ("scripts/b.tick", "on tick { wave += 1 }"),
        ("screens/hud.ron", "(widgets: [(text: \"{wave}\")])"),
        ("prefabs/p.ron", "(components: [Script(name: \"a\", rest: 2)])"),
    ]);
    assert_problems(
        &folder.open(),
        &[("scripts/a.tick:1", "expected `var`"), ("scripts/a.tick:2", "a name")],
    );
}

#[test]
fn a_shared_variable_is_declared_once() {
    let folder = Folder::with(&[
        ("project.ron", "(name: \"T\", start: \"main\", values: [(name: \"score\")])"),
        ("scripts/a.tick", "run var lives = 3\nscene var score = 0"),
        ("scripts/b.tick", "run var lives = 3"),
    ]);
    assert_problems(
        &folder.open(),
        &[("scripts/a.tick:2", "in project.ron"), ("scripts/b.tick:1", "in scripts/a.tick")],
    );
}
