//! Arithmetic, bits, comparisons, and `and` and `or`.

use tickloft_shared::ids::RefKind;

use super::Checker;
use super::names::is_untyped;
use crate::flaw::Flaw;
use crate::syntax::tree::{self, Is, Operator};
use crate::typed::fold::bit_op;
use crate::typed::{Expr, Kind};
use crate::types::{Const, Data, Ty};

/// The type of the result, if the operator works on the two.
fn result_type(operator: Operator, left: Ty, right: Ty) -> Option<Ty> {
    use {Operator::*, Ty::*};
    match (operator, left, right) {
        (_, Number, Number) => Some(Number),
        (Add | Subtract | Multiply, Vector, Vector)
        | (Multiply | Divide, Vector, Number)
        | (Multiply, Number, Vector) => Some(Vector),
        _ => None,
    }
}

impl Checker<'_> {
    pub(super) fn negate(&mut self, inner: &tree::Expr) -> Expr {
        let value = self.value(inner, None);
        match value.ty {
            Ty::Number => value.wrapped(inner.span, Kind::Negate),
            Ty::Vector => self.arithmetic(Operator::Multiply, [value, Expr::number(-1.0, inner.span)]),
            _ => self.mismatch("a number or a vector", &value, None),
        }
    }

    pub(super) fn invert(&mut self, inner: &tree::Expr) -> Expr {
        match self.value(inner, None) {
            value @ Expr { ty: Ty::Number, .. } => {
                self.arithmetic(Operator::BitXor, [value, Expr::number(-1.0, inner.span)])
            }
            other => self.mismatch("a number", &other, (other.ty == Ty::Bool).then_some("write `not`")),
        }
    }

    pub(super) fn binary(&mut self, operator: Operator, sides: &[tree::Expr; 2], want: Option<Ty>) -> Expr {
        match operator {
            Operator::And | Operator::Or => {
                let sides = sides.each_ref().map(|side| self.typed(side, Ty::Bool));
                Expr::of_two(sides, Ty::Bool, |sides| Kind::Logic(operator, sides))
            }
            _ if operator.is_test() => self.comparison(operator, sides),
            Operator::Join => self.join(sides, want),
            Operator::Add => self.sum(sides, want),
            _ => {
                if operator == Operator::BitXor && matches!(self.written(sides[1].span), "2" | "0.5") {
                    let flaw = Flaw::new(
                        sides[0].span.to(sides[1].span),
                        "`^` is the exclusive or of bits, and no power",
                    );
                    self.warn(flaw.help("write `pow(x, 2)`, or if bits are meant `x ^ 0b10`"));
                }
                let sides = sides.each_ref().map(|side| self.value(side, None));
                self.arithmetic(operator, sides)
            }
        }
    }

    /// `+` also joins texts, where one of them or the result is a built text.
    fn sum(&mut self, sides: &[tree::Expr; 2], want: Option<Ty>) -> Expr {
        let want = want.filter(|&want| self.types.text_capacity(want).is_some());
        let mut checked = sides.each_ref().map(|side| match side.kind {
            Is::Text(_) => None,
            Is::Binary(..) => Some(self.value(side, want)),
            _ => Some(self.value(side, None)),
        });
        let joins = checked.iter().any(|side| match side {
            Some(side) => {
                self.types.text_capacity(side.ty).is_some() || (want.is_some() && side.ty == Ty::TEXT)
            }
            None => want.is_some(),
        });
        if joins {
            let pieces =
                sides.iter().zip(checked).flat_map(|(side, checked)| self.pieces_of(side, checked)).collect();
            return self.built_text(pieces, want, sides[0].span.to(sides[1].span));
        }
        let sides = [0, 1].map(|at| checked[at].take().unwrap_or_else(|| self.value(&sides[at], None)));
        self.arithmetic(Operator::Add, sides)
    }

    /// `|` joins tags or layers, which are known at bake, or else bits.
    fn join(&mut self, sides: &[tree::Expr; 2], want: Option<Ty>) -> Expr {
        let wanted = Ty::Set(if let Some(Ty::Set(kind)) = want { kind } else { RefKind::Tag });
        let first = self.value(&sides[0], Some(wanted));
        let Ty::Set(kind) = first.ty else {
            let second = self.value(&sides[1], (first.ty == Ty::Wrong).then_some(Ty::Wrong));
            return self.arithmetic(Operator::Join, [first, second]);
        };
        let (ty, second) = (first.ty, self.typed(&sides[1], first.ty));
        let names = [first, second]
            .into_iter()
            .filter_map(|set| self.at_bake(&set))
            .flat_map(|set| set.constant().names());
        Expr::constant(Const::set(kind, names.map(|(_, name)| name)), ty, sides[0].span)
    }

    /// Gives the type of the result.
    pub(super) fn operation(&mut self, operator: Operator, left: &Expr, right: &Expr) -> Ty {
        let is_division = matches!(operator, Operator::Divide | Operator::Remainder);
        if is_division && self.written(right.span).parse() == Ok(0.0) {
            return self.report(Flaw::new(right.span, "this divides by zero")).ty;
        } else if let Some(ty) = result_type(operator, left.ty, right.ty) {
            return ty;
        }
        let help = match (left.ty, right.ty) {
            (Ty::Wrong, _) | (_, Ty::Wrong) => return Ty::Wrong,
            (Ty::Bool, _) | (_, Ty::Bool) if operator == Operator::BitAnd => Some("write `and`"),
            (Ty::Bool, _) | (_, Ty::Bool) if operator == Operator::Join => Some("write `or`"),
            (Ty::Bool, Ty::Bool) if operator == Operator::BitXor => Some("write `!=`"),
            _ if bit_op(operator).is_some() => None,
            (Ty::TEXT, _) | (_, Ty::TEXT) => Some(
                "put values in braces, as in `\"Score {score}\"`, and keep what is built in a `text<16>`",
            ),
            (Ty::Vector, Ty::Number) | (Ty::Number, Ty::Vector) => {
                Some("use a vector `(x, y)`, or its `.x` or `.y`")
            }
            (Ty::Entity, _) | (_, Ty::Entity) => Some("write `.position` after the entity"),
            (list, _) if matches!(self.types.data(list), Some(Data::List(..))) => {
                Some("add an item with `.push(item)`, and a list with `.append(list)`")
            }
            (array, Ty::Number) if matches!(self.types.data(array), Some(Data::Array(..))) => {
                Some("choose an item, as in `[0]`; `[0; 8]` repeats one")
            }
            (Ty::Bool | Ty::Enum(_) | Ty::Row(_), _) | (_, Ty::Bool | Ty::Enum(_) | Ty::Row(_)) => {
                Some("turn it into a number with `number(…)`")
            }
            _ => None,
        };
        let [a, b] = [left, right].map(|side| self.types.a(side.ty));
        let flaw = Flaw::new(
            left.span.to(right.span),
            format!("`{}` does not work on {a} and {b}", operator.sign()),
        );
        self.report(flaw.maybe_help(help.map(str::to_owned))).ty
    }

    fn arithmetic(&mut self, operator: Operator, sides: [Expr; 2]) -> Expr {
        let ty = self.operation(operator, &sides[0], &sides[1]);
        Expr::of_two(sides, ty, |sides| Kind::Arithmetic(operator, sides))
    }

    fn comparison(&mut self, operator: Operator, [left, right]: &[tree::Expr; 2]) -> Expr {
        // The side that knows its type tells the other.
        let is_member = |name: &String| {
            name.starts_with(char::is_uppercase)
                && self.types.enums.iter().any(|it| it.member(name).is_some())
        };
        let swapped = !is_untyped(right)
            && (is_untyped(left) || matches!(&left.kind, Is::Name(name) if is_member(name)));
        let (first, second) = if swapped { (right, left) } else { (left, right) };
        let mut a = self.value(first, None);
        let b = match a.ty {
            Ty::TEXT => match self.value(second, Some(Ty::TEXT)) {
                built if self.types.text_capacity(built.ty).is_some() => {
                    a = self.as_built_text(a);
                    built
                }
                other => self.expect(other, Ty::TEXT),
            },
            ty => self.comparable(second, ty),
        };
        let is_ordered =
            matches!(a.ty, Ty::Number | Ty::Enum(_) | Ty::Row(_)) || self.types.text_capacity(a.ty).is_some();
        if !is_ordered && !matches!(operator, Operator::Equal | Operator::Unequal) {
            return self.mismatch("a number", &a, None);
        }
        Expr::of_two(if swapped { [b, a] } else { [a, b] }, Ty::Bool, |sides| Kind::Compare(operator, sides))
    }

    /// What is compared with a value of a type. Texts of any capacity can be.
    pub(super) fn comparable(&mut self, expr: &tree::Expr, ty: Ty) -> Expr {
        if self.types.text_capacity(ty).is_some() { self.any_text(expr) } else { self.typed(expr, ty) }
    }
}
