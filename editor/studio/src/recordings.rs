//! A project's `replays/` folder.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

/// Deeper folders are left alone, so that a link to a parent cannot lead on for ever.
const DEEPEST: usize = 8;

/// Each `NAME.replay` in it and in its folders, with its path, in the order of their names.
pub(crate) fn list(project: &Path) -> Result<Vec<(String, PathBuf)>, String> {
    let (mut found, mut folders) = (Vec::new(), vec![(String::new(), project.join("replays"))]);
    while let Some((prefix, folder)) = folders.pop() {
        let entries = match std::fs::read_dir(&folder).and_then(Iterator::collect::<Result<Vec<_>, _>>) {
            Err(error) if error.kind() == ErrorKind::NotFound => continue,
            entries => entries.map_err(|error| format!("cannot read {}: {error}", folder.display()))?,
        };
        for entry in entries.iter().filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b".")) {
            let (path, name) = (entry.path(), format!("{prefix}{}", entry.file_name().to_string_lossy()));
            if path.is_dir() {
                folders.extend((name.matches('/').count() < DEEPEST).then(|| (name + "/", path)));
            } else if let Some(name) = name.strip_suffix(".replay") {
                found.push((name.to_owned(), path));
            }
        }
    }
    found.sort();
    Ok(found)
}
