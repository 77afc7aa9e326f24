//! Imports the files that are dropped or chosen, and reimports the project's maps when other programs change them.
//! Originals that change elsewhere are offered to the user.

mod dialog;
mod offer;

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

use eframe::egui::{self, Ui};
use tickloft_export::Error;
use tickloft_import::{ImportExt, Reimported};
use tickloft_project::Project;
use tickloft_project::document::Document;
use tickloft_project::edits::rebase::carry_over;

use self::dialog::ImportDialog;
use crate::context::Context;
use crate::context::commands::{Commands, ImportCommand};
use crate::context::log::{Level, describe};
use crate::context::panels::Panel;
use crate::context::tasks::callbacks::Callbacks;
use crate::context::tasks::{TaskKind, finish, threads};
use crate::wording::count;

/// Sources can be anywhere on the computer, so they are polled. One is read once it has stayed the same for
/// this long, by when its program has finished writing and a `git pull` is over.
const POLL: Duration = Duration::from_millis(700);

#[derive(Default)]
pub struct Importer {
    /// Imports that wait for the one under way, each with its atlas.
    waiting: VecDeque<(Vec<PathBuf>, Option<String>)>,
    watcher: Option<Watcher>,
    maps_changed: bool,
    /// The changed sources that need a file from outside the project, until the user takes or declines them.
    offered: Vec<PathBuf>,
    callbacks: Callbacks<Self>,
}

/// The channels to and from the thread that polls.
struct Watcher {
    projects: Sender<Project>,
    /// The revision of the last project that was sent.
    revision: u64,
    /// Whether a map in the project has changed, and the originals that have.
    news: Receiver<(bool, Vec<PathBuf>)>,
}

fn watch(ctx: egui::Context, mut project: Project, revision: u64) -> Watcher {
    let ((sender, projects), (tell, news)) = (mpsc::channel::<Project>(), mpsc::channel());
    threads::spawn("watch sources", move || {
        let (mut last, mut handled) = (None, None);
        loop {
            match projects.recv_timeout(POLL) {
                Ok(newer) => project = newer,
                Err(RecvTimeoutError::Disconnected) => return,
                Err(RecvTimeoutError::Timeout) => {
                    let stamp = project.sources_stamp();
                    if std::mem::replace(&mut last, stamp) == stamp && handled != stamp {
                        handled = stamp;
                        _ = tell.send((!project.changed_maps().is_empty(), project.changed_originals()));
                        ctx.request_repaint();
                    }
                }
            }
        }
    });
    Watcher { projects: sender, revision, news }
}

fn tell_reimport(cx: &mut Context, again: &Reimported) {
    let done = match again.sources.as_slice() {
        [] if again.warnings.is_empty() => return,
        [] => "A changed source was not imported.".to_owned(),
        [only] => format!("Imported {} again.", only.file_name().unwrap_or_default().display()),
        all => format!("Imported {} again.", count(all.len(), "source", "sources")),
    };
    tell_import(cx, done, &again.warnings);
}

impl Importer {
    /// With no `atlas`, the project's only one, or else "main".
    pub fn import(&mut self, cx: &mut Context, files: Vec<PathBuf>, atlas: Option<String>) {
        self.waiting.push_back((files, atlas));
        self.start_import(cx);
    }

    /// Takes in dropped files, and starts the import whose turn it is.
    pub fn update(&mut self, cx: &mut Context) {
        self.callbacks.clone().run(self, cx);
        let dropped: Vec<_> = cx
            .egui
            .input(|input| input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect());
        if !dropped.is_empty() {
            cx.shell.close_dialog::<ImportDialog>();
            self.waiting.push_back((dropped, None));
        }
        let (project, revision) = (cx.history.project(), cx.history.revision());
        let watcher = self.watcher.get_or_insert_with(|| watch(cx.egui.clone(), project.clone(), revision));
        if watcher.revision != revision && watcher.projects.send(project.clone()).is_ok() {
            watcher.revision = revision;
        }
        for (maps_changed, originals) in watcher.news.try_iter() {
            self.maps_changed |= maps_changed;
            self.offered = originals;
        }
        self.start_import(cx);
    }

    fn start_import(&mut self, cx: &mut Context) {
        if cx.tasks.is_running(TaskKind::Import) {
            return;
        }
        if let Some((files, atlas)) = self.waiting.pop_front() {
            self.import_now(cx, files, atlas);
        } else if std::mem::take(&mut self.maps_changed) {
            self.refresh_maps(cx);
        }
    }

    fn import_now(&mut self, cx: &mut Context, files: Vec<PathBuf>, atlas: Option<String>) {
        let (mut project, callbacks) = (cx.history.project().clone(), self.callbacks.clone());
        cx.tasks.spawn(TaskKind::Import, move |job| {
            job.step("Reading the files")?;
            let before = project.doc.clone();
            let imported = project
                .import(&files, atlas.as_deref())
                .map_err(|problems| Error::Failed(describe(&problems)))?;
            job.check()?;
            callbacks.finish(move |importer, cx| {
                if !take_import(cx, "Import", &before, &project.doc, imported.scenes.first()) {
                    return importer.import(cx, files, atlas);
                }
                tell_import(cx, format!("Imported {}.", imported.summary()), &imported.warnings);
                let panel = if imported.scenes.is_empty() { Panel::Atlas } else { Panel::Scene };
                cx.shell.reveal_all((imported.scenes.len() + imported.frames.len() > 0).then_some(panel));
            })
        });
    }

    fn refresh_maps(&mut self, cx: &mut Context) {
        let (mut project, callbacks) = (cx.history.project().clone(), self.callbacks.clone());
        cx.tasks.spawn(TaskKind::Import, move |job| {
            job.step("Reading the maps that changed")?;
            let before = project.doc.clone();
            let again = project.refresh_maps();
            callbacks.finish(move |importer, cx| {
                if !take_import(cx, "Import again", &before, &project.doc, None) {
                    importer.maps_changed = true;
                    return;
                }
                tell_reimport(cx, &again);
                let offered = &mut importer.offered;
                offered.retain(|source| !again.needs_outside.contains(source));
                offered.extend(again.needs_outside);
            })
        });
    }

    /// Imports the offered sources again, as one step of undo.
    fn take_offered(&mut self, cx: &mut Context, sources: Vec<PathBuf>) {
        self.offered.retain(|source| !sources.contains(source));
        let (mut project, callbacks) = (cx.history.project().clone(), self.callbacks.clone());
        cx.tasks.spawn(TaskKind::Import, move |job| {
            job.step("Reading the sources that changed")?;
            let before = project.doc.clone();
            let again = project.update(&sources).map_err(|problems| Error::Failed(describe(&problems)))?;
            callbacks.finish(move |importer, cx| {
                match take_import(cx, "Import again", &before, &project.doc, None) {
                    true => tell_reimport(cx, &again),
                    false => importer.offered.extend(sources),
                }
            })
        });
    }

    /// Keeps what the project has of the offered sources.
    fn decline_offered(&mut self, cx: &mut Context, sources: Vec<PathBuf>) {
        self.offered.retain(|source| !sources.contains(source));
        let project = cx.history.project().clone();
        cx.tasks.spawn(TaskKind::Import, move |_| {
            project.decline(&sources).map_err(|problems| Error::Failed(describe(&problems)))?;
            finish(|_| {})
        });
    }

    /// Whether there are changed originals to ask the user about.
    pub fn has_offer(&self) -> bool {
        !self.offered.is_empty()
    }

    pub fn show_offer(&mut self, ui: &mut Ui, cx: &mut Context) {
        offer::show(ui, self, cx);
    }
}

impl Commands for Importer {
    type Own = ImportCommand;

    fn is_enabled(&self, _: ImportCommand, cx: &Context) -> bool {
        !cx.tasks.is_running(TaskKind::Import)
    }

    fn run(&mut self, command: ImportCommand, cx: &mut Context) {
        match command {
            ImportCommand::Import => cx.shell.open_dialog(ImportDialog::new(cx)),
        }
    }
}

/// Applies an import's edits as one step of undo, and opens `scene`. False if the import has to start over.
fn take_import(
    cx: &mut Context,
    label: &str,
    before: &Document,
    after: &Document,
    scene: Option<&String>,
) -> bool {
    let mut merged = cx.history.project().doc.clone();
    let is_clean = carry_over(before, after, &mut merged);
    if is_clean {
        cx.at_rest(|cx| {
            cx.edit(label, None, |doc, focus| {
                *doc = merged;
                if let Some(scene) = scene {
                    focus.open_scene(scene);
                }
            })
        });
        // Copied files change the project without changing the document.
        cx.history.touch();
    }
    is_clean
}

fn tell_import(cx: &mut Context, done: String, warnings: &[String]) {
    let [first, others @ ..] = warnings else { return cx.log.announce(Level::Success, done) };
    others.iter().for_each(|warning| cx.log.add(Level::Warning, warning));
    let more =
        if others.is_empty() { String::new() } else { format!("\nThe console has {} more.", others.len()) };
    cx.log.announce(Level::Warning, format!("{done}\n{first}{more}"));
}
