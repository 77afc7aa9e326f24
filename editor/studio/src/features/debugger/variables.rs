//! Lists of values, each with its question mark, and with parts that unfold.

use eframe::egui::{Align2, CollapsingHeader, FontId, Role, Sense, Ui, WidgetInfo, pos2, vec2};
use lucide_icons::Icon;
use tickloft_debugger::{Focus, Row, Subject};

use crate::context::debugging::Question;
use crate::ui::debugging::{self, MARK_WIDTH};
use crate::ui::theme::{self, ROW};
use crate::ui::widgets;

const INDENT: f32 = 12.0;

/// What the user has done to a row.
pub enum Action {
    Ask(Question, Subject),
    Fold(String),
    /// By its place among the watches.
    Unwatch(usize),
}

/// A part of the panel that can be folded away.
pub fn section(ui: &mut Ui, id: &str, title: &str, contents: impl FnOnce(&mut Ui)) {
    ui.add_space(4.0);
    CollapsingHeader::new(widgets::bold(title)).id_salt(id).default_open(true).show_unindented(ui, contents);
}

/// With `are_watches`, each outermost row can be removed.
pub fn list(ui: &mut Ui, rows: &[Row], focus: &Focus, are_watches: bool) -> Option<Action> {
    let (mut action, mut outermost) = (None, 0);
    for row in rows {
        let watch = (are_watches && row.depth == 0).then_some(outermost);
        outermost += usize::from(row.depth == 0);
        action = show(ui, row, focus, watch).or(action);
        if row.left_out > 0 {
            ui.weak(format!("{} more are not listed. Watch one by its index.", row.left_out));
        }
    }
    action
}

fn show(ui: &mut Ui, row: &Row, focus: &Focus, watch: Option<usize>) -> Option<Action> {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::click());
    let (text, color) = match &row.value {
        Ok(value) => (value.as_str(), theme::text()),
        Err(why) => (why.as_str(), theme::weak()),
    };
    let whole = || format!("{} = {text}", row.subject.label);
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, whole()));
    let buttons = MARK_WIDTH + if watch.is_some() { ROW } else { 0.0 };
    if ui.is_rect_visible(rect) {
        if response.contains_pointer() {
            ui.painter().rect_filled(rect, theme::RADIUS, theme::control());
        }
        let left = rect.left() + INDENT * row.depth as f32;
        if let Some(fold) = &row.fold {
            let glyph = if focus.unfolded.contains(fold) { Icon::ChevronDown } else { Icon::ChevronRight };
            widgets::paint_icon(ui, pos2(left + 8.0, rect.center().y), glyph, theme::weak());
        }
        let mut room = rect.with_min_x(left + 18.0).with_max_x(rect.right() - buttons - 2.0);
        let for_name = room.with_max_x(room.left() + 0.65 * room.width());
        let width =
            widgets::paint_text(ui, for_name, Align2::LEFT_CENTER, &row.name, theme::body(), theme::weak());
        room.min.x = (room.left() + width + theme::GAP).max(rect.left() + 0.4 * rect.width());
        widgets::paint_text(ui, room, Align2::LEFT_CENTER, text, FontId::monospace(12.0), color);
    }
    let question = debugging::ask(ui, &response, &row.subject.label, row.can_plot);
    let removed = watch.filter(|_| {
        let at = rect.with_min_x(rect.right() - buttons - 2.0).with_max_x(rect.right() - MARK_WIDTH);
        let name = format!("Stop watching {}", row.name);
        widgets::within(ui, at, |ui| widgets::icon_button(ui, Icon::X, &name)).clicked()
    });
    let folded = row.fold.clone().filter(|_| response.clicked());
    response.on_hover_ui(|ui| _ = ui.label(whole()));
    let asked = question.map(|question| Action::Ask(question, row.subject.clone()));
    asked.or(removed.map(Action::Unwatch)).or(folded.map(Action::Fold))
}
