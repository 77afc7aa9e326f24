//! The editor, driven by its widgets.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use eframe::egui::{Key, Modifiers, ViewportCommand, ViewportEvent, ViewportId, vec2};
use tickloft_project::Catalog;
use tickloft_shared::schema::Value;

use crate::editor_driver::{User, main_scene, new_project, on_disk};
use crate::{stderr, tickloft};

#[test]
fn a_drag_is_one_step_that_bakes_nothing_and_escape_cancels_it() {
    let (_folder, root) = new_project();
    let mut user = User::opens(&root);
    let player = user.finds_origin() + vec2(320.0, 180.0);
    user.starts_drag(player, player + vec2(50.0, 20.0));
    assert_eq!(user.position(), (370.0, 200.0));
    user.presses(Modifiers::NONE, Key::Escape);
    user.button(player + vec2(50.0, 20.0), false);
    assert_eq!(user.position(), (320.0, 180.0));
    assert_eq!(user.sees("Unsaved edits"), None);

    user.settles();
    user.starts_drag(player, player + vec2(40.0, 0.0));
    std::thread::sleep(std::time::Duration::from_millis(300));
    user.0.run_steps(3);
    assert!(user.sees("Checking…").is_some(), "the bake waits for the drag's end");
    user.button(player + vec2(40.0, 0.0), false);
    user.clicks("Undo");
    assert_eq!((user.position(), user.sees("Unsaved edits")), ((320.0, 180.0), None));
    user.presses(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
    assert_eq!(user.position(), (360.0, 180.0));
}

#[test]
fn entities_are_boxed_nudged_duplicated_snapped_and_deleted() {
    let (_folder, root) = new_project();
    let mut user = User::opens(&root);
    let origin = user.finds_origin();
    user.drags(origin + vec2(150.0, 60.0), origin + vec2(500.0, 130.0));
    user.waits_for("2 entities");
    user.presses(Modifiers::NONE, Key::ArrowRight);
    user.presses(Modifiers::COMMAND, Key::D);
    user.settles();
    user.clicks_at(origin + vec2(320.0, 280.0));
    user.presses(Modifiers::NONE, Key::Delete);
    user.clicks("Snap to grid");
    user.drags(origin + vec2(320.0, 180.0), origin + vec2(349.0, 180.0));
    user.saves();
    let positions: Vec<(f32, f32)> = main_scene(&root).entities.iter().map(|it| it.position.into()).collect();
    assert_eq!(positions, [(352.0, 176.0), (201.0, 100.0), (441.0, 100.0), (217.0, 116.0), (457.0, 116.0)]);
}

#[test]
fn the_inspector_overrides_resets_and_adds_components() {
    let (_folder, root) = new_project();
    let mut user = User::opens(&root);
    user.clicks("player");
    user.enters("Tint", "#ff0000");
    user.enters("Order", "99999");
    user.saves();
    let sprite = main_scene(&root).entities[0].components[0].clone();
    assert_eq!((sprite.name.as_str(), sprite.fields.0.len()), ("Sprite", 2));
    assert_eq!(sprite.fields.get("order"), Some(&Value::Number(32_767.0)), "held to its range");

    user.clicks("Reset Tint");
    user.clicks("Reset Order");
    for section in ["Sprite", "TopDown", "Collider"] {
        user.clicks(section);
    }
    user.clicks("Add component");
    user.enters("Search", "health");
    user.settles();
    user.saves();
    let names: Vec<_> = main_scene(&root).entities[0].components.iter().map(|it| it.name.clone()).collect();
    assert_eq!(names, ["Health"]);
    assert!(user.sees("No problems").is_some());
}

#[test]
fn every_component_has_a_form_and_looking_at_it_changes_nothing() {
    let (_folder, root) = new_project();
    let mut project = on_disk(&root);
    for record in Catalog::default().components().iter().map(|component| component.record) {
        let fields = tickloft_project::values::required(record);
        let components = vec![tickloft_project::document::Component { name: record.name.into(), fields }];
        let entity = tickloft_project::document::Entity {
            name: Some(format!("has {}", record.name)),
            components,
            ..Default::default()
        };
        project.doc.scenes.get_mut("main").unwrap().edit().add(entity);
    }
    project.save().unwrap();
    let mut user = User::opens(&root);
    for record in Catalog::default().components().iter().map(|component| component.record) {
        user.types("Search entities", &format!("has {}", record.name));
        user.clicks(&format!("has {}", record.name));
        user.control(&format!("Remove {}", record.name));
        user.0.check_accessibility();
    }
    user.presses(Modifiers::COMMAND, Key::Comma);
    user.waits_for("Tick rate");
    assert_eq!(user.sees("Unsaved edits"), None);
}

#[test]
fn play_takes_keys_pauses_and_steps_and_stop_leaves_the_document_alone() {
    let (_folder, root) = new_project();
    let mut user = User::opens(&root);
    user.clicks("Play");
    user.waits_for("frames from Play in the editor");
    user.clicks("Budgets");
    user.waits_for("coin: 3 live");
    user.clicks("Running game");
    user.0.key_down(Key::ArrowDown);
    user.waits_for("coin: 2 live");
    user.0.key_up(Key::ArrowDown);

    user.clicks("Pause");
    let tick = |user: &User| user.sees("Tick ").unwrap()[5..].parse::<u64>().unwrap();
    let paused_at = tick(&user);
    user.0.run_steps(10);
    user.clicks("Step");
    assert_eq!(tick(&user), paused_at + 1);

    user.clicks("Stop");
    user.clicks("player");
    assert_eq!((user.position(), user.sees("Unsaved edits")), ((320.0, 180.0), None));
    // This fails if the editor keeps asking to be drawn.
    user.0.remove_cursor();
    user.0.run_steps(60);
    user.0.run();
}

#[test]
fn a_broken_file_opens_with_its_line_is_never_written_and_reloads_once_mended() {
    let (_folder, root) = new_project();
    let path = root.join("scenes/main.ron");
    let good = fs::read_to_string(&path).unwrap();
    let broken = good.replace("position: (200", "positon: (200");
    let line = broken.lines().position(|line| line.contains("positon")).unwrap() + 1;
    fs::write(&path, &broken).unwrap();

    let mut user = User::opens(&root);
    user.waits_for(&format!("scenes/main.ron:{line}"));
    user.waits_for("did you mean `position`?");
    user.clicks("New entity");
    user.waits_for("cannot be edited here");
    user.saves();
    assert_eq!(fs::read_to_string(&path).unwrap(), broken);

    fs::write(&path, good).unwrap();
    user.waits_for("No problems");
    user.waits_for("Viewport");
}

#[test]
fn a_failed_save_keeps_the_edits_and_closing_asks_about_them() {
    let (_folder, root) = new_project();
    let mut user = User::opens(&root);
    user.clicks("New scene…");
    user.enters("Name of the scene", "world/one");
    // A file stands where the scene's folder has to go.
    fs::write(root.join("scenes/world"), "").unwrap();
    user.clicks("Save");
    user.waits_for("The project was not saved");
    user.waits_for("Unsaved edits");

    let sent =
        |user: &User, command| user.0.output().viewport_output[&ViewportId::ROOT].commands.contains(&command);
    user.0.input_mut().viewports.entry(ViewportId::ROOT).or_default().events.push(ViewportEvent::Close);
    user.0.step();
    assert!(sent(&user, ViewportCommand::CancelClose));
    user.waits_for("scenes/world/one.ron");
    user.clicks("Cancel");

    fs::remove_file(root.join("scenes/world")).unwrap();
    user.presses(Modifiers::COMMAND, Key::W);
    user.clicks("Save edits");
    user.waits_for("Create project");
    assert!(on_disk(&root).doc.scenes.contains_key("world/one"));
}

#[test]
fn the_graph_follows_a_desktop_player_by_its_address() {
    struct Running(std::process::Child);
    impl Drop for Running {
        fn drop(&mut self) {
            let _ = (self.0.kill(), self.0.wait());
        }
    }
    let (folder, root) = new_project();
    let mut command = tickloft();
    command.arg("run").arg(&root).arg("--no-window").env("XDG_DATA_HOME", folder.path());
    let mut player = Running(command.stderr(Stdio::piped()).spawn().unwrap());
    let mut said = BufReader::new(player.0.stderr.take().unwrap()).lines().map(Result::unwrap);
    let address = said.find_map(|line| {
        line.split([' ', '`']).find(|word| word.starts_with("127.0.0.1:")).map(str::to_owned)
    });

    let mut user = User::opens(&root);
    user.clicks("Connect to a player…");
    user.enters("Player's address", &address.unwrap());
    user.waits_for("frames from 127.0.0.1:");
    drop(player);
    user.waits_for("waiting for the game");
}

#[test]
fn a_word_that_is_neither_a_command_nor_a_folder_opens_no_window() {
    let output = tickloft().arg("chekc").output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(stderr(&output).contains("neither a command nor a folder"), "{output:?}");
}
