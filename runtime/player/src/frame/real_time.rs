//! Plays a recording at the speed that it was made at, whatever the display's rate, and keeps every frame's times.

use std::time::{Duration, Instant};

use tickloft_shared::alloc;
use tickloft_shared::replay::{Replay, TickInput};
use tickloft_sim::{Move, Playback};

use super::faults::FaultMonitor;
use crate::host::clock::thread_time;
use crate::profile::timings::{missed_refreshes, period_ms};
use crate::{Player, PlayerError};

/// One frame's times, in nanoseconds.
#[derive(Clone, Copy)]
pub(crate) struct FrameTimes {
    /// The time since the previous frame began, or 0 after a load or a pause.
    pub interval: u64,
    pub wall: u64,
    pub cpu: u64,
}

#[derive(Default)]
pub(crate) struct RealTime {
    pub frames: Vec<FrameTimes>,
    pub missed_refreshes: u64,
    pub watch: FaultMonitor,
    /// Whether the recording has played to its end.
    pub finished: bool,
    /// The input last taken from the recording, and the tick that it is for. A frame that fails to draw leaves it unused.
    taken: Option<(u64, TickInput)>,
    /// Wall and processor time of the steps that ran ahead of the latest frame, and belong to it.
    ahead: (Duration, Duration),
    /// The number of the latest frame in `frames`.
    noted: u64,
    /// The last frame began with a load, whose time the game must not catch up on.
    loaded: bool,
}

impl RealTime {
    /// Records the times of the player's latest frame, unless that is already done.
    pub fn note_frame(&mut self, player: &Player) {
        let Some(frame) = player.timings().frames().back().filter(|frame| frame.number > self.noted) else {
            return;
        };
        let (wall, cpu) = std::mem::take(&mut self.ahead);
        self.noted = frame.number;
        self.frames.push(FrameTimes {
            interval: frame.interval_ns,
            wall: frame.wall_ns + wall.as_nanos() as u64,
            cpu: frame.cpu_ns + cpu.as_nanos() as u64,
        });
        let period = (period_ms(player.timings().display()) * 1e6) as u64;
        self.missed_refreshes += missed_refreshes(frame.interval_ns, period);
        self.watch.frame(player);
    }

    /// Readies the game for a frame of `seconds`, and gives the seconds to run it for. `None` at the recording's end.
    ///
    /// Playback checks hashes and expectations between steps, which cannot be done inside a frame. So all but the last of
    /// the steps that are due run here, ahead of the frame.
    pub(super) fn feed(
        &mut self,
        player: &mut Player,
        (replay, playback): (&Replay, &mut Playback),
        mut seconds: f64,
    ) -> Result<Option<f64>, PlayerError> {
        self.note_frame(player);
        if std::mem::take(&mut self.loaded) || player.just_loaded {
            seconds = seconds.min(player.game.step_seconds());
        }
        while player.game.steps_due(seconds) > 0 || player.game.pending_scene().is_some() {
            let tick = player.game.tick();
            let unused = self.taken.filter(|&(taken_at, _)| taken_at == tick);
            match unused
                .map(|(_, input)| Move::Step(input))
                .or_else(|| playback.next(replay, &mut player.game))
            {
                Some(Move::Load(scene)) => {
                    player.load_scene(scene)?;
                    (self.loaded, seconds) = (true, 0.0);
                }
                Some(Move::Step(input)) if player.game.steps_due(seconds) > 1 => {
                    self.step_ahead(player, input)
                }
                Some(Move::Step(input)) => {
                    self.taken = Some((tick, input));
                    player.game.feed(input);
                    break;
                }
                None => {
                    self.finished = true;
                    return Ok(None);
                }
            }
        }
        Ok(Some(seconds))
    }

    fn step_ahead(&mut self, player: &mut Player, input: TickInput) {
        let (began, cpu, allocated) = (Instant::now(), thread_time(), alloc::counts());
        player.game.step_ahead(input);
        player.owed += alloc::counts() - allocated;
        self.ahead.0 += began.elapsed();
        self.ahead.1 += thread_time().saturating_sub(cpu);
        // Check for overflows now: if this step changes the scene, no frame will see its pools again.
        self.watch.frame(player);
    }
}
