//! Between the bytes of a text and the protocol's positions, which are lines and UTF-16 units from 0.

use std::ops::Range;

use serde_json::{Value, json};

pub struct Lines {
    pub text: String,
    /// The client's lines end in CR alone, where `text` has LF.
    pub ends_in_cr: bool,
    starts: Vec<usize>,
}

impl Lines {
    /// A client that opens a file drops its byte order mark, so that counts only in a text that the client has sent.
    pub fn new(text: String, is_clients: bool) -> Self {
        let mark = if is_clients { 0 } else { text.len() - text.trim_start_matches('\u{feff}').len() };
        let ends = text.match_indices(['\n', '\r']).filter(|(at, _)| !text[*at..].starts_with("\r\n"));
        let starts = [mark].into_iter().chain(ends.map(|(at, _)| at + 1)).collect();
        Self { text, ends_in_cr: false, starts }
    }

    /// Without its line end. A line past the last is empty, and at the end of the text.
    pub fn line(&self, number: usize) -> Range<usize> {
        let [start, next] = [0, 1]
            .map(|more| self.starts.get(number.saturating_add(more)).copied().unwrap_or(self.text.len()));
        start..start + self.text[start..next].trim_end_matches(['\n', '\r']).len()
    }

    /// The line and the character of a byte.
    pub fn place(&self, byte: usize) -> (usize, usize) {
        let line = self.starts.partition_point(|&start| start <= byte).saturating_sub(1);
        let Range { start, end } = self.line(line);
        (line, self.text[start..self.text.floor_char_boundary(byte).clamp(start, end)].encode_utf16().count())
    }

    pub fn range(&self, span: &Range<usize>) -> Value {
        let [start, end] = [span.start, span.end].map(|byte| self.place(byte));
        json!({ "start": { "line": start.0, "character": start.1 }, "end": { "line": end.0, "character": end.1 } })
    }

    /// A position past the end of its line is at that end, and one within a character is at its start.
    pub fn offset(&self, position: &Value) -> Option<usize> {
        let (line, wanted) =
            (self.line(position["line"].as_u64()? as usize), position["character"].as_u64()? as usize);
        let mut units = 0;
        let within = self.text[line.clone()].char_indices().find(|(_, letter)| {
            units += letter.len_utf16();
            units > wanted
        });
        Some(within.map_or(line.end, |(at, _)| line.start + at))
    }
}
