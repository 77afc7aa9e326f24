//! Triangles: lines, shapes and all else that is no quad.

use bytemuck::{Pod, Zeroable};
use glam::Vec2;

use crate::Color;

/// A corner of a triangle, as the GPU reads it.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    pub position: Vec2,
    /// As a share of the frame.
    pub uv: Vec2,
    pub color: Color,
    pub frame: u32,
    /// Its place among the list's shading blocks, if its batch has a material.
    pub block: u32,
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
