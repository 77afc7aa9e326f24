//! Fills values into a text, breaks it into lines and places its letters.

use std::fmt::{self, Write};

use glam::Vec2;
use tickloft_shared::game::ValueKind;
use tickloft_shared::ids::{TextId, ValueId};
use tickloft_shared::pack::{Face, NumberFormat, Piece, Text};

use crate::core::math::{MinMax, scientific};
use crate::scene::level::{Level, MAX_TEXT_DEPTH};
use crate::scene::state::Letter;

/// Where a text's placeholders get their numbers: a widget, or an entity with a label.
pub(crate) trait Numbers {
    fn level(&self) -> &Level;

    fn value(&self, value: ValueId) -> f64;

    /// The whole table of values.
    fn table(&self) -> &[f64];

    /// For `{self.NAME}`.
    fn own(&self, _name: &str) -> Option<f64> {
        None
    }
}

/// What a value of the kind `Letters` holds. Its index says which of its texts is meant.
fn letters(values: &dyn Numbers, value: ValueId) -> impl Iterator<Item = char> {
    let (level, spec) = (values.level(), &values.level().project().values[value.index()]);
    let mut texts =
        values.table()[level.slot(value, 0)..][..spec.count as usize].chunks(level.pack.letters_each(value));
    let nth = spec.index.map_or(Some(0), |index| (values.value(index) as usize).checked_sub(1));
    let codes = nth.and_then(|nth| texts.nth(nth)).into_iter().flatten();
    codes.map_while(|&code| char::from_u32(code as u32).filter(|&letter| letter != '\0'))
}

/// Writes letters until its room is full.
struct Pen<'a> {
    room: &'a mut [Letter],
    len: usize,
    face: &'a Face,
}

impl Write for Pen<'_> {
    fn write_str(&mut self, words: &str) -> fmt::Result {
        for character in words.chars().take(self.room.len() - self.len) {
            let glyph = self.face.glyph(character);
            let before = self.room[..self.len].last();
            self.room[self.len] = Letter {
                character,
                frames: glyph.and_then(|glyph| glyph.frames),
                advance: glyph.map_or(0.0, |glyph| glyph.advance),
                kern: before.map_or(0.0, |before| self.face.kern(before.character, character)),
                at: Vec2::ZERO,
            };
            self.len += 1;
        }
        Ok(())
    }
}

impl Pen<'_> {
    fn text(&mut self, text: &Text, values: &dyn Numbers, language: usize, depth: u32) -> fmt::Result {
        let level = values.level();
        text.pieces(language).iter().try_for_each(|piece| match *piece {
            Piece::Words(ref words) => self.write_str(words),
            Piece::Value(value, _) if level.project().values[value.index()].kind == ValueKind::Text => {
                let held = (values.value(value) as usize)
                    .checked_sub(1)
                    .and_then(|at| level.pack.art.ui.texts.get(at));
                held.filter(|_| depth < MAX_TEXT_DEPTH)
                    .map_or(Ok(()), |held| self.text(held, values, language, depth + 1))
            }
            Piece::Value(value, _) if level.project().values[value.index()].kind == ValueKind::Letters => {
                letters(values, value).try_for_each(|letter| self.write_char(letter))
            }
            Piece::Value(value, format) => self.number(values.value(value), format),
            Piece::Own(ref name, format) => match values.own(name) {
                Some(number) => self.number(number, format),
                None => self.write_str("-"),
            },
        })
    }

    /// In integers only: formatting floats would add their tables to every player.
    fn number(&mut self, number: f64, format: NumberFormat) -> fmt::Result {
        let scaled = |decimals: u32| (number.abs() * 10u64.pow(decimals) as f64).round() as u64;
        let (units, decimals) = match format {
            NumberFormat::Plain if number.fract() == 0.0 || scaled(2).is_multiple_of(100) => (scaled(0), 0),
            NumberFormat::Plain if scaled(2).is_multiple_of(10) => (scaled(1), 1),
            NumberFormat::Plain => (scaled(2), 2),
            NumberFormat::Decimals(decimals) => (scaled(decimals.into()), decimals.into()),
            NumberFormat::Padded(_) => (scaled(0), 0),
            NumberFormat::Percent => (scaled(2), 0),
            NumberFormat::Clock => (number.abs().ceil() as u64, 0),
        };
        // It has more digits than the integer holds.
        if units == u64::MAX {
            return match format {
                NumberFormat::Percent => write!(self, "{}%", scientific(number * 100.0)),
                _ => write!(self, "{}", scientific(number)),
            };
        }
        self.write_str(if number < 0.0 && units > 0 { "-" } else { "" })?;
        let one = 10u64.pow(decimals);
        match format {
            NumberFormat::Padded(digits) => write!(self, "{units:0digits$}", digits = usize::from(digits)),
            NumberFormat::Percent => write!(self, "{units}%"),
            NumberFormat::Clock => write!(self, "{}:{:02}", units / 60, units % 60),
            _ if decimals == 0 => write!(self, "{units}"),
            _ => write!(self, "{}.{:0decimals$}", units / one, units % one, decimals = decimals as usize),
        }
    }
}

/// Returns how many letters it wrote.
pub(crate) fn fill(
    id: TextId,
    values: &dyn Numbers,
    language: usize,
    face: &Face,
    room: &mut [Letter],
) -> usize {
    let mut pen = Pen { room, len: 0, face };
    // The pen never fails.
    let _ = pen.text(&values.level().pack.art.ui.texts[id.index()], values, language, 0);
    pen.len
}

/// FNV-1a.
pub(super) fn digest(letters: &[Letter]) -> u64 {
    letters.iter().fold(0xcbf2_9ce4_8422_2325, |hash, letter| {
        (hash ^ u64::from(letter.character)).wrapping_mul(0x100_0000_01b3)
    })
}

/// Breaks lines at `width`, places each at `align` of the spare width, and returns the widest and their count.
pub(crate) fn wrap(letters: &mut [Letter], width: f32, align: f32, line_height: f32) -> (f32, usize) {
    let (mut rest, mut widest, mut lines) = (letters, 0f32, 0);
    while !rest.is_empty() {
        let (line, after) = rest.split_at_mut(line_length(rest, width));
        let (mut pen, mut inked) = (-line[0].kern, 0.0);
        for letter in line.iter_mut() {
            letter.at = Vec2::new(pen + letter.kern, lines as f32 * line_height);
            pen = letter.at.x + letter.advance;
            inked = if is_space(letter.character) { inked } else { pen };
        }
        line.iter_mut().for_each(|letter| letter.at.x += (width - inked) * align);
        (rest, widest, lines) = (after, widest.at_least(inked), lines + 1);
    }
    (widest, lines)
}

/// At least one letter. A word that is wider than the line breaks where it must.
fn line_length(letters: &[Letter], width: f32) -> usize {
    /// Sums round differently, and a text must fit the width that was measured for it.
    const SLACK: f32 = 0.05;
    let (mut pen, mut last_break) = (-letters[0].kern, None);
    for (at, letter) in letters.iter().enumerate() {
        if letter.character == '\n' {
            return at + 1;
        }
        if at > 0 && may_break(letters[at - 1].character, letter.character) {
            last_break = Some(at);
        }
        pen += letter.kern + letter.advance;
        if at > 0 && pen > width + SLACK && !is_space(letter.character) {
            return last_break.unwrap_or(at);
        }
    }
    letters.len()
}

fn is_space(character: char) -> bool {
    matches!(character, ' ' | '\t' | '\n' | '\u{200b}' | '\u{3000}')
}

fn may_break(before: char, after: char) -> bool {
    const NEVER_FIRST: &str =
        "、。，．・：；！？）」』】〕〉》”’ー々ゝゞヽヾ…ぁぃぅぇぉっゃゅょゎァィゥェォッャュョヮ,.:;!?)]%";
    const NEVER_LAST: &str = "（「『【〔〈《“‘([";
    // Chinese and Japanese have no spaces between words. Korean has, and so is not listed.
    let unspaced = |character| matches!(character, '\u{2e80}'..='\u{312f}' | '\u{3190}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{ff00}'..='\u{ffef}' | '\u{20000}'..='\u{3ffff}');
    let after_dash = matches!(before, '-' | '–' | '—') && after.is_alphabetic();
    (is_space(before) || after_dash || unspaced(before) || unspaced(after))
        && !is_space(after)
        && !NEVER_FIRST.contains(after)
        && !NEVER_LAST.contains(before)
}
