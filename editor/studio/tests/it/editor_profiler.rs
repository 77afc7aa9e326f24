//! The profiler, time travel and Fit, through the editor's widgets.

use std::fs;
use std::path::Path;

use eframe::egui::{Key, Modifiers};

use crate::cli_driver::{Running, fails_saying};
use crate::editor_driver::{User, new_project, on_disk};
use crate::tickloft;

/// From tick 30 it asks for 40 coins at once, of a pool of 10.
fn overflowing(root: &Path) {
    fs::create_dir_all(root.join("scripts")).unwrap();
    let script =
        "on after 0.5 {\n    spawn(\"coin\", count: 40, radius: 150, arc: 360)\n    log(\"burst\")\n}\n";
    fs::write(root.join("scripts/burst.tick"), script).unwrap();
    fs::write(
        root.join("scenes/main.ron"),
        r#"(version: 1, script: "burst", budgets: (prefabs: {"coin": 10}))"#,
    )
    .unwrap();
    // The template's recording is of the scene that was replaced.
    fs::remove_dir_all(root.join("replays")).unwrap();
}

fn frames(user: &User) -> usize {
    user.sees("Graph of ").and_then(|text| text.split(' ').nth(2)?.parse().ok()).unwrap_or(0)
}

fn lines_show_the_cost_first(user: &mut User) {
    let rows = |user: &User| -> Vec<(String, f64)> {
        let row = |text: &String| {
            let (name, ms) = text.strip_suffix(" ms")?.split_once(" takes ")?;
            Some((name.to_owned(), ms.parse().ok()?))
        };
        user.texts().iter().filter_map(row).collect()
    };
    // The figures settle a moment after the last frame.
    user.0.run_steps(30);
    let shown = rows(user);
    let [groups @ .., (idle, _), (waiting, _)] = &shown[..] else { panic!("{shown:?}") };
    assert!(idle.ends_with("idle systems") && waiting == "Waiting", "{shown:?}");
    assert!(groups.len() > 1 && groups.is_sorted_by(|a, b| a.1 >= b.1), "{shown:?}");
    user.clicks("Sort by Name");
    assert!(rows(user)[..groups.len()].is_sorted_by_key(|(name, _)| name));
    user.clicks(&user.sees("Drawing takes").unwrap());
    user.waits_for("submit takes");
    assert_eq!(user.sees("orbit takes"), None);
}

#[test]
fn a_played_frame_leads_to_its_tick_and_the_run_is_kept_saved_and_compared() {
    let (_folder, root) = new_project();
    overflowing(&root);
    let mut user = User::opens(&root);
    user.clicks("Play");
    user.waits_until("two seconds of frames", |user| frames(user) > 130);
    user.clicks("Stop");
    lines_show_the_cost_first(&mut user);
    user.clicks("Budgets");
    user.waits_for("coin refused 30, first at");
    user.waits_for("scripts/burst.tick:2");
    let tick = user.waits_for("tick 3");
    user.clicks(&tick);
    user.waits_for(&format!("The game at {tick}"));
    user.waits_for("state hash confirms this tick");
    user.clicks("Live coin");
    user.clicks("Live coin 10");
    user.waits_for("Position: ");
    user.enters("Tick shown", "5");
    user.waits_for("The selected entity is gone");

    user.clicks("Keep as a test");
    user.waits_for("Kept the run as replays/");
    fails_saying(tickloft().arg("test").arg(&root), "the pool \"coin\" is full");

    user.runs_command("Save capture");
    user.waits_for("captures/run-1.capture");
    user.runs_command("Export trace");
    user.waits_for("captures/run-1.json");
    let trace: serde_json::Value =
        serde_json::from_slice(&fs::read(root.join("captures/run-1.json")).unwrap()).unwrap();
    assert!(trace["traceEvents"].as_array().unwrap().len() > 130);
    drop(user);

    let mut user = User::opens(&root);
    user.clicks("Captures");
    user.clicks("Open run-1.capture");
    user.waits_for("frames from run-1.capture");
    user.clicks("Play");
    user.waits_for("frames from Play in the editor");
    user.clicks("Compare");
    user.clicks("Compare with");
    user.clicks("run-1.capture");
    user.waits_for("Frame p50: ");
}

#[test]
fn a_click_on_a_hitch_shows_the_game_at_its_tick() {
    let (_folder, root) = new_project();
    let mut user = User::opens(&root);
    user.clicks("Play");
    user.waits_until("some frames", |user| frames(user) > 10);
    // The hitch.
    std::thread::sleep(std::time::Duration::from_millis(100));
    user.0.run_steps(5);
    user.clicks("Stop");
    user.clicks("Hitches");
    let hitch = user.waits_for("Hitch at tick ");
    user.clicks(&hitch);
    let tick = hitch["Hitch at ".len()..].split(':').next().unwrap();
    user.waits_for(&format!("The game at {tick}"));
}

#[test]
fn fit_mends_an_overflow_as_one_edit_and_saving_brings_it_to_the_linked_game() {
    let (_folder, root) = new_project();
    overflowing(&root);
    let (_game, address) = Running::start(tickloft().arg("run").arg(&root).arg("--no-window"));

    let mut user = User::opens(&root);
    user.runs_command("Connect to a player");
    user.enters("Player's address", &address);
    user.waits_until("frames", |user| frames(user) > 60);
    user.waits_for("ping ");
    user.clicks("Budgets");
    user.waits_for("coin refused 30");
    user.waits_for("This scene takes");
    user.clicks("Fit budgets");
    user.waits_for("Most used");
    user.clicks("Cancel");
    assert_eq!(user.number("Capacity of coin"), 10.0);
    user.clicks("Fit budgets");
    user.waits_for("Most used");
    user.clicks("Apply");
    user.waits_for("Fitted ");
    assert_eq!(user.number("Capacity of coin"), 50.0);
    user.presses(Modifiers::COMMAND, Key::Z);
    user.settles();
    assert_eq!(user.number("Capacity of coin"), 10.0);
    user.presses(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
    user.saves();
    assert_eq!(on_disk(&root).doc.scenes["main"].budgets.prefabs["coin"].capacity, 50);
    user.waits_for("coin: 40 live, peak 40 of 50");
    assert_eq!(user.sees("coin refused"), None);
}

#[test]
fn the_graph_follows_a_desktop_player_by_its_address() {
    let (folder, root) = new_project();
    let mut command = tickloft();
    command.arg("run").arg(&root).arg("--no-window").env("XDG_DATA_HOME", folder.path());
    let (player, address) = Running::start(&mut command);

    let mut user = User::opens(&root);
    user.clicks("Connect to a player…");
    user.enters("Player's address", &address);
    user.waits_for("frames from 127.0.0.1:");
    drop(player);
    user.waits_for("waiting for the game");
}
