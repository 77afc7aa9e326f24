//! A problem in a script, by its bytes, until it is given its line and excerpt.

use std::ops::Range;

use crate::Problem;
use crate::document::Script;

/// Bytes of a script's text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        Self { start, end }
    }

    pub fn to(self, last: Self) -> Self {
        Self::new(self.start, last.end.max(self.start))
    }

    pub fn range(self) -> Range<usize> {
        self.start..self.end
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Flaw {
    pub span: Span,
    pub message: String,
    pub help: Option<String>,
    pub is_warning: bool,
}

impl Flaw {
    pub fn new(span: Span, message: impl Into<String>) -> Self {
        Self { span, message: message.into(), help: None, is_warning: false }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    pub fn maybe_help(self, help: Option<String>) -> Self {
        Self { help, ..self }
    }

    pub fn warning(self) -> Self {
        Self { is_warning: true, ..self }
    }
}

/// A script's name and text, and where its lines start.
#[derive(Debug)]
pub struct Listing {
    pub name: String,
    pub text: String,
    starts: Vec<usize>,
}

impl Listing {
    pub fn new(name: &str, text: &str) -> Self {
        let starts = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        Self { name: name.to_owned(), text: text.to_owned(), starts }
    }

    /// From 1.
    pub fn line(&self, at: usize) -> u32 {
        self.starts.partition_point(|&start| start <= at) as u32
    }

    pub fn problem(&self, flaw: Flaw) -> Problem {
        let problem = Problem::error(&Script::path(&self.name), flaw.message).help(flaw.help);
        let problem = problem.at(&self.text, self.line(flaw.span.start), flaw.span.range());
        if flaw.is_warning { problem.warning() } else { problem }
    }

    /// The comment at the end of a declaration's line, or else those on the lines right above it.
    pub fn comment_on(&self, declaration: Span) -> String {
        fn words(line: &str) -> Option<&str> {
            let line = line.trim_start_matches('\u{feff}').trim();
            Some(line.strip_prefix("//")?.trim_start_matches('/').trim())
        }
        if let Some(after) = self.text[declaration.end..].lines().next().and_then(words) {
            return after.to_owned();
        }
        let line_start = self.starts[self.line(declaration.start) as usize - 1];
        let mut above: Vec<_> = self.text[..line_start].lines().rev().map_while(words).collect();
        above.reverse();
        above.join(" ")
    }
}
