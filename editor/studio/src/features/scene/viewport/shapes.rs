//! The outlines and handles of what has a shape but no picture: colliders, paths, ranges and parts.

use eframe::egui::{Stroke, vec2};
use glam::Vec2;
use tickloft_project::document::{Component, Entity, PartChange};
use tickloft_project::edits::entities::{field_or_default, prefab_of, set_field, title};
use tickloft_project::edits::pose::{Aabb, divide, local_from_world, tidy_point, world_from_local};
use tickloft_shared::game::{
    Chase, Collider, Magnet, NineSlice, Orbit, Path, Patrol, Repeat, Shape, Transform,
};
use tickloft_shared::schema::{Described, DescribedRecord, Record, Value};

use crate::context::Context;
use crate::features::scene::{SceneEditor, Tool};
use crate::ui::theme;
use crate::ui::viewport::canvas::Canvas;

/// Distances from an entity that are worth seeing, and what each is called.
const RANGES: [(&Record, &str, &str); 4] = [
    (&Orbit::RECORD, "radius", "Orbit radius"),
    (&Magnet::RECORD, "radius", "Magnet radius"),
    (&Chase::RECORD, "range", "Chase range"),
    (&Patrol::RECORD, "distance", "Patrol distance"),
];
/// More colliders than this in sight would be a blur, and slow to draw.
const MOST_COLLIDERS: usize = 2000;

/// The one selected entity.
struct Subject<'a, 'b> {
    canvas: &'a Canvas<'b>,
    cx: &'a mut Context,
    components: Vec<Component>,
    pose: Transform,
    /// Whether it shows handles as well as outlines.
    editing: bool,
}

pub fn show(canvas: &Canvas, editor: &mut SceneEditor, cx: &mut Context) {
    if editor.show_colliders {
        all_colliders(canvas, cx);
    }
    let (Some(preview), Some(scene), &[id]) =
        (&cx.viewport.preview, cx.history.stage(), cx.history.focus.selection.entities())
    else {
        return;
    };
    let (Some(entity), Some(shape)) = (scene.entity(id), preview.selected().find(|it| !it.is_part)) else {
        return;
    };
    let prefab = prefab_of(cx.history.doc(), entity);
    let components = entity.merged_components(prefab);
    let parts = PartChange::applied(&entity.parts, prefab.map_or(&[], |prefab| &prefab.children));
    let (pose, locked) = (shape.placed.transform, shape.locked);
    let (corners, editing) = (shape.bounds(), editor.tool == Tool::Shapes && !locked);
    let parent = entity.parent.and_then(|parent| preview.pose_of(parent)).unwrap_or_default();
    let mut subject = Subject { canvas, cx, components, pose, editing };
    subject.parts(&parts);
    subject.ranges();
    subject.nine_slice(corners);
    subject.collider();
    subject.path(parent, locked);
}

/// The box round a collider, which scales with its entity and does not turn.
fn collider_box(shape: &Shape, offset: Vec2, pose: Transform) -> Aabb {
    let half = match *shape {
        Shape::Circle { radius } => Vec2::splat(radius * pose.scale.abs().max_element()),
        Shape::Box { size } => size * pose.scale.abs() / 2.0,
        _ => todo!(),
    };
    let center = world_from_local(pose, offset);
    (center - half, center + half)
}

fn outline(canvas: &Canvas, shape: &Shape, corners: Aabb, width: f32) {
    let (rect, stroke) = (canvas.camera.screen_rect(corners), Stroke::new(width, theme::SHAPE));
    match shape {
        Shape::Circle { .. } => canvas.ring(rect.center(), rect.width() / 2.0, stroke),
        Shape::Box { .. } => canvas.frame(rect, stroke),
        _ => todo!(),
    }
}

fn all_colliders(canvas: &Canvas, cx: &Context) {
    let shapes = cx.viewport.preview.iter().flat_map(|preview| preview.shapes());
    let boxes = shapes.filter_map(|shape| {
        let collider = shape.placed.collider.as_ref()?;
        Some((&collider.shape, collider_box(&collider.shape, collider.offset, shape.placed.transform)))
    });
    let in_sight =
        boxes.filter(|&(_, corners)| canvas.camera.screen_rect(corners).intersects(canvas.camera.rect));
    in_sight.take(MOST_COLLIDERS).for_each(|(shape, corners)| outline(canvas, shape, corners, 1.0));
}

impl Subject<'_, '_> {
    /// A field of one of the entity's components, or `None` if it lacks the component.
    fn field<T: Described>(&self, record: &Record, field: &str) -> Option<T> {
        let component = self.components.iter().find(|component| component.name == record.name)?;
        field_or_default(record, &component.fields, field)
    }

    fn set(&mut self, label: &str, record: &Record, fields: Vec<(&str, Value)>) {
        self.cx.edit_selected(label, self.canvas.gesture(), |doc, entity: &mut Entity| {
            for (field, value) in &fields {
                set_field(doc, entity, record, field, Some(value.clone()));
            }
        });
        self.cx.viewport.defers_bake = true;
    }

    fn collider(&mut self) -> Option<()> {
        let (record, canvas, scale) = (&Collider::RECORD, self.canvas, self.pose.scale);
        let (shape, offset): (Shape, Vec2) = (self.field(record, "shape")?, self.field(record, "offset")?);
        let corners = collider_box(&shape, offset, self.pose);
        outline(canvas, &shape, corners, if self.editing { 1.5 } else { 1.0 });
        self.editing.then_some(())?;
        let (pose, center) = (self.pose, corners.0.midpoint(corners.1));
        let offset_to = |center| ("offset", tidy_point(local_from_world(pose, center), scale).to_value());
        let sized = |size| tidy_point(size, scale).max(Vec2::splat(0.01));
        if let Some((from, to)) = canvas.dot("Collider centre", center, theme::SHAPE).drag {
            self.set("Move collider", record, vec![offset_to(from + (to - from).round())]);
        }
        let fields = match shape {
            Shape::Circle { .. } => {
                let (_, to) = canvas.dot("Collider radius", center.with_x(corners.1.x), theme::SHAPE).drag?;
                let pixels = to.distance(center).round().max(1.0);
                canvas.readout(&format!("{pixels} px"));
                let radius =
                    sized(divide(Vec2::splat(pixels), Vec2::splat(scale.abs().max_element()), 1.0)).x;
                vec![("shape", Shape::Circle { radius }.to_value())]
            }
            Shape::Box { .. } => {
                let (min, max) = canvas.resize("Collider", corners, theme::SHAPE, false)?;
                let size = sized(divide(max - min, scale.abs(), 1.0));
                vec![("shape", Shape::Box { size }.to_value()), offset_to(min.midpoint(max))]
            }
            _ => todo!(),
        };
        self.set("Resize collider", record, fields);
        Some(())
    }

    /// The handles of a nine-slice. It grows about the frame's pivot, so they resize it about its centre.
    fn nine_slice(&mut self, corners: Aabb) -> Option<()> {
        self.field::<Vec2>(&NineSlice::RECORD, "size")
            .filter(|_| self.editing && self.pose.rotation == 0.0)?;
        let (min, max) = self.canvas.resize("Nine-slice", corners, theme::OUTLINE, true)?;
        let size = tidy_point(divide(max - min, self.pose.scale.abs(), 1.0), self.pose.scale).max(Vec2::ONE);
        self.set("Resize", &NineSlice::RECORD, vec![("size", size.to_value())]);
        // Only a bake can show the picture at its new size.
        self.cx.viewport.defers_bake = false;
        Some(())
    }

    /// Moves a part of this instance alone. It takes a bake to show.
    fn parts(&mut self, parts: &[Entity]) {
        let (canvas, pose, editing) = (self.canvas, self.pose, self.editing);
        for (at, part) in parts.iter().enumerate().filter(|_| editing) {
            let spot = world_from_local(pose, part.position);
            let handle = canvas.dot(&format!("Move part {}", at + 1), spot, theme::OVERRIDE);
            let drag = handle.drag;
            handle.response.on_hover_text(format!("Move {} in this instance alone", title(part)));
            let Some((_, to)) = drag else { continue };
            let position = Some(tidy_point(local_from_world(pose, canvas.settle(to)), pose.scale));
            self.cx.edit_selected("Move part", canvas.gesture(), |_, entity| {
                match entity.parts.iter_mut().find(|change| change.part == part.id) {
                    Some(change) => change.position = position,
                    None => entity.parts.push(PartChange { position, ..PartChange::of(part.id) }),
                }
            });
        }
    }

    fn ranges(&mut self) {
        let (canvas, center, stroke) = (self.canvas, self.pose.position, Stroke::new(1.0, theme::ROUTE));
        for (record, field, name) in RANGES {
            let Some(reach) = self.field::<f32>(record, field).filter(|&reach| reach > 0.0) else { continue };
            let (middle, radius) = (canvas.screen(center), reach * canvas.camera.zoom);
            if record.name == Patrol::RECORD.name {
                let ends = [-radius, radius].map(|x| middle + vec2(x, 0.0));
                canvas.line(ends.into(), false, stroke);
                ends.iter().for_each(|&end| {
                    canvas.line(vec![end - vec2(0.0, 6.0), end + vec2(0.0, 6.0)], false, stroke)
                });
            } else {
                canvas.ring(middle, radius, stroke);
            }
            if self.editing
                && let Some((_, to)) = canvas.dot(name, center + Vec2::X * reach, theme::ROUTE).drag
            {
                let reach = canvas.settle(Vec2::splat(to.distance(center))).x.clamp(1.0, 1e6);
                canvas.readout(&format!("{reach} px"));
                self.set(&format!("Change {name}"), record, vec![(field, reach.to_value())]);
            }
        }
    }

    /// A path's points are from where the entity starts, along its parent's axes.
    fn path(&mut self, parent: Transform, locked: bool) -> Option<()> {
        let (record, canvas) = (&Path::RECORD, self.canvas);
        let mut points: Vec<Vec2> = self.field(record, "points")?;
        let (smooth, repeat) = (self.field(record, "smooth")?, self.field::<Repeat>(record, "repeat")?);
        let space = Transform { position: self.pose.position, ..parent };
        let route = tickloft_sim::route(&Path { points: points.clone(), smooth, repeat, ..Path::default() });
        let line = route.into_iter().map(|point| canvas.screen(world_from_local(space, point)));
        canvas.line(line.collect(), false, Stroke::new(1.5, theme::ROUTE));
        (!locked).then_some(())?;

        let local = |point| tidy_point(local_from_world(space, canvas.settle(point)), space.scale);
        let corners: Vec<_> =
            [Vec2::ZERO].iter().chain(&points).map(|&it| world_from_local(space, it)).collect();
        let mut label = None;
        if self.editing && points.len() < record.field("points")?.quantity.most {
            let (last, before) = (corners[points.len()], corners[points.len().saturating_sub(1)]);
            let beyond = last + (last - before).normalize_or(Vec2::X) * 36.0 / canvas.camera.zoom;
            for (at, spot) in
                corners.windows(2).map(|two| two[0].midpoint(two[1])).chain([beyond]).enumerate()
            {
                let handle = canvas.dot(&format!("Add path point {}", at + 1), spot, theme::RAISED);
                let color = if handle.response.hovered() { theme::BACKDROP } else { theme::ROUTE };
                for arm in [vec2(3.0, 0.0), vec2(0.0, 3.0)] {
                    let middle = canvas.screen(spot);
                    canvas.ui.painter().line_segment([middle - arm, middle + arm], Stroke::new(1.2, color));
                }
                if handle.response.on_hover_text("Add a point here").clicked() {
                    points.insert(at, local(spot));
                    label = Some("Add path point");
                }
            }
        }
        for (at, &corner) in corners[1..].iter().enumerate().filter(|_| label.is_none()).collect::<Vec<_>>() {
            let handle = canvas.dot(&format!("Path point {}", at + 1), corner, theme::ROUTE);
            if let Some((_, to)) = handle.drag {
                points[at] = local(to);
                canvas.readout(&format!("{}, {}", points[at].x, points[at].y));
                label = Some("Move path point");
            } else if handle
                .response
                .on_hover_text("Drag to move. Right-click to remove.")
                .secondary_clicked()
            {
                points.remove(at);
                label = Some("Remove path point");
            }
        }
        self.set(label?, record, vec![("points", points.to_value())]);
        Some(())
    }
}
