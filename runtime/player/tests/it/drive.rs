//! Stepping a player, and waiting for what its threads do.

use std::time::{Duration, Instant};

use tickloft_player::{Advance, Player};

/// With nothing drawn.
#[track_caller]
pub fn step(player: &mut Player, steps: u32) {
    for _ in 0..steps {
        player.frame(Advance::Step, None).unwrap();
    }
}

/// The limit only keeps a failure from hanging.
#[track_caller]
pub fn wait_until(what: &str, mut done: impl FnMut() -> bool) {
    let began = Instant::now();
    while !done() {
        assert!(began.elapsed() < Duration::from_secs(60), "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(2));
    }
}
