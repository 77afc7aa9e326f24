//! Looks for the next or the last statement that passes a test, in those ticks that the journal leaves open.

use tickloft_shared::bytecode::symbols::Statement;

use crate::debugger::Debugger;
use crate::run::{Direction, Error, Moment, Now, Running};

/// How many ticks are indexed at once, when a search overtakes the index.
pub(super) const AHEAD: u64 = 256;

/// The ticks that a search backwards plays in one go. Each go starts from a checkpoint, so while they find nothing
/// and follow one another closely, they grow.
#[derive(Clone, Copy)]
pub(super) struct Window {
    pub first: u64,
    pub last: u64,
}

impl Window {
    const LONGEST: u64 = 256;

    pub fn of(tick: u64) -> Self {
        Self { first: tick, last: tick }
    }

    /// The one before it, which ends with `last`.
    pub fn next(self, last: u64) -> Self {
        let len = 1 + self.last - self.first;
        let len = if self.first - last <= 2 * len { (4 * len).min(Self::LONGEST) } else { 1 };
        Self { first: last.saturating_sub(len - 1), last }
    }
}

/// A statement that is about to run.
pub(super) struct Start<'a, 'w> {
    pub now: &'a Now<'a, 'w>,
    pub running: Running<'a, 'w>,
    pub statement: &'a Statement,
    pub moment: Moment,
}

/// Calls `visit` for each statement that starts at a point.
pub(super) fn each_start(now: &Now, mut visit: impl FnMut(&Start)) {
    let Some(running) = now.running() else { return };
    for statement in now.scene.starting_at(running.instruction.script, running.instruction.at) {
        visit(&Start { now, running, statement, moment: now.moment.nested(statement.nesting) });
    }
}

impl Debugger {
    /// `nearest` gives the first tick, from one on, that may have such a statement. `test` is asked in the order of
    /// time within each tick, and only of statements beyond `from`.
    pub(super) fn search<T>(
        &mut self,
        (from, direction): (Moment, Direction),
        mut nearest: impl FnMut(&mut Self, u64) -> Result<u64, Error>,
        mut test: impl FnMut(&Start) -> Option<T>,
    ) -> Result<Option<(Moment, T)>, Error> {
        let (forwards, mut found) = (direction == Direction::Forwards, None);
        let mut look = |this: &mut Self, tick, found: &mut Option<(Moment, T)>| {
            this.trace(tick, &mut |now| {
                each_start(now, |start| {
                    if if forwards { found.is_none() && start.moment > from } else { start.moment < from } {
                        test(start).into_iter().for_each(|result| *found = Some((start.moment, result)));
                    }
                })
            })
        };
        if forwards {
            let mut tick = from.tick + u64::from(from == Moment::end_of(from.tick));
            while found.is_none() {
                if tick > self.indexed() && !self.reach(tick + AHEAD)? && tick > self.indexed() {
                    break;
                }
                match nearest(self, tick)? {
                    next if next > tick => tick = next,
                    _ => {
                        look(self, tick, &mut found)?;
                        tick += 1;
                    }
                }
            }
            return Ok(found);
        }
        let mut window = Window::of(from.tick);
        loop {
            (window.first..=window.last).try_for_each(|tick| look(self, tick, &mut found))?;
            if found.is_some() || window.first == 0 {
                return Ok(found);
            }
            window = window.next(nearest(self, window.first - 1)?);
        }
    }
}
