//! The dialogs that ask for a name or a path: new file, open and import.

use std::path::Path;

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
