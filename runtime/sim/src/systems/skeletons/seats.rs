//! Where rules see a skeleton's bones, and the children that sit on them.

use glam::{Affine2, Vec2};
use tickloft_shared::ids::BoneId;
use tickloft_shared::pack::rig_limits::RIG_POSITION;
use tickloft_shared::schema::units::SCALE;

use super::rig_of;
use crate::core::entity::EntityRow;
use crate::core::math::Angle;
use crate::core::pose::Pose;
use crate::scene::World;
use crate::systems::motion::attach;

/// A bone within its entity, without its skew and its springs. `None` if the entity's rig has no such bone.
pub(crate) fn bone_pose(world: &mut World, at: EntityRow, bone: BoneId) -> Option<Pose> {
    let (skeleton, rig) = rig_of(world, at)?;
    let (bone, entity) = (rig.bone(bone)?, world.entity(at));
    let bones = &mut world.spatial.bones;
    if bones.posed.replace(entity) != Some(entity) {
        bones.poser.pose_bones(rig, &world.tables[at.pool].mixing(at.row, &skeleton, rig, 0.0));
    }
    Some(pose_of(bones.poser.bones()[bone]))
}

/// Scales multiply down a chain of bones, so a bone may be out of all range. State must not be.
fn pose_of(bone: Affine2) -> Pose {
    let length = bone.x_axis.length();
    let across = if length > 0.0 { bone.matrix2.determinant() / length } else { bone.y_axis.length() };
    let (position, scale) = (bone.translation, Vec2::new(length, across));
    let is_within = |vector: Vec2, most: f64| vector.abs().cmple(Vec2::splat(most as f32)).all();
    if !is_within(position, RIG_POSITION.max) || !is_within(scale, SCALE.max) {
        return Pose::at(Vec2::ZERO);
    }
    Pose { position, rotation: Angle::of(bone.x_axis), scale }
}

/// The pose within its parent of the bone that an entity sits on, if it sits on one.
fn seat_of(world: &mut World, at: EntityRow) -> Option<Pose> {
    let (bone, parent) = (world.fields(at, |prefab| &prefab.on_bone)?.bone, world.parent(at)?);
    bone_pose(world, parent, bone)
}

/// Finds the seat of every child that is on a bone. `follow_parents` then takes them there.
pub(crate) fn refresh(world: &mut World) {
    (world.spatial.bones.posed, world.spatial.bones.has_moved) = (None, false);
    for pool in world.level.prefabs.iter().filter(|prefab| prefab.on_bone.exists()).map(|prefab| prefab.pool)
    {
        for row in 0..world.tables[pool].len() {
            world.tables[pool].seat[row] = seat_of(world, EntityRow { pool, row });
        }
    }
}

/// Puts a new entity on its bone.
#[inline]
pub(crate) fn take_seat(world: &mut World, at: EntityRow) {
    if !world.tables[at.pool].seat.is_empty() {
        world.tables[at.pool].seat[at.row] = seat_of(world, at);
        let (pose, table) = (attach::pose_now(world, at), &mut world.tables[at.pool]);
        table.set_pose(at.row, pose);
        (table.previous[at.row], table.previous_rotation[at.row]) = (pose.position, pose.rotation);
    }
}

/// For the end of a step: a script or a rule may have cut to another pose since the children were placed.
pub(crate) fn catch_up(world: &mut World) {
    if world.spatial.bones.has_moved && world.level.prefabs.iter().any(|prefab| prefab.on_bone.exists()) {
        refresh(world);
        attach::follow_parents(world);
        world.spatial.invalidate();
    }
    (world.spatial.bones.posed, world.spatial.bones.has_moved) = (None, false);
}
