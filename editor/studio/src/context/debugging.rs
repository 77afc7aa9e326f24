//! What the debugger shares with the script editor, Live and time travel.

use std::sync::Arc;

use serde_json::{Value, json};
use tickloft_debugger::{Breakpoint, Place, Subject};
use tickloft_shared::pack::Pack;
use tickloft_shared::replay::Replay;
use tickloft_sim::Entity;

#[derive(Default)]
pub struct Debugging {
    pub breakpoints: Vec<Marker>,
    /// A condition is being typed, and so is not yet in force.
    pub is_typing: bool,
    /// The line of the cursor in the script that was drawn last.
    pub cursor: Option<Place>,
    /// The line at which the debugger stands, in the function that is chosen.
    pub line: Option<Place>,
    /// The text of each value that it shows there, by its expression.
    pub values: Vec<(String, String)>,
    pub recording: Option<OpenRecording>,
}

/// A breakpoint as the user keeps it.
#[derive(Clone, PartialEq)]
pub struct Marker {
    pub breakpoint: Breakpoint,
    pub is_enabled: bool,
}

impl Marker {
    pub fn to_stored(&self) -> Value {
        let Breakpoint { place, condition } = &self.breakpoint;
        json!([place.file, place.line, condition, self.is_enabled])
    }

    pub fn from_stored(stored: &Value) -> Option<Self> {
        let (file, line, condition, is_enabled) = serde_json::from_value(stored.clone()).ok()?;
        Some(Self { breakpoint: Breakpoint { place: Place { file, line }, condition }, is_enabled })
    }

    /// Why its condition cannot be read.
    pub fn mistake(&self) -> Option<String> {
        let condition = self.breakpoint.condition.trim();
        Subject::parse(condition).err().filter(|_| !condition.is_empty())
    }
}

/// A file of `replays/`, with the game that it is played on.
pub struct OpenRecording {
    /// Stands where a capture has the number of its run.
    pub run: u64,
    pub name: String,
    pub pack: Arc<Pack>,
    pub replay: Replay,
}

impl Debugging {
    /// Those that can stop a game.
    pub fn in_force(&self) -> Vec<Breakpoint> {
        let markers =
            self.breakpoints.iter().filter(|marker| marker.is_enabled && marker.mistake().is_none());
        markers.map(|marker| marker.breakpoint.clone()).collect()
    }

    pub fn marker_at(&self, place: &Place) -> Option<usize> {
        self.breakpoints.iter().position(|marker| marker.breakpoint.place == *place)
    }

    pub fn value_of(&self, expression: &str) -> Option<&str> {
        let own = format!("self.{expression}");
        let found = self.values.iter().find(|(label, _)| label == expression || *label == own);
        found.map(|(_, value)| value.as_str())
    }
}

impl super::Context {
    /// It goes to the first line from `place` on that has a statement, unless one is there. Gives its index.
    pub fn add_breakpoint(&mut self, mut place: Place) -> usize {
        let lines = self.history.project().scripts().statement_lines(&place.file);
        place.line = lines.range(place.line..).next().copied().unwrap_or(place.line);
        self.debugging.marker_at(&place).unwrap_or_else(|| {
            let breakpoint = Breakpoint { place, condition: String::new() };
            self.debugging.breakpoints.push(Marker { breakpoint, is_enabled: true });
            self.debugging.breakpoints.len() - 1
        })
    }

    pub fn toggle_breakpoint(&mut self, place: Place) {
        let count = self.debugging.breakpoints.len();
        let index = self.debugging.marker_at(&place).unwrap_or_else(|| self.add_breakpoint(place));
        if index < count {
            self.debugging.breakpoints.remove(index);
        }
    }
}

/// What can be asked of a value with one click.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Question {
    Why,
    Plot,
    Watch,
}

pub enum DebugRequest {
    /// About the end of a tick, with `entity` as `self`.
    Ask { question: Question, subject: Subject, run: u64, tick: u64, entity: Option<Entity> },
    /// Go to a fault or a warning of the console.
    Fault { place: Place, text: String },
    /// Open a recording by its path: at a tick, or else at its first fault or its end.
    Recording { path: String, tick: Option<u64> },
}
