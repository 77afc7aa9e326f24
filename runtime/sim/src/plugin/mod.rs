//! How a game's own Rust code adds components, systems and hooks.

mod bodies;
mod systems;
mod world;

use serde::Serialize;
use serde::de::DeserializeOwned;
pub(crate) use systems::PluginSystems;
use systems::{Bound, Plain, Rows};
use tickloft_shared::draw::DrawList;
use tickloft_shared::game::ComponentType;
use tickloft_shared::schema::DescribedRecord;

use crate::core::entity::Entity;
use crate::core::probe::{Line, Probe};
use crate::error::LoadError;
use crate::scene::World;
use crate::scene::level::Level;

/// A game's own Rust code. The studio and the player are each given the same list of these.
#[derive(Clone, Copy, Debug)]
pub struct Plugin {
    #[doc(hidden)]
    pub name: &'static str,
    #[doc(hidden)]
    pub components: &'static [ComponentType],
    install: fn(&mut Registry),
}

impl Plugin {
    /// A pack asks for the plugin by its `name`. `components` has one [`ComponentType::plugin`] for each
    /// [`Behaviour`], so that the editor can show and bake it. `install` runs as a game starts.
    pub const fn new(
        name: &'static str,
        components: &'static [ComponentType],
        install: fn(&mut Registry),
    ) -> Self {
        Self { name, components, install }
    }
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
    /// As the frame's last step left it.
    pub world: &'a World<'w>,
    /// Game time since the last frame.
    pub seconds: f32,
    /// A change to it shows only if it is made in [`Hook::PreRender`].
    pub draw_list: &'a mut DrawList,
}

/// A component, declared with [`record!`](tickloft_shared::record), and what it does in each step.
pub trait Behaviour: DescribedRecord + DeserializeOwned + Send + 'static {
    /// What each entity remembers. It starts as its default, and is saved, restored and hashed.
    type State: Copy + Default + Serialize + DeserializeOwned + Send;
    /// Where in the step it runs.
    const PHASE: Phase;

    /// Runs for each entity that has the component enabled, unless the world is paused. `self` has what scripts and
    /// rules have written for that entity.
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
        let mut registry = Self { entries: Vec::new(), hooks: Vec::new() };
        for name in needed {
            let plugin = offered.iter().find(|plugin| plugin.name == name);
            (plugin.ok_or_else(|| LoadError::MissingPlugin(name.clone()))?.install)(&mut registry);
        }
        Ok(registry)
    }

    pub(crate) fn systems_for(&self, level: &Level) -> Result<PluginSystems, LoadError> {
        let known = |name: &str| {
            self.entries.iter().any(|(_, entry)| matches!(entry, Entry::Behaviour(own, _) if *own == name))
        };
        let mut used = level.prefabs.iter().flat_map(|prefab| &prefab.plugins);
        if let Some(unknown) = used.find(|component| !known(&component.name)) {
            return Err(LoadError::PluginComponent(unknown.name.clone()));
        }
        let bind = |&(phase, entry): &(Phase, Entry)| match entry {
            Entry::System(system) => Ok((phase, Box::new(Plain(system)) as Box<dyn Bound>)),
            Entry::Behaviour(name, bind) => {
                Ok((phase, bind(level).ok_or(LoadError::PluginComponent(name.into()))?))
            }
        };
        self.entries.iter().map(bind).collect::<Result<_, _>>().map(PluginSystems)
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
