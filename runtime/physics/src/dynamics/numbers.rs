//! The world's shared constants, and what keeps all that enters it within the range in which its arithmetic stays finite.

use glam::Vec2;

use crate::{Rotation, Transform};

/// How many colours the solver sorts constraints into.
pub(super) const COLOURS: u8 = 24;
/// What finds no free colour is solved alone.
pub(super) const UNCOLOURED: u8 = COLOURS;
/// How many seconds all of an island must have been still.
pub(super) const TIME_TO_SLEEP: f32 = 0.5;
/// No coordinate or length is greater. A body that falls for ever stops here.
pub const FAR: f32 = 1e10;
/// No force or torque is greater. Its square is still finite.
pub const STRONGEST: f32 = 1e18;

/// Clamps, and makes a NaN the value nearest to zero.
#[inline]
pub fn within(value: f32, lower: f32, upper: f32) -> f32 {
    (if value.is_nan() { 0.0 } else { value }).clamp(lower, upper)
}

#[inline]
pub fn each_within(vector: Vec2, most: f32) -> Vec2 {
    Vec2::new(within(vector.x, -most, most), within(vector.y, -most, most))
}

/// Shortens a vector to `most`.
pub fn length_within(vector: Vec2, most: f32) -> Vec2 {
    let vector = each_within(vector, STRONGEST);
    let length = vector.length();
    if length > most { vector * (most / length) } else { vector }
}

pub fn is_unit(rotation: Rotation) -> bool {
    (rotation.x_axis().length_squared() - 1.0).abs() < 1e-3
}

/// With its position in range and its rotation a true one. It changes no transform that is so already.
pub fn sound(transform: Transform) -> Option<Transform> {
    let Transform { position, rotation } = transform;
    let rotation = if is_unit(rotation) { rotation } else { rotation.normalized() };
    (position.is_finite() && is_unit(rotation)).then(|| Transform::new(each_within(position, FAR), rotation))
}
