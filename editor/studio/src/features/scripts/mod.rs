//! The scripts panel: a tab for each open script or material, and a text editor that knows their languages. Also
//! the Search panel, whose results lead there.

mod assets;
mod breakpoints;
mod commands;
mod completion;
mod editor;
mod find_bar;
mod language;
mod page;
mod rename;
mod results;
mod search;
mod tips;
mod typing;

use eframe::egui::{self, Button, ScrollArea, Ui};
use lucide_icons::Icon;

use self::commands::Departure;
use self::editor::Editor;
pub use self::language::Language;
use self::search::SearchPanel;
use crate::context::Context;
use crate::context::commands::Command;
use crate::ui::{theme, widgets};

#[derive(Default)]
pub struct ScriptTabs {
    open: Vec<Editor>,
    current: usize,
    search: Box<SearchPanel>,
    /// The latest is last.
    departures: Vec<Departure>,
    /// The text gets the keyboard back when the open dialog closes.
    awaits_dialog: bool,
}

impl ScriptTabs {
    /// Opens a file at `line`, or with 0 where its cursor is.
    pub fn open(&mut self, language: Language, name: &str, line: u32) {
        let is_it = |editor: &Editor| editor.language == language && editor.name == name;
        self.current = self.open.iter().position(is_it).unwrap_or_else(|| {
            self.open.push(Editor::new(language, name.to_owned()));
            self.open.len() - 1
        });
        self.open[self.current].visit(line);
    }

    pub fn next_tab(&mut self) {
        if self.current < self.open.len() {
            self.current = (self.current + 1) % self.open.len();
            self.open[self.current].visit(0);
        }
    }

    pub fn close_tab(&mut self) {
        if self.current < self.open.len() {
            self.open.remove(self.current);
            self.current = self.current.saturating_sub(1);
            self.open.get_mut(self.current).into_iter().for_each(|editor| editor.visit(0));
        }
    }

    pub fn show_search(&mut self, ui: &mut Ui, cx: &mut Context) {
        if let Some(place) = self.search.show(ui, cx) {
            self.go_to(cx, &place);
        }
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context) {
        let scripts = &cx.history.doc().scripts;
        self.open.retain(|editor| editor.language.text(cx.history.doc(), &editor.name).is_some());
        self.current = self.current.min(self.open.len().saturating_sub(1));
        if self.open.is_empty() {
            let (title, advice) = match scripts.is_empty() {
                true => ("No scripts yet", "A script gives a prefab or a scene behaviour of its own."),
                false => {
                    ("No script is open", "Click one in Assets, or find it by name with the command palette.")
                }
            };
            return widgets::empty_state(ui, Icon::FileCode, title, advice, |ui| {
                Command::NewScript.button(ui, cx)
            });
        }
        if !cx.shell.has_dialog() && std::mem::take(&mut self.awaits_dialog) {
            self.open[self.current].visit(0);
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        let closed = egui::Frame::new().inner_margin(4).show(ui, |ui| self.tabs(ui, cx)).inner;
        self.open[self.current].show(ui, cx);
        self.take_dropped(ui, cx);
        if let Some(at) = closed {
            self.open.remove(at);
            self.current -= usize::from(at < self.current);
        }
    }

    /// Returns the tab that was closed. Its edits stay in the document.
    fn tabs(&mut self, ui: &mut Ui, cx: &mut Context) -> Option<usize> {
        let (mut closed, mut chosen) = (None, None);
        widgets::from_right(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            Command::NewScript.tool(ui, cx);
            Command::FormatScript.tool(ui, cx);
            Command::FindInScript.tool(ui, cx);
            ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                ScrollArea::horizontal().show(ui, |ui| {
                    for (at, editor) in self.open.iter().enumerate() {
                        let color = if editor.has_errors() {
                            theme::error()
                        } else if at == self.current {
                            theme::strong()
                        } else {
                            theme::weak()
                        };
                        let title = editor.language.title(&editor.name);
                        let tab = Button::new(egui::RichText::new(&title).color(color))
                            .frame_when_inactive(at == self.current);
                        let tab = ui.add(tab).accessible_name(format!("Tab of {title}"));
                        chosen = chosen.or(tab.clicked().then_some(at));
                        let close = ui.scope(|ui| {
                            ui.multiply_opacity(if at == self.current { 0.8 } else { 0.35 });
                            widgets::icon_button(ui, Icon::X, &format!("Close {title}"))
                        });
                        closed = closed.or((close.inner.clicked() || tab.middle_clicked()).then_some(at));
                        ui.add_space(theme::GAP);
                    }
                });
            });
        });
        if let Some(at) = chosen {
            self.current = at;
            self.open[at].visit(0);
        }
        closed
    }
}
