//! Commands as buttons and menu items. A click asks the shell to run the command.

use eframe::egui::{Button, KeyboardShortcut, Response, Ui};
use lucide_icons::Icon;

use super::widgets;
use crate::context::Context;
use crate::context::commands::Command;
use crate::context::commands::Command::*;
use crate::context::shortcuts::Shortcuts;
use crate::wording;

/// In characters. Undo's caption has an edit's name, which could make its menu as wide as the window.
const LONGEST_CAPTION: usize = 56;

pub const NEW_FILES: &[Command] = &[
    NewScene,
    NewPrefab,
    NewScript,
    NewMaterial,
    NewEffect,
    NewRig,
    NewGraph,
    NewTimeline,
    NewScreen,
    NewSound,
    NewTileSet,
    NewAtlas,
    NewStrings,
];

pub const ARRANGE: &[&[Command]] = &[
    &[AlignLeft, AlignCenter, AlignRight],
    &[AlignTop, AlignMiddle, AlignBottom],
    &[SpreadAcross, SpreadDown],
    &[FlipAcross, FlipDown],
];

/// Fills a menu, with lines between the groups.
pub fn menu_items(ui: &mut Ui, cx: &mut Context, groups: &[&[Command]]) {
    ui.set_min_width(230.0);
    for (at, group) in groups.iter().enumerate() {
        if at > 0 {
            ui.separator();
        }
        group.iter().for_each(|command| command.menu_item(ui, cx));
    }
}

/// A shortcut as menus show it.
pub fn spelled(ui: &Ui, keys: &KeyboardShortcut) -> String {
    ui.ctx()
        .format_shortcut(keys)
        .replace("Comma", ",")
        .replace("Slash", "/")
        .replace("OpenBracket", "[")
        .replace("CloseBracket", "]")
        .replace("Period", ".")
}

impl Command {
    pub fn keys(self, ui: &Ui) -> String {
        Shortcuts::current(ui.ctx()).of(self).first().map(|keys| spelled(ui, keys)).unwrap_or_default()
    }

    /// Its name, and for undo and redo the edit's too.
    fn caption(self, cx: &Context) -> String {
        let edit = match self {
            Self::Undo => cx.history.undo_label(),
            Self::Redo => cx.history.redo_label(),
            _ => None,
        };
        edit.map_or(self.name().to_owned(), |edit| match edit.subject.as_str() {
            "" => format!("{} {}", self.name(), edit.label),
            subject => format!("{} {}: {subject}", self.name(), edit.label),
        })
    }

    pub fn menu_item(self, ui: &mut Ui, cx: &mut Context) {
        let glyph = if cx.shell.command(self).on { Icon::Check } else { self.icon() };
        let caption = wording::shortened(&self.caption(cx), LONGEST_CAPTION);
        let item = Button::new((widgets::icon(glyph), caption)).shortcut_text(self.keys(ui));
        if ui
            .add_enabled(cx.shell.command(self).enabled, item.gap(8.0))
            .accessible_name(self.name())
            .clicked()
        {
            cx.shell.run(self);
        }
    }

    /// Draws it as an icon.
    pub fn tool(self, ui: &mut Ui, cx: &mut Context) {
        let on = cx.shell.command(self).on;
        self.control(ui, cx, |ui| widgets::tool(ui, self.icon(), self.name(), on));
    }

    /// Draws it as an icon with its name.
    pub fn button(self, ui: &mut Ui, cx: &mut Context) {
        self.control(ui, cx, |ui| widgets::button(ui, self.icon(), self.name()));
    }

    fn control(self, ui: &mut Ui, cx: &mut Context, add: impl FnOnce(&mut Ui) -> Response) {
        if self.control_in(ui, cx, add) {
            cx.shell.run(self);
        }
    }

    /// For a form, which cannot change the context while it is drawn. True if it was clicked.
    pub fn control_in(self, ui: &mut Ui, cx: &Context, add: impl FnOnce(&mut Ui) -> Response) -> bool {
        let tip = |ui: &mut Ui| {
            ui.horizontal_wrapped(|ui| {
                ui.label(widgets::bold(self.caption(cx).trim_end_matches('…')));
                ui.weak(self.keys(ui));
            });
            ui.label(self.about());
        };
        ui.add_enabled(cx.shell.command(self).enabled, add)
            .on_hover_ui(tip)
            .on_disabled_hover_ui(tip)
            .clicked()
    }
}
