//! The functions that need no world: the commonest maths, and luck.

use tickloft_shared::bytecode::{Native, Word};

use super::Arguments;
use crate::core::math::{Angle, MinMax, ease};
use crate::scene::state::RunState;
use crate::script::fault::Fault;
use crate::script::registers::{finite, finite_vector};

/// `None` for a function that is not one of these.
#[inline]
pub(super) fn call(run: &mut RunState, native: Native, mut a: Arguments) -> Option<Result<Word, Fault>> {
    let number = match native {
        Native::Abs => a.number().abs(),
        Native::Sign => {
            let x = a.number();
            f64::from(i8::from(x > 0.0) - i8::from(x < 0.0))
        }
        Native::Floor => a.number().floor(),
        Native::Ceil => a.number().ceil(),
        Native::Round => a.number().round(),
        Native::Min => a.number().at_most(a.number()),
        Native::Max => a.number().at_least(a.number()),
        Native::Clamp => a.number().at_least(a.number()).at_most(a.number()),
        Native::Lerp => {
            let (from, to, t) = (a.number(), a.number(), a.number());
            from + (to - from) * t
        }
        Native::Approach => {
            let (from, to, step) = (a.number(), a.number(), a.number().at_least(0.0));
            if from < to { (from + step).at_most(to) } else { (from - step).at_least(to) }
        }
        Native::Sqrt => a.number().sqrt(),
        Native::Pow => libm::pow(a.number(), a.number()),
        Native::Sin => a.angle().direction().y.into(),
        Native::Cos => a.angle().direction().x.into(),
        Native::Eased => ease(a.ease(), a.single()).into(),
        Native::Length => a.vector().length().into(),
        Native::Distance => a.vector().distance(a.vector()).into(),
        Native::Dot => a.vector().dot(a.vector()).into(),
        Native::AngleOf => Angle::of(a.vector()).to_degrees().into(),
        Native::TurnTowards => a.angle().towards(a.angle(), a.single()).to_degrees().into(),
        Native::Random => {
            let (low, high) = (a.number(), a.number());
            low + (high - low) * f64::from(run.stream(a.number() as usize).unit())
        }
        Native::RandomWhole => {
            let (low, high) = (a.number().ceil(), a.number().floor());
            low + ((high - low + 1.0).at_least(1.0) * run.stream(a.number() as usize).fine_unit()).floor()
        }
        Native::Chance => {
            let of = a.number();
            f64::from(run.stream(a.number() as usize).fine_unit() < of)
        }
        Native::Mix => return Some(Ok(Word::color(a.color().mix(a.color(), a.single()).0))),
        Native::Normalize => return Some(finite_vector(a.vector().normalize_or_zero())),
        Native::Direction => return Some(finite_vector(a.angle().direction())),
        Native::Rotate => {
            let vector = a.vector();
            return Some(finite_vector(a.angle().rotate(vector)));
        }
        _ => return None,
    };
    Some(finite(number))
}
