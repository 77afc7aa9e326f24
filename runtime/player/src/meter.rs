//! The clocks of one frame: a lap for each line, and the game thread's CPU time.

use std::time::{Duration, Instant};

use tickloft_shared::replay::TickInput;
use tickloft_sim::{Line, Probe};

use crate::recorder::Recorder;

/// The lines that follow the simulation's.
#[derive(Clone, Copy)]
pub(crate) enum PlayerLine {
    Recording,
    Requests,
    PreRender,
    Wait,
    Submit,
    Present,
    PostRender,
    Timings,
}

const PLAYER_LINES: [&str; 8] =
    ["recording", "requests", "pre-render", "wait", "submit", "present", "post-render", "timings"];

pub(crate) fn line_names() -> Vec<String> {
    let simulation = Line::all().map(|line| line.name().to_owned());
    simulation.chain(PLAYER_LINES.map(String::from)).collect()
}

/// Gives the time since the last lap to the line that has just ended.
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

    fn add(&mut self, index: usize) {
        let now = Instant::now();
        let nanos = u32::try_from((now - self.last).as_nanos()).unwrap_or(u32::MAX);
        self.nanos[index] = self.nanos[index].saturating_add(nanos);
        self.last = now;
    }
}

/// What the simulation reports to during a frame.
pub(crate) struct Listener<'a>(pub &'a mut Laps, pub &'a mut Recorder);

impl Probe for Listener<'_> {
    fn end(&mut self, line: Line) {
        self.0.add(line.index());
    }

    fn heard(&mut self, input: &TickInput) {
        self.1.heard(input);
    }
}

/// How long this thread has spent on a processor.
#[cfg(unix)]
pub(crate) fn thread_time() -> Duration {
    let time = rustix::time::clock_gettime(rustix::time::ClockId::ThreadCPUTime);
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}

#[cfg(windows)]
pub(crate) fn thread_time() -> Duration {
    cpu_time::ThreadTime::try_now().map_or(Duration::ZERO, |time| time.as_duration())
}
