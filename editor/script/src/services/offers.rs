//! The lists that completions are drawn from, each entry with its signature and its doc.

use tickloft_shared::bytecode::{Fallback, Native, Parameter, Property, Type, Word};

use crate::Source;
use crate::flaw::{Listing, Span};
use crate::syntax::parse;
use crate::syntax::tree::{Function, Storage, Tree};
use crate::types::{EnumType, Ty};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Completion {
    /// What is inserted.
    pub label: String,
    /// Its signature, its declaration or its kind.
    pub detail: String,
    pub doc: String,
}

impl Completion {
    pub fn new(label: &str, detail: &str, doc: &str) -> Self {
        Self { label: label.to_owned(), detail: detail.to_owned(), doc: doc.trim().to_owned() }
    }
}

pub fn plain<'l>(labels: impl IntoIterator<Item = &'l str>, detail: &str) -> Vec<Completion> {
    labels.into_iter().map(|label| Completion::new(label, detail, "")).collect()
}

pub fn engine_enum(ty: Type) -> Option<EnumType> {
    if let Ty::Enum(at) = Ty::from(ty) { EnumType::of_engine().nth(at) } else { None }
}

fn type_name(ty: Type) -> String {
    if let Type::List(item) = ty {
        return format!("list<{}>", type_name(item.ty()));
    }
    let plain = if ty == Type::Template { Some("text") } else { Ty::from(ty).plain_name() };
    plain.map(str::to_owned).or_else(|| Some(engine_enum(ty)?.name)).unwrap_or_default()
}

/// As in `count: number = 1`.
pub fn parameter(parameter: &Parameter) -> String {
    let number = if let Some(Fallback::Is(number)) = parameter.fallback { number } else { 0.0 };
    let fallback = match (parameter.fallback, parameter.ty) {
        (None, ty) => return format!("{}: {}", parameter.name, type_name(ty)),
        (Some(Fallback::Me), _) => "self".to_owned(),
        (_, Type::Number) => number.to_string(),
        (_, Type::Bool) => (number != 0.0).to_string(),
        (_, Type::Vector) => "(0, 0)".to_owned(),
        (_, Type::Color) => tickloft_shared::Color(Word::number(number).as_color()).to_string(),
        (_, ty) => engine_enum(ty).map_or("none".to_owned(), |it| it.members[number as usize].clone()),
    };
    format!("{}: {} = {fallback}", parameter.name, type_name(parameter.ty))
}

pub fn native(native: Native) -> Completion {
    let signature = native.signature();
    let parameters: Vec<_> = signature.parameters.iter().map(parameter).collect();
    let result = signature.result.map_or(String::new(), |ty| format!(" -> {}", type_name(ty)));
    Completion::new(
        signature.name,
        &format!("{}({}){result}", signature.name, parameters.join(", ")),
        signature.doc,
    )
}

pub fn property(property: Property) -> Completion {
    let access = if property.is_writable() { "" } else { ", read only" };
    Completion::new(property.name(), &format!("{}{access}", type_name(property.ty())), property.doc())
}

/// What the compiler has besides the natives.
pub fn built_in() -> impl Iterator<Item = Completion> {
    let all = [
        (
            "pick",
            "pick(into: [number], weights: [number]) -> number",
            "Fills an array with distinct indices, each chosen by its weight, and gives how many.",
        ),
        (
            "assert",
            "assert(condition: bool, message: text)",
            "Stops the handler with a fault, unless the condition holds.",
        ),
        (
            "tween",
            "tween(field, to, seconds: number, ease: Ease = InOut, repeat: Repeat = Once)",
            "Changes a component's number, vector or colour smoothly. It does not wait.",
        ),
        ("all", "for e in all(tags)", "Every entity with one of the tags."),
        (
            "within",
            "for e in within(radius, tags, of: point)",
            "Every entity with one of the tags that is so near.",
        ),
        ("number", "number(x) -> number", "A boolean, an enum's member or a table's row as a number."),
        ("dt", "number", "The length of a step, in seconds."),
        ("other", "entity", "The other party to the event."),
        ("amount", "number", "How much it was hurt or hit, or what a signal carries."),
    ];
    all.into_iter().map(|(label, detail, doc)| Completion::new(label, detail, doc))
}

/// A script, read as well as it can be.
pub struct Read {
    pub listing: Listing,
    pub tree: Tree,
    /// The script being edited can use its names: it is that script, or is named in a `use` there.
    pub is_visible: bool,
}

/// Parses every script. The one being edited comes first.
pub fn read_all(all: &[Source], script: &str, text: &str) -> Vec<Read> {
    let others = all.iter().filter(|other| other.name != script);
    let texts = [(script, text)].into_iter().chain(others.map(|other| (other.name, other.text)));
    let mut all = Vec::<Read>::new();
    for (name, text) in texts {
        let is_visible = all.first().is_none_or(|own| own.tree.uses.iter().any(|used| used.text == name));
        all.push(Read { listing: Listing::new(name, text), tree: parse(text, &mut Vec::new()), is_visible });
    }
    all
}

impl Read {
    fn declared(&self, name: &str, span: Span) -> Completion {
        let first_line = self.listing.text[span.range()].lines().next().unwrap_or_default();
        Completion::new(name, first_line, &self.listing.comment_on(span))
    }

    pub fn variables(&self, wanted: impl Fn(Storage) -> bool) -> Vec<Completion> {
        let variables = self.tree.variables.iter().filter(|variable| wanted(variable.storage));
        variables.map(|variable| self.declared(&variable.binding.name.text, variable.span)).collect()
    }

    pub fn function(&self, function: &Function) -> Completion {
        self.declared(&function.name.text, function.head)
    }

    /// Its enums, structs and tables.
    pub fn types(&self) -> Vec<Completion> {
        let enums = plain(self.tree.enums.iter().map(|it| it.name.text.as_str()), "enum");
        let structs = plain(self.tree.structs.iter().map(|it| it.name.text.as_str()), "struct");
        [enums, structs, plain(self.tree.tables.iter().map(|it| it.name.text.as_str()), "table")].concat()
    }
}
