//! Tells what a file is from its content, since its name may be wrong.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde::de::IgnoredAny;
use serde_json::Value;
use tickloft_bake::fonts;
use tickloft_bake::formats::{self, SheetFile};
use tickloft_project::Problem;
use tickloft_project::files::fonts::is_font_name;
use tickloft_project::files::images::is_image_name;
use tickloft_project::files::sounds;

use crate::sound;

/// The kinds of file, in import order: a file comes before those that it can refer to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum FileKind {
    Ldtk,
    Tiled,
    TiledWorld,
    LdtkLevel,
    /// A tile set or a template.
    TiledPart,
    /// A Tiled project or a list of object types, which maps find by themselves.
    TiledTypes,
    DragonBones,
    Sheet,
    Font,
    Image,
    Sound,
    Strings,
    Unknown,
}

/// A file to import.
pub(super) struct Wanted {
    pub file: PathBuf,
    pub kind: FileKind,
    /// The folder that was asked for, if the file only came with it.
    pub within: Option<PathBuf>,
}

pub(super) fn of(file: &Path, bytes: &[u8]) -> Result<FileKind, Problem> {
    let name = file.to_string_lossy();
    // A binary BMFont starts as a BMP does.
    if fonts::is_bmfont(bytes) {
        return Ok(FileKind::Font);
    } else if formats::image_ending(bytes).is_some() {
        return Ok(FileKind::Image);
    } else if sound::ending_of(bytes).is_some() {
        return Ok(FileKind::Sound);
    } else if fonts::font_ending(bytes).is_some() {
        return Ok(FileKind::Font);
    } else if crate::strings::is_strings(&name, bytes) {
        return Ok(FileKind::Strings);
    }
    match SheetFile::ending_of(bytes) {
        "plist" => {
            return Ok(if formats::has_frames(&name, bytes)? { FileKind::Sheet } else { FileKind::Unknown });
        }
        "atlas" => return Ok(FileKind::Sheet),
        _ => {}
    }
    // Look at the first visible character, skipping any byte-order mark and the zeros of UTF-16.
    Ok(match bytes.iter().find(|byte| byte.is_ascii_graphic()) {
        // A file named as a sound but not recognised above still goes to the importer, which says why it is unreadable.
        _ if sounds::split_name(&name).is_some() => FileKind::Sound,
        Some(b'<') => of_xml(&name, &formats::text(&name, bytes.to_vec())?)?,
        // A .json file that starts with a comment is invalid, so let the parser report where.
        Some(b'/') if name.to_lowercase().ends_with(".json") => {
            of_json(&name, &formats::text(&name, bytes.to_vec())?)?
        }
        Some(b'{') => of_json(&name, &formats::text(&name, bytes.to_vec())?)?,
        _ if is_image_name(&name) => FileKind::Image,
        _ if is_font_name(&name) => FileKind::Font,
        _ => FileKind::Unknown,
    })
}

fn of_xml(file: &str, text: &str) -> Result<FileKind, Problem> {
    Ok(match formats::xml(file, text)?.root_element().tag_name().name().to_lowercase().as_str() {
        "map" => FileKind::Tiled,
        "tileset" | "template" => FileKind::TiledPart,
        "objecttypes" => FileKind::TiledTypes,
        "textureatlas" => FileKind::Sheet,
        _ => FileKind::Unknown,
    })
}

fn of_json(file: &str, text: &str) -> Result<FileKind, Problem> {
    let keys: HashMap<String, IgnoredAny> = formats::typed_json(file, text)?;
    let has = |key: &str| keys.contains_key(key);
    let kind = || formats::json(file, text).ok().and_then(|mut root| root.get_mut("type").map(Value::take));
    Ok(match () {
        _ if has("defs") && (has("levels") || has("worlds")) => FileKind::Ldtk,
        _ if has("layerInstances") => FileKind::LdtkLevel,
        _ if has("layers") && has("tilewidth") => FileKind::Tiled,
        _ if has("tilewidth") || kind().is_some_and(|kind| kind == "template") => FileKind::TiledPart,
        _ if (has("maps") || has("patterns"))
            && (file.to_lowercase().ends_with(".world") || kind().is_some_and(|kind| kind == "world")) =>
        {
            FileKind::TiledWorld
        }
        _ if has("propertyTypes") || file.to_lowercase().ends_with(".tiled-project") => FileKind::TiledTypes,
        _ if has("armature") => FileKind::DragonBones,
        _ if has("frames") || has("textures") || has("SubTexture") => FileKind::Sheet,
        _ => FileKind::Unknown,
    })
}

/// Whether the file's extension is one that is imported, so that a fault in it is an error even if the file only came
/// along in a folder.
pub(super) fn is_promised(file: &Path) -> bool {
    let ending = file.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    "png jpg jpeg webp gif bmp tga svg svgz ase aseprite wav wave ogg oga mp3 flac ttf otf ttc otc woff woff2 tmx tmj tsx tsj ldtk ldtkl"
        .split(' ')
        .any(|known| known == ending)
}
