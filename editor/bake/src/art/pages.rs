//! Draws bitmaps on a page, at each size that is shipped.

use std::ops::Range;

use glam::UVec2;
use rayon::prelude::*;
use tickloft_project::document::Atlas;
use tickloft_shared::pack::{Compression, Filter, HalfSize, Page, PageVersion, Section, Texels};

use super::bitmap::Bitmap;
use super::etc2;
use crate::cache::Cache;

/// How a group's pages are laid out. The fields are those of [`Atlas`], but for the last.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub struct Packing {
    pub filter: Filter,
    pub mipmaps: bool,
    pub compression: Compression,
    pub half_size: HalfSize,
    pub rotate: bool,
    pub extrude: u32,
    pub padding: u32,
    pub page_size: u32,
    /// The side of the grid that bitmaps lie on, once [`Self::fitted_to`] has chosen it.
    pub cell: u32,
}

impl Packing {
    pub fn of(atlas: &Atlas) -> Self {
        let &Atlas { filter, mipmaps, compression, half_size, rotate, extrude, padding, page_size, .. } =
            atlas;
        let mipmaps = mipmaps && filter == Filter::Linear;
        // Blocks are cached as they lie, so a frame that turned as others moved would be encoded again.
        let rotate = rotate && compression == Compression::Lossless;
        let packing =
            Self { filter, mipmaps, compression, half_size, rotate, extrude, padding, page_size, cell: 1 };
        // No sample leaves its frame, so a grid can take the place of the surround.
        if packing.is_lossy() { Self { extrude: 0, padding: 0, ..packing } } else { packing }
    }

    pub fn usual(filter: Filter) -> Self {
        Self::of(&Atlas { filter, ..Atlas::default() })
    }

    pub fn is_lossy(self) -> bool {
        self.compression != Compression::Lossless || self.half_size != HalfSize::Never
    }

    /// The same layout, with nothing lost.
    pub fn exact(self) -> Self {
        Self { compression: Compression::Lossless, half_size: HalfSize::Never, ..self }
    }

    /// With the grid that suits bitmaps of these sizes.
    pub fn fitted_to(self, sizes: &[UVec2]) -> Self {
        let has_half = self.half_size != HalfSize::Never;
        let cell = match self.compression {
            Compression::Lossless => 1 + u32::from(has_half),
            Compression::Etc2 => etc2::cell(sizes, self.mipmaps, has_half),
        };
        Self { cell, ..self }
    }
}

/// A page with each bitmap at its corner. They have been turned already.
pub fn draw(size: UVec2, bitmaps: &[(UVec2, &Bitmap)], packing: Packing, cache: Option<&Cache>) -> Page {
    let version = |is_half: bool, bitmaps: &[(UVec2, &Bitmap)]| {
        let (size, cell) = (size >> u32::from(is_half), packing.cell >> u32::from(is_half));
        let (color, surface) = match packing.compression {
            Compression::Lossless => lossless(size, bitmaps, packing.extrude),
            Compression::Etc2 => etc2::textures(size, bitmaps, cell, packing.mipmaps, cache),
        };
        PageVersion { is_half, color, surface }
    };
    let mut versions = Vec::new();
    if packing.half_size != HalfSize::Always {
        versions.push(version(false, bitmaps));
    }
    if packing.half_size != HalfSize::Never {
        let halves: Vec<_> = bitmaps.par_iter().map(|(_, it)| it.shrunk((it.size() + 1) / 2)).collect();
        versions
            .push(version(true, &Vec::from_iter(bitmaps.iter().map(|(corner, _)| *corner / 2).zip(&halves))));
    }
    Page { width: size.x, height: size.y, filter: packing.filter, mipmaps: packing.mipmaps, versions }
}

/// A lossless page at full size that is like `old`, but for the bands that are stale. `bitmaps` are all that reach into those.
/// `None` if `old` can no longer be read.
pub fn redraw(
    old: &Page,
    size: UVec2,
    is_stale: &[bool],
    bitmaps: &[(UVec2, &Bitmap)],
    rim: u32,
) -> Option<Page> {
    let texture = |old: &Texels, bitmaps: &[(UVec2, &Bitmap)]| {
        let band = |(nth, rows): (usize, Range<u32>)| match is_stale[nth] {
            true => Some(band(size.x, rows, bitmaps, rim)),
            // A copy, since the old page's file may be evicted.
            false => old
                .sections()
                .nth(nth)
                .and_then(|kept| Some(Section::new(kept.kind, kept.read().ok()?.to_vec()))),
        };
        let bands = Texels::rows_of_bands(size).into_par_iter().enumerate().map(band);
        Some(Texels::of_bands(size, bands.collect::<Option<_>>()?))
    };
    let PageVersion { color, surface, .. } = &old.versions[0];
    let surface = match surface {
        Some(surface) => Some(texture(surface, &surfaces(bitmaps))?),
        None => None,
    };
    let version = PageVersion { is_half: false, color: texture(color, bitmaps)?, surface };
    Some(Page {
        width: size.x,
        height: size.y,
        filter: old.filter,
        mipmaps: old.mipmaps,
        versions: vec![version],
    })
}

fn surfaces<'a>(bitmaps: &[(UVec2, &'a Bitmap)]) -> Vec<(UVec2, &'a Bitmap)> {
    bitmaps.iter().filter_map(|&(corner, it)| Some((corner, it.surface()?))).collect()
}

fn band(width: u32, rows: Range<u32>, bitmaps: &[(UVec2, &Bitmap)], rim: u32) -> Section {
    let mut texels = vec![[0; 4]; width as usize * rows.len()];
    bitmaps.iter().for_each(|&(corner, bitmap)| blit(bitmap, &mut texels, width, &rows, corner, rim));
    Texels::pack_band(texels.as_flattened())
}

/// A page's colours, and its surface if any bitmap has one.
fn lossless(size: UVec2, bitmaps: &[(UVec2, &Bitmap)], rim: u32) -> (Texels, Option<Texels>) {
    let texture = |bitmaps: &[(UVec2, &Bitmap)]| {
        let bands = Texels::rows_of_bands(size).into_par_iter().map(|rows| band(size.x, rows, bitmaps, rim));
        Texels::of_bands(size, bands.collect())
    };
    let surfaces = surfaces(bitmaps);
    (texture(bitmaps), (!surfaces.is_empty()).then(|| texture(&surfaces)))
}

/// Copies a bitmap to `corner`, and repeats its edge `rim` pixels out, as far as these `rows` of the page go.
fn blit(bitmap: &Bitmap, band: &mut [[u8; 4]], width: u32, rows: &Range<u32>, corner: UVec2, rim: u32) {
    let end = corner + bitmap.size();
    let (from, to) = (corner.saturating_sub(UVec2::splat(rim)), (end + rim).min(UVec2::new(width, rows.end)));
    for y in from.y.max(rows.start)..to.y {
        let row = bitmap.row(y.clamp(corner.y, end.y - 1) - corner.y);
        let line = &mut band[((y - rows.start) * width) as usize..];
        line[from.x as usize..corner.x as usize].fill(row[0]);
        line[corner.x as usize..end.x as usize].copy_from_slice(row);
        line[end.x as usize..to.x as usize].fill(row[row.len() - 1]);
    }
}
