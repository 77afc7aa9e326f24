//! The handles that move, rotate and scale the selection.

use eframe::egui::emath::Rot2;
use eframe::egui::{self, CursorIcon, Pos2, Rect, Stroke, vec2};
use glam::Vec2;
use tickloft_project::edits::pose::{self, TransformTargets, turn};
use tickloft_shared::game::Transform;

use crate::context::Context;
use crate::features::scene::moving;
use crate::features::scene::{SceneEditor, Tool};
use crate::ui::theme;
use crate::ui::viewport::canvas::{Canvas, Handle};

/// How far handles lie from the pivot, in points.
const ARM: f32 = 64.0;
/// The snapping step for scale.
const FACTOR: f32 = 0.25;
const AXES: [(&str, egui::Color32); 2] = [("x", theme::AXIS_X), ("y", theme::AXIS_Y)];

/// The selection as it stood when a handle was grabbed.
pub struct Drag {
    targets: TransformTargets,
    pivot: Vec2,
}

struct Gizmo<'a, 'b> {
    canvas: &'a Canvas<'b>,
    editor: &'a mut SceneEditor,
    cx: &'a mut Context,
    pivot: Vec2,
    center: Pos2,
    /// The rotation in degrees if one entity is selected, and otherwise 0.
    rotation: f32,
}

pub fn show(canvas: &Canvas, editor: &mut SceneEditor, cx: &mut Context) {
    if canvas.ui.ctx().dragged_id().is_none() {
        editor.gizmo = None;
    }
    let Some(preview) = cx.viewport.preview.as_ref().filter(|_| editor.drag.is_none()) else {
        return;
    };
    let top = cx.history.top();
    let movable = || preview.selected().filter(|it| !it.is_part && !it.locked && Some(it.id) != top);
    let Some(middle) = pose::middle(movable().map(|shape| shape.placed.transform.position)) else { return };
    let single = movable().next().filter(|_| movable().nth(1).is_none());
    let rotation = single.map_or(0.0, |shape| shape.placed.transform.rotation);
    let tool = editor.tool;
    let pivot = editor.gizmo.as_ref().filter(|_| tool != Tool::Move).map_or(middle, |it| it.pivot);
    let mut gizmo = Gizmo { canvas, editor, cx, pivot, center: canvas.screen(pivot), rotation };
    match tool {
        Tool::Move => gizmo.arrows(),
        Tool::Rotate => gizmo.ring(),
        Tool::Scale => gizmo.blocks(),
        Tool::Shapes | Tool::Pen | Tool::Region => {}
    }
}

impl Gizmo<'_, '_> {
    /// Moves the selection while a handle is dragged. `to` gives each entity's pose from its first pose and the pivot.
    fn drive(&mut self, label: &str, to: impl Fn(Transform, Vec2) -> Transform) {
        let (editor, cx) = (&mut *self.editor, &mut *self.cx);
        let drag = editor.gizmo.take();
        let drag = drag.unwrap_or_else(|| Drag { targets: moving::selected(cx), pivot: self.pivot });
        // The handles are where parallax draws the selection.
        let drawn = drag.targets.0.first().zip(cx.viewport.preview.as_ref());
        let pivot = drag.pivot - drawn.map_or(Vec2::ZERO, |(first, preview)| preview.shift_of(first.id));
        moving::set_poses(editor, cx, label, &drag.targets, self.canvas.gesture(), |target| {
            to(target.world, pivot)
        });
        (editor.gizmo, cx.viewport.defers_bake) = (Some(drag), true);
    }

    fn arrows(&mut self) {
        let canvas = self.canvas;
        for (axis, (name, color)) in AXES.into_iter().enumerate() {
            let (along, across) = [(vec2(1.0, 0.0), vec2(0.0, 1.0)), (vec2(0.0, 1.0), vec2(1.0, 0.0))][axis];
            let tip = self.center + along * ARM;
            // The part near the pivot is left to the entity, which drags freely.
            let area = Rect::from_two_pos(self.center + along * 24.0 - across * 5.0, tip + across * 5.0);
            let cursor = [CursorIcon::ResizeHorizontal, CursorIcon::ResizeVertical][axis];
            let handle = canvas.grab(&format!("Move along {name}"), self.pivot, area, cursor);
            let (color, base) = (handle.color(color), tip - along * 12.0);
            canvas.line(vec![self.center, base], false, Stroke::new(2.0, color));
            let side = along.rot90() * 5.0;
            let edge = Stroke::new(1.0, theme::SHADE);
            canvas.ui.painter().add(egui::Shape::convex_polygon(
                vec![tip, base - side, base + side],
                color,
                edge,
            ));
            if let Some((from, to)) = handle.drag {
                let offset = if canvas.snaps { canvas.settle(to) - from } else { (to - from).round() };
                let offset = offset * Vec2::AXES[axis];
                self.drive("Move", |pose, _| Transform { position: pose.position + offset, ..pose });
                canvas.readout(&format!("{:+} px", pose::tidy(offset[axis], 2)));
            }
        }
    }

    fn ring(&mut self) {
        let canvas = self.canvas;
        let knob = self.center + Rot2::from_angle(self.rotation.to_radians()) * vec2(ARM, 0.0);
        // egui hit-tests only rectangles, so the ring's hit area follows the pointer round it.
        let pointer = canvas.pointer.map(|pointer| canvas.screen(pointer));
        let spot = pointer.filter(|at| (at.distance(self.center) - ARM).abs() < 7.0).unwrap_or(knob);
        let area = Rect::from_center_size(spot, vec2(16.0, 16.0));
        let at = canvas.press().unwrap_or(canvas.camera.world_from_screen(spot));
        let handle = canvas.grab("Rotate", at, area, CursorIcon::Grab);
        let color = handle.color(theme::over_art(theme::accent));
        canvas.ring(self.center, ARM, Stroke::new(2.0, color));
        canvas.line(vec![self.center, knob], false, Stroke::new(1.0, color));
        canvas.ui.painter().circle(knob, 5.0, color, Stroke::new(1.0, theme::INK));
        let Some((from, to)) = handle.drag else { return };
        let degrees = (from - self.pivot).angle_to(to - self.pivot).to_degrees();
        if degrees.is_finite() {
            let degrees = canvas.settle_angle(degrees);
            self.drive("Rotate", |pose, pivot| Transform {
                position: pivot + turn(pose.position - pivot, degrees),
                rotation: pose.rotation + degrees,
                ..pose
            });
            canvas.readout(&format!("{degrees:+}°"));
        }
    }

    fn blocks(&mut self) {
        let (canvas, rotation) = (self.canvas, self.rotation);
        let axes = AXES
            .into_iter()
            .zip(Vec2::AXES)
            .map(|((name, color), way)| (format!("Scale along {name}"), color, way));
        for (name, color, way) in axes.chain([("Scale evenly".into(), theme::OUTLINE, Vec2::ONE)]) {
            let arm = turn(way.normalize(), rotation) * ARM;
            let (at, end) = (self.pivot + arm / canvas.camera.zoom, self.center + vec2(arm.x, arm.y));
            let area = Rect::from_center_size(end, vec2(14.0, 14.0));
            let handle: Handle = canvas.grab(&name, at, area, CursorIcon::Grab);
            let stretch = handle.drag.map_or(1.0, |(from, to)| {
                (to - self.pivot).dot(from - self.pivot) / (from - self.pivot).length_squared()
            });
            let end = self.center + (end - self.center) * stretch;
            canvas.line(vec![self.center, end], false, Stroke::new(1.5, handle.color(color)));
            canvas.square(end, 9.0, handle.color(color));
            if handle.drag.is_some() && stretch.is_finite() {
                let step = if canvas.snaps { FACTOR } else { 0.01 };
                // Keep the scale positive: flipping has its own commands, and a scale of 0 could not be dragged back.
                let stretch = pose::tidy(((stretch / step).round() * step).max(step), 2);
                let by = Vec2::ONE + (stretch - 1.0) * if canvas.modifiers.shift { Vec2::ONE } else { way };
                self.drive("Scale", |pose, pivot| Transform {
                    position: pivot + turn(turn(pose.position - pivot, -rotation) * by, rotation),
                    scale: pose.scale * by,
                    ..pose
                });
                canvas.readout(&format!("{stretch}×"));
            }
        }
    }
}
