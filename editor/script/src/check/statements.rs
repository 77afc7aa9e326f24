//! Blocks, choices, and the statements that wait or leave.

use std::collections::HashSet;

use tickloft_shared::hints::suggest;

use super::Checker;
use crate::flaw::{Flaw, Span};
use crate::syntax::tree::{self, Is, Name, Operator};
use crate::typed::{Block, Choice, Do, Expr, Kind, Method, Statement};
use crate::types::{Known, Ty};

impl Checker<'_> {
    pub(super) fn block(&mut self, block: &tree::Block) -> Block {
        use tree::Do::{Break, Continue, Go, Return};
        let outer = self.frame.visible.len();
        let statements = block.iter().filter_map(|statement| {
            let span = statement.span;
            Some(Statement { kind: self.deeper(span, |this| this.statement(statement))?, span })
        });
        let statements = statements.collect();
        if let Some([last, next]) =
            block.windows(2).find(|pair| matches!(pair[0].kind, Go(_) | Return(_) | Break | Continue))
        {
            let help = format!("`{}` leaves first, so move this above it", self.written(last.span));
            self.warn(Flaw::new(next.span, "this never runs").help(help));
        }
        self.frame.visible.split_off(outer).into_iter().for_each(|local| self.warn_of_lost_changes(local));
        statements
    }

    fn statement(&mut self, &tree::Statement { ref kind, span }: &tree::Statement) -> Do {
        match kind {
            tree::Do::Let(binding) => self.local(binding),
            tree::Do::Assign(target, operator, value) => self.assign(target, *operator, value),
            tree::Do::Evaluate(expr) => Do::Evaluate(self.evaluate(expr)),
            tree::Do::Choose(choice) => Do::Choose(self.choice(choice, Self::block).0),
            tree::Do::While(condition, body) => self.while_loop(condition.as_ref(), body, span),
            tree::Do::Repeat(times, body) => self.repeat(times, body),
            tree::Do::For(index, name, series, body) => self.for_loop(index.as_ref(), name, series, body),
            tree::Do::Break => self.leave_loop(Do::Break, span),
            tree::Do::Continue => self.leave_loop(Do::Continue, span),
            tree::Do::Return(value) => self.leave(value.as_ref(), span),
            tree::Do::Wait(seconds) => {
                self.note_wait(span);
                Do::Wait(seconds.as_ref().map_or(Expr::number(0.0, span), |seconds| self.seconds(seconds)))
            }
            tree::Do::WaitUntil(condition) => {
                self.note_wait(span);
                Do::WaitUntil(self.typed(condition, Ty::Bool))
            }
            tree::Do::Go(state) => self.go(state),
        }
    }

    fn evaluate(&mut self, expr: &tree::Expr) -> Expr {
        if let Is::Call(call) = &expr.kind {
            let checked = self.call(call, true);
            if matches!(&checked.kind, Kind::Method(call) if matches!(call.method, Method::Slice | Method::Upper | Method::Lower))
            {
                let flaw =
                    Flaw::new(call.name.span, format!("the result of `{}` is not used", call.name.text));
                self.warn(flaw.help("it gives a copy, so assign that to something"));
            }
            return checked;
        }
        let value = self.expression(expr, None);
        let help = match &expr.kind {
            _ if value.ty == Ty::Wrong => return value,
            Is::Binary(Operator::Equal, _) => "assign with one `=`",
            Is::Negate(_) | Is::Number(_) => "to go on from the line above, end that line with the operator",
            _ if matches!((&value.kind, value.ty), (Kind::Known(_), Ty::Enum(_))) => {
                "change state with `go NAME`"
            }
            _ => "assign it to something, or delete it",
        };
        self.report(Flaw::new(expr.span, "this value is not used").help(help))
    }

    /// Checks an `if` or a `match`. Gives also whether some arm always runs.
    pub(super) fn choice<T, U>(
        &mut self,
        choice: &tree::Choice<T>,
        mut body: impl FnMut(&mut Self, &T) -> U,
    ) -> (Choice<U>, bool) {
        let subject = choice.subject.as_ref().map(|subject| self.value(subject, None));
        let ty = subject.as_ref().map(|subject| subject.ty);
        let members = match ty {
            Some(Ty::Enum(at)) => Some(self.types.enums[at].members.len()),
            Some(Ty::Bool) => Some(2),
            _ => None,
        };
        let known_subject = subject.as_ref().map_or(Some(Known::flag(true)), |subject| self.known(subject));
        let (mut arms, mut seen, mut last_case) = (Vec::new(), HashSet::new(), None);
        // Whether the next test is never reached, and whether no arm so far goes on after the choice.
        let (mut is_decided, mut all_leave) = (self.frame.is_dead, true);
        for (cases, arm) in &choice.arms {
            let (mut tests, mut can_pass, mut must_pass) = (Vec::new(), false, false);
            for case in cases {
                let test = self.comparable(case, ty.unwrap_or(Ty::Bool));
                let known = self.known(&test).filter(|_| !test.ty.is_data());
                if let Some(known) = known.as_ref().filter(|_| ty.is_some()) {
                    if !seen.insert(known.constant()) {
                        self.warn(Flaw::new(case.span, "an earlier arm has this case"));
                    } else if Some(seen.len()) == members {
                        (last_case, must_pass) = (Some((arms.len(), tests.len())), true);
                    }
                }
                let passes = known.zip(known_subject.as_ref()).map(|(case, subject)| case == *subject);
                (can_pass, must_pass) =
                    (can_pass || passes != Some(false), must_pass || passes == Some(true));
                tests.push(test);
            }
            if let (Some(subject), []) = (&subject, &cases[..]) {
                self.report(Flaw::new(subject.span, "an arm needs a case in front of its `=>`"));
            }
            self.frame.is_dead = is_decided || !can_pass;
            arms.push((tests, body(self, arm)));
            (all_leave, is_decided) = (all_leave && self.frame.is_dead, is_decided || must_pass);
        }
        self.frame.is_dead = is_decided;
        let otherwise = choice.otherwise.as_ref().map(|arm| body(self, arm));
        self.frame.is_dead &= all_leave;
        let is_whole = otherwise.is_some() || last_case.is_some() || ty == Some(Ty::Wrong);
        (Choice { subject, arms, otherwise, last_case }, is_whole)
    }

    pub(super) fn seconds(&mut self, expr: &tree::Expr) -> Expr {
        match self.value(expr, Some(Ty::Number)) {
            flag @ Expr { ty: Ty::Bool, .. } => self.mismatch("seconds", &flag, Some("write `wait until`")),
            value => self.expect(value, Ty::Number),
        }
    }

    fn note_wait(&mut self, span: Span) {
        if self.frame.searches > 0 {
            self.report(super::effects::wait_in_search(span));
        }
        self.frame.ways_out += 1;
        self.frame.effects.waits = true;
    }

    fn leave(&mut self, value: Option<&tree::Expr>, span: Span) -> Do {
        let result = match (value, self.frame.result) {
            (Some(value), Some(ty)) => Some(self.typed(value, ty)),
            (Some(value), None) => {
                let help = match self.frame.event {
                    Some(_) => "a handler has no result, so write `return` alone",
                    None => "give the function a result, as in `fn f() -> number`",
                };
                Some(self.report(Flaw::new(value.span, "nothing takes this value").help(help)))
            }
            (None, Some(ty)) => {
                Some(self.report(Flaw::new(span, format!("this must return {}", self.types.a(ty)))))
            }
            (None, None) => None,
        };
        self.frame.ways_out += 1;
        self.frame.is_dead = true;
        Do::Return(result)
    }

    fn go(&mut self, name: &Name) -> Do {
        (self.frame.is_dead, self.frame.effects.goes) = (true, true);
        self.frame.ways_out += 1;
        let states = &self.units[self.frame.file].tree.states;
        let Some(at) = states.iter().position(|state| state.text == name.text) else {
            let near = || suggest(&name.text, states.iter().map(|state| state.text.as_str()));
            let declare = || Some(format!("declare it with `state {} {{ … }}`", name.text));
            return Do::Evaluate(self.unknown(
                name.span,
                format!("there is no state `{}`", name.text),
                |_| near().or_else(declare),
            ));
        };
        self.frame.own_names.push((self.frame.file, name.clone()));
        self.refer_to_part(&name.text, name.span, Ty::Enum(self.scopes[self.frame.file].states));
        self.later.entered.insert((self.frame.file, at));
        Do::Go(at + 1)
    }
}
