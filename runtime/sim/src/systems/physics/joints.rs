//! Joins, changes, cuts and reads the joints that entities' joint components stand for.

use glam::Vec2;
use tickloft_physics::Transform;
use tickloft_physics::dynamics::{Joint, JointDef, JointReading};

use super::{bodies, joint_fields, partners};
use crate::core::entity::{Entity, EntityRow};
use crate::core::math::Angle;
use crate::scene::World;
use crate::scene::entities::JointState;
use crate::scene::level::JointType;
use crate::systems::motion::attach;

/// Why a script's joint cannot be made. A rule passes over that entity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum JoinError {
    NoJoint,
    NoBody,
    SameBody,
}

/// What a script or a rule joins to, in place of what the component's fields say.
#[derive(Clone, Copy)]
pub(crate) struct Partner {
    /// With none, or one that has no body, the world.
    pub entity: Option<EntityRow>,
    /// Where in the world to hold it.
    pub point: Option<Vec2>,
}

/// Joins each joint that is enabled and holds nothing yet. Every body is up to date.
pub(super) fn join_waiting(world: &mut World) {
    let (serial, Some(physics)) = (world.state.now.serial, &mut world.state.physics) else { return };
    if std::mem::replace(&mut physics.joined_up_to, serial) == serial {
        return;
    }
    for prefab in world.level.prefabs.iter().filter(|prefab| prefab.has_joints) {
        for joint in prefab.joints() {
            for row in 0..world.tables[prefab.pool].len() {
                if world.tables[prefab.pool].joints[row].0[joint as usize].waiting {
                    let _ = join_one(world, EntityRow { pool: prefab.pool, row }, joint, None);
                }
            }
        }
    }
}

/// Joins all of an entity's joints anew.
pub(crate) fn join(world: &mut World, at: EntityRow, partner: Partner) -> Result<(), JoinError> {
    let prefab = &world.level.prefabs[at.pool];
    prefab.joints().next().ok_or(JoinError::NoJoint)?;
    prefab.joints().try_for_each(|joint| join_one(world, at, joint, Some(partner)))
}

fn join_one(
    world: &mut World,
    at: EntityRow,
    joint: JointType,
    partner: Option<Partner>,
) -> Result<(), JoinError> {
    set_enabled(world, at, joint, false);
    let own = partners::body_of(world, at).ok_or(JoinError::NoBody)?;
    let body_b = bodies::update(world, own).ok_or(JoinError::NoBody)?;
    let (table, pose) = (&world.tables[at.pool], attach::pose_now(world, at));
    let fields =
        joint_fields::read(table, at.row, joint, JointState::default(), 0.0).ok_or(JoinError::NoJoint)?;
    let (anchor, given) = (pose.point(fields.anchor), partner.and_then(|partner| partner.point));
    let (start, end) = match (fields.end, partner.and_then(|partner| partner.entity)) {
        (None, _) => (given.unwrap_or(anchor), given.unwrap_or(anchor)),
        (Some(_), Some(other)) => (anchor, given.unwrap_or(attach::pose_now(world, other).position)),
        (Some(end), None) => (anchor, given.unwrap_or(pose.point(end))),
    };
    let other = match partner.filter(|_| joint != JointType::Drag) {
        Some(partner) => partner.entity.and_then(|other| partners::body_of(world, other)),
        None => partners::other_side(world, own, fields.to, end),
    };
    // What a script has just asked to hold is not pulled away at once.
    let drag = table.stored_fields(&table.prefab.drag_joint, at.row).filter(|_| joint == JointType::Drag);
    let end = end + drag.filter(|_| partner.is_none()).map_or(Vec2::ZERO, |drag| drag.target);

    let axis = Angle::degrees(fields.axis).direction();
    let along = fields.end.and_then(|end| (end - fields.anchor).try_normalize()).unwrap_or(axis);
    let rotation = (pose.rotation + Angle::of(axis * pose.scale)).to_rotation();
    let state = JointState {
        mirrored: (pose.scale.x < 0.0) != (pose.scale.y < 0.0),
        scale: (along * pose.scale).length(),
        length: start.distance(end),
        ..JointState::default()
    };
    let body_a = other.and_then(|other| bodies::update(world, other));
    // The solver may be a step behind a body that the engine moves, so these go by the entities.
    let within = |body: Option<EntityRow>, point| {
        let frame = Transform::new(point, rotation);
        body.map_or(frame, |body| bodies::transform(world.tables[body.pool].pose(body.row)).to(frame))
    };
    let (frame_a, frame_b) = (within(other, end), within(Some(own), start));
    let (table, physics) =
        (&mut world.tables[at.pool], world.state.physics.as_mut().ok_or(JoinError::NoBody)?);
    let mass = physics.world.body(body_b).map_or(0.0, |body| body.mass());
    let joint_fields::JointFields { kind, collide, break_force, break_torque, .. } =
        joint_fields::read(table, at.row, joint, state, mass).ok_or(JoinError::NoJoint)?;
    let user = table.entity(at.row).to_user();
    let def = JointDef { body_a, body_b, frame_a, frame_b, kind, collide, break_force, break_torque, user };
    // The solver has room for every joint, and both bodies are alive.
    let id = physics.world.create_joint(&def).map_err(|_| JoinError::SameBody)?;
    table.joints[at.row].0[joint as usize] = JointState { id, ..state };
    Ok(())
}

/// Cuts a joint. If it is `enabled`, it joins anew at the next step.
pub(super) fn set_enabled(world: &mut World, at: EntityRow, joint: JointType, enabled: bool) {
    let state = &mut world.tables[at.pool].joints[at.row].0[joint as usize];
    let before = std::mem::replace(state, JointState { waiting: enabled, ..JointState::default() });
    if let Some(physics) = &mut world.state.physics {
        physics.world.destroy_joint(before.id);
        if enabled {
            physics.joined_up_to = 0;
        }
    }
}

pub(crate) fn unjoin(world: &mut World, at: EntityRow) {
    let level = world.level;
    level.prefabs[at.pool].joints().for_each(|joint| set_enabled(world, at, joint, false));
}

/// Gives a joint that holds its fields as they are now, and lets `change` move its frames.
pub(super) fn retune(
    world: &mut World,
    at: EntityRow,
    joint: JointType,
    change: impl FnOnce(&mut JointDef),
) -> Option<()> {
    let (table, solver) = (&world.tables[at.pool], &mut world.state.physics.as_mut()?.world);
    let state = table.joints[at.row].0[joint as usize];
    let before = *solver.joint(state.id)?.def();
    let joint_fields::JointFields { kind, collide, break_force, break_torque, .. } =
        joint_fields::read(table, at.row, joint, state, solver.body(before.body_b)?.mass())?;
    let mut def = JointDef { kind, collide, break_force, break_torque, ..before };
    change(&mut def);
    solver.set_joint(state.id, &def);
    Some(())
}

pub(crate) fn drag_to(world: &mut World, at: EntityRow, point: Vec2) -> Result<(), JoinError> {
    world.shared_fields(at, |prefab| &prefab.drag_joint).ok_or(JoinError::NoJoint)?;
    if !world.tables[at.pool].joints[at.row].0[JointType::Drag as usize].is_joined() {
        join_one(world, at, JointType::Drag, None)?;
    }
    retune(world, at, JointType::Drag, |def| def.frame_a.position = point);
    Ok(())
}

/// One of an entity's joints as it is now.
pub(crate) struct Held<'a> {
    pub joint_type: JointType,
    pub joint: &'a Joint,
    pub reading: JointReading,
    /// None for the world.
    pub other: Entity,
    /// 1, or -1 if the entity was mirrored when it joined. Its fields' angles are clockwise times this.
    pub sense: f32,
}

/// Those of an entity's joints that hold.
pub(crate) fn held<'a>(world: &'a World, at: EntityRow) -> impl Iterator<Item = Held<'a>> + 'a {
    JointType::ALL.into_iter().filter_map(move |joint_type| {
        let solver = &world.state.physics.as_ref()?.world;
        let state = world.tables[at.pool].joints.get(at.row)?.0[joint_type as usize];
        let joint = solver.joint(state.id)?;
        let other = joint.def().body_a.and_then(|body| solver.body(body));
        Some(Held {
            joint_type,
            joint,
            reading: solver.joint_reading(state.id)?,
            other: other.map_or(Entity::NONE, |body| Entity::from_user(body.user())),
            sense: if state.mirrored { -1.0 } else { 1.0 },
        })
    })
}
