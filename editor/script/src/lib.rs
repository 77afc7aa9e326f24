//! The compiler of Tickloft's scripts, and what an editor of scripts asks of it. It knows no project: it is given texts.
//!
//! All of a project's scripts are compiled together, from their text and the project's values alone. The baker then
//! checks the names that they mention, and gives those names their indices.
//!
//! This crate is internal to Tickloft, and may change in any release.

mod compiled;
mod events;
mod flaw;
mod generate;
mod link;
mod services;
mod settings;
mod source;
mod syntax;
mod types;
mod variables;

pub use compiled::{Compiled, Mention};
pub use flaw::Diagnostic;
pub use generate::compile;
pub use services::{Completion, Completions, Highlight, Surroundings, completions, highlight};
pub use settings::{Setting, SettingError};
pub use source::{ENDING, FOLDER, Source, path};
