//! Seeded random numbers: SplitMix64, whose whole state is one counter.

use glam::Vec2;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Rng(pub u64);

impl Rng {
    /// A stream that depends only on a place and a salt.
    pub fn at(position: Vec2, salt: u64) -> Self {
        let mut place = Self(u64::from(position.x.to_bits()) << 32 | u64::from(position.y.to_bits()));
        Self(place.bits() ^ Self(salt).bits())
    }

    /// Seeds or streams that are close together give numbers that are unrelated.
    pub fn seeded(seed: u64, stream: u64) -> Self {
        Self(Self(Self(seed).bits() ^ stream).bits())
    }

    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    /// From 0 up to, but not including, 1.
    pub fn unit(&mut self) -> f32 {
        (self.bits() >> 40) as f32 / (1 << 24) as f32
    }

    /// As [`Self::unit`], with 53 bits in place of 24, for wide ranges and small chances.
    pub fn fine_unit(&mut self) -> f64 {
        (self.bits() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// Within a span of this width round zero.
    pub fn within(&mut self, width: f32) -> f32 {
        (self.unit() - 0.5) * width
    }

    /// Within a box of this size round the origin.
    pub fn inside(&mut self, size: Vec2) -> Vec2 {
        Vec2::new(self.within(size.x), self.within(size.y))
    }
}
