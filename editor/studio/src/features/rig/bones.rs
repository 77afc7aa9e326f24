//! The tools that draw bones, arrange the rest pose, and pose a clip.

use eframe::egui::{PointerButton, Ui};
use glam::{Affine2, Vec2};
use tickloft_project::document::Rig;
use tickloft_project::edits::pose::tidy;
use tickloft_project::edits::rigs;
use tickloft_project::edits::selection::RigPart;
use tickloft_shared::game::sample;

use super::canvas::{Drag, Grab, View};
use super::{Keying, RigEditor};
use crate::context::Context;
use crate::ui::theme;

/// With Shift held, a turn goes in steps of so many degrees.
const TURN_STEP: f32 = 15.0;

impl View<'_> {
    /// In a clip only bones move, so art stands for the bone that carries it.
    pub fn grab_at(&self, point: Vec2) -> Option<Grab> {
        let handle = self.handle().filter(|(_, at)| at.distance(point) <= self.reach()).map(|(grab, _)| grab);
        handle.or_else(|| self.bone_at(point)).or_else(|| {
            let (slot, own) = self.art_at(point, |_| true)?;
            let carrier = || self.open.rig.bone(&self.open.rig.slots[slot].bone).map(Grab::Shaft);
            if self.open.clip.is_some() { carrier() } else { Some(Grab::Art(slot, own)) }
        })
    }

    /// A new bone hangs from the selected one, or else from the first.
    fn new_parent(&self) -> Option<usize> {
        self.open.bone().or((!self.open.rig.bones.is_empty()).then_some(0))
    }
}

impl Drag {
    fn turn(&self, in_steps: bool) -> f32 {
        if in_steps { (self.turned / TURN_STEP).round() * TURN_STEP } else { self.turned }
    }

    fn arrange(&self, rig: &mut Rig, carries: bool, in_steps: bool) -> Option<()> {
        let moved = Affine2::from_translation(self.to - self.from);
        let turned = |pose: Affine2, degrees: f32| {
            Affine2::from_mat2_translation(
                Affine2::from_angle(degrees.to_radians()).matrix2 * pose.matrix2,
                pose.translation,
            )
        };
        let rest = rigs::rest_pose(rig);
        match self.grab {
            Grab::Joint(at) => rigs::place_bone(rig, at, moved * rest[at], carries),
            Grab::Shaft(at) => rigs::place_bone(rig, at, turned(rest[at], self.turn(in_steps)), carries),
            Grab::Tip(at) => {
                let [joint, tip] = rigs::ends(&rig.bones[at], rest[at]);
                let (along, wanted) = (rest[at].x_axis, tip + self.to - self.from - joint);
                let degrees = along.perp_dot(wanted).atan2(along.dot(wanted)).to_degrees();
                rig.bones[at].length = tidy(wanted.length() / along.length().max(1e-3), 1);
                rigs::place_bone(rig, at, turned(rest[at], degrees), carries);
            }
            Grab::Art(slot, own) => rigs::place_art(rig, slot, own, moved * rigs::art_pose(rig, slot, own)?),
            Grab::ArtHandle(slot, own) => {
                rigs::place_art(rig, slot, own, turned(rigs::art_pose(rig, slot, own)?, self.turn(in_steps)))
            }
            Grab::NewBone | Grab::Point(_) | Grab::Brush => return None,
        }
        Some(())
    }

    /// Adds the drag to what the clip has at the playhead.
    fn pose(&self, rig: &mut Rig, clip: usize, keying: Keying, in_steps: bool) -> Option<()> {
        let at = self.grab.bone()?;
        let parent = rigs::parent_of(rig, at).map_or(Affine2::IDENTITY, |parent| self.bones[parent]);
        let (placing, turning) = rigs::frames_of(&rig.bones[at], parent);
        let track = rigs::bone_track(&mut rig.clips[clip], &rig.bones[at].name);
        match self.grab {
            Grab::Joint(_) => {
                let moved = rigs::inverse(placing).transform_vector2(self.to - self.from);
                let value = sample(&track.position, keying.time).unwrap_or_default() + moved;
                keying.set(&mut track.position, value.map(|part| tidy(part, 1)), Vec2::ZERO)
            }
            Grab::Tip(_) => {
                let joint = self.bones[at].translation;
                let factor = self.to.distance(joint) / self.from.distance(joint).max(1e-3);
                let factor = if in_steps { Vec2::new(factor, 1.0) } else { Vec2::splat(factor) };
                let value = sample(&track.scale, keying.time).unwrap_or(Vec2::ONE) * factor;
                keying.set(&mut track.scale, value.map(|part| tidy(part, 2)), Vec2::ONE)
            }
            _ => {
                let turn = self.turn(in_steps) * turning.determinant().signum();
                let value = sample(&track.rotation, keying.time).unwrap_or_default() + turn;
                keying.set(&mut track.rotation, tidy(value, 1), 0.0)
            }
        }
    }
}

impl RigEditor {
    /// Each tool returns its advice for the foot of the canvas.
    pub(super) fn pose_tool(&mut self, ui: &Ui, cx: &mut Context, view: &View) -> &'static str {
        let open = view.open;
        view.paint_selected_art();
        let hovered = view.hover().filter(|_| self.drag.is_none()).and_then(|at| view.bone_at(at)?.bone());
        view.paint_bones(None, hovered, 1.0);
        view.handle().into_iter().for_each(|(_, at)| view.paint_handle(view.screen(at)));
        if let Some(at) = view.click(PointerButton::Primary) {
            let art = || view.art_at(at, |_| true).map(|(slot, own)| Grab::Art(slot, own));
            open.select(cx, view.bone_at(at).or_else(art).and_then(Grab::part).unwrap_or(RigPart::Whole));
        }
        if let Some(drag) = self.drag.as_deref().filter(|_| view.response.dragged()) {
            let (keying, in_steps) = (Keying::of(cx), ui.input(|input| input.modifiers.shift));
            let label = if open.clip.is_some() { "Pose" } else { "Arrange the rig" };
            let is_made = open.edit(cx, label, |rig| {
                rig.clone_from(&drag.rig);
                match open.clip {
                    Some(clip) => drag.pose(rig, clip, keying, in_steps)?,
                    None => drag.arrange(rig, self.carries, in_steps)?,
                }
                drag.grab.part()
            });
            if !is_made && open.clip.is_some() {
                self.drag = None;
                Keying::explain(cx);
            }
        }
        match open.clip {
            Some(_) => {
                "Drag a bone to turn it, its joint to move it, or its square to scale it. Each sets a key."
            }
            None if open.rig.slots.is_empty() => {
                "Press Add art, or drag frames here from Assets. Then draw bones over them."
            }
            None => {
                "Drag art or a joint to move it, and a bone to turn it. The square turns art, or places a bone's tip."
            }
        }
    }

    pub(super) fn bone_tool(&mut self, cx: &mut Context, view: &View) -> &'static str {
        let (open, parent) = (view.open, view.new_parent());
        view.paint_bones(
            parent,
            view.hover().filter(|_| self.drag.is_none()).and_then(|at| view.bone_at(at)?.bone()),
            1.0,
        );
        if let Some(at) = view.click(PointerButton::Primary) {
            open.select(cx, view.bone_at(at).and_then(Grab::part).unwrap_or(RigPart::Whole));
        }
        if let Some(drag) = &self.drag {
            let tip = parent
                .map(|parent| view.ends(parent)[1])
                .filter(|tip| tip.distance(drag.from) <= 1.5 * view.reach());
            let ends = [tip.unwrap_or(drag.from.round()), drag.to.round()];
            view.paint_bone(ends.map(|end| view.screen(end)), theme::JOINT);
            // Escape stops the drag while the button is still down.
            if view.response.drag_stopped() && cx.egui.input(|input| input.pointer.primary_released()) {
                let is_loose = |slot: usize| open.rig.bone(&open.rig.slots[slot].bone) == Some(0);
                let under = view.art_at(ends[0].midpoint(ends[1]), is_loose).map(|(slot, _)| slot);
                open.edit(cx, "Draw a bone", |rig| {
                    let stem = under.map_or("bone".to_owned(), |slot| rig.slots[slot].name.clone());
                    let bone = rigs::add_bone(rig, parent, &stem, ends);
                    under.into_iter().for_each(|slot| rigs::bind(rig, slot, bone));
                    Some(RigPart::Bone(bone))
                });
            }
        }
        "Drag from a joint to a tip. The new bone hangs from the orange one, and takes the loose art under it."
    }
}
