//! How long each of the scene's script handlers runs, for a profiler. It is no part of the state.
//!
//! The clock is read only when another handler runs than the last, so one `on tick` over thousands of entities costs
//! two readings.

use tickloft_shared::ids::ScriptId;

use crate::scene::level::Level;

/// Nanoseconds since any fixed moment. The simulation has no clock of its own.
pub type Stopwatch = fn() -> u64;

#[derive(Default)]
pub(crate) struct HandlerTimes {
    /// With none, nothing is timed.
    pub stopwatch: Option<Stopwatch>,
    /// By script: where its handlers begin in `nanos`.
    first: Vec<usize>,
    /// In the order of [`Level::handlers`].
    nanos: Vec<u32>,
    /// The handler that is running, and since when.
    running: Option<(usize, u64)>,
}

impl HandlerTimes {
    pub fn new(level: &Level) -> Self {
        let programs = &level.pack.scripts.programs;
        let (mut first, mut count) = (vec![0; programs.len()], 0);
        for script in &level.scripts {
            first[script.index()] = count;
            count += programs[script.index()].handlers.len();
        }
        Self { first, nanos: vec![0; count], ..Self::default() }
    }

    #[inline]
    pub fn enter(&mut self, script: ScriptId, handler: usize) {
        if cfg!(feature = "link") && self.stopwatch.is_some() {
            self.switch(self.first.get(script.index()).map(|first| first + handler));
        }
    }

    /// Says whether a handler was being timed.
    #[inline]
    pub fn leave(&mut self) -> bool {
        let was_timing = cfg!(feature = "link") && self.running.is_some();
        if was_timing {
            self.switch(None);
        }
        was_timing
    }

    #[cold]
    fn switch(&mut self, next: Option<usize>) {
        let now = self.stopwatch.map_or(0, |stopwatch| stopwatch());
        if let Some((handler, since)) = self.running {
            let nanos = u32::try_from(now.saturating_sub(since)).unwrap_or(u32::MAX).max(1);
            self.nanos[handler] = self.nanos[handler].saturating_add(nanos);
        }
        self.running = next.map(|handler| (handler, now));
    }

    /// Each handler that has run since the last call, with its nanoseconds.
    pub fn drain(&mut self) -> impl Iterator<Item = (u32, u32)> {
        (0..).zip(self.nanos.iter_mut().map(std::mem::take)).filter(|&(_, nanos)| nanos > 0)
    }
}
