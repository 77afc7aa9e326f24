//! What an editor of scripts asks about the text that is being typed.

mod complete;
mod declarations;
mod format;
mod highlight;
mod members;
mod offers;
mod signatures;
mod symbols;

pub use complete::{Completions, Surroundings, completions};
pub use declarations::{Heading, SymbolKind, outline};
pub use format::format;
pub use highlight::{Highlight, highlight, keywords, type_names};
pub use offers::Completion;
pub use signatures::{CallHelp, signature_help};
pub use symbols::{Declaration, Occurrence, Symbol, Symbols};
