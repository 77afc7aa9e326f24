//! A linked player's game as it is now. The player sends only its input, and the editor plays that too.

use std::time::{Duration, Instant};

use tickloft_player::profile::Capture;
use tickloft_sim::{Entity, Game, LoadError, Move, Options, Playback, Plugin};

/// Catching up takes as long as the rest of the editor's last frame did, so that it gains on the player however slowly
/// the editor draws, but no less and no more than these.
const SLICE: [Duration; 2] = [Duration::from_millis(10), Duration::from_millis(200)];

pub struct Mirror {
    pub game: Game,
    playback: Playback,
    /// When it last stopped playing.
    rested: Instant,
    pub selected: Option<Entity>,
}

impl Mirror {
    /// `None` until the run's pack and the start of its recording have come.
    pub fn of(capture: &Capture, plugins: &[Plugin]) -> Option<Result<Self, LoadError>> {
        let (pack, replay) = capture.pack().zip(capture.replay())?;
        let options =
            Options { plugins: plugins.to_vec(), ..Options::default() }.starting_as(&replay.start, pack);
        Some(Game::new(pack.clone(), options).map(|game| Self {
            game,
            playback: Playback::new(pack),
            rested: Instant::now(),
            selected: None,
        }))
    }

    /// Plays what has come. Of a long stretch it plays only as much as a frame has time for.
    pub fn follow(&mut self, capture: &Capture) -> Result<(), LoadError> {
        let (began, slice) = (Instant::now(), self.rested.elapsed().clamp(SLICE[0], SLICE[1]));
        while began.elapsed() < slice {
            match capture.replay().and_then(|replay| self.playback.next(replay, &mut self.game)) {
                Some(Move::Step(input)) => self.game.skip(input),
                Some(Move::Load(scene)) => {
                    // In another scene, the same handle would name another entity.
                    self.selected = None;
                    self.game.load_scene(scene)?;
                }
                None => break,
            }
        }
        self.rested = Instant::now();
        Ok(())
    }

    /// The first tick whose hash was not the player's.
    pub fn differs_at(&self) -> Option<u64> {
        self.playback.mismatch().map(|(_, differed)| differed)
    }
}
