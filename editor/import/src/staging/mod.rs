//! An import under way: the edited document and the new files, held in memory so that one which fails changes nothing.

pub mod again;
pub mod copies;
pub mod locate;
pub mod naming;
pub mod origins;
mod taken;

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use copies::Copies;
use origins::Origins;
use taken::Names;
use tickloft_bake::art::MAX_PIXELS;
use tickloft_bake::formats;
use tickloft_project::document::{Atlas, Document};
use tickloft_project::files::images::MAX_IMAGE_BYTES;
use tickloft_project::files::{cache, commit, disk, file_names};
use tickloft_project::ron::Format;
use tickloft_project::{Catalog, Problem, Problems, Project};
use tickloft_shared::ids::RefKind;

use crate::{Existing, Imported};

/// An import under way. It edits a copy of the document, and holds new files in memory.
pub struct Import<'a> {
    /// The project's folder, with symbolic links resolved.
    pub root: PathBuf,
    pub catalog: &'a Catalog,
    /// The project as it was before the import.
    pub project: &'a Project,
    pub existing: Existing,
    /// It reads nothing outside the project's folder.
    pub confined: bool,
    pub doc: Document,
    pub names: Names,
    pub copies: Copies,
    pub origins: Origins,
    /// The files that maps and sheets have named, which are not imported again by themselves.
    pub named: HashSet<PathBuf>,
    pub source: again::Source,
    pub result: Imported,
}

pub type Prepared = (Project, Vec<commit::Change>, Imported);

pub fn refusal(file: &Path, why: &str) -> Problem {
    Problem::error(&file.to_string_lossy(), format!("cannot import {}: {why}", file.display()))
}

pub fn read(file: &Path) -> Result<Vec<u8>, Problem> {
    disk::read(file, MAX_IMAGE_BYTES).map_err(|error| refusal(file, &error.to_string()))
}

impl<'a> Import<'a> {
    pub fn new(project: &'a Project, atlas: Option<&str>, existing: Existing) -> Result<Self, Problems> {
        let atlases = &project.doc.atlases;
        let only = atlases.keys().next().filter(|_| atlases.len() == 1);
        let name = atlas.or(only.map(String::as_str)).unwrap_or("main");
        let path = Atlas::path(name);
        if !file_names::is_well_formed(name) || !disk::is_inside(project.root(), &path) {
            let problem =
                Problem::error(&path, format!("{path} would not be a plain file inside the project"));
            return Err(problem
                .help("name the atlas with letters, digits, spaces, - and _".to_owned())
                .into());
        }
        if !atlases.contains_key(name) {
            file_names::check_unreserved(name).map_err(|why| Problem::bad_file_name(&path, why))?;
        }
        let root = disk::real(project.root());
        Ok(Self {
            catalog: project.catalog(),
            project,
            existing,
            confined: false,
            doc: project.doc.clone(),
            names: Names::of(project),
            copies: Copies::of(project),
            origins: Origins::load(&root),
            named: HashSet::new(),
            source: again::Source::default(),
            result: Imported { atlas: name.to_owned(), ..Imported::default() },
            root,
        })
    }

    /// Reads a file of the source, and notes it, so that a change to it is noticed.
    pub fn read(&mut self, file: &Path) -> Result<Vec<u8>, Problem> {
        if self.confined && !disk::real(file).starts_with(&self.root) {
            return Err(locate::is_outside(&self.source.file, &file.to_string_lossy()));
        }
        let edited = self.inside(file).and_then(|path| self.project.edited_data(&path)?.as_deref());
        let bytes = edited.map_or_else(|| read(file), |bytes| Ok(bytes.to_vec()))?;
        self.named.insert(disk::real(file));
        self.source.saw(disk::real(file), &bytes);
        Ok(bytes)
    }

    pub fn text(&mut self, file: &Path) -> Result<String, Problem> {
        formats::text(&file.to_string_lossy(), self.read(file)?)
    }

    pub fn warn(&mut self, warning: impl Into<String>) {
        let warning = warning.into();
        if !self.result.warnings.contains(&warning) {
            self.result.warnings.push(warning);
        }
    }

    /// The atlas that frames go into, which is made if there is none.
    pub fn atlas(&mut self) -> &mut Atlas {
        self.doc.atlases.entry(self.result.atlas.clone()).or_default().edit()
    }

    pub fn finish(mut self, project: &Project) -> Result<Prepared, Problems> {
        if self.names.frames.len() > RefKind::Frame.limit() {
            let message = format!("a game can have {} frames", RefKind::Frame.limit());
            return Err(Problem::error(&Atlas::path(&self.result.atlas), message).into());
        }
        if self.names.pixels > MAX_PIXELS {
            let message =
                format!("with these, the game's frames would have more than {} megapixels", MAX_PIXELS >> 20);
            return Err(Problem::error(&Atlas::path(&self.result.atlas), message)
                .help("import fewer or smaller images".to_owned())
                .into());
        }
        let mut changes = self.copies.into_changes();
        if !self.confined {
            changes.extend(self.origins.changes(&self.root));
        }
        let (before, after) = (project.doc.files(), self.doc.files());
        let edited =
            after.iter().filter(|(path, file)| before.get(*path).is_none_or(|old| !old.equals(**file)));
        let edited: BTreeMap<_, _> = edited.map(|(path, _)| (path, before.get(path))).collect();
        if let Some(broken) = edited.values().flatten().find(|old| !old.read_problems().is_empty()) {
            return Err(Problems(broken.read_problems().to_vec()));
        }
        let paths: Vec<_> = changes.iter().map(|(path, _)| path).chain(edited.into_keys()).collect();
        if let Some(path) = paths.into_iter().find(|path| !disk::is_inside(&self.root, path)) {
            let message = format!("nothing was imported: {path} leads out of the project, through a link");
            return Err(Problem::error(path, message).into());
        }
        let Imported { scenes, frames, slices, clips, sounds, fonts, .. } = &mut self.result;
        for names in [scenes, frames, slices, clips, sounds, fonts] {
            let mut seen = HashSet::new();
            names.retain(|name| seen.insert(name.clone()));
        }
        let mut project = project.clone();
        project.doc = self.doc;
        Ok((project, changes, self.result))
    }
}

/// Applies the `chosen` file changes to the document as unsaved edits, and returns the others.
pub fn keep_as_edits(
    project: &mut Project,
    mut changes: Vec<commit::Change>,
    chosen: impl Fn(&str) -> bool,
) -> Vec<commit::Change> {
    let mut doc = project.doc.clone();
    for (path, bytes) in changes.extract_if(.., |(path, _)| !path.starts_with(cache::FOLDER) && chosen(path))
    {
        project.write_data(&mut doc, &path, bytes.map(Into::into));
    }
    project.doc = doc;
    changes
}
