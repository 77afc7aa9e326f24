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

/// A constraint along the normal at one point, or along the tangent.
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

    /// Adds to its impulse, and gives the angular impulses on A and B.
    #[inline(always)]
    fn add(&mut self, change: L) -> [L; 2] {
        self.impulse += change;
        [self.arm_a * change, self.arm_b * change]
    }
}

// What both passes use comes first.
#[repr(C)]
pub struct ContactBatch<L: Lanes> {
    ends: Ends<L>,
    normal: Vector<L>,
    normals: [Row<L>; 2],
    /// How much a unit impulse at one point changes the speed at the other.
    coupling: L,
    is_round: L::Mask,
    separations: [L; 2],
    first_separations: [L; 2],
    /// Two points that both bear lie on one tangent, so one row does for both.
    tangent: Row<L>,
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
        let [first, second, round, _] = L::gather(|lane| {
            let Contact { separations, round, .. } = *lanes[lane];
            [separations[0], separations[1], round.into(), 0.0]
        });
        let arms =
            [L::gather(|lane| lanes[lane].points[0].arms), L::gather(|lane| lanes[lane].points[1].arms)];
        let row = |arm_a, arm_b| Row {
            arm_a,
            arm_b,
            mass: ends.response(arm_a, arm_b).inverse_or_zero(),
            impulse: L::zero(),
        };
        let of_deeper = |arm: usize| L::pick(second.below(first), arms[1][arm], arms[0][arm]);
        let mut batch = Self {
            ends,
            normal: Vector::new(x, y),
            normals: [row(arms[0][0], arms[0][1]), row(arms[1][0], arms[1][1])],
            coupling: ends.coupling([arms[0][0], arms[0][1]], [arms[1][0], arms[1][1]]),
            is_round: round.is_positive(),
            separations: [first, second],
            first_separations: [first, second],
            tangent: row(of_deeper(2), of_deeper(3)),
            friction,
            totals: [L::zero(); 2],
            rolling_resistance,
            rolling_impulse: L::zero(),
        };

        let forces = L::gather(|lane| lanes[lane].forces);
        let mut support = ends.load(supports);
        batch.add_normal_impulses([h * forces[0], h * forces[1]], &mut support);
        batch.add_friction_impulse(h * forces[2], &mut support);
        batch.rolling_impulse = L::pick(rolling_resistance.is_positive(), h * forces[3], L::zero());
        ends.twist(&mut support, batch.rolling_impulse, batch.rolling_impulse);
        ends.store(support, supports);

        let [first, second] = batch.along_normal(&ends.load(velocities));
        let (fastest, threshold) =
            (-first.at_most(second), settings.bounce_speed.at_most(settings.impact_speed));
        if L::any(L::splat(threshold).below(fastest)) {
            L::scatter([-first, -second, fastest, fastest], |lane, [first, second, fastest, _]| {
                if fastest > threshold && constraints[lane].item != NONE {
                    hits.push(Hit::new(constraints[lane].item, lanes[lane].bodies, [first, second]));
                }
            });
        }
        batch
    }

    /// How fast, or how far, the bodies part at each point.
    #[inline(always)]
    fn along_normal(&self, motions: &[Motion<L>; 2]) -> [L; 2] {
        let linear = self.normal.dot(motions[1].linear - motions[0].linear);
        [self.normals[0].measure(linear, motions), self.normals[1].measure(linear, motions)]
    }

    #[inline(always)]
    fn add_normal_impulses(&mut self, changes: [L; 2], motions: &mut [Motion<L>; 2]) {
        let (first, second) = (self.normals[0].add(changes[0]), self.normals[1].add(changes[1]));
        self.ends.push(motions, self.normal * (changes[0] + changes[1]));
        self.ends.twist(motions, first[0] + second[0], first[1] + second[1]);
    }

    #[inline(always)]
    fn add_friction_impulse(&mut self, change: L, motions: &mut [Motion<L>; 2]) {
        let [on_a, on_b] = self.tangent.add(change);
        self.ends.push(motions, self.normal.perp() * change);
        self.ends.twist(motions, on_a, on_b);
    }

    /// Before the bodies move: stops them from closing more than their gap, and pushes them out of an overlap.
    #[inline(always)]
    pub fn solve(&mut self, velocities: &mut [f32x4], timing: &Timing, push_speed: f32) {
        let mut motions = self.ends.load(velocities);
        let [mass_a, mass_b] = self.ends.inverse_masses;
        let both_move = mass_a.at_most(mass_b).is_positive();
        let between =
            Softness::pick(self.is_round, timing.round_contact.splat::<L>(), timing.flat_contact.splat());
        let soft = Softness::pick(both_move, between, timing.ground_contact.splat());
        let speeds = self.along_normal(&motions);
        let (mut alone, mut masses) = ([L::zero(); 2], [L::zero(); 2]);
        for at in 0..2 {
            let (row, separation) = (&self.normals[at], self.separations[at]);
            let apart = separation.is_positive();
            let push = (soft.bias_rate * separation).at_least(L::splat(-push_speed));
            let bias = L::pick(apart, separation * L::splat(timing.inverse_h), push);
            let yielded = L::pick(apart, L::zero(), soft.impulse_scale);
            masses[at] = row.mass - yielded * row.mass;
            alone[at] = -(yielded * row.impulse) - masses[at] * (speeds[at] + bias);
        }
        let so_far = [self.normals[0].impulse, self.normals[1].impulse];
        self.add_normal_impulses(solve_pair(alone, masses, self.coupling, so_far), &mut motions);
        self.ends.store(motions, velocities);
    }

    /// After they have moved: takes back the speed that the push gave them, and applies friction.
    #[inline(always)]
    pub fn relax(&mut self, velocities: &mut [f32x4], travels: &[f32x4], timing: &Timing) {
        let parted = self.along_normal(&self.ends.load(travels));
        let mut motions = self.ends.load(velocities);
        let speeds = self.along_normal(&motions);
        let mut alone = [L::zero(); 2];
        for at in 0..2 {
            self.separations[at] = self.first_separations[at] + parted[at];
            let allowed = self.separations[at].at_least(L::zero()) * L::splat(timing.inverse_h);
            alone[at] = -self.normals[at].mass * (speeds[at] + allowed);
        }
        let [first, second] = self.normals;
        let changes =
            solve_pair(alone, [first.mass, second.mass], self.coupling, [first.impulse, second.impulse]);
        self.add_normal_impulses(changes, &mut motions);

        let (row, load) = (&self.tangent, self.normals[0].impulse + self.normals[1].impulse);
        let sliding = row.measure(self.normal.cross(motions[1].linear - motions[0].linear), &motions);
        let gripped = (row.impulse - row.mass * sliding).within(self.friction * load);
        self.add_friction_impulse(gripped - row.impulse, &mut motions);
        if L::any(self.rolling_resistance.is_positive()) {
            let mass = (self.ends.inverse_inertias[0] + self.ends.inverse_inertias[1]).inverse_or_zero();
            let rolling = motions[1].angular - motions[0].angular;
            let impulse = (self.rolling_impulse - mass * rolling).within(self.rolling_resistance * load);
            let change = impulse - std::mem::replace(&mut self.rolling_impulse, impulse);
            self.ends.twist(&mut motions, change, change);
        }
        self.ends.store(motions, velocities);
    }

    /// After each sub-step.
    #[inline(always)]
    pub fn add_to_totals(&mut self) {
        self.totals = [self.totals[0] + self.normals[0].impulse, self.totals[1] + self.normals[1].impulse];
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
        let [first, second] = &self.normals;
        let forces = [
            force(first.impulse),
            force(second.impulse),
            force(self.tangent.impulse),
            force(self.rolling_impulse),
        ];
        let gap = self.separations[0].at_most(self.separations[1]);
        let mut rows = [[0.0; 4]; 4];
        let rest = [self.totals[0].flushed(STRONGEST), self.totals[1].flushed(STRONGEST), gap, gap];
        L::scatter(rest, |lane, row| rows[lane] = row);
        L::scatter(forces, |lane, forces| {
            let (constraint, [first, second, gap, _]) = (&constraints[lane], rows[lane]);
            let Some(contact) = contacts.get_mut(constraint.item) else { return };
            (contact.forces, contact.impulses, contact.colour) = (forces, [first, second], constraint.colour);
            // The gap that ends a touch is wider than the one that begins it, so that a rattle reports nothing.
            let near = if contact.touching { 2.0 * slop } else { 0.5 * slop };
            if contact.touching != ((gap < near) | (first + second > 0.0)) {
                toggled.push(constraint.item);
            }
        });
    }
}

/// What to add to the impulses at a contact's two points, so that both hold at once and neither pulls. Solved one
/// after the other, the first would take too much, and tip a box that lands flat.
///
/// `alone` is what each would add if the other added nothing. With c = mass × coupling, the changes satisfy
/// x₁ = d₁ - c₁ x₂ and x₂ = d₂ - c₂ x₁, so x₂ = (d₂ - c₂ d₁) / (1 - c₁ c₂). Clamping that, and then solving for each
/// in turn, gives the exact answer whichever of the two let go.
#[inline(always)]
pub fn solve_pair<L: Lanes>(alone: [L; 2], masses: [L; 2], coupling: L, so_far: [L; 2]) -> [L; 2] {
    let shares = [masses[0] * coupling, masses[1] * coupling];
    // Points that nearly coincide are one constraint twice over, and then any split will do.
    let gain = L::splat(1.0) / (L::splat(1.0) - shares[0] * shares[1]).at_least(L::splat(1e-2));
    let guess = ((alone[1] - shares[1] * alone[0]) * gain).at_least(-so_far[1]);
    let first = (alone[0] - shares[0] * guess).at_least(-so_far[0]);
    [first, (alone[1] - shares[1] * first).at_least(-so_far[1])]
}
