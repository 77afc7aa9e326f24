//! Finds what last changed a value.

use std::fmt;

use tickloft_shared::bytecode::{Property, STATE_WORD, Type, Word};
use tickloft_sim::Entity;
use tickloft_sim::debug::{Datum, Handle, Part, Point};

use super::culprit::Culprit;
use super::search::Window;
use super::stop::Focus;
use crate::debugger::Debugger;
use crate::expression::{Expr, Local, Scope, Subject, Value};
use crate::run::{Direction, Error, Moment, Now, Place};

/// The most words that are compared at every point.
const LARGEST: u32 = 8192;

/// The last change of a value.
#[derive(Clone, Debug, PartialEq)]
pub struct Cause {
    /// With a label that says whose it is.
    pub subject: Subject,
    /// Just before the statement, the action or the system that made the change.
    pub moment: Moment,
    /// `None` while it had no value, as before its entity was spawned.
    pub before: Option<String>,
    pub after: Option<String>,
    /// The line that declares it, if it is a local that no statement has set.
    pub declared: Option<Place>,
    /// The entity that has it.
    pub entity: Option<Entity>,
}

impl Cause {
    fn is_of_life(&self) -> bool {
        matches!(&self.subject.expr, Expr::Member(_, name) if name == Property::Alive.name())
    }

    /// Whether the subject began with it, so that there is no change before.
    pub fn is_first(&self) -> bool {
        self.before.is_none() || self.is_of_life() && self.after.as_deref() == Some("true")
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let label = &self.subject.label;
        let is_life = self.is_of_life();
        let entity =
            label.split_once(" of ").filter(|(name, _)| is_life && !name.contains('.')).map(|it| it.1);
        match (entity, self.before.as_deref(), self.after.as_deref()) {
            (Some(entity), _, Some("true")) => write!(f, "{entity} was spawned"),
            (Some(entity), Some(_), _) => write!(f, "{entity} was destroyed"),
            (_, Some(before), Some(after)) => write!(f, "{label} went from {before} to {after}"),
            (_, None, Some(after)) => write!(f, "{label} began as {after}"),
            (_, _, None) => write!(f, "{label} lost its value"),
        }
    }
}

/// A value's words, and its text.
type Reading = Option<(Vec<Word>, String)>;

/// Reads a subject at every point of some ticks, and remembers its last change up to a moment.
struct Inquiry<'a> {
    subject: &'a Subject,
    local: Option<Local>,
    until: Moment,
    culprit: Culprit,
    /// `None` until it has been read.
    last: Option<Reading>,
    /// Whether the local itself had a value at the last point. One of its items can come and go while it has.
    had_local: bool,
    reads: Vec<Datum>,
    found: Option<Cause>,
}

impl Inquiry<'_> {
    fn observe(&mut self, now: &Now) {
        if now.moment.nested(0) > self.until {
            return;
        }
        match self.local {
            Some(local) => self.observe_local(now, local),
            None => {
                self.observe_state(now);
                self.culprit.follow(now);
            }
        }
    }

    /// Gives the reading before this one, if that was another.
    fn read(&mut self, scope: &mut Scope) -> Option<Reading> {
        let value = scope.evaluate(&self.subject.expr);
        let content = value.as_ref().ok().and_then(|value| scope.content(value).ok());
        self.reads.clone_from(&scope.reads);
        if self.last.as_ref().is_some_and(|last| last.as_ref().map(|it| &it.0) == content.as_ref()) {
            return None;
        }
        let text = value.ok().map(|value| scope.show(&value));
        self.last.replace(content.zip(text))
    }

    fn note(&mut self, moment: Moment, before: Reading, declared: Option<Place>) {
        let after = self.last.iter().flatten().map(|reading| reading.1.clone()).next();
        let (subject, before) = (self.subject.clone(), before.map(|reading| reading.1));
        let entity = self
            .reads
            .iter()
            .map(|datum| datum.owner)
            .rfind(|&owner| owner != Handle::NONE)
            .map(Entity::from);
        self.found = Some(Cause { subject, moment, before, after, declared, entity });
    }

    fn observe_state(&mut self, now: &Now) {
        if self.culprit.is_harmless() && self.last.is_some() {
            return;
        }
        let changed = self.read(&mut Scope::at(now));
        if let Point::Load = now.point {
            let outlasts = self.reads.iter().all(|datum| now.scene.catalog.outlasts_scene(datum.part));
            if changed.is_some() || !outlasts || self.reads.is_empty() || now.visit == 0 {
                self.note(now.moment, None, None);
            }
        } else if let Some(before) = changed {
            let is_state = |owner| self.reads.contains(&Datum { owner, part: Part::Memory(STATE_WORD) });
            let went = self.culprit.went.filter(|went| is_state(went.0) && !self.culprit.is_script());
            self.note(went.map(|went| went.1).or(self.culprit.blame()).unwrap_or(now.moment), before, None);
        }
    }

    /// A local is read only while its handler runs. It has no value as that starts, and keeps the one that it has while
    /// that waits.
    fn observe_local(&mut self, now: &Now, local: Local) {
        let mut scope = Scope::at(now);
        let Some(running) = now.running().filter(|_| scope.runs(local)) else {
            self.last.take_if(|_| matches!(now.point, Point::Return));
            return self.culprit.follow(now);
        };
        let symbol = &now.scene.symbols(local.script).locals[local.index];
        // A constant that is declared just after a wait begins with the instruction at which that goes on.
        if self.last.is_none() && (running.is_at_start() || running.instruction.at == symbol.code.start) {
            (self.last, self.had_local) = (Some(None), false);
        }
        let changed = self.read(&mut scope);
        let has_local = running.at(local.calls).is_some_and(|at| symbol.code.contains(&at));
        let is_new = !std::mem::replace(&mut self.had_local, has_local);
        let Some(before) = changed.filter(|_| matches!(self.last, Some(Some(_)))) else {
            return self.culprit.follow(now);
        };
        let earlier =
            if is_new { self.culprit.declaration(symbol, local.calls) } else { self.culprit.blame() };
        self.culprit.follow(now);
        let moment = if is_new && symbol.is_parameter {
            self.culprit.call(running, symbol, local.calls)
        } else {
            earlier
        };
        let declared = moment.is_none().then(|| now.scene.place(local.script, symbol.line));
        self.note(moment.unwrap_or(now.moment.nested(symbol.nesting)), before, declared);
    }
}

impl Debugger {
    /// The last change of a subject before a moment. Its names mean what they do there.
    pub fn why(&mut self, from: Moment, focus: &Focus, subject: &Subject) -> Result<Cause, Error> {
        let subject = self.at(from, |now| {
            let mut scope = focus.scope(now, from);
            let expr = scope.pin(&subject.expr);
            match scope.evaluate(&expr) {
                Ok(Value::Data(_, layout, types)) if types.size(Type::Data(layout)) > LARGEST => {
                    Err(format!(
                        "`{}` is too large to follow as a whole; ask about one of its items",
                        subject.label
                    ))
                }
                Err(why) => Err(why),
                Ok(_) => Ok(Subject {
                    label: scope.describe(&expr).unwrap_or_else(|| subject.label.clone()),
                    expr,
                }),
            }
        })??;
        let (local, mut window) = (subject.expr.local(), Window::of(from.tick));
        loop {
            let (culprit, reads) = (Culprit::default(), Vec::new());
            let mut inquiry = Inquiry {
                subject: &subject,
                local,
                until: from,
                culprit,
                last: None,
                had_local: false,
                reads,
                found: None,
            };
            // A spawn can have been asked for in the tick before the one that makes it.
            let mut before = None;
            if let Some(tick) = window.first.checked_sub(1) {
                self.trace(tick, &mut |now| inquiry.observe(now))?;
                (inquiry.found, before) = (None, Some((tick, inquiry.reads.clone())));
            }
            (window.first..=window.last)
                .try_for_each(|tick| self.trace(tick, &mut |now| inquiry.observe(now)))?;
            window = window.next(match (inquiry.found, before, local) {
                (Some(cause), ..) => return Ok(cause),
                (_, None, _) => return Err(format!("nothing has set `{}`", subject.label).into()),
                (_, Some((tick, reads)), None) => self.journal.change(&reads, tick, Direction::Backwards),
                (_, Some((tick, _)), Some(local)) => self.last_chance(local, tick),
            });
        }
    }

    /// The last tick, up to `from`, in which a local may have been set.
    fn last_chance(&self, local: Local, from: u64) -> u64 {
        self.journal.nearest(from, Direction::Backwards, |visit| {
            let symbol = visit.scene.symbols(local.script).locals.get(local.index)?;
            let acted = visit.acted(local.owner.handle, from, Direction::Backwards)?;
            match symbol.is_written {
                true => Some(acted),
                false => visit.ran(local.script, symbol.code.start, acted, Direction::Backwards),
            }
        })
    }
}
