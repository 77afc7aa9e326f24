//! A frame's lights, and their shadows.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};

use crate::Color;
use crate::game::Quality;

/// The most rays that a light casts, and so the width of the shadows' texture.
pub const MOST_SHADOW_RAYS: usize = 512;
/// The most lights with shadows, which is the greatest height of that texture.
pub const MOST_SHADOWED_LIGHTS: usize = 1024;
/// No shadow's edge is blurred over more than this share of a turn. The shader has the same number.
pub const WIDEST_PENUMBRA: f32 = 1.0 / 12.0;

/// A point or a cone, as the GPU reads it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct DrawnLight {
    pub position: Vec2,
    /// From there to where its rays start. They start outside the wall that it is in.
    pub ray_origin: Vec2,
    pub color: [f32; 3],
    pub radius: f32,
    /// In radians: its direction, and how far from that it has gone, and begins to fade. A point has π for both.
    pub heading: f32,
    pub outer: f32,
    pub inner: f32,
    pub falloff: f32,
    pub height: f32,
    /// How dark its shadows are. At 0 it has none.
    pub shadow: f32,
    /// Its row of [`LightList::rays`].
    pub row: f32,
    pub softness: f32,
}

impl DrawnLight {
    /// The length of its rays.
    pub fn reach(&self) -> f32 {
        self.radius + self.ray_origin.length()
    }
}

/// What one ray from a light meets. Ray `n` of `count` leaves at `n / count` of a turn, clockwise from the right.
/// Distances are in 65,535ths of the light's reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct ShadowRay {
    /// It enters a wall here, and has faded out in that by `far`.
    pub near: u16,
    pub far: u16,
    /// The corners that it passes most closely, which dim it. Each is a distance, and an angle in 256ths of that between rays.
    pub corners: [[u16; 2]; 3],
}

impl ShadowRay {
    pub const OPEN: Self = Self { near: u16::MAX, far: u16::MAX, corners: [[u16::MAX; 2]; 3] };
}

/// All of a frame's suns together.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sunlight {
    pub color: Vec3,
    /// The part along the screen of the unit vector towards it.
    pub toward: Vec2,
    /// The part of `color` that a shadow takes away.
    pub blocked: Vec3,
    /// From an edge to the end of its shadow.
    pub shadow: Vec2,
    /// How much a shadow's sides blur for each pixel of its length.
    pub spread: f32,
}

/// The capacities are fixed when a scene loads.
#[derive(Clone, Debug)]
pub struct LightList {
    pub ambient: Vec3,
    pub sun: Sunlight,
    /// The edges that face away from the sun, each with the solid on its right.
    pub sun_edges: Vec<[Vec2; 2]>,
    pub lights: Vec<DrawnLight>,
    /// A row of [`Self::ray_count`] for each light with shadows.
    pub rays: Vec<ShadowRay>,
    pub quality: Quality,
}

impl Default for LightList {
    fn default() -> Self {
        Self {
            ambient: Vec3::ONE,
            sun: Sunlight::default(),
            sun_edges: Vec::new(),
            lights: Vec::new(),
            rays: Vec::new(),
            quality: Quality::High,
        }
    }
}

impl LightList {
    pub fn clear(&mut self) {
        (self.ambient, self.sun) = (Vec3::ONE, Sunlight::default());
        self.sun_edges.clear();
        self.lights.clear();
        self.rays.clear();
    }

    pub fn ray_count(&self) -> usize {
        match self.quality {
            Quality::High => MOST_SHADOW_RAYS,
            Quality::Medium => MOST_SHADOW_RAYS * 3 / 4,
            Quality::Low => MOST_SHADOW_RAYS / 2,
        }
    }

    /// Whether its light differs from place to place, which takes a pass.
    pub fn needs_map(&self) -> bool {
        !self.lights.is_empty() || !self.sun_edges.is_empty()
    }

    /// Whether it leaves all art as it was drawn.
    pub fn is_plain(&self) -> bool {
        self.ambient == Vec3::ONE && self.sun.color == Vec3::ZERO && self.lights.is_empty()
    }

    /// Those of the light map's pass: one for all points and cones, and one for the sun's shadows.
    pub fn draw_calls(&self) -> usize {
        usize::from(!self.lights.is_empty()) + usize::from(!self.sun_edges.is_empty())
    }
}

/// An instance's flash, with how much the instance glows, from 0 to 1. A lit program reads that from the two lowest
/// bits of red, green and blue, so it takes no room and breaks no batch.
pub fn with_glow(flash: Color, glow: f32) -> Color {
    let ([red, green, blue, alpha], glow) = (flash.0, (glow * 63.0 + 0.5) as u8);
    Color([red & !3 | glow >> 4 & 3, green & !3 | glow >> 2 & 3, blue & !3 | glow & 3, alpha])
}
