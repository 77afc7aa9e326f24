//! Cuts a script into tokens. What other languages write is reported, and then read as it was meant.

use tickloft_shared::Color;

use crate::flaw::{Flaw, Span};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TokenKind<'a> {
    /// A name or a keyword: the parser tells them apart.
    Word(&'a str),
    Sign(&'static str),
    Number(f64),
    Color(Color),
    /// What lies between its quotes.
    Text(Span),
    Comment,
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: TokenKind<'a>,
    pub span: Span,
    pub starts_line: bool,
}

impl<'a> Token<'a> {
    /// The text of a word or a sign. It is empty for any other token.
    pub fn spelling(&self) -> &'a str {
        if let TokenKind::Word(spelling) | TokenKind::Sign(spelling) = self.kind { spelling } else { "" }
    }
}

/// The longer come first.
const SIGNS: &[&str] = &[
    "..=", "<<=", ">>=", "<<", ">>", "&=", "|=", "^=", "..", "==", "!=", "<=", ">=", "+=", "-=", "*=", "/=",
    "%=", "=>", "->", "(", ")", "[", "]", "{", "}", ",", ";", ":", ".", "+", "-", "*", "/", "%", "<", ">",
    "=", "|", "&", "^", "~",
];

/// What is written, what it is read as, and how to write it.
const HABITS: &[(&str, TokenKind, &str)] = &[
    ("&&", TokenKind::Word("and"), "write `and`"),
    ("||", TokenKind::Word("or"), "write `or`"),
    ("===", TokenKind::Sign("=="), "write `==`"),
    ("!==", TokenKind::Sign("!="), "write `!=`"),
    ("~=", TokenKind::Sign("!="), "write `!=`"),
    (":=", TokenKind::Sign("="), "write `=`"),
    ("::", TokenKind::Sign("."), "write `.`"),
    ("++", TokenKind::Sign("+"), "write `+= 1`"),
    ("**", TokenKind::Sign("*"), "write `pow(x, power)`"),
    (">>>", TokenKind::Sign(">>"), "write `>>`"),
    ("−", TokenKind::Sign("-"), "write a plain `-`"),
    ("–", TokenKind::Sign("-"), "write a plain `-`"),
    ("×", TokenKind::Sign("*"), "write `*`"),
];

struct Lexer<'a, 'f> {
    /// Up to the end of what is being read.
    text: &'a str,
    at: usize,
    starts_line: bool,
    flaws: &'f mut Vec<Flaw>,
}

/// The tokens of a part of `text`, comments too, and then [`TokenKind::End`].
pub fn tokens<'a>(text: &'a str, part: Span, flaws: &mut Vec<Flaw>) -> Vec<Token<'a>> {
    let mut lexer = Lexer { text: &text[..part.end], at: part.start, starts_line: true, flaws };
    let mut tokens = Vec::new();
    while let Some(first) = lexer.rest().chars().next() {
        let start = lexer.at;
        if first.is_whitespace() || matches!(first, '\u{feff}' | '\u{200b}') {
            lexer.starts_line |= first == '\n';
            lexer.at += first.len_utf8();
        } else if let Some(kind) = lexer.token(first) {
            tokens.push(Token { kind, span: Span::new(start, lexer.at), starts_line: lexer.starts_line });
            lexer.starts_line &= kind == TokenKind::Comment;
        }
    }
    let end = tokens.last().map_or(part.start, |last| last.span.end);
    tokens.push(Token { kind: TokenKind::End, span: Span::new(end, end), starts_line: true });
    tokens
}

pub fn is_word_part(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// The length of the `{…}` that `text` starts with, which may hold quotes and braces of its own.
pub fn hole_length(text: &str) -> Option<usize> {
    /// Looking no further keeps a line of nothing but `{` quick to read.
    const LONGEST: usize = 1000;
    let (mut depth, mut quoted) = (0, false);
    for (at, byte) in text.bytes().take(LONGEST).enumerate() {
        match byte {
            b'\n' => break,
            b'"' => quoted = !quoted,
            b'{' if !quoted => depth += 1,
            b'}' if !quoted && depth == 1 => return Some(at + 1),
            b'}' if !quoted => depth -= 1,
            _ => {}
        }
    }
    None
}

/// What the characters between quotes stand for.
pub fn unescape(written: &str) -> String {
    let (mut text, mut characters) = (String::new(), written.chars());
    while let Some(character) = characters.next() {
        text.push(match character {
            '\\' => characters.next().map_or('\\', |next| if next == 'n' { '\n' } else { next }),
            plain => plain,
        });
    }
    text
}

impl<'a> Lexer<'a, '_> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let length = rest.find(|character| !wanted(character)).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    fn report(&mut self, start: usize, message: String, help: &str) {
        self.flaws.push(Flaw::new(Span::new(start, self.at), message).help(help));
    }

    fn token(&mut self, first: char) -> Option<TokenKind<'a>> {
        let (start, rest) = (self.at, self.rest());
        let digit_follows = rest[first.len_utf8()..].starts_with(|next: char| next.is_ascii_digit());
        if rest.starts_with("//") {
            self.take_while(|character| character != '\n' && character != '\r');
            return Some(TokenKind::Comment);
        } else if rest.starts_with("/*") {
            self.at += 2;
            self.report(start, "`/*` does not start a comment".into(), "start each of its lines with `//`");
            self.at += self.rest().find("*/").map_or(self.rest().len(), |end| end + 2);
            return Some(TokenKind::Comment);
        } else if rest.starts_with("--") && (self.starts_line || rest.starts_with("-- ")) {
            return Some(self.foreign_comment("--"));
        } else if first == '#' {
            return Some(self.color());
        } else if first.is_ascii_digit() || (first == '.' && digit_follows) {
            return Some(self.number());
        } else if is_word_part(first) {
            return Some(TokenKind::Word(self.take_while(is_word_part)));
        } else if "\"'`“”„‘’".contains(first) {
            return Some(self.quoted(first));
        }
        let negation = ("!", TokenKind::Word("not"), "write `not`");
        let habit = HABITS.iter().chain((!rest.starts_with("!=")).then_some(&negation));
        if let Some(&(written, kind, help)) = habit.into_iter().find(|habit| rest.starts_with(habit.0)) {
            self.at += written.len();
            self.report(start, format!("scripts have no `{written}`"), help);
            return Some(kind);
        }
        if let Some(sign) = SIGNS.iter().find(|sign| rest.starts_with(**sign)) {
            self.at += sign.len();
            return Some(TokenKind::Sign(sign));
        }
        self.at += first.len_utf8();
        let help = match first {
            '?' => "choose between two values with `if a { b } else { c }`",
            '\\' => "delete it: a line goes on after an operator or a comma, and quotes in braces need none",
            _ => "delete it, or put it in a text or a comment",
        };
        self.report(start, format!("`{}` has no meaning here", first.escape_debug()), help);
        None
    }

    fn foreign_comment(&mut self, mark: &str) -> TokenKind<'a> {
        self.at += mark.len();
        self.report(self.at - mark.len(), format!("`{mark}` does not start a comment"), "write `//`");
        self.take_while(|character| character != '\n');
        TokenKind::Comment
    }

    fn color(&mut self) -> TokenKind<'a> {
        let start = self.at;
        self.at += 1;
        let digits = self.take_while(is_word_part);
        let is_length = digits.starts_with(|first: char| first.is_alphabetic() && !first.is_ascii_hexdigit())
            || (digits.chars().all(char::is_alphabetic) && !digits.chars().all(|it| it.is_ascii_hexdigit()));
        if is_length && !self.starts_line {
            self.report(
                start,
                format!("`#{digits}` is not a colour"),
                &format!("write a colour as `#rrggbb`, and a length as `{digits}.length`"),
            );
            return TokenKind::Number(0.0);
        }
        if digits.is_empty() || (self.starts_line && !digits.chars().all(|digit| digit.is_ascii_hexdigit())) {
            self.at = start;
            return self.foreign_comment("#");
        }
        TokenKind::Color(Color::parse(&self.text[start..self.at]).unwrap_or_else(|| {
            self.report(start, format!("`#{digits}` is not a colour"), "write `#rrggbb` or `#rrggbbaa`");
            Color::WHITE
        }))
    }

    fn number(&mut self) -> TokenKind<'a> {
        let (start, is_digit) = (self.at, |character: char| character.is_ascii_digit() || character == '_');
        if let Some(radix) =
            [("0x", 16), ("0X", 16), ("0b", 2)].iter().find(|it| self.rest().starts_with(it.0))
        {
            return self.bits(radix.1);
        }
        self.take_while(is_digit);
        for marks in [&["."][..], &["e-", "e+", "e"]] {
            let digits = marks.iter().filter_map(|mark| self.rest().strip_prefix(mark));
            if let Some(digits) =
                digits.into_iter().find(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
            {
                self.at = self.text.len() - digits.len();
                self.take_while(is_digit);
            }
        }
        let written = &self.text[start..self.at];
        let number = written.replace('_', "").parse().ok().filter(|number: &f64| number.is_finite());
        if !self.take_while(is_word_part).is_empty() {
            let message = format!("`{}` is not a number", &self.text[start..self.at]);
            self.report(
                start,
                message,
                "write it with no unit: times are seconds, lengths pixels, angles degrees",
            );
        } else if number.is_none() {
            self.report(start, "this number is too large".into(), "stay below 1e308");
        }
        TokenKind::Number(number.unwrap_or(0.0))
    }

    /// `0xff` or `0b101`.
    fn bits(&mut self, radix: u32) -> TokenKind<'a> {
        let (start, written) = (self.at, self.take_while(is_word_part));
        let whole =
            u64::from_str_radix(&written[2..].replace('_', ""), radix).ok().filter(|&it| it < 1 << 53);
        if whole.is_none() {
            let digits = if radix == 2 { "0 and 1" } else { "0 to 9 and a to f" };
            let help = format!("write up to 53 bits, with the digits {digits}");
            self.report(start, format!("`{written}` is not a number"), &help);
        }
        TokenKind::Number(whole.unwrap_or(0) as f64)
    }

    fn quoted(&mut self, opening: char) -> TokenKind<'a> {
        let start = self.at;
        self.at += opening.len_utf8();
        let closers = match opening {
            '"' => "\"",
            '\'' | '`' | '‘' | '’' => "'`‘’",
            _ => "\"“”",
        };
        if opening != '"' {
            self.report(
                start,
                format!("a text does not start with {opening}"),
                "put it in plain double quotes: \"…\"",
            );
        }
        let inside = self.at;
        while let Some(next) = self.rest().chars().next().filter(|next| !matches!(next, '\n' | '\r')) {
            let (at, rest) = (self.at, self.rest());
            self.at += next.len_utf8();
            if closers.contains(next) {
                return TokenKind::Text(Span::new(inside, at));
            } else if rest.starts_with("{{") || ["\\n", "\\\"", "\\\\"].iter().any(|it| rest.starts_with(it))
            {
                self.at += 1;
            } else if next == '{' {
                self.at = at + hole_length(rest).unwrap_or(1);
            } else if next == '\\' {
                self.report(at, "this `\\` escapes nothing".into(), "write `\\n`, `\\\"` or `\\\\`");
            }
        }
        self.report(start, "this text is not closed".into(), "end it with a plain `\"` on the same line");
        TokenKind::Text(Span::new(inside, self.at))
    }
}
