//! The list of words that could come at the cursor.

use eframe::egui::{self, Align2, Id, Key, Modifiers, Rect, Role, Sense, Ui, WidgetInfo, vec2};
use tickloft_project::script::Completions;

use super::language::Language;
use super::typing::Buffer;
use crate::context::Context;
use crate::ui::theme::{self, GAP};
use crate::ui::widgets;

const SHOWN: usize = 8;
const WIDTH: f32 = 400.0;
/// A detail longer than this, in bytes, does not fit beside its word.
const LONG_DETAIL: usize = 50;
const LINE: f32 = 20.0;

pub struct Completion {
    offered: Completions,
    at: usize,
    /// Where the cursor was. Once it moves, the list no longer applies.
    pub cursor: usize,
    /// Whether Enter accepts a completion. Until the user has typed part of a word or moved in the list, it
    /// is a newline.
    engaged: bool,
    clicked: bool,
    /// Where it was drawn.
    pub rect: Rect,
}

impl Completion {
    /// None if there is nothing to add to what has been typed.
    pub fn at_cursor(
        cx: &Context,
        language: Language,
        name: &str,
        buffer: &Buffer,
        asked: bool,
    ) -> Option<Self> {
        let cursor = buffer.selection.end;
        let offered = language.completions(cx, name, &buffer.text, cursor);
        let typed = buffer.text.get(offered.replace.clone())?;
        let is_whole = offered.items.iter().any(|item| item.label == typed);
        let engaged = asked || !typed.is_empty();
        (!offered.items.is_empty() && (asked || !is_whole)).then_some(Self {
            offered,
            at: 0,
            cursor,
            engaged,
            clicked: false,
            rect: Rect::NOTHING,
        })
    }

    /// Handles the keys that move in the list. True once it should close.
    pub fn steer(&mut self, ui: &Ui, buffer: &mut Buffer) -> bool {
        let pressed =
            |key| ui.input_mut(|input| input.modifiers.is_none() && input.consume_key(Modifiers::NONE, key));
        let count = self.offered.items.len();
        for (key, step) in [(Key::ArrowDown, 1), (Key::ArrowUp, count - 1)] {
            if pressed(key) {
                (self.at, self.engaged) = ((self.at + step) % count, true);
            }
        }
        // Letters that came in this frame are not in the buffer yet, and would land after the word.
        let typing = ui.input(|input| input.events.iter().any(|event| matches!(event, egui::Event::Text(_))));
        let accepted =
            self.clicked || (!typing && (pressed(Key::Tab) || (self.engaged && pressed(Key::Enter))));
        if accepted {
            buffer.put(self.offered.replace.clone(), &self.offered.items[self.at].label);
        }
        accepted || pressed(Key::Escape)
    }

    /// `cursor` is where the text's cursor is on the screen.
    pub fn show(&mut self, ui: &Ui, cursor: Rect) {
        let items = &self.offered.items;
        let first = self.at.saturating_sub(SHOWN - 1);
        let below = ui.ctx().content_rect().bottom() - cursor.bottom() > SHOWN as f32 * LINE + 70.0;
        let (pivot, corner) = if below {
            (Align2::LEFT_TOP, cursor.left_bottom())
        } else {
            (Align2::LEFT_BOTTOM, cursor.left_top())
        };
        let area = egui::Area::new(Id::unique("completion")).order(egui::Order::Foreground).fade_in(false);
        let shown = area.pivot(pivot).fixed_pos(corner - vec2(2.0 * GAP, 0.0)).show(ui.ctx(), |ui| {
            widgets::card().inner_margin(3).shadow(ui.visuals().popup_shadow).show(ui, |ui| {
                ui.set_width(WIDTH);
                ui.spacing_mut().item_spacing.y = 0.0;
                for (at, item) in items.iter().enumerate().skip(first).take(SHOWN) {
                    let (rect, row) = ui.allocate_exact_size(vec2(WIDTH, LINE), Sense::CLICK);
                    row.widget_info(|| {
                        WidgetInfo::selected(
                            Role::Button,
                            true,
                            at == self.at,
                            format!("Complete {}", item.label),
                        )
                    });
                    if at == self.at || row.hovered() {
                        ui.painter().rect_filled(
                            rect,
                            theme::RADIUS,
                            if at == self.at { theme::selected() } else { theme::control() },
                        );
                    }
                    let mut room = rect.shrink2(vec2(GAP, 0.0));
                    room.min.x += widgets::paint_text(
                        ui,
                        room,
                        Align2::LEFT_CENTER,
                        &item.label,
                        theme::code(),
                        theme::strong(),
                    ) + 2.0 * GAP;
                    widgets::paint_text(
                        ui,
                        room,
                        Align2::RIGHT_CENTER,
                        &item.detail,
                        theme::small(),
                        theme::weak(),
                    );
                    if row.clicked() {
                        (self.at, self.clicked) = (at, true);
                        ui.ctx().request_repaint();
                    }
                }
                let doc = items[self.at].doc.trim();
                if !doc.is_empty() {
                    ui.separator();
                    if items[self.at].detail.len() > LONG_DETAIL {
                        let signature =
                            egui::RichText::new(&items[self.at].detail).monospace().color(theme::weak());
                        egui::Frame::new()
                            .inner_margin(GAP)
                            .show(ui, |ui| ui.add(egui::Label::new(signature).wrap()));
                    }
                    egui::Frame::new()
                        .inner_margin(GAP)
                        .show(ui, |ui| ui.add(egui::Label::new(widgets::prose(doc, theme::text())).wrap()));
                }
            });
        });
        self.rect = shown.response.rect;
    }
}
