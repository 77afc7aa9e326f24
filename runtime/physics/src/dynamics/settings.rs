//! What a world is tuned by, and what each step is given.

use glam::Vec2;

use crate::Tolerance;

/// Lengths are in the world's units, and speeds in those units a second. Settings are not state.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    /// A distance too small to see. Contacts are made four of these before shapes touch.
    pub slop: f32,
    pub max_speed: f32,
    /// The fastest that shapes are pushed out of each other.
    pub push_speed: f32,
    /// A body counts as still while no point of it is faster.
    pub sleep_speed: f32,
    /// Shapes that meet more slowly do not bounce, so that they come to rest.
    pub bounce_speed: f32,
    /// Shapes that meet more slowly make no [`Impact`](super::Impact).
    pub impact_speed: f32,
    /// The side from which one-way shapes block.
    pub up: Vec2,
}

impl Settings {
    pub fn new(units_per_metre: f32) -> Self {
        Self {
            slop: Tolerance::new(units_per_metre).slop,
            max_speed: 400.0 * units_per_metre,
            push_speed: 3.0 * units_per_metre,
            sleep_speed: 0.05 * units_per_metre,
            bounce_speed: units_per_metre,
            impact_speed: units_per_metre,
            up: Vec2::NEG_Y,
        }
    }

    pub(super) fn tolerance(&self) -> Tolerance {
        Tolerance { slop: self.slop, speculative: self.speculative() }
    }

    /// Shapes that are no farther apart have contact points.
    pub(super) fn speculative(&self) -> f32 {
        4.0 * self.slop
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Step {
    /// In seconds, at most 1. It may differ from step to step, and 0 moves nothing.
    pub dt: f32,
    /// From 1 to 64. More are stiffer, and slower.
    pub sub_steps: u32,
    /// A change wakes every body.
    pub gravity: Vec2,
}
