//! Text that overflows, the test languages, and catalogues in the editor.

use std::fs;
use std::sync::Arc;

use tickloft_bake::{Baker, Keep};
use tickloft_sim::{Game, Options};

use crate::editor_driver::{User, new_project, on_disk, rewrite};
use crate::folder::Folder;
use crate::json;

const PROJECT: &str = r#"(
    name: "T", start: "main", view: (320, 180),
    values: [(name: "typed", kind: Letters, count: 4), (name: "page"), (name: "said", kind: Text), (name: "tip", kind: Text, count: 2, index: "page", texts: ["@ok", "@long"])],
)"#;
const STRINGS: &str = "key;en;de\nok;OK;OK\nspeed;Speed;Geschwindigkeit\nsoft;Speed;Geschwin\u{ad}digkeit\n\
    long;So be it;Das ist ein viel zu langer Satz\n";
const MENU: &str = r#"(widgets: [
    (name: "fits", text: "@speed", press: [SetText(value: "said", to: "@speed")]),
    (name: "wraps", text: "@soft", size: (90, 0)),
    (name: "narrow", text: "@speed", size: (90, 0)),
    (name: "later", text: "@long", size: (90, 24), shown: [(value: "page", is: Equal, number: 7)]),
    (name: "line", text: "{said}", size: (90, 24)),
    (name: "tips", text: "{tip}", size: (90, 24)),
    (layout: Column, size: (90, 70), children: [
        (text: "@ok", size: (0, 30)),
        (text: "@long"),
    ]),
    (layout: Column, size: (90, 70), scroll: true, children: [(text: "@ok", size: (0, 30)), (text: "@long")]),
    (group: "card", size: (90, 0)),
    (name: "field", text: "@long", size: (150, 0), kind: TextField(value: "typed", alphabets: [Digits])),
    (text: "Plain"),
])"#;

fn game() -> Folder {
    Folder::with(&[
        ("project.ron", PROJECT),
        ("scenes/main.ron", r#"(screens: ["menu"])"#),
        ("screens/menu.ron", MENU),
        ("screens/card.ron", r#"(widgets: [(children: [(name: "inner", text: "@speed")])])"#),
        ("strings/all.csv", STRINGS),
    ])
}

#[test]
fn check_tries_the_texts_that_a_timeline_gives_a_widget() {
    let timeline = r#"(tracks: [Widget(screen: "menu", on: "word", field: "text", keys: [(at: 0, value: "@ok"), (at: 1, value: "@speed")])])"#;
    let folder = Folder::with(&[
        ("project.ron", PROJECT),
        ("scenes/main.ron", r#"(screens: ["menu"])"#),
        ("screens/menu.ron", r#"(timeline: "t", widgets: [(name: "word", text: "@ok", size: (90, 0))])"#),
        ("timelines/t.ron", timeline),
        ("strings/all.csv", STRINGS),
    ]);
    let problems = json(&folder.run("check . --json", 0))["problems"].to_string();
    assert!(problems.contains("`@speed` overflows the widget `word` in `de`"), "{problems}");
}

#[test]
fn check_names_each_text_that_overflows_with_its_language_widget_and_line() {
    let report = json(&game().run("check . --json", 0));
    let problems = report["problems"].as_array().unwrap();
    let found =
        Vec::from_iter(problems.iter().map(|it| format!("{}:{}: {}", it["file"], it["line"], it["message"])));
    let expected = [
        (4, "`@speed` overflows the widget `narrow` in `de`: a word is wider"),
        (5, "`@long` overflows the widget `later` in `de`: its 3 lines are higher"),
        (6, "`@speed` overflows the widget `line` in `de`"),
        (7, "`@long` overflows the widget `tips` in `de`"),
        (10, "`@long` overflows its widget in `de`: its 3 lines overfill the column"),
        (13, "`@speed` overflows the widget `inner` in `de`"),
        (14, "`@long` overflows the widget `field` in `de`: it is "),
    ];
    let fits = |(found, (line, words)): (&String, (u32, &str))| {
        found.starts_with(&format!("\"screens/menu.ron\":{line}:")) && found.contains(words)
    };
    assert!(found.len() == expected.len() && found.iter().zip(expected).all(fits), "{found:#?}");
}

#[test]
fn the_test_languages_lengthen_and_turn_only_the_texts_that_have_keys() {
    let folder = game();
    let mut baker = Baker::default();
    baker.set_test_languages(true);
    let pack = Arc::new(baker.bake(&on_disk(folder.root()), Keep::Reached).unwrap().pack);
    let widgets = |tag: &str| {
        let mut game =
            Game::new(pack.clone(), Options { language: Some(tag.into()), ..Options::default() }).unwrap();
        game.step_frame(&mut ());
        game.widgets()
    };
    let longer = widgets("en-XA");
    assert_eq!([&longer[0].text, &longer[longer.len() - 1].text], ["[Špééééđ]", "Plain"]);
    let turned = widgets("ar-XB").swap_remove(0).letters;
    let x = |wanted: char| turned.iter().find(|placed| placed.letter.character == wanted).unwrap().at.x;
    assert!(x('d') < x('p') && x('p') < x('S'));
    folder.run("run . --language en-XA --no-window --no-save --mute --frames 1", 0);
    folder.fails("run . --language fr --no-window --no-save --frames 1", "it has en, de");
}

#[test]
fn the_editor_follows_overflows_through_edits_and_bakes_a_test_language_when_one_is_picked() {
    let folder = game();
    let mut user = User::opens(folder.root());
    user.waits_for("7 warnings");
    rewrite(folder.root(), "strings/all.csv", "Das ist ein viel zu langer Satz", "Gut");
    user.waits_for("3 warnings");
    user.clicks("Screen menu");
    user.settles();
    let bakes = user.0.state().bakes_asked();
    user.clicks("Preview language");
    user.clicks("Test: longer");
    user.settles();
    assert_eq!(user.0.state().bakes_asked(), bakes + 1);
    user.waits_for("3 warnings");
}

#[test]
fn a_catalogue_is_translated_in_the_strings_panel_and_keeps_its_comments() {
    let (_folder, root) = new_project();
    let before = "msgid \"\"\nmsgstr \"Plural-Forms: nplurals=2; plural=n!=1;\\n\"\n\n# Short!\n#, fuzzy\nmsgid \"hi\"\nmsgstr \"Alt\"\n\n\
        msgid \"coin\"\nmsgid_plural \"coins\"\nmsgstr[0] \"Münze\"\nmsgstr[1] \"\"\n\n#~ msgid \"old\"\n#~ msgstr \"Weg\"\n";
    fs::create_dir_all(root.join("strings")).unwrap();
    fs::write(root.join("strings/de.po"), before).unwrap();
    let mut user = User::opens(&root);
    user.runs_command("Strings");
    user.enters("de 1", "Hallo");
    user.enters("de 2, form 1", "Münzen");
    user.enters("key 2", "money");
    user.settles();
    user.saves();
    let after = before
        .replace("#, fuzzy\n", "")
        .replace("Alt", "Hallo")
        .replace("1] \"", "1] \"Münzen")
        .replace("\"coin\"", "\"money\"");
    assert_eq!(fs::read_to_string(root.join("strings/de.po")).unwrap(), after);
}
