//! Runs the studio's real binary, and judges how a command ended.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Output, Stdio};

use image::RgbaImage;

/// The real binary, kept away from the user's saves.
pub fn tickloft() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tickloft"));
    command.env("XDG_DATA_HOME", env!("CARGO_TARGET_TMPDIR"));
    command
}

pub fn stderr(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into_owned()
}

/// The one object that a command printed with `--json`.
#[track_caller]
pub fn json(output: &Output) -> serde_json::Value {
    serde_json::from_slice(&output.stdout).unwrap_or_else(|error| panic!("{error}: {output:?}"))
}

#[track_caller]
pub fn exits(command: &mut Command, status: i32) -> Output {
    let output = command.output().unwrap();
    assert_eq!(output.status.code(), Some(status), "{command:?}: {}", stderr(&output));
    output
}

#[track_caller]
pub fn succeeds(command: &mut Command) -> Output {
    exits(command, 0)
}

#[track_caller]
pub fn fails_saying(command: &mut Command, expected: &str) {
    assert_holds(&stderr(&exits(command, 1)), expected);
}

#[track_caller]
pub fn is_wrong_usage(command: &mut Command, expected: &str) {
    assert_holds(&stderr(&exits(command, 2)), expected);
}

#[track_caller]
pub fn assert_holds(text: &str, expected: &str) {
    assert!(text.contains(expected), "{expected:?} is not in:\n{text}");
}

/// What a `shot` command draws. The command has to make the picture's folder too.
#[track_caller]
pub fn picture(shot: &mut Command) -> RgbaImage {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("out/shot.png");
    succeeds(shot.arg("-o").arg(&file));
    image::open(file).unwrap().into_rgba8()
}

/// A game in a process of its own, which ends when this is dropped.
pub struct Running(Child);

impl Running {
    /// Starts a `run` command, and gives the address that it prints for `stats`.
    #[track_caller]
    pub fn start(run: &mut Command) -> (Self, String) {
        let mut game = Self(run.stderr(Stdio::piped()).spawn().unwrap());
        let mut said = BufReader::new(game.0.stderr.as_mut().unwrap()).lines().map(Result::unwrap);
        let address = said.find_map(|line| Some(line.split_once("tickloft stats --connect ")?.1.to_owned()));
        (game, address.expect("the game ended without printing its address"))
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = (self.0.kill(), self.0.wait());
    }
}

/// Gives an export keys of its own, and a player that is only an arm64 library's header and `filling`.
#[cfg(unix)]
pub fn with_stand_in_player(command: &mut Command, folder: &std::path::Path, filling: &[u8]) {
    let mut header = b"\x7fELF\x02\x01\x01\0\0\0\0\0\0\0\0\0\x03\0\xb7\0".to_vec();
    header.resize(64, 0);
    crate::readers::write(folder, "player.so", &[&header, filling].concat());
    command.env("TICKLOFT_ANDROID_PLAYER", folder.join("player.so")).env("TICKLOFT_CONFIG_DIR", folder);
}
