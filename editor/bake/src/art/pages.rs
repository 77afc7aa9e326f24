//! Packs pictures into pages: trimmed, premultiplied, stored once, and each inside a copy of its own edge.

use std::collections::HashMap;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use glam::{IVec2, UVec2};
use serde::{Deserialize, Serialize};
use tickloft_project::document::Atlas;
use tickloft_shared::ids::PageId;
use tickloft_shared::pack::{Filter, Frame, Page, Section, SectionKind};
use xxhash_rust::xxh3::Xxh3;

use super::arrange::{Piece, Spot, arrange};
use super::{Picture, builtin};

/// How a group's pages are laid out. The fields are those of [`Atlas`].
#[derive(Clone, Copy, Debug, Hash)]
pub struct Packing {
    filter: Filter,
    mipmaps: bool,
    rotate: bool,
    extrude: u32,
    padding: u32,
    page_size: u32,
}

impl Packing {
    pub fn of(&Atlas { filter, mipmaps, rotate, extrude, padding, page_size, .. }: &Atlas) -> Self {
        Self { filter, mipmaps, rotate, extrude, padding, page_size }
    }

    pub fn usual(filter: Filter) -> Self {
        Self { filter, ..Self::of(&Atlas::default()) }
    }
}

/// Premultiplied pixels, in rows from the top.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Bitmap {
    size: UVec2,
    bytes: Vec<u8>,
    /// How it takes light, if it has a normal map or a glow map. It is cut and turned with the pixels.
    surface: Option<Box<Self>>,
}

impl Bitmap {
    pub fn from_fn(size: UVec2, pixel: impl Fn(u32, u32) -> [u8; 4]) -> Self {
        let mut bytes = Vec::with_capacity(size.element_product() as usize * 4);
        for y in 0..size.y {
            for x in 0..size.x {
                bytes.extend_from_slice(&pixel(x, y));
            }
        }
        Self { size, bytes, surface: None }
    }

    /// What `change` makes of it, with what that makes of its surface.
    fn changed(&self, change: impl Fn(&Self) -> Self) -> Self {
        Self { surface: self.surface.as_deref().map(|surface| Box::new(change(surface))), ..change(self) }
    }

    fn row(&self, y: u32) -> &[u8] {
        let width = self.size.x as usize * 4;
        &self.bytes[y as usize * width..][..width]
    }

    /// Clear outside the bitmap.
    fn get(&self, at: IVec2) -> [u8; 4] {
        let inside = at.min_element() >= 0 && at.as_uvec2().cmplt(self.size).all();
        if inside { self.row(at.y as u32).as_chunks().0[at.x as usize] } else { [0; 4] }
    }

    fn crop(&self, at: UVec2, size: UVec2) -> Self {
        let rows = (at.y..at.y + size.y).map(|y| &self.row(y)[at.x as usize * 4..][..size.x as usize * 4]);
        Self { size, bytes: rows.collect::<Vec<_>>().concat(), surface: None }
    }

    /// Trims the transparent edges, leaving `margin` pixels of them. Returns the offset and the trimmed bitmap.
    pub fn trimmed(&self, margin: u32) -> (UVec2, Self) {
        let (mut min, mut max) = (self.size, UVec2::ZERO);
        for y in 0..self.size.y {
            let pixels = self.row(y).as_chunks::<4>().0;
            let seen = |pixel: &[u8; 4]| pixel[3] != 0;
            if let Some((left, right)) = pixels.iter().position(seen).zip(pixels.iter().rposition(seen)) {
                (min, max) = (min.min(UVec2::new(left as u32, y)), max.max(UVec2::new(right as u32, y) + 1));
            }
        }
        if max == UVec2::ZERO {
            return Default::default();
        }
        let (min, max) = (min.saturating_sub(UVec2::splat(margin)), (max + margin).min(self.size));
        (min, self.changed(|it| it.crop(min, max - min)))
    }

    /// Turned a quarter clockwise.
    fn turned(&self) -> Self {
        Self::from_fn(UVec2::new(self.size.y, self.size.x), |x, y| {
            self.row(self.size.y - 1 - x).as_chunks().0[y as usize]
        })
    }

    fn upright(picture: &Picture) -> Self {
        let (at, size, rotated) = (picture.at, picture.size, picture.rotated);
        let (pixels, width) =
            (picture.image.pixels.as_raw().as_chunks::<4>().0, picture.image.size().x as usize);
        let upright = if rotated { UVec2::new(size.y, size.x) } else { size };
        let source =
            |x: u32, y: u32| at + if rotated { UVec2::new(size.x - 1 - y, x) } else { UVec2::new(x, y) };
        let colors = Self::from_fn(upright, |x, y| {
            let from = source(x, y);
            match pixels[from.y as usize * width + from.x as usize] {
                opaque @ [.., 255] => opaque,
                [r, g, b, a] => {
                    let faded = |channel: u8| ((u32::from(channel) * u32::from(a) + 127) / 255) as u8;
                    [faded(r), faded(g), faded(b), a]
                }
            }
        });
        let surface = || Box::new(Self::from_fn(upright, |x, y| picture.maps.texel(source(x, y))));
        Self { surface: (!picture.maps.is_empty()).then(surface), ..colors }
    }
}

/// One group's pages. Its frames count pages from the group's first.
#[derive(Debug, Default)]
pub struct Packed {
    pub pages: Vec<(Arc<Page>, Section)>,
    /// The built-in frames, all on the first page, if they were asked for.
    pub builtins: Vec<Frame>,
    /// One for each picture, with no pivot yet, and its nine slices if it has borders.
    pub frames: Vec<(Frame, Vec<Frame>)>,
}

/// A [`Packed`] as the cache holds it.
#[derive(Serialize, Deserialize)]
pub struct Stored(Vec<Page>, Vec<Frame>, Vec<(Frame, Vec<Frame>)>);

fn with_section(page: Page) -> (Arc<Page>, Section) {
    let section = Section::encode(SectionKind::Page, &page);
    (Arc::new(page), section)
}

impl From<&Packed> for Stored {
    fn from(Packed { pages, builtins, frames }: &Packed) -> Self {
        Self(pages.iter().map(|(page, _)| Page::clone(page)).collect(), builtins.clone(), frames.clone())
    }
}

impl From<Stored> for Packed {
    fn from(Stored(pages, builtins, frames): Stored) -> Self {
        Self { pages: pages.into_iter().map(with_section).collect(), builtins, frames }
    }
}

/// A cache key, which is equal exactly when [`pack`] would give the same result.
pub fn pack_key(pictures: &[&Picture], packing: Packing, with_builtins: bool) -> u64 {
    let mut hasher = Xxh3::new();
    (env!("TICKLOFT_PACKER"), packing, with_builtins).hash(&mut hasher);
    for Picture {
        image,
        maps,
        at,
        size,
        rotated,
        whole,
        offset,
        borders,
        trim,
        group: _,
        file: _,
        source: _,
        pivot: _,
    } in pictures
    {
        let lengths = [whole.x, whole.y, offset.x, offset.y].map(f32::to_bits);
        (image.hash, maps.hashes(), at, size, rotated, lengths, borders, trim).hash(&mut hasher);
    }
    hasher.finish()
}

/// The distinct bitmaps, numbered in the order in which they first came.
#[derive(Default)]
struct Distinct(HashMap<Bitmap, usize>);

impl Distinct {
    fn add(&mut self, (frame, bitmap): (Frame, Bitmap)) -> (Frame, Option<usize>) {
        let next = self.0.len();
        (frame, (!bitmap.bytes.is_empty()).then(|| *self.0.entry(bitmap).or_insert(next)))
    }
}

pub fn pack(pictures: &[&Picture], packing: Packing, with_builtins: bool) -> Packed {
    let mut distinct = Distinct::default();
    let builtins = if with_builtins { builtin::frames() } else { Vec::new() };
    let builtins: Vec<_> = builtins.into_iter().map(|piece| distinct.add(piece)).collect();
    let on_first_page = distinct.0.len();
    let cuts = pictures
        .iter()
        .map(|picture| cut(picture, packing.filter).into_iter().map(|piece| distinct.add(piece)).collect());
    let cuts: Vec<_> = cuts.collect();
    place(distinct, on_first_page, &builtins, &cuts, packing)
}

/// Packs pictures that the bake drew itself. It draws them at several sizes, so they need no mipmaps.
pub fn pack_pieces(pieces: Vec<(Frame, Bitmap)>, filter: Filter) -> Packed {
    let mut distinct = Distinct::default();
    let cuts: Vec<_> = pieces.into_iter().map(|piece| vec![distinct.add(piece)]).collect();
    place(distinct, 0, &[], &cuts, Packing { mipmaps: false, rotate: false, ..Packing::usual(filter) })
}

/// A frame, and the number of its bitmap.
type Numbered = (Frame, Option<usize>);

fn place(
    distinct: Distinct,
    on_first_page: usize,
    builtins: &[Numbered],
    cuts: &[Vec<Numbered>],
    Packing { filter, mipmaps, rotate, extrude, padding, page_size }: Packing,
) -> Packed {
    let mut bitmaps: Vec<_> = distinct.0.into_iter().collect();
    bitmaps.sort_unstable_by_key(|(_, number)| *number);
    // A page's own edge needs no surround, since the sampler repeats it. So pieces are arranged on a page that
    // is larger by one surround, and that is then cut off.
    let surround = 2 * extrude + padding;
    let piece = |(bitmap, number): &(Bitmap, usize)| {
        let is_builtin = *number < on_first_page;
        Piece { size: bitmap.size + surround, may_turn: rotate && !is_builtin, needs_first_page: is_builtin }
    };
    let (page_sizes, spots) = arrange(&Vec::from_iter(bitmaps.iter().map(piece)), page_size + surround);
    let page_sizes: Vec<_> =
        page_sizes.iter().map(|size| size.max(UVec2::splat(surround + 1)) - surround).collect();
    let mut pixels: Vec<_> =
        page_sizes.iter().map(|size| vec![0; size.element_product() as usize * 4]).collect();
    let mut surfaces = vec![Vec::new(); pixels.len()];
    for ((bitmap, _), spot) in bitmaps.iter_mut().zip(&spots) {
        if spot.turned {
            *bitmap = bitmap.changed(Bitmap::turned);
        }
        blit(bitmap, &mut pixels[spot.page], page_sizes[spot.page], spot.corner, extrude);
        if let Some(surface) = &bitmap.surface {
            surfaces[spot.page].resize(pixels[spot.page].len(), 0);
            blit(surface, &mut surfaces[spot.page], page_sizes[spot.page], spot.corner, extrude);
        }
    }

    let placed = |&(frame, number): &Numbered| {
        let Some(number) = number else { return frame };
        let (Spot { page, corner, turned }, size) = (spots[number], bitmaps[number].0.size);
        let rect = [corner.x, corner.y, size.x, size.y].map(|n| n as u16);
        Frame { page: PageId(page as u16), rect, rotated: turned, ..frame }
    };
    let page = |((size, pixels), surface): ((&UVec2, Vec<u8>), Vec<u8>)| {
        let mut page = Page::new(size.x, size.y, filter, &pixels);
        page.mipmaps = mipmaps && filter == Filter::Linear;
        if !surface.is_empty() {
            page.set_surface(&surface);
        }
        with_section(page)
    };
    Packed {
        pages: page_sizes.iter().zip(pixels).zip(surfaces).map(page).collect(),
        builtins: builtins.iter().map(placed).collect(),
        frames: cuts
            .iter()
            .map(|pieces| (placed(&pieces[0]), pieces[1..].iter().map(placed).collect()))
            .collect(),
    }
}

/// What is stored of a picture, followed by its nine slices if it has borders.
fn cut(picture: &Picture, filter: Filter) -> Vec<(Frame, Bitmap)> {
    let upright = Bitmap::upright(picture);
    let mut slices = Vec::new();
    if let Some(borders) = picture.borders {
        let whole = picture.whole.as_uvec2();
        let xs = [0, borders.left, whole.x - borders.right, whole.x];
        let ys = [0, borders.top, whole.y - borders.bottom, whole.y];
        for (row, column) in (0..9).map(|slice| (slice / 3, slice % 3)) {
            let at = UVec2::new(xs[column], ys[row]);
            let size = UVec2::new(xs[column + 1], ys[row + 1]) - at;
            let from = at.as_ivec2() - picture.offset.as_ivec2();
            let bitmap = upright
                .changed(|it| Bitmap::from_fn(size, |x, y| it.get(from + UVec2::new(x, y).as_ivec2())));
            slices.push((Frame { size: size.as_vec2(), ..Frame::default() }, bitmap));
        }
    }
    // A filtered edge fades into the clear pixel next to it, so that pixel stays.
    let (corner, stored) = if picture.trim {
        upright.trimmed((filter == Filter::Linear).into())
    } else {
        (UVec2::ZERO, upright)
    };
    let frame = Frame { size: picture.whole, trim: picture.offset + corner.as_vec2(), ..Frame::default() };
    [(frame, stored)].into_iter().chain(slices).collect()
}

/// Copies a bitmap to `corner`, and repeats its edge `rim` pixels out, as far as the page goes.
fn blit(bitmap: &Bitmap, page: &mut [u8], page_size: UVec2, corner: UVec2, rim: u32) {
    let end = corner + bitmap.size;
    let (from, to) = (corner.saturating_sub(UVec2::splat(rim)), (end + rim).min(page_size));
    for y in from.y..to.y {
        let row = bitmap.row(y.clamp(corner.y, end.y - 1) - corner.y).as_chunks::<4>().0;
        let line = &mut page.as_chunks_mut::<4>().0[(y * page_size.x) as usize..];
        line[from.x as usize..corner.x as usize].fill(row[0]);
        line[corner.x as usize..end.x as usize].copy_from_slice(row);
        line[end.x as usize..to.x as usize].fill(row[row.len() - 1]);
    }
}
