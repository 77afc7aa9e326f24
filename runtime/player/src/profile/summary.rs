//! Statistics over a range of a capture's frames.

use std::collections::BTreeMap;
use std::ops::Range;

use tickloft_shared::alloc::Counts;

use super::timings::{LineReport, Spread};
use super::timings::{low_1_percent, missed_refreshes};
use super::{Capture, Frame};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Summary {
    pub frames: usize,
    /// Frames begun in a second, and the same for the slowest hundredth of them. Loads and pauses are left out.
    pub fps: f64,
    pub low_1_percent: f64,
    /// How often the display had to show a frame again.
    pub missed_refreshes: u64,
    /// From one frame's start to the next's: what the user saw.
    pub interval_ms: Spread,
    /// From a frame's start to its end, with any wait for the display.
    pub frame_ms: Spread,
    pub cpu_ms: Spread,
    /// `None` where the GPU has no timestamp queries.
    pub gpu_ms: Option<Spread>,
    /// The kinds of pass that the GPU spent time in. A share is of its mean time.
    pub passes: Vec<LineReport>,
    /// Each profiler line, in the order that they run in a frame.
    pub lines: Vec<LineReport>,
    /// The scripts that ran, slowest first. Their time is part of the line `scripts`.
    pub scripts: Vec<LineReport>,
    /// The handlers that ran, by their indices in [`Capture::handlers`]. Their time is part of `scripts` and `reactions`.
    pub handlers: Vec<(usize, LineReport)>,
    /// The total over these frames, as are `spawns` and `deaths`.
    pub steps: u64,
    pub spawns: u64,
    pub deaths: u64,
    /// The most in one frame, as is `draw_calls`.
    pub sprites: u32,
    pub draw_calls: u32,
    /// `graphics` is over these frames, and `engine` over every frame that the player has run.
    pub allocations: Counts,
}

impl Capture {
    /// Sums up the frames at `range` of [`Self::frames`], which may reach past their end.
    pub fn summary(&self, range: Range<usize>) -> Summary {
        let frames = self.span(range);
        let stats = || frames.clone().map(|frame| &frame.stats);
        let mut intervals: Vec<u64> =
            stats().map(|frame| frame.interval_ns).filter(|&nanos| nanos > 0).collect();
        let (interval_ms, period) = (Spread::of(intervals.iter().copied()), (self.budget_ms() * 1e6) as u64);
        let missed_refreshes =
            intervals.iter().map(|&nanos| missed_refreshes(nanos, period)).fold(0, u64::saturating_add);
        let frame_ms = Spread::of(stats().map(|frame| frame.wall_ns));
        let table = |names: &[String], row: fn(&Frame) -> &[u32]| -> Vec<_> {
            let report = |(column, name): (usize, &String)| {
                LineReport::of(name, frames.clone().map(|frame| row(frame)[column].into()), frame_ms.mean)
            };
            names.iter().enumerate().map(report).collect()
        };
        let mut scripts = table(&self.scripts, |frame| &frame.scripts);
        scripts.retain(|script| script.mean_ms > 0.0);
        scripts.sort_by(|a, b| b.mean_ms.total_cmp(&a.mean_ms));
        let mut ran = BTreeMap::<usize, Vec<u64>>::new();
        for &(handler, nanos) in frames.clone().flat_map(|frame| frame.handlers.iter()) {
            ran.entry(handler as usize).or_default().push(nanos.into());
        }
        let count = stats().count();
        let handlers = ran.into_iter().map(|(handler, nanos)| {
            let in_every_frame = nanos.into_iter().chain(std::iter::repeat(0)).take(count);
            (handler, LineReport::of(&self.handlers[handler].name, in_every_frame, frame_ms.mean))
        });
        let handlers = handlers.collect();
        let gpu = frames.clone().filter_map(|frame| frame.gpu_ns);
        Summary {
            frames: count,
            fps: if interval_ms.mean > 0.0 { 1000.0 / interval_ms.mean } else { 0.0 },
            low_1_percent: low_1_percent(&mut intervals),
            missed_refreshes,
            interval_ms,
            frame_ms,
            cpu_ms: Spread::of(stats().map(|frame| frame.cpu_ns)),
            gpu_ms: gpu.clone().next().map(|_| Spread::of(gpu)),
            passes: LineReport::of_passes(stats()),
            lines: table(&self.lines, |frame| &frame.lines),
            scripts,
            handlers,
            steps: stats().map(|frame| u64::from(frame.steps)).sum(),
            spawns: stats().map(|frame| u64::from(frame.spawns)).sum(),
            deaths: stats().map(|frame| u64::from(frame.deaths)).sum(),
            sprites: stats().map(|frame| frame.sprites).max().unwrap_or(0),
            draw_calls: stats().map(|frame| frame.draw_calls).max().unwrap_or(0),
            allocations: Counts {
                engine: stats().last().map_or(0, |frame| frame.engine_allocations_so_far),
                graphics: stats().map(|frame| frame.allocations.graphics).fold(0, u64::saturating_add),
            },
        }
    }
}
