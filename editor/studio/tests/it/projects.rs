//! `new`, `check` and `import`.

use std::fs;
use std::path::Path;
use std::process::Output;

use serde_json::json;
use tempfile::TempDir;

use crate::{json, stderr, tickloft};

fn run(folder: &Path, args: &[&str]) -> Output {
    tickloft().args(args).current_dir(folder).output().unwrap()
}

/// A folder that holds the new project "game".
fn new_game() -> TempDir {
    let folder = TempDir::new().unwrap();
    let made = run(folder.path(), &["new", "game"]);
    assert!(made.status.success(), "{made:?}");
    folder
}

fn replace(file: &Path, from: &str, to: &str) {
    fs::write(file, fs::read_to_string(file).unwrap().replacen(from, to, 1)).unwrap();
}

#[test]
fn a_new_project_passes_its_check_and_is_not_made_twice() {
    let folder = new_game();
    let checked = run(&folder.path().join("game"), &["check", ".", "--strict", "--json"]);
    assert_eq!((checked.status.code(), json(&checked)), (Some(0), json!({ "problems": [] })));
    let again = run(folder.path(), &["new", "game"]);
    assert_eq!(again.status.code(), Some(1));
    assert!(stderr(&again).starts_with("error: game is not empty"), "{again:?}");
    assert_eq!(run(folder.path(), &["new", "other", "--template", "racing"]).status.code(), Some(2));
}

#[test]
fn check_gives_a_typo_its_file_its_line_and_a_suggestion() {
    let folder = new_game();
    replace(&folder.path().join("game/scenes/main.ron"), "prefab: \"coin\"", "prefab: \"con\"");
    let checked = run(folder.path(), &["check", "game", "--json"]);
    let message = "there is no prefab `con`; did you mean `coin`?";
    let problem = json!({ "severity": "error", "file": "scenes/main.ron", "line": 9, "message": message });
    assert_eq!((checked.status.code(), json(&checked)), (Some(1), json!({ "problems": [problem] })));
    assert!(stderr(&checked).contains("--> scenes/main.ron:9:36"), "{checked:?}");
}

#[test]
fn a_warning_fails_only_a_strict_check() {
    let folder = new_game();
    replace(&folder.path().join("game/scenes/main.ron"), "tags: [\"coin\"]", "tags: [\"coins\"]");
    assert_eq!(run(folder.path(), &["check", "game"]).status.code(), Some(0));
    assert_eq!(run(folder.path(), &["check", "game", "--strict"]).status.code(), Some(1));
}

#[test]
fn checking_what_is_not_a_project_says_how_to_make_one() {
    let checked = run(TempDir::new().unwrap().path(), &["check", "nowhere", "--json"]);
    assert_eq!(checked.status.code(), Some(1));
    assert!(
        json(&checked)["problems"][0]["message"].as_str().unwrap().contains("tickloft new"),
        "{checked:?}"
    );
}

#[test]
fn an_imported_image_is_a_frame_that_a_prefab_can_use() {
    let folder = new_game();
    image::RgbaImage::from_pixel(8, 8, image::Rgba([255; 4])).save(folder.path().join("gem.png")).unwrap();
    replace(&folder.path().join("game/prefabs/coin.ron"), "builtin/disc", "gem");
    let failed = run(folder.path(), &["import", "game", "gem.png", "missing.png"]);
    assert!(failed.status.code() == Some(1) && stderr(&failed).contains("missing.png"), "{failed:?}");
    assert_eq!(run(folder.path(), &["check", "game"]).status.code(), Some(1));

    let imported = json(&run(folder.path(), &["import", "game", "gem.png", "--json"]));
    assert_eq!(
        imported,
        json!({ "scenes": [], "frames": 1, "animations": 0, "sounds": [], "fonts": [], "warnings": [], "atlas": "main", "clips": [], "slices": [] })
    );
    assert_eq!(run(folder.path(), &["check", "game"]).status.code(), Some(0));
}
