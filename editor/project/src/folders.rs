//! The document's files by their paths, whatever their kind.

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::Arc;

use crate::document::{Document, File, Material, ProjectFile, Script, Source};
use crate::ron::{self, Format, Node, Reader};
use crate::{Catalog, Problem};

/// Runs `$body` with `$files` as each folder of a document. The compiler points here when one is added.
macro_rules! each_folder {
    ($doc:expr, |$files:ident| $body:expr) => {
        $crate::folders::each_folder!(
            $doc, $files, $body; scripts, materials, scenes, prefabs, atlases, effects, timelines, imports, tile_sets, screens, rigs, graphs
        )
    };
    ($doc:expr, $files:ident, $body:expr; $($folder:ident),*) => {{
        let Document { project: _, data: _, $($folder),* } = $doc;
        $({
            let $files = $folder;
            $body;
        })*
    }};
}
pub(crate) use each_folder;

/// A file of any kind.
pub trait AnyFile: Any {
    fn text(&self, path: &str, catalog: &Catalog) -> Result<Arc<Source>, Problem>;
    fn read_problems(&self) -> &[Problem];
    fn equals(&self, other: &dyn AnyFile) -> bool;
}

/// What a folder of the document holds: RON of some kind, scripts or materials.
pub trait Stored: Default + PartialEq + 'static {
    const FOLDER: &'static str;
    const ENDING: &'static str;
    const MAX_BYTES: u64;

    fn parse(path: &str, text: String, catalog: &Catalog) -> File<Self>;
    fn print(path: &str, file: &File<Self>, catalog: &Catalog) -> Result<Arc<Source>, Problem>;

    /// Reads a tree only for what `reader` notes on the way. What is not RON has nothing to note.
    fn go_through(_reader: &mut Reader, _root: &Node) {}
}

impl<T: Format + 'static> Stored for T {
    const FOLDER: &'static str = <T as Format>::FOLDER;
    const ENDING: &'static str = ".ron";
    const MAX_BYTES: u64 = crate::files::disk::MAX_TEXT_BYTES;

    fn parse(path: &str, text: String, catalog: &Catalog) -> File<Self> {
        ron::read(path, text, catalog)
    }

    fn print(path: &str, file: &File<Self>, catalog: &Catalog) -> Result<Arc<Source>, Problem> {
        ron::write(path, file, catalog)
    }

    fn go_through(reader: &mut Reader, root: &Node) {
        T::read(reader, root);
    }
}

impl Stored for Script {
    const FOLDER: &'static str = Script::FOLDER;
    const ENDING: &'static str = Script::ENDING;
    const MAX_BYTES: u64 = 2 << 20;

    fn parse(_: &str, text: String, _: &Catalog) -> File<Self> {
        Self::read(text)
    }

    fn print(_: &str, file: &File<Self>, _: &Catalog) -> Result<Arc<Source>, Problem> {
        Ok(Arc::new(Source { text: file.text.clone(), ..Source::default() }))
    }
}

impl Stored for Material {
    const FOLDER: &'static str = Material::FOLDER;
    const ENDING: &'static str = Material::ENDING;
    const MAX_BYTES: u64 = 2 << 20;

    fn parse(_: &str, text: String, _: &Catalog) -> File<Self> {
        File::read(Self::new(text.clone()), Source { text, ..Source::default() })
    }

    fn print(_: &str, file: &File<Self>, _: &Catalog) -> Result<Arc<Source>, Problem> {
        Ok(Arc::new(Source { text: Material::text(file).to_owned(), ..Source::default() }))
    }
}

impl<T: Stored> AnyFile for File<T> {
    fn text(&self, path: &str, catalog: &Catalog) -> Result<Arc<Source>, Problem> {
        T::print(path, self, catalog)
    }

    fn read_problems(&self) -> &[Problem] {
        self.source().map_or(&[], |source| &source.problems)
    }

    fn equals(&self, other: &dyn AnyFile) -> bool {
        (other as &dyn Any).downcast_ref() == Some(self)
    }
}

type Folder<T> = BTreeMap<String, File<T>>;

/// The key that a file has in a folder, if it belongs there.
fn name_in<'a, T: Stored>(_: &Folder<T>, path: &'a str) -> Option<&'a str> {
    path.strip_prefix(T::FOLDER)?.strip_prefix('/')?.strip_suffix(T::ENDING)
}

fn path_of<T: Stored>(name: &str) -> String {
    format!("{}/{name}{}", T::FOLDER, T::ENDING)
}

fn as_kind<T: 'static>(file: Option<&dyn AnyFile>) -> Option<File<T>> {
    (file? as &dyn Any).downcast_ref().cloned()
}

impl Document {
    /// Every file, by its path from the project's folder.
    pub fn files(&self) -> BTreeMap<String, &dyn AnyFile> {
        fn of<T: Stored>(files: &Folder<T>) -> impl Iterator<Item = (String, &dyn AnyFile)> {
            files.iter().map(|(name, file)| (path_of::<T>(name), file as _))
        }
        let mut all = BTreeMap::from([(ProjectFile::PATH.to_owned(), &self.project as _)]);
        each_folder!(self, |files| all.extend(of(files)));
        all
    }

    pub fn file(&self, path: &str) -> Option<&dyn AnyFile> {
        let mut found = (path == ProjectFile::PATH).then_some(&self.project as _);
        each_folder!(self, |files| {
            found = found.or(name_in(files, path).and_then(|name| Some(files.get(name)? as &dyn AnyFile)))
        });
        found
    }

    /// Whether a file of this path would be one of [`Self::files`].
    pub fn holds(path: &str) -> bool {
        let mut holds = path == ProjectFile::PATH;
        each_folder!(&Self::default(), |files| holds |= name_in(files, path).is_some());
        holds
    }

    /// Puts a file at a path, or takes away the one that is there.
    pub(crate) fn set_file(&mut self, path: &str, file: Option<&dyn AnyFile>) {
        if let Some(project) = as_kind(file) {
            self.project = project;
        }
        each_folder!(self, |files| match (name_in(files, path), as_kind(file)) {
            (Some(name), Some(file)) => drop(files.insert(name.to_owned(), file)),
            (Some(name), None) => drop(files.remove(name)),
            (None, _) => {}
        });
    }

    /// Copies the file at `path` from `other`, or removes it if `other` has none.
    pub fn copy_file(&mut self, path: &str, other: &Self) {
        self.set_file(path, other.file(path));
    }

    pub(crate) fn read_text(&mut self, path: &str, text: String, catalog: &Catalog) {
        if path == ProjectFile::PATH {
            self.project = ron::read(path, text, catalog);
            return;
        }
        each_folder!(self, |files| if let Some(name) = name_in(files, path) {
            files.insert(name.to_owned(), Stored::parse(path, text.clone(), catalog));
        });
    }

    /// Takes `reader` through a tree as through the kind of file that its path is.
    pub(crate) fn go_through(&self, reader: &mut Reader, root: &Node) {
        fn of<T: Stored>(files: &Folder<T>, reader: &mut Reader, root: &Node) {
            if name_in(files, reader.file).is_some() {
                T::go_through(reader, root);
            }
        }
        if reader.file == ProjectFile::PATH {
            ProjectFile::go_through(reader, root);
        }
        each_folder!(self, |files| of(files, reader, root));
    }

    /// The files of which some text could not be understood.
    pub fn broken_files(&self) -> Vec<String> {
        fn of<T: Stored>(files: &Folder<T>) -> impl Iterator<Item = String> {
            files.iter().filter(|(_, file)| file.is_broken()).map(|(name, _)| path_of::<T>(name))
        }
        let mut broken = Vec::from_iter(self.project.is_broken().then(|| ProjectFile::PATH.to_owned()));
        each_folder!(self, |files| broken.extend(of(files)));
        broken
    }

    /// Whether both have the same content at a path, or neither has a file there.
    pub fn agrees_on(&self, path: &str, other: &Self) -> bool {
        match (self.file(path), other.file(path)) {
            (Some(own), Some(theirs)) => own.equals(theirs),
            (None, None) => self.data.get(path) == other.data.get(path),
            _ => false,
        }
    }
}

/// A document's own file, if it has one of this kind at `path`.
pub(crate) fn file_of<T: 'static>(doc: &Document, path: &str) -> Option<File<T>> {
    as_kind(doc.file(path))
}
