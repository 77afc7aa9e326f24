//! Lets only one instance of the game in a process own the save, the crash marker, the speakers and the link.
//!
//! After Back and a quick second start, Android creates the new activity before it destroys the old, and may put that
//! off for seconds. So the new one asks the old to end.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// A callback that asks an instance of the game to end.
type End = Box<dyn FnOnce() + Send>;

static END_LATEST: Mutex<Option<End>> = Mutex::new(None);
static PLAYING: Mutex<()> = Mutex::new(());

/// An instance's place in the queue for the right to play.
pub struct Turn(());

impl Turn {
    /// Asks the previous instance to end, without waiting. The next instance will call `end` in its turn.
    pub fn take(end: End) -> Self {
        let earlier = END_LATEST.lock().unwrap_or_else(PoisonError::into_inner).replace(end);
        earlier.into_iter().for_each(|end| end());
        Self(())
    }

    /// Blocks until no other instance is playing, even one that panics. Drop the guard after the player.
    pub fn wait(self) -> MutexGuard<'static, ()> {
        PLAYING.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
