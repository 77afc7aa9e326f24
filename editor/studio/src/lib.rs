//! The Tickloft studio: a 2D game editor and its command line.

mod budgets;
mod cli;
mod editor;
mod export;
mod monkey;
mod phone;
mod recordings;
mod trace;
mod words;

pub use cli::main;
// For tests, which draw the editor with no window.
#[doc(hidden)]
pub use editor::{Editor, Graphics, Setup};
