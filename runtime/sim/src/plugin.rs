//! How a game's own Rust code adds components, systems and hooks.

use serde::Serialize;
use serde::de::DeserializeOwned;
use tickloft_shared::draw::DrawList;
use tickloft_shared::game::ComponentType;
use tickloft_shared::schema::DescribedRecord;

use crate::entities::Entity;
use crate::game::LoadError;
use crate::level::{Config, Level};
use crate::line::{Line, Probe};
use crate::persist::{Misfit, Reader, Writer};
use crate::world::World;

/// A game's own Rust code. The studio and the player are each given the same list of these.
#[derive(Clone, Copy, Debug)]
pub struct Plugin {
    /// A pack names the plugins that it needs.
    pub name: &'static str,
    /// One [`ComponentType::plugin`] for each [`Behaviour`], so that the editor can show and bake it.
    pub components: &'static [ComponentType],
    pub install: fn(&mut Registry),
}

/// Where in each step a system runs: after the engine's own systems of that phase.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Phase {
    /// Input has been read, and nothing has moved.
    Input,
    /// Velocities are set, and not yet applied.
    Motion,
    /// Timers, lifetimes and spawners have run.
    Rules,
    /// Everything has moved, and contacts have done their damage.
    Physics,
    /// Last in the step, before spawns and deaths are applied.
    FixedUpdate,
}

/// Where in each displayed frame a hook runs. A hook can read the world and cannot change it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Hook {
    /// After the frame's steps.
    Update,
    /// After particles, springs and the camera, before the draw list is filled.
    LateUpdate,
    /// The draw list is full and not yet submitted, so a change to it shows.
    PreRender,
    /// The frame has been submitted.
    PostRender,
}

/// What a hook is given.
#[non_exhaustive]
pub struct Frame<'a, 'w> {
    pub world: &'a World<'w>,
    /// Game time since the last frame.
    pub seconds: f32,
    pub draw_list: &'a mut DrawList,
}

/// A component, declared with [`record!`](tickloft_shared::record), and what it does in each step.
pub trait Behaviour: DescribedRecord + DeserializeOwned + Send + 'static {
    /// What each entity remembers. It starts as its default, and is saved, restored and hashed.
    type State: Copy + Default + Serialize + DeserializeOwned + Send;
    const PHASE: Phase;

    fn step(&self, state: &mut Self::State, entity: Entity, world: &mut World);
}

type Bind = fn(&Level) -> Option<Box<dyn Bound>>;
type HookFn = Box<dyn FnMut(&mut Frame) + Send>;

#[derive(Clone, Copy)]
enum Entry {
    System(fn(&mut World)),
    Behaviour(&'static str, Bind),
}

/// What a plugin's `install` adds to. Within a phase or a hook, things run in the order of adding.
#[derive(Default)]
pub struct Registry {
    entries: Vec<(Phase, Entry)>,
    hooks: Vec<(Hook, HookFn)>,
}

impl Registry {
    /// Runs `B::step` for each entity that has the component.
    pub fn behaviour<B: Behaviour>(&mut self) {
        self.entries.push((B::PHASE, Entry::Behaviour(B::RECORD.name, Rows::<B>::bind)));
    }

    /// Runs once in each step. It is a plain function because all state belongs in the world.
    pub fn system(&mut self, phase: Phase, system: fn(&mut World)) {
        self.entries.push((phase, Entry::System(system)));
    }

    /// Runs once in each displayed frame.
    pub fn hook(&mut self, hook: Hook, run: impl FnMut(&mut Frame) + Send + 'static) {
        self.hooks.push((hook, Box::new(run)));
    }

    pub(crate) fn install(needed: &[String], offered: &[Plugin]) -> Result<Self, LoadError> {
        let mut registry = Self::default();
        for name in needed {
            let plugin = offered.iter().find(|plugin| plugin.name == name);
            (plugin.ok_or_else(|| LoadError::MissingPlugin(name.clone()))?.install)(&mut registry);
        }
        Ok(registry)
    }

    pub(crate) fn systems_for(&self, level: &Level) -> Result<Systems, LoadError> {
        let known = |name: &str| {
            self.entries.iter().any(|(_, entry)| matches!(entry, Entry::Behaviour(own, _) if *own == name))
        };
        let mut used = level.kinds.iter().flat_map(|kind| &kind.plugins);
        if let Some((_, unknown)) = used.find(|(_, component)| !known(&component.name)) {
            return Err(LoadError::PluginComponent(unknown.name.clone()));
        }
        let bind = |&(phase, entry): &(Phase, Entry)| match entry {
            Entry::System(system) => Ok((phase, Box::new(Plain(system)) as Box<dyn Bound>)),
            Entry::Behaviour(name, bind) => {
                Ok((phase, bind(level).ok_or(LoadError::PluginComponent(name.into()))?))
            }
        };
        self.entries.iter().map(bind).collect::<Result<_, _>>().map(Systems)
    }

    pub(crate) fn has_hook(&self, hook: Hook) -> bool {
        self.hooks.iter().any(|(own, _)| *own == hook)
    }

    pub(crate) fn run_hooks(
        &mut self,
        hook: Hook,
        world: &World,
        seconds: f32,
        draw_list: &mut DrawList,
        probe: &mut dyn Probe,
    ) {
        for (_, run) in self.hooks.iter_mut().filter(|(own, _)| *own == hook) {
            run(&mut Frame { world, seconds, draw_list });
            probe.end(Line::Hooks);
        }
    }
}

/// The plugins' systems, with their storage for one scene.
pub(crate) struct Systems(Vec<(Phase, Box<dyn Bound>)>);

impl Systems {
    /// False if the phase has none.
    pub fn run(&mut self, phase: Phase, world: &mut World) -> bool {
        let mut any = false;
        for (_, system) in self.0.iter_mut().filter(|(own, _)| *own == phase) {
            world.space.forget();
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

trait Bound: Send {
    fn run(&mut self, world: &mut World);

    fn save(&self, _: &World, _: &mut Writer) {}

    fn load(&mut self, _: &World, _: &mut Reader) -> Result<(), Misfit> {
        Ok(())
    }
}

struct Plain(fn(&mut World));

impl Bound for Plain {
    fn run(&mut self, world: &mut World) {
        self.0(world);
    }
}

/// A behaviour's fields and state in each pool that has it.
struct Rows<B: Behaviour>(Vec<PoolRows<B>>);

struct PoolRows<B: Behaviour> {
    pool: usize,
    fields: Config<B>,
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
    fn bind(level: &Level) -> Option<Box<dyn Bound>> {
        let mut pools = Vec::new();
        for kind in &level.kinds {
            let mut fields = Config::default();
            for (variant, component) in
                kind.plugins.iter().filter(|(_, component)| component.name == B::RECORD.name)
            {
                fields.add(*variant, component.decode::<B>().filter(|fields| level.pack.admits(fields))?);
            }
            if fields.exists() {
                pools.push(PoolRows {
                    pool: kind.pool,
                    fields,
                    states: vec![Default::default(); kind.budget.capacity as usize],
                });
            }
        }
        Some(Box::new(Self(pools)))
    }
}

impl<B: Behaviour> Bound for Rows<B> {
    fn run(&mut self, world: &mut World) {
        for rows in &mut self.0 {
            for row in 0..world.tables[rows.pool].len() {
                let table = &world.tables[rows.pool];
                let (entity, Some(fields)) = (table.entity(row), rows.fields.get(table.variant(row))) else {
                    continue;
                };
                let mut state = rows.state(entity);
                fields.step(&mut state, entity, world);
                rows.set_state(entity, state);
            }
        }
    }

    fn save(&self, world: &World, out: &mut Writer) {
        for rows in &self.0 {
            let table = &world.tables[rows.pool];
            (0..table.len()).for_each(|row| out.put(&rows.state(table.entity(row))));
        }
    }

    fn load(&mut self, world: &World, input: &mut Reader) -> Result<(), Misfit> {
        for rows in &mut self.0 {
            let table = &world.tables[rows.pool];
            for row in 0..table.len() {
                rows.set_state(table.entity(row), input.take()?);
            }
        }
        Ok(())
    }
}
