//! What contacts and queries keep of a collider that is not upright: its shapes, and how it came to where it is.

use glam::Vec2;
use tickloft_shared::ids::CollisionLayers;

use super::entities::Table;
use crate::collision::{self, CompoundHandle, Motion};
use crate::core::entity::{Entity, EntityRow};
use crate::core::math::{Angle, Rect};

/// What a collider does besides touching, which decides how near another must come to touch it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Role {
    pub solid: bool,
    /// A rigid body that is no sensor.
    pub body: bool,
    /// It has a velocity of its own, and walls stop it.
    pub mover: bool,
}

/// A copy of what the narrow phase needs of one collider that is not upright.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct CompoundProxy {
    pub entity: Entity,
    pub handle: CompoundHandle,
    pub motion: Motion,
    /// All that it covered in this step, and more than that rounds by.
    pub bounds: Rect,
    pub layers: CollisionLayers,
    pub mask: CollisionLayers,
    pub role: Role,
}

impl CompoundProxy {
    /// `None` for a collider that is upright or disabled. `now` is the world's time.
    pub fn of(tables: &[Table], at: EntityRow, now: u32) -> Option<Self> {
        let (table, row) = (&tables[at.pool], at.row);
        let prefab = table.prefab;
        let collider = table.fields(&prefab.collider, row).filter(|own| !table.is_upright(own, row))?;
        let (handle, motion) = (table.compound_handle(&collider, row), motion(tables, at, now));
        let bounds = motion.bounds_of(&prefab.compound(handle));
        Some(Self {
            entity: table.entity(row),
            handle,
            motion,
            bounds: bounds.grown(Vec2::splat(collision::skin(bounds))),
            layers: collider.layers,
            mask: collider.mask,
            role: Role {
                solid: table.is_enabled(&prefab.solid, row),
                body: table.fields(&prefab.rigid_body, row).is_some_and(|body| !body.sensor),
                mover: collider.blocked && prefab.has_velocity() && !prefab.rigid_body.exists(),
            },
        })
    }
}

fn motion(tables: &[Table], at: EntityRow, now: u32) -> Motion {
    let turn = |at: EntityRow| tables[at.pool].rotation[at.row] - tables[at.pool].previous_rotation[at.row];
    let (table, turned) = (&tables[at.pool], turn(at));
    let parent = |at: &EntityRow| {
        let parent = tables[at.pool].parent(at.row)?;
        Some(EntityRow { pool: parent.pool(), row: tables[parent.pool()].liveness.slots.row(parent.key())? })
    };
    // It swings about the highest entity above it that it turned with.
    let swinging =
        std::iter::successors(Some(at), parent).take_while(|&at| turned != Angle::ZERO && turn(at) == turned);
    let pivot = swinging.last().unwrap_or(at);
    let of_pivot = &tables[pivot.pool];
    // A script that turns what has just been spawned is aiming it, and it never faced the other way.
    let spins = || of_pivot.fields(&of_pivot.prefab.body, pivot.row).is_some_and(|body| body.spin != 0.0);
    if now - of_pivot.born[pivot.row] <= 1 && !spins() {
        return Motion::straight(of_pivot.moved(pivot.row));
    }
    let arm = table.position[at.row] - of_pivot.position[pivot.row];
    Motion { moved: table.moved(at.row), turned: turned.to_radians(), arm }
}
