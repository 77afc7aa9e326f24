//! What is wrong with a recording, shown as rustc shows an error.

use std::fmt;

/// An excerpt keeps this many characters on each side of what it marks.
const REACH: usize = 60;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReplayError {
    /// In the text form, from 1, or 0 for the recording as a whole.
    pub line: u32,
    pub message: String,
    /// The tick at which it showed, if it is about how the run went.
    pub tick: Option<u64>,
    /// What to do next.
    pub help: Option<String>,
    /// The words at fault, and the byte of the line from which to look for them.
    marked: (String, usize),
}

impl ReplayError {
    pub fn new(message: impl Into<String>) -> Self {
        Self { line: 0, message: message.into(), tick: None, help: None, marked: Default::default() }
    }

    /// Points at the first place where a line has these words.
    pub fn at(self, line: u32, words: &str) -> Self {
        self.at_byte(line, words, 0)
    }

    pub(super) fn at_byte(self, line: u32, words: &str, byte: usize) -> Self {
        Self { line, marked: (words.to_owned(), byte), ..self }
    }

    pub fn at_tick(self, tick: u64) -> Self {
        Self { tick: Some(tick), ..self }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Adds "did you mean …?", or else the choices when they are few.
    pub fn suggest<'a>(self, typed: &str, names: impl IntoIterator<Item = &'a str>) -> Self {
        let mut names: Vec<_> = names.into_iter().filter(|name| !name.is_empty()).collect();
        names.sort_unstable();
        names.dedup();
        Self { help: crate::hints::suggest(typed, names).or(self.help), ..self }
    }

    /// With the line of `file` that it is about, and a caret. `label` is `error` or `warning`.
    pub fn render(&self, label: &str, path: &str, file: &[u8]) -> String {
        let mut out = format!("{label}: {}\n", self.message);
        let text = super::words::decode(file).unwrap_or_default();
        let number = self.line.to_string();
        let margin = " ".repeat(number.len());
        match super::words::lines(&text).find(|(line, _)| *line == self.line) {
            None => out += &format!("{margin}--> {path}"),
            Some((_, line)) => {
                let (words, from) = (self.marked.0.as_str(), line.floor_char_boundary(self.marked.1));
                let found = line[from..].match_indices(words).map(|(at, _)| from + at);
                // A name such as `x` is also in the middle of `expect`.
                let whole = |&at: &usize| !line[..at].ends_with(char::is_alphanumeric) || at == from;
                let (at, words) = found.into_iter().find(whole).map_or((0, line), |at| (at, words));
                let column = line[..at].chars().count();
                let skipped = column.saturating_sub(REACH);
                let shown = line.chars().skip(skipped).take(3 * REACH);
                let shown: String =
                    shown.map(|letter| if letter.is_control() { ' ' } else { letter }).collect();
                let carets = "^".repeat(words.chars().count().clamp(1, 2 * REACH));
                out +=
                    &format!("{margin}--> {path}:{number}:{}\n{margin} |\n{number} | {shown}\n", column + 1);
                out += &format!("{margin} | {}{carets}", " ".repeat(column - skipped));
            }
        }
        if let Some(help) = &self.help {
            out += &format!("\n{margin} = help: {help}");
        }
        out.replace(|letter: char| letter.is_control() && letter != '\n', " ")
    }
}

impl fmt::Display for ReplayError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.line > 0 {
            write!(f, "line {}: ", self.line)?;
        }
        f.write_str(&self.message)?;
        self.help.iter().try_for_each(|help| write!(f, "; {help}"))
    }
}

impl std::error::Error for ReplayError {}
