//! Sound. The game thread passes requests through a ring and volumes through atomics, and never waits.

mod audition;

mod device;
mod mixer;
mod voice;

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};

pub use audition::Audition;

pub use mixer::Mixer;
use rtrb::{Producer, RingBuffer};
use tickloft_shared::game::EnginePool;
use tickloft_shared::ids::{BusId, RefKind, SoundId};
use tickloft_sim::{Cue, Game, Request};
use voice::Play;

use crate::host::log::Warner;
use crate::host::speakers::Speakers;
use crate::host::threads::Worker;

/// One for each bus, and the last for sounds that have none.
const FADERS: usize = RefKind::Bus.limit() + 1;
/// The ring holds this many frames that each fill their budget of requests.
const RING_FRAMES: usize = 16;
/// The gain under another app's short sound, -14 dB, which is what Android gives the players that it turns down.
const DUCKED: f32 = 0.2;

/// A request from the game thread to the mixer. Fade times are in seconds.
#[derive(Clone, Copy)]
enum Command {
    Play(Play),
    StopSound(SoundId, f32),
    StopMusic(f32),
    EndScene,
}

#[derive(Default)]
struct Controls {
    /// Each fader's gain, as the bits of an `f32`.
    gains: [AtomicU32; FADERS],
    paused: AtomicBool,
    /// Another app is playing a short sound, so the mix is turned down.
    ducked: AtomicBool,
    /// The speakers are about to be closed.
    yielded: AtomicBool,
}

impl Controls {
    /// The gain of the whole mix.
    fn level(&self) -> f32 {
        if self.paused.load(Relaxed) || self.yielded.load(Relaxed) {
            0.0
        } else if self.ducked.load(Relaxed) {
            DUCKED
        } else {
            1.0
        }
    }

    fn gain(&self, fader: usize) -> f32 {
        f32::from_bits(self.gains[fader].load(Relaxed))
    }

    fn follow(&self, game: &Game) {
        for (bus, gain) in self.gains.iter().enumerate().take(game.pack().settings().buses.len()) {
            gain.store(game.gain(Some(BusId(bus as u16))).to_bits(), Relaxed);
        }
        self.gains[FADERS - 1].store(game.gain(None).to_bits(), Relaxed);
    }
}

/// The game thread's end of a [`Mixer`].
pub(crate) struct Audio {
    commands: Producer<Command>,
    /// Slots of the ring that effects leave free, so that a stalled device loses no music and no stop.
    reserved: usize,
    controls: Arc<Controls>,
    device: Option<Worker>,
}

impl Audio {
    pub fn new(game: &Game) -> (Self, Mixer) {
        let budgets = game.pack().scenes.iter().map(|scene| scene.budget(EnginePool::Requests).capacity);
        let slots = budgets.max().unwrap_or(0).clamp(64, 4096) as usize * RING_FRAMES;
        let ((commands, orders), controls) = (RingBuffer::new(slots), Arc::new(Controls::default()));
        controls.follow(game);
        let mixer = Mixer::new(game.pack(), orders, controls.clone());
        (Self { commands, reserved: slots / 2, controls, device: None }, mixer)
    }

    /// Starts the device thread paused, so no device opens before the game plays. `None` with no speakers or no sounds.
    pub fn on_speakers(game: &Game, speakers: Option<Arc<dyn Speakers>>, warner: Warner) -> Option<Self> {
        let speakers = speakers.filter(|_| !game.pack().sounds.is_empty())?;
        let (audio, mixer) = Self::new(game);
        audio.set_paused(true);
        let takes_focus = game.pack().settings().audio_focus;
        let device = device::start(mixer, audio.controls.clone(), speakers, takes_focus, warner);
        Some(Self { device, ..audio })
    }

    pub fn follow_volumes(&self, game: &Game) {
        self.controls.follow(game);
    }

    pub fn set_paused(&self, paused: bool) {
        if self.controls.paused.swap(paused, Relaxed) != paused {
            self.device.iter().for_each(Worker::wake);
        }
    }

    /// Stops the effects that repeat.
    pub fn end_scene(&mut self) {
        let _ = self.commands.push(Command::EndScene);
    }

    /// Queues a request for the mixer, and ignores one that is not about sound.
    pub fn take(&mut self, request: Request) {
        let command = match request {
            Request::Sound(cue) if !cue.repeat && self.commands.slots() <= self.reserved => return,
            Request::Sound(Cue { sound, bus, volume, pitch, pan, priority, repeat }) => {
                let repeat_from = repeat.then_some(0.0);
                Command::Play(Play {
                    sound,
                    bus,
                    music: false,
                    volume,
                    pitch,
                    pan,
                    priority,
                    fade: 0.0,
                    repeat_from,
                })
            }
            Request::Music { sound, bus, volume, fade, repeat_from } => {
                let (pitch, pan, priority) = (1.0, 0.0, 0);
                Command::Play(Play {
                    sound,
                    bus,
                    music: true,
                    volume,
                    pitch,
                    pan,
                    priority,
                    fade,
                    repeat_from,
                })
            }
            Request::StopSound { sound, fade } => Command::StopSound(sound, fade),
            Request::StopMusic { fade } => Command::StopMusic(fade),
            _ => return,
        };
        // The ring fills only if nothing is mixing, and then nothing is heard either.
        let _ = self.commands.push(command);
    }
}
