//! What a studio can do to a player over the link: watch it, pause it, move it, change it, and give it another pack.

use std::sync::Arc;
use std::time::{Duration, Instant};

use tickloft_shared::game::Scope;
use tickloft_shared::ids::SceneId;
use tickloft_shared::link::{Message, Order, PlayerState, Resume};
use tickloft_shared::pack::{Pack, Section};
use tickloft_shared::replay::{Replay, ReplayError, Start, Tweak};
use tickloft_shared::sentence::Sentence;
use tickloft_sim::{Game, Move, Playback};

use super::probe::FrameProbe;
use super::{Advance, Player};
use crate::PlayerError;
use crate::host::log::LINE_BYTES;
use crate::link::{Address, Client, Command, Server};
use crate::profile::laps::Laps;

/// Catching up after a hot reload yields this often, so that the system never reports the app as not responding.
const SLICE: Duration = Duration::from_millis(100);

#[derive(Default)]
pub(super) struct Remote {
    /// The tick at which this scene began, and how a run would begin there.
    entry: (u64, Start),
    /// The player state that was last sent to the studio.
    told: Option<PlayerState>,
    steps_owed: u32,
    last_reload: u64,
    /// The scene's input from before a reload, and how far it has been played again.
    catching_up: Option<(Replay, Playback)>,
}

impl Player {
    /// Streams timings, the console and the recording to whoever connects to `server`, and takes their orders.
    /// There is a recording only if this comes before the first frame.
    pub fn serve(&mut self, server: Server) {
        self.outlets.link = Some(server);
        self.announce_run(self.game.pack().to_sections());
        self.outlets.link.iter_mut().for_each(|link| link.set_scene(self.timings.scene(), &self.sample));
        self.send_display();
    }

    /// Serves on loopback, and gives the other end: a player in the studio is watched as any other is.
    pub fn watch(&mut self) -> Result<Client, PlayerError> {
        let server = Server::bind(&Address::any_port())?;
        let client = Client::connect(server.address().clone());
        self.serve(server);
        Ok(client)
    }

    fn announce_run(&mut self, sections: Vec<Section>) {
        let (start, tick) = (self.start(), self.game.tick());
        let tape = self.recorder.tap().map(|entries| (&start, entries));
        if let Some(link) = &mut self.outlets.link {
            link.set_run(self.run, self.game.pack(), sections, tape);
        }
        self.remote.entry = (tick, if tick == 0 { start } else { self.game.onward(self.game.scene()) });
        self.remote.told = None;
    }

    /// Remembers the tick and the values with which `scene` is about to start, for a later hot reload.
    pub(super) fn note_entry(&mut self, scene: SceneId) {
        if self.outlets.link.is_some() {
            self.remote.entry = (self.game.tick(), self.game.onward(scene));
        }
    }

    /// Carries out what has come over the link. Gives how the frame advances, or nothing while it is catching up.
    pub(super) fn obey(&mut self, advance: Advance) -> Result<Option<Advance>, PlayerError> {
        while let Some(command) = self.outlets.link.as_ref().and_then(Server::next_command) {
            match command {
                Command::Order(Order::Pause(paused)) => self.pause(paused),
                Command::Order(Order::Step) => {
                    self.pause(true);
                    self.remote.steps_owed = self.remote.steps_owed.saturating_add(1);
                }
                Command::Order(Order::Overlay(level)) => self.set_overlay(level),
                Command::Order(Order::Set { tweak, serial }) => {
                    if let Err(why) = self.tweak(tweak, serial) {
                        self.warn(format_args!("nothing was changed: {why}"));
                    }
                }
                Command::Order(Order::Go(name)) => match self.game.pack().scene_named(&name) {
                    Some(scene) => {
                        self.remote.catching_up = None;
                        self.load_scene(scene)?;
                    }
                    None => {
                        self.warn(format_args!("the running game has no scene `{name}`; reload it first"))
                    }
                },
                Command::Reload { id, pack, sections, resume } => {
                    // A studio resends a reload whose reply was lost with its connection, so apply each id only once.
                    let failure =
                        (id != self.remote.last_reload).then(|| self.reload(pack, sections, resume).err());
                    let error: Option<Sentence<LINE_BYTES>> = failure.flatten().map(Sentence::new);
                    self.remote.last_reload = if error.is_none() { id } else { 0 };
                    self.outlets.send(&Message::Reloaded {
                        id,
                        error: error.as_ref().map(|why| why.as_str().into()),
                    });
                }
            }
        }
        let state = PlayerState { paused: self.game.paused(), overlay: self.overlay() };
        if self.remote.told != Some(state) && self.outlets.send(&Message::State(state)) {
            self.remote.told = Some(state);
        }
        if self.catch_up()? {
            return Ok(None);
        }
        let steps = self.remote.steps_owed > 0 && self.game.pending_scene().is_none();
        self.remote.steps_owed -= u32::from(steps);
        Ok(Some(if steps { Advance::Step } else { advance }))
    }

    /// Changes the game between two frames, as recorded input. With a `serial`, that entity is the tweak's owner.
    pub fn tweak(&mut self, mut tweak: Tweak, serial: Option<u32>) -> Result<(), ReplayError> {
        if self.is_replaying() || self.remote.catching_up.is_some() {
            return Err(ReplayError::new("the game is playing a recording"));
        }
        if let Some(serial) = serial {
            tweak.owner =
                Some(self.game.owner(serial).ok_or_else(|| ReplayError::new("that entity is gone"))?);
        }
        self.recorder.tweak(&mut self.game, &Arc::new(tweak))
    }

    fn pause(&mut self, paused: bool) {
        self.game.set_paused(paused);
        self.remote.steps_owed *= u32::from(paused);
    }

    /// Begins a new run where this scene began. If the new game cannot be made, the old one goes on.
    fn reload(&mut self, pack: Arc<Pack>, sections: Vec<Section>, resume: Resume) -> Result<(), PlayerError> {
        let (since, entry) = &self.remote.entry;
        let mut options = self.options.clone().starting_as(entry, &pack);
        // The game may only now have begun to ask the date.
        options.date = options.date.or(self.options.date);
        // Likewise, it may only now have the device's language.
        options.language = self.options.language.clone();
        if resume == Resume::Restart {
            // Keep the current `Save` values, so that restarting the scene loses no saved progress.
            let now = self.game.onward(self.game.scene()).saved(&pack).into_iter();
            options
                .saved
                .extend(now.filter(|(value, _)| pack.settings().values[value.index()].scope == Scope::Save));
        }
        let mut game = Game::new(pack, options.clone())?;
        let input = match self.remote.catching_up.take() {
            _ if resume == Resume::Restart => None,
            Some((input, _)) if *since == 0 => Some(input),
            _ => self.outlets.link.as_ref().and_then(Server::recording).map(|run| run.input_since(*since)),
        };
        self.remote.catching_up = input.map(|input| (input, Playback::new(game.pack())));

        self.recorder.close(&mut self.game);
        game.set_paused(self.game.paused());
        self.host.change_game(&game, &self.outlets.log.warner());
        (self.game, self.options, self.screen, self.run) = (game, options, None, super::new_run());
        self.announce_run(sections);
        self.begin_scene();
        Ok(())
    }

    /// Plays a slice of the old input, and says whether there is more.
    fn catch_up(&mut self) -> Result<bool, PlayerError> {
        let Some((input, mut playback)) = self.remote.catching_up.take() else { return Ok(false) };
        let began = Instant::now();
        self.just_loaded = true;
        self.interrupt();
        while began.elapsed() < SLICE && self.recorder.has_room() {
            let Self { game, recorder, .. } = self;
            let next = playback.next_with(&input, game, &mut |game, tweak| recorder.tweak(game, tweak));
            match next {
                Some(Move::Load(scene)) => self.load_scene(scene)?,
                Some(Move::Step(tick)) => {
                    self.game.feed(tick);
                    self.game.step_frame(&mut FrameProbe::new(
                        &mut Laps::start(),
                        &mut self.recorder,
                        &mut [],
                        None,
                    ));
                    self.recorder.end_frame(&mut self.game);
                    self.host.serve_lasting_sounds(&self.game);
                    self.watch_pools();
                    self.pass_on_script_log();
                }
                None => return Ok(false),
            }
        }
        self.remote.catching_up = Some((input, playback));
        Ok(true)
    }
}
