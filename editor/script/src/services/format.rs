//! Lays a script out in the one style. A line end means something in a script, so each stays where its author put it:
//! only indentation, spaces and blank lines change.

use std::collections::HashSet;

use crate::flaw::{Diagnostic, Flaw, Listing, Span};
use crate::syntax::lexer::{Token, TokenKind, tokens};
use crate::syntax::parse;
use crate::syntax::tree::{Name, Operator, Table, Tree};

const INDENT: &str = "    ";
const MARK: char = '\u{feff}';

/// The text in its layout, with the line ends and the byte order mark that it has. The error is its first mistake of
/// syntax, since what cannot be read cannot be laid out.
pub fn format(script: &str, text: &str) -> Result<String, Box<Diagnostic>> {
    let mut flaws = Vec::new();
    let (tree, all) = (parse(text, &mut flaws), read(text));
    let refuse = |flaw| Err(Box::new(Listing::new(script, text).diagnostic(flaw)));
    if let Some(first) = flaws.into_iter().min_by_key(|flaw| flaw.span.start) {
        return refuse(first);
    }
    let mut printer = Printer::new(text, &tree);
    (0..all.len()).for_each(|at| printer.token(&all, at));
    let formatted = printer.finish();
    // The parser sees only the tokens and which of them start lines, so with those the same it reads the same script.
    let (before, after) = (essence(text, &all), essence(&formatted, &read(&formatted)));
    match (0..before.len().max(after.len()))
        .find(|&at| before.get(at).map(|it| it.0) != after.get(at).map(|it| it.0))
    {
        None => Ok(formatted),
        Some(at) => {
            let span = before.get(at).map_or(Span::default(), |it| it.1);
            refuse(Flaw::new(span, "laying this out would change its meaning").help("put spaces round it"))
        }
    }
}

fn read(text: &str) -> Vec<Token<'_>> {
    let mut all = tokens(text, Span::new(0, text.len()), &mut Vec::new());
    all.pop();
    all
}

/// Each token's text and whether it starts a line, with its span. A type's `>` may have been read together with the
/// signs after it, so those count one by one.
fn essence<'t>(text: &'t str, all: &[Token]) -> Vec<((&'t str, bool), Span)> {
    let each = all.iter().flat_map(|&Token { span, starts_line, .. }| {
        let written = text[span.range()].trim_end();
        let parts = written.split_inclusive(move |_: char| written.starts_with('>')).enumerate();
        parts.map(move |(at, part)| ((part, starts_line && at == 0), span))
    });
    each.collect()
}

/// A bracket that is open.
struct Open {
    /// The indentation of what it belongs to.
    level: usize,
    is_brace: bool,
    /// It holds a table's or an array's rows, whose author may have lined up the columns.
    has_columns: bool,
}

struct Printer<'a> {
    text: &'a str,
    tree: &'a Tree,
    attached: HashSet<usize>,
    line_end: &'static str,
    out: String,
    open: Vec<Open>,
    /// The indentation of this line, and of the statement that it is part of.
    level: usize,
    statement_level: usize,
    /// The last token that is no comment.
    last: Option<Token<'a>>,
    /// The next brace opens a table's rows.
    rows_follow: bool,
}

impl<'a> Printer<'a> {
    fn new(text: &'a str, tree: &'a Tree) -> Self {
        let is_windows = text.split_once('\n').is_some_and(|(first, _)| first.ends_with('\r'));
        Self {
            text,
            tree,
            attached: tree.attached.iter().copied().collect(),
            line_end: if is_windows { "\r\n" } else { "\n" },
            out: text.chars().take(1).filter(|&first| first == MARK).collect(),
            open: Vec::new(),
            level: 0,
            statement_level: 0,
            last: None,
            rows_follow: false,
        }
    }

    fn finish(self) -> String {
        if self.out.trim_start_matches(MARK).is_empty() { self.out } else { self.out + self.line_end }
    }

    fn is_attached(&self, token: &Token) -> bool {
        self.attached.contains(&token.span.start)
    }

    fn token(&mut self, all: &[Token<'a>], at: usize) {
        let (token, text) = (all[at], self.text);
        let (spelling, written) = (token.spelling(), text[token.span.range()].trim_end());
        if let Some(before) = all[..at].last() {
            let gap = &text[before.span.end..token.span.start];
            if token.starts_line || before.kind == TokenKind::Comment {
                let is_at_edge =
                    matches!(before.spelling(), "{" | "(" | "[") || matches!(spelling, "}" | ")" | "]");
                let is_after_blank = gap.matches('\n').count() > 1 && !is_at_edge;
                self.out += &self.line_end.repeat(1 + usize::from(is_after_blank));
                self.indent(&token, all[at..].iter().find(|it| it.kind != TokenKind::Comment));
            } else {
                let spaces = self.spaces(before, &token, gap);
                self.out += &" ".repeat(spaces);
            }
        }
        match written.strip_suffix('=').filter(|closers| closers.starts_with('>') && self.is_attached(&token))
        {
            Some(closers) => self.out += &format!("{closers} ="),
            None => self.out += written,
        }
        match spelling {
            "{" => {
                let has_columns = std::mem::take(&mut self.rows_follow);
                self.open.push(Open { level: self.statement_level, is_brace: true, has_columns });
            }
            "(" | "[" => {
                let has_columns = spelling == "[" && all.get(at + 1).is_some_and(|next| next.starts_line);
                self.open.push(Open { level: self.level, is_brace: false, has_columns });
            }
            "}" | ")" | "]" => {
                let level = self.open.pop().map_or(0, |open| open.level);
                (self.level, self.statement_level) = (self.level.min(level), self.statement_level.min(level));
            }
            _ => {
                let is_table = |table: &&Table| table.name.span == token.span;
                self.rows_follow |=
                    self.tree.tables.iter().find(is_table).is_some_and(|it| it.from.is_none());
            }
        }
        self.last = Some(token).filter(|it| it.kind != TokenKind::Comment).or(self.last);
    }

    /// `code` is the next token that is no comment, so that a comment stands with the line that it explains.
    fn indent(&mut self, token: &Token, code: Option<&Token>) {
        let (open, first) = (self.open.last(), code.map_or("", Token::spelling));
        let closes = matches!(token.spelling(), "}" | ")" | "]");
        let level = open.map_or(0, |open| open.level + usize::from(!closes));
        let last = self.last.as_ref().map_or("", Token::spelling);
        let ends_type = last.starts_with('>') && self.last.is_some_and(|last| self.is_attached(&last));
        let is_operator =
            Operator::ALL.iter().any(|it| it.1 == last) || matches!(last, "not" | "." | ".." | "..=");
        let is_value = !closes && ((last.ends_with('=') && (ends_type || !is_operator)) || last == "=>");
        let goes_on = open.is_none_or(|open| open.is_brace)
            && !closes
            && (matches!(first, "and" | "or" | ".") || (is_operator && !ends_type));
        // A block within a value that has a line of its own is indented from there, and one after a long condition is not.
        self.level = level + usize::from(is_value || goes_on);
        self.statement_level = level + usize::from(is_value);
        self.out += &INDENT.repeat(self.level);
    }

    /// How many go between two tokens of one line, which are written with `gap` between them.
    fn spaces(&self, before: &Token, token: &Token, gap: &str) -> usize {
        let as_written = gap.chars().count();
        let is_in_path = |used: &Name| (used.span.start + 1..used.span.end).contains(&token.span.start);
        match (before.spelling(), token.spelling()) {
            _ if token.kind == TokenKind::Comment => as_written.max(1),
            _ if self.tree.uses.iter().any(is_in_path) => as_written,
            // Together they would start another language's comment.
            ("-", "-") => 1,
            _ if self.is_attached(token) => 0,
            (_, "," | ";" | ":" | ")" | "]" | "." | ".." | "..=") | ("{", "}") => 0,
            ("(" | "[" | "." | ".." | "..=", _) => 0,
            (",", _) if self.open.last().is_some_and(|open| open.has_columns) => as_written.max(1),
            _ => 1,
        }
    }
}
