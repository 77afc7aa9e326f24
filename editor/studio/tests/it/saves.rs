//! Which save each command reads and writes.

use std::fs;

use crate::*;

/// A game that counts its launches, and quits at once on the first two.
const PROJECT: &str = r#"(name: "Count", start: "main", values: [(name: "launches", scope: Save)])"#;
const SCENE: &str = r#"(rules: [
    (on: Start, then: [Add(value: "launches")]),
    (on: Always, when: [Value(value: "launches", is: AtMost, number: 2)], then: [Quit]),
])"#;

fn launches(file: &std::path::Path) -> f64 {
    // The one number is the file's last eight bytes.
    f64::from_le_bytes(*fs::read(file).unwrap().last_chunk().unwrap())
}

#[test]
fn run_starts_from_a_chosen_save_without_changing_it_and_tools_touch_no_save() {
    let folder = tempfile::TempDir::new().unwrap();
    let path = |name: &str| folder.path().join(name);
    fs::create_dir_all(path("game/scenes")).unwrap();
    fs::write(path("game/project.ron"), PROJECT).unwrap();
    fs::write(path("game/scenes/main.ron"), SCENE).unwrap();
    let run = |line: &str| {
        tickloft()
            .current_dir(folder.path())
            .env("XDG_DATA_HOME", path("data"))
            .args(line.split(' '))
            .output()
            .unwrap()
    };
    for line in [
        "run game --no-window --save-to first.save",
        "run game --no-window --save first.save --save-to second.save",
        "run game --no-window --save first.save",
        "run game --no-window",
        "bench game --frames 100 --warmup 0",
        "shot game --tick 100 -o shot.png",
    ] {
        let output = run(line);
        assert!(output.status.success(), "{line}: {}", stderr(&output));
    }
    assert_eq!([launches(&path("first.save")), launches(&path("second.save"))], [1.0, 2.0]);
    assert!(!path("data/tickloft").exists());

    for file in ["missing.save", "shot.png"] {
        let output = run(&format!("run game --no-window --save {file}"));
        assert!(output.status.code() == Some(1) && stderr(&output).contains(file), "{}", stderr(&output));
    }
}
