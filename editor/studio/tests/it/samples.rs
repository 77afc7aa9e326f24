//! The showcase and the stress scenes in `projects/`.

use std::sync::Arc;

use glam::Vec2;
use serde_json::Value;
use tickloft_bake::{Baker, Keep};
use tickloft_project::{Catalog, Project};
use tickloft_shared::alloc;
use tickloft_shared::game::{Button, Stick};
use tickloft_shared::ids::SceneId;
use tickloft_shared::pack::Pack;
use tickloft_sim::{Game, InputEvent, Options, PointerPhase};

use crate::cli_driver::succeeds;
use crate::games::{sample, sample_pack};
use crate::{json, tickloft};

/// The showcase's scenes, in the order that "next" visits them.
const TOUR: [&str; 14] = [
    "shooter",
    "platformer",
    "dungeon",
    "movers",
    "loop",
    "input",
    "collision",
    "rules",
    "drawing",
    "look",
    "camera",
    "jewels",
    "cards",
    "physics",
];

fn start(pack: &Arc<Pack>, scene: &str) -> Game {
    let index = pack.scenes.iter().position(|known| known.name == scene).expect(scene);
    let options = Options { scene: Some(SceneId(index as u16)), seed: 7, ..Options::default() };
    Game::new(Arc::clone(pack), options).unwrap()
}

/// Runs a scene from its first frame, and fails if it allocates or overflows.
fn bench(project: &str, scene: &str, frames: u32) -> Value {
    let flags = ["--scene", scene, "--warmup", "0", "--frames", &frames.to_string(), "--json"];
    let report = json(&succeeds(tickloft().arg("bench").arg(sample(project)).args(flags)));
    assert_eq!(report["allocations"]["engine"], 0, "{scene}");
    for pool in report["pools"].as_array().unwrap() {
        assert_eq!(pool["overflows"], 0, "{scene}: {pool}");
    }
    report
}

fn peak(report: &Value, pool: &str) -> u64 {
    let pools = report["pools"].as_array().unwrap();
    pools.iter().find(|known| known["name"] == pool).expect(pool)["peak"].as_u64().unwrap()
}

/// Plays some ticks with input that depends on the tick alone, and fails on an allocation or an overflow.
fn play(game: &mut Game, ticks: std::ops::Range<u32>) {
    for tick in ticks {
        let noise = (tick / 20).wrapping_mul(0x9e37_79b9);
        let value = Vec2::new((noise >> 24) as f32, (noise >> 16 & 255) as f32) / 128.0 - 1.0;
        let counts = alloc::measure(|| {
            game.input(InputEvent::Stick { stick: Stick::Left, value });
            game.input(InputEvent::Button { button: Button::Space, down: noise >> 12 & 1 == 1 });
            game.input(InputEvent::Button { button: Button::X, down: noise >> 13 & 3 != 0 });
            game.step_frame(&mut ());
        });
        let scene = &game.pack().scenes[game.scene().index()].name;
        assert_eq!(counts.engine, 0, "{scene} allocated in tick {tick}");
        for pool in game.pools() {
            assert_eq!(pool.overflows, 0, "{scene}: {}", pool.overflow_message());
        }
        if let Some(next) = game.pending_scene() {
            game.load_scene(next).unwrap();
        }
    }
}

/// Follows the tour all the way round, leaving each scene by `events`.
fn tour(events: &[InputEvent]) {
    let pack = sample_pack("showcase");
    for (scene, expected) in TOUR.iter().zip(TOUR.iter().cycle().skip(1)) {
        let mut game = start(&pack, scene);
        for &event in events {
            game.input(event);
            game.step_frame(&mut ());
        }
        let next = game.pending_scene().map(|next| pack.scenes[next.index()].name.as_str());
        assert_eq!(next, Some(*expected), "from {scene}");
    }
}

#[test]
fn the_samples_have_no_problems() {
    for project in ["showcase", "stress"] {
        let output = tickloft().arg("check").arg(sample(project)).arg("--json").output().unwrap();
        assert_eq!(json(&output)["problems"], serde_json::json!([]), "{project}");
    }
}

#[test]
fn every_scene_draws_from_its_first_frame_with_no_allocation_or_overflow() {
    for (project, frames) in [("showcase", 300), ("stress", 10)] {
        for scene in &sample_pack(project).scenes {
            // A software GPU is slow to shade whole screens.
            let is_shaded =
                ["lights", "materials", "shapes", "waves", "wilds"].contains(&scene.name.as_str());
            let report = bench(project, &scene.name, if is_shaded { 40 } else { frames });
            let draws = report["sprites"].as_u64().unwrap() > 0;
            assert_eq!(draws, scene.name != "skeletons-unseen", "whether {} draws", scene.name);
        }
    }
}

#[test]
fn the_sprite_scenes_draw_every_sprite_in_one_call() {
    for (scene, count) in [
        ("sprites-1k", 1_000),
        ("sparse-pool", 1_000),
        ("sprites-10k", 10_000),
        ("sprites-100k", 100_000),
        ("y-sort-20k", 20_000),
        ("tiles-5k", 5_000),
        ("tiles-50k", 50_000),
    ] {
        let report = bench("stress", scene, 2);
        assert_eq!(report["sprites"], count);
        assert_eq!(report["draw_calls"], 1);
    }
}

#[test]
fn two_hundred_lights_with_sixteen_shadows_add_one_draw_call() {
    let report = bench("stress", "lights-200", 2);
    assert_eq!((peak(&report, "lights"), peak(&report, "shadows")), (200, 16));
    assert_eq!(report["draw_calls"], 2);
}

#[test]
fn the_heap_follows_the_pools_and_not_the_length_of_the_benchmark() {
    let heap = |scene, frames| bench("stress", scene, frames)["heap_bytes"].as_u64().unwrap();
    let small = heap("sprites-1k", 1);
    assert!(heap("sprites-1k", 300).abs_diff(small) < 10_000);
    // A position and a velocity alone are 16 bytes.
    assert!(heap("sparse-pool", 1) > small + 99_000 * 16);
}

#[test]
fn the_integration_scene_has_a_thousand_movers_and_three_hundred_short_lives() {
    let report = bench("stress", "integration", 180);
    assert_eq!(["bouncer", "orbiter", "runner"].map(|pool| peak(&report, pool)).iter().sum::<u64>(), 1_000);
    assert_eq!(peak(&report, "spark"), 300);
    assert_eq!(report["spawn_cost"]["frames"], 60, "the fountain fires in every third frame");
}

#[test]
fn the_particle_storm_reaches_fifty_thousand() {
    assert!(peak(&bench("stress", "particle-storm", 200), "particles") >= 50_000);
}

#[test]
fn ten_thousand_bullets_meet_five_hundred_enemies() {
    let report = bench("stress", "bullets", 360);
    assert_eq!((peak(&report, "bullet"), peak(&report, "chaser")), (10_000, 500));
    assert!(peak(&report, "contacts") > 500);
}

#[test]
fn two_thousand_bullets_come_and_go_in_a_second() {
    let mut game = start(&sample_pack("stress"), "bullets");
    let frames: Vec<_> = (0..370).map(|_| game.step_frame(&mut ())).collect();
    let spawns: u32 = frames[310..].iter().map(|frame| frame.spawns).sum();
    let deaths: u32 = frames[310..].iter().map(|frame| frame.deaths).sum();
    // Enemies die and are replaced too.
    for count in [spawns, deaths] {
        assert!((2_000..2_200).contains(&count), "{spawns} spawns and {deaths} deaths");
    }
}

#[test]
fn every_showcase_scene_ends_on_the_same_hash_after_a_restore_into_a_fresh_game() {
    let pack = sample_pack("showcase");
    for scene in &pack.scenes {
        let mut game = start(&pack, &scene.name);
        play(&mut game, 0..600);
        let (snapshot, midway) = (game.snapshot(), game.hash());
        play(&mut game, 600..1800);
        assert_ne!(game.hash(), midway, "{}", scene.name);

        let mut fresh = Game::new(Arc::clone(&pack), Options::default()).unwrap();
        fresh.restore(&snapshot).unwrap();
        play(&mut fresh, 600..1800);
        assert_eq!(fresh.hash(), game.hash(), "{}", scene.name);
    }
}

#[test]
fn a_key_leads_through_the_whole_showcase() {
    tour(&[true, false].map(|down| InputEvent::Button { button: Button::N, down }));
}

#[test]
fn the_corner_button_leads_through_the_whole_showcase() {
    let position = Vec2::new(460.0, 20.0);
    tour(&[PointerPhase::Down, PointerPhase::Up].map(|phase| InputEvent::Pointer { id: 0, phase, position }));
}

#[test]
fn the_shooter_starts_again_after_the_ship_is_lost() {
    let mut game = start(&sample_pack("showcase"), "shooter");
    let ships = |game: &Game| game.pools().find(|pool| pool.name == "space/ship").unwrap().live;
    assert_eq!(ships(&game), 1);
    // A ship that never moves does not last for two minutes.
    let next = (0..7200).find_map(|_| {
        game.step_frame(&mut ());
        game.pending_scene()
    });
    assert_eq!((ships(&game), next), (0, Some(game.scene())));
}

#[test]
fn the_same_input_gives_equal_peaks_in_the_editor_and_in_the_exported_pack() {
    let scratch = tempfile::tempdir().unwrap();
    let file = scratch.path().join("game.pack");
    succeeds(tickloft().args(["export", "pack"]).arg(sample("showcase")).arg("-o").arg(&file));
    let exported = Pack::open_file(&file).unwrap();
    // The editor keeps what no scene reaches, so that its pickers can offer it.
    let project = Project::open(&sample("showcase"), Catalog::default()).unwrap();
    let in_editor = Baker::default().bake(&project, Keep::Everything).unwrap().pack;
    let packs = [in_editor, exported].map(Arc::new);
    for scene in TOUR {
        let [in_editor, exported] = packs.each_ref().map(|pack| {
            let mut game = start(pack, scene);
            play(&mut game, 0..240);
            game.pools().map(|pool| (pool.name.to_owned(), pool.capacity, pool.peak)).collect::<Vec<_>>()
        });
        assert!(exported.iter().any(|&(_, _, peak)| peak > 1), "{scene}");
        assert_eq!(in_editor, exported, "{scene}");
    }
}
