//! The debugger through its panels: on a saved recording, on Play, and on a linked player.

use std::sync::Arc;
use std::time::{Duration, Instant};

use eframe::egui::{Event, Key, Modifiers};
use tempfile::TempDir;
use tickloft_bake::{Baker, Keep};
use tickloft_player::link::{Address, Server};
use tickloft_player::{Advance, Player};
use tickloft_sim::Options;

use crate::editor_driver::{User, new_project, on_disk, rewrite};
use crate::folder::contents;
use crate::games::sample;
use crate::readers::write;

const CLOCK: &str = "var slots = [1, 2, 3]
fn bump(by: number) {
    score += by
}
on every 0.05 {
    let step = 2
    bump(step)
    if score == 12 { slots[score] = 0 }
}
";

fn project_with_clock() -> (TempDir, std::path::PathBuf) {
    let (folder, root) = new_project();
    write(&root, "scenes/main.ron", br#"(script: "clock")"#);
    write(&root, "scripts/clock.tick", CLOCK.as_bytes());
    (folder, root)
}

#[test]
fn a_bug_planted_in_a_sample_is_found_from_the_wrong_value_by_why_alone() {
    let folder = TempDir::new().unwrap();
    let root = folder.path().join("game");
    let files = contents(&sample("breaker"));
    for (path, bytes) in
        files.iter().filter(|(path, _)| !path.starts_with(".tickloft") && !path.starts_with("replays"))
    {
        write(&root, path.to_str().unwrap(), bytes);
    }
    let points =
        "scene var combo = 1\nfn points() -> number { return 10 * combo }\non death {\n    score += points()";
    rewrite(&root, "scripts/brick.tick", "on death {\n    score += 10", points);
    let bug = "let penalty = lives * 50";
    rewrite(&root, "scripts/ball.tick", "lives -= 1\n", &format!("lives -= 1\n{bug}\ncombo -= penalty\n"));
    let ball = std::fs::read_to_string(root.join("scripts/ball.tick")).unwrap();
    let line = ball.lines().position(|line| line == bug).unwrap() + 1;
    write(&root, "replays/wrong.replay", b"wait until score < 0\nwait 20");

    let mut user = User::opens(&root);
    user.runs_command("Run tests");
    user.clicks("Debug wrong");
    user.waits_for("score = -");
    user.clicks("Why score");
    user.waits_for("scripts/brick.tick:4");
    user.clicks("What points returns");
    user.waits_for("combo = -99");
    user.clicks("Why combo");
    user.waits_for("combo went from 1 to -99");
    user.clicks("Why penalty");
    user.waits_for("penalty began as 100");
    user.waits_for(&format!("on wall in flying at scripts/ball.tick:{line}"));
    user.control("Text of ball");

    user.runs_command("Plot or find");
    user.enters("Value to plot", "ball.position");
    user.waits_for("Plot of ball.position over ");
    user.enters("Condition to find", "lives < 3");
    user.waits_for("`lives < 3` first held at tick ");
    user.waits_for(&format!("on wall in flying at scripts/ball.tick:{}", line - 1));
    user.clicks("Show the game at this tick");
    user.waits_for("The game at tick ");
}

#[test]
fn play_stops_at_a_breakpoint_that_follows_its_line_and_a_fault_opens_at_its_tick() {
    let (_folder, root) = project_with_clock();
    let mut user = User::opens(&root);
    user.runs_command("clock");
    user.clicks("Breakpoint at line 6");
    rewrite(&root, "scripts/clock.tick", "var slots", "// A new first line.\nvar slots");
    user.waits_for("Breakpoint at line 11");
    user.settles();
    user.control("Breakpoint at line 8").click_secondary();
    user.0.run_steps(3);
    user.enters("Condition at scripts/clock.tick:8", "score >= 4");

    user.clicks("Play");
    user.waits_for("At tick 9 ");
    user.waits_for("step = 2");
    user.presses(Modifiers::COMMAND, Key::F10);
    user.waits_for("bump at scripts/clock.tick:4");
    user.enters("Add a watch", "score + by");
    user.waits_for("score + by = 6");
    user.clicks("Step back");
    user.waits_for("on every at scripts/clock.tick:8");
    user.clicks("Continue");
    user.waits_for("At tick 12 ");
    user.clicks("Run backwards");
    user.waits_for("At tick 9 ");

    user.runs_command("Remove all breakpoints");
    user.clicks("Continue");
    user.clicks("Console");
    user.waits_for("index 12 is outside");
    user.clicks("scripts/clock.tick:9");
    user.waits_for("At tick 18 ");
    user.waits_for("score = 12");
    user.clicks("Live");
    user.clicks("Why score");
    user.waits_for("score went from ");
    user.waits_for("bump at scripts/clock.tick:4");
}

#[test]
fn a_linked_player_is_paused_at_a_breakpoint() {
    let (_folder, root) = project_with_clock();
    let pack = Baker::default().bake(&on_disk(&root), Keep::Reached).unwrap().pack;
    let mut player = Player::new(Arc::new(pack), Options::default()).unwrap();
    let server = Server::bind(&Address::any_port()).unwrap();
    let address = server.address().to_string();
    player.set_log(|_| {});
    player.serve(server);

    let mut user = User::opens(&root);
    user.runs_command("clock");
    user.clicks("Breakpoint at line 3");
    // It outlasts the editor.
    drop(user);
    let mut user = User::opens(&root);
    user.runs_command("Connect to a player");
    user.0.event(Event::Text(address));
    user.0.run_steps(2);
    user.presses(Modifiers::NONE, Key::Enter);
    let began = Instant::now();
    while !player.game().paused() {
        assert!(began.elapsed() < Duration::from_secs(120), "it never paused: {:#?}", user.texts());
        player.frame(Advance::Seconds(1.0 / 60.0), None).unwrap();
        user.0.step();
    }
    user.waits_for("At tick 3 ");
    user.waits_for("by = 2");
}

#[test]
fn a_breakpoint_stops_play_after_a_recording_was_debugged() {
    let (_folder, root) = new_project();
    write(&root, "scenes/main.ron", br#"(script: "clock")"#);
    write(&root, "scripts/clock.tick", b"on every 0.05 {\n    score += 2\n}\n");
    write(&root, "replays/wrong.replay", b"wait 1\nexpect score == 77");
    let mut user = User::opens(&root);
    user.runs_command("clock");
    user.clicks("Breakpoint at line 2");
    user.clicks("Play");
    user.waits_for("At tick 3 ");
    user.runs_command("Run tests");
    user.clicks("Debug wrong");
    user.waits_until("the recording", |user| {
        user.sees("At tick ").is_some() && user.sees("At tick 3 ").is_none()
    });
    user.presses(Modifiers::NONE, Key::F6);
    user.waits_for("on every at scripts/clock.tick:2");
}
