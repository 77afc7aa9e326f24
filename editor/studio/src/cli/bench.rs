//! `tickloft bench`: runs the real frame, a step at a time, and prints what each line costs.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use tickloft_player::desktop::{self, WindowSize};
use tickloft_player::{Advance, App, Canvas, Player, Shown};
use tickloft_render::Gpu;
use tickloft_shared::alloc;
use tickloft_shared::link::{DisplayInfo, OverlayLevel};

use super::file::OutputFile;
use super::game::GameArgs;
use super::report::{self, Footprint};
use super::{Context, Failure, Outcome};
use crate::operations::trace;

/// Measure the frame, a step at a time, and print each line's cost
#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// Take the input from this recording, which begins again whenever it ends
    #[arg(long, value_name = "FILE")]
    replay: Option<PathBuf>,
    /// Frames to measure
    #[arg(long, value_name = "N", default_value_t = 3600, value_parser = report::frame_count())]
    frames: u32,
    /// Frames to run first. Their allocations count, and their times do not
    #[arg(long, value_name = "N", default_value_t = 600)]
    warmup: u32,
    /// Also draw each frame, off screen, at the project's view size
    #[arg(long)]
    gpu: bool,
    /// Draw each frame to a window, with no vsync
    #[arg(long)]
    present: bool,
    /// Draw figures over the game: off, fps, graph or full. The last also times the GPU
    #[arg(long, value_name = "LEVEL")]
    overlay: Option<OverlayLevel>,
    /// Write the measured frames as a trace that Perfetto opens
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
}

pub(super) fn run(args: Args, context: &Context) -> Outcome {
    let mut player = args.game.start_or_replay(args.replay.as_deref(), context)?;
    player.loop_replay();
    player.set_overlay(args.overlay.unwrap_or_default());
    let trace = args.trace.as_deref().map(OutputFile::create).transpose()?;
    if cfg!(debug_assertions) {
        context.note("note: this is a debug build of the studio, so its times are far above a release's");
    }
    // The warm-up's frames fall out of the ring as the measured ones come in.
    let without_ring = alloc::net_bytes();
    player.keep_frames(args.frames as usize);
    let ring = alloc::net_bytes() - without_ring;
    let frames = u64::from(args.warmup) + u64::from(args.frames);

    let (timings, footprint) = if args.present {
        let mut app = App::new(player, Gpu::backends_from_env()).for_benchmark();
        desktop::open_window(&mut app, WindowSize::View, frames)?;
        let shown = app.player().frames();
        if shown < frames {
            return Err(format!("the window was closed after {shown} of {frames} frames").into());
        }
        (app.player().timings().clone(), Footprint::default())
    } else {
        let (first_frame, past_peak) = if args.gpu {
            (Some(off_screen(&mut player, frames)?), None)
        } else {
            (None, Some(without_drawing(&mut player, frames)?))
        };
        let timings = player.timings().clone();
        // The pack was allocated on other threads, so measure the heap by what dropping the player frees here.
        let with_player = alloc::net_bytes();
        // Its last warnings come out before the report.
        drop(player);
        let held = with_player - alloc::net_bytes() - ring;
        (timings, Footprint { first_frame, heap_bytes: past_peak.map(|more| (held + more).max(0) as u64) })
    };
    if let Some(file) = trace {
        file.write(|out| Ok(trace::write(&timings, out)?))?;
    }
    report::print_with(&timings, footprint, context);
    Ok(())
}

/// Gives how far the heap's peak was above where it ends, in bytes.
fn without_drawing(player: &mut Player, frames: u64) -> Result<i64, Failure> {
    let mut peak = alloc::net_bytes();
    while player.frames() < frames {
        step(player, None)?;
        peak = peak.max(alloc::net_bytes());
    }
    Ok(peak - alloc::net_bytes())
}

/// Gives the time from having a device until it has drawn the first frame.
fn off_screen(player: &mut Player, frames: u64) -> Result<Duration, Failure> {
    let gpu = Gpu::headless(Gpu::backends_from_env())?;
    let opened = Instant::now();
    let view = player.game().pack().settings().view.round().as_uvec2();
    let mut canvas = Canvas::offscreen(&gpu.device, &gpu.queue, view)?;
    player.set_display(DisplayInfo {
        gpu: gpu.name(),
        size: canvas.size().into(),
        gpu_timing: canvas.renderer().can_time(),
        ..Default::default()
    });
    while player.frames() == 0 {
        step(player, Some(&mut canvas))?;
    }
    canvas.renderer().wait()?;
    let first_frame = opened.elapsed();
    while player.frames() < frames {
        step(player, Some(&mut canvas))?;
    }
    gpu.check()?;
    Ok(first_frame)
}

fn step(player: &mut Player, canvas: Option<&mut Canvas>) -> Outcome {
    match player.frame(Advance::Step, canvas)? {
        Shown::End => Err("the recording has no ticks to measure".into()),
        Shown::Game | Shown::LoadingScreen => Ok(()),
    }
}
