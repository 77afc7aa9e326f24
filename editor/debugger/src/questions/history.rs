//! Questions about the whole run: a value's plot, the first tick at which a condition held, and where a fault was.

use tickloft_sim::debug::Point;

use super::search::AHEAD;
use super::stop::Focus;
use super::why::Cause;
use crate::debugger::{Debugger, Fault};
use crate::expression::{Outcome, Scope, Subject, Value};
use crate::run::{Direction, Error, Moment, Place};

/// A value at the end of every tick.
#[derive(Clone, Debug, PartialEq)]
pub struct Plot {
    /// With a label that says whose it is.
    pub subject: Subject,
    /// Each holds from its tick until the next. A number has only the first of the two, and `None` is no value.
    pub samples: Vec<(u64, Option<[f64; 2]>)>,
    pub is_vector: bool,
    /// The names of its numbers, if it is a state or an enum.
    pub names: Vec<(f64, String)>,
    /// The last tick of the run so far.
    pub last: u64,
}

impl Debugger {
    /// The subject's names mean what they do at `from`.
    fn bound(&mut self, from: Moment, focus: &Focus, subject: &Subject) -> Result<Subject, Error> {
        let subject = self.at(from, |now| {
            let mut scope = focus.scope(now, from);
            let expr = scope.bind(&subject.expr);
            Subject { label: scope.describe(&expr).unwrap_or_else(|| subject.label.clone()), expr }
        })?;
        match subject.expr.local() {
            Some(_) => Err("a local lasts only while its handler runs; use a breakpoint with a condition"
                .to_owned()
                .into()),
            None => Ok(subject),
        }
    }

    /// Calls `take` at the end of each tick in which the subject may have changed, until that gives `true`. If the
    /// subject never has a value, the error is why it had none at the end.
    fn scan(
        &mut self,
        subject: &Subject,
        mut take: impl FnMut(u64, Outcome<Value>) -> Outcome<bool>,
    ) -> Result<(), Error> {
        let (mut tick, mut trouble) = (0, Some(String::new()));
        while tick <= self.indexed() || self.reach(tick + AHEAD)? || tick <= self.indexed() {
            let (taken, reads) = self.past(tick, |scope: &mut Scope| {
                let value = scope.evaluate(&subject.expr);
                (take(tick, value), (!scope.uses_tick).then(|| std::mem::take(&mut scope.reads)))
            })?;
            match taken {
                Ok(true) => return Ok(()),
                Ok(false) => trouble = None,
                Err(why) => trouble = trouble.map(|_| why),
            }
            tick = reads.map_or(tick + 1, |reads| self.journal.change(&reads, tick + 1, Direction::Forwards));
        }
        trouble.map_or(Ok(()), |why| Err(why.into()))
    }

    pub fn plot(&mut self, from: Moment, focus: &Focus, subject: &Subject) -> Result<Plot, Error> {
        let subject = self.bound(from, focus, subject)?;
        let (mut samples, mut is_vector, mut names) =
            (Vec::<(u64, Option<[f64; 2]>)>::new(), false, Vec::new());
        self.scan(&subject, |tick, value| {
            let numbers = value.and_then(|value| {
                if let (Value::Member(_, own), true) = (&value, names.is_empty()) {
                    names.extend(own.iter().map(|&(number, name)| (number, name.to_owned())));
                }
                let vector =
                    value.as_vector().inspect(|_| is_vector = true).map(|it| it.to_array().map(f64::from));
                let numbers = vector.or(value.as_number().map(|number| [number, 0.0]));
                numbers
                    .ok_or_else(|| "only a number, a vector, a boolean or a member can be plotted".to_owned())
            });
            let sample = numbers.as_ref().ok().copied();
            if samples.last().is_none_or(|last| last.1 != sample) {
                samples.push((tick, sample));
            }
            numbers.map(|_| false)
        })?;
        Ok(Plot { subject, samples, is_vector, names, last: self.indexed() })
    }

    /// What made a condition true, in the first tick at whose end it was. `None` if it never was.
    pub fn first(
        &mut self,
        from: Moment,
        focus: &Focus,
        condition: &Subject,
    ) -> Result<Option<(u64, Cause)>, Error> {
        let (condition, mut first) = (self.bound(from, focus, condition)?, None);
        self.scan(&condition, |tick, value| {
            let holds = value?.as_flag()?;
            first = holds.then_some(tick);
            Ok(holds)
        })?;
        first
            .map(|tick| Ok((tick, self.why(Moment::end_of(tick), &Focus::default(), &condition)?)))
            .transpose()
    }

    /// The moment of the fault or the warning that has this text, or else of the first one at this place.
    pub fn fault(&mut self, place: &Place, text: &str) -> Result<Option<(Moment, Fault)>, Error> {
        let is_it = |fault: &&Fault| fault.place == *place && fault.text == text;
        while !self.faults().iter().any(|fault| is_it(&fault)) && self.reach(self.indexed() + AHEAD)? {}
        let found =
            self.faults().iter().find(is_it).or(self.faults().iter().find(|fault| fault.place == *place));
        let Some(fault) = found.cloned() else { return Ok(None) };
        let (mut latest, mut moment) = (None, None);
        self.trace(fault.tick, &mut |now| match now.point {
            Point::Instruction(_) => latest = Some(now.moment),
            Point::Fault { script, at } if moment.is_none() => {
                let own = now.scene.place(script, now.scene.program(script).lines[usize::from(at)]);
                moment = latest.filter(|_| own == *place);
            }
            _ => {}
        })?;
        Ok(moment.map(|moment| (moment, fault)))
    }
}
