//! Makes a mesh that covers every visible pixel of a picture.

use glam::{IVec2, UVec2, Vec2};

use super::Mesh;
use crate::edits::outlines::{self, Limits, Silhouette};

/// Fainter pixels than this may be cut off.
const VISIBLE: u8 = 8;
/// With more islands than this, one rectangle covers them all.
const MOST_ISLANDS: usize = 8;
/// A larger picture is looked at in blocks of several pixels, which bounds the work.
const MOST_BLOCKS: u32 = 256;

/// A mesh in the picture's pixels, which never reaches outside it. Its points are about `spacing` apart, or further if
/// there would be more than `most_points`. None if nothing of the picture is visible.
pub fn cover(size: UVec2, alpha: impl Fn(UVec2) -> u8, spacing: f32, most_points: usize) -> Option<Mesh> {
    let block = size.max_element().div_ceil(MOST_BLOCKS).max(1);
    let pixels = (0..size.y).flat_map(|y| (0..size.x).map(move |x| UVec2::new(x, y)));
    let mut visible: Vec<_> =
        pixels.filter(|&at| alpha(at) >= VISIBLE).map(|at| (at / block).to_array()).collect();
    visible.sort_unstable();
    visible.dedup();
    visible.first()?;
    let mut spacing = spacing.max(2.0);
    let whole = (Vec2::ZERO, size.as_vec2());
    while spacing < 4.0 * whole.1.max_element() {
        let polygons = outline(&visible, size, block, spacing);
        let mesh = fill(&polygons, spacing).or_else(|| fill(&[outlines::rectangle(whole)], spacing));
        if let Some(mesh) = mesh.filter(|mesh| mesh.points.len() <= most_points) {
            return Some(mesh);
        }
        spacing *= 1.3;
    }
    fill(&[outlines::rectangle(whole)], f32::MAX)
}

/// Polygons round the visible blocks. Simplifying an outline cuts into it, so the blocks are first grown by as much.
fn outline(visible: &[[u32; 2]], size: UVec2, block: u32, spacing: f32) -> Vec<Vec<Vec2>> {
    let tolerance = (spacing / 10.0 / block as f32).clamp(1.0, 6.0);
    let margin = tolerance.ceil() as i32 + 1;
    let grown = size.map(|side| side.div_ceil(block) + 2 * margin as u32);
    let mut covered = vec![0; grown.element_product() as usize];
    let square = (-margin..=margin).flat_map(|y| (-margin..=margin).map(move |x| IVec2::new(x, y)));
    let disc: Vec<_> = square.filter(|step| step.length_squared() <= margin * (margin + 1)).collect();
    for at in
        visible.iter().flat_map(|&at| disc.iter().map(move |step| UVec2::from(at).as_ivec2() + margin + step))
    {
        covered[(at.y * grown.x as i32 + at.x) as usize] = u8::MAX;
    }
    let silhouette = Silhouette::new(grown, |at| covered[(at.y * grown.x + at.x) as usize]);
    let limits = Limits { corners: 256, polygons: MOST_ISLANDS + 1, decimals: 1 };
    let islands = silhouette.trace(tolerance, limits, |at| (at - margin as f32) * block as f32);
    let clipped = |island: &Vec<Vec2>| {
        let mut points = outlines::clip(island, (Vec2::ZERO, size.as_vec2()));
        points.dedup_by(|a, b| a.distance(*b) < 0.5);
        points
    };
    islands.iter().filter(|_| islands.len() <= MOST_ISLANDS).map(clipped).collect()
}

/// Cuts long edges up, and fills the inside with a lattice of equilateral triangles, which bend alike in every direction.
fn fill(polygons: &[Vec<Vec2>], spacing: f32) -> Option<Mesh> {
    let (mut points, mut border) = (Vec::new(), Vec::new());
    let round = |point: Vec2| (point * 10.0).round() / 10.0;
    for polygon in polygons {
        let first = points.len();
        for [from, to] in outlines::edges(polygon, true).filter(|[from, to]| from.distance(*to) >= 0.5) {
            let parts = (from.distance(to) / spacing).round().max(1.0);
            points.extend((0..parts as u32).map(|part| round(from.lerp(to, part as f32 / parts))));
        }
        border.extend(
            (first..points.len()).map(|at| [at, if at + 1 == points.len() { first } else { at + 1 }]),
        );
    }
    let (min, max) = outlines::bounds(&points);
    let step = Vec2::new(spacing, spacing * 0.866);
    let reach = ((max - min) / step / 2.0).ceil().as_ivec2();
    for row in -reach.y..=reach.y {
        for column in -reach.x..=reach.x {
            let point =
                min.midpoint(max) + Vec2::new(column as f32 + (row & 1) as f32 / 2.0, row as f32) * step;
            let is_well_inside = |polygon: &Vec<Vec2>| {
                outlines::contains(polygon, point)
                    && outlines::nearest_edge(polygon, true, point)
                        .is_some_and(|it| it.1.distance(point) > spacing * 0.45)
            };
            points.extend(polygons.iter().any(is_well_inside).then(|| round(point)));
        }
    }
    Mesh::within(points, &border)
}
