//! A problem in a script, by its bytes, until it is given its script and line.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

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

/// What the passes after parsing find, for each file.
pub struct Flaws(Vec<BTreeSet<Flaw>>);

impl Flaws {
    /// Nobody reads more problems of one file.
    pub const MOST: usize = 100;

    pub fn new(files: usize) -> Self {
        Self(vec![BTreeSet::new(); files])
    }

    /// Warnings leave room for errors.
    pub fn add(&mut self, file: usize, flaw: Flaw) {
        if self.0[file].len() < if flaw.is_warning { Self::MOST / 2 } else { Self::MOST } {
            self.0[file].insert(flaw);
        }
    }

    pub fn is_full(&self, file: usize) -> bool {
        self.0[file].len() >= Self::MOST
    }

    pub fn has_error(&self, file: usize) -> bool {
        self.has_error_in(file, Span::new(0, usize::MAX))
    }

    pub fn has_error_in(&self, file: usize, span: Span) -> bool {
        self.0[file].iter().any(|flaw| !flaw.is_warning && span.range().contains(&flaw.span.start))
    }

    pub fn take(&mut self, file: usize) -> Vec<Flaw> {
        std::mem::take(&mut self.0[file]).into_iter().collect()
    }
}

/// An error or a warning of the compiler's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub script: String,
    /// If it is in a table's CSV file: that file's text. `script` is then the file's path.
    pub sheet: Option<Arc<str>>,
    /// From 1.
    pub line: u32,
    /// The bytes of the script's text that are at fault.
    pub span: Range<usize>,
    pub message: String,
    pub help: Option<String>,
    pub is_warning: bool,
}

/// A script's name and text, and where its lines start.
#[derive(Debug)]
pub struct Listing {
    pub name: String,
    pub text: String,
    /// The text again, if it is a table's CSV file, whose path `name` is.
    pub sheet: Option<Arc<str>>,
    starts: Vec<usize>,
}

impl Listing {
    pub fn new(name: &str, text: &str) -> Self {
        let starts = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        Self { name: name.to_owned(), text: text.to_owned(), sheet: None, starts }
    }

    /// From 1.
    pub fn line(&self, at: usize) -> u32 {
        self.starts.partition_point(|&start| start <= at) as u32
    }

    pub fn diagnostic(&self, Flaw { span, message, help, is_warning }: Flaw) -> Diagnostic {
        let (script, line) = (self.name.clone(), self.line(span.start));
        Diagnostic { script, sheet: self.sheet.clone(), line, span: span.range(), message, help, is_warning }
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
