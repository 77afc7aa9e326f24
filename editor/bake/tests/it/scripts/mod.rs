//! Scripts in a project: their files, their settings, and what they bring into the pack.

mod docs;
mod errors;
mod services;
mod sheets;
mod soup;

use std::sync::Arc;

use tickloft_bake::{BakeExt, Baker, Keep};
use tickloft_project::document::{Component, File, Script};
use tickloft_shared::Color;
use tickloft_shared::ids::RefKind;
use tickloft_shared::schema::{Type, Value};

use crate::{Folder, assert_problems, bake};

pub const BOSS: &str = r#"use lib
enum Mood { Calm, Wild }
// Seconds between
// two volleys.
setting rest = 0.4
setting shot: prefab = "bullet" // What it fires.
setting mood = Wild
setting tint = #ff8800
var hits = 0
table waves(size: number) { 1 }
fn volley(what: prefab, temper: Mood) { spawn(what) }
state calm { }
"#;

pub fn folder(more: &[(&str, &str)]) -> Folder {
    let lib = "// Rings.\nfn ring(times = 1) { }\nconst UNUSED: prefab = \"rock\"\nrun var lives = 3";
    let files = [
        ("scripts/boss.tick", BOSS),
        ("scripts/lib.tick", lib),
        ("prefabs/bullet.ron", "()"),
        ("prefabs/rock.ron", "()"),
    ];
    Folder::with(&[&files, more].concat())
}

#[test]
fn a_script_is_saved_exactly_as_it_stands_mistakes_and_all() {
    let folder = folder(&[("scripts/old.tick", "\u{feff}var x = 1\r\n")]);
    let mut project = folder.open();
    project.doc.scripts.get_mut("old").unwrap().edit().text += "on tick {\r\n";
    project.doc.scripts.insert("foes/new".into(), File::new(Script { text: "var".into() }));
    assert_eq!(project.save().unwrap(), ["scripts/foes/new.tick", "scripts/old.tick"]);
    assert_eq!(folder.read("scripts/old.tick"), "\u{feff}var x = 1\r\non tick {\r\n");
}

#[test]
fn settings_are_listed_with_their_types_defaults_and_comments() {
    let scripts = folder(&[]).open().scripts();
    let [rest, shot, mood, tint] = scripts.settings("boss") else { panic!("{:?}", scripts.settings("boss")) };
    assert_eq!(
        (&*rest.name, &*rest.doc, &rest.default),
        ("rest", "Seconds between two volleys.", &Value::Number(0.4))
    );
    assert_eq!((&*shot.doc, shot.default.as_text()), ("What it fires.", Some("bullet")));
    assert!(matches!(shot.ty, Type::Optional(Type::Ref(RefKind::Prefab))));
    assert!(
        matches!((mood.ty, &mood.default), (Type::Choice(it), Value::Variant(name, _)) if it.variants.len() == 2 && name == "Wild")
    );
    assert_eq!((&*tint.doc, &tint.default), ("", &Value::Color(Color::rgb(0xff8800))));
}

#[test]
fn settings_are_checked_against_the_script() {
    let prefab = "(components: [Script(\nname: \"boss\",\nrset: 1,\nshot: \"rokc\",\nmood: Wlid,\ntint: 3,\nhits: 1)])";
    assert_problems(
        &folder(&[("prefabs/p.ron", prefab), ("scenes/main.ron", "(script: \"bos\")")]).open(),
        &[
            ("prefabs/p.ron:3", "did you mean `rest`?"),
            ("prefabs/p.ron:4", "did you mean `rock`?"),
            ("prefabs/p.ron:5", "did you mean `Wild`?"),
            ("prefabs/p.ron:6", "must be a colour"),
            ("prefabs/p.ron:7", "has no setting `hits`"),
            ("scenes/main.ron:1", "did you mean `boss`?"),
        ],
    );
}

#[test]
fn an_edited_setting_is_written_beside_the_scripts_name() {
    let folder = folder(&[("prefabs/p.ron", "(components: [Script(name: \"boss\", mood: Calm)]) // mine")]);
    let mut project = folder.open();
    let script = &mut project.doc.prefabs.get_mut("p").unwrap().edit().components[0];
    *script = Component::with(script.clone(), "tint", Value::Color(Color::BLACK)).with("shot", Value::None);
    project.save().unwrap();
    let expected =
        "(components: [Script(name: \"boss\", mood: Calm, tint: \"#000000\", shot: None)]) // mine";
    assert_eq!(folder.read("prefabs/p.ron"), expected);
    assert_eq!(folder.open().doc.prefabs, project.doc.prefabs);
}

#[test]
fn a_scene_gets_what_its_scripts_can_name_and_no_more() {
    let stage = "use lib\nconst DEBUG = false\non start { open(\"menu\"); if DEBUG { spawn(\"rock\") }; spawn(\"p\") }";
    let folder = folder(&[
        ("scripts/stage.tick", stage),
        ("scripts/idle.tick", "scene var spare: prefab = \"rock\"\non tick { spawn(spare) }"),
        ("screens/menu.ron", "(widgets: [(text: \"{lives}\")])"),
        ("prefabs/p.ron", "(components: [Script(name: \"boss\")])"),
        ("scenes/main.ron", "(script: \"stage\")"),
        ("scenes/other.ron", "()"),
    ]);
    let pools = |scene| {
        let rows = folder.open().budgets(scene).into_iter();
        rows.filter(|row| row.kind == tickloft_bake::PoolKind::Prefab).map(|row| row.name).collect::<Vec<_>>()
    };
    assert_eq!((pools("main"), pools("other")), (vec!["bullet".to_owned(), "p".to_owned()], vec![]));
    let (exported, whole) = (folder.bake(Keep::Reached).pack, folder.bake(Keep::Everything).pack);
    let names: Vec<_> = exported.scripts.programs.iter().map(|program| program.name.as_str()).collect();
    assert_eq!((names, exported.art.ui.screens.len()), (vec!["boss", "stage"], 1));
    assert_eq!(exported.scripts.programs, whole.scripts.programs[..2]);
    assert_eq!(exported.scripts.globals, whole.scripts.globals);
}

#[test]
fn shared_variables_keep_their_order_wherever_they_are_declared() {
    let values = |a, b| {
        let baked = Folder::with(&[("scripts/a.tick", a), ("scripts/b.tick", b)]).bake(Keep::Reached);
        baked.pack.settings().values.clone()
    };
    let first = values("save var best = 1\nrun var armed = true", "scene var wave = 2");
    assert_eq!(first, values("scene var wave = 2", "run var armed = true\nsave var best = 1"));
    assert_eq!(first.iter().map(|value| value.start_of(0)).collect::<Vec<_>>(), [1.0, 1.0, 2.0]);
}

#[test]
fn scripts_are_compiled_again_only_when_they_change() {
    let folder = folder(&[]);
    let mut project = folder.open();
    let (before, pack) = (project.scripts(), bake(&project, Keep::Everything).pack);
    project.doc.prefabs.insert("more".into(), File::default());
    Baker::default().check(&project.clone());
    assert!(Arc::ptr_eq(&before, &project.scripts()));
    project.doc.scripts.get_mut("lib").unwrap().edit().text += "\non tick { lives += 1 }";
    assert_ne!(bake(&project, Keep::Everything).pack.scripts, pack.scripts);
}

#[test]
fn a_scene_whose_scripts_need_too_much_memory_names_the_script() {
    let folder = Folder::with(&[
        ("scripts/big.tick", "var all = [0; 4000]"),
        ("prefabs/p.ron", "(components: [Script(name: \"big\")])"),
        ("scenes/main.ron", "(budgets: (prefabs: {\"p\": 10000}))"),
    ]);
    assert_problems(&folder.open(), &[("scenes/main.ron:1", "what runs `big`")]);
}

#[test]
fn every_name_of_the_project_is_listed_with_its_span() {
    let text =
        "use lib\non touch \"foe\" | \"rock\" { spawn(\"bullet\"); log(\"{lives} {count(\"foe\")}\") }";
    let scripts = folder(&[("scripts/s.tick", text)]).open().scripts();
    let own = scripts.mentions().iter().filter(|it| it.script == "s");
    let found: Vec<_> = own.map(|it| (it.kind, &text[it.span.clone()], it.line)).collect();
    use RefKind::*;
    let expected = [
        (Script, "lib", 1),
        (Tag, "foe", 2),
        (Tag, "rock", 2),
        (Prefab, "bullet", 2),
        (Value, "lives", 2),
        (Tag, "foe", 2),
    ];
    assert_eq!(found, expected);
}

#[test]
fn what_cannot_be_saved_by_name_is_reported_and_a_key_or_a_former_name_must_be_distinct() {
    let nameless = "table t(cost: number) {\n1\n1\n}\n";
    for (script, said, is_error) in [
        (format!("{nameless}save var last = t[0]"), "`last` is saved by place", false),
        (
            format!("{nameless}save var owned = [0; 2]\non start {{ owned[t[1]] = 1 }}"),
            "the rows of `t` have no names",
            false,
        ),
        (
            "enum A { X }\nenum B { Y }\nsave var both = [0]\non start { both[A.X] = both[B.Y] }".into(),
            "index it",
            false,
        ),
        (nameless.replace("cost", "key cost"), "does not tell the rows of `t` apart", true),
        ("table t(key a: number, key b: number) { 1, 2 }".into(), "a table has one key", true),
        ("enum A { X, Y was X }".into(), "saves would know two of these as `X`", true),
        (
            "table t(name: text) {\n\"a\"\n\"b\" was \"a\"\n}".into(),
            "saves would know two of these as `a`",
            true,
        ),
        ("enum A { X was (1, 2) }".into(), "the name that it had", true),
        (format!("{nameless}run var last = t[0]\ntable u(key: number) {{ 1 }}"), "", false),
    ] {
        let folder = Folder::with(&[("scripts/s.tick", &script), ("scenes/main.ron", r#"(script: "s")"#)]);
        let problems = tickloft_bake::Baker::default().check(&folder.open());
        let found: Vec<_> =
            problems.iter().map(|it| (it.to_string().contains(said), it.is_error())).collect();
        assert_eq!(
            found,
            Vec::from_iter((!said.is_empty()).then_some((true, is_error))),
            "{script}: {problems:?}"
        );
    }
}
