//! Finding and decoding image files, each only once while it stays the same.

use std::collections::HashMap;
use std::fs;
use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use glam::UVec2;
use image::{ImageError, ImageFormat, ImageReader, Limits, RgbaImage};
use xxhash_rust::xxh3::xxh3_64;

use crate::disk;
use crate::document::MAX_IMAGE_SIDE;
use crate::problem::closest;

/// The largest image, as a file and decoded.
pub const MAX_IMAGE_BYTES: u64 = 256 << 20;

#[derive(Debug, Default)]
pub struct Image {
    /// With straight alpha.
    pub pixels: RgbaImage,
    /// Of the file's bytes.
    pub hash: u64,
}

impl Image {
    pub fn decode(bytes: &[u8]) -> Result<Self, String> {
        let too_large = || {
            let millions = (MAX_IMAGE_BYTES / 4) >> 20;
            format!(
                "it is too large: an image has at most {MAX_IMAGE_SIDE} px on a side, and {millions} megapixels"
            )
        };
        let format = match image::guess_format(bytes) {
            Ok(format) if format.reading_enabled() => format,
            Ok(format) => {
                return Err(format!("it is {}, which is not read; save it as PNG", name_of(format)));
            }
            Err(_) if bytes.starts_with(b"version https://git-lfs") => {
                return Err("it is a Git LFS pointer; run `git lfs pull`".into());
            }
            Err(_) if bytes.is_empty() => return Err("the file is empty".into()),
            Err(_) => return Err("it is not an image".into()),
        };
        let reader = || {
            let mut limits = Limits::default();
            (limits.max_image_width, limits.max_image_height) = (Some(MAX_IMAGE_SIDE), Some(MAX_IMAGE_SIDE));
            let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
            reader.limits(limits);
            reader
        };
        let explain = |error| match error {
            ImageError::Limits(_) => too_large(),
            error => format!("it is damaged ({error})"),
        };
        let (width, height) = reader().into_dimensions().map_err(explain)?;
        if u64::from(width) * u64::from(height) * 4 > MAX_IMAGE_BYTES {
            return Err(too_large());
        }
        Ok(Self { pixels: reader().decode().map_err(explain)?.into_rgba8(), hash: xxh3_64(bytes) })
    }

    pub fn size(&self) -> UVec2 {
        self.pixels.dimensions().into()
    }
}

fn name_of(format: ImageFormat) -> String {
    format!("a {} file", format!("{format:?}").to_uppercase())
}

/// Whether a file's name says that it is an image, of a kind that is read or not.
pub fn is_image_name(file: &str) -> bool {
    ImageFormat::from_path(file).is_ok()
}

#[derive(Debug)]
struct Known {
    stamp: (u64, Option<SystemTime>),
    image: Result<Arc<Image>, String>,
    used: bool,
}

#[derive(Debug, Default)]
pub struct Images {
    known: HashMap<PathBuf, Known>,
    /// How many files it has decoded.
    pub decoded: usize,
}

impl Images {
    pub fn load(&mut self, path: PathBuf) -> Result<Arc<Image>, String> {
        let about = fs::metadata(&path).map_err(|error| error.to_string())?;
        let stamp = (about.len(), about.modified().ok());
        if let Some(known) = self.known.get_mut(&path).filter(|known| known.stamp == stamp) {
            known.used = true;
            return known.image.clone();
        }
        let bytes = disk::read(&path, MAX_IMAGE_BYTES).map_err(|error| error.to_string())?;
        let image = Image::decode(&bytes).map(Arc::new);
        self.decoded += 1;
        self.known.insert(path, Known { stamp, image: image.clone(), used: true });
        image
    }

    /// Drops the images that were not loaded since the last call.
    pub fn forget_unused(&mut self) {
        self.known.retain(|_, known| std::mem::take(&mut known.used));
    }
}

/// The path in `root` that `written` means, whatever its slashes and its letter case; or else a message and a help.
pub fn find(root: &Path, written: &str) -> Result<String, (String, Option<String>)> {
    let parts: Vec<_> = written.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect();
    if written.starts_with(['/', '\\', '~']) || written.get(1..2) == Some(":") || parts.contains(&"..") {
        let help = "write a path from the project's folder, such as \"assets/ship.png\"; `tickloft import` copies a file there";
        return Err((format!("`{written}` may lead out of the project"), Some(help.into())));
    }
    let exact = parts.join("/");
    if parts.is_empty() {
        return Err(("the path is empty".into(), Some("write one such as \"assets/ship.png\"".into())));
    }
    if root.join(&exact).exists() {
        return Ok(exact);
    }
    let mut found = String::new();
    for (depth, part) in parts.iter().enumerate() {
        let entries = fs::read_dir(root.join(&found)).into_iter().flatten().flatten();
        let mut names: Vec<_> =
            entries.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect();
        names.sort();
        let alike: Vec<_> = names.iter().filter(|name| name.to_lowercase() == part.to_lowercase()).collect();
        match alike.as_slice() {
            _ if names.iter().any(|name| name == part) => found += part,
            [only] => found += only,
            _ => {
                let in_assets =
                    || root.join("assets").join(&exact).exists().then(|| format!("assets/{exact}"));
                let near = closest(part, names.iter().map(String::as_str)).map(|name| {
                    let rest: String = parts[depth + 1..].iter().map(|part| format!("/{part}")).collect();
                    format!("{found}{name}{rest}")
                });
                let help = match in_assets().or(near) {
                    _ if written.contains(char::is_control) => {
                        "write paths with `/`, not with backslashes".into()
                    }
                    Some(path) => format!("did you mean `{path}`?"),
                    None => "paths start at the project's folder".into(),
                };
                return Err((format!("there is no file `{}`", written.escape_debug()), Some(help)));
            }
        }
        found.push('/');
    }
    found.pop();
    Ok(found)
}
