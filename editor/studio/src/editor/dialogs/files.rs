//! The dialogs that ask for a name or a path: new file, open, import and export.

use std::path::{Path, PathBuf};

use eframe::egui::Ui;
use tickloft_project::is_valid_name;

use super::{Answer, buttons, error, focus_first, heading, name_field};
use crate::editor::edits::NewFile;
use crate::editor::path_field::{PathField, Wanted};
use crate::editor::widgets;
use crate::editor::workspace::{Leave, Workspace};

const BAD_NAME: &str = "A name cannot have \\ < > : \" | ? * or #, nor a dot at either end.";

fn is_good_name(name: &str) -> bool {
    is_valid_name(name) && !name.contains('#')
}

pub struct Name {
    what: NewFile,
    text: String,
}

impl Name {
    /// The suggestion is numbered if it is taken.
    pub fn new(workspace: &Workspace, what: NewFile, suggestion: &str) -> Self {
        let stem = suggestion.rsplit('/').next().unwrap_or(suggestion);
        let mut names =
            (1..).map(|number| if number == 1 { stem.to_owned() } else { format!("{stem}_{number}") });
        let text = names.find(|name| !what.is_taken(workspace.history.doc(), name)).unwrap_or_default();
        Self { what, text }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) -> Answer {
        let noun = self.what.noun();
        heading(ui, &format!("New {noun}"));
        name_field(ui, &mut self.text, &format!("Name of the {noun}"));
        let name = self.text.trim();
        let taken = self.what.is_taken(workspace.history.doc(), name);
        if taken {
            error(ui, &format!("Another {noun} has this name."));
        } else if !name.is_empty() && !is_good_name(name) {
            error(ui, BAD_NAME);
        }
        let answer = buttons(ui, "Create", is_good_name(name) && !taken, |_| {});
        if answer == Answer::Confirmed {
            workspace.create(&self.what, name);
        }
        answer
    }
}

pub(super) fn open(ui: &mut Ui, workspace: &mut Workspace, folder: &mut PathField) -> Answer {
    heading(ui, "Open a project");
    let field = folder.show(ui, "Project folder", "A folder with a project.ron");
    focus_first(ui, &field);
    let answer = buttons(ui, "Open", folder.path().is_some(), |_| {});
    if let Some(path) = folder.path().filter(|_| answer == Answer::Confirmed) {
        workspace.leave(Leave::Open(path));
    }
    answer
}

pub struct Import {
    files: PathField,
    atlas: String,
}

impl Import {
    pub fn new(workspace: &Workspace) -> Self {
        let atlas = workspace.history.doc().atlases.keys().next().map_or("main", String::as_str).to_owned();
        Self { files: PathField::new(Wanted::Assets, Path::new("")), atlas }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) -> Answer {
        heading(ui, "Import files");
        ui.label("Images, Aseprite files, sprite sheets, Tiled and LDtk maps, sounds and fonts are brought into the project. You can also drop them on the window.");
        ui.weak("File or folder");
        let field = self.files.show(ui, "File or folder", "A file, or a folder of them");
        focus_first(ui, &field);
        ui.weak("Atlas for the images");
        widgets::text_field(ui, &mut self.atlas, "Atlas name", "", ui.available_width());
        let (files, atlas) = (self.files.paths(), self.atlas.trim());
        if !atlas.is_empty() && !is_good_name(atlas) {
            error(ui, BAD_NAME);
        }
        let answer = buttons(ui, "Import", !files.is_empty() && is_good_name(atlas), |_| {});
        if answer == Answer::Confirmed {
            workspace.import(files, Some(atlas.to_owned()));
        }
        answer
    }
}

pub struct Export {
    file: PathField,
    release: bool,
}

impl Export {
    pub fn new(workspace: &Workspace) -> Self {
        let root = workspace.history.project().root();
        let name = root.file_name().map_or("game".into(), |name| name.to_string_lossy());
        Self { file: PathField::new(Wanted::Apk, &root.join(format!("{name}.apk"))), release: false }
    }

    /// It always ends in `.apk`, so that a slip cannot cost a scene or a key.
    fn target(&self, root: &Path) -> Option<PathBuf> {
        let path = root.join(self.file.path()?);
        let named = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("apk"));
        Some(match path {
            _ if path.is_dir() => path.join("game.apk"),
            _ if named => path,
            _ => path.with_added_extension("apk"),
        })
    }

    pub(super) fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) -> Answer {
        let project = workspace.history.project();
        let app = project.app();
        heading(ui, "Export an Android app");
        ui.label(format!("{} {}, with the id {}", app.label, app.version_name, app.id));
        ui.horizontal(|ui| {
            ui.radio_value(&mut self.release, false, "Debug");
            ui.radio_value(&mut self.release, true, "Release");
        });
        ui.weak(match self.release {
            false => "For testing: it has the live link, the debug key and \".debug\" after its id.",
            true => "For players: no live link, and signed with the key from `tickloft keygen`.",
        });
        self.file.show(ui, "APK file", "Where to write the app");
        let target = self.target(project.root());
        ui.weak(match &target {
            Some(target) if target.exists() => "The file that is there will be replaced.",
            _ => "The first export builds the player, which takes some minutes. Later ones take seconds.",
        });
        let errors = workspace.baking.errors();
        if errors > 0 {
            error(
                ui,
                &format!(
                    "The project has {}. Mend what Problems lists first.",
                    widgets::count(errors, "error", "errors")
                ),
            );
        }
        let answer = buttons(ui, "Export APK", target.is_some() && errors == 0, |_| {});
        if let Some(target) = target.filter(|_| answer == Answer::Confirmed) {
            workspace.export(target, self.release);
        }
        answer
    }
}
