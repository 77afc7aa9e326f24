//! What moving solids do to a mover: they carry it, push it, and pin it against other walls.

use glam::Vec2;
use tickloft_physics::{Convex, Transform, shape_cast};

use super::cast::{Overlap, SHALLOW};
use super::{Floor, Slide, skin};
use crate::collision::obstacle::Obstacle;
use crate::collision::walls::{ShapedSolid, Wall, Walls};
use crate::core::entity::Entity;
use crate::core::math::{MinMax, Rect};

/// A solid this near, in pixels, is against the mover.
const TOUCH: f32 = 0.1;
/// The most solids that can close in on one mover at once and still take turns.
const MOST_PUSHERS: usize = 8;
/// A solid that is not upright moves in stages, each short enough to leave the mover on the same side of it.
const MOST_STAGES: f32 = 4096.0;

/// A solid that cannot make all of its move, since a mover is pinned in its way.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Crush {
    pub solid: Entity,
    /// How much of the step's move there is room for, in pixels and in radians.
    pub moved: Vec2,
    pub turned: f32,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Ride {
    pub moved: Vec2,
    /// A solid that came up under the mover.
    pub lifted_by: Option<Floor>,
    /// The first that pins it.
    pub crush: Option<Crush>,
}

#[derive(Clone, Copy)]
enum Moving<'a> {
    Upright(&'a Obstacle),
    Shaped(&'a ShapedSolid),
}

impl Moving<'_> {
    fn wall(self) -> Wall {
        match self {
            Self::Upright(solid) => Wall::of(solid),
            Self::Shaped(solid) => solid.wall(),
        }
    }

    fn moved(self) -> Vec2 {
        match self {
            Self::Upright(solid) => solid.moved,
            Self::Shaped(solid) => solid.moved,
        }
    }

    /// How far a point of it goes between two shares of the step.
    fn carries(self, point: Vec2, from: f32, to: f32) -> Vec2 {
        match self {
            Self::Shaped(solid) if solid.turned != 0.0 => {
                solid.at_share(to).apply(solid.at_share(from).unapply(point)) - point
            }
            _ => self.moved() * (to - from),
        }
    }
}

/// The side from which an upright solid runs into a box in this step, as its normal, and how far it then goes.
fn upright_push(solid: &Obstacle, body: Rect) -> Option<(Vec2, f32)> {
    let (now, was) = (solid.rect, solid.rect.moved(-solid.moved));
    if !now.union(was).meets(body.shrunk(Vec2::splat(0.5 * skin(body)))) {
        return None;
    }
    let sides = [
        (Vec2::NEG_Y, was.min.y - body.max.y, body.max.y - now.min.y),
        (Vec2::X, body.min.x - was.max.x, now.max.x - body.min.x),
        (Vec2::NEG_X, was.min.x - body.max.x, body.max.x - now.min.x),
        (Vec2::Y, body.min.y - was.max.y, now.max.y - body.min.y),
    ];
    // Of a box that it is a little way into already, it keeps to the side that it is least far into.
    let least = if solid.one_way { -TOUCH } else { -SHALLOW };
    let widest = sides.iter().map(|side| side.1).fold(least, MinMax::at_least).at_most(-TOUCH);
    // The gap that closes last is the one across which they meet.
    let mut last: Option<(f32, Vec2, f32)> = None;
    for (normal, gap, depth) in sides.into_iter().filter(|&(_, gap, _)| gap >= widest) {
        let share = gap / Some(solid.moved.dot(normal)).filter(|&closing| closing > 0.0)?;
        if last.is_none_or(|(latest, ..)| share > latest) {
            last = Some((share, normal, depth));
        }
    }
    let (share, normal, depth) = last?;
    let meets = was.moved(solid.moved * share.at_least(0.0)).meets(body.grown(Vec2::splat(TOUCH)));
    (meets && (!solid.one_way || normal.y < 0.0)).then_some((normal, depth))
}

impl Slide<'_> {
    fn each_moving(&self, body: Rect, mut found: impl FnMut(Moving)) {
        let area = body.grown(Vec2::splat(TOUCH));
        let acts = |entity, one_way| entity != self.ignore[0] && !(one_way && self.dropping);
        self.walls.solids.each(area, |solid| {
            if solid.moved != Vec2::ZERO && acts(solid.entity, solid.one_way) {
                found(Moving::Upright(solid));
            }
        });
        self.walls.each_shaped_solid(area, |solid| {
            if solid.is_moving() && acts(solid.entity, solid.one_way) {
                found(Moving::Shaped(solid));
            }
        });
    }

    /// The solids that run into a mover in this step, padded with none. `None` if nothing moves near it.
    fn pushers(&self, body: Rect) -> Option<[Entity; MOST_PUSHERS]> {
        let (mut pushers, mut count) = (None, 0);
        self.each_moving(body, |solid| {
            let pushers = pushers.get_or_insert([Entity::NONE; MOST_PUSHERS]);
            if count < MOST_PUSHERS && !self.is_spent() && self.runs_into(solid, body) {
                (pushers[count], count) = (solid.wall().entity, count + 1);
            }
        });
        pushers
    }

    /// A move that is made after solids have moved and before they have pushed, as a script's is.
    pub fn run_before_ride(&self, body: Rect, by: Vec2) -> Vec2 {
        let pushers = self.pushers(body).unwrap_or_default();
        Slide { unmoved: &pushers, ..*self }.run_through_gaps(body, by).moved
    }

    /// How far moving solids take a mover in this step: `ground`, which it stands on, and any that run into it. Nothing
    /// pushes it out of `limits`.
    pub fn ride(&self, body: Rect, ground: Entity, limits: Option<Rect>) -> Ride {
        // The solids take turns. One that has yet to push stands where it was, so none is ever found around the mover.
        let Some(mut waiting) = self.pushers(body) else { return Ride::default() };
        let mut ride = Ride::default();
        for is_ground in [true, false] {
            self.each_moving(body, |solid| {
                let Wall { entity, yields, .. } = solid.wall();
                if (entity == ground) != is_ground {
                    return;
                }
                waiting.iter_mut().filter(|own| **own == entity).for_each(|own| *own = Entity::NONE);
                // A solid shoves a mover through loose bodies, which the solver then moves aside.
                let walls = Walls { bodies: self.walls.bodies.filter(|_| yields), ..self.walls };
                let slide = Slide { walls, ignore: [self.ignore[0], entity], unmoved: &waiting, ..*self };
                let mut shove = Shove { slide, body, limits, ride: &mut ride };
                match solid {
                    Moving::Upright(solid) if self.shape.is_none() => shove.by_upright(solid, is_ground),
                    _ => shove.in_stages(solid, is_ground),
                }
            });
        }
        ride
    }

    fn each_piece_at(&self, solid: Moving, share: f32, area: Rect, mut found: impl FnMut(&Convex)) {
        match solid {
            Moving::Upright(solid) => found(&solid.at_share(share).to_convex()),
            Moving::Shaped(solid) => self.walls.each_piece_of(solid, share, area, found),
        }
    }

    /// How deep the mover is in a solid that has made a share of its move.
    fn sunk_in(&self, solid: Moving, share: f32, body: Rect) -> Option<Overlap> {
        let (wall, mut deepest) = (solid.wall(), None::<Overlap>);
        self.each_piece_at(solid, share, body, |piece| {
            self.each_own(body, Vec2::ZERO, (piece, wall), |own, at| {
                let overlap = Overlap::between(piece, wall, own, at);
                if overlap.depth > deepest.map_or(0.0, |best| best.depth) {
                    deepest = Some(overlap);
                }
            });
        });
        deepest
    }

    fn runs_into(&self, solid: Moving, body: Rect) -> bool {
        let Moving::Shaped(shaped) = solid else {
            return matches!(solid, Moving::Upright(upright) if upright_push(upright, body).is_some());
        };
        let mut hits = self.sunk_in(solid, 1.0, body).is_some_and(|overlap| overlap.depth > skin(body));
        self.each_piece_at(solid, 0.0, body.swept(-shaped.moved), |piece| {
            self.each_own(body, -shaped.moved, (piece, shaped.wall()), |own, at| {
                hits |= shape_cast(piece, Transform::IDENTITY, own, at, -shaped.moved, skin(body)).is_some();
            });
        });
        hits && !shaped.yields
    }
}

/// One solid's turn at a mover.
struct Shove<'a> {
    /// It passes through that solid.
    slide: Slide<'a>,
    /// Before any solid moved it.
    body: Rect,
    limits: Option<Rect>,
    ride: &'a mut Ride,
}

impl Shove<'_> {
    fn here(&self) -> Rect {
        self.body.moved(self.ride.moved)
    }

    /// Gives how far the mover went.
    fn carry(&mut self, by: Vec2) -> Vec2 {
        let here = self.here();
        let by = self.limits.map_or(by, |limits| {
            by.max((limits.min - here.min).min(Vec2::ZERO)).min((limits.max - here.max).max(Vec2::ZERO))
        });
        let moved = self.slide.run(here, by).moved;
        self.ride.moved += moved;
        moved
    }

    /// Moves the mover `distance` along `normal`, and as far sideways as slanted walls need it to go for that.
    fn push(&mut self, normal: Vec2, distance: f32) {
        let (mut left, mut asked) = (distance, distance);
        for _ in 0..4 {
            let gained = self.carry(normal * asked).dot(normal);
            left -= gained;
            // In a sharper wedge than this it is pinned, and not shot out.
            if left <= 0.25 * skin(self.body) || gained < 0.1 * asked {
                return;
            }
            asked *= left / gained;
        }
    }

    fn pin(&mut self, solid: Moving, share: f32) {
        if solid.wall().yields {
            return;
        }
        let share = share.at_least(0.0).at_most(1.0);
        let turned = if let Moving::Shaped(solid) = solid { solid.turned * share } else { 0.0 };
        self.ride.crush.get_or_insert(Crush {
            solid: solid.wall().entity,
            moved: solid.moved() * share,
            turned,
        });
    }

    /// Carries a mover along with its ground, and says whether that worked. It does not for one that is only wedged against
    /// the solid's side: a slanted wall would steer it into the solid.
    fn ride_on(&mut self, solid: &Obstacle) -> bool {
        let (before, from) = (self.ride.moved, self.here());
        self.carry(solid.moved);
        let is_in = |rect: Rect, body: Rect| rect.meets(body.shrunk(Vec2::splat(SHALLOW)));
        let is_swallowed = !solid.one_way
            && is_in(solid.rect, self.here())
            && !is_in(solid.rect.moved(-solid.moved), from)
            && upright_push(solid, self.here()).is_none();
        if is_swallowed {
            self.ride.moved = before;
        }
        !is_swallowed
    }

    fn by_upright(&mut self, solid: &Obstacle, is_ground: bool) {
        if !(is_ground && self.ride_on(solid))
            && let Some((normal, depth)) = upright_push(solid, self.here())
        {
            if normal.y < 0.0 {
                self.ride.lifted_by = Some(Floor::of(solid));
            }
            self.push(normal, depth.at_least(0.0));
        }
        // A one-way lift has no underside to crush with: a ceiling scrapes its rider off.
        if let Some((normal, depth)) = upright_push(solid, self.here()).filter(|_| !solid.one_way) {
            self.pin(Moving::Upright(solid), 1.0 - depth / solid.moved.dot(normal));
        }
    }

    fn in_stages(&mut self, solid: Moving, is_ground: bool) {
        let (wall, skin) = (solid.wall(), skin(self.body));
        if self.slide.is_spent() {
            return self.pin(solid, 0.0);
        }
        let depth = |overlap: Option<Overlap>| overlap.map_or(0.0, |overlap| overlap.depth);
        let mut sunk = depth(self.slide.sunk_in(solid, 0.0, self.here()));
        // What it was placed in lets it out.
        if sunk > SHALLOW && !wall.yields && !wall.one_way {
            return;
        }
        let swing = match solid {
            Moving::Shaped(shaped) => shaped.swing(self.here().swept(shaped.moved)),
            Moving::Upright(_) => 0.0,
        };
        let stride = (0.25 * self.body.size().min_element()).at_least(0.25).at_most(4.0);
        let stages = ((solid.moved().length() + swing) / stride).at_most(MOST_STAGES) as u32 + 1;
        for stage in 0..stages {
            let [from, to] = [stage, stage + 1].map(|stage| stage as f32 / stages as f32);
            self.slide.spend();
            if self.slide.is_spent() {
                return self.pin(solid, from);
            }
            let feet = self.here().center().with_y(self.here().max.y);
            if is_ground {
                self.carry(solid.carries(feet, from, to));
            }
            let mut overlap = self.slide.sunk_in(solid, to, self.here());
            for _ in 0..4 {
                let Some(met) = overlap.filter(|met| met.depth > 0.25 * skin) else { break };
                let floor = self.slide.floor_at(met.normal, wall);
                if wall.one_way && (floor.is_none() || sunk > skin) {
                    break;
                }
                self.ride.lifted_by = floor.or(self.ride.lifted_by);
                // A loose body pushes no further than it has come. The solver undoes any overlap beyond that.
                let is_limited = wall.yields && floor.is_none();
                let depth = if is_limited { (met.depth - sunk).at_least(0.0) } else { met.depth };
                let (normal, distance) = self.slide.way_out(Overlap { depth, ..met });
                self.push(normal, distance);
                overlap = self.slide.sunk_in(solid, to, self.here());
                if is_limited {
                    break;
                }
            }
            if let Some(met) =
                overlap.filter(|met| met.depth > sunk.at_least(0.5 * skin) + 0.5 * skin && !wall.one_way)
            {
                let closing = solid.carries(self.here().center(), from, to).dot(met.normal);
                return self.pin(solid, to - (to - from) * met.depth / closing.at_least(met.depth));
            }
            sunk = depth(overlap);
        }
    }
}
