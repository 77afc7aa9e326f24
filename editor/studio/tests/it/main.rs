//! The studio, driven as its users drive it.

#[cfg(target_os = "linux")]
mod android;
mod command_line;
mod costs;
mod editor;
mod editor_assets;
mod editor_atlas;
mod editor_driver;
mod editor_files;
mod editor_memory;
#[cfg(target_os = "linux")]
mod editor_phone;
mod editor_play;
mod editor_profiler;
mod editor_scripts;
mod editor_tiles;
mod editor_undo;
#[cfg(unix)]
mod faults;
mod fitting;
mod frozen;
mod fuzzing;
mod importing;
#[cfg(target_os = "linux")]
mod limits;
mod maps;
mod menus;
#[cfg(unix)]
mod odd_names;
mod playing;
mod plugins;
mod projects;
#[path = "../../../fuzz/src/readers/mod.rs"]
mod readers;
mod replays;
mod samples;
mod saves;
mod scene_driver;
mod scene_folding;
mod scene_hierarchy;
mod scene_inspector;
mod scene_level;
mod scene_prefabs;
mod scene_previews;
mod scene_viewport;
mod soak;
#[cfg(target_os = "linux")]
mod stand_in;
mod tutorial;
mod vocabulary;

use std::process::{Command, Output};

/// The real binary, kept away from the user's saves.
fn tickloft() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tickloft"));
    command.env("XDG_DATA_HOME", env!("CARGO_TARGET_TMPDIR"));
    command
}

fn stderr(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into_owned()
}

/// The one object that a command printed with `--json`.
#[track_caller]
fn json(output: &Output) -> serde_json::Value {
    serde_json::from_slice(&output.stdout).unwrap_or_else(|error| panic!("{error}: {output:?}"))
}
