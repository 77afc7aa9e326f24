//! Remembers what each source was made of, so that a change to it can be noticed and merged.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use tickloft_project::document::{ImportNote, ImportRecord};
use tickloft_project::files::disk;
use tickloft_project::files::paths::{alike, file_name};
use xxhash_rust::xxh3::xxh3_64;

use super::Import;
use super::naming::{file_stem, numbered};
use super::origins::{self, Followed};
use crate::Existing;

/// The source that is being imported.
#[derive(Default)]
pub(crate) struct Source {
    /// The source's path, with symbolic links resolved.
    pub file: PathBuf,
    /// It is imported because it changed, so art that the user has taken out of the atlases stays out.
    pub only_refreshes: bool,
    /// Its files count as newer versions of their copies in the project, and overwrite those that are unedited.
    pub renews_copies: bool,
    /// The files outside the project that files inside it name, by how they are written there.
    pub outside: BTreeMap<String, PathBuf>,
    /// The copies that are read in place of such files.
    pub stand_ins: BTreeSet<PathBuf>,
    files: BTreeMap<PathBuf, u64>,
    /// Its name among the document's imports, if it is a map that was imported before.
    record: Option<String>,
    earlier: BTreeMap<String, String>,
    notes: BTreeMap<String, String>,
}

impl Source {
    pub(crate) fn saw(&mut self, file: PathBuf, bytes: &[u8]) {
        if !self.stand_ins.contains(&file) {
            self.files.insert(file, fingerprint(bytes));
        }
    }
}

/// A hash of a file, which stays the same when git changes the line ends of a text.
pub(crate) fn fingerprint(bytes: &[u8]) -> u64 {
    match str::from_utf8(bytes) {
        Ok(text) if text.contains('\r') => xxh3_64(text.replace("\r\n", "\n").as_bytes()),
        _ => xxh3_64(bytes),
    }
}

/// One hash for several files, in any order.
pub(crate) fn together(hashes: impl Iterator<Item = u64>) -> String {
    format!("{:016x}", hashes.fold(0, |all: u64, hash| xxh3_64(&hash.to_le_bytes()).wrapping_add(all)))
}

/// The key of the note that says which of the project's files is the copy of one that a map names.
pub(crate) fn copy_note(written: &str) -> String {
    format!("copy {written}")
}

impl Import<'_> {
    /// What the importer noted under `key` when it last read this source.
    pub(crate) fn earlier(&self, key: &str) -> Option<&str> {
        self.source.earlier.get(key).map(String::as_str)
    }

    pub(crate) fn remember(&mut self, key: impl Into<String>, value: String) {
        self.source.notes.insert(key.into(), value);
    }

    pub(crate) fn begin_source(&mut self, file: &Path, is_map: bool) {
        let record = is_map.then(|| self.record_of(file)).flatten();
        let notes = record.iter().flat_map(|name| &self.doc.imports[name].notes);
        self.source = Source {
            file: disk::real(file),
            only_refreshes: self.source.only_refreshes && !is_map,
            renews_copies: self.source.only_refreshes || is_map,
            earlier: notes.map(|note| (note.key.clone(), note.value.clone())).collect(),
            record,
            ..Source::default()
        };
    }

    fn record_of(&self, file: &Path) -> Option<String> {
        let (inside, records) = (self.inside(file), &self.doc.imports);
        let own_name = alike(&file.file_name().unwrap_or_default().to_string_lossy());
        let followed =
            self.origins.sources.get(&origins::key(file)).and_then(|source| source.record.as_ref());
        let is_followed =
            |name: &String| self.origins.sources.values().any(|source| source.record.as_ref() == Some(name));
        let by_path = records
            .iter()
            .find(|(_, record)| !record.files.is_empty() && Some(&record.source) == inside.as_ref());
        // A record whose source is not found on this computer is matched to this file by name.
        let by_name = records.iter().find(|(name, record)| {
            let is_lost =
                !is_followed(name) && (record.files.is_empty() || !self.root.join(&record.source).exists());
            alike(file_name(&record.source)) == own_name && (is_lost || self.existing == Existing::Replace)
        });
        let followed = followed.and_then(|name| records.get_key_value(name));
        by_path.or(followed).or(by_name).map(|(name, _)| name.clone())
    }

    pub(crate) fn end_source(&mut self, file: &Path, is_map: bool) {
        let (own_path, files) = (self.inside(file), std::mem::take(&mut self.source.files));
        let mut followed = Followed { atlas: self.result.atlas.clone(), ..Followed::default() };
        let mut inside = BTreeMap::new();
        for (path, hash) in &files {
            match self.inside(path).filter(|_| own_path.is_some()) {
                Some(path) => inside.insert(path, *hash),
                None => followed.files.insert(origins::key(path), *hash),
            };
        }
        if is_map {
            let is_free = |name: &String| !self.doc.imports.keys().any(|known| alike(known) == alike(name));
            let name = self.source.record.clone().or_else(|| numbered(&file_stem(file, "map")).find(is_free));
            for (written, original) in std::mem::take(&mut self.source.outside) {
                if let Some((copy, _)) = self.origins.copy_of(&original) {
                    self.source.notes.insert(copy_note(&written), copy.to_owned());
                }
            }
            let notes = std::mem::take(&mut self.source.notes);
            let record = ImportRecord {
                hash: if own_path.is_some() {
                    together(inside.values().copied())
                } else {
                    together(files.into_values())
                },
                source: own_path
                    .unwrap_or(file.file_name().unwrap_or_default().to_string_lossy().into_owned()),
                files: inside.into_keys().collect(),
                notes: notes.into_iter().map(|(key, value)| ImportNote { key, value }).collect(),
            };
            self.origins.sources.retain(|_, source| source.record != name);
            let known = self.doc.imports.entry(name.clone().unwrap_or_default()).or_default();
            followed.outdated =
                Some(known.hash.clone()).filter(|hash| *hash != record.hash && !hash.is_empty());
            followed.record = name;
            if **known != record {
                *known.edit() = record;
            }
        } else if own_path.is_some() && self.origins.copy_of(file).is_some() {
            // A file of the project that had to be copied, such as a sound from outside `sounds/`.
            followed.files.extend(files.into_iter().map(|(path, hash)| (origins::key(&path), hash)));
        }
        if followed.files.is_empty() {
            self.origins.sources.remove(&origins::key(file));
        } else {
            self.origins.sources.insert(origins::key(file), followed);
        }
    }
}
