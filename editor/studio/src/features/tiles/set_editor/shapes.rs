//! The part of its cell that each tile blocks.

use eframe::egui::{self, Button, CursorIcon, Painter, Pos2, Rect, Role, Sense, Ui, WidgetInfo, vec2};
use glam::Vec2;
use tickloft_project::document::TileSet;
use tickloft_shared::game::TileShape;
use tickloft_shared::pack::Cell;

use super::{Draft, close_up, heading};
use crate::features::tiles::sheet::{Sheet, Shown};
use crate::ui::camera::from_egui;
use crate::ui::theme::{self, GAP, ROW};

const PRESETS: [(&str, TileShape, &str); 6] = [
    ("Empty", TileShape::Empty, "Nothing is blocked"),
    ("Solid", TileShape::Solid, "The whole cell blocks"),
    ("One way", TileShape::OneWay, "Its top edge blocks, from above only"),
    ("Rising", TileShape::Slope { left: 0.0, right: 1.0 }, "A slope: drag its ends"),
    ("Falling", TileShape::Slope { left: 1.0, right: 0.0 }, "A slope: drag its ends"),
    ("Box", TileShape::Box { min: Vec2::new(0.0, 0.5), max: Vec2::ONE }, "A rectangle: drag its corners"),
];

fn shape_of(set: &TileSet, tile: u32) -> TileShape {
    set.tile(tile).and_then(|tile| tile.shape.as_ref()).unwrap_or(&set.shape).clone()
}

fn point(rect: Rect, share: Vec2) -> Pos2 {
    rect.lerp_inside(vec2(share.x, share.y))
}

fn paint(painter: &Painter, rect: Rect, shape: TileShape) {
    let between = |min: Vec2, max: Vec2| [min, min.with_x(max.x), max, max.with_x(min.x)];
    let (corners, color) = match shape {
        TileShape::Empty => return,
        TileShape::Polygon { .. } => todo!(),
        TileShape::Solid => (between(Vec2::ZERO, Vec2::ONE), theme::ACCENT),
        TileShape::OneWay => (between(Vec2::ZERO, Vec2::new(1.0, 0.18)), theme::GOOD),
        TileShape::Box { min, max } => (between(min.min(max), min.max(max)), theme::ACCENT),
        TileShape::Slope { left, right } => {
            ([Vec2::new(0.0, 1.0 - left), Vec2::new(1.0, 1.0 - right), Vec2::ONE, Vec2::Y], theme::ACCENT)
        }
    };
    let mut points: Vec<_> = corners.map(|share| point(rect, share)).into();
    points.dedup();
    points.pop_if(|last| *last == point(rect, corners[0]));
    painter.add(egui::Shape::convex_polygon(points, color.gamma_multiply(0.3), (1.0, color)));
}

pub fn mark(shown: &Shown, set: &TileSet) {
    shown
        .visible()
        .for_each(|tile| paint(&shown.painter, shown.rect_of(tile).shrink(2.0), shape_of(set, tile)));
}

pub fn details(ui: &mut Ui, sheet: &Sheet, draft: &mut Draft, selected: &[u32]) {
    if let Some(tile) = heading(ui, selected, "Click a tile, or drag over several, to set what it blocks.") {
        let before = shape_of(&draft.set, tile);
        let mut chosen = presets(ui, before.clone());
        let rect = close_up(ui, sheet, 112.0);
        sheet.paint(ui.painter(), rect, Cell::new(tile, 0));
        paint(ui.painter(), rect, before.clone());
        chosen = handles(ui, rect, before, draft.set.size).or(chosen);
        if let Some(shape) = chosen {
            let set = draft.edit("Set tile shape");
            let own = Some(shape).filter(|shape| *shape != set.shape);
            selected.iter().for_each(|&tile| set.change_tile(tile, |tile| tile.shape = own.clone()));
        }
    }
    let mut is_solid = draft.set.shape != TileShape::Empty;
    if ui
        .checkbox(&mut is_solid, "Other tiles are solid")
        .on_hover_text("Those that have no shape of their own")
        .changed()
    {
        draft.edit("Set tile shape").shape = if is_solid { TileShape::Solid } else { TileShape::Empty };
    }
    ui.weak("Shapes block only in a map that is Solid.");
}

fn presets(ui: &mut Ui, current: TileShape) -> Option<TileShape> {
    let (width, mut chosen) = ((ui.available_width() - 2.0 * GAP) / 3.0, None);
    for row in PRESETS.chunks(3) {
        ui.horizontal(|ui| {
            ui.spacing_mut().button_padding.x = 2.0;
            for (name, shape, about) in row.iter().cloned() {
                let is_current = match (&shape, &current) {
                    (TileShape::Slope { right: rises, .. }, TileShape::Slope { left, right }) => {
                        (*rises > 0.0) == (right > left)
                    }
                    (TileShape::Box { .. }, TileShape::Box { .. }) => true,
                    _ => shape == current,
                };
                if ui
                    .add_sized([width.floor(), ROW], Button::new(name).selected(is_current))
                    .on_hover_text(about)
                    .clicked()
                {
                    chosen = Some(shape);
                }
            }
        });
    }
    chosen
}

/// The shape that dragging one of its handles makes. They move by whole pixels of a tile of `size`.
fn handles(ui: &mut Ui, rect: Rect, shape: TileShape, size: Vec2) -> Option<TileShape> {
    let handle = |name: &str, share: Vec2| {
        let center = point(rect, share);
        let response = ui.interact(
            Rect::from_center_size(center, egui::Vec2::splat(16.0)),
            ui.make_persistent_id(name),
            Sense::drag(),
        );
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, name));
        ui.painter().circle(
            center,
            if response.hovered() { 5.5 } else { 4.5 },
            theme::OUTLINE,
            (1.0, theme::BACKDROP),
        );
        let response = response.on_hover_cursor(CursorIcon::Grab);
        let pointer = response.interact_pointer_pos().filter(|_| response.dragged());
        pointer.map_or(share, |pointer| {
            ((from_egui((pointer - rect.min) / rect.size()) * size).round() / size)
                .clamp(Vec2::ZERO, Vec2::ONE)
        })
    };
    let dragged = match shape {
        TileShape::Slope { left, right } => {
            let end = |name, x, height: f32| {
                Some(handle(name, Vec2::new(x, 1.0 - height)).y)
                    .filter(|&y| y != 1.0 - height)
                    .map_or(height, |y| 1.0 - y)
            };
            TileShape::Slope { left: end("Left end", 0.0, left), right: end("Right end", 1.0, right) }
        }
        TileShape::Box { min, max } => {
            let (first, last) = (handle("Top left corner", min), handle("Bottom right corner", max));
            // A box stays at least a pixel each way.
            let least = size.recip();
            TileShape::Box {
                min: if first == min { min } else { first.min(max - least).max(Vec2::ZERO) },
                max: if last == max { max } else { last.max(min + least).min(Vec2::ONE) },
            }
        }
        _ => return None,
    };
    (dragged != shape).then_some(dragged)
}
