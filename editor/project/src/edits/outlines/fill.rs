//! Makes valid polygons of any closed outline: one that crosses or touches itself, has holes, or has too many corners.
//!
//! The plane is cut into upright slabs at every corner and crossing. No edges cross within a slab, so what is inside
//! there is a stack of trapezoids. Joining each to one in the next slab makes polygons that cannot cross themselves.

use glam::Vec2;
use tickloft_physics::{convex_hull, simplify, validate_polygon};

use super::{Limits, edges};
use crate::edits::pose::Aabb;

/// The most corners and crossings together, which bounds the work.
const MAX_SLABS: usize = 4096;
/// Lengths below this are the error of the arithmetic.
const EPSILON: f64 = 1e-7;

/// From left to right.
#[derive(Clone, Copy, PartialEq)]
struct Edge(Vec2, Vec2);

impl Edge {
    fn span(self) -> [f64; 2] {
        [self.0.x, self.1.x].map(f64::from)
    }

    fn y(self, x: f64) -> f64 {
        let ([left, right], [first, last]) = (self.span(), [self.0.y, self.1.y].map(f64::from));
        first + (last - first) * (x - left) / (right - left)
    }

    fn at(self, x: f64) -> Vec2 {
        Vec2::new(x as f32, self.y(x) as f32)
    }

    /// The x at which it passes from one side of `other` to the other.
    fn crossing(self, other: Self) -> Option<f64> {
        let (left, right) = (f64::from(self.0.x.max(other.0.x)), f64::from(self.1.x.min(other.1.x)));
        (left < right).then_some(())?;
        let [before, after] = [left, right].map(|x| self.y(x) - other.y(x));
        let crosses = before * after < 0.0 && before.abs().min(after.abs()) > EPSILON;
        crosses.then(|| left + (right - left) * before / (before - after))
    }
}

/// A polygon that grows to the right: its top and its bottom, and the edges that these last followed.
struct Strip {
    sides: [Vec<Vec2>; 2],
    edges: [Edge; 2],
}

impl Strip {
    fn new(edges: [Edge; 2], [left, right]: [f64; 2]) -> Self {
        Self { sides: edges.map(|edge| vec![edge.at(left), edge.at(right)]), edges }
    }

    /// How long a side it shares with the trapezoid between `edges` that begins at `x`.
    fn shared(&self, edges: [Edge; 2], x: f64) -> f64 {
        self.edges[1].y(x).min(edges[1].y(x)) - self.edges[0].y(x).max(edges[0].y(x))
    }

    fn extend(&mut self, edges: [Edge; 2], [left, right]: [f64; 2]) {
        for ((side, last), next) in self.sides.iter_mut().zip(self.edges).zip(edges) {
            if last == next {
                side.pop();
            } else if (last.y(left) - next.y(left)).abs() > EPSILON {
                side.push(next.at(left));
            }
            side.push(next.at(right));
        }
        self.edges = edges;
    }

    /// None for a sliver that rounding leaves nothing of.
    fn polygon(self, limits: Limits, step: f32) -> Option<Vec<Vec2>> {
        let [top, bottom] = self.sides;
        let around = top.into_iter().chain(bottom.into_iter().rev());
        let points: Vec<_> = around.map(|point| limits.round(point)).collect();
        // Rounding can fold a sharp tip over.
        validate_polygon(&points)
            .or_else(|_| validate_polygon(&simplify(&points, true, 2.0 * step)))
            .or_else(|_| validate_polygon(&convex_hull(&points)))
            .ok()
    }
}

/// Valid polygons that together cover what `outline` encloses an odd number of times, as drawing programs fill it.
/// None if that takes more than `limits` allow.
pub fn fill(outline: &[Vec2], limits: Limits) -> Option<Vec<Vec<Vec2>>> {
    let outline: Vec<_> = outline.iter().map(|&point| limits.round(point)).collect();
    if let Some(clean) = validate_polygon(&outline).ok().filter(|clean| clean.len() <= limits.corners) {
        return Some(vec![if clean.len() == outline.len() { outline } else { clean }]);
    }
    let sloping = edges(&outline, true).filter(|[a, b]| a.x != b.x);
    let all: Vec<_> = sloping.map(|[a, b]| if a.x < b.x { Edge(a, b) } else { Edge(b, a) }).collect();
    let step = 10f64.powi(-limits.decimals);
    let (mut finished, mut open) = (Vec::new(), Vec::<Strip>::new());
    for slab in cuts(&all)?.windows(2).map(|two| [two[0], two[1]]) {
        let mut continued = Vec::new();
        for &edges in boundaries(&all, f64::midpoint(slab[0], slab[1])).as_chunks().0 {
            let goes_on = |strip: &Strip| {
                strip.shared(edges, slab[0]) > 2.0 * step
                    && strip.sides[0].len() + strip.sides[1].len() + 4 <= limits.corners
            };
            match open.iter().position(goes_on).map(|at| open.remove(at)) {
                Some(mut strip) => {
                    strip.extend(edges, slab);
                    continued.push(strip);
                }
                None => continued.push(Strip::new(edges, slab)),
            }
        }
        let ended = std::mem::replace(&mut open, continued);
        finished.extend(ended.into_iter().filter_map(|strip| strip.polygon(limits, step as f32)));
        (finished.len() + open.len() <= limits.polygons).then_some(())?;
    }
    finished.extend(open.into_iter().filter_map(|strip| strip.polygon(limits, step as f32)));
    Some(finished)
}

/// The x of every corner and crossing, in order. None if there are too many.
fn cuts(all: &[Edge]) -> Option<Vec<f64>> {
    (all.len() <= MAX_SLABS).then_some(())?;
    let pairs = all.iter().enumerate().flat_map(|(at, a)| all[..at].iter().map(move |b| (a, b)));
    let mut cuts: Vec<_> = pairs.filter_map(|(a, b)| a.crossing(*b)).take(MAX_SLABS + 1).collect();
    (cuts.len() + all.len() <= MAX_SLABS).then_some(())?;
    cuts.extend(all.iter().flat_map(|edge| edge.span()));
    cuts.sort_by(f64::total_cmp);
    cuts.dedup_by(|next, kept| *next - *kept < EPSILON);
    Some(cuts)
}

/// The edges that part inside from outside at `x`, from the top. Two that lie on each other part nothing.
fn boundaries(all: &[Edge], x: f64) -> Vec<Edge> {
    let mut spanning: Vec<_> = all.iter().filter(|edge| edge.span()[0] < x && x < edge.span()[1]).collect();
    spanning.sort_by(|a, b| a.y(x).total_cmp(&b.y(x)));
    let mut kept = Vec::<Edge>::new();
    for &edge in spanning {
        if kept.pop_if(|above| edge.y(x) - above.y(x) < EPSILON).is_none() {
            kept.push(edge);
        }
    }
    kept
}

/// The part of a closed outline that is within a rectangle, by Sutherland and Hodgman's method. Parts that fall
/// asunder stay joined by edges that lie on each other, which [`fill`] takes away.
pub fn clip(outline: &[Vec2], (min, max): Aabb) -> Vec<Vec2> {
    let mut points = outline.to_vec();
    for (axis, line, inwards) in [(0, min.x, 1.0), (0, max.x, -1.0), (1, min.y, 1.0), (1, max.y, -1.0)] {
        let mut kept = Vec::new();
        for [from, to] in edges(&points, true) {
            let [before, after] = [from, to].map(|point| (point[axis] - line) * inwards);
            kept.extend((before >= 0.0).then_some(from));
            if before * after < 0.0 {
                let mut crossing = from.lerp(to, before / (before - after));
                crossing[axis] = line;
                kept.push(crossing);
            }
        }
        points = kept;
    }
    points.into_iter().map(|point| point.clamp(min, max)).collect()
}
