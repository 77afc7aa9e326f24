//! Where the light map's texels lie in the world, and the uniforms that say so.

use glam::{UVec2, Vec2};
use tickloft_shared::draw::{DrawList, Sunlight};
use tickloft_shared::game::Quality;

/// At the best quality a texel is this many pixels across, or more where the map would be longer than `LONGEST`. So
/// a light costs no more on a sharper screen.
const FINEST: f32 = 2.0;
const LONGEST: f32 = 768.0;
/// A texel more at each side for filtering, and one for rounding.
const MARGIN: u32 = 3;
/// Where `Lighting` lies in the world's block of uniforms, in floats.
const UNIFORMS_AT: usize = 24;

/// Texels keep their places in the world as the view scrolls, so shadows do not crawl.
#[derive(Clone, Copy)]
pub(crate) struct Grid {
    /// The side of a texel, in the viewport's pixels.
    pixels: f32,
    /// How many texels cover the visible part of the viewport.
    pub size: UVec2,
}

impl Grid {
    pub fn new(list: &DrawList, visible: UVec2) -> Self {
        let coarseness = match list.lights.quality {
            Quality::High => 1.0,
            Quality::Medium => 1.5,
            Quality::Low => 2.25,
        };
        let pixels = FINEST.max(list.viewport.size.max_element() as f32 / LONGEST) * coarseness;
        Self { pixels, size: (visible.as_vec2() / pixels).as_uvec2() + MARGIN }
    }

    /// The largest size on a target of `size`.
    pub fn most(size: UVec2) -> UVec2 {
        (size.as_vec2() / FINEST).min(Vec2::splat(LONGEST)).as_uvec2() + MARGIN
    }

    /// Adds `Lighting` to the world's block, whose view is filled in. `texture` is the size of the whole map.
    pub fn write(self, list: &DrawList, texture: UVec2, block: &mut [f32]) {
        let (center, half) = (Vec2::from_slice(block), 1.0 / Vec2::from_slice(&block[2..]).abs());
        let texel = list.world.size / list.viewport.size.max(UVec2::ONE).as_vec2() * self.pixels;
        let corner = ((center - half) / texel - 0.5).floor() * texel - center;
        let (whole, used) = (texture.as_vec2() * texel, self.size.as_vec2() * texel);
        let (scale, offset) = (half / whole, -corner / whole);
        let (lights, Sunlight { color, toward, blocked, shadow, spread }) = (&list.lights, list.lights.sun);
        let lighting = [
            [scale.x, -scale.y, offset.x, offset.y],
            [corner.x, corner.y, used.x, used.y],
            lights.ambient.extend(lights.needs_map().into()).to_array(),
            color.extend(lights.ray_count() as f32).to_array(),
            blocked.extend(spread).to_array(),
            [toward.x, toward.y, shadow.x, shadow.y],
            [texel.max_element(), 0.0, 0.0, 0.0],
        ];
        block[UNIFORMS_AT..][..lighting.as_flattened().len()].copy_from_slice(lighting.as_flattened());
    }
}
