//! The worked example of a Rust plugin, which `cargo test` builds beside the studio.

use std::path::Path;
use std::process::Command;

use crate::cli_driver::{fails_saying, picture, succeeds};
use crate::{json, tickloft};

const GAME: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/boomerang/game");

fn studio_with_the_plugin() -> Command {
    let path = Path::new(env!("CARGO_BIN_EXE_tickloft")).with_file_name("examples").join("boomerang");
    let path = path.with_extension(std::env::consts::EXE_EXTENSION);
    assert!(path.exists(), "build it first: cargo build --example boomerang");
    Command::new(path)
}

#[test]
fn every_boomerang_comes_back_and_nothing_allocates() {
    let bench = studio_with_the_plugin()
        .args(["bench", GAME, "--frames", "600", "--warmup", "0", "--json"])
        .output()
        .unwrap();
    let report = json(&bench);
    let pool = report["pools"].as_array().unwrap().iter().find(|pool| pool["name"] == "boomerang").unwrap();
    // Five are thrown from a pool of one, so each must have been caught.
    assert_eq!([&pool["peak"], &pool["overflows"], &report["allocations"]["engine"]], [1, 0, 0]);
}

#[test]
fn the_plugins_hook_darkens_the_corners() {
    let picture = picture(studio_with_the_plugin().args(["shot", GAME, "--tick", "1"]));
    assert!(picture[(0, 0)][2] + 30 < picture[(320, 180)][2]);
}

#[test]
fn the_plain_studio_names_the_component_that_it_lacks() {
    fails_saying(tickloft().args(["check", GAME]), "`Boomerang`");
}

#[test]
fn an_apk_has_a_player_of_its_own_with_the_plugin_built_in() {
    let folder = tempfile::tempdir().unwrap();
    let mut export = studio_with_the_plugin();
    export
        // For the processor that the other tests use, so that only the player's own crates are compiled again.
        .args(["export", "apk", GAME, "--x86-64", "--no-arm64", "-o", "game.apk"])
        .current_dir(&folder)
        .env("TICKLOFT_CONFIG_DIR", folder.path());
    succeeds(export.env_remove("TICKLOFT_ANDROID_PLAYER"));
    let player =
        Command::new("unzip").args(["-p", "game.apk", "lib/*"]).current_dir(&folder).output().unwrap().stdout;
    assert!(player.windows(9).any(|bytes| bytes == b"Boomerang"));
}
