//! Meshes of triangles over a picture: making one from its outline, editing its points, and weighting them to bones.

mod cover;
mod weights;

use std::collections::BTreeSet;

pub use cover::cover;
use glam::Vec2;
use spade::{ConstrainedDelaunayTriangulation, Point2, Triangulation};
pub use weights::{Stroke, Weights, automatic_weights, brush};

use super::outlines::nearest_on_edge;

/// A triangle with less area than this, in square pixels, is left out.
const LEAST_AREA: f32 = 1e-3;
/// Two points that are nearer than this, in pixels, count as one.
const LEAST_GAP: f32 = 0.25;

/// Its outline is not stored: it is the edges that only one triangle has.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    pub points: Vec<Vec2>,
    pub triangles: Vec<[usize; 3]>,
}

impl Mesh {
    /// The constrained Delaunay triangles of what `border` encloses. None if that crosses itself, or leaves a point out.
    fn within(points: Vec<Vec2>, border: &[[usize; 2]]) -> Option<Self> {
        let mut delaunay = ConstrainedDelaunayTriangulation::<Point2<f64>>::new();
        let mut handles = Vec::new();
        for point in &points {
            let handle = delaunay.insert(Point2::new(point.x.into(), point.y.into())).ok()?;
            // A point that lies on an earlier one gets its handle.
            (handle.index() == handles.len()).then(|| handles.push(handle))?;
        }
        for &[from, to] in border {
            if delaunay.try_add_constraint(handles[from], handles[to]).is_empty() {
                return None;
            }
        }
        let is_kept = |triangle: &[usize; 3]| {
            let [a, b, c] = triangle.map(|at| points[at]);
            (b - a).perp_dot(c - a) > 2.0 * LEAST_AREA && encloses(&points, border, (a + b + c) / 3.0)
        };
        let faces = delaunay.inner_faces().map(|face| face.vertices().map(|corner| corner.fix().index()));
        let triangles: Vec<_> = faces.filter(is_kept).collect();
        let used: BTreeSet<_> = triangles.iter().flatten().collect();
        (!used.is_empty() && used.len() == points.len()).then_some(Self { points, triangles })
    }

    /// Each edge once, with how many triangles have it.
    pub fn edges(&self) -> Vec<([usize; 2], usize)> {
        let sides = self.triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
        let mut sides: Vec<_> = sides.map(|[from, to]| [from.min(to), from.max(to)]).collect();
        sides.sort_unstable();
        sides.chunk_by(|a, b| a == b).map(|same| (same[0], same.len())).collect()
    }

    pub fn border(&self) -> Vec<[usize; 2]> {
        self.edges().into_iter().filter(|&(_, triangles)| triangles == 1).map(|(edge, _)| edge).collect()
    }

    /// With a further point, the last. One that is outside, or within `snap` of the outline, joins the outline.
    pub fn with_point(&self, point: Vec2, snap: f32) -> Option<Self> {
        if self.points.iter().any(|other| other.distance(point) < LEAST_GAP) {
            return None;
        }
        let (mut border, new) = (self.border(), self.points.len());
        let distance =
            |edge: &[usize; 2]| nearest_on_edge(edge.map(|at| self.points[at]), point).distance(point);
        border.sort_by(|a, b| distance(b).total_cmp(&distance(a)));
        if distance(border.last()?) <= snap || !encloses(&self.points, &border, point) {
            let [from, to] = border.pop()?;
            border.extend([[from, new], [new, to]]);
        }
        Self::within([&self.points[..], &[point]].concat(), &border)
    }

    /// Without a point. Its neighbours on the outline are joined, and later points move down by one.
    pub fn without_point(&self, gone: usize) -> Option<Self> {
        let (cut, mut border): (Vec<_>, Vec<_>) =
            self.border().into_iter().partition(|edge| edge.contains(&gone));
        let ends: Vec<_> = cut.into_iter().flatten().filter(|&end| end != gone).collect();
        border.extend(ends.chunks_exact(2).map(|ends| [ends[0], ends[1]]));
        border.iter_mut().flatten().for_each(|end| *end -= usize::from(*end > gone));
        let mut points = self.points.clone();
        points.remove(gone);
        Self::within(points, &border)
    }

    /// With a point elsewhere. The triangles stay as they are unless one would turn over.
    pub fn with_point_at(&self, moved: usize, to: Vec2) -> Option<Self> {
        let mut points = self.points.clone();
        points[moved] = to;
        let area = |points: &[Vec2], &[a, b, c]: &[usize; 3]| {
            (points[b] - points[a]).perp_dot(points[c] - points[a])
        };
        let holds = |it: &[usize; 3]| area(&points, it) * area(&self.points, it).signum() > 2.0 * LEAST_AREA;
        match self.triangles.iter().filter(|it| it.contains(&moved)).all(holds) {
            true => Some(Self { points, triangles: self.triangles.clone() }),
            false => Self::within(points, &self.border()),
        }
    }

    /// The triangle that holds a point, or else comes nearest to it, with the point's barycentric coordinates there.
    pub fn locate(&self, point: Vec2) -> Option<([usize; 3], [f32; 3])> {
        let shares = self.triangles.iter().filter_map(|&triangle| {
            let [a, b, c] = triangle.map(|at| self.points[at] - point);
            let areas = [b.perp_dot(c), c.perp_dot(a), a.perp_dot(b)];
            let whole: f32 = areas.iter().sum();
            (whole.abs() > LEAST_AREA).then(|| (triangle, areas.map(|area| area / whole)))
        });
        let least = |shares: &[f32; 3]| shares[0].min(shares[1]).min(shares[2]);
        shares.max_by(|a, b| least(&a.1).total_cmp(&least(&b.1)))
    }

    pub fn contains(&self, point: Vec2) -> bool {
        self.locate(point).is_some_and(|(_, shares)| shares.iter().all(|&share| share >= -1e-4))
    }
}

/// Whether a ray from `point` crosses the border an odd number of times.
fn encloses(points: &[Vec2], border: &[[usize; 2]], point: Vec2) -> bool {
    let crosses = |edge: &&[usize; 2]| {
        let [a, b] = edge.map(|at| points[at]);
        (a.y > point.y) != (b.y > point.y) && point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x)
    };
    border.iter().filter(crosses).count() % 2 == 1
}
