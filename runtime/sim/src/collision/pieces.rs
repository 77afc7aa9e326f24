//! The convex pieces of a polygon, or the segments of a chain, under a tree of bounding boxes that is built at load.

use std::ops::{ControlFlow, Range};

use glam::Vec2;
use tickloft_physics::{Convex, Transform};
use tickloft_shared::game::Shape;
use tickloft_shared::pack::Pack;

use crate::core::math::{MinMax, Rect};

/// The convex pieces of a polygon of one of the pack's colliders or tiles.
pub(super) fn polygon_pieces(pack: &Pack, points: &[Vec2]) -> impl Iterator<Item = Convex> {
    let split = pack.split_polygon(points).expect("a valid pack has split every polygon");
    split.pieces.iter().map(|corners| Convex::piece(&split.outline, corners))
}

/// Pieces that follow each other lie near each other, so halving their list again and again makes a good tree.
pub(super) struct PieceTree {
    pieces: Vec<Convex>,
    /// Of each node: itself first, then all of its first half, then all of its second.
    bounds: Vec<Rect>,
}

/// A place in [`PieceTree::bounds`], and the pieces under it.
struct Node(usize, Range<usize>);

impl Node {
    /// `None` for a single piece.
    fn halves(&self) -> Option<[Self; 2]> {
        let Self(index, Range { start, end }) = *self;
        let half = (end - start) / 2;
        // A tree over n pieces has 2n - 1 nodes.
        (half > 0).then(|| [Self(index + 1, start..start + half), Self(index + 2 * half, start + half..end)])
    }
}

impl PieceTree {
    pub const EMPTY: Self = Self { pieces: Vec::new(), bounds: Vec::new() };

    /// Empty for a shape that has no points.
    pub fn of(shape: &Shape, pack: &Pack) -> Self {
        let pieces: Vec<_> = match shape {
            Shape::Circle { .. } | Shape::Box { .. } | Shape::Capsule { .. } => return Self::EMPTY,
            Shape::Chain { points, closed } => Convex::chain(points, *closed).collect(),
            Shape::Polygon { points } => polygon_pieces(pack, points).collect(),
        };
        let mut tree = Self { bounds: vec![Rect::default(); (2 * pieces.len()).saturating_sub(1)], pieces };
        tree.root().into_iter().for_each(|root| _ = tree.measure(root));
        tree
    }

    fn root(&self) -> Option<Node> {
        (!self.pieces.is_empty()).then_some(Node(0, 0..self.pieces.len()))
    }

    fn measure(&mut self, node: Node) -> Rect {
        self.bounds[node.0] = match node.halves() {
            Some([first, second]) => self.measure(first).union(self.measure(second)),
            None => self.pieces[node.1.start].bounds(Transform::IDENTITY).into(),
        };
        self.bounds[node.0]
    }

    pub fn len(&self) -> usize {
        self.pieces.len()
    }

    /// A point at the origin if it is empty.
    pub fn bounds(&self) -> Rect {
        self.bounds.first().copied().unwrap_or_default()
    }

    /// Calls `found`, in order, with each piece whose bounds, and those of every node above it, are `wanted`.
    pub fn search(
        &self,
        wanted: &dyn Fn(Rect) -> bool,
        found: &mut dyn FnMut(&Convex) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.root().map_or(ControlFlow::Continue(()), |root| self.search_under(root, wanted, found))
    }

    fn search_under(
        &self,
        node: Node,
        wanted: &dyn Fn(Rect) -> bool,
        found: &mut dyn FnMut(&Convex) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        if !wanted(self.bounds[node.0]) {
            return ControlFlow::Continue(());
        }
        match node.halves() {
            Some(halves) => halves.into_iter().try_for_each(|half| self.search_under(half, wanted, found)),
            None => found(&self.pieces[node.1.start]),
        }
    }

    /// The greatest dot product of any corner with `direction`, or 0 if it is empty.
    pub fn extent_along(&self, direction: Vec2) -> f32 {
        self.root().map_or(0.0, |root| self.extent_under(root, direction, f32::NEG_INFINITY))
    }

    /// Passes over each node whose box cannot beat `best`.
    fn extent_under(&self, node: Node, direction: Vec2, best: f32) -> f32 {
        let Some(mut halves) = node.halves() else {
            return self.pieces[node.1.start].support(direction).dot(direction).at_least(best);
        };
        let most = |node: &Node| {
            let Rect { min, max } = self.bounds[node.0];
            Vec2::select(direction.cmpgt(Vec2::ZERO), max, min).dot(direction)
        };
        if most(&halves[1]) > most(&halves[0]) {
            halves.reverse();
        }
        halves.into_iter().fold(best, |best, half| match most(&half) > best {
            true => self.extent_under(half, direction, best),
            false => best,
        })
    }
}
