//! The debugger's part of the gutter: breakpoints, and the line at which it stands.

use eframe::egui::{
    CursorIcon, Id, Popup, PopupCloseBehavior, Rect, Role, Sense, Stroke, Ui, WidgetInfo, pos2,
};
use lucide_icons::Icon;
use tickloft_debugger::Place;

use super::page::{GUTTER, Page};
use crate::context::Context;
use crate::ui::{debugging, theme, widgets};

const RADIUS: f32 = 4.5;

/// A click sets or removes a breakpoint, and a right click gives it a condition.
pub fn gutter(ui: &Ui, cx: &mut Context, file: &str, page: &Page) {
    let (clip, cursor) = (ui.clip_rect(), page.buffer.place(page.buffer.selection.end).0);
    cx.debugging.cursor = Some(Place { file: file.to_owned(), line: cursor });
    let id = Id::unique(("breakpoints", file));
    for (line, row) in (1..).zip(&page.galley.rows) {
        let rows = row.rect().translate(page.origin.to_vec2()).y_range();
        if !rows.intersects(clip.y_range()) {
            continue;
        }
        let place = Place { file: file.to_owned(), line };
        let rect = Rect::from_x_y_ranges(clip.left()..=clip.left() + GUTTER - 6.0, rows);
        // It takes no focus, so that the keyboard stays in the text.
        let response =
            ui.interact(rect, id.with(line), Sense::CLICK).on_hover_cursor(CursorIcon::PointingHand);
        let index = cx.debugging.marker_at(&place);
        response.widget_info(|| {
            WidgetInfo::selected(Role::Button, true, index.is_some(), format!("Breakpoint at line {line}"))
        });
        let center = pos2(clip.left() + 9.0, rows.center());
        match index.map(|index| &cx.debugging.breakpoints[index]) {
            Some(marker) => {
                let is_plain = marker.breakpoint.condition.trim().is_empty();
                let color = if is_plain { theme::error() } else { theme::warning() };
                let fill =
                    if marker.is_enabled && marker.mistake().is_none() { color } else { theme::panel() };
                ui.painter().circle(center, RADIUS, fill, Stroke::new(1.5, color));
            }
            None if response.hovered() => {
                _ = ui.painter().circle_filled(center, RADIUS, theme::error().gamma_multiply(0.4))
            }
            None => {}
        }
        if cx.debugging.line.as_ref() == Some(&place) {
            ui.painter().rect_filled(
                Rect::from_x_y_ranges(clip.x_range(), rows),
                0,
                theme::warning().gamma_multiply(0.16),
            );
            widgets::paint_icon(ui, pos2(rect.right(), rows.center()), Icon::ChevronRight, theme::warning());
        }
        // A new breakpoint may slip to a later line, so its menu remembers which one is meant.
        if response.secondary_clicked() {
            let meant = index.unwrap_or_else(|| cx.add_breakpoint(place));
            ui.data_mut(|data| data.insert_temp(id, meant));
        } else if response.clicked() {
            cx.toggle_breakpoint(place);
        }
        Popup::context_menu(&response).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
            let meant = ui.data(|data| data.get_temp::<usize>(id));
            match meant.filter(|&index| index < cx.debugging.breakpoints.len()) {
                Some(index) => menu(ui, cx, index, response.secondary_clicked()),
                None => ui.close(),
            }
        });
    }
}

fn menu(ui: &mut Ui, cx: &mut Context, index: usize, has_opened: bool) {
    const WIDTH: f32 = 260.0;
    ui.set_max_width(WIDTH);
    let field = debugging::condition(ui, &mut cx.debugging, index, WIDTH);
    if widgets::entered(&field) && cx.debugging.breakpoints[index].mistake().is_none() {
        ui.close();
    } else if has_opened
        || ui.is_sizing_pass()
        || !field.lost_focus() && ui.memory(|memory| memory.focused().is_none())
    {
        field.request_focus();
    }
    ui.checkbox(&mut cx.debugging.breakpoints[index].is_enabled, "Enabled");
    if widgets::menu_button(ui, Icon::Trash2, "Remove the breakpoint") {
        cx.debugging.breakpoints.remove(index);
        ui.close();
    }
}
