//! What a project remembers of each map that it imported, so as to import it again when it changes.

use tickloft_shared::record;
use tickloft_shared::schema::Quantity;

const MANY: Quantity = Quantity::ANY.at_most(1 << 20);

record! {
    /// One imported source. Tickloft writes it; deleting it ends the link to the source.
    pub struct ImportRecord {
        /// Its path from the project's folder, or only its name if it is elsewhere.
        source: String,
        /// The files that it is made of. Empty if it is not in the project.
        files: Vec<String> = Vec::new() => MANY,
        /// Of their content when they were imported.
        hash: String = String::new(),
        /// What the import made, by which it tells later edits from its own work.
        notes: Vec<ImportNote> = Vec::new() => MANY,
    }

    /// One thing that an importer remembers.
    pub struct ImportNote {
        /// What it is about.
        key: String,
        /// What was noted.
        value: String,
    }
}
