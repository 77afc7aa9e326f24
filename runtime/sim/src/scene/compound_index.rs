//! The broad phase of the colliders that are not upright.
//!
//! Those that changed in this step go into a grid, as upright ones do. Those that lie still, such as terrain and sleeping
//! bodies, stay in a tree, and cost one comparison a step. Which is where depends on the past, which no snapshot holds, so
//! nothing may depend on the order in which they are met.

use glam::Vec2;
use tickloft_physics::Tree;
use tickloft_shared::ids::CollisionLayers;

use super::compound_proxy::CompoundProxy;
use super::entities::Table;
use super::level::{Level, LoadedPrefab};
use crate::collision::Grid;
use crate::core::entity::EntityRow;
use crate::core::math::{Angle, Rect};

/// All that the proxy of a row that has not moved depends on.
#[derive(Clone, Copy, Default, PartialEq)]
struct Fingerprint {
    serial: u32,
    rotation: Angle,
    /// The bits of its position and its scale.
    place: [u32; 4],
    fields: u64,
}

/// What is read of every row in every step. It is apart from the proxies, so that it stays in the cache.
#[derive(Clone, Copy, Default)]
struct Entry {
    /// The default, which is no live row's, if it was moving.
    fingerprint: Fingerprint,
    /// The round in which its proxy was last made.
    changed: u64,
    /// Those of its proxy, or `None` if it has none.
    layers: Option<CollisionLayers>,
    is_in_tree: bool,
}

pub(crate) struct CompoundIndex {
    /// By pool: its first item, and how many rows it had when it was last indexed. An item stands for a row.
    pools: Vec<(usize, usize)>,
    entries: Vec<Entry>,
    proxies: Vec<Option<CompoundProxy>>,
    moving: Grid<u32>,
    resting: Tree,
    /// At least those of the items of `moving`, and of `resting`.
    moving_layers: CollisionLayers,
    resting_layers: CollisionLayers,
    /// Every layer that a collider which is not upright can be on.
    possible_layers: CollisionLayers,
    /// How often contacts have been found.
    round: u64,
    /// Whether it holds every collider that is not upright and [`is_findable`], as that is now.
    pub fresh: bool,
}

impl CompoundIndex {
    pub fn new(level: &Level) -> Self {
        let shaped = level.prefabs.iter().filter(|prefab| !prefab.always_upright);
        let mut capacity = 0;
        let pool = |prefab: &LoadedPrefab| {
            let first = capacity;
            capacity += if prefab.always_upright { 0 } else { prefab.budget.capacity as usize };
            (first, 0)
        };
        Self {
            pools: level.prefabs.iter().map(pool).collect(),
            entries: vec![Entry::default(); capacity],
            proxies: vec![None; capacity],
            moving: Grid::new(capacity),
            resting: Tree::new(capacity),
            moving_layers: CollisionLayers::NONE,
            resting_layers: CollisionLayers::NONE,
            possible_layers: CollisionLayers(shaped.fold(0, |all, prefab| all | prefab.collider_layers.0)),
            round: 0,
            fresh: false,
        }
    }

    pub fn capacity(&self) -> usize {
        self.entries.len()
    }

    /// Indexes the colliders on the `sought` layers, or with `None` all that [`is_findable`]. Others may be met too, as they once were.
    pub fn update(&mut self, tables: &[Table], sought: Option<CollisionLayers>, now: u32) {
        self.moving.clear();
        (self.moving_layers, self.resting_layers) = (CollisionLayers::NONE, CollisionLayers::NONE);
        for table in tables.iter().filter(|table| !table.prefab.always_upright) {
            let is_sought = |layers: CollisionLayers| match sought {
                Some(sought) => layers.meets(sought),
                None => is_findable(table.prefab, layers),
            };
            if is_sought(table.prefab.collider_layers) || self.is_watched_seeker(table.prefab) {
                self.update_table(tables, table, now, is_sought);
            }
        }
        self.moving.build();
        self.resting.rebuild();
        self.fresh = sought.is_none();
    }

    /// Rigid bodies may sleep in their thousands, so those that could have contacts to carry over are kept up to date even
    /// if nothing seeks them.
    fn is_watched_seeker(&self, prefab: &LoadedPrefab) -> bool {
        prefab.rigid_body.exists() && prefab.collider_mask.meets(self.possible_layers)
    }

    fn update_table(
        &mut self,
        tables: &[Table],
        table: &Table,
        now: u32,
        is_sought: impl Fn(CollisionLayers) -> bool,
    ) {
        let (pool, len) = (table.prefab.pool, table.len());
        let (first, former_len) = self.pools[pool];
        self.pools[pool].1 = len;
        for item in first + len..first + former_len {
            self.resting.remove(item as u32);
            (self.entries[item], self.proxies[item]) = (Entry::default(), None);
        }
        for (row, item) in (first..first + len).enumerate() {
            let (position, rotation, entry) =
                (table.position[row], table.rotation[row], &mut self.entries[item]);
            let is_still = position == table.previous[row] && rotation == table.previous_rotation[row];
            let (serial, fields) = (table.liveness.slots.key(row).serial, table.written_fingerprint(row));
            let place = bytemuck::cast([position, table.scale[row]]);
            let fingerprint = Fingerprint { serial, rotation, place, fields };
            if !is_still || fingerprint != entry.fingerprint {
                if entry.is_in_tree {
                    self.resting.remove(item as u32);
                }
                self.proxies[item] = CompoundProxy::of(tables, EntityRow { pool, row }, now);
                *entry = Entry {
                    fingerprint: if is_still { fingerprint } else { Fingerprint::default() },
                    changed: self.round,
                    layers: self.proxies[item].as_ref().map(|proxy| proxy.layers),
                    is_in_tree: false,
                };
            }
            let Some(layers) = entry.layers.filter(|&layers| is_sought(layers)) else { continue };
            let bounds = || self.proxies[item].as_ref().map_or(Rect::default(), |proxy| proxy.bounds);
            if entry.changed == self.round {
                self.moving.add(bounds(), item as u32);
                self.moving_layers.0 |= layers.0;
            } else {
                if !std::mem::replace(&mut entry.is_in_tree, true) {
                    self.resting.insert(item as u32, bounds().to_aabb());
                }
                self.resting_layers.0 |= layers.0;
            }
        }
    }

    /// Call it when contacts have been found. Unless all of them fitted, none can be carried over.
    pub fn end_round(&mut self, is_complete: bool) {
        self.round += 1;
        if !is_complete {
            self.entries.iter_mut().for_each(|entry| entry.fingerprint = Fingerprint::default());
            self.fresh = false;
        }
    }

    /// The proxy of a row that lay still, just as it does now, when contacts were last found. Its pool must be up to date.
    pub fn resting(&self, at: EntityRow) -> Option<&CompoundProxy> {
        let (first, len) = self.pools[at.pool];
        let item = (at.row < len).then_some(first + at.row)?;
        self.proxies[item].as_ref().filter(|_| self.entries[item].changed < self.round)
    }

    /// As [`Self::resting`], for a seeker, whose pool may not have been indexed.
    pub fn resting_seeker(&self, prefab: &LoadedPrefab, row: usize) -> Option<&CompoundProxy> {
        self.is_watched_seeker(prefab).then(|| self.resting(EntityRow { pool: prefab.pool, row }))?
    }

    /// False only if nothing on one of the layers is indexed.
    pub fn may_hold(&self, layers: CollisionLayers) -> bool {
        self.moving_layers.meets(layers) || self.resting_layers.meets(layers)
    }

    /// The bounds of all that is on one of the layers, and perhaps of more.
    pub fn bounds(&self, layers: CollisionLayers) -> impl Iterator<Item = Rect> {
        let resting = if self.resting_layers.meets(layers) { &self.proxies[..] } else { &[] };
        let resting = resting.iter().flatten().filter(move |proxy| proxy.layers.meets(layers));
        self.moving.bounds().chain(resting.map(|proxy| proxy.bounds))
    }

    /// About how many [`Self::bounds`] gives.
    pub fn count(&self, layers: CollisionLayers) -> usize {
        self.moving.len() + if self.resting_layers.meets(layers) { self.resting.len() } else { 0 }
    }

    fn proxy(&self, item: u32) -> &CompoundProxy {
        self.proxies[item as usize].as_ref().expect("only a row with a proxy is indexed")
    }

    /// The proxy of a row whose pool is up to date.
    pub fn get(&self, at: EntityRow) -> Option<&CompoundProxy> {
        self.proxies[self.pools[at.pool].0 + at.row].as_ref()
    }

    /// Calls `found` with each that does not rest, and whose bounds meet `area`.
    pub fn each_moving(&self, area: Rect, mut found: impl FnMut(&CompoundProxy)) {
        self.moving.each(area, |&item| found(self.proxy(item)));
    }

    /// Calls `found` with each whose bounds meet `area`.
    pub fn each(&self, area: Rect, mut found: impl FnMut(&CompoundProxy)) {
        self.each_moving(area, &mut found);
        self.resting.query(area.to_aabb(), |item| found(self.proxy(item)));
    }

    /// Calls `found` with at least each whose bounds `moving` meets as it slides.
    pub fn each_along(&self, moving: Rect, travel: Vec2, mut found: impl FnMut(&CompoundProxy)) {
        self.each_moving(moving.swept(travel), &mut found);
        self.resting.cast(moving.to_aabb(), travel, |item| {
            found(self.proxy(item));
            1.0
        });
    }

    /// Whether a fresh index has each collider where it is, and in one place.
    pub fn matches(&self, tables: &[Table], now: u32) -> bool {
        let mut indexed = 0;
        let may_be_found =
            |prefab: &LoadedPrefab| !prefab.always_upright && is_findable(prefab, prefab.collider_layers);
        for table in tables.iter().filter(|table| self.fresh && may_be_found(table.prefab)) {
            for at in (0..table.len()).map(|row| EntityRow { pool: table.prefab.pool, row }) {
                let proxy = CompoundProxy::of(tables, at, now);
                if self.get(at) != proxy.as_ref() {
                    return false;
                }
                indexed += usize::from(proxy.is_some_and(|proxy| is_findable(table.prefab, proxy.layers)));
            }
        }
        !self.fresh || indexed == self.moving.len() + self.resting.len()
    }
}

/// Whether a ray can meet a collider of a prefab that is on these layers, other than as a wall.
pub(crate) fn is_findable(prefab: &LoadedPrefab, layers: CollisionLayers) -> bool {
    !layers.is_empty() || prefab.rigid_body.exists()
}
