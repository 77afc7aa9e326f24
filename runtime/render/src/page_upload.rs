//! Brings a page's texels to its textures a band at a time, so that it never lies whole in memory.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::UVec2;
use tickloft_shared::game::Quality;
use tickloft_shared::pack::{Band, Page, TexelFormat, Texels};
use wgpu::{TextureFormat, TextureUsages};

use crate::mipmaps::{Halver, Rect};
use crate::textures::texture_with_levels;
use crate::{FORMAT, RenderError};

/// A retouch is done at once, and holds about this many megabytes twice.
const MOST_RETOUCHED_BANDS: usize = 32;

/// A page on the GPU, or on its way there.
pub(crate) struct PageUpload {
    pub source: Arc<Page>,
    quality: Quality,
    /// The frames that its mipmaps are made for.
    rects: Vec<Rect>,
    /// Its colours, and then its surface if it has one.
    pub textures: Vec<wgpu::Texture>,
    /// How many bands are written, through both textures.
    written: usize,
    /// For the texture that is being written, one for each level that the pack does not hold.
    halvers: Vec<Halver>,
}

/// What differs between a page on the GPU and a later one.
pub(crate) struct Stale {
    /// Those that changed, and all that the frames lie in.
    bands: BTreeSet<usize>,
    /// Those whose mipmaps are made again.
    frames: Vec<Rect>,
}

impl PageUpload {
    pub fn new(
        device: &wgpu::Device,
        source: &Arc<Page>,
        quality: Quality,
        rects: Vec<Rect>,
    ) -> Result<Self, RenderError> {
        let has_etc2 = device.features().contains(wgpu::Features::TEXTURE_COMPRESSION_ETC2);
        let textures = source.version(quality).textures().map(|texels| {
            let format = match texels.format {
                TexelFormat::Etc2 if has_etc2 => TextureFormat::Etc2Rgba8Unorm,
                TexelFormat::EacRedGreen if has_etc2 => TextureFormat::EacRg11Unorm,
                _ => FORMAT,
            };
            let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
            texture_with_levels(device, texels.size, source.levels(quality), format, usage)
        });
        let textures = textures.collect::<Result<_, _>>()?;
        Ok(Self { source: source.clone(), quality, rects, textures, written: 0, halvers: Vec::new() })
    }

    /// Whether [`Self::new`] would come to the same textures.
    pub fn is_for(&self, source: &Page, quality: Quality, rects: &[Rect]) -> bool {
        let look = |page: &Page, quality| (page.filter, page.levels(quality));
        self.rects == rects
            && look(&self.source, self.quality) == look(source, quality)
            && self.source.version(self.quality) == source.version(quality)
    }

    /// The frames to write again for its textures to serve as those of `source`. `None` unless they are few.
    pub fn stale(&self, source: &Page, quality: Quality, rects: &[Rect]) -> Option<Stale> {
        let (then, now) = (self.source.version(self.quality), source.version(quality));
        let look = |page: &Page, quality| {
            let version = page.version(quality);
            (
                page.filter,
                page.levels(quality),
                page.has_surface(),
                version.color.size,
                version.is_compressed(),
            )
        };
        if self.bands_left() > 0
            || self.quality != quality
            || now.is_compressed()
            || look(&self.source, self.quality) != look(source, quality)
        {
            return None;
        }
        let differs = |nth| {
            then.textures().zip(now.textures()).any(|(a, b)| a.sections().nth(nth) != b.sections().nth(nth))
        };
        let all = Texels::rows_of_bands(now.color.size);
        let changed = Vec::from_iter((0..all.len()).filter(|&nth| differs(nth)));
        let bands_of = |&[_, top, _, height]: &Rect| {
            let rows = all[0].len();
            usize::from(top) / rows..(usize::from(top) + usize::from(height)).div_ceil(rows)
        };
        let is_stale = |rect: &&Rect| {
            bands_of(rect).any(|nth| changed.contains(&nth)) || self.rects.binary_search(rect).is_err()
        };
        let frames = Vec::from_iter(rects.iter().filter(is_stale).copied());
        let bands: BTreeSet<_> = frames.iter().flat_map(bands_of).chain(changed.iter().copied()).collect();
        (bands.len() <= MOST_RETOUCHED_BANDS.min(all.len() / 2)).then_some(Stale { bands, frames })
    }

    /// Makes it the upload of `source`, by writing what [`Self::stale`] found.
    pub fn retouch(
        &mut self,
        queue: &wgpu::Queue,
        source: &Arc<Page>,
        rects: &[Rect],
        stale: &Stale,
    ) -> Result<(), RenderError> {
        (self.source, self.rects) = (source.clone(), rects.to_vec());
        for (texels, texture) in source.version(self.quality).textures().zip(&self.textures) {
            let mut frames = vec![Vec::new(); stale.frames.len()];
            for &nth in &stale.bands {
                let band = texels.band(nth).map_err(RenderError::Pack)?;
                write_band(queue, texture, &band);
                for (rect, pixels) in stale.frames.iter().zip(&mut frames) {
                    let [left, top, width, height] = rect.map(usize::from);
                    let rows = (band.top as usize..).zip(band.bytes.chunks(4 * band.size.x as usize));
                    for (_, row) in rows.filter(|(y, _)| (top..top + height).contains(y)) {
                        pixels.extend_from_slice(&row[4 * left..][..4 * width]);
                    }
                }
            }
            for (&[left, top, width, height], mut pixels) in stale.frames.iter().zip(frames) {
                let size = UVec2::new(width.into(), height.into());
                for level in
                    (1..texture.mip_level_count()).take_while(|&level| (size >> level).min_element() > 0)
                {
                    let band = Halver::new(size, level).halve(&pixels, &[[0, 0, width, height]]);
                    write_at(queue, texture, &band, UVec2::new(left.into(), top.into()) >> level);
                    pixels = band.bytes;
                }
            }
        }
        Ok(())
    }

    pub fn bands_left(&self) -> usize {
        self.source.version(self.quality).textures().map(|texels| texels.band_count()).sum::<usize>()
            - self.written
    }

    /// Writes the next band, with the rows of mipmaps that it completes. Gives the bytes that the queue now holds more.
    pub fn advance(&mut self, queue: &wgpu::Queue) -> Result<usize, RenderError> {
        let version = self.source.version(self.quality);
        let (texels, texture, nth) =
            match (&version.surface, self.written.checked_sub(version.color.band_count())) {
                (Some(surface), Some(nth)) => (surface, &self.textures[1], nth),
                _ => (&version.color, &self.textures[0], self.written),
            };
        let mut band = texels.band(nth).map_err(RenderError::Pack)?;
        if texture.format() == FORMAT {
            band = band.decoded(texels.format);
        }
        if nth == 0 && !version.is_compressed() {
            self.halvers =
                (1..texture.mip_level_count()).map(|level| Halver::new(texels.size, level)).collect();
        }
        let mut staged = write_band(queue, texture, &band);
        for halver in &mut self.halvers {
            band = halver.halve(&band.bytes, &self.rects);
            staged += write_band(queue, texture, &band);
        }
        self.written += 1;
        if self.bands_left() == 0 {
            self.halvers = Vec::new();
        }
        Ok(staged)
    }
}

/// Gives the band's bytes.
pub(crate) fn write_band(queue: &wgpu::Queue, texture: &wgpu::Texture, band: &Band) -> usize {
    write_at(queue, texture, band, UVec2::new(0, band.top))
}

fn write_at(queue: &wgpu::Queue, texture: &wgpu::Texture, band: &Band, corner: UVec2) -> usize {
    let Band { level: mip_level, size: UVec2 { x: width, y: height }, ref bytes, .. } = *band;
    if height > 0 {
        let rows = height / texture.format().block_dimensions().1;
        let layout = wgpu::TexelCopyBufferLayout {
            bytes_per_row: Some(bytes.len() as u32 / rows),
            ..Default::default()
        };
        let origin = wgpu::Origin3d { x: corner.x, y: corner.y, z: 0 };
        let to = wgpu::TexelCopyTextureInfo { mip_level, origin, ..texture.as_image_copy() };
        queue.write_texture(to, bytes, layout, wgpu::Extent3d { width, height, depth_or_array_layers: 1 });
    }
    bytes.len()
}
