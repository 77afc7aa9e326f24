//! Loops of every kind.

use tickloft_shared::ids::RefKind;

use super::calls::Formal;
use super::{Checker, LocalFacts};
use crate::flaw::{Flaw, Span};
use crate::syntax::tree::{self, Call, Is, Name, Series};
use crate::typed::{Block, Do, Expr, Kind, LocalId};
use crate::types::{Data, Ty};

impl Checker<'_> {
    /// Checks a loop's body, which may never run. Gives also whether a `break` leaves it.
    fn lap(&mut self, body: &tree::Block) -> (Block, bool) {
        let was_dead = self.frame.is_dead;
        self.frame.loops.push(false);
        let block = self.block(body);
        self.frame.is_dead = was_dead;
        (block, self.frame.loops.pop() == Some(true))
    }

    fn fixed_local(&mut self, name: &Name, ty: Ty) -> LocalId {
        self.add_local(name, ty, LocalFacts { is_fixed: true, ..LocalFacts::default() })
    }

    pub(super) fn leave_loop(&mut self, how: Do, span: Span) -> Do {
        let Some(is_left) = self.frame.loops.last_mut() else {
            let flaw = Flaw::new(span, format!("`{}` is outside any loop", self.written(span)));
            return Do::Evaluate(self.report(flaw.help("leave a handler or a function with `return`")));
        };
        *is_left |= matches!(how, Do::Break);
        self.frame.is_dead = true;
        how
    }

    pub(super) fn while_loop(
        &mut self,
        condition: Option<&tree::Expr>,
        body: &tree::Block,
        span: Span,
    ) -> Do {
        let (ways_out, calls) = (self.frame.ways_out, self.frame.effects.calls.len());
        let condition = condition.map(|condition| self.typed(condition, Ty::Bool));
        let is_endless = condition.as_ref().is_none_or(|condition| self.known_number(condition) == Some(1.0));
        let (body, is_left) = self.lap(body);
        if is_endless && !is_left && ways_out == self.frame.ways_out && !self.frame.is_generic {
            self.later.endless_loops.push((
                self.frame.effects.calls[calls..].to_vec(),
                self.frame.file,
                span,
            ));
        }
        self.frame.is_dead |= is_endless && !is_left;
        Do::While(condition, body)
    }

    pub(super) fn repeat(&mut self, times: &tree::Expr, body: &tree::Block) -> Do {
        let (from, to) = (Expr::number(1.0, times.span), self.typed(times, Ty::Number));
        Do::Count { counter: None, from, to, inclusive: true, body: self.lap(body).0 }
    }

    pub(super) fn for_loop(
        &mut self,
        index: Option<&Name>,
        name: &Name,
        series: &Series,
        body: &tree::Block,
    ) -> Do {
        let outer = self.frame.visible.len();
        let checked = match series {
            Series::Of(tree::Expr { kind: Is::Call(call), .. })
                if matches!(call.name.text.as_str(), "all" | "within") =>
            {
                self.search(name, call, body)
            }
            Series::Of(all) => self.each(index, name, all, body),
            Series::Range { from, to, inclusive } => {
                let [from, to] = [from, to].map(|end| self.typed(end, Ty::Number));
                let is_backwards =
                    self.known_number(&from).zip(self.known_number(&to)).is_some_and(|(from, to)| from > to);
                if is_backwards && !self.frame.is_generic {
                    let flaw = Flaw::new(from.span.to(to.span), "this loop never runs");
                    self.warn(flaw.help("a range counts upwards, so subtract its variable from the top"));
                }
                let counter = Some(self.fixed_local(name, Ty::Number));
                Do::Count { counter, from, to, inclusive: *inclusive, body: self.lap(body).0 }
            }
        };
        if let Some(index) =
            index.filter(|_| matches!(checked, Do::Count { .. } | Do::Search { .. } | Do::Overlaps { .. }))
        {
            let flaw = Flaw::new(index.span.to(name.span), "this loop has only one variable");
            self.report(flaw.help("two are for an array, a list or a map"));
        }
        self.frame.visible.truncate(outer);
        checked
    }

    fn each(&mut self, index: Option<&Name>, name: &Name, all: &tree::Expr, body: &tree::Block) -> Do {
        let (mut of, span) = (self.expression(all, None), all.span);
        if let Kind::Native(native, arguments) = &mut of.kind
            && let Some(step) = native.loop_step()
        {
            let (entity, body) = self.search_body(name, body);
            return Do::Overlaps { entity, step, arguments: std::mem::take(arguments), body };
        }
        let count = match (of.ty, &of.kind) {
            (Ty::Enum(at), Kind::Whole) => Some(self.types.enums[at].members.len()),
            (Ty::Row(at), Kind::Whole) => Some(self.types.tables[at].rows),
            _ => None,
        };
        if let Some(count) = count {
            let (counter, [from, to]) =
                (Some(self.fixed_local(name, of.ty)), [0, count].map(|end| Expr::number(end as f64, span)));
            return Do::Count { counter, from, to, inclusive: false, body: self.lap(body).0 };
        } else if of.ty == Ty::TEXT {
            of = self.as_built_text(of);
        }
        let (index_type, item_type) = match self.types.data(of.ty) {
            Some(Data::Map(key, value, _)) => (key, value),
            Some(Data::Text(_)) => (Ty::Number, self.types.intern(Data::Text(1))),
            Some(Data::Array(item, _) | Data::List(item, _)) => (Ty::Number, item),
            _ => {
                let help = if of.ty == Ty::Number {
                    "count with `0..N`"
                } else {
                    "find entities with `all(\"tag\")`"
                };
                of = self.mismatch(
                    "an array, a list, a map, a table, an enum or a range",
                    &of,
                    (!of.ty.is_data()).then_some(help),
                );
                (Ty::Wrong, Ty::Wrong)
            }
        };
        let is_map = matches!(self.types.data(of.ty), Some(Data::Map(..)));
        let (index, item) = if is_map && index.is_none() { (Some(name), None) } else { (index, Some(name)) };
        let index = index.map(|name| self.fixed_local(name, index_type));
        // An item of several words is that item itself, and can be changed if what holds it can.
        let (item_of, can_change) = match of.root().kind {
            Kind::Local(local) => (Some(local), !self.frame.locals[local.0].1.is_fixed),
            ref other => (None, matches!(other, Kind::Variable(_) | Kind::OfEntity(..))),
        };
        let is_fixed = !can_change || !item_type.is_data() || self.types.text_capacity(of.ty).is_some();
        let place = self.place_of(&of).map(|(root, path)| (root, [path, vec![None]].concat()));
        let item = item.map(|name| {
            self.add_local(name, item_type, LocalFacts { is_fixed, item_of, place, ..LocalFacts::default() })
        });
        Do::Each { index, item, of, body: self.lap(body).0 }
    }

    /// `for e in all(…)` and `for e in within(…)`.
    fn search(&mut self, name: &Name, call: &Call, body: &tree::Block) -> Do {
        let within = [("radius", Ty::Number, 2), ("tags", Ty::Set(RefKind::Tag), 0), ("of", Ty::Vector, 1)];
        let taken = if call.name.text == "all" { &within[1..2] } else { &within[..] };
        let formals: Vec<_> =
            taken.iter().map(|(name, ..)| Formal { name, is_optional: *name == "of" }).collect();
        let given = self.match_arguments(call, &formals).unwrap_or_default();
        let arguments =
            given.into_iter().map(|(at, expr)| (taken[at].2, self.typed(expr, taken[at].1))).collect();
        let (entity, body) = self.search_body(name, body);
        Do::Search { entity, arguments, body }
    }

    /// The variable and the body of a loop over entities, which cannot wait.
    fn search_body(&mut self, name: &Name, body: &tree::Block) -> (LocalId, Block) {
        let entity = self.fixed_local(name, Ty::Entity);
        self.frame.searches += 1;
        let (body, _) = self.lap(body);
        self.frame.searches -= 1;
        (entity, body)
    }
}
