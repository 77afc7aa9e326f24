//! The light that falls everywhere. A change to it lasts, so it is state: a restored tick looks as it did.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use tickloft_shared::Color;
use tickloft_shared::game::HourColor;

use super::SceneState;
use crate::core::math::MinMax;
use crate::scene::level::Level;

/// It is counted in the scene's steps, so it goes on while the world is paused.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct AmbientChange {
    from: Vec3,
    to: Vec3,
    start: u32,
    ticks: u32,
}

impl AmbientChange {
    pub fn new(from: Vec3, to: Color, start: u32, ticks: u32) -> Self {
        Self { from, to: light_of(to), start, ticks }
    }
}

/// A colour as light, with its alpha as the strength.
pub(crate) fn light_of(color: Color) -> Vec3 {
    let [red, green, blue, alpha] = color.to_unit();
    Vec3::new(red, green, blue) * alpha
}

impl SceneState {
    pub fn ambient(&self, level: &Level, blend: f32) -> Vec3 {
        if let Some(AmbientChange { from, to, start, ticks }) = self.ambient {
            let passed = self.steps.saturating_sub(start) as f32 - 1.0 + blend;
            return match ticks > 0 && passed < ticks as f32 {
                true => from + (to - from) * (passed / ticks as f32).at_least(0.0),
                false => to,
            };
        }
        let of_day =
            level.settings().day.as_ref().and_then(|day| at_hour(&day.ambient, self.clocks.hour as f32));
        of_day.unwrap_or(light_of(level.settings().ambient))
    }
}

/// The colours may be listed in any order; the last of one day leads to the first of the next.
fn at_hour(colors: &[HourColor], hour: f32) -> Option<Vec3> {
    let since = |key: &HourColor| (hour - key.hour).rem_euclid(24.0);
    let last = colors.iter().min_by(|a, b| since(a).total_cmp(&since(b)))?;
    let next = colors.iter().max_by(|a, b| since(a).total_cmp(&since(b)))?;
    let (from, to) = (light_of(last.color), light_of(next.color));
    Some(from + (to - from) * (since(last) / (since(last) + 24.0 - since(next)).at_least(1e-3)))
}
