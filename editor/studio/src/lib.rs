//! The Tickloft studio: a 2D game editor and its command line.

mod cli;
mod phone;

pub use cli::main;
