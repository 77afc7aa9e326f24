//! The rarer maths, kept out of line so that the commonest stays small. All of it is `libm`'s or plain arithmetic, so
//! it gives the same bits on every processor.

use glam::Vec2;
use tickloft_shared::bytecode::{Native, Word};

use super::Arguments;
use crate::core::math::{MinMax, noise};
use crate::script::fault::Fault;
use crate::script::registers::{finite, finite_vector};

/// `None` for a function that is not one of these.
#[inline(never)]
pub(super) fn call(native: Native, mut a: Arguments) -> Option<Result<Word, Fault>> {
    let number = match native {
        Native::Tan => tan(a.number()),
        Native::Asin => degrees(libm::asin(a.number())),
        Native::Acos => degrees(libm::acos(a.number())),
        Native::Atan => degrees(libm::atan(a.number())),
        Native::Atan2 => degrees(libm::atan2(a.number(), a.number())),
        Native::Exp => libm::exp(a.number()),
        Native::Ln => libm::log(a.number()),
        Native::Log2 => libm::log2(a.number()),
        Native::Log10 => libm::log10(a.number()),
        Native::Trunc => a.number().trunc(),
        Native::Fract => {
            let x = a.number();
            // A tiny negative number would round to 1.
            (x - x.floor()).at_most(1f64.next_down())
        }
        Native::Snap => snap(a.number(), a.number()),
        Native::Smoothstep => {
            let (low, high, x) = (a.number(), a.number(), a.number());
            let t = if low == high {
                f64::from(x >= low)
            } else {
                share(low, high, x).at_least(0.0).at_most(1.0)
            };
            t * t * (3.0 - 2.0 * t)
        }
        Native::InverseLerp => share(a.number(), a.number(), a.number()),
        Native::Remap => {
            let x = a.number();
            let (t, low, high) = (share(a.number(), a.number(), x), a.number(), a.number());
            low + (high - low) * t
        }
        Native::AngleBetween => {
            let from = a.number();
            libm::remainder(a.number() - from, 360.0)
        }
        Native::Cross => a.vector().perp_dot(a.vector()).into(),
        Native::Noise => {
            let point = [a.number(), a.number(), a.number()];
            noise(point, (a.number() + 0.0).to_bits(), a.number() as u32)
        }
        _ => return vector(native, a).map(finite_vector),
    };
    Some(finite(number))
}

fn vector(native: Native, mut a: Arguments) -> Option<Vec2> {
    let each = |a: Vec2, b: Vec2, choose: fn(f32, f32) -> f32| Vec2::new(choose(a.x, b.x), choose(a.y, b.y));
    Some(match native {
        Native::Reflect => {
            let (v, normal) = (a.vector(), a.vector().normalize_or_zero());
            v - normal * (2.0 * v.dot(normal))
        }
        Native::LimitLength => a.vector().clamp_length_max(a.single()),
        Native::AbsVector => a.vector().abs(),
        Native::FloorVector => a.vector().floor(),
        Native::CeilVector => a.vector().ceil(),
        Native::RoundVector => a.vector().round(),
        Native::MinVector => each(a.vector(), a.vector(), MinMax::at_most),
        Native::MaxVector => each(a.vector(), a.vector(), MinMax::at_least),
        Native::ClampVector => {
            each(each(a.vector(), a.vector(), MinMax::at_least), a.vector(), MinMax::at_most)
        }
        Native::LerpVector => a.vector().lerp(a.vector(), a.single()),
        Native::ApproachVector => a.vector().move_towards(a.vector(), a.single().at_least(0.0)),
        Native::SnapVector => {
            let (v, step) = (a.vector(), a.number());
            v.map(|part| snap(part.into(), step) as f32)
        }
        _ => return None,
    })
}

/// Radians cannot hold a round angle such as 30°, so what is within rounding of a whole degree is that degree.
fn degrees(radians: f64) -> f64 {
    let degrees = radians.to_degrees();
    if (degrees - degrees.round()).abs() <= degrees.abs() * 4.0 * f64::EPSILON {
        degrees.round()
    } else {
        degrees
    }
}

/// Exact at multiples of 45°. At a right angle it is not finite, which is a fault.
fn tan(degrees: f64) -> f64 {
    let angle = libm::remainder(degrees, 180.0);
    match angle.abs() {
        45.0 => angle.signum(),
        90.0 => f64::INFINITY,
        _ => libm::tan(angle.to_radians()),
    }
}

/// A step of 0 leaves it as it is.
fn snap(x: f64, step: f64) -> f64 {
    if step == 0.0 { x } else { (x / step).round() * step }
}

/// How far `x` is on the way from `from` to `to`, or 0 if those are the same.
fn share(from: f64, to: f64, x: f64) -> f64 {
    if from == to { 0.0 } else { (x - from) / (to - from) }
}
