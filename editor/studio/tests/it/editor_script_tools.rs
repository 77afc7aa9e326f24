//! Following, renaming, formatting and searching from the script panel.

use std::fs;

use eframe::egui::{Event, Key, Modifiers, vec2};
use egui_kittest::kittest::NodeT;

use crate::editor_driver::{User, new_project, rewrite};
use crate::readers::write;

const HERO: &str = "\u{feff}use rules\r\nsetting pace = 2 // é\r\non tick { pace=harder(pace) }\r\n";
const RULES: &str = "// Half as much again.\nfn harder(by: number) -> number { by * 1.5 }\n";

fn text(user: &User, script: &str) -> String {
    user.control(&format!("Text of {script}")).accesskit_node().value().unwrap()
}

/// Puts the cursor so many characters before the end of the last line.
fn goes_back(user: &mut User, characters: usize) {
    user.presses(Modifiers::CTRL, Key::End);
    (0..=characters).for_each(|_| user.0.key_press(Key::ArrowLeft));
    user.0.run_steps(3);
}

#[test]
fn a_name_is_explained_followed_renamed_and_replaced_from_the_keyboard() {
    let (_folder, root) = new_project();
    write(&root, "scripts/hero.tick", HERO.as_bytes());
    write(&root, "scripts/rules.tick", RULES.as_bytes());
    rewrite(&root, "prefabs/player.ron", "components: [", "components: [Script(name: \"hero\", pace: 3),");
    let mut user = User::opens(&root);
    user.runs_command("hero");
    let corner = user.control("Text of hero").rect().min;
    user.0.hover_at(corner + vec2(205.0, 51.0));
    user.waits_for("Half as much again.");
    user.0.hover_at(corner + vec2(400.0, 200.0));

    goes_back(&mut user, 10);
    user.presses(Modifiers::NONE, Key::F12);
    // The name is selected, so typing replaces it.
    user.0.event(Event::Text("X".into()));
    user.0.run_steps(3);
    assert_eq!(text(&user, "rules"), RULES.replace("harder", "X"));
    user.presses(Modifiers::NONE, Key::Escape);
    user.presses(Modifiers::COMMAND, Key::Z);
    user.presses(Modifiers::COMMAND, Key::OpenBracket);
    goes_back(&mut user, 4);
    user.presses(Modifiers::CTRL, Key::Space);
    user.waits_for("harder(by: number) -> number");
    user.presses(Modifiers::NONE, Key::Escape);

    user.presses(Modifiers::SHIFT, Key::F12);
    user.waits_for("4 places in 2 files");
    user.presses(Modifiers::NONE, Key::F2);
    user.enters("New name", "if");
    user.waits_for("This name cannot be used");
    user.enters("New name", "rate");
    user.waits_for("Uses of rate");
    user.presses(Modifiers::COMMAND | Modifiers::SHIFT, Key::I);
    user.0.event(Event::Text("!".into()));
    user.0.run_steps(3);
    assert!(text(&user, "hero").contains("rate = harder(rat!e)"), "{}", text(&user, "hero"));
    user.presses(Modifiers::COMMAND, Key::Z);

    user.presses(Modifiers::COMMAND | Modifiers::SHIFT, Key::F);
    user.types("Find in the project", "harder");
    user.types("Replace in the project with", "more");
    user.waits_for("2 matches in 2 files");
    user.clicks("Replace ticked");
    assert!(text(&user, "hero").contains("more(rate)"));
    user.clicks("Undo");
    user.waits_for("2 matches in 2 files");
    user.clicks("Replace in scripts/hero.tick:3");
    user.clicks("Replace ticked");
    user.saves();
    let read = |file: &str| fs::read_to_string(root.join(file)).unwrap();
    assert_eq!(read("scripts/hero.tick"), HERO.replace("pace=", "pace = ").replace("pace", "rate"));
    assert_eq!(read("scripts/rules.tick"), RULES.replace("harder", "more"));
    assert!(read("prefabs/player.ron").contains("rate: 3"));
}
