//! What is wrong with a project, where, and what to do about it.

mod outline;

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Level, Origin, Renderer, Snippet};
pub(crate) use outline::Part;
pub use outline::{Outline, Step};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// The project cannot be baked.
    Error,
    /// It can, but probably does not do what was meant.
    Warning,
}

impl Severity {
    pub const fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
        }
    }
}

/// One problem. It displays as rustc's do, with an excerpt of the file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    pub severity: Severity,
    /// The file's path from the project's folder, with forward slashes.
    pub file: String,
    /// From 1, or 0 for the file as a whole. In an edited file, the line that it will have once saved.
    pub line: u32,
    pub message: String,
    /// What to do next.
    pub help: Option<String>,
    /// The way from the top of a RON file to the value at fault, by which a form marks its field.
    pub steps: Vec<Step>,
    /// The line, and the bytes of it that are at fault.
    excerpt: Option<Box<(String, Range<usize>)>>,
}

impl Problem {
    pub fn error(file: &str, message: impl Into<String>) -> Self {
        let (file, message) = (file.to_owned(), message.into());
        Self {
            severity: Severity::Error,
            file,
            line: 0,
            message,
            help: None,
            steps: Vec::new(),
            excerpt: None,
        }
    }

    pub fn bad_file_name(path: &str, why: String) -> Self {
        Self::error(path, format!("{path:?} cannot be a file's name")).help(why)
    }

    pub fn warning(self) -> Self {
        Self { severity: Severity::Warning, ..self }
    }

    pub fn help(self, help: impl Into<Option<String>>) -> Self {
        Self { help: help.into(), ..self }
    }

    /// Points at `span` of `text`, which starts on `line`.
    pub fn at(self, text: &str, line: u32, span: Range<usize>) -> Self {
        /// Bytes of the line that are kept on each side of the start of the span.
        const REACH: usize = 400;
        let at = text.floor_char_boundary(span.start);
        let near = text.floor_char_boundary(at.saturating_sub(REACH))..text.floor_char_boundary(at + REACH);
        let start = text[near.start..at]
            .rfind(['\n', '\u{feff}'])
            .map_or(near.start, |found| text.ceil_char_boundary(near.start + found + 1));
        let end = text[at..near.end].find(['\r', '\n']).map_or(near.end, |found| at + found);
        let marked = at - start..text.floor_char_boundary(span.end).clamp(at, end) - start;
        Self { line, excerpt: Some(Box::new((text[start..end].to_owned(), marked))), ..self }
    }

    /// As [`Self::at`], where the line is not known.
    pub fn at_span(self, text: &str, span: Range<usize>) -> Self {
        let breaks = text.bytes().take(span.start).filter(|&byte| byte == b'\n').count();
        self.at(text, breaks as u32 + 1, span)
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// The bytes of its line that are at fault, in a line of up to 400 bytes.
    pub fn columns(&self) -> Option<Range<usize>> {
        self.excerpt.as_deref().map(|(_, marked)| marked.clone())
    }

    /// The bytes that are at fault, given the bytes of its line in `text`. Without an excerpt, that is all of the line.
    pub fn span_in(&self, text: &str, line: Range<usize>) -> Range<usize> {
        let marked = self.excerpt.as_deref().and_then(|(excerpt, marked)| {
            let start = line.start + text[line.clone()].find(excerpt.as_str())?;
            Some(start + marked.start..start + marked.end)
        });
        marked.unwrap_or(line)
    }

    /// The message and the help, in one line.
    pub fn summary(&self) -> String {
        self.help.as_ref().map_or(self.message.clone(), |help| format!("{}; {help}", self.message))
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let title = if self.is_error() { Level::ERROR } else { Level::WARNING }.primary_title(&self.message);
        let mut group = match self.excerpt.as_deref() {
            Some((line, marked)) => title.element(
                Snippet::source(line)
                    .line_start(self.line as usize)
                    .path(&self.file)
                    .annotation(AnnotationKind::Primary.span(marked.clone())),
            ),
            None => title.element(Origin::path(&self.file)),
        };
        if let Some(help) = &self.help {
            group = group.element(Level::HELP.message(help));
        }
        // The renderer does not escape the help, so replace control characters before they reach the terminal.
        let is_unsafe = |letter: char| letter.is_control() && letter != '\n';
        f.write_str(&Renderer::plain().render(&[group]).replace(is_unsafe, "\u{fffd}"))
    }
}

/// A problem's message and its help, from code that does not know its place.
pub type Unplaced = (String, Option<String>);

/// Why something could not be done: at least one error, perhaps among warnings.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problems(pub Vec<Problem>);

impl From<Problem> for Problems {
    fn from(problem: Problem) -> Self {
        Self(vec![problem])
    }
}

impl fmt::Display for Problems {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let each: Vec<_> = self.0.iter().map(Problem::to_string).collect();
        f.write_str(&each.join("\n\n"))
    }
}

impl std::error::Error for Problems {}
