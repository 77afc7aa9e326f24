//! The manual, built into the studio: its contents beside a page, with a search and a way back.

mod library;
mod markdown;
mod page;
mod search;
mod setting;

use eframe::egui::{self, Align2, PointerButton, ScrollArea, Sense, Ui, UiBuilder, vec2};
use lucide_icons::Icon;

use self::library::{CHAPTERS, CONTENTS, PAGES, Spot};
use self::page::PageView;
use crate::context::Context;
use crate::context::commands::{Commands, ManualCommand};
use crate::context::help::Topic;
use crate::context::panels::Panel;
use crate::ui::theme::{self, GAP, ROW};
use crate::ui::widgets::{self, Row};

/// The width of the contents, in points. A panel under three times as wide has them in a menu.
const SIDE: f32 = 190.0;
const RESULT: f32 = 42.0;

#[derive(Default)]
pub struct Manual {
    /// What the user was attending to in the last frame. Only the shell sets it.
    pub attended: Option<Topic>,
    /// The places that were visited, up to the one that is shown.
    visited: Vec<Spot>,
    /// Those that Back has left, the nearest last.
    ahead: Vec<Spot>,
    has_moved: bool,
    query: String,
    /// What the query found, while that is shown in place of a page.
    results: Option<Vec<Spot>>,
    wants_query: bool,
    view: PageView,
}

impl Commands for Manual {
    type Own = ManualCommand;

    fn run(&mut self, command: ManualCommand, cx: &mut Context) {
        match command {
            ManualCommand::Manual => self.look_up(&Topic::Page(CONTENTS)),
            ManualCommand::SearchManual => self.wants_query = true,
            ManualCommand::Tutorial => self.look_up(&Topic::Page("tutorial.md")),
            ManualCommand::ComponentReference => self.look_up(&Topic::Page("components.md#components")),
            ManualCommand::ScriptReference => self.look_up(&Topic::Page("script-reference.md")),
            ManualCommand::ReleaseNotes => self.look_up(&Topic::Page("../CHANGELOG.md")),
        }
        cx.shell.reveal(Panel::Manual);
    }
}

impl Manual {
    pub fn describes(topic: &Topic) -> bool {
        search::look_up(topic).is_some()
    }

    /// Goes to where a topic is described. A word that has no such place is searched for.
    pub fn look_up(&mut self, topic: &Topic) {
        self.query.clear();
        match (search::look_up(topic), topic) {
            (Some(spot), _) => self.go_to(spot),
            (None, Topic::Word { word, .. }) => {
                (self.query, self.results) = (word.clone(), Some(search::search(word)))
            }
            (None, _) => self.go_to(Spot::of(CONTENTS).unwrap_or_default()),
        }
    }

    fn go_to(&mut self, spot: Spot) {
        // Back returns to where the reader had scrolled to.
        if let Some(last) =
            self.visited.last_mut().filter(|last| !self.has_moved && last.block < self.view.first)
        {
            last.block = self.view.first;
        }
        if self.visited.last() != Some(&spot) {
            self.visited.push(spot);
        }
        (self.ahead, self.results, self.has_moved) = (Vec::new(), None, true);
    }

    pub fn show(&mut self, ui: &mut Ui) {
        if self.visited.is_empty() {
            self.visited.push(Spot::of(CONTENTS).unwrap_or_default());
            self.has_moved = true;
        }
        let has_side = ui.available_width() >= 3.0 * SIDE;
        ui.horizontal(|ui| self.bar(ui, has_side));
        let mut room = ui.available_rect_before_wrap();
        if has_side {
            let side = room.with_max_x(room.left() + SIDE);
            self.contents(&mut ui.new_child(UiBuilder::new().id_salt("contents").max_rect(side)));
            ui.painter().vline(side.right() + 2.0, side.y_range(), (1.0, theme::border()));
            room.min.x = side.right() + 4.0;
        }
        let ui = &mut ui.new_child(UiBuilder::new().id_salt("text").max_rect(room));
        if let Some(results) = &self.results {
            if let Some(spot) = list(ui, results, &self.query) {
                self.go_to(spot);
            }
        } else if let Some(link) = self.view.show(
            ui,
            self.visited[self.visited.len() - 1],
            std::mem::take(&mut self.has_moved),
            &self.query.to_ascii_lowercase(),
        ) {
            match library::follow(self.spot().page().path, &link) {
                Some(spot) => self.go_to(spot),
                // The link's tooltip has the address, for a desktop with no browser.
                None => _ = open::that_detached(link),
            }
        }
        if self.has_moved && self.results.is_none() {
            ui.ctx().request_repaint();
        }
    }

    fn spot(&self) -> Spot {
        self.visited.last().copied().unwrap_or_default()
    }

    fn bar(&mut self, ui: &mut Ui, has_side: bool) {
        ui.spacing_mut().item_spacing.x = 2.0;
        let panel = ui.clip_rect();
        let mut step = |enabled: bool, glyph, name, button| {
            let by_mouse =
                ui.rect_contains_pointer(panel) && ui.input(|input| input.pointer.button_clicked(button));
            ui.add_enabled(enabled, |ui: &mut Ui| widgets::icon_button(ui, glyph, name)).clicked()
                || (enabled && by_mouse)
        };
        let back = step(
            self.visited.len() > 1 || self.results.is_some(),
            Icon::ArrowLeft,
            "Back",
            PointerButton::Extra1,
        );
        let on = step(!self.ahead.is_empty(), Icon::ArrowRight, "Forward", PointerButton::Extra2);
        if back && self.results.take().is_none() {
            self.ahead.extend(self.visited.pop());
        } else if on {
            self.visited.extend(self.ahead.pop());
            self.results = None;
        }
        self.has_moved |= back || on;
        if !has_side {
            egui::Popup::menu(&widgets::icon_button(ui, Icon::List, "Contents")).show(|ui| {
                ui.set_max_size(vec2(SIDE + ROW, 16.0 * ROW));
                self.contents(ui);
            });
        }
        ui.add_space(GAP);
        let field = widgets::text_field(
            ui,
            &mut self.query,
            "Words to find in the manual",
            "Search the manual",
            SIDE,
        );
        if self.wants_query {
            // A menu or a dialog that is closing keeps the keyboard for a frame.
            self.wants_query = !field.has_focus();
            field.request_focus();
            widgets::select_all(&field, &self.query);
        }
        if field.changed() || field.gained_focus() {
            self.results = (!self.query.trim().is_empty()).then(|| search::search(&self.query));
        }
        if let Some(&best) = self.results.iter().flatten().next().filter(|_| widgets::entered(&field)) {
            self.go_to(best);
        }
        if self.results.is_none() {
            ui.add_space(GAP);
            ui.add(egui::Label::new(egui::RichText::new(self.spot().trail()).weak()).truncate());
        }
    }

    /// The pages, with the sections of the one that is shown.
    fn contents(&mut self, ui: &mut Ui) {
        let (here, mut chosen) = (self.spot(), None);
        ui.spacing_mut().item_spacing.y = 0.0;
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            for &page in CHAPTERS.iter() {
                let sections =
                    PAGES[page].headings().filter(|&(_, level, _)| level == 2 && page == here.page);
                for (block, level, text) in [(0, 1, PAGES[page].title())].into_iter().chain(sections) {
                    let is_open = page == here.page && level == 1;
                    let row =
                        Row { margins: (f32::from(level) * 12.0 - GAP, GAP), ..Row::new(text, is_open) };
                    let row = row.show(ui, Sense::click()).accessible_name(format!("Read {text}"));
                    if is_open && self.has_moved {
                        row.scroll_to_me_animation(None, egui::style::ScrollAnimation::none());
                    }
                    chosen = chosen.or(row.clicked().then_some(Spot { page, block }));
                }
            }
        });
        if let Some(spot) = chosen {
            self.query.clear();
            self.go_to(spot);
        }
    }
}

/// Lists what a search found. Returns the one that was clicked.
fn list(ui: &mut Ui, results: &[Spot], query: &str) -> Option<Spot> {
    if results.is_empty() {
        widgets::empty_state(
            ui,
            Icon::SearchX,
            "The manual has no such words",
            "Try fewer, or others.",
            |_| {},
        );
        return None;
    }
    let (first, mut chosen) =
        (query.split_whitespace().next().unwrap_or_default().to_ascii_lowercase(), None);
    ui.spacing_mut().item_spacing.y = 0.0;
    ScrollArea::vertical().id_salt(query).auto_shrink(false).show_rows(
        ui,
        RESULT,
        results.len(),
        |ui, rows| {
            for &spot in &results[rows] {
                let (trail, text) = (spot.trail(), spot.block().text.replace('\n', " "));
                let row = Row { height: RESULT, ..Row::new("", false) }.show(ui, Sense::click());
                let lines = row.rect.shrink2(vec2(10.0, 5.0));
                // A long block is shown from a little before the word.
                let start = text.to_ascii_lowercase().find(&first).map_or(0, |at| {
                    text[..text.floor_char_boundary(at.saturating_sub(24))].rfind(' ').unwrap_or(0)
                });
                let excerpt = format!("{}{}", if start > 0 { "…" } else { "" }, &text[start..]);
                widgets::paint_text(ui, lines, Align2::LEFT_TOP, &trail, theme::bold(12.5), theme::accent());
                widgets::paint_text(ui, lines, Align2::LEFT_BOTTOM, &excerpt, theme::body(), theme::text());
                chosen =
                    chosen.or(row.accessible_name(format!("Found in {trail}")).clicked().then_some(spot));
            }
        },
    );
    chosen
}
