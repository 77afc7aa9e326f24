//! A page of an atlas: what it takes on the GPU, and its texels in bands that are read one at a time.

use std::ops::Range;

use glam::UVec2;
use serde::{Deserialize, Serialize};
use tickloft_etc2::{BLOCK_SIDE, Format};

use super::{Filter, MAX_PAGE_SIDE, PackError, Section, SectionKind};
use crate::choice;
use crate::game::Quality;

/// The most texels in a band, so that loading a page takes a few megabytes beyond its texture.
const BAND_TEXELS: u32 = 1 << 18;
/// The most levels of a compressed page. Each further one would double the grid that its frames are aligned to.
pub const MAX_COMPRESSED_LEVELS: u32 = 4;

choice! {
    /// How pages lie in GPU memory.
    #[derive(Copy, Eq, Hash)]
    pub enum Compression {
        /// Exactly as they were drawn, at four bytes a pixel.
        Lossless,
        /// At one byte a pixel, with a loss that suits painted art and not pixel art.
        Etc2,
    }

    /// When frames have half as many pixels along each side, for a quarter of the memory.
    #[derive(Copy, Eq, Hash)]
    pub enum HalfSize {
        /// Only the full size is shipped.
        Never,
        /// Both sizes are shipped, and a scene that loads on the low quality tier takes the half.
        OnLow,
        /// Only the half size is shipped.
        Always,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum TexelFormat {
    /// Four bytes, premultiplied.
    Rgba,
    /// ETC2 with EAC alpha. Alpha is straight, since an error in a premultiplied colour would shine where it is clear.
    Etc2,
    /// EAC's red and green.
    EacRedGreen,
}

impl TexelFormat {
    /// How its blocks are coded, if it has any.
    pub fn codec(self) -> Option<Format> {
        match self {
            Self::Rgba => None,
            Self::Etc2 => Some(Format::Rgba),
            Self::EacRedGreen => Some(Format::RedGreen),
        }
    }

    pub fn bytes(self, size: UVec2) -> usize {
        size.x as usize * size.y as usize * if self == Self::Rgba { 4 } else { 1 }
    }
}

/// The rows in each band of a level but the last: whole rows of blocks.
fn band_rows(width: u32) -> u32 {
    (BAND_TEXELS / width.max(1)) / BLOCK_SIDE as u32 * BLOCK_SIDE as u32
}

/// One texture's stored levels, each half of the last, in bands from the top that are each packed with LZ4.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Texels {
    pub format: TexelFormat,
    pub size: UVec2,
    levels: Vec<Vec<Section>>,
}

/// Some rows of one level.
pub struct Band {
    pub level: u32,
    pub top: u32,
    pub size: UVec2,
    pub bytes: Vec<u8>,
}

impl Texels {
    pub fn new(format: TexelFormat, size: UVec2, levels: &[impl AsRef<[u8]>]) -> Self {
        let bands = |(level, bytes): (u32, &[u8])| {
            let width = size.x >> level;
            let bands = bytes.chunks(format.bytes(UVec2::new(width, band_rows(width))).max(1));
            bands.map(Self::pack_band).collect()
        };
        Self { format, size, levels: (0..).zip(levels.iter().map(AsRef::as_ref)).map(bands).collect() }
    }

    /// The rows of each band, for a caller that draws the bands one by one.
    pub fn rows_of_bands(size: UVec2) -> Vec<Range<u32>> {
        let rows = band_rows(size.x);
        (0..size.y).step_by(rows as usize).map(|top| top..size.y.min(top + rows)).collect()
    }

    pub fn pack_band(bytes: &[u8]) -> Section {
        Section::new(SectionKind::Page, lz4_flex::compress(bytes))
    }

    /// One level of [`TexelFormat::Rgba`], from what [`Self::pack_band`] made of each of [`Self::rows_of_bands`].
    pub fn of_bands(size: UVec2, bands: Vec<Section>) -> Self {
        Self { format: TexelFormat::Rgba, size, levels: vec![bands] }
    }

    /// The packed bands, through all levels.
    pub fn sections(&self) -> impl Iterator<Item = &Section> {
        self.levels.iter().flatten()
    }

    pub fn band_count(&self) -> usize {
        self.levels.iter().map(Vec::len).sum()
    }

    /// Each band's section, level, top row and size.
    fn places(&self) -> impl Iterator<Item = (&Section, u32, u32, UVec2)> {
        (0_u32..).zip(&self.levels).flat_map(|(level, bands)| {
            let size = self.size >> level;
            let rows = band_rows(size.x);
            (0_u32..).zip(bands).map(move |(nth, band)| {
                (band, level, nth * rows, size.with_y(rows.min(size.y.saturating_sub(nth * rows))))
            })
        })
    }

    /// Reads, verifies and unpacks a band. They are counted through all levels, up to [`Self::band_count`].
    pub fn band(&self, nth: usize) -> Result<Band, PackError> {
        let misfit = || PackError::Damaged("a page's pixels do not fit its size".into());
        let (section, level, top, size) = self.places().nth(nth).ok_or_else(misfit)?;
        let len = self.format.bytes(size);
        let bytes = lz4_flex::decompress(&section.read()?, len).ok().filter(|bytes| bytes.len() == len);
        Ok(Band { level, top, size, bytes: bytes.ok_or_else(misfit)? })
    }

    /// Calls `each` with these rows of the first level, at four bytes a texel. It reads only the bands that they are in.
    fn each_row(&self, rows: Range<u32>, mut each: impl FnMut(u32, &[[u8; 4]])) -> Result<(), PackError> {
        let in_band = band_rows(self.size.x);
        for nth in rows.start / in_band..rows.end.div_ceil(in_band) {
            let band = self.band(nth as usize)?.decoded(self.format);
            let own = (band.top..).zip(band.bytes.as_chunks::<4>().0.chunks(self.size.x as usize));
            own.filter(|(y, _)| rows.contains(y)).for_each(|(y, row)| each(y, row));
        }
        Ok(())
    }

    fn check(&self, size: UVec2, levels: usize) -> Result<(), &'static str> {
        let is_whole = |(level, bands): (u32, &Vec<Section>)| {
            let size = size >> level;
            let is_in_blocks = self.format.codec().is_none() || size % BLOCK_SIDE as u32 == UVec2::ZERO;
            size.min_element() > 0
                && is_in_blocks
                && bands.len() == size.y.div_ceil(band_rows(size.x)) as usize
        };
        if self.size != size || self.levels.len() != levels || !(0..).zip(&self.levels).all(is_whole) {
            return Err("a page's levels do not fit its size");
        }
        // No byte of LZ4 stands for more than 255, so a few bytes cannot ask for a texture of 64 MB.
        let is_plausible = self.places().all(|(band, .., size)| self.format.bytes(size) / 255 <= band.len());
        if is_plausible { Ok(()) } else { Err("a page has too few pixels for its size") }
    }
}

impl Band {
    /// With four bytes a texel, where it had `format`.
    pub fn decoded(self, format: TexelFormat) -> Self {
        match format.codec() {
            Some(codec) => {
                Self { bytes: tickloft_etc2::decode(codec, &self.bytes, self.size.x as usize), ..self }
            }
            None => self,
        }
    }
}

/// A page at one size.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PageVersion {
    /// Each frame is halved by itself, as [`Self::rect`] says.
    pub is_half: bool,
    pub color: Texels,
    /// How it takes light, laid out as `color` is. Red and green are the normal's right and up in the upright picture,
    /// about 128 and premultiplied by alpha, so that zeros are flat. Blue is the glow.
    pub surface: Option<Texels>,
}

impl PageVersion {
    pub fn textures(&self) -> impl Iterator<Item = &Texels> {
        [&self.color].into_iter().chain(&self.surface)
    }

    /// A compressed page stores all of its levels. The renderer makes those of any other.
    pub fn is_compressed(&self) -> bool {
        self.color.format != TexelFormat::Rgba
    }

    /// Where a frame's `rect` lies on it. The frames of a page that is halved are at even places.
    pub fn rect(&self, rect @ [x, y, width, height]: [u16; 4]) -> [u16; 4] {
        if self.is_half { [x / 2, y / 2, width.div_ceil(2), height.div_ceil(2)] } else { rect }
    }
}

/// Frames that are drawn from one texture. Its texels stay in the pack until a scene that uses it loads.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Page {
    /// At full size, in which its frames are placed.
    pub width: u32,
    pub height: u32,
    pub filter: Filter,
    pub mipmaps: bool,
    /// One or two. The low quality tier draws the last, and the others the first.
    pub versions: Vec<PageVersion>,
}

impl Page {
    /// A lossless page. `rgba` is premultiplied, in rows from the top.
    pub fn new(width: u32, height: u32, filter: Filter, rgba: &[u8]) -> Self {
        let color = Texels::new(TexelFormat::Rgba, UVec2::new(width, height), &[rgba]);
        Self {
            width,
            height,
            filter,
            mipmaps: false,
            versions: vec![PageVersion { is_half: false, color, surface: None }],
        }
    }

    pub fn version(&self, quality: Quality) -> &PageVersion {
        &self.versions[if quality == Quality::Low { self.versions.len() - 1 } else { 0 }]
    }

    pub fn has_surface(&self) -> bool {
        self.versions[0].surface.is_some()
    }

    /// How many sizes of it the GPU holds, each half of the last.
    pub fn levels(&self, quality: Quality) -> u32 {
        match self.version(quality) {
            version if version.is_compressed() => version.color.levels.len() as u32,
            version if self.mipmaps => version.color.size.min_element().max(1).ilog2() + 1,
            _ => 1,
        }
    }

    /// What it takes on a GPU that has ETC2, with its mipmaps and its surface.
    pub fn gpu_bytes(&self, quality: Quality) -> usize {
        let levels = |texels: &Texels| -> usize {
            (0..self.levels(quality)).map(|level| texels.format.bytes(texels.size >> level)).sum()
        };
        self.version(quality).textures().map(levels).sum()
    }

    /// The size of its [`Self::pixels`].
    pub fn bytes(&self) -> usize {
        TexelFormat::Rgba.bytes(UVec2::new(self.width, self.height))
    }

    /// The [`Self::region`] that is all of it.
    pub fn pixels(&self) -> Result<Vec<u8>, PackError> {
        self.region([0, 0, self.width as u16, self.height as u16])
    }

    /// What the high quality tier shows in a rectangle of it.
    pub fn region(&self, rect: [u16; 4]) -> Result<Vec<u8>, PackError> {
        self.region_on(Quality::High, rect)
    }

    /// A rectangle of it as premultiplied RGBA, in rows from the top, for tools. The texels of a half size are doubled.
    pub fn region_on(&self, quality: Quality, rect: [u16; 4]) -> Result<Vec<u8>, PackError> {
        let (version, [left, top, width, height]) = (self.version(quality), rect.map(u32::from));
        if left + width > self.width || top + height > self.height {
            return Err(PackError::Invalid("a frame reaches off its page".into()));
        }
        let (shift, mut pixels) = (u32::from(version.is_half), Vec::with_capacity((width * height) as usize));
        version.color.each_row(top >> shift..(top + height + shift) >> shift, |y, row| {
            for _ in (y << shift).max(top)..((y + 1) << shift).min(top + height) {
                match version.is_half {
                    true => pixels.extend((left..left + width).map(|x| row[x as usize / 2])),
                    false => pixels.extend_from_slice(&row[left as usize..][..width as usize]),
                }
            }
        })?;
        if version.is_compressed() {
            pixels.iter_mut().for_each(|pixel| *pixel = premultiplied(*pixel));
        }
        Ok(pixels.into_flattened())
    }

    pub(super) fn check(&self) -> Result<(), &'static str> {
        let size = UVec2::new(self.width, self.height);
        if size.min_element() == 0 || size.max_element() > MAX_PAGE_SIDE {
            return Err("a page's size is out of range");
        } else if !(1..=2).contains(&self.versions.len()) {
            return Err("a page has one size or two");
        }
        for version in &self.versions {
            let levels = version.color.levels.len();
            let most_levels = if version.is_compressed() { MAX_COMPRESSED_LEVELS } else { 1 };
            let is_plain = |texels: &Texels| texels.format == TexelFormat::Rgba;
            if !(1..=most_levels as usize).contains(&levels)
                || version.is_half && size % 2 != UVec2::ZERO
                || version.surface.is_some() != self.has_surface()
                || !version.is_compressed() && !version.textures().all(is_plain)
            {
                return Err("a page's textures do not agree");
            }
            version
                .textures()
                .try_for_each(|texels| texels.check(size >> u32::from(version.is_half), levels))?;
        }
        Ok(())
    }
}

/// Multiplies a straight colour by its alpha.
pub fn premultiplied(texel @ [r, g, b, a]: [u8; 4]) -> [u8; 4] {
    let faded = |channel: u8| ((u32::from(channel) * u32::from(a) + 127) / 255) as u8;
    if a == 255 { texel } else { [faded(r), faded(g), faded(b), a] }
}
