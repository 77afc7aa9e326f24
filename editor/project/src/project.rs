//! A project's folder, and the document that is read from it.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tickloft_shared::schema::Value;
use xxhash_rust::xxh3::xxh3_64;

use crate::document::{App, AppInfo, Document, File, Orientation, ProjectFile, Source};
use crate::files::commit::{self, Turn};
use crate::files::images::is_image_name;
use crate::files::{disk, paths};
use crate::folders::{Stored, each_folder, file_of};
use crate::{Catalog, Problem, Problems, ron, script};

/// An open project. A clone is cheap, and can be baked on another thread.
#[derive(Clone, Debug)]
pub struct Project {
    /// Edit it freely: [`Self::save`] finds what changed.
    pub doc: Document,
    /// The document as the disk has it.
    pub(crate) saved: Document,
    root: PathBuf,
    pub catalog: Arc<Catalog>,
    pub(crate) on_disk: BTreeMap<String, OnDisk>,
    /// Problems with folders that could not be listed, and with files that look as if they were meant to be read.
    pub strays: Vec<Problem>,
    pub(crate) compiled: script::Cache,
}

/// A file as it was when it was last read or written.
#[derive(Clone, Debug)]
pub(crate) struct OnDisk {
    pub hash: u64,
    pub source: Arc<Source>,
}

impl Project {
    /// Opens a folder, or its `project.ron`. Broken files do not stop it: the baker's check reports them.
    pub fn open(path: &Path, catalog: Catalog) -> Result<Self, Problems> {
        let _turn = Turn::take(root_of(path))?;
        Self::open_root(root_of(path), catalog)
    }

    /// As [`Self::open`], but it writes nothing. What a save that was cut short has still to write is in the document,
    /// as unsaved edits.
    pub fn open_to_read(path: &Path, catalog: Catalog) -> Result<Self, Problems> {
        let _lock = commit::lock(root_of(path));
        let mut project = Self::open_root(root_of(path), catalog)?;
        let mut doc = project.doc.clone();
        for (file, bytes) in commit::unfinished(&project.root) {
            match bytes {
                _ if !Document::holds(&file) => project.write_data(&mut doc, &file, bytes.map(Arc::from)),
                Some(bytes) => doc.read_text(&file, disk::decode(&file, bytes)?, &project.catalog),
                None => doc.set_file(&file, None),
            }
        }
        project.doc = doc;
        Ok(project)
    }

    fn open_root(root: &Path, catalog: Catalog) -> Result<Self, Problems> {
        let main = ProjectFile::PATH;
        if !root.join(main).exists() {
            let why = if root.exists() { "it has no project.ron" } else { "there is no such folder" };
            let problem = Problem::error(
                &root.join(main).to_string_lossy(),
                format!("{} is not a project: {why}", root.display()),
            );
            return Err(problem
                .help("name a project's folder, or make one with `tickloft new DIR`".to_owned())
                .into());
        }
        let root = std::path::absolute(root).unwrap_or_else(|_| root.to_owned());
        let project = Self::read(root, Arc::new(catalog), None);
        match project.doc.project.source().filter(|source| source.newer) {
            Some(source) => Err(Problems(source.problems.clone())),
            None => Ok(project),
        }
    }

    /// A file that is as `known` last saw it is not parsed again.
    pub fn read(root: PathBuf, catalog: Arc<Catalog>, known: Option<&Self>) -> Self {
        let (doc, saved, on_disk, strays) = Default::default();
        let compiled = known.map(|known| known.compiled.clone()).unwrap_or_default();
        let mut project = Self { doc, saved, root, catalog, on_disk, strays, compiled };
        let mut doc =
            Document { project: project.read_file(ProjectFile::PATH, known), ..Document::default() };
        each_folder!(&mut doc, |files| *files = project.read_folder(known));
        (project.saved, project.doc) = (doc.clone(), doc);
        project
    }

    fn read_folder<T: Stored>(&mut self, known: Option<&Self>) -> BTreeMap<String, File<T>> {
        let mut files = BTreeMap::new();
        let found = disk::files_below(&self.root.join(T::FOLDER)).unwrap_or_else(|error| {
            if error.kind() != io::ErrorKind::NotFound {
                self.strays.push(Problem::error(T::FOLDER, format!("cannot list the folder: {error}")));
            }
            Vec::new()
        });
        for file in found {
            let path = format!("{}/{file}", T::FOLDER);
            if let Some(name) = file.strip_suffix(T::ENDING) {
                files.insert(name.to_owned(), self.read_file(&path, known));
            } else if file.to_lowercase().trim_end_matches(".txt").ends_with(T::ENDING) {
                let problem = Problem::error(&path, "this file is not read")
                    .help(format!("end its name with `{}`", T::ENDING));
                self.strays.push(problem.warning());
            }
        }
        files
    }

    fn read_file<T: Stored>(&mut self, path: &str, known: Option<&Self>) -> File<T> {
        let bytes = disk::read(&self.root.join(path), T::MAX_BYTES);
        let hash = bytes.as_deref().map_or(0, xxh3_64);
        let same = known.and_then(|known| Some((known.on_disk.get(path)?, file_of(&known.saved, path)?)));
        if let Some((on_disk, file)) = same.filter(|(on_disk, _)| on_disk.hash == hash) {
            self.on_disk.insert(path.to_owned(), on_disk.clone());
            return file;
        }
        let file: File<T> = bytes
            .map_err(|error| Problem::error(path, format!("cannot read the file: {error}")))
            .and_then(|bytes| disk::decode(path, bytes))
            .map_or_else(ron::unreadable, |text| T::parse(path, text, &self.catalog));
        self.on_disk
            .extend(file.source().map(|source| (path.to_owned(), OnDisk { hash, source: source.clone() })));
        file
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn catalog(&self) -> &Catalog {
        &self.catalog
    }

    /// The game's name.
    pub fn name(&self) -> &str {
        self.doc.project.settings.get("name").and_then(Value::as_text).unwrap_or_default()
    }

    /// The paths of the image files that are in its folder now.
    pub fn images(&self) -> Vec<String> {
        let mut files = disk::files_below(&self.root).unwrap_or_default();
        files.retain(|file| is_image_name(file));
        files
    }

    pub fn app(&self) -> AppInfo {
        let app = &self.doc.project.app;
        let tall = matches!(self.doc.project.setting("view"), Some(Value::Vec2(view)) if view.y > view.x);
        let icon =
            |icon: &String| self.root.join(paths::find(&self.root, icon).unwrap_or_else(|_| icon.clone()));
        AppInfo {
            id: app.id.clone().unwrap_or_else(|| App::default_id(self.name())),
            label: app.label.clone().unwrap_or_else(|| self.name().to_owned()),
            version_name: app.version_name.clone(),
            version_code: app.version_code,
            orientation: match app.orientation {
                Orientation::Auto if tall => Orientation::Portrait,
                Orientation::Auto => Orientation::Landscape,
                chosen => chosen,
            },
            icon: app.icon.as_ref().map(icon),
            icon_background: app.icon_background,
            target_api: app.target_api,
            size_budget: app.size_budget,
        }
    }

    /// The saved line of what `name` names in a file, or of the file itself. It is 0 for what is unsaved.
    pub fn line(&self, path: &str, name: Option<&str>) -> u32 {
        let source = self.on_disk.get(path).map(|file| &file.source);
        source.and_then(|source| name.map_or(Some(1), |name| source.lines.get(name).copied())).unwrap_or(0)
    }
}

/// The folder of a project that is named by that, or by its `project.ron`.
fn root_of(path: &Path) -> &Path {
    let root = if path.ends_with(ProjectFile::PATH) { path.parent().unwrap_or(path) } else { path };
    if root.as_os_str().is_empty() { Path::new(".") } else { root }
}
