//! Plays recordings, and gives bots and tools what they need to steer a game and to look at it.

mod expectations;
mod places;
mod playback;
mod virtual_input;

use glam::Vec2;
pub use playback::{Move, Playback};
use tickloft_shared::game::TileShape;
use tickloft_shared::ids::{SceneId, ValueId};
use tickloft_shared::pack::Pack;
use tickloft_shared::replay::{Start, TickInput};

use crate::core::entity::{Entity, EntityRow};
use crate::game::{Game, Options};
use crate::scene::effects::Effects;
use crate::scene::trace::Tracer;
use crate::step::step;

/// A live entity, as of the last step.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sighting {
    pub entity: Entity,
    pub position: Vec2,
    /// In pixels a second. Zero for an entity with no component that gives it one.
    pub velocity: Vec2,
    pub health: Option<f32>,
}

impl Options {
    /// To begin as a recording did. A scene that the pack lacks gives way to the project's start.
    pub fn starting_as(self, start: &Start, pack: &Pack) -> Self {
        let scene = start.scene.as_ref().and_then(|name| pack.scene_named(name));
        let (saved, language) = (start.saved(pack), start.language.clone());
        Self { scene, seed: start.seed, saved, date: start.date, away: start.away, language, ..self }
    }
}

impl Game {
    /// The next step takes this in place of what the devices say. Input that no device could give is ignored.
    pub fn feed(&mut self, input: TickInput) {
        if input.is_sound() {
            (self.input.fed, self.input.language) = (Some(input), input.language);
        }
    }

    /// Runs one step and draws nothing, which is several times faster. As ever, none runs while a scene is pending.
    pub fn skip(&mut self, input: TickInput) {
        self.skip_traced(input, None);
    }

    pub(crate) fn skip_traced(&mut self, input: TickInput, tracer: Option<&mut dyn Tracer>) {
        if self.pending_scene().is_none() && input.is_sound() {
            self.stage.effects.requests.begin_frame();
            self.stage.with_world(|world, parts| {
                world.tracer = tracer.map(|tracer| tracer as &mut dyn Tracer);
                step(world, input, parts.plugins, &mut ());
                let seconds = world.level.dt;
                crate::present::end_sounds(world, seconds);
            });
        }
    }

    /// As [`Self::skip`], for one of the steps that are due. The next frame runs one fewer.
    pub fn step_ahead(&mut self, input: TickInput) {
        self.skip(input);
        self.clock.spend_step();
    }

    /// How a new run would begin, to go on from here in `scene`: with these random numbers and lasting values.
    pub fn onward(&self, scene: SceneId) -> Start {
        let pack = self.pack();
        let values = (0..pack.settings().values.len() as u16).map(ValueId);
        let values: Vec<_> = values
            .map(|value| (value, self.lasting_value(value).iter().copied().map(Some).collect()))
            .collect();
        let mut start = Start::new(
            pack,
            self.stage.state.run.rng.0,
            Some(pack.scenes[scene.index()].name.clone()),
            &values,
        );
        start.date = self.date();
        start.language = pack.art.ui.languages.get(usize::from(self.input.language)).cloned();
        start
    }

    /// Forgets particles, floating text and sounds. After [`Self::skip`], they have piled up without ageing.
    pub fn clear_effects(&mut self) {
        self.stage.effects = Effects::new(&self.stage.level, self.quality());
    }

    /// The live entities that have this tag or are of this prefab, oldest first.
    pub fn entities(&mut self, name: &str) -> Vec<Sighting> {
        let mut all: Vec<_> = self.inspect(|world| {
            let see = |at: EntityRow| {
                let entity = world.entity(at);
                let velocity = world.velocity(entity).unwrap_or_default();
                Sighting { entity, position: world.place(at), velocity, health: world.health(entity) }
            };
            world.called(name).map(see).collect()
        });
        all.sort_unstable_by_key(|sighting| sighting.entity);
        all
    }

    /// The names of the HUDs and menus that are open, from the bottom to the top.
    pub fn open_screens(&self) -> impl Iterator<Item = &str> {
        let open = self.stage.state.menus.stack.iter().filter(|shown| !shown.closing);
        open.map(|shown| self.stage.level.screen(shown.tree).name.as_str())
    }

    /// The shape of the tile under a point, in the first solid tile map that has one there.
    pub fn tile_at(&self, point: Vec2) -> TileShape {
        let (level, terrain) = (&self.stage.level, &self.stage.state.terrain);
        let maps = level.scene.tile_maps.iter().enumerate().filter(|(_, map)| map.solid);
        let mut shapes = maps.filter_map(|(at, map)| {
            let tile = terrain.cell(at, terrain.cell_at(at, point)?).tile()?;
            Some(level.pack.art.tile_sets[map.tile_set.index()].tiles[tile].shape.clone())
        });
        shapes.find(|shape| *shape != TileShape::Empty).unwrap_or(TileShape::Empty)
    }
}
