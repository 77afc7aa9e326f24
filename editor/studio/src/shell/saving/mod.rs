//! Keeps the document and the disk in step: saving, leaving, hot reload, and drafts for after a crash.

mod dialogs;
mod recovery;

use std::path::{Path, PathBuf};

use tickloft_project::{Outside, Project};

use self::dialogs::{Conflict, OpenFolder, OutsideChange, Recover, Unsaved};
use self::recovery::Recovery;
use crate::context::Context;
use crate::context::log::{Level, Location, describe};
use crate::context::tasks::callbacks::Callbacks;
use crate::context::watch::Watch;
use crate::ui::path_field::{PathField, Wanted};
use crate::wording::count;

/// A way out of the open project, which unsaved edits stand in the way of.
#[derive(Clone, Debug, PartialEq)]
pub enum Leave {
    Quit,
    Close,
    Open(PathBuf),
    Reload,
}

pub struct Saving {
    watch: Watch,
    /// None without a configuration folder.
    recovery: Option<Recovery>,
    /// Set once the user may leave.
    leaving: Option<Leave>,
    callbacks: Callbacks<Self>,
}

impl Saving {
    /// Offers the edits that a crashed editor left, and warns if another has the project open.
    pub fn start(cx: &mut Context, config_folder: Option<&Path>) -> Self {
        let (project, callbacks) = (cx.history.project(), Callbacks::default());
        let recovery = config_folder.map(|folder| Recovery::start(folder, project.root()));
        if let Some(found) = recovery.as_ref().and_then(|recovery| recovery.find(project)) {
            cx.shell.open_dialog(Recover { found: Some(found), saving: callbacks.clone() });
        }
        if recovery.as_ref().is_some_and(|recovery| recovery.has_company) {
            let text = "This project is open in another editor too. Each takes in what the other saves, and asks \
                        when both have changed one file.";
            cx.log.announce(Level::Warning, text);
        }
        Self { watch: Watch::start(&cx.egui, project.root()), recovery, leaving: None, callbacks }
    }

    /// Saves, and then leaves if that is what the save was for.
    pub fn save(&mut self, cx: &mut Context, over_conflicts: bool, then: Option<Leave>) {
        let files = if over_conflicts { Vec::new() } else { cx.history.project().conflicts() };
        if !files.is_empty() {
            cx.shell.open_dialog(Conflict { files, then, saving: self.callbacks.clone() });
            return;
        }
        match cx.history.save(over_conflicts) {
            Ok(files) => {
                cx.log.notice.take_if(|notice| notice.level == Level::Error);
                // The save may have repaired git's files. They are not watched, so check again to clear their warnings.
                if files.iter().any(|file| file.starts_with(".git")) {
                    cx.history.touch();
                }
                cx.log.add(Level::Success, format!("Saved {}.", count(files.len(), "file", "files")));
                self.leaving = then;
            }
            Err(problems) => {
                let why = describe(&problems);
                cx.log.announce(
                    Level::Error,
                    format!("The project was not saved. Your edits are still here.\n{why}"),
                );
            }
        }
    }

    /// Asks first if there are unsaved edits.
    pub fn leave(&mut self, cx: &mut Context, how: Leave) {
        match cx.history.is_unsaved() {
            true => cx.shell.open_dialog(Unsaved { how, saving: self.callbacks.clone() }),
            false => self.leaving = Some(how),
        }
    }

    pub fn ask_for_project(&self, cx: &mut Context) {
        let folder = PathField::new(Wanted::Folder, Path::new(""));
        cx.shell.open_dialog(OpenFolder { folder, saving: self.callbacks.clone() });
    }

    /// Acts on what the user chose in one of its dialogs.
    pub fn take_answers(&mut self, cx: &mut Context) {
        self.callbacks.clone().run(self, cx);
    }

    pub fn is_leaving(&self) -> bool {
        self.leaving.is_some()
    }

    pub fn take_leaving(&mut self) -> Option<Leave> {
        self.leaving.take()
    }

    /// Takes in other programs' changes, though not during a drag or under another dialog.
    pub fn follow_disk(&mut self, cx: &mut Context) {
        let in_dialog = cx.shell.has_dialog() && !cx.shell.shows_dialog::<OutsideChange>();
        let is_busy = in_dialog || cx.egui.dragged_id().is_some();
        if let Some(outside) = self.watch.poll(&cx.egui, &mut cx.history, is_busy) {
            take_in(cx, outside);
        }
    }

    pub fn keep_draft(&mut self, cx: &mut Context) {
        if let Some(why) = self.recovery.as_mut().and_then(|recovery| recovery.follow(&cx.history)) {
            cx.log.announce(Level::Warning, why);
        }
    }

    /// The user has saved the edits, or chosen to lose them.
    pub fn forget_draft(&mut self) {
        if let Some(recovery) = self.recovery.take() {
            recovery.close();
        }
    }
}

/// Reads every file again, and starts a new history.
pub fn reload(cx: &mut Context) {
    let project = cx.history.project();
    match Project::open(project.root(), project.catalog().clone()) {
        Ok(project) => {
            cx.history.reload(project);
            cx.log.notice = None;
            cx.log.add(Level::Info, "Reloaded the project from disk.");
        }
        Err(problems) => cx.log.announce(Level::Error, describe(&problems)),
    }
}

/// Takes the files that have no edits here, and asks about those that have.
fn take_in(cx: &mut Context, outside: Outside) {
    cx.shell.close_dialog::<OutsideChange>();
    let (unsaved, ours) = (cx.history.project().unsaved(), &cx.history.project().doc);
    let mut theirs = ours.clone();
    outside.files().iter().for_each(|path| outside.put(path, &mut theirs));
    let (disputed, free): (Vec<_>, Vec<_>) = outside
        .files()
        .iter()
        .cloned()
        .partition(|path| unsaved.contains(path) && !ours.agrees_on(path, &theirs));
    cx.history.take_in(&outside, &free);
    match free.as_slice() {
        [] => {}
        [file] => cx.log.add_at(Level::Info, "Reloaded.", Location::file(file)),
        files => cx.log.add(Level::Info, format!("Reloaded {}.", count(files.len(), "file", "files"))),
    }
    if !disputed.is_empty() {
        cx.shell.open_dialog(OutsideChange { outside, files: disputed });
    }
}
