//! Which crates the player links.

use std::process::Command;

/// The crates that `package` links, with every feature on.
fn linked_by(package: &str) -> Vec<String> {
    let output = Command::new(env!("CARGO"))
        .args([
            "tree",
            "--offline",
            "--all-features",
            "--edges=normal",
            "--prefix=none",
            "--package",
            package,
        ])
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
    let tree = String::from_utf8(output.stdout).unwrap();
    tree.lines().filter_map(|line| line.split(' ').next()).map(String::from).collect()
}

#[test]
fn a_player_never_links_the_editors_crates() {
    let (player, studio) = (linked_by("tickloft-player"), linked_by("tickloft"));
    for name in [
        "ron",
        "ron2",
        "egui",
        "eframe",
        "image",
        "tickloft-script",
        "tickloft-project",
        "tickloft-bake",
        "tickloft-import",
        "tickloft-export",
        "tickloft-debugger",
    ] {
        assert!(!player.iter().any(|linked| linked == name), "the player links {name}");
    }
    assert!(studio.iter().any(|linked| linked == "egui"), "the tree is not read as expected");
}
