//! The Tests panel: records, runs and blesses the project's recordings, and tells which edit has broken one.

mod panel;
mod record;
mod runner;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, TryRecvError};

use eframe::egui::Ui;
use tickloft_project::AssetKind;

use self::record::Recorder;
use self::runner::{News, Status, Tested};
use crate::context::Context;
use crate::context::commands::{Commands, TestCommand};
use crate::context::history::StepName;
use crate::context::log::Level;
use crate::context::panels::Panel;
use crate::wording;

/// How long the document must rest before the tests run by themselves.
const QUIET_SECONDS: f64 = 0.7;

#[derive(Default)]
pub struct Tests {
    /// By the recording's path.
    results: BTreeMap<String, Outcome>,
    run: Option<Run>,
    /// The revision of the document that all recordings were last asked to run against.
    asked: Option<u64>,
    /// The newest revision, and when it was first seen, in egui's seconds.
    seen: (u64, f64),
    /// They run only when asked, and not after each edit.
    is_manual: bool,
    /// Why the last run did not start.
    trouble: Option<String>,
    recorder: Recorder,
}

struct Outcome {
    tested: Arc<Tested>,
    /// The revision of the document that it is of.
    revision: u64,
    /// How many steps of the history were done when it last passed.
    passed_at: Option<usize>,
    /// What broke it, if it has passed since the project was opened.
    blame: Option<String>,
}

struct Run {
    news: Receiver<News>,
    revision: u64,
    /// The names of the history's steps that were done.
    edits: Vec<String>,
    /// The recordings that have yet to be played, in order.
    waiting: Vec<String>,
}

/// Each recording's path and name, in the order of their names.
fn recordings(cx: &mut Context) -> Vec<(String, String)> {
    let files = cx.asset_files();
    let all = files.iter().filter(|(_, asset)| asset.kind == AssetKind::Recording);
    let mut all: Vec<_> = all.map(|(path, asset)| (path.clone(), asset.name.clone())).collect();
    all.sort_by(|a, b| wording::by_name(&a.1, &b.1));
    all
}

/// `edits` are those since a recording last passed.
fn blame(edits: &[String]) -> String {
    match edits {
        [] => "It passed before the last change".into(),
        [only] => format!("Broken by “{only}”"),
        [first, last] => format!("Broken by “{first}” or “{last}”"),
        [first, .., last] => format!("Broken by one of {} edits, from “{first}” to “{last}”", edits.len()),
    }
}

impl Tests {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context) {
        self.follow_edits(cx);
        panel::show(ui, self, cx);
    }

    pub fn update(&mut self, cx: &mut Context) {
        self.recorder.update(cx);
        while let Some(run) = &mut self.run {
            match run.news.try_recv() {
                Ok(News::Tested(path, tested)) => {
                    run.waiting.retain(|other| *other != path);
                    let (passed_at, earlier) =
                        self.results.remove(&path).map_or((None, None), |it| (it.passed_at, it.blame));
                    let (passed_at, blame) = match tested.status {
                        Status::Passed => (Some(run.edits.len()), None),
                        _ => (
                            passed_at,
                            earlier.or(passed_at.map(|at| blame(run.edits.get(at..).unwrap_or_default()))),
                        ),
                    };
                    self.results.insert(path, Outcome { tested, revision: run.revision, passed_at, blame });
                }
                Ok(News::Stopped(why)) => self.trouble = Some(why),
                Err(TryRecvError::Empty) => break,
                Err(TryRecvError::Disconnected) => self.run = None,
            }
        }
    }

    /// Runs them all once the document has rested. A running game keeps the processor to itself.
    fn follow_edits(&mut self, cx: &mut Context) {
        let (revision, now) = (cx.history.revision(), cx.egui.input(|input| input.time));
        if self.seen.0 != revision {
            self.seen = (revision, now);
        }
        if self.is_manual || self.asked == Some(revision) || cx.runs.is_playing() || cx.baking.errors() > 0 {
            return;
        }
        if now - self.seen.1 < QUIET_SECONDS
            || cx.baking.is_behind(&cx.history)
            || cx.egui.dragged_id().is_some()
        {
            return cx.egui.request_repaint_after_secs(QUIET_SECONDS as f32);
        }
        self.run_all(cx, true);
    }

    /// With `reuses`, a result stands if neither the game nor the recording has changed.
    fn run_all(&mut self, cx: &mut Context, reuses: bool) {
        cx.assets.list_again();
        let mut paths: Vec<_> = recordings(cx).into_iter().map(|(path, _)| path).collect();
        self.results.retain(|path, _| paths.contains(path));
        // Those that failed are the ones that the user is waiting for.
        paths.sort_by_key(|path| self.results.get(path).map(|outcome| outcome.tested.status));
        self.asked = Some(cx.history.revision());
        self.start(cx, paths, reuses);
    }

    fn start(&mut self, cx: &Context, paths: Vec<String>, reuses: bool) {
        let known =
            self.results.iter().filter(|_| reuses).map(|(path, it)| (path.clone(), it.tested.clone()));
        let (steps, done) = cx.history.steps();
        let describe = |step: &&StepName| match step.subject.as_str() {
            "" => step.label.clone(),
            subject => format!("{}: {subject}", step.label),
        };
        self.trouble = None;
        self.run = (!paths.is_empty()).then(|| Run {
            news: runner::start(cx, paths.clone(), known.collect()),
            revision: cx.history.revision(),
            edits: steps[..done].iter().map(describe).collect(),
            waiting: paths,
        });
    }

    /// The recordings whose outcome has changed with the document as it is now, and that have no other fault.
    fn changed(&self, cx: &Context) -> impl Iterator<Item = &String> {
        let revision = cx.history.revision();
        let all = self.results.iter();
        all.filter(move |(_, it)| it.revision == revision && it.tested.status == Status::Changed)
            .map(|(path, _)| path)
    }

    /// Writes their new outcomes into the recordings, as one edit.
    fn bless(&mut self, cx: &mut Context, paths: &[String]) {
        let project = cx.history.project().clone();
        let blessed = paths.iter().filter_map(|path| {
            let tested = &self.results.get(path)?.tested;
            // Nothing watches replays/, so another program may have changed it since it was played.
            project.read_data(path).ok().filter(|file| **file == *tested.file)?;
            Some((path, tested.blessed.clone()?))
        });
        let blessed: Vec<_> = blessed.collect();
        let count = wording::count(blessed.len(), "recording", "recordings");
        if blessed.is_empty() {
            cx.log.announce(Level::Warning, "Nothing was blessed, since the recording has changed on disk.");
        } else {
            cx.edit(&format!("Bless {count}"), None, |doc, _| {
                blessed.into_iter().for_each(|(path, file)| project.write_data(doc, path, Some(file)));
            });
            cx.log.announce(Level::Success, format!("Blessed {count}. Saving writes that to replays/."));
        }
        self.run_all(cx, true);
    }
}

impl Commands for Tests {
    type Own = TestCommand;

    fn is_enabled(&self, command: TestCommand, cx: &Context) -> bool {
        match command {
            TestCommand::RecordTest => !self.recorder.is_on(),
            TestCommand::RunTests => true,
            TestCommand::BlessTests => self.changed(cx).next().is_some(),
        }
    }

    fn run(&mut self, command: TestCommand, cx: &mut Context) {
        cx.shell.reveal(Panel::Tests);
        match command {
            TestCommand::RecordTest => self.recorder.start(cx),
            TestCommand::RunTests => self.run_all(cx, false),
            TestCommand::BlessTests => {
                let paths = Vec::from_iter(self.changed(cx).cloned());
                self.bless(cx, &paths);
            }
        }
    }
}
