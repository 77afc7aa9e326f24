//! `new` makes a project, and `check` says what is wrong with one.

use serde_json::json;

use crate::cli_driver::succeeds;
use crate::folder::Folder;
use crate::{json, stderr};

/// A folder that holds the new project "game".
fn new_game() -> Folder {
    let folder = Folder::with(&[]);
    folder.run("new game", 0);
    folder
}

#[test]
fn a_new_project_passes_its_check_and_is_not_made_twice() {
    let folder = new_game();
    let checked = succeeds(folder.studio("check . --strict --json").current_dir(folder.path("game")));
    assert_eq!(json(&checked), json!({ "problems": [] }));
    let again = folder.run("new game", 1);
    assert!(stderr(&again).starts_with("error: game is not empty"), "{again:?}");
    folder.run("new other --template racing", 2);
}

#[test]
fn check_gives_a_typo_its_file_its_line_and_a_suggestion() {
    let folder = new_game();
    folder.replace("game/scenes/main.ron", "prefab: \"coin\"", "prefab: \"con\"");
    let checked = folder.run("check game --json", 1);
    let message = "there is no prefab `con`; did you mean `coin`?";
    let problem = json!({ "severity": "error", "file": "scenes/main.ron", "line": 9, "message": message });
    assert_eq!(json(&checked), json!({ "problems": [problem] }));
    assert!(stderr(&checked).contains("--> scenes/main.ron:9:36"), "{checked:?}");
}

#[test]
fn a_warning_fails_only_a_strict_check() {
    let folder = new_game();
    folder.replace("game/scenes/main.ron", "tags: [\"coin\"]", "tags: [\"coins\"]");
    folder.run("check game", 0);
    folder.run("check game --strict", 1);
}

#[test]
fn checking_what_is_not_a_project_says_how_to_make_one() {
    let report = json(&Folder::with(&[]).run("check nowhere --json", 1));
    assert!(report["problems"][0]["message"].as_str().unwrap().contains("tickloft new"), "{report}");
}
