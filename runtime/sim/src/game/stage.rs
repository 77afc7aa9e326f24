//! One loaded scene: everything that is made at a load and dropped at the next.

use std::sync::Arc;

use tickloft_shared::game::Quality;
use tickloft_shared::ids::SceneId;
use tickloft_shared::pack::{FieldSpec, Pack};

use crate::core::entity::Entity;
use crate::error::LoadError;
use crate::plugin::{PluginSystems, Registry};
use crate::present::DrawBuilder;
use crate::scene::effects::Effects;
use crate::scene::entities::EntityStore;
use crate::scene::level::Level;
use crate::scene::state::{RunState, State};
use crate::scene::trace::Tracer;
use crate::scene::{Console, FrameCounts, Memory, SpatialIndex, World};
use crate::step;

pub(crate) struct Stage {
    pub level: Level,
    pub state: State,
    pub effects: Effects,
    pub draw_builder: DrawBuilder,
    /// The handle of each of the scene's placed entities.
    pub placed: Vec<Entity>,
    /// The fields that pools have been made to store since the load, for tweaks, in that order.
    pub tuned: Vec<(usize, FieldSpec)>,
    pub console: Console,
    memory: Memory,
    pub store: EntityStore,
    pub spatial: SpatialIndex,
    plugins: PluginSystems,
}

/// The parts of a stage that a frame uses and that the `World` does not borrow.
pub(crate) struct FrameParts<'a> {
    pub plugins: &'a mut PluginSystems,
    pub draw_builder: &'a mut DrawBuilder,
}

impl Stage {
    /// `make_room` is called once nothing can fail any more, and before the pools are made. The stage is empty
    /// until [`Self::begin`].
    pub fn load(
        pack: &Arc<Pack>,
        scene: SceneId,
        registry: &Registry,
        run: RunState,
        values: &[f64],
        quality: Quality,
        make_room: impl FnOnce(),
    ) -> Result<Self, LoadError> {
        if scene.index() >= pack.scenes.len() {
            return Err(LoadError::NoSuchScene(scene));
        }
        let level = Level::new(&pack.for_scene(scene).map_err(LoadError::Pack)?, scene);
        let mut state = State::new(&level, run, values);
        state.take_language_choice(&level);
        if let Some(failure) = state.text.failure.take() {
            return Err(LoadError::Pack(failure));
        }
        let plugins = registry.systems_for(&level)?;
        make_room();
        let effects = Effects::new(&level, quality);
        Ok(Self {
            plugins,
            spatial: SpatialIndex::new(&level, &state.terrain),
            state,
            draw_builder: DrawBuilder::new(&level, &effects),
            effects,
            placed: Vec::new(),
            tuned: Vec::new(),
            console: Console::new(&level),
            memory: Memory::new(&level),
            store: EntityStore::new(&level.prefabs),

            level,
        })
    }

    /// Places the scene's entities, and runs what waits for their start.
    pub fn begin(mut self, tracer: Option<&mut dyn Tracer>) -> Self {
        self.placed = self.with_world(|world, _| {
            world.tracer = tracer.map(|tracer| tracer as &mut dyn Tracer);
            step::begin_scene(world)
        });
        self
    }

    /// Frees its entities and its sprites, which are most of it, so that the next scene can take their place. It can
    /// then only be dropped.
    pub fn free_pools(&mut self) {
        self.store = EntityStore::new(&[]);
        self.draw_builder.list.instances = Vec::new();
    }

    /// Borrows the scene as a [`World`].
    pub fn with_world<'w, R>(&'w mut self, work: impl FnOnce(&mut World<'w>, FrameParts) -> R) -> R {
        let Self {
            level,
            state,
            effects,
            draw_builder,
            console,
            memory,
            store,
            spatial,
            plugins,
            placed: _,
            tuned: _,
        } = self;
        let level = &*level;
        store.lend(&level.prefabs, |tables| {
            let counts = FrameCounts::default();
            let mut world = World {
                level,
                tables: std::mem::take(tables),
                state,
                spatial,
                effects,
                memory,
                console,
                counts,
                tracer: None,
            };
            let result = work(&mut world, FrameParts { plugins, draw_builder });
            *tables = world.tables;
            result
        })
    }
}
