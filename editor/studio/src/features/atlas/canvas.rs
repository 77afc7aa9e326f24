//! A picture that can be panned and zoomed, and frames painted on it pixel for pixel.

use eframe::egui::{
    Color32, Mesh, Painter, Rect, Response, Role, Sense, TextureId, Ui, WidgetInfo, pos2, vec2,
};
use glam::Vec2;
use tickloft_shared::pack::Frame;

use crate::context::baking::pictures::{Pictures, corners};
use crate::ui::camera::EditorCamera;
use crate::ui::theme;

/// The side of a square of the pattern behind clear pixels, in points.
const CHECK: f32 = 8.0;

pub struct Canvas {
    pub camera: EditorCamera,
    pub response: Response,
    pub painter: Painter,
}

impl Canvas {
    /// Takes the room that is left, and shows a picture of `size` fitted until the user moves `camera`.
    pub fn show(ui: &mut Ui, name: &str, camera: &mut Option<EditorCamera>, size: Vec2) -> Self {
        let (rect, response) =
            ui.allocate_exact_size(ui.available_size().max(vec2(1.0, 1.0)), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, name));
        let whole = (Vec2::ZERO, size);
        let mut now = camera.map_or_else(
            || EditorCamera::fitting(rect, whole, 32.0),
            |camera| EditorCamera { rect, ..camera },
        );
        if now.navigate(ui, &response, true) {
            *camera = Some(now);
        }
        let painter = ui.painter_at(rect);
        painter.rect_filled(rect, theme::RADIUS, theme::sunken());
        checks(&painter, now.screen_rect(whole));
        Self { camera: now, response, painter }
    }

    pub fn image(&self, texture: TextureId, size: Vec2) {
        let all = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
        self.painter.image(texture, self.camera.screen_rect((Vec2::ZERO, size)), all, Color32::WHITE);
    }
}

pub fn checks(painter: &Painter, rect: Rect) {
    let rect = rect.intersect(painter.clip_rect());
    if !rect.is_positive() {
        return;
    }
    let mut mesh = Mesh::default();
    mesh.add_colored_rect(rect, theme::raised());
    for row in 0..(rect.height() / CHECK).ceil() as u32 {
        for column in (row % 2..(rect.width() / CHECK).ceil() as u32).step_by(2) {
            let square =
                Rect::from_min_size(rect.min + vec2(column as f32, row as f32) * CHECK, vec2(CHECK, CHECK));
            mesh.add_colored_rect(square.intersect(rect), theme::control());
        }
    }
    painter.add(mesh);
}

/// Paints a frame upright, with the top left of its whole picture at `corner` of the camera's world.
pub fn paint_frame(
    painter: &Painter,
    camera: &EditorCamera,
    pictures: &Pictures,
    frame: &Frame,
    corner: Vec2,
) {
    let target = camera.screen_rect((corner + frame.trim, corner + frame.trim + frame.stored_size()));
    pictures.quad(painter, frame, corners(target), 0.0, Color32::WHITE);
}
