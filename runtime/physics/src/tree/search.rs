//! Finding the items in a box, or along a line.

use glam::Vec2;
use wide::f32x4;

use super::{ITEM, NONE, Tree, WIDTH};
use crate::math::{Aabb, Limit};

impl Tree {
    /// Visits each item whose box overlaps or touches `bounds`.
    #[inline]
    pub fn query(&self, bounds: Aabb, mut visit: impl FnMut(u32)) {
        let sides = [bounds.min.x, bounds.min.y, bounds.max.x, bounds.max.y].map(f32x4::splat);
        self.query_under(self.root, &sides, &mut visit);
    }

    fn query_under(&self, node: u32, sides: &[f32x4; 4], visit: &mut impl FnMut(u32)) {
        let (node, [min_x, min_y, max_x, max_y]) = (&self.nodes[node as usize], *sides);
        let overlaps = f32x4::from_array(node.min_x).simd_le(max_x)
            & f32x4::from_array(node.min_y).simd_le(max_y)
            & min_x.simd_le(f32x4::from_array(node.max_x))
            & min_y.simd_le(f32x4::from_array(node.max_y));
        let mut lanes = overlaps.to_bitmask();
        while lanes != 0 {
            let child = node.children[lanes.trailing_zeros() as usize % WIDTH];
            lanes &= lanes - 1;
            if child & ITEM == 0 {
                self.query_under(child, sides, visit);
            } else if child != NONE {
                visit(child & !ITEM);
            }
        }
    }

    /// Visits the items that `bounds` meets as it slides by `translation`, the nearer ones first on the whole.
    ///
    /// `visit` returns the share of the translation beyond which nothing more is wanted: 1 to see everything.
    pub fn cast(&self, bounds: Aabb, translation: Vec2, mut visit: impl FnMut(u32) -> f32) {
        self.cast_under(self.root, bounds, translation, &mut 1.0, &mut visit);
    }

    fn cast_under(
        &self,
        node: u32,
        bounds: Aabb,
        translation: Vec2,
        limit: &mut f32,
        visit: &mut impl FnMut(u32) -> f32,
    ) {
        let node = &self.nodes[node as usize];
        let mut children: [(f32, u32); WIDTH] =
            std::array::from_fn(|lane| (arrival(bounds, translation, node.lane(lane)), node.children[lane]));
        children.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        for (fraction, child) in children {
            if child == NONE || fraction > *limit {
                continue;
            }
            match child & ITEM {
                0 => self.cast_under(child, bounds, translation, limit, visit),
                _ => *limit = visit(child & !ITEM).at_most(*limit),
            }
        }
    }
}

/// The share of the translation at which `moving` first touches `target`, or infinity.
fn arrival(moving: Aabb, translation: Vec2, target: Aabb) -> f32 {
    let (near, far) = (target.min - moving.max, target.max - moving.min);
    let (mut enters, mut leaves) = (0.0, f32::MAX);
    for axis in 0..2 {
        if translation[axis] != 0.0 {
            let (a, b) = (near[axis] / translation[axis], far[axis] / translation[axis]);
            (enters, leaves) = (a.at_most(b).at_least(enters), a.at_least(b).at_most(leaves));
        } else if near[axis] > 0.0 || far[axis] < 0.0 {
            return f32::INFINITY;
        }
    }
    // A little early, so that rounding never hides an item whose own test would tie with the limit.
    let enters = enters * (1.0 - 1e-5);
    if enters <= leaves { enters } else { f32::INFINITY }
}
