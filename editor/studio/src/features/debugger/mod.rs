//! The debugger: breakpoints, steps in both directions, "why is this so?" and plots.
//!
//! It works on a run's recording, so Play, a linked player and a saved recording are alike to it. All that it does to a
//! running game is to pause it.

mod answers;
mod commands;
mod markers;
mod panel;
mod plot;
mod session;
mod variables;
mod worker;

use std::sync::Arc;

use eframe::egui::Ui;
use tickloft_debugger::{Focus, Moment, Place, Subject};
use tickloft_player::profile::Capture;
use tickloft_project::Asset;
use tickloft_shared::replay::Replay;

use self::markers::Anchors;
use self::plot::PlotView;
use self::session::Session;
use crate::context::Context;
use crate::context::debugging::{DebugRequest, OpenRecording, Question};
use crate::context::log::Level;
use crate::context::panels::Panel;
use crate::context::tasks::callbacks::Callbacks;
use crate::context::tasks::{self, TaskKind};

#[derive(Default)]
pub struct DebugMode {
    session: Option<Session>,
    /// That of the running game while another run is being debugged. It goes on looking out for breakpoints.
    aside: Option<Box<Session>>,
    /// The running game that it last joined by itself, so that its index is ready when a question comes.
    joined: Option<u64>,
    anchors: Anchors,
    /// What is being typed as a new watch.
    watch: String,
    plot: PlotView,
    callbacks: Callbacks<Self>,
}

impl DebugMode {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context) {
        self.join_shown(cx);
        panel::show(ui, self, cx);
    }

    pub fn show_plot(&mut self, ui: &mut Ui, cx: &mut Context) {
        self.join_shown(cx);
        self.plot.show(ui, self.session.as_mut(), cx);
    }

    pub fn update(&mut self, cx: &mut Context) {
        self.callbacks.clone().run(self, cx);
        self.anchors.update(cx);
        if let Some(run) =
            cx.runs.followed().map(|capture| capture.run).filter(|&run| self.joined != Some(run))
            && self.join(cx, run).is_ok()
        {
            self.joined = Some(run);
        }
        self.session.iter_mut().for_each(|session| session.update(cx));
        self.update_aside(cx);
        cx.debugging.is_typing = false;
    }

    /// The running game takes the panels back when it stops at a breakpoint, or has something to say of one.
    fn update_aside(&mut self, cx: &mut Context) {
        self.aside.take_if(|aside| !aside.is_live(cx));
        let Some(aside) = &mut self.aside else { return };
        aside.update(cx);
        let (run, has_news) = (aside.run, aside.stop.is_some() || aside.note.is_some());
        if has_news
            && let Ok(session) = self.join(cx, run)
            && session.stop.is_some()
        {
            // The watches may have changed meanwhile.
            session.refresh(cx, false);
        }
    }

    pub fn follow_rename(&mut self, cx: &mut Context, old: &Asset, new: &Asset) {
        let Some((old, new)) = old.document_path().zip(new.document_path()) else { return };
        let files = cx.debugging.breakpoints.iter_mut().map(|marker| &mut marker.breakpoint.place.file);
        files.filter(|file| **file == old).for_each(|file| file.clone_from(&new));
    }

    /// With no run of its own, it takes the one that the profiler shows.
    fn join_shown(&mut self, cx: &mut Context) {
        if let Some(run) = cx.runs.shown().map(|(_, capture)| capture.run).filter(|_| self.session.is_none())
        {
            // Until the run can be joined, the panels say that there is none.
            let _ = self.join(cx, run);
        }
    }

    fn join(&mut self, cx: &mut Context, run: u64) -> Result<&mut Session, &'static str> {
        if self.session.as_ref().is_none_or(|session| session.run != run) {
            let mut session = match self.aside.take_if(|aside| aside.run == run) {
                Some(aside) => *aside,
                None => Session::of(cx, run)?,
            };
            let watches = self.session.as_ref().map(|old| old.focus.watches.clone()).unwrap_or_default();
            if let Some(mut old) = self.session.take().filter(|old| old.is_live(cx)) {
                old.step_aside(cx);
                self.aside = Some(Box::new(old));
            }
            // One that was tied to an entity of another run is read afresh from its text.
            session.focus.watches =
                watches.iter().filter_map(|watch| Subject::parse(&watch.label).ok()).collect();
            (cx.debugging.line, cx.debugging.values) = (None, Vec::new());
            self.session = Some(session);
        }
        Ok(self.session.as_mut().expect("it has just been made"))
    }

    pub fn take(&mut self, cx: &mut Context, request: DebugRequest) {
        let taken = match request {
            DebugRequest::Ask { question, subject, run, tick, entity } => self.join(cx, run).map(|session| {
                session.focus = Focus { frame: 0, entity, ..std::mem::take(&mut session.focus) };
                session.trail.clear();
                ask(session, cx, Moment::end_of(tick), question, subject);
            }),
            DebugRequest::Fault { place, text } => self.open_fault(cx, place, text),
            DebugRequest::Recording { path, tick } => return self.open_recording(cx, path, tick),
        };
        if let Err(why) = taken {
            cx.log.announce(Level::Warning, format!("That run cannot be debugged: {why}."));
        }
    }

    /// A line of the console that no run has said is not the debugger's business.
    fn open_fault(&mut self, cx: &mut Context, place: Place, text: String) -> Result<(), &'static str> {
        let has_said = |capture: &&Capture| {
            let at_place = |(file, line): &(_, u32)| *file == place.file && *line == place.line;
            capture.log.iter().any(|said| said.text == text && said.source.as_ref().is_some_and(at_place))
        };
        let running = cx.runs.running().into_iter().flatten().map(|(_, capture)| capture);
        let shelved = cx.runs.shelf.iter().rev().map(|(_, capture)| capture);
        let found = running.chain(shelved).find(has_said).map(|capture| capture.run);
        let Some(run) = found else { return Ok(()) };
        let session = self.join(cx, run)?;
        session.trail.clear();
        session.ask(cx, answers::fault(place, text, session.focus.clone(), session.is_live(cx)));
        cx.shell.reveal(Panel::Debugger);
        Ok(())
    }

    /// It is played on the project as it is now.
    fn open_recording(&mut self, cx: &mut Context, path: String, tick: Option<u64>) {
        let (bake, callbacks) = (cx.baking.for_player(cx.history.project()), self.callbacks.clone());
        let project = cx.history.project().clone();
        cx.tasks.spawn(TaskKind::Travel, move |_| {
            // Read it through the document, since its recording, its blessing or a rename may not be saved yet.
            let read = project.read_data(&path);
            let bytes = read.map_err(|why| tasks::failed(format!("cannot read {path}: {why}")))?;
            let replay = Replay::from_bytes(&bytes)
                .map_err(|why| tasks::failed(why.render("error", &path, &bytes)))?;
            let pack = Arc::new(bake()?.pack.clone());
            callbacks.finish(move |mode: &mut Self, cx| {
                // Players number their runs by the clock, so counting down from the top meets none.
                let run = cx.debugging.recording.as_ref().map_or(u64::MAX, |last| last.run - 1);
                cx.debugging.recording = Some(OpenRecording { run, name: path, pack, replay });
                if let Ok(session) = mode.join(cx, run) {
                    session.ask(cx, answers::opening(tick, session.focus.clone()));
                    cx.shell.reveal(Panel::Debugger);
                }
            })
        });
    }
}

/// Asks one of the questions that a value's row offers.
fn ask(session: &mut Session, cx: &mut Context, from: Moment, question: Question, subject: Subject) {
    let focus = session.focus.clone();
    let (job, panel) = match question {
        Question::Why => (answers::why(from, focus, subject), Panel::Debugger),
        Question::Plot => (answers::plot(from, focus, subject), Panel::Plot),
        Question::Watch => {
            session.focus.watches.push(subject);
            (answers::inspect(from, session.focus.clone(), false), Panel::Debugger)
        }
    };
    session.ask(cx, job);
    cx.shell.reveal(panel);
}
