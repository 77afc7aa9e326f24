//! Finds the colliders that reach into an area.

use tickloft_shared::ids::CollisionLayers;

use super::{each_upright, index_compounds, shape_of};
use crate::collision::{Compound, Outline};
use crate::core::entity::Entity;
use crate::scene::entities::Table;
use crate::scene::{Area, OverlapQuery, World, is_findable};

/// Calls `found` with each collider on one of `layers` that meets an upright circle or box.
pub(crate) fn overlap_upright(
    world: &mut World,
    area: Outline,
    layers: CollisionLayers,
    mut found: impl FnMut(Entity, &Compound),
) {
    each_upright(world, area.bounds(), layers, |target| {
        if target.outline.grown_by(area).contains(area.center) {
            found(target.entity, &Compound::of(target.outline));
        }
    });
    if !layers.is_empty() {
        overlap_compounds(world, &Compound::of(area), |own| own.meets(layers), found);
    }
}

/// Calls `found`, from oldest to newest, with each indexed collider that is not upright and meets `shape`.
fn overlap_compounds(
    world: &mut World,
    shape: &Compound,
    is_sought: impl Fn(CollisionLayers) -> bool,
    mut found: impl FnMut(Entity, &Compound),
) {
    if world.spatial.compounds.capacity() == 0 {
        return;
    }
    index_compounds(world);
    let candidates = &mut world.spatial.candidates;
    candidates.clear();
    world.spatial.compounds.each(shape.bounds(), |proxy| {
        if is_sought(proxy.layers) {
            candidates.push(proxy.entity);
        }
    });
    candidates.sort_unstable();
    let proxies =
        world.spatial.candidates.iter().filter_map(|&it| world.spatial.compounds.get(world.find(it)?));
    for proxy in proxies {
        let compound = world.level.prefabs[proxy.entity.pool()].compound(proxy.handle);
        if compound.meets(shape) {
            found(proxy.entity, &compound);
        }
    }
}

/// Calls `found` once with each entity whose collider meets an area.
pub(crate) fn overlap(world: &mut World, query: OverlapQuery, mut found: impl FnMut(Entity)) {
    let OverlapQuery { area, layers, but } = query;
    let Some(shape) = shape_of(world, area) else { return };
    let (bounds, any) = (shape.bounds(), layers.is_empty());
    let mut offer = |entity| {
        if entity != but && area != Area::Collider(entity) {
            found(entity);
        }
    };
    each_upright(world, bounds, if any { CollisionLayers::ALL } else { layers }, |target| {
        if Compound::of(target.outline).meets(&shape) {
            offer(target.entity);
        }
    });
    overlap_compounds(world, &shape, |own| any || own.meets(layers), |entity, _| offer(entity));
    // No index holds those that are on no layer and are no rigid bodies.
    let unindexed =
        |table: &&Table| any && table.prefab.collider.exists() && !table.prefab.rigid_body.exists();
    for table in world.tables.iter().filter(unindexed) {
        for row in 0..table.len() {
            if let Some(collider) = table.fields(&table.prefab.collider, row)
                && !is_findable(table.prefab, collider.layers)
                && table.outline(&collider, row).bounds().meets(bounds)
                && table.compound(&collider, row).meets(&shape)
            {
                offer(table.entity(row));
            }
        }
    }
}

/// Fills the script's list with what an overlap finds.
fn gather(world: &mut World, query: OverlapQuery) {
    let mut found = std::mem::take(&mut world.spatial.results.found);
    found.clear();
    overlap(world, query, |entity| found.push(entity));
    (world.spatial.results.looped, world.spatial.results.found) = (None, found);
}

fn is_staying(world: &World, entity: Entity) -> bool {
    world.find(entity).is_some_and(|at| !world.is_despawning(at))
}

/// Leaves out those that are despawning.
pub(crate) fn count_overlaps(world: &mut World, query: OverlapQuery) -> usize {
    gather(world, query);
    world.spatial.results.found.iter().filter(|&&entity| is_staying(world, entity)).count()
}

/// One round of a loop over an overlap: the oldest that is younger than `after`, and is not despawning.
///
/// The area is searched as the loop begins, with `after` as none, and again only if another overlap has taken the list.
pub(crate) fn next_overlap(world: &mut World, query: OverlapQuery, after: Entity) -> Entity {
    if after == Entity::NONE || world.spatial.results.looped != Some(query) {
        gather(world, query);
        world.spatial.results.found.sort_unstable();
        world.spatial.results.looped = Some(query);
    }
    let found = &world.spatial.results.found;
    let mut younger = found[found.partition_point(|&entity| entity <= after)..].iter().copied();
    younger.find(|&entity| is_staying(world, entity)).unwrap_or(Entity::NONE)
}
