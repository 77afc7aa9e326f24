//! The colour grade, bloom, the colour tables and the fade. They last, so they are state: a restored tick looks as it did.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use tickloft_shared::Color;
use tickloft_shared::game::{Bloom, Look};
use tickloft_shared::ids::FrameId;

use crate::scene::level::Level;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Grade {
    pub gain: Vec3,
    pub contrast: f32,
    pub saturation: f32,
    pub vignette: f32,
}

impl From<Look> for Grade {
    fn from(look: Look) -> Self {
        let (gain, contrast, saturation, vignette) = match look {
            Look::Neutral => ([1.0; 3], 1.0, 1.0, 0.0),
            Look::Morning => ([1.06, 0.97, 0.92], 0.95, 0.95, 0.12),
            Look::Noon => ([1.04, 1.04, 1.0], 1.06, 1.12, 0.0),
            Look::Dusk => ([1.0, 0.72, 0.62], 1.05, 1.05, 0.35),
            Look::Night => ([0.42, 0.5, 0.78], 1.0, 0.7, 0.55),
            Look::Overcast => ([0.84, 0.87, 0.92], 0.88, 0.55, 0.2),
            Look::Custom { tint, brightness, contrast, saturation, vignette } => {
                let [red, green, blue, _] = tint.to_unit().map(|channel| channel * brightness);
                ([red, green, blue], contrast, saturation, vignette)
            }
        };
        Self { gain: gain.into(), contrast, saturation, vignette }
    }
}

impl Grade {
    pub fn mix(self, to: Self, t: f32) -> Self {
        if t >= 1.0 {
            return to;
        }
        let mix = |from, to| mix(from, to, t);
        Self {
            gain: self.gain + (to.gain - self.gain) * t,
            contrast: mix(self.contrast, to.contrast),
            saturation: mix(self.saturation, to.saturation),
            vignette: mix(self.vignette, to.vignette),
        }
    }
}

/// A change over time, counted in the scene's steps so that it goes on while the world is paused.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Crossfade<T> {
    from: T,
    to: T,
    start: u32,
    ticks: u32,
}

impl<T> Crossfade<T> {
    fn share(&self, steps: u32, blend: f32) -> f32 {
        if self.ticks == 0 {
            1.0
        } else {
            ((steps.saturating_sub(self.start) as f32 - 1.0 + blend) / self.ticks as f32).clamp(0.0, 1.0)
        }
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct PostState {
    grade: Crossfade<Grade>,
    fade: Crossfade<Color>,
    /// Until a rule sets a look.
    by_day: bool,
    /// Each is `None` until the scene or a rule has set it.
    bloom: Option<Crossfade<Bloom>>,
    tables: Option<[TableSlot; 2]>,
}

/// One of the two colour tables that can show at once, and its share of the result.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct TableSlot {
    frame: Option<FrameId>,
    weight: Crossfade<f32>,
}

impl TableSlot {
    fn steady(frame: Option<FrameId>) -> Self {
        let weight = if frame.is_some() { 1.0 } else { 0.0 };
        Self { frame, weight: Crossfade { from: weight, to: weight, start: 0, ticks: 0 } }
    }

    fn weight(&self, steps: u32, blend: f32) -> f32 {
        mix(self.weight.from, self.weight.to, self.weight.share(steps, blend))
    }
}

fn mix(from: f32, to: f32, t: f32) -> f32 {
    if t >= 1.0 { to } else { from + (to - from) * t }
}

impl PostState {
    pub fn new(level: &Level) -> Self {
        let (grade, ticks) = (level.settings().look.into(), level.ticks(level.settings().fade_in));
        Self {
            grade: Crossfade { from: grade, to: grade, start: 0, ticks: 0 },
            fade: Crossfade { from: Color::BLACK, to: Color::CLEAR, start: 0, ticks },
            by_day: true,
            bloom: level.settings().bloom.map(|bloom| Crossfade {
                from: bloom,
                to: bloom,
                start: 0,
                ticks: 0,
            }),
            tables: level.settings().color_table.map(|frame| [Some(frame), None].map(TableSlot::steady)),
        }
    }

    pub fn grade(&self, steps: u32, blend: f32) -> Grade {
        self.grade.from.mix(self.grade.to, self.grade.share(steps, blend))
    }

    pub fn fade(&self, steps: u32, blend: f32) -> Color {
        self.fade.from.mix(self.fade.to, self.fade.share(steps, blend))
    }

    /// `None` while there is no glow.
    pub fn bloom(&self, steps: u32, blend: f32) -> Option<Bloom> {
        let change @ Crossfade { from, to, .. } = self.bloom?;
        let t = change.share(steps, blend);
        let (threshold, radius) = (mix(from.threshold, to.threshold, t), mix(from.radius, to.radius, t));
        Some(Bloom { threshold, radius, strength: mix(from.strength, to.strength, t) })
            .filter(|bloom| bloom.strength > 0.0)
    }

    /// The colour tables that show, each with its share.
    pub fn tables(&self, steps: u32, blend: f32) -> impl Iterator<Item = (FrameId, f32)> {
        let slots = self.tables.into_iter().flatten();
        slots
            .filter_map(move |slot| Some((slot.frame?, slot.weight(steps, blend))))
            .filter(|table| table.1 > 0.0)
    }

    pub fn bloom_to(&mut self, to: Bloom, start: u32, ticks: u32) {
        // An end with no glow takes the other end's shape, so that only the strength changes.
        let from = self.bloom(start, 1.0).unwrap_or(Bloom { strength: 0.0, ..to });
        let to = if to.strength > 0.0 { to } else { Bloom { strength: 0.0, ..from } };
        self.bloom = Some(Crossfade { from, to, start, ticks });
    }

    /// Blends to `amount` of the first of `frames`, and the rest of the second.
    pub fn tables_to(&mut self, frames: [Option<FrameId>; 2], amount: f32, start: u32, ticks: u32) {
        let share = |frame: Option<FrameId>| {
            let own = |nth: usize, share| if frame.is_some() && frames[nth] == frame { share } else { 0.0 };
            own(0, amount) + own(1, 1.0 - amount)
        };
        let slots = self.tables.get_or_insert([TableSlot::steady(None); 2]);
        for slot in slots.iter_mut() {
            slot.weight = Crossfade { from: slot.weight(start, 1.0), to: share(slot.frame), start, ticks };
        }
        for frame in frames.into_iter().filter(|&frame| share(frame) > 0.0) {
            if slots.iter().all(|slot| slot.frame != frame) {
                // It takes the place of a table that is on its way out: of two, the one that shows less.
                let [first, second] = slots.map(|slot| (slot.weight.to > 0.0, slot.weight.from));
                let weight = Crossfade { from: 0.0, to: share(frame), start, ticks };
                slots[usize::from(second < first)] = TableSlot { frame, weight };
            }
        }
    }

    pub fn follow_day(&mut self, grade: Grade) {
        if self.by_day {
            self.grade.to = grade;
        }
    }

    pub fn grade_to(&mut self, to: Grade, start: u32, ticks: u32) {
        self.grade = Crossfade { from: self.grade(start, 1.0), to, start, ticks };
        self.by_day = false;
    }

    pub fn fade_to(&mut self, to: Color, start: u32, ticks: u32) {
        // A transparent end takes the other end's hue, or a fade to white would pass through grey.
        let from = self.fade(start, 1.0);
        let from = if from.alpha() == 0 { to.with_alpha(0) } else { from };
        self.fade =
            Crossfade { from, to: if to.alpha() == 0 { from.with_alpha(0) } else { to }, start, ticks };
    }
}
