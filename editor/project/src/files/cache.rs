//! The folder of what is derived or belongs to one computer. It is never in git, and can be deleted.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::xxh3_64;

use crate::files::{commit, disk};

pub const FOLDER: &str = ".tickloft/cache";
const ENDING: &str = "derived";
const MOST_ENTRIES: usize = 16;

/// The `.gitignore` to write so that `folder` stays out of git, or `None` if it has one already.
pub fn ignore_file(root: &Path, folder: &str) -> Option<commit::Change> {
    let path = format!("{folder}/.gitignore");
    (!root.join(&path).exists()).then(|| (path, Some(b"*\n".to_vec())))
}

fn entry(root: &Path, key: u64) -> PathBuf {
    root.join(FOLDER).join(format!("{key:016x}.{ENDING}"))
}

/// What was stored under `key`, unless it is gone or damaged.
pub fn load<T: DeserializeOwned>(root: &Path, key: u64) -> Option<T> {
    let bytes = disk::read(&entry(root, key), 1 << 30).ok()?;
    let (content, hash) = bytes.split_last_chunk()?;
    (xxh3_64(content) == u64::from_le_bytes(*hash)).then(|| postcard::from_bytes(content).ok())?
}

/// Caches `value` under `key`, and evicts the oldest entries. The cache is optional, so a failure is silent.
pub fn store<T: Serialize>(root: &Path, key: u64, value: &T) -> Option<()> {
    let mut bytes = postcard::to_allocvec(value).ok().filter(|_| disk::is_inside(root, FOLDER))?;
    bytes.extend(xxh3_64(&bytes).to_le_bytes());
    fs::create_dir_all(root.join(FOLDER)).ok()?;
    // `create_new` never writes through a symbolic link.
    let write = |path: PathBuf, bytes: &[u8]| fs::File::create_new(path).ok()?.write_all(bytes).ok();
    if let Some((path, Some(rule))) = ignore_file(root, FOLDER) {
        write(root.join(path), &rule)?;
    }
    let entries = fs::read_dir(root.join(FOLDER)).ok()?.flatten();
    let entries = entries.filter(|entry| entry.path().extension().is_some_and(|ending| ending == ENDING));
    let mut entries: Vec<_> = entries
        .map(|entry| (entry.metadata().and_then(|about| about.modified()).ok(), entry.path()))
        .collect();
    entries.sort();
    let outdated = entries.into_iter().rev().skip(MOST_ENTRIES - 1).map(|(_, path)| path);
    outdated.chain([entry(root, key)]).for_each(|path| drop(fs::remove_file(path)));
    write(entry(root, key), &bytes)
}
