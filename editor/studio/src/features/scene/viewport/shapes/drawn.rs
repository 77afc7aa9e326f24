//! The handles of the lines and shapes that an entity draws: their points, sizes, radii and angles.

use eframe::egui::{Align2, Stroke, vec2};
use glam::Vec2;
use tickloft_physics::decompose;
use tickloft_project::edits::outlines;
use tickloft_project::edits::pose::{local_from_world, tidy_point, world_from_local};
use tickloft_shared::game::{Beam, Circle, Line, Polygon, Rectangle, TiledSprite, Trail};
use tickloft_shared::schema::units::LENGTH;
use tickloft_shared::schema::{Described, DescribedRecord, Record, Value};

use super::Subject;
use crate::ui::theme;
use crate::ui::viewport::canvas::{HANDLE, SIDES, plate};
use crate::ui::viewport::corners::{CornerEdit, Corners, mark_crossing};
use crate::wording;

impl Subject<'_, '_> {
    pub(super) fn drawn_shapes(&mut self) {
        // A scale of nothing cannot be undone, so no handle could say where a point belongs.
        if self.editing && self.pose.scale.x * self.pose.scale.y != 0.0 {
            self.drawn_points(&Line::RECORD, self.field(&Line::RECORD, "closed").unwrap_or(false), 2);
            self.drawn_points(&Polygon::RECORD, true, 3);
            self.drawn_box(&Rectangle::RECORD);
            self.drawn_box(&TiledSprite::RECORD);
            self.drawn_circle();
            self.drawn_point(&Trail::RECORD, "offset", "Trail start", false);
            self.drawn_point(&Beam::RECORD, "offset", "Beam start", false);
            self.drawn_point(
                &Beam::RECORD,
                "to",
                "Beam end",
                self.field(&Beam::RECORD, "world") == Some(true),
            );
        }
    }

    /// Only a bake can show a shape as it has become, so that is not put off until the drag ends.
    fn reshape(&mut self, label: &str, record: &Record, fields: Vec<(&str, Value)>) {
        self.set(label, record, fields);
        self.cx.viewport.defers_bake = false;
    }

    fn local(&self, point: Vec2) -> Vec2 {
        tidy_point(local_from_world(self.pose, point), self.pose.scale)
    }

    fn drawn_points(&mut self, record: &Record, closed: bool, fewest: usize) -> Option<()> {
        let mut points = self.field::<Vec<Vec2>>(record, "points").filter(|points| !points.is_empty())?;
        let (canvas, most) = (self.canvas, record.field("points")?.quantity.most);
        let world: Vec<_> = points.iter().map(|&point| world_from_local(self.pose, point)).collect();
        canvas.line(
            world.iter().map(|&at| canvas.screen(at)).collect(),
            closed,
            Stroke::new(1.0, theme::OUTLINE),
        );
        if let Some(fault) = (record.name == Polygon::RECORD.name).then(|| decompose(&points).err()).flatten()
        {
            mark_crossing(canvas, &world, &fault);
            let (min, max) = outlines::bounds(&world);
            let below = canvas.screen(min.midpoint(max).with_y(max.y)) + vec2(0.0, 10.0);
            plate(canvas.ui, below, Align2::CENTER_TOP, &wording::capitalised(&fault.to_string()));
        }
        let mut edit =
            Corners { name: record.name, points: &world, closed, most, color: theme::OUTLINE }.show(canvas);
        if let [.., before, last] = world[..]
            && !closed
            && points.len() < most
        {
            let beyond = last + (last - before).normalize_or(Vec2::X) * 36.0 / canvas.camera.zoom;
            if canvas
                .dot("Extend line", beyond, theme::over_art(theme::raised))
                .response
                .on_hover_text("Add a point here")
                .clicked()
            {
                edit = Some(CornerEdit::Insert(points.len(), canvas.settle(beyond)));
            }
        }
        let edit = edit.filter(|edit| !matches!(edit, CornerEdit::Remove(_)) || points.len() > fewest)?;
        edit.apply(&mut points, |at| self.local(at));
        self.reshape(edit.label(), record, vec![("points", points.to_value())]);
        Some(())
    }

    fn drawn_point(&mut self, record: &Record, field: &str, name: &str, is_in_world: bool) -> Option<()> {
        let (canvas, point) = (self.canvas, self.field::<Vec2>(record, field)?);
        let at = if is_in_world { point } else { world_from_local(self.pose, point) };
        let to = canvas.settle(canvas.dot(name, at, theme::OUTLINE).drag?.1);
        let point = if is_in_world { to } else { self.local(to) };
        canvas.readout(&format!("{}, {}", point.x, point.y));
        self.reshape(&format!("Move {}", name.to_lowercase()), record, vec![(field, point.to_value())]);
        Some(())
    }

    /// Handles round a box, along the entity's axes. With Alt the opposite side moves too.
    fn drawn_box(&mut self, record: &Record) -> Option<()> {
        let (canvas, pose) = (self.canvas, self.pose);
        let (size, offset): (Vec2, Vec2) = (self.field(record, "size")?, self.field(record, "offset")?);
        let mut dragged = None;
        for (side, share, _) in SIDES {
            let (way, name) = (Vec2::from(share) * 2.0 - 1.0, format!("{} {side}", record.name));
            let handle = canvas.dot(&name, world_from_local(pose, offset + way * size / 2.0), theme::OUTLINE);
            dragged = dragged.or(handle.drag.map(|(_, to)| (way, self.local(canvas.settle(to)))));
        }
        if let Some(radius) = self.field::<f32>(record, "radius") {
            // It lies on the top side where the curve ends, and a little inside, clear of the corner's own handle.
            let (corner, aside) = (offset - size / 2.0, vec2(1.5 * HANDLE, 1.5 * HANDLE));
            let spot = world_from_local(pose, corner + Vec2::X * radius.min(size.min_element() / 2.0));
            if let Some((_, to)) =
                canvas.dot_beside("Rectangle corners", spot, aside, theme::over_art(theme::weak)).drag
            {
                let radius = (self.local(to).x - corner.x).round().clamp(0.0, size.min_element() / 2.0);
                canvas.readout(&format!("{radius} px"));
                self.reshape("Round corners", record, vec![("radius", radius.to_value())]);
            }
        }
        let (way, to) = dragged?;
        let reach = (to - offset) * way;
        let wanted = if canvas.modifiers.alt { 2.0 * reach.abs() } else { reach + size / 2.0 };
        let wanted = Vec2::select(
            way.cmpeq(Vec2::ZERO),
            size,
            wanted.clamp(Vec2::ONE, Vec2::splat(LENGTH.max as f32)),
        );
        let offset = if canvas.modifiers.alt { offset } else { offset + way * (wanted - size) / 2.0 };
        canvas.readout(&format!("{} × {} px", wanted.x, wanted.y));
        self.reshape("Resize", record, vec![("size", wanted.to_value()), ("offset", offset.to_value())]);
        Some(())
    }

    fn drawn_circle(&mut self) -> Option<()> {
        let (record, canvas, pose) = (&Circle::RECORD, self.canvas, self.pose);
        let offset: Vec2 = self.field(record, "offset")?;
        let [radius, thickness, start, sweep] = ["radius", "thickness", "start", "sweep"]
            .map(|name| self.field::<f32>(record, name).unwrap_or(0.0));
        // Gives where it has been dragged to, from the centre.
        let handle = |name: &str, degrees: f32, distance: f32, color| {
            let spot = world_from_local(pose, offset + Vec2::from_angle(degrees.to_radians()) * distance);
            Some(local_from_world(pose, canvas.dot(name, spot, color).drag?.1) - offset)
        };
        let length = |to: Vec2| canvas.settle(Vec2::splat(to.length())).x.clamp(0.0, LENGTH.max as f32);
        let angle = |to: Vec2| canvas.settle_angle(to.to_angle().to_degrees());
        // A turn of less than half a circle from `old`, so that a drag can go the whole way round.
        let nearest = |degrees: f32, old: f32| old + (degrees - old + 180.0).rem_euclid(360.0) - 180.0;
        let (is_whole, middle) = (sweep.abs() >= 360.0, start + 0.5 * sweep);
        let mut change =
            handle("Circle radius", middle, radius, theme::OUTLINE).map(|to| ("radius", length(to).max(1.0)));
        if thickness > 0.0 {
            let inner = handle(
                "Circle thickness",
                middle - 0.125 * sweep,
                (radius - thickness).max(0.0),
                theme::over_art(theme::weak),
            );
            change = change.or(inner.map(|to| ("thickness", (radius - length(to)).max(1.0))));
        }
        if !is_whole {
            change =
                change.or(handle("Circle start", start, radius, theme::ROUTE).map(|to| ("start", angle(to))));
        }
        let end = handle("Circle sweep", start + sweep, radius, theme::ROUTE);
        let (field, value) =
            change.or(end.map(|to| ("sweep", nearest(angle(to) - start, sweep).clamp(-360.0, 360.0))))?;
        canvas.readout(&format!("{value}{}", if matches!(field, "start" | "sweep") { "°" } else { " px" }));
        self.reshape(&format!("Change {field}"), record, vec![(field, value.to_value())]);
        Some(())
    }
}
