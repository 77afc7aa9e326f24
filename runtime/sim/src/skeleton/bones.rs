//! Places bones in the rig's space from their channels, and solves constraints.

use std::f32::consts::TAU;

use glam::{Affine2, Mat2, Vec2};
use tickloft_shared::game::{ConstraintKind, Inherit};
use tickloft_shared::pack::rig_limits::MAX_BONES;
use tickloft_shared::pack::{PoseStep, RigBone};

use super::channels::BonePart;
use super::mixing::Mixing;
use super::rig::{LoadedRig, stepped};
use super::trig::{cosine, direction, sine, wrapped};
use crate::core::math::MinMax;

const EVERYTHING: Inherit = Inherit { position: true, rotation: true, scale: true, mirroring: true };

pub(super) struct BonePlacer {
    /// By bone, as runs: the x and y of its x axis and of its y axis, within its parent.
    axes: [Vec<f32>; 4],
}

impl BonePlacer {
    pub fn new(stride: usize) -> Self {
        Self { axes: std::array::from_fn(|_| vec![0.0; stride]) }
    }

    /// With no `mixing`, constraints are left out.
    pub fn place(
        &mut self,
        rig: &LoadedRig,
        pose: &[f32],
        mixing: Option<&Mixing>,
        bones: &mut Vec<Affine2>,
    ) {
        let stride = rig.channels.stride;
        let run = |part| &pose[rig.channels.run(part)][..stride];
        let (rotation, skew, x, y) =
            (run(BonePart::Rotation), run(BonePart::Skew), run(BonePart::X), run(BonePart::Y));
        let (scale_x, scale_y) = (run(BonePart::ScaleX), run(BonePart::ScaleY));
        let [a, b, c, d] = self.axes.each_mut().map(|run| &mut run[..stride]);
        let runs = [rotation, skew, scale_x, scale_y];
        if rig.has_skew {
            fill_axes::<true>(runs, a, b, c, d)
        } else {
            fill_axes::<false>(runs, a, b, c, d)
        }

        bones.resize(rig.bones.len(), Affine2::IDENTITY);
        let bones = bones.as_mut_slice();
        for &step in &rig.order {
            match step {
                PoseStep::Bone(at) => {
                    let (at, bone) = (usize::from(at), &rig.bones[usize::from(at)]);
                    let local = Affine2::from_cols_array(&[a[at], b[at], c[at], d[at], x[at], y[at]]);
                    bones[at] = match bone.parent.map(usize::from) {
                        None => local,
                        Some(parent) if bone.inherit == EVERYTHING => bones[parent] * local,
                        Some(parent) => {
                            let is_reversed = scale_x[parent] < 0.0
                                && counts_as_reversed(&rig.bones[parent], bones[parent]);
                            let heading = heading_of(rig, parent, bones, rotation);
                            inherited(
                                (bones[parent], heading, is_reversed),
                                local,
                                rotation[at],
                                bone.inherit,
                            )
                        }
                    };
                }
                PoseStep::Constraint(at) => {
                    mixing.into_iter().for_each(|it| solve(rig, at.into(), pose, it, bones))
                }
            }
        }
    }
}

/// The four runs are separate arguments so that the compiler knows them to be apart, and vectorises the loop.
#[inline(never)]
fn fill_axes<const SKEWS: bool>(
    runs: [&[f32]; 4],
    a: &mut [f32],
    b: &mut [f32],
    c: &mut [f32],
    d: &mut [f32],
) {
    let len = a.len();
    let ([rotation, skew, scale_x, scale_y], b, c, d) =
        (runs.map(|run| &run[..len]), &mut b[..len], &mut c[..len], &mut d[..len]);
    for at in 0..len {
        let (cos, sin) = (cosine(rotation[at]), sine(rotation[at]));
        let (y_cos, y_sin) = if SKEWS { direction(rotation[at] + skew[at]).into() } else { (cos, sin) };
        (a[at], b[at], c[at], d[at]) =
            (cos * scale_x[at], sin * scale_x[at], -y_sin * scale_y[at], y_cos * scale_y[at]);
    }
}

/// Whether a bone with a negative x scale has its heading opposite to its x axis. Where it takes its parent's scale, only
/// its matrix is known, and that is read as having the heading that is nearer to the right. DragonBones does the same.
fn counts_as_reversed(bone: &RigBone, placed: Affine2) -> bool {
    bone.parent.is_none() || !bone.inherit.scale || placed.x_axis.x < 0.0
}

fn rotation_by(way: Vec2) -> Mat2 {
    Mat2::from_cols(way, way.perp())
}

/// The direction of a placed bone's x axis. One that is scaled to nothing still has its own rotation and its parent's.
fn heading_of(rig: &LoadedRig, mut at: usize, bones: &[Affine2], rotations: &[f32]) -> Vec2 {
    let mut turns = 0.0;
    loop {
        if let Some(heading) = bones[at].x_axis.try_normalize() {
            return if turns == 0.0 { heading } else { heading.rotate(direction(turns)) };
        }
        turns += rotations[at];
        match rig.bones[at].parent.filter(|_| rig.bones[at].inherit.rotation) {
            Some(parent) => at = parent.into(),
            None => return direction(turns),
        }
    }
}

/// Places a bone that takes only some things from its parent. `rotation` is its own, in turns.
fn inherited(
    (parent, heading, is_reversed): (Affine2, Vec2, bool),
    local: Affine2,
    rotation: f32,
    inherit: Inherit,
) -> Affine2 {
    let matrix2 = match (inherit.scale, inherit.rotation) {
        (true, true) => parent.matrix2 * local.matrix2,
        (true, false) => {
            let back = rotation_by(if is_reversed { -heading } else { heading }).transpose();
            parent.matrix2 * back * local.matrix2
        }
        (false, true) if parent.matrix2.determinant() < 0.0 => {
            // Under a mirrored parent it turns the other way.
            let turned = rotation_by(heading.rotate(direction(-2.0 * rotation))) * local.matrix2;
            Mat2::from_cols(turned.x_axis, if inherit.mirroring { -turned.y_axis } else { turned.y_axis })
        }
        (false, true) => rotation_by(heading) * local.matrix2,
        (false, false) => local.matrix2,
    };
    let translation =
        if inherit.position { parent.transform_point2(local.translation) } else { local.translation };
    Affine2 { matrix2, translation }
}

/// In turns, the short way round from one direction to another.
fn turn_between(from: Vec2, to: Vec2) -> f32 {
    libm::atan2f(from.perp_dot(to), from.dot(to)) / TAU
}

fn solve(rig: &LoadedRig, at: usize, pose: &[f32], mixing: &Mixing, bones: &mut [Affine2]) {
    let constraint = rig.constraints[at];
    let (bone, mut weight) =
        (usize::from(constraint.bone), pose[rig.channels.of_constraint(at)].clamp(0.0, 1.0));
    let (mut target, mut share) = match constraint.target {
        Some(target) => (bones[usize::from(target)].translation, 1.0),
        None => (mixing.shared_goal.point, mixing.shared_goal.weight),
    };
    if let Some(goal) = mixing.goals.iter().find(|goal| goal.weight > 0.0 && goal.bone == constraint.bone) {
        share += (1.0 - share) * goal.weight;
        target = target.lerp(goal.point, goal.weight / share);
    }
    weight *= share;
    match (constraint.kind, rig.bones[bone].parent.map(usize::from)) {
        _ if weight == 0.0 => {}
        (ConstraintKind::LookAt { forward, limit }, _) => {
            let own = &mut bones[bone];
            let turn = turn_between(own.matrix2 * direction(forward / 360.0), target - own.translation);
            let turned = rotation_by(direction(turn.clamp(-limit / 360.0, limit / 360.0) * weight));
            own.matrix2 = turned * own.matrix2;
            carry_limbs(rig, at, bone, turned, bones);
        }
        (ConstraintKind::TwoBone { mut clockwise }, Some(upper)) => {
            for (clip, time) in mixing.leaders().filter_map(|sample| sample.leading()) {
                let keys = rig.clips[usize::from(clip)].bends.iter().find(|it| usize::from(it.0) == at);
                clockwise = keys.and_then(|it| stepped(&it.1, time)).map_or(clockwise, |key| key.value);
            }
            let is_mirrored =
                rig.bones[upper].parent.is_some_and(|it| bones[usize::from(it)].matrix2.determinant() < 0.0);
            let limb = [bones[upper], bones[bone]];
            let (limb, turned) =
                reach(limb, rig.bones[bone].length, target, clockwise != is_mirrored, weight);
            carry_limbs(rig, at, upper, turned, bones);
            [bones[upper], bones[bone]] = limb;
        }
        (ConstraintKind::TwoBone { .. }, None) => {}
    }
}

/// Has the lower bones that earlier constraints have placed follow, as the constraint `at` turns their `upper` one.
/// All other bones below it are placed later.
fn carry_limbs(rig: &LoadedRig, at: usize, upper: usize, turned: Mat2, bones: &mut [Affine2]) {
    let limbs = rig.constraints[..at].iter().filter(|it| matches!(it.kind, ConstraintKind::TwoBone { .. }));
    let lowers = limbs.map(|it| usize::from(it.bone));
    let pivot = bones[upper].translation;
    for (nth, lower) in lowers.clone().enumerate() {
        let is_below = rig.bones[lower].parent.map(usize::from) == Some(upper);
        if is_below && !lowers.clone().take(nth).any(|earlier| earlier == lower) {
            bones[lower] = Affine2 { matrix2: turned, translation: pivot - turned * pivot } * bones[lower];
        }
    }
}

/// Turns the two bones of a limb, so that the point `length` along the lower is on the target or as near as it gets.
/// Gives the upper one's turn too.
fn reach(
    [upper, lower]: [Affine2; 2],
    length: f32,
    target: Vec2,
    clockwise: bool,
    weight: f32,
) -> ([Affine2; 2], Mat2) {
    let (root, to_joint, to_target) =
        (upper.translation, lower.translation - upper.translation, target - upper.translation);
    let (first, second, distance) = (to_joint.length(), lower.x_axis.length() * length, to_target.length());
    let wanted = if first + second <= distance || distance + second <= first {
        to_target
    } else if distance + first <= second {
        -to_target
    } else {
        // The joint is where the circles round the root and the target meet. By the law of cosines, that is this far
        // along the line between them.
        let along = (first * first - second * second + distance * distance) / (2.0 * distance);
        let aside = (first * first - along * along).at_least(0.0).sqrt();
        to_target * along + to_target.perp() * if clockwise { -aside } else { aside }
    };
    let upper_turn = turn_between(to_joint, wanted);
    let turned = rotation_by(direction(upper_turn * weight));
    let joint = root + turned * to_joint;
    let lower_turn = upper_turn + wrapped(turn_between(lower.x_axis, target - joint) - upper_turn);
    let limb = [
        Affine2 { matrix2: turned * upper.matrix2, ..upper },
        Affine2 { matrix2: rotation_by(direction(lower_turn * weight)) * lower.matrix2, translation: joint },
    ];
    (limb, turned)
}

/// Turns a placed bone about its origin by the rotation that takes +x to `way`, with all the bones below it.
pub(crate) fn turn_branch(rig: &LoadedRig, bone: usize, way: Vec2, bones: &mut [Affine2]) {
    let (pivot, mut is_below) = (bones[bone].translation, [false; MAX_BONES]);
    let turn = Affine2 { matrix2: rotation_by(way), translation: pivot - way.rotate(pivot) };
    for (at, (own, placed)) in rig.bones.iter().zip(bones).enumerate().skip(bone) {
        is_below[at] = at == bone || own.parent.is_some_and(|parent| is_below[usize::from(parent)]);
        if is_below[at] {
            *placed = turn * *placed;
        }
    }
}
