//! Decides when frames have run long for long enough that the quality should step down.

/// Play is judged in stretches of this many seconds, so that one hitch changes nothing.
const STRETCH: f64 = 2.0;
/// A frame is long at this multiple of the display's period.
const LONG: f64 = 1.25;
/// Frames are judged against at most this refresh rate: missing a faster display's is no reason to lower the quality.
const SMOOTH_HZ: f32 = 60.0;

#[derive(Default)]
pub(crate) struct AutoQuality {
    seconds: f64,
    frames: u32,
    long: u32,
}

impl AutoQuality {
    /// Notes the time from one frame to the next. True when over a third of a stretch's frames were long.
    pub fn too_slow(&mut self, seconds: f64, display_hz: Option<f32>) -> bool {
        let period = 1.0 / f64::from(display_hz.map_or(SMOOTH_HZ, |hz| hz.min(SMOOTH_HZ)));
        self.seconds += seconds.min(STRETCH / 8.0);
        self.frames += 1;
        self.long += u32::from(seconds > period * LONG);
        if self.seconds < STRETCH {
            return false;
        }
        let stretch = std::mem::take(self);
        stretch.long * 3 > stretch.frames
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn verdicts(display_hz: f32, frames: usize, seconds: impl Fn(usize) -> f64) -> usize {
        let mut auto = AutoQuality::default();
        (0..frames).filter(|&frame| auto.too_slow(seconds(frame), Some(display_hz))).count()
    }

    #[test]
    fn steady_long_frames_step_down_once_a_stretch() {
        assert_eq!(verdicts(60.0, 130, |_| 1.0 / 30.0), 2);
    }

    #[test]
    fn hitches_a_slow_display_and_sixty_on_a_fast_display_do_not() {
        assert_eq!(verdicts(60.0, 1000, |frame| if frame % 20 == 0 { 3.0 } else { 1.0 / 60.0 }), 0);
        assert_eq!(verdicts(30.0, 1000, |_| 1.0 / 30.0), 0);
        assert_eq!(verdicts(120.0, 1000, |_| 1.0 / 60.0), 0);
    }
}
