//! Indexes the world's colliders, and answers rays and areas from that index.

use glam::Vec2;
use tickloft_shared::ids::CollisionLayers;

use crate::collision::Outline;
use crate::core::entity::Entity;
use crate::core::math::Rect;
use crate::scene::{ColliderProxy, World};

/// Where a ray first met something.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RayHit {
    /// `None` for a tile.
    pub entity: Option<Entity>,
    /// In the world.
    pub point: Vec2,
    /// Of the surface. It has no meaning for a ray that starts inside.
    pub normal: Vec2,
}

/// Puts each upright collider on one of `layers` into the grid, over all the ground that it covered in this step.
pub(crate) fn index_colliders(world: &mut World, layers: CollisionLayers) {
    let grid = &mut world.spatial.colliders;
    grid.clear();
    for table in world.tables.iter().filter(|table| table.prefab.collider_layers.meets(layers)) {
        for row in 0..table.len() {
            let collider = table.fields(&table.prefab.collider, row);
            if let Some(collider) =
                collider.filter(|own| own.layers.meets(layers) && table.is_upright(own, row))
            {
                let target = ColliderProxy::of(table, &collider, row);
                grid.add(target.outline.bounds().swept(-target.moved), target);
            }
        }
    }
    grid.build();
    world.spatial.colliders_fresh = layers == CollisionLayers::ALL;
}

fn each_collider(
    world: &mut World,
    area: Rect,
    layers: CollisionLayers,
    mut found: impl FnMut(&ColliderProxy),
) {
    if layers.is_empty() {
        return;
    }
    if !world.spatial.colliders_fresh {
        index_colliders(world, CollisionLayers::ALL);
    }
    world.spatial.colliders.each(area, |target| {
        if target.layers.meets(layers) {
            found(target);
        }
    });
}

/// Calls `found` with each collider on one of `layers` that meets `area`.
pub(crate) fn overlap(
    world: &mut World,
    area: Outline,
    layers: CollisionLayers,
    mut found: impl FnMut(Entity, Outline),
) {
    each_collider(world, area.bounds(), layers, |target| {
        if target.outline.grown_by(area).contains(area.center) {
            found(target.entity, target.outline);
        }
    });
}

/// With `walls`, solid tiles and `Solid` entities stop the ray too, whatever their layers.
pub(crate) fn raycast(
    world: &mut World,
    from: Vec2,
    to: Vec2,
    layers: CollisionLayers,
    walls: bool,
) -> Option<RayHit> {
    let (travel, area) = (to - from, Rect::point(from).union(Rect::point(to)));
    let mut first: Option<(f32, RayHit)> = None;
    let mut offer = |share: f32, normal: Vec2, entity: Option<Entity>| {
        if first.is_none_or(|(best, _)| share < best) {
            first = Some((share, RayHit { entity, point: from + travel * share, normal }));
        }
    };
    each_collider(world, area, layers, |target| {
        if let Some(share) = target.outline.entry(from, travel) {
            offer(share, target.outline.normal(from + travel * share), Some(target.entity));
        }
    });
    if walls && let Some((share, normal, solid)) = super::walls::raycast(world, from, travel, Entity::NONE) {
        offer(share, normal, Some(solid).filter(|&solid| solid != Entity::NONE));
    }
    first.map(|(_, hit)| hit)
}
