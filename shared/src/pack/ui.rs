//! Screens, the texts on them in every language, and the glyphs that those are drawn with.

use serde::{Deserialize, Serialize};

use super::Pack;
use crate::game::{MAX_WIDGET_DEPTH, MAX_WIDGETS, ScreenSettings, ValueKind, Widget};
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
    /// One for each style and a last for widgets with none, if there is any screen.
    pub faces: Vec<Face>,
    /// A white pixel, followed by a top left corner for each of [`CORNER_RADII`].
    pub shapes: FrameId,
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
    /// A value can hold it.
    pub stored: bool,
    /// One for each language, or one for all.
    pub versions: Vec<Vec<Piece>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Piece {
    Words(String),
    Value(ValueId, NumberFormat),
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
        let score = |own: &str| {
            let shared = parts(own)
                .skip(1)
                .filter(|part| parts(tag).skip(1).any(|wanted| wanted.eq_ignore_ascii_case(part)))
                .count();
            let same_language = parts(own).next()?.eq_ignore_ascii_case(parts(tag).next()?);
            same_language.then_some((std::cmp::Reverse(shared), parts(own).count()))
        };
        let scored = self.languages.iter().enumerate().filter_map(|(at, own)| Some((score(own)?, at)));
        scored.min().map(|(_, at)| at)
    }
}

impl Pack {
    /// What a value of a text, a scene or a language holds, by a name that outlasts updates.
    pub fn name_in(&self, kind: ValueKind, number: f64) -> Option<&str> {
        let at = (number as usize).checked_sub(1)?;
        match kind {
            ValueKind::Text => self.art.ui.texts.get(at).map(|text| text.name.as_str()),
            ValueKind::Scene => self.scenes.get(at).map(|scene| scene.name.as_str()),
            ValueKind::Language => self.art.ui.languages.get(at).map(String::as_str),
            _ => None,
        }
    }

    /// The reverse of [`Self::name_in`].
    pub fn number_of(&self, kind: ValueKind, name: &str) -> Option<f64> {
        let names = (1..).map_while(|number| Some((number, self.name_in(kind, f64::from(number))?)));
        names.into_iter().find(|(_, own)| *own == name).map(|(number, _): (u32, _)| number.into())
    }

    pub(super) fn check_ui(&self) -> Result<(), String> {
        let ui = &self.art.ui;
        let ensure = |holds: bool, why: &str| if holds { Ok(()) } else { Err(why.to_owned()) };
        let frames = |first: Option<FrameId>, count: usize| {
            ensure(
                first.is_none_or(|first| first.index() + count <= self.art.frames.len()),
                "a glyph is missing",
            )
        };
        for piece in ui.texts.iter().flat_map(|text| &text.versions).flatten() {
            if let Piece::Value(value, format) = piece {
                self.check(value)?;
                let fits = !matches!(format, NumberFormat::Decimals(7..) | NumberFormat::Padded(17..));
                ensure(fits, "a number has too many digits")?;
            }
        }
        if ui.screens.is_empty() {
            return Ok(());
        }
        ensure(ui.faces.len() == self.settings().styles.len() + 1, "a style has no face")?;
        frames(Some(ui.shapes), 1 + CORNER_RADII.len())?;
        for face in &ui.faces {
            let sizes = face.scales.len();
            let scaled = sizes > 0 && face.scales.iter().all(|scale| (1e-3..=1e3).contains(scale));
            let advances = face.glyphs.iter().map(|glyph| glyph.advance);
            let mut lengths =
                advances.chain(face.kerning.iter().map(|pair| pair.1)).chain([face.capital_height]);
            ensure(scaled && lengths.all(|length| length.abs() <= 1e6), "a face's sizes are out of range")?;
            frames(face.rims, 2 * sizes * CORNER_RADII.len())?;
            let each = sizes * (1 + usize::from(face.outlined));
            face.glyphs.iter().try_for_each(|glyph| frames(glyph.frames, each))?;
        }
        for screen in &ui.screens {
            self.check(&screen.settings)?;
            let (mut copies, mut total) = (Vec::<usize>::new(), 0);
            for (depth, widget) in &screen.widgets {
                self.check(widget)?;
                let depth = usize::from(*depth);
                ensure(depth <= copies.len().min(MAX_WIDGET_DEPTH), "widgets nest wrongly")?;
                copies.truncate(depth);
                let own =
                    copies.last().unwrap_or(&1) * widget.repeat.map_or(1, |repeat| repeat.count as usize);
                total += own;
                ensure(total <= MAX_WIDGETS, "a screen has too many widgets")?;
                copies.push(own);
            }
        }
        Ok(())
    }
}
