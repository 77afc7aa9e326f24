//! What an editor of text asks about a project's scripts and RON files. The script panel and the language server
//! both get their answers here.
//!
//! A place is a file's path from the project's folder and bytes of its [`Project::text`](crate::Project::text). To ask
//! about unsaved text, put that in the document first.

mod cells;
mod changes;
mod colours;
mod describe;
mod guide;
mod names;
mod navigate;
mod offers;
mod po_strings;
mod rename;
mod search;
mod texts;

pub use changes::{FileChange, changes, file_changes};
pub use colours::{Colour, colours, outline};
pub use describe::{Hover, hover};
pub use navigate::{asset_at, definitions, uses};
pub use offers::{completions, known_names};
pub use rename::{renamable, rename};
pub use search::{Query, Search};
pub use texts::{Found, format};
