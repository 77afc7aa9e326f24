//! Panning and zooming, for the scene and for atlas pages.

use eframe::egui::{self, CursorIcon, PointerButton, Pos2, Rect, Response, Ui};
use glam::Vec2;
use tickloft_shared::draw::View;

const LEAST_ZOOM: f32 = 0.005;
const MOST_ZOOM: f32 = 64.0;

/// The editor's own pan and zoom, which maps a world to a rectangle of the screen.
#[derive(Clone, Copy, Debug)]
pub struct EditorCamera {
    pub rect: Rect,
    pub center: Vec2,
    /// Screen points for each pixel of the world.
    pub zoom: f32,
}

pub fn from_egui(vector: egui::Vec2) -> Vec2 {
    Vec2::new(vector.x, vector.y)
}

impl EditorCamera {
    /// Shows all that lies between two corners, with a little room round it.
    pub fn fitting(rect: Rect, (min, max): (Vec2, Vec2), most_zoom: f32) -> Self {
        let zoom = (from_egui(rect.size()) * 0.92 / (max - min).max(Vec2::ONE)).min_element();
        Self { rect, center: min.midpoint(max), zoom: zoom.clamp(LEAST_ZOOM, most_zoom) }
    }

    pub fn screen_from_world(&self, point: Vec2) -> Pos2 {
        let offset = (point - self.center) * self.zoom;
        self.rect.center() + egui::vec2(offset.x, offset.y)
    }

    pub fn screen_rect(&self, (min, max): (Vec2, Vec2)) -> Rect {
        Rect::from_two_pos(self.screen_from_world(min), self.screen_from_world(max))
    }

    pub fn world_from_screen(&self, point: Pos2) -> Vec2 {
        self.center + from_egui(point - self.rect.center()) / self.zoom
    }

    pub fn view(&self) -> View {
        View { center: self.center, size: from_egui(self.rect.size()) / self.zoom }
    }

    /// The wheel or a pinch zooms about the pointer, and the middle or right button pans. So does the left
    /// one, if `left_pans`. True if it moved.
    pub fn navigate(&mut self, ui: &Ui, response: &Response, left_pans: bool) -> bool {
        let before = (self.center, self.zoom);
        if response.dragged() && (left_pans || !response.dragged_by(PointerButton::Primary)) {
            self.center -= from_egui(response.drag_delta()) / self.zoom;
            ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
        }
        let factor = ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta().y / 250.0).exp());
        // A handle that lies over the picture takes the hover, and should not stop the wheel.
        let pointer = ui.input(|input| input.pointer.hover_pos()).filter(|_| response.contains_pointer());
        if let Some(pointer) = pointer.filter(|_| factor != 1.0) {
            let under = self.world_from_screen(pointer);
            self.zoom = (self.zoom * factor).clamp(LEAST_ZOOM, MOST_ZOOM);
            self.center += under - self.world_from_screen(pointer);
        }
        before != (self.center, self.zoom)
    }
}
