//! Easing curves, each from 0 at 0 to 1 at 1.

use std::f32::consts::TAU;

use glam::Vec2;

use super::Ease;

/// Gives the same bits on every processor.
pub fn ease(ease: Ease, t: f32) -> f32 {
    if t <= 0.0 || t >= 1.0 {
        return t.clamp(0.0, 1.0);
    }
    let left = 1.0 - t;
    match ease {
        Ease::Linear => t,
        Ease::In => t * t * t,
        Ease::Out => 1.0 - left * left * left,
        Ease::InOut => t * t * (3.0 - 2.0 * t),
        // Overshoots by about a tenth.
        Ease::Back => 1.0 - left * left * (2.7 * left - 1.7),
        Ease::Elastic => 1.0 - left * left * left * left * cosine(t * 1260.0),
        Ease::Bounce => {
            // A fall that takes 4/11 of the time, and then three hops, each half as long as the one before.
            let time = t * 11.0;
            let (top, half) = match time {
                ..4.0 => (0.0, 4.0),
                4.0..8.0 => (6.0, 2.0),
                8.0..10.0 => (9.0, 1.0),
                _ => (10.5, 0.5),
            };
            1.0 - (half * half - (time - top) * (time - top)) / 16.0
        }
    }
}

/// Worked out within one quarter of a turn, and so exact at each quarter.
fn cosine(degrees: f32) -> f32 {
    const TURN: f64 = (1u64 << 32) as f64;
    let angle = (f64::from(degrees) / 360.0 * TURN) as i64 as u32;
    let within = Vec2::from_angle((angle % (1 << 30)) as f32 * (TAU / TURN as f32));
    [within.x, -within.y, -within.x, within.y][angle as usize >> 30]
}
