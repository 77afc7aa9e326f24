//! Shows one image as a tile map, in as few tiles as a page can hold.

use std::path::Path;

use glam::{UVec2, Vec2};
use image::RgbaImage;
use tickloft_project::Problem;
use tickloft_project::document::{TileGrid, TileMap, TileMapSettings, TileRegion, TileSet, TileSettings};
use tickloft_shared::Color;
use tickloft_shared::game::TileShape;
use tickloft_shared::pack::{Cell, TileFit};

use super::{Omissions, Sharing, plain_name};
use crate::sheets::Picture;
use crate::staging::Import;
use crate::staging::naming::file_stem;

/// The longest side of a piece, in the image and as it is drawn. It leaves a page room for any padding.
const PIECE_SIDE: u32 = 4000;
/// A repeating image smaller than this, in pixels, is tiled into a larger one first, so that a screenful is few
/// sprites.
const LEAST_PERIOD: u32 = 128;

pub struct Backdrop<'a> {
    pub picture: &'a Picture,
    /// The colour that stands for transparency.
    pub key: Option<Color>,
    /// The corner and the size of the part that is shown, if not all.
    pub crop: Option<(UVec2, UVec2)>,
    pub scale: Vec2,
    pub repeat: [bool; 2],
}

/// A picture's pixels, with those of the `key` colour clear.
pub fn pixels_of(picture: &Picture, key: Option<Color>) -> RgbaImage {
    let mut pixels = picture.image.pixels.clone();
    if let Some(key) = key {
        pixels
            .pixels_mut()
            .filter(|pixel| pixel.0 == key.with_alpha(255).0)
            .for_each(|pixel| pixel.0 = [0; 4]);
    }
    pixels
}

impl Backdrop<'_> {
    /// Builds the tile map, placed at the origin.
    pub fn map(&self, import: &mut Import, file: &Path, omitted: &mut Omissions) -> Result<TileMap, Problem> {
        let whole = self.picture.image.size();
        let (corner, size) = self.crop.unwrap_or((UVec2::ZERO, whole));
        let corner = corner.min(whole - 1);
        let size = size.clamp(UVec2::ONE, whole - corner);
        let copies = [0, 1].map(|axis| if self.repeat[axis] { LEAST_PERIOD.div_ceil(size[axis]) } else { 1 });
        let (period, size) = (size, size * UVec2::from(copies));
        let mut name = plain_name(&file_stem(&self.picture.path, "image"), "image");
        let image = if size == whole && period == whole && self.key.is_none() {
            import.bring(self.picture)?
        } else {
            let source = pixels_of(self.picture, self.key);
            let pixel = |x, y| *source.get_pixel(corner.x + x % period.x, corner.y + y % period.y);
            name += "-backdrop";
            import.bring_pixels(&name, &RgbaImage::from_fn(size.x, size.y, pixel))?
        };

        let scale = self.scale.clamp(Vec2::splat(0.001), Vec2::splat(1000.0));
        let pieces = UVec2::from([0, 1].map(|axis| {
            let least =
                (size[axis] as f32 * scale[axis].max(1.0) / PIECE_SIDE as f32).ceil().min(128.0) as u32;
            (least..least * 4).find(|&count| size[axis].is_multiple_of(count)).unwrap_or(least)
        }));
        let piece = UVec2::new(size.x.div_ceil(pieces.x), size.y.div_ceil(pieces.y));
        if (0..2).any(|axis| self.repeat[axis] && piece[axis] * pieces[axis] != size[axis]) {
            omitted.add("these large images repeat with a thin gap; make their sides even", name.clone());
        }
        let fit = if scale == Vec2::ONE { TileFit::Natural } else { TileFit::Stretch };
        let mut set = TileSet { size: piece.as_vec2(), shape: TileShape::Empty, fit, ..TileSet::default() };
        let mut grid = TileGrid::new(pieces);
        for tile in 0..pieces.element_product() {
            let at = UVec2::new(tile % pieces.x, tile / pieces.x);
            grid.set(at.x, at.y, Cell::new(tile, 0));
            if piece * pieces != size {
                let region =
                    TileRegion { at: (at * piece).as_vec2(), size: set.size, ..TileRegion::default() };
                let image = Some(image.clone());
                set.tiles.push(TileSettings { tile, image, region: Some(region), ..TileSettings::default() });
            }
        }
        set.image = set.tiles.is_empty().then(|| image.clone());
        let key = format!("{image} {pieces} {fit:?}");
        let tile_set = Sharing::Copy.store(import, file, &key, &name, |_| set.clone(), omitted)?;
        let settings = TileMapSettings {
            tile_set: tile_set.as_str().into(),
            cell_size: (scale != Vec2::ONE).then(|| (set.size * scale).clamp(Vec2::ONE, Vec2::splat(4096.0))),
            repeat_x: self.repeat[0],
            repeat_y: self.repeat[1],
            ..TileMapSettings::default()
        };
        Ok(TileMap { settings, grid })
    }
}
