//! The longest that a text can become, so that room for its letters is reserved at load.

use tickloft_shared::game::ValueKind;
use tickloft_shared::ids::{TextId, ValueId};
use tickloft_shared::pack::{MAX_TEXT, Piece, Text};

use super::Level;

/// A sign, twenty digits, a separator and a suffix.
const LONGEST_NUMBER: usize = 24;

/// A text can show a value's text, and that another's.
pub(crate) const MAX_TEXT_DEPTH: u32 = 2;

/// The most letters that a text can come to in any language. `shows` is told each value that it can show.
pub(crate) fn most_letters(level: &Level, id: TextId, shows: &mut dyn FnMut(ValueId)) -> usize {
    let texts = &level.pack.art.ui.texts;
    let is_text = |value: &ValueId| level.project().values[value.index()].kind == ValueKind::Text;
    let mut longest = |text: &Text, inner: usize| {
        let mut length = |piece: &Piece| match piece {
            Piece::Words(words) => words.chars().count(),
            Piece::Own(..) => LONGEST_NUMBER,
            Piece::Value(value, _) => {
                shows(*value);
                match level.project().values[value.index()].kind {
                    ValueKind::Text => inner,
                    ValueKind::Letters => level.pack.letters_each(*value),
                    _ => LONGEST_NUMBER,
                }
            }
        };
        let versions = text.versions.iter().map(|pieces| pieces.iter().map(&mut length).sum::<usize>());
        versions.max().unwrap_or(0).min(MAX_TEXT)
    };
    let text = &texts[id.index()];
    let nests =
        text.versions.iter().flatten().any(|piece| matches!(piece, Piece::Value(value, _) if is_text(value)));
    let stored = || texts.iter().filter(|text| text.stored);
    let depth = if nests { MAX_TEXT_DEPTH } else { 0 };
    let inner = (0..depth).fold(0, |inner, _| stored().map(|text| longest(text, inner)).max().unwrap_or(0));
    longest(text, inner)
}
