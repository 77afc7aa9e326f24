//! A capture as the first release saved it, which every later one must open.
//!
//! It is of the frozen project, with a script added to the cave that logs, overflows a pool, faults and goes on to
//! the yard. The figures here are those that the first release's `stats` printed as it saved it.

use std::fs;

use serde_json::json;
use tickloft_player::profile::Capture;
use tickloft_shared::link::Cause;

use crate::editor_driver::User;
use crate::folder::Folder;
use crate::readers::files;
use crate::{json, stderr};

const FROZEN: &str = "tests/frozen/v1";

/// A copy of the frozen files, whose capture has a pack of a format that no release reads, and where that starts.
fn with_an_unplayable_pack() -> (Folder, usize) {
    let copy = Folder::with(&[]);
    files(FROZEN.as_ref(), "").iter().for_each(|(path, bytes)| copy.write(path, bytes));
    let mut capture = copy.bytes("run.capture");
    let pack = capture.windows(8).position(|bytes| bytes == b"TICKPACK").unwrap();
    capture[pack + 8..pack + 12].fill(0);
    copy.write("game/captures/old.capture", capture);
    (copy, pack)
}

#[test]
fn the_first_capture_opens_with_its_frames_its_log_and_its_recording() {
    let (copy, pack) = with_an_unplayable_pack();
    let file = fs::read(format!("{FROZEN}/run.capture")).unwrap();
    let capture = Capture::from_bytes(&file).unwrap();
    assert_eq!(Vec::from_iter(capture.visits.iter().map(|visit| &*visit.scene.scene)), ["cave", "yard"]);
    assert_eq!(
        capture.overflows[0].cause,
        Some(Cause::Script { file: "scripts/stage.tick".into(), line: 3 })
    );
    // Only the version in the header differs.
    assert!(capture.to_bytes()[12..pack] == file[12..pack], "something of it was lost");

    for name in ["run.capture", "game/captures/old.capture"] {
        let output = copy.run(&format!("stats --open {name} --json --record a.replay --trace a.json"), 0);
        let now = json(&output);
        let longest = ["frame_ms", "cpu_ms", "gpu_ms"].map(|key| now[key]["max"].as_f64().unwrap());
        assert_eq!((longest, now["frames"].as_u64()), ([27.877044, 8.659211, 8.727655], Some(243)));
        assert!(now["game"] == "Frozen" && now["scene"] == "yard" && now["draw_calls"] == 2, "{now}");
        assert_eq!(now["display"]["size"], json!([960, 540]));
        assert_eq!(
            now["pools"][0],
            json!({ "name": "coin", "capacity": 4, "peak": 4, "overflows": 4, "bytes": 304 })
        );
        let log = now["log"].as_array().unwrap();
        assert_eq!(
            Vec::from_iter(log.iter().map(|line| line["level"].as_str().unwrap())),
            ["log", "warning", "error"]
        );
        assert!(stderr(&output).contains("scripts/stage.tick:2: into the cave"));
        let played = json(&copy.studio("replay game ./a.replay --json").output().unwrap());
        assert!(played["ticks"] == now["recorded_ticks"] && played["ticks"].as_u64() > Some(90), "{played}");
    }
    copy.fails("stats --open game.save", "game.save: this is not a Tickloft capture");
}

#[test]
fn time_travel_in_a_capture_whose_pack_is_too_old_plays_the_project_and_says_so() {
    let (copy, _) = with_an_unplayable_pack();
    let mut user = User::opens(&copy.path("game"));
    user.clicks("Captures");
    user.clicks("Open old.capture");
    let graph = user.waits_for("frames from old.capture");
    user.clicks(&graph);
    user.waits_for(
        "This is the project as it is now, with the capture's input: its pack is from another release",
    );
    user.enters("Tick shown", "40");
    user.waits_for("The game at tick 40");
    user.waits_for("Live hero");
}
