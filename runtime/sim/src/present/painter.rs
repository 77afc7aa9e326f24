//! Paints a style's boxes, rims and letters, with every edge on a pixel of the display.

use glam::Vec2;
use tickloft_shared::Color;
use tickloft_shared::draw::Instance;
use tickloft_shared::game::Style;
use tickloft_shared::ids::FrameId;
use tickloft_shared::pack::{CORNER_RADII, Face, Frame};

use crate::core::math::{MinMax, Rect};
use crate::scene::state::Letter;

pub(super) struct Painter<'a> {
    pub out: &'a mut Vec<Instance>,
    pub frames: &'a [Frame],
    pub shapes: FrameId,
    /// Pixels of the display to one of the draw list's, whose viewport has a whole number of them.
    pub density: Vec2,
    /// From the layout to the display, through the transition.
    pub scale: f32,
    pub origin: Vec2,
    pub opacity: f32,
}

fn nth(first: FrameId, offset: usize) -> FrameId {
    FrameId(first.0 + offset as u16)
}

/// The first of [`CORNER_RADII`] that needs no enlarging, or else the largest.
fn corner_for(radius: f32) -> usize {
    CORNER_RADII.iter().position(|&baked| f32::from(baked) >= radius).unwrap_or(CORNER_RADII.len() - 1)
}

impl Painter<'_> {
    pub fn snap(&self, rect: Rect) -> Rect {
        let min = (self.origin + rect.min * self.scale).round();
        Rect { min, max: min + (rect.size() * self.scale).round() }
    }

    /// The first baked size that needs no enlarging, or else the largest.
    fn size_of(&self, face: &Face) -> usize {
        face.scales.iter().position(|&scale| scale >= self.scale * 0.999).unwrap_or(face.scales.len() - 1)
    }

    /// Places are in pixels of the display, as for `stretch`, `corners` and `rounded`.
    fn stamp(&mut self, frame: FrameId, position: Vec2, scale: Vec2, tint: Color) {
        let tint = tint.faded(self.opacity);
        if tint.alpha() > 0 && scale.x != 0.0 && scale.y != 0.0 {
            self.out.push(Instance {
                scale: scale / self.density,
                tint,
                ..Instance::new(frame, position / self.density)
            });
        }
    }

    /// A rectangle whose corners are swapped mirrors the frame.
    pub fn stretch(&mut self, id: FrameId, rect: Rect, tint: Color) {
        let frame = &self.frames[id.index()];
        let scale = rect.size() / frame.size.max(Vec2::ONE);
        self.stamp(id, rect.min + frame.pivot * scale, scale, tint);
    }

    fn solid(&mut self, [left, top, right, bottom]: [f32; 4], tint: Color) {
        self.stretch(self.shapes, Rect { min: Vec2::new(left, top), max: Vec2::new(right, bottom) }, tint);
    }

    fn corners(&mut self, frame: FrameId, Rect { min, max }: Rect, side: f32, tint: Color) {
        for (x, across) in [(min.x, side), (max.x, -side)] {
            for (y, down) in [(min.y, side), (max.y, -side)] {
                self.stretch(
                    frame,
                    Rect { min: Vec2::new(x, y), max: Vec2::new(x + across, y + down) },
                    tint,
                );
            }
        }
    }

    pub fn rounded(&mut self, rect @ Rect { min, max }: Rect, radius: f32, tint: Color) {
        let side = radius.round().at_most((rect.size().min_element() * 0.5).floor());
        self.corners(nth(self.shapes, 1 + corner_for(side)), rect, side, tint);
        self.solid([min.x + side, min.y, max.x - side, min.y + side], tint);
        self.solid([min.x, min.y + side, max.x, max.y - side], tint);
        self.solid([min.x + side, max.y - side, max.x - side, max.y], tint);
    }

    /// `which` is 0 for the border and 1 for the focus ring.
    pub fn rim(&mut self, style: &Style, face: &Face, which: usize, rect: Rect) {
        let (reach, width, tint) =
            [(0.0, style.border, style.border_color), (Face::RING_REACH, Face::RING_WIDTH, style.focus)]
                [which];
        let (rect, radius) = (rect.grown(Vec2::splat(reach)), style.radius + reach);
        let (Some(first), size) = (face.rims, self.size_of(face)) else { return };
        let (rect @ Rect { min, max }, zoom) = (self.snap(rect), self.scale / face.scales[size]);
        let most = (rect.size().min_element() * 0.5).floor();
        let side = (radius.at_least(width) * self.scale).round().at_least(1.0).at_most(most);
        let frame =
            nth(first, (which * face.scales.len() + size) * CORNER_RADII.len() + corner_for(side / zoom));
        let baked = self.frames[frame.index()].size.x.at_least(1.0);
        let width = ((width * face.scales[size]).round() * side / baked).round().at_least(1.0);
        self.corners(frame, rect, side, tint);
        self.solid([min.x + side, min.y, max.x - side, min.y + width], tint);
        self.solid([min.x + side, max.y - width, max.x - side, max.y], tint);
        self.solid([min.x, min.y + side, min.x + width, max.y - side], tint);
        self.solid([max.x - width, min.y + side, max.x, max.y - side], tint);
    }

    fn picture(&mut self, id: FrameId, rect: Rect, tint: Color) {
        let Some(first) = self.frames[id.index()].slices else { return self.stretch(id, rect, tint) };
        let [near, far] = [0, 8].map(|slice| self.frames[first.index() + slice].size * self.scale);
        let fit = (rect.size() / (near + far).max(Vec2::ONE)).min(Vec2::ONE);
        let cuts = [rect.min, rect.min + (near * fit).round(), rect.max - (far * fit).round(), rect.max];
        for (slice, row, column) in (0..9).map(|slice| (slice, slice / 3, slice % 3)) {
            let [min, max] = [0, 1].map(|end| Vec2::new(cuts[column + end].x, cuts[row + end].y));
            self.stretch(nth(first, slice), Rect { min, max }, tint);
        }
    }

    /// A style's box: its picture if it has one, and otherwise a rounded rectangle.
    pub fn background(&mut self, style: &Style, rect: Rect, fill: Color) {
        match style.frame {
            Some(frame) => self.picture(frame, self.snap(rect), fill),
            None if fill.alpha() > 0 => self.rounded(self.snap(rect), style.radius * self.scale, fill),
            None => {}
        }
    }

    /// Letters that have been laid out, over their outline. `baseline` is where the first line starts.
    pub fn letters<'l>(
        &mut self,
        style: &Style,
        face: &Face,
        baseline: Vec2,
        color: Color,
        letters: impl Iterator<Item = &'l Letter> + Clone,
    ) {
        let size = self.size_of(face);
        let (corner, scale) =
            ((self.origin + baseline * self.scale).round(), Vec2::splat(self.scale / face.scales[size]));
        let outline = face.outlined.then_some((face.scales.len() + size, style.outline_color));
        for (offset, tint) in outline.into_iter().chain([(size, color)]) {
            for letter in letters.clone() {
                if let Some(first) = letter.frames {
                    self.stamp(nth(first, offset), corner + (letter.at * self.scale).round(), scale, tint);
                }
            }
        }
    }
}

/// From the top of a line of text down to its baseline.
pub(super) fn ascent(style: &Style, face: &Face) -> f32 {
    (style.size * style.line_height + face.capital_height) * 0.5
}
