//! The debugger's controls that other panels have too: the question mark of a value, and a breakpoint's condition.

use eframe::egui::{Rect, Response, Role, Sense, Ui, WidgetInfo, vec2};
use lucide_icons::Icon;

use super::{theme, widgets};
use crate::context::debugging::{Debugging, Question};
use crate::wording;

/// How much of the right end of a row the question mark takes.
pub const MARK_WIDTH: f32 = 28.0;
/// How much of that it leaves to a scroll bar, which floats over the rows.
const CLEARANCE: f32 = 10.0;

/// Puts a question mark at the right end of a value's row. A right click on it, or on the row, offers more.
pub fn ask(ui: &Ui, row: &Response, name: &str, can_plot: bool) -> Option<Question> {
    let corner = row.rect.right_bottom();
    let rect = Rect::from_min_max(corner - vec2(MARK_WIDTH, theme::ROW), corner - vec2(CLEARANCE, 0.0));
    let mark = ui.interact(rect, row.id.with("why"), Sense::click());
    mark.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Why {name}")));
    let is_lit = mark.hovered() || mark.has_focus();
    if ui.is_rect_visible(rect) {
        let color = if is_lit || row.contains_pointer() {
            theme::accent()
        } else {
            theme::weak().gamma_multiply(0.6)
        };
        widgets::paint_icon(ui, rect.center(), Icon::CircleQuestionMark, color);
    }
    let mut asked = mark.clicked().then_some(Question::Why);
    for response in [&mark, row] {
        response.context_menu(|ui| {
            let items = [
                (Icon::CircleQuestionMark, "Why is this so?", Question::Why),
                (Icon::ChartLine, "Plot over the run", Question::Plot),
                (Icon::Eye, "Watch", Question::Watch),
            ];
            for (glyph, text, question) in
                items.into_iter().filter(|item| can_plot || item.2 != Question::Plot)
            {
                asked = widgets::menu_button(ui, glyph, text).then_some(question).or(asked);
            }
        });
    }
    mark.on_hover_text("Why is this so? Right-click to plot or watch it");
    asked
}

/// The field for the condition of one of the breakpoints, with what is wrong with it.
pub fn condition(ui: &mut Ui, debugging: &mut Debugging, index: usize, width: f32) -> Response {
    let marker = &mut debugging.breakpoints[index];
    let name = format!("Condition at {}", marker.breakpoint.place);
    let field = widgets::text_field(ui, &mut marker.breakpoint.condition, &name, "Stop only if…", width);
    debugging.is_typing |= field.has_focus();
    if let Some(mistake) = marker.mistake().filter(|_| !field.has_focus()) {
        widgets::message(ui, Icon::CircleX, theme::error(), &wording::capitalised(&mistake));
    }
    field
}
