//! Turns a line's knots into triangles, with its joins and caps. No two overlap, unless the line doubles back within its
//! own width, so a line that is partly clear is even.

use glam::Vec2;
use tickloft_shared::Color;
use tickloft_shared::draw::{Coverage, Vertex};
use tickloft_shared::game::{LineCap, LineJoin};

use super::pen::{BOUNDLESS, Pen};
use crate::core::math::MinMax;

/// The tangent of half of the sharpest turn that gets a point, which is then four widths long.
const SHARPEST_MITRE: f32 = 3.873;
/// Past a turn with this cosine a picture is cut along the mitre, as a frame's corner is, and not bent round it.
const SHARPEST_BEND: f32 = 0.8;

/// A point of a line.
#[derive(Clone, Copy)]
pub(super) struct Knot {
    pub point: Vec2,
    /// The unit vector to the next knot. The last has that of the one before.
    pub heading: Vec2,
    /// The distance from the line's start.
    pub along: f32,
    /// From 0 to 1: where it is among the line's widths and colours.
    pub share: f32,
    pub half_width: f32,
    pub color: Color,
}

#[derive(Clone, Copy)]
pub(super) struct StrokeStyle {
    /// The last knot is at the first.
    pub closed: bool,
    pub join: LineJoin,
    pub cap: LineCap,
    /// The picture's x is `u_start + along * u_rate`.
    pub u_start: f32,
    pub u_rate: f32,
    /// The top of the picture is to the right of the way that the line goes, and not to its left.
    pub flipped: bool,
}

/// A cut across the line, where one quad ends and the next begins: its left end, and then its right.
type Rib = [Vertex; 2];

struct Joint {
    incoming: Rib,
    outgoing: Rib,
    /// How much of each of the two segments it takes up.
    length: f32,
}

struct Stroker<'a, 'p> {
    pen: &'a mut Pen<'p>,
    style: StrokeStyle,
    coverage: Coverage,
    /// The stretch of `along` that is inside the line, short of round caps.
    middle: f32,
    half_length: f32,
}

/// The pen must have chosen a picture with [`Vertex::TAPERS`].
pub(super) fn stroke(pen: &mut Pen, knots: &[Knot], style: StrokeStyle) {
    let [first, .., last] = *knots else { return };
    let past = |knot: Knot| if style.cap == LineCap::Square { knot.half_width } else { 0.0 };
    let (low, high) = (first.along - past(first), last.along + past(last));
    let mut stroker = Stroker {
        pen,
        style,
        coverage: if style.cap == LineCap::Round { Coverage::Capsule } else { Coverage::Box },
        middle: 0.5 * (low + high),
        half_length: if style.closed { BOUNDLESS } else { 0.5 * (high - low) },
    };
    if knots.len() == 2 && (first.half_width, first.color) == (last.half_width, last.color) {
        return stroker.quad(stroker.cap(&first, -1.0), stroker.cap(&last, 1.0));
    }
    let length = |segment: usize| knots[segment + 1].along - knots[segment].along;
    let segments = knots.len() - 1;
    let (mut rib, end, closing) = if style.closed {
        let (before, room) = (knots[segments - 1].heading, 0.5 * length(0).at_most(length(segments - 1)));
        let end = stroker.joint(before, &Knot { heading: first.heading, ..last }, room, true);
        (stroker.joint(before, &first, room, false).outgoing, end.incoming, end.length)
    } else {
        let (start, end) = (stroker.rib(&first, 0.0), stroker.rib(&last, 0.0));
        stroker.quad(stroker.cap(&first, -1.0), start);
        stroker.quad(end, stroker.cap(&last, 1.0));
        (start, end, 0.0)
    };
    let mut taken = closing;
    for at in 1..segments {
        let after = length(at) - if at + 1 == segments { closing } else { 0.0 };
        let joint =
            stroker.joint(knots[at - 1].heading, &knots[at], after.at_most(length(at - 1) - taken), true);
        stroker.quad(rib, joint.incoming);
        (rib, taken) = (joint.outgoing, joint.length);
    }
    stroker.quad(rib, end);
}

impl Stroker<'_, '_> {
    fn quad(&mut self, from: Rib, to: Rib) {
        self.pen.quad([from[0], to[0], to[1], from[1]]);
    }

    /// How far the triangles reach to each side.
    fn reach(&self, knot: &Knot) -> f32 {
        knot.half_width + self.pen.pixel
    }

    /// The vertex at `offset` from a knot. It is `across` to the right of the line's middle, and its picture is taken
    /// from `ahead` of the knot.
    fn vertex(&self, knot: &Knot, offset: Vec2, across: f32, ahead: f32) -> Vertex {
        let StrokeStyle { u_start, u_rate, flipped, .. } = self.style;
        let down = if flipped { -across } else { across };
        let uv = Vec2::new(u_start + (knot.along + ahead) * u_rate, 0.5 * (knot.half_width + down));
        let edge = [across, knot.along - self.middle, knot.half_width, self.half_length];
        self.pen.vertex(knot.point + offset, uv, knot.color, self.coverage, edge)
    }

    /// Square to the line, `ahead` of a knot.
    fn rib(&self, knot: &Knot, ahead: f32) -> Rib {
        let moved = Knot { point: knot.point + knot.heading * ahead, along: knot.along + ahead, ..*knot };
        [-self.reach(knot), self.reach(knot)]
            .map(|across| self.vertex(&moved, knot.heading.perp() * across, across, 0.0))
    }

    /// The rib beyond the cap. `way` is -1 at the start and 1 at the end.
    fn cap(&self, knot: &Knot, way: f32) -> Rib {
        self.rib(knot, way * if self.style.cap == LineCap::Butt { self.pen.pixel } else { self.reach(knot) })
    }

    /// The ribs where the line turns from `before` to the knot's heading. On the inside of the turn they meet where the
    /// two edges cross, if that is within `room` of the knot. With `fills`, it draws what lies between them.
    fn joint(&mut self, before: Vec2, knot: &Knot, room: f32, fills: bool) -> Joint {
        let (after, reach) = (knot.heading, self.reach(knot));
        let cos = before.dot(after).clamp(-1.0, 1.0);
        let (cos_half, sin_half) = ((0.5 + 0.5 * cos).sqrt(), (0.5 - 0.5 * cos).sqrt());
        let tan_half = sin_half / cos_half.at_least(1e-6);
        let inner = if before.perp_dot(after) >= 0.0 { reach } else { -reach };
        let mitre = (before + after).perp() / (1.0 + cos).at_least(1e-6);
        // The point of so slight a turn stands out from a round join by under a tenth of a pixel.
        let is_slight = tan_half < 0.5 && knot.half_width * tan_half * tan_half < 0.2 * self.pen.pixel;
        let has_point = is_slight || self.style.join == LineJoin::Miter && tan_half <= SHARPEST_MITRE;
        let fits = is_slight || reach * tan_half <= room;

        let corner = |heading: Vec2, across: f32, is_mitred: bool| {
            let offset = if is_mitred { mitre } else { heading.perp() } * across;
            self.vertex(knot, offset, across, if cos < SHARPEST_BEND { offset.dot(heading) } else { 0.0 })
        };
        let [inner_in, inner_out] = [before, after].map(|heading| corner(heading, inner, fits));
        let [outer_in, outer_out] = [before, after].map(|heading| corner(heading, -inner, fits && has_point));
        let (center, point) = (self.vertex(knot, Vec2::ZERO, 0.0, 0.0), corner(before, -inner, true));
        if fills && !(fits && has_point) {
            self.pen.triangle([inner_in, center, outer_in]);
            self.pen.triangle([inner_out, center, outer_out]);
            if has_point {
                self.pen.quad([center, outer_in, point, outer_out]);
            } else if self.style.join == LineJoin::Round {
                // Three triangles hold the arc, and each fragment measures its distance from the knot.
                let side = reach * sin_half / (1.0 + cos_half);
                let (from, to) = (before.perp() * -inner, after.perp() * -inner);
                let round = |offset: Vec2, like: Vertex| Vertex {
                    position: knot.point + offset,
                    edge: [offset.x, offset.y, knot.half_width, 0.0],
                    style: like.style - self.coverage as u16 + Coverage::Capsule as u16,
                    ..like
                };
                let rim =
                    [from, from + before * side, to - after * side, to].map(|offset| round(offset, outer_in));
                let center = round(Vec2::ZERO, center);
                rim.windows(2).for_each(|edge| self.pen.triangle([center, edge[0], edge[1]]));
            } else {
                self.pen.triangle([center, outer_in, outer_out]);
            }
        }
        let rib = |inside, outside| if inner > 0.0 { [outside, inside] } else { [inside, outside] };
        Joint {
            incoming: rib(inner_in, outer_in),
            outgoing: rib(inner_out, outer_out),
            length: if fits { reach * tan_half } else { 0.0 },
        }
    }
}
