//! Finding and decoding image files, each only once while it stays the same.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use unicode_normalization::UnicodeNormalization;

use crate::disk;
use crate::formats::Artwork;
use crate::problem::closest;

/// The largest image file.
pub const MAX_IMAGE_BYTES: u64 = 256 << 20;

/// A name with its accents as keyboards type them. macOS may store them as separate marks.
pub fn composed(name: &str) -> String {
    if name.is_ascii() { name.to_owned() } else { name.nfc().collect() }
}

/// Equal for two names that some system takes for one file's.
pub fn alike(name: &str) -> String {
    composed(name).to_lowercase()
}

#[derive(Debug)]
struct Known {
    stamp: (u64, Option<SystemTime>),
    image: Result<Arc<Artwork>, String>,
    used: bool,
}

#[derive(Debug, Default)]
pub struct Images {
    known: HashMap<PathBuf, Known>,
    /// How many files it has decoded.
    pub decoded: usize,
}

impl Images {
    pub fn load(&mut self, path: PathBuf) -> Result<Arc<Artwork>, String> {
        let about = fs::metadata(&path).map_err(|error| error.to_string())?;
        let stamp = (about.len(), about.modified().ok());
        if let Some(known) = self.known.get_mut(&path).filter(|known| known.stamp == stamp) {
            known.used = true;
            return known.image.clone();
        }
        let bytes = disk::read(&path, MAX_IMAGE_BYTES).map_err(|error| error.to_string())?;
        let image = Artwork::decode(&bytes).map(Arc::new);
        self.decoded += 1;
        self.known.insert(path, Known { stamp, image: image.clone(), used: true });
        image
    }

    /// Drops the images that were not loaded since the last call.
    pub fn forget_unused(&mut self) {
        self.known.retain(|_, known| std::mem::take(&mut known.used));
    }
}

/// The path in `root` that `written` means, whatever its slashes and its letter case; or else a message and a help.
pub fn find(root: &Path, written: &str) -> Result<String, (String, Option<String>)> {
    let parts: Vec<_> = written.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect();
    if written.starts_with(['/', '\\', '~']) || written.get(1..2) == Some(":") || parts.contains(&"..") {
        let help = "write a path from the project's folder, such as \"assets/ship.png\"; `tickloft import` copies a file there";
        return Err((format!("`{written}` may lead out of the project"), Some(help.into())));
    }
    let exact = parts.join("/");
    if parts.is_empty() {
        return Err(("the path is empty".into(), Some("write one such as \"assets/ship.png\"".into())));
    }
    if root.join(&exact).exists() {
        return Ok(exact);
    }
    let mut found = String::new();
    for (depth, part) in parts.iter().enumerate() {
        let entries = fs::read_dir(root.join(&found)).into_iter().flatten().flatten();
        let mut names: Vec<_> =
            entries.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect();
        names.sort();
        let same: Vec<_> = names.iter().filter(|name| alike(name) == alike(part)).collect();
        match same.as_slice() {
            _ if names.iter().any(|name| name == part) => found += part,
            [only] => found += only,
            _ => {
                let in_assets =
                    || root.join("assets").join(&exact).exists().then(|| format!("assets/{exact}"));
                let near = closest(part, names.iter().map(String::as_str)).map(|name| {
                    let rest: String = parts[depth + 1..].iter().map(|part| format!("/{part}")).collect();
                    format!("{found}{name}{rest}")
                });
                let help = match in_assets().or(near) {
                    _ if written.contains(char::is_control) => {
                        "write paths with `/`, not with backslashes".into()
                    }
                    Some(path) => format!("did you mean `{path}`?"),
                    None => "paths start at the project's folder".into(),
                };
                return Err((format!("there is no file `{}`", written.escape_debug()), Some(help)));
            }
        }
        found.push('/');
    }
    found.pop();
    Ok(found)
}
