//! The Tests panel, through its widgets.

use std::fs;

use eframe::egui::{Key, Modifiers};

use crate::cli_driver::{assert_holds, succeeds};
use crate::editor_driver::{User, new_project};
use crate::tickloft;

/// Records a test named `idle`, beside the template's own.
fn record_idle(user: &mut User) {
    user.runs_command("Record a test");
    user.waits_for("Running game");
    user.waits_until("a hash", |user| user.tick() > 70);
    user.clicks("Stop");
    user.enters("Name of the test", "idle");
    user.waits_for("Tests: 2 passed");
}

#[test]
fn a_test_is_recorded_an_edit_that_breaks_it_is_named_and_only_a_changed_outcome_is_blessed() {
    let (_folder, root) = new_project();
    let mut user = User::opens(&root);
    record_idle(&mut user);

    // The template's own test walks to each coin, which it then misses.
    user.clicks("player");
    user.enters("Position x", "20");
    user.waits_for("Tests: 1 changed, 1 failed");
    assert_holds(&user.waits_for("failed  ·  Broken by “"), "osition");
    user.waits_for("Expected `count coin == 0` at tick 165, but it is 2");
    user.waits_for("line 9");
    user.waits_for("The run first differs from the recording in ticks 1 to 60");
    assert_eq!(user.sees("Bless coins"), None);

    user.clicks("Bless changed tests");
    user.waits_for("Tests: 1 passed, 1 failed");
    user.saves();
    assert_holds(&fs::read_to_string(root.join("replays/idle.replay")).unwrap(), "expect scene \"main\"");
    succeeds(tickloft().arg("test").arg(&root).arg("idle"));

    (0..2).for_each(|_| user.presses(Modifiers::COMMAND, Key::Z));
    user.waits_for("Tests: 2 passed");
    assert_eq!(user.sees("Broken by"), None);
}

#[test]
fn a_test_that_is_not_yet_saved_opens_in_the_debugger() {
    let (_folder, root) = new_project();
    let mut user = User::opens(&root);
    record_idle(&mut user);
    assert!(!root.join("replays/idle.replay").exists());
    user.clicks("Debug idle");
    user.waits_for("  ·  replays/idle.replay");
}
