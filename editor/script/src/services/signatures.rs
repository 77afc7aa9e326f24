//! The signature of the call that the cursor is in, from the tokens before it.

use std::ops::Range;

use tickloft_shared::bytecode::Native;

use super::complete::{Cursor, Surroundings};
use super::members::receiver_named;
use super::offers;
use crate::flaw::Span;
use crate::methods::METHODS;
use crate::syntax::RESERVED;
use crate::syntax::lexer::{TokenKind, tokens};
use crate::syntax::tree::Binding;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CallHelp {
    /// The signature, in one line.
    pub label: String,
    pub doc: String,
    /// The bytes of each parameter in the label.
    pub parameters: Vec<Range<usize>>,
    /// The one that is being given.
    pub active: Option<usize>,
}

impl CallHelp {
    fn new(head: &str, parameters: impl IntoIterator<Item = String>, tail: &str, doc: &str) -> Self {
        let (mut label, mut spans) = (format!("{head}("), Vec::new());
        for parameter in parameters {
            label += if spans.is_empty() { "" } else { ", " };
            spans.push(label.len()..label.len() + parameter.len());
            label += &parameter;
        }
        Self { label: format!("{label}){tail}"), doc: doc.trim().to_owned(), parameters: spans, active: None }
    }

    fn place_of(&self, name: &str) -> Option<usize> {
        let is_it =
            |span: &Range<usize>| self.label[span.clone()].split([':', ' ', '?']).next() == Some(name);
        self.parameters.iter().position(is_it)
    }
}

/// Each signature that the call round the byte `offset` of `text` can have, the likeliest first. `text` stands in for
/// the saved `script`.
pub fn signature_help(project: &Surroundings, script: &str, text: &str, offset: usize) -> Vec<CallHelp> {
    let mut before = tokens(text, Span::new(0, text.floor_char_boundary(offset)), &mut Vec::new());
    before.retain(|token| !matches!(token.kind, TokenKind::Comment | TokenKind::End));
    let cursor = Cursor { project, scripts: offers::read_all(&project.scripts, script, text), before };
    let spelling = |at: usize| cursor.before.get(at).map_or("", |token| token.spelling());
    let is_call = |&bracket: &usize| {
        let (name, word) = (bracket.wrapping_sub(1), spelling(bracket.wrapping_sub(2)));
        let is_name = cursor.before.get(name).is_some_and(|token| matches!(token.kind, TokenKind::Word(_)));
        is_name && !RESERVED.contains(&spelling(name)) && spelling(bracket) == "(" && word != "fn"
    };
    let Some(bracket) = cursor.open().into_iter().rfind(is_call) else { return Vec::new() };
    let (mut depth, mut commas, mut label) = (0, 0, None);
    for at in bracket + 1..cursor.before.len() {
        match (spelling(at), depth) {
            ("(" | "[" | "{", _) => depth += 1,
            (")" | "]" | "}", _) => depth -= 1,
            (",", 0) => (commas, label) = (commas + 1, None),
            (":", 0) => label = Some(spelling(at - 1)),
            // A statement has begun, so the call was never closed.
            _ if depth == 0 && cursor.before[at].starts_line && !matches!(spelling(at - 1), "(" | ",") => {
                return Vec::new();
            }
            _ => {}
        }
    }
    let dot = bracket.checked_sub(2).filter(|&dot| spelling(dot) == ".");
    let mut all = cursor.methods(spelling(bracket - 1), dot);
    let is_method = !all.is_empty();
    if !is_method {
        all = cursor.functions(spelling(bracket - 1));
    }
    for help in &mut all {
        // What stands in front of a call is its `who`, or else its first argument.
        let taken = dot.filter(|_| !is_method).map(|_| help.place_of("who").unwrap_or(0));
        let by_place = (0..help.parameters.len()).filter(|&at| Some(at) != taken).nth(commas);
        help.active = label.map_or(by_place, |label| help.place_of(label));
    }
    all.sort_by_key(|help| help.active.is_none());
    all
}

impl Cursor<'_> {
    /// Those of this name that what stands before the token `dot` can have.
    fn methods(&self, name: &str, dot: Option<usize>) -> Vec<CallHelp> {
        let Some(dot) = dot else { return Vec::new() };
        let receiver = self.type_before(dot).and_then(receiver_named);
        let is_possible = receiver.is_some() || self.functions(name).is_empty();
        let own = METHODS.iter().filter(|it| it.name == name && is_possible);
        let own = own.filter(|it| receiver.is_none_or(|receiver| it.of.contains(&receiver)));
        own.map(|it| CallHelp::new(name, it.parameters.iter().map(|it| (*it).to_owned()), "", it.doc))
            .collect()
    }

    fn functions(&self, name: &str) -> Vec<CallHelp> {
        for script in self.visible() {
            let one_line =
                |span: Range<usize>| Vec::from_iter(script.listing.text[span].split_whitespace()).join(" ");
            let written = |all: &[Binding]| Vec::from_iter(all.iter().map(|it| one_line(it.span.range())));
            if let Some(function) = script.tree.functions.iter().find(|it| it.name.text == name) {
                let result = function.result.as_ref().map(|ty| one_line(ty.span().start..function.head.end));
                let tail = result.map_or(String::new(), |result| format!(" -> {result}"));
                return vec![CallHelp::new(
                    name,
                    written(&function.parameters),
                    &tail,
                    &script.function(function).doc,
                )];
            } else if let Some(declared) = script.tree.structs.iter().find(|it| it.name.text == name) {
                let doc = script.listing.comment_on(declared.name.span);
                return vec![CallHelp::new(name, written(&declared.fields), "", &doc)];
            }
        }
        let natives = Native::ALL.iter().copied().filter(|it| it.signature().name == name).map(|native| {
            let (signature, detail) = (native.signature(), offers::native(native).detail);
            let tail = detail.rsplit_once(')').map_or("", |(_, tail)| tail);
            CallHelp::new(name, signature.parameters.iter().map(offers::parameter), tail, signature.doc)
        });
        let built_in = offers::built_in().filter(|it| it.label == name).filter_map(|it| {
            let ((head, _), (inside, tail)) = (it.detail.split_once('(')?, it.detail.rsplit_once(')')?);
            let parameters = inside[head.len() + 1..].split(", ").map(str::to_owned);
            Some(CallHelp::new(head, parameters, tail, &it.doc))
        });
        natives.chain(built_in).collect()
    }
}
