//! The Shape tool's bar over the picture, which adds, removes and traces the selected collider's shapes.

use eframe::egui::{self, Align, Frame, Layout, Popup, Rect, Sense, Ui, UiBuilder, vec2};
use glam::Vec2;
use lucide_icons::Icon;
use tickloft_project::edits::colliders::Shapes;
use tickloft_project::edits::outlines::{self, Limits};
use tickloft_project::edits::pose::{self, divide, tidy_point};
use tickloft_shared::game::{ColliderPart, Shape};

use super::{ShapeTool, Subject};
use crate::context::Context;
use crate::context::commands::Command;
use crate::ui::viewport::controls::{separator, tolerance};
use crate::ui::{theme, widgets};

const KINDS: [(Icon, &str); 5] = [
    (Icon::Square, "Box"),
    (Icon::Circle, "Circle"),
    (Icon::Pill, "Capsule"),
    (Icon::Pentagon, "Polygon"),
    (Icon::Spline, "Chain"),
];
/// The side of a new shape on the screen, in points.
const NEW_SIDE: f32 = 56.0;

#[derive(Clone, Copy)]
pub enum Request {
    /// A shape of the variant with this name.
    Add(&'static str),
    Remove,
    Trace,
}

/// What the bar says of the entity that has the handles.
pub struct Offer {
    /// The title of the part of an instance that has them.
    part: Option<String>,
    shapes: usize,
}

pub fn show(ui: &mut Ui, tool: &mut ShapeTool, cx: &mut Context) {
    let Some(Offer { part, shapes }) = tool.offer.take() else { return };
    let corner = ui.max_rect().left_bottom() + vec2(theme::GAP, -theme::GAP - theme::ROW - 8.0);
    let room = Rect::from_min_size(corner, vec2(ui.max_rect().width() - 2.0 * theme::GAP, theme::ROW + 8.0));
    let builder =
        UiBuilder::new().id_salt("shape bar").max_rect(room).layout(Layout::left_to_right(Align::Min));
    let frame = Frame::new()
        .fill(theme::panel())
        .stroke((1.0, theme::border()))
        .corner_radius(theme::RADIUS)
        .inner_margin(3);
    // It senses the pointer, so that a click between its buttons does not reach the picture.
    ui.scope_builder(builder.sense(Sense::CLICK | Sense::DRAG), |ui| {
        frame.show(ui, |ui| {
            ui.horizontal(|ui| {
                if let Some(part) = part
                    && widgets::button(ui, Icon::X, &part)
                        .on_hover_text("Back to the instance's own shapes")
                        .clicked()
                {
                    (tool.part, tool.shape) = (None, 0);
                }
                let add = ui.add_enabled(shapes < Limits::COLLIDER.polygons, |ui: &mut Ui| {
                    widgets::button(ui, Icon::Plus, "Add shape")
                });
                Popup::menu(&add).show(|ui| {
                    for (glyph, name) in KINDS {
                        if widgets::menu_button(ui, glyph, name) {
                            tool.asked = Some(Request::Add(name));
                        }
                    }
                });
                if shapes > 1 {
                    ui.add(egui::Label::new(
                        egui::RichText::new(format!("{} of {shapes}", tool.shape + 1)).weak(),
                    ));
                    if widgets::icon_button(ui, Icon::Trash2, "Remove shape").clicked() {
                        tool.asked = Some(Request::Remove);
                    }
                }
                separator(ui);
                Command::TraceOutline.button(ui, cx);
                // While the last edit is a trace, the tolerance changes that.
                if tolerance(ui, &mut tool.tracing.tolerance)
                    && tool.tracing.revision == Some(cx.history.revision())
                {
                    tool.asked = Some(Request::Trace);
                }
            });
        });
    });
    if tool.asked.is_some() {
        ui.ctx().request_repaint();
    }
}

impl Subject<'_, '_> {
    /// Does what was asked, and says what the bar is to show.
    pub(super) fn serve_bar(&mut self, part: Option<&str>) {
        let shapes = Shapes::of(&self.components);
        let count = shapes.as_ref().map_or(0, |shapes| shapes.parts.len());
        self.tool.offer = Some(Offer { part: part.map(str::to_owned), shapes: count });
        match (self.tool.asked.take(), shapes) {
            (Some(Request::Add(kind)), shapes) => drop(self.add_shape(kind, shapes)),
            (Some(Request::Remove), Some(mut shapes)) if count > 1 => {
                // A box that moves up to be the first must go on turning with the entity.
                shapes.turns |= self.tool.shape == 0 && matches!(shapes.parts[1].shape, Shape::Box { .. });
                shapes.parts.remove(self.tool.shape);
                self.set_shapes("Remove shape", &shapes);
            }
            (Some(Request::Trace), _) => self.trace(),
            _ => {}
        }
    }

    /// Adds it to the right of the others, large enough to be handled at this zoom.
    fn add_shape(&mut self, kind: &str, shapes: Option<Shapes>) -> Option<()> {
        let (scale, pixels) = (self.pose.scale, (NEW_SIDE / 2.0 / self.canvas.camera.zoom).ceil() * 2.0);
        let size = tidy_point(divide(Vec2::splat(pixels), scale.abs(), 1.0), scale);
        let shape = match kind {
            "Chain" => Shape::Chain { points: [-0.5, 0.5].map(|x| size * Vec2::X * x).into(), closed: false },
            "Capsule" => outlines::convert(&Shape::Box { size: size.with_x(size.x / 2.0) }, kind)?,
            _ => outlines::convert(&Shape::Box { size }, kind)?,
        };
        let Some(mut shapes) = shapes else {
            self.set_shapes(
                "Add shape",
                &Shapes::new(vec![ColliderPart { shape, ..ColliderPart::default() }])?,
            );
            return Some(());
        };
        let reach = |part: &ColliderPart| {
            let (min, max) = outlines::bounds(&outlines::points(&part.shape));
            (part.offset + min, part.offset + max)
        };
        let (min, max) = pose::union(shapes.parts.iter().map(reach))?;
        let offset = tidy_point(Vec2::new(max.x + size.x / 2.0, min.y.midpoint(max.y)), scale);
        self.tool.shape = shapes.parts.len();
        shapes.parts.push(ColliderPart { shape, offset, angle: 0.0 });
        self.set_shapes("Add shape", &shapes);
        Some(())
    }
}
