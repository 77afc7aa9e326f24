//! Keeps what a saved import replaced, so that it can be taken back with no editor open.

use serde::{Deserialize, Serialize};
use tickloft_project::files::commit::{Change, Turn};
use tickloft_project::files::{cache, disk, file_names};
use tickloft_project::{Problem, Problems, Project};
use xxhash_rust::xxh3::xxh3_64;

use crate::staging::origins;

const FOLDER: &str = ".tickloft/undo";
const MAGIC: &[u8] = b"tickloft undo 1\n";
const MOST_KEPT: usize = 20;
const MAX_BYTES: u64 = 4 << 30;

/// One file that an import wrote or deleted.
#[derive(Serialize, Deserialize)]
struct Replaced {
    path: String,
    before: Option<Vec<u8>>,
    /// The hash of what the import left there.
    after: Option<u64>,
}

fn path(number: u64) -> String {
    format!("{FOLDER}/{number}.import")
}

/// The numbers of the imports that can be undone, from the oldest.
fn undoable(project: &Project) -> Vec<u64> {
    let files = disk::files_below(&project.root().join(FOLDER)).unwrap_or_default();
    let mut numbers: Vec<u64> =
        files.iter().filter_map(|file| file.strip_suffix(".import")?.parse().ok()).collect();
    numbers.sort_unstable();
    numbers
}

/// Saves the project with further `changes`, and in the same commit an undo file of all that they replace.
pub(super) fn save_import(project: &mut Project, mut changes: Vec<Change>) -> Result<(), Problems> {
    let edits = project.draft().into_changes();
    let replaced = edits.iter().chain(&changes).map(|(path, bytes)| Replaced {
        path: path.clone(),
        before: disk::read(&project.root().join(path), MAX_BYTES).ok(),
        after: bytes.as_deref().map(xxh3_64),
    });
    let replaced: Vec<_> = replaced.collect();
    if replaced.iter().any(|file| !file.path.starts_with(cache::FOLDER)) {
        if !disk::is_inside(project.root(), FOLDER) {
            let message = format!("nothing was imported: {FOLDER} leads out of the project, through a link");
            return Err(Problem::error(FOLDER, message).into());
        }
        let kept = undoable(project);
        let bytes = postcard::to_extend(&replaced, MAGIC.to_vec()).expect("it is plain data");
        changes.extend(cache::ignore_file(project.root(), FOLDER));
        changes.push((path(kept.last().map_or(1, |last| last.saturating_add(1))), Some(bytes)));
        changes.extend(kept.iter().rev().skip(MOST_KEPT - 1).map(|&old| (path(old), None)));
    }
    project.save_with(changes).map(drop)
}

pub fn undo_import(project: Project) -> Result<Vec<String>, Problems> {
    let turn = Turn::take(project.root())?;
    let file = undoable(&project)
        .pop()
        .map(path)
        .ok_or_else(|| Problem::error(FOLDER, "there is no import to undo"))?;
    let bytes = disk::read(&project.root().join(&file), MAX_BYTES).unwrap_or_default();
    let is_own = |path: &str| origins::is_list(path) || file_names::is_well_formed(path);
    let replaced: Vec<Replaced> =
        (bytes.strip_prefix(MAGIC).and_then(|rest| postcard::from_bytes(rest).ok())).ok_or_else(|| {
            Problem::error(&file, "what the last import replaced is damaged")
                .help("delete this file".to_owned())
        })?;
    let (mut changes, mut edited) = (Vec::new(), Vec::new());
    for Replaced { path, before, after } in replaced {
        if !is_own(&path) || !disk::is_inside(project.root(), &path) {
            continue;
        }
        let now = disk::read(&project.root().join(&path), MAX_BYTES).ok();
        if now != before && now.as_deref().map(xxh3_64) != after && !origins::is_list(&path) {
            let problem =
                Problem::error(&path, format!("{path} has changed since the import, so nothing was undone"));
            edited.push(problem.help("take that change back first".to_owned()));
        }
        changes.push((path, before));
    }
    if !edited.is_empty() {
        return Err(Problems(edited));
    }
    let restored =
        changes.iter().map(|(path, _)| path.clone()).filter(|path| !origins::is_list(path)).collect();
    changes.push((file, None));
    turn.commit(&changes)?;
    Ok(restored)
}
