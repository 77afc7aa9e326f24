//! Paths as people write them, with any slashes, letter case and accents, and the files that they mean.

use std::fs;
use std::path::Path;

use tickloft_shared::hints::closest;
use unicode_normalization::UnicodeNormalization;

use crate::problems::Unplaced;

/// A name in Unicode NFC, as keyboards type it. macOS may store accents as separate marks.
pub fn composed(name: &str) -> String {
    if name.is_ascii() { name.to_owned() } else { name.nfc().collect() }
}

/// A comparison key that ignores case and Unicode form, as some file systems do.
pub fn alike(name: &str) -> String {
    composed(name).to_lowercase()
}

/// A path without its extension.
pub fn stem(path: &str) -> &str {
    path.rsplit_once('.').filter(|(_, end)| !end.contains('/')).map_or(path, |(stem, _)| stem)
}

pub fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// The path in `root` that `written` means, whatever its slashes and its letter case.
pub fn find(root: &Path, written: &str) -> Result<String, Unplaced> {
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
