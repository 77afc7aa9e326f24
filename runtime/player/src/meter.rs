//! The clocks of one frame: a lap for each line, and the game thread's CPU time.

use std::time::{Duration, Instant};

use tickloft_shared::draw::Outlet;
use tickloft_shared::ids::ScriptId;
use tickloft_shared::replay::TickInput;
use tickloft_sim::{Line, Probe};

use crate::recorder::Recorder;

/// The lines that follow the simulation's.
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

    fn add(&mut self, index: usize) -> u32 {
        let now = Instant::now();
        let nanos = u32::try_from((now - self.last).as_nanos()).unwrap_or(u32::MAX);
        self.nanos[index] = self.nanos[index].saturating_add(nanos);
        self.last = now;
        nanos
    }
}

/// What the simulation reports to during a frame.
pub(crate) struct Listener<'a> {
    laps: &'a mut Laps,
    recorder: &'a mut Recorder,
    /// Nanoseconds, by script.
    scripts: &'a mut [u32],
    outlet: Option<&'a mut dyn Outlet>,
}

impl<'a> Listener<'a> {
    pub fn new(
        laps: &'a mut Laps,
        recorder: &'a mut Recorder,
        scripts: &'a mut [u32],
        outlet: Option<&'a mut dyn Outlet>,
    ) -> Self {
        scripts.fill(0);
        Self { laps, recorder, scripts, outlet }
    }
}

impl Probe for Listener<'_> {
    fn end(&mut self, line: Line) {
        self.laps.add(line.index());
    }

    fn end_script(&mut self, script: ScriptId) {
        let nanos = self.laps.add(Line::Scripts.index());
        self.scripts.get_mut(script.index()).into_iter().for_each(|sum| *sum = sum.saturating_add(nanos));
    }

    fn heard(&mut self, input: &TickInput) {
        self.recorder.heard(input);
    }

    fn outlet(&mut self) -> Option<&mut dyn Outlet> {
        Some(&mut **self.outlet.as_mut()?)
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
