//! Soft constraints: each acts as a damped spring whose frequency does not depend on the masses.

use std::f32::consts::TAU;

use super::lanes::Lanes;
use crate::Limit;
use crate::dynamics::Spring;

/// A spring of angular frequency ω and damping ratio ζ on an effective mass m, stepped implicitly over h, gives the
/// impulse λ = -h m (ω² (C + h v) + 2 ζ ω v), where C is the error and v is the speed after λ. With
/// a = h ω (2 ζ + h ω), what must be added to the impulse Λ so far is
///
/// ```text
/// -a / (1 + a) · m · (v + ω / (2 ζ + h ω) · C)  -  1 / (1 + a) · Λ
///  mass_scale              bias_rate               impulse_scale
/// ```
#[derive(Clone, Copy, Default)]
pub struct Softness<L> {
    pub bias_rate: L,
    pub mass_scale: L,
    pub impulse_scale: L,
}

impl Softness<f32> {
    /// Stops motion along the constraint, and leaves its error alone.
    pub const RIGID: Self = Self { bias_rate: 0.0, mass_scale: 1.0, impulse_scale: 0.0 };

    /// A spring with no frequency takes back its impulse and gives no more.
    #[inline]
    pub fn of(spring: Spring, h: f32) -> Self {
        let omega = TAU * spring.frequency;
        let drag = 2.0 * spring.damping + h * omega;
        let a = h * omega * drag;
        if a > 0.0 {
            Self { bias_rate: omega / drag, mass_scale: a / (1.0 + a), impulse_scale: 1.0 / (1.0 + a) }
        } else {
            Self { bias_rate: 0.0, mass_scale: 0.0, impulse_scale: 1.0 }
        }
    }

    #[inline(always)]
    pub fn splat<L: Lanes>(self) -> Softness<L> {
        let Self { bias_rate, mass_scale, impulse_scale } = self;
        Softness {
            bias_rate: L::splat(bias_rate),
            mass_scale: L::splat(mass_scale),
            impulse_scale: L::splat(impulse_scale),
        }
    }
}

impl<L: Lanes> Softness<L> {
    #[inline(always)]
    pub fn pick(mask: L::Mask, if_set: Self, otherwise: Self) -> Self {
        Self {
            bias_rate: L::pick(mask, if_set.bias_rate, otherwise.bias_rate),
            mass_scale: L::pick(mask, if_set.mass_scale, otherwise.mass_scale),
            impulse_scale: L::pick(mask, if_set.impulse_scale, otherwise.impulse_scale),
        }
    }

    /// What to add to `so_far`, given the impulse that would cancel the biased speed outright.
    #[inline(always)]
    pub fn soften(&self, cancelling: L, so_far: L) -> L {
        -(self.mass_scale * cancelling + self.impulse_scale * so_far)
    }
}

/// The period of the spring between two polygons, in sub-steps.
///
/// Two warm-started passes resist a quick squeeze like a spring of ω² = 2 / h². A pile settles only if it is softer
/// than that against a slow one, which takes a period of more than π √2 = 4.4. Close to that, deep piles ring for
/// long. At 8, a tower of twenty 32 px crates that are a pixel out of line buckles under a gravity of 980 px/s².
const FLAT_CONTACT_PERIOD: f32 = 5.3;

/// The lengths of a step and of its sub-steps, and how stiff constraints can be at those.
pub struct Timing {
    pub dt: f32,
    pub sub_steps: u32,
    pub h: f32,
    pub inverse_h: f32,
    pub flat_contact: Softness<f32>,
    /// Softer, since round things make no towers, and heaps of them settle sooner so.
    pub round_contact: Softness<f32>,
    /// Stiffer, so that a pile does not press a body through the ground.
    pub ground_contact: Softness<f32>,
    pub joint: Softness<f32>,
}

impl Timing {
    pub fn new(dt: f32, sub_steps: u32) -> Self {
        let h = dt / sub_steps as f32;
        // Short steps make constraints no stiffer, or slow motion would change how deep a pile sits.
        let rate = sub_steps as f32 / dt.at_least(1.0 / 60.0);
        let soft = |period: f32, damping| Softness::of(Spring { frequency: rate / period, damping }, h);
        Self {
            dt,
            sub_steps,
            h,
            inverse_h: 1.0 / h,
            flat_contact: soft(FLAT_CONTACT_PERIOD, 7.0),
            round_contact: soft(8.0, 10.0),
            ground_contact: soft(4.0, 7.0),
            joint: soft(4.0, 2.0),
        }
    }
}
