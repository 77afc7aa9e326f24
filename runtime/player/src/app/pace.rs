//! Fits the game to the display's rate.

/// The rate to request when a display lists none. Android picks the nearest rate that it has.
const GUESS_HZ: f32 = 120.0;
/// A frame that begins within this fraction of a period from a vsync is snapped to that vsync.
const NEAR: f64 = 0.3;
/// Up to this fraction, only the excess over `NEAR` is passed to the game at once. Passing it all would shift the vsync
/// estimate to one stray frame, from which the next stray would be farther still.
const FAR: f64 = 0.4;
/// The fraction of its error that each snapped frame corrects, since no display runs at exactly its stated rate.
const CATCH_UP: f64 = 0.02;

/// The highest of the `offered` rates within the project's `limit`, or else the lowest.
pub(crate) fn rate_to_ask(offered: &[f32], limit: Option<u32>) -> f32 {
    let limit = limit.map(|hz| hz as f32);
    let offered = offered.iter().copied().filter(|hz| hz.is_finite() && *hz >= 1.0);
    // Displays state rates such as 60.000004.
    let within = offered.clone().filter(|hz| limit.is_none_or(|limit| *hz < limit + 1.0));
    within.reduce(f32::max).or(offered.reduce(f32::min)).or(limit).unwrap_or(GUESS_HZ)
}

/// Smooths delta time by snapping it to vsync. Frames are shown at vsync but begin whenever the thread is woken, and
/// moving the game by those uneven times would make steady motion jitter.
#[derive(Default)]
pub(crate) struct FramePacer {
    /// Seconds that have passed and that the game has not been given. It can be negative.
    owed: f64,
}

impl FramePacer {
    /// How far to move the game, `seconds` after the last frame began. No time is lost or gained.
    pub fn even(&mut self, seconds: f64, display_hz: Option<f32>) -> f64 {
        self.owed += seconds;
        let on_beat = display_hz.map(|hz| 1.0 / f64::from(hz)).and_then(|period| {
            let off = self.owed / period - (self.owed / period).round().max(1.0);
            (off.abs() <= FAR).then_some(self.owed - off.clamp(-NEAR, NEAR) * (1.0 - CATCH_UP) * period)
        });
        let given = on_beat.unwrap_or(self.owed.max(0.0));
        self.owed -= given;
        given
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_best_rate_within_the_projects_limit_is_asked_for() {
        let offered = [120.00001, 60.000004, 90.0, f32::NAN];
        let asked = [None, Some(100), Some(60), Some(30)].map(|limit| rate_to_ask(&offered, limit));
        assert_eq!(asked, [120.00001, 90.0, 60.000004, 60.000004]);
        assert_eq!([rate_to_ask(&[], None), rate_to_ask(&[], Some(60))], [120.0, 60.0]);
    }

    /// The delta times that a game gets over 10,000 frames that each begin up to a tenth of a period off vsync.
    fn given(stated_hz: Option<f32>, real_hz: f64) -> Vec<f64> {
        let start = |frame: u32| (f64::from(frame) + f64::from(frame * 7 % 11) / 50.0 - 0.1) / real_hz;
        let mut pacer = FramePacer::default();
        let given: Vec<_> = (5..10_005).map(|at| pacer.even(start(at + 1) - start(at), stated_hz)).collect();
        let drift = given.iter().sum::<f64>() - (start(10_005) - start(5));
        assert!(drift.abs() < 1.0 / real_hz, "{drift} s at {real_hz} Hz");
        given
    }

    #[test]
    fn uneven_frames_move_the_game_evenly_and_keep_time() {
        let worst = |stated, real| {
            given(stated, real).iter().map(|seconds| (seconds * real - 1.0).abs()).fold(0.0, f64::max)
        };
        for (stated, real) in [(60.0, 59.94), (90.0, 90.0), (120.0, 120.0), (120.0, 60.0), (144.0, 143.9)] {
            assert!(worst(Some(stated), real) < 0.01, "{stated} Hz");
            assert!(worst(None, real) > 0.1);
        }
    }

    #[test]
    fn a_display_that_is_not_at_its_stated_rate_still_keeps_time() {
        for real in [24.0, 47.0, 75.0, 120.0, 1000.0] {
            assert!(given(Some(60.0), real).iter().all(|&seconds| seconds >= 0.0));
        }
    }
}
