//! Says what each part of a script is, from its tokens alone, so it works on any text.

use std::ops::Range;

use crate::flaw::Span;
use crate::syntax::RESERVED;
use crate::syntax::lexer::{Token, TokenKind, tokens};
use crate::types::{TYPE_NAMES, Ty};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Highlight {
    Comment,
    Keyword,
    /// Also a colour.
    Number,
    Text,
    /// Also a member of an enum, a constant in capitals, and a state.
    Type,
    /// Also an event.
    Function,
    /// Also the name of an argument.
    Property,
}

/// Words that are keywords at the start of a statement or a declaration, unless they are assigned to.
const OPENERS: &[&str] = &[
    "always", "const", "enum", "go", "loop", "on", "repeat", "restart", "run", "save", "scene", "setting",
    "state", "struct", "table", "use", "var", "wait",
];

/// Words that are keywords only after certain others, and `other`, which is shown as one.
const FOLLOWERS: &[&str] = &["by", "from", "key", "other", "until", "was"];

/// Every word that can be a keyword, for the grammars of other editors.
pub fn keywords() -> impl Iterator<Item = &'static str> {
    RESERVED.iter().chain(OPENERS).chain(FOLLOWERS).copied()
}

/// The types that no script declares.
pub fn type_names() -> impl Iterator<Item = &'static str> {
    TYPE_NAMES.iter().map(|(name, _)| *name).chain(["list", "map"])
}

/// The bytes of each part that is not plain, in order.
pub fn highlight(text: &str) -> Vec<(Range<usize>, Highlight)> {
    let tokens = tokens(text, Span::new(0, text.len()), &mut Vec::new());
    let parts = tokens.iter().enumerate().filter_map(|(at, token)| {
        let highlight = match token.kind {
            TokenKind::Comment => Highlight::Comment,
            TokenKind::Number(_) | TokenKind::Color(_) => Highlight::Number,
            TokenKind::Text(_) => Highlight::Text,
            TokenKind::Word(word) => of_word(word, token, tokens[..at].last(), &tokens[at + 1])?,
            TokenKind::Sign(_) | TokenKind::End => return None,
        };
        Some((token.span.range(), highlight))
    });
    parts.collect()
}

fn of_word(word: &str, token: &Token, before: Option<&Token>, after: &Token) -> Option<Highlight> {
    let before = before.filter(|_| !token.starts_line).map_or("", Token::spelling);
    let after = if after.starts_line { "" } else { after.spelling() };
    let opens = token.starts_line
        || matches!(before, "{" | "}" | ";" | "=>" | "always" | "restart" | "scene" | "run" | "save");
    let is_used = after.ends_with('=') || matches!(after, "." | "[" | ":" | ",");
    let is_named = after.starts_with(char::is_alphabetic) && !RESERVED.contains(&after);
    Some(match (before, word) {
        (".", _) if after == "(" => Highlight::Function,
        _ if RESERVED.contains(&word) && before != "." => Highlight::Keyword,
        _ if opens && !is_used && OPENERS.contains(&word) => Highlight::Keyword,
        ("wait", "until") | ("]" | ">", "by") | (_, "other") => Highlight::Keyword,
        ("(" | ",", "key") if is_named => Highlight::Keyword,
        (_, "was") if !before.is_empty() && (is_named || after.starts_with('"')) => Highlight::Keyword,
        (")", "from") if after.is_empty() => Highlight::Keyword,
        (_, "list" | "map") if after == "<" => Highlight::Type,
        ("on" | "fn", _) => Highlight::Function,
        ("state" | "go" | "table" | "struct", _) => Highlight::Type,
        _ if after == "(" => Highlight::Function,
        _ if word.starts_with(char::is_uppercase) => Highlight::Type,
        (":" | "->" | "[" | "<", _) if Ty::named(word).is_some() => Highlight::Type,
        (".", _) => Highlight::Property,
        ("(" | ",", _) if after == ":" => Highlight::Property,
        _ => return None,
    })
}
