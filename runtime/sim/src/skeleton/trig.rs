//! Trigonometry by polynomials with no branch, which vectorises. Angles are in turns.

use std::f32::consts::TAU;

use glam::{Affine2, Vec2};
use tickloft_shared::pack::RigTransform;

/// Adding this leaves an `f32` below 2²² no bits for its fraction.
const ROUNDER: f32 = 12_582_912.0;

/// The same direction, from -0.5 to 0.5.
#[inline]
pub(super) fn wrapped(turns: f32) -> f32 {
    turns - ((turns + ROUNDER) - ROUNDER)
}

/// Within 2e-7.
#[inline]
pub(super) fn sine(turns: f32) -> f32 {
    let turns = wrapped(turns);
    // The sine is symmetric about a quarter turn, up to which its Taylor series needs six terms.
    let beyond = 0.5 - turns.abs();
    let x = if turns.abs() < beyond { turns.abs() } else { beyond }.copysign(turns) * TAU;
    let square = x * x;
    let terms = [1.0 / 362_880.0, -1.0 / 5040.0, 1.0 / 120.0, -1.0 / 6.0, 1.0];
    x * terms.into_iter().fold(-1.0 / 39_916_800.0, |sum, term| sum * square + term)
}

#[inline]
pub(super) fn cosine(turns: f32) -> f32 {
    sine(turns + 0.25)
}

#[inline]
pub(super) fn direction(turns: f32) -> Vec2 {
    Vec2::new(cosine(turns), sine(turns))
}

/// The direction of a vector, within 2e-6 turns, and exact along the axes.
#[inline]
pub(crate) fn turns_of(vector: Vec2) -> f32 {
    let Vec2 { x, y } = vector.abs();
    let (small, large) = if y < x { (y, x) } else { (x, y) };
    let ratio = small / (large + f32::MIN_POSITIVE);
    // Abramowitz and Stegun's formula 4.4.47 for the arc tangent from 0 to 1.
    let terms = [-0.085_133, 0.180_141, -0.330_299_5, 0.999_866].map(|term: f32| term / TAU);
    let octant = ratio * terms.into_iter().fold(0.020_835_1 / TAU, |sum, term| sum * ratio * ratio + term);
    let quadrant = if y > x { 0.25 - octant } else { octant };
    if vector.x < 0.0 { 0.5 - quadrant } else { quadrant }.copysign(vector.y)
}

pub(super) fn affine(transform: RigTransform) -> Affine2 {
    let RigTransform { position, rotation, scale, skew } = transform;
    let y_axis = direction((rotation + skew) / 360.0).perp();
    Affine2::from_cols(direction(rotation / 360.0) * scale.x, y_axis * scale.y, position)
}
