//! Keeps a mixer on the speakers, on a thread of its own: opens them, closes them for a pause, a phone call or
//! another app, and opens them again when the device changes, as when headphones are pulled out.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{SyncSender, sync_channel};
use std::thread;
use std::time::{Duration, Instant};

use super::{Controls, Mixer};
use crate::host::log::Warner;
use crate::host::speakers::{AudioFocus, Feed, Speakers};
use crate::host::threads::{Worker, WorkerContext};

/// The time between tries to open a device. A stream whose callback is not called for this long counts as lost.
const RETRY: Duration = Duration::from_secs(2);
/// How often the mixer's commands are drained while there is no device, and an open stream's health is checked.
const POLL: Duration = Duration::from_millis(100);
/// How often to check whether a phone call has begun or ended.
const CALL_POLL: Duration = Duration::from_millis(500);
/// Long enough for a fade to silence to leave the device's buffer.
const DRAIN: Duration = Duration::from_millis(120);

/// The mixer, owned by a stream's callback, which so needs no lock. It is sent back when the stream drops it.
struct MixerLoan {
    mixer: Option<Mixer>,
    home: SyncSender<Mixer>,
    asked: Arc<AtomicBool>,
}

impl MixerLoan {
    fn fill(&mut self, frames: &mut [[f32; 2]], rate: u32) {
        self.asked.store(true, Relaxed);
        self.mixer.iter_mut().for_each(|mixer| mixer.fill(frames, rate));
    }
}

impl Drop for MixerLoan {
    fn drop(&mut self) {
        if let Some(mixer) = self.mixer.take() {
            let _ = self.home.try_send(mixer);
        }
    }
}

pub(super) fn start(
    mixer: Mixer,
    controls: Arc<Controls>,
    speakers: Arc<dyn Speakers>,
    takes_focus: bool,
    warner: Warner,
) -> Option<Worker> {
    Worker::start("sound", warner, move |context| {
        let mut device = DeviceThread {
            controls: &controls,
            speakers: &*speakers,
            context,
            takes_focus,
            has_focus: false,
        };
        device.keep(mixer);
        device.release_focus();
    })
}

struct DeviceThread<'a> {
    controls: &'a Controls,
    speakers: &'a dyn Speakers,
    context: &'a WorkerContext,
    takes_focus: bool,
    has_focus: bool,
}

impl DeviceThread<'_> {
    fn keep(&mut self, mut mixer: Mixer) {
        let (home, returned) = sync_channel(1);
        let (mut next_try, mut warned) = (Instant::now(), false);
        while !self.context.should_stop() {
            let began = Instant::now();
            if !self.wanted() {
                mixer.idle();
                self.release_focus();
                thread::park();
                continue;
            } else if began < next_try {
                mixer.idle();
                thread::park_timeout(POLL);
                continue;
            } else if !self.may_play() {
                next_try = began + CALL_POLL;
                continue;
            }
            self.controls.yielded.store(false, Relaxed);
            let (lost, asked) = <(Arc<AtomicBool>, Arc<AtomicBool>)>::default();
            let mut loan = MixerLoan { mixer: Some(mixer), home: home.clone(), asked: asked.clone() };
            let feed = Feed(Box::new(move |frames, rate| loan.fill(frames, rate)));
            match self.speakers.open(feed, lost.clone()) {
                Ok(_stream) if self.outlasts(&lost, &asked) => {
                    self.controls.yielded.store(true, Relaxed);
                    thread::sleep(DRAIN);
                }
                // The stream was lost. Reopen at once, unless it failed as soon as it opened.
                Ok(_) => next_try = began + RETRY,
                Err(why) => {
                    if !std::mem::replace(&mut warned, true) {
                        self.context
                            .warn(format_args!("the game is silent until there is an audio device ({why})"));
                    }
                    next_try = Instant::now() + RETRY;
                }
            }
            let Ok(back) = returned.recv_timeout(RETRY) else {
                return self
                    .context
                    .warn("the audio device did not close, so the game is silent from now on");
            };
            mixer = back;
            mixer.hush();
        }
    }

    fn wanted(&self) -> bool {
        !self.context.should_stop() && !self.controls.paused.load(Relaxed)
    }

    /// Whether the game may make sound now. After a call the audio focus is requested again, which is what makes
    /// Android lift its own muting.
    fn may_play(&mut self) -> bool {
        if self.speakers.on_call() {
            self.release_focus();
            return false;
        }
        self.has_focus = self.has_focus || self.takes_focus && self.speakers.take_focus();
        (self.has_focus || !self.takes_focus) && self.follow_focus()
    }

    /// False while another app has the focus. The request stands meanwhile, so that the system can give it back.
    fn follow_focus(&self) -> bool {
        let focus = if self.has_focus { self.speakers.focus() } else { AudioFocus::Held };
        self.controls.ducked.store(focus == AudioFocus::Ducked, Relaxed);
        focus != AudioFocus::Lost
    }

    fn release_focus(&mut self) {
        if std::mem::take(&mut self.has_focus) {
            self.speakers.release_focus();
        }
    }

    /// Waits while a stream plays. False if it failed before the game was done with it.
    fn outlasts(&self, lost: &AtomicBool, asked: &AtomicBool) -> bool {
        // Counted in polls, so that a machine that slept is not taken for a stream that stalled.
        let (mut polls, mut quiet) = (0u32, 0);
        while self.wanted() && self.follow_focus() {
            quiet = if asked.swap(false, Relaxed) { 0 } else { quiet + 1 };
            if lost.load(Relaxed) || POLL * quiet > RETRY {
                return false;
            }
            polls += 1;
            if POLL * polls >= CALL_POLL {
                polls = 0;
                if self.speakers.on_call() {
                    break;
                }
            }
            thread::park_timeout(POLL);
        }
        true
    }
}
