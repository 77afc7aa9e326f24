//! Places rectangles on as little page area as it can, with the same result for the same rectangles.

use std::cmp::Reverse;

use glam::{UVec2, Vec2Swizzles};
use serde::{Deserialize, Serialize};

/// The search's budget: how many rectangles are placed in all, over the arrangements that are tried for one page.
const EFFORT: usize = 8000;
/// Page widths to try, the likeliest first, in hundredths of the side of a square of the rectangles' area.
const WIDTHS: [u64; 12] = [102, 110, 96, 120, 105, 90, 135, 99, 114, 84, 160, 200];
/// With more changed pieces than this, most of a page is drawn again anyway.
const MOST_ADJUSTED: usize = 16;

#[derive(Clone, Copy, PartialEq, Hash)]
pub struct Piece {
    pub size: UVec2,
    pub may_turn: bool,
    pub needs_first_page: bool,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Spot {
    pub page: usize,
    pub corner: UVec2,
    pub turned: bool,
}

#[derive(Clone, Copy)]
struct Space {
    min: UVec2,
    max: UVec2,
}

impl Space {
    fn holds(&self, other: &Self) -> bool {
        self.min.x <= other.min.x
            && self.min.y <= other.min.y
            && self.max.x >= other.max.x
            && self.max.y >= other.max.y
    }

    fn meets(&self, other: &Self) -> bool {
        self.min.x < other.max.x
            && other.min.x < self.max.x
            && self.min.y < other.max.y
            && other.min.y < self.max.y
    }
}

/// A page that is being packed by MaxRects: it keeps its largest empty rectangles, which may overlap.
struct Sheet {
    free: Vec<Space>,
    /// The extent of what was placed.
    used: UVec2,
    /// The shortest side of any piece. Free rectangles that are thinner are dropped.
    thinnest: u32,
}

impl Sheet {
    fn new(size: UVec2, thinnest: u32) -> Self {
        Self { free: vec![Space { min: UVec2::ZERO, max: size }], used: UVec2::ZERO, thinnest }
    }

    /// Puts the piece where its bottom edge is highest, and returns its corner and whether it was turned.
    fn place(&mut self, Piece { size, may_turn, .. }: Piece) -> Option<(UVec2, bool)> {
        let mut best = None::<(u32, u32, bool, Space)>;
        for space in &self.free {
            for (width, height, turned) in [(size.x, size.y, false), (size.y, size.x, true)] {
                let (right, bottom) = (space.min.x + width, space.min.y + height);
                let fits = right <= space.max.x && bottom <= space.max.y && (may_turn || !turned);
                if fits && best.is_none_or(|best| (bottom, space.min.x, turned) < (best.0, best.1, best.2)) {
                    best = Some((
                        bottom,
                        space.min.x,
                        turned,
                        Space { min: space.min, max: UVec2::new(right, bottom) },
                    ));
                }
            }
        }
        let (.., turned, taken) = best?;
        self.take(taken);
        Some((taken.min, turned))
    }

    fn take(&mut self, taken: Space) {
        let mut rests = Vec::new();
        self.free.retain(|&Space { min, max }| {
            let is_hit = taken.meets(&Space { min, max });
            if is_hit {
                rests.extend([
                    Space { min, max: max.with_x(taken.min.x) },
                    Space { min, max: max.with_y(taken.min.y) },
                    Space { min: min.with_x(taken.max.x), max },
                    Space { min: min.with_y(taken.max.y), max },
                ]);
            }
            !is_hit
        });
        rests.retain(|rest| rest.max.saturating_sub(rest.min).min_element() >= self.thinnest.max(1));
        // The larger come first, since only they can hold the others.
        rests.sort_by_key(|rest| Reverse((rest.max - rest.min).element_sum()));
        for rest in rests {
            if !self.free.iter().any(|space| space.holds(&rest)) {
                self.free.push(rest);
            }
        }
        self.used = self.used.max(taken.max);
    }
}

/// The size of each page, and each piece's spot. A page is at most `side` across, unless one piece is larger.
pub fn arrange(pieces: &[Piece], side: u32) -> (Vec<UVec2>, Vec<Spot>) {
    let mut spots = vec![Spot::default(); pieces.len()];
    let thinnest = pieces.iter().map(|piece| piece.size.min_element()).min().unwrap_or(1);
    let (mut left, mut pages) = (Vec::from_iter(0..pieces.len()), Vec::new());
    // Tall and large pieces go first. One that may rotate is sorted by its shorter side.
    let height = |piece: Piece| if piece.may_turn { piece.size.min_element() } else { piece.size.y };
    left.sort_by_key(|&at| Reverse((height(pieces[at]), pieces[at].size.element_sum())));
    while !left.is_empty() || pages.is_empty() {
        let page = pages.len();
        if let Some((size, placed)) = tightest(pieces, &left, side, thinnest) {
            for (at, (corner, turned)) in left.drain(..).zip(placed) {
                spots[at] = Spot { page, corner, turned };
            }
            pages.push(size);
            continue;
        }
        left.sort_by_key(|&at| !pieces[at].needs_first_page);
        let mut sheet = Sheet::new(pieces[left[0]].size.max(UVec2::splat(side)), thinnest);
        left.retain(|&at| {
            let placed = sheet.place(pieces[at]);
            placed.inspect(|&(corner, turned)| spots[at] = Spot { page, corner, turned }).is_none()
        });
        pages.push(sheet.used);
    }
    (pages, spots)
}

/// What [`arrange`] gave for `before`, with only the pieces moved that have changed since. Each stays on its page, which
/// may grow downwards. `None` if they are many, or if one has no room.
pub fn adjust(
    before: &[Piece],
    (mut pages, mut spots): (Vec<UVec2>, Vec<Spot>),
    pieces: &[Piece],
    side: u32,
) -> Option<(Vec<UVec2>, Vec<Spot>)> {
    let (mut changed, kept): (Vec<_>, Vec<_>) =
        (0..pieces.len()).partition(|&at| before.get(at) != Some(&pieces[at]));
    if before.len() != pieces.len() || changed.len() > MOST_ADJUSTED {
        return None;
    }
    changed.sort_by_key(|&at| (spots[at].page, Reverse(pieces[at].size.element_sum())));
    let groups = Vec::from_iter(changed.chunk_by(|&one, &other| spots[one].page == spots[other].page));
    for members in groups {
        let page = spots[members[0]].page;
        let thinnest = members.iter().map(|&at| pieces[at].size.min_element()).min()?;
        let mut sheet = Sheet::new(pages[page].with_y(pages[page].y.max(side)), thinnest);
        for &at in kept.iter().filter(|&&at| spots[at].page == page) {
            let (Spot { corner, turned, .. }, size) = (spots[at], pieces[at].size);
            sheet.take(Space { min: corner, max: corner + if turned { size.yx() } else { size } });
        }
        for &at in members {
            let (corner, turned) =
                sheet.place(pieces[at]).filter(|_| page == 0 || !pieces[at].needs_first_page)?;
            spots[at] = Spot { page, corner, turned };
        }
        pages[page] = pages[page].max(sheet.used);
    }
    Some((pages, spots))
}

/// The smallest page that was found to hold all of `members`, and where each of them is on it.
fn tightest(
    pieces: &[Piece],
    members: &[usize],
    side: u32,
    thinnest: u32,
) -> Option<(UVec2, Vec<(UVec2, bool)>)> {
    let area: u64 = members.iter().map(|&at| u64::from(pieces[at].size.element_product())).sum();
    if area > u64::from(side).pow(2) {
        return None;
    }
    let widest = members.iter().map(|&at| pieces[at].size.x).max().unwrap_or(1).min(side);
    let fill = |width: u32, longest_first: bool| {
        let mut order: Vec<_> = (0..members.len()).collect();
        if longest_first {
            order.sort_by_key(|&at| Reverse(pieces[members[at]].size.max_element()));
        }
        let (mut sheet, mut placed) =
            (Sheet::new(UVec2::new(width, side), thinnest), vec![Default::default(); order.len()]);
        for at in order {
            placed[at] = sheet.place(pieces[members[at]])?;
        }
        Some((sheet.used, placed))
    };
    let widths = WIDTHS.map(|percent| ((area.isqrt() * percent / 100) as u32).clamp(widest, side));
    let trials = widths.into_iter().flat_map(|width| [(width, false), (width, true)]);
    let results =
        trials.take((EFFORT / members.len().max(1)).max(1)).filter_map(|(width, order)| fill(width, order));
    results.min_by_key(|(size, _)| size.element_product()).or_else(|| fill(side, false))
}
