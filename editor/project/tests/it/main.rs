//! Projects on disk, opened, edited and saved through the crate's public API.

mod edits;
mod files;
mod harness;
mod levels;
mod merge;
mod meshes;
mod outlines;
mod parts;
mod references;
mod rig_edits;
mod standard_ron;
mod templates;

use harness::*;
