//! What a segment or a piece knows of the whole outline that it is a part of, so that nothing snags where parts join.
//!
//! A part alone would push along any normal that its corners allow. The whole outline allows fewer: none out of a seam,
//! and at a join only those between the normals of the two edges that meet there, where the join is convex.

use glam::Vec2;

use super::{Convex, Form};
use crate::math::Transform;

/// The sine of the angle within which two edges count as one line, and a normal as an edge's own.
const FLAT: f32 = 1e-3;
/// The cosine of the angle, about 6°, within which an edge's normal can stand in for another wherever the contact is.
const ALIKE: f32 = 0.995;

impl Convex {
    /// Whether the edge lies inside a split polygon, or is the back of a one-sided segment.
    #[inline]
    pub fn is_seam(&self, edge: usize) -> bool {
        edge < self.count() && self.seams >> edge & 1 == 1
    }

    /// Whether the whole outline could push along this unit normal, in the shape's frame, at this part of it.
    pub fn admits(&self, normal: Vec2) -> bool {
        if !self.has_neighbours() || self.outer_edge_along(normal).is_some() {
            return true;
        }
        let corner = self.support_corner(normal);
        let ghost = self.ghosts[corner];
        // If the next edge leans into the normal, then that edge is nearer to whatever is being pushed.
        let stands_out = ghost.dot(normal) <= 0.5 * FLAT;
        let is_convex_with = |edge: usize| self.normals[edge].dot(ghost) < -FLAT;
        let before = self.before(corner);
        match (self.is_seam(before), self.is_seam(corner)) {
            (false, false) => stands_out,
            (false, true) => stands_out && is_convex_with(before),
            (true, false) => stands_out && is_convex_with(corner),
            (true, true) => false,
        }
    }

    #[inline]
    pub(crate) fn has_neighbours(&self) -> bool {
        self.seams != 0 || self.form == Form::TwoSided
    }

    /// The edge on the outline whose normal this is.
    pub(crate) fn outer_edge_along(&self, normal: Vec2) -> Option<usize> {
        let is_along = |own: Vec2| own.dot(normal) > 0.0 && own.perp_dot(normal).abs() <= FLAT;
        (0..self.count()).find(|&edge| !self.is_seam(edge) && is_along(self.normals[edge]))
    }

    /// The other edge of a two-sided segment, if `normal` would drive a shape centred at `centre` through the line.
    /// That can be the shortest way out of a deep overlap, but a chain must hold a shape on the side where it is.
    pub(crate) fn holding_side(&self, normal: Vec2, centre: Vec2) -> Option<usize> {
        let edge = self.outer_edge_along(normal).filter(|_| self.form == Form::TwoSided)?;
        (normal.dot(centre - self.points[0]) < 0.0).then_some(1 - edge)
    }

    /// The edges that may push `other`, which is `at` in this shape's frame, in place of a `normal` that is not admitted.
    ///
    /// At a convex join there are none, since the neighbouring part has the contact. At a flat or a hollow one, both
    /// parts push along their own normals. So does a segment that has a whole shape's centre over it, even on a spike.
    pub(crate) fn stand_ins(
        &self,
        normal: Vec2,
        other: &Self,
        at: Transform,
        slop: f32,
    ) -> impl Iterator<Item = usize> {
        let (foremost, centre) = (self.support(normal), at.apply(other.centroid));
        // A buried shape may leave by any outer edge. A part of an outline can be too thin for its centre to tell.
        let is_inside = !other.has_neighbours() && self.core_contains(centre);
        let is_in_hollow = move |corner: usize, edge: usize, winding: f32| {
            let (ghost, own, offset) =
                (self.ghosts[corner], self.normals[edge], centre - self.points[corner]);
            ghost != Vec2::ZERO
                && normal.dot(foremost - self.points[corner]) <= slop
                && own.dot(ghost) >= -FLAT
                && own.dot(offset) >= 0.0
                && winding * ghost.perp_dot(offset) >= 0.0
        };
        let is_over = move |edge: usize| {
            let own = self.normals[edge];
            let [start, end] = [edge, self.after(edge)].map(|corner| centre - self.points[corner]);
            own.dot(start) >= 0.0 && own.perp_dot(start) >= 0.0 && own.perp_dot(end) <= 0.0
        };
        (0..self.count()).filter(move |&edge| {
            !self.is_seam(edge)
                && (is_inside
                    || (self.is_segment() && !other.has_neighbours() && is_over(edge))
                    || self.normals[edge].dot(normal) >= ALIKE
                    || is_in_hollow(edge, edge, 1.0)
                    || is_in_hollow(self.after(edge), edge, -1.0))
        })
    }
}
