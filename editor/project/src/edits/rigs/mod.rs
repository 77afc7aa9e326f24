//! Edits to a rig. Each keeps the rig whole: its parts go on naming parts that exist, and its art stays where it lies.

mod bones;
mod keys;
mod meshes;
mod names;
mod slots;

pub use bones::*;
use glam::{Affine2, Mat2, Vec2};
pub use keys::*;
pub use meshes::*;
pub use names::*;
pub use slots::*;

use super::pose::tidy;
pub use super::rig_rest::{Placing, frames_of, parent_of, rest_pose};
use super::selection::RigPart;
use crate::document::{Attachment, Bone, Rig, RigClip};

impl Placing {
    /// A matrix that mirrors gets a negative y scale. The numbers are rounded, to keep the file readable.
    pub fn of(matrix: Affine2) -> Self {
        let Mat2 { x_axis, y_axis } = matrix.matrix2;
        let side = if x_axis.perp_dot(y_axis) < 0.0 { -1.0 } else { 1.0 };
        let skew = (y_axis * side).rotate(x_axis.perp() * Vec2::new(1.0, -1.0)).to_angle();
        Self {
            position: matrix.translation.map(|part| tidy(part, 2)),
            rotation: tidy(x_axis.to_angle().to_degrees(), 2),
            scale: Vec2::new(x_axis.length(), side * y_axis.length()).map(|part| tidy(part, 3)),
            skew: tidy(skew.to_degrees(), 2),
        }
    }

    fn give_bone(self, bone: &mut Bone) {
        Self { position: bone.position, rotation: bone.rotation, scale: bone.scale, skew: bone.skew } = self;
    }

    fn give_attachment(self, it: &mut Attachment) {
        Self { position: it.position, rotation: it.rotation, scale: it.scale, skew: it.skew } = self;
    }
}

/// The inverse, or for a matrix that is scaled to nothing only the way back from its origin.
pub fn inverse(matrix: Affine2) -> Affine2 {
    match matrix.matrix2.determinant().abs() > 1e-9 {
        true => matrix.inverse(),
        false => Affine2::from_translation(-matrix.translation),
    }
}

/// What a new rig starts as.
pub fn first() -> Rig {
    Rig { bones: vec![Bone { name: "root".into(), ..Bone::default() }], ..Rig::default() }
}

/// Whether a rig has this part. An edit or an undo may have taken it away.
pub fn has(rig: &Rig, part: RigPart) -> bool {
    match part {
        RigPart::Whole => true,
        RigPart::Bone(at) => at < rig.bones.len(),
        RigPart::Slot(at, own) => rig.slots.get(at).is_some_and(|slot| own < slot.attachments.len().max(1)),
        RigPart::Constraint(at) => at < rig.constraints.len(),
        RigPart::Spring(at) => at < rig.springs.len(),
        RigPart::Layer(at) => at < rig.layers.len(),
        RigPart::Clip(at) => at < rig.clips.len(),
    }
}

/// Removes a part, with the tracks and the constraints that need it. The last bone stays while it carries art.
pub fn remove(rig: &mut Rig, part: RigPart) {
    match part {
        RigPart::Whole => {}
        RigPart::Bone(at) => remove_bone(rig, at),
        RigPart::Slot(at, own) if rig.slots[at].attachments.len() > 1 => remove_attachment(rig, at, own),
        RigPart::Slot(at, _) => drop(rig.slots.remove(at)),
        RigPart::Constraint(at) => drop(rig.constraints.remove(at)),
        RigPart::Spring(at) => drop(rig.springs.remove(at)),
        RigPart::Layer(at) => drop(rig.layers.remove(at)),
        RigPart::Clip(at) => drop(rig.clips.remove(at)),
    }
    let mut clips = std::mem::take(&mut rig.clips);
    for RigClip { bones, slots, order, constraints, deforms, .. } in &mut clips {
        bones.retain(|track| rig.bone(&track.bone).is_some());
        slots.retain(|track| rig.slot(&track.slot).is_some());
        deforms.retain(|track| rig.slot(&track.slot).is_some());
        order.iter_mut().for_each(|key| key.value.retain(|slot| rig.slot(slot).is_some()));
        constraints.retain(|track| rig.constraints.iter().any(|own| own.name() == track.constraint));
    }
    rig.clips = clips;
}
