//! `tickloft soak`, for a short while. `benches/soak` plays each game for an hour.

use std::process::Output;

use crate::readers::write;
use crate::{json, stderr, tickloft};

fn soak(project: &str, flags: &[&str]) -> Output {
    tickloft().args(["soak", project, "--json"]).args(flags).output().unwrap()
}

#[test]
fn each_game_takes_random_input_with_no_allocation_and_no_growth() {
    for game in ["shooter", "platformer", "survivors", "towers", "slingshot", "dungeon"] {
        let output = soak(&format!("../../projects/{game}"), &["--minutes", "1"]);
        assert!(output.status.success(), "{game}: {}", stderr(&output));
        let report = json(&output);
        assert_eq!(
            [&report["ticks"], &report["allocations"], &report["memory_growth"]],
            [3600, 0, 0],
            "{game}"
        );
        assert!(
            report["scene_changes"]["asked"].as_u64() > Some(0),
            "it never left {game}'s title: {report}"
        );
    }
}

#[test]
fn a_seed_gives_one_run_which_replays_and_strict_fails_on_what_the_input_finds() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "project.ron", br#"(name: "Slip", start: "main", tick_rate: 20)"#);
    write(folder.path(), "scenes/main.ron", br#"(script: "slip")"#);
    write(folder.path(), "scenes/unreached.ron", b"()");
    write(folder.path(), "scripts/slip.tick", b"var zero = 0\non press \"jump\" { zero = 1 / zero }");
    let (game, recording) = (folder.path().to_str().unwrap(), folder.path().join("run.replay"));
    let output = soak(game, &["--minutes", "20", "--record", recording.to_str().unwrap()]);
    let report = json(&output);
    assert!(
        output.status.success() && stderr(&output).contains("scripts/slip.tick:2"),
        "{}",
        stderr(&output)
    );
    assert!(report["scenes"][1]["ticks"].as_u64() > Some(0), "{report}");

    let replayed = tickloft().args(["replay", game, "--json"]).arg(recording).output().unwrap();
    assert!(
        json(&replayed)["matches"] == true && json(&replayed)["ticks"] == 24_000,
        "{}",
        stderr(&replayed)
    );
    assert_eq!(json(&replayed)["state_hash"], report["state_hash"]);
    let strict = soak(game, &["--minutes", "20", "--strict"]);
    assert_eq!((strict.status.code(), &json(&strict)["state_hash"]), (Some(1), &report["state_hash"]));
    assert_ne!(json(&soak(game, &["--minutes", "20", "--seed", "1"]))["scenes"], report["scenes"]);
}
