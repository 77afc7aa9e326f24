//! Draws each frame's visible cels over one another.

use std::borrow::Cow;
use std::collections::BTreeSet;

use glam::{IVec2, UVec2};
use image::RgbaImage;

use super::{Cel, Frame, Rgba, Sprite, blend, damaged, inflate};

/// The most pixels that are unpacked and drawn for one file, over all of its layers and frames.
const MAX_WORK: u64 = 1 << 32;

/// What is drawn in one go.
enum Part<'a> {
    Cel(&'a Cel<'a>),
    Group(usize),
}

impl Sprite<'_> {
    pub(super) fn flatten(&self) -> Result<Vec<RgbaImage>, String> {
        let canvas = u64::from(self.size.element_product());
        let work = |cel: &Cel| {
            let groups = if self.composes_groups { self.layers[cel.layer].depth } else { 0 };
            let passes = u64::from(groups) + u64::from(cel.content.tiles.is_some());
            u64::from(cel.content.size.element_product()) + passes * canvas
        };
        if self.frames.iter().flat_map(|frame| &frame.cels).map(work).sum::<u64>() > MAX_WORK {
            return Err(format!("it is too large: its cels have over {} megapixels", MAX_WORK >> 20));
        }
        self.frames.iter().map(|frame| self.group(frame, None)).collect()
    }

    /// Flattens the layers of one group, or of the whole frame if `group` is `None`.
    fn group(&self, frame: &Frame, group: Option<usize>) -> Result<RgbaImage, String> {
        let (mut parts, mut inner) = (Vec::new(), BTreeSet::new());
        for cel in &frame.cels {
            let mut upwards = std::iter::successors(Some(cel.layer), |&layer| self.layers[layer].group);
            let member = upwards.find(|&layer| !self.composes_groups || self.layers[layer].group == group);
            match member {
                // On a tie, the cel that was moved further up is in front.
                Some(layer) if layer == cel.layer => {
                    parts.push(((layer as i64 + i64::from(cel.z), cel.z), Part::Cel(cel)))
                }
                Some(layer) if inner.insert(layer) => parts.push(((layer as i64, 0), Part::Group(layer))),
                _ => {}
            }
        }
        parts.sort_by_key(|(order, _)| *order);
        let mut canvas = RgbaImage::new(self.size.x, self.size.y);
        for (_, part) in parts {
            match part {
                Part::Cel(cel) => self.draw(&mut canvas, frame, cel)?,
                Part::Group(at) => {
                    let (layer, members) = (&self.layers[at], self.group(frame, Some(at))?);
                    for (under, over) in canvas.pixels_mut().zip(members.pixels()) {
                        under.0 = blend::blend(layer.mode, under.0, over.0, layer.opacity);
                    }
                }
            }
        }
        Ok(canvas)
    }

    fn draw(&self, canvas: &mut RgbaImage, frame: &Frame, cel: &Cel) -> Result<(), String> {
        let (layer, content) = (&self.layers[cel.layer], cel.content);
        let unit = content.tiles.map_or(self.pixel_bytes, |tiles| tiles.bytes);
        let length = u64::from(content.size.element_product()) * unit as u64;
        let data = match content.is_compressed {
            true => Cow::Owned(inflate(content.data, length)?),
            false if content.data.len() as u64 >= length => Cow::Borrowed(content.data),
            false => return Err(damaged("some of its pixels are missing")),
        };
        let stored = |at: UVec2| &data[(at.y * content.size.x + at.x) as usize * unit..][..unit];
        let color = |pixel: &[u8]| match *pixel {
            [r, g, b, a] => [r, g, b, a],
            [grey, a] => [grey, grey, grey, a],
            [index] if index != self.clear_index || layer.is_background => frame.palette[usize::from(index)],
            _ => [0; 4],
        };
        let opacity = blend::times(layer.opacity.into(), cel.opacity.into()) as u8;
        let mut paint = |size: UVec2, pixel: &dyn Fn(UVec2) -> Rgba| {
            let corner = cel.at;
            let (from, to) =
                (corner.max(IVec2::ZERO), corner.saturating_add_unsigned(size).min(self.size.as_ivec2()));
            for y in from.y..to.y {
                for x in from.x..to.x {
                    let over = pixel(UVec2::new((x - corner.x) as u32, (y - corner.y) as u32));
                    let under = &mut canvas[(x as u32, y as u32)].0;
                    *under = blend::blend(layer.mode, *under, over, opacity);
                }
            }
        };
        let Some(format) = content.tiles else {
            paint(content.size, &|at| color(stored(at)));
            return Ok(());
        };
        let set = self.tile_sets.iter().find(|set| Some(set.id) == layer.tile_set).ok_or_else(|| {
            format!("the tiles of the layer `{}` are not in the file; save it with its tile set", layer.name)
        })?;
        paint(content.size * set.size, &|at| {
            let cell = stored(at / set.size).iter().rev().fold(0, |cell, &byte| cell << 8 | u32::from(byte));
            let flip = |mask, at, side| if cell & mask != 0 { side - 1 - at } else { at };
            let within = at % set.size;
            let (x, y): (u32, u32) =
                (flip(format.flip_x, within.x, set.size.x), flip(format.flip_y, within.y, set.size.y));
            let (x, y) = if cell & format.flip_diagonal != 0 { (y, x) } else { (x, y) };
            let tile = u64::from((cell & format.id).unbounded_shr(format.id.trailing_zeros()));
            let place = (tile * u64::from(set.size.y) + u64::from(y)) * u64::from(set.size.x) + u64::from(x);
            let pixel = set.pixels.chunks_exact(self.pixel_bytes).nth(place as usize);
            pixel.filter(|_| x < set.size.x && y < set.size.y).map_or([0; 4], color)
        });
        Ok(())
    }
}
