//! The sprites as plain arrays: stepped, blended, culled and packed, in loops that vectorise.

use bytemuck::{Pod, Zeroable};
use wgpu::WriteOnly;

use crate::rig::{self, TINT, VIEW};

/// Sprites that are blended and tested against the view together.
const RUN: usize = 128;
/// Two sprites' axes, to fill a vector register.
const SIDES: [f32; 4] = [VIEW[0], VIEW[1], VIEW[0], VIEW[1]];
/// How far a sprite reaches from its position.
const REACH: f32 = 0.71;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Look {
    /// In sixteenths of a pixel.
    size: [u16; 2],
    frame: u16,
    /// 65,536 to the turn.
    rotation: u16,
    tint: [u8; 4],
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Instance {
    position: [f32; 2],
    look: Look,
}

pub const INSTANCE_BYTES: usize = size_of::<Instance>();

/// All but `looks` hold two sprites to an element, so an odd count has a spare half.
pub struct Sprites {
    positions: Vec<[f32; 4]>,
    previous: Vec<[f32; 4]>,
    velocities: Vec<[f32; 4]>,
    looks: Vec<Look>,
}

impl Sprites {
    pub fn new() -> Self {
        let (positions, velocities): (Vec<_>, Vec<_>) = rig::sprites().unzip();
        let pairs = |values: &[[f32; 2]]| -> Vec<[f32; 4]> {
            values.chunks(2).map(|pair| bytemuck::cast([pair[0], pair[pair.len() - 1]])).collect()
        };
        Self {
            looks: vec![Look { size: [16, 16], frame: 0, rotation: 0, tint: TINT }; positions.len()],
            previous: pairs(&positions),
            positions: pairs(&positions),
            velocities: pairs(&velocities),
        }
    }

    pub fn count(&self) -> usize {
        self.looks.len()
    }

    pub fn step(&mut self) {
        std::mem::swap(&mut self.positions, &mut self.previous);
        for ((position, previous), velocity) in
            self.positions.iter_mut().zip(&self.previous).zip(&mut self.velocities)
        {
            let (mut at, mut speed) = (*previous, *velocity);
            (0..4).for_each(|lane| rig::bounce(&mut at[lane], &mut speed[lane], SIDES[lane]));
            (*position, *velocity) = (at, speed);
        }
    }

    /// Writes the sprites that are in view, and returns how many.
    pub fn pack(&self, blend: f32, out: WriteOnly<'_, [u8]>) -> usize {
        let (mut out, _) = out.into_chunks::<INSTANCE_BYTES>();
        let (mut written, mut blended) = (0, [[0.0f32; 4]; RUN / 2]);
        let beyond = |at: f32, side: f32| (at - 0.5 * side).abs() > 0.5 * side + REACH;
        let runs = self.positions.chunks(RUN / 2).zip(self.previous.chunks(RUN / 2));
        for ((positions, previous), looks) in runs.zip(self.looks.chunks(RUN)) {
            let mut outside = [0u32; 4];
            for ((blended, now), then) in blended.iter_mut().zip(positions).zip(previous) {
                *blended = std::array::from_fn(|lane| then[lane] + (now[lane] - then[lane]) * blend);
                (0..4).for_each(|lane| outside[lane] |= u32::from(beyond(blended[lane], SIDES[lane])));
            }
            let sprites = bytemuck::cast_slice::<_, [f32; 2]>(&blended).iter().zip(looks);
            let bytes = |(&position, &look): (&[f32; 2], &Look)| bytemuck::cast(Instance { position, look });
            if outside == [0; 4] {
                out.slice(written..written + looks.len()).write_iter(sprites.map(bytes));
                written += looks.len();
            } else {
                for sprite in sprites.filter(|([x, y], _)| !beyond(*x, VIEW[0]) && !beyond(*y, VIEW[1])) {
                    out.slice(written..=written).fill(bytes(sprite));
                    written += 1;
                }
            }
        }
        written
    }
}
