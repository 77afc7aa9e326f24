//! How far a rig can reach from its origin, which is what culls it without posing it.

use glam::{Affine2, Mat2, Vec2};

use super::channels::BonePart;
use super::rig::{Content, LoadedRig, Rigs};
use super::trig::sine;
use crate::core::math::MinMax;

/// The most that a matrix lengthens any vector: its larger singular value.
fn stretch_of(Mat2 { x_axis, y_axis }: Mat2) -> f32 {
    0.5 * ((x_axis - y_axis.perp()).length() + (x_axis + y_axis.perp()).length())
}

/// In any pose, and at rest. Constraints and springs only turn bones, so they stay within the first.
pub(super) fn of(rig: &LoadedRig, all: &Rigs) -> (f32, f32) {
    let (channels, rest) = (&rig.channels, &rig.channels.rest);
    let mut strays = vec![0.0; rest.len()];
    rig.clips.iter().for_each(|clip| clip.curves.widen(rest, &mut strays));
    let layers = 1.0 + rig.layers.iter().filter(|layer| layer.is_additive).count() as f32;

    // By bone: the farthest that its origin gets, and the most that it stretches what it carries.
    let mut bounds: Vec<(f32, f32)> = Vec::new();
    for (at, bone) in rig.bones.iter().enumerate() {
        let most =
            |part| rest[channels.of_bone(at, part)].abs() + layers * strays[channels.of_bone(at, part)];
        let (distance, stretch) = bone.parent.map_or((0.0, 1.0), |parent| bounds[usize::from(parent)]);
        let skew = (1.0 + sine(most(BonePart::Skew).at_most(0.25))).sqrt();
        let own = most(BonePart::ScaleX).at_least(most(BonePart::ScaleY)) * skew;
        let offset = Vec2::new(most(BonePart::X), most(BonePart::Y)).length();
        let distance = if bone.inherit.position { distance + stretch * offset } else { offset };
        bounds.push((distance, own * if bone.inherit.scale { stretch } else { 1.0 }));
    }

    let (at_rest, mut reach, mut rest_reach) = (rig.bones_at_rest(), 0.0, 0.0);
    let mut include = |bone: u16, local: Affine2, center: Vec2, radius: f32| {
        let farthest =
            |space: Affine2| space.transform_point2(center).length() + stretch_of(space.matrix2) * radius;
        let (distance, stretch) = bounds[usize::from(bone)];
        reach = (distance + stretch * farthest(local)).at_least(reach);
        rest_reach = farthest(at_rest[usize::from(bone)] * local).at_least(rest_reach);
    };
    for (at, attachment) in (0..).zip(&rig.attachments) {
        match attachment.content {
            Content::Nothing => {}
            Content::Sprite(_, radius) => include(attachment.bone, attachment.local, Vec2::ZERO, radius),
            Content::Rig(inner, _) => {
                include(attachment.bone, attachment.local, Vec2::ZERO, all.get(inner).reach)
            }
            Content::Mesh(_, mesh) => {
                let deforms = rig.clips.iter().flat_map(|clip| &clip.deforms).filter(|it| it.0 == at);
                let offsets = deforms.flat_map(|it| &it.1).flat_map(|key| &key.value);
                let strays = offsets.map(|offset| offset.length()).fold(0.0, MinMax::at_least);
                let mesh = &rig.meshes[mesh as usize];
                for influence in &mesh.influences {
                    let (bone, bound) = mesh.bindings[usize::from(influence.binding)];
                    include(bone, bound, mesh.points[usize::from(influence.point)], strays);
                }
            }
        }
    }
    // Scales multiply down a chain of bones, and can overflow.
    (reach.at_most(1e9), rest_reach.at_most(1e9))
}
