//! Lists the manual's pages and pictures for embedding, so that the editor shows them with no network.

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    let root = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?).join("../..");
    println!("cargo::rerun-if-changed={}", root.join("docs").display());
    // The manual links to these too.
    let mut paths = Vec::from(["README.md", "CHANGELOG.md", "benches/peers/README.md"].map(String::from));
    for folder in ["docs", "projects"] {
        for entry in fs::read_dir(root.join(folder))? {
            let path = format!("{folder}/{}", entry?.file_name().to_string_lossy());
            paths.push(if folder == "docs" { path } else { path + "/README.md" });
        }
    }
    paths.retain(|path| {
        [".md", ".png", ".jpg"].iter().any(|end| path.ends_with(end)) && root.join(path).is_file()
    });
    paths.sort();
    let mut entries = String::new();
    for path in paths {
        writeln!(entries, "({path:?}, include_bytes!({:?})),", root.join(&path).to_string_lossy())?;
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("manual.rs"), format!("&[\n{entries}]"))?)
}
