//! Packs pictures into pages: trimmed, premultiplied, stored once, and each inside a copy of its own edge.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use glam::{IVec2, UVec2};
use tickloft_shared::ids::PageId;
use tickloft_shared::pack::{Filter, Frame, MAX_PAGE_SIDE, Page, Section, SectionKind};
use xxhash_rust::xxh3::Xxh3;

use super::skyline::Skyline;
use super::{Picture, builtin};

/// A picture's edge is repeated this far out, so that filtering meets neither a neighbour nor a gap.
const EXTRUSION: u32 = 1;
/// Clear pixels between one picture's extrusion and the next's.
const PADDING: u32 = 1;
const SURROUND: u32 = 2 * EXTRUSION + PADDING;
/// The longest side of a frame.
pub const MAX_FRAME_SIDE: u32 = MAX_PAGE_SIDE - SURROUND;

/// Premultiplied pixels, in rows from the top.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Bitmap {
    size: UVec2,
    bytes: Vec<u8>,
}

impl Bitmap {
    pub fn from_fn(size: UVec2, pixel: impl Fn(u32, u32) -> [u8; 4]) -> Self {
        let mut bytes = Vec::with_capacity(size.element_product() as usize * 4);
        for y in 0..size.y {
            for x in 0..size.x {
                bytes.extend_from_slice(&pixel(x, y));
            }
        }
        Self { size, bytes }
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
        Self { size, bytes: rows.collect::<Vec<_>>().concat() }
    }

    /// Its corner and its pixels without the clear edges, of which `margin` stays.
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
        (min, self.crop(min, max - min))
    }

    fn upright(picture: &Picture) -> Self {
        let (at, size, rotated) = (picture.at, picture.size, picture.rotated);
        let (pixels, width) =
            (picture.image.pixels.as_raw().as_chunks::<4>().0, picture.image.size().x as usize);
        Self::from_fn(if rotated { UVec2::new(size.y, size.x) } else { size }, |x, y| {
            let (x, y) = if rotated { (size.x - 1 - y, x) } else { (x, y) };
            match pixels[(at.y + y) as usize * width + (at.x + x) as usize] {
                opaque @ [.., 255] => opaque,
                [r, g, b, a] => {
                    let faded = |channel: u8| ((u32::from(channel) * u32::from(a) + 127) / 255) as u8;
                    [faded(r), faded(g), faded(b), a]
                }
            }
        })
    }
}

/// One group's pages. Its frames count pages from the group's first.
#[derive(Debug, Default)]
pub struct Packed {
    pub pages: Vec<(Arc<Page>, Section)>,
    /// All on the first page, if they were asked for.
    pub builtins: Vec<Frame>,
    /// One for each picture, with no pivot yet, and its nine slices if it has borders.
    pub frames: Vec<(Frame, Vec<Frame>)>,
}

/// Equal exactly when [`pack`] would give the same result.
pub fn pack_key(pictures: &[&Picture], filter: Filter, with_builtins: bool) -> u64 {
    let mut hasher = Xxh3::new();
    (filter, with_builtins).hash(&mut hasher);
    for Picture {
        image,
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
        (image.hash, at, size, rotated, lengths, borders, trim).hash(&mut hasher);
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

pub fn pack(pictures: &[&Picture], filter: Filter, with_builtins: bool) -> Packed {
    let mut distinct = Distinct::default();
    let builtins = if with_builtins { builtin::frames() } else { Vec::new() };
    let builtins: Vec<_> = builtins.into_iter().map(|piece| distinct.add(piece)).collect();
    let on_first_page = distinct.0.len();
    let cuts = pictures
        .iter()
        .map(|picture| cut(picture, filter).into_iter().map(|piece| distinct.add(piece)).collect());
    let cuts: Vec<_> = cuts.collect();
    place(distinct, on_first_page, &builtins, &cuts, filter)
}

/// Packs pictures that the bake drew itself.
pub fn pack_pieces(pieces: Vec<(Frame, Bitmap)>, filter: Filter) -> Packed {
    let mut distinct = Distinct::default();
    let cuts: Vec<_> = pieces.into_iter().map(|piece| vec![distinct.add(piece)]).collect();
    place(distinct, 0, &[], &cuts, filter)
}

/// A frame, and the number of its bitmap.
type Numbered = (Frame, Option<usize>);

fn place(
    distinct: Distinct,
    on_first_page: usize,
    builtins: &[Numbered],
    cuts: &[Vec<Numbered>],
    filter: Filter,
) -> Packed {
    let mut bitmaps: Vec<_> = distinct.0.into_iter().collect();
    bitmaps.sort_unstable_by_key(|(_, number)| *number);
    let sizes: Vec<_> = bitmaps.iter().map(|(bitmap, _)| bitmap.size + SURROUND).collect();
    let (page_sizes, places) = arrange(&sizes, on_first_page);
    let mut pixels: Vec<_> =
        page_sizes.iter().map(|size| vec![0; size.element_product() as usize * 4]).collect();
    for ((bitmap, _), &(page, corner)) in bitmaps.iter().zip(&places) {
        blit(bitmap, &mut pixels[page], page_sizes[page].x, corner);
    }

    let placed = |&(frame, number): &(Frame, Option<usize>)| {
        let Some(number) = number else { return frame };
        let (at, size) = (places[number].1 + EXTRUSION, bitmaps[number].0.size);
        Frame {
            page: PageId(places[number].0 as u16),
            rect: [at.x, at.y, size.x, size.y].map(|n| n as u16),
            ..frame
        }
    };
    let page = |(size, pixels): (&UVec2, Vec<u8>)| {
        let page = Page::new(size.x, size.y, filter, &pixels);
        let section = Section::encode(SectionKind::Page, &page);
        (Arc::new(page), section)
    };
    Packed {
        pages: page_sizes.iter().zip(pixels).map(page).collect(),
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
            let bitmap = Bitmap::from_fn(size, |x, y| upright.get(from + UVec2::new(x, y).as_ivec2()));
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

/// The size of each page, and each rectangle's page and corner. The first few go on the first page.
fn arrange(sizes: &[UVec2], on_first_page: usize) -> (Vec<UVec2>, Vec<(usize, UVec2)>) {
    let mut order: Vec<_> = (0..sizes.len()).collect();
    order.sort_by_key(|&at| Reverse((sizes[at].y, sizes[at].x)));
    let fill = |order: &[usize], width: u32| {
        let (mut pages, mut places) =
            (vec![Skyline::new(UVec2::new(width, MAX_PAGE_SIDE))], vec![(0, UVec2::ZERO); sizes.len()]);
        for &at in order {
            places[at] = loop {
                match pages
                    .iter_mut()
                    .enumerate()
                    .find_map(|(number, page)| Some((number, page.place(sizes[at])?)))
                {
                    Some(place) => break place,
                    None => pages.push(Skyline::new(UVec2::splat(MAX_PAGE_SIDE))),
                }
            };
        }
        (pages.iter().map(|page| page.used.max(UVec2::ONE)).collect::<Vec<_>>(), places)
    };
    let area: u64 = sizes.iter().map(|size| u64::from(size.element_product())).sum();
    let widest = sizes.iter().map(|size| size.x).max().unwrap_or(1);
    let widths = [100, 105, 112, 125, 150, 200]
        .map(|percent| (area.isqrt() * percent / 100).clamp(widest.into(), MAX_PAGE_SIDE.into()));
    let single = widths.iter().map(|&width| fill(&order, width as u32)).filter(|(pages, _)| pages.len() == 1);
    single.min_by_key(|(pages, _)| pages[0].element_product()).unwrap_or_else(|| {
        order.sort_by_key(|&at| at >= on_first_page);
        fill(&order, MAX_PAGE_SIDE)
    })
}

fn blit(bitmap: &Bitmap, page: &mut [u8], page_width: u32, corner: UVec2) {
    let rim = EXTRUSION as usize;
    for y in 0..bitmap.size.y + 2 * EXTRUSION {
        let row = bitmap.row(y.saturating_sub(EXTRUSION).min(bitmap.size.y - 1));
        let extruded = [&row[..4].repeat(rim), row, &row[row.len() - 4..].repeat(rim)].concat();
        let start = ((corner.y + y) * page_width + corner.x) as usize * 4;
        page[start..start + extruded.len()].copy_from_slice(&extruded);
    }
}
