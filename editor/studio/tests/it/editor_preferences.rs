//! The theme, the scale and the shortcuts, and that the next start has them.

use eframe::egui::{Key, Modifiers, Theme};
use tempfile::TempDir;

use crate::editor_driver::{User, new_project};

#[test]
fn a_rebound_key_the_theme_and_the_scale_outlive_the_editor_and_a_conflict_is_shown() {
    let ((_folder, root), config) = (new_project(), TempDir::new().unwrap());
    let open = || User::opens_with_config(&root, Some(config.path().to_owned()));
    let mut user = open();
    user.runs_command("Preferences");
    assert!(user.sees("No conflicts").is_some(), "{:#?}", user.sees("is also the shortcut of"));
    user.types("Search shortcuts", "select all");
    user.clicks("Shortcut 1 of Select all");
    user.presses(Modifiers::COMMAND, Key::S);
    user.waits_for("is also the shortcut of Save.");
    user.waits_for("2 commands in conflict");
    user.clicks("Shortcut 1 of Select all");
    user.presses(Modifiers::ALT, Key::J);
    user.waits_for("No conflicts");
    user.clicks("Light");
    user.clicks("125%");
    drop(user);

    let mut user = open();
    assert_eq!((user.0.ctx.theme(), user.0.ctx.zoom_factor()), (Theme::Light, 1.25));
    user.presses(Modifiers::COMMAND, Key::A);
    assert_eq!(user.sees("4 entities:"), None);
    user.presses(Modifiers::ALT, Key::J);
    user.waits_for("4 entities:");
    drop(user);

    let odd = r#"{"theme": 3, "scale": 900.0, "shortcuts": {"SelectAll": ["Ctrl+Nothing"], "Gone": ["A"]}}"#;
    std::fs::write(config.path().join("preferences.ron"), odd).unwrap();
    let mut user = open();
    assert_eq!((user.0.ctx.theme(), user.0.ctx.zoom_factor()), (Theme::Dark, 2.0));
    user.presses(Modifiers::COMMAND, Key::A);
    user.waits_for("4 entities:");
}
