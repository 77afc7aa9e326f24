//! The small controls that every panel shares. Each has a name, for screen readers and for tests.

use eframe::egui::text::{CCursor, CCursorRange, LayoutJob, TextFormat};
use eframe::egui::{
    self, Align, Align2, Button, Color32, FontId, Frame, Layout, Margin, Pos2, Rect, Response, RichText,
    Role, Sense, Stroke, TextEdit, Ui, Vec2, WidgetInfo, pos2, vec2,
};
use lucide_icons::Icon;

use super::theme::{self, GAP, ROW};

pub fn icon(icon: Icon) -> RichText {
    RichText::new(icon.unicode()).font(theme::icons(14.0))
}

pub fn paint_icon(ui: &Ui, center: Pos2, icon: Icon, color: Color32) {
    ui.painter().text(center, Align2::CENTER_CENTER, icon.unicode(), theme::icons(14.0), color);
}

pub fn bold(text: impl Into<String>) -> RichText {
    RichText::new(text).font(theme::bold(12.5)).color(theme::strong())
}

/// A square button with an icon, and no tooltip yet.
pub fn tool(ui: &mut Ui, glyph: Icon, name: &str, on: bool) -> Response {
    let (rect, response) = ui.allocate_exact_size(Vec2::splat(ui.spacing().interact_size.y), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::Button, ui.is_enabled(), on, name));
    let lit = response.hovered() || response.has_focus();
    if on || lit {
        ui.painter().rect_filled(rect, theme::RADIUS, if on { theme::selected() } else { theme::hovered() });
    }
    paint_icon(ui, rect.center(), glyph, if on || lit { theme::strong() } else { theme::text() });
    response
}

pub fn icon_button(ui: &mut Ui, glyph: Icon, name: &str) -> Response {
    tool(ui, glyph, name, false).on_hover_text(name)
}

pub fn button(ui: &mut Ui, glyph: Icon, text: &str) -> Response {
    ui.add(Button::new((icon(glyph), text))).accessible_name(text)
}

/// The button that a dialog or a page is for.
pub fn primary(ui: &mut Ui, text: &str, enabled: bool) -> Response {
    ui.add_enabled(enabled, Button::new(bold(text)).fill(theme::primary()).min_size(vec2(72.0, 0.0)))
}

/// The button for a destructive action.
pub fn danger(ui: &mut Ui, text: &str) -> Response {
    ui.add(Button::new(bold(text)).fill(theme::danger()).min_size(vec2(72.0, 0.0)))
}

/// A line of a menu. True if it was chosen.
pub fn menu_button(ui: &mut Ui, glyph: Icon, text: &str) -> bool {
    ui.add(Button::new((icon(glyph), text)).gap(8.0)).accessible_name(text).clicked()
}

pub fn combo(id: &'static str) -> egui::ComboBox<'static> {
    egui::ComboBox::from_id_salt(id).icon(combo_arrow)
}

pub fn combo_arrow(ui: &Ui, rect: Rect, _: &egui::style::WidgetVisuals, _: bool) {
    paint_icon(ui, rect.center(), Icon::ChevronDown, theme::weak());
}

pub fn text_field(ui: &mut Ui, text: &mut String, name: &str, hint: &str, width: f32) -> Response {
    let field = TextEdit::singleline(text).hint_text(hint.to_owned()).margin(Margin::symmetric(6, 3));
    ui.add_sized([width.max(ROW), ui.spacing().interact_size.y], field.align(Align2::LEFT_CENTER))
        .accessible_name(name)
}

pub fn search(ui: &mut Ui, text: &mut String, name: &str) -> Response {
    text_field(ui, text, name, name, ui.available_width())
}

/// Whether the user has just left a field with Enter.
pub fn entered(field: &Response) -> bool {
    field.lost_focus() && field.ctx.input(|input| input.key_pressed(egui::Key::Enter))
}

/// Selects a field's text, so that typing replaces it.
pub fn select_all(field: &Response, text: &str) {
    let mut state = TextEdit::load_state(&field.ctx, field.id).unwrap_or_default();
    let all = CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count()));
    state.cursor.set_char_range(Some(all));
    state.store(&field.ctx, field.id);
}

/// Whether `text` has every word of `query`, in any case.
pub fn matches(text: &str, query: &str) -> bool {
    query.split_whitespace().all(|word| text.to_lowercase().contains(&word.to_lowercase()))
}

/// One line that is laid out from the right, so that its last control can take what is left.
pub fn from_right<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let size = vec2(ui.available_width(), ui.spacing().interact_size.y);
    ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), contents).inner
}

/// Paints one line of text within `rect`, cut short with an ellipsis if need be. Returns its width.
pub fn paint_text(ui: &Ui, rect: Rect, align: Align2, text: &str, font: FontId, color: Color32) -> f32 {
    let mut job = LayoutJob::simple_singleline(text.to_owned(), font, color);
    job.wrap = egui::text::TextWrapping::truncate_at_width(rect.width().max(0.0));
    let galley = ui.painter().layout_job(job);
    let size = galley.size();
    ui.painter().galley(align.align_size_within_rect(size, rect).min, galley, color);
    size.x
}

/// A selectable line of a list.
pub struct Row<'a> {
    pub text: &'a str,
    /// Fainter, after the text.
    pub detail: &'a str,
    pub selected: bool,
    /// Points left clear at the left and at the right, for icons and buttons.
    pub margins: (f32, f32),
    pub height: f32,
}

impl<'a> Row<'a> {
    pub fn new(text: &'a str, selected: bool) -> Self {
        Self { text, detail: "", selected, margins: (ROW + GAP, GAP), height: ROW }
    }

    pub fn show(&self, ui: &mut Ui, sense: Sense) -> Response {
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), self.height), sense);
        response.widget_info(|| WidgetInfo::selected(Role::Button, true, self.selected, self.text));
        if !ui.is_rect_visible(rect) {
            return response;
        }
        if self.selected || response.contains_pointer() || response.has_focus() {
            let fill = if self.selected { theme::selected() } else { theme::control() };
            ui.painter().rect_filled(rect, theme::RADIUS, fill);
        }
        let mut room =
            rect.with_min_x(rect.left() + self.margins.0).with_max_x(rect.right() - self.margins.1);
        let color = if self.selected { theme::strong() } else { theme::text() };
        room.min.x += paint_text(ui, room, Align2::LEFT_CENTER, self.text, theme::body(), color) + GAP;
        if room.width() > ROW {
            paint_text(ui, room, Align2::LEFT_CENTER, self.detail, theme::small(), theme::weak());
        }
        response
    }

    pub fn with_icon(&self, ui: &mut Ui, glyph: Icon, color: Color32) -> Response {
        let response = self.show(ui, Sense::click());
        let center = pos2(response.rect.left() + self.margins.0 - 13.0, response.rect.center().y);
        paint_icon(ui, center, glyph, color);
        response
    }
}

/// Adds controls in `rect`, over what is there, without moving the layout on.
pub fn within<R>(ui: &mut Ui, rect: Rect, contents: impl FnOnce(&mut Ui) -> R) -> R {
    contents(
        &mut ui.new_child(egui::UiBuilder::new().max_rect(rect).layout(Layout::left_to_right(Align::Center))),
    )
}

/// What a panel shows while it has nothing else: why, and what to do.
pub fn empty_state(ui: &mut Ui, glyph: Icon, title: &str, advice: &str, buttons: impl FnOnce(&mut Ui)) {
    ui.vertical_centered(|ui| {
        ui.add_space(((ui.available_height() - 130.0) * 0.45).max(0.0));
        ui.set_max_width((ui.available_width() - 2.0 * GAP).clamp(ROW, 420.0));
        ui.label(RichText::new(glyph.unicode()).font(theme::icons(24.0)).color(theme::weak()));
        ui.label(bold(title));
        ui.weak(advice);
        ui.add_space(GAP);
        buttons(ui);
    });
}

pub fn card() -> Frame {
    Frame::new()
        .fill(theme::raised())
        .stroke(Stroke::new(1.0, theme::border()))
        .corner_radius(6)
        .inner_margin(10)
}

/// A sentence whose `names in backticks` are set as code. The backticks stay in the text, unseen, for copying.
pub fn prose(text: &str, color: Color32) -> LayoutJob {
    let (mut job, paired) = (LayoutJob::default(), text.matches('`').count().is_multiple_of(2));
    let plain = TextFormat { valign: Align::Center, ..TextFormat::simple(theme::body(), color) };
    let code = TextFormat { font_id: FontId::monospace(12.0), color: theme::strong(), ..plain.clone() };
    let unseen =
        TextFormat { font_id: FontId::proportional(3.0), color: Color32::TRANSPARENT, ..plain.clone() };
    for (at, part) in text.split(|letter| paired && letter == '`').enumerate() {
        if at > 0 {
            job.append("`", 0.0, unseen.clone());
        }
        job.append(part, 0.0, if at % 2 == 1 { &code } else { &plain }.clone());
    }
    job
}

/// A message with an icon, which wraps beside it.
pub fn message(ui: &mut Ui, glyph: Icon, color: Color32, text: &str) {
    ui.horizontal_top(|ui| {
        ui.spacing_mut().interact_size.y = 0.0;
        ui.label(icon(glyph).color(color));
        ui.add(egui::Label::new(prose(text, theme::text())).wrap().selectable(true));
    });
}
