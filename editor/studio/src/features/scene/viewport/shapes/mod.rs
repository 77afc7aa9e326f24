//! The outlines and handles of what has a shape but no picture: colliders, joints, paths, ranges and parts.

pub mod bar;
mod collider;
mod drawn;
mod joint;
mod joints;
mod light;
mod mask;
mod tracing;

use eframe::egui::{Stroke, vec2};
use glam::Vec2;
use tickloft_project::document::{Component, Entity, EntityId, PartChange};
use tickloft_project::edits::entities::{field_or_default, prefab_of, set_field, title};
use tickloft_project::edits::joints::Assembly;
use tickloft_project::edits::pose::{self, Aabb, divide, local_from_world, tidy_point, world_from_local};
use tickloft_shared::game::{Chase, Magnet, NineSlice, Orbit, Path, Patrol, Repeat, Transform};
use tickloft_shared::schema::{Described, DescribedRecord, Record, Value};

pub use self::light::light_icon;
use crate::context::Context;
use crate::context::baking::Version;
use crate::features::scene::{SceneEditor, Tool};
use crate::ui::viewport::canvas::Canvas;
use crate::ui::{physics, theme};

/// Distances from an entity that are worth seeing, and what each is called.
const RANGES: [(&Record, &str, &str); 4] = [
    (&Orbit::RECORD, "radius", "Orbit radius"),
    (&Magnet::RECORD, "radius", "Magnet radius"),
    (&Chase::RECORD, "range", "Chase range"),
    (&Patrol::RECORD, "distance", "Patrol distance"),
];
/// More colliders than this in sight would be a blur, and slow to draw.
const MOST_COLLIDERS: usize = 2000;

/// What the Shape tool keeps from frame to frame.
#[derive(Default)]
pub struct ShapeTool {
    /// The entity that `part` and `shape` are of.
    entity: Option<EntityId>,
    /// The part of an instance whose collider and joints have the handles, in place of the instance's own.
    part: Option<EntityId>,
    /// Which of the collider's shapes has the handles.
    shape: usize,
    /// What the bar or a command asked for, to be done when the viewport is next drawn.
    pub asked: Option<bar::Request>,
    /// What the bar has to offer, while an entity has handles.
    offer: Option<bar::Offer>,
    tracing: tracing::Settings,
    /// The scene's bodies and joints, and the version that they were gathered from.
    assembly: Option<(Version, Assembly)>,
}

/// The one selected entity, or a part of it.
struct Subject<'a, 'b> {
    canvas: &'a Canvas<'b>,
    cx: &'a mut Context,
    tool: &'a mut ShapeTool,
    id: EntityId,
    part: Option<EntityId>,
    components: Vec<Component>,
    pose: Transform,
    /// Whether it shows handles as well as outlines.
    editing: bool,
}

pub fn show(canvas: &Canvas, editor: &mut SceneEditor, cx: &mut Context) {
    let (tool, has_handles) = (&mut editor.shapes, editor.tool == Tool::Shapes);
    tool.offer = None;
    if editor.show_colliders {
        all_colliders(canvas, cx);
        joints::outline_all(canvas, tool, cx, None);
    }
    selected(canvas, tool, cx, has_handles, editor.show_colliders);
    tool.asked = None;
}

fn selected(
    canvas: &Canvas,
    tool: &mut ShapeTool,
    cx: &mut Context,
    has_handles: bool,
    all_outlined: bool,
) -> Option<()> {
    let &[id] = cx.history.focus.selection.entities() else { return None };
    let (preview, scene) = (cx.viewport.preview.as_ref()?, cx.history.stage()?);
    let (entity, shape) = (scene.entity(id)?, preview.selected().find(|it| !it.is_part)?);
    let (doc, prefab) = (cx.history.doc(), prefab_of(cx.history.doc(), entity));
    let prefab = prefab.as_deref();
    let components = entity.merged_components(prefab);
    let parts = PartChange::applied(&entity.parts, prefab.map_or(&[], |prefab| &prefab.children));
    let (pose, locked) = (shape.placed.transform, shape.locked);
    let (corners, editing) = (shape.bounds(), has_handles && !locked);
    let parent = entity.parent.and_then(|parent| preview.pose_of(parent)).unwrap_or_default();
    if tool.entity.replace(id) != Some(id) {
        (tool.part, tool.shape) = (None, 0);
    }
    let chosen = parts.iter().find(|part| editing && Some(part.id) == tool.part);
    let chosen = chosen.map(|it| {
        (it, it.merged_components(prefab_of(doc, it).as_deref()), pose::then(pose, pose::local(doc, it)))
    });
    tool.part = chosen.as_ref().map(|(part, ..)| part.id);
    if !all_outlined && !parts.is_empty() {
        joints::outline_all(canvas, tool, cx, Some(id));
    }

    let mut subject =
        Subject { canvas, cx, tool, id, part: None, components, pose, editing: editing && chosen.is_none() };
    subject.ranges();
    subject.light();
    subject.mask();
    subject.nine_slice(corners);
    let spots: Vec<_> = parts.iter().map(|part| world_from_local(pose, part.position)).collect();
    subject.collider_and_joints(&spots, None);
    subject.path(parent, locked);
    if let Some((part, components, pose)) = chosen {
        (subject.part, subject.components, subject.pose, subject.editing) =
            (Some(part.id), components, pose, true);
        subject.light();
        subject.mask();
        subject.collider_and_joints(&spots, Some(title(part)));
    }
    if editing {
        subject.parts(pose, &parts);
    }
    Some(())
}

/// The one selected entity's own collider is left to [`Subject`], which follows a drag without a bake.
fn all_colliders(canvas: &Canvas, cx: &Context) {
    let shapes = cx.viewport.preview.iter().flat_map(|preview| preview.shapes());
    let others = shapes.filter(|shape| shape.is_part || cx.history.focus.selection.entities() != [shape.id]);
    let in_sight = others.filter(|shape| {
        // A sprite's bounds say nothing of its collider's, so some room is allowed.
        let near = canvas.camera.rect.expand2(canvas.camera.rect.size());
        !shape.placed.pieces.is_empty() && canvas.camera.screen_rect(shape.bounds()).intersects(near)
    });
    for piece in in_sight.take(MOST_COLLIDERS).flat_map(|shape| &shape.placed.pieces) {
        for stroke in [Stroke::new(2.5, theme::SHADE), Stroke::new(1.0, theme::SHAPE)] {
            physics::piece(canvas.ui.painter(), &canvas.camera, piece, stroke);
        }
    }
}

/// An instance's override of one of its parts, which is added if it has none yet.
fn change_of(entity: &mut Entity, part: EntityId) -> &mut PartChange {
    let at = entity.parts.iter().position(|change| change.part == part).unwrap_or_else(|| {
        entity.parts.push(PartChange::of(part));
        entity.parts.len() - 1
    });
    &mut entity.parts[at]
}

impl Subject<'_, '_> {
    /// A field of one of the entity's components, or `None` if it lacks the component.
    fn field<T: Described>(&self, record: &Record, field: &str) -> Option<T> {
        let component = self.components.iter().find(|component| component.name == record.name)?;
        field_or_default(record, &component.fields, field)
    }

    fn set(&mut self, label: &str, record: &Record, fields: Vec<(&str, Value)>) {
        let part = self.part;
        self.cx.edit_selected(label, self.canvas.gesture(), |doc, entity: &mut Entity| {
            let Some(part) = part else {
                return fields
                    .iter()
                    .for_each(|(field, to)| set_field(doc, entity, record, field, Some(to.clone())));
            };
            let own = &mut change_of(entity, part).components;
            if own.iter().all(|component| component.name != record.name) {
                own.push(Component::new(record.name));
            }
            for component in own.iter_mut().filter(|component| component.name == record.name) {
                fields.iter().for_each(|(field, to)| component.fields.set(field, to.clone()));
            }
        });
        self.cx.viewport.defers_bake = true;
    }

    /// `spots` are where its parts' handles lie, and `part` is the title of the part that it is.
    fn collider_and_joints(&mut self, spots: &[Vec2], part: Option<&str>) {
        let taken: Vec<_> = spots.iter().copied().chain(self.anchors()).collect();
        self.signs();
        self.collider(&taken);
        self.joints();
        self.drawn_shapes();
        if self.editing {
            self.serve_bar(part);
        }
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

    /// Moves a part of an instance that stands at `pose`, which takes a bake to show. A click gives the part the handles.
    fn parts(&mut self, pose: Transform, parts: &[Entity]) {
        let canvas = self.canvas;
        // The part that has the handles is moved from beside its origin, where its joint's anchor most often is.
        for (at, part) in parts.iter().enumerate() {
            let (name, spot) = (format!("Move part {}", at + 1), world_from_local(pose, part.position));
            let aside = if self.part == Some(part.id) { vec2(-14.0, 14.0) } else { vec2(0.0, 0.0) };
            let handle = canvas.dot_beside(&name, spot, aside, theme::over_art(theme::overridden));
            let drag = handle.drag;
            let about = format!("Move {} in this instance alone. Click to edit its shapes.", title(part));
            if handle.response.on_hover_text(about).clicked() {
                (self.tool.part, self.tool.shape) = (Some(part.id).filter(|id| self.part != Some(*id)), 0);
                canvas.ui.ctx().request_repaint();
            }
            let Some((_, to)) = drag else { continue };
            let position = Some(tidy_point(local_from_world(pose, canvas.settle(to)), pose.scale));
            self.cx.edit_selected("Move part", canvas.gesture(), |_, it| {
                change_of(it, part.id).position = position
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
                let handle =
                    canvas.dot(&format!("Add path point {}", at + 1), spot, theme::over_art(theme::raised));
                let color = if handle.response.hovered() { theme::INK } else { theme::ROUTE };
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
