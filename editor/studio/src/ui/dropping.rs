//! Dragging an asset: the label that follows the pointer, and the places that take it. The payload is an [`Asset`].

use std::sync::Arc;

use eframe::egui::{DragAndDrop, Id, LayerId, Order, Rect, Stroke, StrokeKind, Ui, vec2};
use tickloft_project::Asset;

use super::{icons, theme, widgets};

pub fn held(ui: &Ui) -> Option<Arc<Asset>> {
    DragAndDrop::payload(ui.ctx())
}

fn promise_id() -> Id {
    Id::unique("what a drop does")
}

/// Says beside the pointer what letting go will do. True if the user has let go, which ends the drag.
pub fn promise(ui: &Ui, what: &str) -> bool {
    ui.data_mut(|data| _ = data.insert_temp(promise_id(), what.to_owned()));
    let is_dropped = ui.input(|input| input.pointer.any_released());
    if is_dropped {
        DragAndDrop::clear_payload(ui.ctx());
    }
    is_dropped
}

/// Whether something that was drawn earlier in this frame will take the drop.
pub fn is_promised(ui: &Ui) -> bool {
    ui.data(|data| data.get_temp::<String>(promise_id()).is_some())
}

/// Outlines `rect` while an asset that it `takes` is held anywhere, and returns one that is dropped on it.
pub fn target(ui: &Ui, rect: Rect, what: &str, takes: impl FnOnce(&Asset) -> bool) -> Option<Asset> {
    let asset = held(ui).filter(|asset| ui.is_enabled() && takes(asset))?;
    let is_over = ui.rect_contains_pointer(rect);
    let stroke = Stroke::new(if is_over { 2.0 } else { 1.0 }, theme::accent());
    ui.painter().rect_stroke(rect, theme::RADIUS, stroke, StrokeKind::Outside);
    (is_over && promise(ui, what)).then(|| Asset::clone(&asset))
}

/// Draws the label. To be called once a frame, after every panel.
pub fn show_held(ui: &Ui) {
    let what = ui.data_mut(|data| data.remove_temp::<String>(promise_id()));
    let (Some(asset), Some(pointer)) = (held(ui), ui.ctx().pointer_latest_pos()) else { return };
    let painter = ui.ctx().layer_painter(LayerId::new(Order::Tooltip, promise_id()));
    let mut job = widgets::prose(&asset.name, theme::strong());
    if let Some(what) = what {
        job.append(
            &format!("\n{what}"),
            0.0,
            eframe::egui::TextFormat::simple(theme::small(), theme::weak()),
        );
    }
    let text = painter.layout_job(job);
    let card = Rect::from_min_size(pointer + vec2(16.0, 16.0), text.size() + vec2(34.0, 8.0));
    let card = card.translate(vec2((ui.ctx().content_rect().right() - card.right()).min(0.0), 0.0));
    painter.rect(card, theme::RADIUS, theme::raised(), (1.0, theme::border()), StrokeKind::Inside);
    let glyph = painter.layout_no_wrap(
        icons::asset(asset.kind).unicode().into(),
        theme::icons(14.0),
        theme::accent(),
    );
    painter.galley(card.min + vec2(6.0, 4.0), glyph, theme::accent());
    painter.galley(card.min + vec2(26.0, 4.0), text, theme::text());
}
