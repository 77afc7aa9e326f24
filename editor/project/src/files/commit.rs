//! Changes several of a project's files all or not at all, also when the disk fills or the process is killed.
//!
//! The list of changes is written first, as a plan, and then each new file beside its place. Renaming the plan
//! decides the save. Whoever next opens the project to change it clears away an undecided save, and finishes a decided
//! one. A program that only reads it takes the rest of a decided save into memory.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::files::disk::{is_inside, read_text_bytes, real};
use crate::{Problem, check_unreserved};

/// The list of a save that is decided. Each path has `+` to write or `-` to delete before it, and a zero byte after.
const JOURNAL: &str = ".saving";

/// A file's path from the project's folder, and its new bytes, or none to delete it.
pub type Change = (String, Option<Vec<u8>>);

/// While one program has its turn at a project, any other waits for its own.
pub struct Turn {
    root: PathBuf,
    /// Not every system can lock a folder.
    _lock: Option<File>,
}

impl Turn {
    /// Also deals with a commit that was cut short, if there is one.
    pub fn take(root: &Path) -> Result<Self, Problem> {
        let lock = lock(root);
        // With no lock, an undecided save may be another program's, and still under way.
        if lock.is_some() {
            clear_away(root);
        }
        finish(root).map(|()| Self { root: root.to_owned(), _lock: lock })
    }

    pub fn commit(self, changes: &[Change]) -> Result<(), Problem> {
        apply(&self.root, changes)
    }
}

/// Waits for any save that is under way, and keeps others from starting until the result is dropped.
pub(crate) fn lock(root: &Path) -> Option<File> {
    File::open(root).ok().filter(|folder| folder.lock().is_ok())
}

/// What a save that was decided and then cut short has still to do.
pub(crate) fn unfinished(root: &Path) -> Vec<Change> {
    let list = read_list(&root.join(JOURNAL)).unwrap_or_default();
    let written = listed(&list, '+')
        .filter_map(|file| Some((file.to_owned(), Some(fs::read(staged(&target(root, file))).ok()?))));
    deletions_left(root, &list).map(|file| (file.to_owned(), None)).chain(written).collect()
}

/// Deletions come first, and are over once any file is in place: where letter case does not count, the old name of a
/// renamed file is also its new one.
fn deletions_left<'a>(root: &'a Path, list: &'a str) -> impl Iterator<Item = &'a str> {
    let are_due = listed(list, '+').all(|file| staged(&target(root, file)).exists());
    listed(list, '-').filter(move |file| are_due && is_inside(root, file))
}

fn apply(root: &Path, changes: &[Change]) -> Result<(), Problem> {
    if changes.is_empty() {
        return Ok(());
    }
    for (file, _) in changes.iter().filter(|(file, bytes)| bytes.is_some() && !root.join(file).exists()) {
        check_unreserved(file).map_err(|why| Problem::bad_file_name(file, why))?;
    }
    let failed = |file: &str, error: io::Error| {
        Problem::error(file, format!("cannot write {file}: {error}"))
            .help("nothing was changed; make room or allow writing there, and try again".to_owned())
    };
    let line = |(file, bytes): &Change| format!("{}{file}\0", if bytes.is_some() { '+' } else { '-' });
    let (journal, mut new_folders) = (root.join(JOURNAL), Vec::new());
    let mut prepare = || {
        stage(&journal, changes.iter().map(line).collect::<String>().as_bytes())
            .map_err(|error| failed(&changes[0].0, error))?;
        for (file, bytes) in changes.iter().filter_map(|(file, bytes)| Some((file, bytes.as_ref()?))) {
            let target = target(root, file);
            new_folders
                .extend(target.ancestors().skip(1).take_while(|path| !path.exists()).map(Path::to_owned));
            let folder = target.parent().map_or(Ok(()), fs::create_dir_all);
            folder.and_then(|()| stage(&target, bytes)).map_err(|error| failed(file, error))?;
        }
        sync_folders(root, changes.iter().map(|(file, _)| file.as_str()));
        fs::rename(staged(&journal), &journal).map_err(|error| failed(JOURNAL, error))
    };
    if let Err(problem) = prepare() {
        clear_away(root);
        new_folders.sort();
        new_folders.iter().rev().for_each(|folder| drop(fs::remove_dir(folder)));
        return Err(problem);
    }
    sync_folders(root, [JOURNAL].into_iter());
    finish(root)
}

/// A link is written through, not replaced.
fn target(root: &Path, file: &str) -> PathBuf {
    real(&root.join(file))
}

fn staged(target: &Path) -> PathBuf {
    target.with_file_name(format!(".{}.saving", target.file_name().unwrap_or_default().to_string_lossy()))
}

fn stage(target: &Path, bytes: &[u8]) -> io::Result<()> {
    let permissions = fs::metadata(target).ok().map(|about| about.permissions());
    if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
        return Err(io::Error::other("it is read-only"));
    }
    if target.is_dir() {
        return Err(io::Error::other("a folder has its name"));
    }
    let staged = staged(target);
    unless_missing(fs::remove_file(&staged))?;
    let mut file = File::create_new(staged)?;
    permissions.map_or(Ok(()), |permissions| file.set_permissions(permissions))?;
    file.write_all(bytes)?;
    file.sync_all()
}

/// Makes the names of these files outlast a power cut, on systems that can sync a folder.
fn sync_folders<'a>(root: &Path, files: impl Iterator<Item = &'a str>) {
    let folders: BTreeSet<_> =
        files.filter_map(|file| Some(target(root, file).parent()?.to_owned())).collect();
    folders.iter().for_each(|folder| drop(File::open(folder).and_then(|folder| folder.sync_all())));
}

fn unless_missing(result: io::Result<()>) -> io::Result<()> {
    result.or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) })
}

fn read_list(path: &Path) -> Option<String> {
    read_text_bytes(path).ok().map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
}

fn listed(list: &str, sign: char) -> impl Iterator<Item = &str> {
    list.split('\0').filter_map(move |line| line.strip_prefix(sign))
}

/// Removes the files of an undecided save. What cannot be removed is hidden and harmless.
fn clear_away(root: &Path) {
    let plan = staged(&root.join(JOURNAL));
    if let Some(list) = read_list(&plan) {
        listed(&list, '+').for_each(|file| drop(fs::remove_file(staged(&target(root, file)))));
        drop(fs::remove_file(plan));
    }
}

fn finish(root: &Path) -> Result<(), Problem> {
    let Some(list) = read_list(&root.join(JOURNAL)) else { return Ok(()) };
    let failed = |file: &str, error: io::Error| {
        Problem::error(file, format!("cannot finish saving {file}: {error}")).help(
            "allow writing there; the save completes when the project is next opened or saved".to_owned(),
        )
    };
    for file in deletions_left(root, &list) {
        unless_missing(fs::remove_file(root.join(file))).map_err(|error| failed(file, error))?;
    }
    for file in listed(&list, '+') {
        let target = target(root, file);
        unless_missing(fs::rename(staged(&target), &target)).map_err(|error| failed(file, error))?;
    }
    sync_folders(root, listed(&list, '+').chain(listed(&list, '-')));
    unless_missing(fs::remove_file(root.join(JOURNAL))).map_err(|error| failed(JOURNAL, error))
}
