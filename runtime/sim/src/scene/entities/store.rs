//! Keeps every row in one legion world. Only this module and its list of columns know of legion.
//!
//! legion allocates whenever an entity is added or removed, so each prefab's rows are all made at load and
//! never change archetype. Prefabs with the same columns share an archetype, and a pool is a range in it.

use legion::{IntoQuery, Query, any};

use super::columns::{self, AllColumns, Table};
use super::liveness::Liveness;
use super::written::Written;
use crate::core::pool::PoolUse;
use crate::scene::level::LoadedPrefab;

pub(crate) struct EntityStore {
    world: legion::World,
    /// Kept, because making a query allocates.
    query: Query<AllColumns>,
    liveness: Vec<Liveness>,
    written: Vec<Written>,
    /// For each archetype, its pools in the order of their ranges.
    ranges: Vec<Vec<usize>>,
    /// Always empty: the memory in which tables are lent out.
    spare: Vec<Table<'static>>,
}

impl EntityStore {
    pub fn new(prefabs: &[LoadedPrefab]) -> Self {
        let mut world = legion::World::default();
        let mut ranges: Vec<Vec<usize>> = Vec::new();
        for prefab in prefabs {
            let Some(archetype) = make_rows(&mut world, prefab) else { continue };
            ranges.resize_with(ranges.len().max(archetype + 1), Vec::new);
            ranges[archetype].push(prefab.pool);
        }
        let liveness = prefabs.iter().map(|prefab| Liveness::new(prefab.budget)).collect();
        let mut store = Self {
            world,
            query: AllColumns::query(),
            liveness,
            written: prefabs.iter().map(Written::new).collect(),
            ranges,
            spare: Vec::with_capacity(prefabs.len()),
        };
        // The query lists its archetypes on first use.
        store.lend(prefabs, |_| ());
        store
    }

    /// Borrows every column once, so that systems work on plain slices and reach any entity by index.
    pub fn lend<'w, R>(
        &'w mut self,
        prefabs: &'w [LoadedPrefab],
        work: impl FnOnce(&mut Vec<Table<'w>>) -> R,
    ) -> R {
        let mut tables: Vec<Table<'w>> = std::mem::take(&mut self.spare);
        tables.extend(
            prefabs
                .iter()
                .zip(self.liveness.iter_mut().zip(&mut self.written))
                .map(|(prefab, (liveness, written))| Table::without_rows(prefab, liveness, written)),
        );
        for chunk in self.query.iter_chunks_mut(&mut self.world) {
            let pools = &self.ranges[chunk.archetype().index().0 as usize];
            let mut columns = chunk.into_components();
            for &pool in pools {
                tables[pool].take_rows(&mut columns);
            }
        }
        let result = work(&mut tables);
        // Collecting in place keeps the memory and changes only the lifetime. The allocation tests hold it to that.
        tables.clear();
        self.spare = tables.into_iter().map(|_| unreachable!("it was just cleared")).collect();
        result
    }

    /// Call it when a pool has been given one more field to store.
    pub fn widen(&mut self, prefab: &LoadedPrefab) {
        self.written[prefab.pool].widen(prefab);
    }

    pub fn usage<'a>(&'a self, prefabs: &'a [LoadedPrefab]) -> impl Iterator<Item = PoolUse<'a>> {
        prefabs.iter().zip(&self.liveness).map(|(prefab, Liveness { slots, .. })| {
            slots.meter.usage(&prefab.name, Some(&prefab.setting), slots.len(), columns::row_bytes(prefab))
        })
    }
}

/// Adds a pool's rows, and gives their archetype. A block of rows doubles each round, because legion copies
/// whole worlds far faster than single entities.
fn make_rows(world: &mut legion::World, prefab: &LoadedPrefab) -> Option<usize> {
    const LARGEST_BLOCK: usize = 1024;
    let mut copier = columns::copier();
    let mut block = columns::template(prefab);
    let mut left = prefab.budget.capacity as usize;
    let mut made = None;
    while left > 0 {
        if block.len() == LARGEST_BLOCK || left & block.len() != 0 {
            made = world.clone_from(&block, &any(), &mut copier).into_values().next();
            left -= block.len();
        }
        if block.len() < LARGEST_BLOCK && left > 0 {
            let mut twice = legion::World::default();
            twice.clone_from(&block, &any(), &mut copier);
            twice.clone_from(&block, &any(), &mut copier);
            block = twice;
        }
    }
    Some(world.entry(made?)?.location().archetype().0 as usize)
}
