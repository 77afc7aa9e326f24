//! Remembers what each source was made of, and imports it again when that changes.
//!
//! Images, Aseprite files and sheets in the project need none of this, as each bake reads them.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::origins::{self, Followed, Origins};
use super::{Existing, Import, Wanted, file_stem, kind, numbered, read};
use crate::document::{ImportNote, ImportRecord};
use crate::paths::{self, alike, file_name};
use crate::{Problem, Problems, Project, commit, disk};

/// The source that is being imported.
#[derive(Default)]
pub(super) struct Source {
    /// With links followed.
    pub file: PathBuf,
    /// It changed, and nobody asked for it. So its copies are renewed, and art that the user has taken out
    /// of the atlases stays out.
    pub only_refreshes: bool,
    files: BTreeMap<PathBuf, u64>,
    /// Its name among the document's imports, if it is a map that was imported before.
    record: Option<String>,
    earlier: BTreeMap<String, String>,
    notes: BTreeMap<String, String>,
}

impl Source {
    pub(super) fn saw(&mut self, file: PathBuf, bytes: &[u8]) {
        self.files.insert(file, fingerprint(bytes));
    }
}

/// A hash of a file, which stays the same when git changes the line ends of a text.
pub(super) fn fingerprint(bytes: &[u8]) -> u64 {
    match str::from_utf8(bytes) {
        Ok(text) if text.contains('\r') => xxh3_64(text.replace("\r\n", "\n").as_bytes()),
        _ => xxh3_64(bytes),
    }
}

/// One hash for several files, in any order.
fn together(hashes: impl Iterator<Item = u64>) -> String {
    format!("{:016x}", hashes.fold(0, |all: u64, hash| xxh3_64(&hash.to_le_bytes()).wrapping_add(all)))
}

/// A file there is often followed by a quite different one of its name.
fn is_download(file: &Path) -> bool {
    file.iter().any(|part| part.eq_ignore_ascii_case("downloads"))
}

impl Import<'_> {
    /// What the importer noted under `key` when it last read this source.
    pub(super) fn earlier(&self, key: &str) -> Option<&str> {
        self.source.earlier.get(key).map(String::as_str)
    }

    pub(super) fn remember(&mut self, key: impl Into<String>, value: String) {
        self.source.notes.insert(key.into(), value);
    }

    pub(super) fn begin_source(&mut self, file: &Path, is_map: bool) {
        let record = is_map.then(|| self.record_of(file)).flatten();
        let notes = record.iter().flat_map(|name| &self.doc.imports[name].notes);
        self.source = Source {
            file: disk::real(file),
            only_refreshes: self.source.only_refreshes && !is_map,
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
        // A record whose source is nowhere on this computer is taken to be of the file that has its name.
        let by_name = records.iter().find(|(name, record)| {
            let is_lost =
                !is_followed(name) && (record.files.is_empty() || !self.root.join(&record.source).exists());
            alike(file_name(&record.source)) == own_name && (is_lost || self.existing == Existing::Replace)
        });
        let followed = followed.and_then(|name| records.get_key_value(name));
        by_path.or(followed).or(by_name).map(|(name, _)| name.clone())
    }

    pub(super) fn end_source(&mut self, file: &Path, is_map: bool) {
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

/// What [`Project::import_changed`] did.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reimported {
    pub sources: Vec<PathBuf>,
    /// Also of sources that could not be read, whose earlier import stays.
    pub warnings: Vec<String>,
}

impl Project {
    /// Imports again each source that has changed since it was imported. Edits to the document wait for
    /// [`Self::save`], unless `save` is set.
    pub fn import_changed(&mut self, save: bool) -> Reimported {
        let (mut done, changed) = (Reimported::default(), Vec::from_iter(self.changed_sources()));
        // Together is much quicker, but one source that cannot be read must not hold the others back.
        if changed.len() > 1 && self.import_again(&changed, save, &mut done).is_ok() {
            return done;
        }
        for one in changed.chunks(1) {
            if let Err(Problems(problems)) = self.import_again(one, save, &mut done) {
                let why = problems.first().map(Problem::summary).unwrap_or_default();
                done.warnings.push(format!(
                    "{} has changed, and its earlier import was kept: {why}",
                    one[0].0.display()
                ));
            }
        }
        done
    }

    /// A number that changes when a file of any imported source does. It reads none of them.
    /// None if there is no such file.
    pub fn sources_stamp(&self) -> Option<u64> {
        let inside =
            self.doc.imports.values().flat_map(|record| &record.files).map(|file| self.root().join(file));
        let outside =
            Origins::load(self.root()).sources.into_values().flat_map(|source| source.files.into_keys());
        let (files, mut hasher) = (Vec::from_iter(inside.chain(outside.map(PathBuf::from))), Xxh3::new());
        for file in &files {
            disk::stamp(file).ok().hash(&mut hasher);
        }
        (!files.is_empty()).then(|| hasher.finish())
    }

    /// Whether [`Self::import_changed`] has anything to do.
    pub fn has_changed_sources(&self) -> bool {
        !self.changed_sources().is_empty()
    }

    /// Each with the atlas that it went into, where that is known.
    fn changed_sources(&self) -> BTreeMap<PathBuf, Option<String>> {
        let hash = |file: &Path| read(file).ok().map(|bytes| fingerprint(&bytes));
        let in_project = |path: &str| paths::find(self.root(), path).ok().map(|path| self.root().join(path));
        let mut changed = BTreeMap::new();
        for record in
            self.doc.imports.values().filter(|record| !record.files.is_empty() && !record.is_broken())
        {
            let files: BTreeSet<_> = record.files.iter().collect();
            let now = together(files.into_iter().filter_map(|file| hash(&in_project(file)?)));
            changed.extend(
                in_project(&record.source)
                    .filter(|_| now != record.hash)
                    .map(|file| (disk::real(&file), None)),
            );
        }
        for (source, followed) in Origins::load(self.root()).sources {
            let (source, record) =
                (PathBuf::from(source), followed.record.map(|name| self.doc.imports.get(&name)));
            let is_wanted = source.is_file() && !is_download(&source) && !matches!(record, Some(None));
            let was_lost =
                record.flatten().is_some_and(|record| Some(&record.hash) == followed.outdated.as_ref());
            let differs = |(file, then): (&String, &u64)| hash(file.as_ref()).is_some_and(|now| now != *then);
            if is_wanted && (was_lost || followed.files.iter().any(differs)) {
                changed.insert(source, Some(followed.atlas));
            }
        }
        changed
    }

    /// Imports all of the sources, each into its atlas, or none of them.
    fn import_again(
        &mut self,
        sources: &[(PathBuf, Option<String>)],
        save: bool,
        done: &mut Reimported,
    ) -> Result<(), Problems> {
        let (mut import, mut renewed) = (Import::new(self, None, Existing::Keep)?, Vec::new());
        let usual_atlas = import.result.atlas.clone();
        for (source, atlas) in sources {
            let kind = kind::of(source, &read(source)?)?;
            let is_copied = kind >= kind::Kind::Sheet && import.inside(source).is_none();
            if is_copied && import.origins.copy_of(source).is_none() {
                // Its copy was deleted or renamed, so the project has let go of it.
                import.origins.sources.remove(&origins::key(source));
                continue;
            }
            let atlas = atlas.as_ref().filter(|name| self.doc.atlases.contains_key(*name));
            import.result.atlas.clone_from(atlas.unwrap_or(&usual_atlas));
            import.named.clear();
            import.source.only_refreshes = true;
            import.one(&Wanted { file: source.clone(), kind, within: None }, &[])?;
            renewed.push(source.clone());
        }
        let (mut edited, copies, imported) = import.finish(self)?;
        if save {
            edited.save_with(copies)?;
        } else {
            commit::Turn::take(self.root())?.commit(&copies)?;
        }
        *self = edited;
        done.sources.extend(renewed);
        done.warnings.extend(imported.warnings);
        Ok(())
    }
}
