//! Paints a posed rig: its pictures, and over them its bones and its selected mesh.

use eframe::egui::{self, Align2, Color32, Pos2, Rect, Shape, Stroke, vec2};
use glam::Vec2;
use tickloft_project::edits::meshes::Mesh;
use tickloft_project::edits::rigs;
use tickloft_project::edits::selection::RigPart;

use super::canvas::View;
use super::posed::Posed;
use crate::ui::theme;

impl View<'_> {
    pub fn screen(&self, point: Vec2) -> Pos2 {
        self.camera.screen_from_world(point)
    }

    pub fn paint_ground(&self) {
        let (rect, origin) = (self.camera.rect, self.screen(Vec2::ZERO));
        self.painter.rect_filled(rect, theme::RADIUS, theme::BACKING);
        self.painter.hline(rect.x_range(), origin.y, Stroke::new(1.0, theme::AXIS_X.gamma_multiply(0.3)));
        self.painter.vline(origin.x, rect.y_range(), Stroke::new(1.0, theme::AXIS_Y.gamma_multiply(0.3)));
    }

    pub fn paint_art(&self, posed: &Posed, tint: Color32) {
        for piece in &posed.pieces {
            let points: Vec<_> = piece.mesh.points.iter().map(|&point| self.screen(point)).collect();
            let triangles = piece.mesh.triangles.iter().map(|it| it.map(|at| (points[at], piece.spots[at])));
            self.pictures.triangles(&self.painter, piece.frame, triangles, piece.tint * tint);
        }
    }

    /// The outline of the selected slot's picture.
    pub fn paint_selected_art(&self) {
        let RigPart::Slot(slot, _) = self.open.part else { return };
        for mesh in self.posed.pieces.iter().filter(|piece| piece.slot == slot).map(|piece| &piece.mesh) {
            for edge in mesh.border() {
                self.painter.line_segment(
                    edge.map(|at| self.screen(mesh.points[at])),
                    Stroke::new(1.2, theme::OUTLINE),
                );
            }
        }
    }

    /// `marked` is a bone to show as selected besides those that the selected part names.
    pub fn paint_bones(&self, marked: Option<usize>, hovered: Option<usize>, opacity: f32) {
        let rig = &self.open.rig;
        let chosen: Vec<_> = match self.open.part {
            RigPart::Bone(at) => vec![&rig.bones[at].name],
            RigPart::Constraint(at) => {
                [&rig.constraints[at].bone].into_iter().chain(&rig.constraints[at].target).collect()
            }
            RigPart::Spring(at) => rig.springs[at].bones.iter().collect(),
            RigPart::Layer(at) => rig.layers[at].bones.iter().collect(),
            _ => Vec::new(),
        };
        for (at, (bone, pose)) in rig.bones.iter().zip(&self.posed.bones).enumerate() {
            let color = match () {
                () if marked == Some(at) || chosen.contains(&&bone.name) => theme::OUTLINE,
                () if hovered == Some(at) => theme::JOINT,
                () if rig.constraints.iter().any(|it| it.target.as_ref() == Some(&bone.name)) => theme::ROUTE,
                () if rig.springs.iter().any(|spring| spring.bones.contains(&bone.name)) => theme::SHAPE,
                () => theme::CHALK.gamma_multiply(opacity),
            };
            let ends = rigs::ends(bone, *pose).map(|end| self.screen(end));
            if let Some(parent) = rigs::parent_of(rig, at).filter(|_| color == theme::OUTLINE) {
                let tip = self.screen(rigs::ends(&rig.bones[parent], self.posed.bones[parent])[1]);
                self.painter.extend(Shape::dashed_line(
                    &[tip, ends[0]],
                    Stroke::new(1.0, theme::GUIDE),
                    4.0,
                    3.0,
                ));
            }
            self.paint_bone(ends, color);
            if hovered == Some(at) {
                self.paint_note(
                    ends[0].lerp(ends[1], 0.5) + vec2(0.0, -12.0),
                    Align2::CENTER_BOTTOM,
                    &bone.name,
                );
            }
        }
    }

    pub fn paint_bone(&self, [joint, tip]: [Pos2; 2], color: Color32) {
        let (length, edge) = (joint.distance(tip), Stroke::new(1.0, theme::INK));
        if length < 4.0 {
            self.painter.circle_stroke(joint, 7.0, Stroke::new(3.5, theme::SHADE));
            self.painter.circle_stroke(joint, 7.0, Stroke::new(1.5, color));
        } else {
            let along = (tip - joint) / length * (length * 0.12).clamp(2.0, 5.5);
            let kite =
                vec![joint, joint + along * 1.6 + along.rot90(), tip, joint + along * 1.6 - along.rot90()];
            self.painter.add(Shape::convex_polygon(kite.clone(), color.gamma_multiply(0.8), Stroke::NONE));
            (0..4).for_each(|at| _ = self.painter.line_segment([kite[at], kite[(at + 1) % 4]], edge));
        }
        self.painter.circle(joint, 3.5, color, edge);
    }

    pub fn paint_handle(&self, at: Pos2) {
        self.painter.rect_filled(Rect::from_center_size(at, vec2(9.0, 9.0)), 1, theme::INK);
        self.painter.rect_filled(Rect::from_center_size(at, vec2(7.0, 7.0)), 1, theme::OUTLINE);
    }

    /// A mesh's edges and points. With `heat`, one number from 0 to 1 for each point, it is shaded by those.
    pub fn paint_mesh(&self, mesh: &Mesh, heat: Option<&[f32]>, hovered: Option<usize>) {
        let points: Vec<_> = mesh.points.iter().map(|&point| self.screen(point)).collect();
        if let Some(heat) = heat {
            let mut shading = egui::Mesh::default();
            let shade = |share: f32| theme::INK.lerp_to_gamma(theme::OUTLINE, share).gamma_multiply(0.72);
            points.iter().zip(heat).for_each(|(&at, &share)| shading.colored_vertex(at, shade(share)));
            shading.indices = mesh.triangles.iter().flatten().map(|&at| at as u32).collect();
            self.painter.add(shading);
        }
        for (edge, triangles) in mesh.edges() {
            let color = theme::SHAPE.gamma_multiply(if triangles == 1 { 1.0 } else { 0.45 });
            self.painter.line_segment(edge.map(|at| points[at]), Stroke::new(1.0, color));
        }
        for (at, &point) in points.iter().enumerate() {
            let (radius, color) =
                if hovered == Some(at) { (4.5, theme::OUTLINE) } else { (2.5, theme::SHAPE) };
            self.painter.circle(point, radius, color, Stroke::new(1.0, theme::INK));
        }
    }

    /// Words on a plate, so that they can be read over any art.
    pub fn paint_note(&self, at: Pos2, align: Align2, text: &str) {
        let galley = self.painter.layout(
            text.to_owned(),
            theme::small(),
            theme::CHALK,
            self.camera.rect.width() - 24.0,
        );
        let rect = align.anchor_size(at, galley.size());
        self.painter.rect_filled(rect.expand(3.0), theme::RADIUS, theme::INK.gamma_multiply(0.7));
        self.painter.galley(rect.min, galley, theme::CHALK);
    }
}
