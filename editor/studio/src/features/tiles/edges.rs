//! Handles outside a map's four edges, which make it larger or smaller and leave its tiles where they are.

use eframe::egui::{self, CursorIcon, Rect, StrokeKind};
use glam::IVec2;
use tickloft_project::edits::tile_maps::longest_side;
use tickloft_shared::pack::TileLayout;

use super::Painting;
use super::cells::Cells;
use super::maps::resize_tile_map;
use crate::context::Context;
use crate::ui::theme;
use crate::ui::viewport::canvas::Canvas;

/// A handle's length and its thickness, in points. It stands that thickness off the edge, clear of the cells.
const HANDLE: (f32, f32) = (28.0, 8.0);
/// Each with its axis, and whether it is the far one.
const EDGES: [(&str, usize, bool); 4] = [
    ("Left edge of the map", 0, false),
    ("Right edge of the map", 0, true),
    ("Top edge of the map", 1, false),
    ("Bottom edge of the map", 1, true),
];

/// A drag shows the new outline, and the map changes when it ends.
pub fn show(canvas: &Canvas, painting: &mut Painting, cx: &mut Context, cells: &Cells) {
    let (grid, pending) = (cells.grid, painting.resizing.take());
    let whole = cells.rect(IVec2::ZERO, grid.size - 1);
    for (name, axis, is_far) in EDGES {
        let mut center = whole.intersect(canvas.camera.rect).center();
        center[axis] = if is_far { whole.max[axis] + HANDLE.1 } else { whole.min[axis] - HANDLE.1 };
        let mut size = egui::Vec2::splat(HANDLE.0);
        size[axis] = HANDLE.1;
        if grid.layout == TileLayout::Isometric {
            // Its edges slant, so a square stands off the middle of each.
            let mut ends = [IVec2::ZERO, grid.size];
            ends.iter_mut().for_each(|end| end[axis] = if is_far { grid.size[axis] } else { 0 });
            let outwards = grid.axes().col(axis).normalize() * if is_far { 2.0 } else { -2.0 } * HANDLE.1;
            center = cells.crossing(ends[0]).lerp(cells.crossing(ends[1]), 0.5)
                + egui::vec2(outwards.x, outwards.y);
            size = egui::Vec2::splat(1.5 * HANDLE.1);
        }
        let (area, cursor) = (
            Rect::from_center_size(center, size),
            [CursorIcon::ResizeHorizontal, CursorIcon::ResizeVertical][axis],
        );
        let handle = canvas.grab(name, canvas.camera.world_from_screen(center), area, cursor);
        canvas.ui.painter().rect(
            area.shrink(1.0),
            3,
            handle.color(theme::over_art(theme::accent)),
            (1.0, theme::INK),
            StrokeKind::Outside,
        );
        let Some((from, to)) = handle.drag else { continue };
        let most = longest_side(grid.size[1 - axis] as u32) as i32;
        let moved = (grid.axes().inverse() * (to - from)).round().clamp_length_max(1e6).as_ivec2()[axis];
        let (mut corner, mut size) = (IVec2::ZERO, grid.size);
        size[axis] = (size[axis] + if is_far { moved } else { -moved }).clamp(1, most);
        corner[axis] = if is_far { 0 } else { grid.size[axis] - size[axis] };
        cells.frame(canvas.ui.painter(), corner, corner + size - 1, egui::Stroke::new(1.5, theme::OUTLINE));
        canvas.readout(&format!("{} × {} cells", size.x, size.y));
        painting.resizing = Some((corner, size.as_uvec2()));
    }
    let is_released = canvas.ui.input(|input| input.pointer.primary_released());
    if let Some(((corner, size), (at, _))) = pending.filter(|_| is_released).zip(cx.history.tile_map()) {
        resize_tile_map(cx, None, at, corner, size);
    }
}
