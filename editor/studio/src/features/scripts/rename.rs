//! Asks for another spelling of the name at the cursor.

use eframe::egui::Ui;
use tickloft_project::{Asset, Project, services};

use crate::context::Context;
use crate::context::requests::{Answer, Dialog};
use crate::ui::dialog;
use crate::wording::count;

pub struct RenameDialog {
    path: String,
    offset: usize,
    old: String,
    new: String,
    /// If it is one, its panels follow it.
    asset: Option<Asset>,
    extent: String,
    refusal: Option<String>,
}

impl RenameDialog {
    /// The error says why nothing at this place can be renamed.
    pub fn new(project: &Project, path: String, offset: usize) -> Result<Self, String> {
        let span = services::renamable(project, &path, offset)?;
        let (asset, uses) =
            (services::asset_at(project, &path, offset), services::uses(project, &path, offset));
        let old = project.text(&path).unwrap_or_default()[span].to_owned();
        let files = count(uses.chunk_by(|a, b| a.file == b.file).count(), "file", "files");
        let extent = format!("It is in {} of {files}.", count(uses.len(), "place", "places"));
        Ok(Self { path, offset, new: old.clone(), old, asset, extent, refusal: None })
    }

    fn rename(&self, cx: &mut Context) -> Result<(), String> {
        let new = self.new.trim();
        if let Some(asset) = &self.asset {
            return cx.rename_asset(asset, new);
        }
        let renamed = services::rename(cx.history.project(), &self.path, self.offset, new)?;
        cx.replace_doc(&format!("Rename {} to {new}", self.old), renamed);
        Ok(())
    }
}

impl Dialog for RenameDialog {
    fn show(&mut self, ui: &mut Ui, cx: &mut Context) -> Answer {
        dialog::heading(ui, &format!("Rename {}", self.old));
        if dialog::name_field(ui, &mut self.new, "New name").changed() {
            self.refusal = None;
        }
        match &self.refusal {
            Some(why) => dialog::error(ui, why),
            None => _ = ui.weak(&self.extent),
        }
        let answer =
            dialog::buttons(ui, "Rename", self.refusal.is_none() && !self.new.trim().is_empty(), |_| {});
        if answer == Answer::Confirmed {
            self.refusal = self.rename(cx).err();
            ui.ctx().request_repaint();
        }
        if self.refusal.is_some() && answer == Answer::Confirmed { Answer::Waiting } else { answer }
    }
}
