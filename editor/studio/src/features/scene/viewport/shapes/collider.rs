//! The outlines of the selected collider's shapes, and the handles that move, resize, turn and reshape them.

use eframe::egui::{Align2, CursorIcon, Rect, Stroke, vec2};
use glam::{Affine2, Vec2};
use tickloft_project::edits::colliders::Shapes;
use tickloft_project::edits::outlines::{self, Limits, MAX_CHAIN_POINTS};
use tickloft_project::edits::pose::{local_from_world, tidy_point, turn};
use tickloft_shared::game::{Collider, Shape, Sprite};
use tickloft_shared::schema::DescribedRecord;
use tickloft_shared::schema::units::SIZE;

use super::Subject;
use crate::ui::viewport::canvas::{Canvas, HANDLE, SIDES, plate};
use crate::ui::viewport::corners::{CornerEdit, Corners, mark_crossing};
use crate::ui::{physics, theme};
use crate::wording;

/// How far the handle that turns a shape lies above it, in points.
const TURN_ARM: f32 = 26.0;

fn name_of(index: usize) -> String {
    if index == 0 { "Collider".into() } else { format!("Shape {}", index + 1) }
}

/// Draws what [`Shapes::outline`] gives.
pub fn stroke_outline(canvas: &Canvas, &(ref core, radius): &(Vec<Vec2>, f32), closed: bool, stroke: Stroke) {
    match core[..] {
        [centre] if radius > 0.0 => canvas.ring(canvas.screen(centre), radius * canvas.camera.zoom, stroke),
        [from, to] if radius > 0.0 => {
            canvas.line(physics::capsule(&canvas.camera, [from, to], radius), true, stroke)
        }
        _ => canvas.line(core.iter().map(|&at| canvas.screen(at)).collect(), closed, stroke),
    }
}

impl Subject<'_, '_> {
    /// `taken` are the points where other handles lie.
    pub(super) fn collider(&mut self, taken: &[Vec2]) -> Option<()> {
        let mut shapes = Shapes::of(&self.components)?;
        let count = shapes.parts.len();
        if self.editing {
            self.tool.shape = self.tool.shape.min(count - 1);
        }
        (0..count).for_each(|index| self.outline(&shapes, index));
        // A scale of nothing cannot be undone, so no handle could say where a point belongs.
        (self.editing && self.pose.scale.x * self.pose.scale.y != 0.0).then_some(())?;
        let (index, name) = (self.tool.shape, name_of(self.tool.shape));
        let mut label = match shapes.parts[index].shape {
            Shape::Circle { .. } => self.radius(&name, &mut shapes, index),
            Shape::Box { .. } | Shape::Capsule { .. } => {
                let resized = self.size(&name, &mut shapes, index);
                self.angle(&name, &mut shapes, index).or(resized)
            }
            Shape::Polygon { .. } | Shape::Chain { .. } => self.corners(&name, &mut shapes, index),
        };
        let mut taken = taken.to_vec();
        for index in 0..count {
            label = self.centre(&mut shapes, index, &mut taken).or(label);
        }
        self.set_shapes(label?, &shapes);
        Some(())
    }

    pub(super) fn set_shapes(&mut self, label: &str, shapes: &Shapes) {
        if self.part.is_some() {
            let changes = shapes.changes_from(&Shapes::of(&self.components).unwrap_or_default());
            return self.set(label, &Collider::RECORD, changes);
        }
        self.cx.edit_selected(label, self.cx.gesture(), |doc, entity| shapes.give_to(doc, entity));
        self.cx.viewport.defers_bake = true;
    }

    fn outline(&self, shapes: &Shapes, index: usize) {
        let (canvas, shape) = (self.canvas, &shapes.parts[index].shape);
        let (outline, fault) = (shapes.outline(index, self.pose), outlines::fault(shape));
        let is_pictured = self.components.iter().any(|component| component.name == Sprite::RECORD.name);
        let stroke = match self.editing {
            _ if fault.is_some() => Stroke::new(1.0, theme::over_art(theme::error)),
            true if index == self.tool.shape => Stroke::new(1.5, theme::SHAPE),
            // With no sprite, the collider is what shows that it is selected.
            false if !is_pictured => Stroke::new(1.5, theme::OUTLINE),
            _ => Stroke::new(1.0, theme::SHAPE),
        };
        stroke_outline(canvas, &outline, outlines::is_closed(shape), stroke);
        let core = outline.0;
        if let Some(fault) = fault {
            mark_crossing(canvas, &core, &fault);
            let (min, max) = if core.is_empty() {
                (self.pose.position, self.pose.position)
            } else {
                outlines::bounds(&core)
            };
            let below = canvas.screen(min.midpoint(max).with_y(max.y)) + vec2(0.0, 10.0);
            plate(canvas.ui, below, Align2::CENTER_TOP, &wording::capitalised(&fault.to_string()));
        }
    }

    /// Moves a shape, and gives it the handles.
    fn centre(&mut self, shapes: &mut Shapes, index: usize, taken: &mut Vec<Vec2>) -> Option<&'static str> {
        let (canvas, frame, part) = (self.canvas, shapes.frame(index, self.pose), &mut shapes.parts[index]);
        let points: Vec<_> =
            outlines::points(&part.shape).into_iter().map(|at| frame.transform_point2(at)).collect();
        let is_drawn =
            matches!(part.shape, Shape::Polygon { .. } | Shape::Chain { .. }) && !points.is_empty();
        let (min, max) = outlines::bounds(&points);
        let middle = if is_drawn { min.midpoint(max) } else { frame.translation };
        let edge =
            outlines::nearest_edge(&points, outlines::is_closed(&part.shape), middle).filter(|_| is_drawn);
        let others = taken.iter().copied().chain(edge.map(|(_, nearest)| nearest));
        let crowd = others.filter(|at| at.distance(middle) * canvas.camera.zoom < HANDLE).count() as f32;
        taken.push(middle);
        let color = if index == self.tool.shape { theme::SHAPE } else { theme::over_art(theme::weak) };
        let handle =
            canvas.dot_beside(&format!("{} centre", name_of(index)), middle, vec2(12.0, 12.0) * crowd, color);
        // A hollow tells it from the corners.
        canvas.ui.painter().circle_filled(handle.response.rect.center(), 2.0, theme::INK);
        if handle.response.clicked() || handle.response.drag_started() {
            self.tool.shape = index;
            canvas.ui.ctx().request_repaint();
        }
        let (from, to) = handle.drag?;
        // It is the shape's origin that snaps, so that corners which are on the grid stay on it.
        let origin = frame.translation - middle;
        let to = if canvas.snaps { canvas.settle(to + origin) } else { from + origin + (to - from).round() };
        part.offset = tidy_point(local_from_world(self.pose, to), self.pose.scale);
        Some("Move collider")
    }

    fn sized(&self, size: Vec2) -> Vec2 {
        tidy_point(size, self.pose.scale).clamp(Vec2::splat(SIZE.min as f32), Vec2::splat(SIZE.max as f32))
    }

    fn radius(&self, name: &str, shapes: &mut Shapes, index: usize) -> Option<&'static str> {
        let (canvas, (core, radius)) = (self.canvas, shapes.outline(index, self.pose));
        let (_, to) = canvas.dot(&format!("{name} radius"), core[0] + Vec2::X * radius, theme::SHAPE).drag?;
        let pixels = canvas.settle(Vec2::splat(2.0 * to.distance(core[0]))).x.max(2.0) / 2.0;
        let pixels = if canvas.snaps { pixels } else { pixels.round() };
        canvas.readout(&format!("{pixels} px"));
        let radius = self.sized(Vec2::splat(pixels / self.pose.scale.abs().max_element())).x;
        shapes.parts[index].shape = Shape::Circle { radius };
        Some("Resize collider")
    }

    /// Handles round a box or a capsule, along its own axes. With Alt the opposite side moves too.
    fn size(&self, name: &str, shapes: &mut Shapes, index: usize) -> Option<&'static str> {
        let (canvas, frame, part) = (self.canvas, shapes.frame(index, self.pose), &mut shapes.parts[index]);
        let (Shape::Box { size } | Shape::Capsule { extent: size }) = &mut part.shape else { return None };
        // How many pixels of the world a unit along each of its axes is.
        let pixels = Vec2::new(frame.matrix2.x_axis.length(), frame.matrix2.y_axis.length());
        let mut dragged = None;
        for (side, share, _) in SIDES {
            let (way, name) = (Vec2::from(share) * 2.0 - 1.0, format!("{name} {side}"));
            // On a short side there is room for the corners alone.
            let is_cramped = (0..2).any(|axis| {
                way[axis] == 0.0 && size[axis] * pixels[axis] * canvas.camera.zoom < 2.0 * HANDLE
            });
            if is_cramped && !canvas.ui.ctx().is_being_dragged(canvas.handle_id(&name)) {
                continue;
            }
            let at = frame.transform_point2(way * *size / 2.0);
            let area = Rect::from_center_size(canvas.screen(at), vec2(HANDLE, HANDLE));
            let handle = canvas.grab(&name, at, area, resize_cursor(frame.transform_vector2(way / pixels)));
            canvas.square(area.center(), 6.0, handle.color(theme::SHAPE));
            let start_id = handle.response.id.with("start");
            if handle.response.drag_started() {
                canvas.ui.data_mut(|data| data.insert_temp(start_id, (frame, *size)));
            }
            let start = canvas.ui.data(|data| data.get_temp::<(Affine2, Vec2)>(start_id));
            dragged = dragged.or(handle.drag.zip(start).map(|((_, to), start)| (way, to, start)));
        }
        let (way, to, (start, before)) = dragged?;
        // An upright side snaps to the grid's lines. A turned one lies on none, so its length snaps.
        let is_level = start.matrix2.x_axis.normalize_or_zero().abs().min_element() < 1e-4;
        let reach = start.inverse().transform_point2(if is_level { canvas.settle(to) } else { to }) * way;
        let wanted = if canvas.modifiers.alt { 2.0 * reach.abs() } else { reach + before / 2.0 } * pixels;
        let wanted = if is_level { wanted } else { canvas.settle(wanted) }.max(Vec2::ONE) / pixels;
        *size = self.sized(Vec2::select(way.cmpeq(Vec2::ZERO), before, wanted));
        let shift = if canvas.modifiers.alt { Vec2::ZERO } else { way * (*size - before) / 2.0 };
        let shown = (*size * pixels).round();
        canvas.readout(&format!("{} × {} px", shown.x, shown.y));
        part.offset = tidy_point(local_from_world(self.pose, start.transform_point2(shift)), self.pose.scale);
        Some("Resize collider")
    }

    fn angle(&self, name: &str, shapes: &mut Shapes, index: usize) -> Option<&'static str> {
        let (canvas, pose) = (self.canvas, self.pose);
        let (frame, is_upright) = (shapes.frame(index, pose), shapes.is_upright(index));
        let (Shape::Box { size } | Shape::Capsule { extent: size }) = shapes.parts[index].shape else {
            return None;
        };
        // The handle stays on the same side when an upright box begins to turn and mirror with its entity.
        let up = if pose.scale.y < 0.0 { Vec2::Y } else { Vec2::NEG_Y };
        let top = frame.transform_vector2(if is_upright { Vec2::NEG_Y } else { up } * size.y / 2.0);
        let knob = frame.translation + top + top.normalize_or_zero() * TURN_ARM / canvas.camera.zoom;
        let stalk = [frame.translation + top, knob].map(|at| canvas.screen(at));
        canvas.line(stalk.into(), false, Stroke::new(1.0, theme::SHAPE));
        let (_, to) = canvas.dot(&format!("{name} angle"), knob, theme::SHAPE).drag?;
        let way = turn(to - frame.translation, -pose.rotation) / pose.scale;
        let degrees = Some(canvas.settle_angle(up.angle_to(way).to_degrees())).filter(|it| it.is_finite())?;
        canvas.readout(&format!("{degrees}°"));
        // At 0° it would jump upright again on an entity that is turned.
        shapes.turns |= is_upright && pose.rotation != 0.0;
        shapes.parts[index].angle = degrees;
        Some("Turn collider")
    }

    fn corners(&self, name: &str, shapes: &mut Shapes, index: usize) -> Option<&'static str> {
        let (frame, (world, _)) = (shapes.frame(index, self.pose), shapes.outline(index, self.pose));
        let closed = outlines::is_closed(&shapes.parts[index].shape);
        let (points, most) = match &mut shapes.parts[index].shape {
            Shape::Polygon { points } => (points, Limits::COLLIDER.corners),
            Shape::Chain { points, .. } => (points, MAX_CHAIN_POINTS),
            _ => return None,
        };
        let edit = Corners { name, points: &world, closed, most, color: theme::SHAPE }.show(self.canvas)?;
        let is_last = matches!(edit, CornerEdit::Remove(_)) && points.len() <= if closed { 3 } else { 2 };
        (!is_last).then_some(())?;
        edit.apply(points, |at| tidy_point(frame.inverse().transform_point2(at), self.pose.scale));
        Some(edit.label())
    }
}

fn resize_cursor(way: Vec2) -> CursorIcon {
    let eighths = (way.to_angle() / std::f32::consts::FRAC_PI_4).round() as i32;
    [CursorIcon::ResizeHorizontal, CursorIcon::ResizeNwSe, CursorIcon::ResizeVertical, CursorIcon::ResizeNeSw]
        [eighths.rem_euclid(4) as usize]
}
