//! Lets a mover into a gap that it only just fits.
//!
//! A mover that slides along a wall moves in steps, and would have to end one within the gap's slack to get in. So the
//! stretch that it has just slid along is searched for a gap that it passed. One that walks straight at a tight gap
//! is moved aside by the few pixels that it is out.

use glam::Vec2;

use super::{Gait, PIECE, Slide, SlideResult, skin};
use crate::core::math::{MinMax, Rect};

/// A gap is tight when it is wider than the mover by no more than this share of the mover.
const TIGHT: f32 = 0.25;
/// How far a mover is moved aside into a tight gap, in pixels. Less in a floor, so that no edge swallows a walker.
const ASIDE: f32 = 4.0;
const ASIDE_IN_FLOOR: f32 = 1.0;

/// A mover that presses on a wall.
#[derive(Clone, Copy)]
struct Press {
    body: Rect,
    /// Unit vectors along the axes: into the wall, and along it.
    into: Vec2,
    along: Vec2,
}

impl Press {
    fn width(self) -> f32 {
        self.body.size().dot(self.along)
    }

    /// The least move into a gap after which its sides hold the mover.
    fn entry(self) -> Vec2 {
        self.into * 3.0 * skin(self.body)
    }
}

impl Slide<'_> {
    /// As [`Slide::run`], but it enters gaps.
    #[inline]
    pub fn run_through_gaps(&self, body: Rect, by: Vec2) -> SlideResult {
        let slid = self.run(body, by);
        let end = body.moved(slid.moved);
        // Nearly every walker has had one level floor, or a slope, under it all the way.
        let passes_floor = slid.floor.is_some_and(|floor| {
            let shared = body.max.x.at_most(end.max.x).at_most(floor.span[1])
                - body.min.x.at_least(end.min.x).at_least(floor.span[0]);
            floor.gradient == 0.0 && by.y > 0.0 && shared <= self.most_aside(Vec2::Y) + skin(body)
        });
        let mut found = None;
        if slid.wall * by.x > 0.0 {
            found =
                self.enter(Press { body: end, into: Vec2::X * slid.wall, along: Vec2::Y }, by, slid.moved);
        }
        if found.is_none() && (passes_floor || slid.ceiling && by.y < 0.0) {
            found = self.enter(
                Press { body: end, into: Vec2::Y * by.y.signum(), along: Vec2::X },
                by,
                slid.moved,
            );
        }
        found.unwrap_or(slid)
    }

    fn is_into_floor(&self, into: Vec2) -> bool {
        into.y > 0.0 && matches!(self.gait, Gait::Walk { .. })
    }

    fn most_aside(&self, into: Vec2) -> f32 {
        if self.is_into_floor(into) { ASIDE_IN_FLOOR } else { ASIDE }
    }

    /// The whole move again, if there is a gap for it. It wanted to go `by`, and went `moved`.
    #[inline(never)]
    fn enter(&self, press: Press, by: Vec2, moved: Vec2) -> Option<SlideResult> {
        let Press { body, into, along } = press;
        let (wanted, slid, pressed) = (by.dot(along), moved.dot(along), by.dot(into));
        let in_floor = self.is_into_floor(into);
        // How far it has slid since it reached the wall.
        let before_wall = wanted.abs() * moved.dot(into) / pressed - PIECE;
        let back = -slid.signum() * (slid.abs() - before_wall.at_least(0.0)).at_least(0.0);
        let most = self.most_aside(into).at_most(TIGHT * press.width());
        if self.is_unbroken(press, [back.at_most(-most), back.at_least(most)]) {
            return None;
        }
        // A fast runner clears a hole with room to spare before it has fallen at all, and still should.
        let passed = self.find_gap(press, [back, 0.0], back, |offset| {
            let (ahead, behind) = (skin(body).copysign(slid), -(TIGHT * press.width()).copysign(slid));
            self.has_side(press, offset, ahead - offset)
                && self.has_side(press, offset, back + behind - offset)
                && (!in_floor || self.is_tight(press, offset))
        });
        let offset = passed.or_else(|| {
            let range = [if wanted > 0.0 { 0.0 } else { -most }, if wanted < 0.0 { 0.0 } else { most }];
            let is_head_on = wanted.abs() <= 0.25 * pressed;
            let accept = |offset: f32| offset.abs() > skin(body) && self.is_tight(press, offset);
            is_head_on.then(|| self.find_gap(press, range, 0.0, accept)).flatten()
        })?;

        let inside = along * offset + press.entry();
        let left = if passed.is_some() { offset.abs() / wanted.abs().at_least(offset.abs()) } else { 1.0 };
        let deeper =
            ((pressed - moved.dot(into)).at_most(pressed * left) - press.entry().length()).at_least(0.0);
        let rest = self.run(body.moved(inside), into * deeper);
        Some(SlideResult { moved: moved + inside + rest.moved, ..rest })
    }

    /// Whether one box blocks the mover at both of two offsets, and so at all between them. That is the usual case.
    fn is_unbroken(&self, press: Press, offsets: [f32; 2]) -> bool {
        let inner = press.body.moved(press.entry()).shrunk(Vec2::splat(2.0 * skin(press.body)));
        let ([first, last], mut unbroken) = (offsets.map(|offset| inner.moved(press.along * offset)), false);
        // Only what lies along the face that it presses with is searched.
        let face = Rect::point(first.center() + press.into * 0.5 * first.size());
        self.each(face.grown(press.along * 0.5 * first.size()), |wall| {
            unbroken |=
                !wall.one_way && wall.gradient() == 0.0 && wall.rect.meets(first) && wall.rect.meets(last);
        });
        unbroken
    }

    /// Of the offsets within `range` at which the mover can reach and enter a gap, the nearest to `nearest` that is
    /// accepted. A mover that only just fits has one of its sides in line with a wall's, so only those are tried.
    fn find_gap(
        &self,
        press: Press,
        range: [f32; 2],
        nearest: f32,
        accept: impl Fn(f32) -> bool,
    ) -> Option<f32> {
        let (Press { body, along, .. }, skin) = (press, skin(press.body));
        let (least, most) = (range[0].at_most(range[1]), range[0].at_least(range[1]));
        if most - least <= skin {
            return None;
        }
        let goes = |from: Vec2, by: Vec2| self.run(body.moved(from), by).moved.distance(by) <= skin;
        let mut best: Option<f32> = None;
        let mut offer = |edge: Vec2| {
            for offset in [body.min, body.max].map(|side| (edge - side).dot(along)) {
                if (least - skin..=most + skin).contains(&offset)
                    && offset != 0.0
                    && best.is_none_or(|best| (offset - nearest).abs() < (best - nearest).abs())
                    && goes(along * offset, press.entry())
                    && goes(Vec2::ZERO, along * offset)
                    && accept(offset)
                {
                    best = Some(offset);
                }
            }
        };
        let area = body.moved(along * least).union(body.moved(along * most)).moved(press.entry());
        self.each(area, |wall| [wall.rect.min, wall.rect.max].into_iter().for_each(&mut offer));
        self.each_shaped_piece(area, |piece, _| piece.points().iter().copied().for_each(&mut offer));
        best
    }

    /// Whether a mover that had entered at `offset` would meet a square side of the gap within `distance`.
    fn has_side(&self, press: Press, offset: f32, distance: f32) -> bool {
        // It glides here, since a walker would step out over a side that it had barely sunk past.
        let probe = Slide { gait: Gait::Drift, ..*self };
        let slid = probe.run(press.body.moved(press.along * offset + press.entry()), press.along * distance);
        slid.wall != 0.0 || slid.ceiling || slid.floor.is_some_and(|floor| floor.gradient == 0.0)
    }

    fn is_tight(&self, press: Press, offset: f32) -> bool {
        let slack = TIGHT * press.width() + skin(press.body);
        self.has_side(press, offset, slack) && self.has_side(press, offset, -slack)
    }
}
