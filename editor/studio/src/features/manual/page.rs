//! Draws a page. Every block is measured once for a width, and only those in sight are drawn.

use std::collections::HashMap;
use std::sync::Arc;

use eframe::egui::text::CCursor;
use eframe::egui::{
    self, Align2, CursorIcon, Galley, Label, Pos2, Rect, Role, ScrollArea, Sense, TextureHandle, Ui,
    UiBuilder, Vec2, WidgetInfo, vec2,
};
use lucide_icons::Icon;

use super::library::{Page, Spot};
use super::markdown::{Block, BlockKind, Span};
use super::setting;
use crate::ui::{theme, widgets};

/// Longer lines are hard to follow. In points, as are the rest.
const WIDEST: f32 = 820.0;
const MARGIN: f32 = 14.0;
const INDENT: f32 = 22.0;
const CELL_PADDING: Vec2 = vec2(6.0, 3.0);
const CODE_PADDING: Vec2 = vec2(10.0, 8.0);

#[derive(Default)]
pub struct PageView {
    /// The page and the width that `tops` is for.
    measured: Option<(usize, f32)>,
    /// Where each block starts, and then where the last one ends.
    tops: Vec<f32>,
    /// The first block in sight.
    pub first: usize,
    pictures: HashMap<String, Option<TextureHandle>>,
}

/// A block as it lies below its top.
struct LaidOut {
    /// Each cell's text, and its place from the block's top left.
    cells: Vec<(Vec2, Arc<Galley>)>,
    /// The block without the space round it.
    body: Rect,
    height: f32,
}

impl PageView {
    /// Shows `spot`'s page, with that block marked, and at the top if `goes_there`. Returns a link that was clicked.
    pub fn show(&mut self, ui: &mut Ui, spot: Spot, goes_there: bool, sought: &str) -> Option<String> {
        let (page, width) = (spot.page(), (ui.available_width() - 2.0 * MARGIN).clamp(120.0, WIDEST).floor());
        let mut wanted = goes_there.then_some(spot.block);
        if self.measured.replace((spot.page, width)) != Some((spot.page, width)) {
            self.tops = vec![0.0];
            for (at, block) in page.blocks.iter().enumerate() {
                let height = self.lay_out(ui, page, block, width, "").height;
                self.tops.push(self.tops[at] + height);
            }
            // At another width the reader stays at the same block.
            wanted = wanted.or(Some(self.first.min(page.blocks.len())));
        }
        let mut area = ScrollArea::vertical().id_salt("page").auto_shrink(false);
        if let Some(block) = wanted {
            // A row or a sentence is shown with a little of what leads up to it.
            let lead =
                if goes_there && !matches!(spot.block().kind, BlockKind::Heading(_)) { 90.0 } else { 0.0 };
            area = area.vertical_scroll_offset((self.tops[block] - lead).max(0.0));
        }
        let shown = area.show_viewport(ui, |ui, view| {
            ui.set_height(self.tops[page.blocks.len()] + MARGIN);
            self.first = self.tops.partition_point(|&top| top <= view.top() + 1.0).saturating_sub(1);
            let mut clicked = None;
            for at in self.first..page.blocks.len().min(self.tops.partition_point(|&top| top < view.bottom()))
            {
                let origin = ui.max_rect().min + vec2(MARGIN, self.tops[at]);
                let laid = self.lay_out(ui, page, &page.blocks[at], width, sought);
                let body = laid.body.translate(origin.to_vec2());
                let id = ui.make_persistent_id((spot.page, at));
                let ui = &mut ui.new_child(UiBuilder::new().scope_id(id).max_rect(body));
                if at == spot.block && at > 0 {
                    ui.painter().rect_filled(
                        body.expand2(vec2(5.0, 1.0)),
                        theme::RADIUS,
                        theme::selected().gamma_multiply(0.7),
                    );
                }
                clicked = self.block(ui, page, &page.blocks[at], origin, laid).or(clicked);
            }
            clicked
        });
        shown.inner
    }

    fn picture(&mut self, ui: &Ui, page: &Page, link: &str) -> Option<TextureHandle> {
        let decode = || {
            let image = image::load_from_memory(page.picture(link)?).ok()?.into_rgba8();
            let size = [image.width() as usize, image.height() as usize];
            let pixels = egui::ColorImage::from_rgba_unmultiplied(size, &image);
            Some(ui.ctx().load_texture(link, pixels, egui::TextureOptions::LINEAR))
        };
        self.pictures.entry(format!("{} {link}", page.path)).or_insert_with(decode).clone()
    }

    fn lay_out(&mut self, ui: &Ui, page: &Page, block: &Block, width: f32, sought: &str) -> LaidOut {
        let set = |spans: &[Span], at: Vec2, width: f32| {
            let mut job = match &block.kind {
                BlockKind::Code { language } => setting::code(language, &block.text, sought),
                kind => setting::spans(page, kind, spans, sought),
            };
            job.wrap.max_width = width.max(8.0);
            (at, ui.painter().layout_job(job))
        };
        let whole = |at: Vec2| vec![set(&block.cells[0], at, width - at.x)];
        // The space above it, below its text but within it, and below it.
        let (cells, [above, within, below]) = match &block.kind {
            BlockKind::Heading(level) => {
                let above = if *level == 1 { 8.0 } else { 18.0 };
                (whole(vec2(0.0, above)), [above, 0.0, 4.0])
            }
            BlockKind::Paragraph { depth, .. } => {
                let above = if *depth == 0 { 7.0 } else { 2.0 };
                (whole(vec2(f32::from(*depth) * INDENT, above)), [above, 0.0, 2.0])
            }
            BlockKind::Code { .. } => {
                let cell = set(&[], CODE_PADDING + vec2(0.0, 6.0), width - 2.0 * CODE_PADDING.x);
                (vec![cell], [6.0, CODE_PADDING.y, 4.0])
            }
            BlockKind::Row { is_header, shares } => {
                let (above, mut left) = (if *is_header { 8.0 } else { 0.0 }, 0.0);
                let cells = block.cells.iter().zip(shares).map(|(cell, share)| {
                    let at = CELL_PADDING + vec2(f32::round(left), above);
                    left += share * width;
                    set(cell, at, share * width - 2.0 * CELL_PADDING.x)
                });
                (cells.collect(), [above, CELL_PADDING.y, 0.0])
            }
            BlockKind::Picture { link } => {
                let size = self.picture(ui, page, link).map_or(Vec2::ZERO, |picture| picture.size_vec2());
                let body =
                    Rect::from_min_size(Pos2::new(0.0, 8.0), (size * (width / size.x).min(1.0)).round());
                return LaidOut { cells: Vec::new(), body, height: body.bottom() + 8.0 };
            }
        };
        let bottom =
            cells.iter().map(|(at, text)| at.y + text.size().y).fold(above, f32::max).round() + within;
        LaidOut { cells, body: Rect::from_x_y_ranges(0.0..=width, above..=bottom), height: bottom + below }
    }

    /// Fills `ui`, which is the block's body.
    fn block(
        &mut self,
        ui: &mut Ui,
        page: &Page,
        block: &Block,
        origin: Pos2,
        laid: LaidOut,
    ) -> Option<String> {
        let body = ui.max_rect();
        match &block.kind {
            BlockKind::Paragraph { depth, marker } => {
                let end = body.min + vec2(f32::from(*depth) * INDENT - 6.0, 1.0);
                ui.painter().text(end, Align2::RIGHT_TOP, marker, theme::body(), theme::weak());
            }
            BlockKind::Code { .. } => _ = ui.painter().rect_filled(body, theme::RADIUS, theme::sunken()),
            BlockKind::Row { is_header, .. } => {
                if *is_header {
                    ui.painter().rect_filled(body, 0, theme::raised());
                }
                ui.painter().hline(body.x_range(), body.bottom(), (1.0, theme::border()));
            }
            BlockKind::Picture { link } => {
                let picture = self.picture(ui, page, link)?;
                ui.place(
                    body,
                    egui::Image::new(&picture).fit_to_exact_size(body.size()).alt_text(&block.text),
                );
            }
            BlockKind::Heading(_) => {}
        }
        let mut clicked = None;
        for (column, (spans, (at, text))) in block.cells.iter().zip(laid.cells).enumerate() {
            let rect = Rect::from_min_size(origin + at, text.size());
            if !text.is_empty() {
                let cell = &mut ui.new_child(UiBuilder::new().id_salt(column).max_rect(rect));
                cell.add(Label::new(text.clone()).selectable(true));
                clicked = links(cell, page, spans, &text, rect.min).or(clicked);
            }
        }
        if matches!(block.kind, BlockKind::Code { .. }) && ui.rect_contains_pointer(body) {
            let corner = Rect::from_min_size(body.right_top() + vec2(-26.0, 4.0), Vec2::splat(theme::ROW));
            if widgets::within(ui, corner, |ui| widgets::icon_button(ui, Icon::Copy, "Copy the example"))
                .clicked()
            {
                ui.ctx().copy_text(block.text.clone());
            }
        }
        clicked
    }
}

/// Lays a control over each line of each link in a cell. Returns the link that was clicked.
fn links(ui: &Ui, page: &Page, spans: &[Span], text: &Galley, origin: Pos2) -> Option<String> {
    let (mut start, mut clicked) = (0, None);
    for span in spans {
        let letters = start..start + span.text.chars().count();
        start = letters.end;
        let Some(link) = setting::live_link(page, span) else { continue };
        let edge = |at: usize, prefer_next_row| {
            text.pos_from_cursor(CCursor { prefer_next_row, ..CCursor::new(at) })
        };
        let boxes = Vec::from_iter(letters.map(|at| edge(at, true).union(edge(at + 1, false))));
        for (line, boxes) in boxes.chunk_by(|a, b| a.top() == b.top()).enumerate() {
            let rect = boxes[0].union(boxes[boxes.len() - 1]).translate(origin.to_vec2());
            let response = ui.interact(rect, ui.make_persistent_id((start, line)), Sense::click());
            response.widget_info(|| WidgetInfo::labeled(Role::Link, true, &span.text));
            if response.hovered() || response.has_focus() {
                ui.painter().hline(rect.x_range(), rect.bottom() - 2.0, (1.0, theme::accent()));
            }
            let response = if setting::is_external(link) { response.on_hover_text(link) } else { response };
            clicked = clicked
                .or(response.on_hover_cursor(CursorIcon::PointingHand).clicked().then(|| link.to_owned()));
        }
    }
    clicked
}
