//! Reads any text as RON, as well as it can, for an editor that is asked about a file while it is being typed.
//!
//! It never fails. A missing comma, value, quote or bracket is taken as written, and what fits nowhere is skipped.
//! Brackets beyond [`DEEPEST`] deep are skipped too.

use std::ops::Range;

use super::node::{Group, Item, Node, NodeKind, Shape, parse_number};

const DEEPEST: usize = 128;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// Also an attribute, such as `#![enable(implicit_some)]`.
    Comment,
    Word,
    Number,
    Text,
    Sign(char),
}

struct Parser<'a> {
    text: &'a str,
    tokens: Vec<(Kind, Range<usize>)>,
    at: usize,
    /// What would close each bracket that is open.
    closers: Vec<char>,
}

/// The text's tree, whose nodes have no lines, and the bytes of its comments.
pub fn parse(text: &str) -> (Node, Vec<Range<usize>>) {
    let mut tokens = tokens(text);
    let comments = tokens.extract_if(.., |(kind, _)| *kind == Kind::Comment).map(|(_, span)| span).collect();
    let at = tokens.iter().position(|(kind, _)| *kind == Kind::Sign('(')).unwrap_or(tokens.len());
    let root = Parser { text, tokens, at, closers: Vec::new() }.value();
    (root.unwrap_or_else(|| node(0..0, NodeKind::Other)), comments)
}

pub(super) fn tokens(text: &str) -> Vec<(Kind, Range<usize>)> {
    let (mut tokens, mut start) = (Vec::new(), 0);
    while let Some(first) = text[start..].chars().next() {
        let (kind, length) = token(&text[start..], first);
        tokens.extend(kind.map(|kind| (kind, start..start + length)));
        start += length;
    }
    tokens
}

/// The bytes between the quotes of the text that is written at `span`.
pub fn within_quotes(text: &str, span: &Range<usize>) -> Range<usize> {
    let written = &text[span.clone()];
    let Some((opening, rest)) = written.split_once('"') else { return span.clone() };
    let inside = rest.trim_end_matches('#').strip_suffix('"').unwrap_or(rest);
    span.start + opening.len() + 1..span.start + opening.len() + 1 + inside.len()
}

fn node(span: Range<usize>, kind: NodeKind) -> Node {
    Node { span, line: 0, kind }
}

/// The kind and the length of what `rest` starts with. A space has no kind.
fn token(rest: &str, first: char) -> (Option<Kind>, usize) {
    let until = |ends: &dyn Fn(char) -> bool| rest.find(ends).unwrap_or(rest.len());
    let is_word_part = |letter: char| letter.is_alphanumeric() || letter == '_';
    let raw = rest.strip_prefix('r').map(|after| after.len() - after.trim_start_matches('#').len());
    if rest.starts_with("//") || rest.starts_with("#![") {
        (Some(Kind::Comment), until(&|letter| letter == '\n' || letter == '\r'))
    } else if rest.starts_with("/*") {
        (Some(Kind::Comment), block_comment(rest))
    } else if first == '"' {
        (Some(Kind::Text), quoted(rest))
    } else if let Some(hashes) = raw.filter(|hashes| rest[1 + hashes..].starts_with('"')) {
        let (opening, closing) = (hashes + 2, format!("\"{}", &rest[1..=hashes]));
        (
            Some(Kind::Text),
            rest[opening..].find(&closing).map_or(rest.len(), |at| opening + at + closing.len()),
        )
    } else if first.is_ascii_digit() || "+-.".contains(first) {
        (Some(Kind::Number), until(&|letter| !is_word_part(letter) && !"+-.".contains(letter)))
    } else if is_word_part(first) {
        (Some(Kind::Word), until(&|letter| !is_word_part(letter)))
    } else {
        ((!first.is_whitespace() && first != '\u{feff}').then_some(Kind::Sign(first)), first.len_utf8())
    }
}

/// They nest.
fn block_comment(rest: &str) -> usize {
    let (bytes, mut depth, mut at) = (rest.as_bytes(), 1, 2);
    while depth > 0 && at < bytes.len() {
        (depth, at) = match bytes[at..] {
            [b'/', b'*', ..] => (depth + 1, at + 2),
            [b'*', b'/', ..] => (depth - 1, at + 2),
            _ => (depth, at + 1),
        };
    }
    at
}

/// A text can go over several lines. If its end is not followed as a value's is, it is one that has not been closed yet.
fn quoted(rest: &str) -> usize {
    let mut is_escaped = true;
    let close = rest.find(|letter| {
        let closes = letter == '"' && !is_escaped;
        is_escaped = letter == '\\' && !is_escaped;
        closes
    });
    let end = close.map_or(rest.len(), |close| close + 1);
    let is_followed = close.is_some() && rest[end..].trim_start().starts_with([',', ')', ']', '}', ':', '/']);
    rest[..end].find(['\r', '\n']).filter(|_| !is_followed).unwrap_or(end)
}

fn decoded(text: &str, span: &Range<usize>) -> String {
    let (written, inside) = (&text[span.clone()], within_quotes(text, span));
    let has_escapes = written.starts_with('"') && written.contains('\\') && inside.end + 1 == span.end;
    let unescaped = has_escapes.then(|| ron2::ast::decode_string(written).ok()).flatten();
    unescaped.map_or_else(|| text[inside].to_owned(), |(value, _)| value)
}

impl Parser<'_> {
    fn ahead(&self, by: usize) -> Option<Kind> {
        self.tokens.get(self.at + by).map(|(kind, _)| *kind)
    }

    fn advance(&mut self) -> Range<usize> {
        self.at += 1;
        self.tokens[self.at - 1].1.clone()
    }

    fn is_at_key(&self) -> bool {
        !matches!(self.ahead(0), Some(Kind::Sign(_))) && self.ahead(1) == Some(Kind::Sign(':'))
    }

    fn opens(&self, brackets: &str) -> bool {
        matches!(self.ahead(0), Some(Kind::Sign(sign)) if brackets.contains(sign))
            && self.closers.len() < DEEPEST
    }

    /// `None`, with nothing read, where no value starts.
    fn value(&mut self) -> Option<Node> {
        let kind = match self.ahead(0)? {
            _ if self.opens("([{") => return Some(self.group(None)),
            Kind::Sign(_) => return None,
            kind => kind,
        };
        let span = self.advance();
        let kind = match (kind, &self.text[span.clone()]) {
            (Kind::Text, _) => NodeKind::Text(decoded(self.text, &span)),
            (Kind::Number, written) => parse_number(written).map_or(NodeKind::Other, NodeKind::Number),
            (_, "None") => NodeKind::None,
            (_, word @ ("true" | "false")) => NodeKind::Bool(word == "true"),
            _ if self.opens("(") => return Some(self.group(Some(span))),
            (_, word) => {
                let name = Some(word.to_owned());
                NodeKind::Group(Group { shape: Shape::Struct, name, inside: None, items: Vec::new() })
            }
        };
        Some(node(span, kind))
    }

    fn group(&mut self, name: Option<Range<usize>>) -> Node {
        let opening = self.advance();
        let (closer, shape) = match &self.text[opening.clone()] {
            "[" => (']', Shape::List),
            "{" => ('}', Shape::Map),
            _ => (')', Shape::Struct),
        };
        self.closers.push(closer);
        let mut items = Vec::new();
        while self
            .ahead(0)
            .is_some_and(|kind| !matches!(kind, Kind::Sign(sign) if self.closers.contains(&sign)))
        {
            match self.item() {
                Some(item) => items.push(item),
                None => self.at += 1,
            }
        }
        self.closers.pop();
        let inside = opening.end..self.tokens.get(self.at).map_or(self.text.len(), |(_, span)| span.start);
        let end = if self.ahead(0) == Some(Kind::Sign(closer)) { self.advance().end } else { inside.end };
        let (start, name) =
            (name.as_ref().unwrap_or(&opening).start, name.map(|span| self.text[span].to_owned()));
        if name.as_deref() == Some("Some") && items.len() == 1 {
            return items.remove(0).node;
        }
        // A word by itself is a field's name that is being typed.
        let is_field = |item: &Item| {
            !item.key.is_empty() || matches!(item.node.kind, NodeKind::Group(Group { inside: None, .. }))
        };
        let is_tuple = shape == Shape::Struct && !items.is_empty() && !items.iter().any(is_field);
        let shape = if is_tuple { Shape::Tuple } else { shape };
        node(start..end, NodeKind::Group(Group { shape, name, inside: Some(inside), items }))
    }

    fn item(&mut self) -> Option<Item> {
        if !self.is_at_key() {
            let node = self.value()?;
            return Some(Item { key: String::new(), head: node.span.clone(), line: 0, node, comma: None });
        }
        let (head, colon) = (self.advance(), self.advance());
        let value = if self.is_at_key() { None } else { self.value() };
        let missing = || node(colon.end..colon.end, NodeKind::Other);
        Some(Item {
            key: decoded(self.text, &head),
            head,
            line: 0,
            node: value.unwrap_or_else(missing),
            comma: None,
        })
    }
}
