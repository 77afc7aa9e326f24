//! Other programs' files, from bytes to pictures, frames and clips. Nothing here knows of a project.

mod aseprite;
mod bulk;
mod cocos;
mod cuts;
mod gdx_atlas;
mod json_sheet;
mod raster;
mod starling;
mod summary;
mod svg;
mod tga;

use std::sync::Arc;

pub use cocos::has_frames;
pub use cuts::{Cut, Cuts, StoredAs, Timeline};
use glam::UVec2;
use image::{ImageFormat, RgbaImage};
use roxmltree::{Document, ParsingOptions};
use serde::de::DeserializeOwned;
pub use summary::Summary;
pub use svg::Svg;
use tickloft_project::Problem;
use tickloft_project::document::MAX_IMAGE_SIDE;
use tickloft_project::files::disk;
use xxhash_rust::xxh3::xxh3_64;

/// The most that one picture, or one compressed part of a file, may unpack to.
pub const MAX_UNPACKED_BYTES: u64 = 256 << 20;
/// The most pixels in all frames of one animated file.
const MAX_ANIMATION_PIXELS: u64 = 1 << 27;
const MAX_ANIMATION_FRAMES: usize = 16_384;
/// The kind of a text file is told from so many of its bytes.
const HEAD_BYTES: usize = 64 << 10;

#[derive(Debug, Default)]
pub struct Image {
    /// With straight alpha.
    pub pixels: RgbaImage,
    /// The drawing that those were made from, which can be drawn again at any scale.
    pub vector: Option<Arc<Svg>>,
    /// The hash of the file's bytes, plus the image's index in the file.
    pub hash: u64,
}

impl Image {
    pub fn size(&self) -> UVec2 {
        self.pixels.dimensions().into()
    }
}

/// All that an image file holds.
#[derive(Debug)]
pub struct Artwork {
    /// At least one, and all of one size.
    pub images: Vec<Arc<Image>>,
    pub timeline: Timeline,
    /// What the file has that is not used.
    pub warnings: Vec<String>,
}

/// An [`Artwork`] before it is hashed.
#[derive(Default)]
struct Decoded {
    images: Vec<RgbaImage>,
    vector: Option<Arc<Svg>>,
    timeline: Timeline,
    warnings: Vec<String>,
}

impl Artwork {
    /// The file's content decides how it is read, whatever its name says.
    pub fn decode(bytes: &[u8]) -> Result<Self, String> {
        let Decoded { images, vector, timeline, warnings } = match image_ending(bytes) {
            Some("aseprite") => aseprite::decode(bytes),
            Some("svg" | "svgz") => svg::decode(bytes),
            _ => raster::decode(bytes),
        }?;
        if images.first().is_none_or(|first| first.is_empty()) {
            return Err("it holds no picture".into());
        }
        let hash = xxh3_64(bytes);
        let hashed =
            |(at, pixels)| Arc::new(Image { pixels, vector: vector.clone(), hash: hash.wrapping_add(at) });
        Ok(Self { images: (0..).zip(images).map(hashed).collect(), timeline, warnings })
    }

    /// Its frames and clips, if the file is called `name`.
    pub fn cuts(&self, name: &str) -> Cuts {
        Summary::of(self).cuts(name)
    }
}

/// The file extension for an image's content.
pub fn image_ending(bytes: &[u8]) -> Option<&'static str> {
    match image::guess_format(bytes).ok().filter(ImageFormat::reading_enabled) {
        _ if aseprite::is_one(bytes) => Some("aseprite"),
        Some(format) => format.extensions_str().first().copied(),
        None if tga::is_one(bytes) => Some("tga"),
        None => svg::ending_of(bytes),
    }
}

/// Divides a premultiplied colour by its alpha.
pub(crate) fn straight([r, g, b, a]: [u8; 4]) -> [u8; 4] {
    let whole =
        |channel: u8| ((u32::from(channel) * 255 + u32::from(a) / 2) / u32::from(a.max(1))).min(255) as u8;
    [whole(r), whole(g), whole(b), a]
}

/// The ASCII among a file's first bytes, which is the same whatever its encoding.
fn ascii_head(bytes: &[u8]) -> String {
    let ascii =
        bytes.iter().take(HEAD_BYTES).filter(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace());
    ascii.map(|&byte| char::from(byte)).collect()
}

/// Why a file has no real content: it is empty, or a Git LFS pointer.
pub fn why_hollow(bytes: &[u8]) -> Option<&'static str> {
    match bytes {
        [] => Some("the file is empty"),
        _ if bytes.starts_with(b"version https://git-lfs") => {
            Some("it is a Git LFS pointer; run `git lfs pull`")
        }
        _ => None,
    }
}

/// Refuses pictures that are beyond the limits, before any is unpacked.
fn check_size(width: u32, height: u32, frames: usize) -> Result<(), String> {
    let pixels = u64::from(width) * u64::from(height);
    if width.max(height) > MAX_IMAGE_SIDE || pixels > MAX_UNPACKED_BYTES / 4 {
        let millions = (MAX_UNPACKED_BYTES / 4) >> 20;
        return Err(format!(
            "it is too large: an image has at most {MAX_IMAGE_SIDE} px on a side, and {millions} megapixels"
        ));
    }
    if frames > MAX_ANIMATION_FRAMES || pixels * frames as u64 > MAX_ANIMATION_PIXELS {
        let millions = MAX_ANIMATION_PIXELS >> 20;
        return Err(format!(
            "it is too large: an animation has at most {MAX_ANIMATION_FRAMES} frames, and {millions} megapixels in all"
        ));
    }
    Ok(())
}

/// A file that says how images are cut into frames.
#[derive(Default)]
pub struct SheetFile {
    /// The images' paths as the sheet writes them, which is often wrong. [`Cut::image`] is an index into this list.
    pub images: Vec<String>,
    /// The size that each image was packed at, or zero if the sheet does not say.
    pub sizes: Vec<UVec2>,
    pub cuts: Cuts,
    /// The other files of a multi-pack.
    pub related: Vec<String>,
    /// It asks for no filtering.
    pub is_sharp: bool,
}

impl SheetFile {
    /// The file extension for a sheet's content. What is of no other kind is taken as JSON.
    pub fn ending_of(bytes: &[u8]) -> &'static str {
        let head = ascii_head(bytes);
        match head.trim_start().chars().next() {
            _ if bytes.starts_with(cocos::BINARY) => "plist",
            Some('<') if head.contains("<plist") => "plist",
            Some('<') => "xml",
            Some('{') => "json",
            _ if gdx_atlas::is_one(&head) => "atlas",
            _ => "json",
        }
    }

    /// `name` is what the sheet's tags and slices are named after.
    pub fn read(file: &str, name: &str, bytes: &[u8]) -> Result<Self, Problem> {
        let text = || text(file, bytes.to_vec());
        match Self::ending_of(bytes) {
            "plist" => cocos::read(file, bytes),
            "xml" => starling::read(file, &text()?),
            "atlas" => gdx_atlas::read(file, &text()?),
            _ => {
                let text = text()?;
                starling::read_json(file, &text).unwrap_or_else(|| json_sheet::read(file, name, &text))
            }
        }
    }

    fn add_image(&mut self, path: String, size: UVec2) {
        self.images.push(path);
        self.sizes.push(size);
    }
}

/// The text of an XML or JSON file.
pub fn text(file: &str, bytes: Vec<u8>) -> Result<String, Problem> {
    let start = String::from_utf8_lossy(&bytes[..bytes.len().min(100)]).to_lowercase();
    let latin = ["iso-8859-1", "windows-1252"].iter().any(|name| start.contains(name))
        && str::from_utf8(&bytes).is_err();
    if latin { Ok(bytes.into_iter().map(char::from).collect()) } else { disk::decode(file, bytes) }
}

/// The text without what editors leave around it, and how many lines went from its start.
fn trimmed(whole: &str) -> (&str, u32) {
    let text = whole.trim_start_matches(|c: char| c == '\u{feff}' || c.is_whitespace());
    let skipped = whole[..whole.len() - text.len()].matches('\n').count() as u32;
    (text.trim_end_matches(['\0', '\u{1a}']), skipped)
}

/// Whether a text that is either XML or JSON is XML.
pub fn is_xml(text: &str) -> bool {
    trimmed(text).0.starts_with('<')
}

/// Where a line starts. Lines count from 1.
fn line_start(text: &str, line: usize) -> usize {
    text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum()
}

pub fn xml<'a>(file: &str, text: &'a str) -> Result<Document<'a>, Problem> {
    bulk::check_xml(file, text)?;
    let (text, skipped) = trimmed(text);
    // Old maps of Tiled's name a DTD.
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    Document::parse_with_options(text, options).map_err(|error| {
        let at = error.pos();
        let line = line_start(text, at.row as usize);
        let start = line + text[line..].chars().take(at.col as usize - 1).map(char::len_utf8).sum::<usize>();
        let problem = Problem::error(file, format!("this is not valid XML: {error}"));
        problem.at(text, at.row + skipped, start..start + 1)
    })
}

pub fn json(file: &str, text: &str) -> Result<serde_json::Value, Problem> {
    typed_json(file, text)
}

pub fn typed_json<T: DeserializeOwned>(file: &str, text: &str) -> Result<T, Problem> {
    bulk::check_json(file, text)?;
    let (text, skipped) = trimmed(text);
    serde_json::from_str(text).map_err(|error| {
        let start = line_start(text, error.line()) + error.column().saturating_sub(1);
        let what =
            if error.is_data() { "this is not as the format has it" } else { "this is not valid JSON" };
        let problem = Problem::error(file, format!("{what}: {error}"));
        problem.at(text, error.line() as u32 + skipped, start..start + 1)
    })
}
