//! The convex hull, by Andrew's monotone chain.

use glam::Vec2;

/// The hull's corners in positive winding, with none that lies on an edge. Points that are not finite are left out.
pub fn convex_hull(points: &[Vec2]) -> Vec<Vec2> {
    let mut sorted: Vec<Vec2> = points.iter().copied().filter(|point| point.is_finite()).collect();
    let mut hull = vec![Vec2::ZERO; 2 * sorted.len()];
    hull_into(&mut sorted, &mut hull).to_vec()
}

/// Sorts `points`, and builds their hull in `room`, which is twice as long. It does not allocate.
pub(crate) fn hull_into<'a>(points: &mut [Vec2], room: &'a mut [Vec2]) -> &'a [Vec2] {
    // Adding zero turns -0 into 0, which the total order would tell apart.
    points.sort_unstable_by(|a, b| (a.x + 0.0).total_cmp(&(b.x + 0.0)).then(a.y.total_cmp(&b.y)));
    let (mut count, total) = (0, points.len());
    // One side from left to right, and the other back. Each ends on the point with which the other begins.
    for backwards in [false, true] {
        let start = count;
        for index in 0..total {
            let point = points[if backwards { total - 1 - index } else { index }];
            while count >= start + 2 && turn(room[count - 2], room[count - 1], point) <= 0.0 {
                count -= 1;
            }
            room[count] = point;
            count += 1;
        }
        count = count.saturating_sub(1);
    }
    let is_one_point = total > 0 && points[0] == points[total - 1];
    &room[..if is_one_point { 1 } else { count.min(total) }]
}

/// Twice the signed area of a triangle. In double precision the products are exact for corners of like size.
pub(crate) fn turn(a: Vec2, b: Vec2, c: Vec2) -> f64 {
    let [[ax, ay], [bx, by], [cx, cy]] = [a, b, c].map(|point| point.to_array().map(f64::from));
    (bx - ax) * (cy - ay) - (by - ay) * (cx - ax)
}
