//! What an editor of scripts asks about the text that is being typed.

mod complete;
mod highlight;
mod members;
mod offers;

pub use complete::{Completions, Surroundings, completions};
pub use highlight::{Highlight, highlight};
pub use offers::Completion;
