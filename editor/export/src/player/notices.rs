//! The licence notices of all that a player links, read from each crate's own files.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

const OPENING: &str = "This game is made with Tickloft, and is built with the Rust standard library (copyright the Rust \
Project Developers). Both are under the MIT licence or the Apache License 2.0, at your choice. Text that it draws in \
the built-in font uses Ubuntu Light (copyright Canonical Ltd., Ubuntu Font Licence 1.0), Noto Emoji (copyright Google \
Inc., SIL Open Font License 1.1) and emoji-icon-font (copyright John Slegers, MIT licence).\n\n\
It also holds the software below. Where a crate offers the MIT licence among others, it is used under that one.\n";

/// `manifests` are the `Cargo.toml` files of the linked crates. A licence text that several share is given once.
pub fn gather(manifests: &BTreeSet<PathBuf>) -> String {
    let mut by_text = BTreeMap::<String, (String, BTreeSet<String>)>::new();
    for path in manifests {
        let manifest = fs::read_to_string(path).unwrap_or_default();
        let field = |key: &str| {
            manifest.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix(" = \"")?.strip_suffix('"'))
        };
        // Skip Tickloft's own crates, which inherit their version from the workspace.
        let (Some(name), Some(version)) = (field("name"), field("version")) else { continue };
        let licence = field("license").unwrap_or("see its text");
        let mut texts = texts(path.parent().unwrap_or(path), licence);
        if texts.is_empty() {
            texts.push(
                "These crates come with no licence file. Their licences are the usual texts of those names."
                    .into(),
            );
        }
        for text in texts {
            let words = text.split_whitespace().collect::<Vec<_>>().join(" ");
            by_text
                .entry(words)
                .or_insert((text, BTreeSet::new()))
                .1
                .insert(format!("{name} {version} ({licence})"));
        }
    }
    let mut groups: Vec<_> = by_text.into_values().collect();
    groups.sort_by(|a, b| a.1.cmp(&b.1));
    groups.into_iter().fold(OPENING.to_owned(), |mut notices, (text, crates)| {
        let crates = Vec::from_iter(crates).join("\n");
        let _ = write!(notices, "\n{:-<78}\n{crates}\n\n{}\n", "", text.trim());
        notices
    })
}

fn texts(folder: &Path, licence: &str) -> Vec<String> {
    let files = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut files: Vec<_> =
        files.map(|file| (file.file_name().to_string_lossy().to_uppercase(), file.path())).collect();
    files.retain(|(name, _)| {
        ["LICEN", "COPYING", "COPYRIGHT", "NOTICE"].iter().any(|start| name.starts_with(start))
    });
    files.sort();
    if !licence.contains("AND") && files.iter().any(|(name, _)| name.contains("MIT")) {
        files.retain(|(name, _)| name.contains("MIT") || name.starts_with("NOTICE"));
    }
    let read =
        |(_, path): &(_, PathBuf)| Some(String::from_utf8_lossy(&fs::read(path).ok()?).replace("\r\n", "\n"));
    files.iter().filter_map(read).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_crate_is_named_and_equal_texts_are_given_once() {
        let root = tempfile::tempdir().unwrap();
        let mut manifests = BTreeSet::new();
        for (name, licence, files) in [
            (
                "one",
                "MIT OR Apache-2.0",
                &[("LICENSE-MIT", "Be kind."), ("LICENSE-APACHE", "Not chosen.")][..],
            ),
            ("two", "MIT", &[("license.txt", "Be\r\nkind.\n")]),
            ("three", "MIT AND Zlib", &[("LICENSE-MIT", "Be kind."), ("LICENSE-ZLIB", "Be fair.")]),
            ("four", "Zlib", &[]),
        ] {
            let folder = root.path().join(name);
            fs::create_dir(&folder).unwrap();
            files.iter().for_each(|(file, text)| fs::write(folder.join(file), text).unwrap());
            let manifest =
                format!("[package]\nname = \"{name}\"\nversion = \"1.0.0\"\nlicense = \"{licence}\"\n");
            fs::write(folder.join("Cargo.toml"), manifest).unwrap();
            manifests.insert(folder.join("Cargo.toml"));
        }
        let notices = gather(&manifests);
        assert!(notices.contains(
            "one 1.0.0 (MIT OR Apache-2.0)\nthree 1.0.0 (MIT AND Zlib)\ntwo 1.0.0 (MIT)\n\nBe kind."
        ));
        assert!(
            notices.contains("Be fair.")
                && notices.contains("four 1.0.0 (Zlib)")
                && !notices.contains("Not chosen.")
        );
    }
}
