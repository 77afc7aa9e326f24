//! The compiler of Tickloft's scripts, and what an editor of scripts asks of it. It knows no project: it is given texts.
//!
//! All of a project's scripts are compiled together, from their text, their tables' files and the project's values
//! alone. The baker then checks the names that they mention, and gives those names their indices.
//!
//! This crate is internal to Tickloft, and may change in any release.

mod check;
mod compile;
mod compiled;
mod emit;
mod events;
mod flaw;
mod layout;
mod link;
mod mention;
mod methods;
mod services;
mod settings;
mod source;
mod syntax;
mod tables;
mod typed;
mod types;
mod variables;

pub use compile::compile;
pub use compiled::Compiled;
pub use flaw::Diagnostic;
pub use mention::Mention;
pub use services::{
    CallHelp, Completion, Completions, Declaration, Heading, Highlight, Occurrence, Surroundings, Symbol,
    SymbolKind, Symbols, completions, format, highlight, keywords, outline, signature_help, type_names,
};
pub use settings::{Setting, SettingError};
pub use source::{Cell, Context, ENDING, FOLDER, Sheet, SheetError, Source, path};
pub use tables::{WrittenTable, written_tables};

/// One expression as it is written, for a debugger to work out.
pub mod watch {
    pub use crate::syntax::parse_expression;
    pub use crate::syntax::tree::{Expr, Is, Operator};
}
