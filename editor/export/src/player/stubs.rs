//! Stand-ins for Android's system libraries. A linker needs only their names and symbols, so no NDK is needed.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::toolchain::Toolchain;
use super::{Platform, sources};
use crate::Job;
use crate::error::{Error, Result};
use crate::process::output_of;

const SYMBOLS: &str = include_str!("../../../../android-player/system-symbols.txt");

/// Each library's file name, with its symbols.
fn libraries() -> Vec<(&'static str, Vec<&'static str>)> {
    let mut libraries: Vec<(_, Vec<_>)> = Vec::new();
    for word in SYMBOLS.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace) {
        if let Some(library) = word.strip_suffix(':') {
            libraries.push((library, Vec::new()));
        } else if let Some((_, symbols)) = libraries.last_mut() {
            symbols.push(word);
        }
    }
    libraries
}

/// Builds the stubs, and returns their folder. Its name has a hash of the symbols, so a change makes Cargo relink.
pub fn build(platform: Platform, workshop: &Path, tools: &Toolchain, job: &Job) -> Result<PathBuf> {
    let (target, linker) = (platform.target(), tools.linker()?);
    let folder = workshop.join(format!("stubs-{target}-{}", sources::digest([SYMBOLS.as_bytes()])));
    fs::create_dir_all(&folder).map_err(Error::file("make", &folder))?;
    let write = |name: &str, contents: &str| {
        let path = folder.join(name);
        fs::write(&path, contents).map_err(Error::file("write", &path))
    };
    for (library, symbols) in libraries() {
        let labels: String = symbols.iter().map(|name| format!(".globl {name}\n{name}:\n")).collect();
        write("stub.rs", &format!("#![no_std]\ncore::arch::global_asm!({:?});\n", labels + "nop"))?;
        let compile = ["--target", target, "--edition=2024", "--crate-type=lib", "--emit=obj", "stub.rs"];
        output_of(Command::new(&tools.rustc).current_dir(&folder).args(compile), job)?;
        let mut link = Command::new(&linker);
        if linker.file_stem().is_some_and(|name| name == "rust-lld") {
            link.args(["-flavor", "gnu"]);
        }
        output_of(
            link.current_dir(&folder).args(["-shared", "-soname", library, "-o", library, "stub.o"]),
            job,
        )?;
    }
    // The standard library asks for this by name. The player brings its own unwinder, written in Rust.
    write("libunwind.a", "!<arch>\n")?;
    Ok(folder)
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn every_symbol_that_the_player_may_import_exists_in_android_8() {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/ndk-symbols.tsv");
        let Ok(table) = fs::read_to_string(&path) else {
            return eprintln!("skipped: there is no {}", path.display());
        };
        let rows = table.lines().map(|row| row.split('\t').collect::<Vec<_>>());
        let android_8: HashSet<_> = rows
            .filter(|row| row[2].parse().is_ok_and(|api: u32| api <= 26))
            .map(|row| (row[0], row[1]))
            .collect();
        assert!(!libraries().is_empty());
        for (library, symbols) in libraries() {
            let missing: Vec<_> =
                symbols.iter().filter(|name| !android_8.contains(&(library, name))).collect();
            assert!(missing.is_empty(), "Android 8's {library} lacks {missing:?}");
        }
    }
}
