//! Reads a script into a tree, and carries on at the next line after a mistake.
//!
//! Few words are reserved. The others are keywords only where a name could not stand.

mod declarations;
mod expressions;
pub mod lexer;
mod statements;
pub mod tree;

use std::collections::BTreeSet;

use lexer::{Token, TokenKind};
use tree::{Expr, Name, Tree};

use crate::Source;
use crate::flaw::{Flaw, Listing, Span};

/// How deep blocks, brackets and chains of operators go. It bounds every walk over a tree.
const DEEPEST: usize = 64;

pub const RESERVED: &[&str] = &[
    "and", "break", "continue", "else", "false", "fn", "for", "if", "in", "let", "match", "none", "not",
    "or", "return", "self", "true", "while",
];

/// A script that has been read.
pub struct Unit {
    pub listing: Listing,
    pub tree: Tree,
    /// Its syntax errors.
    pub flaws: Vec<Flaw>,
    /// Its file is not text.
    unreadable: bool,
}

impl Unit {
    pub fn read(Source { name, text, is_unreadable }: Source) -> Self {
        let mut flaws = Vec::new();
        let tree = parse(text, &mut flaws);
        Self { listing: Listing::new(name, text), tree, flaws, unreadable: is_unreadable }
    }

    /// A table's CSV file, which declares nothing, and can have problems and name things as a script can.
    pub fn of_sheet(path: &str, text: &str) -> Self {
        let mut listing = Listing::new(path, text);
        listing.sheet = Some(text.into());
        Self { listing, tree: Tree::default(), flaws: Vec::new(), unreadable: false }
    }

    /// No declaration is missing from its tree.
    pub fn is_whole(&self) -> bool {
        self.flaws.is_empty() && !self.unreadable
    }
}

/// The mistake has been reported.
struct Reported;

type Parsed<T> = Result<T, Reported>;

struct Parser<'a, 'f> {
    text: &'a str,
    tokens: Vec<Token<'a>>,
    at: usize,
    flaws: &'f mut Vec<Flaw>,
    depth: usize,
    /// Within round or square brackets, the end of a line ends nothing.
    in_brackets: bool,
    /// The cases of an arm are being read, so a `=>` ends them.
    in_cases: bool,
    assigned: BTreeSet<String>,
    /// The first `{` of this declaration whose `}` is indented less, so is probably another's.
    unmatched: Option<Span>,
    /// A missing `}` of this declaration has been reported.
    unclosed: bool,
    /// See [`Tree::attached`].
    attached: Vec<usize>,
}

pub fn parse(text: &str, flaws: &mut Vec<Flaw>) -> Tree {
    Parser::new(text, Span::new(0, text.len()), flaws).file()
}

/// Reads what stands between the braces of a text.
pub fn parse_hole(text: &str, hole: Span, flaws: &mut Vec<Flaw>) -> Option<Expr> {
    let mut parser = Parser::new(text, hole, flaws);
    let expression = parser.expression().ok()?;
    if parser.is(":") {
        let flaw = Flaw::new(parser.token().span.to(hole), "this text cannot format a number");
        parser.report(flaw.help("round it instead, as in `{round(x * 100) / 100}`"));
    } else if parser.token().kind != TokenKind::End {
        parser.expected("`}`");
    }
    Some(expression)
}

/// Reads a text that is one expression, as a debugger's watch or condition is. The error is the first mistake.
pub fn parse_expression(text: &str) -> Result<Expr, String> {
    let mut flaws = Vec::new();
    let mut parser = Parser::new(text, Span::new(0, text.len()), &mut flaws);
    let expression = parser.expression().ok();
    if expression.is_some() && parser.token().kind != TokenKind::End {
        parser.expected("an operator or the end");
    }
    let mistake = flaws.into_iter().find(|flaw| !flaw.is_warning).map(|flaw| flaw.message);
    expression.filter(|_| mistake.is_none()).ok_or_else(|| mistake.unwrap_or_default())
}

impl<'a, 'f> Parser<'a, 'f> {
    fn new(text: &'a str, part: Span, flaws: &'f mut Vec<Flaw>) -> Self {
        let mut tokens = lexer::tokens(text, part, flaws);
        tokens.retain(|token| token.kind != TokenKind::Comment);
        let assigned = BTreeSet::new();
        Self {
            text,
            tokens,
            at: 0,
            flaws,
            depth: 0,
            in_brackets: false,
            in_cases: false,
            assigned,
            unmatched: None,
            unclosed: false,
            attached: Vec::new(),
        }
    }

    fn ahead(&self, by: usize) -> Token<'a> {
        self.tokens[(self.at + by).min(self.tokens.len() - 1)]
    }

    fn token(&self) -> Token<'a> {
        self.ahead(0)
    }

    /// The word or the sign that is so far ahead, or else nothing.
    fn spelling(&self, by: usize) -> &'a str {
        self.ahead(by).spelling()
    }

    /// Whether a word stands so far ahead, on the line of the token before it.
    fn word_follows(&self, by: usize) -> bool {
        matches!(self.ahead(by), Token { kind: TokenKind::Word(_), starts_line: false, .. })
    }

    fn last_span(&self) -> Span {
        self.tokens[self.at.saturating_sub(1)].span
    }

    fn advance(&mut self) -> Span {
        let span = self.token().span;
        self.at = (self.at + 1).min(self.tokens.len() - 1);
        span
    }

    /// Notes that the next token is written with no space before it.
    fn attach(&mut self) {
        self.attached.push(self.token().span.start);
    }

    fn is(&self, spelling: &str) -> bool {
        self.spelling(0) == spelling
    }

    fn eat(&mut self, spelling: &str) -> bool {
        let found = self.is(spelling);
        if found {
            self.advance();
        }
        found
    }

    fn expect(&mut self, spelling: &str) -> Parsed<()> {
        if self.eat(spelling) { Ok(()) } else { Err(self.expected(&format!("`{spelling}`"))) }
    }

    fn report(&mut self, flaw: Flaw) -> Reported {
        self.flaws.push(flaw);
        Reported
    }

    fn expected(&mut self, what: &str) -> Reported {
        let flaw = self.surprise(what);
        self.report(flaw)
    }

    /// What is missing at the end of a line is shown there, and not on the next.
    fn surprise(&self, what: &str) -> Flaw {
        let token = self.token();
        if token.starts_line && self.at > 0 || token.kind == TokenKind::End {
            return Flaw::new(self.last_span(), format!("expected {what} after this"));
        }
        Flaw::new(token.span, format!("expected {what}, found `{}`", &self.text[token.span.range()]))
    }

    /// Any word, reserved or not.
    fn word(&mut self, what: &str) -> Parsed<Name> {
        let TokenKind::Word(word) = self.token().kind else { return Err(self.expected(what)) };
        Ok(Name { text: word.to_owned(), span: self.advance() })
    }

    fn name(&mut self, what: &str) -> Parsed<Name> {
        if RESERVED.contains(&self.spelling(0)) {
            let flaw = self
                .surprise(what)
                .help(format!("`{}` is a keyword, so choose another name", self.spelling(0)));
            return Err(self.report(flaw));
        }
        self.word(what)
    }

    /// Counts one level more until the enclosing [`Self::nested`] ends.
    fn deepen(&mut self) -> Parsed<()> {
        self.depth += 1;
        if self.depth <= DEEPEST {
            return Ok(());
        }
        let flaw = Flaw::new(self.token().span, format!("this nests more than {DEEPEST} deep"));
        Err(self.report(flaw.help("move a part of it into a `let` or a function")))
    }

    fn nested<T>(&mut self, in_brackets: bool, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let outer = (self.depth, std::mem::replace(&mut self.in_brackets, in_brackets));
        let result = self.deepen().and_then(|()| read(self));
        (self.depth, self.in_brackets) = outer;
        result
    }

    /// Items with commas between, after the opening bracket and up to `close`.
    fn list<T>(&mut self, close: &str, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        self.nested(true, |parser| {
            let mut items = Vec::new();
            while !parser.eat(close) {
                items.push(item(parser)?);
                if !parser.eat(",") && !parser.is(close) {
                    return Err(parser.expected(&format!("`,` or `{close}`")));
                }
            }
            Ok(items)
        })
    }

    fn at_line_end(&self) -> bool {
        self.token().starts_line || self.is(";") || self.is("}")
    }

    fn end_line(&mut self) -> Parsed<()> {
        if self.at_line_end() { Ok(()) } else { Err(self.expected("the end of the line")) }
    }

    /// Skips what is left of the line that began at the token `start`, with all that it opened.
    fn recover(&mut self, start: usize) {
        let failed_at = std::mem::replace(&mut self.at, start);
        let (mut braces, mut brackets) = (0usize, 0usize);
        loop {
            match self.spelling(0) {
                "{" => braces += 1,
                "}" => braces = braces.saturating_sub(1),
                "(" | "[" => brackets += 1,
                ")" | "]" => brackets = brackets.saturating_sub(1),
                _ => {}
            }
            self.advance();
            let goes_on = brackets > 0
                && matches!(self.tokens[self.at.saturating_sub(1)].kind, TokenKind::Sign("," | "("));
            let fresh =
                self.token().starts_line && !goes_on && !matches!(self.spelling(0), ")" | "]" | "else");
            let done = self.starts_declaration() || (braces == 0 && (fresh || self.is("}")));
            if self.token().kind == TokenKind::End || (self.at >= failed_at && done) {
                return;
            }
        }
    }

    /// Whether this line cannot be a statement, so that a block before it was left open.
    fn starts_declaration(&self) -> bool {
        let opens = matches!(
            self.spelling(0),
            "on" | "fn" | "state" | "table" | "enum" | "struct" | "always" | "restart"
        );
        opens && self.token().starts_line && self.word_follows(1)
    }

    fn indent(&self, at: usize) -> usize {
        let line = self.tokens[..=at].iter().rev().take(200).find(|token| token.starts_line);
        let before = &self.text[..line.map_or(0, |first| first.span.start)];
        before.len() - before.trim_end_matches([' ', '\t']).len()
    }

    /// Reads `{`, then lines until `}`. A line that fails is skipped.
    fn lines(&mut self, holds_handlers: bool, mut line: impl FnMut(&mut Self) -> Parsed<()>) -> Parsed<()> {
        let opening = self.at;
        if !self.eat("{") {
            let help = match self.spelling(0) {
                "=" => Some("compare with `==`"),
                ":" | "then" | "do" => Some("put the block in `{` and `}`"),
                _ => None,
            };
            let flaw = self.surprise("`{`").maybe_help(help.map(str::to_owned));
            return Err(self.report(flaw));
        }
        self.nested(false, |parser| {
            loop {
                while parser.eat(";") {}
                if parser.is("}") {
                    if parser.token().starts_line && parser.indent(parser.at) < parser.indent(opening) {
                        parser.unmatched.get_or_insert(parser.tokens[opening].span);
                    }
                    parser.advance();
                    return Ok(());
                }
                let outside = parser.starts_declaration() && (!holds_handlers || parser.is("state"));
                if outside || parser.token().kind == TokenKind::End {
                    if !std::mem::replace(&mut parser.unclosed, true) {
                        let span = parser.unmatched.unwrap_or(parser.tokens[opening].span);
                        parser.report(Flaw::new(span, "this `{` is not closed").help("add its `}`"));
                    }
                    return Ok(());
                }
                let start = parser.at;
                if line(parser).is_err() {
                    parser.recover(start);
                }
            }
        })
    }
}
