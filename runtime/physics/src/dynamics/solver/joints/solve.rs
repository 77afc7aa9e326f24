//! One pass over a batch of joints. What must hold comes last, so that it wins over motors and springs.

use wide::f32x4;

use super::JointBatch;
use crate::dynamics::solver::bodies::Motion;
use crate::dynamics::solver::lanes::{Lanes, Vector};
use crate::dynamics::solver::softness::Softness;

impl<L: Lanes> JointBatch<L> {
    /// The direction in which a line joint is rigid: along a tether, and across a track.
    #[inline(always)]
    fn locked_direction(&self) -> Vector<L> {
        Vector::pick(self.is_tether, self.direction, self.direction.perp())
    }

    /// On B so far in this sub-step, at its anchor and about it.
    #[inline(always)]
    pub(super) fn net_impulses(&self) -> (Vector<L>, L) {
        let (mut linear, mut angular) = (self.hold_impulse, L::zero());
        if self.parts.line {
            linear = self.locked_direction() * linear.x + self.direction * self.linear.net_impulse();
        }
        if self.parts.angle_lock {
            angular += self.angle_impulse;
        }
        if self.parts.angular {
            angular += self.angular.net_impulse();
        }
        (linear, angular)
    }

    #[inline(always)]
    fn apply(&self, motions: &mut [Motion<L>; 2], linear: Vector<L>, angular: L) {
        let [arm_a, arm_b] = self.now.arms;
        self.ends.push(motions, linear);
        self.ends.twist(motions, arm_a.cross(linear) + angular, arm_b.cross(linear) + angular);
    }

    /// The velocity of B's anchor against A.
    #[inline(always)]
    fn slip(&self, [a, b]: &[Motion<L>; 2]) -> Vector<L> {
        let [arm_a, arm_b] = self.now.arms;
        (b.linear - a.linear) + (arm_b * b.angular - arm_a * a.angular).perp()
    }

    #[inline(always)]
    pub fn warm_start(&self, velocities: &mut [f32x4]) {
        let (mut motions, (linear, angular)) = (self.ends.load(velocities), self.net_impulses());
        self.apply(&mut motions, linear, angular);
        self.ends.store(motions, velocities);
    }

    #[inline(always)]
    pub fn solve(&mut self, velocities: &mut [f32x4], stiffness: Softness<f32>, inverse_h: f32) {
        let (mut motions, stiffness) = (self.ends.load(velocities), stiffness.splat());
        if self.parts.angular && self.parts.line {
            self.turn(&mut motions, L::zero(), L::zero(), stiffness, inverse_h);
        }
        if self.parts.linear {
            let ([arm_a, arm_b], direction) = (self.now.arms, self.direction);
            let response = self.ends.response(arm_a.cross(direction), arm_b.cross(direction));
            let (travel, speed) =
                (self.now.gap.dot(direction) - self.length, self.slip(&motions).dot(direction));
            let strength = if self.parts.yields { self.strengths[0] } else { L::splat(f32::MAX) };
            let impulse = self.linear.solve(travel, speed, [response; 2], strength, stiffness, inverse_h);
            self.apply(&mut motions, direction * impulse, L::zero());
        }
        let (mut hold, mut angular) = if self.parts.line {
            self.hold_line(&motions, stiffness)
        } else {
            self.hold_pin(&mut motions, stiffness, inverse_h)
        };
        if self.parts.yields {
            (hold, angular) = self.within_strength(hold, angular);
        }
        self.hold_impulse = self.hold_impulse + hold;
        if self.parts.angle_lock {
            self.angle_impulse += angular;
        }
        let linear = if self.parts.line { self.locked_direction() * hold.x } else { hold };
        self.apply(&mut motions, linear, angular);
        self.ends.store(motions, velocities);
    }

    /// Applies the spring, the motor and the limits of the angle, and gives their impulse. What is solved next will add
    /// `carried` to the spin, and take `coupled` from its response.
    #[inline(always)]
    fn turn(
        &mut self,
        motions: &mut [Motion<L>; 2],
        coupled: L,
        carried: L,
        stiffness: Softness<L>,
        inverse_h: f32,
    ) -> L {
        let free = self.ends.inverse_inertias[0] + self.ends.inverse_inertias[1];
        let response = (free - coupled).at_least(L::splat(1e-5) * free);
        let strength = if self.parts.yields { self.strengths[1] } else { L::splat(f32::MAX) };
        let spin = motions[1].angular - motions[0].angular + carried;
        let impulse =
            self.angular.solve(self.now.angle, spin, [response, free], strength, stiffness, inverse_h);
        self.ends.twist(motions, impulse, impulse);
        impulse
    }

    /// Limits what is to be added to the impulses of the locks. They balance each other, so they give way together.
    #[inline(always)]
    fn within_strength(&self, hold: Vector<L>, angular: L) -> (Vector<L>, L) {
        let (linear, twist, one) = (self.hold_impulse + hold, self.angle_impulse + angular, L::splat(1.0));
        let share = |size: L, most: L| L::pick(most.below(size), most / size, one);
        let share = share(linear.dot(linear).root(), self.strengths[0])
            .at_most(share(twist.magnitude(), self.strengths[1]));
        let gives = share.below(one);
        (
            Vector::pick(gives, linear * share - self.hold_impulse, hold),
            L::pick(gives, twist * share - self.angle_impulse, angular),
        )
    }

    /// What to add to the impulses of the locks.
    ///
    /// An impulse P at the anchors changes their slip by K P. With m the sum of the inverse masses, and i and r each
    /// body's inverse inertia and arm, K = m I + Σ i (r⊥ r⊥ᵀ).
    #[inline(always)]
    fn hold_pin(
        &mut self,
        motions: &mut [Motion<L>; 2],
        stiffness: Softness<L>,
        inverse_h: f32,
    ) -> (Vector<L>, L) {
        let ([a, b], [inertia_a, inertia_b]) = (self.now.arms, self.ends.inverse_inertias);
        let mass = self.ends.inverse_masses[0] + self.ends.inverse_masses[1];
        let (lever_a, lever_b) = (a * inertia_a, b * inertia_b);
        let (xx, yy) = (lever_a.y * a.y + lever_b.y * b.y, lever_a.x * a.x + lever_b.x * b.x);
        let xy = lever_a.x * a.y + lever_b.x * b.y;
        // The determinant as a sum of terms that are not negative, so that long arms cancel nothing.
        let scale = (mass * (mass + xx + yy) + lever_a.cross(b) * a.cross(lever_b)).inverse_or_zero();
        let (xx, yy, xy) = ((mass + xx) * scale, (mass + yy) * scale, xy * scale);
        let inverse = |v: Vector<L>| Vector::new(yy * v.x + xy * v.y, xy * v.x + xx * v.y);

        let mut soft = stiffness;
        if self.parts.drag {
            soft = Softness::pick(self.drag.mass_scale.is_positive(), self.drag, stiffness);
        }
        let error = self.slip(motions) + self.now.gap * soft.bias_rate;
        let (mut cancelling, mut angular) = (inverse(error), L::zero());
        let coupling = (lever_a + lever_b).perp();
        if self.parts.angle_lock {
            let shift = inverse(coupling);
            let (twist, change) = self.lock_angle(motions, stiffness, shift.dot(coupling), shift.dot(error));
            (cancelling, angular) = (cancelling - shift * twist, change);
        }
        let before = self.hold_impulse;
        let mut hold = Vector::new(soft.soften(cancelling.x, before.x), soft.soften(cancelling.y, before.y));
        // The angle is solved together with the pin, as in `lock_angle`, so it has the inertia about the pin. One at a
        // time, a weight on a long arm would bounce off its limit.
        if self.parts.angular {
            let shift = inverse(coupling) * soft.mass_scale;
            hold = hold
                - shift * self.turn(motions, shift.dot(coupling), coupling.dot(hold), stiffness, inverse_h);
        }
        (hold, angular)
    }

    #[inline(always)]
    fn hold_line(&self, motions: &[Motion<L>; 2], stiffness: Softness<L>) -> (Vector<L>, L) {
        let direction = self.locked_direction();
        let (arm_a, arm_b) = (self.now.arms[0].cross(direction), self.now.arms[1].cross(direction));
        let mass = L::pick(self.locks_line, self.ends.response(arm_a, arm_b).inverse_or_zero(), L::zero());
        let error = self.slip(motions).dot(direction)
            + stiffness.bias_rate * (self.now.gap.dot(direction) - self.length);
        let (mut cancelling, mut angular) = (mass * error, L::zero());
        if self.parts.angle_lock {
            let coupling = self.ends.inverse_inertias[0] * arm_a + self.ends.inverse_inertias[1] * arm_b;
            let shift = mass * coupling;
            let (twist, change) = self.lock_angle(motions, stiffness, shift * coupling, shift * error);
            (cancelling, angular) = (cancelling - shift * twist, change);
        }
        (Vector::new(stiffness.soften(cancelling, self.hold_impulse.x), L::zero()), angular)
    }

    /// Solves the angle together with the anchors, which one at a time would make a long beam sag.
    ///
    /// With u the coupling between them and k the sum of the inverse inertias, the system is K P + u T = e and
    /// u · P + k T = f. So T = (f - u · K⁻¹ e) / (k - u · K⁻¹ u), and P = K⁻¹ e - K⁻¹ u T. The caller gives the two
    /// dot products, and gets T and the angular impulse to apply.
    #[inline(always)]
    fn lock_angle(&self, [a, b]: &[Motion<L>; 2], stiffness: Softness<L>, coupled: L, carried: L) -> (L, L) {
        let response = self.ends.inverse_inertias[0] + self.ends.inverse_inertias[1];
        // With very long arms the difference is lost to rounding.
        let mass = (response - coupled).at_least(L::splat(1e-5) * response).inverse_or_zero();
        let error = b.angular - a.angular + stiffness.bias_rate * self.now.angle;
        let twist = L::pick(self.locks_angle, mass * (error - carried), L::zero());
        (twist, stiffness.soften(twist, self.angle_impulse))
    }
}
