//! Moving, turning, scaling and mirroring a shape.

use std::array::from_fn;

use glam::Vec2;

use super::{Convex, Form, MAX_CORNERS};
use crate::math::{Limit, Rotation, Transform, direction};

/// A smaller scale counts as this one, so that a flattened shape keeps its normals.
const LEAST_SCALE: f32 = 1e-6;

impl Convex {
    pub fn transformed(&self, by: Transform) -> Self {
        let turn = |v| by.rotation.apply(v);
        self.mapped(|point| by.apply(point), turn, turn, false)
    }

    /// Each point `p` goes to `scale * (offset + rotation * p)`. A negative scale mirrors.
    ///
    /// Round things stay round: a circle takes the larger scale, a capsule scales as the box that holds it, and the
    /// rounding of a polygon takes the smaller scale.
    pub fn placed(&self, offset: Vec2, rotation: Rotation, scale: Vec2) -> Self {
        let turned = self.transformed(Transform::new(offset, rotation));
        if scale == Vec2::ONE { turned } else { turned.scaled(scale) }
    }

    fn scaled(&self, scale: Vec2) -> Self {
        let size = scale.abs().at_least(Vec2::splat(LEAST_SCALE));
        let scale = size.copysign(scale);
        match self.form {
            Form::Circle => Self::circle(scale * self.points[0], self.radius * size.x.at_least(size.y)),
            Form::Capsule => self.scaled_capsule(scale),
            Form::Polygon | Form::TwoSided | Form::OneSided => {
                // A normal stays square to its edge under the inverse transpose, which for a scale is its reciprocal.
                let normal = |normal: Vec2| direction(normal / scale).unwrap_or(normal);
                let ghost = |ghost: Vec2| direction(ghost * scale).unwrap_or(ghost);
                let mirrors = (scale.x < 0.0) != (scale.y < 0.0);
                let scaled = self.mapped(|point| scale * point, normal, ghost, mirrors);
                scaled.rounded(self.radius * size.x.at_most(size.y))
            }
        }
    }

    fn scaled_capsule(&self, scale: Vec2) -> Self {
        let axis = scale * self.normals[0].perp();
        let lengthwise = axis.length();
        // Areas scale by the determinant, and what the length does not take of that goes to the width.
        let crosswise = (scale.x * scale.y).abs() / lengthwise;
        let length = self.points[0].distance(self.points[1]) + 2.0 * self.radius;
        let level = Self::capsule_in(Vec2::new(length * lengthwise, 2.0 * self.radius * crosswise));
        let rotation = Rotation { cos: axis.x, sin: axis.y }.normalized();
        level.transformed(Transform::new(scale * self.centroid, rotation))
    }

    /// A mirror turns the winding round, so the corners are then taken backwards to keep it positive.
    fn mapped(
        &self,
        point: impl Fn(Vec2) -> Vec2,
        normal: impl Fn(Vec2) -> Vec2,
        ghost: impl Fn(Vec2) -> Vec2,
        mirrors: bool,
    ) -> Self {
        let count = self.count();
        let old_corner = |corner: usize| if mirrors { count - 1 - corner } else { corner };
        let old_edge = |edge: usize| if mirrors { old_corner(self.after(edge)) } else { edge };
        let corners: [Vec2; MAX_CORNERS] =
            from_fn(|i| if i < count { point(self.points[old_corner(i)]) } else { Vec2::ZERO });
        let new_normal = |edge| normal(self.normals[old_edge(edge)]);
        let mut mapped = Self::assemble(self.form, &corners[..count], new_normal, point(self.centroid));
        if self.has_neighbours() {
            for i in 0..count {
                mapped.seams |= u8::from(self.is_seam(old_edge(i))) << i;
                mapped.ghosts[i] = ghost(self.ghosts[old_corner(i)]);
            }
        }
        mapped.rounded(self.radius)
    }
}
