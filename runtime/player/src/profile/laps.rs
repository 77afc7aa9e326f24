//! Times the named lines of one frame.

use std::time::Instant;

use tickloft_sim::Line;

/// The player's own profiler lines, numbered after the simulation's.
#[derive(Clone, Copy)]
pub(crate) enum PlayerLine {
    Recording,
    Requests,
    PreRender,
    Overlay,
    Wait,
    Submit,
    Present,
    PostRender,
    Timings,
}

const PLAYER_LINES: [&str; 9] =
    ["recording", "requests", "pre-render", "overlay", "wait", "submit", "present", "post-render", "timings"];

pub(crate) fn line_names() -> Vec<String> {
    let simulation = Line::all().map(|line| line.name().to_owned());
    simulation.chain(PLAYER_LINES.map(String::from)).collect()
}

/// A lap timer: each lap adds the time since the last one to a profiler line.
pub(crate) struct Laps {
    pub last: Instant,
    pub nanos: [u32; Line::COUNT + PLAYER_LINES.len()],
}

impl Laps {
    pub fn start() -> Self {
        Self { last: Instant::now(), nanos: [0; _] }
    }

    pub fn lap(&mut self, line: PlayerLine) {
        self.add(Line::COUNT + line as usize);
    }

    /// Gives the time since the last lap to a line, and returns it.
    pub fn add(&mut self, index: usize) -> u32 {
        let now = Instant::now();
        let nanos = u32::try_from((now - self.last).as_nanos()).unwrap_or(u32::MAX);
        self.nanos[index] = self.nanos[index].saturating_add(nanos);
        self.last = now;
        nanos
    }
}
