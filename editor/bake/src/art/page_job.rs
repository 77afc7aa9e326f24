//! The work of drawing one page: all of it, or the bands that differ from an earlier one's.

use std::collections::{BTreeMap, HashSet};
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use glam::UVec2;
use rayon::prelude::*;
use tickloft_shared::pack::{Page, Texels};

use super::bitmap::Bitmap;
use super::cut::cut;
use super::images::Pixels;
use super::layout::Placed;
use super::pages::{Packing, draw, redraw};
use super::{Picture, builtin};
use crate::cache::{Cache, Key};

/// The label of the cache's pages.
pub const PAGE: &str = "page";

/// Which piece of which picture a bitmap is. With no picture, it is a built-in frame.
type Origin = (Option<Picture>, usize);

pub(super) struct PageJob {
    pub size: UVec2,
    pub bitmaps: Vec<Placed<Origin>>,
    pub packing: Packing,
}

pub(super) struct Drawn {
    pub job: Arc<PageJob>,
    pub page: Arc<Page>,
}

/// The art of a page that is compressed or halved, as it was drawn.
#[derive(Clone)]
pub struct Original(pub(super) Arc<PageJob>);

impl Original {
    /// What [`Page::pixels`] would give with nothing lost. It reads the project's images again.
    pub fn pixels(&self) -> Result<Vec<u8>, String> {
        self.0.draw(self.0.packing.exact(), None)?.pixels().map_err(|why| why.to_string())
    }

    /// The corner and the size of each bitmap on the page.
    pub fn rects(&self) -> impl Iterator<Item = (UVec2, UVec2)> {
        self.0.bitmaps.iter().map(|placed| (placed.corner, placed.size))
    }
}

impl fmt::Debug for Original {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Original").finish_non_exhaustive()
    }
}

/// What a picture's file takes when it is decoded, with those of its maps.
pub(super) fn decoded_bytes(picture: &Picture) -> u64 {
    picture.image.file_bytes() * if picture.maps.is_empty() { 1 } else { 3 }
}

impl PageJob {
    /// It names the bitmaps by their pixels, so a picture that is saved again or renamed costs no page.
    pub fn key(&self) -> Key {
        let bitmaps: Vec<_> = self.bitmaps.iter().map(|it| (it.hash, it.corner, it.turned)).collect();
        Key::new(PAGE, (self.size, self.packing, bitmaps))
    }

    /// The bitmaps, their halves and what they are encoded to, and as many decoded files as there are cores.
    pub fn bytes(&self) -> u64 {
        let pictures = || self.bitmaps.iter().filter_map(|placed| placed.origin.0.as_ref());
        let files: BTreeMap<_, _> = pictures().map(|it| (it.image.file_hash(), decoded_bytes(it))).collect();
        let at_once = files.values().max().unwrap_or(&0) * rayon::current_num_threads() as u64;
        let layers = 1 + u64::from(pictures().any(|picture| !picture.maps.is_empty()));
        3 * 4 * layers * u64::from(self.size.element_product()) + at_once.min(files.values().sum())
    }

    pub fn draw(&self, packing: Packing, cache: Option<&Cache>) -> Result<Page, String> {
        Ok(draw(self.size, &borrowed(&self.cut(|_| true)?), packing, cache))
    }

    /// What [`Self::draw`] gives, with the bands of `before` that are the same. `None` if that has none to offer.
    pub fn redraw(&self, Drawn { job: before, page }: &Drawn) -> Option<Page> {
        let mut pictures = self.bitmaps.iter().filter_map(|placed| placed.origin.0.as_ref());
        let has_surface = pictures.any(|picture| !picture.maps.is_empty());
        if self.packing.is_lossy()
            || (self.packing, self.size.x, has_surface) != (before.packing, before.size.x, page.has_surface())
        {
            return None;
        }
        let [now, then] = [self, &**before].map(|job| job.bitmaps.iter().map(lie).collect::<HashSet<_>>());
        let differing: Vec<_> = now.symmetric_difference(&then).collect();
        let rim = self.packing.extrude;
        let reaches = |rows: &Range<u32>, top: u32, height: u32| {
            top < rows.end + rim && rows.start < top + height + rim
        };
        let (bands, old_bands) = (Texels::rows_of_bands(self.size), Texels::rows_of_bands(before.size));
        let is_stale = Vec::from_iter(bands.iter().enumerate().map(|(nth, rows)| {
            old_bands.get(nth) != Some(rows)
                || differing.iter().any(|(_, corner, size, _)| reaches(rows, corner.y, size.y))
        }));
        let stale = || bands.iter().zip(&is_stale).filter(|(_, is_stale)| **is_stale);
        let bitmaps =
            self.cut(|placed| stale().any(|(rows, _)| reaches(rows, placed.corner.y, placed.size.y))).ok()?;
        redraw(page, self.size, &is_stale, &borrowed(&bitmaps), rim)
    }

    /// The wanted bitmaps, each with its corner and turned as it lies. Each file is decoded once.
    fn cut(&self, is_wanted: impl Fn(&Placed<Origin>) -> bool) -> Result<Vec<(UVec2, Bitmap)>, String> {
        let mut files = BTreeMap::<_, Vec<_>>::new();
        for placed in self.bitmaps.iter().filter(|placed| is_wanted(placed)) {
            files.entry(placed.origin.0.as_ref().map(|it| it.image.file_hash())).or_default().push(placed);
        }
        let of_file = |members: Vec<&Placed<Origin>>| {
            let (mut pixels, mut builtins, mut bitmaps) = (Pixels::default(), None, Vec::new());
            for Placed { origin: (picture, piece), corner, turned, .. } in members {
                let bitmap = match picture {
                    Some(picture) => cut(picture, &mut pixels, self.packing)?.swap_remove(*piece).1,
                    None => std::mem::take(&mut builtins.get_or_insert_with(builtin::frames)[*piece].1),
                };
                bitmaps.push((*corner, if *turned { bitmap.turned() } else { bitmap }));
            }
            Ok(bitmaps)
        };
        let files = Vec::from_iter(files.into_values()).into_par_iter().map(of_file);
        let mut bitmaps = Vec::from_iter(files.collect::<Result<Vec<_>, String>>()?.into_iter().flatten());
        // An order that no file's name or hash decides.
        bitmaps.sort_unstable_by_key(|(corner, _)| (corner.y, corner.x));
        Ok(bitmaps)
    }
}

/// All that decides what a bitmap puts on its page.
fn lie(placed: &Placed<Origin>) -> (u128, UVec2, UVec2, bool) {
    (placed.hash, placed.corner, placed.size, placed.turned)
}

fn borrowed(bitmaps: &[(UVec2, Bitmap)]) -> Vec<(UVec2, &Bitmap)> {
    bitmaps.iter().map(|(corner, bitmap)| (*corner, bitmap)).collect()
}
