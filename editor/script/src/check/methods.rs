//! What can be called on an array, a list, a map or a built text.

use tickloft_shared::hints::did_you_mean;

use super::calls::{Formal, Given};
use super::{Checker, LocalFacts, Meaning};
use crate::flaw::{Flaw, Span};
use crate::methods::{METHODS, Receiver};
use crate::syntax::tree::{self, Call, Is, Name, Operator};
use crate::typed::{Expr, Kind, LocalId, Method, MethodCall};
use crate::types::{Data, Known, Ty};

/// Names from other languages, and what to write here.
const HABITS: &[(&[&str], &str)] = &[
    (&["len", "size", "count", "length", "Count", "Length"], "write `.length`, with no brackets"),
    (&["capacity"], "write `.capacity`, with no brackets"),
    (&["add", "push_back", "Add"], "write `.push(item)`"),
    (&["push_front", "unshift"], "write `.insert(0, item)`"),
    (&["pop_front", "shift"], "write `.remove_at(0)`"),
    (&["pop_back"], "write `.pop()`"),
    (&["first", "front"], "write `[0]`"),
    (&["back", "top", "peek"], "write `.last()`"),
    (
        &["indexOf", "index_of", "index", "position", "findIndex"],
        "write `.find(item)`, or `.find(where: it > 2)`",
    ),
    (&["includes", "has", "has_key", "contains_key", "containsKey"], "write `.contains(…)`"),
    (&["some", "any"], "write `.contains(where: it > 2)`"),
    (&["erase", "delete", "splice", "swap_remove"], "write `.remove(item)`, or `.remove_at(index)`"),
    (&["filter", "retain"], "write `.remove(where: it > 2)`"),
    (&["sort_by", "sort_by_key", "sort_custom", "sortBy", "sorted"], "write `.sort(by: it.cost)`"),
    (
        &["keys", "values", "items", "entries", "iter", "enumerate", "forEach", "map"],
        "write `for key, item in all { … }`",
    ),
    (&["substr", "substring", "sub"], "write `.slice(from, to)`"),
    (&["to_upper", "toUpperCase", "to_uppercase"], "write `.upper()`"),
    (&["to_lower", "toLowerCase", "to_lowercase"], "write `.lower()`"),
    (&["extend", "concat", "append_array", "push_str"], "write `.append(more)`"),
    (&["clone", "copy", "duplicate"], "`=` and `let` copy it"),
    (&["sum", "min", "max", "reduce", "fold", "join"], "go through its items with `for item in all { … }`"),
    (&["empty"], "write `.is_empty()`"),
    (&["pick_random", "choose", "random"], "write `all[random_whole(0, all.length - 1)]`"),
];

fn receiver_kind(data: Data) -> Option<Receiver> {
    Some(match data {
        Data::Array(..) => Receiver::Array,
        Data::List(..) => Receiver::List,
        Data::Map(..) => Receiver::Map,
        Data::Text(_) => Receiver::Text,
        Data::Struct(_) => return None,
    })
}

impl Checker<'_> {
    /// For a name that some data lacks.
    pub(super) fn help_for_member(&self, ty: Ty, name: &str, is_called: bool) -> Option<String> {
        let data = self.types.data(ty)?;
        let kind = receiver_kind(data)?;
        let own = || METHODS.iter().filter(|it| it.of.contains(&kind)).map(|it| it.name);
        let is_of_lists = METHODS.iter().any(|it| it.name == name && it.of.contains(&Receiver::List));
        let help = match (kind, name) {
            _ if !is_called && self.types.fields(data.item()).iter().any(|field| field.name == name) => {
                format!("choose an item first, as in `[0].{name}`")
            }
            (_, "count") if !is_called => HABITS[0].1.to_owned(),
            _ if own().any(|own| own == name) => format!("call it: `.{name}(…)`"),
            (Receiver::Map, "set" | "put" | "insert" | "push" | "add") => {
                "write `map[key] = value`".to_owned()
            }
            (Receiver::Array, _) if is_of_lists || name == "add" => {
                format!(
                    "an array keeps its length; declare it as `list<{}, {}>`",
                    self.types.name(data.item()),
                    data.capacity()
                )
            }
            _ if let Some((_, help)) = HABITS.iter().find(|(names, _)| names.contains(&name)) => {
                (*help).to_owned()
            }
            (Receiver::Map, _) if !is_called && self.is_text(data.item()) => format!("write `[\"{name}\"]`"),
            _ => {
                let all = || format!("choose from `length`, `{}`", own().collect::<Vec<_>>().join("`, `"));
                did_you_mean(name, own().chain(["length", "capacity"])).unwrap_or_else(all)
            }
        };
        Some(help)
    }

    /// `receiver` is what stands in front of the call, or else its first argument.
    pub(super) fn method(&mut self, call: &Call, receiver: Expr) -> Expr {
        let (name, span) = (call.name.text.as_str(), call.name.span);
        let Some(data) = self.types.data(receiver.ty) else { return Expr::wrong(span) };
        let found = receiver_kind(data)
            .and_then(|kind| METHODS.iter().find(|it| it.name == name && it.of.contains(&kind)));
        let Some(found) = found else {
            let help = self.help_for_member(receiver.ty, name, true).or_else(|| self.help_for_function(name));
            return self.report_lack(&receiver, &call.name, help);
        };
        self.refer(name, span, Meaning::Method(found), Ty::Nothing);
        let formals = found
            .parameters
            .iter()
            .map(|name| Formal { name: name.trim_end_matches('?'), is_optional: name.ends_with('?') });
        let formals: Vec<_> = [Formal { name: "", is_optional: false }].into_iter().chain(formals).collect();
        let Some(given) = self.match_arguments(call, &formals) else { return Expr::wrong(span) };
        if found.changes && !self.change(&receiver, !matches!(name, "pop" | "remove" | "remove_at")) {
            return Expr::wrong(span);
        }
        let subject = format!("`{}`", self.written(receiver.span));
        let mut call =
            MethodCall { method: Method::Clear, receiver, arguments: Vec::new(), it: None, subject };
        let compare = |operator, a: Expr, b: f64| {
            Expr::of_two([a, Expr::number(b, span)], Ty::Bool, |sides| Kind::Compare(operator, sides))
        };
        let (item, is_text) = (data.item(), matches!(data, Data::Text(_)));
        let letter = if is_text { self.types.intern(Data::Text(1)) } else { item };
        let argument = |at: usize| given.iter().find(|(place, _)| *place == at).map(|(_, expr)| *expr);
        let mut typed = |this: &mut Self, types: &[Ty]| {
            call.arguments
                .extend((1..).zip(types).filter_map(|(at, &ty)| Some(this.typed(argument(at)?, ty))));
        };
        let (method, ty) = match (name, data) {
            ("is_empty", _) => return compare(Operator::Equal, self.length_of(call.receiver), 0.0),
            ("is_full", _) => {
                return compare(Operator::Equal, self.length_of(call.receiver), data.capacity().into());
            }
            ("code", _) => {
                let index =
                    argument(1).map_or(Expr::number(0.0, span), |index| self.typed(index, Ty::Number));
                return Expr::of_two([call.receiver, index], Ty::Number, Kind::Item);
            }
            ("push" | "append", Data::Text(_)) => {
                call.arguments.extend(argument(1).map(|more| self.any_text(more)));
                (Method::Append, Ty::Nothing)
            }
            ("push", _) => {
                typed(self, &[item]);
                (Method::Push, Ty::Nothing)
            }
            ("append", _) => (self.appended(&mut call, argument(1), item), Ty::Nothing),
            ("insert", _) => {
                typed(self, &[Ty::Number, item]);
                (Method::Insert, Ty::Nothing)
            }
            ("remove_at", _) => {
                typed(self, &[Ty::Number]);
                (Method::RemoveAt, letter)
            }
            ("fill", _) => {
                typed(self, &[item]);
                (Method::Fill, Ty::Nothing)
            }
            ("get", Data::Map(key, value, _)) => {
                typed(self, &[key, value]);
                let default = Expr::new(Kind::Known(self.types.default_of(value)), value, span);
                call.arguments.extend(argument(2).is_none().then_some(default));
                (Method::Get, value)
            }
            ("slice", _) => {
                typed(self, &[Ty::Number, Ty::Number]);
                call.arguments
                    .extend(argument(2).is_none().then(|| Expr::number(data.capacity().into(), span)));
                (Method::Slice, call.receiver.ty)
            }
            ("pop", _) => (Method::Pop, letter),
            ("last", _) => (Method::Last, letter),
            ("clear", _) => (Method::Clear, Ty::Nothing),
            ("shuffle", _) => (Method::Shuffle, Ty::Nothing),
            ("reverse", _) => (Method::Reverse, Ty::Nothing),
            ("upper", _) => (Method::Upper, call.receiver.ty),
            ("lower", _) => (Method::Lower, call.receiver.ty),
            ("sort", _) => (self.sort(&mut call, argument(1), argument(2), span), Ty::Nothing),
            _ => {
                if !self.sought(&mut call, &given, name, span) {
                    return Expr::wrong(span);
                }
                match name {
                    "remove" => (Method::Remove, if call.it.is_some() { Ty::Number } else { Ty::Bool }),
                    "count" => (Method::Count, Ty::Number),
                    _ => (Method::Find, Ty::Number),
                }
            }
        };
        if call.arguments.iter().any(|argument| argument.ty == Ty::Wrong) {
            return Expr::wrong(span);
        }
        let expr = Expr::new(Kind::Method(Box::new(MethodCall { method, ..call })), ty, span);
        if name == "contains" { compare(Operator::AtLeast, expr, 0.0) } else { expr }
    }

    /// `append` takes an array or a list. Given one item, it is `push`, as in other languages.
    fn appended(&mut self, call: &mut MethodCall, more: Option<&tree::Expr>, item: Ty) -> Method {
        let Some(more) = more else { return Method::Append };
        let is_literal = matches!(more.kind, Is::Array(_) | Is::Filled(_))
            && !matches!(self.types.data(item), Some(Data::Array(..) | Data::List(..)));
        let want = if is_literal { self.types.intern(Data::Array(item, crate::types::ANY)) } else { item };
        let more = self.value(more, Some(want));
        let is_many =
            matches!(self.types.data(more.ty), Some(Data::Array(own, _) | Data::List(own, _)) if own == item);
        call.arguments.push(if is_many { more } else { self.expect(more, item) });
        if is_many { Method::Append } else { Method::Push }
    }

    /// The item or the key that is looked for, or the test that `where` gives.
    fn sought(&mut self, call: &mut MethodCall, given: &Given, name: &str, span: Span) -> bool {
        let Some(data) = self.types.data(call.receiver.ty) else { return false };
        let argument = match (data, &given[1..]) {
            (Data::Text(_), &[(_, text)]) => self.any_text(text),
            (_, &[(1, item)]) => self.typed(item, data.item()),
            (_, &[(_, test)]) => {
                let (it, test) = self.for_each_item(&call.receiver, |this| this.typed(test, Ty::Bool));
                call.it = Some(it);
                test
            }
            _ => {
                let help = match name {
                    "count" => {
                        "write `.length` for all, `.count(item)`, or `.count(where: it > 2)`".to_owned()
                    }
                    _ => format!("write `.{name}(item)` or `.{name}(where: it > 2)`"),
                };
                self.report(Flaw::new(span, format!("`{name}` needs an item or a test")).help(help));
                return false;
            }
        };
        call.arguments.push(argument);
        true
    }

    fn sort(
        &mut self,
        call: &mut MethodCall,
        by: Option<&tree::Expr>,
        descending: Option<&tree::Expr>,
        span: Span,
    ) -> Method {
        if let Some(by) = by {
            let (it, key) = self.for_each_item(&call.receiver, |this| this.sort_key(by));
            let capacity = self.types.data(call.receiver.ty).map_or(1, Data::capacity);
            // The keys are worked out into an array.
            let is_sound = self.data_type(Data::Array(key.ty, capacity), by.span) != Ty::Wrong;
            call.arguments.push(if is_sound { key } else { Expr::wrong(span) });
            call.it = Some(it);
        }
        let ascending = || Expr::new(Kind::Known(Known::flag(false)), Ty::Bool, span);
        call.arguments.push(descending.map_or_else(ascending, |flag| self.typed(flag, Ty::Bool)));
        Method::Sort
    }

    /// An expression of `it`. A bare name can also be a field of the item, or a function that takes it.
    fn sort_key(&mut self, by: &tree::Expr) -> Expr {
        let it = || tree::Expr { kind: Is::Name("it".into()), span: by.span };
        let Is::Name(text) = &by.kind else { return self.value(by, None) };
        let name = Name { text: text.clone(), span: by.span };
        let kind = match self.find_function(&name) {
            _ if text == "it" => it().kind,
            Some(_) => Is::Call(Box::new(Call { receiver: Some(it()), name, arguments: Vec::new() })),
            None => Is::Member(Box::new(it()), name),
        };
        self.value(&tree::Expr { kind, span: by.span }, None)
    }

    /// Checks an expression in which `it` is an item.
    fn for_each_item(&mut self, all: &Expr, check: impl FnOnce(&mut Self) -> Expr) -> (LocalId, Expr) {
        let item = self.types.data(all.ty).map_or(Ty::Wrong, Data::item);
        let name = Name { text: "it".into(), span: all.span };
        let it = self.add_local(&name, item, LocalFacts { is_fixed: true, ..LocalFacts::default() });
        let expr = check(self);
        self.frame.visible.pop();
        (it, expr)
    }
}
