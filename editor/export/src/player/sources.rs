//! The player's sources and lock file, as the build script embedded them.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fs;
use std::io;
use std::path::Path;

use rsa::sha2::{Digest, Sha256};

use crate::error::{Error, Result, failed};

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

/// The folder that a game's plugins take the place of.
const PLUGINS: &str = "runtime/player/src/plugins";

pub struct Sources(BTreeMap<String, Cow<'static, [u8]>>);

impl Sources {
    pub fn with_plugins(plugins: Option<&Path>) -> Result<Self> {
        let mut sources =
            Self(FILES.iter().map(|&(path, contents)| (path.to_owned(), contents.into())).collect());
        if let Some(folder) = plugins {
            if !folder.join("mod.rs").is_file() {
                return Err(failed!(
                    "The game uses Rust plugins, and its player is built from {}, which is missing. Put their code \
                     there, with `pub const PLUGINS: &[Plugin]`.",
                    folder.join("mod.rs").display()
                ));
            }
            sources.add_folder(folder, PLUGINS).map_err(Error::file("read", folder))?;
        }
        Ok(sources)
    }

    fn add_folder(&mut self, folder: &Path, name: &str) -> io::Result<()> {
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            let file = entry.file_name().to_string_lossy().into_owned();
            match entry.file_type()?.is_dir() {
                _ if file.starts_with('.') => {}
                true => self.add_folder(&entry.path(), &format!("{name}/{file}"))?,
                false => drop(self.0.insert(format!("{name}/{file}"), fs::read(entry.path())?.into())),
            }
        }
        Ok(())
    }

    /// Names the player that these sources give when built with `recipe`.
    pub fn hash(&self, recipe: &[String]) -> String {
        let files = self.0.iter().flat_map(|(path, contents)| [path.as_bytes(), contents]);
        digest(files.chain(recipe.iter().map(String::as_bytes)))
    }

    /// Makes `folder` hold just these sources. Unchanged files keep their dates, so Cargo rebuilds only what changed.
    pub fn unpack(&self, folder: &Path) -> Result<()> {
        for (name, contents) in &self.0 {
            let path = folder.join(name);
            if fs::read(&path).is_ok_and(|old| old == **contents) {
                continue;
            }
            let written =
                fs::create_dir_all(path.parent().unwrap_or(folder)).and_then(|()| fs::write(&path, contents));
            written.map_err(Error::file("write", &path))?;
        }
        self.remove_strays(folder, folder).map_err(Error::file("tidy", folder))
    }

    fn remove_strays(&self, root: &Path, folder: &Path) -> io::Result<()> {
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            if entry.file_type()?.is_dir() {
                self.remove_strays(root, &entry.path())?;
            } else if !self.0.keys().any(|name| root.join(name) == entry.path()) {
                fs::remove_file(entry.path())?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_players_name_changes_with_any_source_and_with_its_recipe() {
        let name = |changed: &str, recipe: &str| {
            let mut sources = Sources::with_plugins(None).unwrap();
            sources.0.entry(changed.into()).and_modify(|contents| contents.to_mut().push(b' '));
            sources.hash(&[recipe.into()])
        };
        let usual = name("", "fast");
        assert_eq!(usual, name("", "fast"));
        assert_ne!(usual, name("", "small"));
        for file in
            ["Cargo.lock", "shared/src/lib.rs", "runtime/render/src/sprite.wgsl", "runtime/render/build.rs"]
        {
            assert_ne!(usual, name(file, "fast"), "{file}");
        }
    }
}
