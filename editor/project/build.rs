//! Embeds the templates for `new` from `projects/` with their `pictures/`.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

/// Each is a folder in `projects/`, and what the start page says about it. The first is the default.
const TEMPLATES: &[(&str, &str)] = &[
    ("empty", "A square that collects coins: the least that plays."),
    ("shooter", "A portrait bullet-hell with waves, power-ups, three zones and a boss."),
    ("platformer", "A fox runs through three tile levels, with a dialogue and two languages."),
    ("survivors", "A scarecrow outlasts thousands of pests, with automatic weapons and upgrades."),
    ("towers", "A tower defence for fingers: build a maze, upgrade it, and resume the run later."),
    ("slingshot", "Fling armadillos at toppling towers, ropes and wagons, with rigid bodies and joints."),
    ("dungeon", "A twin-stick roguelite by torchlight, with shadows, shaders, a shop and a jointed boss."),
];

fn main() -> io::Result<()> {
    let own = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default());
    let mut code = String::new();
    println!("cargo::rerun-if-changed=pictures");
    for (name, about) in TEMPLATES {
        let folder = own.join("../../projects").join(name);
        let picture = own.join(format!("pictures/{name}.png"));
        let picture =
            if picture.exists() { format!("Some(include_bytes!({picture:?}))") } else { "None".into() };
        let files = embed(&folder, "")?;
        code += &format!(
            "Template {{ name: {name:?}, about: {about:?}, picture: {picture}, files: &[{files}] }},"
        );
    }
    fs::write(
        Path::new(&env::var_os("OUT_DIR").unwrap_or_default()).join("templates.rs"),
        format!("&[{code}]"),
    )
}

fn embed(folder: &Path, prefix: &str) -> io::Result<String> {
    let mut entries = fs::read_dir(folder)?.collect::<io::Result<Vec<_>>>()?;
    entries.sort_by_key(fs::DirEntry::file_name);
    let mut code = String::new();
    for entry in entries.iter().filter(|entry| !entry.file_name().to_string_lossy().starts_with('.')) {
        let (path, name) = (entry.path(), format!("{prefix}{}", entry.file_name().to_string_lossy()));
        // Not the project's folder itself: opening a project writes its hidden cache there, which would rebuild the studio.
        if prefix.is_empty() {
            println!("cargo::rerun-if-changed={}", path.display());
        }
        code += &if path.is_dir() {
            embed(&path, &format!("{name}/"))?
        } else {
            format!("({name:?}, include_bytes!({path:?})),")
        };
    }
    Ok(code)
}
