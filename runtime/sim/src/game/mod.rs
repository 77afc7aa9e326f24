//! A running game, as a player drives it: input in, a frame at a time, a draw list out.

mod bodies;
mod clock;
mod collisions;
mod editing;
mod loading;
mod output;
mod pools;
mod snapshot;
mod stage;
#[cfg(all(test, debug_assertions))]
mod tests;
mod timelines;
mod tools;
mod tweaks;
mod typing;
mod watch;
mod widgets;

use std::sync::Arc;

pub use bodies::{BodyOverlay, ShownBody, ShownContact, ShownJoint};
use clock::{Clock, DueSteps};
pub use collisions::Collision;
pub use editing::route;
use stage::Stage;
use tickloft_shared::bytecode::On;
use tickloft_shared::draw::DrawList;
use tickloft_shared::game::{Button, Quality};
use tickloft_shared::ids::{PageId, SceneId, ValueId};
use tickloft_shared::pack::{FieldSpec, Pack};
use tickloft_shared::replay::{Date, TickInput};
pub use timelines::Silhouette;
pub use tools::Placed;
pub use tweaks::{Control, Dial};
pub use typing::ActiveField;
pub use watch::Watched;
pub use widgets::ShownWidget;

use crate::core::invariant::Violation;
use crate::core::math::Rng;
use crate::core::persist::{HashPath, Reader, Writer};
use crate::core::probe::{Line, Probe};
use crate::error::LoadError;
use crate::input::{Input, InputEvent, Screen, WallClock};
use crate::plugin::{Hook, Plugin, Registry};
use crate::scene::FrameCounts;
use crate::scene::state::{RunState, starting_values};
use crate::scene::trace::Tracer;
use crate::step::step;
use crate::{present, ui};

/// How to start a game.
#[derive(Clone, Default)]
pub struct Options {
    /// In place of the project's start scene.
    pub scene: Option<SceneId>,
    pub seed: u64,
    /// Those that the pack names are installed; the rest are left alone.
    pub plugins: Vec<Plugin>,
    /// What a save holds, or values of scope `Run`. It is input, as the seed is. A number that is missing keeps
    /// its value's start.
    pub saved: Vec<(ValueId, Vec<Option<f64>>)>,
    /// What the clock says at the start. With none, [`Date::USUAL`].
    pub date: Option<Date>,
    /// Seconds since the game was last closed.
    pub away: u32,
    /// The device's language, such as `pt-BR` or `de_DE.UTF-8`. With none, or one that the game lacks, its first.
    pub language: Option<String>,
}

/// The whole state after some step. It fits any game of the same pack whose budgets hold it.
#[derive(Clone, Debug)]
pub struct Snapshot {
    pack: std::sync::Weak<Pack>,
    scene: SceneId,
    shape: u64,
    /// As [`Stage::tuned`], which lays out its bytes.
    tuned: Vec<(usize, FieldSpec)>,
    bytes: Vec<u8>,
}

impl Snapshot {
    /// The memory that it takes.
    pub fn bytes(&self) -> usize {
        self.bytes.capacity()
    }
}

/// Nothing here allocates except `new`, `load_scene`, `snapshot`, `restore` and the methods for tools.
pub struct Game {
    pack: Arc<Pack>,
    pub(crate) stage: Stage,
    pub(crate) clock: Clock,
    pub(crate) input: Input,
    registry: Registry,
    /// Game time in the last frame, for hooks.
    seconds: f32,
    /// The tier that the project's `quality_value` last stood for.
    chosen_quality: Option<Quality>,
}

impl Game {
    /// Loads the first scene of a validated pack.
    pub fn new(pack: Arc<Pack>, options: Options) -> Result<Self, LoadError> {
        Self::traced(pack, options, None)
    }

    pub(crate) fn traced(
        pack: Arc<Pack>,
        options: Options,
        tracer: Option<&mut dyn Tracer>,
    ) -> Result<Self, LoadError> {
        let settings = pack.settings();
        let registry = Registry::install(&pack.header.plugins, &options.plugins)?;
        let scene = options.scene.unwrap_or(settings.start);
        let (date, asks_date) = (options.date.unwrap_or(Date::USUAL), pack.asks_date());
        let language = options.language.and_then(|tag| pack.art.ui.language_for(&tag)).unwrap_or(0) as u16;
        let run = RunState {
            tick: 0,
            rng: Rng(options.seed),
            input: TickInput {
                date: if asks_date { date } else { Date::default() },
                language,
                ..TickInput::idle(settings.view)
            },
            away: if asks_date { options.away } else { 0 },
            streams: Default::default(),
            seed: options.seed,
            held_before: 0,
            held_sounds: 0,
            language: 0,
        };
        let values = starting_values(&settings.values, &options.saved);
        let stage =
            Stage::load(&pack, scene, &registry, run, &values, settings.quality, || ())?.begin(tracer);
        let mut input = Input::new(&stage.level);
        (input.clock, input.language) = (WallClock::new(date, true), language);
        let clock = Clock::new(settings.tick_rate);
        let mut game = Self { pack, stage, clock, input, registry, seconds: 0.0, chosen_quality: None };
        game.follow_quality_value();
        Ok(game)
    }

    pub fn pack(&self) -> &Arc<Pack> {
        &self.pack
    }

    pub fn scene(&self) -> SceneId {
        self.stage.level.id
    }

    /// Steps since the game began, over all scenes.
    pub fn tick(&self) -> u64 {
        self.stage.state.run.tick
    }

    /// The date as of the last step, in a game that asks it.
    pub fn date(&self) -> Option<Date> {
        self.stage.level.asks_date.then_some(self.stage.state.run.input.date)
    }

    /// A shared value's numbers: at least one.
    pub fn value(&self, value: ValueId) -> &[f64] {
        let (level, count) = (&self.stage.level, self.pack().settings().values[value.index()].count);
        &self.stage.state.values[level.slot(value, 0)..][..count as usize]
    }

    /// As [`Self::value`], for a save: a language is 0 while it follows the device.
    pub fn lasting_value(&self, value: ValueId) -> &[f64] {
        self.stage.state.lasting_value(&self.stage.level, value)
    }

    /// Until this is called, the screen is the size of the project's view.
    pub fn set_screen(&mut self, screen: Screen) {
        self.input.set_screen(&self.stage.level, screen);
    }

    /// Takes an event, to be read by the next step. A tap shorter than a step is not lost.
    pub fn input(&mut self, event: InputEvent) {
        self.input.take(&self.stage.level, &mut self.stage.state, event);
    }

    /// Runs the steps that `seconds` of real time owe, and fills the draw list. With 0, it only draws.
    pub fn frame(&mut self, seconds: f64, probe: &mut dyn Probe) -> FrameCounts {
        if self.clock.paused {
            self.input.forget_taps();
        }
        let due = self.clock.advance(seconds, self.step_rate_scale());
        self.run(due, probe)
    }

    /// How many steps [`Self::frame`] would run for `seconds`.
    pub fn steps_due(&self, seconds: f64) -> u32 {
        self.clock.clone().advance(seconds, self.step_rate_scale()).steps
    }

    /// A menu that pauses ignores the time scale, or slow motion would slow the menu. At a scale of 0 the world
    /// stands still within each step, and the steps go on, so that something can start it again.
    fn step_rate_scale(&self) -> f32 {
        let Stage { level, state, .. } = &self.stage;
        let scale = state.now.time_scale;
        if state.menus.pauses(level) || scale == 0.0 { 1.0 } else { scale }
    }

    /// Runs exactly one step, also while paused, and draws its outcome with no blending.
    pub fn step_frame(&mut self, probe: &mut dyn Probe) -> FrameCounts {
        let due = self.clock.single();
        self.run(due, probe)
    }

    fn run(&mut self, due: DueSteps, probe: &mut dyn Probe) -> FrameCounts {
        self.follow_quality_value();
        let Self { stage, clock, input, registry, .. } = self;
        stage.effects.requests.begin_frame();
        self.seconds = due.seconds;
        stage.with_world(|world, parts| {
            probe.end(Line::Borrow);
            for left in (1..=due.steps).rev() {
                if world.state.pending_scene().is_some() {
                    break;
                }
                let heard = input.read(world.level, &world.state.menus, left);
                probe.heard(&heard);
                step(world, heard, parts.plugins, probe);
                world.counts.steps += 1;
            }
            registry.run_hooks(Hook::Update, world, due.seconds, &mut parts.draw_builder.list, probe);
            present::advance(world, due.seconds, clock.blend, input.layout(), probe);
            registry.run_hooks(Hook::LateUpdate, world, due.seconds, &mut parts.draw_builder.list, probe);
            ui::refresh(world.level, world.state, input.layout().safe, input.language);
            input.follow_keyboard(world.level, &world.state.menus, due.seconds);
            probe.end(Line::Layout);
            // These hooks are shown the whole list.
            let whole = registry.has_hook(Hook::PreRender) || registry.has_hook(Hook::PostRender);
            parts.draw_builder.draw_frame(world, clock.blend, input, whole, probe);
            present::end_sounds(world, due.seconds);
            world.counts
        })
    }

    /// The length of a step.
    pub fn step_seconds(&self) -> f64 {
        self.clock.step
    }

    pub fn draw_list(&self) -> &DrawList {
        &self.stage.draw_builder.list
    }

    /// The pages that a renderer must have loaded, to draw this scene.
    pub fn pages(&self) -> Vec<PageId> {
        [&self.stage.level.scene.pages[..], &self.draw_list().effects.uses.pages].concat()
    }

    /// For a player that draws over the game. The next frame empties it.
    pub fn draw_list_mut(&mut self) -> &mut DrawList {
        &mut self.stage.draw_builder.list
    }

    /// Whether one of this scene's scripts has an `on suspend`, for which a player runs a step before it saves.
    pub fn hears_suspend(&self) -> bool {
        self.stage.level.handlers().any(|handler| handler.on == On::Suspend)
    }

    /// Whether Back would do anything now. If not, a phone keeps it, and leaves the game.
    pub fn hears_back(&self) -> bool {
        let (level, menus) = (&self.stage.level, &self.stage.state.menus);
        match menus.top_menu(level).map(|top| &menus.stack[top]) {
            _ if menus.editing.is_some() => true,
            Some(menu) => menu.since.is_some() || level.screen(menu.tree).settings.back.is_some(),
            None => {
                level.handlers().any(|handler| handler.on == On::Back)
                    || level.project().actions.iter().any(|action| action.buttons.contains(&Button::Back))
            }
        }
    }

    /// The scene that a rule has asked for. No step runs until it is loaded.
    pub fn pending_scene(&self) -> Option<SceneId> {
        self.stage.state.pending_scene()
    }

    /// Fills the draw list's tile cache with what the camera sees, and sizes widgets' cameras, so that a player can
    /// put both on the GPU while it loads.
    pub fn prepare_drawing(&mut self) {
        let layout = self.input.layout();
        self.stage.with_world(|world, parts| parts.draw_builder.prepare_drawing(world, layout));
    }

    /// Starts a scene. Run and save values carry over; no step passes.
    pub fn load_scene(&mut self, scene: SceneId) -> Result<(), LoadError> {
        self.load_traced(scene, None)
    }

    pub(crate) fn load_traced(
        &mut self,
        scene: SceneId,
        tracer: Option<&mut dyn Tracer>,
    ) -> Result<(), LoadError> {
        let mut stage = self.stage_for(scene, Stage::free_pools)?.begin(tracer);
        stage.console.faults = stage.console.faults.saturating_add(self.script_faults());
        let Stage { level, state, effects, .. } = &self.stage;
        if let Some(arrival) = present::Arrival::from_scene(level, state, effects)
            && self.pending_scene() == Some(scene)
        {
            stage.draw_builder.arrive(&stage.level, arrival);
        }
        self.switch_stage(stage);
        Ok(())
    }

    /// `make_room` is given the running stage, once the new one is sure to load.
    fn stage_for(&mut self, scene: SceneId, make_room: fn(&mut Stage)) -> Result<Stage, LoadError> {
        let (state, quality) = (&self.stage.state, self.quality());
        let (run, values) = (state.run, state.lasting_table(&self.stage.level));
        Stage::load(&self.pack, scene, &self.registry, run, &values, quality, || make_room(&mut self.stage))
    }

    fn switch_stage(&mut self, stage: Stage) {
        if stage.level.settings().controls != self.stage.level.settings().controls {
            self.input.leave_controls(&stage.level);
        }
        self.input.set_screen(&stage.level, self.input.layout().screen);
        self.stage = stage;
        self.clock.reset();
    }

    /// Time that passes during a pause is dropped.
    pub fn set_paused(&mut self, paused: bool) {
        self.clock.paused = paused;
    }

    pub fn paused(&self) -> bool {
        self.clock.paused
    }

    /// Slow motion or fast forward, from 0 to 16. Steps stay the same; fewer or more of them run.
    pub fn set_time_scale(&mut self, scale: f32) {
        if !scale.is_nan() {
            self.clock.scale = scale.clamp(0.0, 16.0);
        }
    }

    /// Changes the picture and never the state.
    pub fn set_quality(&mut self, quality: Quality) {
        self.stage.effects.quality = quality;
    }

    pub fn quality(&self) -> Quality {
        self.stage.effects.quality
    }

    /// Takes the tier from the project's `quality_value` whenever that changes.
    fn follow_quality_value(&mut self) {
        let chosen = self.pack().settings().quality_value.map(|value| match self.value(value)[0] {
            ..1.0 => Quality::Low,
            ..2.0 => Quality::Medium,
            _ => Quality::High,
        });
        if let Some(quality) = chosen.filter(|_| chosen != self.chosen_quality) {
            self.chosen_quality = chosen;
            self.set_quality(quality);
        }
    }

    /// Checks what must be true of the world between steps, without allocating. In a release build it does nothing.
    pub fn check_invariants(&mut self) -> Result<(), Violation<'_>> {
        if cfg!(debug_assertions) { self.stage.with_world(|world, _| world.check()) } else { Ok(()) }
    }

    /// Covers the state, field by field, and no capacity.
    pub fn hash(&mut self) -> u64 {
        let mut sum = 0;
        self.stage.save(&mut Writer::Hash { path: HashPath::ROOT, sum: &mut sum });
        sum
    }

    pub fn snapshot(&mut self) -> Snapshot {
        let mut bytes = Vec::new();
        self.stage.save(&mut Writer::Snapshot(&mut bytes));
        bytes.shrink_to_fit();
        let (shape, tuned) = (self.stage.shape(), self.stage.tuned.clone());
        Snapshot { pack: Arc::downgrade(self.pack()), scene: self.scene(), shape, tuned, bytes }
    }

    /// Goes on from a snapshot, in its scene. If that fails, the game is as it was.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), LoadError> {
        // It is sure to fit the very scene that it was taken in, which then need not be loaded again.
        if snapshot.scene == self.scene()
            && snapshot.pack.as_ptr() == Arc::as_ptr(self.pack())
            && snapshot.tuned == self.stage.tuned
        {
            self.clock.reset();
            return self.stage.restore(&mut Reader(&snapshot.bytes)).map_err(|_| LoadError::SnapshotMisfit);
        }
        let mut stage = self.stage_for(snapshot.scene, |_| ())?.begin(None);
        for (pool, field) in &snapshot.tuned {
            stage
                .level
                .prefabs
                .get(*pool)
                .and_then(|it| it.owner_of(field))
                .ok_or(LoadError::SnapshotMisfit)?;
            stage.store_field(*pool, field);
        }
        if stage.shape() != snapshot.shape || stage.restore(&mut Reader(&snapshot.bytes)).is_err() {
            return Err(LoadError::SnapshotMisfit);
        }
        stage.console.faults = self.script_faults();
        self.switch_stage(stage);
        Ok(())
    }

    /// The player calls this with [`Hook::PreRender`] before it submits a frame and [`Hook::PostRender`] after.
    pub fn run_hook(&mut self, hook: Hook) {
        let Self { stage, registry, seconds, .. } = self;
        if registry.has_hook(hook) {
            stage.with_world(|world, parts| {
                registry.run_hooks(hook, world, *seconds, &mut parts.draw_builder.list, &mut ())
            });
        }
    }
}
