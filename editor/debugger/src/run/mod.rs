//! A recording with its game, and the means to play it with an observer at every point.

mod cursor;
mod running;
mod scene;

use std::collections::HashMap;
use std::fmt;
use std::rc::Rc;
use std::sync::Arc;

pub(crate) use cursor::{Checkpoint, Cursor, Now, Observer};
pub(crate) use running::{Level, Running};
pub use scene::Place;
pub(crate) use scene::Scene;
use tickloft_shared::ids::SceneId;
use tickloft_shared::pack::Pack;
use tickloft_shared::replay::Replay;
use tickloft_sim::{LoadError, Options};

pub(crate) struct Run {
    pub pack: Arc<Pack>,
    pub options: Options,
    pub replay: Replay,
    pub scenes: HashMap<SceneId, Rc<Scene>>,
}

/// A point in a run, just before something happens. Later ones are greater.
///
/// A tick is all that leads to the state with its number: any edits, any load of a scene, and the step. Tick 0 is the
/// first scene's load.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Moment {
    pub tick: u64,
    /// Counts the tick's points.
    pub(crate) index: u64,
    /// How many inlined functions have been entered, of those that begin with the next instruction.
    pub(crate) nesting: u8,
}

impl Moment {
    pub const START: Self = Self { tick: 0, index: 0, nesting: 0 };

    pub fn end_of(tick: u64) -> Self {
        Self { tick, index: u64::MAX, nesting: u8::MAX }
    }

    pub(crate) fn nested(self, nesting: u8) -> Self {
        Self { nesting, ..self }
    }

    /// Whether no instruction lies between the two.
    pub(crate) fn is_at(self, other: Self) -> bool {
        (self.tick, self.index) == (other.tick, other.index)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Forwards,
    Backwards,
}

impl Direction {
    /// The one of some ticks that is met first.
    pub(crate) fn nearest(self, ticks: impl IntoIterator<Item = u64>) -> Option<u64> {
        if self == Self::Forwards { ticks.into_iter().min() } else { ticks.into_iter().max() }
    }
}

#[derive(Debug)]
pub enum Error {
    /// The caller no longer wants the answer.
    Interrupted,
    /// The recording ends, so far, before the tick that is asked about.
    NotRecorded {
        last: u64,
    },
    Load(LoadError),
    /// The question has no answer, for this reason.
    Unanswerable(String),
}

impl From<LoadError> for Error {
    fn from(error: LoadError) -> Self {
        Self::Load(error)
    }
}

impl From<String> for Error {
    fn from(why: String) -> Self {
        Self::Unanswerable(why)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Interrupted => f.write_str("the search was stopped"),
            Self::NotRecorded { last } => write!(f, "the run's recording ends at tick {last}"),
            Self::Load(error) => write!(f, "the run cannot be played again: {error}"),
            Self::Unanswerable(why) => f.write_str(why),
        }
    }
}

impl std::error::Error for Error {}
