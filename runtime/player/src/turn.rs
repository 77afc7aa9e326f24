//! Lets one start of the game at a time own the process's save, marker, speakers and link.
//!
//! After Back and a quick second start, Android creates the new activity before it destroys the old. The new one
//! cannot wait for that, since the thread that would do it is waiting for the new one. So it asks the old to end.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Ends a start's wait for events.
type Wake = Box<dyn Fn() + Send>;

static STARTS: AtomicU32 = AtomicU32::new(0);
static WAKE_LATEST: Mutex<Option<Wake>> = Mutex::new(None);
static PLAYING: Mutex<()> = Mutex::new(());

/// The right to play. Drop it after the player.
pub struct Turn {
    number: u32,
    _playing: MutexGuard<'static, ()>,
}

impl Turn {
    /// Tells the earlier start that its turn is over, and waits until it has ended, even by a panic. A later one
    /// calls `wake` to tell this one.
    pub fn take(wake: Wake) -> Self {
        let mut latest = WAKE_LATEST.lock().unwrap_or_else(PoisonError::into_inner);
        let number = STARTS.fetch_add(1, Relaxed) + 1;
        if let Some(wake_earlier) = latest.replace(wake) {
            wake_earlier();
        }
        drop(latest);
        Self { number, _playing: PLAYING.lock().unwrap_or_else(PoisonError::into_inner) }
    }

    pub fn is_over(&self) -> bool {
        STARTS.load(Relaxed) != self.number
    }
}
