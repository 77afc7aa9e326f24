//! Makes a page's mipmaps, one frame at a time.
//!
//! Halving a whole page would mix neighbours, unless frames were padded and aligned to the smallest level. Here each
//! frame is halved by itself: at level `n`, a frame at `x` with width `w` lies at `x >> n` with width `w >> n`. As
//! `(x >> n) + (w >> n) <= (x + w) >> n`, frames that are apart stay apart and on the page, however they are packed.
//! The shader samples within that rectangle, and no level at which a side of it is 0.

use glam::UVec2;
use tickloft_shared::ids::PageId;
use tickloft_shared::pack::{Frame, Pack, builtin};

/// x, y, width and height at level 0.
pub(crate) type Rect = [u16; 4];

/// The built-in font is left out, as small text would blur.
pub(crate) fn has_mipmaps(pack: &Pack, id: usize, frame: &Frame) -> bool {
    !(builtin::FIRST_GLYPH.index()..builtin::COUNT).contains(&id)
        && pack.pages.get(frame.page.index()).is_some_and(|page| page.mipmaps)
}

/// The distinct rectangles of a page that get mipmaps.
pub(crate) fn rects(pack: &Pack, page: PageId) -> Vec<Rect> {
    let frames = pack.art.frames.iter().enumerate();
    let own = frames.filter(|&(id, frame)| frame.page == page && has_mipmaps(pack, id, frame));
    let mut rects: Vec<_> = own.map(|(_, frame)| frame.rect).collect();
    rects.sort_unstable();
    rects.dedup();
    // Baked frames never overlap. Those of a damaged pack must not make the work endless.
    let mut room = pack.pages[page.index()].bytes() / 4;
    rects.retain(|&[.., width, height]| {
        room.checked_sub(usize::from(width) * usize::from(height)).map(|left| room = left).is_some()
    });
    rects
}

/// The pixels of `level`, from those of the level above it. `size` is that of level 0. Colours are premultiplied, so
/// clear pixels darken nothing.
pub(crate) fn halve(above: &[u8], size: UVec2, level: u32, rects: &[Rect]) -> Vec<u8> {
    let (above, stride) = (above.as_chunks::<4>().0, (size.x >> (level - 1)) as usize);
    let mut pixels = vec![[0; 4]; (size >> level).element_product() as usize];
    let (mut line, mut columns) = (Vec::new(), Vec::new());
    for rect in rects {
        let [left, top, width, height] = rect.map(|number| usize::from(number) >> (level - 1));
        if width < 2 || height < 2 {
            continue;
        }
        columns.clear();
        columns.extend((0..width / 2).map(|x| weights(width, x)));
        for y in 0..height / 2 {
            // One longer, for the third weight of an even width, which is 0.
            line.clear();
            line.resize(width + 1, 0);
            for (row, weight) in (top + 2 * y..).zip(weights(height, y)).filter(|(_, weight)| *weight > 0) {
                for (sum, &pixel) in line.iter_mut().zip(&above[row * stride + left..][..width]) {
                    *sum += spread(pixel) * weight;
                }
            }
            let out = &mut pixels[(top / 2 + y) * (stride / 2) + left / 2..];
            for (x, (out, weights)) in out.iter_mut().zip(&columns).enumerate() {
                *out = average(&line[2 * x..2 * x + 3], weights);
            }
        }
    }
    pixels.into_flattened()
}

/// The shares, in 256ths, that pixels `2 * at` and the next two have in pixel `at` of a halved line. A line of
/// `2n + 1` becomes one of `n`, so each new pixel covers `2 + 1/n` old ones, from `at / n` into the first.
fn weights(len: usize, at: usize) -> [u64; 3] {
    if len.is_multiple_of(2) {
        return [128, 128, 0];
    }
    let [first, last] = [len / 2 - at, at + 1].map(|parts| ((256 * parts + len / 2) / len) as u64);
    [first, 256 - first - last, last]
}

/// Gives each channel 16 bits, so that one multiplication weighs all four.
#[inline(always)]
fn spread([r, g, b, a]: [u8; 4]) -> u64 {
    r as u64 | (g as u64) << 16 | (b as u64) << 32 | (a as u64) << 48
}

/// Weighs three sums again, two channels at a time in 32 bits each, and rounds them to bytes.
#[inline(always)]
fn average(sums: &[u64], weights: &[u64; 3]) -> [u8; 4] {
    const LANES: u64 = 0xffff_0000_ffff;
    const HALF: u64 = 0x8000_0000_8000;
    let weigh = |shift: u32| {
        (sums[0] >> shift & LANES) * weights[0]
            + (sums[1] >> shift & LANES) * weights[1]
            + (sums[2] >> shift & LANES) * weights[2]
            + HALF
    };
    let (red_blue, green_alpha) = (weigh(0), weigh(16));
    [(red_blue >> 16) as u8, (green_alpha >> 16) as u8, (red_blue >> 48) as u8, (green_alpha >> 48) as u8]
}
