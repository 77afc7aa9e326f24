//! Draws, moves, reparents and removes bones, and gives them constraints, springs and layers.

use glam::{Affine2, Vec2};
use tickloft_shared::game::{ConstraintKind, MAX_CHAIN_LINKS};

use super::{Placing, Skinned, each_bone_name, frames_of, inverse, parent_of, rest_pose};
use crate::document::{Bone, Constraint, Rig, RigLayer, Spring};
use crate::edits::meshes::Weights;
use crate::edits::numbering::numbered;
use crate::edits::pose::tidy;

/// Whether `bone` is `top` or below it.
pub fn is_within(rig: &Rig, bone: usize, top: usize) -> bool {
    std::iter::successors(Some(bone), |&at| parent_of(rig, at)).any(|at| at == top)
}

/// A bone's joint and its tip.
pub fn ends(bone: &Bone, pose: Affine2) -> [Vec2; 2] {
    [pose.translation, pose.transform_point2(Vec2::X * bone.length)]
}

/// Gives a bone the transform that puts it at `pose`, below a parent that stands at `parent`.
fn hang(bone: &mut Bone, parent: Affine2, pose: Affine2) {
    let (placing, turning) = frames_of(bone, parent);
    let own = inverse(Affine2::from_mat2(turning)).matrix2 * pose.matrix2;
    let position = inverse(placing).transform_point2(pose.translation);
    Placing::of(Affine2::from_mat2_translation(own, position)).give_bone(bone);
}

/// Adds a bone between two points of the rest pose, and returns its place.
pub fn add_bone(rig: &mut Rig, parent: Option<usize>, stem: &str, [from, to]: [Vec2; 2]) -> usize {
    let mut bone = Bone {
        name: numbered(stem, |name| rig.bone(name).is_some()),
        parent: parent.map(|parent| rig.bones[parent].name.clone()),
        length: tidy(from.distance(to), 1),
        ..Bone::default()
    };
    let above = parent.map_or(Affine2::IDENTITY, |parent| rest_pose(rig)[parent]);
    hang(&mut bone, above, Affine2::from_angle_translation((to - from).to_angle(), from));
    rig.bones.push(bone);
    rig.bones.len() - 1
}

/// Changes a bone's rest. Unless it `carries` them, its children and its art stay where they are.
pub fn place_bone(rig: &mut Rig, at: usize, pose: Affine2, carries: bool) {
    let before = rest_pose(rig);
    let above = parent_of(rig, at).map_or(Affine2::IDENTITY, |parent| before[parent]);
    hang(&mut rig.bones[at], above, pose);
    if carries {
        return;
    }
    let (now, name) = (rest_pose(rig)[at], rig.bones[at].name.clone());
    for (child, pose) in rig.bones.iter_mut().zip(&before).filter(|(it, _)| it.parent.as_ref() == Some(&name))
    {
        hang(child, now, *pose);
    }
    for attachment in rig.slots.iter_mut().filter(|slot| slot.bone == name).flat_map(|it| &mut it.attachments)
    {
        Placing::of(inverse(now) * before[at] * Placing::of_attachment(attachment).matrix())
            .give_attachment(attachment);
    }
}

/// Hangs a bone from another where it stands, and returns its new place. None if that one is below it.
pub fn reparent(rig: &mut Rig, at: usize, parent: Option<usize>) -> Option<usize> {
    if parent.is_some_and(|parent| is_within(rig, parent, at)) {
        return None;
    }
    let (pose, name) = (rest_pose(rig), rig.bones[at].name.clone());
    let moves: Vec<_> =
        (0..rig.bones.len()).map(|bone| parent > Some(at) && is_within(rig, bone, at)).collect();
    rig.bones[at].parent = parent.map(|parent| rig.bones[parent].name.clone());
    hang(&mut rig.bones[at], parent.map_or(Affine2::IDENTITY, |parent| pose[parent]), pose[at]);
    // A parent comes before its children, so a branch that now hangs from a later bone goes to the end.
    let mut bones: Vec<_> = moves.into_iter().zip(std::mem::take(&mut rig.bones)).collect();
    bones.sort_by_key(|(moves, _)| *moves);
    rig.bones = bones.into_iter().map(|(_, bone)| bone).collect();
    drop_what_broke(rig);
    rig.bone(&name)
}

/// Ends each spring where its line of bones does, and removes IK from a bone that has lost its parent.
fn drop_what_broke(Rig { bones, springs, constraints, clips, .. }: &mut Rig) {
    let find = |name: &String| bones.iter().find(|bone| bone.name == *name);
    for Spring { bones: line, .. } in springs.iter_mut() {
        let is_cut =
            |pair: &[String]| find(&pair[1]).is_none_or(|bone| bone.parent.as_ref() != Some(&pair[0]));
        line.truncate(line.windows(2).position(is_cut).map_or(line.len(), |before| before + 1));
        while line.pop_if(|last| find(last).is_none_or(|bone| bone.length == 0.0)).is_some() {}
    }
    springs.retain(|spring| !spring.bones.is_empty());
    constraints.retain(|it| {
        !matches!(it.kind, ConstraintKind::TwoBone { .. })
            || find(&it.bone).is_some_and(|bone| bone.parent.is_some())
    });
    for clip in clips {
        clip.constraints.retain(|track| constraints.iter().any(|own| own.name() == track.constraint));
    }
}

/// Its children, its art and its share of each mesh go to its parent.
pub(super) fn remove_bone(rig: &mut Rig, at: usize) {
    let (parent, name) = (parent_of(rig, at), rig.bones[at].name.clone());
    let Some(heir) = parent.or((0..rig.bones.len()).find(|&other| other != at)) else {
        if rig.slots.is_empty() {
            rig.bones.clear();
            (rig.constraints, rig.springs) = Default::default();
            rig.layers.iter_mut().for_each(|layer| layer.bones.clear());
        }
        return;
    };
    let children: Vec<_> = (0..rig.bones.len()).filter(|&child| parent_of(rig, child) == Some(at)).collect();
    let bends_it = |it: &Constraint| {
        matches!(it.kind, ConstraintKind::TwoBone { .. })
            && children.iter().any(|&child| rig.bones[child].name == it.bone)
    };
    rig.constraints = rig.constraints.iter().filter(|it| !bends_it(it)).cloned().collect();
    rig.constraints.retain(|it| it.bone != name && it.target.as_ref() != Some(&name));
    rig.springs.iter_mut().for_each(|spring| spring.bones.retain(|own| *own != name));
    let pose = rest_pose(rig);
    for child in children {
        rig.bones[child].parent = rig.bones[at].parent.clone();
        hang(&mut rig.bones[child], parent.map_or(Affine2::IDENTITY, |parent| pose[parent]), pose[child]);
    }
    for slot in 0..rig.slots.len() {
        if rig.slots[slot].bone == name {
            super::bind(rig, slot, heir);
        }
        for own in 0..rig.slots[slot].attachments.len() {
            let Some(mut skinned) = Skinned::of(rig, slot, own).filter(|it| it.bones().contains(&at)) else {
                continue;
            };
            for weights in &mut skinned.weights {
                *weights = Weights::new(
                    weights.0.iter().map(|&(bone, share)| (if bone == at { heir } else { bone }, share)),
                );
            }
            skinned.store(rig);
        }
    }
    rig.clips.iter_mut().for_each(|clip| clip.bones.retain(|track| track.bone != name));
    // Only layers still name it. One that lost its last bone would move every bone.
    let heir = rig.bones[heir].name.clone();
    rig.bones.remove(at);
    each_bone_name(rig, |own| {
        if *own == name {
            own.clone_from(&heir);
        }
    });
    drop_what_broke(rig);
}

/// Makes a bone and its parent reach for a new bone at its tip, bent as they are. Returns that target's place.
pub fn add_ik(rig: &mut Rig, at: usize) -> Option<usize> {
    let (parent, pose) = (parent_of(rig, at)?, rest_pose(rig));
    let [joint, tip] = ends(&rig.bones[at], pose[at]);
    let bend = (joint - pose[parent].translation).perp_dot(tip - joint) * pose[parent].matrix2.determinant();
    let top = std::iter::successors(parent_of(rig, parent), |&bone| parent_of(rig, bone)).last();
    let target = add_bone(rig, top, &format!("{}_target", rig.bones[at].name), [tip, tip]);
    add_constraint(rig, at, ConstraintKind::TwoBone { clockwise: bend >= 0.0 }, Some(target));
    Some(target)
}

pub fn add_constraint(rig: &mut Rig, at: usize, kind: ConstraintKind, target: Option<usize>) -> usize {
    let bone = rig.bones[at].name.clone();
    let name = Some(numbered(&bone, |name| rig.constraints.iter().any(|it| it.name() == name)))
        .filter(|it| *it != bone);
    let target = target.map(|target| rig.bones[target].name.clone());
    rig.constraints.push(Constraint { bone, kind, target, name, ..Constraint::default() });
    rig.constraints.len() - 1
}

/// Makes a spring of a bone and of the line of bones below it, as far as that does not fork.
pub fn add_spring(rig: &mut Rig, at: usize) -> usize {
    let only_child = |&bone: &usize| {
        let mut children = (0..rig.bones.len()).filter(|&child| parent_of(rig, child) == Some(bone));
        children.next().filter(|&child| children.next().is_none() && rig.bones[child].length > 0.0)
    };
    let line = std::iter::successors(Some(at), only_child).take(MAX_CHAIN_LINKS);
    let bones = line.map(|bone| rig.bones[bone].name.clone()).collect();
    rig.springs.push(Spring { bones, ..Spring::default() });
    rig.springs.len() - 1
}

/// Adds a layer that moves a bone and those below it.
pub fn add_layer(rig: &mut Rig, at: usize) -> usize {
    let bone = rig.bones[at].name.clone();
    let name = numbered(&bone, |name| rig.layers.iter().any(|layer| layer.name == name));
    rig.layers.push(RigLayer { name, bones: vec![bone], ..RigLayer::default() });
    rig.layers.len() - 1
}
