//! Works out values of one word.
//!
//! `to` is where the result may be written, and only by the last instruction, so that the expression can still read what
//! that register held.

use tickloft_shared::bytecode::{Address, Op, Register, STATE_WORD, Space};

use super::places::{Access, Place, Slot};
use super::{Emitter, Outlet, Val};
use crate::syntax::tree::Operator;
use crate::typed::fold::bit_op;
use crate::typed::{Expr, Kind};
use crate::types::Ty;

impl Emitter<'_> {
    /// A constant, `self`, or a register. Of those that it takes, only the result's stays taken.
    pub(super) fn value(&mut self, expr: &Expr, to: Option<Register>) -> Val {
        let mark = self.routine.top;
        let val = self.deeper(|this| this.fold(expr).map_or_else(|| this.work_out(expr, to), Val::Known));
        match val.unwrap_or(Val::NOTHING) {
            Val::Register(register) if usize::from(register) >= mark => {
                let to = self.result(mark, to);
                self.put(&Val::Register(register), to);
                Val::Register(to)
            }
            val => {
                self.routine.top = mark;
                val
            }
        }
    }

    pub(super) fn in_register(&mut self, expr: &Expr) -> Register {
        let val = self.value(expr, None);
        self.operand(&val)
    }

    pub(super) fn evaluate_into(&mut self, expr: &Expr, to: Register) {
        let (mark, val) = (self.routine.top, self.value(expr, Some(to)));
        self.put(&val, to);
        self.routine.top = mark;
    }

    fn work_out(&mut self, expr: &Expr, to: Option<Register>) -> Val {
        let mark = self.routine.top;
        match &expr.kind {
            Kind::Me => Val::Me,
            Kind::Local(local) => self.frame.locals[local.0].clone(),
            Kind::State => self.load(
                &Slot::At(Place::at(Address { space: Space::Memory, word: STATE_WORD.into() })),
                mark,
                to,
            ),
            Kind::Cast(inner) => self.value(inner, to),
            Kind::InFile(file, inner) => self.in_file(*file, inner, |this| this.value(inner, to)),
            Kind::Part(vector, part) => {
                let vector = self.value(vector, None);
                self.part(&vector, *part, mark, to)
            }
            Kind::Vector(parts) => {
                let parts = parts.each_ref().map(|part| self.value(part, None));
                self.vector(&parts, mark, to)
            }
            Kind::Format(pieces, _) => self.template(pieces),
            Kind::Negate(inner) => {
                let a = self.in_register(inner);
                self.compute(mark, to, |to| Op::Negate { to, a })
            }
            Kind::Not(inner) => {
                let a = self.in_register(inner);
                self.compute(mark, to, |to| Op::Not { to, a })
            }
            Kind::Arithmetic(operator, sides) => {
                let [a, b] = sides.each_ref().map(|side| (side.ty, self.value(side, None)));
                self.arithmetic(*operator, a, b, mark, to)
            }
            Kind::Compare(..) | Kind::Logic(..) => self.test(expr, to),
            Kind::Choose(choice) => {
                let to = self.result(mark, to);
                self.choose(choice, |this, arm| this.evaluate_into(arm, to));
                Val::Register(to)
            }
            Kind::Native(native, arguments) => self.native(*native, arguments, to),
            Kind::Call(function, arguments) => {
                self.call(*function, arguments, expr.span, to.map(Outlet::Register))
            }
            Kind::Method(call) => self.method(call, expr.ty, None),
            Kind::Assert(parts) => self.assertion(&parts[0], &parts[1]),
            _ => self.slot(expr, Access::Read).map_or(Val::NOTHING, |slot| self.load(&slot, mark, to)),
        }
    }

    /// Writes an expression that stands in another file.
    pub(super) fn in_file<T>(&mut self, file: usize, expr: &Expr, walk: impl FnOnce(&mut Self) -> T) -> T {
        let outer = (
            std::mem::replace(&mut self.frame.file, file),
            std::mem::replace(&mut self.frame.site, expr.span),
        );
        let result = walk(self);
        (self.frame.file, self.frame.site) = outer;
        result
    }

    /// The `x` (0) or the `y` (1) of a vector.
    pub(super) fn part(&mut self, vector: &Val, part: usize, mark: usize, to: Option<Register>) -> Val {
        let a = self.operand(vector);
        self.compute(mark, to, |to| if part == 0 { Op::X { to, a } } else { Op::Y { to, a } })
    }

    pub(super) fn vector(&mut self, parts: &[Val; 2], mark: usize, to: Option<Register>) -> Val {
        let [a, b] = parts.each_ref().map(|part| self.operand(part));
        self.compute(mark, to, |to| Op::Vector { to, a, b })
    }

    pub(super) fn arithmetic(
        &mut self,
        operator: Operator,
        left: (Ty, Val),
        right: (Ty, Val),
        mark: usize,
        to: Option<Register>,
    ) -> Val {
        use {Operator::*, Ty::*};
        let (a, b) = (self.operand(&left.1), self.operand(&right.1));
        self.compute(mark, to, |to| match (operator, left.0, right.0) {
            _ if let Some(op) = bit_op(operator) => Op::Bits { to, op, a, b },
            (Add, Vector, _) => Op::AddVectors { to, a, b },
            (Subtract, Vector, _) => Op::SubtractVectors { to, a, b },
            (Multiply, Vector, Vector) => Op::MultiplyVectors { to, a, b },
            (Multiply, Vector, _) => Op::Scale { to, a, b },
            (Multiply, _, Vector) => Op::Scale { to, a: b, b: a },
            (Divide, Vector, _) => Op::Shrink { to, a, b },
            (Add, ..) => Op::Add { to, a, b },
            (Subtract, ..) => Op::Subtract { to, a, b },
            (Multiply, ..) => Op::Multiply { to, a, b },
            (Divide, ..) => Op::Divide { to, a, b },
            _ => Op::Remainder { to, a, b },
        })
    }

    fn assertion(&mut self, condition: &Expr, message: &Expr) -> Val {
        let holds = self.label();
        self.branch(condition, true, holds);
        if self.routine.live {
            let template = self.logged_template(message);
            let a = self.operand(&template);
            self.emit(Op::Fail { a });
        }
        self.bind(holds);
        Val::NOTHING
    }

    /// A template whose words a release leaves out.
    pub(super) fn logged_template(&mut self, template: &Expr) -> Val {
        let Kind::Format(pieces, _) = &template.kind else { return Val::NOTHING };
        let outer = std::mem::replace(&mut self.frame.is_logged, true);
        let val = self.template(pieces);
        self.frame.is_logged = outer;
        self.draft.logged.push(self.draft.program.templates.len() - 1);
        val
    }
}
