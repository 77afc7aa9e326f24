//! The parts that dialogs are made of.

use eframe::egui::{Key, Response, RichText, Ui};
use lucide_icons::Icon;

use super::{theme, widgets};
use crate::context::requests::Answer;

pub fn heading(ui: &mut Ui, title: &str) {
    ui.label(RichText::new(title).heading().color(theme::strong()));
    ui.add_space(2.0);
}

/// Gives a field the keyboard when nothing else has it. True if it did.
pub fn focus_first(ui: &Ui, field: &Response) -> bool {
    let free = ui.memory(|memory| memory.focused().is_none()) && !field.lost_focus() && !ui.is_sizing_pass();
    let free = free && !ui.input(|input| input.pointer.any_down());
    if free {
        field.request_focus();
    }
    free
}

/// A field that starts with the keyboard and its text selected, so that typing replaces the suggestion.
pub fn name_field(ui: &mut Ui, text: &mut String, name: &str) -> Response {
    let field = widgets::text_field(ui, text, name, "Name", ui.available_width());
    if focus_first(ui, &field) {
        widgets::select_all(&field, text);
    }
    field
}

pub fn error(ui: &mut Ui, text: &str) {
    widgets::message(ui, Icon::CircleAlert, theme::error(), text);
}

/// The last line of a dialog. Enter confirms, unless it is pressing another of the dialog's buttons.
pub fn buttons(ui: &mut Ui, confirm: &str, enabled: bool, more: impl FnOnce(&mut Ui)) -> Answer {
    ui.add_space(8.0);
    widgets::from_right(ui, |ui| {
        let entered =
            ui.input(|input| input.key_pressed(Key::Enter)) && ui.memory(|memory| memory.focused().is_none());
        let confirmed = widgets::primary(ui, confirm, enabled).clicked() || (enabled && entered);
        let cancelled = ui.button("Cancel").clicked();
        more(ui);
        match (confirmed, cancelled) {
            (_, true) => Answer::Cancelled,
            (true, _) => Answer::Confirmed,
            _ => Answer::Waiting,
        }
    })
}

pub fn file_list(ui: &mut Ui, files: &[String]) {
    const SHOWN: usize = 6;
    files.iter().take(SHOWN).for_each(|file| widgets::message(ui, Icon::FileText, theme::weak(), file));
    if files.len() > SHOWN {
        ui.weak(format!("and {} more", files.len() - SHOWN));
    }
}
