//! Indexes the world's colliders, and answers rays, casts and overlaps from those indexes.

mod casts;
mod overlaps;

pub use casts::RayHit;
pub(crate) use casts::{Targets, cast, raycast};
pub(crate) use overlaps::{count_overlaps, next_overlap, overlap, overlap_upright};
use tickloft_shared::ids::CollisionLayers;

use crate::collision::Compound;
use crate::core::math::{Angle, Rect};
use crate::scene::{Area, ColliderProxy, World};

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

/// Calls `found` with each upright collider on one of `layers` that may meet `area`.
fn each_upright(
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

/// Brings the index of the colliders that are not upright up to date.
fn index_compounds(world: &mut World) {
    if !world.spatial.compounds.fresh {
        world.spatial.compounds.update(&world.tables, None, world.state.now.time);
    }
}

/// `None` for the collider of an entity that is gone or has none. A disabled one will do.
fn shape_of<'w>(world: &World<'w>, area: Area) -> Option<Compound<'w>> {
    Some(match area {
        Area::Point(point) => Compound::circle(point, 0.0),
        Area::Circle { center, radius } => Compound::circle(center, radius),
        Area::Box { center, size, angle } => {
            Compound::rectangle(center, size.abs() * 0.5, Angle::degrees(angle).to_rotation())
        }
        Area::Collider(entity) => {
            let at = world.find(entity)?;
            world.tables[at.pool].compound(&*world.stored_fields(at, |prefab| &prefab.collider)?, at.row)
        }
    })
}
