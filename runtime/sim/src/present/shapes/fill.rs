//! Fills outlines with a colour or a picture that repeats.

use glam::{Affine2, Vec2};
use tickloft_shared::Color;
use tickloft_shared::draw::{Coverage, Vertex};
use tickloft_shared::ids::FrameId;

use super::pen::Pen;
use crate::core::math::{MinMax, Rect, signed_area, triangulate};

/// What an area is filled with. Lengths are in the area's own space.
#[derive(Clone, Copy)]
pub(super) struct Paint {
    pub color: Color,
    pub frame: Option<FrameId>,
    pub frame_scale: Vec2,
    /// Where a copy of the picture starts.
    pub frame_offset: Vec2,
    /// How far the picture has moved from there.
    pub scrolled: [f64; 2],
}

impl Paint {
    /// Chooses the picture, and gives the uv of a point. With no picture that is its share of `bounds`.
    fn choose(self, pen: &mut Pen, bounds: Rect) -> impl Fn(Vec2) -> Vec2 + use<> {
        let (size, start) = match pen.choose(self.frame, Vertex::REPEATS_X | Vertex::REPEATS_Y) {
            Some(size) => {
                let size = size * self.frame_scale;
                // Whole copies come off, so that scrolling keeps its precision for ever.
                let moved = |axis: usize| f64::from(self.frame_offset[axis]) + self.scrolled[axis];
                (
                    size,
                    Vec2::from_array([0, 1].map(|axis| (moved(axis) / f64::from(size[axis])).fract() as f32)),
                )
            }
            None => (bounds.size().max(Vec2::splat(1e-6)), bounds.min / bounds.size().max(Vec2::splat(1e-6))),
        };
        move |point| point / size - start
    }
}

/// A box with hard edges, which meets its neighbours as a sprite does.
pub(super) fn tiled(pen: &mut Pen, space: Affine2, area: Rect, paint: Paint) {
    let uv = paint.choose(pen, area);
    pen.quad(area.corners().map(|corner| {
        pen.vertex(space.transform_point2(corner), uv(corner), paint.color, Coverage::Whole, [0.0; 4])
    }));
}

/// Scratch for one outline at a time.
#[derive(Default)]
pub(super) struct Filler {
    /// In the world.
    outline: Vec<Vec2>,
    /// For each corner, half of a pixel's way out of the outline.
    fringe: Vec<Vec2>,
    left: Vec<u32>,
}

impl Filler {
    pub fn new(most_points: usize) -> Self {
        let points = || Vec::with_capacity(most_points);
        Self { outline: points(), fringe: points(), left: Vec::with_capacity(most_points) }
    }

    /// With no `triangles` it finds them itself. With `antialias`, the fill stops half a pixel inside the outline, and a
    /// band of one pixel fades out from there.
    pub fn fill(
        &mut self,
        pen: &mut Pen,
        space: Affine2,
        points: impl Iterator<Item = Vec2>,
        triangles: Option<&[[u32; 3]]>,
        paint: Paint,
        antialias: bool,
    ) {
        let Self { outline, fringe, left } = self;
        outline.clear();
        outline.extend(points);
        if triangles.is_none() {
            outline.dedup();
        }
        let (count, bounds, to_local) = (outline.len(), Rect::of_points(outline), space.matrix2.inverse());
        if count < 3 || !to_local.is_finite() {
            return;
        }
        outline.iter_mut().for_each(|point| *point = space.transform_point2(*point));
        if !pen.sees(Rect::of_points(outline).grown(Vec2::splat(pen.pixel))) {
            return;
        }
        let outwards = if antialias { -0.5 * pen.pixel * signed_area(outline).signum() } else { 0.0 };
        let heading = |edge: usize| (outline[(edge + 1) % count] - outline[edge]).normalize_or_zero();
        let mut before = heading(count - 1);
        fringe.clear();
        fringe.extend((0..count).map(heading).map(|after| {
            let before = std::mem::replace(&mut before, after);
            (before + after).perp() / (1.0 + before.dot(after)).at_least(0.25) * outwards
        }));

        let uv = paint.choose(pen, bounds);
        let vertex = |pen: &Pen, corner: usize, side: f32| {
            let position = outline[corner] + fringe[corner] * side;
            let color = if side > 0.0 { paint.color.with_alpha(0) } else { paint.color };
            pen.vertex(
                position,
                uv(to_local * (position - space.translation)),
                color,
                Coverage::Whole,
                [0.0; 4],
            )
        };
        let is_seen =
            |pen: &Pen, points: &[Vec2]| pen.sees(Rect::of_points(points).grown(Vec2::splat(pen.pixel)));
        let mut inside = |corners: [u32; 3]| {
            if is_seen(pen, &corners.map(|corner| outline[corner as usize])) {
                pen.triangle(corners.map(|corner| vertex(pen, corner as usize, -1.0)));
            }
        };
        match triangles {
            Some(triangles) => triangles.iter().copied().for_each(&mut inside),
            None => triangulate(outline, left, inside),
        }
        for (from, to) in (0..count).filter(|_| antialias).map(|from| (from, (from + 1) % count)) {
            if is_seen(pen, &[outline[from], outline[to]]) {
                pen.quad(
                    [(from, -1.0), (from, 1.0), (to, 1.0), (to, -1.0)]
                        .map(|(at, side)| vertex(pen, at, side)),
                );
            }
        }
    }
}
