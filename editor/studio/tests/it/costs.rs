//! Holds what a drawn frame costs, in counts that do not depend on timing, to the baselines in `costs.txt`.
//! `BLESS=1 cargo test -p tickloft costs` writes them again.

use std::backtrace::{Backtrace, BacktraceStatus};
use std::fmt::Write;

use glam::UVec2;
use tickloft_player::{Advance, Canvas, Player, Recording, Shown};
use tickloft_render::Gpu;
use tickloft_shared::ids::SceneId;
use tickloft_sim::Options;

use crate::games::{sample, sample_pack};
use crate::own_process::{passes, this_test};

const BASELINES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/it/costs.txt");
const COUNTS: [&str; 4] = ["engine_allocations", "wgpu_allocations", "draw_calls", "uploaded_bytes"];
/// wgpu's count moves by a few with the driver, and with how soon it finishes.
const WGPU_SLACK: u64 = 4;
/// Enough for the ring of upload buffers to come round.
const DRAWN_FRAMES: usize = 5;

/// Plays some ticks unseen, then draws a few frames, and gives their [`COUNTS`].
fn measure(mut player: Player, ticks: u64, canvas: &mut Canvas) -> [u64; 4] {
    while player.frames() < ticks {
        assert_ne!(player.frame(Advance::Step, None).unwrap(), Shown::End);
    }
    player.keep_frames(DRAWN_FRAMES);
    for _ in 0..DRAWN_FRAMES {
        assert_eq!(player.frame(Advance::Step, Some(canvas)).unwrap(), Shown::Game);
        canvas.renderer().wait().unwrap();
    }
    let report = player.timings().report();
    let in_wgpu = player.timings().frames().iter().map(|frame| frame.allocations.graphics).min().unwrap();
    assert!(in_wgpu > 0 && report.uploaded_bytes > 0, "nothing was drawn");
    [report.allocations.engine, in_wgpu, report.draw_calls.into(), report.uploaded_bytes]
}

fn measure_all(gpu: &Gpu) -> Vec<(String, [u64; 4])> {
    let mut canvas = Canvas::offscreen(&gpu.device, &gpu.queue, UVec2::new(160, 120)).unwrap();
    let (stress, mut costs) = (sample_pack("stress"), Vec::new());
    for (id, scene) in (0..).zip(&stress.scenes) {
        let options = Options { scene: Some(SceneId(id)), ..Options::default() };
        let player = Player::new(stress.clone(), options).unwrap();
        costs.push((format!("stress/{}", scene.name), measure(player, 20, &mut canvas)));
    }
    for game in ["platformer", "shooter", "survivors", "towers", "slingshot", "dungeon"] {
        let (pack, recording) =
            (sample_pack(game), Recording::open(&sample(game).join("replays/play.replay")));
        canvas.resize((pack.settings().view / 4.0).as_uvec2()).unwrap();
        let player = Player::replaying(pack, &[], recording.unwrap().replay).unwrap();
        costs.push((format!("{game}/play"), measure(player, 1200, &mut canvas)));
    }
    costs.sort();
    costs
}

#[test]
fn no_stress_scene_or_game_allocates_draws_or_uploads_more_than_its_baseline() {
    // A debug wgpu captures backtraces where the environment lets it, which adds half again to its allocations.
    if Backtrace::capture().status() == BacktraceStatus::Captured {
        return passes(this_test().env("RUST_LIB_BACKTRACE", "0"));
    }
    let gpu = Gpu::headless(Gpu::backends_from_env()).unwrap();
    // Each back end allocates in its own way, and a GPU with memory of its own needs a copy more.
    let info = gpu.adapter.get_info();
    let as_blessed = info.backend == wgpu::Backend::Vulkan && info.device_type == wgpu::DeviceType::Cpu;
    let costs = measure_all(&gpu);
    if std::env::var_os("BLESS").is_some() && as_blessed {
        let mut text = format!("{:24}{}\n", "run", COUNTS.map(|name| format!("{name:>20}")).concat());
        for (name, counts) in &costs {
            writeln!(text, "{name:24}{}", counts.map(|count| format!("{count:20}")).concat()).unwrap();
        }
        std::fs::write(BASELINES, text).unwrap();
    }

    let (baselines, mut risen) = (std::fs::read_to_string(BASELINES).unwrap(), Vec::new());
    let advice = "if that is meant, run this test with BLESS=1 on Mesa's software Vulkan";
    for (name, counts) in &costs {
        assert_eq!(counts[0], 0, "{name} allocated");
        let row = baselines.lines().find_map(|line| line.strip_prefix(&format!("{name} ")));
        let row = row.unwrap_or_else(|| panic!("{name} has no baseline; {advice}"));
        let row: Vec<u64> = row.split_whitespace().map(|number| number.parse().unwrap()).collect();
        let slack = [0, if as_blessed { WGPU_SLACK } else { u64::MAX }, 0, 0];
        for (index, what) in COUNTS.iter().enumerate() {
            if counts[index] > row[index].saturating_add(slack[index]) {
                risen.push(format!("{name}: {what} rose from {} to {}", row[index], counts[index]));
            }
        }
    }
    assert!(risen.is_empty(), "{}\n{advice}", risen.join("\n"));
}
