//! A small synthesiser for sound effects, so that a game has sounds before anyone has recorded one.

use std::f32::consts::TAU;

pub const RATE: u32 = 44_100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wave {
    Square,
    Saw,
    Sine,
    Noise,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tone {
    pub wave: Wave,
    /// In hertz, at the start.
    pub pitch: f32,
    /// How far the pitch glides by the end, in semitones.
    pub slide: f32,
    /// How far it leaps a quarter of the way in, in semitones.
    pub leap: f32,
    pub seconds: f32,
    /// 0 holds the volume to the end, and more fades sooner.
    pub fade: f32,
    pub volume: f32,
}

const fn tone(wave: Wave, pitch: f32, slide: f32, leap: f32, seconds: f32, fade: f32) -> Tone {
    Tone { wave, pitch, slide, leap, seconds, fade, volume: 0.5 }
}

pub const PRESETS: [(&str, Tone); 7] = [
    ("Pickup", tone(Wave::Square, 990.0, 0.0, 5.0, 0.3, 1.5)),
    ("Shot", tone(Wave::Saw, 1400.0, -30.0, 0.0, 0.2, 1.0)),
    ("Blast", tone(Wave::Noise, 420.0, -30.0, 0.0, 0.7, 2.0)),
    ("Hurt", tone(Wave::Saw, 330.0, -18.0, -3.0, 0.22, 1.0)),
    ("Jump", tone(Wave::Square, 260.0, 16.0, 0.0, 0.22, 0.8)),
    ("Power", tone(Wave::Sine, 330.0, 19.0, 7.0, 0.55, 0.7)),
    ("Click", tone(Wave::Sine, 1200.0, -6.0, 0.0, 0.05, 2.0)),
];

impl Tone {
    /// One channel, at [`RATE`]. It starts and ends in silence, so that it does not click.
    pub fn samples(&self) -> Vec<i16> {
        /// The length of the fade at each end, in samples: 2 ms.
        const EDGE: f32 = 88.0;
        /// How many new random values the noise wave takes in each period.
        const GRAINS: f32 = 8.0;
        let count = (self.seconds * RATE as f32) as usize;
        let (mut phase, mut dice) = (0f32, 0x2545_f491_u32);
        let sample = |at: usize| {
            let share = at as f32 / count as f32;
            let semitones = self.slide * share + if share >= 0.25 { self.leap } else { 0.0 };
            let next = phase + (self.pitch * (semitones / 12.0).exp2() / RATE as f32).min(0.5);
            if (next * GRAINS).floor() != (phase * GRAINS).floor() {
                dice = dice.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            }
            phase = next.fract();
            let level = match self.wave {
                Wave::Square => 0.6f32.copysign(0.5 - phase),
                Wave::Saw => 1.6 * phase - 0.8,
                Wave::Sine => (phase * TAU).sin(),
                Wave::Noise => (dice >> 16) as f32 / 32_768.0 - 1.0,
            };
            let edges = (at.min(count - 1 - at) as f32 / EDGE).min(1.0);
            (level * edges * (1.0 - share).powf(self.fade) * self.volume * 32_767.0) as i16
        };
        (0..count).map(sample).collect()
    }

    /// As a WAV file.
    pub fn file(&self) -> Vec<u8> {
        let data: Vec<_> = self.samples().into_iter().flat_map(i16::to_le_bytes).collect();
        let (size, word) = (data.len() as u32, u32::to_le_bytes);
        let (pcm_mono, two_bytes_16_bits) = ([1, 0, 1, 0], [2, 0, 16, 0]);
        let header = [
            *b"RIFF",
            word(36 + size),
            *b"WAVE",
            *b"fmt ",
            word(16),
            pcm_mono,
            word(RATE),
            word(RATE * 2),
            two_bytes_16_bits,
            *b"data",
            word(size),
        ];
        [header.concat(), data].concat()
    }
}
