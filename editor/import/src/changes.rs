//! Imports again the sources that have changed.
//!
//! A map in the project is reimported automatically, in memory and from the project's files alone. An original
//! elsewhere is only offered to the user, since its path may by now hold a quite different file. Images, Aseprite files
//! and sheets in the project need none of this, as each bake reads them.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};

use tickloft_project::files::commit::{Change, Turn};
use tickloft_project::files::{disk, paths};
use tickloft_project::{Problem, Problems, Project};
use xxhash_rust::xxh3::Xxh3;

use crate::Existing;
use crate::kind::{self, Wanted};
use crate::new_files::import_one;
use crate::staging::again::{fingerprint, together};
use crate::staging::origins::{self, Origins};
use crate::staging::{Import, keep_as_edits, locate, read, refusal};
use crate::undo::save_import;

/// What importing changed sources did.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reimported {
    pub sources: Vec<PathBuf>,
    /// Those that could not be imported, whose earlier import stays. Each has a warning.
    pub failed: Vec<PathBuf>,
    /// The failed sources that are maps which name a file outside the project.
    pub needs_outside: Vec<PathBuf>,
    pub warnings: Vec<String>,
}

/// A source, and the atlas that it went into where that is known.
type Changed = (PathBuf, Option<String>);

/// Whether a file is in a Downloads folder, where a quite different file often takes the same name later.
fn is_download(file: &Path) -> bool {
    file.iter().any(|part| part.eq_ignore_ascii_case("downloads"))
}

fn hash_of(file: &Path) -> Option<u64> {
    read(file).ok().map(|bytes| fingerprint(&bytes))
}

pub fn refresh_maps(project: &mut Project) -> Reimported {
    let changed = Vec::from_iter(changed_maps(project).into_iter().map(|map| (map, None)));
    import_again(project, &changed, true).0
}

pub fn update(project: &mut Project, sources: &[PathBuf]) -> Result<Reimported, Problems> {
    let (done, origins) = import_again(project, &chosen(project, sources)?, false);
    Turn::take(project.root())?.commit(&origins)?;
    Ok(done)
}

pub fn update_and_save(project: &mut Project, sources: &[PathBuf]) -> Result<Reimported, Problems> {
    let (done, origins) = import_again(project, &chosen(project, sources)?, false);
    save_import(project, origins).map(|()| done)
}

pub fn decline(project: &Project, sources: &[PathBuf]) -> Result<(), Problems> {
    let (turn, mut origins) = (Turn::take(project.root())?, Origins::load(project.root()));
    let mut files = Vec::new();
    for source in sources {
        let Some(followed) = origins.sources.get_mut(&origins::key(source)) else { continue };
        followed.outdated = None;
        followed.files.iter_mut().for_each(|(file, hash)| *hash = hash_of(file.as_ref()).unwrap_or(*hash));
        files.extend(followed.files.keys().cloned());
    }
    for file in files {
        if let Some((path, hash)) = reverted_copy(project, &origins, &file) {
            origins.note_copy(file.as_ref(), &path, hash, None, true);
        }
    }
    Ok(turn.commit(&origins.changes(project.root()))?)
}

pub fn sources_stamp(project: &Project) -> Option<u64> {
    let inside =
        project.doc.imports.values().flat_map(|record| &record.files).map(|file| project.root().join(file));
    let outside =
        Origins::load(project.root()).sources.into_values().flat_map(|source| source.files.into_keys());
    let (files, mut hasher) = (Vec::from_iter(inside.chain(outside.map(PathBuf::from))), Xxh3::new());
    for file in &files {
        disk::stamp(file).ok().hash(&mut hasher);
    }
    (!files.is_empty()).then(|| hasher.finish())
}

pub fn changed_maps(project: &Project) -> Vec<PathBuf> {
    let in_project =
        |path: &str| paths::find(project.root(), path).ok().map(|path| project.root().join(path));
    let records =
        project.doc.imports.values().filter(|record| !record.files.is_empty() && !record.is_broken());
    let changed = records.filter(|record| {
        let files: BTreeSet<_> = record.files.iter().collect();
        together(files.into_iter().filter_map(|file| hash_of(&in_project(file)?))) != record.hash
    });
    changed.filter_map(|record| Some(disk::real(&in_project(&record.source)?))).collect()
}

pub fn changed_originals(project: &Project) -> Vec<PathBuf> {
    originals_with_atlases(project).into_keys().collect()
}

pub fn changed_sources(project: &Project) -> Vec<PathBuf> {
    Vec::from_iter(BTreeSet::from_iter(changed_maps(project).into_iter().chain(changed_originals(project))))
}

fn originals_with_atlases(project: &Project) -> BTreeMap<PathBuf, Option<String>> {
    let (origins, mut changed) = (Origins::load(project.root()), BTreeMap::new());
    for (source, followed) in &origins.sources {
        let source = PathBuf::from(source);
        let record = followed.record.as_ref().map(|name| project.doc.imports.get(name));
        // Stop tracking an original whose copy in the project was deleted or renamed.
        let is_kept = record.map_or_else(|| origins.copy_of(&source).is_some(), |record| record.is_some())
            || (record.is_none() && !followed.files.contains_key(&origins::key(&source)));
        let was_lost =
            record.flatten().is_some_and(|record| Some(&record.hash) == followed.outdated.as_ref());
        let differs = |(file, then): (&String, &u64)| {
            hash_of(file.as_ref()).is_some_and(|now| now != *then)
                || reverted_copy(project, &origins, file).is_some()
        };
        if source.is_file()
            && !is_download(&source)
            && is_kept
            && (was_lost || followed.files.iter().any(differs))
        {
            changed.insert(source, Some(followed.atlas.clone()));
        }
    }
    changed
}

/// The path and the hash of an original's copy, if the last import over that copy was undone or never saved.
fn reverted_copy(project: &Project, origins: &Origins, original: &str) -> Option<(String, u64)> {
    let (path, copied) = origins.copy_by_key(original)?;
    let replaced = copied.replaced.filter(|&replaced| replaced != copied.hash)?;
    (fingerprint(&project.read_data(path).ok()?) == replaced).then(|| (path.to_owned(), replaced))
}

fn chosen(project: &Project, sources: &[PathBuf]) -> Result<Vec<Changed>, Problem> {
    let mut changed = originals_with_atlases(project);
    changed_maps(project).into_iter().for_each(|map| _ = changed.entry(map).or_default());
    let choose = |source: &PathBuf| {
        let found =
            changed.get_key_value(&disk::real(source)).map(|(file, atlas)| (file.clone(), atlas.clone()));
        found.ok_or_else(|| {
            refusal(source, "it is not an imported source that has changed")
                .help("`tickloft import PROJECT --changed` lists those".to_owned())
        })
    };
    sources.iter().map(choose).collect()
}

/// Reimports as many of the sources as it can. Also returns the changes to the list of origins.
fn import_again(project: &mut Project, sources: &[Changed], confined: bool) -> (Reimported, Vec<Change>) {
    let mut done = Reimported::default();
    // One source that cannot be read must not hold the others back.
    let mut sources = sources.to_vec();
    while !sources.is_empty() {
        match import_together(project, &sources, confined) {
            Ok((origins, warnings)) => {
                done.sources.extend(sources.into_iter().map(|(source, _)| source));
                done.warnings.extend(warnings);
                return (done, origins);
            }
            Err((at, Problems(problems))) => {
                let (source, _) = sources.remove(at);
                let why = problems.first().map(Problem::summary).unwrap_or_default();
                done.warnings.push(format!(
                    "{} has changed, and its earlier import was kept: {why}",
                    source.display()
                ));
                done.needs_outside.extend(why.contains(locate::OUTSIDE).then(|| source.clone()));
                done.failed.push(source);
            }
        }
    }
    (done, Vec::new())
}

/// Imports all of the sources, each into its atlas, and gives the warnings. Or else it imports none, and says
/// which one failed.
fn import_together(
    project: &mut Project,
    sources: &[Changed],
    confined: bool,
) -> Result<(Vec<Change>, Vec<String>), (usize, Problems)> {
    let mut import = Import::new(project, None, Existing::Keep).map_err(|problems| (0, problems))?;
    import.confined = confined;
    let usual_atlas = import.result.atlas.clone();
    for (at, (source, atlas)) in sources.iter().enumerate() {
        let atlas = atlas.as_ref().filter(|name| project.doc.atlases.contains_key(*name));
        import.result.atlas.clone_from(atlas.unwrap_or(&usual_atlas));
        import.named.clear();
        import.source.only_refreshes = true;
        let kind = read(source).and_then(|bytes| kind::of(source, &bytes));
        let imported = kind.and_then(|kind| {
            import_one(&mut import, &Wanted { file: source.clone(), kind, within: None }, &[])
        });
        imported.map_err(|problem| (at, problem.into()))?;
    }
    let (mut edited, changes, imported) = import.finish(project).map_err(|problems| (0, problems))?;
    let origins = keep_as_edits(&mut edited, changes, |_| true);
    *project = edited;
    Ok((origins, imported.warnings))
}
