//! Casts one light's fan of rays.
//!
//! A ray is bright up to the first edge that faces the light, and fades out in the solid behind that: by the light's
//! `depth` from the face, or by the far side if that comes first. So a wall's face is lit and nothing behind it is.
//!
//! A source of size `s` is wholly in sight from distance `d` unless a corner at distance `b` lies within the angle
//! `s * (1/b - 1/d)` of the ray. Each ray notes the corners that come closest to it by that measure, with their exact
//! angles, so a shadow's edge glides between rays. Corners only dim rays that are open, so blur never leaks light.

use std::f32::consts::TAU;

use glam::Vec2;
use tickloft_shared::draw::{MOST_SHADOW_RAYS, ShadowRay, WIDEST_PENUMBRA};

use super::edges::Edge;
use super::sources::Source;
use crate::core::entity::Entity;
use crate::core::math::{MinMax, Rect};

/// An edge takes the rays within this share of a ray of its ends too, so that none slips between two edges.
const OVERLAP: f32 = 0.01;

/// An edge as the light sees it, from its first end clockwise to its second.
#[derive(Clone, Copy, Default)]
struct Span {
    /// In rays. The second may be past a whole turn.
    angles: [f32; 2],
    distances: [f32; 2],
}

#[derive(Clone, Copy, Default)]
struct Ray {
    near: f32,
    far: f32,
    /// The edge that it meets.
    span: Span,
    /// How much of the source each of its corners leaves in sight at its end, from 0 to 1.
    clear: [f32; 3],
}

pub(super) struct Fan {
    directions: Vec<Vec2>,
    rays: Vec<Ray>,
}

impl Fan {
    pub fn new() -> Self {
        Self { directions: Vec::with_capacity(MOST_SHADOW_RAYS), rays: Vec::with_capacity(MOST_SHADOW_RAYS) }
    }

    /// Appends `count` rays to `out`.
    pub fn cast(&mut self, source: &Source, edges: &[Edge], count: usize, out: &mut Vec<ShadowRay>) {
        if self.directions.len() != count {
            let angles = (0..count).map(|ray| ray as f32 * TAU / count as f32);
            self.directions.clear();
            self.directions.extend(angles.map(|angle| Vec2::new(libm::cosf(angle), libm::sinf(angle))));
        }
        let (origin, reach) = (source.light.position + source.light.ray_origin, source.light.reach());
        self.rays.clear();
        self.rays.resize(count, Ray { near: reach, far: reach, span: Span::default(), clear: [1.0; 3] });
        let area = Rect::around(origin, Vec2::splat(reach));
        let is_own = |owner: Entity| {
            owner != Entity::NONE && (owner == source.entity || source.parents.contains(&owner))
        };
        let near = edges.iter().filter(|edge| edge.bounds().meets(area) && !is_own(edge.owner));
        let faces = |edge: &Edge| (edge.a - origin).perp_dot(edge.b - origin) < 0.0;

        for edge in near.clone().filter(|edge| edge.is_two_sided || faces(edge)) {
            let depth = if edge.is_two_sided { 0.0 } else { source.depth };
            self.each_hit(edge, origin, reach, |ray, distance, cosine, span| {
                if distance < ray.near {
                    (ray.near, ray.span) = (distance, span);
                    // One that grazes the face must not run on in the wall, far past the face's end.
                    let end = span.distances[0].at_least(span.distances[1]) + depth;
                    ray.far = (distance + depth / cosine.at_least(1e-3)).at_most(end);
                }
            });
        }
        for edge in near.filter(|edge| !edge.is_two_sided && !faces(edge)) {
            self.each_hit(edge, origin, reach, |ray, distance, _, _| {
                // The allowance is for a ray that only touches a corner.
                if distance < ray.far && distance > ray.near * (1.0 - 1e-3) {
                    ray.far = distance.at_least(ray.near);
                }
            });
        }

        let first = out.len();
        let packed = |distance: f32| (distance / reach * f32::from(u16::MAX)) as u16;
        out.extend(self.rays.iter().map(|ray| ShadowRay {
            near: packed(ray.near),
            far: packed(ray.far),
            ..ShadowRay::OPEN
        }));
        self.note_corners(source.light.softness * count as f32 / TAU, reach, &mut out[first..]);
    }

    /// Calls `hit` for each ray that crosses an edge, with the distance and the cosine of its angle to the normal.
    #[inline]
    fn each_hit(
        &mut self,
        edge: &Edge,
        origin: Vec2,
        reach: f32,
        mut hit: impl FnMut(&mut Ray, f32, f32, Span),
    ) {
        let least = edge.nearest(origin).distance(origin);
        let (a, b) = (edge.a - origin, edge.b - origin);
        let (area, count) = (a.perp_dot(b), self.rays.len());
        if least >= reach || area == 0.0 {
            return;
        }
        let ends = if area > 0.0 { [a, b] } else { [b, a] };
        let [from, to] = ends.map(|end| (libm::atan2f(end.y, end.x) / TAU + 1.0) * count as f32);
        // No edge covers more than half of a turn, so a small step back is only rounding.
        let to = if to < from - 0.25 * count as f32 { to + count as f32 } else { to };
        let span = Span { angles: [from, to], distances: ends.map(Vec2::length) };
        let (most, length) = (span.distances[0].at_least(span.distances[1]), a.distance(b));
        let (along, height) = ((b - a) / length, area.abs() / length);
        let (first, last) = ((from - OVERLAP) as usize + 1, (to + OVERLAP) as usize);
        let mut ray = first % count;
        for _ in first..last + 1 {
            let cosine = self.directions[ray].perp_dot(along).abs();
            hit(&mut self.rays[ray], (height / cosine).at_most(most).at_least(least), cosine, span);
            ray = if ray + 1 == count { 0 } else { ray + 1 };
        }
    }

    /// Tells the rays beside each visible end of an edge about it. `size` is the source's, times the rays in a radian.
    fn note_corners(&mut self, size: f32, reach: f32, out: &mut [ShadowRay]) {
        let count = self.rays.len();
        let widest = WIDEST_PENUMBRA * count as f32;
        for at in 0..count {
            let Ray { near, span, .. } = self.rays[at];
            for (end, step) in [(0, count - 1), (1, 1)].into_iter().filter(|_| near < reach) {
                let mut beside = (at + step) % count;
                if self.rays[beside].span.angles == span.angles {
                    continue;
                }
                let past = (span.angles[end] - at as f32) * if end == 0 { -1.0 } else { 1.0 };
                let past = past - (past / count as f32).round() * count as f32;
                if past > 1.0 {
                    continue;
                }
                let (distance, mut angle) = (span.distances[end].at_least(1e-3), 1.0 - past);
                let width = |to: f32| (size * (1.0 / distance - 1.0 / to)).at_most(widest);
                while angle < width(reach) {
                    let ray = &mut self.rays[beside];
                    let clearest =
                        (0..3).fold(0, |best, it| if ray.clear[it] > ray.clear[best] { it } else { best });
                    if angle < width(ray.near) * ray.clear[clearest] {
                        ray.clear[clearest] = angle / width(ray.near);
                        out[beside].corners[clearest] =
                            [(distance / reach * f32::from(u16::MAX)) as u16, (angle * 256.0) as u16];
                    }
                    (beside, angle) = ((beside + step) % count, angle + 1.0);
                }
            }
        }
    }
}
