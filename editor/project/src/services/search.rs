//! Finds and replaces text in all of a project's scripts, materials, RON files and tables. A match lies within a line.

use std::collections::BTreeSet;
use std::ops::Range;

use regex_lite::{Captures, Regex, RegexBuilder};

use super::names::is_word_part;
use super::texts::{Found, spliced};
use super::{cells, po_strings};
use crate::Project;
use crate::document::Document;
use crate::strings::{gettext, tables};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Query {
    pub text: String,
    pub matches_case: bool,
    pub whole_words: bool,
    /// The text is a regular expression, and a replacement can have its groups as `$1`.
    pub is_pattern: bool,
}

pub struct Search {
    query: Query,
    pattern: Regex,
}

impl Search {
    /// Nobody reads a longer list.
    pub const MOST: usize = 5000;

    /// The error says what is wrong with a pattern.
    pub fn new(query: &Query) -> Result<Self, String> {
        // The library knows the cases of ASCII letters only.
        let literal = |letter: char| match letter {
            _ if query.matches_case || letter.is_ascii() => regex_lite::escape(&letter.to_string()),
            _ => format!("(?:{letter}|{}|{})", letter.to_lowercase(), letter.to_uppercase()),
        };
        let pattern: String =
            if query.is_pattern { query.text.clone() } else { query.text.chars().map(literal).collect() };
        let pattern = RegexBuilder::new(&pattern).case_insensitive(!query.matches_case).build();
        Ok(Self {
            query: query.clone(),
            pattern: pattern.map_err(|why| format!("This is no pattern: {why}."))?,
        })
    }

    /// The first [`Self::MOST`] matches: in scripts, and then by file.
    pub fn find(&self, project: &Project) -> Vec<Found> {
        let each = texts(project).flat_map(|(path, text)| {
            Found::all(&path, &text, self.matches(&text).take(Self::MOST).map(|(span, _)| (span, false)))
        });
        each.take(Self::MOST).collect()
    }

    /// The document with each match replaced that `is_wanted` by its file and its first byte, and how many those are.
    /// The document keeps no RON file that it cannot read, nor a change to nothing but a RON file's comments or layout.
    /// The first is refused, and the second is not counted.
    pub fn replace(
        &self,
        project: &Project,
        with: &str,
        is_wanted: impl Fn(&str, usize) -> bool,
    ) -> Result<(Document, usize), String> {
        let (mut doc, mut count) = (project.doc.clone(), 0);
        for (path, text) in texts(project) {
            let wanted = self.matches(&text).filter(|(span, _)| is_wanted(&path, span.start));
            let mut edits = Vec::from_iter(wanted.map(|(span, groups)| (span, self.filled(with, &groups))));
            if edits.is_empty() {
                continue;
            }
            let matches = edits.len();
            if gettext::is_catalogue(&path) {
                po_strings::escape(&text, &mut edits);
            } else if tables::is_table(&path) {
                edits = cells::quoted(&text, &edits);
            }
            project.put_text(
                &mut doc,
                &path,
                spliced(&text, edits.iter().map(|(span, new)| (span.clone(), &**new))),
            );
            let problems =
                [&project.doc, &doc].map(|doc| doc.file(&path).and_then(|file| file.read_problems().first()));
            match problems {
                [Some(_), _] => {
                    return Err(format!("{path} has errors in its text. Mend it first, or leave it out."));
                }
                [_, Some(new)] => {
                    return Err(format!("That would break {path}:{}: {}.", new.line, new.message));
                }
                _ if doc.agrees_on(&path, &project.doc) && Document::holds(&path) => {
                    doc.copy_file(&path, &project.doc)
                }
                _ => count += matches,
            }
        }
        Ok((doc, count))
    }

    fn filled(&self, with: &str, groups: &Captures) -> String {
        let mut filled = String::new();
        if self.query.is_pattern {
            groups.expand(with, &mut filled)
        } else {
            filled.push_str(with)
        }
        filled
    }

    fn matches<'t>(&'t self, text: &'t str) -> impl Iterator<Item = (Range<usize>, Captures<'t>)> {
        // The library takes far longer over a line than it takes to rule the line out.
        let needed =
            Some(self.query.text.to_ascii_lowercase()).filter(|it| !self.query.is_pattern && it.is_ascii());
        let lines = text
            .split_inclusive('\n')
            .scan(0, |start, line| Some((std::mem::replace(start, *start + line.len()), line)));
        let lines = lines
            .filter(move |(_, line)| needed.as_ref().is_none_or(|it| line.to_ascii_lowercase().contains(it)));
        lines.flat_map(move |(start, line)| {
            let unmarked = line.trim_start_matches('\u{feff}');
            let (start, line) =
                (start + line.len() - unmarked.len(), unmarked.trim_end_matches(['\r', '\n']));
            self.pattern.captures_iter(line).filter_map(move |groups| {
                let span = groups.get(0)?.range();
                let is_whole = !line[..span.start].ends_with(is_word_part)
                    && !line[span.end..].starts_with(is_word_part);
                (!span.is_empty() && (is_whole || !self.query.whole_words))
                    .then(|| (start + span.start..start + span.end, groups))
            })
        })
    }
}

/// The records of imports are the importer's own, and are left out.
fn texts(project: &Project) -> impl Iterator<Item = (String, String)> {
    let mut seen = BTreeSet::new();
    let paths = project.source_paths().into_iter().chain(project.string_files());
    let paths = paths.filter(move |path| !path.starts_with("imports/") && seen.insert(path.clone()));
    paths.filter_map(|path| project.text(&path).map(|text| (path, text)))
}
