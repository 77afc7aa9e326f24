//! One line of a tree: its fold, icon and name, its eye and padlock, and where a drop on it would go.

use eframe::egui::{Color32, DragAndDrop, Rect, Response, Sense, Stroke, StrokeKind, Ui, vec2};
use lucide_icons::Icon;

use super::theme::{self, ROW};
use super::widgets::{self, Row};
use crate::context::viewport::marks::{self, Marks, SceneItem};

const INDENT: f32 = 13.0;
const FOLD: f32 = 14.0;
/// How near a list's edge a drag scrolls it, in points.
const EDGE: f32 = 18.0;

/// The drag-and-drop payload for the selection.
pub struct Moving;

#[derive(Clone, Copy, PartialEq)]
pub enum Drop {
    Before,
    Inside,
    After,
}

pub struct TreeRow<'a> {
    pub text: &'a str,
    pub detail: &'a str,
    pub look: (Icon, Color32),
    pub depth: u8,
    pub selected: bool,
    /// `None` if it has no children.
    pub folded: Option<bool>,
}

impl<'a> TreeRow<'a> {
    pub fn new(text: &'a str, glyph: Icon, depth: u8, selected: bool) -> Self {
        Self { text, detail: "", look: (glyph, theme::weak()), depth, selected, folded: None }
    }

    /// Where its text begins.
    pub fn lead(&self) -> f32 {
        f32::from(self.depth) * INDENT + FOLD + ROW
    }

    /// Draws the row. Also returns whether its fold arrow was clicked.
    pub fn show(&self, ui: &mut Ui, marked: Option<(&mut Marks, SceneItem)>) -> (Response, bool) {
        let (hidden, locked) = marked
            .as_ref()
            .map_or((false, false), |(it, thing)| (it.hidden.contains(thing), it.locked.contains(thing)));
        let place = Rect::from_min_size(ui.cursor().min, vec2(ui.available_width(), ROW));
        let hovered = ui.rect_contains_pointer(place) && !DragAndDrop::has_any_payload(ui.ctx());
        let buttons = marked.filter(|_| hovered || hidden || locked);
        let margins = (self.lead(), if buttons.is_some() { 2.0 * ROW + 6.0 } else { theme::GAP });
        let opacity = ui.opacity();
        ui.multiply_opacity(if hidden { 0.55 } else { 1.0 });
        let row = Row { detail: self.detail, margins, ..Row::new(self.text, self.selected) };
        let response = row.show(ui, Sense::CLICK | Sense::DRAG);
        let (rect, (glyph, color)) = (response.rect, self.look);
        widgets::paint_icon(ui, rect.left_center() + vec2(self.lead() - 12.0, 0.0), glyph, color);
        ui.set_opacity(opacity);

        if let Some((marks, thing)) = buttons {
            let toggles = [
                (&mut marks.locked, locked, [(Icon::LockOpen, "Lock"), (Icon::Lock, "Unlock")]),
                (&mut marks.hidden, hidden, [(Icon::Eye, "Hide"), (Icon::EyeOff, "Show")]),
            ];
            for (column, (marked, on, looks)) in
                toggles.into_iter().enumerate().filter(|(_, it)| hovered || it.1)
            {
                let (glyph, verb) = looks[usize::from(on)];
                let at = rect.with_min_x(rect.right() - 6.0 - ROW * (2 - column) as f32);
                if small_button(
                    ui,
                    &response,
                    at.with_max_x(at.left() + ROW),
                    glyph,
                    &format!("{verb} {}", self.text),
                    on,
                ) {
                    marks::toggle(marked, vec![thing.clone()]);
                    ui.ctx().request_repaint();
                }
            }
        }
        let turned = self.folded.is_some_and(|folded| {
            let (glyph, verb) =
                if folded { (Icon::ChevronRight, "Unfold") } else { (Icon::ChevronDown, "Fold") };
            let at = Rect::from_min_size(
                rect.min + vec2(f32::from(self.depth) * INDENT, 0.0),
                vec2(FOLD + 2.0, ROW),
            );
            small_button(ui, &response, at, glyph, &format!("{verb} {}", self.text), false)
        });
        (response, turned)
    }
}

fn small_button(ui: &Ui, row: &Response, rect: Rect, glyph: Icon, name: &str, on: bool) -> bool {
    let response = ui.interact(rect, row.id.with(rect.left() as i32), Sense::CLICK);
    response.widget_info(|| eframe::egui::WidgetInfo::labeled(eframe::egui::Role::Button, true, name));
    let color = if response.hovered() || on { theme::strong() } else { theme::weak() };
    widgets::paint_icon(ui, rect.center(), glyph, color);
    response.on_hover_text(name).clicked()
}

/// Takes a dropped payload only if it is a `T`. egui's own method throws away a payload of any other type.
pub fn released<T: Send + Sync + 'static>(response: &Response) -> Option<std::sync::Arc<T>> {
    response.dnd_hover_payload::<T>().and_then(|_| response.dnd_release_payload())
}

/// Where in a row the selection is being held, if it is. Without `between`, that is always inside.
pub fn held_over(ui: &Ui, row: &Response, between: bool) -> Option<Drop> {
    row.dnd_hover_payload::<Moving>()?;
    match (ui.input(|input| input.pointer.interact_pos())?.y - row.rect.top()) / row.rect.height() {
        ..0.28 if between => Some(Drop::Before),
        0.72.. if between => Some(Drop::After),
        _ => Some(Drop::Inside),
    }
}

/// Draws the drop indicator, and returns whether the selection was dropped.
pub fn offer(ui: &Ui, row: &Response, drop: Drop, lead: f32) -> bool {
    let (rect, stroke) = (row.rect, Stroke::new(1.5, theme::accent()));
    let span = rect.left() + lead - ROW..=rect.right();
    match drop {
        Drop::Before => ui.painter().hline(span, rect.top() + 1.0, stroke),
        Drop::After => ui.painter().hline(span, rect.bottom() - 1.0, stroke),
        Drop::Inside => ui.painter().rect_stroke(rect, theme::RADIUS, stroke, StrokeKind::Inside),
    };
    row.dnd_release_payload::<Moving>().is_some()
}

/// Scrolls a list while the selection is held near its top or bottom.
pub fn scroll_near_edges(ui: &Ui) {
    let (window, pointer) = (ui.clip_rect(), ui.input(|input| input.pointer.latest_pos()));
    let held =
        |at: &_| DragAndDrop::has_payload_of_type::<Moving>(ui.ctx()) && window.expand(EDGE).contains(*at);
    if let Some(at) = pointer.filter(held) {
        let past = (window.top() + EDGE - at.y).max(0.0) - (at.y - window.bottom() + EDGE).max(0.0);
        if past != 0.0 {
            ui.scroll_with_delta_animation(
                vec2(0.0, past * 0.5),
                eframe::egui::style::ScrollAnimation::none(),
            );
            ui.ctx().request_repaint();
        }
    }
}

/// The room below a list's rows, which a click or a drop can land on too.
pub fn blank(ui: &Ui, name: &str) -> Response {
    let response = ui.interact(ui.available_rect_before_wrap(), ui.make_persistent_id(name), Sense::CLICK);
    response.widget_info(|| eframe::egui::WidgetInfo::labeled(eframe::egui::Role::Tree, true, name));
    response
}
