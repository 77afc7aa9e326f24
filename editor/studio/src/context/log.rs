//! What the editor has to tell the user: a running log, and the one notice that is shown over the panels.

use std::collections::VecDeque;
use std::fmt;

use tickloft_project::document::EntityId;
use tickloft_shared::link::{LogLevel, LogLine, Overflow};

use crate::wording;

const MOST_LINES: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    Info,
    Success,
    Warning,
    Error,
}

pub struct Notice {
    pub level: Level,
    pub text: String,
    /// When it was first drawn, in egui's seconds.
    pub since: Option<f64>,
}

/// A place in the project that a click can go to.
#[derive(Clone, Debug, PartialEq)]
pub struct Location {
    /// The file's path from the project's folder.
    pub file: String,
    pub entity: Option<EntityId>,
    /// From 1, or 0 for the file as a whole.
    pub line: u32,
}

impl Location {
    pub fn file(file: &str) -> Self {
        Self::line(file, 0)
    }

    pub fn line(file: &str, line: u32) -> Self {
        Self { file: file.to_owned(), entity: None, line }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.line == 0 { f.write_str(&self.file) } else { write!(f, "{}:{}", self.file, self.line) }
    }
}

pub struct Line {
    pub level: Level,
    pub text: String,
    pub cause: Option<Location>,
    /// How often it came in a row.
    pub times: u32,
    /// The overflow that it tells of, and the run that had it.
    pub overflow: Option<(u64, Overflow<'static>)>,
}

#[derive(Default)]
pub struct Log {
    pub lines: VecDeque<Line>,
    pub notice: Option<Notice>,
}

impl Log {
    pub fn add(&mut self, level: Level, text: impl Into<String>) {
        self.push(Line { level, text: text.into(), cause: None, times: 1, overflow: None });
    }

    pub fn add_at(&mut self, level: Level, text: impl Into<String>, cause: Location) {
        self.push(Line { level, text: text.into(), cause: Some(cause), times: 1, overflow: None });
    }

    /// Logs a line from a running game. A warning or an error is also shown as a notice.
    pub fn add_from_game(&mut self, said: &LogLine) {
        let level = match said.level {
            LogLevel::Info => Level::Info,
            LogLevel::Warning => Level::Warning,
            // It also comes to `add_overflow`, with its tick and its cause.
            LogLevel::Overflow => return,
            LogLevel::Error | LogLevel::Panic => Level::Error,
        };
        let cause = said.source.as_ref().map(|(file, line)| Location::line(file, *line));
        if level != Level::Info {
            let text = if cause.is_some() { said.to_string() } else { wording::capitalised(&said.text) };
            self.notice = Some(Notice { level, text, since: None });
        }
        self.push(Line { level, text: said.text.to_string(), cause, times: 1, overflow: None });
    }

    /// Logs a pool's first overflow in a scene of a run, and shows it as a notice.
    pub fn add_overflow(&mut self, run: u64, overflow: &Overflow<'static>) {
        let text = format!("The pool \"{}\" is full in {}", overflow.pool, overflow.scene);
        self.notice = Some(Notice {
            level: Level::Warning,
            text: format!("{text}. Raise it in Budgets."),
            since: None,
        });
        self.push(Line {
            level: Level::Warning,
            text,
            cause: None,
            times: 1,
            overflow: Some((run, overflow.clone())),
        });
    }

    fn push(&mut self, line: Line) {
        match self.lines.back_mut() {
            Some(last) if (last.level, &last.text, &last.cause) == (line.level, &line.text, &line.cause) => {
                last.times = last.times.saturating_add(1);
                last.overflow = line.overflow;
            }
            _ => self.lines.push_back(line),
        }
        if self.lines.len() > MOST_LINES {
            self.lines.pop_front();
        }
    }

    /// Logs it, and also shows it over the panels.
    pub fn announce(&mut self, level: Level, text: impl Into<String>) {
        let text = text.into();
        if self.notice.as_ref().is_none_or(|notice| notice.text != text) {
            self.add(level, text.clone());
            self.notice = Some(Notice { level, text, since: None });
        }
    }
}

/// A project's problems in a few plain lines.
pub fn describe(problems: &tickloft_project::Problems) -> String {
    const SHOWN: usize = 3;
    let errors: Vec<_> = problems.0.iter().filter(|problem| problem.is_error()).collect();
    let line = |problem: &&tickloft_project::Problem| match problem.message.contains(&problem.file) {
        true => problem.summary(),
        false => format!("{}: {}", Location::line(&problem.file, problem.line), problem.summary()),
    };
    let more = (errors.len() > SHOWN).then(|| format!("and {} more", errors.len() - SHOWN));
    errors.iter().take(SHOWN).map(line).chain(more).collect::<Vec<_>>().join("\n")
}
