//! Holds a moving `Solid` back where it has pinned a mover, so that it never passes through, and tells the mover.
//!
//! A solid that keeps to a timetable, as one on a `Path` does, owes the way that it was denied. It goes on pressing until
//! its timetable has come back or the mover has gone, and so stays in step with the rest of the level.

use glam::Vec2;

use super::blocked::Mover;
use super::{attach, edges};
use crate::collision::Crush;
use crate::core::entity::EntityRow;
use crate::core::math::{Angle, MinMax, Rect};
use crate::scene::level::LoadedPrefab;
use crate::scene::{EventKind, World};
use crate::systems::walls;

/// Holding one solid can pin a mover against the next, so the search is repeated. In the later rounds a solid is denied
/// its whole move, which always leaves room.
const MOST_ROUNDS: u32 = 10;
const EXACT_ROUNDS: u32 = 6;
/// A solid makes up what it owes at twice its own speed, and at least this fast, in px/s and in °/s.
const CATCH_UP: f32 = 120.0;
const CATCH_UP_TURN: f32 = 120.0;

/// Moves and turns an entity in the world, also one that is a child.
fn displace(world: &mut World, at: EntityRow, by: Vec2, turn: Angle) {
    let to = world.place(at) + by;
    attach::glide(world, at, to);
    if turn != Angle::ZERO {
        let parent = world.parent(at).map(|parent| world.tables[parent.pool].pose(parent.row));
        let table = &mut world.tables[at.pool];
        table.turn(at.row, parent.map_or(turn, |parent| parent.turned(turn) - parent.rotation));
        if parent.is_some() {
            table.rotation[at.row] += turn;
        }
    }
}

/// Moves each solid on by some of what it owes. True if any has.
pub(super) fn catch_up(world: &mut World) -> bool {
    let (dt, mut any) = (world.level.dt, false);
    for pool in 0..world.tables.len() {
        for row in 0..world.tables[pool].len().min(world.tables[pool].held.len()) {
            let table = &mut world.tables[pool];
            let (moved, turned) = (table.moved(row), table.rotation[row] - table.previous_rotation[row]);
            let held = &mut table.held[row];
            held.pressing = false;
            if held.owes() {
                let by = held.offset.clamp_length_max((2.0 * moved.length()).at_least(CATCH_UP * dt));
                let most = (2.0 * turned.to_degrees().abs()).at_least(CATCH_UP_TURN * dt);
                let turn = Angle::ZERO.towards(held.turn, most);
                (held.offset, held.turn, any) = (held.offset - by, held.turn - turn, true);
                displace(world, EntityRow { pool, row }, by, turn);
            }
        }
    }
    any
}

/// Takes back as much of a solid's move as there is no room for. True if there was any.
fn hold(world: &mut World, crush: Crush) -> bool {
    let Some(at) = world.find(crush.solid) else { return false };
    let table = &world.tables[at.pool];
    let (moved, turned) = (table.moved(at.row), table.rotation[at.row] - table.previous_rotation[at.row]);
    // Another mover may have left it less room already.
    let back =
        if crush.moved.length_squared() < moved.length_squared() { crush.moved - moved } else { Vec2::ZERO };
    let back_turn = match crush.turned.abs() < turned.to_radians().abs() {
        true => Angle::degrees(crush.turned.to_degrees()) - turned,
        false => Angle::ZERO,
    };
    if back == Vec2::ZERO && back_turn == Angle::ZERO {
        return false;
    }
    let prefab = table.prefab;
    let keeps_time =
        [&*prefab.path, &*prefab.sine, &*prefab.orbit].iter().any(|own| table.is_enabled(own, at.row))
            || table.parent(at.row).is_some()
            || world.state.tweens.oldest_first().any(|tween| tween.entity == crush.solid && tween.moves());
    let gravity = table.fields(&prefab.body, at.row).map_or(Vec2::ZERO, |body| body.gravity);

    displace(world, at, back, back_turn);
    let table = &mut world.tables[at.pool];
    // One that has fallen on a mover rests there, and gathers no speed.
    if gravity.dot(back) < 0.0 {
        table.velocity[at.row] = table.velocity[at.row].reject_from(gravity);
    }
    if let Some(held) = table.held.get_mut(at.row) {
        held.pressing = true;
        if keeps_time || held.owes() {
            (held.offset, held.turn) = (held.offset - back, held.turn - back_turn);
        }
    }
    true
}

/// Tells a mover that it is crushed, unless it already was in the last step.
fn announce(world: &mut World, at: EntityRow, crush: Crush) {
    let now = world.state.now.time;
    if let Some(last) = world.tables[at.pool].crushed.get_mut(at.row) {
        let before = std::mem::replace(last, now);
        if before == 0 || before + 1 < now {
            world.notify(at, EventKind::Crushed, crush.solid, 0.0);
        }
    }
}

/// Holds back every solid that would crush one of the movers, before any of them moves. Those that are solid themselves
/// move first, and `solid` says whether it is their turn.
pub(super) fn make_room(
    world: &mut World,
    is_mover: impl Fn(&LoadedPrefab) -> bool,
    solid: bool,
    bounds: Rect,
) {
    for round in 0..MOST_ROUNDS {
        walls::index_for_movers(world);
        if !world.spatial.solids_move {
            return;
        }
        let mut any = false;
        for prefab in
            world.level.prefabs.iter().filter(|prefab| is_mover(prefab) && (prefab.solid.exists() || !solid))
        {
            for at in (0..world.tables[prefab.pool].len()).map(|row| EntityRow { pool: prefab.pool, row }) {
                let table = &world.tables[at.pool];
                let has_moved = prefab.solid.exists() && !solid;
                if has_moved && !table.held[at.row].pressing {
                    continue;
                }
                let Some(mover) = Mover::of(table, at.row).filter(|mover| !mover.is_projectile) else {
                    continue;
                };
                // A crate that has been held back holds back in turn whatever pushed it.
                let was = if has_moved { mover.body.moved(-table.moved(at.row)) } else { mover.body };
                let limits = if has_moved {
                    Some(was.union(mover.body))
                } else {
                    edges::limits(table, at.row, bounds)
                };
                let Some(crush) = mover.ride(world, at, was, limits).crush else { continue };
                announce(world, at, crush);
                any |= hold(
                    world,
                    if round < EXACT_ROUNDS {
                        crush
                    } else {
                        Crush { moved: Vec2::ZERO, turned: 0.0, ..crush }
                    },
                );
            }
        }
        if !any {
            return;
        }
        attach::follow_parents(world);
        world.spatial.invalidate();
    }
    walls::index_for_movers(world);
}
