//! Packs groups of pictures into pages, in three steps: each file's pictures are trimmed, the pieces are arranged, and each
//! page is drawn. The cache holds every step's results, so a changed picture costs one file, one arrangement and at most one page.

use std::collections::BTreeMap;
use std::fmt;
use std::hash::Hash;
use std::sync::{Arc, Weak};

use tickloft_shared::pack::{Frame, Page};
use xxhash_rust::xxh3::xxh3_64;

use super::cut::cut;
use super::images::Pixels;
use super::layout::{Arranged, Layout, Measured};
use super::page_job::{Drawn, Original, PageJob, decoded_bytes};
use super::pages::Packing;
use super::{Picture, builtin};
use crate::cache::{Cache, Key};

/// Pictures that share pages.
pub struct ToPack<'a> {
    /// Each with its name, in the order of those.
    pub pictures: Vec<(&'a str, &'a Picture)>,
    pub packing: Packing,
    pub with_builtins: bool,
}

/// One group's pages. Its frames count pages from the group's first.
#[derive(Debug, Default)]
pub struct Packed {
    pub pages: Vec<Arc<Page>>,
    /// For each page, what it was made from if it lost anything.
    pub originals: Vec<Option<Original>>,
    /// The built-in frames, all on the first page, if they were asked for.
    pub builtins: Vec<Frame>,
    /// One for each picture, with no pivot yet, and its nine slices if it has borders.
    pub frames: Vec<(Frame, Vec<Frame>)>,
}

/// What the last bake packed. The next one draws only the bands that differ from it.
#[derive(Default)]
pub struct Earlier {
    groups: Vec<Arranged>,
    pages: Vec<Arc<Drawn>>,
}

impl fmt::Debug for Earlier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Earlier").finish_non_exhaustive()
    }
}

/// Where frames are put.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Places {
    /// As tightly as can be, whatever was baked before.
    Afresh,
    /// Where the last bake had them, but for the few whose size has changed.
    AsBefore,
}

/// All that [`cut`] reads of a picture.
pub(super) fn cut_inputs(picture: &Picture) -> impl Hash {
    let Picture {
        image,
        maps,
        at,
        size,
        rotated,
        flip,
        stored,
        svg_scale,
        whole,
        offset,
        borders,
        trim,
        group: _,
        file: _,
        source: _,
        pivot: _,
    } = picture;
    let lengths = [whole.x, whole.y, offset.x, offset.y, svg_scale.of(*size)].map(f32::to_bits);
    (image.id(), maps.ids(), *at, *size, *rotated, *flip, stored.clone(), lengths, *borders, *trim)
}

/// It fails only if a file has changed since it was checked.
pub fn pack(
    groups: &[ToPack],
    places: Places,
    earlier: &mut Earlier,
    cache: &Cache,
) -> Result<Vec<Packed>, String> {
    let builtins = cache.value(Key::new("built-in frames", ()), || {
        builtin::frames().iter().map(Measured::of).collect::<Vec<_>>()
    });
    let (mut all, mut jobs, mut owners, mut now) = (Vec::new(), Vec::new(), Vec::new(), Earlier::default());
    for (group, measured) in groups.iter().zip(measure(groups, cache)?) {
        let builtins = if group.with_builtins { &builtins[..] } else { &[] };
        let mut layout = Layout::new(group.packing);
        builtins.iter().enumerate().for_each(|(at, piece)| layout.add(piece, (None, at), 0, true));
        for (&(name, picture), pieces) in group.pictures.iter().zip(&measured) {
            for (at, piece) in pieces.iter().enumerate() {
                layout.add(piece, (Some(picture.clone()), at), xxh3_64(name.as_bytes()), false);
            }
        }
        let like = earlier.groups.get(all.len()).filter(|_| places == Places::AsBefore);
        for (size, bitmaps) in layout.arrange(like, cache) {
            let before = earlier.pages.get(jobs.len()).map(Arc::downgrade).unwrap_or_default();
            jobs.push((Arc::new(PageJob { size, bitmaps, packing: layout.packing() }), before));
            owners.push(all.len());
        }
        let placed = |pieces: &[Measured]| pieces.iter().map(|piece| layout.frame(piece)).collect::<Vec<_>>();
        let frames = measured.iter().map(|pieces| (layout.frame(&pieces[0]), placed(&pieces[1..]))).collect();
        all.push(Packed { builtins: placed(builtins), frames, ..Packed::default() });
        now.groups.push(layout.into_arranged());
    }
    // The cache keeps each page's closure, which must keep neither the cache nor earlier pages.
    let of_this_bake = Arc::new(cache.clone());
    let page = |(job, before): &(Arc<PageJob>, Weak<Drawn>)| {
        let (key, job, before, blocks) =
            (job.key(), job.clone(), before.clone(), Arc::downgrade(&of_this_bake));
        cache.bulk(key, move || match before.upgrade().and_then(|before| job.redraw(&before)) {
            Some(page) => Ok(page),
            None => job.draw(job.packing, blocks.upgrade().as_deref()),
        })
    };
    let pages = cache.each("Drawing pages", &jobs, |(job, _)| job.bytes(), page);
    for ((owner, page), (job, _)) in owners.into_iter().zip(pages).zip(jobs) {
        let page = page?;
        all[owner].pages.push(page.clone());
        all[owner].originals.push(job.packing.is_lossy().then(|| Original(job.clone())));
        now.pages.push(Arc::new(Drawn { job, page }));
    }
    *earlier = now;
    Ok(all)
}

/// The pieces of each picture of each group. The pictures of one file are measured together, so that it is decoded once.
fn measure(groups: &[ToPack], cache: &Cache) -> Result<Vec<Vec<Vec<Measured>>>, String> {
    let mut files = BTreeMap::<_, Vec<_>>::new();
    for (group, ToPack { pictures, .. }) in groups.iter().enumerate() {
        for (at, &(_, picture)) in pictures.iter().enumerate() {
            files.entry((group, picture.image.file_hash())).or_default().push((at, picture));
        }
    }
    let files: Vec<_> = files.into_iter().map(|((group, _), members)| (group, members)).collect();
    let of_file = |(group, members): &(usize, Vec<(usize, &Picture)>)| {
        let packing = groups[*group].packing;
        let inputs: Vec<_> = members.iter().map(|(_, picture)| cut_inputs(picture)).collect();
        cache.value(Key::new("pieces", (packing, inputs)), || {
            let mut pixels = Pixels::default();
            let pieces = members.iter().map(|(_, picture)| cut(picture, &mut pixels, packing));
            let measured = pieces.map(|pieces| pieces.map(|it| it.iter().map(Measured::of).collect()));
            measured.collect::<Result<Vec<Vec<Measured>>, String>>()
        })
    };
    let measured = cache.each("Trimming frames", &files, |file| 3 * decoded_bytes(file.1[0].1), of_file);
    let mut all: Vec<_> = groups.iter().map(|group| vec![Vec::new(); group.pictures.len()]).collect();
    for ((group, members), measured) in files.iter().zip(measured) {
        for ((at, _), pieces) in members.iter().zip(Result::clone(&measured)?) {
            all[*group][*at] = pieces;
        }
    }
    Ok(all)
}
