//! The dialogs that keep work from being lost: on leaving, on saving, after a crash and after an outside change.

use eframe::egui::Ui;
use lucide_icons::Icon;
use tickloft_project::Outside;

use super::recovery::Found;
use super::{Leave, Saving};
use crate::context::Context;
use crate::context::log::Level;
use crate::context::requests::{Answer, Dialog};
use crate::context::tasks::callbacks::Callbacks;
use crate::ui::dialog::{buttons, file_list, focus_first, heading};
use crate::ui::path_field::PathField;
use crate::ui::{theme, widgets};
use crate::wording::count;

pub struct Recover {
    pub found: Option<Found>,
    pub saving: Callbacks<Saving>,
}

impl Dialog for Recover {
    fn show(&mut self, ui: &mut Ui, cx: &mut Context) -> Answer {
        let Some(found) = self.found.take() else { return Answer::Cancelled };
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
            widgets::message(ui, Icon::TriangleAlert, theme::warning(), warning);
        }
        ui.add_space(8.0);
        widgets::from_right(ui, |ui| {
            if widgets::primary(ui, "Recover", true).clicked() {
                let (project, revision) = (cx.history.project().clone(), cx.history.revision());
                cx.at_rest(|cx| {
                    cx.edit("Recover unsaved edits", None, |doc, _| found.draft.put(&project, doc))
                });
                // A broken file refuses the edit, and then the draft must stay for another time.
                if cx.history.revision() != revision {
                    self.saving.post(move |saving, _| {
                        saving.recovery.iter().for_each(|recovery| recovery.adopt(&found))
                    });
                    cx.log.announce(Level::Success, "Recovered the edits. They are not saved yet.");
                }
            } else if ui.button("Ask next time").clicked() {
                return Answer::Cancelled;
            } else if ui.button("Discard them").clicked() {
                found.delete();
            } else {
                self.found = Some(found);
                return Answer::Waiting;
            }
            Answer::Confirmed
        })
    }
}

/// Asks about files that were edited both here and on disk. Either choice sets work aside, so Enter makes neither.
pub struct OutsideChange {
    pub outside: Outside,
    pub files: Vec<String>,
}

impl Dialog for OutsideChange {
    fn show(&mut self, ui: &mut Ui, cx: &mut Context) -> Answer {
        let Self { outside, files } = &*self;
        heading(ui, "Which version do you keep?");
        ui.label("Another program changed these files, and you have unsaved edits to them:");
        file_list(ui, files);
        ui.weak("Yours replaces theirs at the next save. If you take theirs, Undo brings yours back.");
        ui.add_space(8.0);
        widgets::from_right(ui, |ui| {
            if ui.button("Keep mine").clicked() {
                cx.history.overrule(outside, files);
            } else if ui.button("Take theirs").clicked() {
                cx.history.take_in(outside, files);
            } else {
                return Answer::Waiting;
            }
            Answer::Confirmed
        })
    }
}

pub struct Unsaved {
    pub how: Leave,
    pub saving: Callbacks<Saving>,
}

impl Dialog for Unsaved {
    fn show(&mut self, ui: &mut Ui, cx: &mut Context) -> Answer {
        let how = self.how.clone();
        heading(ui, "Save your edits?");
        ui.label("These files have edits that will otherwise be lost:");
        file_list(ui, &cx.history.project().unsaved());
        let mut discard = false;
        let answer = buttons(ui, "Save edits", true, |ui| discard = ui.button("Discard edits").clicked());
        if discard {
            self.saving.post(|saving, _| saving.leaving = Some(how));
            return Answer::Cancelled;
        }
        if answer == Answer::Confirmed {
            self.saving.post(|saving, cx| saving.save(cx, false, Some(how)));
        }
        answer
    }
}

/// Asks whether to save over files that changed on disk. Either choice loses work, so Enter makes neither.
pub struct Conflict {
    pub files: Vec<String>,
    pub then: Option<Leave>,
    pub saving: Callbacks<Saving>,
}

impl Dialog for Conflict {
    fn show(&mut self, ui: &mut Ui, _: &mut Context) -> Answer {
        let (files, then) = (&self.files, self.then.clone());
        heading(ui, "Changed by another program");
        ui.label("Nothing has been saved. You have edited these files, and they have also changed on disk:");
        file_list(ui, files);
        ui.add_space(8.0);
        widgets::from_right(ui, |ui| {
            if ui.button("Cancel").clicked() {
                return Answer::Cancelled;
            } else if ui.button("Save mine over theirs").clicked() {
                self.saving.post(|saving, cx| saving.save(cx, true, then));
            } else if ui.button("Discard all my edits").clicked() {
                self.saving.post(|saving, _| saving.leaving = then.or(Some(Leave::Reload)));
            } else {
                return Answer::Waiting;
            }
            Answer::Confirmed
        })
    }
}

pub struct OpenFolder {
    pub folder: PathField,
    pub saving: Callbacks<Saving>,
}

impl Dialog for OpenFolder {
    fn show(&mut self, ui: &mut Ui, _: &mut Context) -> Answer {
        let folder = &mut self.folder;
        heading(ui, "Open a project");
        let field = folder.show(ui, "Project folder", "A folder with a project.ron");
        focus_first(ui, &field);
        let answer = buttons(ui, "Open", folder.path().is_some(), |_| {});
        if let Some(path) = folder.path().filter(|_| answer == Answer::Confirmed) {
            self.saving.post(|saving, cx| saving.leave(cx, Leave::Open(path)));
        }
        answer
    }
}
