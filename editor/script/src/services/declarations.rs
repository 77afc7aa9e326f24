//! What a script declares, with the comments that explain it. It is read from the tree, so it works on broken text.

use std::ops::Range;

use crate::events::Event;
use crate::flaw::Span;
use crate::syntax::lexer::{Token, TokenKind, tokens};
use crate::syntax::parse;
use crate::syntax::tree::{Binding, Name, Storage, Tree};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SymbolKind {
    Local,
    Parameter,
    Constant,
    /// Each entity has its own.
    Variable,
    Setting,
    /// A `scene`, `run` or `save` variable.
    Shared,
    Function,
    State,
    Handler,
    Enum,
    Member,
    Struct,
    Field,
    Table,
    Column,
    Component,
    /// Of an entity or a component.
    Property,
}

/// One line of a script's outline.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Heading {
    pub name: String,
    pub kind: SymbolKind,
    /// Its declaration, without any body.
    pub detail: String,
    /// The comment beside it or above it.
    pub doc: String,
    /// The bytes of its name.
    pub span: Range<usize>,
    /// The bytes of all of it.
    pub whole: Range<usize>,
    /// Its members, fields, columns, parameters or handlers.
    pub parts: Vec<Heading>,
}

/// A script's declarations, in the order of its text.
pub fn outline(text: &str) -> Vec<Heading> {
    Declarations::new(text).of(&parse(text, &mut Vec::new()))
}

pub(super) struct Declarations<'a> {
    text: &'a str,
    tokens: Vec<Token<'a>>,
}

impl<'a> Declarations<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, tokens: tokens(text, Span::new(0, text.len()), &mut Vec::new()) }
    }

    /// The place of the first token that starts at a byte or after it.
    fn token_at(&self, byte: usize) -> usize {
        self.tokens.partition_point(|token| token.span.start < byte).min(self.tokens.len() - 1)
    }

    /// The comments on the lines right above the declaration that starts at `byte`, or else the one that ends its first
    /// line. What does not start a line has none.
    pub fn comment(&self, byte: usize) -> String {
        let at = self.token_at(byte);
        let words = |token: &Token| self.text[token.span.range()].trim_start_matches('/').trim();
        let mut line = self.tokens[at + 1..].iter().take_while(|token| !token.starts_line);
        if !self.tokens[at].starts_line {
            return String::new();
        } else if let Some(beside) = line.find(|token| token.kind == TokenKind::Comment) {
            return words(beside).to_owned();
        }
        let is_next_up = |pair: &&[Token]| {
            let gap = &self.text[pair[0].span.end..pair[1].span.start];
            pair[0].kind == TokenKind::Comment && pair[0].starts_line && gap.matches('\n').count() == 1
        };
        let above = self.tokens[..=at].windows(2).rev().take_while(is_next_up).count();
        Vec::from_iter(self.tokens[at - above..at].iter().map(words)).join(" ")
    }

    /// The keywords in front of a name, from the first.
    pub fn keywords_before(&self, name: Span) -> Span {
        const OPENERS: [&str; 10] =
            ["let", "for", "enum", "struct", "table", "key", "state", "on", "always", "restart"];
        let mut at = self.token_at(name.start);
        while at > 0 && !self.tokens[at].starts_line && OPENERS.contains(&self.tokens[at - 1].spelling()) {
            at -= 1;
        }
        self.tokens[at].span.to(name)
    }

    /// Where the head that goes on after `name` ends, and where the block after that does, if it has one.
    fn ends(&self, name: Span) -> (usize, usize) {
        let (mut depth, mut head, mut last) = (0usize, None, name.end);
        for token in self.tokens[self.token_at(name.end)..].iter().filter(|it| it.kind != TokenKind::Comment)
        {
            match token.spelling() {
                "{" if depth == 0 => (head, depth) = (Some(last), 1),
                _ if depth == 0 && token.starts_line => break,
                "{" | "(" | "[" => depth += 1,
                "}" if depth <= 1 => return (head.unwrap_or(last), token.span.end),
                "}" | ")" | "]" => depth = depth.saturating_sub(1),
                _ => {}
            }
            last = token.span.end;
        }
        (head.unwrap_or(last), last)
    }

    fn heading(&self, name: &Name, kind: SymbolKind, head: Span, end: usize, parts: Vec<Heading>) -> Heading {
        /// Lines of a declaration beyond these are a large constant's.
        const MOST_LINES: usize = 12;
        let lines = Vec::from_iter(self.text[head.range()].lines().take(MOST_LINES + 1));
        let detail = if lines.len() > MOST_LINES { format!("{} …", lines[0]) } else { lines.join("\n") };
        let (doc, whole) = (self.comment(head.start), head.start..end.max(name.span.end));
        Heading { name: name.text.clone(), kind, detail, doc, span: name.span.range(), whole, parts }
    }

    /// For what has a keyword in front and a block behind.
    fn block(&self, name: &Name, kind: SymbolKind, parts: Vec<Heading>) -> Heading {
        let (start, (head, end)) = (self.keywords_before(name.span).start, self.ends(name.span));
        let end = parts.iter().fold(end, |end, part| end.max(part.whole.end));
        self.heading(name, kind, Span::new(start, head), end, parts)
    }

    fn bindings(&self, all: &[Binding], kind: SymbolKind) -> Vec<Heading> {
        all.iter().map(|it| self.heading(&it.name, kind, it.span, it.span.end, Vec::new())).collect()
    }

    fn handlers(&self, tree: &Tree, state: usize) -> Vec<Heading> {
        let own = tree.handlers.iter().filter(|handler| handler.state == state);
        let each = own.map(|handler| {
            let mut heading = self.block(&handler.event, SymbolKind::Handler, Vec::new());
            let of_event = Event::named(&heading.name).map_or("", |event| event.doc);
            heading.doc = format!("{of_event}\n\n{}", heading.doc).trim().to_owned();
            heading
        });
        each.collect()
    }

    pub fn of(&self, tree: &Tree) -> Vec<Heading> {
        let mut all = self.handlers(tree, 0);
        for variable in &tree.variables {
            let kind = match variable.storage {
                Storage::Const => SymbolKind::Constant,
                Storage::Instance => SymbolKind::Variable,
                Storage::Setting => SymbolKind::Setting,
                Storage::Scene | Storage::Run | Storage::Save => SymbolKind::Shared,
            };
            all.push(self.heading(
                &variable.binding.name,
                kind,
                variable.span,
                variable.span.end,
                Vec::new(),
            ));
        }
        for declared in &tree.enums {
            let member = |name: &Name| Heading {
                detail: format!("{}.{}", declared.name.text, name.text),
                ..self.heading(name, SymbolKind::Member, name.span, name.span.end, Vec::new())
            };
            all.push(self.block(
                &declared.name,
                SymbolKind::Enum,
                declared.members.iter().map(member).collect(),
            ));
        }
        for declared in &tree.structs {
            let fields = self.bindings(&declared.fields, SymbolKind::Field);
            all.push(self.block(&declared.name, SymbolKind::Struct, fields));
        }
        for table in &tree.tables {
            all.push(self.block(
                &table.name,
                SymbolKind::Table,
                self.bindings(&table.columns, SymbolKind::Column),
            ));
        }
        for function in &tree.functions {
            let parameters = self.bindings(&function.parameters, SymbolKind::Parameter);
            let end = self.ends(function.head).1;
            all.push(self.heading(&function.name, SymbolKind::Function, function.head, end, parameters));
        }
        for (state, name) in (1..).zip(&tree.states) {
            all.push(self.block(name, SymbolKind::State, self.handlers(tree, state)));
        }
        all.sort_by_key(|heading| heading.span.start);
        all
    }
}
