//! Gradient noise in three dimensions, from arithmetic alone.

use super::{MinMax, Rng};

/// Gradient noise is 0 at every point of its lattice. Moving the lattice by this keeps whole numbers, such as the
/// cells of a map, off those points.
const LATTICE_SHIFT: [f64; 3] = [0.381_966, 0.267_949, 0.414_214];

/// From -1 to 1. Each of the `octaves`, of which there is at least one, has twice the frequency and half the weight.
pub(crate) fn noise(point: [f64; 3], seed: u64, octaves: u32) -> f64 {
    let (mut sum, mut weights, mut frequency) = (0.0, 0.0, 1.0);
    for octave in 0..octaves {
        let moved = std::array::from_fn(|axis| point[axis] * frequency + LATTICE_SHIFT[axis]);
        sum += one_octave(moved, Rng::seeded(seed, octave.into()).0) / frequency;
        weights += 1.0 / frequency;
        frequency *= 2.0;
    }
    (sum / weights).at_least(-1.0).at_most(1.0)
}

/// Blends the slopes at the eight corners of a point's cell.
fn one_octave(point: [f64; 3], seed: u64) -> f64 {
    let cell = point.map(f64::floor);
    let within: [f64; 3] = std::array::from_fn(|axis| point[axis] - cell[axis]);
    // Its first and second derivatives are 0 at both ends, so cells join with no crease.
    let faded = within.map(|t| t * t * t * (t * (t * 6.0 - 15.0) + 10.0));
    let mut sum = 0.0;
    for corner in 0..8 {
        let (mut hash, mut weight, mut offset) = (seed, 1.0, within);
        for axis in 0..3 {
            let far = corner >> axis & 1;
            hash = Rng(hash ^ (cell[axis] as i64 + far) as u64).bits();
            weight *= if far == 1 { faded[axis] } else { 1.0 - faded[axis] };
            offset[axis] -= far as f64;
        }
        // The gradient points at the middle of one of a cube's twelve edges.
        let skipped = ((hash >> 32) % 3) as usize;
        let signed = |nth: usize| offset[(skipped + nth) % 3] * if hash >> nth & 1 == 1 { -1.0 } else { 1.0 };
        sum += weight * (signed(1) + signed(2));
    }
    sum
}
