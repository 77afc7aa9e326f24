//! A player whose input comes from a recording.

use std::sync::Arc;

use tickloft_shared::pack::Pack;
use tickloft_shared::replay::Replay;
use tickloft_sim::{Move, Options, Playback, Plugin};

use crate::{Player, PlayerError};

pub(super) struct Replaying {
    replay: Arc<Replay>,
    playback: Playback,
    /// It begins again at its end.
    looping: bool,
    /// The game's screen is made the recorded one, unless there is a canvas or a tool has its own.
    own_screen: bool,
}

impl Player {
    /// A silent game that plays a recording, a tick a frame, and then shows [`Shown::End`](crate::Shown::End).
    pub fn replaying(pack: Arc<Pack>, plugins: &[Plugin], replay: Arc<Replay>) -> Result<Self, PlayerError> {
        let options =
            Options { plugins: plugins.to_vec(), ..Options::default() }.starting_as(&replay.start, &pack);
        let playback = Playback::new(&pack);
        let mut player = Self::new(pack, options)?;
        player.replaying = Some(Replaying { replay, playback, looping: false, own_screen: true });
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

    pub(crate) fn is_replaying(&self) -> bool {
        self.replaying.is_some()
    }

    pub(crate) fn keep_hashes(&mut self) {
        self.replaying
            .iter_mut()
            .for_each(|replaying| replaying.playback = replaying.playback.clone().keeping_hashes());
    }

    /// Hands the game back to the devices. Gives where the recording had got to, and the state's hash there.
    pub fn end_replay(&mut self) -> Option<(Playback, u64)> {
        let mut playback = self.replaying.take()?.playback;
        let hash = playback.state_hash(self.game_mut());
        Some((playback, hash))
    }

    /// Loads what has to be, and feeds the game its next tick. False at the recording's end.
    pub(super) fn feed(&mut self, replaying: &mut Replaying, has_canvas: bool) -> Result<bool, PlayerError> {
        loop {
            match replaying.playback.next(&replaying.replay, self.game_mut()) {
                Some(Move::Load(scene)) => self.load_scene(scene)?,
                Some(Move::Step(input)) => {
                    let game = self.game_mut();
                    if replaying.own_screen && !has_canvas {
                        game.set_screen(replaying.playback.screen());
                    }
                    game.feed(input);
                    return Ok(true);
                }
                None if replaying.looping && self.game().tick() > 0 => {
                    replaying.playback = Playback::new(self.game().pack());
                    self.restart()?;
                }
                None => return Ok(false),
            }
        }
    }
}
