//! Names the scenes and tile sets that a map makes, and remembers them as they were made, for the next import.

use std::collections::BTreeMap;
use std::io::{Read, Write};
use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use flate2::Compression;
use flate2::read::DeflateDecoder;
use flate2::write::DeflateEncoder;
use glam::Vec2;
use tickloft_project::Problem;
use tickloft_project::document::{File, Scene, TileSet};
use tickloft_project::files::{disk, file_names};
use tickloft_project::ron::{self, Format};
use tickloft_shared::ids::RefKind;

use super::Omissions;
use super::merge::Merge;
use crate::Existing;
use crate::staging::naming::numbered;
use crate::staging::{Import, refusal};

/// A file as an import made it.
struct Made<T> {
    name: String,
    /// As it reads back from its text, so that it compares equal to a saved copy.
    content: T,
    /// The import note that stores it: the name, a `|`, and the text, deflated and in base64.
    note: String,
}

impl<T: Format + Clone> Made<T> {
    fn new(import: &Import, source: &Path, name: &str, content: T) -> Result<Self, Problem> {
        let path = T::path(name);
        let text = ron::write(&path, &File::new(content), import.catalog)?.text.clone();
        if text.len() as u64 > disk::MAX_TEXT_BYTES {
            let why = format!("{path} would be larger than {} MB", disk::MAX_TEXT_BYTES >> 20);
            return Err(refusal(source, &why).help("cut the map into several".to_owned()));
        }
        let mut packer = DeflateEncoder::new(Vec::new(), Compression::default());
        let packed = packer.write_all(text.as_bytes()).and_then(|()| packer.finish()).unwrap_or_default();
        let note = format!("{name}|{}", BASE64.encode(packed));
        Ok(Self { name: name.to_owned(), content: T::clone(&ron::read(&path, text, import.catalog)), note })
    }

    fn earlier(import: &Import, key: &str) -> Option<Self> {
        let note = import.earlier(key)?;
        let (name, packed) = note.split_once('|').filter(|(name, _)| file_names::is_well_formed(name))?;
        let (packed, mut text) = (BASE64.decode(packed).ok()?, String::new());
        DeflateDecoder::new(packed.as_slice()).take(disk::MAX_TEXT_BYTES).read_to_string(&mut text).ok()?;
        let content = T::clone(&ron::read(&T::path(name), text, import.catalog));
        Some(Self { name: name.to_owned(), content, note: note.to_owned() })
    }

    /// The file's current name: the same as before, or after a rename that of a file `like` it that no import made.
    fn name_now(
        &self,
        import: &Import,
        files: &BTreeMap<String, File<T>>,
        like: impl Fn(&T, &T) -> bool,
    ) -> Option<String> {
        let is_claimed =
            |name: &str| notes(import).any(|note| note.split_once('|').is_some_and(|(made, _)| made == name));
        let renamed = || files.iter().find(|(name, file)| like(&self.content, file) && !is_claimed(name));
        files.get_key_value(&self.name).or_else(renamed).map(|(name, _)| name.clone())
    }
}

/// What every source's last import noted.
fn notes<'a>(import: &'a Import) -> impl Iterator<Item = &'a str> {
    import.doc.imports.values().flat_map(|record| &record.notes).map(|note| note.value.as_str())
}

/// Whether an atlas has frames or clips that are named as the tiles of a set of this name would be.
fn has_frames_below(import: &Import, set: &str) -> bool {
    import.names.frames.iter().chain(&import.names.clips).any(|name| TileSet::owner_of(name) == Some(set))
}

fn is_free<T>(files: &BTreeMap<String, File<T>>, name: &str) -> bool {
    files.keys().all(|taken| taken.to_lowercase() != name.to_lowercase())
}

/// Puts `content` in a file, which keeps its comments and is left alone if that changes nothing.
fn put<T: Format + Clone>(
    files: &mut BTreeMap<String, File<T>>,
    name: &str,
    content: T,
) -> Result<(), Problem> {
    let file = files.entry(name.to_owned()).or_default();
    if file.is_broken() {
        let (path, help) = (T::path(name), "mend it, and import again".to_owned());
        return Err(Problem::error(
            &path,
            format!("{path} has errors in its text, so it cannot be brought up to date"),
        )
        .help(help));
    }
    if **file != content {
        *file.edit() = content;
    }
    Ok(())
}

fn tell(merge: Merge, omitted: &mut Omissions) {
    for place in merge.clashes {
        omitted.add("these changed both there and here, and stay as they are here", place);
    }
}

pub fn earlier_scene(import: &Import, key: &str) -> Option<String> {
    Some(import.earlier(&format!("scene {key}"))?.split_once('|')?.0.to_owned())
}

/// Adds the scene to the document, or merges it into the one that an earlier import made. Returns its name.
pub fn scene(
    import: &mut Import,
    source: &Path,
    key: &str,
    wanted: &str,
    scene: Scene,
    omitted: &mut Omissions,
) -> Result<String, Problem> {
    let (key, scenes) = (format!("scene {key}"), &import.doc.scenes);
    let base = Made::<Scene>::earlier(import, &key);
    let like = |made: &Scene, other: &Scene| {
        let sources = |scene: &Scene| {
            scene.tile_maps.iter().filter_map(|map| map.settings.source.clone()).collect::<Vec<_>>()
        };
        !made.tile_maps.is_empty()
            && sources(made) == sources(other)
            && made.settings.get("bounds") == other.settings.get("bounds")
    };
    let known = base.as_ref().and_then(|base| base.name_now(import, scenes, like));
    let replaces =
        import.existing == Existing::Replace && !import.result.scenes.iter().any(|name| name == wanted);
    let name = match known.clone() {
        Some(name) => name,
        None if replaces && scenes.contains_key(wanted) => wanted.to_owned(),
        None => numbered(wanted).find(|name| is_free(scenes, name)).unwrap_or_default(),
    };
    if known.is_none() && name != wanted {
        omitted.add("a scene of the same name was there, so it became", name.clone());
    }
    let made = Made::new(import, source, &name, scene)?;
    let mut merge = Merge::default();
    let content = match base.filter(|_| known.is_some()) {
        Some(base) => merge.scene(&name, [&base.content, &scenes[&name], &made.content]),
        None => made.content,
    };
    tell(merge, omitted);
    put(&mut import.doc.scenes, &name, content)?;
    import.remember(&key, made.note);
    Ok(name)
}

/// Whether the game can take a frame for each of an image's `cells`, with some to spare for its other art.
pub fn has_room_for(import: &Import, image: &str, size: Vec2, cells: u32) -> bool {
    const SPARE_FRAMES: usize = 4096;
    let is_there =
        import.doc.tile_sets.values().any(|set| set.image.as_deref() == Some(image) && set.size == size);
    is_there || import.names.frames.len() + cells as usize + SPARE_FRAMES <= RefKind::Frame.limit()
}

/// Counts a stored set's tiles among the game's frames.
pub fn count_frames(import: &mut Import, set: &str, tiles: impl Iterator<Item = u32>) {
    import.names.frames.extend(tiles.map(|tile| TileSet::frame_name(set, tile)));
}

/// How several sources can come to have one tile set.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sharing {
    /// They refer to one tile set file, so a change to it applies to all of them.
    File,
    /// Each has a copy of its own. They share a set only for as long as the copies are the same.
    Copy,
}

impl Sharing {
    /// Stores the set that `make` gives for a name, and returns that name.
    pub fn store(
        self,
        import: &mut Import,
        source: &Path,
        key: &str,
        wanted: &str,
        make: impl Fn(&str) -> TileSet,
        omitted: &mut Omissions,
    ) -> Result<String, Problem> {
        let (key, sets) = (format!("tiles {key}"), &import.doc.tile_sets);
        let like = |made: &TileSet, other: &TileSet| {
            made.image.is_some() && (&made.image, made.size) == (&other.image, other.size)
        };
        if let Some(base) = Made::<TileSet>::earlier(import, &key)
            && let Some(name) = base.name_now(import, sets, like)
        {
            let made = Made::new(import, source, &name, make(&name))?;
            let is_shared = notes(import).filter(|note| *note == base.note).count() > 1;
            if self == Self::File || !is_shared || made.content == base.content {
                let mut merge = Merge::default();
                let content = merge.tile_set(&name, [&base.content, &sets[&name], &made.content]);
                tell(merge, omitted);
                put(&mut import.doc.tile_sets, &name, content)?;
                import.remember(&key, made.note);
                return Ok(name);
            }
        }
        for name in numbered(if wanted == "builtin" { "builtin-tiles" } else { wanted }) {
            let made = Made::new(import, source, &name, make(&name))?;
            let is_same = sets
                .get(&name)
                .is_some_and(|set| **set == made.content || notes(import).any(|note| note == made.note));
            if is_same || (is_free(sets, &name) && !has_frames_below(import, &name)) {
                if !is_same {
                    put(&mut import.doc.tile_sets, &name, made.content)?;
                }
                import.remember(&key, made.note);
                return Ok(name);
            }
        }
        unreachable!("there is always a further number")
    }
}
