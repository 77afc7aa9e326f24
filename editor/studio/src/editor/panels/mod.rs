//! The docked panels, and the parts that they share. The inspector and the tile panels have folders of their own.

pub mod assets;
pub mod atlas;
pub mod budgets;
pub mod code;
pub mod console;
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
