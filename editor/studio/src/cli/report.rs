//! The summary that `bench` and `stats` print, as text and as JSON.

use std::fmt;
use std::time::Duration;

use serde_json::{Value, json};
use tickloft_player::{LineReport, Report, Spread, Timings};
use tickloft_shared::link::LogLine;

use super::Context;
use super::spawn_cost::SpawnCost;

/// What only `bench` can measure, since it has the player at hand.
#[derive(Clone, Copy, Default)]
pub(super) struct Footprint {
    /// From having a GPU device until it has drawn the first frame.
    pub first_frame: Option<Duration>,
    /// The most that the player and its pack held between frames.
    pub heap_bytes: Option<u64>,
}

/// The parser of a count of frames. It is capped because every frame is kept, at a few hundred bytes each.
pub(super) fn frame_count() -> clap::builder::RangedI64ValueParser<u32> {
    clap::value_parser!(u32).range(1..=1_000_000)
}

/// Replaces control characters, so that a name from a project or the link cannot send escapes to the terminal.
pub(super) fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

pub(super) fn console_line(line: &LogLine) -> String {
    format!("{}: {}", line.level.name(), printable(&line.to_string()))
}

pub(super) fn print(timings: &Timings, context: &Context) {
    print_with(timings, Footprint::default(), context);
}

pub(super) fn print_with(timings: &Timings, footprint: Footprint, context: &Context) {
    let (json, text) = render(timings, footprint);
    context.result(json, text);
}

pub(super) fn render(timings: &Timings, footprint: Footprint) -> (Value, String) {
    let report = timings.report();
    let spawns = SpawnCost::of(&Vec::from(timings.frames().clone()));
    let first_frame_ms = footprint.first_frame.map(|time| time.as_secs_f64() * 1000.0);
    let mut json = to_json(timings, &report);
    json["spawn_cost"] =
        spawns.as_ref().map(|cost| json!({ "frames": cost.frames, "p50": cost.p50, "p95": cost.p95 })).into();
    json["first_frame_ms"] = first_frame_ms.into();
    json["heap_bytes"] = footprint.heap_bytes.into();
    let text = fmt::from_fn(|f| {
        write_text(f, timings, &report)?;
        if let Some(SpawnCost { frames, p50, p95 }) = &spawns {
            write!(f, "\nFrames with spawns: {frames}, at {p50:.2}× those around them (p95 {p95:.2}×)")?;
        }
        if let Some(ms) = first_frame_ms {
            write!(f, "\nFirst frame: {ms:.0} ms after having a GPU device")?;
        }
        footprint.heap_bytes.iter().try_for_each(|&bytes| write!(f, "\nHeap: {:.2} MB", bytes as f64 / 1e6))
    });
    (json, text.to_string())
}

fn to_json(timings: &Timings, report: &Report) -> Value {
    let spread = |Spread { mean, p50, p95, p99, p999, max }| json!({ "mean": mean, "p50": p50, "p95": p95, "p99": p99, "p999": p999, "max": max });
    let line = |line: &LineReport| json!({ "name": line.name, "mean_ms": line.mean_ms, "p99_ms": line.p99_ms, "share": line.share });
    let pools = report.pools.iter().map(|pool| {
        json!({
            "name": pool.name, "capacity": pool.capacity, "peak": pool.peak,
            "overflows": pool.overflows, "bytes": pool.bytes,
        })
    });
    let display = timings.display().map(|display| {
        json!({
            "gpu": display.gpu, "size": display.size,
            "asked_hz": display.asked_hz, "granted_hz": display.granted_hz,
        })
    });
    json!({
        "game": timings.scene().game,
        "scene": timings.scene().scene,
        "display": display,
        "frames": report.frames,
        "dropped": report.dropped,
        "fps": report.fps,
        "frame_ms": spread(report.frame_ms),
        "cpu_ms": spread(report.cpu_ms),
        "gpu_ms": report.gpu_ms.map(spread),
        "passes": report.passes.iter().map(line).collect::<Value>(),
        "lines": report.lines.iter().map(line).collect::<Value>(),
        "allocations": { "engine": report.allocations.engine, "graphics": report.allocations.graphics },
        "draw_calls": report.draw_calls,
        "sprites": report.sprites,
        "uploaded_bytes": report.uploaded_bytes,
        "pools": pools.collect::<Value>(),
    })
}

fn write_text(f: &mut fmt::Formatter<'_>, timings: &Timings, report: &Report) -> fmt::Result {
    let (game, scene) = (printable(&timings.scene().game), printable(&timings.scene().scene));
    write!(f, "{game}, scene {scene}: {} frames at {:.0} a second", report.frames, report.fps)?;
    if report.dropped > 0 {
        write!(f, " ({} more were lost on the link)", report.dropped)?;
    }
    if let Some(display) = timings.display() {
        write!(f, "\n{}, {}×{}", printable(&display.gpu), display.size[0], display.size[1])?;
        if let Some(hz) = display.granted_hz {
            write!(f, " at {hz:.0} Hz")?;
        }
        if let Some(hz) = display.asked_hz {
            write!(f, " (asked for {hz:.0} Hz)")?;
        }
    }

    let names = report.lines.iter().map(|line| &line.name).chain(report.pools.iter().map(|pool| &pool.name));
    let width = names.map(|name| name.chars().count()).max().unwrap_or(0).clamp(12, 40);
    let row = |f: &mut fmt::Formatter<'_>, name: &str, cells: &[String]| {
        write!(f, "\n{:width$}", printable(name))?;
        cells.iter().try_for_each(|cell| write!(f, " {cell:>9}"))
    };
    let heading = |f: &mut fmt::Formatter<'_>, name, titles: &[&str]| {
        writeln!(f)?;
        row(f, name, &titles.iter().map(|&title| title.to_owned()).collect::<Vec<_>>())
    };
    let ms = |ms: f64| format!("{ms:.3}");
    let micros = |ms: f64| format!("{:.1}", ms * 1000.0);

    heading(f, "ms", &["mean", "p50", "p95", "p99", "p99.9", "max"])?;
    for (name, Spread { mean, p50, p95, p99, p999, max }) in
        [("frame", report.frame_ms), ("CPU", report.cpu_ms)]
            .into_iter()
            .chain(report.gpu_ms.map(|gpu| ("GPU", gpu)))
    {
        row(f, name, &[mean, p50, p95, p99, p999, max].map(ms))?;
    }
    let passes = Some(("GPU pass", &report.passes)).filter(|(_, passes)| !passes.is_empty());
    let mut by_cost = report.lines.clone();
    by_cost.sort_by(|a, b| b.mean_ms.total_cmp(&a.mean_ms));
    for (title, lines) in [("line", &by_cost)].into_iter().chain(passes) {
        heading(f, title, &["mean µs", "p99 µs", "share"])?;
        for line in lines.iter().filter(|line| line.mean_ms > 0.0) {
            row(
                f,
                &line.name,
                &[micros(line.mean_ms), micros(line.p99_ms), format!("{:.1}%", line.share * 100.0)],
            )?;
        }
    }
    heading(f, "pool", &["capacity", "peak", "overflows"])?;
    for pool in &report.pools {
        row(f, &pool.name, &[pool.capacity.to_string(), pool.peak.to_string(), pool.overflows.to_string()])?;
    }

    write!(f, "\n\nMost in a frame: sprites {}, draw calls {}", report.sprites, report.draw_calls)?;
    if report.uploaded_bytes > 0 {
        write!(f, ", bytes uploaded {}", report.uploaded_bytes)?;
    }
    let allocations = report.allocations;
    write!(f, "\nAllocations: engine {}, graphics {}", allocations.engine, allocations.graphics)?;
    if allocations.graphics > 0 {
        write!(f, " ({:.0} a frame)", allocations.graphics as f64 / report.frames as f64)?;
    }
    Ok(())
}
