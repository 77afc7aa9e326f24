//! Contact manifolds: the separating axis test picks a reference edge, and the edge that faces it is clipped to its ends.

use glam::Vec2;

use super::distance::Gap;
use super::pair::Pair;
use crate::math::{Limit, Tolerance, Transform};
use crate::shapes::{Convex, MAX_CORNERS};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ManifoldPoint {
    /// The point midway between the surfaces, from each shape's position, along the world's axes.
    pub anchor_a: Vec2,
    pub anchor_b: Vec2,
    /// Negative where the shapes overlap.
    pub separation: f32,
    /// Names a corner of each shape. It stays the same from step to step, so that impulses can be carried over.
    pub id: u16,
}

/// Where two shapes touch, or soon may.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Manifold {
    /// From `a` to `b`.
    pub normal: Vec2,
    pub points: [ManifoldPoint; 2],
    pub count: usize,
}

impl Manifold {
    pub const EMPTY: Self = {
        let point = ManifoldPoint { anchor_a: Vec2::ZERO, anchor_b: Vec2::ZERO, separation: 0.0, id: 0 };
        Self { normal: Vec2::ZERO, points: [point; 2], count: 0 }
    };

    #[inline]
    pub fn points(&self) -> &[ManifoldPoint] {
        &self.points[..self.count]
    }

    #[inline]
    fn least_separation(&self) -> f32 {
        match self.count {
            0 => f32::MAX,
            1 => self.points[0].separation,
            _ => self.points[0].separation.at_most(self.points[1].separation),
        }
    }
}

/// The manifold of two shapes that are within the speculative distance, and otherwise an empty one.
///
/// Of two points, one may be farther off: it stops the far end of a toppling box in time. Two segments never collide.
pub fn collide(a: &Convex, at_a: Transform, b: &Convex, at_b: Transform, tolerance: Tolerance) -> Manifold {
    if a.count() <= 4 && b.count() <= 4 {
        collide_in_lanes::<4>(a, at_a, b, at_b, tolerance)
    } else {
        collide_in_lanes::<MAX_CORNERS>(a, at_a, b, at_b, tolerance)
    }
}

fn collide_in_lanes<const N: usize>(
    a: &Convex,
    at_a: Transform,
    b: &Convex,
    at_b: Transform,
    tolerance: Tolerance,
) -> Manifold {
    let pair = Pair::<N>::new(a, at_a, b, at_b);
    let mut manifold = pair.manifold(tolerance);
    if manifold.count > 0 && (a.has_neighbours() || b.has_neighbours()) {
        manifold = smoothed(&pair, [(a, at_a), (b, at_b)], manifold, tolerance);
    }
    if manifold.least_separation() <= tolerance.speculative { manifold } else { Manifold::EMPTY }
}

/// Replaces a normal that only a seam or a join could give with that of an edge on the outline, or drops the contact.
#[inline(never)]
fn smoothed<const N: usize>(
    pair: &Pair<N>,
    shapes: [(&Convex, Transform); 2],
    found: Manifold,
    tolerance: Tolerance,
) -> Manifold {
    if shapes[0].0.is_segment() && shapes[1].0.is_segment() {
        return Manifold::EMPTY;
    }
    let mut is_admitted = true;
    let mut best = Manifold::EMPTY;
    for on_b in [false, true] {
        let ((own, at), (other, other_at)) = (shapes[usize::from(on_b)], shapes[usize::from(!on_b)]);
        let normal = at.rotation.unapply(if on_b { -found.normal } else { found.normal });
        if let Some(edge) = own.holding_side(normal, at.to(other_at).apply(other.centroid())) {
            return pair.clip(on_b, edge);
        }
        if own.admits(normal) {
            continue;
        }
        is_admitted = false;
        for edge in own.stand_ins(normal, other, at.to(other_at), tolerance.slop) {
            let clipped = pair.clip(on_b, edge);
            let separation = clipped.least_separation();
            // Shapes that are apart cannot be deep under an edge: what lies there is beyond the part's far side.
            let is_beyond = found.least_separation() > 0.0 && separation < -tolerance.slop;
            let is_better = best.count == 0 || separation > best.least_separation();
            if separation <= tolerance.speculative && !is_beyond && is_better {
                best = clipped;
            }
        }
    }
    if is_admitted { found } else { best }
}

impl<const N: usize> Pair<N> {
    #[inline(always)]
    fn manifold(&self, tolerance: Tolerance) -> Manifold {
        if self.a.count == 1 || self.b.count == 1 {
            return self.single(&self.gap(), [0, 0]);
        }
        let (of_a, of_b) = (self.a.best_axis(&self.b), self.b.best_axis(&self.a));
        if of_a.separation.at_least(of_b.separation) - self.radii() > tolerance.speculative {
            return Manifold::EMPTY;
        }
        // A near tie goes to `a`, so that the reference edge of a resting pair does not flicker.
        let margin = 0.1 * tolerance.slop;
        let on_b = of_b.separation > of_a.separation + margin;
        let axis = if on_b { of_b } else { of_a };
        let clipped = self.clip(on_b, axis.edge);

        // The true distance lies between the axis's and the clipped points'. Where those differ, the nearest corner was
        // clipped away, and the shapes may meet corner to corner. Sharp shapes that touch have no use for that normal.
        let nearest_was_clipped = clipped.least_separation() > axis.separation - self.radii() + margin;
        if nearest_was_clipped && (axis.separation > margin || self.radii() > 0.0) {
            let gap = self.gap();
            if gap.distance > 0.0 && gap.distance - self.radii() + margin < clipped.least_separation() {
                return self.single(&gap, gap.corners);
            }
        }
        clipped
    }

    fn single(&self, gap: &Gap, corners: [usize; 2]) -> Manifold {
        // The point that is a corner is exact, also where the cores overlap.
        let on_b = if self.a.count == 1 { gap.point_a + gap.distance * gap.normal } else { gap.point_b };
        let separation = gap.distance - self.radii();
        let point = self.point(on_b - (self.b.radius + 0.5 * separation) * gap.normal, separation, corners);
        Manifold {
            normal: self.rotation.apply(gap.normal),
            points: [point, ManifoldPoint::default()],
            count: 1,
        }
    }

    /// The part of the facing edge that lies between the ends of the reference `edge`.
    #[inline(always)]
    fn clip(&self, on_b: bool, edge: usize) -> Manifold {
        let (own, other) = self.reference_first(on_b);
        let (normal, end) = (own.normal(edge), own.after(edge));
        // Facing edges run in opposite directions, so the incident edge's end is the one near the reference's start.
        let high = other.incident_edge(normal);
        let low = other.after(high);
        let (low_point, high_point) = (other.point(low), other.point(high));
        let along = |point: Vec2| normal.perp_dot(point);
        let (from, to, low_at, high_at) =
            (along(own.point(edge)), along(own.point(end)), along(low_point), along(high_point));
        if high_at < from || low_at > to {
            return Manifold::EMPTY;
        }

        // Heights are interpolated and not whole points, so that a long edge loses no precision along the contact.
        let (low_height, high_height) = (normal.dot(low_point), normal.dot(high_point));
        let slope = (high_height - low_height) / (high_at - low_at).at_least(1e-20);
        let (first, second) = (low_at.at_least(from), high_at.at_most(to));
        let surface = normal.dot(own.point(edge)) + self.radii();
        // Each point is named by the two corners nearest to it, whether or not it is clipped and whichever shape has
        // the reference edge.
        let point = |at: f32, height: f32, own_corner: usize, other_corner: usize| {
            let separation = height - surface;
            let corners = if on_b { [other_corner, own_corner] } else { [own_corner, other_corner] };
            self.point(
                at * normal.perp() + (height - other.radius - 0.5 * separation) * normal,
                separation,
                corners,
            )
        };
        let mut points = [
            point(first, low_height + (first - low_at) * slope, edge, low),
            point(second, high_height - (high_at - second) * slope, end, high),
        ];
        if other.count == 1 {
            points[0].id = 0;
        }
        let normal = self.rotation.apply(if on_b { -normal } else { normal });
        Manifold { normal, points, count: other.count.min(2) }
    }

    #[inline(always)]
    fn point(&self, middle: Vec2, separation: f32, corners: [usize; 2]) -> ManifoldPoint {
        let offset = self.rotation.apply(middle);
        let id = (corners[0] << 8 | corners[1]) as u16;
        ManifoldPoint { anchor_a: self.from_a + offset, anchor_b: self.from_b + offset, separation, id }
    }
}
