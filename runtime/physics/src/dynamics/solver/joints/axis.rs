//! The spring, the motor and the limits on one degree of freedom of a joint: its travel or its angle.

use super::layout::AxisLayout;
use crate::dynamics::Limits;
use crate::dynamics::numbers::FAR;
use crate::dynamics::solver::lanes::Lanes;
use crate::dynamics::solver::softness::Softness;

#[derive(Clone, Copy, Default)]
pub struct Axis<L> {
    /// The spring's, the motor's, the lower limit's and the upper limit's, so far in a sub-step.
    pub impulses: [L; 4],
    spring: Softness<L>,
    motor_speed: L,
    max_motor_impulse: L,
    lower: L,
    upper: L,
}

impl<L: Lanes> Axis<L> {
    /// What is not used gives no impulse, whatever force it last had.
    #[inline(always)]
    pub fn new(lane: impl Fn(usize) -> (AxisLayout, [f32; 4]), h: f32) -> Self {
        let [bias_rate, mass_scale, impulse_scale, _] = L::gather(|at| {
            let spring = Softness::of(lane(at).0.spring, h);
            [spring.bias_rate, spring.mass_scale, spring.impulse_scale, 0.0]
        });
        let [motor_speed, max_motor_impulse, lower, upper] = L::gather(|at| {
            let AxisLayout { motor, limits, .. } = lane(at).0;
            let Limits { lower, upper } = limits.unwrap_or(Limits { lower: -FAR, upper: FAR });
            [motor.speed, h * motor.strength, lower, upper]
        });
        let impulses =
            L::gather(|at| if lane(at).0.is_used() { lane(at).1.map(|force| h * force) } else { [0.0; 4] });
        let spring = Softness { bias_rate, mass_scale, impulse_scale };
        Self { impulses, spring, motor_speed, max_motor_impulse, lower, upper }
    }

    #[inline(always)]
    pub fn net_impulse(&self) -> L {
        let [spring, motor, lower, upper] = self.impulses;
        spring + motor + lower - upper
    }

    /// Gives the impulse to apply along the axis. A unit of it changes `speed` by `response`. The spring is tuned to
    /// the response `of_spring`. A limit gives no more than `strength`.
    #[inline(always)]
    pub fn solve(
        &mut self,
        position: L,
        mut speed: L,
        [response, of_spring]: [L; 2],
        strength: L,
        stiffness: Softness<L>,
        inverse_h: f32,
    ) -> L {
        let mass = response.inverse_or_zero();
        let [spring, motor, lower, upper] = &mut self.impulses;

        // A spring is real, so it is not relaxed.
        let mut applied = self
            .spring
            .soften(of_spring.inverse_or_zero() * (speed + self.spring.bias_rate * position), *spring);
        *spring += applied;
        speed += response * applied;

        // The motor aims no farther than a limit, since a strong one would force its way past it.
        let allowed = |room: L| room * L::pick(room.is_positive(), L::splat(inverse_h), stiffness.bias_rate);
        let aim = self
            .motor_speed
            .at_most(allowed(self.upper - position))
            .at_least(-allowed(position - self.lower));
        let driven = (*motor + mass * (aim - speed)).within(self.max_motor_impulse);
        let change = driven - std::mem::replace(motor, driven);
        applied += change;
        speed += response * change;

        // Short of a limit, it may go just as far as that in this sub-step.
        let short = Softness { bias_rate: inverse_h, ..Softness::RIGID }.splat();
        let limit = |room: L, speed: L, so_far: &mut L| {
            let soft = Softness::pick(room.is_positive(), short, stiffness);
            let held =
                (*so_far + soft.soften(mass * (speed + soft.bias_rate * room), *so_far)).at_least(L::zero());
            let held = held.at_most(strength);
            held - std::mem::replace(so_far, held)
        };
        let change = limit(position - self.lower, speed, lower);
        speed += response * change;
        applied + change - limit(self.upper - position, -speed, upper)
    }
}
