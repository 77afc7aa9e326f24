//! A script as the compiler is given it, and where its file lies.

use std::collections::BTreeSet;
use std::ops::Range;

use tickloft_shared::game::{FieldCatalog, ValueSpec};

pub const FOLDER: &str = "scripts";
pub const ENDING: &str = ".tick";

/// The path of a script's file, from the project's folder.
pub fn path(name: &str) -> String {
    format!("{FOLDER}/{name}{ENDING}")
}

/// The name whose [`path`] this is.
pub(crate) fn name_of(path: &str) -> Option<&str> {
    path.strip_prefix(FOLDER)?.strip_prefix('/')?.strip_suffix(ENDING)
}

#[derive(Clone, Copy, Debug)]
pub struct Source<'a> {
    pub name: &'a str,
    pub text: &'a str,
    /// Its file is not text, so what it declares is unknown.
    pub is_unreadable: bool,
}

/// All that scripts are compiled against.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    /// Those of `project.ron`.
    pub values: &'a [ValueSpec],
    /// The values that screens take icons or colours from.
    pub bound: &'a BTreeSet<String>,
    /// Of the built-in components, and of the project's plugins'.
    pub fields: &'a FieldCatalog,
    /// Reads the CSV file at a path, for a table with these columns.
    pub sheets: &'a ReadSheet<'a>,
    /// The length of a tick, in seconds.
    pub dt: f64,
}

pub type ReadSheet<'a> = dyn Fn(&str, &[&str]) -> Result<Sheet, SheetError> + 'a;

/// The CSV file of a table.
#[derive(Debug)]
pub struct Sheet {
    /// From the project's folder.
    pub path: String,
    pub text: String,
    pub separator: u8,
    /// Each has the cells of the table's columns, and then the name that players' saves know the row by.
    pub rows: Vec<Vec<Cell>>,
}

#[derive(Clone, Debug)]
pub struct Cell {
    pub text: String,
    /// Its bytes in the file.
    pub span: Range<usize>,
}

#[derive(Debug)]
pub struct SheetError {
    pub message: String,
    pub help: Option<String>,
    /// If the file could be read: its path, its text, and the bytes that are at fault.
    pub place: Option<(String, String, Range<usize>)>,
}
