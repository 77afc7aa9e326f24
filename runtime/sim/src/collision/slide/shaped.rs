//! Moves a mover of any shape against walls of any shape: it is cast, stopped, and sent on along what it met.

use glam::Vec2;

use super::cast::{Meeting, ON_AXIS, Overlap};
use super::{Floor, Gait, Slide, SlideResult, pieces_of, skin};
use crate::core::math::{MinMax, Rect};

/// The most surfaces that one move slides along. Any motion that is left after them is lost.
const MOST_SURFACES: usize = 32;
/// A walker steps over a lip this high, in pixels. Outlines that were drawn by hand seldom join exactly.
const LIP: f32 = 2.0;
/// A face overhangs when its normal has this much of down.
const OVERHANG: f32 = 0.05;

impl Slide<'_> {
    pub(super) fn run_shaped(&self, body: Rect, by: Vec2) -> SlideResult {
        let mut slid = SlideResult::default();
        if !matches!(self.gait, Gait::Walk { .. }) {
            self.glide(body, by, &mut slid);
            return slid;
        }
        let pieces = pieces_of(by);
        let mut piece = by / pieces as f32;
        for _ in 0..pieces {
            slid.floor = None;
            let climbed = self.walk(body, piece.x, by.y >= 0.0, &mut slid);
            self.glide(body, piece.with_x(0.0), &mut slid);
            // It has run into a slope that rises faster than it does.
            if by.y < 0.0 {
                slid.floor = climbed.filter(|floor| floor.normal().dot(by) < 0.0);
            }
            piece = Vec2::new(
                if slid.wall != 0.0 { 0.0 } else { piece.x },
                if slid.ceiling { 0.0 } else { piece.y },
            );
        }
        slid
    }

    /// Records a surface that has stopped the mover or turned it aside.
    fn note(&self, Meeting { normal, wall, .. }: Meeting, slid: &mut SlideResult) {
        let walks = matches!(self.gait, Gait::Walk { .. });
        let pushes = wall.yields && self.walls.bodies.is_some();
        match self.floor_at(normal, wall) {
            Some(floor) if walks || !pushes => slid.floor = Some(floor),
            _ if pushes && walks && normal.y > normal.x.abs() => slid.ceiling = true,
            _ if pushes => slid.pushing = Some(normal),
            _ if normal.y.abs() < ON_AXIS => slid.wall = -normal.x.signum(),
            _ if normal.x.abs() < ON_AXIS => slid.ceiling = true,
            _ => slid.slant = Some(normal),
        }
    }

    /// Moves on from `slid.moved` in a straight line, and along what it meets. A walker stops on a floor.
    fn glide(&self, body: Rect, by: Vec2, slid: &mut SlideResult) {
        let walks = matches!(self.gait, Gait::Walk { .. });
        let (mut wanted, mut motion, mut last) = (by, by, Vec2::ZERO);
        for _ in 0..MOST_SURFACES {
            if motion == Vec2::ZERO {
                return;
            }
            let Some(met) = self.cast(body.moved(slid.moved), motion) else {
                slid.moved += motion;
                return;
            };
            slid.moved += motion * met.share;
            self.note(met, slid);
            if self.stop_on_hit || walks && slid.floor.is_some() {
                return;
            }
            // It goes on by the part of its own wish that lies along this surface, whatever turned it before.
            wanted *= 1.0 - met.share;
            let along = met.normal.perp();
            motion = along * along.dot(wanted);
            if motion.dot(last) < -ON_AXIS * motion.length() {
                // A corner. One that has fallen between two steep faces can stand there, and jump out.
                if walks && by.y > 0.0 {
                    slid.floor = self.floor_at(Vec2::NEG_Y, met.wall);
                }
                return;
            }
            last = met.normal;
        }
    }

    /// Moves a walker sideways: up slopes with no loss of speed, over lips, and down under overhangs. It gives the last
    /// slope that it climbed.
    fn walk(&self, body: Rect, mut left: f32, may_step: bool, slid: &mut SlideResult) -> Option<Floor> {
        let (mut gradient, mut climbed, mut ducked) = (0.0, None, false);
        for _ in 0..MOST_SURFACES {
            if left == 0.0 {
                break;
            }
            let motion = Vec2::new(left, left * gradient);
            let Some(met) = self.cast(body.moved(slid.moved), motion) else {
                slid.moved += motion;
                break;
            };
            slid.moved += motion * met.share;
            left *= 1.0 - met.share;
            if let Some(floor) = self.floor_at(met.normal, met.wall) {
                if ducked {
                    // It is wedged between a floor and a ceiling.
                    slid.wall = left.signum();
                    break;
                }
                (gradient, climbed) = (floor.gradient, Some(floor));
            } else if met.normal.y > OVERHANG && motion.y < 0.0 {
                // The slope may have ended under this ceiling.
                (gradient, ducked) = (0.0, true);
            } else if met.normal.y > OVERHANG && !met.wall.yields {
                self.note(met, slid);
                (gradient, ducked) = (-met.normal.x / met.normal.y, true);
                left *= met.normal.y * met.normal.y;
            } else if let Some(step) = may_step.then(|| self.step_up(body.moved(slid.moved), left)).flatten()
            {
                slid.moved += step;
                (left, gradient) = (left - step.x, 0.0);
            } else {
                self.note(met, slid);
                break;
            }
        }
        climbed
    }

    /// The move that takes a walker from its floor over a lip, if that is all that stops it.
    fn step_up(&self, body: Rect, across: f32) -> Option<Vec2> {
        let skin = skin(body);
        let reach = |from: Vec2, by: Vec2| by * self.cast(body.moved(from), by).map_or(1.0, |met| met.share);
        let up = reach(Vec2::ZERO, Vec2::new(0.0, -LIP.at_most(0.25 * body.size().y)));
        let over = reach(up, Vec2::new(across, 0.0));
        if over.x.abs() < across.abs().at_most(4.0 * skin) {
            return None;
        }
        self.shaped_floor_below(body, LIP)?;
        let (drop, _) = self.shaped_floor_below(body.moved(up + over), skin - up.y)?;
        Some(up + over.with_y(drop))
    }

    pub(super) fn shaped_floor_below(&self, body: Rect, depth: f32) -> Option<(f32, Floor)> {
        let met = self.cast(body, Vec2::new(0.0, depth))?;
        Some((depth * met.share, self.floor_at(met.normal, met.wall)?))
    }

    /// The move that undoes an overlap. A walker leaves a floor straight up, or it would creep down every slope.
    pub(super) fn way_out(&self, overlap: Overlap) -> (Vec2, f32) {
        match self.floor_at(overlap.normal, overlap.wall) {
            Some(_) => (Vec2::NEG_Y, overlap.depth / -overlap.normal.y),
            None => (overlap.normal, overlap.depth),
        }
    }

    pub(super) fn escape_shaped(&self, body: Rect, standing: bool) -> Option<Vec2> {
        const MOST_PUSHES: usize = 8;
        let (mut by, half) = (Vec2::ZERO, 0.5 * body.size());
        for _ in 0..MOST_PUSHES {
            let deepest = self.deepest(body.moved(by), |piece, overlap| {
                let holds = standing && !self.dropping && overlap.depth < half.y;
                // The solver moves a loose body out of a character, but cannot lift the character out of one.
                if overlap.wall.yields && self.floor_at(overlap.normal, overlap.wall).is_none() {
                    return false;
                }
                // A walker that is on its floor may well stand in front of a one-way slope.
                !overlap.wall.one_way
                    || holds
                        && overlap.wall.blocks(piece, overlap.normal)
                        && self.shaped_floor_below(body, 2.0 * skin(body)).is_none()
            });
            let Some(overlap) = deepest else { return Some(by) };
            let (direction, distance) = self.way_out(overlap);
            by += direction * distance;
            if by.abs().cmpgt(half + skin(body)).any() || self.is_spent() {
                break;
            }
        }
        None
    }
}
