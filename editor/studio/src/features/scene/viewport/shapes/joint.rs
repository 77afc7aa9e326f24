//! The drawing and the handles of one joint.

use eframe::egui::{self, Color32, Pos2, Rect, Stroke, vec2};
use glam::Vec2;
use tickloft_project::edits::colliders::Shapes;
use tickloft_project::edits::entities::field_or_default;
use tickloft_project::edits::joints::Joined;
use tickloft_project::edits::outlines;
use tickloft_project::edits::pose::{handedness, local_from_world, tidy, tidy_point, turn, world_from_local};
use tickloft_shared::game::Transform;
use tickloft_shared::schema::{Described, Fields, Record, Value};

use crate::ui::viewport::canvas::Canvas;
use crate::ui::{physics, theme};

/// In points: the radius of a hinge's limits, and the length of an axis that has none.
pub const ARC: f32 = 44.0;
pub const AXIS: f32 = 56.0;

/// One joint, while it is drawn.
pub struct Joint<'a, 'b> {
    pub canvas: &'a Canvas<'b>,
    pub record: &'static Record,
    pub fields: &'a Fields,
    pub pose: Transform,
    pub stroke: Stroke,
    pub has_handles: bool,
    /// The field that a handle is changing, and its new value.
    pub edit: Option<(&'static str, Value)>,
}

impl Joint<'_, '_> {
    fn get<T: Described + Default>(&self, field: &str) -> T {
        field_or_default(self.record, self.fields, field).unwrap_or_default()
    }

    /// "Hinge" for a `HingeJoint`.
    fn kind(&self) -> &'static str {
        self.record.name.trim_end_matches("Joint")
    }

    pub fn anchor(&self) -> Vec2 {
        world_from_local(self.pose, self.get("anchor"))
    }

    /// Where it holds the other side.
    pub fn far_end(&self) -> Vec2 {
        match self.kind() {
            "Distance" | "Spring" => world_from_local(self.pose, self.get("end")),
            "Drag" => self.anchor() + self.get::<Vec2>("target"),
            _ => self.anchor(),
        }
    }

    /// Marks what it holds. Returns the words for that, and where they belong.
    pub fn sign(&self, joined: Joined) -> (Pos2, String) {
        let (canvas, at) = (self.canvas, self.canvas.screen(self.far_end()));
        let faint = Stroke::new(1.0, theme::JOINT.gamma_multiply(0.8));
        let what = match joined {
            Joined::Body(other) => {
                physics::dashes(canvas.ui.painter(), at, canvas.screen(other.pose.position), faint);
                canvas.ui.painter().circle_filled(canvas.screen(other.pose.position), 2.5, theme::JOINT);
                for shapes in Shapes::of(&other.components).iter() {
                    (0..shapes.parts.len()).for_each(|index| {
                        let closed = outlines::is_closed(&shapes.parts[index].shape);
                        super::collider::stroke_outline(
                            canvas,
                            &shapes.outline(index, other.pose),
                            closed,
                            faint,
                        )
                    });
                }
                format!("to {}", other.title)
            }
            Joined::World => {
                physics::fixed_point(canvas.ui.painter(), at, self.stroke);
                "to the world".to_owned()
            }
            Joined::Nothing => "finds no body with those tags".to_owned(),
            Joined::NoOwnBody => "needs a RigidBody".to_owned(),
        };
        (at, format!("{} joint {what}", self.kind()))
    }

    fn line(&self, points: Vec<Pos2>) {
        self.canvas.line(points, false, self.stroke);
    }

    /// A handle for a field. Returns where it is dragged to.
    fn handle(&self, field: &str, at: Vec2, color: Color32) -> Option<Vec2> {
        self.has_handles.then_some(())?;
        let name = format!("{} {}", self.kind(), field.replace('_', " "));
        let handle = self.canvas.dot(&name, at, color);
        handle.response.on_hover_text(name);
        handle.drag.map(|(_, to)| to)
    }

    fn set_number(&mut self, field: &'static str, number: f32) {
        let Some(quantity) = self.record.field(field).map(|it| it.quantity).filter(|_| number.is_finite())
        else {
            return;
        };
        let number = tidy(number, 3).clamp(quantity.min as f32, quantity.max as f32);
        self.canvas.readout(&format!(
            "{number}{}{}",
            if quantity.unit == "°" { "" } else { " " },
            quantity.unit
        ));
        self.edit = Some((field, number.to_value()));
    }

    /// The handle of a field that is a point of the entity.
    fn point(&mut self, field: &'static str) {
        if let Some(to) = self.handle(field, world_from_local(self.pose, self.get(field)), theme::JOINT) {
            let local = tidy_point(local_from_world(self.pose, self.canvas.settle(to)), self.pose.scale);
            self.canvas.readout(&format!("{}, {}", local.x, local.y));
            self.edit = Some((field, local.to_value()));
        }
    }

    pub fn show(&mut self) {
        let (canvas, painter) = (self.canvas, self.canvas.ui.painter());
        let [start, end] = [self.anchor(), self.far_end()].map(|at| canvas.screen(at));
        match self.kind() {
            "Hinge" => {
                canvas.ring(start, 7.5, self.stroke);
                self.hinge_limits();
            }
            "Slider" => {
                let (limited, [lower, upper]) =
                    (self.get("limited"), ["lower", "upper"].map(|it| self.get(it)));
                let way = self.axis(if limited { (lower, upper) } else { (0.0, 0.0) });
                let along = egui::Vec2::from(way.normalize_or_zero().to_array());
                let sleeve = [(-9.0, -5.0), (9.0, -5.0), (9.0, 5.0), (-9.0, 5.0)];
                canvas.line(
                    sleeve.map(|(x, y)| start + along * x + along.rot90() * y).into(),
                    true,
                    self.stroke,
                );
                if limited {
                    self.stop("lower", self.anchor(), way, (f32::MIN, upper));
                    self.stop("upper", self.anchor(), way, (lower, f32::MAX));
                }
            }
            "Wheel" => {
                let travel: f32 = self.get("travel");
                let way = self.axis((-travel, travel));
                canvas.ring(start, 7.5, self.stroke);
                let up = -egui::Vec2::from(way.normalize_or_zero().to_array());
                self.line(physics::coil(start + up * 7.5, start + up * 40.0));
                if travel > 0.0 {
                    self.tick(self.anchor() - way * travel, way);
                    self.stop("travel", self.anchor(), way, (1.0, f32::MAX));
                }
            }
            "Distance" | "Spring" => {
                match self.kind() {
                    "Spring" => self.line(physics::coil(start, end)),
                    _ if self.get("rope") => physics::dashes(painter, start, end, self.stroke),
                    _ => self.line(vec![start, end]),
                }
                [start, end].into_iter().for_each(|at| canvas.ring(at, 3.5, self.stroke));
                let local = (self.get::<Vec2>("anchor") - self.get::<Vec2>("end")).normalize_or(Vec2::Y);
                let longest = Some(self.get::<f32>("max_length")).filter(|it| *it > 0.0).unwrap_or(f32::MAX);
                let shortest = self.get::<f32>("min_length").max(1.0);
                let ranges = [
                    ("length", (1.0, f32::MAX)),
                    ("min_length", (1.0, longest)),
                    ("max_length", (shortest, f32::MAX)),
                ];
                for (field, range) in ranges {
                    if self.get::<f32>(field) > 0.0 {
                        self.stop(
                            field,
                            self.far_end(),
                            turn(local * self.pose.scale, self.pose.rotation),
                            range,
                        );
                    }
                }
                self.point("end");
            }
            "Weld" => {
                canvas.frame(Rect::from_center_size(start, vec2(14.0, 14.0)), self.stroke);
                [vec2(7.0, 7.0), vec2(7.0, -7.0)]
                    .into_iter()
                    .for_each(|arm| self.line(vec![start - arm, start + arm]));
            }
            _ => {
                physics::dashes(painter, start, end, self.stroke);
                canvas.ring(end, 7.5, self.stroke);
                // It starts on the anchor, whose handle would hide it.
                let aside = if start.distance(end) < 12.0 { vec2(-14.0, -14.0) } else { vec2(0.0, 0.0) };
                let handle = self
                    .has_handles
                    .then(|| canvas.dot_beside("Drag target", self.far_end(), aside, theme::OUTLINE));
                if let Some((_, to)) = handle.and_then(|handle| handle.drag) {
                    self.edit =
                        Some(("target", tidy_point(canvas.settle(to) - self.anchor(), Vec2::ONE).to_value()));
                }
            }
        }
        self.point("anchor");
    }

    /// The arc that a hinge may swing through. Its middle ray points at the body, so the arc shows where that can go.
    fn hinge_limits(&mut self) {
        let (canvas, anchor, side) = (self.canvas, self.anchor(), handedness(self.pose));
        let rest = (self.pose.position - anchor).try_normalize().unwrap_or(turn(Vec2::X, self.pose.rotation));
        let at =
            |degrees: f32, radius: f32| anchor + turn(rest, degrees * side) * radius / canvas.camera.zoom;
        let arc = |from: f32, to: f32, radius: f32| {
            (0..=32u8).map(move |step| canvas.screen(at(from + (to - from) * f32::from(step) / 32.0, radius)))
        };
        if self.get::<f32>("motor_torque") > 0.0 && self.get::<f32>("motor_speed") != 0.0 {
            let sweep = 240f32.copysign(self.get("motor_speed"));
            self.line(arc(0.0, sweep, 15.0).collect());
            self.line(
                [(0.88, 11.0), (1.0, 15.0), (0.9, 19.5)]
                    .map(|(share, far)| canvas.screen(at(sweep * share, far)))
                    .into(),
            );
        }
        if !self.get::<bool>("limited") {
            return;
        }
        let ([lower, upper], centre) =
            (["lower", "upper"].map(|it| self.get::<f32>(it)), canvas.screen(anchor));
        let mut fan = egui::Mesh::default();
        [centre]
            .into_iter()
            .chain(arc(lower, upper, ARC))
            .for_each(|at| fan.colored_vertex(at, theme::JOINT.gamma_multiply(0.14)));
        (1..33).for_each(|edge| fan.add_triangle(0, edge, edge + 1));
        canvas.ui.painter().add(fan);
        canvas.line(
            [centre].into_iter().chain(arc(lower, upper, ARC)).collect(),
            true,
            Stroke { width: 1.0, ..self.stroke },
        );
        physics::dashes(
            canvas.ui.painter(),
            centre,
            canvas.screen(at(0.0, ARC)),
            Stroke { width: 1.0, ..self.stroke },
        );
        for (field, degrees, least, most) in
            [("lower", lower, f32::MIN, upper), ("upper", upper, lower, f32::MAX)]
        {
            if let Some(to) = self.handle(field, at(degrees, ARC), theme::OUTLINE) {
                let degrees = canvas.settle_angle(rest.angle_to(to - anchor).to_degrees() * side);
                self.set_number(field, degrees.max(least).min(most));
            }
        }
    }

    /// Draws the line that it moves along, with the stretch from `lower` to `upper`, and the handle that turns it.
    /// Returns how far a unit of travel goes in the world.
    fn axis(&mut self, (lower, upper): (f32, f32)) -> Vec2 {
        let (canvas, anchor, pose) = (self.canvas, self.anchor(), self.pose);
        let way = turn(turn(Vec2::X, self.get("axis")) * pose.scale, pose.rotation);
        let beyond =
            way.normalize_or_zero() * if lower == upper { AXIS } else { AXIS / 2.0 } / canvas.camera.zoom;
        let [first, last] = [lower.min(0.0), upper.max(0.0)].map(|travel| anchor + way * travel);
        let thin = Stroke { width: 1.0, ..self.stroke };
        physics::dashes(
            canvas.ui.painter(),
            canvas.screen(first - beyond),
            canvas.screen(last + beyond),
            thin,
        );
        if lower != upper {
            self.line([lower, upper].map(|travel| canvas.screen(anchor + way * travel)).into());
        }
        if let Some(to) = self.handle("axis", last + beyond, theme::over_art(theme::accent)) {
            let local = turn(to - anchor, -pose.rotation) / pose.scale;
            self.set_number("axis", canvas.settle_angle(local.to_angle().to_degrees()));
        }
        way
    }

    fn tick(&self, at: Vec2, way: Vec2) {
        let across = egui::Vec2::from(way.normalize_or_zero().perp().to_array()) * 9.0;
        self.line(vec![self.canvas.screen(at) - across, self.canvas.screen(at) + across]);
    }

    /// The mark and the handle of a field that is a distance from `origin`, in units of `way`.
    fn stop(&mut self, field: &'static str, origin: Vec2, way: Vec2, (least, most): (f32, f32)) {
        let at = origin + way * self.get::<f32>(field);
        self.tick(at, way);
        // Beside the line, where the anchor cannot hide it.
        let aside = way.normalize_or_zero().perp() * 13.0 / self.canvas.camera.zoom;
        if let Some(to) = self.handle(field, at + aside, theme::OUTLINE) {
            let pixels = self.canvas.settle(Vec2::splat((to - origin).dot(way.normalize_or_zero()))).x;
            self.set_number(field, (pixels / way.length()).max(least).min(most));
        }
    }
}
