//! Steps from one statement to another. A step stays with its entity, and follows its handler through a wait.

use tickloft_sim::debug::{Datum, Handle, Part};

use super::search::Start;
use crate::debugger::Debugger;
use crate::run::{Direction, Error, Level, Moment};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// To the next statement, also one in a function that this one calls.
    Into,
    Over,
    /// To the next statement after the function has returned.
    Out,
    /// To the statement before, passing over any functions that it called.
    Back,
    BackInto,
}

/// The handler that a step starts in.
#[derive(Clone, Copy)]
struct Thread {
    owner: Handle,
    visit: usize,
    handler: usize,
    level: Level,
    is_at_start: bool,
}

impl Thread {
    fn has_owner(self, start: &Start) -> bool {
        (start.running.owner(), start.now.visit) == (self.owner, self.visit)
    }

    fn is_over(self, start: &Start) -> bool {
        let exists = start.now.sight.read(Datum { owner: self.owner, part: Part::Script }).is_some();
        start.now.visit != self.visit || !exists
    }
}

impl Debugger {
    /// `None` if the recording has no such statement. From outside any script, it is the nearest statement of
    /// `entity`, or with none of anything.
    pub fn step(
        &mut self,
        from: Moment,
        step: Step,
        entity: Option<tickloft_sim::Entity>,
    ) -> Result<Option<Moment>, Error> {
        let (thread, idle) = self.at(from, |now| {
            let thread = now.running().map(|running| Thread {
                owner: running.owner(),
                visit: now.visit,
                handler: running.instruction.handler,
                level: running.frames(from.nesting).last().map(|frame| frame.0).unwrap_or_default(),
                is_at_start: running.is_at_start() && from.nesting == 0,
            });
            let is_scripted = |&owner: &Handle| now.sight.read(Datum { owner, part: Part::Script }).is_some();
            (thread, entity.map(Handle::from).filter(is_scripted).map(|owner| (owner, now.visit)))
        })?;
        let direction = if matches!(step, Step::Back | Step::BackInto) {
            Direction::Backwards
        } else {
            Direction::Forwards
        };
        let of_owner = |this: &mut Self, owner: Option<(Handle, usize)>| {
            this.next_statement((from, direction), owner, |start| {
                owner.is_none_or(|owner| (start.running.owner(), start.now.visit) == owner)
            })
        };
        let Some(thread) = thread else {
            return of_owner(self, idle);
        };
        let owner = Some((thread.owner, thread.visit));
        let found = match direction {
            Direction::Forwards => self.next_statement((from, direction), owner, onwards(thread, step))?,
            Direction::Backwards if thread.is_at_start => of_owner(self, owner)?,
            Direction::Backwards => self.next_statement((from, direction), owner, |start| {
                let is_shown =
                    step == Step::BackInto || start.running.level(start.statement.nesting) <= thread.level;
                thread.has_owner(start) && start.running.instruction.handler == thread.handler && is_shown
            })?,
        };
        // An owner that is still there at the end may yet go on, if the run does.
        let last = self.indexed();
        let stays = found.is_none()
            && direction == Direction::Forwards
            && self.past(last, |scope| {
                scope.visit == thread.visit && scope.program_of(thread.owner).is_some()
            })?;
        if found.is_some() || stays { Ok(found) } else { of_owner(self, None) }
    }

    /// With an `owner`, only the ticks in which its script ran are looked at, and those that load a scene.
    fn next_statement(
        &mut self,
        (from, direction): (Moment, Direction),
        owner: Option<(Handle, usize)>,
        mut test: impl FnMut(&Start) -> bool,
    ) -> Result<Option<Moment>, Error> {
        let nearest = |this: &mut Self, tick| {
            let at = this.journal.visit_at(tick);
            Ok(this.journal.nearest(tick, direction, |visit| match owner {
                Some((owner, own)) => visit.acted(owner, tick, direction).filter(|_| own == at),
                None => visit.scripted.nearest(tick, direction),
            }))
        };
        Ok(self.search((from, direction), nearest, |start| test(start).then_some(()))?.map(|found| found.0))
    }
}

/// The test for a step forwards. Once the handler has ended, or been cancelled, any statement of its owner will do.
fn onwards(thread: Thread, step: Step) -> impl FnMut(&Start) -> bool {
    move |start| {
        if !thread.has_owner(start) {
            return thread.is_over(start);
        } else if start.running.instruction.handler != thread.handler {
            return !start.now.sight.is_waiting(thread.owner, thread.handler);
        }
        let level = start.running.level(start.statement.nesting);
        match step {
            Step::Over => level <= thread.level,
            Step::Out => level < thread.level || level == Level::default() && start.running.is_at_start(),
            _ => true,
        }
    }
}
