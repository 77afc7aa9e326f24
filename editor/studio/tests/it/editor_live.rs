//! Beginning Play somewhere else, changing the game in Live, and following a game in a window.

use std::fs;

use eframe::egui::{Key, Modifiers, vec2};
use tickloft::Setup;

use crate::cli_driver::{assert_holds, json, succeeds};
use crate::editor_driver::{User, new_project, on_disk, rewrite};
use crate::readers::write;
use crate::tickloft;

/// Pauses, and keeps the run once the editor has all of it.
fn keeps_the_run(user: &mut User) {
    user.clicks("Pause");
    user.waits_until("rest", |user| !user.0.ctx.has_requested_repaint());
    user.runs_command("Keep as a test");
    user.waits_for("Kept the run as replays/");
}

#[test]
fn play_from_the_cursor_and_from_a_save_and_edits_in_live_all_replay() {
    let (_folder, root) = new_project();
    rewrite(&root, "project.ron", "kind: Whole)", r#"kind: Whole), (name: "best", scope: Save)"#);
    let mut user = User::opens(&root);
    let origin = user.finds_origin();
    user.0.hover_at(origin + vec2(100.0, 250.0));
    user.0.run_steps(2);
    user.presses(Modifiers::COMMAND | Modifiers::SHIFT, Key::F5);
    user.waits_for("Running game");
    user.clicks("Live");
    user.clicks("Live player");
    let start = user.sees("Position: ").unwrap();
    let [x, y] = ["x", "y"].map(|axis| user.number(&format!("Set position {axis}")));
    assert!((x - 100.0).abs() <= 1.0 && (y - 250.0).abs() <= 1.0, "{start}");

    user.enters("Search values and entities", "best");
    assert_eq!(user.sees("score: "), None);
    user.enters("Set best", "41");
    user.enters("Search values and entities", " ");
    user.clicks("Unfold TopDown");
    user.enters("Set TopDown.speed", "50");
    user.0.key_down(Key::ArrowDown);
    user.waits_for("Velocity: 0, 50 px/s");
    user.0.key_up(Key::ArrowDown);
    user.runs_command("Keep as a save");
    keeps_the_run(&mut user);
    let replay = |name: &str| {
        let text = root.join("as-text.replay");
        let result =
            json(&succeeds(tickloft().arg("replay").arg(&root).args([name, "--json", "--text"]).arg(&text)));
        assert!(result["hashes"].as_u64() > Some(0), "{result}");
        (result["tweaks"].as_u64().unwrap(), fs::read_to_string(text).unwrap())
    };
    let (tweaks, text) = replay("main-1");
    assert_eq!(tweaks, 3, "{text}");
    assert_holds(&text, "set TopDown.speed of player to 50");
    user.clicks("Restart scene");
    user.clicks("Live player");
    user.waits_for(&start);

    let save = root.join("saves/main-1.save");
    let before = fs::read(&save).unwrap();
    user.runs_command("Play from a save");
    user.clicks("Play from it");
    user.waits_for("best: 41");
    user.enters("Set best", "7");
    user.waits_for("best: 7");
    keeps_the_run(&mut user);
    user.clicks("Stop");
    assert_holds(&replay("main-2").1, "save best 41");
    assert_eq!((fs::read(&save).unwrap(), fs::read_dir(root.join("saves")).unwrap().count()), (before, 1));
}

#[test]
#[cfg(unix)]
fn a_game_in_a_window_links_itself_and_live_budgets_and_the_console_follow_its_scene() {
    use std::os::unix::fs::PermissionsExt;

    let (folder, root) = new_project();
    write(&root, "scenes/main.ron", br#"(rules: [(on: Timer(every: 0.1), then: [Go(scene: "flood")])])"#);
    write(&root, "scenes/flood.ron", br#"(script: "burst", budgets: (prefabs: {"coin": 10}))"#);
    let script = "on signal \"never\" { }\non tick {\n    score = max(score, 3)\n}\non after 0.1 {\n    spawn(\"coin\", count: 40)\n}\n";
    write(&root, "scripts/burst.tick", script.as_bytes());
    // The real program, with no window, and with a note of all that it was given.
    let (program, given) = (folder.path().join("studio"), folder.path().join("given"));
    let real = env!("CARGO_BIN_EXE_tickloft");
    let quit = folder.path().join("quit");
    let (noted, quitted) = (given.display(), quit.display());
    let shell =
        format!("#!/bin/sh\necho \"$@\" >'{noted}'\n'{real}' \"$@\" --no-window && touch '{quitted}'\n");
    fs::write(&program, shell).unwrap();
    fs::set_permissions(&program, fs::Permissions::from_mode(0o755)).unwrap();

    let mut user =
        User::starts(Setup { project: Some(on_disk(&root)), program: Some(program), ..Setup::default() });
    user.settles();
    user.runs_command("Run in a window");
    user.waits_for("frames from Window");
    let given = fs::read_to_string(given).unwrap();
    assert_holds(&given, " --listen 127.0.0.1:0 --scene=main ");

    user.clicks("Script costs");
    let handler = user.waits_for("on tick takes ");
    assert_eq!(user.sees("on signal"), None, "{handler}");
    user.clicks("Live");
    user.waits_for("score: 3");
    user.enters("Set score", "8");
    user.waits_for("score: 8");

    user.clicks("Console");
    user.waits_for("scripts/burst.tick:6");
    user.clicks("The pool \"coin\" is full in flood");
    user.waits_for("coin refused 30, first at");
    user.enters("Capacity of coin", "45");
    user.saves();
    assert_eq!(on_disk(&root).doc.scenes["flood"].budgets.prefabs["coin"].capacity, 45);
    user.waits_for("coin: 40 live, peak 40 of 45");

    user.clicks("Stop");
    user.waits_for("Budgets of main");
    let pack = std::path::Path::new(given.split(' ').nth(1).unwrap());
    user.waits_until("the player to quit by itself", |_| quit.exists() && !pack.exists());
}
