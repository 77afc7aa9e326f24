//! The outline and the handle of the selected entity's mask. One that has a sprite's shape needs neither.

use eframe::egui::Stroke;
use glam::Vec2;
use tickloft_project::edits::pose::{local_from_world, tidy_point, turn, world_from_local};
use tickloft_shared::game::{Mask, MaskShape};
use tickloft_shared::schema::{Described, DescribedRecord};

use super::Subject;
use crate::ui::theme;

/// The straight pieces of each rounded corner.
const CORNER_STEPS: u8 = 12;

impl Subject<'_, '_> {
    pub(super) fn mask(&mut self) -> Option<()> {
        let (canvas, record, pose) = (self.canvas, &Mask::RECORD, self.pose);
        let (shape, offset): (MaskShape, Vec2) =
            (self.field(record, "shape")?, self.field(record, "offset")?);
        let (half, radius, grip) = match shape {
            MaskShape::Sprite => return None,
            MaskShape::Circle { radius } => (Vec2::splat(radius), radius, Vec2::X * radius),
            MaskShape::Box { size, corner } => (size * 0.5, corner.min(0.5 * size.min_element()), size * 0.5),
        };
        let in_world = |local: Vec2| world_from_local(pose, offset + local);
        let corners =
            (0..4u8).zip([(1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0), (1.0, -1.0)]).flat_map(|(nth, signs)| {
                let angles = (0..=CORNER_STEPS)
                    .map(move |step| f32::from(nth) + f32::from(step) / f32::from(CORNER_STEPS));
                angles.map(move |quarters| {
                    (half - radius) * Vec2::from(signs) + turn(Vec2::X * radius, 90.0 * quarters)
                })
            });
        let outline = corners.map(|point| canvas.screen(in_world(point)));
        canvas.line(outline.collect(), true, Stroke::new(1.0, theme::ROUTE));

        let (_, to) = self.editing.then(|| canvas.dot("Mask size", in_world(grip), theme::ROUTE))?.drag?;
        let reach = local_from_world(pose, canvas.settle(to)) - offset;
        let tidy = |lengths: Vec2| tidy_point(lengths, pose.scale).min(Vec2::splat(1e6));
        let (shape, text) = if let MaskShape::Box { corner, .. } = shape {
            let size = tidy(2.0 * reach.abs());
            (MaskShape::Box { size, corner }, format!("{} × {} px", size.x, size.y))
        } else {
            let radius = tidy(Vec2::splat(reach.length())).x;
            (MaskShape::Circle { radius }, format!("{radius} px"))
        };
        canvas.readout(&text);
        self.set("Resize Mask", record, vec![("shape", shape.to_value())]);
        // Only a bake can show what the new mask hides.
        self.cx.viewport.defers_bake = false;
        Some(())
    }
}
