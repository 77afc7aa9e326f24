//! Finds the entity that is drawn on top at a point.
//!
//! It goes through the colliders one by one, since a finger needs no collision layer, and few steps ask.

use glam::Vec2;
use tickloft_shared::ids::Tags;

use super::Projection;
use crate::core::entity::{Entity, EntityRow};
use crate::core::math::Rect;
use crate::scene::draw_order::{layer_of, sort_key};
use crate::scene::effects::parallax_offset;
use crate::scene::level::LoadedPrefab;
use crate::scene::{PointerEvent, World};

/// How near to a chain a finger must be, in the view's pixels.
const CHAIN_WIDTH: f32 = 4.0;

/// How far from its place parallax draws an entity.
pub(super) fn parallax(world: &World, at: EntityRow, view: Rect) -> Vec2 {
    parallax_offset(world.level.project().layers[layer_of(world, at).index()].parallax, view)
}

/// Where the middle of an entity's collider is drawn, or with none the entity itself.
pub(crate) fn middle(world: &World, at: EntityRow) -> Vec2 {
    let collider = world.fields(at, |prefab| &prefab.collider);
    let center =
        collider.map_or(world.place(at), |collider| world.tables[at.pool].outline(&collider, at.row).center);
    center + parallax(world, at, Projection::of(world).view())
}

/// Of the entities that `wanted` accepts, in the prefabs that `may_be` does.
pub(super) fn topmost(
    world: &World,
    point: Vec2,
    may_be: impl Fn(&LoadedPrefab) -> bool,
    wanted: impl Fn(EntityRow) -> bool,
) -> Entity {
    let (view, width) = (Projection::of(world).view(), CHAIN_WIDTH / world.state.now.camera.zoom);
    let tables = world.tables.iter().filter(|table| table.prefab.collider.exists() && may_be(table.prefab));
    let rows =
        tables.flat_map(|table| (0..table.len()).map(|row| EntityRow { pool: table.prefab.pool, row }));
    let under = rows.filter(|&at| {
        world.fields(at, |prefab| &prefab.collider).is_some_and(|collider| {
            world.tables[at.pool].is_under(&collider, at.row, point - parallax(world, at, view), width)
        }) && !world.is_despawning(at)
            && wanted(at)
    });
    let top = under.max_by_key(|&at| (layer_of(world, at), sort_key(world, at, 1.0)));
    top.map_or(Entity::NONE, |at| world.entity(at))
}

/// With no tags, any entity.
pub(crate) fn tagged(world: &World, point: Vec2, tags: Tags) -> Entity {
    topmost(world, point, |_| true, |at| tags.is_empty() || world.tables[at.pool].has(at.row, tags))
}

pub(super) fn hearing(world: &World, point: Vec2, wanted: fn(PointerEvent) -> bool) -> Entity {
    topmost(world, point, |prefab| prefab.subscriptions.hears(wanted), |_| true)
}

/// As [`hearing`], or else one that is `Draggable`.
pub(super) fn touchable(world: &World, point: Vec2, wanted: fn(PointerEvent) -> bool) -> Entity {
    let hears = |prefab: &LoadedPrefab| prefab.subscriptions.hears(wanted);
    topmost(
        world,
        point,
        |prefab| prefab.draggable.exists() || hears(prefab),
        |at| hears(&world.level.prefabs[at.pool]) || world.fields(at, |prefab| &prefab.draggable).is_some(),
    )
}

/// What something is dropped on: an entity with one of the tags, or with no tags one that waits for a drop, or else any.
/// It is never the dragged entity or a part of it.
pub(crate) fn drop_target(world: &World, point: Vec2, dragged: Entity, tags: Tags) -> Entity {
    let is_other = |at| !is_within(world, at, dragged);
    if !tags.is_empty() {
        return topmost(world, point, |_| true, |at| world.tables[at.pool].has(at.row, tags) && is_other(at));
    }
    let receives = |prefab: &LoadedPrefab| prefab.subscriptions.hears(|what| what == PointerEvent::Receive);
    match topmost(world, point, receives, is_other) {
        Entity::NONE => topmost(world, point, |_| true, is_other),
        receiver => receiver,
    }
}

/// Whether an entity is `root`, or descends from it.
pub(super) fn is_within(world: &World, at: EntityRow, root: Entity) -> bool {
    std::iter::successors(Some(at), |&at| world.parent(at)).any(|above| world.entity(above) == root)
}
