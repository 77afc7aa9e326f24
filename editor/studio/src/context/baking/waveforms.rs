//! The waveforms that stand for sounds in lists.

use std::collections::HashMap;
use std::sync::Arc;

use eframe::egui::{self, Color32, Rect, Ui, pos2};
use tickloft_bake::Baked;
use tickloft_shared::pack::Sound;

const BARS: usize = 96;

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
    /// The waveforms by name. `baked` must keep everything, so that its sounds are those of `names`, in sorted order.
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
