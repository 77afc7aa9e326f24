//! Parents and children. A child's own movers change its pose within its parent; its pose in the world follows.

use glam::Vec2;
use serde::{Deserialize, Serialize};
use tickloft_shared::game::Transform;
use tickloft_shared::schema::units::{POSITION, SCALE};

use crate::entities::{At, Entity};
use crate::math::Angle;
use crate::world::World;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Pose {
    pub position: Vec2,
    pub rotation: Angle,
    pub scale: Vec2,
}

impl Pose {
    pub fn at(position: Vec2) -> Self {
        Self { position, rotation: Angle::ZERO, scale: Vec2::ONE }
    }

    pub fn of(transform: Transform) -> Self {
        Self {
            position: transform.position,
            rotation: Angle::degrees(transform.rotation),
            scale: transform.scale,
        }
    }

    pub fn to_transform(self) -> Transform {
        Transform { position: self.position, rotation: self.rotation.to_degrees(), scale: self.scale }
    }

    /// A point that is given from this pose.
    pub fn point(self, local: Vec2) -> Vec2 {
        self.position + self.rotation.rotate(local * self.scale)
    }

    /// A direction that is given from this pose. It mirrors as the pose does.
    pub fn heading(self, local: Angle) -> Angle {
        let across = if self.scale.x < 0.0 { Angle::HALF - local } else { local };
        self.rotation + if self.scale.y < 0.0 { -across } else { across }
    }

    /// The rotation of something that is turned within this pose, and mirrored with it.
    #[inline]
    pub fn turned(self, local: Angle) -> Angle {
        self.rotation + if (self.scale.x < 0.0) != (self.scale.y < 0.0) { -local } else { local }
    }

    /// A child's pose.
    pub fn then(self, local: Self) -> Self {
        let most = Vec2::splat(SCALE.max as f32);
        let scale = (self.scale * local.scale).clamp(-most, most);
        Self { position: self.point(local.position), rotation: self.turned(local.rotation), scale }
    }
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Link {
    /// None for an instance that stands by itself.
    pub parent: Entity,
    /// How many parents are above it.
    pub depth: u8,
    pub local: Pose,
}

/// Visits every child, parents before their children.
fn each_child(world: &mut World, mut work: impl FnMut(&mut World, At)) {
    let (mut depth, mut deepest) = (0, 1);
    while depth < deepest {
        depth += 1;
        for kind in world.level.kinds.iter().filter(|kind| kind.attachable) {
            for row in 0..world.tables[kind.pool].len() {
                let own = world.tables[kind.pool].link[row].depth;
                deepest = deepest.max(own);
                if own == depth {
                    work(world, At { pool: kind.pool, row });
                }
            }
        }
    }
}

pub(crate) fn follow_parents(world: &mut World) {
    each_child(world, |world, at| {
        let Some(parent) = world.parent(at) else { return };
        let pose = world.tables[parent.pool].pose(parent.row).then(world.tables[at.pool].link[at.row].local);
        world.tables[at.pool].set_pose(at.row, pose);
    });
}

/// Dooms the children of whatever is doomed. True if there were any.
pub(crate) fn doom_children(world: &mut World) -> bool {
    let mut any = false;
    each_child(world, |world, at| {
        if !world.is_doomed(at) && world.parent(at).is_none_or(|parent| world.is_doomed(parent)) {
            world.doom(at);
            any = true;
        }
    });
    any
}

/// Removes, at once, the children of whatever has been recycled.
pub(crate) fn remove_orphans(world: &mut World) {
    let mut before = None;
    while before.replace(world.counts.deaths) != Some(world.counts.deaths) {
        for kind in world.level.kinds.iter().filter(|kind| kind.attachable) {
            for row in (0..world.tables[kind.pool].len()).rev() {
                if world.tables[kind.pool].parent(row).is_some_and(|parent| world.find(parent).is_none()) {
                    world.tables[kind.pool].remove(row);
                    world.counts.deaths += 1;
                }
            }
        }
    }
}

/// A point of the world, from an entity's parent. `None` if that is scaled to nothing.
pub(crate) fn local_point(world: &World, at: At, point: Vec2) -> Option<Vec2> {
    let Some(parent) = world.parent(at) else { return Some(point) };
    let parent = world.tables[parent.pool].pose(parent.row);
    let local = (-parent.rotation).rotate(point - parent.position) / parent.scale;
    local.abs().cmplt(Vec2::splat(POSITION.max as f32)).all().then_some(local)
}

/// Moves a child within its parent so that it will be at a point of the world.
#[inline]
fn hold_at(world: &mut World, at: At, point: Vec2) {
    if world.parent(at).is_some()
        && let Some(local) = local_point(world, at, point)
    {
        world.tables[at.pool].link[at.row].local.position = local;
    }
}

/// Moves an entity to a point of the world within this step, through anything.
#[inline]
pub(crate) fn glide(world: &mut World, at: At, to: Vec2) {
    let table = &mut world.tables[at.pool];
    table.position[at.row] = to;
    if !table.link.is_empty() {
        hold_at(world, at, to);
    }
}

/// Puts an entity, with its children, at a point of the world, without sweeping or blending on the way.
pub(crate) fn teleport(world: &mut World, at: At, to: Vec2) {
    let by = to - world.place(at);
    super::spawner::leave_behind(world, at);
    hold_at(world, at, to);
    let carry = |world: &mut World, at: At| {
        let table = &mut world.tables[at.pool];
        table.position[at.row] += by;
        table.previous[at.row] = table.position[at.row];
    };
    carry(world, at);
    if world.level.kinds[at.pool].has_children {
        each_child(world, |world, child| {
            if std::iter::successors(world.parent(child), |&above| world.parent(above))
                .any(|above| above == at)
            {
                carry(world, child);
            }
        });
    }
    if let Some(footing) = world.tables[at.pool].footing.get_mut(at.row) {
        *footing = Default::default();
    }
}
