//! Finding and reading a project's files, and changing several of them all or not at all.

use std::fs;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use crate::Problem;

/// The largest RON or XML file.
pub const MAX_TEXT_BYTES: u64 = 64 << 20;
/// Lists the changes of a save whose new files are all on disk. Whoever finds it finishes that save.
const JOURNAL: &str = ".saving";

/// Whether a scene, a prefab or the like can have this name, and so a file, on every system.
pub fn is_valid_name(name: &str) -> bool {
    name.len() <= 200
        && name.split('/').all(|part| {
            !part.is_empty()
                && !part.starts_with(['.', ' '])
                && !part.ends_with(['.', ' '])
                && !part.contains(|c: char| c.is_control() || "<>:\"\\|?*".contains(c))
        })
}

/// A regular file's bytes, up to a limit.
pub fn read(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let about = fs::metadata(path)?;
    if !about.is_file() {
        return Err(io::Error::other("it is not a file"));
    }
    if about.len() > limit {
        return Err(io::Error::other(format!("it is larger than {} MB", limit >> 20)));
    }
    let mut bytes = Vec::with_capacity(about.len() as usize);
    fs::File::open(path)?.take(limit).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub fn read_text_bytes(path: &Path) -> io::Result<Vec<u8>> {
    read(path, MAX_TEXT_BYTES)
}

/// UTF-8, or the UTF-16 that Windows tools write. Lines that end in CR alone come to end in LF.
pub fn decode(file: &str, bytes: Vec<u8>) -> Result<String, Problem> {
    unicode(file, bytes).map(|text| if text.contains('\n') { text } else { text.replace('\r', "\n") })
}

fn unicode(file: &str, bytes: Vec<u8>) -> Result<String, Problem> {
    let refuse = |message: &str| Problem::error(file, message).help("save it as UTF-8".to_owned());
    let unit: Option<fn([u8; 2]) -> u16> = match bytes.as_slice() {
        [0xff, 0xfe, ..] | [1..=127, 0, ..] => Some(u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=127, ..] => Some(u16::from_be_bytes),
        _ => None,
    };
    if let Some(unit) = unit {
        let units: Vec<_> = bytes.as_chunks().0.iter().map(|&pair| unit(pair)).collect();
        return String::from_utf16(&units).map_err(|_| refuse("the file is not text"));
    }
    String::from_utf8(bytes).map_err(|error| {
        let (at, bytes) = (error.utf8_error().valid_up_to(), error.as_bytes());
        let line = bytes[..at].iter().filter(|&&byte| byte == b'\n').count() as u32 + 1;
        refuse("this character is not in UTF-8").at(&String::from_utf8_lossy(bytes), line, at..at + 3)
    })
}

/// The files below a folder, sorted, with forward slashes. Hidden ones and links to folders are left out.
pub fn files_below(folder: &Path) -> io::Result<Vec<String>> {
    let (mut files, mut folders) = (Vec::new(), vec![String::new()]);
    while let Some(prefix) = folders.pop() {
        for entry in fs::read_dir(folder.join(&prefix))? {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy().into_owned();
            if name.starts_with('.') {
                continue;
            }
            if entry.file_type()?.is_dir() {
                folders.push(format!("{prefix}{name}/"));
            } else {
                files.push(format!("{prefix}{name}"));
            }
        }
    }
    files.sort();
    Ok(files)
}

/// Whether `file` is in `root` once links are followed, whether or not it exists yet.
pub fn is_inside(root: &Path, file: &str) -> bool {
    let path = root.join(file);
    let real = path
        .ancestors()
        .find(|path| path.symlink_metadata().is_ok())
        .and_then(|path| path.canonicalize().ok());
    !file.split(['/', '\\']).any(|part| part == "..")
        && real.zip(root.canonicalize().ok()).is_some_and(|(real, root)| real.starts_with(root))
}

/// A file's path from the project's folder, and its new bytes, or none to delete it.
pub type Change = (String, Option<Vec<u8>>);

/// A link is written through, not replaced.
fn target(root: &Path, file: &str) -> PathBuf {
    root.join(file).canonicalize().unwrap_or_else(|_| root.join(file))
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
    let mut file = fs::File::create_new(staged)?;
    permissions.map_or(Ok(()), |permissions| file.set_permissions(permissions))?;
    file.write_all(bytes)?;
    file.sync_all()
}

fn unless_missing(result: io::Result<()>) -> io::Result<()> {
    result.or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) })
}

/// Makes every change or none, also when the disk fills or the process is killed.
pub fn commit(root: &Path, changes: &[Change]) -> Result<(), Problem> {
    if changes.is_empty() {
        return Ok(());
    }
    let failed = |file: &str, error: io::Error| {
        Problem::error(file, format!("cannot write {file}: {error}"))
            .help("nothing was changed; make room or allow writing there, and try again".to_owned())
    };
    finish_commit(root)?;
    let line = |(file, bytes): &Change| format!("{}{file}\0", if bytes.is_some() { '+' } else { '-' });
    let journal = (JOURNAL.to_owned(), Some(changes.iter().map(line).collect::<String>().into_bytes()));
    let mut new_folders = Vec::new();
    let writes =
        || changes.iter().chain([&journal]).filter_map(|(file, bytes)| Some((file, bytes.as_ref()?)));
    let prepared = writes()
        .try_for_each(|(file, bytes)| {
            let target = target(root, file);
            new_folders
                .extend(target.ancestors().skip(1).take_while(|path| !path.exists()).map(Path::to_owned));
            let folder = target.parent().map_or(Ok(()), fs::create_dir_all);
            folder.and_then(|()| stage(&target, bytes)).map_err(|error| failed(file, error))
        })
        .and_then(|()| {
            let journal = root.join(JOURNAL);
            fs::rename(staged(&journal), journal).map_err(|error| failed(JOURNAL, error))
        });
    if prepared.is_err() {
        // The first error is the one to report, and what cannot be removed is hidden and harmless.
        writes().for_each(|(file, _)| drop(fs::remove_file(staged(&target(root, file)))));
        new_folders.sort();
        new_folders.iter().rev().for_each(|folder| drop(fs::remove_dir(folder)));
    }
    prepared.and_then(|()| finish_commit(root))
}

/// Completes a commit that was cut short, if there is one.
pub fn finish_commit(root: &Path) -> Result<(), Problem> {
    let Ok(journal) = read_text_bytes(&root.join(JOURNAL)) else { return Ok(()) };
    let journal = String::from_utf8_lossy(&journal);
    let listed = |sign| journal.split('\0').filter_map(move |line| line.strip_prefix(sign));
    let failed = |file: &str, error: io::Error| {
        Problem::error(file, format!("cannot finish saving {file}: {error}")).help(
            "allow writing there; the save completes when the project is next opened or saved".to_owned(),
        )
    };
    // Deletions come first, and are over once any file is in place: where letter case does not count,
    // the old name of a renamed file is also its new one.
    if listed('+').all(|file| staged(&target(root, file)).exists()) {
        for file in listed('-').filter(|file| is_inside(root, file)) {
            unless_missing(fs::remove_file(root.join(file))).map_err(|error| failed(file, error))?;
        }
    }
    for file in listed('+') {
        let target = target(root, file);
        unless_missing(fs::rename(staged(&target), &target)).map_err(|error| failed(file, error))?;
    }
    unless_missing(fs::remove_file(root.join(JOURNAL))).map_err(|error| failed(JOURNAL, error))
}
