//! What holds for every command.

use crate::cli_driver::{is_wrong_usage, succeeds};
use crate::{json, tickloft};

#[test]
fn an_unknown_flag_is_wrong_usage() {
    is_wrong_usage(tickloft().arg("--no-such-flag"), "--no-such-flag");
}

#[test]
fn a_word_that_is_neither_a_command_nor_a_folder_opens_no_window() {
    is_wrong_usage(tickloft().arg("chekc"), "neither a command nor a folder");
}

#[test]
fn a_failure_is_one_json_object_too() {
    let output = tickloft().arg("--json").output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(json(&output)["error"].is_string());
}

#[test]
fn the_manual_names_every_command_and_flag() {
    let manual = include_str!("../../../../docs/cli.md");
    let words = |text: &str| -> Vec<String> {
        text.split(|letter: char| !letter.is_alphanumeric() && letter != '-').map(String::from).collect()
    };
    let help = |command: &[&str]| {
        let output = succeeds(tickloft().args(command).arg("--help"));
        String::from_utf8(output.stdout).unwrap()
    };
    let (known, overview) = (words(manual), help(&[]));
    let listed = overview.lines().skip_while(|line| *line != "Commands:").skip(1);
    let commands = listed.map_while(|line| line.split_whitespace().next());
    let commands: Vec<_> = commands.filter(|command| *command != "help").collect();
    assert!(commands.contains(&"export"), "{overview}");
    for command in commands {
        assert!(
            manual.contains(&format!("`{command} ")) || manual.contains(&format!("[`{command}`]")),
            "{command}"
        );
        for flag in words(&help(&[command])).iter().filter(|word| word.starts_with("--")) {
            assert!(known.contains(flag), "docs/cli.md lacks `{command} {flag}`");
        }
    }
}
