//! Two cores in one frame near both, and the separating axis test between them.

use std::array::from_fn;

use glam::Vec2;
use wide::f32x4;

use crate::math::{Limit, Rotation, Transform};
use crate::shapes::{Convex, MAX_CORNERS};

/// A shape's core in a pair's frame, laid out to test four edges at once. `N` is 4 or 8, and spare lanes repeat.
#[derive(Clone, Copy)]
pub(super) struct Core<const N: usize> {
    x: [f32; N],
    y: [f32; N],
    normal_x: [f32; N],
    normal_y: [f32; N],
    pub count: usize,
    pub radius: f32,
}

/// An edge of one core, and how far the other core lies beyond it.
#[derive(Clone, Copy)]
pub(super) struct Axis {
    pub edge: usize,
    pub separation: f32,
}

impl<const N: usize> Core<N> {
    #[inline(always)]
    fn new(shape: &Convex, origin: Vec2, turn: Rotation) -> Self {
        debug_assert!(shape.count() <= N);
        let (points, normals) = shape.padded();
        let (cos, sin) = (f32x4::splat(turn.cos), f32x4::splat(turn.sin));
        let turned = |vectors: &[Vec2; MAX_CORNERS], origin: Vec2| {
            let x = |first: usize| f32x4::from_array(from_fn(|lane| vectors[first + lane].x)) - origin.x;
            let y = |first: usize| f32x4::from_array(from_fn(|lane| vectors[first + lane].y)) - origin.y;
            (
                by_fours(|first| cos * x(first) - sin * y(first)),
                by_fours(|first| sin * x(first) + cos * y(first)),
            )
        };
        let ((x, y), (normal_x, normal_y)) = (turned(points, origin), turned(normals, Vec2::ZERO));
        Self { x, y, normal_x, normal_y, count: shape.count(), radius: shape.radius() }
    }

    #[inline(always)]
    pub fn point(&self, corner: usize) -> Vec2 {
        Vec2::new(self.x[corner % N], self.y[corner % N])
    }

    #[inline(always)]
    pub fn normal(&self, edge: usize) -> Vec2 {
        Vec2::new(self.normal_x[edge % N], self.normal_y[edge % N])
    }

    #[inline(always)]
    pub fn after(&self, corner: usize) -> usize {
        std::hint::select_unpredictable(corner + 1 < self.count, corner + 1, 0)
    }

    /// The least extent of the core along `axis`.
    #[inline(always)]
    pub fn lowest(&self, axis: Vec2) -> f32 {
        (0..N).map(|corner| axis.dot(self.point(corner))).fold(f32::MAX, f32::at_most)
    }

    /// How far `other` lies beyond this core along a unit `axis`.
    pub fn separation_along(&self, axis: Vec2, other: &Self) -> f32 {
        other.lowest(axis) + self.lowest(-axis)
    }

    /// How far `other` lies beyond each edge.
    #[inline(always)]
    pub fn separations(&self, other: &Self) -> [f32; N] {
        by_fours(|first| {
            let (normal_x, normal_y) = (four(&self.normal_x, first), four(&self.normal_y, first));
            let height = |corner: usize| normal_x * other.x[corner % N] + normal_y * other.y[corner % N];
            let corners = if N <= 4 { N } else { other.count };
            let lowest = (1..corners).fold(height(0), |lowest, corner| lowest.fast_min(height(corner)));
            // Processors differ on the lesser of 0 and -0, and adding zero makes both 0.
            (lowest + 0.0) - (normal_x * four(&self.x, first) + normal_y * four(&self.y, first))
        })
    }

    /// The edge that `other` lies farthest beyond. The first wins a tie, so a spare lane never does.
    #[inline(always)]
    pub fn best_axis(&self, other: &Self) -> Axis {
        let (edge, separation) = first_greatest(self.separations(other));
        Axis { edge, separation }
    }

    /// The edge that faces most squarely against `normal`. The corner that is deepest along it is one of its ends.
    #[inline(always)]
    pub fn incident_edge(&self, normal: Vec2) -> usize {
        let against =
            |first| four(&self.normal_x, first) * -normal.x + four(&self.normal_y, first) * -normal.y;
        first_greatest::<N>(by_fours(against)).0
    }

    pub fn shifted(mut self, by: Vec2) -> Self {
        for i in 0..N {
            self.x[i] += by.x;
            self.y[i] += by.y;
        }
        self
    }
}

#[inline(always)]
fn four<const N: usize>(values: &[f32; N], first: usize) -> f32x4 {
    f32x4::from_array(from_fn(|lane| values[first + lane]))
}

/// Fills an array from a function of the first index in each group of four.
#[inline(always)]
fn by_fours<const N: usize>(group: impl Fn(usize) -> f32x4) -> [f32; N] {
    let mut values = [0.0; N];
    for index in 0..N / 4 {
        values[4 * index..][..4].copy_from_slice(group(4 * index).as_array());
    }
    values
}

/// With no branch, since which edge wins cannot be predicted.
#[inline(always)]
fn first_greatest<const N: usize>(values: [f32; N]) -> (usize, f32) {
    let greatest = values.into_iter().fold(f32::MIN, f32::at_least);
    let equals =
        |group: usize| four(&values, 4 * group).simd_eq(f32x4::splat(greatest)).to_bitmask() << (4 * group);
    let lanes = (0..N / 4).fold(0, |lanes, group| lanes | equals(group));
    (lanes.trailing_zeros() as usize % N, greatest)
}

/// The frame has the axes of the shape that reaches farther, and its origin at the other's centroid.
///
/// So the large coordinates are only shifted, never turned, and those near the contact come out small and exact. That
/// holds for a level's outline in world coordinates too, a million pixels from its origin.
#[derive(Clone, Copy)]
pub(super) struct Pair<const N: usize = MAX_CORNERS> {
    pub a: Core<N>,
    pub b: Core<N>,
    /// From the frame's axes to the world's.
    pub rotation: Rotation,
    /// The frame's origin from each shape's position, along the world's axes.
    pub from_a: Vec2,
    pub from_b: Vec2,
}

impl<const N: usize> Pair<N> {
    #[inline(always)]
    pub fn new(a: &Convex, at_a: Transform, b: &Convex, at_b: Transform) -> Self {
        let (apart, still) = (at_b.position - at_a.position, Rotation::IDENTITY);
        let (rotation, from_a, from_b, origins, turns) = if a.reach() >= b.reach() {
            let (rotation, from_b) = (at_a.rotation, at_b.rotation.apply(b.centroid()));
            let origins = [rotation.unapply(from_b + apart), b.centroid()];
            (rotation, from_b + apart, from_b, origins, [still, rotation.to(at_b.rotation)])
        } else {
            let (rotation, from_a) = (at_b.rotation, at_a.rotation.apply(a.centroid()));
            let origins = [a.centroid(), rotation.unapply(from_a - apart)];
            (rotation, from_a, from_a - apart, origins, [rotation.to(at_a.rotation), still])
        };
        Self {
            a: Core::new(a, origins[0], turns[0]),
            b: Core::new(b, origins[1], turns[1]),
            rotation,
            from_a,
            from_b,
        }
    }

    #[inline(always)]
    pub fn radii(&self) -> f32 {
        self.a.radius + self.b.radius
    }

    /// The core that owns the reference edge, and then the other.
    #[inline(always)]
    pub fn reference_first(&self, on_b: bool) -> (&Core<N>, &Core<N>) {
        std::hint::select_unpredictable(on_b, (&self.b, &self.a), (&self.a, &self.b))
    }

    /// A point of the frame in the world, given where `b` is.
    pub fn to_world(self, point: Vec2, at_b: Transform) -> Vec2 {
        at_b.position + (self.from_b + self.rotation.apply(point))
    }
}
