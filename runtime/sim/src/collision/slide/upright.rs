//! The fast path: moves a box against upright walls and `Slope` tiles.
//!
//! Each axis is swept over its whole length, so nothing tunnels at any speed. A long diagonal is cut into
//! short pieces only so that it follows its line rather than an L.

use glam::Vec2;

use super::{Floor, Slide, SlideResult, pieces_of, skin};
use crate::collision::obstacle::Obstacle;
use crate::core::math::{MinMax, Rect};

impl Slide<'_> {
    /// Calls `found` with each upright obstacle that may stop the mover in an area.
    pub(super) fn each(&self, area: Rect, mut found: impl FnMut(&Obstacle)) {
        self.walls.terrain.each(area, &mut found);
        self.walls.solids.each(area, |solid| match () {
            () if self.ignore.contains(&solid.entity) => {}
            () if self.unmoved.contains(&solid.entity) => found(&solid.at_share(0.0)),
            () => found(solid),
        });
    }

    pub(super) fn run_upright(&self, body: Rect, by: Vec2, skin: f32) -> SlideResult {
        let pieces = pieces_of(by);
        let mut piece = by / pieces as f32;
        let mut slid = SlideResult::default();
        for _ in 0..pieces {
            if piece.x != 0.0 {
                self.across(body.moved(slid.moved), piece.x, skin, &mut slid);
            }
            if piece.y != 0.0 && !(self.stop_on_hit && slid.hit()) {
                let (moved, met) = self.vertical(body.moved(slid.moved), piece.y, skin);
                slid.moved.y += moved;
                if piece.y > 0.0 {
                    slid.floor = met.as_ref().map(Floor::of);
                } else if met.is_some() {
                    (slid.ceiling, piece.y) = (true, 0.0);
                }
            }
            if self.stop_on_hit && slid.hit() {
                break;
            }
            if slid.wall != 0.0 {
                piece.x = 0.0;
            }
        }
        slid
    }

    /// Calls `found` with each obstacle that a box is sunk into. With `standing`, one-way platforms count.
    pub(super) fn each_upright_overlap(&self, body: Rect, standing: bool, mut found: impl FnMut(&Obstacle)) {
        let skin = skin(body);
        self.each(body, |obstacle| {
            let depth = body.max.y - obstacle.top_under(body);
            let holds = !obstacle.one_way || standing && !self.dropping && depth < 0.5 * body.size().y;
            let inside = depth > obstacle.give(skin) && body.min.y < obstacle.rect.max.y - skin;
            if holds && inside && overlaps_x(body, obstacle.rect, skin) {
                found(obstacle);
            }
        });
    }

    pub(super) fn escape_upright(&self, body: Rect, standing: bool) -> Option<Vec2> {
        let (mut up_left, mut down_right) = (Vec2::ZERO, Vec2::ZERO);
        self.each_upright_overlap(body, standing, |obstacle| {
            up_left = up_left.min(obstacle.rect.min.with_y(obstacle.top_under(body)) - body.max);
            down_right = down_right.max(obstacle.rect.max - body.min);
        });
        if up_left == Vec2::ZERO {
            return Some(Vec2::ZERO);
        }
        let frees = |by: &Vec2| {
            let mut free = by.abs().cmple(body.size() * 0.5).all();
            self.each_upright_overlap(body.moved(*by), false, |_| free = false);
            free
        };
        let ways = [up_left.with_x(0.0), up_left.with_y(0.0), down_right.with_y(0.0), down_right.with_x(0.0)];
        ways.into_iter().filter(frees).min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))
    }

    /// Moves sideways, climbing slopes.
    fn across(&self, body: Rect, by: f32, skin: f32, slid: &mut SlideResult) {
        let goal = body.moved(Vec2::new(by, 0.0));
        let (mut steepest, mut rise, mut slope) = (0.0f32, 0.0f32, None);
        self.each(body.union(goal).grown(Vec2::splat(skin)), |obstacle| {
            steepest = steepest.at_least(obstacle.gradient().abs())
        });
        if steepest > 0.0 {
            // It climbs no more than the steepest slope nearby could have lifted it. That includes the last
            // bit onto a flat tile at the slope's head.
            let most = by.abs() * steepest + 2.0 * skin;
            self.each(goal.swept(Vec2::new(0.0, -most)), |obstacle| {
                let needed = goal.max.y - obstacle.top_under(goal);
                if !obstacle.one_way
                    && overlaps_x(goal, obstacle.rect, 0.0)
                    && needed > rise
                    && needed <= most
                {
                    (rise, slope) = (needed, Some(Floor::of(obstacle)));
                }
            });
        }
        if self.stop_on_hit && slope.is_some() {
            slid.floor = slope;
            return;
        }
        let lift = if rise > 0.0 { self.vertical(body, -rise, skin).0.at_most(0.0) } else { 0.0 };
        let (lifted, goal) = (body.moved(Vec2::new(0.0, lift)), goal.moved(Vec2::new(0.0, lift)));

        let mut room = by.abs();
        self.each(lifted.union(goal), |obstacle| {
            let level = |body: Rect| {
                body.max.y > obstacle.top_under(body) + skin && body.min.y < obstacle.rect.max.y - skin
            };
            if obstacle.one_way || !level(lifted.union(goal)) {
                return;
            }
            let gap = if by > 0.0 {
                obstacle.rect.min.x - lifted.max.x
            } else {
                lifted.min.x - obstacle.rect.max.x
            };
            if gap >= -skin {
                room = room.at_most(gap);
            } else if !level(lifted) {
                // It stands on a slope that it has no headroom to climb. What it is already inside lets it out.
                room = room.at_most(0.0);
            }
        });
        slid.moved += Vec2::new(room * by.signum(), lift);
        if room < by.abs() {
            slid.wall = by.signum();
            if lift < 0.0 {
                slid.moved.y +=
                    self.vertical(lifted.moved(Vec2::new(room * by.signum(), 0.0)), -lift, skin).0;
            }
        }
    }

    /// How far it gets up or down, and what stops it.
    pub(super) fn vertical(&self, body: Rect, by: f32, skin: f32) -> (f32, Option<Obstacle>) {
        let (mut room, mut met) = (by.abs(), None::<Obstacle>);
        self.each(body.swept(Vec2::new(0.0, by)).grown(Vec2::new(0.0, skin)), |obstacle| {
            if !overlaps_x(body, obstacle.rect, skin) || obstacle.one_way && (by < 0.0 || self.dropping) {
                return;
            }
            let gap = if by > 0.0 {
                obstacle.top_under(body) - body.max.y
            } else {
                body.min.y - obstacle.rect.max.y
            };
            let sunk = obstacle.give(skin);
            if gap >= -sunk && (gap < room || gap == room && met.is_none_or(|other| other.one_way)) {
                (room, met) = (gap, Some(*obstacle));
            }
        });
        (room * by.signum(), met)
    }
}

fn overlaps_x(a: Rect, b: Rect, skin: f32) -> bool {
    a.max.x > b.min.x + skin && a.min.x < b.max.x - skin
}
