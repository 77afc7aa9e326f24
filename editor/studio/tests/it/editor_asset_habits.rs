//! The keys and the dragging that work on every kind of asset.

use std::fs;
use std::path::{Path, PathBuf};

use eframe::egui::{Event, Key, Modifiers, Pos2};
use egui_kittest::kittest::Queryable;
use tempfile::TempDir;
use tickloft_project::document::Entity;
use tickloft_shared::schema::Value;

use crate::editor_driver::{User, main_scene, new_project, on_disk};
use crate::games::sample;
use crate::readers::write;
use crate::scene_driver::own_field;

/// What dropping an asset on an empty part of the viewport does.
enum Dropped {
    /// Makes this step of undo.
    Edits(&'static str),
    /// Brings this control or text into sight.
    Shows(&'static str),
}
use Dropped::{Edits, Shows};

/// Each group of the Assets panel, its noun, and what a drop does. The project has one of each, called `zed`.
const KINDS: &[(&str, &str, Dropped)] = &[
    ("Prefabs", "Prefab", Edits("Place zed")),
    ("Scenes", "Scene", Shows("Tab of the scene zed")),
    ("Scripts", "Script", Edits("Place zed")),
    ("Materials", "Material", Shows("Drop the material on the entity")),
    ("Effects", "Effect", Edits("Place zed")),
    ("Timelines", "Timeline", Shows("zed: Timeline")),
    ("Rigs", "Rig", Edits("Place zed")),
    ("Graphs", "Graph", Shows("Drop the graph on the entity")),
    ("Screens", "Screen", Edits("Add the screen zed")),
    ("Sounds", "Sound", Edits("Place zed")),
    ("Frames", "Frame", Edits("Place zed")),
    ("Clips", "Clip", Edits("Place zed")),
    ("Tile sets", "Tile set", Edits("New tile map")),
    ("Atlases", "Atlas", Shows("zed: Atlas")),
    ("Fonts", "Font", Shows("Uses of the font zed")),
    ("String tables", "String table", Shows("Add language")),
    ("Recordings", "Recording", Shows("Run tests")),
    ("Values", "Value", Shows("Uses of the value zed")),
    ("Tags", "Tag", Shows("Drop the tag on the entity")),
    ("Signals", "Signal", Shows("Uses of the signal zed")),
];

fn project_with_one_of_each() -> (TempDir, PathBuf) {
    let (folder, root) = new_project();
    let atlas = r#"(images: ["assets/zed.png"], clips: [(name: "zed", frames: ["builtin/disc"])])"#;
    for (path, text) in [
        ("project.ron", r#"(name: "G", start: "main", values: [(name: "score"), (name: "zed")])"#),
        ("prefabs/zed.ron", "()"),
        ("prefabs/other.ron", r#"(tags: ["zed"], rules: [(on: Start, then: [Signal(signal: "zed")])])"#),
        ("scenes/zed.ron", "()"),
        ("scripts/zed.tick", ""),
        ("materials/zed.wgsl", "fn shade(pixel: Pixel) -> Color { return pixel.color; }"),
        ("effects/zed.ron", "()"),
        ("timelines/zed.ron", "()"),
        ("rigs/zed.ron", r#"(bones: [(name: "root")])"#),
        ("graphs/zed.ron", "()"),
        ("screens/zed.ron", "()"),
        ("atlases/zed.ron", atlas),
        ("tilesets/zed.ron", r#"(image: "assets/zed.png")"#),
        ("strings/zed.csv", "key,en\n"),
        ("assets/zed.png", ""),
    ] {
        write(&root, path, text.as_bytes());
    }
    image::RgbaImage::from_pixel(16, 16, [255; 4].into()).save(root.join("assets/zed.png")).unwrap();
    write(&root, "sounds/zed.wav", &fs::read(sample("showcase").join("sounds/click.wav")).unwrap());
    write(&root, "assets/fonts/zed.ttf", &fs::read(sample("towers").join("assets/fonts/acorn.ttf")).unwrap());
    fs::rename(root.join("replays/coins.replay"), root.join("replays/zed.replay")).unwrap();
    (folder, root)
}

fn has(user: &User, name: &str) -> bool {
    user.0.query_all_by_label(name).next().is_some()
}

/// Searches for an asset, so that its line is in sight, and drags it.
fn drags_asset(user: &mut User, noun: &str, to: Pos2) {
    user.types("Search assets", &format!("zed {noun}"));
    let line = user.control(&format!("{noun} zed")).rect().center();
    user.drags(line, to);
    user.settles();
}

fn undoes(user: &mut User) {
    user.clicks("Undo");
    user.settles();
}

#[test]
fn f2_and_delete_work_on_every_kind_of_asset() {
    let (_folder, root) = project_with_one_of_each();
    let mut user = User::opens(&root);
    user.waits_for("Prefab zed");
    let before = user.texts();
    user.clicks("Kind of asset");
    let kinds = user.texts().into_iter().skip_while(|text| text != "Every kind").skip(1);
    let untried = kinds.filter(|kind| KINDS.iter().all(|it| it.0 != kind) && !before.contains(kind));
    assert_eq!(Vec::from_iter(untried), [""; 0]);
    user.clicks("Every kind");

    user.types("Search assets", "zed");
    for (_, noun, _) in KINDS {
        let [old, new] = ["zed", "zed2"].map(|name| format!("{noun} {name}"));
        user.clicks(&old);
        user.presses(Modifiers::NONE, Key::F2);
        user.0.event(Event::Text("zed2".into()));
        user.presses(Modifiers::NONE, Key::Enter);
        user.waits_until(&new, |user| has(user, &new) && !has(user, &old));
        user.presses(Modifiers::NONE, Key::Delete);
        if ["Tag", "Signal"].contains(noun) {
            user.waits_for("It exists for as long as anything names it");
            user.clicks("Close");
        } else {
            user.waits_until(&format!("the end of {new}"), |user| !has(user, &new));
        }
    }
    user.saves();
    assert_eq!(on_disk(&root).assets().iter().find(|(_, asset)| asset.name.starts_with("zed")), None);
}

#[test]
fn every_kind_of_asset_can_be_dropped_on_the_viewport() {
    let (_folder, root) = project_with_one_of_each();
    let mut user = User::opens(&root);
    for (_, noun, dropped) in KINDS {
        user.runs_command("main");
        user.settles();
        let empty = user.control("Viewport").rect().lerp_inside([0.8, 0.3]);
        drags_asset(&mut user, noun, empty);
        match dropped {
            Edits(step) => {
                user.waits_for("No problems");
                user.runs_command("History");
                assert!(has(&user, step), "{noun}: {:#?}", user.texts());
                undoes(&mut user);
            }
            Shows(text) => assert!(user.sees(text).is_some(), "{noun}: {:#?}", user.texts()),
        }
        user.presses(Modifiers::NONE, Key::Escape);
        assert!(!user.0.state().has_unsaved_edits(), "{noun}");
    }
}

fn player(root: &Path) -> Entity {
    Entity::clone(&main_scene(root).entities[0])
}

#[test]
fn an_asset_is_dropped_on_an_entity_a_field_a_script_and_a_screen() {
    let (_folder, root) = project_with_one_of_each();
    let mut user = User::opens(&root);
    let middle = |user: &User, name| user.control(name).rect().center();
    // The player stands in the middle of the view.
    let on_player = middle(&user, "Viewport");
    ["Material", "Timeline"].into_iter().for_each(|noun| drags_asset(&mut user, noun, on_player));
    user.waits_for("No problems");
    for (noun, target) in
        [("Script", "player"), ("Frame", "Frame"), ("Tag", "More tags"), ("Effect", "Transform")]
    {
        let to = middle(&user, target);
        drags_asset(&mut user, noun, to);
    }
    user.saves();
    let (entity, zed) = (player(&root), Some(Value::Text("zed".into())));
    for (component, field) in
        [("Material", "name"), ("Script", "name"), ("Sprite", "frame"), ("Emitter", "effect")]
    {
        assert_eq!(own_field(&entity, component, field), zed, "{component}");
    }
    assert_eq!((entity.tags, entity.rules.len()), (vec!["zed".to_owned()], 1));

    user.types("Search assets", "zed");
    user.clicks("Script zed");
    let text = middle(&user, "Text of zed");
    drags_asset(&mut user, "Sound", text);
    user.types("Search assets", "zed screen");
    user.clicks("Screen zed");
    user.saves();
    assert_eq!(fs::read_to_string(root.join("scripts/zed.tick")).unwrap(), "\"zed\"");
    // A name alone is no script, and the viewport waits for a project with no errors.
    undoes(&mut user);
    user.clicks("Screen zed");
    user.settles();
    let screen = middle(&user, "Viewport");
    drags_asset(&mut user, "Frame", screen);
    user.saves();
    assert_eq!(on_disk(&root).doc.screens["zed"].widgets[0].fields.get("icon").cloned(), zed);
}

#[test]
fn names_are_listed_by_their_numbers_and_a_duplicate_takes_the_next_and_opens() {
    let (_folder, root) = new_project();
    ["cave10", "cave2", "Cave3", "cave1"]
        .iter()
        .for_each(|name| write(&root, &format!("scenes/{name}.ron"), b"()"));
    let mut user = User::opens(&root);
    let caves = |user: &User, start: &str| {
        let names =
            user.texts().into_iter().filter_map(|text| Some(text.strip_prefix(start)?.to_lowercase()));
        Vec::from_iter(names.filter(|name| name.starts_with("cave"))).join(" ")
    };
    let in_order = "cave1 cave2 cave3 cave10";
    assert_eq!(caves(&user, "Scene "), in_order);
    user.clicks("Open scene");
    assert_eq!(caves(&user, ""), in_order);
    user.presses(Modifiers::NONE, Key::Escape);
    user.presses(Modifiers::COMMAND, Key::P);
    user.types("Find a command", "cave");
    assert_eq!(caves(&user, ""), in_order);
    user.presses(Modifiers::NONE, Key::Escape);

    user.clicks("Scene Cave3");
    user.presses(Modifiers::NONE, Key::ArrowDown);
    user.presses(Modifiers::COMMAND, Key::D);
    user.clicks("Duplicate");
    user.settles();
    user.control("Tab of the scene cave11");
    user.waits_for("cave11: Scene");
    user.uses_context_menu("Prefab coin", "Duplicate…");
    user.clicks("Duplicate");
    user.control("Tab of the prefab coin_2");
}
