//! The state that belongs to no entity.

mod ambient;
mod camera;
mod clocks;
mod editing;
mod items;
mod keyed_widgets;
mod language;
mod layout;
mod menus;
mod pointers;
mod post;
mod timelines;

pub(crate) use ambient::{AmbientChange, light_of};
use camera::CameraState;
pub(crate) use camera::Zooming;
use clocks::Clocks;
pub(crate) use editing::{Editing, FieldLine};
use glam::Vec2;
pub(crate) use items::{ActiveTween, Contact, Modifier, SpawnCommand};
pub(crate) use keyed_widgets::KeyedWidgets;
pub(crate) use language::{
    choose_language, choose_language_number, current_language, follow_language, is_in_language,
};
pub(crate) use layout::{LayoutBox, LayoutKey, ScreenLayout};
pub(crate) use menus::{DraggedWidget, Menus, OpenScreen, PointerCapture};
use pointers::Pointers;
pub(crate) use pointers::{Carry, LastTap, Pinch, Pointer, Return, Stroke};
pub(crate) use post::Grade;
use post::PostState;
use serde::{Deserialize, Serialize};
use tickloft_shared::bytecode::RANDOM_STREAMS;
use tickloft_shared::game::{EnginePool, Scope, ValueSpec};
use tickloft_shared::ids::{SceneId, ValueId};
use tickloft_shared::replay::TickInput;
pub(crate) use timelines::{Binding, Playback, Span};

use crate::collision::Terrain;
use crate::core::math::Rng;
use crate::core::persist::{Misfit, Persist, Reader, Writer};
use crate::core::pool::{Pool, Queue};
use crate::scene::events::Event;
use crate::scene::level::Level;
use crate::scene::physics::Physics;
use crate::scene::text::Typesetter;

/// The part that outlives a scene.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct RunState {
    /// Steps since the game began.
    pub tick: u64,
    pub rng: Rng,
    /// The streams after the game's own. One that has not been used is `None`.
    pub streams: [Option<Rng>; RANDOM_STREAMS],
    /// What unused streams start from. It is in snapshots, and reaches the hash only through those.
    #[serde(skip)]
    pub seed: u64,
    pub input: TickInput,
    /// The actions that were held a step earlier.
    pub held_before: u64,
    /// The language that was chosen in play, from 1, or 0 for the device's.
    pub language: u16,
    /// Seconds for which the game was last closed or in the background.
    pub away: u32,
    /// How many sounds scripts have started to hold, which is the handle of the last.
    pub held_sounds: u32,
}

impl RunState {
    /// Stream 0 is the game's own. `stream` is at most [`RANDOM_STREAMS`].
    #[inline]
    pub fn stream(&mut self, stream: usize) -> &mut Rng {
        match stream.checked_sub(1) {
            None => &mut self.rng,
            Some(index) => self.streams[index].get_or_insert_with(|| Rng::seeded(self.seed, stream as u64)),
        }
    }
}

/// The part that starts anew with each scene and has a fixed size.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct SceneState {
    /// Steps since the scene began, paused or not.
    pub steps: u32,
    /// Steps in which the world was not paused. Lifetimes, timers and cooldowns count in these.
    pub time: u32,
    /// By a rule. A menu can pause the world too.
    pub paused: bool,
    pub time_scale: f32,
    /// Of the last entity that spawned.
    pub serial: u32,
    pub next_scene: Option<SceneId>,
    pub camera: CameraState,
    pub clocks: Clocks,
    #[serde(rename = "mood")]
    pub post: PostState,
    /// In place of the scene's, once a script or a rule has changed it.
    pub gravity: Option<Vec2>,
    /// In place of the scene's and the day's, likewise.
    pub ambient: Option<AmbientChange>,
}

pub(crate) struct State {
    pub run: RunState,
    pub now: SceneState,
    /// By [`Level::slot`]. An instance value's place holds its start.
    pub values: Vec<f64>,
    /// What the value of the kind `Language` was last set to. It is saved in that value's place.
    pub chosen_language: f64,
    /// For each of the scene's rules, the step from which it may fire again.
    pub cooldowns: Vec<f64>,
    pub events: Queue<Event>,
    pub commands: Queue<SpawnCommand>,
    /// This step's, in the order of the entities that made them.
    pub contacts: Queue<Contact>,
    pub tweens: Pool<ActiveTween>,
    pub timelines: timelines::Playbacks,
    pub modifiers: Pool<Modifier>,
    pub menus: Menus,
    pub pointers: Pointers,
    pub terrain: Terrain,
    pub physics: Option<Box<Physics>>,
    /// It follows the language, and is not saved.
    pub text: Typesetter,
}

impl State {
    /// `carried` holds the values as the scene before left them, or as the game starts.
    pub fn new(level: &Level, run: RunState, carried: &[f64]) -> Self {
        let is_launch = run.input.restarted.is_some();
        let items = level
            .project()
            .values
            .iter()
            .flat_map(|spec| (0..spec.count as usize).map(move |item| (spec, item)));
        let values = items.enumerate().map(|(slot, (spec, item))| match carried.get(slot) {
            Some(&value) if spec.scope == Scope::Save || spec.scope == Scope::Run && !is_launch => value,
            _ => spec.fitted(spec.start_of(item)),
        });
        let mut values: Vec<_> = values.collect();
        for own in &level.settings().values {
            let spec = &level.project().values[own.value.index()];
            if own.item <= spec.count && spec.scope == Scope::Scene {
                values[level.slot(own.value, own.item as usize - 1)] = spec.fitted(own.start());
            }
        }
        let menus = Menus::new(level);
        let budget = |pool| level.scene.budget(pool);
        Self {
            run,
            now: SceneState {
                steps: 0,
                time: 0,
                paused: menus.pauses(level),
                time_scale: 1.0,
                serial: 0,
                next_scene: None,
                camera: CameraState::new(level),
                clocks: Clocks::new(level),
                post: PostState::new(level),
                gravity: None,
                ambient: None,
            },
            values,
            chosen_language: 0.0,
            cooldowns: vec![0.0; level.settings().rules.len()],
            events: Queue::new(budget(EnginePool::Events)),
            commands: Queue::new(budget(EnginePool::Commands)),
            contacts: Queue::new(budget(EnginePool::Contacts)),
            tweens: Pool::new(budget(EnginePool::Tweens)),
            timelines: timelines::Playbacks::new(level),
            modifiers: Pool::new(budget(EnginePool::Modifiers)),
            menus,
            pointers: Pointers::default(),
            terrain: Terrain::new(&level.pack, &level.scene, level.edits_tiles()),
            physics: Physics::new(level),
            text: Typesetter::new(),
        }
    }

    /// Whether a rule or a menu has paused the world.
    pub fn paused(&self) -> bool {
        self.now.paused || self.menus.pausing
    }

    /// Whether the world stands still: it is paused, or its time scale is 0.
    pub fn stopped(&self) -> bool {
        self.paused() || self.now.time_scale == 0.0
    }

    /// The scene that a rule has asked for. Every scene runs at least one step, so that scenes which lead
    /// to each other at once cannot keep a player loading for ever.
    pub fn pending_scene(&self) -> Option<SceneId> {
        self.now.next_scene.filter(|_| self.now.steps > 0)
    }
}

// Both name every field, so that the compiler points at one that is added and not saved.
impl Persist for State {
    fn save(&self, out: &mut Writer) {
        let Self {
            run,
            now,
            values,
            chosen_language: _,
            cooldowns,
            events,
            commands,
            contacts,
            tweens,
            timelines,
            modifiers,
            menus,
            pointers,
            terrain,
            physics,
            text: _,
        } = self;
        out.put("run", run);
        out.put("now", now);
        out.put("pointers", pointers);
        if let Writer::Snapshot(_) = out {
            out.put("seed", &run.seed);
        }
        out.rows("values", values);
        out.rows("rests", cooldowns);
        events.save(&mut out.section("events"));
        commands.save(&mut out.section("commands"));
        contacts.save(&mut out.section("contacts"));
        tweens.save(&mut out.section("tweens"));
        modifiers.save(&mut out.section("modifiers"));
        menus.save(&mut out.section("menus"));
        timelines.save(&mut out.section("timelines"));
        terrain.save(&mut out.section("terrain"));
        physics.iter().for_each(|physics| physics.save(&mut out.section("physics")));
    }

    fn load(&mut self, input: &mut Reader) -> Result<(), Misfit> {
        let Self {
            run,
            now,
            values,
            chosen_language: _,
            cooldowns,
            events,
            commands,
            contacts,
            tweens,
            timelines,
            modifiers,
            menus,
            pointers,
            terrain,
            physics,
            text: _,
        } = self;
        (*run, *now, *pointers) = input.take()?;
        run.seed = input.take()?;
        input.fill(values)?;
        input.fill(cooldowns)?;
        let parts: [&mut dyn Persist; _] =
            [events, commands, contacts, tweens, modifiers, menus, timelines, terrain];
        parts.into_iter().try_for_each(|part| part.load(input))?;
        physics.iter_mut().try_for_each(|physics| physics.load(input))
    }
}

/// The table as a game starts: each value's start, or what a save holds for it.
pub(crate) fn starting_values(specs: &[ValueSpec], saved: &[(ValueId, Vec<Option<f64>>)]) -> Vec<f64> {
    let mut table = Vec::new();
    for (index, spec) in specs.iter().enumerate() {
        let held = saved
            .iter()
            .rfind(|(value, _)| value.index() == index && matches!(spec.scope, Scope::Run | Scope::Save));
        table.extend((0..spec.count as usize).map(|item| {
            let held = held.and_then(|(_, numbers)| *numbers.get(item)?).filter(|number| number.is_finite());
            spec.fitted(held.unwrap_or(spec.start_of(item)))
        }));
    }
    table
}
