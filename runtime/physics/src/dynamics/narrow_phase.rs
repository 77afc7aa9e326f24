//! Brings each active contact's points up to date, and hands those that hold to the solver.
//!
//! A manifold is kept while its bodies have barely moved against each other, and only its separations are updated.
//! That is Erin Catto's contact recycling, from Box2D. It saves most of the narrow phase, and keeps stacks steady.

use glam::Vec2;

use super::contact::{Contact, ContactPoint};
use super::contacts::Pair;
use super::{Body, Surface, World};
use crate::{Aabb, Limit, Manifold, collide};

/// The cosine of the steepest slope on which a one-way shape catches a body.
pub(super) const ONE_WAY_SLOPE: f32 = 0.5;

impl World {
    pub(super) fn update_contacts(&mut self, dt: f32) {
        self.due_contacts.copy_from(&self.active_contacts);
        // A body that is woken on the way makes more contacts due, and some of those are behind the cursor.
        while !self.due_contacts.is_empty() {
            let mut cursor = 0;
            while let Some(index) = self.due_contacts.next(&mut cursor) {
                self.due_contacts.remove(index);
                self.update_contact(index, dt);
            }
        }
    }

    #[inline]
    fn update_contact(&mut self, index: u32, dt: f32) {
        let contact = &mut self.contacts[index];
        let bodies = contact.bodies;
        let (a, b) = (self.bodies.get(bodies[0]).unwrap_or(&self.ground), &self.bodies[bodies[1]]);
        if !(a.awake || b.awake || contact.stale) {
            return self.active_contacts.remove(index);
        }
        let awake = [a.awake, b.awake];
        if !contact.recycle(a, b) && !self.remake_contact(index, dt) {
            return self.destroy_contact(index);
        }
        let contact = &self.contacts[index];
        let least = contact.separations[0].at_most(contact.separations[1]);
        if awake == [false; 2] && !(contact.holds() && least < -2.0 * self.settings.slop) {
            // What is put beside a sleeper does not push it.
            if contact.holds() {
                self.set_touching(index, least < self.settings.slop);
            }
            self.active_contacts.remove(index);
        } else if contact.holds() {
            self.solver.add_contact(index, bodies, contact.colour);
            for (body, awake) in bodies.into_iter().zip(awake) {
                if !awake && self.body_at(body).is_dynamic() {
                    self.wake_at(body);
                }
            }
        }
    }

    pub(super) fn manifold(&self, pair: Pair) -> Manifold {
        let [at_a, at_b] = self.bodies_of(pair).map(|body| self.body_at(body).transform());
        let (b, tolerance) = (&self.shapes[pair.shapes()[1]].geometry, self.settings.tolerance());
        match pair {
            Pair::Shapes(a, _) => collide(&self.shapes[a].geometry, at_a, b, at_b, tolerance),
            Pair::Terrain(edge, _) => collide(&edge.geometry(), at_a, b, at_b, tolerance),
        }
    }

    /// Gives false if the fat boxes have parted.
    fn remake_contact(&mut self, index: u32, dt: f32) -> bool {
        let (pair, contact) = (self.pair_of(index), &self.contacts[index]);
        let shape_b = &self.shapes[contact.shapes[1]];
        let (bounds_a, fat_bounds_a, surface_a, radius_a) = match pair {
            Pair::Shapes(a, _) => {
                let shape = &self.shapes[a];
                (shape.bounds, shape.fat_bounds, shape.surface, shape.geometry.radius())
            }
            Pair::Terrain(edge, _) => (edge.bounds(), edge.bounds(), edge.surface(), 0.0),
        };
        if !fat_bounds_a.overlaps(shape_b.fat_bounds) {
            return false;
        }
        let [a, b] = contact.bodies.map(|body| self.body_at(body));
        let (surface_b, radius) = (shape_b.surface, radius_a.at_least(shape_b.geometry.radius()));
        let (speculative, gap) = (self.settings.speculative(), gap_between(bounds_a, shape_b.bounds));
        let mut manifold = if gap > speculative { Manifold::EMPTY } else { self.manifold(pair) };

        let thickness = a.mass_data.thickness.at_most(b.mass_data.thickness);
        let mut slack = speculative.at_most(0.25 * thickness);
        if manifold.count == 0 {
            // It must have points before the shapes touch, or nothing would keep them from sinking in.
            // An edge is dropped as soon as the fat box leaves it, since `terrain_changed` goes by fat boxes.
            slack = if contact.is_with_terrain() { 0.0 } else { (0.5 * slack).at_least(gap - speculative) };
        } else if contact.sensor {
            slack = 0.0;
        } else if self.passes_one_way(contact, &manifold, [&surface_a, &surface_b], dt) {
            (manifold, slack) = (Manifold::EMPTY, 0.0);
        }

        let pose = (b.centre - a.centre, [a.rotation, b.rotation]);
        let to_origins = [a, b].map(|body| body.rotation.apply(-body.mass_data.centre));
        let contact = &mut self.contacts[index];
        (contact.offset, contact.rotations) = pose;
        (contact.slack, contact.stale) = (slack, false);
        contact.take_points(&manifold, to_origins);
        if manifold.count > 0 {
            contact.round = radius > 0.0;
            contact.friction = (surface_a.friction * surface_b.friction).sqrt();
            contact.bounce = surface_a.bounce.at_least(surface_b.bounce);
            contact.rolling_resistance =
                radius * surface_a.rolling_resistance.at_least(surface_b.rolling_resistance);
        }
        // Whether solid shapes with points touch is known only once they are solved.
        if !contact.holds() {
            self.set_touching(index, manifold.points().iter().any(|point| point.separation < 0.0));
        }
        true
    }

    /// Whether a one-way shape lets the other through. It holds only what was above it a step ago, so a body that is
    /// half through is never popped up.
    fn passes_one_way(
        &self,
        contact: &Contact,
        manifold: &Manifold,
        surfaces: [&Surface; 2],
        dt: f32,
    ) -> bool {
        let rise = manifold.normal.dot(self.settings.up);
        let upness = match surfaces.map(|surface| surface.one_way) {
            [false, false] => return false,
            [true, false] => rise,
            [false, true] => -rise,
            [true, true] => rise.abs(),
        };
        if contact.holds() {
            // A load may press it deep, and it may roll over the end.
            return upness <= 0.0;
        }
        let [a, b] = contact.bodies.map(|body| self.body_at(body));
        upness < ONE_WAY_SLOPE
            || manifold.points().iter().any(|point| {
                let at = b.origin + point.anchor_b;
                let approach = (a.velocity_at(at) - b.velocity_at(at)).dot(manifold.normal);
                point.separation + approach.at_least(0.0) * dt < -2.0 * self.settings.slop
            })
    }
}

impl Contact {
    /// Updates the separations, unless the bodies have drifted too far for the manifold to be kept.
    #[inline]
    fn recycle(&mut self, a: &Body, b: &Body) -> bool {
        let shift = b.centre - a.centre - self.offset;
        let [from_a, from_b] = self.rotations.map(|rotation| rotation.x_axis());
        let (to_a, to_b) = (a.rotation.x_axis(), b.rotation.x_axis());
        // No point of either outline has moved farther against the other than this.
        let turned = (to_a - from_a).abs().element_sum() * a.mass_data.sweep_radius
            + (to_b - from_b).abs().element_sum() * b.mass_data.sweep_radius;
        let room = self.slack - turned;
        if room <= 0.0 || shift.length_squared() >= room * room {
            return false;
        }
        // To first order, as in the solver. The sine of so small an angle is the angle.
        let (along, angle_a, angle_b) =
            (shift.dot(self.normal), from_a.perp_dot(to_a), from_b.perp_dot(to_b));
        for (separation, point) in self.separations.iter_mut().zip(&self.points) {
            *separation = point.separation + along + point.arms[1] * angle_b - point.arms[0] * angle_a;
        }
        true
    }

    /// `to_origins` leads from each body's centre to its origin. A point that was there before keeps its forces.
    fn take_points(&mut self, manifold: &Manifold, to_origins: [Vec2; 2]) {
        let (old_forces, old_ids, old_count) = (self.forces, self.ids, self.count as usize);
        (self.forces, self.impulses) = ([0.0; 4], [0.0; 2]);
        (self.points, self.ids) = ([ContactPoint::ABSENT; 2], [0; 2]);
        (self.count, self.normal) = (manifold.count as u8, manifold.normal);
        let (normal, tangent) = (manifold.normal, manifold.normal.perp());
        for (at, new) in manifold.points().iter().enumerate() {
            let (a, b) = (to_origins[0] + new.anchor_a, to_origins[1] + new.anchor_b);
            let before = old_ids[..old_count].iter().position(|&id| id == new.id);
            self.ids[at] = new.id;
            self.points[at] = ContactPoint {
                arms: [a.perp_dot(normal), b.perp_dot(normal), a.perp_dot(tangent), b.perp_dot(tangent)],
                separation: new.separation,
            };
            if let Some(before) = before {
                (self.forces[at], self.forces[2], self.forces[3]) =
                    (old_forces[before], old_forces[2], old_forces[3]);
            }
        }
        self.separations = self.points.map(|point| point.separation);
    }
}

/// At most the distance between two boxes.
fn gap_between(a: Aabb, b: Aabb) -> f32 {
    let gaps = (a.min - b.max).at_least(b.min - a.max);
    gaps.x.at_least(gaps.y)
}
