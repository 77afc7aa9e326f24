//! The Search panel: text that is found and replaced across the project, or the uses of a name.

use std::collections::BTreeSet;
use std::time::Duration;

use eframe::egui::{self, Ui};
use lucide_icons::Icon;
use tickloft_project::services::{self, Found, Query, Search};

use super::results::{self, LeftOut};
use crate::context::Context;
use crate::context::log::Level;
use crate::ui::{dialog, widgets};
use crate::wording::count;

/// The seconds that the query and the project must stand still for before they are searched again.
const PAUSE: f64 = 0.2;

#[derive(Default)]
pub struct SearchPanel {
    query: Query,
    replacement: String,
    wants_focus: bool,
    /// The name whose uses are listed in place of matches.
    uses_of: Option<String>,
    found: Vec<Found>,
    left_out: LeftOut,
    /// The query and the revision that `found` is of.
    searched: (Query, u64),
    /// Those of the last frame, and the time since which they have stood.
    latest: ((Query, u64), f64),
    /// What is wrong with the pattern, or why nothing was replaced.
    refusal: Option<String>,
}

impl SearchPanel {
    /// Takes the keyboard, and `words` as the query.
    pub fn start(&mut self, words: Option<&str>) {
        words.into_iter().for_each(|words| words.clone_into(&mut self.query.text));
        (self.wants_focus, self.uses_of, self.searched) = (true, None, Default::default());
        (self.found, self.left_out) = Default::default();
    }

    pub fn list_uses(&mut self, cx: &Context, path: &str, offset: usize) -> Result<(), String> {
        let found = services::uses(cx.history.project(), path, offset);
        let first = found.first().ok_or("There is no name at the cursor.")?;
        self.uses_of = Some(first.excerpt[first.marked.clone()].to_owned());
        (self.found, self.refusal, self.left_out) = (found, None, LeftOut::new());
        self.searched = (self.query.clone(), cx.history.revision());
        Ok(())
    }

    fn refresh(&mut self, cx: &Context) {
        let project = cx.history.project();
        (self.searched, self.refusal) = ((self.query.clone(), cx.history.revision()), None);
        self.left_out.clear();
        self.found = match (&self.uses_of, Search::new(&self.query)) {
            (Some(_), _) => return self.refresh_uses(cx),
            _ if self.query.text.is_empty() => Vec::new(),
            (None, Ok(search)) => search.find(project),
            (None, Err(why)) => {
                self.refusal = Some(why);
                Vec::new()
            }
        };
    }

    /// A use that the edits have not moved leads to the others, also once it has been renamed.
    fn refresh_uses(&mut self, cx: &Context) {
        let mut firsts = self.found.chunk_by(|a, b| a.file == b.file).map(|of_file| &of_file[0]);
        let stands = |it: &&Found| {
            let (before, text) =
                (it.excerpt[..it.marked.start].trim_start_matches('…'), cx.history.project().text(&it.file));
            !before.is_empty()
                && text.is_some_and(|text| {
                    text.get(..it.span.start).is_some_and(|above| above.ends_with(before))
                })
        };
        let place = firsts.find(stands).map(|it| (it.file.clone(), it.span.start));
        if place.is_none_or(|(file, offset)| self.list_uses(cx, &file, offset).is_err()) {
            self.refusal =
                Some("Edits have moved these places. Find the uses again to bring them up to date.".into());
        }
    }

    /// Returns the place that was clicked.
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context) -> Option<Found> {
        egui::Frame::new().inner_margin(4).show(ui, |ui| {
            match self.uses_of.clone() {
                Some(name) => self.uses_bar(ui, &name),
                None => self.search_bar(ui, cx),
            }
            self.refusal.iter().for_each(|why| dialog::error(ui, why));
        });
        let (now, time) = ((self.query.clone(), cx.history.revision()), ui.input(|input| input.time));
        if self.latest.0 != now {
            self.latest = (now.clone(), time);
        }
        if self.searched != now {
            ui.ctx().request_repaint_after(Duration::from_secs_f64(PAUSE / 4.0));
            if time - self.latest.1 >= PAUSE {
                self.refresh(cx);
            }
        }
        if self.uses_of.is_none() && self.query.text.is_empty() {
            let advice =
                "It looks through scripts, materials, RON files and tables, with your unsaved edits.";
            widgets::empty_state(ui, Icon::TextSearch, "Search the project", advice, |_| {});
            return None;
        }
        results::show(ui, &self.found, self.uses_of.is_none().then_some(&mut self.left_out)).cloned()
    }

    fn tally(&self, one: &str, many: &str) -> String {
        let files = count(self.found.chunk_by(|a, b| a.file == b.file).count(), "file", "files");
        match self.found.len() {
            0 => format!("No {many}"),
            Search::MOST => format!("The first {} {many}", Search::MOST),
            found => format!("{} in {files}", count(found, one, many)),
        }
    }

    fn uses_bar(&mut self, ui: &mut Ui, name: &str) {
        ui.horizontal(|ui| {
            ui.label(widgets::bold(format!("Uses of {name}")));
            ui.weak(self.tally("place", "places"));
            if widgets::from_right(ui, |ui| widgets::button(ui, Icon::Search, "Search for text")).clicked() {
                self.start(None);
            }
        });
    }

    fn search_bar(&mut self, ui: &mut Ui, cx: &mut Context) {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            let width = ((ui.available_width() - 330.0) / 2.0).clamp(60.0, 260.0);
            let field = widgets::text_field(ui, &mut self.query.text, "Find in the project", "Find", width);
            if std::mem::take(&mut self.wants_focus) || widgets::entered(&field) {
                field.request_focus();
                widgets::select_all(&field, &self.query.text);
            }
            for (glyph, name, is_on) in [
                (Icon::CaseSensitive, "Match case", &mut self.query.matches_case),
                (Icon::WholeWord, "Whole words", &mut self.query.whole_words),
                (
                    Icon::Regex,
                    "Regular expression, whose groups a replacement has as $1",
                    &mut self.query.is_pattern,
                ),
            ] {
                *is_on ^= widgets::tool(ui, glyph, name, *is_on).on_hover_text(name).clicked();
            }
            widgets::text_field(
                ui,
                &mut self.replacement,
                "Replace in the project with",
                "Replace with",
                width,
            );
            let ticked = self.found.len() - self.left_out.len();
            let is_current = self.searched == (self.query.clone(), cx.history.revision());
            if ui.add_enabled(ticked > 0 && is_current, egui::Button::new("Replace ticked")).clicked() {
                self.refusal = self.replace(cx, ticked).err();
            }
            if is_current && !self.query.text.is_empty() {
                ui.weak(self.tally("match", "matches"));
            }
        });
    }

    /// All of it is one step of undo.
    fn replace(&self, cx: &mut Context, ticked: usize) -> Result<(), String> {
        let places = self.found.iter().enumerate().filter(|(at, _)| !self.left_out.contains(at));
        let wanted = BTreeSet::from_iter(places.map(|(_, place)| (place.file.as_str(), place.span.start)));
        let is_wanted = |file: &str, start: usize| wanted.contains(&(file, start));
        let (replaced, done) =
            Search::new(&self.query)?.replace(cx.history.project(), &self.replacement, is_wanted)?;
        cx.replace_doc(&format!("Replace {} with {}", self.query.text, self.replacement), replaced);
        let rest = match ticked - done.min(ticked) {
            0 => String::new(),
            left => {
                format!(" {left} more would change nothing but comments or spacing in RON files, and stay.")
            }
        };
        cx.log.announce(Level::Info, format!("Replaced {}.{rest}", count(done, "match", "matches")));
        Ok(())
    }
}
