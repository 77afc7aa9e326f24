//! Blocks, locals, assignments, and the statements that wait or leave.

use tickloft_shared::bytecode::{Op, Register};

use super::places::{Access, Slot};
use super::symbols::statement_reads;
use super::{Emitter, Outlet, Val};
use crate::syntax::tree::Operator;
use crate::typed::{Block, Do, Expr, Kind, LocalId, Statement};
use crate::types::{Data, Ty};

impl Emitter<'_> {
    pub(super) fn block(&mut self, block: &Block) {
        let outer = (self.routine.top, self.routine.stack_top, self.frame.site);
        self.scoped(|this| {
            for Statement { kind, span } in block {
                this.frame.site = *span;
                this.deeper(|this| {
                    this.noted((*span, matches!(kind, Do::Return(_))), statement_reads(kind), |this| {
                        match kind {
                            Do::Let(..) => this.statement(kind),
                            _ => this.scoped(|this| this.statement(kind)),
                        }
                    })
                });
            }
        });
        (self.routine.top, self.routine.stack_top, self.frame.site) = outer;
    }

    fn statement(&mut self, statement: &Do) {
        let marks = (self.routine.top, self.routine.stack_top);
        match statement {
            Do::Let(local, value) => return self.local(*local, value),
            Do::Assign(target, None, value) if target.ty.is_data() => self.assign_data(target, value),
            Do::Assign(target, operator, value) => self.assign(target, *operator, value),
            Do::Evaluate(expr) => _ = self.any(expr),
            Do::Choose(choice) => self.choose(choice, Self::block),
            Do::While(condition, body) => self.while_loop(condition.as_ref(), body),
            Do::Count { counter, from, to, inclusive, body } => {
                self.count_loop(*counter, [from, to], *inclusive, body)
            }
            Do::Each { index, item, of, body } => self.each_loop(*index, *item, of, body),
            Do::Overlaps { entity, step, arguments, body } => self.overlaps(*entity, *step, arguments, body),
            Do::Search { entity, arguments, body } => self.search(*entity, arguments, body),
            Do::Break | Do::Continue => {
                let to =
                    self.frame.loops.last().map(|labels| labels[usize::from(matches!(statement, Do::Break))]);
                to.into_iter().for_each(|to| self.jump(to));
            }
            Do::Return(value) => self.leave(value.as_ref()),
            Do::Wait(seconds) => self.wait(|a| Op::Wait { a }, seconds),
            Do::WaitUntil(condition) => {
                let (target, done) = (self.here(), self.label());
                self.branch(condition, true, done);
                self.wait(|a| Op::Wait { a }, &Expr::number(0.0, condition.span));
                self.emit(Op::Jump { target });
                self.bind(done);
            }
            Do::Go(state) => self.emit(Op::Go { state: *state as u16 }),
        }
        (self.routine.top, self.routine.stack_top) = marks;
    }

    /// One that is never changed needs no room if its value is known.
    fn local(&mut self, local: LocalId, value: &Expr) {
        let (marks, is_written) =
            ((self.routine.top, self.routine.stack_top), self.frame.body.locals[local.0].is_written);
        let val = match self.fold(value).filter(|_| !is_written) {
            Some(known) => Val::Known(known),
            None if value.ty.is_data() => Val::Data(self.on_stack(value)),
            None => {
                let val = self.value(value, None);
                self.routine.stack_top = marks.1;
                if is_written || matches!(val, Val::Register(_)) {
                    self.own_register(&val, marks.0)
                } else {
                    val
                }
            }
        };
        self.declare(local, val, false);
    }

    /// Frees the registers from `mark` on, and copies a value into the first.
    pub(super) fn own_register(&mut self, val: &Val, mark: usize) -> Val {
        let register = self.result(mark, None);
        self.put(val, register);
        Val::Register(register)
    }

    /// Whether its address can be changed by working out a value: it lies in a list, a map or another entity's data.
    fn can_move(&self, target: &Expr) -> bool {
        target.owners().any(|part| match &part.kind {
            Kind::Item(sides) => self.types.data(sides[0].ty).is_some_and(Data::has_length),
            Kind::OfEntity(..) => part.ty.is_data(),
            other => matches!(other, Kind::Entry(..)),
        })
    }

    fn assign_data(&mut self, target: &Expr, value: &Expr) {
        if !self.can_move(target) && self.builds_in_place(value) {
            let to = self.place(target, Access::Write);
            return self.build(value, to);
        }
        let from = match self.fold(value) {
            Some(known) => Val::Known(known),
            None if self.can_move(target) => self.detached(value),
            None => self.any(value),
        };
        let to = self.place(target, Access::Write);
        self.copy(&from, target.ty, to);
    }

    /// The variable is read after the right side is worked out, as that may wait, or change the variable itself.
    fn assign(&mut self, target: &Expr, operator: Option<Operator>, value: &Expr) {
        let (whole, part) = if let Kind::Part(vector, part) = &target.kind {
            (&**vector, Some(*part))
        } else {
            (target, None)
        };
        let early = self.can_move(target).then(|| self.value(value, None));
        let Some(slot) = self.slot(whole, Access::Write) else { return };
        let (mark, direct) =
            (self.routine.top, if let Slot::Local(register) = slot { Some(register) } else { None });
        let given = early
            .unwrap_or_else(|| self.value(value, direct.filter(|_| operator.is_none() && part.is_none())));
        let result = match (part, operator) {
            (None, None) => given,
            (None, Some(operator)) => {
                let old = self.load(&slot, self.routine.top, None);
                self.arithmetic(operator, (target.ty, old), (value.ty, given), mark, direct)
            }
            (Some(changed), _) => {
                let vector = self.load(&slot, self.routine.top, None);
                let parts = [0, 1].map(|part| {
                    let top = self.routine.top;
                    match operator {
                        None if part == changed => given.clone(),
                        Some(operator) if part == changed => {
                            let old = self.part(&vector, part, top, None);
                            self.arithmetic(operator, (Ty::Number, old), (value.ty, given.clone()), top, None)
                        }
                        _ => self.part(&vector, part, top, None),
                    }
                });
                self.vector(&parts, mark, direct)
            }
        };
        self.store(&slot, &result);
    }

    /// All that is taken now is needed afterwards.
    pub(super) fn wait(&mut self, op: fn(Register) -> Op, seconds: &Expr) {
        let (top, stack_top) = (self.routine.top, self.routine.stack_top);
        let holds_foreign = self.routine.foreign.iter().any(|&register| usize::from(register) < top);
        let a = self.in_register(seconds);
        if self.routine.live && holds_foreign {
            let help = "that entity may be gone by then, so copy its data with `let` first";
            self.halt("this waits while another entity's data is in use", help);
        } else if self.routine.live {
            let (registers, words) = self.routine.kept.unwrap_or_default();
            self.routine.kept = Some((registers.max(top), words.max(stack_top)));
        }
        self.emit(op(a));
        self.routine.top = top;
    }

    fn leave(&mut self, value: Option<&Expr>) {
        let mut result = Val::Register(0);
        match (value, self.frame.result) {
            (Some(value), Some(Outlet::Data(to))) => self.build(value, to),
            (Some(value), Some(Outlet::Register(to))) => self.evaluate_into(value, to),
            (Some(value), None) => result = self.value(value, None),
            (None, _) => {}
        }
        match self.frame.exit {
            Some(exit) => self.jump(exit),
            None => self.end_routine(&result),
        }
    }

    pub(super) fn end_routine(&mut self, result: &Val) {
        let a = self.operand(result);
        self.emit(if self.routine.function.is_some() { Op::Leave { a } } else { Op::Return });
    }
}
