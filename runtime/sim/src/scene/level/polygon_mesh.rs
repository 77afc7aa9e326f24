//! The triangles and the edge strips of each `Polygon` component, made at load.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec2;
use tickloft_shared::game::{Collider, Polygon, PolygonEdge, Shape};
use tickloft_shared::pack::{Frame, Pack};

use super::LoadedPrefab;
use crate::core::math::{Angle, MinMax, Rect, signed_area, triangulate};

/// The width of a strip that has no picture and names none.
const PLAIN_WIDTH: f32 = 4.0;
/// How many corners stand for the round part of a collider.
const ROUND_CORNERS: usize = 48;

/// How far below an open chain its fill is closed, so that the fill is one piece.
const SILL: f32 = 1.0;

/// All of its points are from the entity.
pub(crate) struct PolygonMesh {
    pub fills: Vec<Fill>,
    /// In the order of drawing.
    pub strips: Vec<Strip>,
    /// Without the depth under an open chain.
    pub bounds: Rect,
}

pub(crate) struct Fill {
    pub outline: Vec<Vec2>,
    pub triangles: Vec<[u32; 3]>,
    /// Under an open chain: the first of the two bottom corners, which go down by the polygon's `depth`.
    pub bottom: Option<usize>,
}

/// A run of edges that take the same [`PolygonEdge`]. The outside is to its left.
pub(crate) struct Strip {
    pub style: PolygonEdge,
    pub points: Vec<Vec2>,
    pub closed: bool,
    pub bounds: Rect,
}

impl PolygonMesh {
    /// One for each of a prefab's variants, or none if it has no `Polygon`.
    pub(super) fn of_variants(prefab: &LoadedPrefab, pack: &Pack) -> Vec<Arc<Self>> {
        let mut made = BTreeMap::new();
        let mesh = |variant| {
            let (polygon, collider) = (prefab.polygon.get(variant)?, prefab.collider.get(variant));
            let versions = (prefab.polygon.version(variant), prefab.collider.version(variant));
            Some(made.entry(versions).or_insert_with(|| Arc::new(Self::new(polygon, collider, pack))).clone())
        };
        (0..prefab.variants).map_while(mesh).collect()
    }

    fn new(polygon: &Polygon, collider: Option<&Collider>, pack: &Pack) -> Self {
        let own = Shape::Polygon { points: polygon.points.clone() };
        let shapes: Vec<_> = match collider {
            _ if !polygon.points.is_empty() => vec![(&own, Vec2::ZERO, 0.0)],
            Some(collider) => [(&collider.shape, collider.offset, collider.angle)]
                .into_iter()
                .chain(collider.more.iter().map(|part| (&part.shape, part.offset, part.angle)))
                .collect(),
            None => Vec::new(),
        };
        let (mut fills, mut strips) = (Vec::new(), Vec::new());
        for (shape, offset, angle) in shapes {
            let (mut outline, triangles) = outline_of(shape, pack);
            outline.iter_mut().for_each(|point| *point = offset + Angle::degrees(angle).rotate(*point));
            let closed = !matches!(shape, Shape::Chain { closed: false, .. });
            if outline.len() < 2 {
                continue;
            }
            let is_backwards = if closed {
                signed_area(&outline) < 0.0
            } else {
                outline[0].x > outline[outline.len() - 1].x
            };
            if is_backwards && triangles.is_none() {
                outline.reverse();
            }
            strips.extend(strips_along(&outline, closed, &polygon.edges, &pack.art.frames));
            fills.push(match triangles {
                Some(triangles) => Fill { outline, triangles, bottom: None },
                None if closed => Fill { triangles: triangles_of(&outline), outline, bottom: None },
                None => fill_under(outline),
            });
        }
        strips.sort_by_key(|(edge, _)| std::cmp::Reverse(*edge));
        let strips: Vec<_> = strips.into_iter().map(|(_, strip)| strip).collect();
        let all =
            fills.iter().map(|fill| Rect::of_points(&fill.outline)).chain(strips.iter().map(|it| it.bounds));
        Self { bounds: all.reduce(Rect::union).unwrap_or_default(), fills, strips }
    }

    /// The most points of one of its outlines or strips.
    pub fn most_points(&self) -> usize {
        self.fills.iter().map(|fill| fill.outline.len()).max().unwrap_or(0)
    }
}

/// With its triangles, if the bake has split it.
fn outline_of(shape: &Shape, pack: &Pack) -> (Vec<Vec2>, Option<Vec<[u32; 3]>>) {
    let rounded = |core: Vec2, radius: f32| {
        let ways =
            (0..ROUND_CORNERS).map(|at| Angle::degrees(360.0 * (at as f32 + 0.5) / ROUND_CORNERS as f32));
        ways.map(Angle::direction).map(|way| core * way.signum() + way * radius).collect()
    };
    let mut outline: Vec<Vec2> = match *shape {
        Shape::Circle { radius } => rounded(Vec2::ZERO, radius),
        Shape::Capsule { extent } => {
            rounded(0.5 * (extent - extent.min_element()), 0.5 * extent.min_element())
        }
        Shape::Box { size } => Rect::around(Vec2::ZERO, 0.5 * size).corners().into(),
        Shape::Chain { ref points, .. } => points.clone(),
        Shape::Polygon { ref points } => {
            let split = pack.split_polygon(points).expect("a valid pack has split every polygon");
            let fans = split.pieces.iter().flat_map(|piece| {
                piece[1..].windows(2).map(|edge| [piece[0], edge[0], edge[1]].map(u32::from))
            });
            return (split.outline.clone(), Some(fans.collect()));
        }
    };
    outline.dedup();
    if matches!(shape, Shape::Chain { closed: true, .. })
        && outline.len() > 1
        && outline.first() == outline.last()
    {
        outline.pop();
    }
    (outline, None)
}

fn triangles_of(outline: &[Vec2]) -> Vec<[u32; 3]> {
    let mut triangles = Vec::new();
    triangulate(outline, &mut Vec::new(), |triangle| triangles.push(triangle));
    triangles
}

/// Closes a chain that runs from left to right just below its lowest point, and hangs a box from there. So the same
/// triangles serve for any depth.
fn fill_under(mut outline: Vec<Vec2>) -> Fill {
    let (count, level) = (outline.len() as u32, Rect::of_points(&outline).max.y + SILL);
    let [right, left] = [outline[outline.len() - 1], outline[0]].map(|end| end.with_y(level));
    outline.extend([right, left]);
    let mut triangles = triangles_of(&outline);
    triangles
        .iter_mut()
        .flatten()
        .filter(|corner| **corner == count + 1)
        .for_each(|corner| *corner = count + 3);
    outline.extend([left; 2]);
    outline[count as usize + 1..][..2].copy_from_slice(&[right, left].map(|corner| corner - Vec2::Y * SILL));
    triangles.extend([[count, count + 1, count + 2], [count, count + 2, count + 3]]);
    Fill { outline, triangles, bottom: Some(count as usize + 1) }
}

/// Each with the place of its style.
fn strips_along(
    outline: &[Vec2],
    closed: bool,
    styles: &[PolygonEdge],
    frames: &[Frame],
) -> Vec<(usize, Strip)> {
    let point = |at: usize| outline[at % outline.len()];
    let style_of = |edge: usize| {
        let facing = Angle::of(-(point(edge + 1) - point(edge)).perp());
        let off = |style: &PolygonEdge| (facing - Angle::degrees(style.facing)).to_degrees().abs();
        styles.iter().position(|style| off(style) <= 0.5 * style.spread + 0.01)
    };
    let count = outline.len() - usize::from(!closed);
    // Round a closed outline it starts where the style changes, so that no run is cut in two.
    let change = (0..count).find(|&edge| !closed || style_of(edge) != style_of(edge + count - 1));
    let first = change.unwrap_or(0);
    let edges: Vec<_> = (first..first + count).map(|edge| (edge, style_of(edge))).collect();
    let strip = |run: &[(usize, Option<usize>)]| {
        let (place, closed) = (run[0].1?, change.is_none());
        let points: Vec<_> = (0..run.len() + usize::from(!closed)).map(|nth| point(run[0].0 + nth)).collect();
        let mut style = styles[place].clone();
        if style.width == 0.0 {
            style.width = style.frame.map_or(PLAIN_WIDTH, |frame| frames[frame.index()].size.y);
        }
        let points = moved_out(&points, closed, &style);
        // A corner's point reaches two widths at most.
        let bounds = Rect::of_points(&points).grown(Vec2::splat(2.0 * style.width));
        Some((place, Strip { style, points, closed, bounds }))
    };
    edges.chunk_by(|a, b| a.1 == b.1).filter_map(strip).collect()
}

/// Applies a strip's offset and overhang.
fn moved_out(points: &[Vec2], closed: bool, style: &PolygonEdge) -> Vec<Vec2> {
    let last = points.len() - 1;
    let heading = |edge: usize| (points[(edge + 1) % points.len()] - points[edge]).normalize_or(Vec2::X);
    let moved = |at: usize| {
        let (before, after, overhang) = match at {
            0 if closed => (heading(last), heading(0), 0.0),
            0 => (heading(0), heading(0), -style.overhang),
            _ if at == last && !closed => (heading(at - 1), heading(at - 1), style.overhang),
            _ => (heading(at - 1), heading(at), 0.0),
        };
        let mitre = (before + after).perp() / (1.0 + before.dot(after)).at_least(0.125);
        points[at] - mitre * style.offset + after * overhang
    };
    (0..points.len()).map(moved).collect()
}
