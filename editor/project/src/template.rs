//! Makes a new project from one of the templates that the studio carries.

use std::fs;
use std::path::Path;

use tickloft_shared::replay::{MadeWith, Outcome, Replay};
use tickloft_shared::schema::Value;

use crate::document::{App, ProjectFile};
use crate::files::{commit, disk};
use crate::{Catalog, Problem, Problems, check_unreserved, git, ron};

#[derive(Debug)]
pub struct Template {
    pub name: &'static str,
    /// A description in one sentence.
    pub about: &'static str,
    /// A PNG of the game in play.
    pub picture: Option<&'static [u8]>,
    files: &'static [(&'static str, &'static [u8])],
}

impl Template {
    /// The first is the default.
    pub const ALL: &[Self] = include!(concat!(env!("OUT_DIR"), "/templates.rs"));

    pub fn named(name: &str) -> Option<&'static Self> {
        Self::ALL.iter().find(|template| template.name == name)
    }

    /// Makes a project that is named after `folder`, which must be new or hold only hidden files, such as `.git`.
    pub fn create(&self, folder: &Path) -> Result<(), Problems> {
        let shown = folder.to_string_lossy();
        let failed = |error| Problem::error(&shown, format!("cannot make a project in {shown}: {error}"));
        if let Some(name) = folder.file_name().filter(|_| !folder.exists()) {
            check_unreserved(&name.to_string_lossy()).map_err(|why| Problem::bad_file_name(&shown, why))?;
        }
        fs::create_dir_all(folder).map_err(failed)?;
        let mut entries = fs::read_dir(folder).map_err(failed)?.flatten();
        if entries.any(|entry| !entry.file_name().to_string_lossy().starts_with('.')) {
            let problem = Problem::error(&shown, format!("{shown} is not empty"));
            return Err(problem.help("name a new or an empty folder; nothing was changed".to_owned()).into());
        }
        let real = folder.canonicalize().map_err(failed)?;
        let name = real.file_name().map_or("Game".into(), |name| name.to_string_lossy());
        let mut changes = Vec::new();
        for &(path, bytes) in self.files {
            let bytes = match path {
                ProjectFile::PATH => renamed(path, bytes, &name)?,
                _ if path.ends_with(".replay") => unstamped(bytes).unwrap_or_else(|| bytes.to_vec()),
                _ => bytes.to_vec(),
            };
            changes.push((path.to_owned(), Some(bytes)));
        }
        let attributes = [git::ATTRIBUTES, git::MERGING].join("\n");
        for (path, text) in [(git::IGNORE_FILE, git::IGNORED), (git::ATTRIBUTES_FILE, &attributes)] {
            let own = fs::read(folder.join(path)).map_or(Vec::new(), |own| [own, b"\n".to_vec()].concat());
            changes.push((path.to_owned(), Some([own, text.into()].concat())));
        }
        Ok(commit::Turn::take(folder)?.commit(&changes)?)
    }
}

/// The template's `project.ron` as another game's, with an app id that stays when the game is renamed.
fn renamed(path: &str, bytes: &[u8], name: &str) -> Result<Vec<u8>, Problem> {
    let catalog = Catalog::default();
    let mut file = ron::read::<ProjectFile>(path, disk::decode(path, bytes.to_vec())?, &catalog);
    let project = file.edit();
    project.settings.set("name", Value::Text(name.to_owned()));
    (project.app.id, project.app.label) = (Some(App::new_id(name)), None);
    Ok(ron::write(path, &file, &catalog)?.text.clone().into_bytes())
}

/// A recording that keeps its hashes, but no longer says which pack it was blessed with. The game's name is part of
/// its pack, so a new project would seem to have changed before anyone had touched it.
fn unstamped(recording: &[u8]) -> Option<Vec<u8>> {
    let outcome = Replay::from_bytes(recording).ok()?.outcome;
    let made_with = Some(MadeWith { pack: MadeWith::UNKNOWN_PACK, ..outcome.made_with? });
    Replay::bless(recording, &Outcome { made_with, ..outcome }).ok()
}
