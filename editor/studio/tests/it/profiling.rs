//! Tracing an overflow, a fault or a hitch in a running game back to its cause.

use std::time::{Duration, Instant};

use tickloft_player::link::Client;
use tickloft_player::profile::{Capture, Session};
use tickloft_player::{Advance, Player};
use tickloft_shared::link::LogLevel;

use crate::folder::Folder;
use crate::games::{bake, door};
use crate::stderr;

/// Its script overflows a pool in line 3, logs in line 6 and fails in line 9.
fn with_a_faulty_script() -> Folder {
    let folder = door("start hall\nwait 20");
    folder.replace("scenes/hall.ron", "controls:", "script: \"stage\", controls:");
    let script = "var few = [1, 2]\non tick {\n    spawn(\"spark\", count: 3)\n}\non start {\n    log(\"hello\")\n}\n\
                  on after 0.1 {\n    few[count(\"player\") + 5] = 1\n}\n";
    folder.write("scripts/stage.tick", script);
    folder
}

/// The limit only keeps a failure from hanging.
#[track_caller]
fn until(session: &mut Session, client: &Client, mut done: impl FnMut(&Capture) -> bool) {
    let began = Instant::now();
    while !session.capture().is_some_and(&mut done) {
        assert!(began.elapsed() < Duration::from_secs(120), "it never happened: {}", client.status());
        std::thread::sleep(Duration::from_millis(10));
        session.poll(client);
    }
}

#[test]
fn a_script_is_blamed_by_line_for_its_overflow_and_its_fault_fails_a_test() {
    let folder = with_a_faulty_script();
    let said = stderr(&folder.run("test . --bless", 1));
    assert!(said.contains("the spawn came from scripts/stage.tick:3"), "{said}");
    assert!(
        said.contains("a script first failed at tick 6") && said.contains("scripts/stage.tick:9: "),
        "{said}"
    );
}

#[test]
fn a_scripts_log_overflow_fault_and_time_reach_a_capture() {
    let pack = bake(with_a_faulty_script().root()).pack;
    let options = tickloft_sim::Options { scene: pack.scene_named("hall"), ..Default::default() };
    let mut player = Player::new(pack.into(), options).unwrap();
    player.set_log(|_| {});
    let (client, mut session) = (player.watch().unwrap(), Session::default());
    until(&mut session, &client, |capture| {
        player.frame(Advance::Step, None).unwrap();
        capture.log.len() == 3 && capture.frames.len() > 5
    });
    let capture = session.capture().unwrap();
    let console: Vec<_> =
        capture.log.iter().map(|line| (line.level, line.source.as_ref().map(|(_, line)| *line))).collect();
    assert_eq!(console, [(LogLevel::Info, Some(6)), (LogLevel::Overflow, None), (LogLevel::Error, Some(9))]);
    let summary = capture.summary(0..usize::MAX);
    assert!(
        summary.scripts[0].name == "stage"
            && summary.scripts[0].mean_ms > 0.0
            && summary.allocations.engine == 0
    );
}

#[cfg(target_os = "linux")]
mod on_a_phone {
    use serde_json::Value;
    use tickloft_player::link::{Address, Reloading};
    use tickloft_player::profile::{Reason, Travel, Truth};
    use tickloft_shared::link::{Resume, phone_socket};

    use super::*;
    use crate::stand_in::{StandIn, adb, isolated};

    #[test]
    fn a_hitch_is_found_opened_at_its_tick_fitted_and_reloaded_through_the_real_adb() {
        isolated(|| {
            // Each second brings more motes than their pool holds. Each looks through all before it, which no
            // frame has time for, and they die at once.
            let folder = door("");
            std::fs::remove_file(folder.path("replays/a.replay")).unwrap();
            folder.write(
                "prefabs/mote.ron",
                r#"(version: 1, tags: ["mote"], components: [Lifetime(seconds: 0.02)],
                    rules: [(on: Start, then: [Hurt(who: Nearest(tags: ["mote"]))])])"#,
            );
            folder.write(
                "scenes/title.ron",
                r#"(version: 1, budgets: (prefabs: {"mote": 9000}),
                    rules: [(on: Timer(every: 1), then: [Spawn(prefab: "mote", pattern: (count: 10000, area: (300, 300)))])])"#,
            );
            let phone = StandIn::plug_in();
            folder.run("run . --android --frames 1", 0);

            let socket = format!("localabstract:{}", phone_socket("com.example.door.debug"));
            let port = adb(&["-s", &phone.serial, "forward", "tcp:0", &socket]);
            let (client, mut session) =
                (Client::connect(port.parse::<Address>().unwrap()), Session::default());
            let hashed = |capture: &Capture| {
                capture.replay().and_then(|replay| replay.outcome.hashes.last()).map_or(0, |hash| hash.0)
            };
            let burst = |capture: &Capture| {
                let spawns = |reason: &Reason| matches!(reason, Reason::Spawns { count: 9000, .. });
                capture.hitches(10..usize::MAX).into_iter().find(|hitch| hitch.reasons.iter().any(spawns))
            };
            until(&mut session, &client, |capture| {
                capture.pack().is_some() && burst(capture).is_some_and(|hitch| hashed(capture) >= hitch.tick)
            });
            let capture = session.capture().unwrap().clone();
            let hitch = burst(&capture).unwrap();
            assert!(hitch.lines.iter().any(|line| line.name == "spawns and deaths"), "{hitch:?}");
            assert!(
                hitch.reasons.iter().any(|reason| matches!(reason, Reason::Overflow { refused: 1000, .. })),
                "{hitch:?}"
            );

            // A frame that catches up can run on past the burst's own tick.
            let mut travel =
                Travel::new(capture.pack().unwrap().clone(), &[], capture.replay().unwrap()).unwrap();
            until(&mut session, &client, |_| travel.is_indexed());
            assert!(travel.seek(hitch.tick).unwrap() && travel.truth() == Truth::Confirmed);
            assert!(travel.seek(hitch.tick - hitch.tick % 60).unwrap());
            assert_eq!(travel.game_mut().entities("mote").len(), 9000);

            capture.keep_as_test(folder.root()).unwrap();
            folder.run("budgets . --fit", 0);
            assert!(folder.read("scenes/title.ron").contains("\"mote\": 12500"));
            client.reload(bake(folder.root()).sections, Resume::Restart);
            until(&mut session, &client, |now| {
                now.run != capture.run && now.frames.back().is_some_and(|frame| frame.stats.tick > 130)
            });
            assert!(
                matches!(client.reloading(), Reloading::Done { sent_bytes: ..4096, .. }),
                "{:?}",
                client.reloading()
            );
            let after = session.capture().unwrap();
            let mote = after.visits[0].pools[0];
            assert_eq!((mote.peak, mote.overflows, after.overflows.len()), (10_000, 0, 0));
            assert_eq!(after.summary(0..usize::MAX).allocations.engine, 0);

            folder.run("stats --frames 5 --capture a.capture --trace a.json", 0);
            let saved = Capture::from_bytes(&folder.bytes("a.capture")).unwrap();
            assert!(
                saved.run == after.run
                    && saved.ticks() > 130
                    && **saved.pack().unwrap() == bake(folder.root()).pack
            );
            let trace: Value = serde_json::from_str(&folder.read("a.json")).unwrap();
            assert_eq!(
                trace["traceEvents"]
                    .as_array()
                    .unwrap()
                    .iter()
                    .filter(|event| event["name"] == "frame")
                    .count(),
                5
            );
        });
    }
}
