//! Timings as a trace in Chrome's JSON format, which Perfetto opens.

use std::io::{self, Write};

use serde_json::{Value, json};
use tickloft_player::Timings;
use tickloft_player::profile::Capture;
use tickloft_shared::draw::{PassKind, PassTimes};
use tickloft_shared::link::FrameStats;

/// A slice for each frame, its lines end to end inside it, and counters for what it drew and for the GPU's passes.
pub(crate) fn write(timings: &Timings, out: &mut dyn Write) -> io::Result<()> {
    let mut trace = Trace::begin(&timings.scene().game, out)?;
    let kinds = kinds_in(timings.frames().iter());
    for (index, frame) in timings.frames().iter().enumerate() {
        trace.frame(frame, timings.lines(index))?;
        // The GPU's times come with a later frame.
        let place = |(number, _)| timings.frames().binary_search_by_key(&number, |own| own.number).ok();
        if let Some(timed) = frame.gpu.and_then(place) {
            trace.passes(&timings.frames()[timed], frame.gpu_passes, &kinds)?;
        }
    }
    trace.end()
}

/// The same, with counters for the GPU and for each script, and a mark at each load and each overflow.
pub(crate) fn write_capture(capture: &Capture, out: &mut dyn Write) -> io::Result<()> {
    let mut trace = Trace::begin(&capture.game, out)?;
    let kinds = kinds_in(capture.frames.iter().map(|frame| &frame.stats));
    for (index, frame) in capture.frames.iter().enumerate() {
        let (stats, visit) = (&frame.stats, &capture.visits[frame.visit]);
        trace.frame(stats, capture.lines.iter().map(String::as_str).zip(frame.lines.iter().copied()))?;
        if let Some(nanos) = frame.gpu_ns {
            trace.counters("GPU", stats, json!({ "µs": micros(nanos) }))?;
        }
        capture.passes(index).into_iter().try_for_each(|passes| trace.passes(stats, passes, &kinds))?;
        if !capture.scripts.is_empty() {
            let costs = capture.scripts.iter().zip(&frame.scripts);
            trace.counters(
                "script µs",
                stats,
                costs.map(|(name, &nanos)| (name.clone(), micros(nanos.into()))).collect(),
            )?;
        }
        let loaded =
            (visit.first_frame == Some(stats.number)).then(|| format!("scene {}", visit.scene.scene));
        let overflowed = (frame.refused > 0).then(|| format!("overflow by {}", frame.refused));
        for name in loaded.into_iter().chain(overflowed) {
            trace.event(json!({ "name": name, "ph": "i", "s": "p", "pid": 1, "tid": 1, "ts": micros(stats.start_ns) }))?;
        }
    }
    trace.end()
}

/// The kinds of pass that took any time in these frames.
fn kinds_in<'a>(frames: impl Iterator<Item = &'a FrameStats> + Clone) -> Vec<PassKind> {
    let took_time = |kind: &PassKind| frames.clone().any(|frame| frame.gpu_passes[*kind as usize] > 0);
    PassKind::ALL.into_iter().filter(took_time).collect()
}

fn micros(nanos: u64) -> f64 {
    nanos as f64 / 1000.0
}

struct Trace<'a>(&'a mut dyn Write);

impl<'a> Trace<'a> {
    fn begin(game: &str, out: &'a mut dyn Write) -> io::Result<Self> {
        let title = json!({ "name": "process_name", "ph": "M", "pid": 1, "args": { "name": game } });
        write!(out, "{{\"displayTimeUnit\":\"ms\",\"traceEvents\":[\n{title}")?;
        Ok(Self(out))
    }

    fn event(&mut self, event: Value) -> io::Result<()> {
        write!(self.0, ",\n{event}")
    }

    fn slice(&mut self, name: &str, start: u64, nanos: u64, args: Value) -> io::Result<()> {
        self.event(json!({ "name": name, "ph": "X", "pid": 1, "tid": 1, "ts": micros(start), "dur": micros(nanos), "args": args }))
    }

    fn counters(&mut self, name: &str, frame: &FrameStats, args: Value) -> io::Result<()> {
        self.event(json!({ "name": name, "ph": "C", "pid": 1, "ts": micros(frame.start_ns), "args": args }))
    }

    fn frame<'n>(
        &mut self,
        frame: &FrameStats,
        lines: impl Iterator<Item = (&'n str, u32)>,
    ) -> io::Result<()> {
        let args = json!({
            "tick": frame.tick, "steps": frame.steps, "spawns": frame.spawns, "deaths": frame.deaths,
            "cpu_us": micros(frame.cpu_ns), "engine_allocations": frame.allocations.engine,
        });
        self.slice("frame", frame.start_ns, frame.wall_ns, args)?;
        let mut start = frame.start_ns;
        for (name, nanos) in lines.filter(|&(_, nanos)| nanos > 0) {
            self.slice(name, start, nanos.into(), json!({}))?;
            start = start.saturating_add(nanos.into());
        }
        self.counters("drawn", frame, json!({ "sprites": frame.sprites, "draw calls": frame.draw_calls }))
    }

    fn passes(&mut self, frame: &FrameStats, nanos: PassTimes, kinds: &[PassKind]) -> io::Result<()> {
        if kinds.is_empty() {
            return Ok(());
        }
        let times = kinds.iter().map(|&kind| (kind.name(), micros(nanos[kind as usize].into())));
        self.counters("pass µs", frame, times.collect())
    }

    fn end(self) -> io::Result<()> {
        writeln!(self.0, "\n]}}")
    }
}
