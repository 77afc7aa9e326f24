//! Works out what is known at bake, exactly as the machine would. What would be a fault is left to the machine.

use std::sync::Arc;

use glam::Vec2;
use tickloft_shared::bytecode::{BitOp, Native};

use super::{Arguments, Choice, Expr, Function, Kind, LocalId};
use crate::syntax::tree::Operator;
use crate::types::{Const, Data, Known, Ty, Types};

/// How deep expressions and the functions that they call are followed.
const DEEPEST: usize = 128;
/// How many expressions are followed within calls, which can double with each function.
const MOST_STEPS_IN_CALLS: usize = 2_000;

/// What the locals are known to be.
pub type Locals<'a> = &'a dyn Fn(LocalId) -> Option<Known>;

pub struct Folder<'a> {
    types: &'a Types,
    functions: &'a [Function],
    depth: usize,
    calls: usize,
    /// How many expressions it has looked at, within calls and in all.
    steps_in_calls: usize,
    pub steps: usize,
}

impl<'a> Folder<'a> {
    pub fn new(types: &'a Types, functions: &'a [Function]) -> Self {
        Self { types, functions, depth: 0, calls: 0, steps_in_calls: 0, steps: 0 }
    }

    pub fn fold(&mut self, expr: &Expr, locals: Locals) -> Option<Known> {
        self.steps += 1;
        self.steps_in_calls += usize::from(self.calls > 0);
        if self.depth >= DEEPEST || self.steps_in_calls > MOST_STEPS_IN_CALLS {
            return None;
        }
        self.depth += 1;
        let known = self.by_kind(expr, locals);
        self.depth -= 1;
        known
    }

    fn by_kind(&mut self, expr: &Expr, locals: Locals) -> Option<Known> {
        let types = self.types;
        let mut fold = |expr: &Expr| self.fold(expr, locals);
        Some(match &expr.kind {
            Kind::Known(known) => known.clone(),
            Kind::Local(local) => locals(*local)?,
            Kind::Cast(inner) | Kind::InFile(_, inner) => fold(inner)?,
            Kind::Part(vector, part) => {
                Known::number(fold(vector)?.constant().word().as_vector()[*part].into())
            }
            Kind::Field(owner, field) => fold(owner)?.part(*field)?.clone(),
            Kind::Item(sides) => {
                let (all, index) = (fold(&sides[0])?, fold(&sides[1])?.as_number());
                let index = (index >= 0.0).then_some(index as usize)?;
                if types.data(sides[0].ty)?.has_length() { all.listed().get(index) } else { all.part(index) }?
                    .clone()
            }
            Kind::Length(all) => fold(all)?.part(0)?.clone(),
            Kind::Vector(parts) => {
                vector(Vec2::new(fold(&parts[0])?.as_number() as f32, fold(&parts[1])?.as_number() as f32))?
            }
            Kind::Compose(parts) => types.compose(expr.ty, self.in_place(parts, locals)?),
            Kind::Repeat(item) => Known::Repeat(Arc::new(fold(item)?), types.data(expr.ty)?.capacity()),
            Kind::Convert(from, _) => {
                let (all, data) = (fold(from)?, types.data(from.ty)?);
                let items: Vec<_> = match data {
                    Data::Array(_, len) => (0..len as usize).filter_map(|at| all.part(at).cloned()).collect(),
                    _ => all.listed().to_vec(),
                };
                (items.len() <= types.data(expr.ty)?.capacity() as usize)
                    .then(|| types.compose(expr.ty, items))?
            }
            Kind::Negate(inner) => Known::number(-fold(inner)?.as_number()),
            Kind::Not(inner) => Known::flag(fold(inner)?.as_number() == 0.0),
            Kind::Arithmetic(operator, sides) => {
                arithmetic(*operator, (sides[0].ty, &fold(&sides[0])?), (sides[1].ty, &fold(&sides[1])?))?
            }
            Kind::Compare(operator, sides) if !sides[0].ty.is_data() => {
                Known::flag(compare(*operator, &fold(&sides[0])?.constant(), &fold(&sides[1])?.constant()))
            }
            Kind::Logic(operator, sides) => match fold(&sides[0])? {
                first if (first.as_number() != 0.0) == (*operator == Operator::Or) => first,
                _ => fold(&sides[1])?,
            },
            Kind::Choose(choice) => self.chosen(choice, locals)?,
            Kind::Native(native, arguments) if is_exact(*native) => number(exact(
                *native,
                &Vec::from_iter(self.in_place(arguments, locals)?.iter().map(Known::as_number)),
            )?)?,
            Kind::Call(function, arguments) => {
                let result = self.functions[function.0].only_result()?;
                let arguments = self.in_place(arguments, locals)?;
                self.calls += 1;
                let known = self.fold(result, &|local| arguments.get(local.0).cloned());
                self.calls -= 1;
                known?
            }
            _ => return None,
        })
    }

    fn in_place(&mut self, arguments: &Arguments, locals: Locals) -> Option<Vec<Known>> {
        let known = arguments.iter().map(|(at, argument)| Some((*at, self.fold(argument, locals)?)));
        let mut known = known.collect::<Option<Vec<_>>>()?;
        known.sort_by_key(|(at, _)| *at);
        Some(known.into_iter().map(|(_, known)| known).collect())
    }

    fn chosen(&mut self, choice: &Choice<Expr>, locals: Locals) -> Option<Known> {
        let subject = match &choice.subject {
            Some(subject) if subject.ty.is_data() => return None,
            Some(subject) => self.fold(subject, locals)?,
            None => Known::flag(true),
        };
        for (cases, arm) in &choice.arms {
            for case in cases {
                if self.fold(case, locals)? == subject {
                    return self.fold(arm, locals);
                }
            }
        }
        self.fold(choice.otherwise.as_ref()?, locals)
    }
}

fn number(number: f64) -> Option<Known> {
    number.is_finite().then(|| Known::number(number))
}

fn vector(vector: Vec2) -> Option<Known> {
    vector.is_finite().then(|| Known::Word(Const::vector(vector)))
}

/// Only those whose result has the same bits on every machine.
fn is_exact(native: Native) -> bool {
    matches!(native, Native::Abs | Native::Floor | Native::Ceil | Native::Sqrt | Native::Min | Native::Max)
}

fn exact(native: Native, arguments: &[f64]) -> Option<f64> {
    Some(match (native, arguments) {
        (Native::Abs, [x]) => x.abs(),
        (Native::Floor, [x]) => x.floor(),
        (Native::Ceil, [x]) => x.ceil(),
        (Native::Sqrt, [x]) => x.sqrt(),
        (Native::Min, [a, b]) => a.min(*b),
        (Native::Max, [a, b]) => a.max(*b),
        _ => return None,
    })
}

pub fn bit_op(operator: Operator) -> Option<BitOp> {
    Some(match operator {
        Operator::BitAnd => BitOp::And,
        Operator::Join => BitOp::Or,
        Operator::BitXor => BitOp::Xor,
        Operator::ShiftLeft => BitOp::ShiftLeft,
        Operator::ShiftRight => BitOp::ShiftRight,
        _ => return None,
    })
}

fn arithmetic(operator: Operator, (left, a): (Ty, &Known), (right, b): (Ty, &Known)) -> Option<Known> {
    let (x, y) = (a.as_number(), b.as_number());
    if (left, right) == (Ty::Number, Ty::Number) {
        return number(match operator {
            Operator::Add => x + y,
            Operator::Subtract => x - y,
            Operator::Multiply => x * y,
            Operator::Divide => x / y,
            // A tiny rest rounds away, and the result must stay below the divisor.
            Operator::Remainder if x % y != 0.0 && (x % y < 0.0) != (y < 0.0) => {
                if x % y + y == y {
                    0.0
                } else {
                    x % y + y
                }
            }
            Operator::Remainder => x % y,
            _ => bit_op(operator)?.apply(x, y)?,
        });
    }
    let as_vector = |ty, known: &Known| match ty {
        Ty::Vector => known.constant().word().as_vector(),
        _ => Vec2::splat(known.as_number() as f32),
    };
    let (u, v) = (as_vector(left, a), as_vector(right, b));
    vector(match operator {
        Operator::Add => u + v,
        Operator::Subtract => u - v,
        Operator::Multiply => u * v,
        _ => u / v,
    })
}

pub fn compare(operator: Operator, a: &Const, b: &Const) -> bool {
    let (x, y) = (a.word().as_number(), b.word().as_number());
    match operator {
        Operator::Less => x < y,
        Operator::AtMost => x <= y,
        Operator::Greater => x > y,
        Operator::AtLeast => x >= y,
        _ => (a == b) == (operator == Operator::Equal),
    }
}
