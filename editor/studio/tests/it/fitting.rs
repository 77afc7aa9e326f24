//! `budgets` and `check`'s computed bound, and the whole way from a hitch on a phone to a budget that fits.

use serde_json::{Value, json};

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
    folder.run("budgets .", 0);
    folder.replace("scenes/range.ron", "\"litter\": 900", "\"litter\": 400000");
    let said = stderr(&folder.run("budgets .", 1));
    assert!(
        said.contains("the scene `range` takes") && said.contains("is 16.0 MB") && !said.contains("`hall`"),
        "{said}"
    );
}

#[cfg(target_os = "linux")]
mod on_a_phone {
    use std::time::{Duration, Instant};

    use tickloft_player::link::{Address, Client, Reloading};
    use tickloft_player::profile::{Capture, Reason, Session, Travel, Truth};
    use tickloft_project::{Baker, Catalog, Keep, Project};
    use tickloft_shared::link::{Resume, phone_socket};

    use super::*;
    use crate::stand_in::{StandIn, adb, isolated};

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
    fn a_hitch_is_found_opened_at_its_tick_fitted_and_reloaded_through_the_real_adb() {
        isolated(|| {
            // Every second, far more spawns than a frame has time for, and than their pool holds. They die at once.
            let folder = Folder::with("");
            std::fs::remove_file(folder.0.path().join("replays/a.replay")).unwrap();
            folder.write("prefabs/mote.ron", "(version: 1, components: [Lifetime(seconds: 0.02)])");
            let bursts = r#"Spawn(prefab: "mote", pattern: (count: 10000, area: (300, 300)))"#;
            let rule = format!("(on: Timer(every: 1), then: [{}])", [bursts; 30].join(", "));
            folder.write(
                "scenes/title.ron",
                &format!(r#"(version: 1, budgets: (prefabs: {{"mote": 250000}}), rules: [{rule}])"#),
            );
            let phone = StandIn::plug_in();
            folder.run("run . --android --frames 5 --record first.replay", 0);
            folder.run("replay . first.replay", 0);

            let socket = format!("localabstract:{}", phone_socket("com.example.door.debug"));
            let port = adb(&["-s", &phone.serial, "forward", "tcp:0", &socket]);
            let (client, mut session) =
                (Client::connect(port.parse::<Address>().unwrap()), Session::default());
            let burst = |capture: &Capture| {
                let spawns = |reason: &Reason| matches!(reason, Reason::Spawns { count: 250_000, .. });
                capture.hitches(10..usize::MAX).into_iter().find(|hitch| hitch.reasons.iter().any(spawns))
            };
            until(&mut session, &client, |capture| {
                capture.pack().is_some()
                    && burst(capture).is_some_and(|hitch| capture.ticks() > hitch.tick + 60)
            });
            let capture = session.capture().unwrap().clone();
            let hitch = burst(&capture).unwrap();
            assert!(hitch.lines.iter().any(|line| line.name == "spawns and deaths"), "{hitch:?}");
            assert!(
                hitch.reasons.iter().any(|reason| matches!(reason, Reason::Overflow { refused: 50_000, .. })),
                "{hitch:?}"
            );

            // A frame that catches up can run on past the burst's own tick.
            let mut travel =
                Travel::new(capture.pack().unwrap().clone(), &[], capture.replay().unwrap()).unwrap();
            until(&mut session, &client, |_| travel.is_indexed());
            assert!(travel.seek(hitch.tick).unwrap() && travel.truth() == Truth::Confirmed);
            assert!(travel.seek(hitch.tick - hitch.tick % 60).unwrap());
            assert_eq!(travel.game_mut().entities("mote").len(), 250_000);

            capture.keep_as_test(folder.0.path()).unwrap();
            folder.run("budgets . --fit --limit 400000", 0);
            assert!(folder.read("scenes/title.ron").contains("\"mote\": 375000"));
            let project = Project::open(folder.0.path(), Catalog::default()).unwrap();
            client.reload(Baker::default().bake(&project, Keep::Reached).unwrap().sections, Resume::Restart);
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
            assert_eq!((mote.peak, mote.overflows, after.overflows.len()), (300_000, 0, 0));
            assert_eq!(after.summary(0..usize::MAX).allocations.engine, 0);
        });
    }
}
