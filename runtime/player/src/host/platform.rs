//! What a game asks of the device that it runs on. The calls are slow and allocate, so a thread makes them.

use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use rtrb::{Producer, RingBuffer};
use tickloft_shared::sentence::Sentence;
use tickloft_shared::url::{self, MAX_URL};

use super::log::Warner;
use super::speakers::Speakers;
use super::threads::Worker;

/// Rate limits, so that a rule that fires in every step opens no flood of tabs and makes no constant vibration.
const URL_COOLDOWN: Duration = Duration::from_secs(1);
const HAPTIC_COOLDOWN: Duration = Duration::from_millis(40);

/// The services of the device that the game runs on. A call that fails is a warning, and the game goes on.
pub trait Platform: Send {
    /// The user's language as a tag such as `pt-BR`. It is asked once, as the game starts.
    fn language(&self) -> Option<String>;

    /// The address is always http or https.
    fn open_url(&mut self, url: &str) -> Result<(), String>;

    fn haptic(&mut self) -> Result<(), String>;

    /// The platform's own audio output, used in place of a desktop's default device.
    fn speakers(&self) -> Option<Arc<dyn Speakers>> {
        None
    }
}

/// A URL to open, or `None` for a haptic pulse.
type PlatformCall = Option<Sentence<MAX_URL>>;

/// The game thread's end of a [`Platform`].
pub(crate) struct PlatformQueue {
    ring: Producer<PlatformCall>,
    last_url: Option<Instant>,
    last_haptic: Option<Instant>,
    worker: Worker,
}

impl PlatformQueue {
    pub fn start(mut platform: Box<dyn Platform>, warner: Warner) -> Option<Self> {
        let (ring, mut calls) = RingBuffer::<PlatformCall>::new(16);
        let worker = Worker::start("platform", warner, move |context| {
            let mut can_vibrate = true;
            loop {
                let last_round = context.should_stop();
                while let Ok(call) = calls.pop() {
                    match call.as_ref().map(Sentence::as_str) {
                        Some(url) if let Err(why) = platform.open_url(url) => {
                            context.warn(format_args!("cannot open {url}: {why}"));
                        }
                        None if can_vibrate && let Err(why) = platform.haptic() => {
                            can_vibrate = false;
                            context.warn(format_args!("the game goes on without vibration: {why}"));
                        }
                        _ => {}
                    }
                }
                if last_round {
                    return;
                }
                thread::park();
            }
        })?;
        Some(Self { ring, last_url: None, last_haptic: None, worker })
    }

    pub fn open_url(&mut self, url: &str) {
        if url::check(url).is_ok() && has_cooled_down(&mut self.last_url, URL_COOLDOWN) {
            self.send(Some(Sentence::new(url)));
        }
    }

    pub fn haptic(&mut self) {
        if has_cooled_down(&mut self.last_haptic, HAPTIC_COOLDOWN) {
            self.send(None);
        }
    }

    fn send(&mut self, call: PlatformCall) {
        // The ring fills only if the platform hangs. The call is then dropped, since a late one would surprise the
        // user.
        let _ = self.ring.push(call);
        self.worker.wake();
    }
}

fn has_cooled_down(last: &mut Option<Instant>, rest: Duration) -> bool {
    let rested = last.is_none_or(|last| last.elapsed() >= rest);
    if rested {
        *last = Some(Instant::now());
    }
    rested
}
