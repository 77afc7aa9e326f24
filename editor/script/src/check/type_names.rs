//! From a type as it is written to the type.

use tickloft_shared::bytecode::{MAX_DATA, MAX_NESTING};
use tickloft_shared::hints::suggest;

use super::Checker;
use super::declared::Lazy;
use super::names::Item;
use crate::flaw::{Flaw, Span};
use crate::syntax::tree::{self, Name, TypeName};
use crate::types::{ANY, Data, TYPE_NAMES, Ty};

impl Checker<'_> {
    /// The type of something that needs room.
    pub(super) fn sized_type(&mut self, name: &TypeName) -> Ty {
        self.resolve(name, false)
    }

    /// A parameter's type, which can leave out lengths and capacities.
    pub(super) fn open_type(&mut self, name: &TypeName) -> Ty {
        self.resolve(name, true)
    }

    fn resolve(&mut self, name: &TypeName, is_open: bool) -> Ty {
        let (parts, count) = match name {
            TypeName::One(name) => return self.named_type(name),
            TypeName::Array(_, item, len) => (std::slice::from_ref(&**item), len),
            TypeName::Bounded(_, parts, capacity) => (&parts[..], capacity),
        };
        let parts: Vec<_> = parts.iter().map(|part| self.resolve(part, is_open)).collect();
        let data = |count| match (name, &parts[..]) {
            (TypeName::Array(..), &[item]) => Data::Array(item, count),
            (_, &[item]) => Data::List(item, count),
            (_, &[key, value]) => Data::Map(key, value, count),
            _ => Data::Text(count),
        };
        match count {
            Some(count) => {
                self.count(count).map_or(Ty::Wrong, |count| self.data_type(data(count), name.span()))
            }
            None if is_open || parts.contains(&Ty::Wrong) => self.data_type(data(ANY), name.span()),
            None => {
                let message = match name {
                    TypeName::Bounded(name, ..) => {
                        format!("this {} needs a capacity, since a game never allocates", name.text)
                    }
                    _ => "this array needs a length".to_owned(),
                };
                let example = self.types.intern(data(8));
                self.report(
                    Flaw::new(name.span(), message)
                        .help(format!("write it as `{}`", self.types.name(example))),
                )
                .ty
            }
        }
    }

    /// A length or a capacity.
    pub(super) fn count(&mut self, expr: &tree::Expr) -> Option<u32> {
        let count = self.typed(expr, Ty::Number);
        let count = self.at_bake(&count)?.as_number();
        if count.fract() == 0.0 && (1.0..=MAX_DATA.into()).contains(&count) {
            return Some(count as u32);
        } else if !self.frame.is_trial {
            self.report(Flaw::new(
                expr.span,
                format!("a length or a capacity is a whole number from 1 to {MAX_DATA}"),
            ));
        }
        None
    }

    pub(super) fn data_type(&mut self, data: Data, span: Span) -> Ty {
        if matches!(
            data,
            Data::Array(Ty::Wrong, _)
                | Data::List(Ty::Wrong, _)
                | Data::Map(Ty::Wrong, ..)
                | Data::Map(_, Ty::Wrong, _)
        ) {
            return Ty::Wrong;
        }
        let ty = self.types.intern(data);
        let message = if self.types.size(ty) > MAX_DATA {
            format!("this needs more than {MAX_DATA} words, at one for each number")
        } else if self.types.depth(ty) > MAX_NESTING {
            format!("data nests at most {MAX_NESTING} deep")
        } else {
            return ty;
        };
        self.report(Flaw::new(span, message)).ty
    }

    /// The built-in type and the declaration that have a name. A script's own `layer` or `terrain` hides the built-in one.
    pub(super) fn type_or_item(&mut self, name: &Name) -> (Option<Ty>, Option<Item>) {
        let item = self.find_item(name);
        let is_hidden =
            matches!(&*name.text, "layer" | "terrain" | "rig" | "rig_clip" | "rig_layer" | "bone" | "skin")
                && matches!(item, Some(Item::Type(_) | Item::Struct(_)));
        (Ty::named(&name.text).filter(|_| !is_hidden), item)
    }

    pub(super) fn named_type(&mut self, name: &Name) -> Ty {
        let (built_in, item) = self.type_or_item(name);
        let is_type = |item: &Item| built_in.is_none() && matches!(item, Item::Type(_) | Item::Struct(_));
        self.refer_to_item(name, item.filter(is_type));
        match (built_in, item) {
            (Some(ty), _) | (_, Some(Item::Type(ty))) => return ty,
            (_, Some(Item::Struct(at))) => return self.declared(Lazy::Struct(at), name).ty,
            _ if name.text == "state" => return Ty::Enum(self.scopes[self.frame.file].states),
            _ => {}
        }
        let lower = name.text.to_lowercase();
        let help = |this: &Self| {
            let meant = match lower.as_str() {
                "int" | "float" | "double" | "integer" | "f32" | "f64" | "i32" | "u32" | "usize" => "number",
                "string" | "str" => {
                    return Some("write `text`, or `text<16>` for one that is built in play".to_owned());
                }
                "vec2" | "vector2" | "point" => "vector",
                "list" | "array" | "vec" => {
                    return Some("write `list<number, 8>`, with its items and its capacity".to_owned());
                }
                "map" | "dictionary" | "dict" | "hashmap" | "set" => {
                    return Some(
                        "write `map<number, bool, 8>`, with its keys, its values and its capacity".to_owned(),
                    );
                }
                _ => &name.text,
            };
            let own = this.visible().filter(|(_, item)| matches!(item, Item::Type(_) | Item::Struct(_)));
            this.elsewhere(&name.text, false)
                .or_else(|| suggest(meant, own.map(|it| it.0).chain(TYPE_NAMES.map(|it| it.0))))
        };
        self.unknown(name.span, format!("there is no type `{}`", name.text), help).ty
    }
}
