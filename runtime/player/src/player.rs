//! The frame loop: runs a game's frame, draws it, measures it and changes scenes.

use std::borrow::Cow;
use std::fmt::Display;
use std::sync::Arc;
use std::time::{Instant, SystemTime};

use glam::UVec2;
use tickloft_shared::alloc::{self, Counts};
use tickloft_shared::ids::SceneId;
use tickloft_shared::link::{
    DisplayInfo, FrameStats, LogLevel, LogLine, Message, PoolInfo, PoolSample, Sample, SceneInfo,
};
use tickloft_shared::pack::Pack;
use tickloft_shared::replay::Start;
use tickloft_sim::{Game, Hook, InputEvent, Options, Screen};

use crate::log::{Entry, Log, Text};
use crate::meter::{Laps, Listener, PlayerLine, line_names, thread_time};
use crate::recorder::Recorder;
use crate::replaying::Replaying;
use crate::services::Host;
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
    /// The loading screen. The next call loads the scene.
    LoadingScreen,
    /// Nothing, since the recording that it plays is over.
    End,
}

/// The rings by which news leaves the game thread.
struct Outlets {
    log: Log,
    #[cfg(feature = "link")]
    link: Option<crate::link::Server>,
}

impl Outlets {
    /// False if the log has no room for it.
    fn warn(&mut self, warning: impl Display) -> bool {
        self.say(Entry { level: LogLevel::Warning, source: None, text: Text::new(warning) })
    }

    fn say(&mut self, entry: Entry) -> bool {
        let logged = self.log.send(entry);
        if logged {
            self.send(&Message::Log(Cow::Borrowed(entry.text.as_str())));
        }
        logged
    }

    #[cfg(feature = "link")]
    fn send(&mut self, message: &Message<'_>) {
        if let Some(link) = &mut self.link {
            link.send(message);
        }
    }

    /// A release has no link to send on.
    #[cfg(not(feature = "link"))]
    fn send(&mut self, _: &Message<'_>) {}
}

/// A game that is being played and measured. Its frames must all run on one thread.
pub struct Player {
    game: Game,
    /// How the run began.
    options: Options,
    recorder: Recorder,
    pub(crate) replaying: Option<Replaying>,
    host: Host,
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
    /// Allocated for the game since the last sample was taken. They count against the next.
    owed: Counts,
    /// The last frame began with a load, whose time the next is about to be told of.
    just_loaded: bool,
    loading_screen_shown: bool,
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
        let (host, game) = Host::start(pack, &mut options, services, &log.warner())?;
        let mut player = Self {
            scene: game.scene(),
            game,
            options,
            recorder: Recorder::default(),
            replaying: None,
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
            loading_screen_shown: false,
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
        self.host.mixer(&self.game)
    }

    /// Whether a rule has asked to close the game. Dropping the player completes its save.
    pub fn wants_quit(&self) -> bool {
        self.host.quit
    }

    /// Going away silences the game, and returns once its save is on disk.
    pub(crate) fn set_away(&mut self, away: bool) {
        if away {
            self.input(InputEvent::Suspend);
            // The app may never come back, so scripts hear of it now, in time for the save.
            if self.game.hears_suspend() && !self.game.paused() && self.game.pending_scene().is_none() {
                self.play(Advance::Step, None).expect("only drawing can fail");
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

    /// Sends warnings, and scripts' logs and faults, to `sink` instead of standard error. It is called on a thread of its own.
    pub fn set_log(&mut self, sink: impl Fn(&str) + Send + 'static) {
        self.set_console(move |line| sink(&line.to_string()));
    }

    /// As [`Self::set_log`], with each line's level and its place in a script.
    pub fn set_console(&mut self, sink: impl Fn(&LogLine) + Send + 'static) {
        self.outlets.log.set_sink(Box::new(sink));
    }

    /// Streams timings and warnings to whoever connects to `server`.
    #[cfg(feature = "link")]
    pub fn serve(&mut self, mut server: crate::link::Server) {
        server.set_scene(self.timings.scene(), &self.sample);
        self.outlets.link = Some(server);
        self.send_display();
    }

    /// Says in reports what the game is drawn on.
    pub fn set_display(&mut self, display: DisplayInfo) {
        self.timings.display = Some(display);
        self.send_display();
    }

    /// Never allocates, since the rate can change in the middle of a scene.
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

    /// Starts `scene` at once, with no loading screen.
    pub fn load_scene(&mut self, scene: SceneId) -> Result<(), PlayerError> {
        // A recording has the game go where its rules asked before it goes anywhere else.
        let pending = self.game.pending_scene();
        if let Some(pending) = pending {
            self.game.load_scene(pending)?;
        }
        if pending != Some(scene) {
            if scene.index() < self.game.pack().scenes.len() {
                self.recorder.go(&mut self.game, scene);
            }
            self.game.load_scene(scene)?;
        }
        self.begin_scene();
        Ok(())
    }

    /// Writes the run to a file as it is played. Call it before the first frame.
    pub fn record(&mut self, path: &std::path::Path) -> Result<(), PlayerError> {
        self.recorder.write_to(path, self.game.pack().clone(), self.start(), self.outlets.log.warner())
    }

    fn start(&self) -> Start {
        let (pack, options) = (self.game.pack(), &self.options);
        let scene = &pack.scenes[options.scene.unwrap_or(pack.settings().start).index()];
        Start::new(pack, options.seed, Some(scene.name.clone()), &options.saved)
    }

    /// Begins the run again.
    pub(crate) fn restart(&mut self) -> Result<(), PlayerError> {
        self.game = Game::new(self.game.pack().clone(), self.options.clone())?;
        self.screen = None;
        self.begin_scene();
        Ok(())
    }

    pub(crate) fn set_insets(&mut self, insets: [u32; 4]) {
        self.insets = insets;
    }

    /// The time until the next frame is not a frame's interval.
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
        let (mut loaded, mut advance) = (false, advance);
        if let Some(mut replaying) = self.replaying.take() {
            let fed = self.feed(&mut replaying, canvas.is_some());
            (self.replaying, advance) = (Some(replaying), Advance::Step);
            if !fed? {
                return Ok(Shown::End);
            }
        }
        match self.game.pending_scene() {
            Some(scene) if self.loading_screen_shown => {
                self.load_scene(scene)?;
                loaded = true;
            }
            // A tool went through `game_mut`, as to restore a snapshot of another scene.
            _ if self.game.scene() != self.scene => self.begin_scene(),
            _ => {}
        }
        if let Some(canvas) = &mut canvas {
            let screen = (canvas.size(), self.insets);
            if self.screen.replace(screen) != Some(screen) {
                self.game.set_screen(Screen { size: screen.0, insets: screen.1 });
            }
            loaded |= canvas.prepare(&self.game)?;
        }
        self.loading_screen_shown = self.game.pending_scene().is_some();
        if self.loading_screen_shown {
            self.game.draw_loading();
            if let Some(canvas) = canvas {
                canvas.draw(self.game.draw_list(), &mut Laps::start())?;
            }
            return Ok(Shown::LoadingScreen);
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
        self.play(advance, canvas)?;
        Ok(Shown::Game)
    }

    /// The measured part of a frame. Nothing in it allocates.
    fn play(&mut self, advance: Advance, canvas: Option<&mut Canvas>) -> Result<(), PlayerError> {
        let mut laps = Laps::start();
        let (start, allocated, cpu) = (laps.last, alloc::counts(), thread_time());
        let mut listener = Listener(&mut laps, &mut self.recorder);
        let counts = match advance {
            Advance::Seconds(seconds) => self.game.frame(seconds, &mut listener),
            Advance::Step => self.game.step_frame(&mut listener),
        };
        self.recorder.end_frame(&mut self.game);
        laps.lap(PlayerLine::Recording);
        let seconds =
            if let Advance::Seconds(seconds) = advance { seconds } else { self.game.step_seconds() };
        self.host.serve(&self.game, seconds);
        laps.lap(PlayerLine::Requests);
        self.game.run_hook(Hook::PreRender);
        laps.lap(PlayerLine::PreRender);
        let drawn = match canvas {
            Some(canvas) => canvas.draw(self.game.draw_list(), &mut laps)?,
            None => Default::default(),
        };
        self.game.run_hook(Hook::PostRender);
        laps.lap(PlayerLine::PostRender);
        self.watch_pools();
        self.pass_on_script_log();
        let cpu = thread_time().saturating_sub(cpu);
        laps.lap(PlayerLine::Timings);

        let sampled = alloc::counts();
        let mut allocations = sampled - allocated;
        allocations += self.owed;
        let list = self.game.draw_list();
        self.frames += 1;
        self.sample.lines.copy_from_slice(&laps.nanos);
        self.sample.frame = FrameStats {
            number: self.frames,
            tick: self.game.tick(),
            start_ns: (start - self.began).as_nanos() as u64,
            interval_ns: self.last_start.replace(start).map_or(0, |last| (start - last).as_nanos() as u64),
            wall_ns: (laps.last - start).as_nanos() as u64,
            cpu_ns: cpu.as_nanos() as u64,
            steps: counts.steps,
            spawns: counts.spawns,
            deaths: counts.deaths,
            sprites: list.instances.len() as u32,
            draw_calls: list.draw_calls() as u32,
            uploaded_bytes: drawn.uploaded_bytes,
            allocations,
            engine_allocations_so_far: self.sample.frame.engine_allocations_so_far + allocations.engine,
            quality: self.game.quality(),
        };
        self.timings.push(&self.sample);
        self.outlets.send(&Message::Frame(Cow::Borrowed(&self.sample)));
        self.owed = alloc::counts() - sampled;
        Ok(())
    }

    /// Samples the pools, and warns of each one's first overflow in the scene.
    fn watch_pools(&mut self) {
        for ((pool, sample), warned) in self.game.pools().zip(&mut self.sample.pools).zip(&mut self.warned) {
            *sample = PoolSample { live: pool.live, peak: pool.peak, overflows: pool.overflows };
            if pool.overflows > 0 && !*warned {
                // While the log is full, it is tried again in each frame.
                *warned = self.outlets.warn(pool.overflow_message());
            }
        }
    }

    fn pass_on_script_log(&mut self) {
        self.game.drain_script_log(|said| {
            let level = if said.is_fault { LogLevel::Error } else { LogLevel::Info };
            self.outlets.say(Entry {
                level,
                source: Some((Text::new(said.file), said.line)),
                text: Text::new(said.text),
            });
        });
    }

    pub(crate) fn warn(&mut self, warning: impl Display) {
        self.outlets.warn(warning);
    }

    fn begin_scene(&mut self) {
        self.scene = self.game.scene();
        self.host.end_scene();
        let (pack, before) = (self.game.pack(), self.timings.scene());
        let now = || SystemTime::UNIX_EPOCH.elapsed().map_or(1, |since| since.as_nanos() as u64);
        let pools = self.game.pools().map(|pool| PoolInfo {
            name: pool.name.to_owned(),
            capacity: pool.capacity,
            policy: pool.policy,
            bytes: pool.bytes as u64,
        });
        let info = SceneInfo {
            run: if before.load == 0 { now() } else { before.run },
            load: before.load + 1,
            game: pack.settings().name.clone(),
            scene: pack.scenes[self.scene.index()].name.clone(),
            lines: line_names(),
            pools: pools.collect(),
        };
        self.sample.lines = vec![0; info.lines.len()];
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

/// A recording ends with the hash of its last tick.
impl Drop for Player {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            self.recorder.hash(&mut self.game);
        }
    }
}
