//! Applies velocities: freely, or against walls and floors, and within the scene's edges.

use glam::Vec2;

use super::{attach, blocked, characters, crush, edges};
use crate::core::entity::EntityRow;
use crate::scene::entities::Table;
use crate::scene::level::LoadedPrefab;
use crate::scene::{EventKind, World};

pub(crate) fn keep_previous(world: &mut World) {
    for table in &mut world.tables {
        let len = table.len();
        table.previous[..len].copy_from_slice(&table.position[..len]);
        if std::mem::take(&mut table.liveness.turned) {
            table.previous_rotation[..len].copy_from_slice(&table.rotation[..len]);
        }
        debug_assert!(table.previous_rotation[..len] == table.rotation[..len], "a row turned unnoticed");
    }
    world.state.now.camera.keep_previous();
    world.spatial.invalidate();
}

/// Steers a velocity to `wanted`, unless knockback has staggered the entity. No acceleration means at once.
pub(crate) fn steer(table: &mut Table, row: usize, wanted: Vec2, acceleration: f32, dt: f32) {
    if !staggering(table, row) {
        let velocity = &mut table.velocity[row];
        *velocity =
            if acceleration > 0.0 { velocity.move_towards(wanted, acceleration * dt) } else { wanted };
    }
}

/// Counts down one step of the stagger from knockback. True while it lasts.
pub(crate) fn staggering(table: &mut Table, row: usize) -> bool {
    let stagger = &mut table.grounding[row].stagger;
    let reeling = *stagger > 0;
    *stagger -= u32::from(reeling);
    reeling
}

pub(crate) fn move_all(world: &mut World) {
    let (level, dt) = (world.level, world.level.dt);
    let any_walls = !world.state.terrain.is_empty()
        || world.spatial.bodies.is_some()
        || level.prefabs.iter().any(|prefab| prefab.solid.exists());
    let may_be_blocked = |prefab: &LoadedPrefab| {
        any_walls
            && (prefab.collider.is_written()
                || prefab.collider.versions().iter().any(|collider| collider.blocked))
    };
    let bounds = world.bounds().unwrap_or_else(|| world.view());
    let moving = || level.prefabs.iter().filter(|prefab| prefab.has_mover());

    // With no mover enabled, nothing would ever take away a push.
    for table in world.tables.iter_mut().filter(|table| table.prefab.movers_switch) {
        for row in 0..table.len() {
            if !table.prefab.movers().iter().any(|mover| table.is_enabled(mover, row)) {
                table.velocity[row] = Vec2::ZERO;
            }
        }
    }
    for prefab in moving().filter(|prefab| !may_be_blocked(prefab)) {
        let table = &mut world.tables[prefab.pool];
        let len = table.len();
        if edges::bounces_freely(prefab) {
            edges::bounce_points(table, bounds, dt);
        } else if prefab.attachable || prefab.rigid_body.exists() {
            for row in 0..len {
                if !table.is_simulated(row) {
                    table.shift(row, table.velocity[row] * dt);
                }
            }
        } else {
            for (position, velocity) in table.position[..len].iter_mut().zip(&table.velocity[..len]) {
                *position += *velocity * dt;
            }
        }
    }
    // Platforms, those that are children included, are where they will be before their riders move.
    let has_child_solids = level.prefabs.iter().any(|prefab| prefab.solid.exists() && prefab.attachable);
    if has_child_solids {
        attach::follow_parents(world);
    }
    if crush::catch_up(world) && has_child_solids {
        attach::follow_parents(world);
    }
    // One with no velocity is pushed about too if it is dragged, or asks to hear that it is crushed.
    let meets_walls = |prefab: &LoadedPrefab| {
        let is_pushed = prefab.drag_move.exists() || prefab.subscriptions.includes(EventKind::Crushed);
        may_be_blocked(prefab) && (prefab.has_mover() || is_pushed)
    };
    for solid in [true, false] {
        world.spatial.invalidate();
        let pools =
            || level.prefabs.iter().filter(|prefab| meets_walls(prefab) && prefab.solid.exists() == solid);
        if pools().any(|prefab| world.tables[prefab.pool].len() > 0) {
            crush::make_room(world, meets_walls, solid, bounds);
        }
        for pool in pools().map(|prefab| prefab.pool) {
            (0..world.tables[pool].len())
                .for_each(|row| blocked::advance(world, EntityRow { pool, row }, bounds));
        }
    }
    edges::meet_edges(world, bounds);
    characters::look_for_bodies(world);
}
