//! Plays one sound outside any game, so that a tool can let its user hear it.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use rtrb::RingBuffer;
use tickloft_shared::ids::SoundId;
use tickloft_shared::pack::Sound;

use super::voice::Play;
use super::{Command, Controls, FADERS, Mixer, device};
use crate::PlayerError;
use crate::host::desktop::default_speakers;
use crate::host::log::Log;
use crate::host::threads::Worker;

/// A sound preview. It plays until it ends or this is dropped.
pub struct Audition {
    _device: Option<Worker>,
    _log: Log,
}

impl Audition {
    /// `warn` is told, on another thread, if there is no audio device.
    pub fn start(sound: Arc<Sound>, warn: impl Fn(&str) + Send + 'static) -> Result<Self, PlayerError> {
        let (log, controls) = (Log::start()?, Arc::new(Controls::default()));
        log.set_sink(Box::new(move |line| warn(&line.text)));
        controls.gains[FADERS - 1].store(1f32.to_bits(), Relaxed);
        let (mut commands, orders) = RingBuffer::new(1);
        let _ = commands.push(Command::Play(Play {
            sound: SoundId(0),
            bus: None,
            music: false,
            volume: 1.0,
            pitch: 1.0,
            pan: 0.0,
            priority: 0,
            fade: 0.0,
            repeat_from: None,
        }));
        let mixer = Mixer::of(vec![sound], 1, orders, controls.clone());
        let start = |speakers| device::start(mixer, controls, speakers, false, log.warner());
        Ok(Self { _device: default_speakers().and_then(start), _log: log })
    }
}
