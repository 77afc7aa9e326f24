//! The plugins' systems as one scene runs them, and the state that their behaviours keep for each entity.

use tickloft_shared::game::PluginComponent;

use super::{Behaviour, Phase};
use crate::core::entity::Entity;
use crate::core::persist::{Misfit, Reader, Writer};
use crate::core::probe::Line;
use crate::scene::World;
use crate::scene::level::{Config, Level};
use crate::scene::trace::Point;

pub(crate) struct PluginSystems(pub(super) Vec<(Phase, Box<dyn Bound>)>);

impl PluginSystems {
    /// False if the phase has none.
    pub fn run(&mut self, phase: Phase, world: &mut World) -> bool {
        let mut any = false;
        for (_, system) in self.0.iter_mut().filter(|(own, _)| *own == phase) {
            world.trace(Point::System(Line::Plugins));
            world.spatial.invalidate();
            system.run(world);
            any = true;
        }
        any
    }

    pub fn save(&self, world: &World, out: &mut Writer) {
        self.0.iter().for_each(|(_, system)| system.save(world, out));
    }

    pub fn load(&mut self, world: &World, input: &mut Reader) -> Result<(), Misfit> {
        self.0.iter_mut().try_for_each(|(_, system)| system.load(world, input))
    }
}

pub(super) trait Bound: Send {
    fn run(&mut self, world: &mut World);

    fn save(&self, _: &World, _: &mut Writer) {}

    fn load(&mut self, _: &World, _: &mut Reader) -> Result<(), Misfit> {
        Ok(())
    }
}

pub(super) struct Plain(pub fn(&mut World));

impl Bound for Plain {
    fn run(&mut self, world: &mut World) {
        self.0(world);
    }
}

/// A behaviour's fields and state in each pool that has it.
pub(super) struct Rows<B: Behaviour>(Vec<PoolRows<B>>);

struct PoolRows<B: Behaviour> {
    pool: usize,
    fields: Config<B>,
    /// If fields are written: one more of each version, with its lists, to put an entity's own words in.
    copies: Vec<B>,
    /// By slot, with the entity that it belongs to. Any other entity in the slot has the default.
    states: Vec<(Entity, B::State)>,
}

impl<B: Behaviour> PoolRows<B> {
    fn state(&self, entity: Entity) -> B::State {
        let (owner, state) = self.states[entity.key().slot as usize];
        if owner == entity { state } else { B::State::default() }
    }

    fn set_state(&mut self, entity: Entity, state: B::State) {
        self.states[entity.key().slot as usize] = (entity, state);
    }
}

impl<B: Behaviour> Rows<B> {
    pub fn bind(level: &Level) -> Option<Box<dyn Bound>> {
        let mut pools = Vec::new();
        for prefab in &level.prefabs {
            let Some(plugin) = prefab.plugins.iter().find(|plugin| plugin.name == B::RECORD.name) else {
                continue;
            };
            let decode = |component: &PluginComponent| {
                component.decode::<B>().filter(|fields| level.pack.admits(fields))
            };
            let copies = plugin.config.versions().iter().filter(|_| plugin.config.is_written());
            pools.push(PoolRows {
                pool: prefab.pool,
                fields: plugin.config.try_map(decode)?,
                copies: copies.map(decode).collect::<Option<_>>()?,
                states: vec![Default::default(); prefab.budget.capacity as usize],
            });
        }
        Some(Box::new(Self(pools)))
    }
}

impl<B: Behaviour> Bound for Rows<B> {
    fn run(&mut self, world: &mut World) {
        for rows in &mut self.0 {
            for row in 0..world.tables[rows.pool].len() {
                let table = &world.tables[rows.pool];
                let (entity, variant) = (table.entity(row), table.variant(row));
                let Some(mut fields) =
                    rows.fields.get(variant).filter(|_| table.is_enabled(&rows.fields, row))
                else {
                    continue;
                };
                let mut state = rows.state(entity);
                if let Some(own) = rows.copies.get_mut(rows.fields.version(variant)) {
                    table.fill(&rows.fields, row, fields, own);
                    fields = own;
                }
                fields.step(&mut state, entity, world);
                rows.set_state(entity, state);
            }
        }
    }

    fn save(&self, world: &World, out: &mut Writer) {
        for rows in &self.0 {
            let table = &world.tables[rows.pool];
            for row in 0..table.len() {
                out.item(rows.pool).item(row).rows(B::RECORD.name, &[rows.state(table.entity(row))]);
            }
        }
    }

    fn load(&mut self, world: &World, input: &mut Reader) -> Result<(), Misfit> {
        for rows in &mut self.0 {
            let table = &world.tables[rows.pool];
            for row in 0..table.len() {
                let mut state = [B::State::default()];
                input.fill(&mut state)?;
                rows.set_state(table.entity(row), state[0]);
            }
        }
        Ok(())
    }
}
