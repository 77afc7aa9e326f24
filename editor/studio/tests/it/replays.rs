//! `run --record`, `replay`, `test`, and recordings in `shot` and `bench`, through the real binary.

use std::fs;

use crate::cli_driver::succeeds;
use crate::games::{door, sample};
use crate::{json, tickloft};

const WALK: &str = "# To the door.\npress Play\nexpect scene hall\nhold right for 90 ticks, and expect scene exit  # Through it.\n";

#[test]
fn every_sample_project_passes_its_recordings() {
    let projects = fs::read_dir(sample("")).unwrap().map(|entry| entry.unwrap().path());
    let recorded: Vec<_> = projects.filter(|path| path.join("replays").is_dir()).collect();
    assert!(recorded.len() >= 2, "{recorded:?}");
    for project in recorded {
        let report = json(&succeeds(tickloft().arg("test").arg(&project).arg("--json")));
        assert!(report["passed"].as_u64() > Some(0), "nothing of {} was played", project.display());
        let compared = report["replays"].as_array().unwrap().iter().all(|one| one["uncompared"] == false);
        assert!(compared, "{} has the hashes of another release; bless it", project.display());
    }
}

#[test]
fn a_written_recording_can_say_all_that_a_player_does_and_sees() {
    let folder = door(
        "save best 7
         expect screen title, expect text \"Best 7\", expect not scene hall
         key Enter
         expect scene hall, expect no screen title, expect count player == 1, expect count spark = 0
         tap jump, press fire, key Space, touch 280 140
         expect jumps == 3, expect best>=10, expect count spark is 1
         expect count hero == 1 at tick 30
         hold down for 0.5 seconds
         expect y of player > 115
         axis move 0 -1 until y of hero <= 90
         hold right until scene exit within 2s
         expect scene exit at 400",
    );
    let result = json(&folder.run("replay . a --json", 0));
    assert_eq!(
        (&result["ticks"], &result["matches"], &result["hashes"]),
        (&400.into(), &true.into(), &0.into())
    );
}

#[test]
fn a_mistake_gets_its_line_a_caret_and_a_suggestion() {
    let cases = [
        (
            "wait 1\n  hold rigth for 9",
            "a.replay:2:8\n  |\n2 |   hold rigth for 9\n  |        ^^^^^\n  = help: did you mean `right`?",
        ),
        ("# Lines that end in CR.\rwait 1\rwiat 5", "a.replay:3:1"),
        ("\n", "the file is empty"),
        ("wiat 5", "did you mean `wait`?"),
        ("hold right 90", "write `for 90`"),
        ("press Paly", "did you mean `Play`?"),
        ("press \"Play", "no closing quote"),
        ("expect jumsp > 1", "did you mean `jumps`?"),
        ("expect count hreo > 1", "did you mean `hero`?"),
        ("start hal", "did you mean `hall`?"),
        ("wait 1, seed 4", "before the first tick"),
        ("wait 99999999", "at most 5000000 ticks"),
        ("replay 4", "has format 4"),
        (
            "wait 3\nexpect scene exit within 20",
            "expected `scene exit` between ticks 3 and 23, but the scene is `title`",
        ),
        ("expect best > 1 at 7", "expected `best > 1` at tick 7, but it is 0"),
    ];
    for (text, expected) in cases {
        door(text).fails("test .", expected);
    }
    door("").fails("replay . nothing", "cannot read nothing");
}

#[test]
fn blessing_accepts_a_new_outcome_and_leaves_what_a_person_wrote() {
    let written = format!("\u{feff}{}", WALK.replace('\n', "\r\n"));
    let folder = door(&written);
    folder.run("test . --bless", 0);
    let first = folder.read("replays/a.replay");
    assert!(
        first.starts_with(&written) && first.ends_with("\r\n") && first.contains("blessed hashes"),
        "{first}"
    );
    assert_eq!(json(&folder.run("test . --bless --json", 0))["replays"][0]["blessed"], false);

    folder.replace("prefabs/hero.ron", "speed: 60", "speed: 70");
    folder.fails("test .", "first differs from the recording in ticks 3 to 60");
    folder.fails("replay . replays/a.replay", "the project has changed");
    assert_eq!(json(&folder.run("replay . a --json", 1))["matches"], false);
    folder.run("test . --bless", 0);
    folder.run("test .", 0);
    let second = folder.read("replays/a.replay");
    assert!(second.starts_with(&written) && second != first);

    folder.replace("prefabs/hero.ron", "speed: 70", "speed: 10");
    folder.fails("test . --bless", "expected `scene exit` at tick 92, but the scene is `hall`");
    assert_eq!(folder.read("replays/a.replay"), second);
}

#[test]
fn an_overflow_and_a_count_above_its_baseline_fail_a_test() {
    let folder = door("start hall\ntap fire, tap fire");
    folder.run("test . --bless", 0);
    folder.replace("replays/a.replay", "blessed entities 4", "blessed entities 3");
    folder.fails("test .", "entities reached 4 at tick 3, above the baseline of 3");
    folder.replace("replays/a.replay", "tap fire", "tap fire, tap fire, tap fire, tap fire");
    folder.fails("test . --bless", "at tick 9, in the scene `hall`, the pool \"spark\" is full at 4");
}

#[test]
fn a_recorded_run_holds_its_save_takes_expectations_and_outlives_reordering() {
    let folder = door("");
    folder.replace(
        "scenes/hall.ron",
        "rules: [",
        "rules: [(on: Start, then: [Add(value: \"best\", amount: 5)]),",
    );
    for _ in 0..2 {
        folder.run(
            "run . --scene hall --seed 9 --no-window --frames 9 --save-to save --record replays/a.replay",
            0,
        );
    }
    assert!(json(&folder.run("replay . a --json", 0))["hashes"].as_u64() > Some(0));
    folder.fails("replay . a --expect best+==+5 --text b.replay", "but it is 10");
    assert!(!folder.path("b.replay").exists());
    folder.run("replay . a --expect best+==+10 --expect scene+hall --text replays/b.replay", 0);
    assert!(folder.read("replays/b.replay").starts_with("replay 3\nseed 9\nstart hall\nsave best 5\n"));

    folder.write("scenes/a-first.ron", "(version: 1)");
    folder.replace("project.ron", "values: [", "values: [(name: \"new\", scope: Save), ");
    folder.replace("project.ron", "actions: [", "actions: [(name: \"new\"), ");
    folder.write("replays/c.replay", "start hall\ntap jump\nexpect jumps == 1");
    folder.fails("test . a", "the project has changed");
    folder.run("test . --bless", 0);
    assert_eq!(json(&folder.run("test . --json", 0))["passed"], 3);
}

#[test]
fn the_phones_verify_prints_what_replay_prints() {
    let folder = door(WALK);
    folder.run("test . --bless", 0);
    for (speed, status) in [("speed: 60", 0), ("speed: 61", 1)] {
        folder.replace("prefabs/hero.ron", "speed: 60", speed);
        folder.run("export pack . -o game.pack", 0);
        let (path, mut printed) = (|name| folder.path(name), Vec::new());
        let returned = tickloft_player::verify(
            &path("game.pack"),
            &path("replays/a.replay"),
            &[],
            &mut printed,
            &mut Vec::new(),
        );
        let output = folder.run("replay . a --json", status);
        assert_eq!((i32::from(returned), &printed), (status, &output.stdout));
        let report = json(&output);
        assert!(report["pools"][0]["capacity"].is_u64() && report["ticks"] == 92, "{report}");
    }
}

#[test]
fn shot_and_bench_take_their_input_from_a_recording() {
    let folder = door(WALK);
    let shot = |flags: &str| json(&folder.run(&format!("shot . --replay a -o a.png --json{flags}"), 0));
    assert_eq!(shot(" --tick 30")["scene"], "hall");
    assert_eq!(shot("")["scene"], "exit");
    assert_eq!(image::open(folder.path("a.png")).unwrap().into_rgb8()[(9, 9)].0, [0, 255, 0]);
    let report = json(&folder.run("bench . --replay a --warmup 100 --frames 40 --json", 0));
    assert_eq!((&report["frames"], &report["scene"]), (&40.into(), &"hall".into()));
    assert_eq!(report["allocations"]["engine"], 0);
}
