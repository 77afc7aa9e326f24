//! Comparisons, `and`, `or` and `not`, and the choices that they make. A condition becomes jumps, not a value.

use tickloft_shared::bytecode::{DataOp, Op, Register};

use super::routine::Label;
use super::{Emitter, Val};
use crate::syntax::tree::Operator;
use crate::typed::fold::compare;
use crate::typed::{Choice, Expr, Kind};
use crate::types::{Known, Ty};

/// Two operands of one word, brought to `<`, `<=` or `==`.
struct Comparison {
    operator: Operator,
    ty: Ty,
    sides: [Val; 2],
    /// The answer is the opposite.
    negated: bool,
}

impl Emitter<'_> {
    /// Data is compared by the machine, and what that gives with zero.
    fn comparison(&mut self, operator: Operator, [a, b]: [(Ty, Val); 2]) -> Comparison {
        let (ty, [a, b]) = match a.1 {
            Val::Data(place) => {
                let larger = if self.types.size(a.0) < self.types.size(b.0) { b.0 } else { a.0 };
                (
                    Ty::Number,
                    [
                        self.data_value(DataOp::Compare, (place, larger), &[b.1], self.routine.top),
                        Val::number(0.0),
                    ],
                )
            }
            _ => (a.0, [a.1, b.1]),
        };
        Comparison {
            operator: match operator {
                Operator::Less | Operator::Greater => Operator::Less,
                Operator::AtMost | Operator::AtLeast => Operator::AtMost,
                _ => Operator::Equal,
            },
            ty,
            sides: if matches!(operator, Operator::Greater | Operator::AtLeast) { [b, a] } else { [a, b] },
            negated: operator == Operator::Unequal,
        }
    }

    fn sides(&mut self, sides: &[Expr; 2]) -> [(Ty, Val); 2] {
        sides.each_ref().map(|side| (side.ty, self.any(side)))
    }

    /// Without its negation.
    fn compare(&mut self, comparison: &Comparison, mark: usize, to: Option<Register>) -> Val {
        let [a, b] = comparison.sides.each_ref().map(|side| self.operand(side));
        self.compute(mark, to, |to| match (comparison.operator, comparison.ty) {
            (Operator::Less, _) => Op::Less { to, a, b },
            (Operator::AtMost, _) => Op::AtMost { to, a, b },
            (_, Ty::Vector) => Op::EqualVectors { to, a, b },
            (_, Ty::Entity) => Op::EqualEntities { to, a, b },
            _ => Op::Equal { to, a, b },
        })
    }

    /// A comparison, an `and` or an `or`, as a value.
    pub(super) fn test(&mut self, expr: &Expr, to: Option<Register>) -> Val {
        let mark = self.routine.top;
        if let Kind::Compare(operator, sides) = &expr.kind {
            let sides = self.sides(sides);
            let comparison = self.comparison(*operator, sides);
            if !comparison.negated {
                return self.compare(&comparison, mark, to);
            }
            let equal = self.compare(&comparison, mark, None);
            let a = self.operand(&equal);
            return self.compute(mark, to, |to| Op::Not { to, a });
        }
        let (fails, end) = (self.label(), self.label());
        self.branch(expr, false, fails);
        let to = self.result(mark, to);
        self.put(&Val::number(1.0), to);
        self.jump(end);
        self.bind(fails);
        self.put(&Val::number(0.0), to);
        self.bind(end);
        Val::Register(to)
    }

    /// Jumps if the condition comes out as `when`.
    pub(super) fn branch(&mut self, condition: &Expr, when: bool, to: Label) {
        let marks = (self.routine.top, self.routine.stack_top);
        self.deeper(|this| match &condition.kind {
            Kind::Not(inner) => this.branch(inner, !when, to),
            Kind::Logic(operator, sides) => {
                // The answer that one side can give for both.
                let (decisive, past) = (*operator == Operator::Or, this.label());
                this.branch(&sides[0], decisive, if decisive == when { to } else { past });
                this.branch(&sides[1], when, to);
                this.bind(past);
            }
            Kind::Compare(operator, sides) => {
                let sides = this.sides(sides);
                this.branch_on(*operator, sides, when, to);
            }
            _ => {
                let flag = this.value(condition, None);
                this.branch_on_flag(&flag, when, to);
            }
        });
        (self.routine.top, self.routine.stack_top) = marks;
    }

    pub(super) fn branch_on_flag(&mut self, flag: &Val, when: bool, to: Label) {
        match flag.known_number() {
            Some(number) if (number != 0.0) == when => self.jump(to),
            Some(_) => {}
            None => {
                let a = self.operand(flag);
                self.jump_with(
                    if when { Op::JumpIf { a, target: 0 } } else { Op::JumpUnless { a, target: 0 } },
                    to,
                );
            }
        }
    }

    pub(super) fn branch_on(&mut self, operator: Operator, sides: [(Ty, Val); 2], when: bool, to: Label) {
        if let [(_, Val::Known(a)), (_, Val::Known(b))] = &sides {
            let holds = Val::Known(Known::flag(compare(operator, &a.constant(), &b.constant())));
            return self.branch_on_flag(&holds, when, to);
        }
        let (mark, comparison) = (self.routine.top, self.comparison(operator, sides));
        let [left, right] = &comparison.sides;
        if comparison.operator != Operator::Equal {
            // No number is NaN, so `not a < b` is `b <= a`.
            let [a, b] = if when { [left, right] } else { [right, left] }.map(|side| self.operand(side));
            let is_strict = (comparison.operator == Operator::Less) == when;
            self.jump_with(
                if is_strict {
                    Op::JumpIfLess { a, b, target: 0 }
                } else {
                    Op::JumpIfAtMost { a, b, target: 0 }
                },
                to,
            );
        } else if matches!(right, Val::Known(known) if known.is_zero())
            && !matches!(comparison.ty, Ty::Vector | Ty::Entity)
        {
            self.branch_on_flag(left, when == comparison.negated, to);
        } else {
            let equal = self.compare(&comparison, self.routine.top, None);
            self.branch_on_flag(&equal, when != comparison.negated, to);
        }
        self.routine.top = mark;
    }

    /// Writes an `if` or a `match`.
    pub(super) fn choose<T>(&mut self, choice: &Choice<T>, mut body: impl FnMut(&mut Self, &T)) {
        let (mark, site, end) = (self.routine.top, self.frame.site, self.label());
        let subject = choice.subject.as_ref().map(|subject| (subject.ty, self.any(subject)));
        // No arm needs the subject, so none keeps it through a wait.
        let tested = self.routine.top;
        for (at, (cases, arm)) in choice.arms.iter().enumerate() {
            let (found, next) = (self.label(), self.label());
            self.routine.top = tested;
            for (nth, case) in cases.iter().enumerate() {
                let (when, to) = if nth + 1 == cases.len() { (false, next) } else { (true, found) };
                self.frame.site = case.span;
                match &subject {
                    None => self.branch(case, when, to),
                    Some((_, val)) if choice.last_case == Some((at, nth)) && val.known_number().is_none() => {
                        self.jump(found)
                    }
                    Some(subject) => {
                        let case = (case.ty, self.any(case));
                        self.branch_on(Operator::Equal, [subject.clone(), case], when, to);
                    }
                }
                self.routine.top = tested;
            }
            self.bind(found);
            self.routine.top = mark;
            body(self, arm);
            if at + 1 < choice.arms.len() || choice.otherwise.is_some() {
                self.jump(end);
            }
            self.bind(next);
        }
        self.routine.top = mark;
        choice.otherwise.iter().for_each(|arm| body(self, arm));
        self.bind(end);
        (self.routine.top, self.frame.site) = (mark, site);
    }
}
