//! Writes one shape's triangles: it leaves out those that are not in view, and stops at the budget.

use glam::{Affine2, Vec2};
use tickloft_shared::Color;
use tickloft_shared::draw::{Coverage, Instance, Vertex};
use tickloft_shared::ids::{FrameId, PageId};

use crate::core::math::Rect;
use crate::scene::level::Level;

/// A size of [`Vertex::edge`] that no point reaches.
pub(super) const BOUNDLESS: f32 = 1e15;
/// A shape has at most this many pictures: a polygon's own, and one for each of its eight edges.
pub(super) const MOST_PICTURES: usize = 9;

/// Triangles with one picture, or none.
#[derive(Clone, Copy)]
pub(super) struct Part {
    pub frame: Option<FrameId>,
    pub page: Option<PageId>,
    pub first: usize,
}

/// Every position is in the world, as the camera sees it.
pub(super) struct Pen<'a> {
    pub level: &'a Level,
    pub vertices: &'a mut Vec<Vertex>,
    pub parts: &'a mut Vec<Part>,
    /// Takes the pictures of a skeleton that needs no triangles. With none, it is always drawn as triangles.
    pub sprites: Option<&'a mut Vec<Instance>>,
    pub is_tool: bool,
    pub view: Rect,
    /// The size of a pixel of the target. A smooth outline needs this much room outside it.
    pub pixel: f32,
    /// The most vertices that the list may come to, and whether a triangle has been refused for that.
    pub most: usize,
    pub is_full: bool,
    pub brush: Brush,
}

/// What the next vertices have in common.
#[derive(Clone, Copy, Default)]
pub(super) struct Brush {
    pub additive: bool,
    pub block: u32,
    /// Multiplies every colour's alpha.
    pub opacity: f32,
    frame: u16,
    flags: u16,
    period: [u16; 2],
    /// From a share of the whole picture to a share of what is stored of it.
    uv_scale: Vec2,
    uv_offset: Vec2,
    /// Its picture is clear all over, or not one of the scene's.
    is_blank: bool,
}

impl Brush {
    pub fn new(block: u32, opacity: f32) -> Self {
        Self { block, opacity, ..Self::default() }
    }
}

impl Pen<'_> {
    /// Chooses the picture of what follows, with flags of [`Vertex`], and gives its whole size.
    pub fn choose(&mut self, id: Option<FrameId>, flags: u16) -> Option<Vec2> {
        let frame = id.map(|id| &self.level.pack.art.frames[id.index()]);
        if self.parts.last().is_none_or(|part| part.frame != id) {
            self.parts.push(Part {
                frame: id,
                page: frame.map(|frame| frame.page),
                first: self.vertices.len(),
            });
        }
        let flags = flags | if self.brush.additive { Vertex::ADDITIVE } else { 0 };
        let plain = Brush {
            frame: 0,
            flags,
            uv_scale: Vec2::ONE,
            uv_offset: Vec2::ZERO,
            is_blank: false,
            ..self.brush
        };
        self.brush = plain;
        let (id, frame) = id.zip(frame)?;
        let (stored, size) = (frame.stored_size(), frame.size.max(Vec2::ONE));
        self.brush = Brush {
            frame: id.0,
            flags: flags | Vertex::TEXTURED,
            period: size.to_array().map(|side| side as u16),
            uv_scale: size / stored,
            uv_offset: -frame.trim / stored,
            is_blank: stored.min_element() == 0.0 || !self.level.scene.pages.contains(&frame.page),
            ..plain
        };
        Some(size)
    }

    /// `uv` is a share of the whole picture. With [`Vertex::TAPERS`], its y is multiplied by `edge[2]` already.
    #[inline]
    pub fn vertex(
        &self,
        position: Vec2,
        uv: Vec2,
        color: Color,
        coverage: Coverage,
        edge: [f32; 4],
    ) -> Vertex {
        let Brush { frame, flags, period, block, opacity, uv_scale, uv_offset, .. } = self.brush;
        let weight = if flags & Vertex::TAPERS == 0 { 1.0 } else { edge[2] };
        let uv = uv * uv_scale + uv_offset * Vec2::new(1.0, weight);
        Vertex {
            position,
            uv,
            edge,
            color: color.faded(opacity),
            frame,
            style: flags | coverage as u16,
            period,
            block,
        }
    }

    #[inline]
    pub fn triangle(&mut self, corners: [Vertex; 3]) {
        let [a, b, c] = corners.map(|corner| corner.position);
        // Sizes and scales near their limits can overflow, in a shape that is far too thin to be seen.
        let is_finite = |it: &Vertex| (it.position + it.uv + Vec2::from_slice(&it.edge)).is_finite();
        if self.sees(Rect { min: a.min(b).min(c), max: a.max(b).max(c) })
            && !self.brush.is_blank
            && corners.iter().all(is_finite)
        {
            if self.vertices.len() + 3 <= self.most {
                self.vertices.extend_from_slice(&corners);
            } else {
                self.is_full = true;
            }
        }
    }

    /// The corners go round it.
    #[inline]
    pub fn quad(&mut self, [a, b, c, d]: [Vertex; 4]) {
        self.triangle([a, b, c]);
        self.triangle([a, c, d]);
    }

    #[inline]
    pub fn sees(&self, area: Rect) -> bool {
        self.view.meets(area)
    }

    /// A frame as a sprite shows it, with its pivot at the origin of `space`.
    pub fn picture(&mut self, id: FrameId, space: Affine2, color: Color) {
        self.picture_with(id, space, color, 0, [0.0; 4]);
    }

    /// The same with flags of [`Vertex`], and the `edge` that those call for.
    pub fn picture_with(&mut self, id: FrameId, space: Affine2, color: Color, flags: u16, edge: [f32; 4]) {
        let Some(size) = self.choose(Some(id), flags) else { return };
        let frame = &self.level.pack.art.frames[id.index()];
        let stored = Rect { min: frame.trim, max: frame.trim + frame.stored_size() };
        self.quad(stored.corners().map(|corner| {
            self.vertex(
                space.transform_point2(corner - frame.pivot),
                corner / size,
                color,
                Coverage::Whole,
                edge,
            )
        }));
    }
}

/// How long each of a space's axes is.
pub(super) fn scale_of(space: Affine2) -> Vec2 {
    Vec2::new(space.matrix2.x_axis.length(), space.matrix2.y_axis.length())
}
