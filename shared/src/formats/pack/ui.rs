//! Screens, the texts on them in every language, and the glyphs that those are drawn with.

use serde::{Deserialize, Serialize};

use crate::game::{ScreenSettings, Widget};
use crate::ids::{FrameId, ValueId};

/// The most characters in a text, with its values filled in.
pub const MAX_TEXT: usize = 16_384;
/// The radii, in pixels of the screen, at which a rounded corner is baked.
pub const CORNER_RADII: [u8; 14] = [1, 2, 3, 4, 6, 8, 11, 15, 20, 27, 36, 48, 64, 96];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Ui {
    pub screens: Vec<Screen>,
    /// Tags such as `pt-BR`. The first serves a device whose language the game lacks.
    pub languages: Vec<String>,
    pub texts: Vec<Text>,
    /// One for each style and a last for widgets with none, if there is any screen, label or bar.
    pub faces: Vec<Face>,
    /// A white pixel, followed by a top left corner for each of [`CORNER_RADII`].
    pub shapes: FrameId,
    /// If any widget has a camera: the first of the frames that stand for cameras' pictures, one for each slot.
    pub cameras: Option<FrameId>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Screen {
    pub name: String,
    pub settings: ScreenSettings,
    /// Each is followed by its children, and has the number of parents above it.
    pub widgets: Vec<(u8, Widget)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Text {
    /// `@key`, or the words themselves. Saves store this.
    pub name: String,
    /// The keys that it had before, which older saves hold.
    pub was: Vec<String>,
    /// A value can hold it.
    pub stored: bool,
    /// One for each language, or one for all.
    pub versions: Vec<Vec<Piece>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Piece {
    Words(String),
    Value(ValueId, NumberFormat),
    /// A number of the entity whose label shows the text.
    Own(String, NumberFormat),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum NumberFormat {
    /// Up to two decimals.
    Plain,
    /// Exactly this many decimals, up to 6.
    Decimals(u8),
    /// Whole, with zeros in front up to this many digits, up to 16.
    Padded(u8),
    /// 0.5 is `50%`.
    Percent,
    /// Seconds, rounded up, as `1:05`.
    Clock,
}

/// One style's glyphs. Lengths are in pixels of the view, so that layout is the same on every screen.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Face {
    pub capital_height: f32,
    /// The pixels of a frame to one of the view, for each size that is baked. Rising, and never empty.
    pub scales: Vec<f32>,
    /// Sorted.
    pub glyphs: Vec<Glyph>,
    /// Sorted.
    pub kerning: Vec<((char, char), f32)>,
    pub outlined: bool,
    /// Top left corners of the style's border, and then of its focus ring: for each scale, one for each of
    /// [`CORNER_RADII`], since a small box has tighter corners. None is rounder than the style.
    pub rims: Option<FrameId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Glyph {
    pub character: char,
    pub advance: f32,
    /// A frame for each scale, and then as many for the outline. Their pivots are on the baseline.
    pub frames: Option<FrameId>,
}

impl Face {
    /// How far the focus ring reaches outside its box, and its width.
    pub const RING_REACH: f32 = 3.0;
    pub const RING_WIDTH: f32 = 1.5;

    pub fn glyph(&self, character: char) -> Option<&Glyph> {
        self.glyphs.binary_search_by_key(&character, |glyph| glyph.character).ok().map(|at| &self.glyphs[at])
    }

    pub fn kern(&self, left: char, right: char) -> f32 {
        self.kerning
            .binary_search_by_key(&(left, right), |(pair, _)| *pair)
            .map_or(0.0, |at| self.kerning[at].1)
    }
}

impl Text {
    pub fn pieces(&self, language: usize) -> &[Piece] {
        self.versions.get(language).or(self.versions.first()).map_or(&[], Vec::as_slice)
    }
}

impl Ui {
    /// The best language for a device's tag, such as `pt-BR`, `zh-Hant-TW` or `de_DE.UTF-8`.
    pub fn language_for(&self, tag: &str) -> Option<usize> {
        fn parts(tag: &str) -> impl Iterator<Item = &str> {
            let given = tag.split(['.', '@']).next().unwrap_or(tag).trim().split(['-', '_']);
            let has = |names: &[&str]| {
                given.clone().any(|part| names.iter().any(|name| name.eq_ignore_ascii_case(part)))
            };
            // Chinese is told apart by its script, which a tag often leaves to its region.
            let implied = has(&["zh"]) && !has(&["Hans", "Hant"]);
            let script = if has(&["TW", "HK", "MO"]) { "Hant" } else { "Hans" };
            given.chain(implied.then_some(script))
        }
        // Android still reports some languages by codes that were withdrawn, and Norwegian as Bokmål.
        fn current(language: &str) -> &str {
            let codes = [("iw", "he"), ("in", "id"), ("ji", "yi"), ("tl", "fil"), ("no", "nb")];
            codes
                .into_iter()
                .find(|(old, _)| old.eq_ignore_ascii_case(language))
                .map_or(language, |(_, new)| new)
        }
        let score = |own: &str| {
            let shared = parts(own)
                .skip(1)
                .filter(|part| parts(tag).skip(1).any(|wanted| wanted.eq_ignore_ascii_case(part)))
                .count();
            let same_language = current(parts(own).next()?).eq_ignore_ascii_case(current(parts(tag).next()?));
            same_language.then_some((std::cmp::Reverse(shared), parts(own).count()))
        };
        let scored = self.languages.iter().enumerate().filter_map(|(at, own)| Some((score(own)?, at)));
        scored.min().map(|(_, at)| at)
    }
}
