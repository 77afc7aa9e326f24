//! The date from a device's clock to a script, through saves and recordings.

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};

use tickloft_player::{Advance, Player, Services};
use tickloft_shared::replay::Date;
use tickloft_shared::save::Save;

use crate::folder::Folder;
use crate::games::bake;
use crate::stderr;

fn idler() -> Folder {
    let script = "save var earned = 0\nscene var seen = 0\nscene var began = 0\n\
        on start {\n began = today()\n log(\"{now()} {time_of_day()}\")\n}\n\
        on tick { seen = now() }\non resume { earned += amount }";
    Folder::with(&[
        ("project.ron", r#"(name: "Idler", start: "main")"#),
        ("scenes/main.ron", r#"(script: "main")"#),
        ("scripts/main.tick", script),
    ])
}

#[test]
fn a_game_learns_how_long_it_was_closed_and_its_recording_plays_the_same_later() {
    let (folder, clock) = (idler(), Arc::new(AtomicI64::new(0)));
    let pack = Arc::new(bake(folder.root()).pack);
    let earned = pack.value_named("earned").unwrap();
    let launch = |utc: i64, frames: i64| {
        clock.store(utc, Ordering::Relaxed);
        let shared = clock.clone();
        let calendar = Box::new(move || Date { utc: shared.load(Ordering::Relaxed), offset: -300 });
        let services = Services {
            save_file: Some(folder.path("a.save")),
            calendar: Some(calendar),
            ..Services::default()
        };
        let mut player = Player::with_services(pack.clone(), Default::default(), services).unwrap();
        player.record(&folder.path(&format!("replays/{utc}.replay"))).unwrap();
        for _ in 0..frames {
            clock.fetch_add(1, Ordering::Relaxed);
            player.frame(Advance::Step, None).unwrap();
        }
        assert_eq!(player.timings().report().allocations.engine, 0);
        player.game().value(earned)[0]
    };
    assert_eq!(launch(1_000_000, 100), 0.0);
    assert_eq!(Save::from_bytes(&folder.bytes("a.save")).unwrap().time(), Some(1_000_100));
    // One that is closed again before its first step has used up none of that time.
    launch(1_003_000, 0);
    assert_eq!(launch(1_003_700, 100), 3600.0);
    assert_eq!(launch(900_000, 1), 3600.0, "the clock was put back");

    let compact = folder.run("replay . 1003700 --expect earned==3600 --text text.replay --json", 0);
    assert!(folder.read("text.replay").contains("clock 1970-01-12 09:48:20 -05:00\napp launch 3600s"));
    assert_eq!(
        crate::json(&folder.run("replay . text.replay --json", 0))["state_hash"],
        crate::json(&compact)["state_hash"]
    );
}

#[cfg(unix)]
#[test]
fn run_tells_a_game_this_computers_time_in_its_zone() {
    let now = || std::time::SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs();
    let (folder, before) = (idler(), now());
    let said = stderr(&crate::cli_driver::succeeds(
        folder.studio("run . --no-window --frames 1").env("TZ", "XXX-05:45"),
    ));
    let logged = said.lines().find(|line| line.contains("log:")).unwrap();
    let numbers: Vec<u64> = logged.split(' ').filter_map(|word| word.parse().ok()).collect();
    assert!((before..=now()).contains(&numbers[0]), "{said}");
    assert_eq!(numbers[1], (numbers[0] + 20_700) % 86_400);
}
