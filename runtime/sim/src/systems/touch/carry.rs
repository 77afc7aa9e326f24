//! `Draggable`: an entity follows the finger that drags it, and goes back if its drop is refused.

use glam::{BVec2, Vec2};
use tickloft_shared::game::{Along, Change, Draggable};

use super::{Projection, pick};
use crate::core::entity::{Entity, EntityRow};
use crate::core::math::MinMax;
use crate::scene::World;
use crate::scene::state::{Carry, Pointer, Return};
use crate::systems::motion::{attach, shift};
use crate::systems::physics::grips;

/// How long the way back takes.
pub(crate) const RETURN_SECONDS: f32 = 0.15;

pub(super) fn draggable(world: &World, entity: Entity) -> Option<(EntityRow, Draggable)> {
    let at = world.find(entity)?;
    Some((at, *world.fields(at, |prefab| &prefab.draggable)?))
}

pub(super) fn pick_up(world: &mut World, id: usize) {
    let Pointer { target, start, .. } = world.state.pointers.all[id];
    let Some((at, draggable)) = draggable(world, target) else { return };
    // One that is caught on its way back keeps its home.
    let mut returns = world.state.pointers.returns.iter_mut();
    let returning = returns.find_map(|slot| slot.take_if(|own| own.entity == target));
    world
        .state
        .tweens
        .retain(|tween| !(tween.entity == target && matches!(tween.change, Change::Move { .. })));
    let projection = Projection::of(world);
    let carry = Carry {
        grip: world.place(at) + pick::parallax(world, at, projection.view()) - projection.to_world(start),
        home: returning.map_or(world.tables[at.pool].local_pose(at.row).position, |own| own.home),
        lift: draggable.lift as i16,
        serial: world.state.now.serial,
    };
    reorder(world, target, carry.serial, carry.lift);
    world.state.pointers.all[id].carry = Some(carry);
}

pub(super) fn put_down(world: &mut World, id: usize) {
    grips::release(world, id);
    if let Pointer { target, carry: Some(carry), .. } = world.state.pointers.all[id] {
        reorder(world, target, carry.serial, -carry.lift);
    }
}

/// Adds to the order of an entity's sprite, and those of its descendants up to a serial.
fn reorder(world: &mut World, root: Entity, newest: u32, by: i16) {
    for prefab in world.level.prefabs.iter().filter(|prefab| prefab.attachable || prefab.pool == root.pool())
    {
        for row in 0..world.tables[prefab.pool].len() {
            let at = EntityRow { pool: prefab.pool, row };
            if world.entity(at).key().serial <= newest
                && pick::is_within(world, at, root)
                && let Some(sprite) = world.tables[at.pool].sprite.get_mut(row)
            {
                sprite.order = sprite.order.saturating_add(by);
            }
        }
    }
}

pub(super) fn follow(world: &mut World, id: usize) {
    let Pointer { target, world: point, carry: Some(carry), .. } = world.state.pointers.all[id] else {
        return;
    };
    let Some((at, Draggable { along, snap, snap_offset, .. })) = draggable(world, target) else { return };
    let parallax = pick::parallax(world, at, Projection::of(world).view());
    let mut to = point + carry.grip - parallax;
    let snaps = snap.cmpge(Vec2::splat(0.01));
    if let Some(bounds) = world.bounds().filter(|_| parallax == Vec2::ZERO) {
        to = bounds.shrunk(snap * 0.5).clamp(to);
    }
    to = Vec2::select(snaps, snap_offset + (((to - snap_offset) / snap).floor() + 0.5) * snap, to);
    let free = BVec2::new(along != Along::Y, along != Along::X);
    if grips::pull(world, id, at, carry.grip, to, free).is_none() {
        attach::glide(world, at, Vec2::select(free, to, world.place(at)));
        settle(world, at);
    }
}

/// After a finger has moved an entity: gravity gathers no speed, and its children come along also in a pause.
fn settle(world: &mut World, at: EntityRow) {
    world.tables[at.pool].set_velocity(at.row, Vec2::ZERO);
    if world.state.stopped() {
        attach::follow_parents(world);
    }
    world.spatial.invalidate();
}

/// Starts what a finger held, or has dropped in this step, on its way back.
pub(super) fn send_back(world: &mut World, id: usize) {
    let finger = &mut world.state.pointers.all[id];
    let (entity, Some(Carry { home, .. })) = (finger.target, finger.carry.take()) else { return };
    let Some(at) = world.find(entity) else { return };
    let from = world.tables[at.pool].local_pose(at.row).position;
    match world.state.pointers.returns.iter_mut().find(|slot| slot.is_none()) {
        Some(slot) => *slot = Some(Return { entity, home, at: from, seconds_left: RETURN_SECONDS }),
        None => place_within_parent(world, at, home),
    }
}

fn place_within_parent(world: &mut World, at: EntityRow, to: Vec2) {
    let table = &mut world.tables[at.pool];
    match table.carrier(at.row) {
        Some(_) => table.link[at.row].local.position = to,
        None => table.position[at.row] = to,
    }
    settle(world, at);
}

pub(super) fn advance_returns(world: &mut World, seconds: f32) {
    for slot in 0..world.state.pointers.returns.len() {
        let Some(own) = world.state.pointers.returns[slot].take() else { continue };
        let Some(at) = world.find(own.entity).filter(|&at| !is_taken_over(world, at, own)) else { continue };
        let seconds_left = (own.seconds_left - seconds).at_least(0.0);
        // The gap shrinks as the square of the time left, so it slows as it arrives.
        let share = seconds_left / own.seconds_left;
        let to = own.home + (own.at - own.home) * share * share;
        place_within_parent(world, at, to);
        world.state.pointers.returns[slot] =
            (seconds_left > 0.0).then_some(Return { at: to, seconds_left, ..own });
    }
}

/// Whether a script or a rule has put a returning entity somewhere else, or sent it there.
fn is_taken_over(world: &World, at: EntityRow, own: Return) -> bool {
    let table = &world.tables[at.pool];
    let moves_itself = table.prefab.has_velocity() || table.prefab.sine.exists();
    let mut tweens = world.state.tweens.oldest_first();
    !moves_itself && table.local_pose(at.row).position != own.at
        || tweens.any(|tween| tween.entity == own.entity && matches!(tween.change, Change::Move { .. }))
}

/// Follows a shift of the whole world.
pub(crate) fn shift(world: &mut World, by: Vec2) {
    // Until a pointer has been seen, all of their state is zero, and must stay so.
    if world.state.pointers.current().is_none() {
        return;
    }
    let of_root = |world: &World, entity| {
        world
            .find(entity)
            .filter(|&at| world.tables[at.pool].carrier(at.row).is_none())
            .map_or(Vec2::ZERO, |at| by * shift::parallax(world, at))
    };
    for id in 0..world.state.pointers.all.len() {
        let own = of_root(world, world.state.pointers.all[id].target);
        let pointer = &mut world.state.pointers.all[id];
        (pointer.world, pointer.world_start) = (pointer.world + by, pointer.world_start + by);
        pointer.carry.iter_mut().for_each(|carry| carry.home += own);
    }
    for slot in 0..world.state.pointers.returns.len() {
        world.state.pointers.returns[slot] = world.state.pointers.returns[slot].map(|own| {
            let by = of_root(world, own.entity);
            Return { home: own.home + by, at: own.at + by, ..own }
        });
    }
}
