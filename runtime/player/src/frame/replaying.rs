//! A player whose input comes from a recording.

use std::sync::Arc;

use tickloft_shared::pack::Pack;
use tickloft_shared::replay::Replay;
use tickloft_sim::{Move, Options, Playback, Plugin};

#[cfg(feature = "link")]
use super::real_time::RealTime;
use crate::{Advance, Player, PlayerError};

pub(super) struct Replaying {
    replay: Arc<Replay>,
    playback: Playback,
    /// It begins again at its end.
    looping: bool,
    /// Whether to set the game's screen to the recorded one, when there is no canvas. `keep_screen` turns it off.
    own_screen: bool,
    /// Set for playback in real time. Without it, each frame plays one tick.
    #[cfg(feature = "link")]
    real_time: Option<RealTime>,
}

impl Player {
    /// A silent game that plays a recording, a tick a frame, and then shows [`Shown::End`](crate::Shown::End).
    pub fn replaying(pack: Arc<Pack>, plugins: &[Plugin], replay: Arc<Replay>) -> Result<Self, PlayerError> {
        let options =
            Options { plugins: plugins.to_vec(), ..Options::default() }.starting_as(&replay.start, &pack);
        let playback = Playback::new(&pack);
        let mut player = Self::new(pack, options)?;
        player.replaying = Some(Replaying {
            replay,
            playback,
            looping: false,
            own_screen: true,
            #[cfg(feature = "link")]
            real_time: None,
        });
        Ok(player)
    }

    /// The recording begins again whenever it ends, for a benchmark that outlasts it.
    pub fn loop_replay(&mut self) {
        self.replaying.iter_mut().for_each(|replaying| replaying.looping = true);
    }

    /// The recording leaves the game's screen as it is.
    pub fn keep_screen(&mut self) {
        self.replaying.iter_mut().for_each(|replaying| replaying.own_screen = false);
    }

    /// The recording advances by the time that each frame is given.
    #[cfg(feature = "link")]
    pub(crate) fn replay_in_real_time(&mut self) {
        self.replaying.iter_mut().for_each(|replaying| replaying.real_time = Some(RealTime::default()));
    }

    /// What was measured in real time, up to the latest frame.
    #[cfg(feature = "link")]
    pub(crate) fn take_real_time(&mut self) -> Option<RealTime> {
        let mut real_time = self.replaying.as_mut()?.real_time.take()?;
        real_time.note_frame(self);
        Some(real_time)
    }

    pub(crate) fn is_replaying(&self) -> bool {
        self.replaying.is_some()
    }

    pub(crate) fn keep_hashes(&mut self) {
        self.replaying
            .iter_mut()
            .for_each(|replaying| replaying.playback = replaying.playback.clone().keeping_hashes());
    }

    /// Stops the replay, so that live input drives the game. Returns the playback's position and the state hash there.
    pub fn end_replay(&mut self) -> Option<(Playback, u64)> {
        let mut playback = self.replaying.take()?.playback;
        let hash = playback.state_hash(self.game_mut());
        Some((playback, hash))
    }

    /// Loads what has to be, and feeds the game its next tick. Gives how the frame advances, in place of `asked`,
    /// or nothing at the recording's end.
    #[cfg_attr(not(feature = "link"), expect(unused_variables))]
    pub(super) fn feed(
        &mut self,
        replaying: &mut Replaying,
        asked: Advance,
        has_canvas: bool,
    ) -> Result<Option<Advance>, PlayerError> {
        #[cfg(feature = "link")]
        if let (Some(real_time), Advance::Seconds(seconds)) = (&mut replaying.real_time, asked) {
            let seconds = real_time.feed(self, (&replaying.replay, &mut replaying.playback), seconds)?;
            return Ok(seconds.map(Advance::Seconds));
        }
        loop {
            let Self { game, recorder, .. } = self;
            let next = replaying
                .playback
                .next_with(&replaying.replay, game, &mut |game, it| recorder.tweak(game, it));
            match next {
                Some(Move::Load(scene)) => self.load_scene(scene)?,
                Some(Move::Step(input)) => {
                    let game = self.game_mut();
                    if replaying.own_screen && !has_canvas {
                        game.set_screen(replaying.playback.screen());
                    }
                    game.feed(input);
                    return Ok(Some(Advance::Step));
                }
                None if replaying.looping && self.game().tick() > 0 => {
                    replaying.playback = Playback::new(self.game().pack());
                    self.restart()?;
                }
                None => return Ok(None),
            }
        }
    }
}
