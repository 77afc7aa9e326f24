//! Triangles: lines, shapes and all else that is no quad.

use bytemuck::{Pod, Zeroable};
use glam::Vec2;

use crate::Color;

/// A corner of a triangle, as the GPU reads it. A plain textured mesh leaves `edge` at zero, with [`Coverage::Whole`].
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    pub position: Vec2,
    /// As a share of what is stored of the frame, upright.
    pub uv: Vec2,
    /// A point in the shape's own space, and two of the shape's sizes. [`Coverage`] says which.
    pub edge: [f32; 4],
    pub color: Color,
    /// A [`FrameId`](crate::ids::FrameId).
    pub frame: u16,
    /// A [`Coverage`], and the flags below. This and the fields after it are the same for a whole triangle.
    pub style: u16,
    /// The frame's size before it was trimmed, at which it repeats.
    pub period: [u16; 2],
    /// Its place among the list's shading blocks, if its batch has a material.
    pub block: u32,
}

impl Vertex {
    /// Without it the triangle is its colour alone, and can be in a batch of any page.
    pub const TEXTURED: u16 = 1 << 3;
    pub const REPEATS_X: u16 = 1 << 4;
    pub const REPEATS_Y: u16 = 1 << 5;
    pub const ADDITIVE: u16 = 1 << 6;
    /// `uv.y` has been multiplied by `edge[2]`, half of a line's width, and each fragment divides by that. So a picture
    /// does not kink along the diagonal of a quad that narrows.
    pub const TAPERS: u16 = 1 << 7;
    /// `edge` is a flash, as an [`Instance`](super::draw::Instance) has, with each channel from 0 to 1.
    pub const FLASHES: u16 = 1 << 8;

    /// The flags that say how much of its own colour it keeps in the dark, from 0 to 1.
    pub fn glow(share: f32) -> u16 {
        ((share * 127.0 + 0.5) as u16) << 9
    }
}

/// The outline that a fragment works out its share of, from [`Vertex::edge`] as `[x, y, z, w]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coverage {
    /// The triangle's own, which is hard.
    Whole,
    /// Within `z` of the origin along x, and `w` along y.
    Box,
    /// Within `z` of the y axis from `-w` to `w`.
    Capsule,
    /// From `z` to 1 away from the origin. A disc has a `z` of -1.
    Ring,
    /// The part of such a ring within an angle of the x axis. `w` is the tangent of half of that angle.
    Arc,
    /// The same, with half a circle on each end.
    RoundArc,
    /// Within `z` of the quadrant where x and y are negative, and no further in from there than `w`.
    Corner,
}

/// A draw list's triangles. The capacity is fixed when a scene loads.
#[derive(Clone, Debug, Default)]
pub struct MeshList {
    pub vertices: Vec<Vertex>,
}

impl MeshList {
    pub fn clear(&mut self) {
        self.vertices.clear();
    }
}
