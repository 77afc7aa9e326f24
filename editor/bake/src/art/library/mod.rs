//! Every frame, clip and tile that a project's atlases and tile sets define, with the problems in them.

mod atlases;
mod sources;
mod surfaces;
mod svg_scale;
mod tile_sets;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use glam::{BVec2, UVec2, Vec2};
use sources::SourceClip;
pub use sources::natural_order;
pub use surfaces::SurfaceMaps;
pub use svg_scale::SvgScale;
use tickloft_project::Project;
use tickloft_project::document::{Atlas, Borders, Clip, Grid, Region, TileSet};
use tickloft_project::ron::Format;
use tickloft_shared::ids::RefKind;
use tickloft_shared::pack::MAX_PAGE_SIDE;
use tickloft_shared::schema::Value;

use super::Packing;
use super::images::{ImageFile, Images, StoredImage};
use crate::cache::Cache;
use crate::findings::{Findings, Place};
use crate::formats::StoredAs;

/// The longest side of a frame.
pub const MAX_FRAME_SIDE: u32 = MAX_PAGE_SIDE;
/// The most pixels in all of a project's images, and again in all of its frames.
pub const MAX_PIXELS: u64 = 1 << 32;

/// Where a frame's pixels come from.
#[derive(Clone, Debug)]
pub struct Picture {
    /// An index into [`Library::groups`].
    pub group: usize,
    /// The file that defines it.
    pub file: Arc<str>,
    /// The image's path from the project's folder.
    pub source: Arc<str>,
    /// Empty when it could not be read.
    pub image: Arc<StoredImage>,
    pub maps: SurfaceMaps,
    /// The region of the image, as it lies there.
    pub at: UVec2,
    pub size: UVec2,
    /// It lies turned a quarter clockwise.
    pub rotated: bool,
    /// It is mirrored once it is upright.
    pub flip: BVec2,
    pub stored: StoredAs,
    /// Of use only if its image is an SVG.
    pub svg_scale: SvgScale,
    /// The whole upright picture, and the region's place in it.
    pub whole: Vec2,
    pub offset: Vec2,
    /// The pivot, as a fraction of `whole`.
    pub pivot: Vec2,
    pub borders: Option<Borders>,
    pub trim: bool,
}

/// Frames that share pages.
#[derive(Debug)]
pub struct Group {
    pub name: String,
    pub file: String,
    pub packing: Packing,
}

#[derive(Debug, Default)]
pub struct Library<'a> {
    pub groups: Vec<Group>,
    pub frames: BTreeMap<String, Picture>,
    /// Each with the file that defines it.
    pub clips: BTreeMap<String, (String, Clip)>,
    /// The frame of each tile, for the sets whose image could be read. A gap in the numbers has an empty name.
    pub tiles: BTreeMap<&'a str, Vec<String>>,
    /// How many tiles are in a row of each set's image.
    pub tile_columns: BTreeMap<&'a str, u32>,
    /// Some frames or clips may be missing for a reason that was reported.
    pub incomplete: bool,
}

struct Builder<'a, 'b> {
    pub library: Library<'a>,
    pub project: &'a Project,
    images: &'b mut Images,
    pub found: &'b mut Findings,
    /// The clips that the source files of the current atlas describe.
    pub source_clips: Vec<SourceClip>,
    /// The hashes of the images loaded so far. `pixels` is their total size.
    loaded: HashSet<u128>,
    pixels: u64,
    /// By the address of the image that they belong to, which `images` keeps alive.
    maps: HashMap<*const StoredImage, SurfaceMaps>,
    /// By folder, the names in it that could be those of maps.
    map_names: HashMap<String, HashSet<String>>,
}

impl<'a> Library<'a> {
    /// For a caller that wants only its names and sizes.
    pub fn of(project: &'a Project) -> Self {
        let cache = Cache::default();
        cache.begin(project.root());
        Self::new(project, &mut Images::new(&cache), &mut Findings::default())
    }

    /// Going over the atlases finds the files that are new. Those are decoded on all cores, and it goes over them again.
    pub(crate) fn new(project: &'a Project, images: &mut Images, found: &mut Findings) -> Self {
        loop {
            let mut own = Findings::default();
            let library = Self::gather(project, images, &mut own);
            if !images.decode_waiting() {
                found.append(own);
                return library;
            }
        }
    }

    fn gather(project: &'a Project, images: &mut Images, found: &mut Findings) -> Self {
        let doc = &project.doc;
        let mut builder = Builder {
            library: Library::default(),
            project,
            images,
            found,
            source_clips: Vec::new(),
            loaded: HashSet::new(),
            pixels: 0,
            maps: HashMap::new(),
            map_names: HashMap::new(),
        };
        for (name, atlas) in &doc.atlases {
            builder.library.incomplete |= atlas.is_broken();
            builder.atlas(name, atlas, &Place::file(Atlas::path(name), atlas.is_broken()));
        }
        for (name, set) in &doc.tile_sets {
            builder.library.incomplete |= set.is_broken();
            builder.tile_set(
                name,
                set,
                &Place::file(TileSet::path(name), set.is_broken()),
                doc.atlases.len(),
            );
        }
        for (name, atlas) in &doc.atlases {
            builder.frame_settings(atlas, &Place::file(Atlas::path(name), atlas.is_broken()));
        }
        if let Some(icon) = &doc.project.app.icon {
            let place = Place::project(doc.project.is_broken()).field("app").field("icon");
            builder.path(icon, &place).and_then(|path| builder.load(&path, &place));
        }
        builder.library
    }
}

impl Picture {
    fn blank(group: usize, place: &Place, pivot: Vec2, trim: bool, svg_scale: SvgScale) -> Self {
        Self {
            group,
            file: place.path().into(),
            source: Arc::default(),
            image: Arc::default(),
            maps: SurfaceMaps::default(),
            at: UVec2::ZERO,
            size: UVec2::ZERO,
            rotated: false,
            flip: BVec2::FALSE,
            stored: StoredAs::default(),
            svg_scale,
            whole: Vec2::ZERO,
            offset: Vec2::ZERO,
            pivot,
            borders: None,
            trim,
        }
    }
}

impl<'a> Builder<'a, '_> {
    fn svg_scale(&self, chosen: Option<f32>) -> SvgScale {
        match (chosen, self.project.doc.project.setting("view")) {
            (Some(scale), _) => SvgScale::Chosen(scale),
            (None, Some(Value::Vec2(view))) => SvgScale::ForView(view),
            (None, _) => SvgScale::Chosen(1.0),
        }
    }

    fn path(&mut self, written: &str, place: &Place) -> Option<String> {
        match self.project.find_data(written) {
            Ok(path) => {
                let spelt = written.replace('\\', "/");
                if !spelt.contains(&path) && spelt.to_lowercase().contains(&path.to_lowercase()) {
                    self.found.warning(
                        place,
                        format!("`{written}` differs from the file's name in letter case"),
                        format!("write `{path}`"),
                    );
                }
                Some(path)
            }
            Err(_) if place.is_stand_in(written) => None,
            Err((message, help)) => {
                self.found.error(place, message, help);
                None
            }
        }
    }

    fn load(&mut self, path: &str, place: &Place) -> Option<Arc<ImageFile>> {
        let artwork = self.decode(path, place)?;
        self.find_maps(path, &artwork, place);
        Some(artwork)
    }

    fn decode(&mut self, path: &str, place: &Place) -> Option<Arc<ImageFile>> {
        if self.pixels > MAX_PIXELS {
            return None;
        }
        let image = self.images.load(self.project, path);
        let image = image
            .map_err(|why| self.found.error(place, format!("cannot read `{path}`: {why}"), None))
            .ok()?;
        if self.loaded.insert(image.images[0].file_hash()) {
            self.pixels += u64::from(image.images[0].size().element_product()) * image.images.len() as u64;
        }
        if self.pixels > MAX_PIXELS {
            let message = format!("with `{path}`, the images have more than {} megapixels", MAX_PIXELS >> 20);
            self.found.error(place, message, "shrink or remove some".to_owned());
        }
        Some(image)
    }

    fn image(&mut self, written: &str, place: &Place) -> Option<Arc<StoredImage>> {
        self.path(written, place).and_then(|path| Some(self.load(&path, place)?.images[0].clone()))
    }

    fn add(&mut self, name: String, picture: Picture, place: &Place) {
        if picture.size.max_element() > MAX_FRAME_SIDE {
            let message = format!("the frame `{name}` is {} by {} px", picture.size.x, picture.size.y);
            self.found.error(
                place,
                message,
                format!("a frame has at most {MAX_FRAME_SIDE} px on a side; cut or shrink it"),
            );
        }
        if place.is_stand_in(&name) {
            return;
        }
        if name.is_empty() || name.starts_with("builtin/") {
            self.found.error(
                place,
                format!("a frame cannot be named `{name}`"),
                "give it another name".to_owned(),
            );
        } else if let Some(first) = self.library.frames.get(&name) {
            let help = format!(
                "the first is in {}; frames are named across the whole project, so rename one",
                first.file
            );
            self.found.error(place, format!("there is already a frame `{name}`"), help);
        } else {
            let maps = self.maps.get(&Arc::as_ptr(&picture.image)).cloned().unwrap_or_default();
            self.library.frames.insert(name, Picture { maps, ..picture });
        }
    }

    /// Adds each cell as a frame, and returns their names.
    fn grid(
        &mut self,
        image: Option<&Arc<StoredImage>>,
        grid: Grid,
        name: impl Fn(u32) -> String,
        like: &Picture,
        place: &Place,
    ) -> Option<Vec<String>> {
        let size = grid.size.as_uvec2();
        let has_room = self.library.frames.len() <= RefKind::Frame.limit();
        let Some(image) = image.filter(|_| size.min_element() > 0 && has_room) else {
            self.library.incomplete = true;
            return None;
        };
        let step = size.saturating_add(UVec2::splat(grid.spacing));
        let cells = grid.cells_in(image.size());
        let count = u64::from(cells.x) * u64::from(cells.y);
        if size.as_vec2() != grid.size || !(1..=RefKind::Frame.limit() as u64).contains(&count) {
            let UVec2 { x, y } = image.size();
            let message = format!(
                "cells of {} by {} px cut this image of {x} by {y} px into {count}",
                grid.size.x, grid.size.y
            );
            self.found.error(
                place,
                message,
                format!("set a `size` in whole pixels that gives 1 to {} cells", RefKind::Frame.limit()),
            );
            self.library.incomplete = true;
            return None;
        }
        if self.library.frames.contains_key(&name(0)) {
            // One report, rather than one for each cell.
            self.add(name(0), like.clone(), place);
            self.library.incomplete = true;
            return None;
        }
        let names: Vec<_> = (0..count as u32).map(name).collect();
        for (cell, name) in (0..).zip(&names) {
            let at = UVec2::new(cell % cells.x, cell / cells.x) * step + grid.margin;
            self.add(
                name.clone(),
                Picture { image: image.clone(), at, size, whole: grid.size, ..like.clone() },
                place,
            );
        }
        Some(names)
    }

    fn region(&mut self, image: Option<&Arc<StoredImage>>, region: &Region, like: &Picture, place: &Place) {
        let (at, size) = (region.at.as_uvec2(), region.size.as_uvec2());
        if region.at.fract() != Vec2::ZERO || region.size.fract() != Vec2::ZERO {
            self.found.error(place, "a region's `at` and `size` are whole pixels".into(), None);
        }
        if let Some(UVec2 { x, y }) =
            image.map(|image| image.size()).filter(|&all| at.saturating_add(size).cmpgt(all).any())
        {
            let message =
                format!("the region `{}` reaches outside its image, which is {x} by {y} px", region.name);
            self.found.error(
                place,
                message,
                "if the image changed, export or slice its sheet again".to_owned(),
            );
        }
        let upright = if region.rotated { Vec2::new(region.size.y, region.size.x) } else { region.size };
        let picture = Picture {
            image: image.cloned().unwrap_or_default(),
            at,
            size,
            rotated: region.rotated,
            flip: BVec2::new(region.flip_x, region.flip_y),
            whole: region.whole.unwrap_or(upright),
            offset: region.offset,
            pivot: region.pivot.unwrap_or(like.pivot),
            ..like.clone()
        };
        self.add(region.name.clone(), picture, place);
    }

    fn clip(&mut self, clip: &Clip, place: &Place) {
        if place.is_stand_in(&clip.name) {
            return;
        }
        let frames = clip.frames.len();
        if frames == 0 {
            self.found.error(&place.field("frames"), format!("the clip `{}` has no frames", clip.name), None);
        }
        if ![0, frames].contains(&clip.durations.len()) {
            let message = format!("{} durations are given for {frames} frames", clip.durations.len());
            self.found.error(
                &place.field("durations"),
                message,
                "give one for each frame, or `seconds` for all".to_owned(),
            );
        }
        for (at, signal) in clip.signals.iter().enumerate() {
            let place = place.field("signals").index(at).field("at");
            if signal.at as usize >= frames {
                self.found.error(
                    &place,
                    format!("the clip has no frame {}", signal.at),
                    format!("it has {frames}, counted from 0"),
                );
            } else if clip.signals[..at].iter().any(|earlier| earlier.at == signal.at) {
                self.found.error(&place, "a frame sends only one signal".into(), None);
            }
        }
        if let Some((first, _)) =
            self.library.clips.insert(clip.name.clone(), (place.path().to_owned(), clip.clone()))
        {
            let message = format!("there is already a clip `{}`", clip.name);
            self.found.error(&place.field("name"), message, format!("the first is in {first}; rename one"));
        }
    }
}
