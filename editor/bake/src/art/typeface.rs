//! Font files, and the chain of them that one style takes its glyphs from.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::Vec2;
use tickloft_project::Project;
use tickloft_project::problems::Unplaced;
use tickloft_shared::game::Style;
use tickloft_shared::pack::CORNER_RADII;
use ttf_parser::gpos::{PairAdjustment, PositioningSubtable};
use ttf_parser::{Face, GlyphId, Tag};
use xxhash_rust::xxh3::xxh3_64;

const MAX_FONT_BYTES: u64 = 128 << 20;
/// Glyphs are baked for displays whose shorter side has this many pixels. Any other display, down to two thirds of the
/// first, draws the next larger size scaled down.
const DISPLAYS: [f32; 4] = [540.0, 720.0, 1080.0, 1440.0];
/// The largest font size that is baked, in pixels of the display.
const LARGEST: f32 = 512.0;

/// A font file that has been parsed once, so parsing it again cannot fail.
#[derive(Clone)]
pub struct Font {
    bytes: Arc<Cow<'static, [u8]>>,
    hash: u64,
}

impl Font {
    pub fn load(project: &Project, written: &str) -> Result<Self, Unplaced> {
        let path = project.find_data(written)?;
        let bytes = project
            .read_data_up_to(&path, MAX_FONT_BYTES)
            .map_err(|error| (format!("cannot read `{path}`: {error}"), None))?;
        let help = || Some("give a TTF or OTF file with outlines; convert a WOFF file first".to_owned());
        let face =
            Face::parse(&bytes, 0).map_err(|error| (format!("`{path}` is not a font ({error})"), help()))?;
        if face.tables().glyf.is_none() && face.tables().cff.is_none() {
            return Err((format!("`{path}` has no outlines that can be read"), help()));
        }
        Ok(Self { hash: xxh3_64(&bytes), bytes: Arc::new(bytes.into()) })
    }

    fn built_in() -> impl Iterator<Item = Self> {
        use epaint_default_fonts::{EMOJI_ICON, NOTO_EMOJI_REGULAR, UBUNTU_LIGHT};
        (0..)
            .zip([UBUNTU_LIGHT, NOTO_EMOJI_REGULAR, EMOJI_ICON])
            .map(|(hash, bytes)| Self { bytes: Arc::new(bytes.into()), hash })
    }

    pub fn face(&self) -> Face<'_> {
        Face::parse(&self.bytes, 0).expect("it was parsed when it was loaded")
    }
}

/// All that one style needs baked.
pub struct Typeface {
    pub style: Style,
    /// In the order in which they are tried.
    pub fonts: Vec<Font>,
    pub scales: Vec<f32>,
    /// Each character's font and glyph, or none for one that no font has.
    pub glyphs: BTreeMap<char, Option<(usize, GlyphId)>>,
    /// The pairs of characters that are adjacent in some text, for kerning.
    pub pairs: BTreeSet<(char, char)>,
}

impl Typeface {
    pub fn new(style: Style, fonts: impl Iterator<Item = Font>, view: Vec2) -> Self {
        let scale = |side: f32| {
            if style.pixelated { 1.0 } else { (side / view.min_element()).min(LARGEST / style.size) }
        };
        let mut scales = DISPLAYS.map(scale).to_vec();
        scales.dedup();
        Self {
            style,
            fonts: fonts.chain(Font::built_in()).collect(),
            scales,
            glyphs: BTreeMap::new(),
            pairs: BTreeSet::new(),
        }
    }

    /// The same fonts and sizes, with no glyph yet.
    pub fn emptied(&self) -> Self {
        let (style, fonts, scales) = (self.style.clone(), self.fonts.clone(), self.scales.clone());
        Self { style, fonts, scales, glyphs: BTreeMap::new(), pairs: BTreeSet::new() }
    }

    /// Adds the glyphs of `words`, and returns the characters that none of its fonts has.
    pub fn add(&mut self, words: &str) -> Vec<char> {
        let invisible = |c: &char| {
            c.is_control()
                || matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}')
        };
        self.pairs.extend(words.chars().zip(words.chars().skip(1)));
        let mut lacking = Vec::new();
        for character in words.chars().filter(|character| !invisible(character)) {
            let look_up = |wanted: char| {
                self.fonts.iter().enumerate().find_map(|(at, font)| {
                    Some((at, font.face().glyph_index(wanted).filter(|glyph| glyph.0 != 0)?))
                })
            };
            let glyph = self.glyphs.entry(character).or_insert_with(|| {
                look_up(character).or_else(|| character.is_whitespace().then(|| look_up(' '))?)
            });
            lacking.extend(glyph.is_none().then_some(character));
        }
        lacking
    }

    pub fn is_outlined(&self) -> bool {
        self.style.outline > 0.0
    }

    /// At most how many frames it bakes to, and about how many pixels.
    pub fn cost(&self) -> (usize, f64) {
        let layers = self.glyphs.len() * (1 + usize::from(self.is_outlined()));
        let side = f64::from(self.style.size + 2.0 * self.style.outline);
        let area: f64 = self.scales.iter().map(|&scale| (side * f64::from(scale)).powi(2)).sum();
        ((layers + 2 * CORNER_RADII.len()) * self.scales.len(), layers as f64 * area)
    }

    /// A cache key, which is equal exactly when baking would give the same result.
    pub fn key(&self) -> u64 {
        let Style { size, bold, pixelated, outline, radius, border, .. } = self.style;
        let fonts: Vec<_> = self.fonts.iter().map(|font| font.hash).collect();
        xxh3_64(
            format!(
                "{:?}",
                (
                    size,
                    bold,
                    pixelated,
                    outline,
                    radius,
                    border,
                    fonts,
                    &self.scales,
                    &self.glyphs,
                    &self.pairs
                )
            )
            .as_bytes(),
        )
    }
}

/// How much closer or further a font sets two glyphs, in its own units.
pub fn kerning(face: &Face, left: GlyphId, right: GlyphId) -> i16 {
    let positioned = face.tables().gpos.and_then(|table| {
        let feature = table.features.into_iter().find(|feature| feature.tag == Tag::from_bytes(b"kern"))?;
        let lookups = feature.lookup_indices.into_iter().filter_map(|index| table.lookups.get(index));
        lookups.flat_map(|lookup| lookup.subtables.into_iter::<PositioningSubtable>()).find_map(|subtable| {
            let PositioningSubtable::Pair(pairs) = subtable else { return None };
            let covered = pairs.coverage().get(left)?;
            let (first, _) = match pairs {
                PairAdjustment::Format1 { sets, .. } => sets.get(covered)?.get(right)?,
                PairAdjustment::Format2 { classes, matrix, .. } => {
                    matrix.get((classes.0.get(left), classes.1.get(right)))?
                }
            };
            Some(first.x_advance)
        })
    });
    let listed = || {
        face.tables()
            .kern?
            .subtables
            .into_iter()
            .filter(|table| table.horizontal)
            .find_map(|table| table.glyphs_kerning(left, right))
    };
    positioned.or_else(listed).unwrap_or(0)
}
