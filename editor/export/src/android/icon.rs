//! The front layer of the adaptive icon: the project's picture, or Tickloft's own mark.

use image::codecs::png::{self, CompressionType, PngEncoder};
use image::imageops::{self, FilterType};
use image::{Rgba, RgbaImage};

use crate::App;
use crate::error::{Result, failed};

/// A layer is 108 dp square, at four pixels a dp.
const LAYER: u32 = 432;
/// Launchers show the middle 72 dp, cut to their own shape.
const VISIBLE: u32 = 288;

pub fn foreground_png(app: &App) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let layer = app.icon.as_ref().map_or_else(default_mark, |picture| fitted(picture, app.icon_background));
    layer
        .write_with_encoder(PngEncoder::new_with_quality(
            &mut bytes,
            CompressionType::Default,
            png::FilterType::Adaptive,
        ))
        .map_err(|error| failed!("Cannot encode the icon: {error}."))?;
    Ok(bytes)
}

fn fitted(picture: &RgbaImage, [red, green, blue]: [u8; 3]) -> RgbaImage {
    let longest = picture.width().max(picture.height()).max(1);
    let scaled = |side: u32| ((u64::from(side) * u64::from(VISIBLE) / u64::from(longest)) as u32).max(1);
    // A small picture is pixel art, which should stay sharp.
    let filter = if longest <= VISIBLE / 4 { FilterType::Nearest } else { FilterType::Triangle };
    // Flattened first, or the hidden colour of transparent pixels would seep into the edges.
    let mut flat = RgbaImage::from_pixel(picture.width(), picture.height(), Rgba([red, green, blue, 255]));
    imageops::overlay(&mut flat, picture, 0, 0);
    let flat = imageops::resize(&flat, scaled(picture.width()), scaled(picture.height()), filter);
    let mut layer = RgbaImage::new(LAYER, LAYER);
    let margin = |side: u32| i64::from((LAYER - side) / 2);
    imageops::replace(&mut layer, &flat, margin(flat.width()), margin(flat.height()));
    layer
}

/// Tickloft's own icon: a tick under a roof.
fn default_mark() -> RgbaImage {
    const HALF_WIDTH: f32 = 15.0;
    const STROKES: [([u8; 3], [[f32; 2]; 3]); 2] = [
        ([255, 184, 64], [[132.0, 192.0], [216.0, 124.0], [300.0, 192.0]]),
        ([240, 244, 255], [[166.0, 264.0], [202.0, 300.0], [266.0, 232.0]]),
    ];
    RgbaImage::from_fn(LAYER, LAYER, |x, y| {
        let centre = [x as f32 + 0.5, y as f32 + 0.5];
        let covered = STROKES.iter().find_map(|&([red, green, blue], [start, corner, end])| {
            let distance = distance_to_line(centre, start, corner).min(distance_to_line(centre, corner, end));
            let cover = (HALF_WIDTH + 0.5 - distance).min(1.0);
            (cover > 0.0).then_some(Rgba([red, green, blue, (cover * 255.0) as u8]))
        });
        covered.unwrap_or(Rgba([0; 4]))
    })
}

fn distance_to_line(point: [f32; 2], start: [f32; 2], end: [f32; 2]) -> f32 {
    let (x, y) = (point[0] - start[0], point[1] - start[1]);
    let (dx, dy) = (end[0] - start[0], end[1] - start[1]);
    let along = ((x * dx + y * dy) / (dx * dx + dy * dy)).clamp(0.0, 1.0);
    let (x, y) = (x - along * dx, y - along * dy);
    (x * x + y * y).sqrt()
}
