//! Finds the normal map and the glow map that lie beside an image.

use std::fs;
use std::sync::Arc;

use glam::UVec2;

use super::Builder;
use crate::art::images::{ImageFile, Pixels, StoredImage};
use crate::findings::Place;
use crate::formats::Image;

const KINDS: [&str; 2] = ["normal", "glow"];

/// Each has the size of the image that it belongs to.
#[derive(Clone, Debug, Default)]
pub struct SurfaceMaps {
    normal: Option<Arc<StoredImage>>,
    glow: Option<Arc<StoredImage>>,
}

/// [`SurfaceMaps`], decoded.
pub struct SurfacePixels {
    normal: Option<Arc<Image>>,
    glow: Option<Arc<Image>>,
}

impl SurfaceMaps {
    pub fn is_empty(&self) -> bool {
        self.normal.is_none() && self.glow.is_none()
    }

    pub fn ids(&self) -> [Option<(u128, usize)>; 2] {
        [&self.normal, &self.glow].map(|map| map.as_ref().map(|image| image.id()))
    }

    pub fn decode(&self, pixels: &mut Pixels) -> Result<SurfacePixels, String> {
        let [normal, glow] = [&self.normal, &self.glow].map(|map| map.as_ref().map(|it| pixels.of(it)));
        Ok(SurfacePixels { normal: normal.transpose()?, glow: glow.transpose()? })
    }
}

impl SurfacePixels {
    /// One pixel, as a page's surface holds it.
    pub fn texel(&self, at: UVec2) -> [u8; 4] {
        let [normal, glow] = [&self.normal, &self.glow]
            .map(|map| map.as_ref().map_or([0; 4], |image| image.pixels.get_pixel(at.x, at.y).0));
        let faded = |channel: u8, alpha: u8| ((u32::from(channel) * u32::from(alpha) + 127) / 255) as u8;
        let shine = faded(glow[0].max(glow[1]).max(glow[2]), glow[3]);
        [faded(normal[0], normal[3]), faded(normal[1], normal[3]), shine, normal[3]]
    }
}

impl Builder<'_, '_> {
    /// Notes the maps of each image of the file at `path`.
    pub(super) fn find_maps(&mut self, path: &str, artwork: &ImageFile, place: &Place) {
        if self.maps.contains_key(&Arc::as_ptr(&artwork.images[0])) {
            return;
        }
        let [normal, glow] = KINDS.map(|kind| self.map_beside(path, kind, artwork, place));
        for (at, image) in artwork.images.iter().enumerate() {
            // One picture serves every frame of an animation.
            let [normal, glow] =
                [&normal, &glow].map(|map| map.as_ref().map(|map| map.images[at % map.images.len()].clone()));
            self.maps.insert(Arc::as_ptr(image), SurfaceMaps { normal, glow });
        }
    }

    /// Each folder is listed once, since most images have no map and asking for each is slow.
    fn has_map(&mut self, path: &str) -> bool {
        let ((folder, name), root) = (path.rsplit_once('/').unwrap_or(("", path)), self.project.root());
        let names = self.map_names.entry(folder.to_owned()).or_insert_with(|| {
            let entries = fs::read_dir(root.join(folder)).into_iter().flatten().flatten();
            let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
            names.filter(|name| KINDS.iter().any(|kind| name.contains(kind))).collect()
        });
        names.contains(name) && root.join(path).is_file()
    }

    fn map_beside(
        &mut self,
        path: &str,
        kind: &str,
        artwork: &ImageFile,
        place: &Place,
    ) -> Option<Arc<ImageFile>> {
        let (start, ending) = path.rsplit_once('.')?;
        let names = [ending, "png"].map(|ending| format!("{start}_{kind}.{ending}"));
        let names = &names[..if ending == "png" { 1 } else { 2 }];
        let name = names.iter().find(|name| self.has_map(name))?;
        let map = self.decode(name, place)?;
        let (own, wanted) = (map.images[0].size(), artwork.images[0].size());
        let misfit = if own != wanted {
            format!("it is {} by {} px, and that is {} by {}", own.x, own.y, wanted.x, wanted.y)
        } else if ![1, artwork.images.len()].contains(&map.images.len()) {
            format!("it has {} frames, and that has {}", map.images.len(), artwork.images.len())
        } else {
            return Some(map);
        };
        // Only a warning, since it may be a picture of its own that happens to have such a name.
        let message = format!("`{name}` is not used as the {kind} map of `{path}`: {misfit}");
        self.found.warning(
            place,
            message,
            format!("make the two alike, or rename it if it is no {kind} map"),
        );
        None
    }
}
