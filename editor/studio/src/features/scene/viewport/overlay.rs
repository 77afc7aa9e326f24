//! What is painted over the picture and cannot be grabbed: the grid, outlines, and what a click would place.

use eframe::egui::{self, CursorIcon, Rect, Stroke, StrokeKind};
use glam::Vec2;
use tickloft_project::edits::entities::Placeable;

use super::select::{Drag, REACH};
use super::shapes::light_icon;
use crate::context::Context;
use crate::context::viewport::preview::EntityShape;
use crate::features::scene::{SceneEditor, Tool};
use crate::ui::viewport::canvas::Canvas;
use crate::ui::{physics, theme};

/// More outlines of one sort than this would be a blur, and slow to draw.
const MOST_OUTLINES: usize = 500;

pub fn guides(canvas: &Canvas, editor: &SceneEditor, cx: &Context) {
    if cx.viewport.snap || editor.show_grid {
        grid(canvas);
    }
    if cx.history.focus.isolated.is_some() {
        axes(canvas);
    }
}

/// Draws the x and y axes through the origin.
pub fn axes(canvas: &Canvas) {
    let (origin, rect, painter) = (canvas.screen(Vec2::ZERO), canvas.camera.rect, canvas.ui.painter());
    painter.hline(rect.x_range(), origin.y, Stroke::new(1.0, theme::AXIS_X.gamma_multiply(0.25)));
    painter.vline(origin.x, rect.y_range(), Stroke::new(1.0, theme::AXIS_Y.gamma_multiply(0.25)));
}

/// Lines that would be too close to tell apart are thinned out.
fn grid(Canvas { ui, camera, grid, .. }: &Canvas) {
    let mut step = *grid;
    while step * camera.zoom < 8.0 {
        step *= 2.0;
    }
    let first = camera.screen_from_world((camera.world_from_screen(camera.rect.min) / step).ceil() * step);
    let (stroke, apart) = (Stroke::new(1.0, theme::GRID), step * camera.zoom);
    for line in 0..=(camera.rect.size().max_elem() / apart) as u32 {
        ui.painter().vline(first.x + line as f32 * apart, camera.rect.y_range(), stroke);
        ui.painter().hline(camera.rect.x_range(), first.y + line as f32 * apart, stroke);
    }
}

pub fn outlines(canvas: &Canvas, editor: &SceneEditor, cx: &Context) {
    let (Some(preview), camera, painter) = (&cx.viewport.preview, &canvas.camera, canvas.ui.painter()) else {
        return;
    };
    let in_sight = |shape: &&EntityShape| camera.screen_rect(shape.bounds()).intersects(camera.rect);
    let outline = |shape: &EntityShape, stroke| {
        if shape.is_collider_only() {
            // The one selected entity's collider is drawn with its handles, which follows a drag without a bake.
            let is_subject = !shape.is_part && cx.history.focus.selection.entities() == [shape.id];
            let pieces = shape.placed.pieces.iter().filter(|_| !is_subject);
            return pieces.for_each(|piece| physics::piece(painter, camera, piece, stroke));
        }
        if let Some(light) = shape.placed.light.filter(|_| shape.unseen) {
            return light_icon(canvas, &light, shape.placed.transform.position, stroke);
        }
        let corners = shape.placed.corners.map(|corner| canvas.screen(corner));
        painter.add(egui::Shape::closed_line(corners.into(), stroke));
    };
    let unseen = preview.unseen().iter().filter(in_sight);
    unseen.take(MOST_OUTLINES).for_each(|shape| outline(shape, Stroke::new(1.0, theme::GUIDE)));

    // An entity that only groups its parts has no outline of its own.
    let drawn = |shape: &&EntityShape| shape.placed.pictured || shape.unseen;
    let can_pick = canvas.response.hovered()
        && canvas.ui.ctx().dragged_id().is_none()
        && !matches!(editor.tool, Tool::Pen | Tool::Region);
    let hovering = canvas.pointer.filter(|_| can_pick);
    if let Some(hovered) = hovering.and_then(|at| preview.pick(at, REACH / camera.zoom)) {
        let all = preview.shapes_of(hovered.id);
        all.filter(drawn).for_each(|shape| outline(shape, Stroke::new(1.0, theme::CHALK)));
    }
    let selected: Vec<_> = preview.selected().filter(in_sight).take(MOST_OUTLINES + 1).collect();
    if selected.len() > MOST_OUTLINES {
        let all = preview.selected_bounds().unwrap_or_default();
        canvas.frame(camera.screen_rect(all), Stroke::new(1.5, theme::OUTLINE));
    } else {
        for shape in selected {
            let color = if shape.locked { theme::over_art(theme::weak) } else { theme::OUTLINE };
            if drawn(&shape) {
                outline(shape, Stroke::new(if shape.is_part { 1.0 } else { 1.5 }, color));
            }
            if !shape.is_part {
                painter.circle_filled(canvas.screen(shape.placed.transform.position), 2.0, color);
            }
        }
    }

    match (&editor.drag, canvas.pointer) {
        (Some(Drag::Band { from, .. }), Some(pointer)) => {
            let band = Rect::from_two_pos(canvas.screen(*from), canvas.screen(pointer));
            let edge = Stroke::new(1.0, theme::over_art(theme::accent));
            painter.rect(
                band,
                0,
                theme::over_art(theme::accent).gamma_multiply(0.12),
                edge,
                StrokeKind::Inside,
            );
        }
        (Some(Drag::Move(moving)), _) => {
            let ([x, y], stroke) = (moving.snapped, Stroke::new(1.0, theme::ROUTE));
            x.inspect(|&x| _ = painter.vline(canvas.screen(Vec2::splat(x)).x, camera.rect.y_range(), stroke));
            y.inspect(|&y| _ = painter.hline(camera.rect.x_range(), canvas.screen(Vec2::splat(y)).y, stroke));
        }
        _ => {}
    }
}

/// Shows what a click would place, at the size that it would have.
pub fn ghost(canvas: &Canvas, cx: &Context, placeable: &Placeable) {
    let (Some(pictures), Some(pointer)) = (&cx.baking.pictures, canvas.pointer) else { return };
    let (at, painter) = (canvas.settle(pointer), canvas.ui.painter());
    let (picture, scale) = match placeable {
        Placeable::Frame(name) => {
            (pictures.frames.get(name).map(|&frame| (frame, egui::Color32::WHITE)), None)
        }
        Placeable::Prefab(name) => (pictures.of_prefab(name), cx.history.doc().prefab_scale(name)),
    };
    if let Some((id, tint)) = picture {
        let (frame, scale) = (&pictures.baked.pack.art.frames[id.index()], scale.unwrap_or(Vec2::ONE));
        let corner = at + frame.corner() * scale;
        let room = canvas.camera.screen_rect((corner, corner + frame.stored_size() * scale));
        pictures.paint(painter, room, id, tint.gamma_multiply(0.6));
    }
    painter.circle_stroke(canvas.screen(at), 3.0, Stroke::new(1.0, theme::OUTLINE));
    canvas.ui.ctx().set_cursor_icon(CursorIcon::Crosshair);
}
