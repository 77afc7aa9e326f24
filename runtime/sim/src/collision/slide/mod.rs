//! Moves a collider against walls, floors and slopes.
//!
//! A box among upright walls and `Slope` tiles takes the fast path in `upright`. Wherever a turned shape or a polygon
//! is involved, `shaped` casts convex pieces. Both rest a mover exactly against what stops it, so it can pass from one
//! to the other at any step.

mod cast;
mod doorway;
mod ride;
mod shaped;
mod upright;

use std::cell::Cell;

use glam::Vec2;

pub(crate) use self::ride::{Crush, Ride};
use super::Compound;
use super::obstacle::Obstacle;
use super::walls::Walls;
use crate::core::entity::Entity;
use crate::core::math::{MinMax, Rect};

/// The longest piece of a diagonal, in pixels, and the most pieces.
const PIECE: f32 = 4.0;
const MOST_PIECES: u32 = 256;

/// How a mover takes a slanted surface.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Gait {
    /// Stands on floors up to this steep, in degrees, and keeps its speed across them. Steeper ones are walls.
    Walk { max_slope: f32 },
    /// Has no up or down, and slides along whatever it meets.
    Glide,
    /// Glides, but a `Slope` tile is a floor to it.
    Drift,
}

/// What a mover stands on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Floor {
    /// How far it falls for each pixel to the right.
    pub gradient: f32,
    pub one_way: bool,
    /// None for a tile.
    pub entity: Entity,
    /// From left to right, a stretch in which it is known to have no gap.
    span: [f32; 2],
}

impl Floor {
    fn of(obstacle: &Obstacle) -> Self {
        let Obstacle { rect, one_way, entity, .. } = *obstacle;
        Self { gradient: obstacle.gradient(), one_way, entity, span: [rect.min.x, rect.max.x] }
    }

    pub fn normal(&self) -> Vec2 {
        Vec2::new(self.gradient, -1.0).normalize()
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct SlideResult {
    pub moved: Vec2,
    /// The side on which it met an upright wall: -1, 1, or 0 for none.
    pub wall: f32,
    /// It met a level ceiling.
    pub ceiling: bool,
    pub floor: Option<Floor>,
    /// The normal of a slanted wall or ceiling that it met.
    pub slant: Option<Vec2>,
    /// The normal of a rigid body that it pressed on, which may give way.
    pub pushing: Option<Vec2>,
}

impl SlideResult {
    pub fn hit(&self) -> bool {
        self.wall != 0.0 || self.ceiling || self.floor.is_some() || self.slant.is_some()
    }
}

/// A mover's collider that is neither an upright box nor a plain circle.
pub(crate) struct MoverShape<'a> {
    pub compound: Compound<'a>,
    /// Of `compound`. Any other place of the mover is given as these bounds, moved.
    pub bounds: Rect,
}

#[derive(Clone, Copy)]
pub(crate) struct Slide<'a> {
    pub walls: Walls<'a>,
    /// With none, the mover is the box that each method is given.
    pub shape: Option<&'a MoverShape<'a>>,
    pub gait: Gait,
    /// Solid entities that it passes through: itself, and one that carries or pushes it.
    pub ignore: [Entity; 2],
    /// Moving solids that count as where they were, since they have yet to push it in this step.
    pub unmoved: &'a [Entity],
    /// Falls through one-way platforms.
    pub dropping: bool,
    /// Ends at the first thing that it meets, rather than sliding along it.
    pub stop_on_hit: bool,
    /// Meets walls that are not upright as the circle in its box.
    pub round: bool,
    /// Counts the pairs of pieces that have been tested, which bounds the work that any content can cause.
    pub tests: &'a Cell<u32>,
}

/// Overlaps this small count as touching. It grows with distance from the origin, as rounding does.
pub(crate) fn skin(body: Rect) -> f32 {
    1.0 / 32.0 + body.max.abs().max_element() * 4.0 * f32::EPSILON
}

/// How many pieces a move is cut into, so that moving across and then down follows its line rather than an L.
fn pieces_of(by: Vec2) -> u32 {
    ((by.abs().min_element() / PIECE) as u32 + 1).min(MOST_PIECES)
}

impl<'a> Slide<'a> {
    /// For the box of the entity `mover`.
    pub fn new(walls: Walls<'a>, mover: Entity, gait: Gait, tests: &'a Cell<u32>) -> Self {
        let ignore = [mover, Entity::NONE];
        Self {
            walls,
            shape: None,
            gait,
            ignore,
            unmoved: &[],
            dropping: false,
            stop_on_hit: false,
            round: false,
            tests,
        }
    }

    /// Whether anything in an area is beyond the fast path.
    #[inline]
    fn needs_shapes(&self, area: Rect) -> bool {
        self.shape.is_some() || self.walls.any_shaped(area, self.gait == Gait::Glide)
    }

    pub fn run(&self, body: Rect, by: Vec2) -> SlideResult {
        let skin = skin(body);
        let area = body.swept(by).grown(Vec2::splat(skin));
        // `Slope` tiles can lift it out of that area.
        let climb = by.x.abs() * self.walls.terrain.steepest_slope();
        if self.needs_shapes(area.swept(Vec2::new(0.0, -climb))) {
            self.run_shaped(body, by)
        } else if self.walls.any(area) {
            self.run_upright(body, by, skin)
        } else {
            SlideResult { moved: by, ..SlideResult::default() }
        }
    }

    /// The shortest move that frees a mover which was placed, or has grown, a little into a wall or a floor.
    /// `None` if it is in by more than half of its size, or has nowhere to go. With `standing`, one-way platforms count.
    pub fn escape(&self, body: Rect, standing: bool) -> Option<Vec2> {
        if self.needs_shapes(body) {
            return self.escape_shaped(body, standing);
        }
        match self.escape_upright(body, standing) {
            Some(by) if by != Vec2::ZERO && self.needs_shapes(body.moved(by)) => {
                self.escape_shaped(body, standing)
            }
            found => found,
        }
    }

    /// Calls `found` with the entity and the middle of each wall that a mover is sunk into.
    pub fn each_overlap(&self, body: Rect, mut found: impl FnMut(Entity, Vec2)) {
        if self.needs_shapes(body) {
            self.each_shaped_overlap(body, found);
        } else {
            self.each_upright_overlap(body, false, |wall| found(wall.entity, wall.rect.center()));
        }
    }

    /// Whether there is ground just beyond a walker's toe, on the side that `heading` gives.
    pub fn has_floor_ahead(&self, body: Rect, heading: f32, on_slope: bool) -> bool {
        const LEVEL_DROP: f32 = 2.0;
        let toe = Vec2::new(if heading > 0.0 { body.max.x + 1.0 } else { body.min.x - 1.0 }, body.max.y);
        // Going down a slope it rests on its heel, so the ground under its toe is up to its own width lower.
        let below = |depth: f32| Rect { min: toe - Vec2::new(0.25, 0.0), max: toe + Vec2::new(0.25, depth) };
        let (under, mut ground) = (below(body.size().x + LEVEL_DROP), false);
        self.each(under, |floor| {
            let most = if floor.gradient() != 0.0 || on_slope { under.size().y } else { LEVEL_DROP };
            ground |= floor.rect.meets(under) && floor.top_under(under) - toe.y <= most;
        });
        if ground || !self.walls.has_shapes() {
            return ground;
        }
        // A polygon may rise ahead as well as fall, and a chain has no inside, so the toe is lowered from above.
        let rise = (body.size().x + 1.0) * self.steepest_floor().at_least(1.0);
        let lifted = rise.at_most(body.size().y);
        let from = Rect::around(toe - Vec2::new(0.0, lifted), Vec2::splat(0.25));
        let (probe, travel) = (Slide { shape: None, ..*self }, lifted + rise + LEVEL_DROP);
        let mut is_wall = false;
        probe.each_shaped_overlap(from, |_, _| is_wall = true);
        is_wall
            || probe.cast(from, Vec2::new(0.0, travel)).is_some_and(|met| {
                let (drop, floor) = (travel * met.share - lifted, self.floor_at(met.normal, met.wall));
                drop <= LEVEL_DROP || floor.is_some_and(|floor| floor.gradient != 0.0 || on_slope)
            })
    }

    /// The floor that a mover keeps to when it has gone `across` sideways and the ground has fallen away, and how far
    /// down that is.
    pub fn floor_below(&self, body: Rect, across: f32) -> Option<(f32, Floor)> {
        let depth = 2.0 * across.abs() + 1.0;
        if self.shape.is_some() || self.walls.has_shapes() {
            let depth = depth.at_least(self.steepest_floor() * across.abs() + 1.0);
            if self.needs_shapes(body.swept(Vec2::new(0.0, depth + skin(body)))) {
                return self.shaped_floor_below(body, depth);
            }
        }
        let (moved, met) = self.vertical(body, depth, skin(body));
        met.map(|floor| (moved, Floor::of(&floor)))
    }
}
