//! Play in the editor: the same player as the phone's, drawing to a texture. It never sees the document.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};

use eframe::egui::{self, Rect, Ui};
use glam::UVec2;
use tickloft_player::{Advance, Canvas, Player, PlayerError, Services, Timings};
use tickloft_shared::pack::Pack;
use tickloft_sim::{InputEvent, Options};

use super::graphics::{Graphics, Screen};

pub struct Play {
    player: Player,
    canvas: Canvas,
    screen: Screen,
    warnings: Receiver<String>,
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
        pack: Arc<Pack>,
        options: Options,
        speakers: bool,
        graphics: &Graphics,
        ctx: &egui::Context,
    ) -> Result<Self, PlayerError> {
        let canvas = Canvas::offscreen(&graphics.device, &graphics.queue, pack.settings().view.as_uvec2())?;
        // With no save file, playing here never touches the progress of a real run.
        let mut player = Player::with_services(pack, options, Services { speakers, ..Services::default() })?;
        let ((sender, warnings), wake) = (mpsc::channel(), ctx.clone());
        player.set_log(move |warning| {
            if sender.send(warning.to_owned()).is_ok() {
                wake.request_repaint();
            }
        });
        let screen = Screen::new(graphics);
        Ok(Self {
            player,
            canvas,
            screen,
            warnings,
            last: None,
            paused: false,
            owed: None,
            wants_focus: true,
            listening: (false, false),
        })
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
        // One more frame tells the mixer.
        self.owed = Some(Advance::Seconds(0.0));
    }

    pub fn step(&mut self) {
        self.set_paused(true);
        self.owed = Some(Advance::Step);
    }

    /// To be called in every frame in which the game has the keyboard. In any other, its keys come up.
    pub fn listen(&mut self) {
        self.listening.1 = true;
    }

    pub fn input(&mut self, event: InputEvent) {
        self.player.input(event);
    }

    pub fn size(&self) -> UVec2 {
        self.canvas.size()
    }

    pub fn warnings(&self) -> impl Iterator<Item = String> {
        self.warnings.try_iter()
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
            self.player.frame(advance, Some(&mut self.canvas))?;
            ctx.request_repaint();
        }
        Ok(())
    }
}
