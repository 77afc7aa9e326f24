//! One file for each docked panel. The inspector has a folder of its own.

pub mod assets;
pub mod atlas;
pub mod budgets;
pub mod code;
pub mod game;
pub mod hierarchy;
pub mod lens;
pub mod past;
mod pool_use;
mod probe;
pub mod problems;
pub mod profiler;
pub mod steps;
pub mod strings;
mod table;
pub mod viewport;
pub mod watched;
