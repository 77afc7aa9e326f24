//! Copies a game's plugin crate, and the crates on disk that it depends on, for the player's workspace.
//!
//! Cargo cannot redirect a `path` dependency, and the plugins must be compiled against the very `tickloft-sim` that the
//! player is. So each manifest is rewritten: it stands without its own workspace, and its paths lead to the copies.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use toml::{Table, Value};

use crate::error::{Error, Result, failed};

/// Where the plugin crate's copy lies, from the workspace's root.
pub const PLUGIN_CRATE: &str = "game/plugins";
/// The crates of the plugin API, and their folders.
const API: [(&str, &str); 2] = [("tickloft-shared", "shared"), ("tickloft-sim", "runtime/sim")];
/// The manifest keys that are copied. The rest are for the game's workspace, or for targets that no player builds.
const KEPT_KEYS: [&str; 6] = ["package", "lib", "features", "dependencies", "build-dependencies", "target"];

/// One crate as the player's workspace has it.
pub struct GameCrate {
    pub name: String,
    /// Where it is on disk.
    pub folder: PathBuf,
    /// Where its copy lies, from the workspace's root.
    pub copy: String,
    pub manifest: Table,
}

pub struct GameCrates {
    /// The plugin crate is the first.
    pub crates: Vec<GameCrate>,
    /// The `[patch]` of the game's workspace, with paths from the root of the player's.
    pub patch: Table,
    /// The packages of the game's lock file, if it has one.
    pub locked: Vec<Value>,
    /// Tickloft's own packages.
    own: Vec<String>,
}

/// A manifest on disk.
#[derive(Clone)]
struct Manifest {
    folder: PathBuf,
    table: Table,
}

impl Manifest {
    fn read(folder: &Path) -> Result<Self> {
        let folder = folder.canonicalize().map_err(Error::file("read the crate in", folder))?;
        Ok(Self { table: read_toml(&folder.join("Cargo.toml"))?, folder })
    }

    fn get(&self, keys: &[&str]) -> Option<&Value> {
        keys[1..].iter().try_fold(self.table.get(keys[0])?, |value, key| value.get(key))
    }

    /// The root of its workspace, which is itself if it belongs to none.
    fn workspace(&self) -> Result<Self> {
        if let Some(root) = self.get(&["package", "workspace"]).and_then(Value::as_str) {
            return Self::read(&self.folder.join(root));
        }
        for folder in self.folder.ancestors().filter(|folder| folder.join("Cargo.toml").is_file()) {
            let root = Self::read(folder)?;
            let excluded = root.get(&["workspace", "exclude"]).and_then(Value::as_array);
            let mut excluded = excluded.into_iter().flatten().filter_map(Value::as_str);
            if root.table.contains_key("workspace")
                && !excluded.any(|path| self.folder.starts_with(folder.join(path)))
            {
                return Ok(root);
            }
        }
        Ok(self.clone())
    }

    /// What a member's `workspace = true` stands for.
    fn inherited(&self, section: &str, key: &str, member: &Path) -> Result<Value> {
        self.get(&["workspace", section, key]).cloned().ok_or_else(|| {
            failed!(
                "{} takes `{key}` from its workspace, and no Cargo.toml above it has that in `[workspace.{section}]`.",
                member.join("Cargo.toml").display()
            )
        })
    }
}

fn read_toml(path: &Path) -> Result<Table> {
    let text = fs::read_to_string(path).map_err(Error::file("read", path))?;
    text.parse().map_err(|error| failed!("Cannot read {}: {error}", path.display()))
}

fn is_inherited(value: &Value) -> bool {
    value.get("workspace").and_then(Value::as_bool) == Some(true)
}

/// `name = "1"` is short for `name = { version = "1" }`.
fn long_form(dependency: Value) -> Table {
    match dependency {
        Value::Table(table) => table,
        version => Table::from_iter([("version".into(), version)]),
    }
}

/// Whether `folder` holds a crate with a library. A `plugins/mod.rs` may have a studio's manifest beside it.
pub fn is_library(folder: &Path) -> Result<bool> {
    Ok(folder.join("Cargo.toml").is_file()
        && (Manifest::read(folder)?.table.contains_key("lib") || folder.join("src/lib.rs").is_file()))
}

impl GameCrates {
    /// `own` names Tickloft's packages. Dependencies on those outside the plugin API are left out, so that one
    /// package can hold both a game's plugins and its studio.
    pub fn read(plugins: &Path, own: Vec<String>) -> Result<Self> {
        let root = Manifest::read(plugins)?.workspace()?;
        let lock = root.folder.join("Cargo.lock");
        let locked = if lock.is_file() { read_toml(&lock)?.remove("package") } else { None };
        let locked = locked.as_ref().and_then(Value::as_array).cloned().unwrap_or_default();
        let mut all = Self { crates: Vec::new(), patch: Table::new(), locked, own };
        all.add(plugins)?;
        for (source, patches) in root.get(&["patch"]).and_then(Value::as_table).into_iter().flatten() {
            let mut patches = patches.as_table().cloned().unwrap_or_default();
            patches.retain(|name, _| all.own.iter().all(|own| own != name));
            all.redirect(&mut patches, &root, &root, "")?;
            all.patch.insert(source.clone(), patches.into());
        }
        Ok(all)
    }

    /// Adds the crate in `folder` and those that it depends on, each once. Returns where its copy lies.
    fn add(&mut self, folder: &Path) -> Result<String> {
        let manifest = Manifest::read(folder)?;
        if let Some(known) = self.crates.iter().find(|known| known.folder == manifest.folder) {
            return Ok(known.copy.clone());
        }
        let file = manifest.folder.join("Cargo.toml");
        // The name is used as a folder's name, so it must be plain.
        let is_plain = |name: &&str| name.chars().all(|c| c.is_alphanumeric() || "-_".contains(c));
        let name = manifest.get(&["package", "name"]).and_then(Value::as_str).filter(is_plain);
        let name =
            name.ok_or_else(|| failed!("{} needs a `[package]` with a plain `name`.", file.display()))?;
        if self.own.iter().chain(self.crates.iter().map(|known| &known.name)).any(|taken| taken == name) {
            return Err(failed!(
                "The player has another crate called `{name}`. Rename it in {}.",
                file.display()
            ));
        }
        let at = self.crates.len();
        let copy = if at == 0 { PLUGIN_CRATE.to_owned() } else { format!("game/dependencies/{name}") };
        let (name, folder) = (name.to_owned(), manifest.folder.clone());
        self.crates.push(GameCrate { name, folder, copy: copy.clone(), manifest: Table::new() });
        self.crates[at].manifest = self.standalone(&manifest, &"../".repeat(copy.split('/').count()))?;
        Ok(copy)
    }

    /// The manifest of a crate's copy. `to_root` leads from there to the workspace's root.
    fn standalone(&mut self, manifest: &Manifest, to_root: &str) -> Result<Table> {
        let (root, mut table) = (manifest.workspace()?, manifest.table.clone());
        table.retain(|key, _| KEPT_KEYS.contains(&key));
        if let Some(Value::Table(package)) = table.get_mut("package") {
            package.retain(|key, _| !["workspace", "resolver", "default-run"].contains(&key));
            for (key, value) in package.iter_mut().filter(|(_, value)| is_inherited(value)) {
                *value = root.inherited("package", key, &manifest.folder)?;
            }
        }
        let mut left_out = Vec::new();
        let mut redirect = |owner: &mut Table| -> Result<()> {
            owner.remove("dev-dependencies");
            for section in ["dependencies", "build-dependencies"] {
                if let Some(Value::Table(dependencies)) = owner.get_mut(section) {
                    left_out.extend(self.redirect(dependencies, manifest, &root, to_root)?);
                }
            }
            Ok(())
        };
        redirect(&mut table)?;
        if let Some(Value::Table(targets)) = table.get_mut("target") {
            targets.iter_mut().filter_map(|(_, target)| target.as_table_mut()).try_for_each(redirect)?;
        }
        if let Some(Value::Table(features)) = table.get_mut("features") {
            // An entry is `feature`, `dep:crate`, `crate/feature` or `crate?/feature`.
            let is_left_out = |entry: &str| {
                let name = entry.trim_start_matches("dep:").split(['?', '/']).next();
                left_out.iter().any(|key| Some(key.as_str()) == name)
            };
            for entries in features.iter_mut().filter_map(|(_, entries)| entries.as_array_mut()) {
                entries.retain(|entry| !entry.as_str().is_some_and(is_left_out));
            }
        }
        Ok(table)
    }

    /// Points a table of dependencies at the copies. Returns the keys of those that it left out.
    fn redirect(
        &mut self,
        dependencies: &mut Table,
        manifest: &Manifest,
        root: &Manifest,
        to_root: &str,
    ) -> Result<Vec<String>> {
        let mut left_out = Vec::new();
        for (key, written) in std::mem::take(dependencies) {
            let (mut dependency, base) = match is_inherited(&written) {
                true => {
                    (merged(root.inherited("dependencies", &key, &manifest.folder)?, &written), &root.folder)
                }
                false => (long_form(written), &manifest.folder),
            };
            let package = dependency.get("package").and_then(Value::as_str).unwrap_or(&key);
            let copy = if let Some((_, folder)) = API.iter().find(|(name, _)| *name == package) {
                dependency
                    .retain(|key, _| !["version", "registry", "git", "branch", "tag", "rev"].contains(&key));
                Some(folder.to_string())
            } else if self.own.iter().any(|own| own == package) {
                left_out.push(key);
                continue;
            } else {
                let path = dependency.get("path").and_then(Value::as_str);
                path.map(|path| self.add(&base.join(path))).transpose()?
            };
            dependency.extend(copy.map(|copy| ("path".to_owned(), Value::from(format!("{to_root}{copy}")))));
            dependencies.insert(key, dependency.into());
        }
        Ok(left_out)
    }

    /// Adds the game's locked packages to those of the player, so that it has the versions that the game's studio has.
    /// Where Cargo would allow only one of two versions, the player's stays.
    pub fn extend_lock(&self, packages: &mut Vec<Value>) {
        let mut all = BTreeMap::new();
        for mut package in self.locked.iter().filter(|package| package.get("source").is_some()).cloned() {
            // These refer to the game's lock file. Cargo works them out again.
            package.as_table_mut().map(|package| package.remove("dependencies"));
            all.insert(series(&package), package);
        }
        all.extend(packages.drain(..).map(|package| (series(&package), package)));
        packages.extend(all.into_values());
    }
}

/// A workspace's dependency, with what a member adds to it.
fn merged(inherited: Value, own: &Value) -> Table {
    let mut dependency = long_form(inherited);
    let features = [dependency.get("features"), own.get("features")];
    let features: Vec<_> =
        features.into_iter().flatten().filter_map(Value::as_array).flatten().cloned().collect();
    dependency.insert("features".into(), features.into());
    dependency.extend(own.get("optional").map(|optional| ("optional".to_owned(), optional.clone())));
    if own.get("default-features").and_then(Value::as_bool) == Some(true) {
        dependency.remove("default-features");
    }
    dependency
}

/// The key that semver-compatible packages share: name, source, and version up to its first part that is not 0.
fn series(package: &Value) -> [String; 3] {
    let field = |key| package.get(key).and_then(Value::as_str).unwrap_or_default();
    let parts: Vec<_> = field("version").split('.').collect();
    let significant = parts.iter().position(|part| *part != "0").map_or(parts.len(), |at| at + 1);
    [field("name").into(), field("source").into(), parts[..significant].join(".")]
}
