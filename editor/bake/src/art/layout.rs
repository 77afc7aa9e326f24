//! Decides where each of a group's pieces lies, from their sizes alone. Equal pieces are stored once.

use std::collections::HashMap;
use std::hash::Hash;

use glam::UVec2;
use serde::{Deserialize, Serialize};
use tickloft_shared::ids::PageId;
use tickloft_shared::pack::Frame;
use xxhash_rust::xxh3::Xxh3Default;

use super::arrange::{Piece, Spot, adjust, arrange};
use super::bitmap::Bitmap;
use super::etc2::aligned;
use super::pages::Packing;
use super::runs;
use crate::cache::{Cache, Key};

/// A frame that is not yet on a page, and what is known of its bitmap.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Measured {
    frame: Frame,
    size: UVec2,
    hash: u128,
}

impl Measured {
    pub fn of((frame, bitmap): &(Frame, Bitmap)) -> Self {
        let mut hasher = Xxh3Default::new();
        bitmap.hash(&mut hasher);
        Self { frame: *frame, size: bitmap.size(), hash: hasher.digest128() }
    }
}

/// A bitmap on a page, and where to get it.
pub struct Placed<T> {
    pub origin: T,
    pub hash: u128,
    pub corner: UVec2,
    /// As it lies.
    pub size: UVec2,
    pub turned: bool,
}

/// Where a group's pieces were put, for a later layout to follow.
pub struct Arranged {
    packing: Packing,
    pieces: Vec<Piece>,
    /// With the surround.
    sizes: Vec<UVec2>,
    spots: Vec<Spot>,
}

/// One group's distinct bitmaps, in the order in which they first came.
pub struct Layout<T> {
    packing: Packing,
    numbers: HashMap<u128, usize>,
    bitmaps: Vec<(T, u128, UVec2)>,
    pieces: Vec<Piece>,
    ranks: Vec<u64>,
    sizes: Vec<UVec2>,
    spots: Vec<Spot>,
}

impl<T> Layout<T> {
    pub fn new(packing: Packing) -> Self {
        let (numbers, bitmaps, pieces, ranks, sizes, spots) = Default::default();
        Self { packing, numbers, bitmaps, pieces, ranks, sizes, spots }
    }

    /// A page's own edge needs no surround, since the sampler repeats it. So pieces are arranged on a page that is larger by
    /// one surround, and that is then cut off.
    fn surround(&self) -> u32 {
        2 * self.packing.extrude + self.packing.padding
    }

    /// With its grid, once the pieces are arranged.
    pub fn packing(&self) -> Packing {
        self.packing
    }

    /// The built-in frames come first. `rank` is a hash of the frame's name.
    pub fn add(&mut self, piece: &Measured, origin: T, rank: u64, is_builtin: bool) {
        if piece.size.min_element() > 0 && !self.numbers.contains_key(&piece.hash) {
            self.numbers.insert(piece.hash, self.pieces.len());
            self.pieces.push(Piece {
                size: piece.size + self.surround(),
                may_turn: self.packing.rotate && !is_builtin,
                needs_first_page: is_builtin,
            });
            self.bitmaps.push((origin, piece.hash, piece.size));
            self.ranks.push(rank);
        }
    }

    /// Gives each page's size and bitmaps. It is called once, after all pieces were added. Pieces lie as in `like`, if they can.
    pub fn arrange(&mut self, like: Option<&Arranged>, cache: &Cache) -> Vec<(UVec2, Vec<Placed<T>>)> {
        let surround = self.surround();
        // Pieces of whole cells land on whole cells.
        self.packing = self.packing.fitted_to(&Vec::from_iter(self.pieces.iter().map(|piece| piece.size)));
        let cell = self.packing.cell;
        self.pieces.iter_mut().for_each(|piece| piece.size = aligned(piece.size, cell));
        let side = self.packing.page_size / cell * cell + surround;
        let adjusted = like.filter(|like| like.packing == self.packing).and_then(|like| {
            adjust(&like.pieces, (like.sizes.clone(), like.spots.clone()), &self.pieces, side)
        });
        (self.sizes, self.spots) = adjusted.unwrap_or_else(|| self.arrange_runs(side, cache));
        let page = |size: &UVec2| (size.max(UVec2::splat(surround + cell)) - surround, Vec::new());
        let mut pages = Vec::from_iter(self.sizes.iter().map(page));
        for ((origin, hash, size), &Spot { page, corner, turned }) in self.bitmaps.drain(..).zip(&self.spots)
        {
            let size = if turned { UVec2::new(size.y, size.x) } else { size };
            pages[page].1.push(Placed { origin, hash, corner, size, turned });
        }
        pages
    }

    fn arrange_runs(&self, side: u32, cache: &Cache) -> (Vec<UVec2>, Vec<Spot>) {
        let (all, runs) = (&self.pieces, runs::split(&self.pieces, &self.ranks, side));
        let arrange_run = |run: &Vec<usize>| {
            let pieces: Vec<_> = run.iter().map(|&at| all[at]).collect();
            cache.value(Key::new("arrangement", (&pieces, side)), || arrange(&pieces, side))
        };
        let arranged = cache.each("Arranging frames", &runs, |run| run.len() as u64, arrange_run);
        let (mut sizes, mut spots) = (Vec::new(), vec![Spot::default(); all.len()]);
        for (run, arranged) in runs.iter().zip(arranged) {
            for (&at, spot) in run.iter().zip(&arranged.1) {
                spots[at] = Spot { page: sizes.len() + spot.page, ..*spot };
            }
            sizes.extend(&arranged.0);
        }
        (sizes, spots)
    }

    pub fn into_arranged(self) -> Arranged {
        let Self { packing, pieces, sizes, spots, .. } = self;
        Arranged { packing, pieces, sizes, spots }
    }

    /// The frame of a piece that was added, once they are arranged.
    pub fn frame(&self, piece: &Measured) -> Frame {
        let Some(&number) = self.numbers.get(&piece.hash) else { return piece.frame };
        let Spot { page, corner, turned } = self.spots[number];
        let size = if turned { UVec2::new(piece.size.y, piece.size.x) } else { piece.size };
        let rect = [corner.x, corner.y, size.x, size.y].map(|n| n as u16);
        Frame { page: PageId(page as u16), rect, rotated: turned, ..piece.frame }
    }
}
