//! The dialog that sets the theme and the scale, and binds keys. A change takes effect at once.

use eframe::egui::{Align2, Button, Event, Key, KeyboardShortcut, RichText, ScrollArea, Ui};
use lucide_icons::Icon;

use super::{SCALES, THEMES};
use crate::context::Context;
use crate::context::commands::Command;
use crate::context::requests::{Answer, Dialog};
use crate::context::shortcuts::{self, Shortcuts};
use crate::ui::commands::spelled;
use crate::ui::dialog::heading;
use crate::ui::{theme, widgets};
use crate::wording::count;

/// The height of all but the list of commands, in points.
const SURROUND: f32 = 290.0;

#[derive(Default)]
pub struct PreferencesDialog {
    query: String,
    /// The command that the next key is for, and the place of that key among its own.
    listening: Option<(Command, usize)>,
}

fn title(command: Command) -> &'static str {
    command.name().trim_end_matches('…')
}

impl Dialog for PreferencesDialog {
    fn show(&mut self, ui: &mut Ui, _: &mut Context) -> Answer {
        let before = Shortcuts::current(ui.ctx());
        let mut bound = Shortcuts::clone(&before);
        self.listen(ui, &mut bound);
        heading(ui, "Preferences");
        appearance(ui);
        ui.separator();
        widgets::search(ui, &mut self.query, "Search shortcuts");
        let height = (ui.ctx().content_rect().height() - SURROUND).clamp(80.0, 400.0);
        ScrollArea::vertical().min_scrolled_height(height).max_height(height).auto_shrink(false).show(
            ui,
            |ui| {
                ui.set_max_width(ui.available_width() - 12.0);
                (ui.spacing_mut().item_spacing.y, ui.spacing_mut().interact_size.y) = (3.0, theme::ROW);
                for &command in Command::ALL {
                    let keys = bound.of(command).iter().map(|keys| spelled(ui, keys));
                    if widgets::matches(
                        &keys.fold(command.name().to_owned(), |all, it| all + " " + &it),
                        &self.query,
                    ) {
                        ui.push_id(command as usize, |ui| self.command(ui, &mut bound, command));
                    }
                }
            },
        );
        let answer = footer(ui, &mut bound);
        if bound != *before {
            bound.install(ui.ctx());
            ui.ctx().request_repaint();
        }
        answer
    }
}

fn appearance(ui: &mut Ui) {
    let ctx = ui.ctx().clone();
    let label = |ui: &mut Ui, text| {
        let (_, rect) = ui.allocate_space([44.0, theme::ROW].into());
        widgets::paint_text(ui, rect, Align2::LEFT_CENTER, text, theme::body(), theme::text());
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.spacing_mut().button_padding.x = 6.0;
    };
    ui.horizontal(|ui| {
        label(ui, "Theme");
        for (theme, name) in THEMES {
            if ui.selectable_label(ctx.options(|it| it.theme_preference) == theme, name).clicked() {
                ctx.set_theme(theme);
                ctx.request_repaint();
            }
        }
    });
    ui.horizontal(|ui| {
        label(ui, "Scale");
        for scale in SCALES {
            if ui.selectable_label(ctx.zoom_factor() == scale, format!("{:.0}%", scale * 100.0)).clicked() {
                ctx.set_zoom_factor(scale);
            }
        }
    });
}

fn footer(ui: &mut Ui, bound: &mut Shortcuts) -> Answer {
    let has_rival = |&&command: &&Command| {
        bound.of(command).iter().any(|&keys| bound.rivals(command, keys).next().is_some())
    };
    let conflicts = Vec::from_iter(Command::ALL.iter().filter(has_rival).map(|&command| title(command)));
    ui.add_space(4.0);
    widgets::from_right(ui, |ui| {
        let is_closed = widgets::primary(ui, "Close", true).clicked();
        if ui.add_enabled(!bound.changed().is_empty(), Button::new("Reset all shortcuts")).clicked() {
            *bound = Shortcuts::default();
        }
        if conflicts.is_empty() {
            ui.weak("No conflicts");
        } else {
            let text = format!("{} in conflict", count(conflicts.len(), "command", "commands"));
            ui.colored_label(theme::warning(), text).on_hover_text(conflicts.join(", "));
        }
        if is_closed { Answer::Confirmed } else { Answer::Waiting }
    })
}

impl PreferencesDialog {
    /// Takes the next key for the command that waits for one. Escape and a click give up.
    fn listen(&mut self, ui: &Ui, bound: &mut Shortcuts) {
        let Some((command, at)) = self.listening else { return };
        let is_modifier =
            |key: Key| ["Shift", "Control", "Alt", "Super"].iter().any(|it| key.name().starts_with(it));
        let pressed = ui.input_mut(|input| {
            let pressed = input.events.iter().find_map(|event| match *event {
                Event::Key { key, pressed: true, modifiers, .. } if !is_modifier(key) => {
                    Some(shortcuts::pressed(modifiers, key))
                }
                _ => None,
            });
            input.events.retain(|event| !matches!(event, Event::Key { .. } | Event::Text(_)));
            pressed
        });
        self.listening.take_if(|_| pressed.is_some() || ui.input(|input| input.pointer.any_pressed()));
        if let Some(new) =
            pressed.filter(|keys| keys.logical_key != Key::Escape && !bound.of(command).contains(keys))
        {
            let mut keys = bound.of(command).to_vec();
            keys.splice(at.min(keys.len())..(at + 1).min(keys.len()), [new]);
            bound.bind(command, keys);
        }
    }

    /// A command's line, and below it any conflict.
    fn command(&mut self, ui: &mut Ui, bound: &mut Shortcuts, command: Command) {
        let (name, mut keys) = (title(command), bound.of(command).to_vec());
        widgets::from_right(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            ui.add_enabled_ui(command.can_be_rebound(), |ui| self.keys(ui, command, &mut keys));
            let rest = ui.available_rect_before_wrap();
            widgets::paint_icon(ui, rest.left_center() + [9.0, 0.0].into(), command.icon(), theme::weak());
            let text = rest.with_min_x(rest.left() + 24.0);
            widgets::paint_text(ui, text, Align2::LEFT_CENTER, name, theme::body(), theme::text());
        });
        for &own in &keys {
            let rivals = Vec::from_iter(bound.rivals(command, own).map(title));
            if !rivals.is_empty() {
                let text = format!("{} is also the shortcut of {}.", spelled(ui, &own), rivals.join(" and "));
                widgets::message(ui, Icon::TriangleAlert, theme::warning(), &text);
            }
        }
        if keys != bound.of(command) {
            bound.bind(command, keys);
        }
    }

    /// From right to left: the buttons that reset, clear and add, and one for each shortcut.
    fn keys(&mut self, ui: &mut Ui, command: Command, keys: &mut Vec<KeyboardShortcut>) {
        let name = title(command);
        let tool = |ui: &mut Ui, enabled, glyph, verb| {
            let text = format!("{verb} of {name}");
            ui.add_enabled(enabled, |ui: &mut Ui| widgets::icon_button(ui, glyph, &text)).clicked()
        };
        if tool(ui, *keys != command.default_shortcuts(), Icon::RotateCcw, "Reset the shortcuts") {
            *keys = command.default_shortcuts().to_vec();
        }
        if tool(ui, !keys.is_empty(), Icon::X, "Remove the shortcuts") {
            keys.clear();
        }
        if tool(ui, keys.len() < 2, Icon::Plus, "Add to the shortcuts") {
            self.listening = Some((command, keys.len()));
        }
        for at in (0..=keys.len()).rev() {
            let text = match keys.get(at) {
                _ if self.listening == Some((command, at)) => {
                    RichText::new("Press a key").color(theme::accent())
                }
                Some(own) => RichText::new(spelled(ui, own)),
                None => continue,
            };
            let button = ui.button(text).accessible_name(format!("Shortcut {} of {name}", at + 1));
            if button.on_hover_text("Click, and press other keys").clicked() {
                self.listening = Some((command, at));
            }
        }
    }
}
