//! What a skeleton's constraints turn to, when that is something of the world and no bone.

use glam::Vec2;
use tickloft_shared::game::{Skeleton, USUAL_FADE};
use tickloft_shared::ids::BoneId;
use tickloft_shared::schema::units::POSITION;

use super::rig_of;
use crate::core::entity::{Entity, EntityRow};
use crate::core::math::{MinMax, closing};
use crate::core::pose::Pose;
use crate::scene::World;
use crate::scene::entities::Aim;
use crate::systems::motion::attach;

/// When another entity becomes the nearest, half of the way to it is turned in this many seconds.
const HALF_LIFE: f32 = 0.05;

#[derive(Clone, Copy)]
pub(crate) enum Target {
    /// In the world.
    Point(Vec2),
    Entity(EntityRow),
}

/// A point of the world, from an entity.
fn within(pose: Pose, point: Vec2) -> Vec2 {
    let local = (-pose.rotation).rotate(point - pose.position) / pose.scale;
    if local.abs().cmplt(Vec2::splat(POSITION.max as f32)).all() { local } else { Vec2::ZERO }
}

fn step_for(world: &World, fade: f32) -> f32 {
    world.level.dt / fade.at_least(world.level.dt)
}

/// The place among the rig's bones of one that has a constraint.
fn constrained(world: &World, at: EntityRow, bone: BoneId) -> Option<u16> {
    let (_, rig) = rig_of(world, at)?;
    let bone = rig.bone(bone)? as u16;
    rig.constraints.iter().any(|constraint| constraint.bone == bone).then_some(bone)
}

/// Where all aims are in use, the faintest gives way. `None` if the entity's rig has no constraint on that bone.
pub(crate) fn aim(world: &mut World, at: EntityRow, bone: BoneId, target: Target, fade: f32) -> Option<()> {
    let (bone, weight_step) = (constrained(world, at, bone)?, step_for(world, fade));
    let (entity, point) = match target {
        Target::Point(point) => (Entity::NONE, point),
        Target::Entity(other) => (world.entity(other), world.place(other)),
    };
    let local = within(attach::pose_now(world, at), point);
    let given = &mut world.tables[at.pool].aims[at.row].given;
    let is_own = |aim: &Aim| aim.weight_step != 0.0 && aim.bone == bone;
    let rank = |aim: &&mut Aim| (!is_own(aim), aim.weight_step != 0.0, aim.weight[0].to_bits());
    let aim = given.iter_mut().min_by_key(rank)?;
    if !is_own(aim) {
        *aim = Aim { bone, local: [local; 2], ..Aim::default() };
    }
    (aim.entity, aim.point, aim.weight_step) = (entity, point, weight_step);
    if fade == 0.0 {
        (aim.local[0], aim.weight) = (local, [1.0; 2]);
        world.spatial.bones.outdate();
    }
    Some(())
}

pub(crate) fn stop(world: &mut World, at: EntityRow, bone: BoneId, fade: f32) -> Option<()> {
    let (bone, step) = (constrained(world, at, bone)?, step_for(world, fade));
    let given = world.tables[at.pool].aims[at.row].given.iter_mut();
    given.filter(|aim| aim.weight_step != 0.0 && aim.bone == bone).for_each(|aim| aim.weight_step = -step);
    Some(())
}

pub(super) fn advance(world: &mut World, at: EntityRow, skeleton: &Skeleton) {
    let mut aims = world.tables[at.pool].aims[at.row];
    if skeleton.aim_at.is_empty()
        && aims.given.iter().chain([&aims.nearest]).all(|aim| aim.weight_step == 0.0)
    {
        return;
    }
    let (pose, usual_step) = (attach::pose_now(world, at), step_for(world, USUAL_FADE));
    for aim in aims.given.iter_mut().filter(|aim| aim.weight_step != 0.0) {
        match world.find(aim.entity) {
            Some(other) => aim.point = attach::pose_now(world, other).position,
            None if aim.entity != Entity::NONE => (aim.entity, aim.weight_step) = (Entity::NONE, -usual_step),
            None => {}
        }
        follow(aim, pose, 1.0);
    }
    let nearest = world.closest(pose.position, skeleton.aim_at, Some(at)).map(|other| world.place(other));
    let aim = &mut aims.nearest;
    match nearest.filter(|point| point.distance(pose.position) <= skeleton.aim_range) {
        Some(point) if aim.weight_step == 0.0 => {
            *aim = Aim { point, local: [within(pose, point); 2], weight_step: usual_step, ..Aim::default() }
        }
        Some(point) => (aim.point, aim.weight_step) = (point, usual_step),
        None => aim.weight_step = -usual_step,
    }
    follow(aim, pose, closing(HALF_LIFE, world.level.dt));
    world.tables[at.pool].aims[at.row] = aims;
}

/// Moves an aim a share of the way to its point, and fades it.
fn follow(aim: &mut Aim, pose: Pose, share: f32) {
    aim.local = [aim.local[0].lerp(within(pose, aim.point), share), aim.local[0]];
    aim.weight = [(aim.weight[0] + aim.weight_step).clamp(0.0, 1.0), aim.weight[0]];
    if aim.weight == [0.0; 2] {
        *aim = Aim::default();
    }
}
