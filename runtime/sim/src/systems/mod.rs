//! The systems of a step, each a plain function over the world. `step/mod.rs` lists them in order.
//!
//! `rules` builds on `timelines`, `fields` and `touch`, those on `combat` and `physics`, and those on `motion`. All use the files beside them.

pub mod captions;
pub mod combat;
pub mod contacts;
pub mod fields;
pub mod graphs;
pub mod motion;
pub mod owner;
pub mod paths;
pub mod physics;
pub mod queries;
pub mod rules;
pub mod skeletons;
pub mod stats;
pub mod timelines;
pub mod touch;
pub mod trails;
pub mod values;
pub mod walls;
