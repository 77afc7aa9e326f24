//! Chooses where each copied file goes, and holds it until the import is known to work.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::Path;

use super::again::fingerprint;
use super::{Existing, Import, numbered};
use crate::paths::{alike, file_name};
use crate::{check_unreserved, commit, disk};

pub(super) struct Copies {
    /// By their paths from the project's folder. None is a file to delete.
    staged: BTreeMap<String, Option<Vec<u8>>>,
    /// Those and the files in `assets/` and `sounds/`, by their names less case and accents' form, which do
    /// not tell files apart on every system.
    known: HashMap<String, String>,
}

impl Copies {
    pub(super) fn of(root: &Path) -> Self {
        let below = |folder| {
            let files = disk::files_below(&root.join(folder)).unwrap_or_default();
            files.into_iter().map(move |file| format!("{folder}/{file}"))
        };
        let paths = below("assets").chain(below(crate::sounds::FOLDER));
        Self { staged: BTreeMap::new(), known: paths.map(|path| (alike(&path), path)).collect() }
    }

    /// The file that has this path, as it is really spelt.
    pub(super) fn spelling(&self, path: &str) -> Option<&String> {
        self.known.get(&alike(path))
    }

    pub(super) fn has_folder(&self, folder: &str) -> bool {
        let start = alike(folder) + "/";
        self.known.keys().any(|path| path.starts_with(&start))
    }

    pub(super) fn stage(&mut self, path: &str, bytes: &[u8]) {
        self.known.insert(alike(path), path.to_owned());
        self.staged.insert(path.to_owned(), Some(bytes.to_vec()));
    }

    pub(super) fn remove(&mut self, path: &str) {
        self.known.remove(&alike(path));
        self.staged.insert(path.to_owned(), None);
    }

    pub(super) fn into_changes(self) -> Vec<commit::Change> {
        self.staged.into_iter().collect()
    }
}

/// What stands where a copy would go.
#[derive(PartialEq)]
pub(super) enum Occupant {
    Same,
    Replaceable,
    Other,
}

impl Import<'_> {
    fn content(&self, path: &str) -> Option<Cow<'_, [u8]>> {
        match self.copies.staged.get(path) {
            Some(staged) => staged.as_deref().map(Cow::Borrowed),
            None => fs::read(self.root.join(path)).ok().map(Cow::Owned),
        }
    }

    pub(super) fn occupant(&self, path: &str, bytes: &[u8]) -> Occupant {
        if self.content(path).is_some_and(|own| fingerprint(&own) == fingerprint(bytes)) {
            Occupant::Same
        } else if self.existing == Existing::Replace && !self.copies.staged.contains_key(path) {
            Occupant::Replaceable
        } else {
            Occupant::Other
        }
    }

    /// The file's path from the project's folder, if it is in there and not hidden.
    pub(super) fn inside(&self, file: &Path) -> Option<String> {
        let path =
            disk::real(file).strip_prefix(&self.root).ok()?.to_str()?.replace(std::path::MAIN_SEPARATOR, "/");
        (!path.contains('\\') && path.split('/').all(|part| !part.is_empty() && !part.starts_with('.')))
            .then_some(path)
    }

    /// The copy that an earlier import made of `original`, brought up to date unless it was edited here.
    pub(super) fn earlier_copy(&mut self, original: &Path, bytes: &[u8]) -> Option<String> {
        let (path, copied) = self.origins.copy_of(original)?;
        let (here, there) = (fingerprint(&self.content(&path)?), fingerprint(bytes));
        if here != there && (self.existing == Existing::Replace || here == copied) {
            self.copies.stage(&path, bytes);
        } else if here != there && there != copied {
            let original = original.display();
            self.warn(format!(
                "{original} and its copy {path} have both changed, and the copy was kept; `import --replace` takes the original"
            ));
            return Some(path);
        }
        self.origins.note_copy(original, &path, there, true);
        Some(path)
    }

    /// A file's path in the project: that of its earlier copy, or where it already is, or else the first of
    /// `wanted.ending`, `wanted-2.ending` and so on that is `usable` and holds nothing else.
    pub(super) fn copy(
        &mut self,
        original: &Path,
        bytes: &[u8],
        (wanted, ending): (&str, &str),
        usable: impl Fn(&Self, &str) -> bool,
    ) -> String {
        let inside = self.inside(original).filter(|path| original.is_file() && usable(self, path));
        if let Some(path) = self.earlier_copy(original, bytes).or(inside) {
            return path;
        }
        let free = |name: String| {
            let path = format!("{name}.{ending}");
            let (path, occupant) = match self.copies.spelling(&path) {
                Some(path) => (path.clone(), self.occupant(path, bytes)),
                None => (path, Occupant::Replaceable),
            };
            (occupant != Occupant::Other && usable(self, &path)).then_some((name, path, occupant))
        };
        let Some((name, path, occupant)) = numbered(wanted).find_map(free) else { return String::new() };
        self.place(original, bytes, &path, occupant, (name != wanted).then_some(wanted));
        path
    }

    /// Puts a copy at `path`. `taken` is the name that it could not have.
    pub(super) fn place(
        &mut self,
        original: &Path,
        bytes: &[u8],
        path: &str,
        occupant: Occupant,
        taken: Option<&str>,
    ) {
        let is_new = occupant != Occupant::Same;
        self.origins.note_copy(original, path, fingerprint(bytes), is_new);
        if is_new {
            self.copies.stage(path, bytes);
        }
        if is_new && check_unreserved(file_name(&original.to_string_lossy())).is_err() {
            self.warn(format!("Windows reserves the name of {}, so it became {path}", original.display()));
        }
        if let Some(name) = taken.filter(|_| is_new).map(file_name) {
            let advice = "`--replace` takes a file as a newer version of the one in the project";
            self.warn(format!(
                "the name `{name}` is taken, so {} became {path}; {advice}",
                original.display()
            ));
        }
    }
}
