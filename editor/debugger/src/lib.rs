//! Answers questions about one run of a game: where it was, why a value is so, and when a condition first held.
//!
//! It never touches the game that ran. It plays the recording again, once to make an index and then, for each question,
//! only the ticks that the index leaves open. So Play, a phone and a saved recording are all the same to it. It has no
//! thread and no window.
//!
//! This crate is internal to Tickloft, and may change in any release.

// Each module imports only from those before it in this order: run, journal, expression, debugger, questions.

mod debugger;
mod expression;
mod journal;
mod questions;
mod run;

pub use debugger::{Debugger, Fault};
pub use expression::Subject;
pub use questions::{Breakpoint, Cause, Focus, Frame, Hit, Origin, Plot, Row, Step, Stop};
pub use run::{Direction, Error, Moment, Place};
