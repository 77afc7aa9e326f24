//! Gives expressions their types.
//!
//! `want` is the type that the place asks for: it decides what `"name"`, `none`, `[]` and a bare member mean, and is
//! not checked.

use tickloft_shared::bytecode::Word;
use tickloft_shared::ids::RefKind;

use super::Checker;
use crate::flaw::{Flaw, Span};
use crate::syntax::lexer::unescape;
use crate::syntax::tree::{self, Is};
use crate::typed::{Expr, Kind, Piece};
use crate::types::{ANY, Const, Data, Known, Ty};

impl Checker<'_> {
    /// It may also be the name of an enum or a table, or a call that has no result.
    pub(super) fn expression(&mut self, expr: &tree::Expr, want: Option<Ty>) -> Expr {
        let span = expr.span;
        let checked = self.deeper(span, |this| match &expr.kind {
            Is::Wrong => Expr::wrong(span),
            Is::Number(number) => Expr::number(*number, span),
            Is::Bool(flag) => Expr::new(Kind::Known(Known::flag(*flag)), Ty::Bool, span),
            Is::Color(color) => Expr::constant(Const::Word(Word::color(color.0)), Ty::Color, span),
            Is::Text(inside) => this.quoted(*inside, span, want),
            Is::None => {
                let ty = want.filter(|ty| matches!(ty, Ty::Ref(_) | Ty::Set(_) | Ty::Wrong));
                Expr::constant(Const::ZERO, ty.unwrap_or(Ty::Entity), span)
            }
            Is::Me => {
                this.frame.effects.uses_self.get_or_insert((this.frame.file, span));
                Expr::new(Kind::Me, Ty::Entity, span)
            }
            Is::Name(name) => this.name(name, span, want),
            Is::Vector(parts) => {
                let parts = parts.each_ref().map(|part| this.typed(part, Ty::Number));
                Expr::of_two(parts, Ty::Vector, Kind::Vector)
            }
            Is::Array(items) => this.items(items, span, want),
            Is::Filled(parts) => this.filled(&parts[0], &parts[1], want),
            Is::Member(owner, name) => this.member(owner, name, want),
            Is::Index(parts) => this.index(&parts[0], &parts[1]),
            Is::Call(call) => this.call(call, false),
            Is::Negate(inner) => this.negate(inner),
            Is::Not(inner) => this.typed(inner, Ty::Bool).wrapped(span, Kind::Not),
            Is::Invert(inner) => this.invert(inner),
            Is::Binary(operator, sides) => this.binary(*operator, sides, want),
            Is::Choose(choice) => this.chosen_value(choice, span, want),
        });
        Expr { span, ..checked.unwrap_or(Expr::wrong(span)) }
    }

    pub(super) fn value(&mut self, expr: &tree::Expr, want: Option<Ty>) -> Expr {
        match self.expression(expr, want) {
            Expr { kind: Kind::Component(_, path), ty: Ty::Nothing, span } => self.no_field(&path, span),
            found @ (Expr { kind: Kind::Whole, .. } | Expr { ty: Ty::Nothing, .. }) => {
                self.mismatch("a value", &found, None)
            }
            value => value,
        }
    }

    pub(super) fn typed(&mut self, expr: &tree::Expr, ty: Ty) -> Expr {
        let value = self.value(expr, Some(ty));
        self.expect(value, ty)
    }

    /// For what goes into `target`, which an overflow then names.
    pub(super) fn typed_for(&mut self, expr: &tree::Expr, ty: Ty, target: &str) -> Expr {
        let mut value = self.typed(expr, ty);
        if let Kind::Format(_, subject) | Kind::Convert(_, subject) = &mut value.kind {
            *subject = format!("`{target}`");
        }
        value
    }

    /// Any text goes into a built text, and an array or a list into a list of the same items.
    pub(super) fn expect(&mut self, value: Expr, ty: Ty) -> Expr {
        let (span, found) = (value.span, self.types.data(value.ty));
        match (self.types.data(ty), found) {
            _ if ty == Ty::Wrong => return Expr::wrong(span),
            _ if self.types.accepts(ty, value.ty) => return value,
            (Some(Data::Text(_)), _) if self.is_text(value.ty) => {
                return self.built_text(vec![Piece::Hole(value)], Some(ty), span);
            }
            (Some(Data::List(wanted, capacity)), Some(Data::List(item, _) | Data::Array(item, _)))
                if wanted == item && capacity != ANY =>
            {
                return Expr::new(Kind::Convert(Box::new(value), "this list".into()), ty, span);
            }
            // A stand-in for data of any length has the wrong one.
            (Some(_), Some(_)) if self.frame.is_trial => return Expr::wrong(span),
            _ => {}
        }
        let declare =
            format!("give the variable its type where it is declared, as in `: {}`", self.types.name(ty));
        let help = match (ty, value.ty, found) {
            (Ty::Bool, Ty::Number, _) => Some("compare it, as in `x != 0`"),
            (Ty::Bool, Ty::Entity, _) => Some("test it with `.alive`"),
            (Ty::Vector, Ty::Entity, _) => Some("write `.position` after it"),
            (Ty::Vector, Ty::Number, _) => Some("write a vector as `(x, y)`"),
            (Ty::Number, Ty::Bool | Ty::Enum(_) | Ty::Row(_), _) | (Ty::Number, _, Some(Data::Text(_))) => {
                Some("turn it into one with `number(…)`")
            }
            (Ty::Entity, Ty::TEXT, _) => Some("find one by its tag, with `nearest(\"tag\")`"),
            (Ty::Color | Ty::Enum(_) | Ty::Number | Ty::Bool, Ty::TEXT, _) => Some("write it without quotes"),
            (Ty::Ref(_) | Ty::Set(_), Ty::TEXT | Ty::Entity, _) if self.known(&value).is_none() => {
                Some(declare.as_str())
            }
            (Ty::TEXT, _, Some(Data::Text(_))) => {
                Some("a `text` is fixed at bake, so declare it with a capacity, as in `text<16>`")
            }
            (Ty::Ref(_) | Ty::Set(_), _, Some(Data::Text(_))) => {
                Some("names are checked at bake, so keep them in an array or a table")
            }
            (Ty::Data(_), Ty::Entity, _) if matches!(value.kind, Kind::Known(_)) => {
                Some("data is never `none`; test `.length`, or keep a `bool` beside it")
            }
            (Ty::Data(_), ..) if self.types.text_capacity(ty).is_some() => {
                Some("put it in braces, as in `\"{x}\"`")
            }
            (Ty::Bool, _, Some(data)) if data.has_length() => Some("test `.length > 0`"),
            (_, _, Some(Data::Array(item, _) | Data::List(item, _))) if item == ty => {
                Some("choose an item, as in `[0]`")
            }
            _ => None,
        };
        self.mismatch(&self.types.a(ty), &value, help)
    }

    pub(super) fn describe(&self, expr: &Expr) -> String {
        if let Kind::Whole = expr.kind {
            format!("all of `{}`", self.types.name(expr.ty))
        } else {
            self.types.a(expr.ty)
        }
    }

    pub(super) fn mismatch(&mut self, expected: &str, found: &Expr, help: Option<&str>) -> Expr {
        if found.ty == Ty::Wrong {
            return Expr::wrong(found.span);
        }
        let flaw = Flaw::new(found.span, format!("expected {expected}, found {}", self.describe(found)));
        self.report(flaw.maybe_help(help.map(str::to_owned)))
    }

    pub(super) fn quoted(&mut self, inside: Span, span: Span, want: Option<Ty>) -> Expr {
        let (ty, kind) = match want {
            Some(Ty::Wrong) => return Expr::wrong(span),
            Some(ty @ (Ty::Ref(kind) | Ty::Set(kind))) => (ty, kind),
            None => (Ty::TEXT, RefKind::Text),
            Some(ty) if self.types.text_capacity(ty).is_some() => {
                let pieces = self.text_pieces(inside);
                return self.built_text(pieces, want, span);
            }
            Some(_) => return Expr::constant(Const::ZERO, Ty::TEXT, span),
        };
        let name = unescape(self.written(inside));
        if let Some(flaw) = self.unshared_hole(&name, inside).filter(|_| ty == Ty::TEXT) {
            return self.report(flaw);
        }
        self.mention(inside, kind, &name);
        self.frame.effects.names_assets |= self.names_assets(ty);
        let constant =
            if ty == Ty::Set(kind) { Const::set(kind, [name]) } else { Const::Name(kind, name.into()) };
        Expr::constant(constant, ty, span)
    }

    fn wanted_item(&self, want: Option<Ty>) -> Option<Ty> {
        match want.and_then(|want| self.types.data(want)) {
            Some(Data::Array(item, _) | Data::List(item, _)) => Some(item),
            _ => want.filter(|&want| want == Ty::Wrong),
        }
    }

    /// `[a, b, c]`: an array, or a list where one is wanted.
    fn items(&mut self, written: &[tree::Expr], span: Span, want: Option<Ty>) -> Expr {
        let wanted = want.and_then(|want| Some((want, self.types.data(want)?)));
        let (mut item, mut items) = (self.wanted_item(want), Vec::new());
        for (at, written) in written.iter().enumerate() {
            let value = self.value(written, item);
            // The first says what the others are, unless it can be made what is wanted.
            let own =
                item.filter(|&item| at > 0 || (item.is_data() && !self.is_open(item))).unwrap_or(value.ty);
            items.push((at, self.expect(value, own)));
            item = Some(own);
        }
        let data = match (wanted, item) {
            (Some((ty, data)), _) if items.is_empty() && data.has_length() && data.capacity() != ANY => {
                return Expr::new(Kind::Known(self.types.default_of(ty)), ty, span);
            }
            (_, Some(Ty::Wrong)) => return Expr::wrong(span),
            (Some((_, Data::List(_, capacity))), Some(item))
                if capacity == ANY || items.len() <= capacity as usize =>
            {
                Data::List(item, if capacity == ANY { items.len().max(1) as u32 } else { capacity })
            }
            (Some((_, Data::List(_, capacity))), _) => {
                let flaw = Flaw::new(
                    span,
                    format!("this has {} items, and the list has room for {capacity}", items.len()),
                );
                return self.report(flaw.help("raise its capacity"));
            }
            (_, Some(item)) if !items.is_empty() => Data::Array(item, items.len() as u32),
            _ => {
                let flaw = Flaw::new(span, "an array cannot be empty, since it never grows");
                return self.report(
                    flaw.help("declare a list, as in `var all: list<number, 8>`, or write `[0; 8]`"),
                );
            }
        };
        Expr::new(Kind::Compose(items), self.data_type(data, span), span)
    }

    fn filled(&mut self, item: &tree::Expr, count: &tree::Expr, want: Option<Ty>) -> Expr {
        let (len, item) = (self.count(count), self.value(item, self.wanted_item(want)));
        let ty = len.map_or(Ty::Wrong, |len| self.data_type(Data::Array(item.ty, len), count.span));
        if ty == Ty::Wrong {
            Expr::wrong(count.span)
        } else {
            Expr::new(Kind::Repeat(Box::new(item)), ty, count.span)
        }
    }

    /// Whether it is a parameter's type that leaves out a length.
    pub(super) fn is_open(&self, ty: Ty) -> bool {
        match self.types.data(ty) {
            None | Some(Data::Struct(_)) => false,
            Some(Data::Map(key, value, capacity)) => {
                capacity == ANY || self.is_open(key) || self.is_open(value)
            }
            Some(data) => data.capacity() == ANY || self.is_open(data.item()),
        }
    }

    fn chosen_value(&mut self, choice: &tree::Choice<tree::Expr>, span: Span, want: Option<Ty>) -> Expr {
        let mut ty = want.filter(|&want| want.is_data() && !self.is_open(want));
        let (choice, is_whole) = self.choice(choice, |this, arm| {
            let value = match ty {
                Some(ty) => this.typed(arm, ty),
                None => this.value(arm, want),
            };
            ty.get_or_insert(value.ty);
            value
        });
        if !is_whole {
            return self
                .report(Flaw::new(span, "this has no value when no arm is chosen").help("add an `else`"));
        }
        Expr::new(Kind::Choose(Box::new(choice)), ty.unwrap_or(Ty::Wrong), span)
    }
}
