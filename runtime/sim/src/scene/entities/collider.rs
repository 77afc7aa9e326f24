//! One row's collider in the world: as an upright outline, which is fast, or as convex pieces, which any collider has.
//!
//! Each method takes the collider as `Table::fields` gave it. Its lists are never read, since a written one has none.

use glam::Vec2;
use tickloft_shared::game::{Collider, Shape};

use super::columns::Table;
use crate::collision::{Compound, CompoundHandle, Outline};

impl<'w> Table<'w> {
    /// Whether its [`Self::outline`] is all that there is to it: a circle or a box that does not turn, alone, on an entity
    /// that is no rigid body.
    #[inline]
    pub fn is_upright(&self, collider: &Collider, row: usize) -> bool {
        self.prefab.always_upright
            || collider.has_upright_shape() && !self.prefab.rigid_body.exists() && !self.has_more_shapes(row)
    }

    fn has_more_shapes(&self, row: usize) -> bool {
        self.prefab.pieces.get(self.variant(row)).is_some_and(|pieces| pieces.has_more())
    }

    /// The outline of its collider, if it has one that is enabled.
    #[inline]
    pub fn collider_outline(&self, row: usize) -> Option<Outline> {
        self.fields(&self.prefab.collider, row).map(|collider| self.outline(&collider, row))
    }

    /// An upright collider itself, or the smallest upright box that holds any other.
    #[inline(always)]
    pub fn outline(&self, collider: &Collider, row: usize) -> Outline {
        let scale = self.scale[row];
        let (half, radius) = match collider.shape {
            Shape::Circle { radius } if self.is_upright(collider, row) => {
                (Vec2::ZERO, radius * scale.abs().max_element())
            }
            Shape::Box { size } if self.is_upright(collider, row) => (size * scale.abs() * 0.5, 0.0),
            _ => return self.outline_of_compound(collider, row),
        };
        let mut center = self.position[row];
        if collider.offset != Vec2::ZERO {
            center += self.rotation[row].rotate(collider.offset * scale);
        }
        Outline { center, half, radius }
    }

    #[inline(never)]
    fn outline_of_compound(&self, collider: &Collider, row: usize) -> Outline {
        let bounds = self.compound(collider, row).bounds();
        Outline { center: bounds.center(), half: bounds.size() * 0.5, radius: 0.0 }
    }

    pub fn compound_handle(&self, collider: &Collider, row: usize) -> CompoundHandle {
        CompoundHandle::new(collider, self.prefab.rigid_body.exists(), self.pose(row), self.variant(row))
    }

    pub fn compound(&self, collider: &Collider, row: usize) -> Compound<'w> {
        self.prefab.compound(self.compound_handle(collider, row))
    }

    /// Whether a finger at a point is on it. A chain has no inside, so it counts as reaching `width` to each side.
    #[inline]
    pub fn is_under(&self, collider: &Collider, row: usize, point: Vec2, width: f32) -> bool {
        match self.is_upright(collider, row) {
            true => self.outline(collider, row).contains(point),
            false => self.compound(collider, row).is_under(point, width),
        }
    }
}
