//! `tickloft bench`: runs the real frame, a step at a time, and prints what each line costs.

use std::path::PathBuf;

use tickloft_player::desktop::{self, WindowSize};
use tickloft_player::{Advance, App, Canvas, Player, Shown};
use tickloft_render::Gpu;
use tickloft_shared::link::{DisplayInfo, OverlayLevel};

use super::file::OutputFile;
use super::game::GameArgs;
use super::{Context, Outcome, report};
use crate::trace;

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
    player.keep_frames(args.frames as usize);
    let frames = u64::from(args.warmup) + u64::from(args.frames);

    let timings = if args.present {
        let mut app = App::new(player, Gpu::backends_from_env()).for_benchmark();
        desktop::open_window(&mut app, WindowSize::View, frames)?;
        let shown = app.player().frames();
        if shown < frames {
            return Err(format!("the window was closed after {shown} of {frames} frames").into());
        }
        app.player().timings().clone()
    } else {
        without_window(&mut player, args.gpu, frames)?;
        let timings = player.timings().clone();
        // Its last warnings come out before the report.
        drop(player);
        timings
    };
    if let Some(file) = trace {
        file.write(|out| Ok(trace::write(&timings, out)?))?;
    }
    report::print(&timings, context);
    Ok(())
}

fn without_window(player: &mut Player, draw: bool, frames: u64) -> Outcome {
    let gpu = draw.then(|| Gpu::headless(Gpu::backends_from_env())).transpose()?;
    let view = player.game().pack().settings().view.round().as_uvec2();
    let mut canvas = gpu.as_ref().map(|gpu| Canvas::offscreen(&gpu.device, &gpu.queue, view)).transpose()?;
    if let (Some(gpu), Some(canvas)) = (&gpu, &canvas) {
        let gpu_timing = canvas.renderer().can_time();
        player.set_display(DisplayInfo {
            gpu: gpu.name(),
            size: canvas.size().into(),
            gpu_timing,
            ..Default::default()
        });
    }
    while player.frames() < frames {
        if player.frame(Advance::Step, canvas.as_mut())? == Shown::End {
            return Err("the recording has no ticks to measure".into());
        }
    }
    Ok(gpu.map_or(Ok(()), |gpu| gpu.check())?)
}
