//! Play in the editor: the same player as the phone's, drawing to a texture. It never sees the document.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};

use eframe::egui::{self, Rect, Ui};
use glam::{UVec2, Vec2};
use tickloft_bake::Baked;
use tickloft_player::link::Client;
use tickloft_player::{Advance, Canvas, Player, PlayerError, Services, Timings};
use tickloft_shared::link::LogLine;
use tickloft_shared::pack::DebugMap;
use tickloft_shared::replay::{Amount, CAMERA, Edit, Owner, ReplayError, Tweak};
use tickloft_sim::{Entity, Game, InputEvent, Options, Plugin};

use crate::context::graphics::EguiTexture;
use crate::context::runs::Runs;
use crate::context::{Context, Host};

/// How Play begins. A restart of the same scene begins the same way.
#[derive(Default)]
pub struct Beginning {
    /// With none, the game's first.
    pub scene: Option<String>,
    /// Where that scene's hero is put, or its camera if it has no hero.
    pub at: Option<Vec2>,
    /// It is only read.
    pub save: Option<PathBuf>,
}

/// What a player is started with, apart from its pack.
struct Launcher {
    beginning: Beginning,
    plugins: Vec<Plugin>,
    speakers: bool,
    console: Sender<LogLine<'static>>,
    ctx: egui::Context,
}

impl Launcher {
    fn launch(&self, baked: &Baked, scene: Option<&str>) -> Result<(Player, Client), PlayerError> {
        let at = self.beginning.at.filter(|_| scene == self.beginning.scene.as_deref());
        let scene = scene.and_then(|name| baked.pack.scene_named(name));
        let options = Options { scene, plugins: self.plugins.clone(), ..Options::default() };
        // With no save file, playing here never touches the progress of a real run.
        let services = Services {
            speakers: self.speakers,
            start_from: self.beginning.save.clone(),
            calendar: Some(tickloft_player::system_calendar()),
            ..Services::default()
        };
        let mut player = Player::with_services(Arc::new(baked.pack.clone()), options, services)?;
        let (sender, wake) = (self.console.clone(), self.ctx.clone());
        player.set_console(move |line| {
            if sender.send(line.clone().into_owned()).is_ok() {
                wake.request_repaint();
            }
        });
        let client = player.watch()?;
        client.offer(&baked.sections);
        if let Some(at) = at {
            let serial = player.game_mut().hero().map(Game::serial_of);
            let owner = Some(Owner { name: CAMERA.into(), nth: 0 });
            let tweak = Tweak { name: "position".into(), item: None, owner, to: Amount::Vector(at.round()) };
            player
                .tweak(tweak, serial)
                .map_err(|why| PlayerError::Platform(format!("It cannot start there: {why}.")))?;
        }
        Ok((player, client))
    }
}

pub struct Play {
    player: Player,
    /// The link to this player, over which the profiler watches Play as it does a phone.
    client: Client,

    launcher: Launcher,
    pub baked: Arc<Baked>,
    /// The newest revision of the document that it has been brought up to, or is waiting for.
    pub revision: u64,
    /// That revision has errors, so an earlier one is running.
    pub is_outdated: bool,
    pub selected: Option<Entity>,
    /// The time scale: game seconds for each real second.
    speed: f32,
    canvas: Canvas,
    screen: EguiTexture,
    console: Receiver<LogLine<'static>>,
    /// When the last frame ran, in egui's seconds, unless a pause has come since.
    last: Option<f64>,
    paused: bool,
    /// The frame that is owed while paused: a single step, or the same picture at a new size.
    owed: Option<Advance>,
    /// The game panel should take the keyboard.
    pub wants_focus: bool,
    /// Whether the game had the keyboard in the last frame, and whether it has in this one.
    listening: (bool, bool),
}

impl Play {
    pub fn start(
        baked: Arc<Baked>,
        beginning: Beginning,
        revision: u64,
        cx: &Context,
    ) -> Result<Self, PlayerError> {
        let Host { graphics, plugins, speakers, .. } = &cx.host;
        let canvas =
            Canvas::offscreen(&graphics.device, &graphics.queue, baked.pack.settings().view.as_uvec2())?;
        let (sender, console) = mpsc::channel();
        let launcher = Launcher {
            beginning,
            plugins: plugins.clone(),
            speakers: *speakers,
            console: sender,
            ctx: cx.egui.clone(),
        };
        let screen = EguiTexture::new(graphics);
        let (player, client) = launcher.launch(&baked, launcher.beginning.scene.as_deref())?;
        Ok(Self {
            player,
            client,

            launcher,
            baked,
            revision,
            is_outdated: false,
            selected: None,
            speed: 1.0,
            canvas,
            screen,
            console,
            last: None,
            paused: false,
            owed: None,
            wants_focus: true,
            listening: (false, false),
        })
    }

    /// Goes on with a newer bake, and says how. The game keeps its state if only its looks and sounds changed.
    pub fn reload(
        &mut self,
        baked: Arc<Baked>,
        runs: &mut Runs,
    ) -> Result<Option<&'static str>, PlayerError> {
        let (old, new, at) = (&self.baked.pack, &baked.pack, self.player.game().scene().index());
        if old == new {
            return Ok(None);
        }
        let same_scene = new.scenes.get(at).is_some_and(|new| {
            let old = &old.scenes[at];
            (&old.name, &old.settings, &old.entities) == (&new.name, &new.settings, &new.entities)
        });
        let alike = same_scene
            && (&old.header, &old.prefabs, &old.scripts) == (&new.header, &new.prefabs, &new.scripts)
            && (&old.art.ui.screens, old.art.tile_sets.len())
                == (&new.art.ui.screens, new.art.tile_sets.len());
        let (mut player, client) = self.launcher.launch(&baked, Some(&old.scenes[at].name))?;
        let kept = alike && player.game_mut().restore(&self.player.game_mut().snapshot()).is_ok();
        self.baked = baked;
        self.selected.take_if(|_| !kept);
        self.adopt(player, client, runs);
        Ok(Some(if kept {
            "The game goes on with the change."
        } else {
            "The scene restarted with the change."
        }))
    }

    pub fn restart(&mut self, runs: &mut Runs) -> Result<(), PlayerError> {
        let scene = &self.baked.pack.scenes[self.player.game().scene().index()].name;
        let (player, client) = self.launcher.launch(&self.baked, Some(scene))?;
        self.selected = None;
        self.adopt(player, client, runs);
        Ok(())
    }

    fn adopt(&mut self, mut player: Player, client: Client, runs: &mut Runs) {
        self.poll(runs);
        self.client = client;
        player.game_mut().set_paused(self.paused);
        player.game_mut().set_time_scale(self.speed);
        (self.player, self.last, self.owed) = (player, None, Some(Advance::Seconds(0.0)));
    }

    /// Takes in the timings that have arrived. Console lines come through `console` instead.
    pub fn poll(&self, runs: &mut Runs) {
        let ticks = runs.receive_play(&self.client);
        // Keep repainting until the timings of the last frames before a pause have arrived.
        if self.paused && ticks < Some(self.tick()) {
            self.launcher.ctx.request_repaint_after_secs(0.1);
        }
    }

    pub fn game(&self) -> &Game {
        self.player.game()
    }

    pub fn game_mut(&mut self) -> &mut Game {
        self.player.game_mut()
    }

    /// The game, its selection and the names of its art, for the live panel.
    pub fn parts(&mut self) -> (&mut Game, &mut Option<Entity>, Option<&DebugMap>) {
        (self.player.game_mut(), &mut self.selected, Some(&self.baked.debug))
    }

    /// As [`Player::tweak`].
    pub fn tweak(&mut self, tweak: Tweak, serial: Option<u32>) -> Result<(), ReplayError> {
        self.owed.get_or_insert(Advance::Seconds(0.0));
        self.player.tweak(tweak, serial)
    }

    pub fn speed(&self) -> f32 {
        self.speed
    }

    pub fn set_speed(&mut self, speed: f32) {
        self.speed = speed;
        self.player.game_mut().set_time_scale(speed);
    }

    pub fn timings(&self) -> &Timings {
        self.player.timings()
    }

    pub fn tick(&self) -> u64 {
        self.player.game().tick()
    }

    pub fn wants_quit(&self) -> bool {
        self.player.wants_quit()
    }

    pub fn is_paused(&self) -> bool {
        self.paused
    }

    /// No frames run while it is paused, so the graph stands still too.
    pub fn set_paused(&mut self, paused: bool) {
        (self.paused, self.last, self.wants_focus) = (paused, None, true);
        self.player.game_mut().set_paused(paused);
        // Run one more frame, of no time, so that the mixer learns of the pause.
        self.owed = Some(Advance::Seconds(0.0));
    }

    pub fn step(&mut self) {
        self.set_paused(true);
        self.owed = Some(Advance::Step);
    }

    /// Call it in every frame in which the game has the keyboard. When that stops, the game's keys are released.
    pub fn listen(&mut self) {
        self.listening.1 = true;
    }

    pub fn input(&mut self, event: InputEvent) {
        self.player.input(event);
    }

    pub fn edit(&mut self, field: u64, edit: &Edit) {
        self.player.edit(field, edit);
    }

    pub fn size(&self) -> UVec2 {
        self.canvas.size()
    }

    pub fn console(&self) -> impl Iterator<Item = LogLine<'static>> {
        self.console.try_iter()
    }

    /// Shows in `rect` the frame that [`Self::advance`] is about to draw.
    pub fn paint(&mut self, ui: &Ui, rect: Rect) -> Result<(), PlayerError> {
        let size = self.screen.pixels(ui, rect);
        if size != self.canvas.size() {
            self.canvas.resize(size)?;
            self.owed.get_or_insert(Advance::Seconds(0.0));
        }
        if let Some(texture) = self.canvas.texture() {
            self.screen.paint(ui, rect, texture.view());
        }
        Ok(())
    }

    /// Runs the frame that is due, whether or not the game's panel is in sight.
    pub fn advance(&mut self, ctx: &egui::Context) -> Result<(), PlayerError> {
        if self.listening == (true, false) {
            self.player.input(InputEvent::ReleaseAll);
        }
        self.listening = (self.listening.1, false);
        let (now, owed) = (ctx.input(|input| input.time), self.owed.take());
        let advance = match self.paused {
            true => owed,
            false => Some(Advance::Seconds(self.last.replace(now).map_or(0.0, |last| now - last))),
        };
        if let Some(advance) = advance {
            let load = self.timings().scene().load;
            self.player.frame(advance, Some(&mut self.canvas))?;
            // In another scene, the same handle would name another entity.
            self.selected.take_if(|_| self.player.timings().scene().load != load);
            ctx.request_repaint();
        }
        Ok(())
    }
}
