//! Makes a line's knots from its points: the curve through them, the widths and colours along it, and its dashes.

use glam::Vec2;
use tickloft_shared::Color;
use tickloft_shared::draw::Vertex;
use tickloft_shared::game::{LineCap, LineJoin, MAX_STOPS};
use tickloft_shared::ids::FrameId;

use super::pen::Pen;
use super::stroke::{Knot, StrokeStyle, stroke};
use crate::core::math::{MinMax, Rect};

/// A curve has up to this many straight pieces between two points, and fewer if it would have over [`MOST_KNOTS`].
const MOST_PIECES: usize = 24;
const MOST_KNOTS: usize = 4096;
/// How far those pieces may lie from the curve, in pixels.
const TOLERANCE: f32 = 0.15;
/// More dashes of one segment than this cannot be in view, as a dash and its gap take two pixels or more.
const MOST_DASHES: i64 = 1 << 13;

/// How a line looks. Lengths are in the world.
#[derive(Clone, Copy)]
pub(super) struct LineStyle<'a> {
    pub closed: bool,
    pub smooth: bool,
    pub width: f32,
    pub taper: f32,
    pub widths: &'a [f32],
    pub tint: Color,
    pub colors: &'a [Color],
    pub fades: bool,
    pub join: LineJoin,
    pub cap: LineCap,
    pub dash: f32,
    pub gap: f32,
    pub frame: Option<FrameId>,
    pub stretch: bool,
    /// How far the picture and the dashes have moved along it.
    pub scrolled: f64,
    /// The picture is turned over from top to bottom, or runs from the line's end to its start.
    pub flipped: bool,
    pub backwards: bool,
}

impl LineStyle<'_> {
    pub fn plain(width: f32, tint: Color, frame: Option<FrameId>) -> Self {
        Self {
            closed: false,
            smooth: false,
            width,
            taper: 1.0,
            widths: &[],
            tint,
            colors: &[],
            fades: false,
            join: LineJoin::Round,
            cap: LineCap::Round,
            dash: 0.0,
            gap: 0.0,
            frame,
            stretch: false,
            scrolled: 0.0,
            flipped: false,
            backwards: false,
        }
    }

    fn dress(&self, knot: Knot) -> Knot {
        let width = sample(self.widths, knot.share, |a, b, t| a + (b - a) * t).unwrap_or(1.0);
        let color = sample(self.colors, knot.share, Color::mix).map_or(self.tint, |own| own.times(self.tint));
        Knot {
            half_width: 0.5 * self.width * width * (1.0 + (self.taper - 1.0) * knot.share),
            color: if self.fades { color.faded(1.0 - knot.share) } else { color },
            ..knot
        }
    }

    /// The first share after `share` at which one of its widths or colours stands.
    fn next_stop(&self, share: f32) -> f32 {
        let next = |count: usize| {
            let spans = count.max(2) as f32 - 1.0;
            ((share * spans + 1e-3).floor() + 1.0) / spans
        };
        next(self.widths.len()).at_most(next(self.colors.len()))
    }
}

/// The value at a share of the way through stops that are spread evenly.
fn sample<T: Copy>(stops: &[T], share: f32, mix: impl Fn(T, T, f32) -> T) -> Option<T> {
    let last = stops.len().checked_sub(1)?;
    let at = share * last as f32;
    let before = (at as usize).min(last);
    Some(mix(stops[before], stops[(before + 1).min(last)], at - before as f32))
}

fn between(from: &Knot, to: &Knot, t: f32) -> Knot {
    let mix = |a: f32, b: f32| a + (b - a) * t;
    Knot {
        point: from.point.lerp(to.point, t),
        heading: from.heading,
        along: mix(from.along, to.along),
        share: mix(from.share, to.share),
        half_width: mix(from.half_width, to.half_width),
        color: from.color.mix(to.color, t),
    }
}

/// Scratch for one line at a time. Each stage reads `knots` and writes `spare`.
#[derive(Default)]
pub(super) struct Path {
    knots: Vec<Knot>,
    spare: Vec<Knot>,
}

impl Path {
    pub fn new(most_points: usize) -> Self {
        let room = (most_points * MOST_PIECES).min(MOST_KNOTS).max(most_points) + 1;
        let buffer = || Vec::with_capacity(room + 2 * MAX_STOPS + 2);
        Self { knots: buffer(), spare: buffer() }
    }

    /// Draws a line whose widths and colours are spread over its length.
    pub fn draw(&mut self, pen: &mut Pen, points: impl Iterator<Item = Vec2>, style: &LineStyle) {
        self.draw_with_shares(pen, points.map(|point| (point, f32::NAN)), style);
    }

    /// Each point comes with its place among the widths and colours, rising from 0 to 1, or all with NaN.
    pub fn draw_with_shares(
        &mut self,
        pen: &mut Pen,
        points: impl Iterator<Item = (Vec2, f32)>,
        style: &LineStyle,
    ) {
        let closed = self.gather(points, style.closed, 0.25 * pen.pixel.at_most(style.width));
        if self.knots.len() < 2 || style.width <= 0.0 {
            return;
        }
        if style.smooth && self.knots.len() > 2 {
            self.curve(closed, pen.pixel);
        }
        let length = self.measure();
        self.dress(style, length);

        let repeats = if style.stretch && style.scrolled == 0.0 { 0 } else { Vertex::REPEATS_X };
        let size = pen.choose(style.frame, Vertex::TAPERS | repeats).filter(|_| !style.stretch);
        let mut period = size.map_or(length, |size| size.x / size.y * style.width);
        if closed {
            period = length / (length / period).round().at_least(1.0);
        }
        let (u_start, u_rate) = (-(style.scrolled / f64::from(period)).fract() as f32, 1.0 / period);
        let (u_start, u_rate) = if style.backwards { (1.0 - u_start, -u_rate) } else { (u_start, u_rate) };
        let flipped = style.flipped != style.backwards;
        let whole = StrokeStyle { closed, join: style.join, cap: style.cap, u_start, u_rate, flipped };
        if style.dash > 0.0 {
            self.dashes(pen, style, whole, length);
        } else {
            stroke(pen, &self.knots, whole);
        }
    }

    /// Leaves out points within `near` of the one before, which have no direction. True if the line is closed.
    fn gather(&mut self, points: impl Iterator<Item = (Vec2, f32)>, closed: bool, near: f32) -> bool {
        self.knots.clear();
        for (point, share) in points {
            match self.knots.last_mut() {
                Some(last) if last.point.distance(point) <= near => last.share = share,
                _ => self.knots.push(Knot {
                    point,
                    heading: Vec2::X,
                    along: 0.0,
                    share,
                    half_width: 0.0,
                    color: Color::WHITE,
                }),
            }
        }
        let [first, _, .., last] = *self.knots else { return false };
        if closed {
            self.knots.truncate(self.knots.len() - usize::from(first.point.distance(last.point) <= near));
            self.knots.push(first);
        }
        closed
    }

    /// A Catmull-Rom spline. A tangent is scaled to its own segment, so that a short one beside a long one has no loop.
    fn curve(&mut self, closed: bool, pixel: f32) {
        let (knots, last) = (&self.knots, self.knots.len() - 1);
        let most_pieces = (MOST_KNOTS / last).clamp(1, MOST_PIECES);
        self.spare.clear();
        for (at, ends) in knots.windows(2).enumerate() {
            let (from, to) = (ends[0].point, ends[1].point);
            let before = if at > 0 {
                knots[at - 1].point
            } else if closed {
                knots[last - 1].point
            } else {
                from
            };
            let after = if at + 1 < last {
                knots[at + 2].point
            } else if closed {
                knots[1].point
            } else {
                to
            };
            let (span, length) = (to - from, from.distance(to));
            let leave = (to - before) * (length / (length + before.distance(from)));
            let arrive = (after - from) * (length / (length + to.distance(after)));
            let (square, cube) = (span * 3.0 - leave * 2.0 - arrive, leave + arrive - span * 2.0);
            // A chord of 1/n of a curve lies within its greatest second derivative over 8 n² of it.
            let bend = 2.0 * square.length().at_least((square + cube * 3.0).length());
            let pieces = ((bend / (8.0 * TOLERANCE * pixel)).sqrt().ceil() as usize).clamp(1, most_pieces);
            self.spare.extend((0..pieces).map(|piece| piece as f32 / pieces as f32).map(|t| Knot {
                point: from + (leave + (square + cube * t) * t) * t,
                ..between(&ends[0], &ends[1], t)
            }));
        }
        self.spare.push(knots[last]);
        std::mem::swap(&mut self.knots, &mut self.spare);
    }

    /// Fills in headings and distances, and gives the length.
    fn measure(&mut self) -> f32 {
        let mut along = 0.0;
        for at in 1..self.knots.len() {
            let span = self.knots[at].point - self.knots[at - 1].point;
            let heading = span.normalize_or(self.knots[at - 1].heading);
            along += span.length();
            self.knots[at - 1].heading = heading;
            (self.knots[at].heading, self.knots[at].along) = (heading, along);
        }
        along
    }

    /// Gives each knot its width and colour, and adds one at each stop.
    fn dress(&mut self, style: &LineStyle, length: f32) {
        self.knots
            .iter_mut()
            .filter(|knot| knot.share.is_nan())
            .for_each(|knot| knot.share = knot.along / length);
        self.spare.clear();
        for ends in self.knots.windows(2) {
            let (from, to) = (&ends[0], &ends[1]);
            self.spare.push(style.dress(*from));
            let stops =
                std::iter::successors(Some(from.share), |&share| Some(style.next_stop(share))).skip(1);
            for share in stops.take_while(|&share| share < to.share) {
                let knot = style.dress(between(from, to, (share - from.share) / (to.share - from.share)));
                // One right beside a corner would leave its join no room.
                let room = (knot.along - from.along).at_most(to.along - knot.along);
                if room > (2.0 * knot.half_width).at_most(0.25 * (to.along - from.along)) {
                    self.spare.push(knot);
                }
            }
        }
        self.spare.extend(self.knots.last().map(|&last| style.dress(last)));
        std::mem::swap(&mut self.knots, &mut self.spare);
    }

    /// Draws each dash that is in view as a line of its own.
    fn dashes(&mut self, pen: &mut Pen, style: &LineStyle, whole: StrokeStyle, length: f32) {
        let mut period = style.dash + if style.gap > 0.0 { style.gap } else { style.dash };
        let duty = style.dash / period;
        if period < 2.0 * pen.pixel {
            self.knots.iter_mut().for_each(|knot| knot.color = knot.color.faded(duty));
            return stroke(pen, &self.knots, whole);
        }
        if whole.closed {
            period = length / (length / period).round().at_least(1.0);
        }
        let (dash, phase) = (duty * period, (style.scrolled / f64::from(period)).fract() as f32 * period);
        let caps = if style.cap == LineCap::Butt { 0.0 } else { 0.5 * style.width.at_most(dash) };
        let mut next = i64::MIN;
        for segment in 0..self.knots.len() - 1 {
            let Some((low, high)) = part_in_view(pen, &self.knots[segment], &self.knots[segment + 1]) else {
                continue;
            };
            let first = next.max(((low - phase - dash) / period).ceil() as i64);
            next = (((high - phase) / period).floor() as i64)
                .min(first.saturating_add(MOST_DASHES))
                .saturating_add(1)
                .max(first);
            for start in (first..next).map(|nth| phase + nth as f32 * period) {
                let (from, to) = (start + caps, start + dash - caps);
                if pen.is_full {
                    return;
                } else if to >= 0.0 && from <= length {
                    self.cut(from.at_least(0.0), to.at_most(length));
                    stroke(pen, &self.spare, StrokeStyle { closed: false, ..whole });
                }
            }
        }
    }

    /// Puts the knots from one distance to another in `spare`.
    fn cut(&mut self, from: f32, to: f32) {
        let knots = &self.knots;
        let at = |along: f32| {
            let next = knots.partition_point(|knot| knot.along <= along).clamp(1, knots.len() - 1);
            let (before, after) = (&knots[next - 1], &knots[next]);
            (
                next,
                between(before, after, (along - before.along) / (after.along - before.along).at_least(1e-9)),
            )
        };
        let ((first, start), (end, finish)) = (at(from), at(to.at_least(from)));
        self.spare.clear();
        self.spare.push(start);
        self.spare.extend_from_slice(&knots[first..end]);
        self.spare.push(finish);
    }
}

/// The distances along a line between which one of its segments may be in view.
fn part_in_view(pen: &Pen, from: &Knot, to: &Knot) -> Option<(f32, f32)> {
    let view = pen.view.grown(Vec2::splat(4.0 * from.half_width.at_least(to.half_width) + pen.pixel));
    let middle = from.along + (view.center() - from.point).dot(from.heading);
    let reach = 0.5 * view.size().dot(from.heading.abs());
    let (low, high) = (from.along.at_least(middle - reach), to.along.at_most(middle + reach));
    (low <= high && view.meets(Rect::of_points(&[from.point, to.point]))).then_some((low, high))
}
