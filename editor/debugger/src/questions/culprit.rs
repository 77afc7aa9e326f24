//! Follows a traced tick, to say at any point what is to blame for whatever has changed since the point before.

use std::ops::Range;

use tickloft_shared::bytecode::Op;
use tickloft_shared::bytecode::symbols::Local;
use tickloft_sim::debug::{Handle, Point};

use super::search::each_start;
use crate::run::{Level, Moment, Now, Running};

/// A statement of the running handler that has started.
struct Started {
    level: Level,
    code: Range<u16>,
    line: (u16, u32),
    moment: Moment,
}

#[derive(Clone, Copy, Default)]
enum Actor {
    /// Nothing has been seen yet.
    #[default]
    Unknown,
    Engine(Moment),
    Rule(Moment),
    Script {
        moment: Moment,
        calls: u32,
        at: u16,
        op: Op,
    },
}

#[derive(Default)]
pub(super) struct Culprit {
    actor: Actor,
    /// Those that the running instruction lies in, and after them any that have ended since the last one started.
    started: Vec<Started>,
    /// What asked for each spawn in the queue, where that has been seen.
    orders: Vec<Option<Moment>>,
    /// The one of those that is being carried out.
    spawning: Option<usize>,
    /// The latest `go`. A state changes only after that handler has ended.
    pub went: Option<(Handle, Moment)>,
}

impl Culprit {
    /// Whether the last point was an instruction that can change nothing outside its handler.
    pub fn is_harmless(&self) -> bool {
        use Op::*;
        let Actor::Script { op, .. } = self.actor else { return false };
        let stores = matches!(op, Store { .. } | StoreGlobal { .. } | StoreValue { .. } | StoreField { .. });
        !stores
            && !matches!(
                op,
                StoreItem { .. } | StoreAt { .. } | Data { .. } | Set { .. } | SetOwn { .. } | Call { .. }
            )
    }

    pub fn is_script(&self) -> bool {
        matches!(self.actor, Actor::Script { .. })
    }

    /// The moment just before the last thing happened, or at which the spawn that it belongs to was asked for.
    pub fn blame(&self) -> Option<Moment> {
        match self.actor {
            Actor::Unknown => None,
            Actor::Rule(moment) => Some(moment),
            Actor::Engine(moment) => self.spawning.and_then(|nth| *self.orders.get(nth)?).or(Some(moment)),
            Actor::Script { moment, calls, at, .. } => {
                let holds = |it: &Started| it.level.calls == calls && it.code.contains(&at);
                let Some(place) = self.started.iter().rposition(holds) else { return Some(moment) };
                let (own, later) = (&self.started[place], &self.started[place + 1..]);
                // A loop that has been round started long ago, and the instruction is nearer the mark.
                let has_looped = later.iter().any(|it| it.level == own.level);
                Some(if has_looped { moment.nested(own.level.nesting) } else { own.moment })
            }
        }
    }

    /// The `let` or the `for` that has just given a local its first value. A constant's has no instruction.
    pub fn declaration(&self, local: &Local, calls: u32) -> Option<Moment> {
        let level = Level { calls, nesting: local.nesting };
        let declares = |it: &&Started| it.level == level && it.line == local.line;
        self.started.iter().rfind(declares).map(|it| it.moment)
    }

    /// The statement that has just called the function of a parameter. Ask it once this point has been followed.
    pub fn call(&self, running: Running, parameter: &Local, calls: u32) -> Option<Moment> {
        let level = Level { calls, nesting: parameter.nesting };
        let calls_it = |it: &&Started| {
            it.level < level && running.at(it.level.calls).is_some_and(|at| it.code.contains(&at))
        };
        self.started.iter().rfind(calls_it).map(|it| it.moment)
    }

    /// Call it at every point, after anything has been asked about what led there.
    pub fn follow(&mut self, now: &Now) {
        self.follow_spawns(now);
        let moment = now.moment;
        match now.point {
            Point::Instruction(instruction) => {
                let (calls, at) = (now.sight.call_depth(), instruction.at);
                let op = now.scene.program(instruction.script).code[usize::from(at)];
                each_start(now, |start| {
                    let (level, statement) =
                        (Level { calls, nesting: start.statement.nesting }, start.statement);
                    let goes_on = |it: &Started| {
                        let holds = it.code.contains(&at) && (it.level < level || it.code != statement.code);
                        it.level.calls < calls || it.level <= level && holds
                    };
                    self.started.truncate(self.started.iter().rposition(goes_on).map_or(0, |last| last + 1));
                    self.started.push(Started {
                        level,
                        code: statement.code.clone(),
                        line: statement.line,
                        moment: start.moment,
                    });
                });
                self.actor = Actor::Script { moment, calls, at, op };
                if let Op::Go { .. } = op {
                    self.went = self.blame().map(|moment| (instruction.me.into(), moment));
                }
            }
            Point::Action { .. } => self.actor = Actor::Rule(moment),
            Point::Fault { .. } => {}
            Point::Affects { .. } if matches!(self.actor, Actor::Script { .. } | Actor::Rule(_)) => {}
            Point::End => self.actor = Actor::Unknown,
            point => {
                self.started.clear();
                self.actor = Actor::Engine(moment);
                self.went.take_if(|_| matches!(point, Point::System(_)));
            }
        }
    }

    fn follow_spawns(&mut self, now: &Now) {
        match now.point {
            Point::Load => (self.orders, self.spawning) = (Vec::new(), None),
            Point::System(_) | Point::Edit | Point::End => {
                let done = self.spawning.take().map_or(0, |last| last + 1);
                let done = done.min(self.orders.len());
                self.orders.drain(..done);
            }
            _ => {}
        }
        if self.orders.len() != now.sight.queued_spawns() {
            self.orders.resize(now.sight.queued_spawns(), self.blame());
        }
        if let Point::Spawn(nth) = now.point {
            self.spawning = Some(nth);
        }
    }
}
