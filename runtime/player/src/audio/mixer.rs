//! The audio thread's side: a fixed set of voices, summed. Nothing here locks, allocates or frees.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use rtrb::Consumer;
use tickloft_shared::pack::{Pack, Sound};

use super::voice::{Play, RELEASE, Ramp, Voice};
use super::{Command, Controls, FADERS};

/// Frames between two updates of the gains.
const BLOCK: usize = 64;
/// One voice for the music that is playing, and two for tracks that are fading out.
const MUSIC_VOICES: usize = 3;
/// The fade time, in seconds, for a change of bus volume and for a pause.
const GLIDE: f32 = 0.02;
/// The limiter's release time constant, in seconds.
const RECOVERY: f32 = 0.1;

/// Makes a game's sound. [`Player::mixer`](crate::Player::mixer) gives one.
pub struct Mixer {
    sounds: Vec<Arc<Sound>>,
    commands: Consumer<Command>,
    controls: Arc<Controls>,
    /// Oldest first. Its capacity is twice the voice limit, so that stolen voices can fade out.
    voices: Vec<Voice>,
    effect_voices: usize,
    faders: [Ramp; FADERS],
    /// The gain of the whole mix: 0 while the game is paused, and low while it is ducked.
    audible: Ramp,
    /// What the limiter divides by: at least 1.
    peak: f32,
}

impl Mixer {
    pub(super) fn new(pack: &Pack, commands: Consumer<Command>, controls: Arc<Controls>) -> Self {
        Self::of(pack.sounds.clone(), pack.settings().voices as usize, commands, controls)
    }

    pub(super) fn of(
        sounds: Vec<Arc<Sound>>,
        effect_voices: usize,
        commands: Consumer<Command>,
        controls: Arc<Controls>,
    ) -> Self {
        Self {
            sounds,
            commands,
            voices: Vec::with_capacity(2 * (effect_voices + MUSIC_VOICES)),
            effect_voices,
            faders: std::array::from_fn(|fader| Ramp::at(controls.gain(fader))),
            controls,
            audible: Ramp::at(1.0),
            peak: 1.0,
        }
    }

    /// Writes the next frames, left and right, from -1 to 1, at `rate` frames in a second.
    pub fn fill(&mut self, frames: &mut [[f32; 2]], rate: u32) {
        self.obey();
        let rate = rate.max(1) as f32;
        self.audible.go(self.controls.level(), GLIDE);
        for (index, fader) in self.faders.iter_mut().enumerate() {
            fader.go(self.controls.gain(index), GLIDE);
        }
        frames.fill([0.0; 2]);
        for block in frames.chunks_mut(BLOCK) {
            let seconds = block.len() as f32 / rate;
            let (before, after) = (self.audible.now, self.audible.advance(seconds));
            self.faders.iter_mut().for_each(|fader| _ = fader.advance(seconds));
            // Voices do not advance during a pause, so they resume where they stopped.
            if before > 0.0 || after > 0.0 {
                for voice in &mut self.voices {
                    let fader = voice.play.bus.map_or(FADERS - 1, |bus| bus.index());
                    voice.mix(
                        &self.sounds[voice.play.sound.index()],
                        self.faders[fader].now * after,
                        rate,
                        block,
                    );
                }
                self.voices.retain(|voice| !voice.should_stop());
                self.limit(block, rate);
            }
        }
    }

    /// Turns the whole mix down for a moment rather than let it clip.
    fn limit(&mut self, block: &mut [[f32; 2]], rate: f32) {
        let recovery = 1.0 - 1.0 / (RECOVERY * rate);
        for [left, right] in block {
            self.peak = (self.peak * recovery).max(left.abs()).max(right.abs()).max(1.0);
            (*left, *right) = (*left / self.peak, *right / self.peak);
        }
    }

    /// Runs in place of `fill` while there is no device. Unless paused, it drops every voice that does not loop.
    pub(super) fn idle(&mut self) {
        self.obey();
        if !self.controls.paused.load(Relaxed) {
            self.voices.retain(|voice| voice.play.repeat_from.is_some() && !voice.is_stopping());
        }
    }

    /// The next frames fade in, since they are the first on a new device.
    pub(super) fn hush(&mut self) {
        self.audible = Ramp::at(0.0);
        self.voices.iter_mut().for_each(Voice::hush);
    }

    fn obey(&mut self) {
        while let Ok(command) = self.commands.pop() {
            match command {
                Command::Play(play) => self.play(play),
                Command::StopSound(sound, fade) => self.stop(fade, |play| !play.music && play.sound == sound),
                Command::StopMusic(fade) => self.stop(fade, |play| play.music),
                Command::EndScene => self.stop(GLIDE, |play| !play.music && play.repeat_from.is_some()),
            }
        }
    }

    fn stop(&mut self, fade: f32, which: impl Fn(&Play) -> bool) {
        self.voices.iter_mut().filter(|voice| which(&voice.play)).for_each(|voice| voice.stop(fade));
        self.voices.retain(|voice| !voice.should_stop());
    }

    fn play(&mut self, play: Play) {
        let goes_on = |voice: &&mut Voice| {
            (voice.play.sound, voice.play.music) == (play.sound, play.music)
                && !voice.is_stopping()
                && (play.music || play.repeat_from.is_some() && voice.play.repeat_from.is_some())
        };
        if let Some(voice) = self.voices.iter_mut().find(goes_on) {
            return voice.volume.go(play.volume, play.fade.max(GLIDE));
        }
        if play.music {
            self.stop(play.fade, |other| other.music);
        }
        let is_rival = |voice: &Voice| voice.play.music == play.music && !voice.stolen;
        let most = if play.music { MUSIC_VOICES } else { self.effect_voices };
        if self.voices.iter().filter(|voice| is_rival(voice)).count() >= most {
            // Voice stealing takes one that is stopping, else the lowest priority, one-shots before loops, oldest
            // first.
            let worth = |voice: &&mut Voice| {
                (!voice.is_stopping(), voice.play.priority, voice.play.repeat_from.is_some())
            };
            let least = self.voices.iter_mut().filter(|voice| is_rival(voice)).min_by_key(worth);
            let Some(victim) =
                least.filter(|voice| voice.is_stopping() || voice.play.priority <= play.priority)
            else {
                return;
            };
            victim.stolen = true;
            victim.stop(RELEASE);
            self.voices.retain(|voice| !voice.should_stop());
        }
        if self.voices.len() == self.voices.capacity() {
            let Some(faintest) = self.voices.iter().position(|voice| voice.stolen) else { return };
            self.voices.remove(faintest);
        }
        self.voices.push(Voice::new(play, &self.sounds[play.sound.index()]));
    }
}
