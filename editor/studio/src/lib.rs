//! The Tickloft studio: a 2D game editor and its command line.

mod cli;

pub use cli::main;
