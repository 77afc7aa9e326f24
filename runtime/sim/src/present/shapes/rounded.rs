//! Circles, arcs and boxes. Their triangles only have to hold them, since each fragment works out its own coverage.

use std::f32::consts::{FRAC_PI_6, PI};

use glam::{Affine2, Vec2};
use tickloft_shared::draw::{Coverage, Vertex};
use tickloft_shared::game::{Circle, Rectangle};

use super::pen::{BOUNDLESS, Pen, scale_of};
use crate::core::math::{Angle, MinMax, Rect};

/// A ring whose hole has a radius of more pixels than this is drawn in sectors, so that the hole is not shaded.
const LARGE_HOLE: f32 = 24.0;
/// The widest sector, in radians, and the widest of an arc whose thickness or colour changes along it.
const SECTOR: f32 = FRAC_PI_6;
const FINE_SECTOR: f32 = PI / 24.0;

pub(super) fn circle(pen: &mut Pen, space: Affine2, circle: &Circle) {
    let pixels = circle.radius * scale_of(space).min_element() / pen.pixel;
    if pixels < 1e-3 || circle.sweep == 0.0 {
        return;
    }
    // A speck is drawn with a radius of one pixel, and as much fainter as that is larger.
    let (radius, opacity) = (circle.radius / pixels.at_most(1.0), (pixels * pixels).at_most(1.0));
    // From here on the radius is 1, and the arc lies evenly about the x axis.
    let (fringe, half_angle) = (1.0 / pixels.at_least(1.0), 0.5 * circle.sweep.abs().to_radians());
    let middle = Angle::degrees(circle.start + 0.5 * circle.sweep).direction();
    let thickness =
        if circle.thickness > 0.0 { (circle.thickness / circle.radius).at_most(1.0) } else { 1.0 };
    let is_solid = thickness == 1.0 && circle.taper == 1.0;
    let coverage = match circle.round_ends && !is_solid {
        _ if circle.sweep.abs() >= 360.0 => Coverage::Ring,
        true => Coverage::RoundArc,
        false => Coverage::Arc,
    };
    let tangent = libm::tanf(0.5 * half_angle).abs().at_most(1e6);
    pen.choose(circle.frame, 0);
    // `share` is from 0 at the end that is anticlockwise of the middle to 1 at the other.
    let vertex = |pen: &Pen, point: Vec2, share: f32| -> Vertex {
        let share = if circle.sweep < 0.0 { 1.0 - share } else { share };
        let inner =
            if is_solid { -1.0 } else { 1.0 - thickness * (circle.taper + (1.0 - circle.taper) * share) };
        let color = circle.end_tint.map_or(circle.tint, |end| circle.tint.mix(end, share)).faded(opacity);
        let local = middle.rotate(point);
        let position = space.transform_point2(circle.offset + local * radius);
        pen.vertex(position, 0.5 + 0.5 * local, color, coverage, [point.x, point.y, inner, tangent])
    };
    let (varies, hole) =
        (circle.taper != 1.0 || circle.end_tint.is_some(), (1.0 - thickness - fringe).at_least(0.0));
    if !varies && hole * pixels < LARGE_HOLE {
        let square = Rect::around(Vec2::ZERO, Vec2::splat(1.0 + fringe));
        return pen.quad(square.corners().map(|corner| vertex(pen, corner, 0.0)));
    }

    // Further sectors hold what lies past the two ends: the smooth edge, and round ends.
    let past = fringe + if coverage == Coverage::RoundArc { 0.5 * thickness } else { 0.0 };
    let margin =
        if past < hole { libm::asinf(past / hole) } else { PI }.at_most(PI - half_angle).at_least(0.0);
    let sectors = (2.0 * half_angle / if varies { FINE_SECTOR } else { SECTOR }).ceil() as i32;
    let extra = (margin / SECTOR).ceil() as i32;
    let rim = (1.0 + fringe) / libm::cosf(0.5 * SECTOR);
    let spoke = |pen: &Pen, nth: i32| {
        let share = nth.clamp(0, sectors) as f32 / sectors as f32;
        let beyond = (nth - nth.clamp(0, sectors)) as f32 * margin / extra.max(1) as f32;
        let way = Angle::degrees(((2.0 * share - 1.0) * half_angle + beyond).to_degrees()).direction();
        [hole, rim].map(|distance| vertex(pen, way * distance, share))
    };
    let mut from = spoke(pen, -extra);
    for nth in 1 - extra..=sectors + extra {
        let to = spoke(pen, nth);
        pen.triangle([from[0], from[1], to[1]]);
        if hole > 0.0 {
            pen.triangle([from[0], to[1], to[0]]);
        }
        from = to;
    }
}

pub(super) fn rectangle(pen: &mut Pen, space: Affine2, rectangle: &Rectangle) {
    let (half, fringe) = (0.5 * rectangle.size, pen.pixel / scale_of(space));
    if half.min_element() <= 0.0 || !fringe.is_finite() {
        return;
    }
    let radius = rectangle.radius.at_most(half.min_element());
    let is_hollow = rectangle.thickness > 0.0 && rectangle.thickness < half.min_element();
    pen.choose(rectangle.frame, 0);
    let vertex = |pen: &Pen, local: Vec2, coverage: Coverage, edge: [f32; 4]| {
        let position = space.transform_point2(rectangle.offset + local);
        pen.vertex(position, 0.5 + local / rectangle.size, rectangle.tint, coverage, edge)
    };
    let outer = half + fringe;
    // A quarter knows nothing of the opposite side, which matters only in a box that is thinner than a pixel.
    if radius == 0.0 && !is_hollow || rectangle.size.cmplt(fringe).any() {
        let corners = Rect::around(Vec2::ZERO, outer).corners();
        return pen.quad(corners.map(|at| vertex(pen, at, Coverage::Box, [at.x, at.y, half.x, half.y])));
    }
    let thickness = if is_hollow { rectangle.thickness } else { BOUNDLESS };
    let inner = (half - radius.at_least(thickness) - fringe).max(Vec2::ZERO);
    for signs in Rect::around(Vec2::ZERO, Vec2::ONE).corners() {
        let mut quad = |corners: [Vec2; 4]| {
            pen.quad(corners.map(|at| {
                let point = at - half + radius;
                vertex(pen, at * signs, Coverage::Corner, [point.x, point.y, radius, thickness])
            }));
        };
        if is_hollow {
            quad([outer.with_x(0.0), outer, inner, inner.with_x(0.0)]);
            quad([outer.with_y(0.0), outer, inner, inner.with_y(0.0)]);
        } else {
            quad(Rect { min: Vec2::ZERO, max: outer }.corners());
        }
    }
}
