//! Calls of the engine's functions, and of those that the compiler has itself: `pick`, `assert` and the conversions.

use tickloft_shared::bytecode::{Fallback, Native, Parameter, Type, Word};
use tickloft_shared::url;

use super::calls::Formal;
use super::names::Item;
use super::{Checker, Meaning};
use crate::flaw::{Flaw, Span};
use crate::syntax::tree::{self, Call};
use crate::typed::{Expr, Kind, Method, MethodCall, Piece};
use crate::types::{ANY, Const, Data, Known, Ty};

pub fn fallback(parameter: &Parameter, span: Span) -> Expr {
    match parameter.fallback {
        Some(Fallback::Me) => Expr::new(Kind::Me, Ty::Entity, span),
        Some(Fallback::Is(number)) => {
            Expr::constant(Const::Word(Word::number(number)), parameter.ty.into(), span)
        }
        _ => Expr::constant(Const::ZERO, parameter.ty.into(), span),
    }
}

fn required<const N: usize>(names: [&str; N]) -> [Formal<'_>; N] {
    names.map(|name| Formal { name, is_optional: false })
}

fn method(method: Method, receiver: Expr, arguments: Vec<Expr>) -> Expr {
    let span = receiver.span;
    let call = MethodCall { method, receiver, arguments, it: None, subject: String::new() };
    Expr::new(Kind::Method(Box::new(call)), Ty::Number, span)
}

impl Checker<'_> {
    pub(super) fn native(
        &mut self,
        call: &Call,
        native: Native,
        mut first: Option<Expr>,
        is_statement: bool,
    ) -> Expr {
        let (signature, span) = (native.signature(), call.name.span);
        self.refer(signature.name, span, Meaning::Native(native), Ty::Nothing);
        call.labels().for_each(|it| self.refer(&it.text, it.span, Meaning::Argument(native), Ty::Nothing));
        let parameters = signature.parameters;
        let formals =
            parameters.iter().map(|it| Formal { name: it.name, is_optional: it.fallback.is_some() });
        let Some(given) = self.match_arguments(call, &Vec::from_iter(formals)) else {
            return Expr::wrong(span);
        };
        if is_statement && signature.group == "Maths" {
            let flaw = Flaw::new(span, format!("the result of `{}` is not used", signature.name));
            self.warn(flaw.help("it changes nothing by itself, so assign it to something"));
        }
        let mut arguments = Vec::new();
        for &(at, expr) in &given {
            let argument = match parameters[at].ty {
                Type::Template if native == Native::Popup => self.popup_template(expr, first.take()),
                Type::Template => self.template(expr, first.take()),
                // A list that is only read may be a constant or an array too, which is copied into one.
                Type::List(item) if Native::DRAWING.contains(&native) => {
                    let any_array = self.types.intern(Data::Array(item.ty().into(), ANY));
                    let given = first.take().unwrap_or_else(|| self.value(expr, Some(any_array)));
                    let capacity =
                        if let Some(Data::Array(_, len)) = self.types.data(given.ty) { len } else { ANY };
                    let ty = self.types.intern(Data::List(item.ty().into(), capacity));
                    self.expect(given, ty)
                }
                Type::List(item) => {
                    let ty = self.types.intern(Data::List(item.ty().into(), ANY));
                    let list = self.argument(expr, ty, &mut first);
                    if self.change(&list, false) { list } else { Expr::wrong(span) }
                }
                ty => self.argument(expr, ty.into(), &mut first),
            };
            self.check_argument(native, &parameters[at], &argument);
            arguments.push((at, argument));
        }
        if arguments.iter().any(|(_, argument)| argument.ty == Ty::Wrong) {
            return Expr::wrong(span);
        }
        let left_out =
            parameters.iter().enumerate().filter(|(at, _)| given.iter().all(|(taken, _)| taken != at));
        arguments.extend(left_out.map(|(at, parameter)| (at, fallback(parameter, span))));
        self.frame.effects.names_assets |= matches!(native, Native::Zoom | Native::TimeScale);
        Expr::new(Kind::Native(native, arguments), signature.result.map_or(Ty::Nothing, Ty::from), span)
    }

    pub(super) fn check_argument(&mut self, native: Native, parameter: &Parameter, argument: &Expr) {
        let (range, name, span) = (parameter.range, parameter.name, argument.span);
        if let (Kind::Format(pieces, _), Type::Template) = (&argument.kind, parameter.ty) {
            return self.check_template(native, pieces, span);
        }
        // Zero for a time that must be above it plainly means at once.
        let is_outside = |number: &f64| !(range.min..=range.max).contains(number) && *number != 0.0;
        if let Some(number) =
            self.known_number(argument).filter(|it| argument.ty == Ty::Number && is_outside(it))
        {
            let flaw =
                Flaw::new(span, format!("`{name}` cannot be {number}, so it is brought within its range"));
            self.warn(flaw.help(
                format!("give a number from {} to {} {}", range.min, range.max, range.unit).trim_end(),
            ));
        }
    }

    fn check_template(&mut self, native: Native, pieces: &[Piece], span: Span) {
        if let (Native::OpenUrl, [Piece::Words(address)]) = (native, pieces)
            && let Err(why) = url::check(address)
        {
            let flaw = Flaw::new(span, format!("the game cannot open this address: {why}"));
            self.report(flaw.help("write one such as \"https://example.com/privacy\""));
        }
    }

    /// Hands `first` back if the name is none of these.
    pub(super) fn built_in_call(&mut self, call: &Call, first: Option<Expr>) -> Result<Expr, Option<Expr>> {
        let (built_in, declared) = self.type_or_item(&call.name);
        let is_enum = built_in.is_none() && matches!(declared, Some(Item::Type(Ty::Enum(_))));
        self.refer_to_item(&call.name, declared.filter(|_| is_enum));
        let checked = match (call.name.text.as_str(), built_in, declared) {
            ("pick", ..) => self.pick(call, first),
            (_, Some(ty @ (Ty::Number | Ty::Ref(_) | Ty::Set(_))), _)
            | (_, _, Some(Item::Type(ty @ Ty::Enum(_)))) => {
                self.match_arguments(call, &required(["x"])).map(|given| self.convert(given[0].1, ty, first))
            }
            ("tween", ..) => self.tween(call, first),
            ("assert", ..) => self.assertion(call, first),
            _ => return Err(first),
        };
        Ok(checked.unwrap_or(Expr::wrong(call.name.span)))
    }

    /// A type's name, used as a function.
    fn convert(&mut self, expr: &tree::Expr, ty: Ty, mut first: Option<Expr>) -> Expr {
        match ty {
            Ty::Number => match first.unwrap_or_else(|| self.value(expr, None)) {
                value @ Expr { ty: Ty::Number | Ty::Bool | Ty::Enum(_) | Ty::Row(_), .. } => {
                    Expr::new(Kind::Cast(Box::new(value)), ty, expr.span)
                }
                text if self.is_text(text.ty) => method(Method::Parse, self.as_built_text(text), Vec::new()),
                other => self.mismatch("a bool, a member, a row or a text", &other, None),
            },
            Ty::Enum(at) => {
                // Looking it up makes a number that is no member a fault.
                let count = self.types.enums[at].members.len();
                let members = Known::Parts((0..count).map(|member| Known::number(member as f64)).collect());
                let members = Expr::new(
                    Kind::Known(members),
                    self.types.intern(Data::Array(ty, count.max(1) as u32)),
                    expr.span,
                );
                Expr::of_two([members, self.argument(expr, Ty::Number, &mut first)], ty, Kind::Item)
            }
            _ => self.argument(expr, ty, &mut first),
        }
    }

    fn pick(&mut self, call: &Call, mut first: Option<Expr>) -> Option<Expr> {
        let (mut both, numbers) = ([None, None], self.types.intern(Data::Array(Ty::Number, ANY)));
        for (at, expr) in self.match_arguments(call, &required(["into", "weights"]))? {
            let value = first.take().unwrap_or_else(|| self.value(expr, Some(numbers)));
            let is_list = matches!(self.types.data(value.ty), Some(Data::List(Ty::Number, _)));
            both[at] = Some(if is_list { value } else { self.expect(value, numbers) })
                .filter(|it| it.ty != Ty::Wrong);
        }
        let [Some(into), Some(weights)] = both else { return None };
        if self.known(&into).is_some() {
            let flaw = Flaw::new(into.span, "`pick` cannot fill a constant");
            return Some(self.report(flaw.help("declare it with `var` or `let`")));
        }
        self.change(&into, false).then(|| method(Method::Pick, into, vec![weights]))
    }

    /// With no message, it gives the condition as it is written.
    fn assertion(&mut self, call: &Call, mut first: Option<Expr>) -> Option<Expr> {
        let formals =
            [("condition", false), ("message", true)].map(|(name, is_optional)| Formal { name, is_optional });
        let given = self.match_arguments(call, &formals)?;
        let argument = |at: usize| given.iter().find(|(place, _)| *place == at).map(|(_, expr)| *expr);
        let condition = self.argument(argument(0)?, Ty::Bool, &mut first);
        let message = match argument(1) {
            Some(message) => self.template(message, None),
            None => {
                let words = vec![Piece::Words(self.written(condition.span).to_owned())];
                Expr::new(Kind::Format(words, String::new()), Ty::Number, condition.span)
            }
        };
        Some(Expr::of_two([condition, message], Ty::Nothing, Kind::Assert))
    }
}
