//! Making, finding, renaming and deleting assets, and the project's settings, through the editor's widgets.

use std::fs;

use eframe::egui::{Key, Modifiers};

use crate::editor_driver::{User, main_scene, new_project, on_disk};

/// Through the command palette.
#[track_caller]
pub fn command(user: &mut User, name: &str) {
    user.presses(Modifiers::COMMAND, Key::P);
    user.enters("Find a command", name);
}

#[track_caller]
pub fn context_menu(user: &mut User, asset: &str, item: &str) {
    user.control(asset).click_secondary();
    user.0.run_steps(3);
    user.clicks(item);
}

#[test]
fn every_kind_of_file_is_made_without_a_text_editor() {
    let (_folder, root) = new_project();
    let mut user = User::opens(&root);
    for noun in ["scene", "prefab", "effect", "screen", "sound", "atlas", "string table"] {
        command(&mut user, &format!("New {noun}"));
        user.enters(&format!("Name of the {noun}"), "fresh");
        user.settles();
    }
    user.clicks("Add row");
    user.enters("key 1", "hello");
    user.enters("en 1", "Hello, you");
    user.clicks("Add language");
    user.enters("Language tag", "pt_br");
    user.enters("pt-BR 1", "Olá");
    assert!(!root.join("sounds").exists(), "nothing is written before the save");
    user.settles();
    user.saves();

    let project = on_disk(&root);
    let fresh = project.assets().into_iter().filter(|(_, asset)| asset.name == "fresh");
    assert_eq!((fresh.count(), project.check()), (7, vec![]));
    assert_eq!(
        fs::read_to_string(root.join("strings/fresh.csv")).unwrap(),
        "key,en,pt-BR\nhello,\"Hello, you\",Olá\n"
    );
    let sound = project.sound("sounds/fresh.wav").unwrap();
    let mut cursor = sound.start();
    assert!(std::iter::from_fn(|| sound.read(&mut cursor)).any(|[left, _]| left > 4000), "it can be heard");
    user.clicks("Hear fresh");
    user.control("Silence fresh");
}

#[test]
fn a_rename_is_followed_everywhere_and_a_delete_says_what_would_break() {
    let (_folder, root) = new_project();
    let mut user = User::opens(&root);
    context_menu(&mut user, "Prefab coin", "Rename…");
    user.waits_for("3 references will follow");
    user.types("Name of the prefab", "Player");
    user.waits_for("Another prefab has this name");
    user.enters("Name of the prefab", "loot/gem");
    user.settles();
    user.saves();
    user.waits_for("No problems");
    assert!(!root.join("prefabs/coin.ron").exists());
    assert_eq!(main_scene(&root).entities[1].prefab.as_deref(), Some("loot/gem"));

    context_menu(&mut user, "Prefab loot/gem", "Where is this used?");
    user.clicks("scenes/main.ron");
    user.presses(Modifiers::NONE, Key::Delete);
    user.saves();
    assert_eq!(main_scene(&root).entities.len(), 1, "the line selected every instance");

    context_menu(&mut user, "Prefab player", "Where is this used?");
    user.clicks("scenes/main.ron");
    assert_eq!(user.position(), (320.0, 180.0));

    context_menu(&mut user, "Effect sparkle", "Delete from the project");
    user.waits_for("That would break 1 place");
    user.control("prefabs/loot/gem.ron");
    user.clicks("Delete anyway");
    user.waits_for("1 error");
    command(&mut user, "History");
    user.control("Rename coin to loot/gem");
    user.clicks("Before these edits");
    user.waits_for("Prefab coin");
    user.waits_for("No problems");
}

#[test]
fn the_settings_page_sets_the_view_the_input_map_the_layers_and_the_app() {
    let (folder, root) = new_project();
    let icon = folder.path().join("drawn.png");
    image::RgbaImage::from_pixel(64, 64, [200, 30, 30, 255].into()).save(&icon).unwrap();
    let mut user = User::opens(&root);
    user.presses(Modifiers::COMMAND, Key::Comma);
    user.enters("View x", "200");

    user.clicks("Input");
    user.clicks("Unbind Z from jump");
    user.clicks("Bind to jump buttons");
    user.presses(Modifiers::NONE, Key::G);
    user.clicks("Layers");
    user.clicks("Add collision layer");
    user.enters("Name of the collision layer", "wall");
    user.clicks("More for collision layer pickup");
    user.clicks("Rename…");
    user.enters("Name of the collision layer", "loot");
    user.clicks("More for collision layer enemy");
    user.clicks("Remove");
    user.clicks("Android app");
    user.types("Icon file", &icon.to_string_lossy());
    user.clicks("Use this image");
    user.settles();
    user.saves();

    let (project, text) = (on_disk(&root), fs::read_to_string(root.join("project.ron")).unwrap());
    assert!(
        text.contains("[Space, PadSouth, G]") && text.contains(r#"["player", "loot", "wall"]"#),
        "{text}"
    );
    assert_eq!(project.app().orientation, tickloft_project::document::Orientation::Portrait);
    assert_eq!((project.app().icon, project.check()), (Some(root.join("icon.png")), vec![]));
}

#[test]
fn the_layout_is_remembered_and_a_damaged_record_of_it_is_passed_over() {
    let (folder, root) = new_project();
    let open = || User::opens_with_config(&root, Some(folder.path().join("config")));
    let place = |user: &User| user.control("Console").rect().center();
    let mut user = open();
    let (first, target) =
        (place(&user), user.control("Hierarchy").rect().right_center() + [20.0, 0.0].into());
    user.drags(first, target);
    user.0.run_steps(30);
    let moved = place(&user);
    assert!(moved.distance(first) > 200.0 && place(&open()).distance(moved) < 2.0);

    fs::write(folder.path().join("config/layout.json"), r#"{"dock": {"kind": "tabs", "children": [7]}}"#)
        .unwrap();
    assert_eq!(place(&open()), first);
}
