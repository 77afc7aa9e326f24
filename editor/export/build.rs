//! Lists the player's sources for embedding, so that an installed studio can build the player anywhere.

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result {
    let root = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?).join("../..");
    println!("cargo::rustc-env=TICKLOFT_TARGET={}", env::var("TARGET")?);
    let mut list = SourceList { root, entries: String::new() };
    // A player has a profile of its own, and must not take the studio's.
    list.write(
        "Cargo.toml",
        &without_sections(&list.read("Cargo.toml")?, |title| title.starts_with("[profile.")),
    )?;
    list.embed("Cargo.lock")?;
    list.embed("android-player/system-symbols.txt")?;
    list.embed("runtime/render/build.rs")?;
    for member in members(&list.read("Cargo.toml")?).ok_or("Cargo.toml lists no members")? {
        let manifest = format!("{member}/Cargo.toml");
        // The files of `[[test]]`, `[[example]]` and their like are not carried.
        let is_extra =
            |title: &str| title.starts_with("[[") && (member != "runtime/player" || title != "[[bin]]");
        list.write(&manifest, &without_sections(&list.read(&manifest)?, is_extra))?;
        if member == "shared" || member == "android-player" || member.starts_with("runtime/") {
            list.embed_folder(&format!("{member}/src"))?;
        } else {
            // The lock file only holds for the whole workspace, so the other members stay, emptied.
            list.write(&format!("{member}/src/lib.rs"), "")?;
        }
    }
    fs::write(Path::new(&env::var("OUT_DIR")?).join("sources.rs"), format!("&[\n{}]", list.entries))?;
    Ok(())
}

/// Rust source for `(path, contents)` pairs.
struct SourceList {
    root: PathBuf,
    entries: String,
}

impl SourceList {
    fn watch(&self, path: &str) -> PathBuf {
        let full = self.root.join(path);
        println!("cargo::rerun-if-changed={}", full.display());
        full
    }

    fn read(&self, path: &str) -> Result<String> {
        Ok(fs::read_to_string(self.watch(path))?)
    }

    fn write(&mut self, path: &str, text: &str) -> Result {
        Ok(writeln!(self.entries, "({path:?}, {text:?}.as_bytes()),")?)
    }

    fn embed(&mut self, path: &str) -> Result {
        let full = self.watch(path);
        Ok(writeln!(self.entries, "({path:?}, include_bytes!({full:?})),")?)
    }

    fn embed_folder(&mut self, folder: &str) -> Result {
        let mut entries = fs::read_dir(self.watch(folder))?.collect::<std::io::Result<Vec<_>>>()?;
        entries.sort_by_key(fs::DirEntry::file_name);
        for entry in entries {
            let name = entry.file_name().to_string_lossy().into_owned();
            if name.starts_with('.') {
                continue;
            }
            let path = format!("{folder}/{name}");
            if entry.path().is_dir() { self.embed_folder(&path)? } else { self.embed(&path)? }
        }
        Ok(())
    }
}

fn members(workspace: &str) -> Option<Vec<String>> {
    let list = workspace.split_once("\nmembers = [")?.1.split_once(']')?.0;
    Some(list.split('"').skip(1).step_by(2).map(String::from).collect())
}

/// A manifest without the sections whose titles `is_dropped` picks.
fn without_sections(manifest: &str, is_dropped: impl Fn(&str) -> bool) -> String {
    let mut keep = true;
    let lines = manifest.lines().filter(|line| {
        if line.starts_with('[') {
            keep = !is_dropped(line);
        }
        keep && !line.starts_with("default-run")
    });
    lines.flat_map(|line| [line, "\n"]).collect()
}
