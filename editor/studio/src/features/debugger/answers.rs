//! The questions that the panels ask, as jobs for the worker, and what comes back.

use tickloft_debugger::{
    Breakpoint, Cause, Debugger, Direction, Error, Fault, Focus, Hit, Moment, Place, Plot, Step, Stop,
    Subject,
};

use super::worker::Job;
use crate::context::log::Level;

pub enum Answer {
    Stop(Box<Arrival>),
    Plot(Plot),
    /// What was looked for is not in the run up to this tick. A step goes on waiting for it.
    End {
        last: u64,
        step: Option<(Moment, Step)>,
    },
    Failed(String),
}

pub struct Arrival {
    pub stop: Stop,
    pub cause: Option<Cause>,
    pub note: Option<(Level, String)>,
    /// It is another moment, or another function, so its line is brought into view.
    pub has_moved: bool,
    pub frame: usize,
    pub mismatch: Option<(u64, u64)>,
}

type Outcome = Result<Option<Answer>, Error>;

fn arrive(
    debugger: &mut Debugger,
    moment: Moment,
    focus: &Focus,
    finish: impl FnOnce(&mut Arrival),
) -> Outcome {
    let stop = debugger.inspect(moment, focus)?;
    let mismatch = debugger.mismatch().filter(|&(agreed, _)| moment.tick > agreed);
    let mut arrival =
        Arrival { stop, cause: None, note: None, has_moved: true, frame: focus.frame, mismatch };
    finish(&mut arrival);
    Ok(Some(Answer::Stop(Box::new(arrival))))
}

/// For another moment, whose calls are others.
fn innermost(focus: &Focus) -> Focus {
    Focus { frame: 0, ..focus.clone() }
}

fn at_hit(debugger: &mut Debugger, hit: Hit, focus: &Focus) -> Outcome {
    let note =
        hit.trouble.map(|why| (Level::Warning, format!("The breakpoint's condition has no value: {why}")));
    arrive(debugger, hit.moment, &innermost(focus), |arrival| arrival.note = note)
}

fn at_fault(debugger: &mut Debugger, (moment, fault): (Moment, Fault), focus: &Focus) -> Outcome {
    let level = if fault.is_warning { Level::Warning } else { Level::Error };
    arrive(debugger, moment, &innermost(focus), |arrival| arrival.note = Some((level, fault.text)))
}

fn at_cause(debugger: &mut Debugger, cause: Cause, focus: &Focus, note: Option<String>) -> Outcome {
    let focus = Focus { entity: cause.entity.or(focus.entity), ..innermost(focus) };
    arrive(debugger, cause.moment, &focus, |arrival| {
        (arrival.cause, arrival.note) = (Some(cause), note.map(|note| (Level::Success, note)));
    })
}

pub fn inspect(moment: Moment, focus: Focus, has_moved: bool) -> Job {
    Box::new(move |debugger| arrive(debugger, moment, &focus, |arrival| arrival.has_moved = has_moved))
}

pub fn why(from: Moment, focus: Focus, subject: Subject) -> Job {
    Box::new(move |debugger| {
        let cause = debugger.why(from, &focus, &subject)?;
        at_cause(debugger, cause, &focus, None)
    })
}

pub fn plot(from: Moment, focus: Focus, subject: Subject) -> Job {
    Box::new(move |debugger| Ok(Some(Answer::Plot(debugger.plot(from, &focus, &subject)?))))
}

pub fn first(from: Moment, focus: Focus, condition: Subject) -> Job {
    Box::new(move |debugger| match debugger.first(from, &focus, &condition)? {
        Some((tick, cause)) => at_cause(
            debugger,
            cause,
            &focus,
            Some(format!("`{}` first held at tick {tick}", condition.label)),
        ),
        None => Ok(Some(Answer::Failed(format!(
            "`{}` held at none of the run's {} ticks",
            condition.label,
            debugger.indexed()
        )))),
    })
}

pub fn step(from: Moment, focus: Focus, step: Step) -> Job {
    Box::new(move |debugger| match debugger.step(from, step, focus.entity)? {
        Some(moment) => arrive(debugger, moment, &innermost(&focus), |_| ()),
        None if matches!(step, Step::Back | Step::BackInto) => {
            Ok(Some(Answer::Failed("no statement ran before this".into())))
        }
        None => Ok(Some(Answer::End { last: debugger.indexed(), step: Some((from, step)) })),
    })
}

pub fn run(from: Moment, focus: Focus, direction: Direction, breakpoints: Vec<Breakpoint>) -> Job {
    Box::new(move |debugger| match debugger.run(from, direction, &breakpoints)? {
        Some(hit) => at_hit(debugger, hit, &focus),
        None if direction == Direction::Backwards => {
            Ok(Some(Answer::Failed("no breakpoint was passed before this".into())))
        }
        None => Ok(Some(Answer::End { last: debugger.indexed(), step: None })),
    })
}

/// Follows a running game until it reaches a breakpoint after `from`, or a step ends.
pub fn follow(
    mut from: Moment,
    focus: Focus,
    breakpoints: Vec<Breakpoint>,
    step: Option<(Moment, Step)>,
) -> Job {
    Box::new(move |debugger| {
        let hit = debugger.run(from, Direction::Forwards, &breakpoints)?;
        let stepped = step.map(|(from, step)| debugger.step(from, step, focus.entity)).transpose()?.flatten();
        match (hit, stepped) {
            (Some(hit), _) if stepped.is_none_or(|stepped| hit.moment < stepped) => {
                at_hit(debugger, hit, &focus)
            }
            (_, Some(moment)) => arrive(debugger, moment, &innermost(&focus), |_| ()),
            _ => {
                from = from.max(Moment::end_of(debugger.indexed()));
                Ok(None)
            }
        }
    })
}

/// A running game's recording comes a little after its console, so with `waits` a fault that is not there yet will be.
pub fn fault(place: Place, text: String, focus: Focus, waits: bool) -> Job {
    Box::new(move |debugger| match debugger.fault(&place, &text)? {
        Some(found) => at_fault(debugger, found, &focus),
        None if waits => Err(Error::NotRecorded { last: debugger.indexed() }),
        None => Ok(Some(Answer::Failed("that did not happen when the run was played again".into()))),
    })
}

/// At a tick of a recording, or at the fault in it. With no tick, at its first fault, or else at its end.
pub fn opening(tick: Option<u64>, focus: Focus) -> Job {
    Box::new(move |debugger| {
        let first = |debugger: &Debugger| {
            debugger
                .faults()
                .iter()
                .find(|it| !it.is_warning && tick.is_none_or(|tick| tick == it.tick))
                .cloned()
        };
        while first(debugger).is_none()
            && tick.is_none_or(|tick| debugger.indexed() < tick)
            && debugger.reach(debugger.indexed() + 1)?
        {}
        match first(debugger).map(|fault| debugger.fault(&fault.place, &fault.text)).transpose()?.flatten() {
            Some(found) => at_fault(debugger, found, &focus),
            None => arrive(
                debugger,
                Moment::end_of(tick.unwrap_or(u64::MAX).min(debugger.indexed())),
                &focus,
                |_| (),
            ),
        }
    })
}
