//! Rows of cells in columns. The first column takes the width that the others leave.

use eframe::egui::{Align2, Color32, Rect, Sense, Ui, pos2, vec2};
use lucide_icons::Icon;

use super::{theme, widgets};

pub struct Column {
    pub title: &'static str,
    /// In points. For the first column, its least.
    pub width: f32,
    pub align: Align2,
    pub about: &'static str,
}

impl Column {
    pub const fn text(title: &'static str, width: f32, about: &'static str) -> Self {
        Self { title, width, align: Align2::LEFT_CENTER, about }
    }

    pub const fn number(title: &'static str, width: f32, about: &'static str) -> Self {
        Self { title, width, align: Align2::RIGHT_CENTER, about }
    }
}

/// Makes room for a row, and returns its cells.
pub fn row<const N: usize>(ui: &mut Ui, columns: &[Column; N], height: f32, striped: bool) -> [Rect; N] {
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::hover());
    if striped {
        ui.painter().rect_filled(rect, theme::RADIUS, ui.visuals().faint_bg_color);
    }
    let spare = (rect.width() - columns.iter().map(|column| column.width).sum::<f32>()).max(0.0);
    let mut left = rect.left();
    std::array::from_fn(|at| {
        let width = columns[at].width + if at == 0 { spare } else { 0.0 };
        left += width;
        rect.with_min_x(left - width).with_max_x(left).shrink2(vec2(5.0, 1.0))
    })
}

pub fn header<const N: usize>(ui: &mut Ui, columns: &[Column; N]) {
    for (column, cell) in columns.iter().zip(row(ui, columns, 18.0, false)) {
        widgets::paint_text(ui, cell, column.align, column.title, theme::small(), theme::weak());
        if !column.about.is_empty() {
            ui.interact(cell, ui.make_persistent_id(column.title), Sense::hover())
                .on_hover_text(column.about);
        }
    }
}

/// A header in which a click sorts by that column, or turns the order round. `sort` is the column, and whether its
/// order is turned round.
pub fn sorting_header<const N: usize>(ui: &mut Ui, columns: &[Column; N], sort: &mut (usize, bool)) {
    for (at, (column, cell)) in columns.iter().zip(row(ui, columns, 18.0, false)).enumerate() {
        let response = ui.interact(cell, ui.make_persistent_id(column.title), Sense::click());
        if response.clicked() {
            *sort = (at, *sort == (at, false));
        }
        let color = if sort.0 == at || response.hovered() { theme::strong() } else { theme::weak() };
        let width = widgets::paint_text(ui, cell, column.align, column.title, theme::small(), color) + 7.0;
        if sort.0 == at {
            // Names rise and numbers fall, until they are turned round.
            let is_text = column.align == Align2::LEFT_CENTER;
            let x = if is_text { cell.left() + width } else { cell.right() - width };
            let glyph = if is_text == sort.1 { Icon::ChevronDown } else { Icon::ChevronUp };
            widgets::paint_icon(ui, pos2(x, cell.center().y), glyph, color);
        }
        response.accessible_name(format!("Sort by {}", column.title)).on_hover_text(column.about);
    }
}

pub fn text(ui: &Ui, cell: Rect, text: &str, color: Color32) {
    widgets::paint_text(ui, cell, Align2::LEFT_CENTER, text, theme::body(), color);
}

pub fn number(ui: &Ui, cell: Rect, text: &str, color: Color32) {
    widgets::paint_text(ui, cell, Align2::RIGHT_CENTER, text, theme::body(), color);
}

/// A bar behind a cell, filled from the left by `share`.
pub fn meter(ui: &Ui, cell: Rect, share: f32, color: Color32) {
    let bar = cell.shrink2(vec2(0.0, 2.0)).expand2(vec2(3.0, 0.0));
    let filled = bar.with_max_x(bar.left() + bar.width() * share.clamp(0.0, 1.0));
    ui.painter().rect_filled(filled, 2, color.gamma_multiply(0.3));
}
