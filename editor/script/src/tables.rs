//! Where a script's tables and their cells are written, for tools that add a row.

use std::ops::Range;

use crate::syntax::parse;
use crate::syntax::tree::TypeName;

/// A table whose rows are written in its script.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WrittenTable {
    pub name: String,
    /// The first byte of that name.
    pub start: usize,
    /// Each column's name and type. The type is empty unless it is one word.
    pub columns: Vec<(String, String)>,
    /// The bytes of each cell.
    pub rows: Vec<Vec<Range<usize>>>,
    /// The byte after the last row's last word.
    pub end: usize,
}

/// Those of a script's tables that have rows, as far as its text can be read.
pub fn written_tables(text: &str) -> Vec<WrittenTable> {
    let tables = parse(text, &mut Vec::new()).tables.into_iter();
    let written = tables.filter_map(|table| {
        let former = table.was.last()?.as_ref().map(|name| name.span.end);
        let end = table.rows.last()?.last()?.span.end.max(former.unwrap_or(0));
        let columns = table.columns.into_iter().map(|column| match column.ty {
            Some(TypeName::One(ty)) => (column.name.text, ty.text),
            _ => (column.name.text, String::new()),
        });
        let rows = table.rows.iter().map(|row| row.iter().map(|cell| cell.span.range()).collect());
        Some(WrittenTable {
            start: table.name.span.start,
            name: table.name.text,
            columns: columns.collect(),
            rows: rows.collect(),
            end,
        })
    });
    written.collect()
}
