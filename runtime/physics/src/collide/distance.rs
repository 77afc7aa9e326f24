//! The signed distance between two shapes, found exactly and with no iteration.
//!
//! In the plane, the edge that best separates two convex cores, and the other core's edge that faces it, hold their
//! closest points. Where no edge separates them, the best one gives the depth of their overlap.

use glam::Vec2;

use super::pair::{Core, Pair};
use crate::math::{Limit, Transform, direction};
use crate::shapes::Convex;

/// A gap of less than this share of its coordinates may be nothing but rounding.
const ROUNDING: f32 = 1e-3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Distance {
    /// Between the surfaces, and 0 if they overlap.
    pub distance: f32,
    pub point_a: Vec2,
    pub point_b: Vec2,
    /// From `a` to `b`. Zero if the cores meet.
    pub normal: Vec2,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Separation {
    /// Negative for the depth of an overlap.
    pub distance: f32,
    /// A unit vector from `a` to `b`. Moving `b` by `-distance * normal` leaves the two touching.
    pub normal: Vec2,
}

/// The closest points of two shapes. Where they overlap, both are one point between them.
pub fn distance(a: &Convex, at_a: Transform, b: &Convex, at_b: Transform) -> Distance {
    let pair: Pair = Pair::new(a, at_a, b, at_b);
    let gap = pair.gap();
    let distance = gap.distance - pair.radii();
    let (mut on_a, mut on_b) = (gap.point_a + a.radius() * gap.normal, gap.point_b - b.radius() * gap.normal);
    if distance <= 0.0 {
        on_a = 0.5 * (on_a + on_b);
        on_b = on_a;
    }
    Distance {
        distance: distance.at_least(0.0),
        point_a: pair.to_world(on_a, at_b),
        point_b: pair.to_world(on_b, at_b),
        normal: if gap.distance > 0.0 { pair.rotation.apply(gap.normal) } else { Vec2::ZERO },
    }
}

/// The gap between two shapes, or the shortest way out of their overlap. It takes no account of seams or sides.
pub fn separation(a: &Convex, at_a: Transform, b: &Convex, at_b: Transform) -> Separation {
    let pair: Pair = Pair::new(a, at_a, b, at_b);
    let gap = pair.gap();
    Separation { distance: gap.distance - pair.radii(), normal: pair.rotation.apply(gap.normal) }
}

/// Shapes that only touch do not overlap.
pub fn overlap(a: &Convex, at_a: Transform, b: &Convex, at_b: Transform) -> bool {
    separation(a, at_a, b, at_b).distance < 0.0
}

/// What gives a gap its normal.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Feature {
    EdgeOfA,
    EdgeOfB,
    Corners,
}

/// The closest approach of two cores, in their pair's frame.
#[derive(Clone, Copy)]
pub(super) struct Gap {
    /// Negative for the depth of an overlap.
    pub distance: f32,
    /// A unit vector from `a` to `b`.
    pub normal: Vec2,
    pub point_a: Vec2,
    pub point_b: Vec2,
    /// The corner of each core that is nearest to its point.
    pub corners: [usize; 2],
    pub feature: Feature,
}

impl Gap {
    fn swapped(self) -> Self {
        let feature = match self.feature {
            Feature::EdgeOfA => Feature::EdgeOfB,
            Feature::EdgeOfB => Feature::EdgeOfA,
            Feature::Corners => Feature::Corners,
        };
        let corners = [self.corners[1], self.corners[0]];
        Self { normal: -self.normal, point_a: self.point_b, point_b: self.point_a, corners, feature, ..self }
    }
}

impl<const N: usize> Pair<N> {
    pub(super) fn gap(&self) -> Gap {
        let (of_a, of_b) = (self.a.best_axis(&self.b), self.b.best_axis(&self.a));
        // A point's one normal is arbitrary, and says nothing of where the closest points are.
        let on_b = self.b.count > 1 && (self.a.count == 1 || of_b.separation > of_a.separation);
        let (axis, (own, other)) = (if on_b { of_b } else { of_a }, self.reference_first(on_b));
        let normal = own.normal(axis.edge);
        let mut gap = between_edges(own, axis.edge, other, other.incident_edge(normal));

        // Across a gap that is all rounding, the closest points can lie either way round, so the axis gives the normal.
        if axis.separation <= 0.0 || gap.distance <= ROUNDING * gap.point_b.abs().max_element().at_least(1.0)
        {
            // Points, and lines that lie end to end, are apart though no edge separates them.
            let beyond = own.separation_along(gap.normal, other);
            gap = match gap.feature == Feature::Corners && beyond > axis.separation.at_least(0.0) {
                true => Gap { distance: beyond, ..gap },
                false => Gap { distance: axis.separation, normal, feature: Feature::EdgeOfA, ..gap },
            };
        }
        if on_b { gap.swapped() } else { gap }
    }
}

/// Two edges that do not cross are closest at an end of one of them.
fn between_edges<const N: usize>(a: &Core<N>, edge_a: usize, b: &Core<N>, edge_b: usize) -> Gap {
    let nearer = |best: Gap, next: Gap| if next.distance < best.distance { next } else { best };
    let to_a = nearer(from_edge(a, edge_a, b, edge_b), from_edge(a, edge_a, b, b.after(edge_b)));
    let to_b = nearer(from_edge(b, edge_b, a, edge_a), from_edge(b, edge_b, a, a.after(edge_a)));
    let mut gap = nearer(to_a, to_b.swapped());
    gap.distance = gap.distance.sqrt();
    if gap.feature == Feature::Corners {
        gap.normal = direction(gap.point_b - gap.point_a).unwrap_or(a.normal(edge_a));
    }
    gap
}

/// From an edge of `a` to a corner of `b`, with the distance still squared and no normal yet between corners.
#[inline(always)]
fn from_edge<const N: usize>(a: &Core<N>, edge: usize, b: &Core<N>, corner: usize) -> Gap {
    let (end, point_b, normal) = (a.after(edge), b.point(corner), a.normal(edge));
    let (past_start, short_of_end) =
        (normal.perp_dot(point_b - a.point(edge)), normal.perp_dot(a.point(end) - point_b));
    let nearer_end = if past_start <= short_of_end { edge } else { end };
    let (corners, offset) = ([nearer_end, corner], point_b - a.point(nearer_end));
    if past_start > 0.0 && short_of_end > 0.0 {
        // The edge's own normal is exact, where the direction between two very close points would not be.
        let height = normal.dot(offset);
        let (point_a, normal) = (point_b - height * normal, if height < 0.0 { -normal } else { normal });
        Gap { distance: height * height, normal, point_a, point_b, corners, feature: Feature::EdgeOfA }
    } else {
        let (distance, point_a) = (offset.dot(offset), a.point(nearer_end));
        Gap { distance, normal, point_a, point_b, corners, feature: Feature::Corners }
    }
}
