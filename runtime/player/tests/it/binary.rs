//! The `tickloft-player` program, as a user starts it.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::Duration;

use tickloft_player::Timings;
use tickloft_player::link::Client;

use crate::*;

fn program() -> Command {
    Command::new(env!("CARGO_BIN_EXE_tickloft-player"))
}

#[test]
fn it_plays_a_pack_with_no_window_and_serves_its_timings() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.pack");
    std::fs::write(&path, pack().to_bytes()).unwrap();
    // The frames only end it if the test fails before it does.
    let flags = ["--no-window", "--scene", "green", "--listen", "127.0.0.1:0", "--frames", "3600"];
    let mut child = program().arg(&path).args(flags).stderr(Stdio::piped()).spawn().unwrap();
    let line = BufReader::new(child.stderr.take().unwrap()).lines().next().unwrap().unwrap();
    let client = Client::connect(line.rsplit(' ').next().unwrap().parse().unwrap());
    let mut timings = Timings::new(5);
    while timings.frames().len() < 5 {
        timings.apply(&client.receive(Duration::from_secs(60)).unwrap());
    }
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!((timings.scene().game.as_str(), timings.scene().scene.as_str()), ("Squares", "green"));
    assert!(timings.frames()[4].tick > timings.frames()[0].tick);
}

#[test]
fn a_missing_or_damaged_pack_and_an_unknown_scene_are_named() {
    let folder = tempfile::tempdir().unwrap();
    let bytes = pack().to_bytes();
    std::fs::write(folder.path().join("whole"), &bytes).unwrap();
    std::fs::write(folder.path().join("half"), &bytes[..bytes.len() / 2]).unwrap();
    for (file, expected) in
        [("none", "none: "), ("half", "half: the pack is damaged"), ("whole", "hero, green, flood")]
    {
        let output = program().arg(folder.path().join(file)).args(["--scene", "gren"]).output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        assert!(String::from_utf8_lossy(&output.stderr).contains(expected), "{output:?}");
    }
}
