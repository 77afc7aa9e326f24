//! Parents and children. A child's own movers change its pose within its parent; its pose in the world follows.

use glam::Vec2;
use tickloft_shared::pack::MAX_DEPTH;
use tickloft_shared::schema::units::{POSITION, SCALE};

use crate::core::entity::{Entity, EntityRow};
use crate::core::pose::Pose;
use crate::scene::World;
use crate::scene::entities::Link;
use crate::scene::level::LoadedPrefab;

/// Visits every child, parents before their children.
fn each_child(world: &mut World, mut work: impl FnMut(&mut World, EntityRow)) {
    let (mut depth, mut deepest) = (0, 1);
    while depth < deepest {
        depth += 1;
        for prefab in world.level.prefabs.iter().filter(|prefab| prefab.attachable) {
            for row in 0..world.tables[prefab.pool].len() {
                let own = world.tables[prefab.pool].link[row].depth;
                deepest = deepest.max(own);
                if own == depth {
                    work(world, EntityRow { pool: prefab.pool, row });
                }
            }
        }
    }
}

fn is_below(world: &World, at: EntityRow, ancestor: EntityRow) -> bool {
    std::iter::successors(world.parent(at), |&above| world.parent(above)).any(|above| above == ancestor)
}

/// Visits an entity's children, their children and so on, in no order.
fn each_descendant(world: &mut World, of: EntityRow, mut work: impl FnMut(&mut World, EntityRow)) {
    if !world.tables[of.pool].written.has_children {
        return;
    }
    for pool in world.level.prefabs.iter().filter(|prefab| prefab.attachable).map(|prefab| prefab.pool) {
        for at in (0..world.tables[pool].len()).map(|row| EntityRow { pool, row }) {
            if is_below(world, at, of) {
                work(world, at);
            }
        }
    }
}

/// Why one entity cannot become the child of another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum AttachError {
    OwnAncestor,
    TooDeep,
}

/// Gives an entity another parent, or none, and leaves it where it is in the world. It does nothing where the pool
/// stores no parent.
pub(crate) fn set_parent(
    world: &mut World,
    at: EntityRow,
    parent: Option<EntityRow>,
) -> Result<(), AttachError> {
    let Some(&before) = world.tables[at.pool].link.get(at.row) else { return Ok(()) };
    if parent == world.parent(at) {
        return Ok(());
    }
    if parent.is_some_and(|parent| parent == at || is_below(world, parent, at)) {
        return Err(AttachError::OwnAncestor);
    }
    let pose = pose_now(world, at);
    let link = parent.map_or(Link::default(), |parent| {
        let depth = world.tables[parent.pool].link.get(parent.row).map_or(0, |link| link.depth) + 1;
        Link {
            parent: world.entity(parent),
            depth,
            local: within(pose_now(world, parent), pose),
            free: false,
        }
    });
    let mut deepest = before.depth;
    each_descendant(world, at, |world, below| {
        deepest = deepest.max(world.tables[below.pool].link[below.row].depth)
    });
    if usize::from(deepest - before.depth + link.depth) > MAX_DEPTH {
        return Err(AttachError::TooDeep);
    }
    each_descendant(world, at, |world, below| {
        let depth = &mut world.tables[below.pool].link[below.row].depth;
        *depth = *depth - before.depth + link.depth;
    });
    parent.into_iter().for_each(|parent| world.tables[parent.pool].written.has_children = true);

    let (table, row) = (&mut world.tables[at.pool], at.row);
    let from = table.local_pose(row).position;
    table.set_pose(row, pose);
    table.link[row] = link;
    table.seat.get_mut(row).into_iter().for_each(|seat| *seat = None);
    // An orbit's centre is given from the parent, as the entity's own place is.
    let by = table.local_pose(row).position - from;
    table.orbit.get_mut(row).into_iter().for_each(|orbit| orbit.shift(by));
    table.grounding.get_mut(row).into_iter().for_each(|grounding| *grounding = Default::default());
    if let Some(body) = table.rigid.get_mut(row) {
        (body.held, body.configured) = (parent.is_some(), false);
        if body.held && body.simulated {
            (body.spin, table.velocity[row]) = (0.0, Vec2::ZERO);
        }
    }
    world.spatial.invalidate();
    Ok(())
}

/// Lets a child move by itself, as a rigid body does, or has its parent carry it again from where it is.
pub(crate) fn set_free(world: &mut World, at: EntityRow, free: bool) {
    if let Some(parent) = world.parent(at).filter(|_| world.tables[at.pool].link[at.row].free != free) {
        let local = within(seated(world, at, pose_now(world, parent)), pose_now(world, at));
        let link = &mut world.tables[at.pool].link[at.row];
        *link = Link { local, free, ..*link };
    }
}

/// Runs `change`, which places an entity, and takes the bodies below it along, so that a car keeps its wheels.
/// Those below a kinematic body or a `Solid` are left to their joints, so that a chain swings from a crane.
#[inline(never)]
pub(crate) fn with_child_bodies<R>(
    world: &mut World,
    at: EntityRow,
    change: impl FnOnce(&mut World) -> R,
) -> R {
    let table = &world.tables[at.pool];
    if !table.written.has_children || table.prefab.has_body && !table.is_simulated(at.row) {
        return change(world);
    }
    let (before, result, after) = (pose_now(world, at), change(world), pose_now(world, at));
    let moved = |pose| after.then(within(before, pose));
    let are_bodies =
        |prefab: &&LoadedPrefab| prefab.attachable && prefab.rigid_body.exists() && before != after;
    for pool in world.level.prefabs.iter().filter(are_bodies).map(|prefab| prefab.pool) {
        for below in (0..world.tables[pool].len()).map(|row| EntityRow { pool, row }) {
            if world.tables[pool].link[below.row].free && is_below(world, below, at) {
                let pose = world.tables[pool].pose(below.row);
                let scale = if before.scale == after.scale { pose.scale } else { moved(pose).scale };
                world.tables[pool].set_pose(below.row, Pose { scale, ..moved(pose) });
                world.move_pins(below, |point| moved(Pose::at(point)).position);
            }
        }
    }
    result
}

/// Its parent, unless it is a rigid body that moves by itself.
fn carrier(world: &World, at: EntityRow) -> Option<EntityRow> {
    world.find(world.tables[at.pool].carrier(at.row)?)
}

/// What a child's own pose is from: its parent's, or that of the parent's bone that it sits on.
#[inline]
fn seated(world: &World, at: EntityRow, parent: Pose) -> Pose {
    world.tables[at.pool].seat.get(at.row).copied().flatten().map_or(parent, |seat| parent.then(seat))
}

/// In the world. A child's own columns lag behind until [`follow_parents`] runs.
pub(crate) fn pose_now(world: &World, at: EntityRow) -> Pose {
    let local = world.tables[at.pool].local_pose(at.row);
    carrier(world, at).map_or(local, |parent| seated(world, at, pose_now(world, parent)).then(local))
}

/// The inverse of [`Pose::then`]. Along an axis on which the parent is scaled to nothing, its scale counts as 1.
fn within(parent: Pose, pose: Pose) -> Pose {
    let scale = Vec2::select(parent.scale.abs().cmplt(Vec2::splat(1e-6)), Vec2::ONE, parent.scale);
    let bounded = |vector: Vec2, most: f64| vector.clamp(Vec2::splat(-most as f32), Vec2::splat(most as f32));
    let turn = pose.rotation - parent.rotation;
    Pose {
        position: bounded((-parent.rotation).rotate(pose.position - parent.position) / scale, POSITION.max),
        rotation: parent.turned(turn) - parent.rotation,
        scale: bounded(pose.scale / scale, SCALE.max),
    }
}

pub(crate) fn follow_parents(world: &mut World) {
    each_child(world, |world, at| {
        let Some(parent) = carrier(world, at) else { return };
        let pose = seated(world, at, world.tables[parent.pool].pose(parent.row))
            .then(world.tables[at.pool].link[at.row].local);
        world.tables[at.pool].set_pose(at.row, pose);
    });
}

/// Marks the children of every despawning entity to despawn too. True if there were any.
pub(crate) fn despawn_children(world: &mut World) -> bool {
    if !world.tables.iter().any(|table| table.liveness.has_despawning()) {
        return false;
    }
    let mut any = false;
    each_child(world, |world, at| {
        if !world.is_despawning(at) && world.parent(at).is_none_or(|parent| world.is_despawning(parent)) {
            world.despawn(at);
            any = true;
        }
    });
    any
}

/// Removes, at once, the children of whatever has been recycled.
pub(crate) fn remove_orphans(world: &mut World) {
    let mut before = None;
    while before.replace(world.counts.deaths) != Some(world.counts.deaths) {
        for prefab in world.level.prefabs.iter().filter(|prefab| prefab.attachable) {
            for row in (0..world.tables[prefab.pool].len()).rev() {
                if world.tables[prefab.pool].parent(row).is_some_and(|parent| world.find(parent).is_none()) {
                    world.remove(EntityRow { pool: prefab.pool, row });
                }
            }
        }
    }
}

/// A point of the world, from an entity's parent. `None` if that is scaled to nothing.
pub(crate) fn local_point(world: &World, at: EntityRow, point: Vec2) -> Option<Vec2> {
    let Some(parent) = carrier(world, at) else { return Some(point) };
    let parent = seated(world, at, world.tables[parent.pool].pose(parent.row));
    let local = (-parent.rotation).rotate(point - parent.position) / parent.scale;
    local.abs().cmplt(Vec2::splat(POSITION.max as f32)).all().then_some(local)
}

/// Moves a child within its parent so that it will be at a point of the world.
#[inline]
fn hold_at(world: &mut World, at: EntityRow, point: Vec2) {
    if carrier(world, at).is_some()
        && let Some(local) = local_point(world, at, point)
    {
        world.tables[at.pool].link[at.row].local.position = local;
    }
}

/// Moves an entity to a point of the world within this step, through anything.
#[inline(always)]
pub(crate) fn glide(world: &mut World, at: EntityRow, to: Vec2) {
    let table = &mut world.tables[at.pool];
    table.position[at.row] = to;
    if !table.link.is_empty() {
        hold_at(world, at, to);
    }
}

/// Puts an entity, with its children, at a point of the world, without sweeping or blending on the way.
pub(crate) fn teleport(world: &mut World, at: EntityRow, to: Vec2) {
    let by = to - world.place(at);
    leave_behind(world, at);
    hold_at(world, at, to);
    let carry = |world: &mut World, at: EntityRow| {
        let table = &mut world.tables[at.pool];
        table.position[at.row] += by;
        table.previous[at.row] = table.position[at.row];
        table.note_jump(at.row);
    };
    carry(world, at);
    each_descendant(world, at, |world, below| {
        carry(world, below);
        world.move_pins(below, |point| point + by);
    });
    if let Some(grounding) = world.tables[at.pool].grounding.get_mut(at.row) {
        *grounding = Default::default();
    }
}

/// Detaches an entity's pending spawn commands from it, so that they stay behind when it teleports.
fn leave_behind(world: &mut World, at: EntityRow) {
    let entity = world.entity(at);
    world
        .state
        .commands
        .iter_mut()
        .filter(|volley| volley.source == entity)
        .for_each(|volley| volley.source = Entity::NONE);
}
