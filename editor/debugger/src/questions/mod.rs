//! What can be asked of a [`Debugger`](crate::Debugger). Each file adds its methods.

mod breakpoints;
mod culprit;
mod history;
mod rows;
mod search;
mod steps;
mod stop;
mod why;

pub use breakpoints::{Breakpoint, Hit};
pub use history::Plot;
pub use rows::Row;
pub use steps::Step;
pub use stop::{Focus, Frame, Origin, Stop};
pub use why::Cause;
