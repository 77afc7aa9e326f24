//! A Tickloft project: its document, read from RON files and scripts, edited and saved. No UI.
//!
//! This crate is internal to Tickloft, and may change in any release. A game's own Rust uses only the plugin
//! API of `docs/plugins.md`.
//!
//! ```no_run
//! use tickloft_project::document::Entity;
//! use tickloft_project::{Catalog, Project};
//!
//! let mut project = Project::open("my-game".as_ref(), Catalog::default())?;
//! let before = project.doc.clone();
//! if let Some(scene) = project.doc.scenes.get_mut("main") {
//!     scene.edit().add(Entity::instance("coin", glam::vec2(64.0, 32.0)));
//! }
//! project.save()?;
//! project.doc = before; // Undo.
//! # Ok::<(), tickloft_project::Problems>(())
//! ```

pub mod auto_tiles;
mod catalog;
pub mod document;
pub mod edits;
mod fields;
pub mod files;
mod folders;
pub mod git;
pub mod problems;
mod project;
mod references;
pub mod ron;
pub mod script;
pub mod services;
mod sheets;
pub mod strings;
mod template;
pub mod values;
pub mod wgsl;

pub use catalog::Catalog;
pub use edits::{Draft, Outside};
pub use files::file_names::{check_file_name, check_unreserved};
pub use problems::{Problem, Problems, Severity};
pub use project::Project;
pub use references::{Asset, AssetKind, Use};
pub use ron::{FORMAT_VERSION, Merged, merge};
pub use strings::StringTable;
pub use template::Template;
