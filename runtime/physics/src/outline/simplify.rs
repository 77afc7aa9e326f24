//! Fewer points for a traced line, by the method of Douglas and Peucker.

use glam::Vec2;

use super::grid::{Cell, cells, cross};
use crate::math::Limit;

/// Some of `points`, such that the rest are within `tolerance` of the line through them.
///
/// A closed outline keeps three corners or more, and gains no crossing. Points that are not finite are left out.
pub fn simplify(points: &[Vec2], closed: bool, tolerance: f32) -> Vec<Vec2> {
    let mut line: Vec<Vec2> = points.iter().copied().filter(|point| point.is_finite()).collect();
    line.dedup();
    if closed && line.len() > 1 && line.first() == line.last() {
        line.pop();
    }
    if line.len() <= 2 + usize::from(closed) {
        return line;
    }
    if closed {
        // An outline has no ends, so it is opened at a point that is sure to be a corner.
        let outermost = (0..line.len())
            .min_by(|&a, &b| line[a].x.total_cmp(&line[b].x).then(line[a].y.total_cmp(&line[b].y)));
        line.rotate_left(outermost.unwrap_or(0));
        line.push(line[0]);
    }

    let mut kept = vec![0, line.len() - 1];
    split_far_spans(&line, &mut kept, tolerance);
    if closed {
        let cells = cells(&line);
        while let Some(point) =
            missing_corner(&line, &kept).or_else(|| uncrossing_corner(&line, &cells, &kept))
        {
            kept.insert(kept.partition_point(|&index| index < point), point);
            split_far_spans(&line, &mut kept, tolerance);
        }
        kept.pop();
    }
    kept.into_iter().map(|index| line[index]).collect()
}

fn split_far_spans(line: &[Vec2], kept: &mut Vec<usize>, tolerance: f32) {
    let mut spans: Vec<(usize, usize)> = kept.windows(2).map(|span| (span[0], span[1])).collect();
    while let Some((from, to)) = spans.pop() {
        if let Some((point, _)) = farthest(line, from, to).filter(|&(_, distance)| distance > tolerance) {
            kept.push(point);
            spans.extend([(from, point), (point, to)]);
        }
    }
    kept.sort_unstable();
}

/// The point between two indices that is farthest from the edge which joins them, and its distance.
fn farthest(line: &[Vec2], from: usize, to: usize) -> Option<(usize, f32)> {
    let edge = line[to] - line[from];
    let distance = |index: usize| {
        let offset = line[index] - line[from];
        let share = offset.dot(edge) / edge.length_squared().at_least(f32::MIN_POSITIVE);
        (index, offset.distance(share.at_least(0.0).at_most(1.0) * edge))
    };
    (from + 1..to).map(distance).max_by(|a, b| a.1.total_cmp(&b.1))
}

/// The best point to add to an outline that has fewer than three corners.
fn missing_corner(line: &[Vec2], kept: &[usize]) -> Option<usize> {
    let spans = kept.windows(2).filter(|_| kept.len() <= 3);
    spans
        .filter_map(|span| farthest(line, span[0], span[1]))
        .max_by(|a, b| a.1.total_cmp(&b.1))
        .map(|best| best.0)
}

/// A point that brings back some of an edge which has come to cross another, or to run through a corner.
fn uncrossing_corner(line: &[Vec2], cells: &[Cell], kept: &[usize]) -> Option<usize> {
    let edge = |span: &[usize]| (cells[span[0]], cells[span[1]]);
    kept.windows(2).find_map(|span| {
        let (a, b) = edge(span);
        let meets = |(c, d): (Cell, Cell)| cross((a, b), (c, d)) || (a.turn(b, c) == 0 && c.is_between(a, b));
        let (point, _) = farthest(line, span[0], span[1]).filter(|&(_, distance)| distance > 0.0)?;
        kept.windows(2).map(edge).any(meets).then_some(point)
    })
}
