//! Handles outside a map's four edges, which make it larger or smaller and leave its tiles where they are.

use eframe::egui::{self, CursorIcon, Rect, StrokeKind};
use glam::IVec2;
use tickloft_project::edits::tile_maps::longest_side;

use super::Painting;
use super::maps::edit_tile_maps;
use super::strokes::Cells;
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
    let (whole, pending) = (cells.rect(IVec2::ZERO, cells.size - 1), painting.resizing.take());
    for (name, axis, is_far) in EDGES {
        let mut center = whole.intersect(canvas.camera.rect).center();
        center[axis] = if is_far { whole.max[axis] + HANDLE.1 } else { whole.min[axis] - HANDLE.1 };
        let mut size = egui::Vec2::splat(HANDLE.0);
        size[axis] = HANDLE.1;
        let (area, cursor) = (
            Rect::from_center_size(center, size),
            [CursorIcon::ResizeHorizontal, CursorIcon::ResizeVertical][axis],
        );
        let handle = canvas.grab(name, canvas.camera.world_from_screen(center), area, cursor);
        canvas.ui.painter().rect(
            area.shrink(1.0),
            3,
            handle.color(theme::ACCENT),
            (1.0, theme::BACKDROP),
            StrokeKind::Outside,
        );
        let Some((from, to)) = handle.drag else { continue };
        let most = longest_side(cells.size[1 - axis] as u32) as i32;
        let moved = ((to - from) / cells.cell).round().clamp_length_max(1e6).as_ivec2()[axis];
        let (mut corner, mut size) = (IVec2::ZERO, cells.size);
        size[axis] = (size[axis] + if is_far { moved } else { -moved }).clamp(1, most);
        corner[axis] = if is_far { 0 } else { cells.size[axis] - size[axis] };
        canvas.frame(cells.rect(corner, corner + size - 1), egui::Stroke::new(1.5, theme::OUTLINE));
        canvas.readout(&format!("{} × {} cells", size.x, size.y));
        painting.resizing = Some((corner, size.as_uvec2()));
    }
    let is_released = canvas.ui.input(|input| input.pointer.primary_released());
    if let Some(((corner, size), (at, _))) = pending.filter(|_| is_released).zip(cx.history.tile_map()) {
        edit_tile_maps(cx, "Resize tile map", None, |maps, _| {
            maps[at].grid = maps[at].grid.reframed(corner, size, cells.cell);
            maps[at].settings.offset += corner.as_vec2() * cells.cell;
        });
    }
}
