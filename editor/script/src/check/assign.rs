//! `let`, assignments, and what else changes a variable.

use super::{Checker, LocalFacts};
use crate::flaw::Flaw;
use crate::syntax::tree::{self, Binding, Operator};
use crate::typed::{Do, Expr, FunctionId, Kind, LocalId, Method, MethodCall};
use crate::types::{Data, Ty};

impl Checker<'_> {
    pub(super) fn local(&mut self, binding: &Binding) -> Do {
        let value = self.starting_value(binding);
        let is_assigned = self.frame.assigned.is_some_and(|assigned| assigned.contains(&binding.name.text));
        let known = if is_assigned || value.ty.is_data() { None } else { self.known(&value) };
        let is_place = matches!(
            value.root().kind,
            Kind::Local(_) | Kind::Variable(_) | Kind::OfEntity(..) | Kind::Value(..)
        );
        let facts = LocalFacts { known, is_copy: value.ty.is_data() && is_place, ..LocalFacts::default() };
        Do::Let(self.add_local(&binding.name, value.ty, facts), value)
    }

    /// In other languages, `let card = hand[0]` would be that card itself.
    pub(super) fn warn_of_lost_changes(&mut self, local: LocalId) {
        let (own, facts) = &self.frame.locals[local.0];
        if facts.is_copy && facts.is_changed && facts.reads == 0 {
            let flaw = Flaw::new(
                own.name.span,
                format!("`{}` is a copy, so what is done to it is lost", own.name.text),
            );
            self.warn(flaw.help("change the original, as in `hand[0].cost = 1`, or assign the copy back"));
        }
    }

    pub(super) fn assign(
        &mut self,
        target: &tree::Expr,
        operator: Option<Operator>,
        value: &tree::Expr,
    ) -> Do {
        let (mut place, written) = (self.expression(target, None), self.written(target.span));
        let is_text = self.types.text_capacity(place.ty).is_some();
        let is_letter = matches!(target.kind, tree::Is::Index(_)) && is_text && operator.is_none();
        if is_letter
            && let Kind::Compose(parts) = &mut place.kind
            && let Some((_, letter)) = parts.pop()
        {
            let first = Expr::of_two(
                [self.typed(value, place.ty), Expr::number(0.0, value.span)],
                Ty::Number,
                Kind::Item,
            );
            return if self.change(&letter, true) {
                Do::Assign(letter, None, first)
            } else {
                Do::Evaluate(first)
            };
        }
        if !self.change(&place, true) {
            return Do::Evaluate(self.value(value, Some(Ty::Wrong)));
        }
        match operator {
            None => {
                let value = self.typed_for(value, place.ty, written);
                Do::Assign(place, None, value)
            }
            Some(Operator::Add) if is_text => {
                let pieces = self.pieces_of(value, None);
                let (arguments, subject) =
                    (vec![self.built_text(pieces, None, value.span)], format!("`{written}`"));
                let call =
                    MethodCall { method: Method::Append, receiver: place, arguments, it: None, subject };
                Do::Evaluate(Expr::new(Kind::Method(Box::new(call)), Ty::Nothing, target.span))
            }
            Some(operator) => {
                let (value, span) = (self.value(value, None), target.span.to(value.span));
                let result = Expr::new(Kind::Wrong, self.operation(operator, &place, &value), span);
                match self.expect(result, place.ty) {
                    wrong @ Expr { ty: Ty::Wrong, .. } => Do::Evaluate(wrong),
                    _ => Do::Assign(place, Some(operator), value),
                }
            }
        }
    }

    /// Notes that something is changed, or reports why it cannot be. `only` if it is not read as well.
    pub(super) fn change(&mut self, place: &Expr, only: bool) -> bool {
        let help = match &place.root().kind {
            _ if place.ty == Ty::Wrong => return false,
            Kind::Property(_, property) if !property.is_writable() => {
                self.report(Flaw::new(place.span, format!("`{}` can only be read", property.name())));
                return false;
            }
            Kind::Component(_, path) if place.ty == Ty::Nothing => {
                self.no_field(path, place.span);
                return false;
            }
            Kind::Variable(_)
            | Kind::Value(..)
            | Kind::Property(..)
            | Kind::Component(..)
            | Kind::OfEntity(..) => return true,
            &Kind::Local(local) if !self.frame.locals[local.0].1.is_fixed => {
                let facts = &mut self.frame.locals[local.0].1;
                facts.reads = facts.reads.saturating_sub(only.into());
                self.mark_written(local, true);
                return true;
            }
            Kind::Local(_) => "a loop sets it; copy it with `let`, or assign to the array's item",
            Kind::State => "change state with `go NAME`",
            Kind::Length(_) => "change it with `.push(item)`, `.pop()` or `.clear()`",
            Kind::Format(..) => "a `text` is fixed at bake, so declare it as a `text<16>`",
            Kind::Known(_) | Kind::InFile(..) => "it is a constant; declare it with `var` to change it",
            Kind::Method(_) | Kind::Call(..) => {
                "a call gives a copy; change the item itself, as in `all[all.length - 1]`"
            }
            _ => "only a variable, a property, or a field or an item of one can be",
        };
        let message = format!("`{}` cannot be changed", self.written(place.span));
        self.report(Flaw::new(place.span, message).help(help));
        false
    }

    fn mark_written(&mut self, local: LocalId, is_certain: bool) {
        let mut next = Some(local);
        while let Some((local, facts)) = next.map(|local| &mut self.frame.locals[local.0]) {
            (local.is_written, next) = (true, facts.item_of);
            facts.is_changed |= is_certain;
        }
    }

    /// Data is handed to a function as itself, but for a text, which is copied.
    pub(super) fn lend(&mut self, argument: &Expr, function: FunctionId, parameter: usize) {
        if matches!(self.types.data(argument.ty), Some(Data::Text(_))) {
            return;
        }
        self.note_lent(argument, function, parameter);
        match argument.root().kind {
            Kind::Local(local) => self.mark_written(local, false),
            Kind::Known(_) => {
                self.later.constant_arguments.push((function, parameter, self.frame.file, argument.span))
            }
            _ => {}
        }
    }
}
