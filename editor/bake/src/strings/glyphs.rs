//! Finds a glyph for each character that a style shows, and warns of those that cannot be drawn rightly.

use std::collections::BTreeSet;

use tickloft_shared::game::ValueKind;
use tickloft_shared::pack::{Piece, Text};

use super::{Localisation, Origin};
use crate::findings::Findings;

/// What a number can be shown with.
const FIGURES: &str = "0123456789-.:%e";

/// Printable ASCII, and in both cases what scripts write into the texts that they build.
pub(super) fn built_characters(written: &BTreeSet<char>) -> String {
    let cases =
        written.iter().flat_map(|letter| letter.to_uppercase().chain(letter.to_lowercase()).chain([*letter]));
    BTreeSet::from_iter((' '..='~').chain(cases)).into_iter().collect()
}

impl Localisation {
    /// Gives each typeface the characters that its style shows, and returns those of each text that no font has.
    pub(super) fn add_glyphs(&mut self) -> Vec<BTreeSet<char>> {
        let holds_text = |piece: &Piece| matches!(piece, Piece::Value(value, _) if self.values[value.index()].kind == ValueKind::Text);
        let builds_text = |piece: &Piece| matches!(piece, Piece::Value(value, _) if self.values[value.index()].kind == ValueKind::Letters);
        let holds_text = |piece: &Piece| holds_text(piece) || builds_text(piece);
        let (mut lacking, named) =
            (vec![BTreeSet::new(); self.texts.len()], self.typefaces.len().saturating_sub(1));
        for (at, typeface) in self.typefaces.iter_mut().enumerate() {
            let style = (at < named).then(|| typeface.style.name.clone());
            let own = |text: &Text| self.styles[&text.name].contains(&style);
            let nests =
                self.texts.iter().any(|text| own(text) && text.versions.iter().flatten().any(holds_text));
            for (text, lacking) in
                self.texts.iter().zip(&mut lacking).filter(|(text, _)| own(text) || (nests && text.stored))
            {
                for piece in text.versions.iter().flatten() {
                    match piece {
                        Piece::Words(words) => lacking.extend(typeface.add(words)),
                        Piece::Value(..) if builds_text(piece) => {
                            lacking.extend(typeface.add(&self.built_characters))
                        }
                        // Figures are not kerned, so that a counter does not jitter.
                        Piece::Value(..) | Piece::Own(..) => {
                            FIGURES.split("").for_each(|figure| lacking.extend(typeface.add(figure)))
                        }
                    }
                }
            }
        }
        lacking
    }

    pub(super) fn find_glyphs(&mut self, origins: &[Origin], found: &mut Findings) {
        let lacking = self.add_glyphs();
        for ((text, lacking), origin) in self.texts.iter().zip(lacking).zip(origins) {
            if !lacking.is_empty() {
                let listed: Vec<_> = lacking
                    .iter()
                    .take(8)
                    .map(|&lost: &char| format!("`{lost}` (U+{:04X})", u32::from(lost)))
                    .collect();
                let more = if lacking.len() > 8 {
                    format!(" and {} more", lacking.len() - 8)
                } else {
                    String::new()
                };
                origin.warning(
                    found,
                    format!("no font has a glyph for {}{more}", listed.join(", ")),
                    Some("add a font that has it to `fonts` in project.ron".into()),
                );
            }
            let words = text
                .versions
                .iter()
                .flatten()
                .filter_map(|piece| if let Piece::Words(words) = piece { Some(words) } else { None });
            for script in BTreeSet::from_iter(words.flat_map(|words| words.chars()).filter_map(shaped_script))
            {
                let message = format!(
                    "{script} needs shaping, which Tickloft does not do: its letters are drawn one by one, from left to right"
                );
                origin.warning(found, message, Some("show this text as a picture".into()));
            }
        }
    }
}

/// The scripts whose letters join, stack, change places or run from right to left.
fn shaped_script(character: char) -> Option<&'static str> {
    Some(match u32::from(character) {
        0x590..=0x5ff | 0xfb1d..=0xfb4f => "Hebrew",
        0x600..=0x6ff | 0x750..=0x77f | 0x870..=0x8ff | 0xfb50..=0xfdff | 0xfe70..=0xfefc => "Arabic",
        0x700..=0x86f => "This right-to-left script",
        0x900..=0x97f => "Devanagari",
        0x980..=0x9ff => "Bengali",
        0xa00..=0xdff => "This Indic script",
        0xe00..=0xe7f => "Thai",
        0xe80..=0xeff => "Lao",
        0xf00..=0xfff => "Tibetan",
        0x1000..=0x109f => "Burmese",
        0x1780..=0x17ff => "Khmer",
        0x1800..=0x18af => "Mongolian",
        _ => return None,
    })
}
