//! When two compounds first come near each other within a step, in which both may move and turn.

use std::ops::ControlFlow;

use glam::Vec2;
use tickloft_physics::{Convex, Rotation, Transform, distance};

use super::compound::Compound;
use super::part::PlacedPart;
use crate::core::math::{MinMax, Rect};

/// How an entity came to where it is: it turned evenly about a pivot that moved in a straight line.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Motion {
    /// Of the entity itself.
    pub moved: Vec2,
    /// In radians, the short way round.
    pub turned: f32,
    /// From the pivot to the entity, at the end. It is not zero for a child that its parent swings.
    pub arm: Vec2,
}

impl Motion {
    pub const STILL: Self = Self { moved: Vec2::ZERO, turned: 0.0, arm: Vec2::ZERO };

    pub fn straight(moved: Vec2) -> Self {
        Self { moved, ..Self::STILL }
    }

    /// For an entity that ends at `position`.
    fn swing(self, position: Vec2) -> Swing {
        let swung = match self.arm {
            Vec2::ZERO => Vec2::ZERO,
            arm => arm - Rotation::from_angle(-self.turned).apply(arm),
        };
        Swing { pivot: position - self.arm, moved: self.moved - swung, turned: self.turned }
    }

    /// Holds all that a compound covered on its way.
    pub fn bounds_of(self, compound: &Compound) -> Rect {
        let (bounds, swing) = (compound.bounds(), self.swing(compound.at.position));
        bounds.swept(-swing.moved).grown(Vec2::splat(swing.stray(bounds))).union(bounds.moved(-self.moved))
    }
}

/// A [`Motion`] as its pivot has it.
#[derive(Clone, Copy)]
struct Swing {
    /// At the end.
    pivot: Vec2,
    moved: Vec2,
    turned: f32,
}

impl Swing {
    /// How far turning can have taken any point of `bounds` from where moving alone would have.
    fn stray(self, bounds: Rect) -> f32 {
        if self.turned == 0.0 {
            return 0.0;
        }
        let farthest = (bounds.min - self.pivot).abs().max((bounds.max - self.pivot).abs());
        // A chord is no longer than its arc, or than the diameter.
        farthest.length() * self.turned.abs().at_most(2.0)
    }

    /// Places what is given from the pivot as it is at the end, `share` of the way through the step.
    fn at(self, share: f32) -> Transform {
        let back = 1.0 - share;
        let turn = -self.turned * back;
        let rotation = if turn == 0.0 { Rotation::IDENTITY } else { Rotation::from_angle(turn) };
        Transform::new(self.pivot - self.moved * back, rotation)
    }
}

/// A compound where it is at the end of a step, and how it came there.
#[derive(Clone, Copy)]
pub(crate) struct Swept<'a> {
    pub compound: Compound<'a>,
    pub motion: Motion,
}

impl<'a> Swept<'a> {
    fn parts(&self) -> impl Iterator<Item = (PlacedPart<'a>, Swing)> + use<'a> {
        let (motion, position) = (self.motion, self.compound.at.position);
        self.compound.parts().map(move |part| {
            (part, if part.turns { motion } else { Motion::straight(motion.moved) }.swing(position))
        })
    }

    /// The share of the step at which the two first come within `margin` of each other.
    pub fn meeting(&self, other: &Swept, margin: f32) -> Option<f32> {
        let mut first = None;
        for (own, theirs) in self.parts().flat_map(|own| other.parts().map(move |theirs| (own, theirs))) {
            if parts_meeting(own, theirs, margin, &mut first).is_break() {
                break;
            }
        }
        first
    }
}

impl Compound<'_> {
    /// Whether the two overlap or touch. The margin is for rounding, which can put a point on a seam outside both pieces.
    pub fn meets(&self, other: &Compound) -> bool {
        self.touches(other, 1e-4 + other.at.position.abs().max_element() * f32::EPSILON)
    }

    /// Whether the two overlap, or are no more than `margin` apart.
    pub fn touches(&self, other: &Compound, margin: f32) -> bool {
        let still = |compound| Swept { compound, motion: Motion::STILL };
        still(*self).meeting(&still(*other), margin).is_some()
    }
}

/// Lowers `first` to the share at which any piece of one meets a piece of the other. It breaks when that is 0.
fn parts_meeting(
    (a, swing_a): (PlacedPart, Swing),
    (b, swing_b): (PlacedPart, Swing),
    margin: f32,
    first: &mut Option<f32>,
) -> ControlFlow<()> {
    let (travel, bounds_b) = (swing_a.moved - swing_b.moved, b.bounds());
    let slack_b = margin + swing_b.stray(bounds_b);
    // Boxes are where they are at the end. Seen from `b`, an earlier `a` was up to `travel` behind that.
    let covered = |bounds: Rect| bounds.swept(-travel).grown(Vec2::splat(slack_b + swing_a.stray(bounds)));
    let from_pivot = |piece: &Convex, part: &PlacedPart, swing: Swing| {
        piece.transformed(Transform::new(part.at.position - swing.pivot, part.at.rotation))
    };
    a.search(&|bounds| covered(bounds).meets(bounds_b), &mut |piece| {
        let (area, own) = (covered(piece.bounds(a.at).into()), from_pivot(piece, &a, swing_a));
        b.search(&|bounds| bounds.meets(area), &mut |piece| {
            let theirs = from_pivot(piece, &b, swing_b);
            *first = advance((&own, swing_a), (&theirs, swing_b), margin, first.unwrap_or(1.0)).or(*first);
            if *first == Some(0.0) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })
    })
}

/// Conservative advancement (Mirtich, 1996): the share, up to `latest`, at which two pieces come within `margin`.
///
/// Along the line between their nearest points, the gap closes no faster than their relative motion along that line plus
/// the speed that turning gives their outermost corners. So time can safely go on by the gap over that speed.
fn advance(
    (a, swing_a): (&Convex, Swing),
    (b, swing_b): (&Convex, Swing),
    margin: f32,
    latest: f32,
) -> Option<f32> {
    /// Round n closes a gap of at least n times this many pixels, so the search ends although the gap only tends to zero.
    const LEAST_GAP: f32 = 0.01;
    /// These carry a corner for 5,000 px along a surface that it never quite touches.
    const ROUNDS: u16 = 1024;
    let corner_speed = |piece: &Convex, swing: Swing| {
        let farthest = piece.points().iter().map(|point| point.length_squared()).fold(0.0, MinMax::at_least);
        swing.turned.abs() * farthest.sqrt()
    };
    let (travel, turning) =
        (swing_a.moved - swing_b.moved, corner_speed(a, swing_a) + corner_speed(b, swing_b));
    let mut share = 0.0;
    for round in 1..=ROUNDS {
        let apart = distance(a, swing_a.at(share), b, swing_b.at(share));
        let (gap, closing) = (apart.distance - margin, travel.dot(apart.normal) + turning);
        if gap <= 0.0 {
            return Some(share);
        } else if closing * (latest - share) < gap {
            return None;
        }
        // However long the sweep, time must go on by more than it rounds by.
        let safe = gap.at_least(LEAST_GAP * f32::from(round)) / closing;
        share = (share + safe.at_least(share * f32::EPSILON)).at_most(latest);
    }
    (distance(a, swing_a.at(latest), b, swing_b.at(latest)).distance <= margin).then_some(latest)
}
