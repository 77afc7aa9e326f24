//! The awake bodies of one step, packed into rows of four numbers.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_4};

use glam::Vec2;
use wide::f32x4;

use super::Timing;
use super::colouring::Constraint;
use super::lanes::{Lanes, Vector};
use crate::dynamics::body::MAX_SPIN;
use crate::dynamics::numbers::{length_within, within};
use crate::dynamics::store::{Account, Fixed};
use crate::dynamics::{Body, BodyId, Settings};
use crate::{Limit, Rotation};

/// The first rows stand for whatever does not move. With only one, each batch that wrote it would hold up the next.
pub const STILL_ROWS: usize = 16;

/// A body as the step found it.
#[derive(Clone, Copy)]
pub struct Member {
    pub id: BodyId,
    pub centre: Vec2,
    pub rotation: Rotation,
    pub velocity: Vec2,
}

/// What changes a velocity in each sub-step, apart from constraints.
#[derive(Clone, Copy, Default)]
struct Drive {
    /// The share that damping leaves.
    kept: f32x4,
    gained: f32x4,
}

/// Each row is x, y, the angular part and a spare.
pub struct Bodies {
    members: Fixed<Member>,
    /// By slot: the body's row, or 0 if it is not awake.
    rows: Fixed<u32>,
    pub velocities: Fixed<f32x4>,
    /// Since the start of the step.
    pub travels: Fixed<f32x4>,
    /// The inverse mass and inertia, then the greatest speed and spin.
    pub masses: Fixed<f32x4>,
    drives: Fixed<Drive>,
    /// What the contacts' present impulses add to each velocity. See [`Self::track_contacts`].
    supports: Fixed<f32x4>,
    before_contacts: Fixed<f32x4>,
}

impl Bodies {
    pub fn new(account: &mut Account) -> Self {
        let len = account.capacity + STILL_ROWS;
        Self {
            members: account.list(),
            rows: account.list(),
            velocities: account.list_of(len),
            travels: account.list_of(len),
            masses: account.list_of(len),
            drives: account.list_of(len),
            supports: account.list_of(len),
            before_contacts: account.list_of(len),
        }
    }

    pub fn begin(&mut self) {
        while let Some(member) = self.members.pop() {
            self.rows[member.id.index()] = 0;
        }
        self.velocities.refill(STILL_ROWS, f32x4::ZERO);
        self.masses.refill(STILL_ROWS, f32x4::ZERO);
        self.drives.refill(STILL_ROWS, Drive::default());
    }

    #[inline]
    pub fn add(&mut self, id: BodyId, body: &Body, gravity: Vec2, timing: &Timing, settings: &Settings) {
        *self.rows.reach(id.0.index, 0) = self.velocities.len() as u32;
        self.members.push(Member {
            id,
            centre: body.centre,
            rotation: body.rotation,
            velocity: body.velocity,
        });
        self.velocities.push(f32x4::from_array([body.velocity.x, body.velocity.y, body.spin, 0.0]));
        let (mass, properties, h) = (&body.mass_data, &body.properties, timing.h);
        // Sweeps and contacts follow a body only through a small angle, but a wheel's angle matters to neither.
        let max_spin =
            if body.is_dynamic() && mass.sweep_radius > 0.0 { FRAC_PI_4 / timing.dt } else { MAX_SPIN };
        let limits = (body.max_speed(settings), max_spin.at_most(MAX_SPIN));
        self.masses.push(f32x4::from_array([mass.inverse_mass, mass.inverse_inertia, limits.0, limits.1]));
        self.drives.push(if body.is_dynamic() {
            let linear = properties.gravity_scale * gravity + mass.inverse_mass * body.force;
            let damping =
                f32x4::from_array([properties.damping, properties.damping, properties.spin_damping, 0.0]);
            // dv/dt = -c v, stepped implicitly, so that no damping is too great.
            let kept = f32x4::ONE / (f32x4::ONE + h * damping);
            Drive {
                kept,
                gained: h * f32x4::from_array([linear.x, linear.y, mass.inverse_inertia * body.torque, 0.0]),
            }
        } else {
            Drive { kept: f32x4::ONE, gained: f32x4::ZERO }
        });
    }

    /// After the last [`Self::add`].
    pub fn seal(&mut self) {
        for rows in [&mut self.travels, &mut self.supports, &mut self.before_contacts] {
            rows.refill(self.velocities.len(), f32x4::ZERO);
        }
    }

    pub fn members(&self) -> &[Member] {
        &self.members
    }

    #[inline]
    pub fn row(&self, body: u32) -> u32 {
        self.rows.get(body as usize).copied().unwrap_or(0)
    }

    pub fn member(&self, body: u32) -> Option<&Member> {
        self.members.get((self.row(body) as usize).checked_sub(STILL_ROWS)?)
    }

    #[inline]
    pub fn is_dynamic(&self, row: u32) -> bool {
        self.masses[row as usize].as_array()[0] > 0.0
    }

    pub fn is_accelerated(&self, row: u32) -> bool {
        self.drives[row as usize].gained.to_array() != [0.0; 4]
    }

    /// The velocity and the travel of one of [`Self::members`].
    #[inline]
    pub fn result(&self, member: usize) -> ((Vec2, f32), (Vec2, f32)) {
        let row = member + STILL_ROWS;
        let split = |row: f32x4| (Vec2::from_slice(row.as_array()), row.as_array()[2]);
        (split(limited(self.velocities[row], self.masses[row])), split(self.travels[row]))
    }

    /// The velocities, the masses, and the supports to which contacts add their first impulses.
    pub fn for_contacts(&mut self) -> (&[f32x4], &[f32x4], &mut [f32x4]) {
        (&self.velocities, &self.masses, &mut self.supports)
    }

    /// Applies gravity, forces and damping, and warm-starts the contacts.
    pub fn integrate_velocities(&mut self) {
        for ((velocity, drive), support) in self.velocities.iter_mut().zip(&*self.drives).zip(&*self.supports)
        {
            *velocity = *velocity * drive.kept + drive.gained + *support;
        }
    }

    pub fn integrate_positions(&mut self, h: f32) {
        for ((velocity, travel), masses) in
            self.velocities.iter_mut().zip(&mut *self.travels).zip(&*self.masses)
        {
            *velocity = limited(*velocity, *masses);
            *travel += h * *velocity;
        }
    }

    /// Runs a pass over the contacts, and adds what it does to each body's support.
    ///
    /// A warm start applies every contact's impulse so far once more. A contact's normal and arms are fixed through
    /// the step, so that changes each velocity by just what all earlier passes did. Keeping this sum for each body
    /// saves a pass over the contacts in every sub-step.
    pub fn track_contacts(&mut self, pass: impl FnOnce(&mut [f32x4], &[f32x4])) {
        self.before_contacts.copy_from_slice(&self.velocities);
        pass(&mut self.velocities, &self.travels);
        for ((support, after), before) in
            self.supports.iter_mut().zip(&*self.velocities).zip(&*self.before_contacts)
        {
            *support += *after - *before;
        }
    }
}

/// A velocity within its body's limits. Whatever has overflowed in a constraint ends here.
#[inline]
fn limited(velocity: f32x4, masses: f32x4) -> f32x4 {
    let [_, _, max_speed, max_spin] = masses.to_array();
    let surely = f32x4::from_array([FRAC_1_SQRT_2 * max_speed, FRAC_1_SQRT_2 * max_speed, max_spin, 0.0]);
    if velocity.abs().simd_le(surely).all() {
        return velocity;
    }
    let [x, y, spin, _] = velocity.to_array();
    let linear = length_within(Vec2::new(x, y), max_speed);
    f32x4::from_array([linear.x, linear.y, within(spin, -max_spin, max_spin), 0.0])
}

/// The rotation by an angle that a step turned a body through.
#[inline]
pub fn rotation_by(angle: f32) -> Rotation {
    if angle.abs() > 1.0 {
        return Rotation::from_angle(angle);
    }
    let Vector { x: cos, y: sin } = Vector::at_angle(angle);
    Rotation { cos, sin }
}

/// The velocity or the travel of one body in each lane.
#[derive(Clone, Copy)]
pub struct Motion<L> {
    pub linear: Vector<L>,
    pub angular: L,
}

/// The two bodies of each constraint in a batch.
#[derive(Clone, Copy)]
pub struct Ends<L: Lanes> {
    rows: [L::Indices; 2],
    pub inverse_masses: [L; 2],
    pub inverse_inertias: [L; 2],
}

impl<L: Lanes> Ends<L> {
    #[inline(always)]
    pub fn new(constraints: &[Constraint], masses: &[f32x4]) -> Self {
        let rows =
            [L::indices(|lane| constraints[lane].ends[0]), L::indices(|lane| constraints[lane].ends[1])];
        let [mass_a, inertia_a, ..] = L::gather(|lane| masses[rows[0][lane] as usize].to_array());
        let [mass_b, inertia_b, ..] = L::gather(|lane| masses[rows[1][lane] as usize].to_array());
        Self { rows, inverse_masses: [mass_a, mass_b], inverse_inertias: [inertia_a, inertia_b] }
    }

    #[inline(always)]
    pub fn load(&self, from: &[f32x4]) -> [Motion<L>; 2] {
        let a = L::gather(|lane| from[self.rows[0][lane] as usize].to_array());
        let b = L::gather(|lane| from[self.rows[1][lane] as usize].to_array());
        [
            Motion { linear: Vector::new(a[0], a[1]), angular: a[2] },
            Motion { linear: Vector::new(b[0], b[1]), angular: b[2] },
        ]
    }

    /// Several lanes may share a body that is not dynamic. They all write back what they read.
    #[inline(always)]
    pub fn store(&self, [a, b]: [Motion<L>; 2], to: &mut [f32x4]) {
        let columns = |motion: Motion<L>| [motion.linear.x, motion.linear.y, motion.angular, L::zero()];
        L::scatter(columns(a), |lane, row| to[self.rows[0][lane] as usize] = f32x4::from_array(row));
        L::scatter(columns(b), |lane, row| to[self.rows[1][lane] as usize] = f32x4::from_array(row));
    }

    /// Applies an impulse to B, and its opposite to A.
    #[inline(always)]
    pub fn push(&self, [a, b]: &mut [Motion<L>; 2], impulse: Vector<L>) {
        a.linear = a.linear - impulse * self.inverse_masses[0];
        b.linear = b.linear + impulse * self.inverse_masses[1];
    }

    /// Applies an angular impulse to B, and the opposite of another to A.
    #[inline(always)]
    pub fn twist(&self, [a, b]: &mut [Motion<L>; 2], on_a: L, on_b: L) {
        a.angular -= self.inverse_inertias[0] * on_a;
        b.angular += self.inverse_inertias[1] * on_b;
    }

    /// How much a unit impulse changes the speed along a direction, given each arm's cross product with it.
    #[inline(always)]
    pub fn response(&self, arm_a: L, arm_b: L) -> L {
        self.coupling([arm_a, arm_b], [arm_a, arm_b])
    }

    /// Likewise, for an impulse at one point and the speed at another.
    #[inline(always)]
    pub fn coupling(&self, first: [L; 2], second: [L; 2]) -> L {
        let ([mass_a, mass_b], [inertia_a, inertia_b]) = (self.inverse_masses, self.inverse_inertias);
        mass_a + mass_b + inertia_a * first[0] * second[0] + inertia_b * first[1] * second[1]
    }
}
