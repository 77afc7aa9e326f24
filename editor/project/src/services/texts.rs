//! A project's files as text, and places in them.

use std::ops::Range;

use tickloft_shared::ids::RefKind;

use crate::document::{Document, EntityId, Scene, Script};
use crate::files::{csv, disk};
use crate::ron::Format;
use crate::strings::tables;
use crate::{Asset, AssetKind, Problem, Project, ron, script};

/// A place in a file, with what a list shows of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Found {
    pub file: String,
    pub span: Range<usize>,
    /// From 1.
    pub line: u32,
    /// The bytes from the start of its line, less any byte order mark.
    pub column: usize,
    /// Its line, or in a long one the part round it.
    pub excerpt: String,
    /// Its bytes in the excerpt.
    pub marked: Range<usize>,
    /// It is where a name is declared.
    pub declares: bool,
}

impl Found {
    /// `spans` are in the order of the text, each with whether it declares a name.
    pub(super) fn all(
        file: &str,
        text: &str,
        spans: impl IntoIterator<Item = (Range<usize>, bool)>,
    ) -> Vec<Self> {
        /// The bytes that an excerpt has before and after what was found.
        const REACH: (usize, usize) = (48, 160);
        let (mut line, mut start) = (1, text.len() - text.trim_start_matches('\u{feff}').len());
        let mut counted = 0;
        let each = spans.into_iter().map(|(span, declares)| {
            for (at, _) in text[counted..span.start].match_indices('\n') {
                (line, start) = (line + 1, counted + at + 1);
            }
            counted = span.start;
            let first =
                text.floor_char_boundary(span.start.saturating_sub(REACH.0)).max(start).min(span.start);
            let before =
                format!("{}{}", if first > start { "…" } else { "" }, text[first..span.start].trim_start());
            let rest = text[span.start..text.floor_char_boundary(span.start + REACH.1)].lines().next();
            let excerpt = format!("{before}{}", rest.unwrap_or_default().trim_end_matches('\r'));
            let marked = before.len()..excerpt.len().min(before.len() + span.len());
            let (file, column) = (file.to_owned(), span.start.saturating_sub(start));
            Self { file, span, line, column, excerpt, marked, declares }
        });
        each.collect()
    }

    /// The place that stands for a whole file.
    pub fn start_of(file: &str) -> Self {
        Self::all(file, "", [(0..0, true)]).remove(0)
    }
}

/// The name of the script at a path.
pub(super) fn script_at(path: &str) -> Option<String> {
    Asset::at(path).filter(|asset| asset.kind == AssetKind::Ref(RefKind::Script)).map(|asset| asset.name)
}

pub(super) fn is_ron(path: &str) -> bool {
    path.ends_with(".ron")
}

/// The text of a script or a RON file in the one layout, or its first mistake of syntax. `None` for any other file.
pub fn format(path: &str, text: &str) -> Option<Result<String, Box<Problem>>> {
    let lower = path.to_ascii_lowercase();
    match is_ron(&lower) {
        true => Some(ron::format(path, text)),
        false => lower.ends_with(Script::ENDING).then(|| script::format(path, text)),
    }
}

impl Project {
    /// What saving would write to a file. `None` if it is missing, or is no text.
    pub fn text(&self, path: &str) -> Option<String> {
        if Document::holds(path) {
            return Some(self.doc.file(path)?.text(path, self.catalog()).ok()?.text.clone());
        } else if Asset::at(path).is_some_and(|asset| asset.kind == AssetKind::StringTable) {
            return tables::text(self, path).ok();
        }
        let text = disk::decode(path, self.read_data_up_to(path, csv::MAX_BYTES).ok()?).ok();
        text.filter(|text| !text.contains('\0'))
    }

    /// Gives a file of `doc` this text, whatever mistakes are in it. `doc` is this project's, or an edit of it.
    pub fn put_text(&self, doc: &mut Document, path: &str, text: String) {
        match Document::holds(path) {
            true => doc.read_text(path, text, self.catalog()),
            false => self.write_data(doc, path, Some(text.into_bytes().into())),
        }
    }

    /// The entity of a scene that is written on a line of its text, or whose text goes on to that line.
    pub fn entity_on_line(&self, scene: &str, line: u32) -> Option<EntityId> {
        let path = Scene::path(scene);
        let source = self.doc.file(&path)?.text(&path, self.catalog()).ok()?;
        let ids = self.doc.scenes.get(scene)?.entities.iter().map(|entity| entity.id);
        let starts = ids.filter_map(|id| Some((*source.lines.get(&id.to_string())?, id)));
        starts.filter(|(start, _)| *start <= line).max_by_key(|(start, _)| *start).map(|(_, id)| id)
    }

    /// The paths of its scripts, materials, RON files and the CSV files of its scripts' tables.
    pub(super) fn source_paths(&self) -> Vec<String> {
        let mut paths = Vec::from_iter(self.doc.files().into_keys());
        paths.extend(self.symbols().occurrences.keys().filter(|path| !Document::holds(path)).cloned());
        paths.sort_by_key(|path| script_at(path).is_none());
        paths
    }

    /// Those of [`Self::source_paths`] whose text has `word`, each with that text.
    pub(super) fn sources_with<'p>(&'p self, word: &'p str) -> impl Iterator<Item = (String, String)> + 'p {
        let texts =
            self.source_paths().into_iter().filter_map(|path| self.text(&path).map(|text| (path, text)));
        texts.filter(move |(_, text)| text.contains(word))
    }
}

/// `spans` are in the order of the text, and do not overlap.
pub(super) fn spliced<'n>(text: &str, spans: impl IntoIterator<Item = (Range<usize>, &'n str)>) -> String {
    let (mut edited, mut done) = (String::new(), 0);
    for (span, new) in spans {
        edited.extend([&text[done..span.start], new]);
        done = span.end;
    }
    edited + &text[done..]
}
