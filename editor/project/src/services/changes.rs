//! The small edits that turn one text or one document into another, for an editor that holds the files itself.

use std::collections::BTreeSet;
use std::ops::Range;

use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::names::is_word_part;
use crate::Project;
use crate::document::Document;

/// What becomes of one file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileChange {
    pub path: String,
    /// As [`changes`] gives them.
    pub edits: Vec<(Range<usize>, String)>,
    pub moves_to: Option<String>,
}

/// Bytes of `old` and what replaces them, in order and apart. None splits a word or a CRLF.
pub fn changes(old: &str, new: &str) -> Vec<(Range<usize>, String)> {
    let [old_lines, new_lines] = [old, new].map(|text| Vec::from_iter(text.split_inclusive('\n')));
    let (mut edits, mut start) = (Vec::new(), 0);
    for step in capture_diff_slices(Algorithm::Myers, &old_lines, &new_lines) {
        let (tag, from, to) = step.as_tag_tuple();
        let (from, to) = (&old_lines[from], &new_lines[to]);
        let pairs = match from.len() == to.len() {
            true => {
                Vec::from_iter(from.iter().zip(to).map(|(from, to)| ((*from).to_owned(), (*to).to_owned())))
            }
            false => vec![(from.concat(), to.concat())],
        };
        for (from, to) in pairs {
            if tag != DiffTag::Equal && from != to {
                let (head, tail) = common_ends(&from, &to);
                edits.push((start + head..start + from.len() - tail, to[head..to.len() - tail].to_owned()));
            }
            start += from.len();
        }
    }
    edits
}

/// The bytes that two texts have in common at the start, and then at the end.
fn common_ends(a: &str, b: &str) -> (usize, usize) {
    let shared = |pairs: &mut dyn Iterator<Item = (char, char)>| -> usize {
        pairs.take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum()
    };
    let head = a[..shared(&mut a.chars().zip(b.chars()))]
        .trim_end_matches(|it| is_word_part(it) || it == '\r')
        .len();
    let tail = &a[a.len() - shared(&mut a[head..].chars().rev().zip(b[head..].chars().rev()))..];
    let splits_line_end = [a, b].iter().any(|text| text[..text.len() - tail.len()].ends_with('\r'));
    let tail = tail.strip_prefix('\n').filter(|_| splits_line_end).unwrap_or(tail);
    (head, tail.trim_start_matches(is_word_part).len())
}

/// What a rename has done to make `doc` of the project's document. It fails if a file that is no text would change.
pub fn file_changes(project: &Project, doc: Document) -> Result<Vec<FileChange>, String> {
    let mut edited = project.clone();
    edited.doc = doc;
    let paths = [project, &edited].map(|it| it.doc.files().into_keys().chain(it.doc.data.keys().cloned()));
    let mut paths = BTreeSet::from_iter(paths.into_iter().flatten());
    paths.retain(|path| !project.doc.agrees_on(path, &edited.doc));
    let has = |project: &Project, path: &str| match Document::holds(path) {
        true => project.doc.file(path).is_some(),
        false => project.read_data(path).is_ok(),
    };
    // A rename moves at most one file.
    let (kept, added): (Vec<_>, Vec<_>) = paths.into_iter().partition(|path| has(project, path));
    let each = kept.into_iter().map(|path| {
        let moves_to = added.first().filter(|_| !has(&edited, &path)).cloned();
        let edits = match (project.text(&path), edited.text(moves_to.as_ref().unwrap_or(&path))) {
            (Some(old), Some(new)) => changes(&old, &new),
            _ if moves_to.is_some() => Vec::new(),
            _ => {
                return Err(format!(
                    "{path} has this name and is no text, so rename it in Tickloft's editor."
                ));
            }
        };
        Ok(FileChange { path, edits, moves_to })
    });
    each.collect()
}
