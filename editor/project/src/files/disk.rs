//! Finding and reading a project's files.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::Problem;

/// The largest RON file.
pub const MAX_TEXT_BYTES: u64 = 64 << 20;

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

        refuse("this character is not in UTF-8").at_span(&String::from_utf8_lossy(bytes), at..at + 3)
    })
}

/// The files below a folder, sorted, with forward slashes. Hidden ones, links to folders, and caches such as Cargo's
/// `target` are left out.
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
                let is_cache = entry.path().join("CACHEDIR.TAG").exists();
                folders.extend((!is_cache).then(|| format!("{prefix}{name}/")));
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

/// The path with symbolic links resolved, so that two names of one file compare equal.
pub fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

/// A file's length and date, which tell that it has changed without reading it.
pub type Stamp = (u64, Option<SystemTime>);

pub fn stamp(path: &Path) -> io::Result<Stamp> {
    fs::metadata(path).map(|about| (about.len(), about.modified().ok()))
}
