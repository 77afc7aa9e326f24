//! The bar that finds and replaces within one open file.

use std::ops::Range;

use eframe::egui::{self, Key, Margin, Ui};
use lucide_icons::Icon;

use super::typing::Buffer;
use crate::ui::widgets;
use crate::wording;

#[derive(Default)]
pub struct FindBar {
    query: String,
    replacement: String,
    wants_focus: bool,
}

impl FindBar {
    /// Takes the keyboard, and what is selected within a line as its query.
    pub fn start(&mut self, buffer: &Buffer) {
        if let Some(selected) = buffer.selected_words() {
            selected.clone_into(&mut self.query);
        }
        self.wants_focus = true;
    }

    /// Returns what it has found, or `None` once it is closed.
    pub fn show(&mut self, ui: &mut Ui, buffer: &mut Buffer) -> Option<Vec<Range<usize>>> {
        let mut closed = ui.input(|input| input.key_pressed(Key::Escape));
        egui::Frame::new().inner_margin(Margin { top: 0, ..Margin::same(4) }).show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 4.0;
                let width = ((ui.available_width() - 250.0) / 2.0).min(220.0);
                let field = widgets::text_field(ui, &mut self.query, "Find", "Find", width);
                let entered = widgets::entered(&field);
                if std::mem::take(&mut self.wants_focus) || entered {
                    field.request_focus();
                }
                let (found, at) = (buffer.find(&self.query), buffer.selection.start);
                let shift = ui.input(|input| input.modifiers.shift);
                let back =
                    widgets::icon_button(ui, Icon::ArrowUp, "Previous match").clicked() || (entered && shift);
                let on = widgets::icon_button(ui, Icon::ArrowDown, "Next match").clicked() || entered;
                let next = match (back, on || field.changed()) {
                    (true, _) => found.iter().rfind(|span| span.start < at).or(found.last()),
                    (_, true) => {
                        found.iter().find(|span| span.start >= at + usize::from(on)).or(found.first())
                    }
                    _ => None,
                };
                buffer.selection = next.unwrap_or(&buffer.selection).clone();
                widgets::text_field(ui, &mut self.replacement, "Replace with", "Replace with", width);
                if ui.add_enabled(!found.is_empty(), egui::Button::new("Replace all")).clicked() {
                    found.iter().rev().for_each(|span| buffer.put(span.clone(), &self.replacement));
                }
                ui.weak(wording::count(found.len(), "match", "matches"));
                closed |= widgets::from_right(ui, |ui| widgets::icon_button(ui, Icon::X, "Close the search"))
                    .clicked();
            });
        });
        (!closed).then(|| buffer.find(&self.query))
    }
}
