//! Writing scripts in the editor, and following them while they run.

use std::fs;

use eframe::egui::{Event, Key, Modifiers};
use egui_kittest::kittest::NodeT;

use crate::editor_driver::{User, new_project, rewrite};

/// A letter at a time, with Enter for a line's end.
fn writes(user: &mut User, text: &str) {
    for letter in text.chars() {
        match letter {
            '\n' => user.0.key_press(Key::Enter),
            _ => user.0.event(Event::Text(letter.into())),
        }
        user.0.step();
    }
    user.0.run_steps(2);
}

fn text(user: &User) -> String {
    user.control("Text of hero").accesskit_node().value().unwrap()
}

#[test]
fn a_script_is_written_with_completion_indentation_errors_and_undo() {
    let (_folder, root) = new_project();
    let mut user = User::opens(&root);
    user.runs_command("New script");
    user.enters("Name of the script", "hero");
    user.settles();
    assert!(user.sees("No problems").is_some(), "a new script is valid");
    user.presses(Modifiers::COMMAND, Key::A);
    writes(&mut user, "on spawn {\nspaw");
    user.control("Complete spawn");
    user.presses(Modifiers::NONE, Key::Tab);
    writes(&mut user, "(\"co");
    user.clicks("Complete coin");
    writes(&mut user, "\"");
    assert_eq!(text(&user), "on spawn {\n    spawn(\"coin\"\n}");
    user.waits_for("error");
    writes(&mut user, ")");
    user.waits_for("No problems");

    user.presses(Modifiers::NONE, Key::Escape);
    user.presses(Modifiers::COMMAND, Key::Slash);
    assert_eq!(text(&user), "on spawn {\n    // spawn(\"coin\")\n}");
    user.presses(Modifiers::COMMAND, Key::Z);
    user.presses(Modifiers::COMMAND, Key::F);
    user.types("Find", "COIN");
    user.types("Replace with", "player");
    user.clicks("Replace all");
    user.saves();
    assert_eq!(
        fs::read_to_string(root.join("scripts/hero.tick")).unwrap(),
        "on spawn {\n    spawn(\"player\")\n}"
    );
}

#[test]
fn a_click_on_a_problem_or_a_log_goes_to_its_line_and_line_ends_are_kept() {
    let (_folder, root) = new_project();
    fs::create_dir(root.join("scripts")).unwrap();
    let script = "var laps = 7\r\nstate running {\r\n    on enter { log(\"{laps} to go\") }\r\n    on tick { laps = 8 +\r\n    }\r\n}\r\n";
    fs::write(root.join("scripts/hero.tick"), script.replace("8 +", "lap")).unwrap();
    rewrite(&root, "prefabs/player.ron", "components: [", "components: [Script(name: \"hero\"),");
    let mut user = User::opens(&root);
    user.clicks("scripts/hero.tick:4");
    writes(&mut user, "s + 0");
    user.waits_for("No problems");
    user.saves();
    assert_eq!(
        fs::read_to_string(root.join("scripts/hero.tick")).unwrap(),
        script.replace("8 +", "laps + 0")
    );

    user.plays();
    user.clicks("Live");
    user.clicks("Live player");
    user.waits_for("State: running");
    user.waits_for("laps: 7");
    rewrite(&root, "scripts/hero.tick", "= 7", "= 9");
    user.clicks("Console");
    user.waits_for("9 to go");
    user.clicks("scripts/hero.tick:3");
    assert!(text(&user).starts_with("var laps = 9\n"));
}

#[test]
fn live_shows_data_whole_and_follows_a_tables_file() {
    let (_folder, root) = new_project();
    let script = r#"table cards(name: text, cost: number) from "cards.csv"
        struct Card { name: text, cost: number }
        scene var hand: list<Card, 4>
        scene var cells = [[0; 80]; 80]
        var best: map<number, number, 2>
        on spawn { for card in cards { hand.push(Card(card.name, card.cost)) }; best[7] = 3; cells[0][1] = 5 }"#;
    crate::readers::write(&root, "scripts/hero.tick", script.as_bytes());
    crate::readers::write(&root, "cards.csv", b"name;cost\r\nAxe;1,5\r\nBow;2\r\n");
    rewrite(&root, "prefabs/player.ron", "components: [", "components: [Script(name: \"hero\"),");
    let mut user = User::opens(&root);
    user.plays();
    user.clicks("Live");
    user.waits_for(r#"[Card(name: "Axe", cost: 1.5), Card(name: "Bow", cost: 2)]"#);
    assert_eq!(user.sees("hand.cost"), None);
    rewrite(&root, "cards.csv", "Bow;2", "Bow;25");
    user.waits_for("cost: 25)]");
    user.clicks("Live player");
    user.waits_for("best: [7: 3]");
}

#[test]
fn a_material_is_written_with_completion_and_errors_at_its_own_lines() {
    let (_folder, root) = new_project();
    let mut user = User::opens(&root);
    user.runs_command("New material");
    user.enters("Name of the material", "ghost");
    user.settles();
    assert!(user.sees("No problems").is_some(), "a new material is valid");
    user.presses(Modifiers::COMMAND, Key::A);
    writes(&mut user, "fn shade(p: Pixel) -> Color {\nreturn p.col");
    user.clicks("Complete color");
    user.waits_for("error");
    writes(&mut user, ";");
    user.waits_for("No problems");
    user.saves();
    assert_eq!(
        fs::read_to_string(root.join("materials/ghost.wgsl")).unwrap(),
        "fn shade(p: Pixel) -> Color {\n    return p.color;\n}"
    );
}
