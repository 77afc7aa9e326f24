//! The time of impact of two shapes that move and turn, by conservative advancement with a second-order bound.

use glam::Vec2;

use super::cast::Hit;
use super::distance::{Feature, Gap};
use super::pair::Pair;
use crate::math::{Limit, Rotation, Tolerance, Transform};
use crate::shapes::Convex;

/// A search that takes more steps reports a hit where it has got to, which is early and so is safe.
const MOST_STEPS: usize = 40;

/// A body's motion over one step: its centre of mass along a line, and its rotation by the shorter way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sweep {
    /// The centre of mass in the body's frame.
    pub local_centre: Vec2,
    /// The centre of mass in the world.
    pub from: Vec2,
    pub to: Vec2,
    pub from_rotation: Rotation,
    pub to_rotation: Rotation,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Impact {
    Miss,
    /// The shapes touch before they move.
    Overlapped,
    /// The normal is from `a` to `b`.
    Hit(Hit),
}

impl Sweep {
    pub fn still(at: Transform) -> Self {
        let Transform { position, rotation } = at;
        Self {
            local_centre: Vec2::ZERO,
            from: position,
            to: position,
            from_rotation: rotation,
            to_rotation: rotation,
        }
    }

    /// The body's transform after the share `t` of the step.
    pub fn at(&self, t: f32) -> Transform {
        let turns = self.from_rotation != self.to_rotation;
        let rotation = if turns { self.from_rotation.nlerp(self.to_rotation, t) } else { self.from_rotation };
        Transform::new(self.from + t * self.velocity() - rotation.apply(self.local_centre), rotation)
    }

    /// In units a step.
    fn velocity(&self) -> Vec2 {
        self.to - self.from
    }

    /// In radians a step, and greatest halfway. A point that moves along the chord at a steady speed turns about the
    /// origin at the cross product of the chord's ends over its distance squared.
    fn spin(&self, t: f32) -> f32 {
        let (from, to) = (self.from_rotation.x_axis(), self.to_rotation.x_axis());
        from.perp_dot(to) / (from + t * (to - from)).length_squared().at_least(1e-4)
    }
}

/// When `b` first comes within the slop of `a`, up to the share `max_fraction` of their sweeps.
///
/// Round shapes stop a slop deep, so that either kind has a contact afterwards. Where `a` is part of an outline, sliding
/// over its joins is a miss.
pub fn time_of_impact(
    a: &Convex,
    sweep_a: &Sweep,
    b: &Convex,
    sweep_b: &Sweep,
    max_fraction: f32,
    tolerance: Tolerance,
) -> Impact {
    // Positions between the ends are found near the origin, where they round finely.
    let origin = sweep_b.from;
    let sweeps =
        [sweep_a, sweep_b].map(|sweep| Sweep { from: sweep.from - origin, to: sweep.to - origin, ..*sweep });
    let extents = [a.core_extent(sweep_a.local_centre), b.core_extent(sweep_b.local_centre)];
    let target = (a.radius() + b.radius() - tolerance.slop).at_least(tolerance.slop);

    let (mut t, mut steps) = (0.0, 0);
    loop {
        let (at_a, at_b) = (sweeps[0].at(t), sweeps[1].at(t));
        let pair: Pair = Pair::new(a, at_a, b, at_b);
        let gap = pair.gap();
        if gap.distance <= target + 0.25 * tolerance.slop || steps == MOST_STEPS {
            if steps == 0 {
                return Impact::Overlapped;
            }
            let middle = 0.5 * (gap.point_a + gap.point_b + (a.radius() - b.radius()) * gap.normal);
            let local = at_a.rotation.unapply(pair.rotation.apply(gap.normal));
            return stopping_normal(a, b, &sweeps, t, local, tolerance).map_or(Impact::Miss, |normal| {
                let point = origin + pair.to_world(middle, at_b);
                Impact::Hit(Hit { fraction: t, point, normal: at_a.rotation.apply(normal) })
            });
        }
        let centres = [(at_a, &sweeps[0], pair.from_a), (at_b, &sweeps[1], pair.from_b)]
            .map(|(at, sweep, from)| pair.rotation.unapply(at.rotation.apply(sweep.local_centre) - from));
        t += safe_time(&pair, &gap, &sweeps, centres, extents, t, target);
        if t > max_fraction || t.is_nan() {
            return Impact::Miss;
        }
        steps += 1;
    }
}

/// A time for which the cores certainly stay `target` apart.
///
/// The separating line is fixed to one shape, and each corner of the other has a height `s` over it, which changes at a
/// known `rate`. With a bound `k` on its acceleration, the height after a time `h` is at least `s + rate h - k h² / 2`.
fn safe_time(
    pair: &Pair,
    gap: &Gap,
    sweeps: &[Sweep; 2],
    centres: [Vec2; 2],
    extents: [f32; 2],
    t: f32,
    target: f32,
) -> f32 {
    let fastest = sweeps.map(|sweep| sweep.spin(0.5).abs());
    let on_b = match gap.feature {
        Feature::Corners => fastest[1] < fastest[0],
        feature => feature == Feature::EdgeOfB,
    };
    let (own, other) = (usize::from(on_b), usize::from(!on_b));
    let (own_core, other_core) = pair.reference_first(on_b);
    let normal = if on_b { -gap.normal } else { gap.normal };
    let velocity = pair.rotation.unapply(sweeps[other].velocity() - sweeps[own].velocity());
    let (own_spin, other_spin) = (sweeps[own].spin(t), sweeps[other].spin(t));

    // Coriolis, and then the centripetal terms of the other's centre and of its corners. The spin along a chord changes
    // by less than its own square, so doubling those terms covers that too.
    let (speed, both) = (velocity.length(), fastest[0] + fastest[1]);
    let apart = centres[0].distance(centres[1]) + speed;
    let k = 2.0 * (fastest[own] * speed + fastest[own] * fastest[own] * apart + both * both * extents[other]);

    let line = target - own_core.lowest(-normal);
    let times = (0..other_core.count).map(|corner| {
        let point = other_core.point(corner);
        let turning = other_spin * (point - centres[other]) - own_spin * (point - centres[own]);
        let (s, rate) = ((normal.dot(point) - line).at_least(0.0), normal.dot(velocity + turning.perp()));
        // The positive root, in whichever form does not cancel.
        let root = (rate * rate + 2.0 * k * s).sqrt();
        match (rate < 0.0, k > 0.0) {
            (true, _) => 2.0 * s / (root - rate),
            (false, true) => (root + rate) / k,
            (false, false) => f32::MAX,
        }
    });
    times.fold(f32::MAX, f32::at_most)
}

/// The normal, in `a`'s frame, along which a touch at time `t` stops `b`.
///
/// A shape that slides along an outline touches each part afresh. That must not stop it, so an edge stops only a shape
/// that would end well under it: the contacts deal with the rest.
fn stopping_normal(
    a: &Convex,
    b: &Convex,
    sweeps: &[Sweep; 2],
    t: f32,
    normal: Vec2,
    tolerance: Tolerance,
) -> Option<Vec2> {
    if !a.has_neighbours() {
        return Some(normal);
    }
    let b_at = |t: f32| sweeps[0].at(t).to(sweeps[1].at(t));
    let sinks_under = |&edge: &usize| {
        let (corner, normal) = (a.points()[edge], a.normals()[edge]);
        let height = |at: Transform| {
            let lowest = at.rotation.apply(b.support(at.rotation.unapply(-normal)));
            normal.dot(lowest + (at.position - corner)) - b.radius()
        };
        height(b_at(1.0)) < height(b_at(t)).at_most(0.0) - 0.25 * b.min_extent()
    };
    let edge = match a.outer_edge_along(normal) {
        Some(edge) => Some(edge).filter(sinks_under),
        None if a.admits(normal) => return Some(normal),
        None => a.stand_ins(normal, b, b_at(t), tolerance.slop).find(sinks_under),
    };
    // The first touch may be a harmless one at a join, and the shape then go on through the edge itself.
    let [from, to] = [t, 1.0].map(|t| b_at(t).apply(b.centroid()));
    let is_crossed = |&edge: &usize| {
        let ends = [edge, (edge + 1) % a.count()].map(|corner| a.points()[corner]);
        let [start, end] = [from, to].map(|centre| a.normals()[edge].dot(centre - ends[0]));
        let [left, right] = ends.map(|corner| (to - from).perp_dot(corner - from));
        !a.is_seam(edge) && start > 0.0 && end <= 0.0 && left * right <= 0.0
    };
    edge.or_else(|| (0..a.count()).find(is_crossed)).map(|edge| a.normals()[edge])
}
