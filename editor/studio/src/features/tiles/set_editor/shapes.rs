//! The part of its cell that each tile blocks.

use eframe::egui::{
    self, Button, CursorIcon, DragValue, Painter, Pos2, Rect, Role, Sense, Ui, WidgetInfo, vec2,
};
use glam::Vec2;
use tickloft_project::document::TileSet;
use tickloft_project::edits::outlines::{self, Limits};
use tickloft_shared::game::TileShape;
use tickloft_shared::pack::Cell;
use tickloft_shared::schema::units::{FRACTION, FRICTION};

use super::polygons::{self, PolygonTool};
use super::{Draft, close_up, heading};
use crate::features::tiles::sheet::{Sheet, Shown};
use crate::ui::camera::from_egui;
use crate::ui::theme::{self, GAP, ROW};

/// Each button's name, shape and tip. `current` is what the tile has now.
fn all_presets(current: &TileShape) -> [(&'static str, TileShape, &'static str); 9] {
    let polygon = |points: Vec<Vec2>| {
        outlines::tile_shape(vec![points.into_iter().map(|at| Limits::TILE.round(at)).collect()])
    };
    let arc = |degrees: std::ops::RangeInclusive<u16>, step| {
        degrees.step_by(step).map(|it| Vec2::from_angle(f32::from(it).to_radians()))
    };
    [
        ("Empty", TileShape::Empty, "Nothing is blocked"),
        ("Solid", TileShape::Solid, "The whole cell blocks"),
        ("One way", TileShape::OneWay, "Its top edge blocks, from above only"),
        ("Rising", TileShape::Slope { left: 0.0, right: 1.0 }, "A slope: drag its ends"),
        ("Falling", TileShape::Slope { left: 1.0, right: 0.0 }, "A slope: drag its ends"),
        ("Box", TileShape::Box { min: Vec2::new(0.0, 0.5), max: Vec2::ONE }, "A rectangle: drag its corners"),
        (
            "Polygon",
            outlines::as_tile_polygon(current),
            "The same outline, with corners to drag, add and remove",
        ),
        (
            "Mound",
            polygon(arc(180..=270, 18).map(|at| at + 1.0).chain([Vec2::ONE]).collect()),
            "A quarter of a disc",
        ),
        ("Bowl", polygon(arc(0..=90, 18).chain([Vec2::ONE]).collect()), "A ramp that curves upwards"),
    ]
}

fn shape_of(set: &TileSet, tile: u32) -> TileShape {
    set.tile(tile).and_then(|tile| tile.shape.as_ref()).unwrap_or(&set.shape).clone()
}

pub fn point(rect: Rect, share: Vec2) -> Pos2 {
    rect.lerp_inside(vec2(share.x, share.y))
}

fn paint(painter: &Painter, sheet: &Sheet, rect: Rect, shape: &TileShape) {
    if let Some(grid) = sheet.slanted.filter(|_| *shape == TileShape::Solid) {
        return polygons::paint(
            painter,
            rect,
            &Vec::from_iter(grid.outline()),
            theme::over_art(theme::accent),
        );
    }
    if *shape == TileShape::OneWay {
        polygons::paint(
            painter,
            rect,
            &outlines::rectangle((Vec2::ZERO, Vec2::new(1.0, 0.18))),
            theme::over_art(theme::good),
        );
    }
    outlines::tile_polygons(shape)
        .iter()
        .for_each(|corners| polygons::paint(painter, rect, corners, theme::over_art(theme::accent)));
}

pub fn set_shape(draft: &mut Draft, label: &'static str, tiles: &[u32], shape: TileShape) {
    let set = draft.edit(label);
    let own = Some(shape).filter(|shape| *shape != set.shape);
    tiles.iter().for_each(|&tile| set.change_tile(tile, |tile| tile.shape = own.clone()));
}

pub fn mark(shown: &Shown, sheet: &Sheet, set: &TileSet) {
    for tile in shown.visible() {
        paint(
            &shown.painter,
            sheet,
            sheet.cell_in(shown.rect_of(tile).shrink(2.0), tile),
            &shape_of(set, tile),
        );
    }
}

pub fn details(ui: &mut Ui, sheet: &Sheet, draft: &mut Draft, selected: &[u32], tool: &mut PolygonTool) {
    if let Some(tile) = heading(ui, selected, "Click a tile, or drag over several, to set what it blocks.") {
        let before = shape_of(&draft.set, tile);
        let preset = presets(ui, &before);
        tool.buttons(ui, sheet, draft, selected);
        let rect = close_up(ui, sheet, 112.0);
        sheet.paint(ui.painter(), rect, Cell::new(tile, 0));
        let (rect, size) =
            (sheet.cell_in(rect, tile), sheet.slanted.map_or(draft.set.size, |grid| grid.cell_size));
        paint(ui.painter(), sheet, rect, &before);
        let dragged = match tool.is_drawing() || matches!(before, TileShape::Polygon { .. }) {
            true => tool.edit(ui, rect, &before, size),
            false => handles(ui, rect, before, size),
        };
        if let Some(shape) = dragged.or(preset) {
            set_shape(draft, "Set tile shape", selected, shape);
        }
        surface(ui, draft, tile, selected);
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

/// How the selected tiles grip rigid bodies and throw them back. What is shown is the `first`'s.
fn surface(ui: &mut Ui, draft: &mut Draft, first: u32, selected: &[u32]) {
    let (own, usual) = (draft.set.tile(first), [draft.set.friction, draft.set.bounce]);
    let given = own.map_or([None; 2], |tile| [tile.friction, tile.bounce]);
    ui.horizontal(|ui| {
        for (at, (name, quantity)) in [("Friction", FRICTION), ("Bounce", FRACTION)].into_iter().enumerate() {
            let mut value = given[at].unwrap_or(usual[at]);
            ui.weak(name);
            let field =
                DragValue::new(&mut value).range(quantity.min..=quantity.max).speed(0.01).max_decimals(2);
            if ui
                .add(field)
                .accessible_name(format!("{name} of the tiles"))
                .on_hover_text("For rigid bodies")
                .changed()
            {
                let (set, own) =
                    (draft.edit("Set tile surface"), Some(value).filter(|value| *value != usual[at]));
                for &tile in selected {
                    set.change_tile(tile, |tile| *[&mut tile.friction, &mut tile.bounce][at] = own);
                }
            }
        }
    });
}

fn presets(ui: &mut Ui, current: &TileShape) -> Option<TileShape> {
    let (width, mut chosen) = ((ui.available_width() - 2.0 * GAP) / 3.0, None);
    for row in all_presets(current).chunks(3) {
        ui.horizontal(|ui| {
            ui.spacing_mut().button_padding.x = 2.0;
            for (name, shape, about) in row.iter().cloned() {
                let is_current = match (&shape, current) {
                    (TileShape::Slope { right: rises, .. }, TileShape::Slope { left, right }) => {
                        (*rises > 0.0) == (right > left)
                    }
                    (TileShape::Box { .. }, TileShape::Box { .. }) => true,
                    _ => shape == *current,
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
            (1.0, theme::INK),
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
