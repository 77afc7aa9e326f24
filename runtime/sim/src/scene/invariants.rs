//! Checks each [`Invariant`] of a world. Pools, grids and tile edits check their own private parts.

use std::borrow::Cow;

use tickloft_shared::game::Collider;

use super::World;
use super::entities::Table;
use crate::core::entity::Entity;
use crate::core::invariant::{Invariant, Violation};

type Checked = Result<(), Invariant>;

impl<'w> World<'w> {
    /// Gives the first invariant that is broken.
    pub(crate) fn check(&self) -> Result<(), Violation<'w>> {
        for table in &self.tables {
            self.check_table(table).map_err(|broken| broken.within(&table.prefab.name))?;
        }
        let part = |name, checked: Checked| checked.map_err(|broken| broken.within(name));
        part("pools", self.check_pools())?;
        part("values and camera", self.check_numbers())?;
        part("terrain", self.state.terrain.edits.check(self.state.terrain.maps()))?;
        part("rigid bodies", self.check_physics())?;
        part("menus", self.check_menus())?;
        part("spatial index", self.check_spatial_index())
    }

    /// A handle may outlive its entity, so this does not ask that it is alive.
    fn check_handles(&self, handles: impl IntoIterator<Item = Entity>) -> Checked {
        let was_issued = |entity: Entity| {
            entity.pool() < self.tables.len() && (1..=self.state.now.serial).contains(&entity.key().serial)
        };
        Invariant::Handles
            .require(handles.into_iter().all(|entity| entity == Entity::NONE || was_issued(entity)))
    }

    fn check_table(&self, table: &Table) -> Checked {
        table.liveness.check(self.state.now.serial)?;
        (0..table.len()).try_for_each(|row| self.check_row(table, row))
    }

    fn check_row(&self, table: &Table, row: usize) -> Checked {
        let (prefab, variant) = (table.prefab, table.variant(row));
        Invariant::RowOrigin.require(variant < prefab.variants && table.born[row] <= self.state.now.time)?;
        Invariant::RotationFlag
            .require(table.liveness.turned || table.rotation[row] == table.previous_rotation[row])?;

        let local = table.local_pose(row);
        let vectors =
            [table.position[row], table.previous[row], table.scale[row], local.position, local.scale];
        let stats = table.stats.get(row).into_iter().flat_map(|stats| stats.base.iter().chain(&stats.now));
        let values = table.variables.get(row).into_iter().flat_map(|values| &values.0);
        Invariant::FiniteNumbers.require(
            vectors.iter().chain(table.velocity.get(row)).all(|vector| vector.is_finite())
                && stats.chain(values).chain(table.power.get(row)).all(|number| number.is_finite()),
        )?;
        if let (Some(health), Some(fields)) =
            (table.health.get(row), table.stored_fields(&prefab.health, row))
        {
            Invariant::HealthRange.require((0.0..=fields.max).contains(&health.points))?;
        }

        let handles = [
            table.parent(row),
            table.magnet.get(row).copied(),
            table.grounding.get(row).map(|grounding| grounding.ground),
            table.projectile.get(row).map(|projectile| projectile.target),
        ];
        self.check_handles(handles.into_iter().flatten())?;

        let depth = |table: &Table, row: usize| table.link.get(row).map_or(0, |link| u32::from(link.depth));
        let Some(parent) = table.parent(row) else {
            return Invariant::Hierarchy.require(depth(table, row) == 0);
        };
        let parent = self.find(parent).ok_or(Invariant::Hierarchy)?;
        let above = &self.tables[parent.pool];
        Invariant::Hierarchy
            .require(above.written.has_children && depth(table, row) == depth(above, parent.row) + 1)
    }

    fn check_pools(&self) -> Checked {
        let state = &*self.state;
        Invariant::EventsDelivered.require(state.events.is_empty())?;
        state.commands.meter.check(state.commands.len())?;
        state.contacts.meter.check(state.contacts.len())?;
        state.tweens.check()?;
        state.modifiers.check()?;
        self.check_handles(state.commands.iter().map(|command| command.source))?;
        self.check_handles(state.contacts.iter().flat_map(|contact| [contact.seeker, contact.target]))?;
        self.check_handles(state.tweens.oldest_first().map(|tween| tween.entity))?;
        self.check_handles(state.modifiers.oldest_first().map(|modifier| modifier.entity))
    }

    fn check_numbers(&self) -> Checked {
        let (state, view) = (&*self.state, self.view());
        let vectors = [view.min, view.max, state.now.camera.velocity, state.terrain.shift()];
        Invariant::FiniteNumbers.require(
            vectors.iter().all(|vector| vector.is_finite())
                && state.values.iter().all(|value| value.is_finite()),
        )
    }

    fn check_menus(&self) -> Checked {
        let menus = &self.state.menus;
        menus.stack.meter.check(menus.stack.len())?;
        for (index, open) in menus.stack.iter().enumerate() {
            let tree = self.level.trees.get(open.tree).ok_or(Invariant::Menus)?;
            Invariant::Menus.require(
                open.focus.is_none_or(|node| node < tree.nodes.len())
                    && menus.stack[..index].iter().all(|below| below.tree != open.tree),
            )?;
        }
        Invariant::Menus.require(menus.pausing == menus.pauses(self.level))
    }

    fn check_spatial_index(&self) -> Checked {
        let index = &*self.spatial;
        index.colliders.check()?;
        index.solids.check()?;
        index.shaped_solids.check()?;
        index.crowd.check()?;
        self.check_handles(index.colliders.items().map(|proxy| proxy.entity))?;
        self.check_handles(index.solids.items().map(|solid| solid.entity))?;

        // These go through the rows in the order in which the grids are filled.
        let rows = || self.tables.iter().flat_map(|table| (0..table.len()).map(move |row| (table, row)));
        let colliders = || {
            rows().filter_map(|(table, row)| Some((table, row, table.fields(&table.prefab.collider, row)?)))
        };
        let placed = |(table, row, collider): (&Table, _, Cow<Collider>)| {
            (table.entity(row), table.outline(&collider, row).bounds())
        };
        Invariant::IndexMatchesState.require(index.compounds.matches(&self.tables, self.state.now.time))?;
        if index.colliders_fresh {
            let indexed = index.colliders.items().map(|proxy| (proxy.entity, proxy.outline.bounds()));
            let on_a_layer = colliders().filter(|(table, row, collider)| {
                !collider.layers.is_empty() && table.is_upright(collider, *row)
            });
            Invariant::IndexMatchesState.require(indexed.eq(on_a_layer.map(placed)))?;
        }
        if index.solids_fresh {
            let indexed = index.solids.items().map(|solid| (solid.entity, solid.rect));
            let solids = colliders().filter(|(table, row, collider)| {
                table.is_enabled(&table.prefab.solid, *row) && table.is_upright(collider, *row)
            });
            Invariant::IndexMatchesState.require(indexed.eq(solids.map(placed)))?;
        }
        Ok(())
    }
}
