//! Recordings: how a run began, its input by tick, what is expected of it, and how it came out.
//!
//! A [`Replay`] is read from either of two forms: the compact one that a player writes with an [`Encoder`], and
//! the text that people write. Both hold names and never a pack's indices, so they outlive edits to a project.

mod app;
mod compact;
mod date;
mod edit;
mod error;
mod fingers;
mod input;
mod names;
mod parse;
mod print;
mod record;
mod rename;
mod tweak;
mod typing;
mod words;

use std::sync::Arc;

pub use compact::{Decoder, Encoder, Entry};
pub use date::Date;
pub use edit::{Draft, Edit, EditKey, MAX_TYPED, Typed};
pub use error::ReplayError;
pub use fingers::{Place, Spot, TEXT_FINGERS};
use glam::Vec2;
pub use input::{Gesture, Key, MAX_FINGERS, TickInput, Touch, Touches};
pub use names::{CAMERA, Hold, ZOOM};
pub use tweak::{Amount, Owner, Tweak};

use crate::formats::header::Format;
use crate::formats::save::Cell;
use crate::game::{Button, Compare};

/// Rises whenever the same pack, seed and input would give another state than they did.
pub const SIMULATION_VERSION: u32 = 2;
/// Ticks from one state hash to the next.
pub const HASH_EVERY: u64 = 60;
/// The longest recording: nearly a day at 60 ticks a second.
pub const MAX_TICKS: u64 = 5_000_000;
/// The largest file.
pub const MAX_REPLAY_BYTES: usize = 32 << 20;
/// The most commands in one recording, which bounds its memory.
const MAX_COMMANDS: usize = 8_000_000;

pub type Name = Arc<str>;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Replay {
    pub start: Start,
    /// In order, each with its line in the text form, or 0.
    pub commands: Vec<(u32, Command)>,
    /// Expectations of a given tick, in the order of their ticks.
    pub checks: Vec<Check>,
    pub outcome: Outcome,
    /// The player was stopped before it could close the file, which holds the run up to then.
    pub cut_short: bool,
}

/// All that a run's first state depends on, besides the pack.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Start {
    pub seed: u64,
    /// With none, the project's own.
    pub scene: Option<String>,
    /// With none, [`Date::USUAL`]. A game that never asks the date is recorded without it.
    pub date: Option<Date>,
    /// Seconds since the game was last closed.
    pub away: u32,
    /// The device's. With none, as in version 1 of the format, the first scene loads before the game is told it.
    pub language: Option<String>,
    /// What the loaded save held, and after a reload the values of scope `Run`, by the ids that saves use.
    saved: Vec<(String, Vec<Cell>)>,
}

/// How a run came out. Blessing replaces this and nothing else.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outcome {
    pub made_with: Option<MadeWith>,
    /// The state's hash after some ticks, which rise. A scene that the tick asked for is not loaded yet.
    pub hashes: Vec<(u64, u64)>,
    /// The most that any one frame had of each.
    pub baselines: Vec<(Count, u64)>,
}

impl Outcome {
    /// The version of the simulation that made its hashes, if that is not this one. They then say nothing about a
    /// run, whether it is right or wrong. Only version 1 wrote hashes without saying so.
    pub fn other_simulation(&self) -> Option<u32> {
        let version = self.made_with.map_or(1, |made| made.simulation);
        (version != SIMULATION_VERSION && !self.hashes.is_empty()).then_some(version)
    }

    /// The hashes that a run can be held to.
    pub fn comparable_hashes(&self) -> &[(u64, u64)] {
        if self.other_simulation().is_some() { &[] } else { &self.hashes }
    }

    /// `None` if the tick does not follow the last.
    fn add_hash(&mut self, tick: u64, hash: u64) -> Option<()> {
        self.hashes.last().is_none_or(|&(last, _)| last < tick).then(|| self.hashes.push((tick, hash)))
    }

    fn set_baseline(&mut self, count: Count, most: u64) {
        self.baselines.retain(|&(other, _)| other != count);
        self.baselines.push((count, most));
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MadeWith {
    /// A [`SIMULATION_VERSION`].
    pub simulation: u32,
    /// Changes with any change to the pack.
    pub pack: u64,
}

impl MadeWith {
    /// In place of a pack's hash, for a recording that came with a template.
    pub const UNKNOWN_PACK: u64 = 0;

    /// Whether the project is known to have changed since. Each release bakes it to another pack.
    pub fn project_differs(self, now: Self) -> bool {
        self.simulation == now.simulation && ![Self::UNKNOWN_PACK, now.pack].contains(&self.pack)
    }
}

/// A cost of a frame that does not depend on timing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Count {
    Entities,
    Sprites,
    DrawCalls,
}

impl Count {
    pub const ALL: [Self; 3] = [Self::Entities, Self::Sprites, Self::DrawCalls];

    pub const fn name(self) -> &'static str {
        match self {
            Self::Entities => "entities",
            Self::Sprites => "sprites",
            Self::DrawCalls => "draw_calls",
        }
    }
}

/// Only `Wait`, `Slide`, `Press`, `Type`, an `Expect` with a limit and a wait for a [`Place`] take ticks. What the rest set
/// stays until it is set again, except that `Gesture`, `Touch`, `Scroll`, `Edit`, `Suspend`, `Back`, `Resume` and
/// `Restart` are for the next tick alone.
#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    Wait(Span),
    /// An action, or a direction: `left` on the first axis, or `aim.left`.
    Hold(Name),
    Release(Name),
    ReleaseAll,
    Axis(Name, Vec2),
    Drag(Vec2),
    Gesture(Gesture),
    /// These three are the parts of [`Touches`], as a player records them.
    Touch(u8, Touch),
    Cursor(Option<Vec2>),
    Scroll(f32),
    Edit(Box<Edit>),
    /// Waits for a field to have the keyboard, and takes a tick to edit it.
    Type(Box<Edit>),
    Suspend,
    Back,
    /// These two are as in [`TickInput`].
    Resume(u32),
    Restart(u32),
    /// Sets the clock. One that runs gains a second with each second's ticks.
    Clock {
        date: Date,
        runs: bool,
    },
    /// By seconds, which can be negative.
    AdvanceClock(i64),
    View(Vec2),
    Safe([Vec2; 2]),
    Language(Name),
    /// A real key or button, which goes through the project's bindings and through menus.
    Button(Button, bool),
    /// A real finger comes down. Its number is below [`TEXT_FINGERS`].
    Put(u8, Box<Place>),
    /// It moves there at once.
    Shift(u8, Box<Place>),
    /// Some move there evenly, side by side.
    Slide(Box<[(u8, Place)]>, Span),
    Lift(u8),
    /// The system takes it away.
    Cancel(u8),
    /// The real mouse moves with no button down, or leaves the window.
    Hover(Option<Box<Place>>),
    /// The real wheel turns.
    Wheel(f32),
    /// Taps an action or a widget.
    Press {
        name: Name,
        /// A widget comes before an action of that name.
        quoted: bool,
        /// Which of several such widgets, from 0.
        nth: u32,
    },
    /// Starts a scene at once, as the editor does.
    Go(Name),
    /// Changes the game at once, as the editor does. The hash of the last tick is from before it.
    Set(Arc<Tweak>),
    /// Waits for it, for no longer than the span.
    Expect(Box<Expectation>, Span),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Span {
    Ticks(u32),
    Seconds(f32),
}

impl Span {
    pub fn ticks(self, tick_rate: u32) -> u32 {
        match self {
            Self::Ticks(ticks) => ticks,
            Self::Seconds(seconds) => (seconds * tick_rate as f32 + 0.5) as u32,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Check {
    pub tick: u64,
    pub line: u32,
    pub expectation: Expectation,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Expectation {
    /// As it was written.
    pub text: String,
    pub not: bool,
    pub claim: Claim,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Claim {
    Scene(Name),
    /// It is open.
    Screen(Name),
    /// Some widget shows these words.
    Text(Name),
    Number(Measure, Compare, Operand),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Measure {
    /// Live entities with this tag or of this prefab.
    Count(Name),
    /// With an item of a list, from 0.
    Value(Name, Option<u32>),
    /// `x`, `y`, `health` or an instance value, of the oldest entity with a tag or of a prefab.
    Of(Name, Name),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Operand {
    Number(f64),
    /// What a value of a text, a scene or a language holds, or the characters of a typed one.
    Name(Name),
}

fn check_version(found: u32) -> Result<(), ReplayError> {
    let refuse = || ReplayError::new(Format::RECORDING.refusal(found)).help("update Tickloft to play it");
    Format::RECORDING.reads(found).then_some(()).ok_or_else(refuse)
}

impl Replay {
    /// Takes note of a `language` that comes next. Before the first tick, it is also the one that the run begins with.
    fn note_language(&mut self, tag: &str, version: u32) {
        use Command::*;
        let has_begun = |(_, command): &(u32, Command)| {
            matches!(
                command,
                Wait(_)
                    | Slide(..)
                    | Press { .. }
                    | Type(_)
                    | Expect(..)
                    | Put(..)
                    | Shift(..)
                    | Hover(_)
                    | Go(_)
            )
        };
        if version > 1 && !self.commands.iter().any(has_begun) {
            self.start.language = Some(tag.to_owned());
        }
    }

    /// Reads either form.
    pub fn from_bytes(file: &[u8]) -> Result<Self, ReplayError> {
        if file.len() > MAX_REPLAY_BYTES {
            return Err(ReplayError::new(format!("a recording is at most {} MB", MAX_REPLAY_BYTES >> 20)));
        } else if file.trim_ascii().is_empty() {
            // It would pass as a test, having lost all that it tested.
            return Err(
                ReplayError::new("the file is empty").help("restore it, delete it or record it again")
            );
        }
        if compact::is_compact(file) { compact::read(file) } else { Self::from_text(&words::decode(file)?) }
    }

    /// The input of a player's recording from a tick on, with what was held by then, and with no `go`.
    pub fn input_since(&self, tick: u64) -> Self {
        let (mut left, mut commands) = (tick, Vec::new());
        for (_, command) in &self.commands {
            match *command {
                Command::Wait(Span::Ticks(ticks)) if left > 0 => {
                    let skipped = left.min(ticks.into());
                    left -= skipped;
                    commands.push((0, Command::Wait(Span::Ticks(ticks - skipped as u32))));
                }
                Command::Go(_) => {}
                Command::Gesture(_)
                | Command::Touch(..)
                | Command::Scroll(_)
                | Command::Edit(_)
                | Command::Suspend
                | Command::Back
                | Command::Set(_)
                | Command::Resume(_)
                | Command::Restart(_)
                    if left > 0 => {}
                _ => commands.push((0, command.clone())),
            }
        }
        Self { commands, ..Self::default() }
    }

    /// The same file with another outcome. Input, expectations and comments stay as they are.
    pub fn bless(file: &[u8], outcome: &Outcome) -> Result<Vec<u8>, ReplayError> {
        if compact::is_compact(file) {
            compact::bless(file, outcome)
        } else {
            Ok(print::bless(&words::decode(file)?, outcome).into_bytes())
        }
    }

    /// The file's own text, or else the text form of a compact recording, with more lines after its last command.
    pub fn text_with(file: &[u8], lines: &[String]) -> Result<String, ReplayError> {
        let replay = Self::from_bytes(file)?;
        let text = if compact::is_compact(file) { print::text(&replay) } else { words::decode(file)? };
        let end = if text.contains("\r\n") { "\r\n" } else { "\n" };
        let body = print::bless(&text, &Outcome::default()).trim_end().to_owned() + end;
        Ok(print::bless(&lines.iter().fold(body, |body, line| body + line + end), &replay.outcome))
    }
}
