//! The random choices of tile rules. Each depends on a seed and a cell alone, so painting changes nothing far away.

use glam::{IVec2, Vec2};

use crate::document::Patches;

/// A number below `count`. It is the one that LDtk draws, so that imported rules choose the same tiles.
pub fn roll(seed: u32, cell: IVec2, count: u32) -> u32 {
    let mixed = (i64::from(seed) + i64::from(cell.x) * 374_761_393 + i64::from(cell.y) * 668_265_263) as i32;
    // LDtk multiplies in JavaScript's doubles, which round away the low bits.
    let mixed = (f64::from(mixed ^ mixed >> 13) * 1_274_126_177.0) as i64 as i32;
    (mixed ^ mixed >> 16) as u32 % count.max(1)
}

/// Whether gradient noise is above zero at a cell. It uses only sums and products, which every machine rounds alike.
pub fn is_in_patch(Patches { seed, scale, octaves }: Patches, map_seed: u32, cell: IVec2) -> bool {
    // Noise is zero at its lattice's points, so it is read at the middles of cells.
    let point = (cell.as_vec2() + 0.5) * scale;
    let octave = |at: u32| {
        let times = (1 << at) as f32;
        noise(seed.wrapping_add(map_seed).wrapping_add(at), point * times) / times
    };
    (0..octaves.min(8)).map(octave).sum::<f32>() >= 0.0
}

fn noise(seed: u32, point: Vec2) -> f32 {
    let (corner, within) = (point.floor().as_ivec2(), point - point.floor());
    let slope = |step: IVec2| {
        let bits = roll(seed.wrapping_mul(7919), corner + step, 1 << 16);
        let gradient = Vec2::new((bits & 255) as f32, (bits >> 8) as f32) - 127.5;
        gradient.dot(within - step.as_vec2())
    };
    let blend = within * within * (3.0 - 2.0 * within);
    let row = |y| slope(IVec2::new(0, y)) * (1.0 - blend.x) + slope(IVec2::new(1, y)) * blend.x;
    row(0) * (1.0 - blend.y) + row(1) * blend.y
}
