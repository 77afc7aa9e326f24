//! The debugging of one run: where it stands, how it came there, and how it holds a running game.

use tickloft_debugger::{Breakpoint, Cause, Focus, Moment, Origin, Place, Plot, Step, Stop};
use tickloft_project::Asset;
use tickloft_shared::ids::RefKind;

use super::answers::{self, Answer, Arrival};
use super::worker::{Job, Worker};
use crate::context::Context;
use crate::context::commands::Command;
use crate::context::log::{Level, Location};
use crate::context::panels::Panel;
use crate::context::requests::Request;
use crate::wording;

/// A game that is joined within this many ticks of its start is searched for breakpoints from there.
const FRESH: u64 = 300;

/// One answer in a chain of whys.
pub struct Link {
    pub cause: Cause,
    pub actor: String,
    pub origin: Option<Origin>,
}

pub struct Session {
    pub run: u64,
    pub name: String,
    pub worker: Worker,
    pub stop: Option<Stop>,
    /// Its watches are those of every session.
    pub focus: Focus,
    pub trail: Vec<Link>,
    pub note: Option<(Level, String)>,
    /// The ticks between which this game parts from the one that was recorded, if that is before the stop.
    pub mismatch: Option<(u64, u64)>,
    pub plot: Option<Plot>,
    /// An answer or a note has come, which the panel scrolls up to.
    pub has_news: bool,
    /// When the question that is being answered was asked, in egui's seconds.
    pub asked_at: Option<f64>,
    /// The breakpoints that the worker is looking out for, while it has no question.
    following: Option<Vec<Breakpoint>>,
    /// A running game is followed from here, and through a step that ran into the end of the recording.
    resume: (Moment, Option<(Moment, Step)>),
    was_paused: bool,
}

impl Session {
    /// The error says what is missing.
    pub fn of(cx: &Context, run: u64) -> Result<Self, &'static str> {
        let (name, pack, replay, ticks) = match cx.debugging.recording.as_ref().filter(|it| it.run == run) {
            Some(recording) => (recording.name.as_str(), &recording.pack, &recording.replay, 0),
            None => {
                let (name, capture) = cx.runs.run(run).ok_or("that run is no longer kept")?;
                let missing = capture
                    .why_no_pack()
                    .unwrap_or("its recording and its game have not come from the player");
                let (pack, replay) = capture.pack().zip(capture.replay()).ok_or(missing)?;
                (name, pack, replay, capture.ticks())
            }
        };
        Ok(Self {
            run,
            name: name.to_owned(),
            worker: Worker::start(pack.clone(), replay, &cx.host.plugins, &cx.egui),
            stop: None,
            focus: Focus::default(),
            trail: Vec::new(),
            note: None,
            mismatch: None,
            plot: None,
            has_news: false,
            asked_at: None,
            following: None,
            resume: (if ticks < FRESH { Moment::START } else { Moment::end_of(ticks) }, None),
            was_paused: false,
        })
    }

    /// Whether its game is running, and is the one that Pause acts on.
    pub fn is_live(&self, cx: &Context) -> bool {
        cx.runs.followed().is_some_and(|capture| capture.run == self.run)
    }

    /// Where it stands, or else the end of what has been recorded.
    pub fn moment(&self, cx: &Context) -> Moment {
        self.stop.as_ref().map_or_else(|| Moment::end_of(self.last_tick(cx)), |stop| stop.moment)
    }

    fn last_tick(&self, cx: &Context) -> u64 {
        cx.runs.run(self.run).map_or_else(|| self.worker.indexed(), |(_, capture)| capture.ticks())
    }

    pub fn ask(&mut self, cx: &Context, job: Job) {
        self.worker.work(Some(job));
        (self.asked_at, self.following) = (Some(cx.egui.input(|input| input.time)), None);
    }

    pub fn cancel(&mut self) {
        self.worker.work(None);
        (self.asked_at, self.following) = (None, None);
    }

    /// Shows the same moment again, after a change of focus.
    pub fn refresh(&mut self, cx: &Context, has_moved: bool) {
        self.ask(cx, answers::inspect(self.moment(cx), self.focus.clone(), has_moved));
    }

    pub fn go_to(&mut self, cx: &Context, moment: Moment) {
        self.ask(cx, answers::inspect(moment, Focus { frame: 0, ..self.focus.clone() }, true));
    }

    /// The answer of the trail that it stands at.
    pub fn link(&self) -> Option<usize> {
        self.trail
            .iter()
            .rposition(|link| self.stop.as_ref().is_some_and(|stop| stop.moment == link.cause.moment))
    }

    pub fn set_paused(&self, cx: &mut Context, paused: bool) {
        if self.is_live(cx) && cx.shell.command(Command::Pause).on != paused {
            cx.shell.run(Command::Pause);
        }
    }

    pub fn update(&mut self, cx: &mut Context) {
        if let Some(replay) = cx.runs.run(self.run).and_then(|(_, capture)| capture.replay()) {
            self.worker.extend(replay);
        }
        let is_paused = cx.shell.command(Command::Pause).on;
        if std::mem::replace(&mut self.was_paused, is_paused)
            && !is_paused
            && self.is_live(cx)
            && self.stop.is_some()
        {
            self.leave(cx, self.last_tick(cx), None);
        }
        if let Some(answer) = self.worker.answer() {
            self.asked_at = None;
            self.take(cx, answer);
        }
        self.follow(cx);
    }

    /// Has the worker look out for breakpoints while the game runs and nothing else is asked.
    fn follow(&mut self, cx: &Context) {
        if self.asked_at.is_some() || self.stop.is_some() || !self.is_live(cx) || cx.debugging.is_typing {
            return;
        }
        let breakpoints = cx.debugging.in_force();
        if self.following.as_ref() != Some(&breakpoints) {
            let (from, step) = std::mem::replace(&mut self.resume, (Moment::START, None));
            let is_wanted = step.is_some() || !breakpoints.is_empty();
            self.worker.work(
                is_wanted.then(|| answers::follow(from, self.focus.clone(), breakpoints.clone(), step)),
            );
            self.following = Some(breakpoints);
        }
        // A breakpoint that is set later is not hit in the past.
        self.resume.0 = Moment::end_of(self.last_tick(cx));
    }

    /// Drops what it shows and what it was asked, and only follows its game.
    pub fn step_aside(&mut self, cx: &mut Context) {
        if self.stop.is_some() || self.asked_at.is_some() {
            self.leave(cx, self.last_tick(cx), None);
        }
        self.note = None;
    }

    /// Lets go of the stop, to follow the game from the end of a tick.
    fn leave(&mut self, cx: &mut Context, tick: u64, step: Option<(Moment, Step)>) {
        self.cancel();
        (self.stop, self.note, self.resume) = (None, None, (Moment::end_of(tick), step));
        self.trail.clear();
        (cx.debugging.line, cx.debugging.values) = (None, Vec::new());
    }

    fn take(&mut self, cx: &mut Context, answer: Answer) {
        self.has_news = !matches!(&answer, Answer::Stop(it) if it.cause.is_none() && it.note.is_none());
        match answer {
            Answer::Stop(arrival) => self.arrive(cx, *arrival),
            Answer::Plot(plot) => (self.plot, self.note) = (Some(plot), None),
            Answer::End { last, step } if self.is_live(cx) => {
                self.leave(cx, last, step);
                self.set_paused(cx, false);
                cx.shell
                    .reveal_all((step.is_none() && cx.runs.followed_link().is_none()).then_some(Panel::Game));
            }
            Answer::End { last, step } => {
                let what =
                    if step.is_some() { "No statement follows this one" } else { "No breakpoint is reached" };
                self.note = Some((Level::Info, format!("{what} before the run ends, at tick {last}")));
            }
            Answer::Failed(why) => self.note = Some((Level::Warning, wording::capitalised(&why))),
        }
    }

    fn arrive(
        &mut self,
        cx: &mut Context,
        Arrival { stop, cause, note, has_moved, frame, mismatch }: Arrival,
    ) {
        if let Some(cause) = cause {
            self.trail.truncate(self.link().map_or(self.trail.len(), |at| at + 1));
            let (actor, origin) = match cause.declared.clone() {
                Some(place) => (place.to_string(), Some(Origin::Line(place))),
                None => (stop.actor.clone(), stop.origin.clone()),
            };
            self.trail.push(Link { cause, actor, origin });
        }
        if self.stop.as_ref().is_none_or(|old| old.moment != stop.moment) || note.is_some() {
            self.note = note;
        }
        (self.focus.frame, self.focus.entity) = (frame, stop.entity.or(self.focus.entity));
        (self.mismatch, self.following) = (mismatch, None);
        let rows = [&stop.locals, &stop.inputs, &stop.own, &stop.shared].into_iter().flatten();
        cx.debugging.values =
            rows.filter_map(|row| Some((row.subject.label.clone(), row.value.clone().ok()?))).collect();
        let (line, tick, entity) =
            (stop.frames.get(frame).map(|it| it.place.clone()), stop.moment.tick, stop.entity);
        self.stop = Some(stop);
        let declared =
            self.link().and_then(|at| self.trail[at].cause.declared.clone()).filter(|_| frame == 0);
        cx.debugging.line = declared.or(line);
        self.set_paused(cx, true);
        if has_moved {
            cx.shell.request(Request::FollowDebugger {
                run: self.run,
                tick,
                entity,
                opens: cx.debugging.line.is_none(),
            });
            cx.debugging.line.clone().into_iter().for_each(|line| open(cx, &Origin::Line(line)));
            cx.shell.reveal(Panel::Debugger);
        }
    }
}

/// Shows where something is written.
pub fn open(cx: &mut Context, origin: &Origin) {
    match origin {
        Origin::Line(Place { file, line }) => cx.shell.go_to(&Location::line(file, *line)),
        Origin::Prefab(name) => cx.shell.open(&Asset::new(RefKind::Prefab, name)),
        Origin::Scene(name) => cx.shell.open(&Asset::new(RefKind::Scene, name)),
    }
}
