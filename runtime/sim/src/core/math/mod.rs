//! Maths that gives the same bits on every processor.

mod angle;
mod decimal;
mod noise;
mod pair;
mod rect;
mod rng;
mod triangulate;

pub(crate) use angle::Angle;
pub(crate) use decimal::decimal;
use glam::Vec2;
pub(crate) use noise::noise;
pub(crate) use pair::{BoundsCheck, Pair};
pub(crate) use rect::Rect;
pub(crate) use rng::Rng;
pub(crate) use tickloft_shared::game::ease;
pub(crate) use triangulate::{signed_area, triangulate};

/// No entity moves faster, in pixels a second, so that no position ever overflows.
pub(crate) const TOP_SPEED: f32 = 1e5;

/// `min` and `max` by plain comparison. The standard ones may return either of 0 and -0, and processors differ.
pub(crate) trait MinMax: PartialOrd + Sized {
    #[inline]
    fn at_most(self, most: Self) -> Self {
        if self < most { self } else { most }
    }

    #[inline]
    fn at_least(self, least: Self) -> Self {
        if self > least { self } else { least }
    }
}

impl MinMax for f32 {}
impl MinMax for f64 {}

/// Moves `from` to `to` by at most `most`.
pub(crate) fn approach(from: f32, to: f32, most: f32) -> f32 {
    from + (to - from).clamp(-most, most)
}

/// The share of a gap that closes in `seconds`, when half of it closes in `half_life`.
pub(crate) fn closing(half_life: f32, seconds: f32) -> f32 {
    if half_life > 0.0 { 1.0 - libm::exp2f(-seconds / half_life) } else { 1.0 }
}

/// Rounds to 1/256 of a pixel. Sums of such offsets are exact, so an entity that is moved by their
/// differences comes back to the very same place however long it loops.
pub(crate) fn snap(offset: Vec2) -> Vec2 {
    (offset * 256.0).round() / 256.0
}
