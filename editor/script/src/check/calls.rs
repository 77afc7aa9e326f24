//! Calls: what is meant by the name, and which argument is which.

use tickloft_shared::bytecode::Native;
use tickloft_shared::hints::{did_you_mean, suggest};

use super::Checker;
use super::declared::{Lazy, untyped_constant};
use super::names::{Item, habit};
use crate::flaw::Flaw;
use crate::methods::METHODS;
use crate::syntax::tree::{self, Call, Is, Name};
use crate::typed::{Expr, Kind};
use crate::types::Ty;

pub struct Formal<'n> {
    /// Empty for what a method is called on.
    pub name: &'n str,
    pub is_optional: bool,
}

/// Each argument with its place among the formals, in the order in which they were written.
pub type Given<'e> = Vec<(usize, &'e tree::Expr)>;

impl Checker<'_> {
    /// `is_statement` if its result is not used.
    pub(super) fn call(&mut self, call: &Call, is_statement: bool) -> Expr {
        let name = &call.name;
        let natives: Vec<_> =
            Native::ALL.iter().copied().filter(|it| it.signature().name == name.text).collect();
        let is_method = METHODS.iter().any(|method| method.name == name.text);
        // A function that takes the name of one of the engine's reaches that by it.
        let function = self.find_function(name).filter(|(_, function)| {
            natives.is_empty() || !self.frame.function.is_some_and(|own| std::ptr::eq(own, *function))
        });
        let is_only_method = is_method && natives.is_empty() && function.is_none();
        let first = match (&call.receiver, call.arguments.first()) {
            (Some(first), _) => {
                Some(first).filter(|first| natives.len() > 1 || self.has_own_type(first) || is_only_method)
            }
            (None, Some((None, first))) if natives.len() > 1 || (is_method && self.has_own_type(first)) => {
                Some(first)
            }
            _ => None,
        };
        let first = first.map(|first| self.value(first, None));
        let first = match (function, first) {
            (_, Some(wrong @ Expr { ty: Ty::Wrong, .. })) => return wrong,
            (Some((file, function)), first)
                if !is_method || self.takes_first(file, function, first.as_ref()) =>
            {
                return self.call_function(call, file, function, first);
            }
            (_, Some(text @ Expr { ty: Ty::TEXT, .. })) if is_method && natives.is_empty() => {
                let built = self.as_built_text(text);
                return self.method(call, built);
            }
            (_, Some(data @ Expr { ty: Ty::Data(_), .. }))
                if is_method || !self.takes_data(&name.text, &natives) =>
            {
                return self.method(call, data);
            }
            (_, first) => first,
        };
        let of_first = |native: &&Native| {
            first.as_ref().map(|it| it.ty) == native.signature().parameters.first().map(|it| it.ty.into())
        };
        let native = natives.iter().find(of_first).or(natives.first());
        if let Some(&native) = native
            .filter(|it| is_statement || it.signature().result.is_some() || Ty::named(&name.text).is_none())
        {
            return self.native(call, native, first, is_statement);
        } else if let Some(Item::Struct(at)) = self.find_item(name) {
            let ty = self.declared(Lazy::Struct(at), name).ty;
            self.refer_to_item(name, Some(Item::Struct(at)));
            call.labels().for_each(|field| self.refer_to_part(&field.text, field.span, ty));
            return self.construct(call, ty, first);
        }
        match (self.built_in_call(call, first), is_method) {
            (Ok(built_in), _) => built_in,
            (Err(Some(first)), true) => self.mismatch("an array, a list, a map or a text", &first, None),
            _ => self.unknown(name.span, format!("there is no function `{}`", name.text), |this| {
                this.help_for_function(&name.text)
            }),
        }
    }

    /// Whether what it means does not depend on the type that is wanted of it.
    fn has_own_type(&mut self, expr: &tree::Expr) -> bool {
        match &expr.kind {
            Is::Name(name) if self.find_local(name).is_some() => true,
            Is::Name(name) if self.types.enums.iter().any(|it| it.member(name).is_some()) => false,
            Is::Name(name) => match self.find_item(&Name { text: name.clone(), span: expr.span }) {
                Some(Item::Variable(file, at)) => {
                    untyped_constant(&self.units[file].tree.variables[at]).is_none()
                }
                _ => true,
            },
            other => matches!(other, Is::Member(..) | Is::Index(_) | Is::Call(_) | Is::Me),
        }
    }

    fn takes_data(&self, name: &str, natives: &[Native]) -> bool {
        use tickloft_shared::bytecode::Type;
        let is_data = |native: &Native| matches!(native.signature().parameters, [first, ..] if matches!(first.ty, Type::List(_) | Type::Template));
        matches!(name, "pick" | "number") || natives.iter().any(is_data)
    }

    pub(super) fn help_for_function(&self, name: &str) -> Option<String> {
        let own = &self.scopes[self.frame.file];
        let scopes = own.uses.iter().map(|&file| &self.scopes[file]).chain([own]);
        let structs =
            self.visible().filter(|(_, item)| matches!(item, Item::Struct(_))).map(|(name, _)| name);
        let known = scopes.flat_map(|scope| scope.functions.keys().copied()).chain(structs);
        let known = known
            .chain(Native::ALL.iter().map(|native| native.signature().name))
            .chain(["pick", "assert", "tween"]);
        match name {
            "all" | "within" => Some(format!("it belongs in a loop: `for e in {name}(…) {{ … }}`")),
            "sleep" => Some("write `wait SECONDS`".to_owned()),
            _ if METHODS.iter().any(|method| method.name == name) => {
                Some(format!("call it on a list: `all.{name}(…)`"))
            }
            _ => habit(name)
                .or_else(|| self.elsewhere(name, true))
                .or_else(|| did_you_mean(name, known))
                .or_else(|| self.elsewhere(name, false)),
        }
    }

    pub(super) fn match_arguments<'e>(&mut self, call: &'e Call, formals: &[Formal]) -> Option<Given<'e>> {
        let (function, names) = (&call.name.text, || formals.iter().map(|formal| formal.name));
        let shown = || names().filter(|name| !name.is_empty());
        let usage = || format!("it takes `({})`", shown().collect::<Vec<_>>().join(", "));
        let who = names().position(|name| name == "who").unwrap_or(0);
        let receiver = call.receiver.iter().map(|receiver| (None, receiver, Some(who)));
        let arguments = call.arguments.iter().map(|(name, value)| (name.as_ref(), value, None));
        let (mut given, mut has_named) = (Given::new(), false);
        for (name, value, place) in receiver.chain(arguments) {
            let is_free = |at: &usize| given.iter().all(|(taken, _)| taken != at);
            let found = match name {
                Some(name) => match names().position(|own| own == name.text) {
                    Some(at) if is_free(&at) => Ok(at),
                    Some(_) => Err(Flaw::new(name.span, format!("`{}` is given twice", name.text))),
                    None => {
                        let noun =
                            if function.starts_with(char::is_uppercase) { "field" } else { "parameter" };
                        let flaw =
                            Flaw::new(name.span, format!("`{function}` has no {noun} `{}`", name.text));
                        Err(flaw.maybe_help(suggest(&name.text, shown())))
                    }
                },
                None if has_named => {
                    Err(Flaw::new(value.span, "this follows a named argument, so it needs a name too")
                        .help(usage()))
                }
                None => (place.or((0..formals.len()).find(is_free)).filter(|&at| at < formals.len()))
                    .ok_or_else(|| {
                        Flaw::new(value.span, format!("this is one argument too many for `{function}`"))
                            .help(usage())
                    }),
            };
            has_named |= name.is_some();
            given.push((found.map_err(|flaw| self.report(flaw)).ok()?, value));
        }
        let is_missing = |(at, formal): &(usize, &Formal)| {
            !formal.is_optional && given.iter().all(|(taken, _)| taken != at)
        };
        if let Some((_, missing)) = formals.iter().enumerate().find(is_missing) {
            self.report(
                Flaw::new(call.name.span, format!("`{function}` needs `{}`", missing.name)).help(usage()),
            );
            return None;
        }
        Some(given)
    }

    /// `first` is the first argument, if it has been checked to find out what is called.
    pub(super) fn argument(&mut self, expr: &tree::Expr, ty: Ty, first: &mut Option<Expr>) -> Expr {
        match first.take() {
            Some(first) => self.expect(first, ty),
            None => self.typed(expr, ty),
        }
    }

    /// `Card(cost: 2)`. A field that is left out has its default.
    fn construct(&mut self, call: &Call, ty: Ty, mut first: Option<Expr>) -> Expr {
        let (fields, span) = (self.types.fields(ty).to_vec(), call.name.span);
        let formals: Vec<_> =
            fields.iter().map(|field| Formal { name: &field.name, is_optional: true }).collect();
        let Some(given) = (ty != Ty::Wrong).then(|| self.match_arguments(call, &formals)).flatten() else {
            return Expr::wrong(span);
        };
        let mut parts: Vec<_> =
            given.iter().map(|&(at, expr)| (at, self.argument(expr, fields[at].ty, &mut first))).collect();
        for (at, field) in
            fields.iter().enumerate().filter(|(at, _)| given.iter().all(|(taken, _)| taken != at))
        {
            parts.push((at, Expr::new(Kind::Known(field.default.clone()), field.ty, span)));
        }
        Expr::new(Kind::Compose(parts), ty, span)
    }
}
