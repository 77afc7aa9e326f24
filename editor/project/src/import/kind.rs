//! Tells what a file is from its content, since its name may be wrong.

use std::collections::HashMap;
use std::path::Path;

use serde::de::IgnoredAny;
use serde_json::Value;

use super::{font, sound};
use crate::{Problem, formats, sounds};

/// In the order of importing: a file comes before those that it can name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    Ldtk,
    Tiled,
    LdtkLevel,
    /// A tile set or a template.
    TiledPart,
    Sheet,
    Image,
    Sound,
    Font,
    Unknown,
}

pub(super) fn of(file: &Path, bytes: &[u8]) -> Result<Kind, Problem> {
    let name = file.to_string_lossy();
    if formats::image_ending(bytes).is_some() {
        return Ok(Kind::Image);
    } else if sound::ending_of(bytes).is_some() {
        return Ok(Kind::Sound);
    } else if font::ending_of(bytes).is_some() {
        return Ok(Kind::Font);
    }
    // Past any byte-order mark, and the zeros of UTF-16.
    Ok(match bytes.iter().find(|byte| byte.is_ascii_graphic()) {
        // These cannot be read, and their own importers say why.
        _ if sounds::split_name(&name).is_some() => Kind::Sound,
        Some(b'<') => of_xml(&name, &formats::text(&name, bytes.to_vec())?)?,
        // JSON has no comments, and the parser says where one is.
        Some(b'/') if name.to_lowercase().ends_with(".json") => {
            of_json(&name, &formats::text(&name, bytes.to_vec())?)?
        }
        Some(b'{') => of_json(&name, &formats::text(&name, bytes.to_vec())?)?,
        _ if formats::is_image_name(&name) => Kind::Image,
        _ if [".ttf", ".otf"].iter().any(|end| name.to_lowercase().ends_with(end)) => Kind::Font,
        _ => Kind::Unknown,
    })
}

fn of_xml(file: &str, text: &str) -> Result<Kind, Problem> {
    Ok(match formats::xml(file, text)?.root_element().tag_name().name().to_lowercase().as_str() {
        "map" => Kind::Tiled,
        "tileset" | "template" => Kind::TiledPart,
        "textureatlas" => Kind::Sheet,
        _ => Kind::Unknown,
    })
}

fn of_json(file: &str, text: &str) -> Result<Kind, Problem> {
    let keys: HashMap<String, IgnoredAny> = formats::typed_json(file, text)?;
    let has = |key: &str| keys.contains_key(key);
    let kind = || formats::json(file, text).ok().and_then(|mut root| root.get_mut("type").map(Value::take));
    Ok(match () {
        _ if has("defs") && (has("levels") || has("worlds")) => Kind::Ldtk,
        _ if has("layerInstances") => Kind::LdtkLevel,
        _ if has("layers") && has("tilewidth") => Kind::Tiled,
        _ if has("tilewidth") || kind().is_some_and(|kind| kind == "template") => Kind::TiledPart,
        _ if has("frames") || has("textures") => Kind::Sheet,
        _ => Kind::Unknown,
    })
}

/// Whether the file's name promises something that is imported, so that a fault in it matters even where
/// it only came along in a folder.
pub(super) fn is_promised(file: &Path) -> bool {
    let ending = file.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    "png jpg jpeg webp gif bmp ase aseprite wav wave ogg oga mp3 flac ttf otf tmx tmj tsx tsj ldtk ldtkl"
        .split(' ')
        .any(|known| known == ending)
}
