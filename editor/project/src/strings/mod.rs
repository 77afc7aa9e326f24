//! The string tables in `strings/`, which hold a game's texts in each language.

mod grid;
pub mod tables;
pub mod tags;

pub use grid::StringTable;
