//! `budgets` and `check`'s computed bound, and the whole way from a hitch on a phone to a budget that fits.

use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tickloft_player::link::Client;
use tickloft_player::profile::{Capture, Session};
use tickloft_player::{Advance, Player};
use tickloft_shared::link::LogLevel;

use crate::replays::Folder;
use crate::{json, stderr};

/// A gun whose 6 shots a volley live for 5 volleys, beside pools that are used in each other way.
fn range(budgets: &str) -> Folder {
    let folder = Folder::with("start range\nwait 120");
    folder.write(
        "prefabs/shot.ron",
        "(version: 1, components: [Lifetime(seconds: 0.5)], children: [(prefab: \"spark\")])",
    );
    for name in ["smoke", "boss", "litter"] {
        folder.write(&format!("prefabs/{name}.ron"), "(version: 1)");
    }
    let scene = r#"// Keep this comment.
        (version: 1,
         budgets: (prefabs: {BUDGETS}),
         rules: [
            (on: Timer(every: 0.1), then: [Spawn(prefab: "smoke")]),
            (on: Pressed(action: "jump"), then: [Spawn(prefab: "boss")]),
            (on: Pressed(action: "fire"), then: [Spawn(prefab: "litter", pattern: (count: 900))]),
         ],
         entities: [(name: "gun", components: [Spawner(prefab: "shot", every: 0.1, pattern: (count: 6))])])"#;
    let others = r#""smoke": (capacity: 3, policy: Recycle), "boss": 7"#;
    folder.write("scenes/range.ron", &scene.replace("BUDGETS", &format!("{budgets}, {others}")));
    folder
}

#[track_caller]
fn pool(report: &Value, name: &str) -> Value {
    let named = |list: &Value, name| {
        list.as_array().unwrap().iter().find(|item| item["name"] == name).unwrap().clone()
    };
    named(&named(&report["scenes"], "range")["pools"], name)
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
fn check_warns_below_the_bound_that_play_then_reaches() {
    let folder = range("\"shot\": 29");
    folder.fails("check . --strict", "up to 30 of `shot` alive");
    folder.replace("scenes/range.ron", "\"shot\": 29", "\"shot\": 30");
    folder.run("check . --strict", 0);
    let shot = pool(&json(&folder.run("budgets . --json", 0)), "shot");
    assert_eq!([&shot["bound"], &shot["peak"], &shot["overflows"]], [30, 30, 0]);
    assert!(shot["bytes"].as_u64().unwrap() > 30);
}

#[test]
fn fit_finds_the_true_demand_and_leaves_unused_and_recycling_pools_alone() {
    let folder = range("\"shot\": 2");
    let untouched =
        [folder.read("scenes/hall.ron"), folder.read("project.ron"), folder.read("scenes/range.ron")];
    let report = json(&folder.run("budgets . --json", 0));
    let shot = pool(&report, "shot");
    assert_eq!([&shot["peak"], &shot["demand"], &shot["fit"]], [2, 30, 38]);
    assert_eq!(
        shot["first_overflow"],
        json!({ "recording": "./replays/a.replay", "tick": 1, "cause": "the Spawner of `range#gun`" })
    );
    assert_eq!(folder.read("scenes/range.ron"), untouched[2]);
    folder.fails("test .", "the spawn came from the Spawner of `range#gun`");

    assert_eq!(json(&folder.run("budgets . --fit --json", 0))["written"], json!(["scenes/range.ron"]));
    let report = json(&folder.run("budgets . --fit --json", 0));
    let capacities =
        ["shot", "spark", "smoke", "boss", "tiles"].map(|name| pool(&report, name)["capacity"].clone());
    assert_eq!((capacities, &report["written"]), ([38, 38, 3, 7, 16384].map(Value::from), &json!([])));
    assert!(folder.read("scenes/range.ron").starts_with("// Keep this comment."));
    assert_eq!([folder.read("scenes/hall.ron"), folder.read("project.ron")], untouched[..2]);
    folder.run("test .", 0);
}

#[test]
fn a_pool_that_outgrows_the_limit_and_a_scene_over_its_memory_are_errors() {
    let folder = range("\"shot\": 30, \"litter\": 5");
    folder.write("replays/a.replay", "start range\ntap fire");
    folder.fails("budgets . --fit --limit 500", "`litter` still overflows at 500");
    assert!(folder.read("scenes/range.ron").contains("\"litter\": 5"));
    let said = String::from_utf8(folder.run("budgets . --fit --headroom 0", 0).stdout).unwrap();
    assert!(said.contains("from a rule of the scene") && said.contains("test --bless"), "{said}");
    assert!(folder.read("scenes/range.ron").contains("\"litter\": 900"));

    folder.replace("project.ron", "view:", "memory_limit: 16, view:");
    assert_eq!(json(&folder.run("budgets . --json", 0))["memory_limit"], 16_000_000);
    folder.replace("scenes/range.ron", "\"litter\": 900", "\"litter\": 400000");
    let said = stderr(&folder.run("budgets .", 1));
    assert!(
        said.contains("the scene `range` takes") && said.contains("is 16.00 MB") && !said.contains("`hall`"),
        "{said}"
    );
}

#[test]
fn a_script_is_blamed_for_its_overflow_timed_and_heard_and_its_fault_fails_a_test() {
    let folder = Folder::with("start hall\nwait 20");
    folder.replace("scenes/hall.ron", "controls:", "script: \"stage\", controls:");
    let script = "var few = [1, 2]\non tick {\n    spawn(\"spark\", count: 3)\n}\non start {\n    log(\"hello\")\n}\n\
                  on after 0.1 {\n    few[count(\"player\") + 5] = 1\n}\n";
    folder.write("scripts/stage.tick", script);
    let said = stderr(&folder.run("test . --bless", 1));
    assert!(said.contains("the spawn came from scripts/stage.tick:3"), "{said}");
    assert!(
        said.contains("a script first failed at tick 6") && said.contains("scripts/stage.tick:9: "),
        "{said}"
    );

    let project = tickloft_project::Project::open(folder.0.path(), Default::default()).unwrap();
    let pack =
        tickloft_project::Baker::default().bake(&project, tickloft_project::Keep::Reached).unwrap().pack;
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
    assert_eq!(console, [(LogLevel::Info, Some(6)), (LogLevel::Warning, None), (LogLevel::Error, Some(9))]);
    let summary = capture.summary(0..usize::MAX);
    assert!(
        summary.scripts[0].name == "stage"
            && summary.scripts[0].mean_ms > 0.0
            && summary.allocations.engine == 0
    );
}

#[cfg(target_os = "linux")]
mod on_a_phone {
    use tickloft_player::link::{Address, Reloading};
    use tickloft_player::profile::{Reason, Travel, Truth};
    use tickloft_project::{Baker, Catalog, Keep, Project};
    use tickloft_shared::link::{Resume, phone_socket};

    use super::*;
    use crate::stand_in::{StandIn, adb, isolated};

    #[test]
    fn a_hitch_is_found_opened_at_its_tick_fitted_and_reloaded_through_the_real_adb() {
        isolated(|| {
            // Each second brings more motes than their pool holds. Each looks through all before it, which no
            // frame has time for, and they die at once.
            let folder = Folder::with("");
            std::fs::remove_file(folder.0.path().join("replays/a.replay")).unwrap();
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
            let bake = || {
                let project = Project::open(folder.0.path(), Catalog::default()).unwrap();
                Baker::default().bake(&project, Keep::Reached).unwrap()
            };
            phone.start_game("com.example.door.debug", &bake().to_bytes());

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

            capture.keep_as_test(folder.0.path()).unwrap();
            folder.run("budgets . --fit", 0);
            assert!(folder.read("scenes/title.ron").contains("\"mote\": 12500"));
            client.reload(bake().sections, Resume::Restart);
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
            let saved =
                Capture::from_bytes(&std::fs::read(folder.0.path().join("a.capture")).unwrap()).unwrap();
            assert!(saved.run == after.run && saved.ticks() > 130 && **saved.pack().unwrap() == bake().pack);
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
