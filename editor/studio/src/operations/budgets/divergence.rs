//! Tells whether a recording still plays as it was made. One that does not may miss the busiest play that it was
//! recorded for, so no pool is shrunk because of it.

use std::fmt;

use tickloft_shared::replay::{Claim, Command, Replay};
use tickloft_sim::{Game, Playback};

#[derive(Clone)]
pub(crate) struct Divergence {
    pub recording: String,
    /// Follows the recording's name in a sentence.
    pub reason: String,
    /// The scenes that it was in, and those that it may have been in when it was made.
    pub scenes: Vec<String>,
}

impl Divergence {
    /// Finds whether a finished playback diverged. For each scene, `visited` says whether the run was there, and `onward`
    /// whether it could have gone there.
    pub fn find(
        name: &str,
        replay: &Replay,
        playback: &Playback,
        game: &Game,
        [visited, onward]: [&[bool]; 2],
    ) -> Option<Self> {
        let outcome = &replay.outcome;
        let last = outcome.comparable_hashes().last().map_or(0, |&(tick, _)| tick);
        let reason = if let Some((_, tick)) = playback.mismatch() {
            format!("plays otherwise than it was recorded, by tick {tick}")
        } else if last > game.tick() {
            format!("ends at tick {}, and was recorded up to tick {last}", game.tick())
        } else if let Some(unmet) = playback.unmet().first() {
            format!("fails: {}", unmet.message)
        } else if let Some(misfit) = replay.misfits(game.pack(), "").first() {
            format!("cannot play whole: {}", misfit.message)
        } else {
            outcome.other_simulation()?;
            "has the hashes of another release, so it may play otherwise than it was recorded".to_owned()
        };
        let names = |scene: &str| {
            let expects = |claim: &Claim| matches!(claim, Claim::Scene(name) if **name == *scene);
            replay.checks.iter().any(|check| expects(&check.expectation.claim))
                || replay
                    .commands
                    .iter()
                    .any(|(_, command)| matches!(command, Command::Expect(it, _) if expects(&it.claim)))
        };
        // A hash mismatch does not say which scenes the original run went to, so count all that it could have reached.
        let is_astray =
            playback.mismatch().is_some() || last > game.tick() || outcome.other_simulation().is_some();
        let scenes = game.pack().scenes.iter().zip(if is_astray { onward } else { visited });
        let scenes = scenes.filter(|(scene, is_in)| **is_in || names(&scene.name));
        let scenes = scenes.map(|(scene, _)| scene.name.clone()).collect();
        Some(Self { recording: name.to_owned(), reason, scenes })
    }
}

impl fmt::Display for Divergence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} {}, so no pool shrinks in `{}`",
            self.recording,
            self.reason,
            self.scenes.join("` or `")
        )
    }
}
