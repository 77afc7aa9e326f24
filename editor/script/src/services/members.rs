//! What can follow a dot: the fields and methods of data, and an entity's components.
//!
//! What is being typed seldom parses, so types are followed from declarations as they are written.

use super::complete::Cursor;
use super::offers::{Completion, plain};
use crate::methods::{METHODS, Receiver, Signature};
use crate::syntax::lexer::TokenKind;
use crate::syntax::tree::{Binding, Expr, Is, Struct, TypeName};

/// As much of a type as completion needs.
#[derive(Clone, Copy)]
enum Shape<'t> {
    Written(&'t TypeName),
    /// That of a value such as `[0; 8]` or `Card()`.
    Of(&'t Expr),
    Named(&'t str),
}

impl<'t> Shape<'t> {
    fn of(binding: &'t Binding) -> Option<Self> {
        binding.ty.as_ref().map(Self::Written).or(binding.value.as_ref().map(Self::Of))
    }

    fn name(self) -> &'t str {
        match self {
            Self::Written(TypeName::One(name) | TypeName::Bounded(name, ..)) => &name.text,
            Self::Written(TypeName::Array(..))
            | Self::Of(Expr { kind: Is::Array(_) | Is::Filled(_), .. }) => "[]",
            Self::Of(Expr { kind: Is::Call(call), .. }) => &call.name.text,
            Self::Of(Expr { kind: Is::Vector(_), .. }) => "vector",
            Self::Named(name) => name,
            Self::Of(_) => "",
        }
    }

    /// Of a map, its values'.
    fn item(self) -> Option<Self> {
        match self {
            Self::Written(TypeName::Array(_, item, _)) => Some(Self::Written(item)),
            Self::Written(TypeName::Bounded(_, parts, _)) => parts.last().map(Self::Written),
            Self::Of(Expr { kind: Is::Array(items), .. }) => items.first().map(Self::Of),
            Self::Of(Expr { kind: Is::Filled(parts), .. }) => Some(Self::Of(&parts[0])),
            _ => None,
        }
    }
}

pub(super) fn method(method: &Signature) -> Completion {
    Completion::new(method.name, &format!("{}({})", method.name, method.parameters.join(", ")), method.doc)
}

pub(super) fn receiver_named(ty: &str) -> Option<Receiver> {
    Some(match ty {
        "[]" => Receiver::Array,
        "list" => Receiver::List,
        "map" => Receiver::Map,
        "text" => Receiver::Text,
        _ => return None,
    })
}

impl Cursor<'_> {
    pub(super) fn structure(&self, name: &str) -> Option<&Struct> {
        self.scripts.iter().flat_map(|script| &script.tree.structs).find(|it| it.name.text == name)
    }

    /// That of the chain of names and indices that ends just before the token `end`.
    fn shape_before(&self, end: usize, depth: usize) -> Option<Shape<'_>> {
        let (last, depth) = (end.checked_sub(1)?, depth.checked_sub(1)?);
        let spelling = |at: usize| self.before.get(at).map_or("", |token| token.spelling());
        if spelling(last) == "]" {
            return self.shape_before(self.opening(last)?, depth)?.item();
        }
        let TokenKind::Word(name) = self.before[last].kind else { return None };
        let variables =
            || self.scripts.iter().flat_map(|script| &script.tree.variables).map(|it| &it.binding);
        let declared = || variables().find(|it| it.name.text == name).and_then(Shape::of);
        if spelling(last.wrapping_sub(1)) == "." {
            return match self.shape_before(last - 1, depth).and_then(|owner| self.structure(owner.name())) {
                Some(owner) => owner.fields.iter().find(|field| field.name.text == name).and_then(Shape::of),
                None => declared(),
            };
        } else if name == "it" {
            let call = *self
                .open()
                .iter()
                .rfind(|&&at| at < last && spelling(at) == "(" && spelling(at.wrapping_sub(2)) == ".")?;
            return self.shape_before(call - 2, depth)?.item();
        }
        // The nearest `for`, `let` or parameter of that name, within this declaration.
        let ends_expression = |at: usize| {
            (at..=last)
                .find(|&end| end > at && (self.before[end].starts_line || matches!(spelling(end), "{" | ";")))
        };
        for at in (1..last)
            .rev()
            .take_while(|&at| !matches!(spelling(at), "on" | "fn"))
            .filter(|&at| spelling(at) == name)
        {
            match (spelling(at - 1), spelling(at + 1)) {
                ("for" | ",", "in") => return self.shape_before(ends_expression(at + 2)?, depth)?.item(),
                ("let", "=") if spelling(at + 3) == "(" => return Some(Shape::Named(spelling(at + 2))),
                ("let", "=") => return self.shape_before(ends_expression(at + 2)?, depth),
                ("let" | "(" | ",", ":") if spelling(at - 1) == "let" || self.in_parameters(at) => {
                    return Some(Shape::Named(if spelling(at + 2) == "[" { "[]" } else { spelling(at + 2) }));
                }
                _ => {}
            }
        }
        declared()
    }

    /// The `[` of the `]` at `close`.
    fn opening(&self, close: usize) -> Option<usize> {
        let mut depth = 0;
        (0..=close).rev().find(|&at| {
            depth +=
                i32::from(self.before[at].spelling() == "]") - i32::from(self.before[at].spelling() == "[");
            depth == 0
        })
    }

    fn in_parameters(&self, at: usize) -> bool {
        self.before[..at].iter().rev().map(|token| token.spelling()).find(|word| matches!(*word, "fn" | "{"))
            == Some("fn")
    }

    /// The name of the type of what ends just before the token `end`, or `[]` for an array.
    pub(super) fn type_before(&self, end: usize) -> Option<&str> {
        Some(self.shape_before(end, 32)?.name())
    }

    /// `None` unless what stands before the dot is known to be data.
    pub(super) fn members_of_data(&self) -> Option<Vec<Completion>> {
        let name = self.type_before(self.before.len() - 1)?;
        let receiver = match receiver_named(name) {
            Some(receiver) => receiver,
            None if name == "vector" => return Some(plain(["x", "y", "length"], "number")),
            None => {
                return Some(plain(
                    self.structure(name)?.fields.iter().map(|field| field.name.text.as_str()),
                    name,
                ));
            }
        };
        let methods = METHODS.iter().filter(|it| it.of.contains(&receiver)).map(method);
        Some(plain(["length", "capacity"], "number").into_iter().chain(methods).collect())
    }

    /// The components, or what lies within the one that stands before the dot. Gives also whether one does.
    pub(super) fn components(&self) -> (Vec<Completion>, bool) {
        let (fields, mut path) = (self.project.fields, String::new());
        for back in (2..)
            .step_by(2)
            .take_while(|&back| self.back(back - 1) == "." && self.back(back + 1) == ".")
            .take(4)
        {
            path = if path.is_empty() {
                self.back(back).to_owned()
            } else {
                format!("{}.{path}", self.back(back))
            };
            if !fields.members(&path).is_empty() {
                let offer = |name: &str| {
                    let field = fields.get(&format!("{path}.{name}"));
                    field
                        .is_none_or(|it| it.fixed.is_none())
                        .then(|| Completion::new(name, &path, field.map_or("", |it| &it.doc)))
                };
                return (fields.members(&path).into_iter().filter_map(offer).collect(), true);
            }
        }
        (plain(fields.members(""), "component"), false)
    }
}
