//! Projects on disk, opened, edited and saved through the crate's public API.

mod animating;
mod edits;
mod files;
mod formatting;
mod harness;
mod levels;
mod merge;
mod meshes;
mod outlines;
mod parts;
mod references;
mod renaming;
mod rig_edits;
mod services;
mod standard_ron;
mod templates;

use harness::*;
