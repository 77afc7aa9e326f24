//! The folder of a desktop game.

use std::fs;

use tickloft_export::write_desktop_game;

use crate::{assert_holds, player};

#[test]
fn it_replaces_an_earlier_export_whole_and_never_anything_else() {
    let parent = tempfile::tempdir().unwrap();
    let folder = parent.path().join("out");
    let first = write_desktop_game(&folder, "../Old: \"name\"", &player(b"old"), b"old").unwrap();
    let second = write_desktop_game(&folder, "弾幕 2", &player(b"new"), b"new").unwrap();
    assert!(first.starts_with("old-name") && !folder.join(first).exists());
    assert_eq!(fs::read(folder.join(&second)).unwrap(), b"new");
    assert_eq!(fs::read_dir(parent.path()).unwrap().count(), 1);

    fs::write(folder.join("notes.txt"), "mine").unwrap();
    let refusal = write_desktop_game(&folder, "Game", &player(b"newer"), b"newer").unwrap_err();
    assert_holds(&refusal.to_string(), "left alone");
    assert_eq!(fs::read(folder.join("game.pack")).unwrap(), b"new");
}
