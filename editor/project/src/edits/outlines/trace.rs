//! Traces polygons round the opaque pixels of a picture.

use glam::{IVec2, UVec2, Vec2};
use tickloft_physics::{signed_area, simplify, validate_polygon};

use super::{Limits, contains, valid_or_hull};

/// A larger picture is traced in blocks of several pixels, which bounds the work.
const MAX_SIDE: u32 = 1024;
/// Simplifying may change an island's area by this share, so that a thin one does not collapse.
const AREA_SLACK: f32 = 0.2;
/// More than half, or the two steps of a gentle slope would count.
const MOST_OF_AN_EDGE: f32 = 0.6;

/// Which pixels of a picture are opaque.
pub struct Silhouette {
    /// In pixels.
    whole: Vec2,
    /// The side of a block in pixels, and the size in blocks.
    block: u32,
    size: IVec2,
    opaque: Vec<bool>,
}

impl Silhouette {
    /// A pixel counts if it is at least half as opaque as the picture's most opaque, so a faint picture has one too.
    pub fn new(size: UVec2, alpha: impl Fn(UVec2) -> u8) -> Self {
        let block = size.max_element().div_ceil(MAX_SIDE).max(1);
        let blocks = size.map(|side| side.div_ceil(block));
        let mut levels = vec![0; blocks.element_product() as usize];
        for pixel in (0..size.y).flat_map(|y| (0..size.x).map(move |x| UVec2::new(x, y))) {
            let level = &mut levels[(pixel.y / block * blocks.x + pixel.x / block) as usize];
            *level = alpha(pixel).max(*level);
        }
        let least = levels.iter().max().map_or(1, |most| most.div_ceil(2).max(1));
        let opaque = levels.into_iter().map(|level| level >= least).collect();
        Self { whole: size.as_vec2(), block, size: blocks.as_ivec2(), opaque }
    }

    fn index(&self, at: IVec2) -> usize {
        (at.y * self.size.x + at.x) as usize
    }

    fn is_opaque(&self, at: IVec2) -> bool {
        at.cmpge(IVec2::ZERO).all() && at.cmplt(self.size).all() && self.opaque[self.index(at)]
    }

    /// A valid polygon round each island, the largest first, within about `tolerance` pixels of it. Holes are filled,
    /// and specks left out. `place` takes a point from the picture's pixels to where the polygons are wanted.
    pub fn trace(&self, tolerance: f32, limits: Limits, place: impl Fn(Vec2) -> Vec2) -> Vec<Vec<Vec2>> {
        let mut islands = self.islands();
        islands.sort_by(|a, b| b.area.total_cmp(&a.area));
        let mut kept = Vec::<Island>::new();
        for island in islands {
            if kept.len() == limits.polygons || !kept.is_empty() && island.area <= 2.0 * tolerance * tolerance
            {
                break;
            }
            if kept.iter().all(|larger| !contains(&larger.border, island.inside)) {
                kept.push(island);
            }
        }
        let polygon = |island: &Island| {
            let corners = island.simplified(tolerance, limits.corners).into_iter();
            valid_or_hull(&corners.map(|corner| limits.round(place(corner))).collect::<Vec<_>>(), limits)
        };
        kept.iter().filter_map(polygon).collect()
    }

    fn islands(&self) -> Vec<Island> {
        let (mut islands, mut followed) = (Vec::new(), vec![false; self.opaque.len()]);
        let to_pixels = |point: Vec2| (point * self.block as f32).min(self.whole);
        for at in (0..self.size.y).flat_map(|y| (0..self.size.x).map(move |x| IVec2::new(x, y))) {
            if self.is_opaque(at) && !self.is_opaque(at - IVec2::Y) && !followed[self.index(at)] {
                let border: Vec<_> = self.follow(at, &mut followed).into_iter().map(to_pixels).collect();
                // The border of a hole runs the other way round.
                let area = signed_area(&border);
                islands.extend((area > 0.0).then(|| Island {
                    border,
                    area,
                    inside: to_pixels(at.as_vec2() + 0.5),
                }));
            }
        }
        islands
    }

    /// Walks along the sides of pixels from the top of `start`, with what is opaque on its right, and gives the
    /// corners at which it turned. It marks the pixels whose tops it passed.
    fn follow(&self, start: IVec2, followed: &mut [bool]) -> Vec<Vec2> {
        let (mut corners, mut at, mut way) = (Vec::new(), start, IVec2::X);
        loop {
            if way == IVec2::X {
                followed[self.index(at)] = true;
            }
            at += way;
            let (left, right) = (-way.perp(), way.perp());
            let (turn, shift) = match [left, right].map(|side| self.is_opaque(at + (way + side - 1) / 2)) {
                [false, true] => (way, IVec2::ZERO),
                [false, false] => (right, IVec2::ZERO),
                [true, true] => (left, IVec2::ZERO),
                // Pixels that meet at a corner are one island. The neck is widened, or the border would touch itself.
                [true, false] => (left, left - way),
            };
            corners.extend((turn != way).then(|| at.as_vec2() + shift.as_vec2() / 4.0));
            way = turn;
            if (at, way) == (start, IVec2::X) {
                corners.rotate_right(1);
                return corners;
            }
        }
    }
}

struct Island {
    border: Vec<Vec2>,
    area: f32,
    /// The middle of one of its pixels.
    inside: Vec2,
}

impl Island {
    fn simplified(&self, mut tolerance: f32, most_corners: usize) -> Vec<Vec2> {
        let mut corners = simplify(&self.border, true, tolerance);
        while (signed_area(&corners) - self.area).abs() > AREA_SLACK * self.area && tolerance > 0.5 {
            tolerance *= 0.7;
            corners = simplify(&self.border, true, tolerance);
        }
        while corners.len() > most_corners && tolerance < MAX_SIDE as f32 {
            tolerance = (tolerance * 1.4).max(0.5);
            corners = simplify(&self.border, true, tolerance);
        }
        let squared = self.squared(&corners, tolerance);
        if validate_polygon(&squared).is_ok() { squared } else { corners }
    }

    /// Lays each edge along the level or upright run of pixels that makes up most of it. Simplifying alone turns a
    /// crate with rounded corners into one that leans. `corners` are some of the border's, in its order.
    fn squared(&self, corners: &[Vec2], tolerance: f32) -> Vec<Vec2> {
        let (mut squared, count) = (corners.to_vec(), self.border.len());
        let places: Vec<_> =
            corners.iter().filter_map(|at| self.border.iter().position(|it| it == at)).collect();
        for ends in (0..places.len()).map(|at| [at, (at + 1) % places.len()]) {
            let [first, last] = ends.map(|end| places[end]);
            let steps = first..first + (last + count - first) % count;
            let runs = steps.map(|at| (self.border[at % count], self.border[(at + 1) % count]));
            let Some((from, to)) = runs.max_by(|a, b| a.0.distance(a.1).total_cmp(&b.0.distance(b.1))) else {
                continue;
            };
            let across = usize::from((to - from).x.abs() > (to - from).y.abs());
            let is_near =
                ends.iter().all(|&end| (corners[end][across] - from[across]).abs() <= 2.0 * tolerance);
            let is_most = from.distance(to) >= MOST_OF_AN_EDGE * corners[ends[0]].distance(corners[ends[1]]);
            if is_near && is_most && from[across] == to[across] {
                ends.into_iter().for_each(|end| squared[end][across] = from[across]);
            }
        }
        squared.dedup();
        squared
    }
}
