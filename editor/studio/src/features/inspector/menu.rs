//! The list that drops from a control, which can be searched and shows pictures.

use eframe::egui::{Align2, Color32, Popup, PopupCloseBehavior, Rect, Response, ScrollArea, Sense, Ui, vec2};
use lucide_icons::Icon;
use tickloft_shared::ids::RefKind;

use super::form::Form;
use crate::ui::theme::{self, ROW};
use crate::ui::widgets::{self, Row};

/// A shorter menu has no search field.
const SHORT_MENU: usize = 8;

/// One line of a menu.
#[derive(Default)]
pub struct Entry {
    pub name: String,
    pub about: &'static str,
    pub selected: bool,
    pub icon: Option<Icon>,
    /// The heading that it is listed under, which a search matches too.
    pub group: &'static str,
}

impl Form<'_> {
    /// Opens below `button`, and returns the name that was chosen. Tags and signals can also be made up.
    pub fn menu(
        &self,
        button: &Response,
        kind: Option<RefKind>,
        stays_open: bool,
        entries: impl FnOnce() -> Vec<Entry>,
    ) -> Option<String> {
        let popup = Popup::menu(button).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        let shown = popup.show(|ui| {
            let (mut entries, id) = (entries(), button.id.with("query"));
            let width = if entries.iter().any(|entry| !entry.about.is_empty()) { 340.0 } else { 220.0 };
            ui.set_width(button.rect.width().max(width));
            let open_ended = matches!(kind, Some(RefKind::Tag | RefKind::Signal));
            let mut query: String =
                ui.data(|data| data.get_temp(id)).filter(|_| !button.clicked()).unwrap_or_default();
            let mut entered = false;
            if open_ended || entries.len() > SHORT_MENU {
                let field = widgets::search(
                    ui,
                    &mut query,
                    if open_ended { "Search, or type a new name" } else { "Search" },
                );
                entered = widgets::entered(&field);
                if ui.memory(|memory| memory.focused().is_none()) {
                    field.request_focus();
                }
            } else if let Some(kind) = kind.filter(|_| entries.iter().all(|entry| entry.name.is_empty())) {
                ui.weak(format!("The project has no {} yet.", kind.noun()));
            }
            let typed = query.trim();
            // The list keeps its height while it is searched, so the menu stays where it is.
            let height = ((entries.len() + usize::from(open_ended)) as f32 * ROW).min(13.0 * ROW);
            entries.retain(|entry| widgets::matches(&format!("{} {}", entry.name, entry.group), typed));
            if !typed.is_empty() {
                entries.sort_by_key(|it| {
                    (!it.name.eq_ignore_ascii_case(typed), !widgets::matches(&it.name, typed))
                });
            }
            if open_ended && !typed.is_empty() && entries.iter().all(|entry| entry.name != typed) {
                entries.push(Entry { name: typed.into(), about: "New", ..Entry::default() });
            }
            let mut chosen =
                entries.first().filter(|_| entered && !typed.is_empty()).map(|entry| entry.name.clone());
            ui.spacing_mut().item_spacing.y = 0.0;
            let list =
                ScrollArea::vertical().min_scrolled_height(height).max_height(height).auto_shrink(false);
            // A group's first entry is listed twice, and stands for its heading the first time.
            let groups = entries.chunk_by(|a, b| a.group == b.group);
            let lines: Vec<_> = groups
                .flat_map(|group| {
                    let heading = group.first().filter(|first| typed.is_empty() && !first.group.is_empty());
                    heading
                        .map(|first| (first, true))
                        .into_iter()
                        .chain(group.iter().map(|entry| (entry, false)))
                })
                .collect();
            list.show_rows(ui, ROW, lines.len(), |ui, rows| {
                for &(entry, is_heading) in &lines[rows] {
                    if is_heading {
                        let (rect, _) =
                            ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::hover());
                        widgets::paint_text(
                            ui,
                            rect.shrink(3.0),
                            Align2::LEFT_BOTTOM,
                            entry.group,
                            theme::bold(11.0),
                            theme::weak(),
                        );
                    } else if self.entry(ui, entry, kind, stays_open).clicked() {
                        chosen = Some(entry.name.clone());
                    }
                }
            });
            if chosen.is_some() {
                query.clear();
                if !stays_open {
                    ui.close();
                }
            }
            ui.data_mut(|data| data.insert_temp(id, query));
            chosen
        });
        shown?.inner
    }

    fn entry(&self, ui: &mut Ui, entry: &Entry, kind: Option<RefKind>, ticked: bool) -> Response {
        let text = if entry.name.is_empty() { "None" } else { &entry.name };
        let pictured = matches!(kind, Some(RefKind::Frame | RefKind::Prefab));
        let margins =
            (if ticked || pictured || entry.icon.is_some() { ROW + 4.0 } else { theme::GAP }, theme::GAP);
        let row = Row { detail: entry.about.trim(), margins, ..Row::new(text, entry.selected) }
            .show(ui, Sense::click());
        let lead = Rect::from_center_size(row.rect.left_center() + vec2(12.0, 0.0), vec2(18.0, 18.0));
        if ticked && entry.selected {
            widgets::paint_icon(ui, lead.center(), Icon::Check, theme::strong());
        } else if let Some(glyph) = entry.icon {
            widgets::paint_icon(ui, lead.center(), glyph, theme::accent());
        } else if let Some(pictures) = self.cx.baking.pictures.as_ref().filter(|_| pictured) {
            let frame = pictures.frames.get(&entry.name).map(|&frame| (frame, Color32::WHITE));
            let picture = if kind == Some(RefKind::Frame) { frame } else { pictures.of_prefab(&entry.name) };
            picture.inspect(|&(frame, tint)| pictures.paint(ui.painter(), lead, frame, tint));
        }
        if entry.about.is_empty() { row } else { row.on_hover_text(entry.about.trim()) }
    }
}
