//! The world as the engine's systems see it during a frame.

use std::borrow::Cow;
use std::ops::Range;

use glam::Vec2;
use tickloft_shared::ids::{ActionId, AxisId, Tags};
use tickloft_shared::schema::Described;

use super::console::Console;
use super::events::{Event, EventKind};
use super::script_memory::Memory;
use super::spatial::SpatialIndex;
use super::trace::Tracer;
use crate::core::entity::{Entity, EntityRow};
use crate::core::math::Rect;
use crate::scene::effects::Effects;
use crate::scene::entities::Table;
use crate::scene::level::{Config, ConfigLayout, Level, LoadedPrefab};
use crate::scene::state::State;

/// The running scene.
///
/// A method that is given a dead entity, or a number that is not finite, does nothing.
pub struct World<'w> {
    pub(crate) level: &'w Level,
    pub(crate) tables: Vec<Table<'w>>,
    pub(crate) state: &'w mut State,
    /// Worked out from the state whenever it is needed, so never saved.
    pub(crate) spatial: &'w mut SpatialIndex,
    /// Systems write to it and never read from it.
    pub(crate) effects: &'w mut Effects,
    pub(crate) memory: &'w Memory,
    pub(crate) console: &'w mut Console,
    pub(crate) counts: FrameCounts,
    pub(crate) tracer: Option<&'w mut dyn Tracer>,
}

impl<'w> World<'w> {
    /// Calls `work` for each live entity that has a component enabled, with that component's fields.
    #[inline]
    pub(crate) fn each<T: Described + Clone + 'w>(
        &mut self,
        component: impl Fn(&'w LoadedPrefab) -> &'w Config<T>,
        mut work: impl FnMut(&mut Self, EntityRow, &T),
    ) {
        for prefab in &self.level.prefabs {
            let (pool, config) = (prefab.pool, component(prefab));
            for row in 0..if config.exists() { self.tables[pool].len() } else { 0 } {
                if let Some(fields) = self.tables[pool].fields(config, row) {
                    work(self, EntityRow { pool, row }, &fields);
                }
            }
        }
    }

    /// Calls `work` for each live entity whose component is disabled.
    pub(crate) fn each_disabled(
        &mut self,
        component: impl Fn(&'w LoadedPrefab) -> &'w ConfigLayout,
        mut work: impl FnMut(&mut Table<'w>, usize),
    ) {
        for table in self.tables.iter_mut().filter(|table| component(table.prefab).switches()) {
            for row in 0..table.len() {
                if !table.is_enabled(component(table.prefab), row) {
                    work(table, row);
                }
            }
        }
    }

    /// Calls `work` for a pool's live entities, but skips each block of rows for which `may_apply` is false. That
    /// test is
    /// meant to vectorise, for systems that leave nearly every entity alone.
    #[inline]
    pub(crate) fn each_candidate(
        &mut self,
        pool: usize,
        may_apply: impl Fn(&Table, Range<usize>) -> bool,
        mut work: impl FnMut(&mut Self, EntityRow),
    ) {
        const BLOCK: usize = 16;
        let len = self.tables[pool].len();
        for first in (0..len).step_by(BLOCK) {
            // A whole block has a length that the compiler knows.
            if first + BLOCK > len || may_apply(&self.tables[pool], first..first + BLOCK) {
                (first..len.min(first + BLOCK)).for_each(|row| work(self, EntityRow { pool, row }));
            }
        }
    }

    /// As [`Table::fields`].
    #[inline]
    pub(crate) fn fields<T: Described + Clone>(
        &self,
        at: EntityRow,
        component: impl Fn(&'w LoadedPrefab) -> &'w Config<T>,
    ) -> Option<Cow<'w, T>> {
        let table = &self.tables[at.pool];
        table.fields(component(table.prefab), at.row)
    }

    /// As [`Table::stored_fields`].
    pub(crate) fn stored_fields<T: Described + Clone>(
        &self,
        at: EntityRow,
        component: impl Fn(&'w LoadedPrefab) -> &'w Config<T>,
    ) -> Option<Cow<'w, T>> {
        let table = &self.tables[at.pool];
        table.stored_fields(component(table.prefab), at.row)
    }

    /// One entity's fields as they were baked, enabled or not. It is for those that cannot be written, such as lists.
    #[inline]
    pub(crate) fn shared_fields<T>(
        &self,
        at: EntityRow,
        component: impl Fn(&'w LoadedPrefab) -> &'w Config<T>,
    ) -> Option<&'w T> {
        let table = &self.tables[at.pool];
        component(table.prefab).get(table.variant(at.row))
    }

    #[inline]
    pub(crate) fn find(&self, entity: Entity) -> Option<EntityRow> {
        let pool = entity.pool();
        Some(EntityRow { pool, row: self.tables.get(pool)?.liveness.slots.row(entity.key())? })
    }

    #[inline]
    pub(crate) fn entity(&self, at: EntityRow) -> Entity {
        self.tables[at.pool].entity(at.row)
    }

    #[inline]
    pub(crate) fn place(&self, at: EntityRow) -> Vec2 {
        self.tables[at.pool].position[at.row]
    }

    pub(crate) fn parent(&self, at: EntityRow) -> Option<EntityRow> {
        self.find(self.tables[at.pool].parent(at.row)?)
    }

    /// Steps that the entity has lived, this one included.
    #[inline]
    pub(crate) fn age(&self, at: EntityRow) -> u32 {
        self.state.now.time - self.tables[at.pool].born[at.row]
    }

    /// Every live entity with one of the tags.
    pub(crate) fn tagged(&self, tags: Tags) -> impl Iterator<Item = EntityRow> {
        self.tables.iter().filter(move |table| table.may_have(tags)).flat_map(move |table| {
            let rows = (0..table.len()).filter(move |&row| table.has(row, tags));
            rows.map(|row| EntityRow { pool: table.prefab.pool, row })
        })
    }

    /// Every live entity that has this tag or is of this prefab.
    pub(crate) fn called<'a>(&'a self, name: &'a str) -> impl Iterator<Item = EntityRow> + 'a {
        let tag = self.level.pack.named(name).unwrap_or(Tags::NONE);
        self.tables.iter().flat_map(move |table| {
            let is_named = table.prefab.instance_of == name || table.prefab.name == name;
            let rows = 0..if is_named || table.may_have(tag) { table.len() } else { 0 };
            rows.filter(move |&row| is_named || table.has(row, tag))
                .map(|row| EntityRow { pool: table.prefab.pool, row })
        })
    }

    /// The nearest entity with one of the tags, other than `but`, that is not despawning.
    pub(crate) fn closest(&self, to: Vec2, tags: Tags, but: Option<EntityRow>) -> Option<EntityRow> {
        let (mut best, mut least) = (None, f32::INFINITY);
        for table in self.tables.iter().filter(|table| table.may_have(tags)) {
            for (row, position) in table.position[..table.len()].iter().enumerate() {
                let (distance, at) =
                    (position.distance_squared(to), EntityRow { pool: table.prefab.pool, row });
                if distance < least
                    && Some(at) != but
                    && !table.liveness.is_despawning(row)
                    && table.has(row, tags)
                {
                    (best, least) = (Some(at), distance);
                }
            }
        }
        best
    }

    /// How many have one of the tags and are not despawning.
    pub(crate) fn count(&self, tags: Tags) -> usize {
        let staying = |table: &Table| match table.all_have(tags) {
            true => table.liveness.staying(),
            false => (0..table.len())
                .filter(|&row| table.has(row, tags) && !table.liveness.is_despawning(row))
                .count(),
        };
        self.tables.iter().filter(|table| table.may_have(tags)).map(staying).sum()
    }

    pub(crate) fn is_despawning(&self, at: EntityRow) -> bool {
        self.tables[at.pool].liveness.is_despawning(at.row)
    }

    /// Marks an entity to be removed at the end of the step.
    pub(crate) fn despawn(&mut self, at: EntityRow) {
        if self.tables[at.pool].liveness.despawn(at.row) {
            self.notify(at, EventKind::Destroyed, Entity::NONE, 0.0);
        }
    }

    /// Queues an event for an entity, if one of its rules or its script subscribes to it.
    #[inline]
    pub(crate) fn notify(&mut self, at: EntityRow, what: EventKind, other: Entity, amount: f64) {
        if self.tables[at.pool].prefab.subscriptions.includes(what) {
            let to = self.entity(at);
            self.state.events.push(Event { what, to, other, amount });
        }
    }

    /// What the logical camera sees: no shake, no blending.
    pub(crate) fn view(&self) -> Rect {
        self.state.now.camera.view(self.state.run.input.view)
    }

    /// The scene's bounds, where they are now.
    pub(crate) fn bounds(&self) -> Option<Rect> {
        let bounds = self.level.settings().bounds?;
        Some(
            Rect { min: bounds.position, max: bounds.position + bounds.size }
                .moved(self.state.terrain.shift()),
        )
    }

    /// Whether an input action is held in this step.
    pub fn held(&self, action: ActionId) -> bool {
        self.state.run.input.held.checked_shr(action.0.into()).is_some_and(|bits| bits & 1 == 1)
    }

    /// An input axis in this step, no longer than 1.
    pub fn axis(&self, axis: AxisId) -> Vec2 {
        self.state.run.input.axes.get(axis.index()).copied().unwrap_or_default()
    }

    /// The game's own seeded random numbers, from 0 up to 1.
    pub fn random(&mut self) -> f32 {
        self.state.run.rng.unit()
    }

    pub(crate) fn pressed(&self, action: ActionId) -> bool {
        self.held(action) && self.state.run.held_before >> action.0 & 1 == 0
    }
}

/// What happened in one frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FrameCounts {
    pub steps: u32,
    pub spawns: u32,
    pub deaths: u32,
}
