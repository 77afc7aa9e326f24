//! The string tables in `strings/`, which hold a game's texts in each language, and the CSV files of scripts' tables.

mod grid;
pub mod sheets;
pub mod tables;
pub mod tags;

pub use grid::StringTable;
