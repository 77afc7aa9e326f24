//! What the editor has to tell the user: a running log, and the one message that is held up for them.

use std::collections::VecDeque;

use eframe::egui::Color32;
use lucide_icons::Icon;

use super::theme;

const MOST_LINES: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    Info,
    Success,
    Warning,
    Error,
}

impl Level {
    pub fn look(self) -> (Icon, Color32) {
        match self {
            Self::Info => (Icon::Info, theme::WEAK),
            Self::Success => (Icon::CircleCheck, theme::GOOD),
            Self::Warning => (Icon::TriangleAlert, theme::WARNING),
            Self::Error => (Icon::CircleX, theme::ERROR),
        }
    }
}

pub struct Notice {
    pub level: Level,
    pub text: String,
    /// When it was first drawn, in egui's seconds.
    pub since: Option<f64>,
}

#[derive(Default)]
pub struct Log {
    pub lines: VecDeque<(Level, String)>,
    pub notice: Option<Notice>,
}

impl Log {
    pub fn add(&mut self, level: Level, text: impl Into<String>) {
        if self.lines.len() == MOST_LINES {
            self.lines.pop_front();
        }
        self.lines.push_back((level, text.into()));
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
        false => format!("{}: {}", place(problem), problem.summary()),
    };
    let more = (errors.len() > SHOWN).then(|| format!("and {} more", errors.len() - SHOWN));
    errors.iter().take(SHOWN).map(line).chain(more).collect::<Vec<_>>().join("\n")
}

/// A problem's file, and its line if it has one.
pub fn place(problem: &tickloft_project::Problem) -> String {
    if problem.line == 0 { problem.file.clone() } else { format!("{}:{}", problem.file, problem.line) }
}
