//! The run's index: which ticks can matter to a question, so that no other is played again.
//!
//! It may name a tick in which nothing happened, and never leaves one out in which something did.

mod ticks;
mod visit;

use tickloft_sim::debug::{Datum, Point, Shadow};
pub(crate) use visit::{Held, Visit};

use crate::run::{Direction, Now};

#[derive(Default)]
pub(crate) struct Journal {
    pub visits: Vec<Visit>,
    /// The last tick that has been observed.
    pub reached: u64,
    /// With half of this in use it keeps no more values, and with all of it, nothing.
    most_bytes: usize,
    /// The last tick that it had room for. Every later one may matter to anything.
    full_at: Option<u64>,
    /// Of all visits but the last.
    earlier_bytes: usize,
    /// From the end of a scene's first tick on.
    shadow: Option<Shadow>,
    in_handler: bool,
}

impl Journal {
    pub fn new(most_bytes: usize) -> Self {
        Self { most_bytes, ..Self::default() }
    }

    pub fn bytes(&self) -> usize {
        self.earlier_bytes + self.visits.last().map_or(0, |visit| visit.bytes)
    }

    /// Call it at every point of the run, in order.
    pub fn observe(&mut self, now: &Now) {
        let (tick, bytes) = (now.moment.tick, self.bytes());
        match now.point {
            Point::Load => {
                (self.earlier_bytes, self.shadow) = (bytes, None);
                self.visits.push(Visit::new(tick, now.scene.clone()));
            }
            Point::End => self.reached = tick,
            _ => {}
        }
        let Some(visit) = self.visits.last_mut().filter(|_| self.full_at.is_none()) else { return };
        match (now.point, &mut self.shadow) {
            (point, Some(shadow)) => shadow.reach(now.sight, point),
            (Point::End, shadow) => *shadow = Some(Shadow::new(now.sight)),
            _ => {}
        }
        if let Some(shadow) = self.shadow.as_mut().filter(|shadow| !shadow.changes.is_empty()) {
            shadow.changes.drain(..).for_each(|change| visit.note_change(change, tick));
        }
        match now.point {
            Point::Instruction(instruction) => {
                visit.note_instruction(instruction.script, instruction.at, tick);
                if !std::mem::replace(&mut self.in_handler, true) {
                    visit.note_handler(instruction.me.into(), instruction.script, tick);
                }
            }
            Point::Return => self.in_handler = false,
            Point::End => {
                visit.end_tick(now.sight, tick, bytes < self.most_bytes / 2);
                if bytes >= self.most_bytes {
                    (self.full_at, self.shadow) = (Some(tick), None);
                }
            }
            _ => {}
        }
    }

    /// The visit that a tick ends in.
    pub fn visit_at(&self, tick: u64) -> usize {
        self.visits.partition_point(|visit| visit.first <= tick) - 1
    }

    pub fn covers(&self, tick: u64) -> bool {
        tick <= self.full_at.unwrap_or(self.reached)
    }

    /// The nearest tick, from `from` on, that can matter: one that `within` names for the visit, or that loads a scene,
    /// or that is not covered. Forwards, it may be the one after [`Self::reached`].
    pub fn nearest(
        &self,
        from: u64,
        direction: Direction,
        within: impl FnOnce(&Visit) -> Option<u64>,
    ) -> u64 {
        let at = self.visit_at(from);
        let visit = &self.visits[at];
        if !self.covers(from) || visit.first == from {
            return from;
        }
        let edge = match direction {
            Direction::Backwards => visit.first,
            Direction::Forwards => {
                let uncovered = self.full_at.unwrap_or(self.reached) + 1;
                self.visits.get(at + 1).map_or(uncovered, |next| next.first.min(uncovered))
            }
        };
        direction.nearest(within(visit).into_iter().chain([edge])).unwrap_or(edge)
    }

    /// The nearest tick, from `from` on, in which any of some words may have changed.
    pub fn change(&self, data: &[Datum], from: u64, direction: Direction) -> u64 {
        self.nearest(from, direction, |visit| {
            direction.nearest(data.iter().filter_map(|&datum| visit.change(datum, from, direction)))
        })
    }
}
