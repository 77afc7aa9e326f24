//! The drawings of colliders and joints that the viewport and the running game share.

use eframe::egui::{Painter, Pos2, Rect, Shape, Stroke, vec2};
use tickloft_project::edits::outlines;
use tickloft_sim::Collision;

use super::camera::{EditorCamera, from_egui};
use crate::context::viewport::pieces::core_and_radius;

/// The outline of all that lies within `radius` of a line of the world, with as many corners as the zoom needs.
pub fn capsule(camera: &EditorCamera, ends: [glam::Vec2; 2], radius: f32) -> Vec<Pos2> {
    let ends = ends.map(|end| from_egui(camera.screen_from_world(end).to_vec2()));
    outlines::capsule(ends, radius * camera.zoom).into_iter().map(|at| Pos2::new(at.x, at.y)).collect()
}

/// Outlines one piece of a collider or a tile, unless it is out of sight. A split polygon's seams are left out.
pub fn piece(painter: &Painter, camera: &EditorCamera, piece: &Collision, stroke: Stroke) {
    let (core, radius) = core_and_radius(piece);
    let points: Vec<_> = core.iter().map(|&at| camera.screen_from_world(at)).collect();
    if !Rect::from_points(&points).expand(radius * camera.zoom).intersects(camera.rect) {
        return;
    }
    let seams = if let Collision::Polygon { seams, .. } = piece { u32::from(*seams) } else { 0 };
    match core[..] {
        [_] => drop(painter.circle_stroke(points[0], radius * camera.zoom, stroke)),
        [_, _] if radius == 0.0 => drop(painter.line_segment([points[0], points[1]], stroke)),
        [from, to] => drop(painter.add(Shape::closed_line(capsule(camera, [from, to], radius), stroke))),
        _ if seams == 0 => drop(painter.add(Shape::closed_line(points, stroke))),
        _ => {
            for edge in (0..points.len()).filter(|edge| seams >> edge & 1 == 0) {
                painter.line_segment([points[edge], points[(edge + 1) % points.len()]], stroke);
            }
        }
    }
}

/// The zigzag of a spring. It has as many coils however far it is stretched.
pub fn coil(from: Pos2, to: Pos2) -> Vec<Pos2> {
    const BENDS: u8 = 12;
    let side = (to - from).normalized().rot90() * (from.distance(to) / 8.0).min(5.0);
    let bend = |at: u8| {
        let share = 0.15 + 0.7 * (f32::from(at) + 0.5) / f32::from(BENDS);
        from.lerp(to, share) + if at.is_multiple_of(2) { side } else { -side }
    };
    [from, from.lerp(to, 0.15)]
        .into_iter()
        .chain((0..BENDS).map(bend))
        .chain([from.lerp(to, 0.85), to])
        .collect()
}

/// A dashed line. Only what is in sight is cut into dashes, since zooming in can make it very long.
pub fn dashes(painter: &Painter, from: Pos2, to: Pos2, stroke: Stroke) {
    let (seen, way) = (painter.clip_rect(), (to - from).normalized());
    let (middle, reach) = ((seen.center() - from).dot(way), seen.size().length() / 2.0);
    let ends =
        [middle - reach, middle + reach].map(|along| from + way * along.max(0.0).min(from.distance(to)));
    painter.extend(Shape::dashed_line(&ends, stroke, 5.0, 4.0));
}

/// The hatched bar by which engineers mark a point that is fixed to the world.
pub fn fixed_point(painter: &Painter, at: Pos2, stroke: Stroke) {
    let bar = at - vec2(0.0, 10.0);
    painter.line_segment([bar - vec2(9.0, 0.0), bar + vec2(9.0, 0.0)], stroke);
    painter.add(Shape::line(vec![bar - vec2(5.0, 0.0), at, bar + vec2(5.0, 0.0)], stroke));
    for x in [-8.0, -3.0, 2.0, 7.0] {
        painter
            .line_segment([bar + vec2(x, 0.0), bar + vec2(x + 3.0, -4.0)], Stroke { width: 1.0, ..stroke });
    }
}
