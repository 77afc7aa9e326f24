//! The player's sources and lock file, as the build script embedded them, with a game's plugins added.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt::Display;
use std::fs;
use std::io;
use std::path::Path;

use rsa::sha2::{Digest, Sha256};
use toml::{Table, Value};

use super::game_crates::{self, GameCrate, GameCrates, PLUGIN_CRATE};
use crate::error::{Error, Result, failed};

/// Paths from the workspace's root, with their contents.
static FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/sources.rs"));

/// A short hash of `parts` in hexadecimal, for use in file names.
pub fn digest<'a>(parts: impl IntoIterator<Item = &'a [u8]>) -> String {
    let mut hash = Sha256::new();
    for part in parts {
        hash.update((part.len() as u64).to_le_bytes());
        hash.update(part);
    }
    hash.finalize()[..10].iter().map(|byte| format!("{byte:02x}")).collect()
}

/// The module of the player that gives it its `PLUGINS`.
const PLUGINS: &str = "runtime/player/src/plugins";
const PLAYER_MANIFEST: &str = "runtime/player/Cargo.toml";

pub struct Sources(BTreeMap<String, Cow<'static, [u8]>>);

impl Sources {
    /// `plugins` is a library crate, or else a folder with a `mod.rs`. Either defines `PLUGINS`.
    pub fn with_plugins(plugins: Option<&Path>) -> Result<Self> {
        let mut sources =
            Self(FILES.iter().map(|&(path, contents)| (path.to_owned(), contents.into())).collect());
        match plugins {
            None => {}
            Some(folder) if game_crates::is_library(folder)? => sources.add_plugin_crate(folder)?,
            Some(folder) if folder.join("mod.rs").is_file() => {
                sources.add_folder(folder, PLUGINS).map_err(Error::file("read", folder))?;
            }
            Some(folder) => {
                return Err(failed!(
                    "The game uses Rust plugins, and its player is built from {}, which is missing. Put their code \
                     there, with `pub const PLUGINS: &[Plugin]`, or make {} a library crate that has it.",
                    folder.join("mod.rs").display(),
                    folder.display()
                ));
            }
        }
        Ok(sources)
    }

    /// Whether the lock file is complete. Cargo has to add a plugin crate's dependencies to it.
    pub fn is_locked(&self) -> bool {
        !self.0.contains_key(&format!("{PLUGIN_CRATE}/Cargo.toml"))
    }

    fn add_plugin_crate(&mut self, folder: &Path) -> Result<()> {
        let (mut workspace, mut lock) = (self.toml("Cargo.toml"), self.toml("Cargo.lock"));
        let packages = lock["package"].as_array_mut().expect("a lock file lists packages");
        let own = packages.iter().filter(|package| package.get("source").is_none());
        let own = own.filter_map(|package| Some(package["name"].as_str()?.to_owned())).collect();
        let game = GameCrates::read(folder, own)?;
        game.extend_lock(packages);
        for GameCrate { name, folder, copy, manifest } in &game.crates {
            self.add_folder(folder, copy).map_err(Error::file("read", folder))?;
            self.write(&format!("{copy}/Cargo.toml"), manifest);
            // A game's own code runs in every step, and so is optimised for speed as the simulation is.
            section(&mut workspace, &["profile", "release", "package", name])
                .insert("opt-level".into(), 3.into());
        }
        section(&mut workspace, &["patch"]).extend(game.patch);

        let mut player = self.toml(PLAYER_MANIFEST);
        section(&mut player, &["dependencies", "game-plugins"]).extend([
            ("package".to_owned(), Value::from(game.crates[0].name.as_str())),
            ("path".to_owned(), Value::from(format!("../../{PLUGIN_CRATE}"))),
        ]);
        self.write(&format!("{PLUGINS}/mod.rs"), "pub use game_plugins::PLUGINS;\n");
        self.write(PLAYER_MANIFEST, player);
        self.write("Cargo.toml", workspace);
        self.write("Cargo.lock", lock);
        Ok(())
    }

    /// One of the embedded files.
    fn toml(&self, path: &str) -> Table {
        toml::from_slice(&self.0[path]).expect("Cargo has read it to build this program")
    }

    fn write(&mut self, path: &str, text: impl Display) {
        self.0.insert(path.to_owned(), text.to_string().into_bytes().into());
    }

    /// Leaves out hidden files, Cargo's output, and the crates that lie inside this one.
    fn add_folder(&mut self, folder: &Path, name: &str) -> io::Result<()> {
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            let file = entry.file_name().to_string_lossy().into_owned();
            let holds = |marker: &str| entry.path().join(marker).exists();
            match entry.file_type()?.is_dir() {
                _ if file.starts_with('.') || holds("CACHEDIR.TAG") || holds("Cargo.toml") => {}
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

/// The table that `keys` lead to, which is made if there is none.
fn section<'a>(table: &'a mut Table, keys: &[&str]) -> &'a mut Table {
    keys.iter().fold(table, |table, key| {
        table.entry(*key).or_insert(Table::new().into()).as_table_mut().expect("Cargo has a table here")
    })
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
            ["Cargo.lock", "shared/src/lib.rs", "runtime/shaders/src/quad.wgsl", "runtime/render/build.rs"]
        {
            assert_ne!(usual, name(file, "fast"), "{file}");
        }
    }

    fn folder_with(files: &[(&str, &str)]) -> tempfile::TempDir {
        let folder = tempfile::tempdir().unwrap();
        for (path, text) in files.iter().map(|(path, text)| (folder.path().join(path), text)) {
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        folder
    }

    fn sources_of(game: &tempfile::TempDir) -> Result<Sources> {
        Sources::with_plugins(Some(&game.path().join("game/plugins")))
    }

    /// A workspace whose plugin crate is also the game's studio, and has a dependency of each kind.
    const WORKSPACE: [(&str, &str); 9] = [
        (
            "Cargo.toml",
            r#"[workspace]
            members = ["game/plugins", "paths"]
            package.edition = "2024"
            dependencies.paths = { path = "paths", features = ["short"] }
            dependencies.tickloft-sim = { git = "https://example.invalid/tickloft", tag = "v1" }
            [patch.crates-io]
            patched-by-the-game = { path = "patched" }"#,
        ),
        (
            "game/plugins/Cargo.toml",
            r#"package = { name = "my-plugins", edition.workspace = true }
            lints.workspace = true
            features = { default = ["studio"], studio = ["dep:tickloft"] }
            dev-dependencies.absent = { path = "absent" }
            target.'cfg(all())'.dependencies.patched-by-the-game = "1"
            [dependencies]
            tickloft = { path = "/absent/editor/studio", optional = true }
            tickloft-sim.workspace = true
            api = { package = "tickloft-shared", path = "/absent/shared" }
            paths = { workspace = true, features = ["smooth"] }
            fastrand = "2""#,
        ),
        ("game/plugins/src/lib.rs", "pub const PLUGINS: &[tickloft_sim::Plugin] = &[];"),
        ("game/plugins/src/main.rs", "fn main() {}"),
        ("game/plugins/target/CACHEDIR.TAG", ""),
        (
            "paths/Cargo.toml",
            r#"package = { name = "paths", edition.workspace = true }
            features = { short = [], smooth = [], unused = [] }
            dependencies.tickloft-sim.workspace = true"#,
        ),
        ("paths/src/lib.rs", ""),
        (
            "patched/Cargo.toml",
            r#"package = { name = "patched-by-the-game", version = "1.0.0", edition = "2024" }"#,
        ),
        ("patched/src/lib.rs", ""),
    ];

    #[test]
    fn cargo_resolves_a_player_with_a_plugin_crate_and_its_dependencies() {
        let (sources, copy) = (sources_of(&folder_with(&WORKSPACE)).unwrap(), folder_with(&[]));
        assert!(!sources.is_locked());
        sources.unpack(copy.path()).unwrap();
        let mut cargo = std::process::Command::new(env!("CARGO"));
        cargo.args(["tree", "--offline", "--package=tickloft-player", "--prefix=none", "--format={p} [{f}]"]);
        let output = cargo.arg("--edges=normal").current_dir(copy.path()).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));

        let tree = String::from_utf8(output.stdout).unwrap();
        let named = |name: &str| {
            let lines = tree.lines().filter(|line| line.split(' ').next() == Some(name));
            Vec::from_iter(std::collections::BTreeSet::from_iter(
                lines.map(|line| line.trim_end_matches(" (*)")),
            ))
        };
        for name in ["my-plugins", "tickloft-sim", "tickloft-shared", "fastrand", "patched-by-the-game"] {
            assert_eq!(named(name).len(), 1, "{name} in\n{tree}");
        }
        assert!(named("paths")[0].ends_with("[short,smooth]") && named("tickloft").is_empty(), "{tree}");
    }

    #[test]
    fn a_players_name_follows_the_games_crates_but_not_their_place_or_their_output() {
        let name = |changed: &[(&str, &str)]| {
            sources_of(&folder_with(&[&WORKSPACE, changed].concat())).unwrap().hash(&[])
        };
        assert_eq!(name(&[]), name(&[("game/plugins/target/debug/studio", "built")]));
        for file in ["game/plugins/src/lib.rs", "paths/src/lib.rs", "patched/src/lib.rs"] {
            assert_ne!(name(&[]), name(&[(file, "// Changed.")]), "{file}");
        }
    }

    #[test]
    fn the_games_lock_file_pins_what_the_players_does_not() {
        let package = |name, version| {
            let source = "registry+https://github.com/rust-lang/crates.io-index";
            format!("[[package]]\nname = {name:?}\nversion = {version:?}\nsource = {source:?}\n")
        };
        let lock = [package("only-the-games", "0.3.1"), package("serde", "1.0.1"), package("serde", "0.9.1")]
            .concat();
        let game = folder_with(&[&WORKSPACE[..], &[("Cargo.lock", &lock)]].concat());
        let versions = |sources: &Sources, name: &str| -> Vec<String> {
            let lock = sources.toml("Cargo.lock");
            let named =
                lock["package"].as_array().unwrap().iter().filter(|it| it["name"].as_str() == Some(name));
            named.map(|package| package["version"].as_str().unwrap().to_owned()).collect()
        };
        let (plain, sources) = (Sources::with_plugins(None).unwrap(), sources_of(&game).unwrap());
        assert_eq!(versions(&sources, "only-the-games"), ["0.3.1"]);
        assert_eq!(versions(&sources, "serde"), ["0.9.1", &versions(&plain, "serde")[0]]);
        let count = |sources: &Sources| sources.toml("Cargo.lock")["package"].as_array().unwrap().len();
        assert_eq!(count(&sources), count(&plain) + 2);
    }

    #[test]
    fn a_folder_with_a_mod_rs_replaces_the_players_module_even_beside_a_studios_manifest() {
        let module = format!("{PLUGINS}/mod.rs");
        assert!(Sources::with_plugins(None).unwrap().0.contains_key(&module));
        let files =
            [("game/plugins/mod.rs", "mod more;"), ("game/plugins/Cargo.toml", "package.name = 'studio'")];
        for files in [&files[..1], &files] {
            let sources = sources_of(&folder_with(files)).unwrap();
            assert!(sources.is_locked() && *sources.0[&module] == *b"mod more;");
        }
    }

    #[test]
    fn a_mistake_in_a_plugin_crate_names_its_file_and_its_cause() {
        for (manifest, cause) in [
            ("[package", "line 1"),
            ("package.name = '../up'", "plain `name`"),
            ("package.name = 'tickloft-sim'", "another crate called `tickloft-sim`"),
            ("package = { name = 'a', edition.workspace = true }", "`[workspace.package]`"),
            ("package.name = 'a'\ndependencies.b.path = 'gone'", "gone"),
        ] {
            let game = folder_with(&[("game/plugins/Cargo.toml", manifest), ("game/plugins/src/lib.rs", "")]);
            let error = sources_of(&game).err().unwrap().to_string();
            assert!(error.contains(cause) && error.contains("plugins"), "{error}");
        }
    }
}
