//! The editor's features. Each keeps its state, panels, dialogs and commands in its own folder.
//!
//! No feature imports another or the shell. It is handed a [`Context`](crate::context::Context), and reaches the
//! others only through that and its requests.

pub mod assets;
pub mod atlas;
pub mod budgets;
pub mod debugger;
pub mod diagnostics;
pub mod export;
pub mod graph;
pub mod import;
pub mod inspector;
pub mod levels;
pub mod manual;
pub mod play;
pub mod profiler;
pub mod rig;
pub mod scene;
pub mod screens;
pub mod scripts;
pub mod sound;
pub mod strings;
pub mod tests;
pub mod tiles;
pub mod timeline;
pub mod undo_history;
