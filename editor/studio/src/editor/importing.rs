//! Imports the files that are dropped or chosen, and again those that other programs change.

use std::collections::{BTreeMap, VecDeque};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use eframe::egui;
use tickloft_export::Error;
use tickloft_project::Project;
use tickloft_project::document::Document;

use super::dialogs::Dialog;
use super::dock::Pane;
use super::log::{Level, describe};
use super::tasks::{Kind, finish};
use super::widgets::count;
use super::workspace::Workspace;

/// Sources can be anywhere on the computer, so they are polled. One is read once it has stayed the same for
/// this long, by when its program has finished writing and a `git pull` is over.
const POLL: Duration = Duration::from_millis(700);

#[derive(Default)]
pub struct Sources {
    /// Imports that wait for the one under way, each with its atlas.
    waiting: VecDeque<(Vec<PathBuf>, Option<String>)>,
    /// Leads to the thread that polls, with the revision that it was last sent.
    watcher: Option<(Sender<Project>, u64)>,
    changed: Arc<AtomicBool>,
}

fn watch(ctx: egui::Context, mut project: Project, changed: Arc<AtomicBool>) -> Sender<Project> {
    let (sender, projects) = mpsc::channel::<Project>();
    thread::spawn(move || {
        let (mut last, mut handled) = (None, None);
        loop {
            match projects.recv_timeout(POLL) {
                Ok(newer) => project = newer,
                Err(RecvTimeoutError::Disconnected) => return,
                Err(RecvTimeoutError::Timeout) => {
                    let stamp = project.sources_stamp();
                    if std::mem::replace(&mut last, stamp) == stamp && handled != stamp {
                        handled = stamp;
                        if project.has_changed_sources() {
                            changed.store(true, Ordering::Relaxed);
                            ctx.request_repaint();
                        }
                    }
                }
            }
        }
    });
    sender
}

/// Makes in `now` the changes from `before` to `after`. False if the user has edited one of those files since.
fn carry_over(before: &Document, after: &Document, now: &mut Document) -> bool {
    fn files<T: Clone + PartialEq>(
        before: &BTreeMap<String, T>,
        after: &BTreeMap<String, T>,
        now: &mut BTreeMap<String, T>,
    ) -> bool {
        let names = after.keys().chain(before.keys().filter(|name| !after.contains_key(*name)));
        names.filter(|name| before.get(*name) != after.get(*name)).all(|name| {
            let old = match after.get(name) {
                Some(file) => now.insert(name.clone(), file.clone()),
                None => now.remove(name),
            };
            old.as_ref() == before.get(name)
        })
    }
    (before.project == after.project
        || std::mem::replace(&mut now.project, after.project.clone()) == before.project)
        && files(&before.scenes, &after.scenes, &mut now.scenes)
        && files(&before.prefabs, &after.prefabs, &mut now.prefabs)
        && files(&before.atlases, &after.atlases, &mut now.atlases)
        && files(&before.tile_sets, &after.tile_sets, &mut now.tile_sets)
        && files(&before.imports, &after.imports, &mut now.imports)
}

impl Workspace {
    /// With no `atlas`, the project's only one, or else "main".
    pub fn import(&mut self, files: Vec<PathBuf>, atlas: Option<String>) {
        self.sources.waiting.push_back((files, atlas));
        self.start_import();
    }

    /// Takes in dropped files, and starts the import whose turn it is.
    pub(super) fn poll_imports(&mut self) {
        let dropped: Vec<_> = self
            .ctx
            .input(|input| input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect());
        if !dropped.is_empty() {
            self.dialog.take_if(|dialog| matches!(dialog, Dialog::Import(_)));
            self.sources.waiting.push_back((dropped, None));
        }
        let (project, revision, changed) =
            (self.history.project(), self.history.revision(), &self.sources.changed);
        let start = || (watch(self.ctx.clone(), project.clone(), changed.clone()), revision);
        let (watcher, sent) = self.sources.watcher.get_or_insert_with(start);
        if *sent != revision && watcher.send(project.clone()).is_ok() {
            *sent = revision;
        }
        self.start_import();
    }

    fn start_import(&mut self) {
        if self.tasks.get(Kind::Import).is_some() {
            return;
        }
        if let Some((files, atlas)) = self.sources.waiting.pop_front() {
            self.import_now(files, atlas);
        } else if self.sources.changed.swap(false, Ordering::Relaxed) {
            self.import_changed();
        }
    }

    fn import_now(&mut self, files: Vec<PathBuf>, atlas: Option<String>) {
        let mut project = self.history.project().clone();
        self.tasks.spawn(&self.ctx, Kind::Import, move |job| {
            job.step("Reading the files")?;
            let before = project.doc.clone();
            let imported = project
                .import(&files, atlas.as_deref())
                .map_err(|problems| Error::Failed(describe(&problems)))?;
            job.check()?;
            finish(move |workspace| {
                if !workspace.take_import("Import", &before, &project.doc, imported.scenes.first()) {
                    return workspace.import(files, atlas);
                }
                workspace.tell_import(format!("Imported {}.", imported.summary()), &imported.warnings);
                let pane = if imported.scenes.is_empty() { Pane::Atlas } else { Pane::Scene };
                workspace.reveal.extend((imported.scenes.len() + imported.frames.len() > 0).then_some(pane));
            })
        });
    }

    fn import_changed(&mut self) {
        let mut project = self.history.project().clone();
        self.tasks.spawn(&self.ctx, Kind::Import, move |job| {
            job.step("Reading the sources that changed")?;
            let before = project.doc.clone();
            let again = project.import_changed(false);
            finish(move |workspace| {
                if !workspace.take_import("Import again", &before, &project.doc, None) {
                    return workspace.sources.changed.store(true, Ordering::Relaxed);
                }
                let done = match again.sources.as_slice() {
                    [] if again.warnings.is_empty() => return,
                    [] => "A changed source was not imported.".to_owned(),
                    [only] => format!("Imported {} again.", only.file_name().unwrap_or_default().display()),
                    all => format!("Imported {} again.", count(all.len(), "source", "sources")),
                };
                workspace.tell_import(done, &again.warnings);
            })
        });
    }

    /// Makes an import's edits as one step, and opens `scene`. False if the import has to start over.
    fn take_import(
        &mut self,
        label: &str,
        before: &Document,
        after: &Document,
        scene: Option<&String>,
    ) -> bool {
        let mut merged = self.history.doc().clone();
        let is_clean = carry_over(before, after, &mut merged);
        if is_clean {
            self.edit(label, None, |doc, focus| {
                *doc = merged;
                if let Some(scene) = scene {
                    focus.open_scene(scene);
                }
            });
            // Copied files change the project without changing the document.
            self.history.touch();
        }
        is_clean
    }

    fn tell_import(&mut self, done: String, warnings: &[String]) {
        let [first, others @ ..] = warnings else { return self.log.announce(Level::Success, done) };
        others.iter().for_each(|warning| self.log.add(Level::Warning, warning));
        let more = if others.is_empty() {
            String::new()
        } else {
            format!("\nThe console has {} more.", others.len())
        };
        self.log.announce(Level::Warning, format!("{done}\n{first}{more}"));
    }
}
