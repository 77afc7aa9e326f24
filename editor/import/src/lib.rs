//! Brings other programs' files into a Tickloft project. An import that fails changes nothing. No UI.
//!
//! This crate is internal to Tickloft, and may change in any release.

mod changes;
mod dragonbones;
mod font;
mod kind;
mod ldtk;
mod maps;
mod new_files;
mod outcome;
mod project_ext;
mod sheets;
mod sound;
mod staging;
mod strings;
mod tiled;
mod undo;

pub use changes::Reimported;
pub use outcome::{Existing, Imported};
pub use project_ext::ImportExt;
