//! Where each channel of a rig lies, and what it is at rest.

use std::ops::Range;

use tickloft_shared::pack::Rig;

use super::trig::wrapped;

/// Every bone has one of each. Angles are in turns.
#[derive(Clone, Copy)]
pub(super) enum BonePart {
    Rotation,
    Skew,
    X,
    Y,
    ScaleX,
    ScaleY,
}

const BONE_PARTS: usize = 6;

/// A run for each [`BonePart`], then each constraint's weight, and then four for each slot that some clip tints.
#[derive(Default)]
pub(super) struct Channels {
    /// The length of a run: the number of bones, rounded up to what a vector register holds.
    pub stride: usize,
    pub rest: Vec<f32>,
    /// By slot: the first channel of its tint, if it has any.
    pub tints: Vec<Option<u16>>,
}

impl Channels {
    pub fn new(rig: &Rig) -> Self {
        let stride = rig.bones.len().next_multiple_of(4);
        let mut rest = vec![0.0; BONE_PARTS * stride];
        for (at, bone) in rig.bones.iter().enumerate() {
            let (own, turns) = (bone.rest, |degrees: f32| degrees / 360.0);
            let parts = [
                turns(own.rotation),
                turns(own.skew),
                own.position.x,
                own.position.y,
                own.scale.x,
                own.scale.y,
            ];
            parts.into_iter().enumerate().for_each(|(part, value)| rest[part * stride + at] = value);
        }
        rest.extend(rig.constraints.iter().map(|constraint| constraint.weight));
        let mut tints = vec![None; rig.slots.len()];
        for keys in rig.clips.iter().flat_map(|clip| &clip.slots).filter(|keys| !keys.tint.is_empty()) {
            tints[usize::from(keys.slot)].get_or_insert_with(|| {
                rest.extend(rig.slots[usize::from(keys.slot)].tint.to_unit());
                rest.len() as u16 - 4
            });
        }
        Self { stride, rest, tints }
    }

    #[inline]
    pub fn run(&self, part: BonePart) -> Range<usize> {
        part as usize * self.stride..(part as usize + 1) * self.stride
    }

    #[inline]
    pub fn of_bone(&self, bone: usize, part: BonePart) -> usize {
        part as usize * self.stride + bone
    }

    #[inline]
    pub fn of_constraint(&self, constraint: usize) -> usize {
        BONE_PARTS * self.stride + constraint
    }

    /// 1 for each channel that belongs to one of these bones, and 0 for the others.
    pub fn mask(&self, rig: &Rig, bones: &[bool]) -> Vec<f32> {
        let share = |bone: u16| f32::from(u8::from(bones[usize::from(bone)]));
        let mut mask = vec![0.0; self.rest.len()];
        for bone in 0..bones.len() {
            (0..BONE_PARTS).for_each(|part| mask[part * self.stride + bone] = share(bone as u16));
        }
        for (at, constraint) in rig.constraints.iter().enumerate() {
            mask[self.of_constraint(at)] = share(constraint.bone);
        }
        for (slot, first) in rig.slots.iter().zip(&self.tints) {
            first.iter().for_each(|&first| mask[usize::from(first)..][..4].fill(share(slot.bone)));
        }
        mask
    }

    /// Moves `pose` a share of the way to `other`. Angles count from the rest pose, within half a turn of it. The short
    /// way between the two would flip sides whenever they passed through being opposite, and could fold a limb backwards.
    #[inline]
    pub fn blend(&self, pose: &mut [f32], other: &[f32], share: f32) {
        let ((angles, others), (to_angles, to_others)) =
            (pose.split_at_mut(2 * self.stride), other.split_at(2 * self.stride));
        for ((own, to), rest) in angles.iter_mut().zip(to_angles).zip(&self.rest) {
            *own += (wrapped(to - rest) - wrapped(*own - rest)) * share;
        }
        others.iter_mut().zip(to_others).for_each(|(own, to)| *own += (to - *own) * share);
    }

    /// Lays a layer over `pose`: adds how `layer` differs from the rest pose, or else moves towards it as `blend` does.
    pub fn lay_over(&self, pose: &mut [f32], layer: &[f32], mask: &[f32], weight: f32, is_additive: bool) {
        for (at, ((own, layer), (rest, mask))) in
            pose.iter_mut().zip(layer).zip(self.rest.iter().zip(mask)).enumerate()
        {
            let from_rest =
                |value: f32| if at < 2 * self.stride { wrapped(value - rest) } else { value - rest };
            *own += (from_rest(*layer) - if is_additive { 0.0 } else { from_rest(*own) }) * mask * weight;
        }
    }
}
