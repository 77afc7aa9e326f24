//! The icon of a light, and the outline and handles of the selected one.

use eframe::egui::{Align2, Color32, Stroke};
use glam::Vec2;
use lucide_icons::Icon;
use tickloft_project::edits::pose::turn;
use tickloft_shared::game::{Light, LightKind};
use tickloft_shared::schema::{Described, DescribedRecord};

use super::Subject;
use crate::ui::viewport::canvas::Canvas;
use crate::ui::{physics, theme};

/// In points: the icon's radius, and the shortest that a sun's arrow is drawn.
const ICON: f32 = 10.0;
const ARROW: f32 = 40.0;

/// Stands for an entity that has a light and no picture.
pub fn light_icon(canvas: &Canvas, light: &Light, at: Vec2, stroke: Stroke) {
    let icon = match light.kind {
        LightKind::Point => Icon::Lightbulb,
        LightKind::Cone { .. } => Icon::Flashlight,
        LightKind::Sun { .. } => Icon::Sun,
    };
    let (painter, at, [red, green, blue, _]) = (canvas.ui.painter(), canvas.screen(at), light.color.0);
    // Paler than the light, so that a dark one can be seen.
    let color = Color32::from_rgb(red, green, blue).lerp_to_gamma(Color32::WHITE, 0.4);
    painter.circle(at, ICON, theme::INK.gamma_multiply(0.7), stroke);
    painter.text(at, Align2::CENTER_CENTER, icon.unicode(), theme::icons(12.0), color);
}

impl Subject<'_, '_> {
    pub(super) fn light(&mut self) -> Option<()> {
        let (canvas, record, pose) = (self.canvas, &Light::RECORD, self.pose);
        let (kind, radius): (LightKind, f32) = (self.field(record, "kind")?, self.field(record, "radius")?);
        let center = pose.position + turn(self.field::<Vec2>(record, "offset")? * pose.scale, pose.rotation);
        // Directions mirror with the entity, and do not stretch with it.
        let signs = pose.scale.signum();
        let at = |degrees: f32, far: f32| center + turn(turn(Vec2::X, degrees) * signs, pose.rotation) * far;
        let angle_of = |to: Vec2| (turn(to - center, -pose.rotation) * signs).to_angle().to_degrees();
        let length_of =
            |to: Vec2, most: f32| canvas.settle(Vec2::splat(to.distance(center))).x.clamp(1.0, most);
        let dragged =
            |name: &str, at: Vec2| Some(self.editing.then(|| canvas.dot(name, at, theme::JOINT))?.drag?.1);
        let stroke = Stroke::new(1.0, theme::JOINT);

        let (mut reach, mut turned) = (None, None);
        match kind {
            LightKind::Point => {
                canvas.ring(canvas.screen(center), radius * canvas.camera.zoom, stroke);
                reach = dragged("Light radius", center + Vec2::X * radius);
            }
            LightKind::Cone { angle, arc, edge } => {
                let rim = (0..=32u8).map(|step| at(angle + arc * (f32::from(step) / 32.0 - 0.5), radius));
                canvas.line(rim.chain([center]).map(|point| canvas.screen(point)).collect(), true, stroke);
                physics::dashes(
                    canvas.ui.painter(),
                    canvas.screen(center),
                    canvas.screen(at(angle, radius)),
                    stroke,
                );
                reach = dragged("Light radius", at(angle, radius));
                if let Some(to) = dragged("Light direction", at(angle, 0.6 * radius)) {
                    let angle = canvas.settle_angle(angle_of(to));
                    turned = Some((LightKind::Cone { angle, arc, edge }, format!("{angle}°")));
                }
                if let Some(to) = dragged("Light arc", at(angle + 0.5 * arc, radius)) {
                    let aside = (angle_of(to) - angle + 180.0).rem_euclid(360.0) - 180.0;
                    let arc = canvas.settle_angle(2.0 * aside.abs()).clamp(1.0, 360.0);
                    turned = Some((LightKind::Cone { angle, arc, edge }, format!("{arc}°")));
                }
            }
            LightKind::Sun { heading, length, sweep } => {
                let shown = length.max(ARROW / canvas.camera.zoom);
                let (tip, barb) = (at(heading, shown), 12.0 / canvas.camera.zoom);
                let barbs = [150.0, -150.0].map(|aside| tip + at(heading + aside, barb) - center);
                let arrow = [center, tip, barbs[0], tip, barbs[1]].map(|point| canvas.screen(point));
                arrow.windows(2).for_each(|two| canvas.line(two.into(), false, stroke));
                if let Some(to) = dragged("Sun direction", tip) {
                    let heading = canvas.settle_angle(angle_of(to));
                    // A shadow that is shorter than its arrow keeps its length.
                    let length = if shown > length { length } else { length_of(to, 4096.0) };
                    turned =
                        Some((LightKind::Sun { heading, length, sweep }, format!("{heading}°, {length} px")));
                }
            }
        }
        let resized =
            reach.map(|to| length_of(to, 1e6)).map(|to| ("radius", to.to_value(), format!("{to} px")));
        let (field, value, text) = resized.or(turned.map(|(kind, text)| ("kind", kind.to_value(), text)))?;
        canvas.readout(&text);
        self.set("Change Light", record, vec![(field, value)]);
        // Only a bake can show the new light.
        self.cx.viewport.defers_bake = false;
        Some(())
    }
}
