//! The player's sources and lock file, as the build script embedded them.

use std::fs;
use std::io;
use std::path::Path;

use rsa::sha2::{Digest, Sha256};

use crate::error::{Error, Result};

/// Paths from the workspace's root, with their contents.
static FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/sources.rs"));

/// A short name that changes with any of `parts`.
pub fn digest<'a>(parts: impl IntoIterator<Item = &'a [u8]>) -> String {
    let mut hash = Sha256::new();
    for part in parts {
        hash.update((part.len() as u64).to_le_bytes());
        hash.update(part);
    }
    hash.finalize()[..10].iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Names the player that these sources give when built with `recipe`.
pub fn hash(recipe: &[String]) -> String {
    let files = FILES.iter().flat_map(|(path, contents)| [path.as_bytes(), contents]);
    digest(files.chain(recipe.iter().map(String::as_bytes)))
}

/// Makes `folder` hold just these sources. Unchanged files keep their dates, so Cargo rebuilds only what changed.
pub fn unpack(folder: &Path) -> Result<()> {
    for (name, contents) in FILES {
        let path = folder.join(name);
        if fs::read(&path).is_ok_and(|old| old == *contents) {
            continue;
        }
        let written =
            fs::create_dir_all(path.parent().unwrap_or(folder)).and_then(|()| fs::write(&path, contents));
        written.map_err(Error::file("write", &path))?;
    }
    remove_strays(folder, folder).map_err(Error::file("tidy", folder))
}

fn remove_strays(root: &Path, folder: &Path) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.file_type()?.is_dir() {
            remove_strays(root, &entry.path())?;
        } else if !FILES.iter().any(|(name, _)| root.join(name) == entry.path()) {
            fs::remove_file(entry.path())?;
        }
    }
    Ok(())
}
