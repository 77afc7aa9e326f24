//! Keeps what is written into a string of a gettext file within that string.

use std::ops::Range;

/// Escapes the edits that lie within a string, which are in the order of the text. One in a comment or over a
/// string's edge stays as it is.
pub(super) fn escape(text: &str, edits: &mut [(Range<usize>, String)]) {
    let mut last_end = 0;
    for (span, new) in edits {
        let is_apart = std::mem::replace(&mut last_end, span.end) < span.start;
        let before = &text[text[..span.start].rfind('\n').map_or(0, |at| at + 1)..span.start];
        let after = text[span.end..].lines().next().unwrap_or_default();
        let content = before.trim_start_matches(['\u{feff}', ' ', '\t']);
        // Tools bring obsolete entries back, so their strings count.
        let is_comment = content.starts_with('#') && !content.starts_with("#~");
        if is_comment || !before.contains('"') || !after.contains('"') || splits_escape(&text[..span.end]) {
            continue;
        }
        let old = &text[span.clone()];
        if splits_escape(before) {
            if !is_apart || !old.starts_with('"') {
                continue;
            }
            // A quote goes with its backslash.
            span.start -= 1;
        }
        // A match that has escapes is replaced in the file's own spelling, which the groups of a pattern have too.
        *new = escaped(new, old.contains('\\'));
    }
}

/// Whether the text ends in a backslash that escapes what follows.
fn splits_escape(text: &str) -> bool {
    text.bytes().rev().take_while(|&byte| byte == b'\\').count() % 2 == 1
}

fn escaped(text: &str, keeps_escapes: bool) -> String {
    let (mut all, mut letters) = (String::new(), text.chars().peekable());
    while let Some(letter) = letters.next() {
        match letter {
            '\\' => {
                let kept = letters.next_if(|&next| keeps_escapes && "\\\"abfnrtvx01234567".contains(next));
                all.extend(['\\', kept.unwrap_or('\\')]);
            }
            '"' => all.push_str("\\\""),
            '\n' => all.push_str("\\n"),
            _ => all.push(letter),
        }
    }
    all
}
