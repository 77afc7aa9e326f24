//! Lets the user hear a sound, and makes the waveforms that stand for sounds.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use eframe::egui::{self, Color32, Rect, Ui, pos2};
use tickloft_player::Audition;
use tickloft_project::{Asset, Baked};
use tickloft_shared::pack::Sound;

use super::log::Level;
use super::workspace::Workspace;

const BARS: usize = 96;
/// For the device to open, and its buffer to empty.
const TAIL: Duration = Duration::from_millis(300);

/// A sound, with the loudest sample of each stretch of it, from 0 to 1.
#[derive(Clone)]
pub struct Waveform {
    pub sound: Arc<Sound>,
    peaks: [f32; BARS],
}

impl Waveform {
    pub fn of(sound: Arc<Sound>) -> Self {
        let (mut peaks, mut cursor, frames) = ([0f32; BARS], sound.start(), sound.frames() as usize);
        for (at, [left, right]) in std::iter::from_fn(|| sound.read(&mut cursor)).take(frames).enumerate() {
            let peak = &mut peaks[at * BARS / frames];
            *peak = peak.max(f32::from(left.unsigned_abs().max(right.unsigned_abs())) / 32_768.0);
        }
        Self { sound, peaks }
    }

    pub fn seconds(&self) -> f32 {
        self.sound.frames() as f32 / self.sound.rate() as f32
    }

    pub fn paint(&self, ui: &Ui, rect: Rect, color: Color32) {
        let step = (BARS as f32 * 2.5 / rect.width().max(1.0)).ceil() as usize;
        for (at, peaks) in self.peaks.chunks(step).enumerate() {
            let x = egui::lerp(rect.x_range(), (at * step) as f32 / BARS as f32).round();
            let half = (peaks.iter().copied().fold(0.0, f32::max) * rect.height() / 2.0).max(0.5);
            let width = (rect.width() * step as f32 / BARS as f32 - 1.0).max(1.0).floor();
            let bar =
                Rect::from_min_max(pos2(x, rect.center().y - half), pos2(x + width, rect.center().y + half));
            ui.painter().rect_filled(bar, 0, color);
        }
    }
}

/// Keeps the waveform of each baked sound. The baker's thread has one.
#[derive(Default)]
pub struct Waveforms(HashMap<String, Waveform>);

impl Waveforms {
    /// `baked` keeps everything, so it has the sounds of `names`, in order.
    pub fn of(&mut self, baked: &Baked, mut names: Vec<String>) -> HashMap<String, Waveform> {
        names.sort();
        let waveform = |(name, sound): (String, &Arc<Sound>)| {
            let known = self.0.remove(&name).filter(|known| Arc::ptr_eq(&known.sound, sound));
            (name, known.unwrap_or_else(|| Waveform::of(sound.clone())))
        };
        self.0 = names.into_iter().zip(&baked.pack.sounds).map(waveform).collect();
        self.0.clone()
    }
}

pub struct Listening {
    pub waveforms: HashMap<String, Waveform>,
    /// The sound's name, when it will be over, and what keeps it sounding.
    playing: Option<(String, Instant, Option<Audition>)>,
    warnings: (Sender<String>, Receiver<String>),
}

impl Default for Listening {
    fn default() -> Self {
        Self { waveforms: HashMap::new(), playing: None, warnings: mpsc::channel() }
    }
}

impl Listening {
    pub fn is_playing(&self, name: &str) -> bool {
        self.playing.as_ref().is_some_and(|(playing, ..)| playing == name)
    }

    pub fn stop(&mut self) {
        if let Some((.., Some(audition))) = self.playing.take() {
            // Closing the device waits for its buffer.
            std::thread::spawn(move || drop(audition));
        }
    }
}

impl Workspace {
    /// Plays a sound of the project, or stops it if it is playing.
    pub fn listen_to(&mut self, asset: &Asset) {
        if self.listening.is_playing(&asset.name) {
            return self.listening.stop();
        }
        let (project, baked) = (self.history.project(), self.listening.waveforms.get(&asset.name));
        let sound = match baked.filter(|_| self.baking.errors() == 0 && !self.baking.is_behind(&self.history))
        {
            Some(baked) => Ok(baked.sound.clone()),
            None => project.sound(&project.path_of(asset).unwrap_or_default()),
        };
        match sound {
            Ok(sound) => self.sound(&asset.name, sound),
            Err(why) => self.log.announce(Level::Warning, format!("Cannot play {}: {why}.", asset.name)),
        }
    }

    pub fn sound(&mut self, name: &str, sound: Arc<Sound>) {
        self.listening.stop();
        let length = Duration::from_secs_f64(f64::from(sound.frames()) / f64::from(sound.rate()));
        let (warnings, wake) = (self.listening.warnings.0.clone(), self.ctx.clone());
        let warn = move |_: &str| {
            let _ = warnings.send("The sound cannot be heard, since no audio device answers.".to_owned());
            wake.request_repaint();
        };
        match self.speakers.then(|| Audition::start(sound, warn)).transpose() {
            Ok(audition) => {
                self.listening.playing = Some((name.to_owned(), Instant::now() + length + TAIL, audition))
            }
            Err(why) => self.log.announce(Level::Warning, why.to_string()),
        }
    }

    pub fn follow_listening(&mut self) {
        if let Ok(warning) = self.listening.warnings.1.try_recv() {
            self.log.announce(Level::Warning, warning);
        }
        match self.listening.playing.as_ref().map(|(_, end, _)| end.checked_duration_since(Instant::now())) {
            Some(Some(left)) => self.ctx.request_repaint_after(left),
            Some(None) => self.listening.stop(),
            None => {}
        }
    }
}
