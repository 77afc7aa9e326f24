//! The frame loop: runs a game's frame, draws it, measures it and changes scenes.

pub(crate) mod canvas;
pub(crate) mod faults;
#[cfg(feature = "link")]
mod handlers;
mod loading;
mod measure;
mod outlets;
mod probe;
#[cfg(feature = "link")]
pub(crate) mod real_time;
mod recorder;
#[cfg(feature = "link")]
mod remote;
mod replaying;
mod resident;
pub(crate) mod services;

use std::borrow::Cow;
use std::fmt::Display;
use std::sync::Arc;
use std::time::{Instant, SystemTime};

use glam::UVec2;
use outlets::Outlets;
use replaying::Replaying;
use tickloft_shared::alloc::{self, Counts};
use tickloft_shared::ids::SceneId;
use tickloft_shared::link::{
    DisplayInfo, LogLine, Message, OverlayLevel, PoolInfo, PoolSample, Sample, SceneInfo,
};
use tickloft_shared::pack::Pack;
use tickloft_shared::replay::{Date, Edit, Start};
use tickloft_sim::{ActiveField, Game, InputEvent, LoadError, Options, Screen};

use self::loading::Loader;
use self::recorder::Recorder;
use self::services::ActiveServices;
use crate::host::log::Log;
use crate::profile::laps::line_names;
use crate::profile::overlay::{self, Overlay};
use crate::{Canvas, Mixer, PlayerError, Services, Timings};

/// Ten seconds at 60 Hz.
const KEPT_FRAMES: usize = 600;

/// How far a frame moves the game on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Advance {
    /// By the time since the frame before.
    Seconds(f64),
    /// By exactly one step, even when the game is paused.
    Step,
}

/// What a call of [`Player::frame`] showed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shown {
    /// A frame of the game, which is now the newest of the timings.
    Game,
    /// A scene is loading, under the loading screen or the last picture. With [`Advance::Step`], the next call starts it.
    LoadingScreen,
    /// Nothing, since the recording that it plays is over.
    End,
}

/// A game that is being played and measured. Its frames must all run on one thread.
pub struct Player {
    game: Game,
    /// The options that the run began with, kept for restarting it.
    options: Options,
    recorder: Recorder,
    replaying: Option<Replaying>,
    #[cfg(feature = "link")]
    remote: remote::Remote,
    /// The run's id, which tells it from any other.
    run: u64,
    overlay: Overlay,
    /// The capacity of the draw list that was last given room for the overlay.
    list_capacity: usize,
    host: ActiveServices,
    /// The scene that `sample`, `warned` and the timings are laid out for.
    scene: SceneId,
    timings: Timings,
    sample: Sample,
    /// Whether each pool's overflow has been reported.
    warned: Vec<bool>,
    outlets: Outlets,
    began: Instant,
    frames: u64,
    /// When the last frame began, unless a load or a pause has come since.
    last_start: Option<Instant>,
    /// Allocations made for the game since the last sample. They are counted in the next.
    owed: Counts,
    /// The last frame began with a load, so the next frame's delta time includes that load and must be clamped.
    just_loaded: bool,
    loader: Loader,
    /// A frame has passed since a scene was asked for.
    has_waited: bool,
    /// Target pixels that the system covers: left, top, right and bottom.
    insets: [u32; 4],
    screen: Option<(UVec2, [u32; 4])>,
}

impl Player {
    /// Loads the first scene, of a game that is silent and saves nothing.
    pub fn new(pack: Arc<Pack>, options: Options) -> Result<Self, PlayerError> {
        Self::with_services(pack, options, Services::default())
    }

    /// Loads the game's save, and then its first scene.
    pub fn with_services(
        pack: Arc<Pack>,
        mut options: Options,
        services: Services,
    ) -> Result<Self, PlayerError> {
        if !alloc::installed() {
            return Err(PlayerError::Platform("this build cannot count its allocations".into()));
        }
        let log = Log::start()?;
        let (host, game) = ActiveServices::start(pack, &mut options, services, &log.warner())?;
        let mut player = Self {
            scene: game.scene(),
            game,
            options,
            recorder: Recorder::default(),
            replaying: None,
            #[cfg(feature = "link")]
            remote: Default::default(),
            run: new_run(),
            overlay: Overlay::new(),
            list_capacity: 0,
            host,
            timings: Timings::new(KEPT_FRAMES),
            sample: Sample::default(),
            warned: Vec::new(),
            outlets: Outlets {
                log,
                #[cfg(feature = "link")]
                link: None,
            },
            began: Instant::now(),
            frames: 0,
            last_start: None,
            owed: Counts::default(),
            just_loaded: false,
            loader: Loader::default(),
            has_waited: false,
            insets: [0; 4],
            screen: None,
        };
        player.begin_scene();
        Ok(player)
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    pub fn game_mut(&mut self) -> &mut Game {
        &mut self.game
    }

    /// From now on the game's sound comes out of this mixer, in place of any speakers.
    pub fn mixer(&mut self) -> Mixer {
        self.host.mixer(&self.game, self.outlets.log.warner())
    }

    /// Whether a rule has asked to close the game. Dropping the player completes its save.
    pub fn wants_quit(&self) -> bool {
        self.host.quit
    }

    /// An app starts out of sight, as behind the lock screen, so it is silent until it comes to the front.
    pub(crate) fn begin_away(&mut self) {
        self.host.set_away(&self.game, true);
    }

    /// Going away silences the game, and returns once its save is on disk.
    pub(crate) fn set_away(&mut self, away: bool) {
        self.host.time_absence(&mut self.game, away);
        // A replay gets no suspend event and no extra step: its recording has its own `app pause`.
        if away && !self.is_replaying() {
            self.input(InputEvent::Suspend);
            // The app may never resume, so run one step now to let scripts handle the suspend before the save.
            if self.game.hears_suspend() && !self.game.paused() && self.game.pending_scene().is_none() {
                // With nothing to draw on, only a language can fail, and the next frame reports that.
                let _ = self.play(Advance::Step, None);
                self.interrupt();
            }
        }
        self.host.set_away(&self.game, away);
    }

    /// The latest frames: 600 of them, unless [`keep_frames`](Self::keep_frames) said otherwise.
    pub fn timings(&self) -> &Timings {
        &self.timings
    }

    /// Forgets the frames so far, and keeps the last `frames` from now on.
    pub fn keep_frames(&mut self, frames: usize) {
        self.timings.set_capacity(frames);
    }

    /// How many frames of the game it has shown.
    pub fn frames(&self) -> u64 {
        self.frames
    }

    /// Sends warnings, and scripts' logs and faults, to `sink` instead of standard error. It is called on a thread
    /// of its own.
    pub fn set_log(&mut self, sink: impl Fn(&str) + Send + 'static) {
        self.set_console(move |line| sink(&line.to_string()));
    }

    /// As [`Self::set_log`], with each line's level and its place in a script.
    pub fn set_console(&mut self, sink: impl Fn(&LogLine) + Send + 'static) {
        self.outlets.log.set_sink(Box::new(sink));
    }

    pub fn overlay(&self) -> OverlayLevel {
        self.overlay.level()
    }

    /// Sets the performance overlay's level. It never allocates: each scene is loaded with room for the overlay.
    pub fn set_overlay(&mut self, level: OverlayLevel) {
        self.overlay.set_level(level);
    }

    /// Sets the GPU and display details that reports and the link show.
    pub fn set_display(&mut self, display: DisplayInfo) {
        self.timings.display = Some(display);
        self.send_display();
    }

    /// Updates the display's refresh rate. It never allocates, since the rate can change in the middle of a scene.
    pub(crate) fn set_granted_hz(&mut self, granted_hz: Option<f32>) {
        if let Some(display) = &mut self.timings.display {
            display.granted_hz = granted_hz;
        }
        self.send_display();
    }

    fn send_display(&mut self) {
        if let Some(display) = self.timings.display() {
            self.outlets.send(&Message::Display(Cow::Borrowed(display)));
        }
    }

    pub fn input(&mut self, event: InputEvent) {
        let before = alloc::counts();
        self.game.input(event);
        self.owed += alloc::counts() - before;
    }

    /// The text field that wants a keyboard. None does while a recording types.
    pub fn active_field(&self) -> Option<ActiveField> {
        self.game.active_field().filter(|_| !self.is_replaying())
    }

    /// As [`Game::edit`].
    pub fn edit(&mut self, field: u64, edit: &Edit) {
        let before = alloc::counts();
        self.game.edit(field, edit);
        self.owed += alloc::counts() - before;
    }

    /// Starts `scene` at once, with no loading screen.
    pub fn load_scene(&mut self, scene: SceneId) -> Result<(), PlayerError> {
        if scene.index() >= self.game.pack().scenes.len() {
            return Err(LoadError::NoSuchScene(scene).into());
        }
        // A replay loads the pending scene before any that a tool asks for, so keep the same order here.
        let pending = self.game.pending_scene();
        if let Some(pending) = pending {
            self.enter(pending)?;
        }
        if pending != Some(scene) {
            self.recorder.go(&mut self.game, scene);
            self.enter(scene)?;
        }
        self.load_sections()?;
        self.begin_scene();
        Ok(())
    }

    fn enter(&mut self, scene: SceneId) -> Result<(), LoadError> {
        #[cfg(feature = "link")]
        self.note_entry(scene);
        self.game.load_scene(scene)
    }

    /// Writes the run to a file as it is played. Call it before the first frame.
    pub fn record(&mut self, path: &std::path::Path) -> Result<(), PlayerError> {
        self.recorder.write_to(path, self.game.pack().clone(), self.start(), self.outlets.log.warner())
    }

    fn start(&self) -> Start {
        let (pack, options) = (self.game.pack(), &self.options);
        let scene = &pack.scenes[options.scene.unwrap_or(pack.settings().start).index()];
        let mut start = Start::new(pack, options.seed, Some(scene.name.clone()), &options.saved);
        start.language = options.language.clone();
        if self.game.date().is_some() {
            (start.date, start.away) = (options.date.or(Some(Date::USUAL)), options.away);
        }
        start
    }

    /// Begins the run again.
    fn restart(&mut self) -> Result<(), PlayerError> {
        self.game = Game::new(self.game.pack().clone(), self.options.clone())?;
        self.screen = None;
        self.begin_scene();
        Ok(())
    }

    pub(crate) fn set_insets(&mut self, insets: [u32; 4]) {
        self.insets = insets;
    }

    /// Marks a pause or a load, so that the time until the next frame is not measured as a frame interval.
    pub(crate) fn interrupt(&mut self) {
        self.last_start = None;
    }

    /// Runs one frame, and draws it if there is a canvas.
    pub fn frame(&mut self, advance: Advance, mut canvas: Option<&mut Canvas>) -> Result<Shown, PlayerError> {
        if let Some(warning) = self.host.warning.take() {
            self.warn(warning);
        }
        self.recorder.check(&self.game);
        if let Some(why) = self.recorder.take_trouble() {
            self.warn(format_args!("the recording ends here: {why}"));
        }
        let load = self.timings.scene().load;
        #[cfg(feature = "link")]
        let (advance, catching_up) = self.obey(advance)?.map_or((advance, true), |advance| (advance, false));
        #[cfg(not(feature = "link"))]
        let catching_up = false;
        let (mut loaded, mut advance) = (self.timings.scene().load != load, advance);
        if let Some(mut replaying) = self.replaying.take() {
            let fed = self.feed(&mut replaying, advance, canvas.is_some());
            self.replaying = Some(replaying);
            let Some(fed) = fed? else { return Ok(Shown::End) };
            advance = fed;
        }
        // A tool changed the scene through `game_mut`, such as by restoring a snapshot.
        if self.game.scene() != self.scene {
            self.begin_scene();
        }
        // A tool that asks for one frame, or has fed a tick, must get it, so only free play loads in slices.
        let all = advance == Advance::Step || self.game.paused() || self.is_replaying();
        let mut is_there = self.load_some(canvas.as_deref_mut(), all)?;
        loaded |= self.is_loading();
        if let Some(scene) = self.game.pending_scene().filter(|_| is_there && self.has_waited && !catching_up)
        {
            self.load_scene(scene)?;
            (loaded, is_there) = (true, self.load_some(canvas.as_deref_mut(), all)?);
        }
        self.make_room_for_overlay();
        if let Some(canvas) = &mut canvas {
            let screen = (canvas.size(), self.insets);
            if self.screen.replace(screen) != Some(screen) {
                self.game.set_screen(Screen { size: screen.0, insets: screen.1 });
            }
        }
        self.has_waited = self.game.pending_scene().is_some();
        if self.has_waited || !is_there || catching_up {
            self.show_loading(canvas, catching_up)?;
            return Ok(Shown::LoadingScreen);
        }
        self.load_ahead(canvas.as_deref_mut())?;
        if let Some(canvas) = &mut canvas {
            loaded |= canvas.prepare(&mut self.game)?;
        }

        // The game does not catch up on the time that loading took.
        let after_load = std::mem::replace(&mut self.just_loaded, loaded) || loaded;
        let advance = match advance {
            Advance::Seconds(seconds) if after_load => {
                Advance::Seconds(seconds.min(self.game.step_seconds()))
            }
            other => other,
        };
        if loaded {
            self.interrupt();
        }
        let languages = self.game.language_loads();
        self.play(advance, canvas)?;
        if self.game.language_loads() != languages {
            self.just_loaded = true;
            self.interrupt();
        }
        Ok(Shown::Game)
    }

    /// Grows a new draw list to fit the overlay. Tools can load scenes too, so a new list is detected by its capacity.
    fn make_room_for_overlay(&mut self) {
        let list = self.game.draw_list_mut();
        if list.instances.capacity() != self.list_capacity {
            list.instances
                .reserve_exact(list.instances.capacity() - list.instances.len() + overlay::MOST_SPRITES);
            list.screen_batches.reserve_exact(list.screen_batches.capacity() - list.screen_batches.len() + 1);
            self.list_capacity = list.instances.capacity();
        }
    }

    pub(crate) fn warn(&mut self, warning: impl Display) {
        self.outlets.warn(warning);
    }

    fn begin_scene(&mut self) {
        self.scene = self.game.scene();
        self.host.end_scene(&self.game);
        self.list_capacity = 0;
        self.make_room_for_overlay();
        #[cfg(feature = "link")]
        let handlers = self.list_handlers();
        #[cfg(not(feature = "link"))]
        let handlers = Vec::new();
        let (pack, before) = (self.game.pack(), self.timings.scene());
        let pools = self.game.pools().map(|pool| PoolInfo {
            name: pool.name.to_owned(),
            prefab: pool.prefab.is_some(),
            capacity: pool.capacity,
            policy: pool.policy,
            bytes: pool.bytes as u64,
        });
        let info = SceneInfo {
            run: self.run,
            load: before.load + 1,
            game: pack.settings().name.clone(),
            scene: pack.scenes[self.scene.index()].name.clone(),
            lines: line_names(),
            scripts: pack.scripts.programs.iter().map(|program| program.name.clone()).collect(),
            pools: pools.collect(),
            handlers,
        };
        self.sample.lines = vec![0; info.lines.len()];
        self.sample.scripts = vec![0; info.scripts.len()];
        self.sample.pools = vec![PoolSample::default(); info.pools.len()];
        self.warned = vec![false; info.pools.len()];
        self.timings.set_scene(&info);
        #[cfg(feature = "link")]
        if let Some(link) = &mut self.outlets.link {
            link.set_scene(&info, &self.sample);
        }
        self.interrupt();
    }
}

fn new_run() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(1, |since| since.as_nanos() as u64)
}

/// Ends any recording with the hash of its last tick.
impl Drop for Player {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            self.recorder.close(&mut self.game);
        }
    }
}
