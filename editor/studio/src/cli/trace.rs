//! Timings as a trace in Chrome's JSON format, which Perfetto opens.

use std::io::Write;

use serde_json::{Value, json};
use tickloft_player::Timings;

use super::Outcome;

/// A slice for each frame, its lines end to end inside it, and counters for what it drew.
pub(super) fn write(timings: &Timings, out: &mut dyn Write) -> Outcome {
    let micros = |nanos: u64| nanos as f64 / 1000.0;
    let slice = |name: &str, start: u64, nanos: u64, args: Value| json!({ "name": name, "ph": "X", "pid": 1, "tid": 1, "ts": micros(start), "dur": micros(nanos), "args": args });
    let title =
        json!({ "name": "process_name", "ph": "M", "pid": 1, "args": { "name": timings.scene().game } });
    write!(out, "{{\"displayTimeUnit\":\"ms\",\"traceEvents\":[\n{title}")?;
    for (index, frame) in timings.frames().iter().enumerate() {
        let args = json!({
            "tick": frame.tick, "steps": frame.steps, "spawns": frame.spawns, "deaths": frame.deaths,
            "cpu_us": micros(frame.cpu_ns), "engine_allocations": frame.allocations.engine,
        });
        write!(out, ",\n{}", slice("frame", frame.start_ns, frame.wall_ns, args))?;
        let mut start = frame.start_ns;
        for (name, nanos) in timings.lines(index).filter(|&(_, nanos)| nanos > 0) {
            write!(out, ",\n{}", slice(name, start, nanos.into(), json!({})))?;
            start += u64::from(nanos);
        }
        let args = json!({ "sprites": frame.sprites, "draw calls": frame.draw_calls });
        write!(
            out,
            ",\n{}",
            json!({ "name": "drawn", "ph": "C", "pid": 1, "ts": micros(frame.start_ns), "args": args })
        )?;
    }
    Ok(writeln!(out, "\n]}}")?)
}
