//! Where imported files came from. Those paths mean something on this computer only, so they are kept in the
//! cache and not in the project's files.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};
use tickloft_project::files::{cache, commit, disk, local_state, paths};

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Origins {
    /// Where each copy came from, by its path in the project.
    copies: BTreeMap<String, Copied>,
    /// The sources that have a file outside the project, by their own paths.
    pub sources: BTreeMap<String, Followed>,
    /// The path of each original's copy: the reverse index of `copies`.
    #[serde(skip)]
    by_original: BTreeMap<String, String>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Copied {
    original: String,
    /// The hash that the original and the copy both had when it was copied.
    pub hash: u64,
    /// The hash of the file that it overwrote. If the copy still has that hash, the import was undone or never saved.
    #[serde(default)]
    pub replaced: Option<u64>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Followed {
    pub atlas: String,
    /// Its files that are outside the project, and their hashes.
    pub files: BTreeMap<String, u64>,
    /// A map's name among the document's imports.
    pub record: Option<String>,
    /// The record's hash before the last import. If it has that still, the import was never saved.
    pub outdated: Option<String>,
}

pub(crate) fn key(file: &Path) -> String {
    disk::real(file).to_string_lossy().into_owned()
}

fn path() -> String {
    format!("{}/origins.ron", cache::FOLDER)
}

fn version_1_path() -> String {
    local_state::version_1_path(path().as_ref()).to_string_lossy().into_owned()
}

/// Whether a path from the project's folder is that of the list of origins, in any version.
pub(crate) fn is_list(file: &str) -> bool {
    file == path() || file == version_1_path()
}

impl Origins {
    /// Empty if the cache has none that can be read.
    pub(crate) fn load(root: &Path) -> Self {
        let mut origins: Self = local_state::read(&root.join(path())).unwrap_or_default();
        origins.copies.retain(|path, _| paths::find(root, path).is_ok());
        origins.by_original =
            origins.copies.iter().map(|(path, copied)| (copied.original.clone(), path.clone())).collect();
        origins
    }

    /// The original's copy, and its path.
    pub(crate) fn copy_of(&self, original: &Path) -> Option<(&str, &Copied)> {
        self.copy_by_key(&key(original))
    }

    /// As `copy_of`, given the original's key, so that it does not touch the disk.
    pub(crate) fn copy_by_key(&self, original: &str) -> Option<(&str, &Copied)> {
        let (path, copied) = self.copies.get_key_value(self.by_original.get(original)?)?;
        (copied.original == original).then_some((path, copied))
    }

    /// Records that `path` is a copy of `original`. A copy has one original: the first that it was found equal to, or
    /// the last that was written over it. An original has only its latest copy.
    pub(crate) fn note_copy(
        &mut self,
        original: &Path,
        path: &str,
        hash: u64,
        replaced: Option<u64>,
        takes_over: bool,
    ) {
        if takes_over || !self.copies.contains_key(path) {
            let original = key(original);
            if let Some(earlier) = self.copy_by_key(&original).map(|(path, _)| path.to_owned()) {
                self.copies.remove(&earlier);
            }
            self.by_original.insert(original.clone(), path.to_owned());
            self.copies.insert(path.to_owned(), Copied { original, hash, replaced });
        }
    }

    pub(crate) fn changes(&self, root: &Path) -> Vec<commit::Change> {
        let (bytes, old) =
            (Some(local_state::to_text(self).into_bytes()), disk::read_text_bytes(&root.join(path())).ok());
        let is_empty = self.copies.is_empty() && self.sources.is_empty();
        let outdated = root.join(version_1_path()).exists().then(|| (version_1_path(), None));
        if bytes == old || (is_empty && old.is_none() && outdated.is_none()) {
            return Vec::new();
        }
        cache::ignore_file(root, cache::FOLDER).into_iter().chain([(path(), bytes)]).chain(outdated).collect()
    }
}
