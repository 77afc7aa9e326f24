//! Cuts WGSL into tokens. It accepts any text, and leaves it to naga to say what is wrong with it.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// A name or a keyword.
    Word,
    Number,
    Comment,
    /// Any other single character.
    Symbol,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    /// Its first byte in the whole text.
    pub start: usize,
}

impl Token<'_> {
    pub fn span(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }
}

/// All of `text` but its blank space, in order.
pub fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
    let is_blank = |c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200e}' | '\u{200f}');
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(is_blank);
        let first = rest.chars().next()?;
        let is_digit = |text: &str| text.starts_with(|c: char| c.is_ascii_digit());
        let in_word = |c: char| c == '_' || c.is_ascii_alphanumeric() || !(c.is_ascii() || is_blank(c));
        let (kind, len) = if rest.starts_with("//") {
            let ends_line = |c| matches!(c, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}');
            (TokenKind::Comment, rest.find(ends_line).unwrap_or(rest.len()))
        } else if rest.starts_with("/*") {
            (TokenKind::Comment, block_comment(rest.as_bytes()))
        } else if is_digit(rest) || first == '.' && is_digit(&rest[1..]) {
            (TokenKind::Number, number(rest.as_bytes()))
        } else if in_word(first) {
            (TokenKind::Word, rest.find(|c| !in_word(c)).unwrap_or(rest.len()))
        } else {
            (TokenKind::Symbol, 1)
        };
        let token = Token { kind, text: &rest[..len], start: text.len() - rest.len() };
        rest = &rest[len..];
        Some(token)
    })
}

/// The length of the comment that `text` starts with. Block comments nest.
fn block_comment(text: &[u8]) -> usize {
    let (mut depth, mut at) = (1, 2);
    while depth > 0 && at < text.len() {
        (depth, at) = match text[at..] {
            [b'/', b'*', ..] => (depth + 1, at + 2),
            [b'*', b'/', ..] => (depth - 1, at + 2),
            _ => (depth, at + 1),
        };
    }
    at
}

/// The length of the number that `text` starts with, with its exponent and its suffix.
fn number(text: &[u8]) -> usize {
    let exponent = if matches!(text, [b'0', b'x' | b'X', ..]) { b'p' } else { b'e' };
    let goes_on = |pair: &&[u8]| match pair[1] {
        b'+' | b'-' => pair[0].to_ascii_lowercase() == exponent,
        next => next == b'.' || next.is_ascii_alphanumeric(),
    };
    1 + text.windows(2).take_while(goes_on).count()
}
