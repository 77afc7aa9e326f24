//! Where a platform plays sound.

use std::any::Any;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

/// What has become of the audio focus since it was taken.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum AudioFocus {
    #[default]
    Held,
    /// Another app sounds for a moment, as for a message, and the game may go on quietly.
    Ducked,
    /// Another app has the focus, until the system gives it back or the game next comes to the front.
    Lost,
}

/// An audio device. The sound's own thread makes every call, so they may be slow.
pub trait Speakers: Send + Sync {
    /// Gives a stream on the default device, which plays `feed` until it is dropped and raises `lost` if it fails.
    fn open(&self, feed: Feed, lost: Arc<AtomicBool>) -> Result<Box<dyn Any>, String>;

    /// Asks other apps to fall silent. False if the system wants the game to stay silent instead.
    fn take_focus(&self) -> bool {
        true
    }

    fn release_focus(&self) {}

    fn focus(&self) -> AudioFocus {
        AudioFocus::Held
    }

    /// Whether the phone is ringing or in a call.
    fn on_call(&self) -> bool {
        false
    }
}

type Fill = dyn FnMut(&mut [[f32; 2]], u32) + Send;

/// The source of a stream's samples.
pub struct Feed(pub(crate) Box<Fill>);

impl Feed {
    /// As [`Mixer::fill`](crate::Mixer::fill).
    pub fn fill(&mut self, frames: &mut [[f32; 2]], rate: u32) {
        self.0(frames, rate);
    }
}
