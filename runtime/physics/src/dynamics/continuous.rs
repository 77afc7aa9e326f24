//! Continuous collision. A body that a step moved far is swept along its path, and put back where it first hits
//! something. It keeps its velocity, and the contact stops it in the next step.

use glam::Vec2;

use super::narrow_phase::ONE_WAY_SLOPE;
use super::solver::Timing;
use super::store::NONE;
use super::{Shape, Surface, Terrain, World};
use crate::{Convex, Impact, Sweep, Transform, ray_cast, time_of_impact};

/// What may be hit is swept first, so that it is met where it ends up.
#[derive(Clone, Copy, PartialEq)]
enum Turn {
    Walls,
    Others,
    Bullets,
}

/// The first hit so far.
struct Stop {
    fraction: f32,
    /// Settles a tie, since the order of a tree is not state.
    obstacle: u32,
    sweep: Sweep,
}

impl World {
    pub(super) fn sweep_fast_bodies(&mut self, timing: &Timing, terrain: &dyn Terrain) {
        let has_walls = !self.broad_phase.dynamic_walls.is_empty();
        for turn in [Turn::Walls, Turn::Others, Turn::Bullets] {
            let mut cursor = 0;
            while let Some(index) = self.fast_bodies.next(&mut cursor) {
                if self.turn_of(index) != turn {
                    continue;
                }
                if let Some(stop) = self.first_stop(index, has_walls, terrain) {
                    self.stop_at(index, &stop, timing);
                }
                self.update_bounds(index, timing.dt);
                // A bullet that stopped another would carry it along, perhaps through a wall.
                if turn != Turn::Bullets {
                    self.fast_bodies.remove(index);
                }
            }
        }
        self.fast_bodies.clear();
    }

    fn turn_of(&self, body: u32) -> Turn {
        if self.body_shapes.iter(body).any(|shape| self.broad_phase.dynamic_walls.contains(shape)) {
            Turn::Walls
        } else if self.bodies[body].properties.bullet {
            Turn::Bullets
        } else {
            Turn::Others
        }
    }

    fn stop_at(&mut self, index: u32, &Stop { fraction, sweep, .. }: &Stop, timing: &Timing) {
        let body = &mut self.bodies[index];
        let rotation = sweep.from_rotation.nlerp(sweep.to_rotation, fraction);
        body.place_centre(sweep.from.lerp(sweep.to, fraction), rotation);
        // It did not fall the rest of the way, so it must not bounce as if it had. One that something holds up or
        // slows has not gained that speed in the first place.
        let fall = body.properties.gravity_scale * timing.dt * self.gravity.unwrap_or_default();
        let gained =
            body.velocity - self.solver.bodies.member(index).map_or(body.velocity, |start| start.velocity);
        if (gained - fall).length_squared() < 0.01 * fall.length_squared() {
            body.velocity -= (1.0 - fraction) * fall;
        }
    }

    /// A body's path in this step.
    fn sweep_of(&self, index: u32) -> Sweep {
        let body = &self.bodies[index];
        let start = self.solver.bodies.member(index);
        let (from, from_rotation) =
            start.map_or((body.centre, body.rotation), |start| (start.centre, start.rotation));
        Sweep {
            local_centre: body.mass_data.centre,
            from,
            to: body.centre,
            from_rotation,
            to_rotation: body.rotation,
        }
    }

    fn first_stop(&self, index: u32, has_walls: bool, terrain: &dyn Terrain) -> Option<Stop> {
        let body = &self.bodies[index];
        // A wheel may have turned too far to interpolate, and its turning changes nothing.
        let level = |sweep: Sweep| match body.mass_data.sweep_radius {
            0.0 => Sweep { from_rotation: sweep.to_rotation, ..sweep },
            _ => sweep,
        };
        let sweep = level(self.sweep_of(index));
        let mut first: Option<Stop> = None;
        let mut consider = |fraction: Option<f32>, obstacle: u32, sweep: Sweep| {
            if let Some(fraction) = fraction
                && first.as_ref().is_none_or(|first| (fraction, obstacle) < (first.fraction, first.obstacle))
            {
                first = Some(Stop { fraction, obstacle, sweep });
            }
        };
        for shape in self.body_shapes.iter(index).map(|shape| &self.shapes[shape]) {
            if shape.surface.sensor {
                continue;
            }
            // Its bounds are still those of where it began.
            let path = shape.bounds.union(shape.geometry.bounds(body.transform()));
            let mut visit = |obstacle: u32| {
                let other = &self.shapes[obstacle];
                let is_settled = !self.fast_bodies.contains(other.body);
                if is_settled && !other.surface.sensor && self.may_meet(shape, other) {
                    let (at, sweep) =
                        (self.bodies[other.body].transform(), level(self.carried(sweep, other.body)));
                    consider(
                        self.time_of_hit(&other.geometry, at, &other.surface, shape, &sweep),
                        obstacle,
                        sweep,
                    );
                }
            };
            self.broad_phase.obstacles.query(path, &mut visit);
            if body.properties.bullet || has_walls {
                self.broad_phase.dynamic.query(path, |obstacle| {
                    if body.properties.bullet || self.broad_phase.dynamic_walls.contains(obstacle) {
                        visit(obstacle);
                    }
                });
            }
            if self.meets_terrain(shape) {
                terrain.edges(path, &mut |edge| {
                    if edge.bounds().overlaps(path) && edge.is_in_range() {
                        let at = Transform::IDENTITY;
                        consider(
                            self.time_of_hit(&edge.geometry(), at, &edge.surface(), shape, &sweep),
                            NONE,
                            sweep,
                        );
                    }
                });
            }
        }
        first
    }

    /// A path as an obstacle sees it from where the step has left it: its start moves as the obstacle did. So a
    /// body that rides a fast lift goes nowhere.
    fn carried(&self, sweep: Sweep, obstacle: u32) -> Sweep {
        if self.solver.bodies.member(obstacle).is_none() {
            return sweep;
        }
        let carrier = self.sweep_of(obstacle);
        let turn = carrier.from_rotation.to(carrier.to_rotation);
        let from = carrier.to + turn.apply(sweep.from - carrier.from);
        Sweep { from, from_rotation: turn * sweep.from_rotation, ..sweep }
    }

    /// The fraction of its sweep at which a shape is stopped by a still obstacle.
    fn time_of_hit(
        &self,
        obstacle: &Convex,
        at: Transform,
        surface: &Surface,
        shape: &Shape,
        sweep: &Sweep,
    ) -> Option<f32> {
        let cast = |moving: &Convex| {
            time_of_impact(obstacle, &Sweep::still(at), moving, sweep, 1.0, self.settings.tolerance())
        };
        let is_one_way = surface.one_way || shape.surface.one_way;
        let impact = match cast(&shape.geometry) {
            // It touches already, so it may slide or sink a little, but its core must not pass.
            Impact::Overlapped if !is_one_way => {
                match cast(&Convex::circle(shape.geometry.centroid(), 0.25 * shape.geometry.min_extent())) {
                    Impact::Overlapped => {
                        return centre_crosses(obstacle, at, &shape.geometry, sweep).then_some(0.0);
                    }
                    impact => impact,
                }
            }
            impact => impact,
        };
        let Impact::Hit(hit) = impact else { return None };
        let lands = |normal: Vec2| normal.dot(self.settings.up) >= ONE_WAY_SLOPE;
        let blocks = !is_one_way
            || (surface.one_way && lands(hit.normal))
            || (shape.surface.one_way && lands(-hit.normal));
        (blocks && hit.fraction > 0.0 && hit.fraction < 1.0).then_some(hit.fraction)
    }
}

/// Whether a shape's centre would go in through the outline. One that is so deep that even its core touches must wait
/// for its contact to turn it back.
fn centre_crosses(obstacle: &Convex, at: Transform, shape: &Convex, sweep: &Sweep) -> bool {
    let [from, to] = [0.0, 1.0].map(|t| sweep.at(t).apply(shape.centroid()));
    ray_cast(obstacle, at, from, to - from)
        .is_some_and(|hit| hit.normal != Vec2::ZERO && obstacle.admits(at.rotation.unapply(hit.normal)))
}
