//! A gettext catalogue as a grid: a row for each entry, or for each of its plural forms.

use eframe::egui::{self, Align2, ScrollArea, Ui, vec2};
use lucide_icons::Icon;
use tickloft_project::strings::gettext::{self, Catalogue, Entry, PluralForms};

use super::{NARROWEST, Strings};
use crate::ui::theme::{self, GAP, ROW};
use crate::ui::widgets;

/// The room that the buttons at the end of a row take.
const BUTTONS: f32 = 2.0 * ROW + 4.0 * GAP;

impl Strings {
    /// Returns the name of the edit, if it made one.
    pub(super) fn catalogue_bar(&mut self, ui: &mut Ui, catalogue: &mut Catalogue) -> Option<&'static str> {
        let is_added = widgets::button(ui, Icon::Plus, "Add row").clicked();
        if is_added {
            let taken = Vec::from_iter(catalogue.keys());
            let mut keys = (taken.len() + 1..).map(|number| format!("text_{number}"));
            catalogue.add(&keys.find(|key| !taken.contains(key)).unwrap_or_default());
            (self.added, self.query) = (true, String::new());
        }
        widgets::search(ui, &mut self.query, "Search texts");
        is_added.then_some("Add row")
    }

    pub(super) fn catalogue_grid(
        &mut self,
        ui: &mut Ui,
        path: &str,
        catalogue: &mut Catalogue,
    ) -> Option<&'static str> {
        let (rule, is_template) = (catalogue.plural_forms().ok().flatten(), gettext::is_template(path));
        let language = catalogue.language(path).unwrap_or("Translation".into());
        let is_found = |entry: &Entry| {
            self.query.is_empty()
                || widgets::matches(&(entry.key() + " " + &entry.message.texts.join(" ")), &self.query)
        };
        let entries =
            catalogue.entries.iter().enumerate().filter(|(_, entry)| !entry.is_header() && is_found(entry));
        let forms = |entry: &Entry| if is_template { 1 } else { entry.message.texts.len() };
        let shown =
            Vec::from_iter(entries.flat_map(|(at, entry)| (0..forms(entry)).map(move |form| (at, form))));
        let titles: &[&str] = if is_template { &["key", "notes"] } else { &["key", &language, "notes"] };
        let width = ((ui.available_width() - BUTTONS) / titles.len() as f32 - 2.0).max(NARROWEST);
        let (mut label, mut removed) = (None, None);
        ui.spacing_mut().item_spacing = vec2(2.0, 2.0);
        ScrollArea::horizontal().auto_shrink(false).show(ui, |ui| {
            ui.horizontal(|ui| {
                for title in titles {
                    let cell = ui.allocate_space(vec2(width, 26.0)).1.shrink2(vec2(GAP, 0.0));
                    widgets::paint_text(
                        ui,
                        cell,
                        Align2::LEFT_CENTER,
                        title,
                        theme::bold(12.5),
                        theme::strong(),
                    );
                }
            });
            self.list(ui, shown.len()).show_rows(ui, ROW, shown.len(), |ui, rows| {
                for &(at, form) in &shown[rows] {
                    let entry = &mut catalogue.entries[at];
                    let numbers = entry.message.plural_id.as_ref().map(|_| numbers_of(rule.as_ref(), form));
                    ui.horizontal(|ui| {
                        if form == 0 {
                            self.entry_key(ui, at, entry, width);
                        } else {
                            weak(ui, "", width);
                        }
                        if !is_template && text(ui, (at, form), entry, &language, width) {
                            label = Some("Change text");
                        }
                        let notes = entry.notes().filter(|_| form == 0);
                        weak(
                            ui,
                            &Vec::from_iter(numbers.as_deref().into_iter().chain(notes)).join(" · "),
                            width,
                        );
                        if form > 0 {
                            return;
                        }
                        let name = format!("Row {at} needs work, and is not shown");
                        if !is_template && widgets::tool(ui, Icon::Flag, &name, entry.is_fuzzy()).clicked() {
                            entry.set_fuzzy(!entry.is_fuzzy());
                            label = Some("Mark text");
                        }
                        if widgets::icon_button(ui, Icon::Trash2, &format!("Remove row {at}")).clicked() {
                            removed = Some(at);
                        }
                    });
                }
            });
        });
        removed.map(|at| catalogue.remove(at)).map(|()| "Remove texts").or(label)
    }

    fn entry_key(&mut self, ui: &mut Ui, at: usize, entry: &Entry, width: f32) {
        let field = |ui: &mut Ui, text: &mut String| {
            let field = cell(text, (at, usize::MAX)).text_color(theme::accent());
            ui.add_sized([width, ROW], field).accessible_name(format!("key {at}"))
        };
        // An entry cannot be left with no key, so the only change is a rename, which every table takes part in.
        self.key(ui, at, &mut entry.key(), field);
    }
}

fn cell(text: &mut String, place: (usize, usize)) -> egui::TextEdit<'_> {
    egui::TextEdit::singleline(text)
        .id(egui::Id::unique(("entry", place)))
        .margin(egui::Margin::symmetric(6, 3))
}

fn weak(ui: &mut Ui, text: &str, width: f32) {
    let cell = ui.allocate_space(vec2(width, ROW)).1.shrink2(vec2(GAP, 0.0));
    let font = egui::TextStyle::Body.resolve(ui.style());
    widgets::paint_text(ui, cell, Align2::LEFT_CENTER, text, font, theme::weak());
}

/// Says whether it changed. A line break is written `\n`, as in a CSV table. Mending a fuzzy text approves it.
fn text(ui: &mut Ui, (at, form): (usize, usize), entry: &mut Entry, language: &str, width: f32) -> bool {
    let mut text = entry.message.texts[form].replace('\n', "\\n");
    let field = cell(&mut text, (at, form))
        .hint_text("Missing")
        .text_color_opt(entry.is_fuzzy().then_some(theme::warning()));
    let name = if form == 0 { format!("{language} {at}") } else { format!("{language} {at}, form {form}") };
    let changed = ui.add_sized([width, ROW], field).accessible_name(&name).changed();
    if changed {
        entry.message.texts[form] = text.replace("\\n", "\n");
        if entry.is_fuzzy() {
            entry.set_fuzzy(false);
        }
    }
    changed
}

/// Such as "For 2, 3, 4…".
fn numbers_of(rule: Option<&PluralForms>, form: usize) -> String {
    let Some(rule) = rule else { return format!("Plural form {form}") };
    let numbers = (0..200).chain([1_000_000]).filter(|&number| rule.form_of(number) == form);
    match Vec::from_iter(numbers.take(4).map(|number| number.to_string())).as_slice() {
        [] => "For fractions".to_owned(),
        [first @ .., _] if first.len() == 3 => format!("For {}…", first.join(", ")),
        all => format!("For {}", all.join(", ")),
    }
}
