//! One playing sound: decoded, resampled and faded as it goes.

use tickloft_shared::ids::{BusId, SoundId};
use tickloft_shared::pack::{Sound, SoundCursor};

/// The shortest fade in, in seconds: enough to prevent a click, too little to soften the sound's attack.
const ATTACK: f32 = 0.002;
/// The shortest fade out or change of volume, in seconds.
pub const RELEASE: f32 = 0.005;

/// A value that moves linearly towards a target.
#[derive(Clone, Copy)]
pub struct Ramp {
    pub now: f32,
    target: f32,
    per_second: f32,
}

impl Ramp {
    pub fn at(now: f32) -> Self {
        Self { now, target: now, per_second: 0.0 }
    }

    /// Heads for `target` over `seconds`. A ramp that already has that target keeps its speed if that is faster.
    pub fn go(&mut self, target: f32, seconds: f32) {
        let per_second = (target - self.now).abs() / seconds;
        if target != self.target || per_second > self.per_second {
            (self.target, self.per_second) = (target, per_second);
        }
    }

    pub fn advance(&mut self, seconds: f32) -> f32 {
        // The floor keeps a very slow fade from rounding to no movement at all.
        let reach = (self.per_second * seconds).max(f32::EPSILON * 4.0);
        self.now = self.target.clamp(self.now - reach, self.now + reach);
        self.now
    }
}

/// How a sound is to be played.
#[derive(Clone, Copy)]
pub struct Play {
    pub sound: SoundId,
    pub bus: Option<BusId>,
    pub music: bool,
    pub volume: f32,
    pub pitch: f32,
    pub pan: f32,
    pub priority: u32,
    /// The fade-in time, in seconds.
    pub fade: f32,
    /// The loop start, in seconds into the sound. `None` plays it once.
    pub repeat_from: Option<f32>,
}

pub struct Voice {
    pub play: Play,
    pub volume: Ramp,
    /// A newer sound has stolen this voice, which is only fading out.
    pub stolen: bool,
    /// From 0 to 1: the fade in and out.
    level: Ramp,
    /// The left and right gains at the end of the last block.
    gains: [f32; 2],
    cursor: SoundCursor,
    /// The loop's start frame, and the decoder's cursor there, saved when playback first passes it.
    repeat: Option<(u32, SoundCursor)>,
    /// The four frames that the resampler interpolates. Playback is `phase` of the way from the second to the third.
    window: [[f32; 2]; 4],
    phase: f32,
    /// Frames left to play, counted from the second of `window`. A loop never counts them down.
    left: u32,
}

impl Voice {
    pub fn new(play: Play, sound: &Sound) -> Self {
        let frame = |seconds: f32| (f64::from(seconds) * f64::from(sound.rate())).round() as u32;
        let from = play.repeat_from.map(frame).map(|from| if from < sound.frames() { from } else { 0 });
        let mut voice = Self {
            play,
            volume: Ramp::at(play.volume),
            stolen: false,
            level: Ramp::at(0.0),
            gains: [0.0; 2],
            cursor: sound.start(),
            repeat: from.map(|from| (from, sound.start())),
            window: [[0.0; 2]; 4],
            phase: 0.0,
            left: sound.frames(),
        };
        voice.level.go(1.0, play.fade.max(ATTACK));
        (0..3).for_each(|_| voice.context(sound));
        voice
    }

    pub fn stop(&mut self, seconds: f32) {
        self.level.go(0.0, seconds.max(RELEASE));
    }

    /// Its next block starts from silence.
    pub fn hush(&mut self) {
        self.gains = [0.0; 2];
    }

    pub fn is_stopping(&self) -> bool {
        self.level.target == 0.0
    }

    pub fn should_stop(&self) -> bool {
        self.left == 0 || self.is_stopping() && self.level.now == 0.0
    }

    fn context(&mut self, sound: &Sound) {
        if let Some((from, there)) = &mut self.repeat {
            match self.cursor.position() {
                at if at == *from => *there = self.cursor,
                at if at == sound.frames() => self.cursor = *there,
                _ => {}
            }
        }
        let [left, right] = sound.read(&mut self.cursor).unwrap_or_default();
        let [_, a, b, c] = self.window;
        self.window = [a, b, c, [f32::from(left) / 32768.0, f32::from(right) / 32768.0]];
    }

    /// Adds its next frames to `block`. Its gain moves in a straight line across the block.
    pub fn mix(&mut self, sound: &Sound, bus_gain: f32, rate: f32, block: &mut [[f32; 2]]) {
        let count = block.len() as f32;
        let level = self.level.advance(count / rate);
        // This curve keeps a crossfade close to constant power.
        let gain = level * (2.0 - level) * self.volume.advance(count / rate) * bus_gain;
        let goal = [1.0 - self.play.pan, 1.0 + self.play.pan].map(|side| gain * side.min(1.0).sqrt());
        let mut gains = std::mem::replace(&mut self.gains, goal);
        let slopes = [(goal[0] - gains[0]) / count, (goal[1] - gains[1]) / count];
        let step = self.play.pitch * sound.rate() as f32 / rate;
        // A sound that ends away from zero would click, so its last moments fade.
        let per_frame_left = 1.0 / (ATTACK * rate * step);
        for frame in block {
            let ending = match self.repeat {
                Some(_) => 1.0,
                None => ((self.left as f32 - self.phase) * per_frame_left).clamp(0.0, 1.0),
            };
            let [a, b, c, d] = self.window;
            gains = [gains[0] + slopes[0], gains[1] + slopes[1]];
            frame[0] += between(a[0], b[0], c[0], d[0], self.phase) * gains[0] * ending;
            frame[1] += between(a[1], b[1], c[1], d[1], self.phase) * gains[1] * ending;
            self.phase += step;
            while self.phase >= 1.0 {
                self.phase -= 1.0;
                self.left = self.left.saturating_sub(self.repeat.is_none().into());
                self.context(sound);
            }
        }
    }
}

/// The Catmull-Rom curve from `b` to `c`.
#[inline]
fn between(a: f32, b: f32, c: f32, d: f32, t: f32) -> f32 {
    b + 0.5 * t * (c - a + t * (2.0 * a - 5.0 * b + 4.0 * c - d + t * (3.0 * (b - c) + d - a)))
}
