//! The command palette: any action, by its name.

use eframe::egui::{Key, Modifiers, ScrollArea, Ui};

use super::Answer;
use crate::editor::actions::Action;
use crate::editor::theme;
use crate::editor::widgets::{self, Row};
use crate::editor::workspace::Workspace;

#[derive(Default)]
pub struct Palette {
    query: String,
    /// The place among the matches of the one that Enter performs.
    at: usize,
}

impl Palette {
    pub(super) fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) -> Answer {
        let [up, down, enter] = [Key::ArrowUp, Key::ArrowDown, Key::Enter]
            .map(|key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key)));
        let field = widgets::search(ui, &mut self.query, "Find a command");
        if !field.has_focus() {
            field.request_focus();
        }
        let fits = |action: &Action| {
            *action != Action::Palette
                && action.is_enabled(workspace)
                && widgets::matches(action.name(), &self.query)
        };
        let found: Vec<_> = Action::ALL.iter().copied().filter(fits).collect();
        let moved = if field.changed() { 0 } else { (self.at + usize::from(down)).saturating_sub(up.into()) };
        self.at = moved.min(found.len().saturating_sub(1));
        let mut chosen = found.get(self.at).copied().filter(|_| enter);
        ScrollArea::vertical().min_scrolled_height(300.0).max_height(300.0).auto_shrink(false).show(
            ui,
            |ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                if found.is_empty() {
                    ui.weak("No command that can be used now has that name.");
                }
                for (at, &action) in found.iter().enumerate() {
                    let keys = action.keys(ui);
                    let row = Row { detail: &keys, height: 26.0, ..Row::new(action.name(), at == self.at) };
                    let row = row.with_icon(ui, action.icon(), theme::WEAK);
                    if at == self.at && (up || down) {
                        row.scroll_to_me(None);
                    }
                    chosen = chosen.or(row.clicked().then_some(action));
                }
            },
        );
        chosen.map_or(Answer::Waiting, |action| {
            action.perform(workspace);
            Answer::Confirmed
        })
    }
}
