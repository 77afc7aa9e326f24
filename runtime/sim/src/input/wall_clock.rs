//! The date that each step is told.

use tickloft_shared::replay::Date;

use crate::scene::level::Level;

/// A player sets it from the device in every frame. Where nothing does, it runs with the steps.
#[derive(Clone, Copy)]
pub(crate) struct WallClock {
    set_to: Date,
    /// Steps since it was set. None while it is stopped.
    steps: Option<u64>,
}

impl WallClock {
    pub fn new(date: Date, runs: bool) -> Self {
        Self { set_to: date, steps: runs.then_some(0) }
    }

    pub fn advance(&mut self, seconds: i64) {
        self.set_to = self.set_to.plus(seconds);
    }

    /// For the next step. A game that never asks is told nothing, so its hashes and recordings hold no date.
    pub fn read(&mut self, level: &Level) -> Date {
        let seconds = self.steps.unwrap_or(0) / u64::from(level.project().tick_rate);
        self.steps = self.steps.map(|steps| steps + 1);
        if level.asks_date { self.set_to.plus(seconds as i64) } else { Date::default() }
    }
}
