//! The systems of a step, each a plain function over the world. `step/mod.rs` lists them in order.
//!
//! `rules` builds on `combat`, and on `touch`, and those on `motion`. All use the files beside them.

pub mod combat;
pub mod contacts;
pub mod motion;
pub mod queries;
pub mod rules;
pub mod stats;
pub mod touch;
pub mod values;
