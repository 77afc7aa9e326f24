//! `run --android` and `stats --device`, through the real adb to a stand-in phone.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use crate::cli_driver::{assert_holds, fails_saying, succeeds};
use crate::folder::Folder;
use crate::games::{SHIPS_DEBUG_ID, ships};
use crate::json;
use crate::stand_in::{StandIn, adb, isolated};

/// Starts `run --android`, and waits for its first second of timings.
fn run_until_timings(folder: &Folder) -> Child {
    let mut command = folder.studio("run game --android --json");
    let mut run = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(run.stderr.as_mut().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().contains("CPU mean")), "it ended with no timings");
    run
}

#[test]
fn adb_installs_and_starts_the_game_and_stats_reads_its_timings() {
    isolated(|| {
        let (folder, phone) = (ships(), StandIn::plug_in());
        let mut stats = folder.studio(&format!("stats --device {} --frames 20 --json", phone.serial));
        fails_saying(&mut stats, "No Tickloft game is running");

        let report = json(&succeeds(
            &mut folder.studio("run game --android --scene boss --frames 10 --record a.replay --json"),
        ));
        assert_eq!((&report["scene"], &report["frames"]), (&"boss".into(), &10.into()));
        assert!(phone.installed(SHIPS_DEBUG_ID).is_some());
        assert_eq!(json(&succeeds(&mut folder.studio("replay game a.replay --json")))["matches"], true);

        let report = json(&succeeds(&mut stats));
        assert_eq!((&report["game"], &report["frames"]), (&"Ships & \"海\"".into(), &20.into()));
        assert!(report["frame_ms"]["mean"].as_f64().unwrap() > 0.0);
        assert_eq!(report["allocations"]["engine"], 0);
        assert_eq!(adb(&["forward", "--list"]).trim(), "");
    });
}

#[test]
fn a_run_ends_with_a_report_and_no_open_port_after_ctrl_c_or_when_the_game_closes() {
    isolated(|| {
        let (folder, phone) = (ships(), StandIn::plug_in());
        let interrupt =
            |run: &Child| drop(succeeds(Command::new("sh").args(["-c", &format!("kill -INT {}", run.id())])));
        let endings: [&dyn Fn(&Child); 2] = [&interrupt, &|_| phone.close_game()];
        for end in endings {
            let run = run_until_timings(&folder);
            assert_holds(&adb(&["forward", "--list"]), SHIPS_DEBUG_ID);
            end(&run);
            let output = run.wait_with_output().unwrap();
            assert!(output.status.success() && json(&output)["frames"].as_u64().unwrap() > 0, "{output:?}");
            assert_eq!(adb(&["forward", "--list"]).trim(), "");
        }
    });
}

#[test]
fn no_adb_no_phone_several_phones_and_a_refused_install_each_say_what_to_do() {
    isolated(|| {
        let folder = ships();
        let run = || folder.studio("run game --android");
        fails_saying(
            run().env("PATH", "").env_remove("ANDROID_HOME").env_remove("ANDROID_SDK_ROOT"),
            "apt install adb",
        );
        fails_saying(&mut run(), "Turn on USB debugging");

        let phones = [StandIn::plug_in(), StandIn::plug_in()];
        fails_saying(&mut run(), &format!("Stand in ({}) is ready", phones[1].serial));
        fails_saying(run().args(["--device", "R58"]), "No phone with the serial R58");
        for (code, advice) in [
            ("INSTALL_FAILED_UPDATE_INCOMPATIBLE", "deletes its saved games"),
            ("INSTALL_FAILED_INSUFFICIENT_STORAGE", "Free some storage"),
            ("INSTALL_FAILED_OLDER_SDK", "Android 8 or later"),
            ("INSTALL_FAILED_NO_MATCHING_ABIS", "Use an arm64 phone"),
            ("INSTALL_FAILED_IN_A_NEW_WAY", "INSTALL_FAILED_IN_A_NEW_WAY"),
        ] {
            phones[1].refuse_installs(code);
            fails_saying(run().args(["--device", &phones[1].serial]), advice);
        }
        assert!(phones[0].installed(SHIPS_DEBUG_ID).is_none());
    });
}
