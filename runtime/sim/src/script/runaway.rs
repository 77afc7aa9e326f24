//! Stops a handler that never ends, and finds the loop to blame.
//!
//! Work is counted in instructions, so it is the same on every device: a lap costs the length of its loop, a call the
//! length of its function, and an operation on data the words that it touches.

use std::ops::RangeInclusive;

use tickloft_shared::bytecode::MAX_WORK;

use super::instance::ScriptInstance;
use crate::scene::World;

/// Once a handler has run away, its other instances get only this much in that step, so that a thousand of them cannot
/// stall the game. Below it, the machine asks nothing.
pub(super) const LEAST_WORK: u32 = 2_000;
/// What it gets in later steps of the scene, so that an `on tick` that never ends leaves the game playable.
const WORK_AFTER_RUNAWAY: u32 = 1_000_000;

/// Watches one run of a handler.
pub(super) struct Watch {
    /// The work at which [`Self::look`] is next due.
    pub due: u32,
    /// The outermost loop that still goes round in the second half of the allowance, with the calls under way there.
    /// An inner loop that ends again and again is not the one to mend.
    suspect: Option<(u32, RangeInclusive<u16>)>,
}

impl Watch {
    pub const START: Self = Self { due: LEAST_WORK, suspect: None };

    /// `lap` is the loop that has just gone round, if any. Gives the instruction to blame once the work is too much.
    #[cold]
    pub fn look(
        &mut self,
        world: &mut World,
        (instance, index): (&ScriptInstance, usize),
        work: u32,
        (at, lap): (usize, Option<u16>),
    ) -> Option<u16> {
        let (handler, stack, at) = ((instance.script, index as u16), &world.memory.stack, at as u16);
        let allowance = match world.memory.runaways.contains(handler) {
            _ if world.console.has_run_away(handler) => LEAST_WORK,
            true => WORK_AFTER_RUNAWAY,
            false => MAX_WORK,
        };
        self.due = allowance / 2;
        let is_within = |(depth, outer): &(u32, RangeInclusive<u16>)| {
            let here = stack.calls().nth(*depth as usize).map_or(at, |call| call.at);
            *depth <= stack.depth() && outer.contains(&here)
        };
        if work > self.due && !self.suspect.as_ref().is_some_and(is_within) {
            self.suspect = lap.map(|first| (stack.depth(), first..=at));
        }
        if work <= allowance {
            return None;
        }
        world.console.note_runaway(handler);
        world.memory.runaways.add(handler);
        let Some((depth, suspect)) = &self.suspect else { return Some(at) };
        stack.truncate(*depth);
        Some(*suspect.end())
    }
}
