//! Lets the user hear a sound, and make a sound effect.

mod dialog;
mod synth;

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use tickloft_bake::BakeExt;
use tickloft_player::Audition;
use tickloft_project::Asset;
use tickloft_shared::pack::Sound;

use self::dialog::NewSound;
use crate::context::Context;
use crate::context::commands::{Commands, SoundCommand};
use crate::context::log::Level;
use crate::context::tasks::callbacks::Callbacks;
use crate::context::tasks::threads;

/// Extra time for the audio device to open, and for its buffer to empty.
const TAIL: Duration = Duration::from_millis(300);

pub struct SoundPreview {
    /// When the sound will be over, and what keeps it sounding.
    playing: Option<(Instant, Option<Audition>)>,
    warnings: (Sender<String>, Receiver<String>),
    callbacks: Callbacks<Self>,
}

impl Default for SoundPreview {
    fn default() -> Self {
        Self { playing: None, warnings: mpsc::channel(), callbacks: Callbacks::default() }
    }
}

impl SoundPreview {
    /// Plays a sound of the project, or stops it if it is playing.
    pub fn toggle(&mut self, cx: &mut Context, asset: &Asset) {
        if cx.assets.is_playing(&asset.name) {
            return self.stop(cx);
        }
        let (project, baked) = (cx.history.project(), cx.baking.waveforms.get(&asset.name));
        let sound = match baked.filter(|_| cx.baking.errors() == 0 && !cx.baking.is_behind(&cx.history)) {
            Some(baked) => Ok(baked.sound.clone()),
            None => project.sound(&project.path_of(asset).unwrap_or_default()),
        };
        match sound {
            Ok(sound) => self.play(cx, &asset.name, sound),
            Err(why) => cx.log.announce(Level::Warning, format!("Cannot play {}: {why}.", asset.name)),
        }
    }

    fn play(&mut self, cx: &mut Context, name: &str, sound: Arc<Sound>) {
        self.stop(cx);
        let length = Duration::from_secs_f64(f64::from(sound.frames()) / f64::from(sound.rate()));
        let (warnings, wake) = (self.warnings.0.clone(), cx.egui.clone());
        let warn = move |_: &str| {
            let _ = warnings.send("The sound cannot be heard, since no audio device answers.".to_owned());
            wake.request_repaint();
        };
        match cx.host.speakers.then(|| Audition::start(sound, warn)).transpose() {
            Ok(audition) => {
                cx.assets.playing = Some(name.to_owned());
                self.playing = Some((Instant::now() + length + TAIL, audition))
            }
            Err(why) => cx.log.announce(Level::Warning, why.to_string()),
        }
    }

    pub fn update(&mut self, cx: &mut Context) {
        self.callbacks.clone().run(self, cx);
        if let Ok(warning) = self.warnings.1.try_recv() {
            cx.log.announce(Level::Warning, warning);
        }
        match self.playing.as_ref().map(|(end, _)| end.checked_duration_since(Instant::now())) {
            Some(Some(left)) => cx.egui.request_repaint_after(left),
            Some(None) => self.stop(cx),
            None => {}
        }
    }

    fn stop(&mut self, cx: &mut Context) {
        cx.assets.playing = None;
        if let Some((_, Some(audition))) = self.playing.take() {
            // Closing the device blocks until its buffer has drained, so do it off the UI thread.
            threads::drop_in_background(audition);
        }
    }
}

impl Commands for SoundPreview {
    type Own = SoundCommand;

    fn run(&mut self, command: SoundCommand, cx: &mut Context) {
        match command {
            SoundCommand::NewSound => cx.shell.open_dialog(NewSound::new(cx, self.callbacks.clone())),
        }
    }
}
