//! Finds and renames keys, values and icons in the string tables, of either kind.

use super::{Asset, AssetKind, placeholders, with_placeholders};
use crate::Project;
use crate::document::Document;
use crate::strings::gettext::{self, Catalogue, Entry, Message};
use crate::strings::tables::{self, Header};

impl Project {
    /// The path of each string table.
    pub(crate) fn string_files(&self) -> impl Iterator<Item = String> {
        self.assets()
            .into_iter()
            .filter(|(_, asset)| asset.kind == AssetKind::StringTable)
            .map(|(path, _)| path)
    }

    /// With their `@`. A table that cannot be read has none.
    pub(crate) fn keys_in(&self, path: &str) -> Vec<String> {
        match gettext::is_catalogue(path) {
            true => {
                self.catalogue(path).iter().flat_map(Catalogue::keys).map(|key| format!("@{key}")).collect()
            }
            false => {
                self.string_table(path).iter().flat_map(|it| it.keys()).map(|key| format!("@{key}")).collect()
            }
        }
    }

    /// A key can be in several tables. With `keeps_old`, they note the name that it had.
    pub(super) fn rename_key(&self, doc: &mut Document, old: &str, new: &str, keeps_old: bool) {
        let is_old = |key: &str| Some(key) == old.get(1..);
        for path in self.string_files().filter(|path| self.keys_in(path).iter().any(|key| key == old)) {
            let bytes = if gettext::is_catalogue(&path) {
                let Ok(mut catalogue) = self.catalogue(&path) else { continue };
                let entries = catalogue.entries.iter_mut().filter(|entry| is_old(&entry.key()));
                entries.for_each(|entry| entry.rename(&new[1..], keeps_old));
                catalogue.to_bytes()
            } else {
                let Ok(mut table) = self.string_table(&path) else { continue };
                let rows =
                    Vec::from_iter((0..).zip(table.keys()).filter(|(_, key)| is_old(key)).map(|(at, _)| at));
                rows.into_iter().for_each(|at| table.rename(at, &new[1..], keeps_old));
                table.to_bytes()
            };
            self.write_data(doc, &path, Some(bytes.into()));
        }
    }

    /// The lines of a table on which a text that names one of `assets` starts, each with its number.
    pub(crate) fn lines_naming(&self, path: &str, assets: &[Asset]) -> Vec<(u32, String)> {
        let names =
            |text: &str| text.contains('{') && assets.iter().any(|it| !placeholders(text, it).is_empty());
        let text = tables::text(self, path).unwrap_or_default();
        let numbers: Vec<u32> = if gettext::is_catalogue(path) {
            let mut catalogue = Catalogue::parse(path, &text).unwrap_or_default();
            let entries = catalogue.entries.iter_mut();
            entries
                .filter_map(|entry| Some(entry.line).filter(|_| texts_of(entry).any(|it| names(it))))
                .collect()
        } else {
            cells_of(&text).filter(|(_, cell)| names(cell)).map(|(line, _)| line).collect()
        };
        let lines = Vec::from_iter(text.lines());
        let line = |number: u32| lines.get(number as usize - 1).copied().unwrap_or_default().to_owned();
        numbers.into_iter().map(|number| (number, line(number))).collect()
    }

    pub(crate) fn rename_in_placeholders(&self, doc: &mut Document, old: &Asset, new: &str) {
        let sought = std::slice::from_ref(old);
        for path in self.string_files().filter(|path| !self.lines_naming(path, sought).is_empty()) {
            let text = tables::text(self, &path).unwrap_or_default();
            let bytes = if gettext::is_catalogue(&path) {
                let Ok(mut catalogue) = Catalogue::parse(&path, &text) else { continue };
                let texts = catalogue.entries.iter_mut().flat_map(texts_of);
                texts.for_each(|text| *text = with_placeholders(text, old, new));
                catalogue.to_bytes()
            } else {
                cells_of(&text)
                    .map(|(_, cell)| with_placeholders(cell, old, new))
                    .collect::<String>()
                    .into_bytes()
            };
            self.write_data(doc, &path, Some(bytes.into()));
        }
    }
}

/// All of an entry that can name a value. Its `msgid` can, and a widget's `@key` is renamed along with that.
fn texts_of(entry: &mut Entry) -> impl Iterator<Item = &mut String> {
    let Message { id, plural_id, texts, .. } = &mut entry.message;
    let comments = entry.comments.iter_mut().filter(|line| line.contains("count:"));
    [id].into_iter().chain(plural_id).chain(texts).chain(comments)
}

/// A CSV file's text, cut after each separator and line end that is not within quotes, with the line that each piece
/// starts on. A piece is read by itself, so that a stray brace in a note hides no other cell's values.
fn cells_of(text: &str) -> impl Iterator<Item = (u32, &str)> {
    let separator =
        char::from(Header::find(text.trim_start_matches('\u{feff}')).map_or(b',', |header| header.separator));
    let (mut is_quoted, mut is_start, mut was_closed) = (false, true, false);
    let cells = text.split_inclusive(move |letter: char| {
        // A quotation mark within a cell that has none at its start is only itself.
        let toggles = letter == '"' && (is_quoted || is_start || was_closed);
        is_quoted ^= toggles;
        (is_start, was_closed) =
            (!is_quoted && (letter == separator || letter == '\n'), toggles && !is_quoted);
        is_start
    });
    cells.scan(1, |line, cell| {
        Some((std::mem::replace(line, *line + cell.matches('\n').count() as u32), cell))
    })
}
