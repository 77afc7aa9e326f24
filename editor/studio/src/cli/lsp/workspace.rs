//! The projects that the client has files of, each as the disk has it with the client's unsaved text on top.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use tickloft_bake::ArtNames;
use tickloft_project::document::ProjectFile;
use tickloft_project::{Catalog, Project};

use super::lines::Lines;
use super::uris;

/// Not every client tells of what other programs change, so an answer never rests on a reading older than this.
const FRESH: Duration = Duration::from_secs(2);

/// A file that the client has open.
#[derive(Clone)]
pub struct Buffer {
    uri: String,
    text: Arc<str>,
    ends_in_cr: bool,
    pub version: Option<i64>,
}

/// A project at one moment, as the client sees it. A clone is cheap.
#[derive(Clone)]
pub struct View {
    pub project: Project,
    /// By their paths from the project's folder.
    pub buffers: BTreeMap<String, Buffer>,
    /// What the last check found.
    pub art: Arc<Mutex<ArtNames>>,
    folder_uri: String,
}

impl View {
    pub fn uri(&self, path: &str) -> String {
        self.buffers
            .get(path)
            .map_or_else(|| uris::below(&self.folder_uri, path), |buffer| buffer.uri.clone())
    }

    pub fn lines(&self, path: &str) -> Lines {
        let buffer = self.buffers.get(path);
        let mut lines = Lines::new(self.project.text(path).unwrap_or_default(), buffer.is_some());
        lines.ends_in_cr = buffer.is_some_and(|buffer| buffer.ends_in_cr);
        lines
    }
}

pub struct OpenProject {
    view: View,
    disk: Project,
    /// `None` once the disk is known to have changed.
    read_at: Option<Instant>,
    /// The buffers whose text the view has still to take in. Parsing waits until something is asked.
    typed_in: BTreeSet<String>,
    is_checked: bool,
}

impl OpenProject {
    pub fn put(&mut self, path: String, uri: &str, text: &str, version: Option<i64>) {
        // Such lines are read as they are from the disk, and every byte keeps its place.
        let ends_in_cr = text.contains('\r') && !text.contains('\n');
        let text: Arc<str> = if ends_in_cr { text.replace('\r', "\n").into() } else { text.into() };
        self.view.buffers.insert(path.clone(), Buffer { uri: uri.to_owned(), text, ends_in_cr, version });
        self.typed_in.insert(path);
        self.is_checked = false;
    }

    pub fn close(&mut self, path: &str) {
        self.view.buffers.remove(path);
        self.disk_changed();
    }

    pub fn disk_changed(&mut self) {
        (self.read_at, self.is_checked) = (None, false);
    }

    pub fn view(&mut self) -> &View {
        let View { project, buffers, .. } = &mut self.view;
        if self.read_at.is_none_or(|at| at.elapsed() > FRESH) {
            let fresh =
                Project::read(self.disk.root().to_owned(), self.disk.catalog.clone(), Some(&self.disk));
            self.is_checked &= fresh.doc == self.disk.doc;
            (self.disk, self.read_at) = (fresh, Some(Instant::now()));
            let typed = std::mem::replace(project, self.disk.clone());
            for path in buffers.keys() {
                match typed.doc.file(path) {
                    Some(_) => project.doc.copy_file(path, &typed.doc),
                    None => _ = self.typed_in.insert(path.clone()),
                }
            }
        }
        for path in std::mem::take(&mut self.typed_in) {
            if let Some(buffer) = buffers.get(&path) {
                self.disk.put_text(&mut project.doc, &path, buffer.text.to_string());
            }
        }
        &self.view
    }
}

pub struct Workspace {
    catalog: Arc<Catalog>,
    /// By their folders.
    projects: BTreeMap<PathBuf, OpenProject>,
}

/// The folder of the nearest project above a file, and the file's path from there.
fn locate(uri: &str) -> Option<(PathBuf, String)> {
    let file = uris::path_of(uri)?;
    let root = file.ancestors().skip(1).find(|folder| folder.join(ProjectFile::PATH).is_file())?;
    let parts = file.strip_prefix(root).ok()?.iter().map(|part| part.to_str());
    Some((root.to_owned(), parts.collect::<Option<Vec<_>>>()?.join("/")))
}

impl Workspace {
    pub fn new(catalog: Catalog) -> Self {
        Self { catalog: Arc::new(catalog), projects: BTreeMap::new() }
    }

    /// The project that a file is in, which is opened if need be, and the file's path there.
    pub fn find(&mut self, uri: &str) -> Option<(&mut OpenProject, String)> {
        let (root, path) = locate(uri)?;
        let folder_uri = uri.rsplitn(path.split('/').count() + 1, '/').last()?.to_owned();
        let open = self.projects.entry(root.clone()).or_insert_with(|| {
            let disk = Project::read(root, self.catalog.clone(), None);
            let view =
                View { project: disk.clone(), buffers: BTreeMap::new(), art: Arc::default(), folder_uri };
            OpenProject {
                view,
                disk,
                read_at: Some(Instant::now()),
                typed_in: BTreeSet::new(),
                is_checked: false,
            }
        });
        Some((open, path))
    }

    /// Hidden files are no part of a project, and a check writes its cache among them.
    pub fn disk_changed(&mut self, uri: &str) {
        let found = locate(uri).filter(|(_, path)| !path.split('/').any(|part| part.starts_with('.')));
        found
            .and_then(|(root, _)| self.projects.get_mut(&root))
            .into_iter()
            .for_each(OpenProject::disk_changed);
    }

    pub fn views(&mut self) -> impl Iterator<Item = &View> {
        self.projects.values_mut().map(|open| open.view())
    }

    pub fn needs_check(&self) -> bool {
        self.projects.values().any(|open| !open.is_checked)
    }

    /// The projects that have changed since they were last given here.
    pub fn unchecked(&mut self) -> Vec<View> {
        let each = self.projects.values_mut().filter(|open| !open.is_checked).map(|open| {
            let view = open.view().clone();
            open.is_checked = true;
            view
        });
        each.collect()
    }
}
