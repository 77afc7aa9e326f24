//! Keeps what is written into a cell of a CSV file within that cell.

use std::ops::Range;

use super::texts::spliced;
use crate::files::csv::{HEADER_WITHIN, records};
use crate::strings::tables::Header;

type Edit = (Range<usize>, String);

/// The same edits, with the quotes that their cells now need. One that reaches over a cell's edge is meant for the
/// columns themselves, and stays as it is. `edits` are in the order of the text.
pub(super) fn quoted(text: &str, edits: &[Edit]) -> Vec<Edit> {
    let separator = separator(text.trim_start_matches('\u{feff}'));
    let cells = cells(text, separator);
    let cell_at = |byte: usize| cells.partition_point(|cell| cell.end < byte);
    let mut all = Vec::new();
    for group in edits.chunk_by(|a, b| cell_at(a.0.end) == cell_at(b.0.start)) {
        let Range { start, end } = cells[cell_at(group[0].0.start)].clone();
        let has_quotes = text[start..end].starts_with('"');
        let edge = usize::from(has_quotes);
        let is_within = |span: &Range<usize>| start + edge <= span.start && span.end + edge <= end;
        let needs_quotes =
            group.iter().any(|(_, new)| new.contains([char::from(separator), '"', '\r', '\n']));
        if !has_quotes && needs_quotes && group.iter().all(|(span, _)| is_within(span)) {
            let moved = group.iter().map(|(span, new)| (span.start - start..span.end - start, new.as_str()));
            let cell = spliced(&text[start..end], moved).replace('"', "\"\"");
            all.push((start..end, format!("\"{cell}\"")));
            continue;
        }
        for (span, new) in group {
            let new = match has_quotes && is_within(span) {
                // A match that has quotes has them doubled, and so have the groups of a pattern.
                true if text[span.clone()].contains('"') => new.replace("\"\"", "\"").replace('"', "\"\""),
                true => new.replace('"', "\"\""),
                false => new.clone(),
            };
            all.push((span.clone(), new));
        }
    }
    all
}

/// That of a string table's header, or else the one that splits the most of the first rows, if that is over half.
fn separator(text: &str) -> u8 {
    let splits = |mark: u8| {
        let rows = Vec::from_iter(records(text, mark).take(2 * HEADER_WITHIN).map(|row| row.cells.len()));
        let split = rows.iter().filter(|&&cells| cells > 1).count();
        (2 * split > rows.len()).then(|| (split, rows.iter().sum::<usize>()))
    };
    // The last wins a tie.
    let likeliest = || b"|\t;,".iter().copied().max_by_key(|&mark| splits(mark)).unwrap_or(b',');
    Header::find(text).map_or_else(likeliest, |header| header.separator)
}

/// The bytes of each cell, with its quotes. The last ends where the text does.
fn cells(text: &str, separator: u8) -> Vec<Range<usize>> {
    let first = text.len() - text.trim_start_matches('\u{feff}').len();
    let (mut cells, mut start, mut is_open) = (Vec::new(), first, false);
    for (at, byte) in text.bytes().enumerate().skip(first) {
        if byte == b'"' && text.as_bytes()[start] == b'"' {
            is_open = !is_open;
        } else if !is_open && [separator, b'\r', b'\n'].contains(&byte) {
            cells.push(start..at);
            start = at + 1;
        }
    }
    cells.push(start..text.len());
    cells
}
