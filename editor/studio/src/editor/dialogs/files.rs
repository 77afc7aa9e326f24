//! The dialogs that ask for a path: open and import.

use std::path::Path;

use eframe::egui::Ui;
use tickloft_project::{Asset, AssetKind};

use super::{Answer, buttons, error, focus_first, heading};
use crate::editor::path_field::{PathField, Wanted};
use crate::editor::widgets;
use crate::editor::workspace::{Leave, Workspace};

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
        let is_new = !workspace.history.doc().atlases.contains_key(atlas);
        let refusal = Asset { kind: AssetKind::Atlas, name: atlas.to_owned() }.misnamed().filter(|_| is_new);
        if let Some(why) = refusal.as_ref().filter(|_| !atlas.is_empty()) {
            error(ui, why);
        }
        let answer = buttons(ui, "Import", !files.is_empty() && refusal.is_none(), |_| {});
        if answer == Answer::Confirmed {
            workspace.import(files, Some(atlas.to_owned()));
        }
        answer
    }
}
