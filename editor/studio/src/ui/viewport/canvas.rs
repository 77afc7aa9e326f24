//! What a tool works with in one frame of the viewport: the pointer in the world, the painter, and handles.

use eframe::egui::{
    self, Align2, Color32, CursorIcon, Modifiers, PointerButton, Pos2, Rect, Response, Role, Sense, Stroke,
    StrokeKind, Ui, WidgetInfo, vec2,
};
use glam::Vec2;
use tickloft_project::edits::pose::Aabb;

use crate::context::editing::current_gesture;
use crate::context::history::Gesture;
use crate::ui::camera::EditorCamera;
use crate::ui::theme;

/// The side of a handle's hit area, in points.
pub const HANDLE: f32 = 12.0;
/// Each handle of a box, by how far along the box it lies.
pub const SIDES: [(&str, [f32; 2], CursorIcon); 8] = [
    ("left", [0.0, 0.5], CursorIcon::ResizeHorizontal),
    ("right", [1.0, 0.5], CursorIcon::ResizeHorizontal),
    ("top", [0.5, 0.0], CursorIcon::ResizeVertical),
    ("bottom", [0.5, 1.0], CursorIcon::ResizeVertical),
    ("top left", [0.0, 0.0], CursorIcon::ResizeNwSe),
    ("top right", [1.0, 0.0], CursorIcon::ResizeNeSw),
    ("bottom left", [0.0, 1.0], CursorIcon::ResizeNeSw),
    ("bottom right", [1.0, 1.0], CursorIcon::ResizeNwSe),
];

pub struct Canvas<'a> {
    /// Clipped to the picture.
    pub ui: &'a Ui,
    /// The response of the whole picture.
    pub response: &'a Response,
    pub camera: EditorCamera,
    /// The pointer's position in the world, while it is over the picture or drags it.
    pub pointer: Option<Vec2>,
    pub modifiers: Modifiers,
    /// Whether to snap to the grid, with Ctrl taken into account.
    pub snaps: bool,
    pub grid: f32,
}

/// Something on the picture that can be dragged.
pub struct Handle {
    pub response: Response,
    /// Where it stood when the drag began, and where it is dragged to. It is not snapped.
    pub drag: Option<(Vec2, Vec2)>,
}

impl Handle {
    pub fn color(&self, plain: Color32) -> Color32 {
        if self.response.hovered() || self.response.dragged() { theme::CHALK } else { plain }
    }
}

impl<'a> Canvas<'a> {
    pub fn new(ui: &'a Ui, response: &'a Response, camera: EditorCamera, snap: bool, grid: f32) -> Self {
        let (pointer, modifiers) = ui.input(|input| (input.pointer.latest_pos(), input.modifiers));
        let pointer = pointer.filter(|_| response.contains_pointer() || response.dragged());
        let pointer = pointer.map(|pointer| camera.world_from_screen(pointer));
        Self { ui, response, camera, pointer, modifiers, snaps: snap != modifiers.command, grid }
    }

    pub fn gesture(&self) -> Option<Gesture> {
        current_gesture(self.ui.ctx())
    }

    /// Where the button went down, in the world.
    pub fn press(&self) -> Option<Vec2> {
        self.ui.input(|input| input.pointer.press_origin()).map(|at| self.camera.world_from_screen(at))
    }

    /// The grid's nearest point, or else the nearest whole pixel.
    pub fn settle(&self, point: Vec2) -> Vec2 {
        let step = if self.snaps { self.grid } else { 1.0 };
        // Adding zero turns -0 into 0.
        (point / step).round() * step + 0.0
    }

    pub fn screen(&self, point: Vec2) -> Pos2 {
        self.camera.screen_from_world(point)
    }

    /// Draws a line with a dark edge, so that it shows on light art too.
    pub fn line(&self, points: Vec<Pos2>, closed: bool, stroke: Stroke) {
        let shape = if closed { egui::Shape::closed_line } else { egui::Shape::line };
        self.ui.painter().add(shape(points.clone(), Stroke::new(stroke.width + 1.5, theme::SHADE)));
        self.ui.painter().add(shape(points, stroke));
    }

    pub fn frame(&self, rect: Rect, stroke: Stroke) {
        self.line(
            vec![rect.left_top(), rect.right_top(), rect.right_bottom(), rect.left_bottom()],
            true,
            stroke,
        );
    }

    pub fn ring(&self, center: Pos2, radius: f32, stroke: Stroke) {
        self.ui.painter().circle_stroke(center, radius - 0.75, Stroke::new(stroke.width + 1.5, theme::SHADE));
        self.ui.painter().circle_stroke(center, radius, stroke);
    }

    pub fn square(&self, center: Pos2, side: f32, color: Color32) {
        let (rect, edge) = (Rect::from_center_size(center, vec2(side, side)), Stroke::new(1.0, theme::INK));
        self.ui.painter().rect(rect, 1, color, edge, StrokeKind::Outside);
    }

    /// Says, beside the pointer, what a drag has come to.
    pub fn readout(&self, text: &str) {
        if let Some(at) = self.ui.input(|input| input.pointer.latest_pos()) {
            plate(self.ui, at + vec2(16.0, 16.0), Align2::LEFT_TOP, text);
        }
    }

    pub fn handle_id(&self, name: &str) -> egui::Id {
        self.response.id.with(name)
    }

    /// The nearest of the angles that a drag gives: whole degrees, or with snapping or Shift every 15°.
    pub fn settle_angle(&self, degrees: f32) -> f32 {
        let step = if self.snaps || self.modifiers.shift { 15.0 } else { 1.0 };
        (degrees / step).round() * step + 0.0
    }

    /// A handle that the caller paints. It stands for the point `at`, and is grabbed anywhere in `area`.
    pub fn grab(&self, name: &str, at: Vec2, area: Rect, cursor: CursorIcon) -> Handle {
        let id = self.handle_id(name);
        let response =
            self.ui.interact(area, id, Sense::CLICK | Sense::DRAG).on_hover_and_drag_cursor(cursor);
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, name));
        if let Some(press) = self.press().filter(|_| response.drag_started()) {
            self.ui.data_mut(|data| data.insert_temp(id, (at, press)));
        }
        let pointer = response.interact_pointer_pos().filter(|_| response.dragged_by(PointerButton::Primary));
        let drag = pointer.and_then(|pointer| {
            let (start, press): (Vec2, Vec2) = self.ui.data(|data| data.get_temp(id))?;
            Some((start, start + self.camera.world_from_screen(pointer) - press))
        });
        Handle { response, drag }
    }

    pub fn dot(&self, name: &str, at: Vec2, color: Color32) -> Handle {
        self.dot_beside(name, at, vec2(0.0, 0.0), color)
    }

    /// A dot that stands for the point `at` and lies some points `aside`, where another handle is in its way.
    pub fn dot_beside(&self, name: &str, at: Vec2, aside: egui::Vec2, color: Color32) -> Handle {
        let center = self.screen(at) + aside;
        if aside != egui::Vec2::ZERO {
            self.line(vec![self.screen(at), center], false, Stroke::new(1.0, color));
        }
        let handle =
            self.grab(name, at, Rect::from_center_size(center, vec2(HANDLE, HANDLE)), CursorIcon::Grab);
        self.ui.painter().circle(center, 4.5, handle.color(color), Stroke::new(1.0, theme::INK));
        handle
    }

    /// Handles round a box, and what the box becomes while one is dragged. With `centered`, or with Alt, the
    /// opposite side moves too.
    pub fn resize(&self, name: &str, now: Aabb, color: Color32, centered: bool) -> Option<Aabb> {
        let (mut on_screen, mut resized) = (self.camera.screen_rect(now), None);
        // A thin box that can be moved has its handles outside it, where they leave all of it to be dragged.
        for axis in (0..2).filter(|_| !centered) {
            let side = on_screen.size()[axis];
            let more = if side < 2.0 * HANDLE { (side.max(HANDLE) + HANDLE - side) / 2.0 } else { 0.0 };
            on_screen.min[axis] -= more;
            on_screen.max[axis] += more;
        }
        for (side, share, cursor) in SIDES {
            let (share, name) = (Vec2::from(share), format!("{name} {side}"));
            let dragged = self.ui.ctx().is_being_dragged(self.handle_id(&name));
            // On a short side there is room for the corners alone.
            if !dragged
                && (0..2).any(|axis| share[axis] == 0.5 && on_screen.size()[axis] < 2.0 * HANDLE - 0.5)
            {
                continue;
            }
            let at = now.0 + (now.1 - now.0) * share;
            let center = on_screen.min + on_screen.size() * vec2(share.x, share.y);
            let area = Rect::from_center_size(center, vec2(HANDLE, HANDLE));
            let handle = self.grab(&name, at, area, cursor);
            self.square(area.center(), 6.0, handle.color(color));
            let Some((_, to)) = handle.drag else { continue };
            let id = handle.response.id.with("box");
            if handle.response.drag_started() {
                self.ui.data_mut(|data| data.insert_temp(id, now));
            }
            let (mut min, mut max): Aabb = self.ui.data(|data| data.get_temp(id)).unwrap_or(now);
            let (to, middle) = (self.settle(to), min.midpoint(max));
            for axis in (0..2).filter(|&axis| share[axis] != 0.5) {
                if centered || self.modifiers.alt {
                    let half = (to[axis] - middle[axis]).abs();
                    (min[axis], max[axis]) = (middle[axis] - half, middle[axis] + half);
                } else if share[axis] == 0.0 {
                    min[axis] = to[axis].min(max[axis] - 1.0);
                } else {
                    max[axis] = to[axis].max(min[axis] + 1.0);
                }
            }
            self.readout(&format!("{} × {} px", (max.x - min.x).round(), (max.y - min.y).round()));
            resized = Some((min, max));
        }
        resized
    }
}

/// A few words on a dark plate, which can be read over any picture.
pub fn plate(ui: &Ui, at: Pos2, corner: egui::Align2, text: &str) -> Rect {
    let label = ui.painter().layout_no_wrap(text.into(), theme::small(), theme::CHALK);
    let plate = corner.anchor_size(at, label.size() + vec2(8.0, 2.0));
    ui.painter().rect_filled(plate, 2, theme::INK.gamma_multiply(0.8));
    ui.painter().galley(plate.min + vec2(4.0, 1.0), label, theme::CHALK);
    plate
}
