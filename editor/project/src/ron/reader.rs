//! Turns nodes into values by their descriptions, and carries on past what it cannot understand.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use glam::Vec2;
use tickloft_shared::Color;
use tickloft_shared::hints::{closest, expected, suggest};
use tickloft_shared::schema::{DescribedRecord, Fields, Record, Type, Value};

use super::node::{Item, Node, NodeKind, Shape};
use super::watch::{Expected, Watch};
use crate::document::from_value;
use crate::{Catalog, Problem, values};

/// The most problems reported for one file. Nobody reads more, and each holds an excerpt.
const MOST_PROBLEMS: usize = 200;

pub struct Reader<'a> {
    pub file: &'a str,
    pub text: &'a str,
    pub catalog: &'a Catalog,
    pub problems: Vec<Problem>,
    pub lines: HashMap<String, u32>,
    /// It is filled in only for an editor.
    pub(crate) watch: Option<Watch>,
    /// Whether values are on their way into a Rust type, which has no room for a missing or unfit one.
    /// Otherwise [`Value::None`] stands for what was reported, so that later items keep their places.
    typed: bool,
}

impl<'a> Reader<'a> {
    pub fn new(file: &'a str, text: &'a str, catalog: &'a Catalog) -> Self {
        Self { file, text, catalog, problems: Vec::new(), lines: HashMap::new(), watch: None, typed: false }
    }

    pub fn report(&mut self, node: &Node, message: String, help: impl Into<Option<String>>) {
        self.report_at(node.line, node.span.clone(), message, help.into());
    }

    fn report_key(&mut self, item: &Item, message: String, help: Option<String>) {
        self.report_at(item.line, item.head.clone(), message, help);
    }

    fn report_at(&mut self, line: u32, span: Range<usize>, message: String, help: Option<String>) {
        let problem = match self.problems.len() {
            ..MOST_PROBLEMS => Problem::error(self.file, message).help(help),
            MOST_PROBLEMS => Problem::error(self.file, "the file has more problems, from here on"),
            _ => return,
        };
        self.problems.push(problem.at(self.text, line, span));
    }

    /// The items of a list that may be left out.
    pub fn list<'n>(&mut self, node: Option<&'n Node>) -> impl Iterator<Item = &'n Node> + use<'n> {
        let group = node.and_then(|node| node.group(Shape::List));
        if let (Some(node), None) = (node, group) {
            self.report(node, "expected a list in `[ ]`".into(), None);
        }
        group.into_iter().flat_map(|group| &group.items).map(|item| &item.node)
    }

    /// The entries of a struct or a map. A repeated key is reported and left out.
    pub fn entries<'n>(&mut self, items: &'n [Item]) -> Vec<&'n Item> {
        let mut seen = HashSet::new();
        let (first, again): (Vec<_>, Vec<_>) = items.iter().partition(|item| seen.insert(&item.key));
        for item in again {
            self.report_key(
                item,
                format!("`{}` is given twice", item.key),
                Some("delete one of them".into()),
            );
        }
        first
    }

    /// Reads a struct into a type of the document. The caller reads the fields named in `others`.
    pub fn typed<T: DescribedRecord>(&mut self, node: &Node, what: &str, others: &[&'static str]) -> T {
        self.typed = true;
        let fields = self.fields(node, &T::RECORD, what, others);
        self.typed = false;
        from_value(&Value::Record(fields)).unwrap_or_else(|_| T::blank())
    }

    /// Reads a struct's fields. The caller reads those named in `others`.
    pub fn fields(&mut self, node: &Node, record: &Record, what: &str, others: &[&'static str]) -> Fields {
        if let Some(watch) = &mut self.watch {
            watch.structs.insert(node.span.start, Expected::new(record, others));
        }
        let mut fields = Fields::default();
        let Some(group) = node.group(Shape::Struct) else {
            let example = record.fields.first().map_or(String::new(), |field| format!("{}: …", field.name));
            self.report(node, format!("expected the fields of {what}, by name, as in `({example})`"), None);
            let unknown = record.fields.iter().filter(|field| field.default.is_none());
            unknown.for_each(|field| fields.set(field.name, self.stand_in(&field.ty)));
            return fields;
        };
        let known = || record.fields.iter().map(|field| field.name).chain(others.iter().copied());
        let mut meant = Vec::new();
        for item in self.entries(&group.items) {
            if let Some(field) = record.field(&item.key) {
                let value = self.value(&item.node, &field.ty);
                if let ("name", Value::Text(name)) = (field.name, &value) {
                    self.lines.entry(name.clone()).or_insert(item.line);
                }
                fields.0.push((item.key.clone(), value));
            } else if record.has_parameters() {
                let value =
                    super::scripts::by_looks(self, &item.node, "no parameter has a value of this shape");
                fields.0.push((item.key.clone(), value));
            } else if !others.contains(&item.key.as_str()) && self.problems.len() <= MOST_PROBLEMS {
                meant.extend(closest(&item.key, known()));
                self.report_key(
                    item,
                    format!("{what} has no field `{}`", item.key),
                    suggest(&item.key, known()),
                );
            }
        }
        for field in record.fields.iter().filter(|field| field.default.is_none()) {
            let misspelt = meant.contains(&field.name);
            if fields.get(field.name).is_none() && (self.typed || misspelt) {
                if !misspelt {
                    let help = format!("add `{}:` with {}", field.name, expected(&field.ty));
                    self.report(node, format!("{what} needs `{}`", field.name), help);
                }
                fields.set(field.name, self.stand_in(&field.ty));
            }
        }
        fields
    }

    fn stand_in(&self, ty: &Type) -> Value {
        if self.typed { values::blank(ty, &tickloft_shared::schema::units::COUNT) } else { Value::None }
    }

    pub fn value(&mut self, node: &Node, ty: &Type) -> Value {
        if let Some(watch) = &mut self.watch {
            watch.types.entry(node.span.start).or_insert(*ty);
        }
        match (ty, &node.kind) {
            (Type::Optional(_), NodeKind::None) => Value::None,
            (Type::Optional(inner), _) => self.value(node, inner),
            (Type::OfField, _) => {
                super::scripts::by_looks(self, node, "a field takes no value of this shape")
            }
            (Type::Bool, NodeKind::Bool(flag)) => Value::Bool(*flag),
            // Every whole number in the document's own types is a `u32`.
            (Type::Integer, NodeKind::Number(number))
                if self.typed && f64::from(*number as u32) != *number =>
            {
                self.report(node, format!("expected a whole number from 0 to {}", u32::MAX), None);
                self.stand_in(ty)
            }
            (Type::Integer | Type::Number, NodeKind::Number(number)) => Value::Number(*number),
            (Type::Text | Type::Ref(_), NodeKind::Text(text)) => Value::Text(text.clone()),
            (Type::Color, NodeKind::Text(text)) if let Some(color) = Color::parse(text) => {
                Value::Color(color)
            }
            (Type::Vec2, NodeKind::Group(pair))
                if let [x, y] = pair.items.as_slice()
                    && [("", ""), ("x", "y")].contains(&(&x.key, &y.key))
                    && let (NodeKind::Number(x), NodeKind::Number(y)) = (&x.node.kind, &y.node.kind) =>
            {
                Value::Vec2(Vec2::new(*x as f32, *y as f32))
            }
            (Type::Set(kind), NodeKind::Group(list)) if list.shape == Shape::List => {
                Value::List(list.items.iter().map(|item| self.value(&item.node, &Type::Ref(*kind))).collect())
            }
            (Type::List(inner), NodeKind::Group(list)) if list.shape == Shape::List => {
                Value::List(list.items.iter().map(|item| self.value(&item.node, inner)).collect())
            }
            (Type::Record(record), NodeKind::Group(group))
                if group.name.as_ref().is_none_or(|name| name == record.name) =>
            {
                Value::Record(self.fields(node, record, record.name, &[]))
            }
            (Type::Choice(choice), NodeKind::Group(group)) if let Some(name) = &group.name => {
                if let Some(variant) = choice.variant(name) {
                    return Value::Variant(name.clone(), self.fields(node, variant, name, &[]));
                }
                let help = suggest(name, choice.variants.iter().map(|variant| variant.name));
                self.report(node, format!("`{name}` is no kind of {}", choice.name), help);
                self.stand_in(ty)
            }
            _ => {
                self.report(node, format!("expected {}", expected(ty)), self.mend(node, ty));
                self.stand_in(ty)
            }
        }
    }

    /// A suggested fix for the usual ways to give a value of the wrong type.
    fn mend(&self, node: &Node, ty: &Type) -> Option<String> {
        let written =
            self.text.get(node.span.clone()).filter(|text| text.len() < 60 && !text.contains('\n'))?;
        Some(match (ty, &node.kind) {
            (Type::Text | Type::Ref(_), NodeKind::Group(word)) if word.inside.is_none() => {
                format!("write `\"{written}\"`")
            }
            (Type::Text | Type::Ref(_), NodeKind::Number(_)) => format!("write `\"{written}\"`"),
            (Type::Choice(_) | Type::Number | Type::Integer | Type::Bool, NodeKind::Text(_)) => {
                "write it without quotes".into()
            }
            (Type::Record(record), NodeKind::Text(_)) if record.has_parameters() => {
                format!("write `(name: {written})`")
            }
            (Type::Vec2, NodeKind::Number(_)) => format!("write `({written}, {written})`"),
            (Type::List(_) | Type::Set(_), NodeKind::Text(_) | NodeKind::Group(_)) => {
                format!("write `[{written}]`")
            }
            _ => return None,
        })
    }
}
