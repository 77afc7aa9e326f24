//! Undoing any run of edits restores the files byte for byte. The edits are a user's, made at random in the
//! whole editor, so that no way of changing a project can pass the history by.

use std::fs;
use std::path::{Path, PathBuf};

use eframe::egui::{Event, Key, Modifiers, Pos2, Role, vec2};
use egui_kittest::kittest::NodeT;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::editor_driver::{User, new_project, rewrite};
use crate::folder::{Files, contents};
use crate::games::sample;
use crate::readers::write;

/// A dialog that one of these opens is answered with Enter.
const COMMANDS: &[&str] = &[
    "New entity",
    "Duplicate",
    "Delete",
    "Group",
    "Take from parent",
    "Make prefab…",
    "Edit prefab",
    "Close tab",
    "Apply overrides",
    "Revert overrides",
    "Unpack prefab",
    "Align left edges",
    "Space evenly across",
    "Mirror left and right",
    "Select all",
    "Move tool",
    "Rotate tool",
    "Scale tool",
    "Shape tool",
    "New scene…",
    "New prefab…",
    "New effect…",
    "New screen…",
    "New script…",
    "New sound…",
    "New atlas…",
    "New string table…",
    "New tile map",
    "New tile set…",
    "Undo",
    "Redo",
];
const ASSETS: &[&str] = &[
    "Prefab coin",
    "Prefab player",
    "Scene main",
    "Effect sparkle",
    "Script clock",
    "Sound beep",
    "String table words",
    "Screen hud",
    "Tile set ground",
    "Atlas main",
];

#[derive(Clone, Debug)]
enum Move {
    Command(&'static str),
    /// An asset, and an item of its menu.
    Asset(&'static str, &'static str),
    /// Selects a line of the hierarchy and a tool, and drags in the viewport: that moves, turns, scales or paints.
    Drag(&'static str, Index, [(f32, f32); 2]),
    /// Opens an asset or the settings, and changes one of the fields that are then in sight.
    Field(&'static str, Index, u8),
    Save,
}

fn moves() -> impl Strategy<Value = Move> {
    let point = || (-60f32..60.0, -60f32..60.0);
    let subjects = [ASSETS, &["player", "coin", "walls", "Project settings"]].concat();
    prop_oneof![
        4 => select(COMMANDS).prop_map(Move::Command),
        2 => (select(ASSETS), select(&["Rename…", "Duplicate…", "Delete from the project"][..]))
            .prop_map(|(asset, item)| Move::Asset(asset, item)),
        3 => (select(&["player", "walls"][..]), any::<Index>(), [point(), point()])
            .prop_map(|(line, tool, path)| Move::Drag(line, tool, path)),
        4 => (select(subjects), any::<Index>(), 1..200u8).prop_map(|(it, field, number)| Move::Field(it, field, number)),
        2 => Just(Move::Save),
    ]
}

/// The empty template with one of everything, in the hand-written ways that a save must not disturb.
fn furnish(root: &Path) {
    let wav = fs::read(sample("showcase").join("sounds/click.wav")).unwrap();
    let files: [(&str, &[u8]); 6] = [
        ("scripts/clock.tick", b"// Counts.\r\non every 1 { score += 1; spawn(\"coin\") }\r\n"),
        ("strings/words.csv", "\u{feff}key;en\r\nhello;\"Score {score}\"\r\n".as_bytes()),
        ("sounds/beep.wav", &wav),
        ("screens/hud.ron", b"/* HUD */ (widgets: [ (text: \"@hello\") , ])"),
        ("tilesets/ground.ron", b"(\n\timage: \"assets/ground.png\", // Four tiles.\n)\n"),
        ("atlases/main.ron", b"(images: [\"assets/ground.png\"])"),
    ];
    for (path, bytes) in files.into_iter().chain([("assets/ground.png", &[][..])]) {
        write(root, path, bytes);
    }
    image::RgbaImage::from_pixel(32, 32, [90, 60, 30, 255].into())
        .save(root.join("assets/ground.png"))
        .unwrap();
    let map = "tile_maps: [(name: \"walls\", tile_set: \"ground\", offset: (256, 128), rows: [\"0 1 2 3\", \"3 2 1 0\"])],";
    rewrite(root, "scenes/main.ron", "entities: [", &format!("{map}\n    entities: ["));
}

/// Without the editor's own hidden notes.
fn files(folder: &Path) -> Files {
    let mut files = contents(folder);
    files.retain(|path, _| !path.starts_with(".tickloft"));
    files
}

fn has(user: &User, name: &str) -> bool {
    user.0.root().children_recursive().any(|node| {
        let node = node.accesskit_node();
        node.role() != Role::Label && !node.is_disabled() && node.label().as_deref() == Some(name)
    })
}

fn click_if_there(user: &mut User, name: &str) -> bool {
    has(user, name) && {
        user.clicks(name);
        true
    }
}

fn play(user: &mut User, one: &Move) {
    match *one {
        // The palette would take another command for one that cannot be used now.
        Move::Command(name) => {
            user.presses(Modifiers::COMMAND, Key::P);
            user.types("Find a command", name);
            let listed =
                user.0.root().children_recursive().filter(|it| it.accesskit_node().role() == Role::Dialog);
            let listed = listed
                .flat_map(|it| it.children_recursive())
                .any(|it| it.accesskit_node().label().as_deref() == Some(name));
            user.presses(Modifiers::NONE, if listed { Key::Enter } else { Key::Escape });
            if name.ends_with('…') {
                user.presses(Modifiers::NONE, Key::Enter);
            }
        }
        Move::Asset(asset, item) if click_if_there(user, asset) => {
            user.uses_context_menu(asset, item);
            if item.ends_with('…') {
                user.0.event(Event::Text("other".into()));
                user.0.run_steps(2);
                user.presses(Modifiers::NONE, Key::Enter);
            }
            click_if_there(user, "Delete anyway");
        }
        Move::Drag(line, tool, path)
            if click_if_there(user, "Scene main") && click_if_there(user, line) && has(user, "Viewport") =>
        {
            // The keys of the tools: those of entities, and those of tiles.
            let tools = [Key::W, Key::E, Key::R, Key::T, Key::B, Key::F, Key::N];
            click_if_there(user, "Frame selection");
            user.presses(Modifiers::NONE, *tool.get(&tools));
            let center = user.control("Viewport").rect().center();
            let [from, to]: [Pos2; 2] = path.map(|(x, y)| center + vec2(x, y));
            user.drags(from, to);
        }
        Move::Field(subject, field, number) => {
            if !click_if_there(user, subject) {
                user.runs_command("Project settings");
            }
            let is_field = |node: &egui_kittest::Node| {
                let node = node.accesskit_node();
                matches!(
                    node.role(),
                    Role::SpinButton | Role::TextInput | Role::MultilineTextInput | Role::CheckBox
                ) && node.label().is_some_and(|name| !name.starts_with("Search"))
            };
            let fields: Vec<_> = user.0.root().children_recursive().filter(is_field).collect();
            if !fields.is_empty() {
                field.get(&fields).focus();
                user.0.run_steps(3);
                user.0.event(Event::Text(number.to_string()));
                user.presses(Modifiers::NONE, Key::Enter);
            }
        }
        Move::Save => user.presses(Modifiers::COMMAND, Key::S),
        Move::Asset(..) | Move::Drag(..) => {}
    }
    user.presses(Modifiers::NONE, Key::Escape);
    user.waits_until("the check's end", |user| user.sees("Checking…").is_none());
}

/// A run takes a while, so there are two, always the same. `PROPTEST_CASES` asks for more, and for new ones.
fn config() -> ProptestConfig {
    let open = ProptestConfig { max_shrink_iters: 0, failure_persistence: None, ..ProptestConfig::default() };
    match std::env::var_os("PROPTEST_CASES") {
        Some(_) => open,
        None => ProptestConfig { cases: 2, rng_seed: proptest::test_runner::RngSeed::Fixed(6), ..open },
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn undoing_any_run_of_edits_restores_the_files_and_redoing_it_the_edits(run in prop::collection::vec(moves(), 30)) {
        let (_folder, root) = new_project();
        furnish(&root);
        let (before, mut user) = (files(&root), User::opens(&root));
        prop_assert!(user.sees("No problems").is_some(), "{:#?}", user.texts());
        run.iter().for_each(|one| play(&mut user, one));
        play(&mut user, &Move::Command("New scene…"));
        user.saves();
        let edited = files(&root);
        prop_assert!(edited != before);
        for (direction, expected) in [("Undo", &before), ("Redo", &edited)] {
            while has(&user, direction) {
                user.control(direction).click_accesskit();
                user.0.run_steps(2);
            }
            user.saves();
            let now = files(&root);
            let differs = |path: &&PathBuf| now.get(*path) != expected.get(*path);
            prop_assert_eq!(now.keys().chain(expected.keys()).find(differs), None, "after {}", direction);
        }
    }
}
