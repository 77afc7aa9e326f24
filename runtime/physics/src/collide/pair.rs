//! Two cores in one frame near both, and the separating axis test between them.

use glam::Vec2;

use crate::math::{Limit, Rotation, Transform};
use crate::shapes::{Convex, MAX_CORNERS};

/// A shape's core in a pair's frame, laid out so that the compiler tests `N` edges at once. Spare lanes repeat.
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
    fn new(shape: &Convex, origin: Vec2, turn: impl Fn(Vec2) -> Vec2) -> Self {
        debug_assert!(shape.count() <= N);
        let (points, normals) = shape.padded();
        let (count, radius) = (shape.count(), shape.radius());
        let mut core =
            Self { x: [0.0; N], y: [0.0; N], normal_x: [0.0; N], normal_y: [0.0; N], count, radius };
        for i in 0..N {
            Vec2 { x: core.x[i], y: core.y[i] } = turn(points[i] - origin);
            Vec2 { x: core.normal_x[i], y: core.normal_y[i] } = turn(normals[i]);
        }
        core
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
        if corner + 1 < self.count { corner + 1 } else { 0 }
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
        let mut lowest = [f32::MAX; N];
        for corner in 0..if N <= 4 { N } else { other.count } {
            let point = other.point(corner);
            for (edge, lowest) in lowest.iter_mut().enumerate() {
                *lowest = lowest.at_most(self.normal(edge).dot(point));
            }
        }
        for (edge, lowest) in lowest.iter_mut().enumerate() {
            *lowest -= self.normal(edge).dot(self.point(edge));
        }
        lowest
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
        first_greatest::<N>(std::array::from_fn(|edge| -self.normal(edge).dot(normal))).0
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
fn first_greatest<const N: usize>(values: [f32; N]) -> (usize, f32) {
    let (mut index, mut greatest) = (0, values[0]);
    for (i, &value) in values.iter().enumerate().skip(1) {
        index = std::hint::select_unpredictable(value > greatest, i, index);
        greatest = value.at_least(greatest);
    }
    (index, greatest)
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
        if a.reach() >= b.reach() {
            Self::larger_first(a, at_a, b, at_b)
        } else {
            let swapped = Self::larger_first(b, at_b, a, at_a);
            Self { a: swapped.b, b: swapped.a, from_a: swapped.from_b, from_b: swapped.from_a, ..swapped }
        }
    }

    #[inline(always)]
    fn larger_first(a: &Convex, at_a: Transform, b: &Convex, at_b: Transform) -> Self {
        let (rotation, turn) = (at_a.rotation, at_a.rotation.to(at_b.rotation));
        let from_b = at_b.rotation.apply(b.centroid());
        let from_a = (at_b.position - at_a.position) + from_b;
        Self {
            a: Core::new(a, rotation.unapply(from_a), |v| v),
            b: Core::new(b, b.centroid(), |v| turn.apply(v)),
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
        if on_b { (&self.b, &self.a) } else { (&self.a, &self.b) }
    }

    /// A point of the frame in the world, given where `b` is.
    pub fn to_world(self, point: Vec2, at_b: Transform) -> Vec2 {
        at_b.position + (self.from_b + self.rotation.apply(point))
    }
}
