//! The contact constraints: no overlap, friction and rolling resistance.
//!
//! With n the normal and r from a body's centre to the point, the speed at which the surfaces part is
//! n · (vB - vA) + (rB × n) wB - (rA × n) wA. The same sum over the bodies' travel gives the change in separation, to
//! first order. It is exact for a wheel however fast that turns, since its r × n is 0.

use wide::f32x4;

use super::Timing;
use super::bodies::{Bodies, Ends, Motion};
use super::colouring::Constraint;
use super::lanes::{Lanes, Vector};
use super::restitution::Hit;
use super::softness::Softness;
use crate::Limit;
use crate::dynamics::Settings;
use crate::dynamics::contact::Contact;
use crate::dynamics::numbers::STRONGEST;
use crate::dynamics::store::{Fixed, NONE, Slots};

/// A constraint along the normal or the tangent, at one point.
#[derive(Clone, Copy)]
struct Row<L> {
    arm_a: L,
    arm_b: L,
    mass: L,
    /// So far, in a sub-step.
    impulse: L,
}

impl<L: Lanes> Row<L> {
    /// `linear` is B's motion less A's, along this row's direction.
    #[inline(always)]
    fn measure(&self, linear: L, [a, b]: &[Motion<L>; 2]) -> L {
        linear + (self.arm_b * b.angular - self.arm_a * a.angular)
    }

    /// Makes `impulse` its impulse so far, turns the bodies, and gives the change for the caller to push them with.
    #[inline(always)]
    fn settle(&mut self, impulse: L, ends: &Ends<L>, motions: &mut [Motion<L>; 2]) -> L {
        let change = impulse - std::mem::replace(&mut self.impulse, impulse);
        motions[0].angular -= ends.inverse_inertias[0] * self.arm_a * change;
        motions[1].angular += ends.inverse_inertias[1] * self.arm_b * change;
        change
    }
}

// What both passes use comes first.
#[repr(C)]
pub struct ContactBatch<L: Lanes> {
    ends: Ends<L>,
    normal: Vector<L>,
    normals: [Row<L>; 2],
    separations: [L; 2],
    first_separations: [L; 2],
    tangents: [Row<L>; 2],
    friction: L,
    /// The normal impulses of all sub-steps.
    totals: [L; 2],
    rolling_resistance: L,
    rolling_impulse: L,
}

impl<L: Lanes> ContactBatch<L> {
    /// Also adds last step's impulses to the bodies' supports, and lists the contacts that close fast.
    #[inline(always)]
    pub fn new(
        constraints: &[Constraint],
        contacts: &Slots<Contact>,
        bodies: &mut Bodies,
        hits: &mut Fixed<Hit>,
        timing: &Timing,
        settings: &Settings,
    ) -> Self {
        let (velocities, masses, supports) = bodies.for_contacts();
        let (ends, h) = (Ends::<L>::new(constraints, masses), L::splat(timing.h));
        let mut lanes = [&Contact::BLANK; 4];
        for (lane, constraint) in lanes.iter_mut().zip(constraints) {
            *lane = contacts.get(constraint.item).unwrap_or(lane);
        }
        let [x, y, friction, rolling_resistance] = L::gather(|lane| {
            let Contact { normal, friction, rolling_resistance, .. } = *lanes[lane];
            [normal.x, normal.y, friction, rolling_resistance]
        });
        let [first, second, rolling_torque, _] = L::gather(|lane| {
            [lanes[lane].separations[0], lanes[lane].separations[1], lanes[lane].rolling_torque, 0.0]
        });
        let (normal, separations) = (Vector::new(x, y), [first, second]);
        let blank = Row { arm_a: L::zero(), arm_b: L::zero(), mass: L::zero(), impulse: L::zero() };
        let (mut normals, mut tangents) = ([blank; 2], [blank; 2]);
        let mut support = ends.load(supports);
        let (mut pushed, mut rubbed) = (L::zero(), L::zero());
        for at in 0..2 {
            let arms = L::gather(|lane| lanes[lane].points[at].arms);
            let [normal_force, friction_force, ..] = L::gather(|lane| {
                let point = &lanes[lane].points[at];
                [point.normal_force, point.friction_force, point.impulse, point.separation]
            });
            let row = |arm_a, arm_b| Row {
                arm_a,
                arm_b,
                mass: ends.response(arm_a, arm_b).inverse_or_zero(),
                ..blank
            };
            (normals[at], tangents[at]) = (row(arms[0], arms[1]), row(arms[2], arms[3]));
            pushed += normals[at].settle(h * normal_force, &ends, &mut support);
            rubbed += tangents[at].settle(h * friction_force, &ends, &mut support);
        }
        let rolling_impulse = L::pick(rolling_resistance.is_positive(), h * rolling_torque, L::zero());
        ends.twist(&mut support, rolling_impulse, rolling_impulse);
        ends.push(&mut support, normal * pushed + normal.perp() * rubbed);
        ends.store(support, supports);

        let motions = ends.load(velocities);
        let parting = normal.dot(motions[1].linear - motions[0].linear);
        let speeds = [-normals[0].measure(parting, &motions), -normals[1].measure(parting, &motions)];
        let (fastest, threshold) =
            (speeds[0].at_least(speeds[1]), settings.bounce_speed.at_most(settings.impact_speed));
        if L::any(L::splat(threshold).below(fastest)) {
            L::scatter([speeds[0], speeds[1], fastest, fastest], |lane, [first, second, fastest, _]| {
                if fastest > threshold && constraints[lane].item != NONE {
                    hits.push(Hit::new(constraints[lane].item, lanes[lane].bodies, [first, second]));
                }
            });
        }
        Self {
            ends,
            normal,
            normals,
            separations,
            first_separations: separations,
            tangents,
            friction,
            totals: [L::zero(); 2],
            rolling_resistance,
            rolling_impulse,
        }
    }

    /// Before the bodies move: stops them from closing more than their gap, and pushes them out of an overlap.
    #[inline(always)]
    pub fn solve(&mut self, velocities: &mut [f32x4], timing: &Timing, push_speed: f32) {
        let ends = &self.ends;
        let mut motions = ends.load(velocities);
        let [mass_a, mass_b] = ends.inverse_masses;
        let both_move = mass_a.at_most(mass_b).is_positive();
        let soft = Softness::pick(both_move, timing.contact.splat::<L>(), timing.ground_contact.splat());
        let mut parting = self.normal.dot(motions[1].linear - motions[0].linear);
        let mut pushed = L::zero();
        for (row, &separation) in self.normals.iter_mut().zip(&self.separations) {
            let apart = separation.is_positive();
            let push = (soft.mass_scale * soft.bias_rate * separation).at_least(L::splat(-push_speed));
            let bias = L::pick(apart, separation * L::splat(timing.inverse_h), push);
            let kept =
                row.impulse - L::pick(apart, L::zero(), soft.impulse_scale * row.impulse) - row.mass * bias;
            let mass = row.mass * L::pick(apart, L::splat(1.0), soft.mass_scale);
            let impulse = (kept - mass * row.measure(parting, &motions)).at_least(L::zero());
            let change = row.settle(impulse, ends, &mut motions);
            parting += (mass_a + mass_b) * change;
            pushed += change;
        }
        ends.push(&mut motions, self.normal * pushed);
        ends.store(motions, velocities);
    }

    /// After they have moved: takes back the speed that the push gave them, and applies friction.
    #[inline(always)]
    pub fn relax(&mut self, velocities: &mut [f32x4], travels: &[f32x4], timing: &Timing) {
        let ends = &self.ends;
        let travels = ends.load(travels);
        let parted = self.normal.dot(travels[1].linear - travels[0].linear);
        for at in 0..2 {
            self.separations[at] = self.first_separations[at] + self.normals[at].measure(parted, &travels);
        }

        let mut motions = ends.load(velocities);
        let (relative, response) =
            (motions[1].linear - motions[0].linear, ends.inverse_masses[0] + ends.inverse_masses[1]);
        let (mut parting, mut sliding) = (self.normal.dot(relative), self.normal.cross(relative));
        let (mut pushed, mut rubbed) = (L::zero(), L::zero());
        for at in 0..2 {
            let row = &mut self.normals[at];
            let kept = row.impulse
                - row.mass * (self.separations[at].at_least(L::zero()) * L::splat(timing.inverse_h));
            let impulse = (kept - row.mass * row.measure(parting, &motions)).at_least(L::zero());
            let change = row.settle(impulse, ends, &mut motions);
            parting += response * change;
            pushed += change;
            self.totals[at] += impulse;
        }
        for (row, load) in self.tangents.iter_mut().zip(&self.normals) {
            let impulse = (row.impulse - row.mass * row.measure(sliding, &motions))
                .within(self.friction * load.impulse);
            let change = row.settle(impulse, ends, &mut motions);
            sliding += response * change;
            rubbed += change;
        }
        if L::any(self.rolling_resistance.is_positive()) {
            let mass = (ends.inverse_inertias[0] + ends.inverse_inertias[1]).inverse_or_zero();
            let most = self.rolling_resistance * (self.normals[0].impulse + self.normals[1].impulse);
            let impulse =
                (self.rolling_impulse - mass * (motions[1].angular - motions[0].angular)).within(most);
            let change = impulse - std::mem::replace(&mut self.rolling_impulse, impulse);
            ends.twist(&mut motions, change, change);
        }
        ends.push(&mut motions, self.normal * pushed + self.normal.perp() * rubbed);
        ends.store(motions, velocities);
    }

    /// Keeps the forces for the next step, and lists in `toggled` the contacts that began or ceased to touch.
    #[inline(always)]
    pub fn finish(
        &self,
        constraints: &[Constraint],
        contacts: &mut Slots<Contact>,
        toggled: &mut Fixed<u32>,
        timing: &Timing,
        slop: f32,
    ) {
        let force = |impulse: L| (impulse * L::splat(timing.inverse_h)).flushed(STRONGEST);
        let totals = [self.totals[0].flushed(STRONGEST), self.totals[1].flushed(STRONGEST)];
        let mut rows = [[[0.0; 4]; 2]; 4];
        for at in 0..2 {
            let last = [force(self.rolling_impulse), self.separations[0].at_most(self.separations[1])][at];
            let columns =
                [force(self.normals[at].impulse), force(self.tangents[at].impulse), totals[at], last];
            L::scatter(columns, |lane, row| rows[lane][at] = row);
        }
        for (constraint, rows) in constraints.iter().zip(rows) {
            let Some(contact) = contacts.get_mut(constraint.item) else { continue };
            for (point, row) in contact.points.iter_mut().zip(rows) {
                [point.normal_force, point.friction_force, point.impulse, _] = row;
            }
            (contact.rolling_torque, contact.colour) = (rows[0][3], constraint.colour);
            // The gap that ends a touch is wider than the one that begins it, so that a rattle reports nothing.
            let near = if contact.touching { 2.0 * slop } else { 0.5 * slop };
            if contact.touching != (rows[1][3] < near || contact.impulse() > 0.0) {
                toggled.push(constraint.item);
            }
        }
    }
}
