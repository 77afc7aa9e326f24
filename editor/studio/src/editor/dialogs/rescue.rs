//! The dialogs that stand between the user and lost work: after a crash, and after an outside change.

use eframe::egui::Ui;
use lucide_icons::Icon;
use tickloft_project::Outside;

use super::{Answer, file_list, heading};
use crate::editor::log::Level;
use crate::editor::recovery::Found;
use crate::editor::theme;
use crate::editor::widgets::{self, count};
use crate::editor::workspace::Workspace;

pub(super) fn recover(ui: &mut Ui, workspace: &mut Workspace, found: &Found) -> Answer {
    heading(ui, "Recover unsaved edits?");
    let ago = match found.age.as_secs() as usize {
        ..60 => "a moment".into(),
        seconds @ ..3600 => count(seconds / 60, "minute", "minutes"),
        seconds @ ..86_400 => count(seconds / 3600, "hour", "hours"),
        seconds => count(seconds / 86_400, "day", "days"),
    };
    ui.label(format!("The editor ended without saving these files, last edited {ago} ago:"));
    let name = |(path, changed): &(String, bool)| {
        if *changed { format!("{path} (changed since)") } else { path.clone() }
    };
    file_list(ui, &found.files.iter().map(name).collect::<Vec<_>>());
    if found.files.iter().any(|(_, changed)| *changed) {
        let warning = "Recovering replaces what has changed since, once you save. Undo takes it back.";
        widgets::message(ui, Icon::TriangleAlert, theme::WARNING, warning);
    }
    ui.add_space(8.0);
    widgets::from_right(ui, |ui| {
        if widgets::primary(ui, "Recover", true).clicked() {
            let (project, revision) = (workspace.history.project().clone(), workspace.history.revision());
            workspace.edit("Recover unsaved edits", None, |doc, _| found.draft.put(&project, doc));
            // A broken file refuses the edit, and then the draft must stay for another time.
            if workspace.history.revision() != revision {
                workspace.recovery.iter().for_each(|recovery| recovery.adopt(found));
                workspace.log.announce(Level::Success, "Recovered the edits. They are not saved yet.");
            }
        } else if ui.button("Ask next time").clicked() {
            return Answer::Cancelled;
        } else if ui.button("Discard them").clicked() {
            found.delete();
        } else {
            return Answer::Waiting;
        }
        Answer::Confirmed
    })
}

/// Either choice sets someone's work aside, so Enter makes neither.
pub(super) fn outside(ui: &mut Ui, workspace: &mut Workspace, outside: &Outside, files: &[String]) -> Answer {
    heading(ui, "Which version do you keep?");
    ui.label("Another program changed these files, and you have unsaved edits to them:");
    file_list(ui, files);
    ui.weak("Yours replaces theirs at the next save. If you take theirs, Undo brings yours back.");
    ui.add_space(8.0);
    widgets::from_right(ui, |ui| {
        if ui.button("Keep mine").clicked() {
            workspace.history.overrule(outside, files);
        } else if ui.button("Take theirs").clicked() {
            workspace.history.take_in(outside, files);
        } else {
            return Answer::Waiting;
        }
        Answer::Confirmed
    })
}
