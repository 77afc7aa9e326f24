//! The tools for the selected picture's mesh: its points, and their weights.

use eframe::egui::{DragValue, PointerButton, Stroke, Ui};
use glam::{Affine2, UVec2, Vec2};
use lucide_icons::Icon;
use tickloft_project::edits::meshes::{self, Mesh};
use tickloft_project::edits::outlines::nearest_on_edge;
use tickloft_project::edits::pose::tidy;
use tickloft_project::edits::rigs::{self, Skinned};
use tickloft_project::edits::selection::RigPart;
use tickloft_shared::game::span;
use tickloft_shared::pack::Frame;
use tickloft_shared::pack::rig_limits::MAX_MESH_POINTS;

use super::canvas::{Grab, View};
use super::{Keying, Open, RigEditor};
use crate::context::Context;
use crate::context::baking::pictures::Pictures;
use crate::context::log::Level;
use crate::ui::{theme, widgets};

/// A traced mesh has at most this many points, which leaves room to add some by hand.
const MOST_TRACED: usize = 300;

pub struct Settings {
    /// How many cells a traced mesh has along its picture's longer side.
    detail: u32,
    /// The brush's bone.
    bone: String,
    /// In points of the screen.
    radius: f32,
    strength: f32,
    smooths: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self { detail: 8, bone: String::new(), radius: 36.0, strength: 0.5, smooths: false }
    }
}

impl Open {
    fn skinned(&self) -> Option<Skinned> {
        self.art().and_then(|(slot, own)| Skinned::of(&self.rig, slot, own))
    }

    fn frame<'a>(&self, pictures: &'a Pictures) -> Option<&'a Frame> {
        let name = self.art().and_then(|(slot, own)| self.rig.slots[slot].attachments[own].frame.as_ref())?;
        Some(&pictures.baked.pack.art.frames[pictures.frames.get(&name.0)?.index()])
    }

    /// What the clip adds to each of the selected mesh's points at a time.
    fn offsets(&self, time: f32, points: usize) -> Vec<Vec2> {
        let mut offsets = vec![Vec2::ZERO; points];
        if let Some(((slot, own), mut clip)) =
            self.art().zip(self.clip.map(|clip| self.rig.clips[clip].clone()))
            && let Some((from, to, share)) =
                span(&rigs::deform_track(&mut clip, &self.rig.slots[slot], own).offsets, time)
        {
            for (keyed, share) in [(from, 1.0 - share), (to, share)] {
                offsets.iter_mut().zip(keyed).for_each(|(sum, own)| *sum += own * share);
            }
        }
        offsets
    }
}

impl View<'_> {
    /// The selected mesh, what takes each of its points to the canvas, and the mesh as it lies there.
    fn mesh(&self, cx: &Context) -> Option<(Skinned, Vec<Affine2>, Mesh)> {
        let skinned = self.open.skinned()?;
        let transforms = skinned.transforms(&self.open.rig, &self.posed.bones);
        let mut mesh = skinned.mesh.clone();
        let offsets = self.open.offsets(cx.playhead.time, mesh.points.len());
        for (at, point) in mesh.points.iter_mut().enumerate() {
            *point = transforms[at].transform_point2(*point + offsets[at]);
        }
        Some((skinned, transforms, mesh))
    }

    pub fn point_at(&self, cx: &Context, point: Vec2) -> Option<usize> {
        let distances = self.mesh(cx)?.2.points.into_iter().map(|own| own.distance(point)).enumerate();
        distances.filter(|it| it.1 <= self.reach()).min_by(|a, b| a.1.total_cmp(&b.1)).map(|it| it.0)
    }

    /// Selects the art under a click. True if there is any.
    fn picks_art(&self, cx: &mut Context, wanted: impl Fn(usize) -> bool) -> bool {
        let art = self.click(PointerButton::Primary).and_then(|at| self.art_at(at, wanted));
        art.inspect(|&(slot, own)| self.open.select(cx, RigPart::Slot(slot, own))).is_some()
    }
}

impl RigEditor {
    pub(super) fn mesh_options(&mut self, ui: &mut Ui, cx: &mut Context, open: &Open) {
        let Some(((slot, own), pictures)) = open.art().zip(cx.baking.pictures.clone()) else { return };
        let Some(frame) = open.frame(&pictures) else { return };
        let points = open.skinned().map(|it| it.mesh.points.len());
        let trace = widgets::button(ui, Icon::WandSparkles, "Trace mesh")
            .on_hover_text("Cover its outline with triangles");
        let detail = ui
            .add(DragValue::new(&mut self.meshing.detail).range(1..=32).prefix("Detail "))
            .accessible_name("Mesh detail");
        detail.on_hover_text("How many cells a traced mesh has along the picture's longer side");
        if trace.clicked() {
            let (size, alpha) = (frame.stored_size(), pictures.alpha(frame));
            let spacing = size.max_element() / self.meshing.detail as f32;
            let alpha = |at: UVec2| alpha(frame.trim + at.as_vec2() + 0.5);
            let Some(mut mesh) =
                meshes::cover(size.as_uvec2(), alpha, spacing, MOST_TRACED.min(MAX_MESH_POINTS))
            else {
                return cx.log.announce(Level::Warning, "Its picture has no visible pixels to trace.");
            };
            mesh.points
                .iter_mut()
                .for_each(|point| *point = (*point + frame.corner()).map(|part| tidy(part, 1)));
            self.animate(cx, None);
            open.edit(cx, "Trace mesh", |rig| {
                Skinned::replace(rig, slot, own, Some(mesh));
                Some(open.part)
            });
        }
        let Some(points) = points else { return };
        if widgets::icon_button(ui, Icon::Eraser, "Remove the mesh").clicked() {
            open.edit(cx, "Remove the mesh", |rig| {
                Skinned::replace(rig, slot, own, None);
                Some(open.part)
            });
        }
        ui.weak(crate::wording::count(points, "point", "points"));
    }

    pub(super) fn mesh_tool(&mut self, cx: &mut Context, view: &View) -> &'static str {
        let open = view.open;
        view.paint_bones(None, None, 0.35);
        let Some(((skinned, transforms, shown), (slot, own))) = view.mesh(cx).zip(open.art()) else {
            view.paint_selected_art();
            view.picks_art(cx, |_| true);
            return "Click a picture, and press Trace mesh.";
        };
        let hovered = view.hover().and_then(|at| view.point_at(cx, at));
        view.paint_mesh(&shown, None, hovered);
        let to_art = rigs::inverse(rigs::art_pose(&open.rig, slot, own).unwrap_or_default());
        // A point that left its picture would have nothing to show.
        let within = |point: Vec2| match open.frame(view.pictures) {
            Some(frame) => point.clamp(frame.corner(), frame.corner() + frame.stored_size()),
            None => point,
        };
        if let Some(drag) = self.drag.as_deref().filter(|_| view.response.dragged())
            && let Grab::Point(at) = drag.grab
        {
            let (keying, count) = (Keying::of(cx), shown.points.len());
            let moved = rigs::inverse(transforms[at]).transform_vector2(drag.to - drag.from);
            let before = Open { name: open.name.clone(), rig: drag.rig.clone(), ..*open };
            let is_made = open.edit(cx, "Move a point", |rig| {
                rig.clone_from(&drag.rig);
                if let Some(clip) = open.clip {
                    let mut offsets = before.offsets(keying.time, count);
                    offsets[at] = (offsets[at] + moved).map(|part| tidy(part, 1));
                    let track = rigs::deform_track(&mut rig.clips[clip], &rig.slots[slot], own);
                    keying.set(&mut track.offsets, offsets, Vec::new())?;
                } else {
                    let skinned = before.skinned()?;
                    let to = within(skinned.mesh.points[at] + moved);
                    skinned.move_point(rig, at, to)?;
                }
                Some(open.part)
            });
            if !is_made && open.clip.is_some() {
                self.drag = None;
                Keying::explain(cx);
            }
        }
        let click = view.click(PointerButton::Primary).filter(|_| hovered.is_none());
        if click.is_some_and(|at| !shown.contains(at)) && view.picks_art(cx, |other| other != slot)
            || open.clip.is_some()
        {
            return "Drag a point to key the mesh's shape.";
        }
        let is_made = if let Some(at) = click {
            let point = within(to_art.transform_point2(at));
            shown.points.len() < MAX_MESH_POINTS
                && open.edit(cx, "Add a point", |rig| {
                    skinned.add_point(rig, point, view.reach() / 2.0).map(|()| open.part)
                })
        } else if let Some(at) = view.click(PointerButton::Secondary).and(hovered) {
            open.edit(cx, "Remove a point", |rig| skinned.remove_point(rig, at).map(|()| open.part))
        } else {
            true
        };
        if !is_made {
            cx.log
                .announce(Level::Warning, "The mesh would cross itself, or have too few points or too many.");
        }
        "Drag a point to move it. Click to add one, and right-click one to remove it."
    }

    /// The brush's bone: the one that was chosen, or else the first that pulls the mesh.
    fn brush_bone(&self, open: &Open, skinned: &Skinned) -> Option<usize> {
        open.rig.bone(&self.meshing.bone).or(skinned.bones().first().copied())
    }

    pub(super) fn weight_options(&mut self, ui: &mut Ui, cx: &mut Context, open: &Open) {
        let Some(mut skinned) = open.skinned() else { return };
        let about = "Share the mesh out among the bones that lie over it, and those that pull it already";
        let is_automatic =
            widgets::button(ui, Icon::WandSparkles, "Automatic weights").on_hover_text(about).clicked();
        let chosen = self.brush_bone(open, &skinned).map_or("", |at| &open.rig.bones[at].name);
        let bones = widgets::combo("brush bone").selected_text(chosen).show_ui(ui, |ui| {
            for bone in &open.rig.bones {
                if ui.selectable_label(bone.name == chosen, &bone.name).clicked() {
                    self.meshing.bone.clone_from(&bone.name);
                }
            }
        });
        bones.response.accessible_name("Brush bone");
        let Settings { radius, strength, smooths, .. } = &mut self.meshing;
        ui.add(DragValue::new(radius).range(4.0..=300.0).prefix("Size ")).accessible_name("Brush size");
        ui.add(DragValue::new(strength).range(0.05..=1.0).speed(0.01).prefix("Strength "))
            .accessible_name("Brush strength");
        ui.checkbox(smooths, "Smooth");
        if is_automatic {
            let pulling = skinned.bones().into_iter().filter(|&bone| open.rig.bones[bone].length > 0.0);
            skinned.weigh(&open.rig, &pulling.chain(skinned.bones_over(&open.rig)).collect());
            open.edit(cx, "Automatic weights", |rig| {
                skinned.store(rig);
                Some(open.part)
            });
        }
    }

    pub(super) fn weight_tool(&mut self, ui: &Ui, cx: &mut Context, view: &View) -> &'static str {
        let open = view.open;
        let Some(((skinned, _, shown), (slot, own))) = view.mesh(cx).zip(open.art()) else {
            view.paint_selected_art();
            view.picks_art(cx, |_| true);
            return "Click a picture that has a mesh. The Mesh tool traces one.";
        };
        let bone = self.brush_bone(open, &skinned).unwrap_or(0);
        view.paint_mesh(&shown, Some(&Vec::from_iter(skinned.weights.iter().map(|it| it.of(bone)))), None);
        let hovered = view.hover().filter(|_| self.drag.is_none()).and_then(|at| view.bone_at(at)?.bone());
        view.paint_bones(Some(bone), hovered, 0.6);
        let Settings { radius, strength, smooths, .. } = self.meshing;
        if let Some(at) = view.response.hover_pos() {
            view.painter.circle_stroke(at, radius, Stroke::new(1.0, theme::CHALK));
        }
        if let Some(picked) = hovered.filter(|_| view.response.clicked()) {
            self.meshing.bone.clone_from(&open.rig.bones[picked].name);
        } else {
            view.picks_art(cx, |_| true);
        }
        if let Some(drag) = self.drag.as_deref_mut().filter(|_| view.response.dragged()) {
            // The pointer may have come a long way since the last frame.
            let path = [std::mem::replace(&mut drag.from, drag.to), drag.to];
            drag.pressed.resize(shown.points.len(), 0.0);
            for (&point, pressed) in shown.points.iter().zip(&mut drag.pressed) {
                let near = nearest_on_edge(path, point);
                let within = (1.0 - (near.distance(point) * view.camera.zoom / radius).powi(2)).max(0.0);
                *pressed = pressed.max(within * strength);
            }
            let stroke = match ui.input(|input| input.modifiers.shift) {
                _ if smooths => meshes::Stroke::Smooth,
                true => {
                    meshes::Stroke::Remove { bone, heir: rigs::parent_of(&open.rig, bone).unwrap_or(bone) }
                }
                false => meshes::Stroke::Add(bone),
            };
            open.edit(cx, "Paint weights", |rig| {
                let mut skinned = Skinned::of(&drag.rig, slot, own)?;
                skinned.weights = meshes::brush(&skinned.mesh, &skinned.weights, stroke, &drag.pressed);
                skinned.store(rig);
                Some(open.part)
            });
        }
        "Click a bone to choose it. Drag to give it more of the mesh, or with Shift less."
    }
}
