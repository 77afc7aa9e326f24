//! Notes what each name was taken for. Editors go by that, so they cannot disagree with the compiler.

use tickloft_shared::bytecode::{Native, Property};

use super::Checker;
use super::names::Item;
use crate::flaw::Span;
use crate::methods::Signature;
use crate::syntax::lexer::{TokenKind, tokens};
use crate::syntax::tree::{Call, Function, Name};
use crate::typed::LocalId;
use crate::types::Ty;

#[derive(Clone, Debug)]
pub enum Meaning {
    /// What a script declares: its file, and where its name stands there.
    Declared(usize, Span),
    /// An instance variable of whichever script an entity has, by its [`field`](crate::typed::Variable::field).
    OfEntity(u16),
    Native(Native),
    /// The name of one of a native's parameters.
    Argument(Native),
    Method(&'static Signature),
    Property(Property),
    /// A component or a field of one, by its path.
    Component(String),
    /// Anything else that no script declares, such as `other` or a member of one of the engine's enums.
    BuiltIn,
}

/// A name in a script, and what it means there.
#[derive(Clone, Debug)]
pub struct Reference {
    pub file: usize,
    pub span: Span,
    pub meaning: Meaning,
    /// [`Ty::Nothing`] where its meaning tells its type.
    pub ty: Ty,
}

impl Checker<'_> {
    /// `span` may take in brackets round the name. A name that the checker made up is not in it, and is left out.
    pub(super) fn refer(&mut self, name: &str, span: Span, meaning: Meaning, ty: Ty) {
        let within = || {
            let all = tokens(&self.listing().text, span, &mut Vec::new());
            let word = all.iter().find(|token| matches!(token.kind, TokenKind::Word(_)))?;
            (self.written(span).starts_with('(') && word.spelling() == name).then_some(word.span)
        };
        let span = if self.written(span) == name { Some(span) } else { within() };
        let file = self.frame.file;
        self.notes.references.extend(span.map(|span| Reference { file, span, meaning, ty }));
    }

    pub(super) fn refer_to_local(&mut self, span: Span, local: LocalId) {
        let own = &self.frame.locals[local.0].0;
        let (name, ty) = (own.name.clone(), own.ty);
        // `other`, `amount` and `it` have the span of what gives them.
        let is_written = self.written(name.span) == name.text;
        let meaning =
            if is_written { Meaning::Declared(self.frame.file, name.span) } else { Meaning::BuiltIn };
        self.refer(&name.text, span, meaning, ty);
    }

    pub(super) fn refer_to_item(&mut self, name: &Name, item: Option<Item>) {
        let declared = |file: usize, name: &Name| Meaning::Declared(file, name.span);
        let meaning = match item {
            // A value of the project's is a mention.
            None | Some(Item::Value(_)) => return,
            Some(Item::Variable(file, at)) => {
                declared(file, &self.units[file].tree.variables[at].binding.name)
            }
            Some(Item::Struct(at)) => declared(self.structs[at].0, &self.structs[at].1.name),
            Some(Item::Type(Ty::Row(at))) => declared(self.tables[at].0, &self.tables[at].1.name),
            Some(Item::Type(ty)) => {
                let own = self.notes.parts.get(&ty).and_then(|(file, _)| {
                    let found = self.units[*file].tree.enums.iter().find(|it| it.name.text == name.text)?;
                    Some(declared(*file, &found.name))
                });
                own.unwrap_or(Meaning::BuiltIn)
            }
        };
        self.refer(&name.text, name.span, meaning, Ty::Nothing);
    }

    /// Also notes the parameters that the call names.
    pub(super) fn refer_to_function(&mut self, call: &Call, file: usize, function: &Function) {
        self.refer(&call.name.text, call.name.span, Meaning::Declared(file, function.name.span), Ty::Nothing);
        for label in call.labels() {
            if let Some(parameter) = function.parameters.iter().find(|it| it.name.text == label.text) {
                self.refer(
                    &label.text,
                    label.span,
                    Meaning::Declared(file, parameter.name.span),
                    Ty::Nothing,
                );
            }
        }
    }

    /// Notes the members, the states, the columns or the fields of a type that this file declares.
    pub(super) fn note_parts<'n>(&mut self, owner: Ty, names: impl IntoIterator<Item = &'n Name>) {
        self.notes.parts.insert(owner, (self.frame.file, names.into_iter().cloned().collect()));
    }

    pub(super) fn refer_to_part(&mut self, name: &str, span: Span, owner: Ty) {
        let declared = self.notes.parts.get(&owner).and_then(|(file, parts)| {
            Some(Meaning::Declared(*file, parts.iter().find(|part| part.text == name)?.span))
        });
        match (declared, owner) {
            (Some(declared), _) => self.refer(name, span, declared, Ty::Nothing),
            (None, Ty::Enum(at)) if self.types.enums[at].member(name).is_some() => {
                self.refer(name, span, Meaning::BuiltIn, owner);
            }
            (None, _) => {}
        }
    }
}
