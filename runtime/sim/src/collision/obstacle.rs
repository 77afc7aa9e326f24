//! An upright wall: a solid tile that is a box or a floor slope, or a `Solid` entity that does not turn.

use glam::Vec2;
use tickloft_physics::Convex;

use crate::core::entity::Entity;
use crate::core::math::{MinMax, Rect};

/// A box whose top may slope.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Obstacle {
    pub rect: Rect,
    /// The y of its top at its left and right edges.
    pub top: [f32; 2],
    pub one_way: bool,
    /// None for a tile.
    pub entity: Entity,
    /// In this step.
    pub moved: Vec2,
}

impl Obstacle {
    pub fn block(rect: Rect) -> Self {
        Self { rect, top: [rect.min.y; 2], one_way: false, entity: Entity::NONE, moved: Vec2::ZERO }
    }

    /// Where it was when it had made this share of the step's move.
    pub fn at_share(&self, share: f32) -> Self {
        let back = self.moved * (share - 1.0);
        Self { rect: self.rect.moved(back), top: self.top.map(|y| y + back.y), ..*self }
    }

    pub fn to_convex(self) -> Convex {
        let (Rect { min, max }, [left, right]) = (self.rect, self.top);
        Convex::polygon(&[min.with_y(left), max.with_y(right), max, max.with_x(min.x)])
    }

    /// How far its top falls for each pixel to the right.
    pub fn gradient(&self) -> f32 {
        if self.top[0] == self.top[1] { 0.0 } else { (self.top[1] - self.top[0]) / self.rect.size().x }
    }

    /// The y of its highest point under a box.
    pub fn top_under(&self, body: Rect) -> f32 {
        let gradient = self.gradient();
        let x = if gradient > 0.0 { body.min.x } else { body.max.x };
        self.top[0] + gradient * (x.at_least(self.rect.min.x).at_most(self.rect.max.x) - self.rect.min.x)
    }

    /// How far a box may be into its top and still count as on it. One that has only just reached over a
    /// slope's edge is in by a skin's worth of that slope.
    pub fn give(&self, skin: f32) -> f32 {
        skin * (1.0 + 2.0 * self.gradient().abs())
    }

    fn floor_normal(&self) -> Vec2 {
        Vec2::new(self.gradient(), -1.0).normalize()
    }

    /// The share of `travel` at which a point first touches it, and the normal there.
    pub fn entry(&self, from: Vec2, travel: Vec2) -> Option<(f32, Vec2)> {
        let Rect { min, max } = self.rect;
        let sides = [
            (Vec2::new(min.x, self.top[0]), self.floor_normal()),
            (min, Vec2::NEG_X),
            (max, Vec2::X),
            (max, Vec2::Y),
        ];
        let (mut enter, mut leave, mut normal) = (0.0f32, 1.0f32, Vec2::ZERO);
        for (point, outward) in sides {
            let (outside, closing) = ((from - point).dot(outward), -travel.dot(outward));
            if closing > 0.0 && outside / closing >= enter {
                (enter, normal) = (outside / closing, outward);
            } else if closing < 0.0 {
                leave = leave.at_most(outside / closing);
            } else if closing == 0.0 && outside > 0.0 {
                return None;
            }
        }
        (enter <= leave && (!self.one_way || normal.y < 0.0)).then_some((enter, normal))
    }
}
