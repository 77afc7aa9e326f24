//! Making shapes. Nothing here fails: a shape with no area or no length becomes the simpler shape that it is.

use std::array::from_fn;

use glam::Vec2;

use super::{Convex, Form, MAX_CORNERS};
use crate::hull::hull_into;
use crate::math::{Limit, direction, outward};

impl Convex {
    pub fn circle(centre: Vec2, radius: f32) -> Self {
        Self::from_corners(Form::Circle, &[centre]).rounded(radius)
    }

    /// `a` and `b` are the centres of its round ends.
    pub fn capsule(a: Vec2, b: Vec2, radius: f32) -> Self {
        match direction(b - a) {
            Some(_) => Self::from_corners(Form::Capsule, &[a, b]).rounded(radius),
            None => Self::circle(a, radius),
        }
    }

    /// The capsule that fills a centred box of this size, lying along its longer side.
    pub fn capsule_in(size: Vec2) -> Self {
        let half = 0.5 * size.abs();
        let radius = half.x.at_most(half.y);
        Self::capsule(radius - half, half - radius, radius)
    }

    /// Centred on the origin.
    pub fn rectangle(half: Vec2) -> Self {
        let Vec2 { x, y } = half.abs();
        let corners = [Vec2::new(-x, -y), Vec2::new(x, -y), Vec2::new(x, y), Vec2::new(-x, y)];
        // The normals are given, since a side of no length has none of its own.
        let normals = [Vec2::NEG_Y, Vec2::X, Vec2::Y, Vec2::NEG_X];
        Self::assemble(Form::Polygon, &corners, |edge| normals[edge], Vec2::ZERO)
    }

    /// The convex hull of the first [`MAX_CORNERS`] points, which may come in any order.
    pub fn polygon(points: &[Vec2]) -> Self {
        let count = points.len().min(MAX_CORNERS);
        let (mut sorted, mut hull) = ([Vec2::ZERO; MAX_CORNERS], [Vec2::ZERO; 2 * MAX_CORNERS]);
        sorted[..count].copy_from_slice(&points[..count]);
        match *hull_into(&mut sorted[..count], &mut hull) {
            [] => Self::default(),
            [centre] => Self::circle(centre, 0.0),
            [a, b] => Self::capsule(a, b, 0.0),
            ref corners => Self::from_corners(Form::Polygon, corners),
        }
    }

    /// The same core with this radius around it.
    pub fn rounded(self, radius: f32) -> Self {
        Self { radius: radius.at_least(0.0), ..self }
    }

    /// One piece of a [`Decomposition`](crate::Decomposition). Indices outside the outline are skipped.
    pub fn piece(outline: &[Vec2], corners: &[u16]) -> Self {
        let (mut indices, mut count) = ([0; MAX_CORNERS], 0);
        for index in corners.iter().map(|&i| usize::from(i)).filter(|&i| i < outline.len()).take(MAX_CORNERS)
        {
            indices[count] = index;
            count += 1;
        }
        let points: [Vec2; MAX_CORNERS] = from_fn(|i| outline.get(indices[i]).copied().unwrap_or_default());
        if count < 3 {
            return Self::polygon(&points[..count]);
        }
        let mut piece = Self::from_corners(Form::Polygon, &points[..count]);
        let along_outline = |corner: usize, steps: usize| outline[(indices[corner] + steps) % outline.len()];
        for corner in 0..count {
            // Places are compared, since an outline that touches itself has two indices for one place.
            piece.seams |= u8::from(along_outline(corner, 1) != points[piece.after(corner)]) << corner;
        }
        for (corner, &point) in points[..count].iter().enumerate() {
            let neighbour = match (piece.is_seam(piece.before(corner)), piece.is_seam(corner)) {
                (false, true) => along_outline(corner, 1),
                (true, false) => along_outline(corner, outline.len() - 1),
                _ => continue,
            };
            piece.ghosts[corner] = direction(neighbour - point).unwrap_or_default();
        }
        piece
    }

    /// The part of a two-sided chain from `a` to `b`. `before` and `after` are the chain's next points, if it goes on.
    pub fn segment(before: Option<Vec2>, a: Vec2, b: Vec2, after: Option<Vec2>) -> Self {
        let mut segment = Self::from_corners(Form::TwoSided, &[a, b]);
        segment.ghosts[0] = before.and_then(|point| direction(point - a)).unwrap_or_default();
        segment.ghosts[1] = after.and_then(|point| direction(point - b)).unwrap_or_default();
        segment
    }

    /// The edge from `a` to `b` of a solid outline with positive winding. An open end acts as a square corner.
    pub fn one_sided(before: Option<Vec2>, a: Vec2, b: Vec2, after: Option<Vec2>) -> Self {
        let mut segment = Self { form: Form::OneSided, seams: 0b10, ..Self::segment(before, a, b, after) };
        for ghost in segment.ghosts[..2].iter_mut().filter(|ghost| **ghost == Vec2::ZERO) {
            *ghost = segment.normals[1];
        }
        segment
    }

    /// The two-sided segments of a line through `points`. A point that repeats the one before it adds none.
    pub fn chain(points: &[Vec2], closed: bool) -> impl Iterator<Item = Self> {
        let count = points.len();
        let segments = if closed { count } else { count.saturating_sub(1) };
        (0..segments).filter_map(move |index| {
            let at = |steps: usize| points[(index + steps) % count];
            let (a, b) = (at(0), at(1));
            direction(b - a)?;
            let (behind, ahead) = if closed { (count, count) } else { (index, count - index - 2) };
            let before = (1..=behind).map(|back| at(count - back)).find(|&point| point != a);
            let after = (1..=ahead).map(|on| at(1 + on)).find(|&point| point != b);
            Some(Self::segment(before, a, b, after))
        })
    }

    /// The corners are convex and have positive winding.
    fn from_corners(form: Form, corners: &[Vec2]) -> Self {
        let normal = |edge: usize| {
            let along = direction(corners[(edge + 1) % corners.len()] - corners[edge]);
            along.map_or(if edge == 0 { Vec2::NEG_Y } else { Vec2::Y }, outward)
        };
        Self::assemble(form, corners, normal, centroid(corners))
    }

    /// A shape with no radius, seams or ghosts.
    pub(super) fn assemble(
        form: Form,
        corners: &[Vec2],
        normal: impl Fn(usize) -> Vec2,
        centroid: Vec2,
    ) -> Self {
        let count = corners.len();
        debug_assert!((1..=MAX_CORNERS).contains(&count));
        let (mut points, mut normals) = ([Vec2::ZERO; MAX_CORNERS], [Vec2::ZERO; MAX_CORNERS]);
        for i in 0..MAX_CORNERS {
            (points[i], normals[i]) = match i.checked_sub(count) {
                None => (corners[i], normal(i)),
                Some(repeated) => (points[repeated], normals[repeated]),
            };
        }
        let reach = corners.iter().map(|corner| corner.length_squared()).fold(0.0, f32::at_least).sqrt();
        let ghosts = [Vec2::ZERO; MAX_CORNERS];
        Self { form, count: count as u8, seams: 0, radius: 0.0, reach, centroid, points, normals, ghosts }
    }
}

/// The mean of a fan of triangles' centres, weighted by their areas; or of the corners, where there is no area.
fn centroid(corners: &[Vec2]) -> Vec2 {
    let origin = corners[0];
    let (mut area, mut moment) = (0.0, Vec2::ZERO);
    for edge in corners[1..].windows(2) {
        let (a, b) = (edge[0] - origin, edge[1] - origin);
        let weight = a.perp_dot(b).at_least(0.0);
        area += weight;
        moment += weight * (a + b);
    }
    let mean = || corners.iter().map(|&corner| corner - origin).sum::<Vec2>() / corners.len() as f32;
    origin + if area > f32::MIN_POSITIVE { moment / (3.0 * area) } else { mean() }
}
