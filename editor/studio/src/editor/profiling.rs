//! What the user can do with a run: save it, open it, export it, keep it as a test, and fit budgets to it.
//! And bringing saved changes to a linked game.

use std::fs;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tickloft_export::{Error, write_atomically};
use tickloft_player::profile::Capture;
use tickloft_shared::replay::Replay;

use super::log::{Level, describe};
use super::tasks::{Kind, finish};
use super::widgets::count;
use super::workspace::Workspace;
use crate::budgets::{self, Choice, GROWTH_LIMIT, HEADROOM, Survey};
use crate::trace;

const CAPTURES: &str = "captures";

/// Every scene's pools and memory, and after a fit what the recordings asked of them.
#[derive(Default)]
pub struct Surveyed {
    pub survey: Option<Survey>,
    /// Of the document, when it was last asked for.
    revision: Option<u64>,
}

fn failed(why: impl std::fmt::Display) -> Error {
    Error::Failed(why.to_string())
}

/// The project's saved captures, by name.
pub fn saved_captures(root: &Path) -> Vec<PathBuf> {
    let files = fs::read_dir(root.join(CAPTURES)).into_iter().flatten().flatten().map(|file| file.path());
    let mut files: Vec<_> = files.filter(|path| path.extension().is_some_and(|it| it == "capture")).collect();
    files.sort();
    files
}

impl Workspace {
    pub fn save_capture(&mut self) {
        self.write_run("capture", "Saved the capture as", |capture| Ok(capture.to_bytes()));
    }

    pub fn export_trace(&mut self) {
        self.write_run("json", "Open this trace in Perfetto:", |capture| {
            let mut bytes = Vec::new();
            trace::write_capture(capture, &mut bytes).map(|()| bytes).map_err(failed)
        });
    }

    /// Writes the shown run to a new file in `captures/`.
    fn write_run(
        &mut self,
        extension: &'static str,
        done: &'static str,
        bytes: fn(&Capture) -> Result<Vec<u8>, Error>,
    ) {
        let Some((_, capture)) = self.live.shown() else { return };
        let (capture, root) = (capture.clone(), self.history.project().root().to_owned());
        self.tasks.spawn(&self.ctx, Kind::Capture, move |_| {
            let mut names = (1..).map(|number| format!("{CAPTURES}/run-{number}.{extension}"));
            let name = names.find(|name| !root.join(name).exists()).unwrap_or_default();
            write_atomically(&root.join(&name), &bytes(&capture)?)?;
            finish(move |workspace| workspace.log.announce(Level::Success, format!("{done} {name}")))
        });
    }

    pub fn open_capture(&mut self, path: PathBuf) {
        self.tasks.spawn(&self.ctx, Kind::Capture, move |_| {
            let capture =
                fs::read(&path).map_err(|why| why.to_string()).and_then(|file| Capture::from_bytes(&file));
            let mut capture = capture.map_err(|why| failed(format_args!("{}: {why}", path.display())))?;
            // A file is a moment of a run, and must not be taken for that run or for another moment of it.
            capture.run = BuildHasherDefault::<DefaultHasher>::default().hash_one((capture.run, &path));
            finish(move |workspace| {
                workspace.live.chosen = Some(capture.run);
                workspace.live.shelve(path.file_name().unwrap_or_default().to_string_lossy().into(), capture);
            })
        });
    }

    /// Keeps the run whose past is shown, or else the profiler's.
    pub fn keep_run(&mut self) {
        let travelled = self.live.past.as_ref().and_then(|past| self.live.run(past.run));
        let Some((_, capture)) = travelled.or(self.live.shown()) else { return };
        if capture.ticks() == 0 {
            return self
                .log
                .announce(Level::Warning, "This run has no recording. Restart the game, and play again.");
        }
        match capture.keep_as_test(self.history.project().root()) {
            Ok(path) => {
                self.library.list_again();
                let name = path.file_name().unwrap_or_default().to_string_lossy();
                self.log.announce(
                    Level::Success,
                    format!("Kept the run as replays/{name}, which `tickloft test` plays."),
                );
            }
            Err(why) => self.log.announce(Level::Error, format!("The run was not kept: {why}.")),
        }
    }

    /// Sends the project to the linked game whenever it has changed and is saved.
    pub fn reload_link(&mut self) {
        let (revision, name) = (Some(self.history.revision()), self.history.project().name());
        let is_ours = |capture: &Capture| capture.game == name && capture.pack().is_some();
        let Some(link) = &mut self.live.link else { return };
        if link.revision == revision
            || !link.session.capture().is_some_and(is_ours)
            || self.tasks.get(Kind::Send).is_some()
            || self.history.is_unsaved()
        {
            return;
        }
        link.revision = revision;
        let running = link.session.capture().and_then(|capture| capture.pack().cloned());
        let bake = self.bake_for_play();
        self.tasks.spawn(&self.ctx, Kind::Send, move |_| {
            let baked = bake().map_err(|problems| Error::Failed(describe(&problems)))?;
            let changed = running.is_none_or(|running| *running != baked.pack);
            finish(move |workspace| {
                if let Some(link) = workspace.live.link.as_mut().filter(|link| changed || link.is_reloading) {
                    link.client().reload(baked.sections.clone(), workspace.live.resume);
                    link.is_reloading = true;
                }
            })
        });
    }

    /// Measures the scenes again if the document has changed. While it has errors, the last figures stay.
    pub fn keep_surveyed(&mut self) {
        let revision = Some(self.history.revision());
        if self.surveyed.revision == revision
            || self.tasks.get(Kind::Survey).is_some()
            || self.ctx.dragged_id().is_some()
        {
            return;
        }
        self.surveyed.revision = revision;
        let (bake, plugins) = (self.bake_for_play(), self.plugins.clone());
        self.tasks.spawn(&self.ctx, Kind::Survey, move |_| {
            let survey =
                bake().ok().and_then(|baked| Survey::new(&Arc::new(baked.pack.clone()), &plugins).ok());
            finish(|workspace| workspace.surveyed.survey = survey.or(workspace.surveyed.survey.take()))
        });
    }

    /// Plays `replays/` and the shown run, and sets each budget that they used to its demand plus headroom.
    pub fn fit_budgets(&mut self) {
        let shown = self
            .live
            .shown()
            .and_then(|(name, capture)| Some((name.to_owned(), Arc::new(capture.replay()?.clone()))));
        let (bake, plugins) = (self.bake_for_play(), self.plugins.clone());
        let project = self.history.project().clone();
        self.tasks.spawn(&self.ctx, Kind::Fit, move |job| {
            let baked = bake().map_err(|problems| Error::Failed(describe(&problems)))?;
            let mut runs = Vec::from_iter(shown);
            // As the document has them, since a rename in them may not be saved yet.
            for path in project.recordings() {
                let file = project.read_data(&path).map_err(|why| failed(format_args!("{path}: {why}")))?;
                let replay =
                    Replay::from_bytes(&file).map_err(|why| failed(format_args!("{path}: {why}")))?;
                runs.push((path, Arc::new(replay)));
            }
            if runs.is_empty() {
                return Err(failed("Play the game first, or put a recording in replays/."));
            }
            let mut survey = Survey::new(&Arc::new(baked.pack.clone()), &plugins).map_err(failed)?;
            for (name, replay) in &runs {
                job.step(format!("Playing {name}"))?;
                survey.play(name, replay, GROWTH_LIMIT, &|| job.check().is_err()).map_err(failed)?;
            }
            job.check()?;
            finish(move |workspace| workspace.apply_fit(&survey, runs.len()))
        });
    }

    fn apply_fit(&mut self, survey: &Survey, runs: usize) {
        let fitted = budgets::fit(self.history.project(), survey, HEADROOM);
        let (mut changed, mut level) = (0, Level::Success);
        for pool in &fitted {
            let (name, scene) = (&pool.row.name, pool.scene);
            match pool.choice {
                Choice::Set(capacity) => {
                    changed += 1;
                    let before = pool.row.budget.capacity;
                    self.log
                        .add(Level::Info, format!("In {scene}, {name} goes from {before} to {capacity}."));
                }
                Choice::Unbounded(capacity) => {
                    level = Level::Warning;
                    let why = format!(
                        "In {scene}, {name} still overflows at {capacity}. See that what it holds dies."
                    );
                    self.log.add(Level::Warning, why);
                }
                _ => {}
            }
        }
        self.edit("Fit budgets", None, |doc, _| budgets::apply(&fitted, doc));
        let (changed, runs) = (count(changed, "budget", "budgets"), count(runs, "run", "runs"));
        self.log.announce(level, format!("Fitted {changed} to {runs}. The console lists them."));
    }
}
