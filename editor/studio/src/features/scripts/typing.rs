//! What the keys that are special to code do to a text and its selection.

use std::ops::Range;

use eframe::egui::{Event, Key, Ui};
use tickloft_project::services::changes;

const INDENT: &str = "    ";
pub const MARK: char = '\u{feff}';

/// A file's text as a [`Buffer`] has it.
pub fn plain(file: &str) -> String {
    file.trim_start_matches(MARK).replace("\r\n", "\n")
}

/// A text with LF line ends, and the bytes of it that are selected.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Buffer {
    pub text: String,
    pub selection: Range<usize>,
}

impl Buffer {
    /// Replaces a span, and puts the cursor after what is new.
    pub fn put(&mut self, span: Range<usize>, text: &str) {
        let end = span.start + text.len();
        self.text.replace_range(span, text);
        self.selection = end..end;
    }

    pub fn line_start(&self, at: usize) -> usize {
        self.text[..at].rfind('\n').map_or(0, |end| end + 1)
    }

    /// The bytes of a line, counted from 1, or of the last if there are fewer.
    pub fn line(&self, number: u32) -> Range<usize> {
        let ends = self.text.match_indices('\n').take(number.saturating_sub(1) as usize);
        let start = ends.last().map_or(0, |(at, _)| at + 1);
        start..self.text[start..].find('\n').map_or(self.text.len(), |length| start + length)
    }

    /// The name at a byte, with those that lead to it by dots.
    pub fn chain_at(&self, at: usize) -> &str {
        let is_name = |letter: char| letter.is_alphanumeric() || letter == '_';
        let (before, after) = self.text.split_at(self.text.floor_char_boundary(at));
        let start = before.trim_end_matches(|letter| is_name(letter) || letter == '.').len();
        &self.text[start..self.text.len() - after.trim_start_matches(is_name).len()]
    }

    /// Some bytes of a line, as far as it has them.
    pub fn within(&self, line: u32, columns: Range<usize>) -> Range<usize> {
        let line = self.line(line);
        let byte = |column: usize| self.text.floor_char_boundary((line.start + column).min(line.end));
        byte(columns.start)..byte(columns.end)
    }

    /// The line of a byte, from 1, and its bytes from the start of that.
    pub fn place(&self, at: usize) -> (u32, usize) {
        (self.text[..at].matches('\n').count() as u32 + 1, at - self.line_start(at))
    }

    /// The byte of `file` that a byte of the buffer stands for.
    pub fn offset_in(&self, file: &str, at: usize) -> usize {
        let ((line, column), body) = (self.place(at), file.trim_start_matches(MARK));
        let above: usize = body.split_inclusive('\n').take(line as usize - 1).map(str::len).sum();
        file.len() - body.len() + above + column
    }

    /// What is selected, unless that is nothing or several lines.
    pub fn selected_words(&self) -> Option<&str> {
        Some(&self.text[self.selection.clone()]).filter(|words| !words.is_empty() && !words.contains('\n'))
    }

    /// Handles a frame's typing here if any of it is special to code, so that its order is kept.
    pub fn take_keys(&mut self, ui: &Ui) {
        let special = |event: &Event| -> Option<fn(&mut Self)> {
            match event {
                Event::Key { key: Key::Enter, pressed: true, .. } => Some(Self::enter),
                Event::Key { key: Key::Tab, pressed: true, modifiers, .. } if modifiers.is_none() => {
                    Some(Self::indent)
                }
                Event::Key { key: Key::Tab, pressed: true, modifiers, .. } if modifiers.shift_only() => {
                    Some(Self::outdent)
                }
                Event::Text(text) if text == "}" => Some(Self::close_brace),
                _ => None,
            }
        };
        ui.input_mut(|input| {
            let mut left = input.events.iter().filter(|event| special(event).is_some()).count();
            input.events.retain(|event| {
                match (special(event), event) {
                    (Some(key), _) => {
                        key(self);
                        left -= 1;
                    }
                    (None, Event::Text(text)) if left > 0 => self.put(self.selection.clone(), text),
                    _ => return true,
                }
                false
            });
        });
    }

    /// Keeps the indentation, goes one deeper after a brace, and closes that brace if nothing does.
    pub fn enter(&mut self) {
        let Range { start, end } = self.selection;
        let before = &self.text[self.line_start(start)..start];
        let indent = before[..before.len() - before.trim_start().len()].to_owned();
        if !before.trim_end().ends_with('{') {
            return self.put(start..end, &format!("\n{indent}"));
        }
        let rest = self.text[end..].split('\n').next().unwrap_or_default().trim();
        let unclosed = self.text.matches('{').count() > self.text.matches('}').count();
        let tail = match rest {
            "" if unclosed => format!("\n{indent}}}"),
            _ if rest.starts_with('}') => format!("\n{indent}"),
            _ => String::new(),
        };
        self.put(start..end, &format!("\n{indent}{INDENT}"));
        self.text.insert_str(self.selection.end, &tail);
    }

    /// On a line of its own, a closing brace goes one level out.
    pub fn close_brace(&mut self) {
        let Range { start, end } = self.selection;
        let before = &self.text[self.line_start(start)..start];
        let out = if before.trim().is_empty() && before.ends_with(INDENT) { INDENT.len() } else { 0 };
        self.put(start - out..end, "}");
    }

    pub fn indent(&mut self) {
        if self.text[self.selection.clone()].contains('\n') {
            return self
                .each_line(|line| if line.is_empty() { String::new() } else { format!("{INDENT}{line}") });
        }
        let column = self.text[self.line_start(self.selection.start)..self.selection.start].chars().count();
        self.put(self.selection.clone(), &INDENT[column % INDENT.len()..]);
    }

    pub fn outdent(&mut self) {
        self.each_line(|line| {
            let spaces = line.bytes().take(INDENT.len()).take_while(|&byte| byte == b' ').count();
            line.strip_prefix('\t').unwrap_or(&line[spaces..]).to_owned()
        });
    }

    pub fn toggle_comments(&mut self) {
        let lines = || self.text[self.lines()].lines().filter(|line| !line.trim().is_empty());
        let commented = lines().all(|line| line.trim_start().starts_with("//"));
        let depth =
            lines().map(|line| line.len() - line.trim_start_matches([' ', '\t']).len()).min().unwrap_or(0);
        self.each_line(|line| match line.split_once("//") {
            Some((indent, rest)) if commented => {
                format!("{indent}{}", rest.strip_prefix(' ').unwrap_or(rest))
            }
            _ if line.trim().is_empty() => line.to_owned(),
            _ => format!("{}// {}", &line[..depth], &line[depth..]),
        });
    }

    /// The whole lines that the selection touches.
    fn lines(&self) -> Range<usize> {
        let Range { start, end } = self.selection;
        let last = if end > start && self.text[..end].ends_with('\n') { end - 1 } else { end };
        self.line_start(start)..self.text[last..].find('\n').map_or(self.text.len(), |length| last + length)
    }

    fn each_line(&mut self, change: impl Fn(&str) -> String) {
        let (span, was) = (self.lines(), self.selection.clone());
        let changed = self.text[span.clone()].split('\n').map(change).collect::<Vec<_>>().join("\n");
        self.put(span.clone(), &changed);
        let cursor = self
            .text
            .floor_char_boundary((was.start + changed.len()).saturating_sub(span.len()).max(span.start));
        self.selection = if was.is_empty() { cursor..cursor } else { span.start..span.start + changed.len() };
    }

    /// Every place that has `query`, whatever the case of its ASCII letters.
    pub fn find(&self, query: &str) -> Vec<Range<usize>> {
        let (text, query) = (self.text.to_ascii_lowercase(), query.to_ascii_lowercase());
        text.match_indices(&query).filter(|_| !query.is_empty()).map(|(at, _)| at..at + query.len()).collect()
    }

    /// Takes another text, and keeps the cursor by what it is by.
    pub fn replace_around_cursor(&mut self, text: String) {
        let (at, edits) = (self.selection.end, changes(&self.text, &text));
        let cursor = edits.iter().take_while(|(span, _)| span.start < at).fold(at, |cursor, (span, new)| {
            let passed = span.end.min(at) - span.start;
            cursor - passed + if span.end <= at { new.len() } else { passed.min(new.len()) }
        });
        let cursor = text.floor_char_boundary(cursor);
        *self = Self { text, selection: cursor..cursor };
    }

    /// Takes a text that was changed elsewhere, as by undo, with the cursor at the end of the change. After changes in
    /// several places, as by a rename, it stays where it is.
    pub fn replace_all(&mut self, text: String) {
        if changes(&self.text, &text).len() > 1 {
            return self.replace_around_cursor(text);
        }
        let (old, new) = (self.text.bytes(), text.bytes());
        let head = old.clone().zip(new.clone()).take_while(|(old, new)| old == new).count();
        let tail = old.skip(head).rev().zip(new.skip(head).rev()).take_while(|(old, new)| old == new).count();
        let cursor = text.floor_char_boundary(text.len() - tail);
        *self = Self { text, selection: cursor..cursor };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `‹` and `›` mark the selection, before and after.
    fn after(key: fn(&mut Buffer), marked: &str) -> String {
        let (start, text) = (marked.find('‹').unwrap(), marked.replace('‹', ""));
        let mut buffer =
            Buffer { selection: start..text.find('›').unwrap(), text: text.replace('›', "") };
        key(&mut buffer);
        buffer.text.insert(buffer.selection.end, '›');
        buffer.text.insert(buffer.selection.start, '‹');
        buffer.text
    }

    #[test]
    fn enter_follows_the_braces() {
        assert_eq!(after(Buffer::enter, "  a‹›"), "  a\n  ‹›");
        assert_eq!(after(Buffer::enter, "a {‹›"), "a {\n    ‹›\n}");
        assert_eq!(after(Buffer::enter, "a {‹›}"), "a {\n    ‹›\n}");
        assert_eq!(after(Buffer::enter, "a {‹›\n}"), "a {\n    ‹›\n}");
        assert_eq!(after(Buffer::close_brace, "a {\n    ‹›"), "a {\n}‹›");
    }

    #[test]
    fn selected_lines_are_indented_and_commented_together() {
        assert_eq!(after(Buffer::indent, "a‹é\nb\n›c"), "‹    aé\n    b›\nc");
        assert_eq!(after(Buffer::indent, "é‹›"), "é   ‹›");
        assert_eq!(after(Buffer::outdent, "  ‹›    é"), "‹›  é");
        assert_eq!(after(Buffer::toggle_comments, "‹  a\n\n    b›"), "‹  // a\n\n  //   b›");
        assert_eq!(after(Buffer::toggle_comments, "  // é‹›"), "  é‹›");
    }
}
