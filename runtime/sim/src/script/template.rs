//! Writes a script's values as words, into a buffer of fixed size.

use std::fmt::{self, Write};

use tickloft_shared::game::{Ease, Look, Repeat, Stat};
use tickloft_shared::ids::RefKind;
use tickloft_shared::pack::{self, Pack};
use tickloft_shared::schema::{self, Described};
use tickloft_shared::script::{Piece, Program, Type, Word};

use crate::entities::Entity;
use crate::level::Level;

/// Text that is cut off, between two characters, where it is full.
pub(super) struct Sentence<const BYTES: usize> {
    bytes: [u8; BYTES],
    len: usize,
}

impl<const BYTES: usize> Sentence<BYTES> {
    pub fn new() -> Self {
        Self { bytes: [0; BYTES], len: 0 }
    }

    pub fn as_str(&self) -> &str {
        str::from_utf8(&self.bytes[..self.len]).unwrap_or_default()
    }
}

impl<const BYTES: usize> Write for Sentence<BYTES> {
    fn write_str(&mut self, words: &str) -> fmt::Result {
        let words = &words.as_bytes()[..words.floor_char_boundary(BYTES - self.len)];
        self.bytes[self.len..][..words.len()].copy_from_slice(words);
        self.len += words.len();
        Ok(())
    }
}

/// All that is needed to name a script's values.
#[derive(Clone, Copy)]
pub(super) struct Naming<'a> {
    pub level: &'a Level,
    pub program: &'a Program,
    pub language: usize,
}

impl Naming<'_> {
    pub fn fill(self, template: Word, registers: &[Word; 256], out: &mut dyn Write) {
        let pieces = self.program.templates.get(template.as_number() as usize).into_iter().flatten();
        for piece in pieces {
            // Neither a sentence nor a string can fail.
            let _ = match *piece {
                Piece::Words(ref words) => out.write_str(words),
                Piece::Hole(register, ty) => self.write(registers[usize::from(register)], ty, out),
            };
        }
    }

    pub fn write(self, word: Word, ty: Type, out: &mut dyn Write) -> fmt::Result {
        let place = word.as_number() as usize;
        let variant = |ty: schema::Type| match ty {
            schema::Type::Choice(choice) => choice.variants.get(place).map(|variant| variant.name),
            _ => None,
        };
        let name = match ty {
            Type::Number | Type::Template => return number(word.as_number(), out),
            Type::Bool => Some(if word.as_flag() { "true" } else { "false" }),
            Type::Vector => {
                let vector = word.as_vector();
                out.write_str("(")?;
                number(vector.x.into(), out)?;
                out.write_str(", ")?;
                number(vector.y.into(), out)?;
                Some(")")
            }
            Type::Color => return write!(out, "#{:08x}", u32::from_be_bytes(word.as_color())),
            Type::Entity => {
                let entity = Entity::from_word(word);
                match self.level.kinds.get(entity.pool()).filter(|_| entity != Entity::NONE) {
                    Some(kind) => return write!(out, "{} {}", kind.name, entity.key().serial),
                    None => None,
                }
            }
            Type::Ref(kind) => match word.as_reference() {
                Some(index) => return self.reference(kind, index, out),
                None => None,
            },
            Type::Set(kind) if place != 0 => {
                let mut members = (0..32).filter(|bit| place >> bit & 1 == 1).enumerate();
                return members.try_for_each(|(nth, bit)| {
                    out.write_str(if nth > 0 { " | " } else { "" })?;
                    self.reference(kind, bit, out)
                });
            }
            Type::Set(_) => None,
            Type::Enum(which) => self
                .program
                .enums
                .get(usize::from(which))
                .and_then(|members| members.get(place))
                .map(|name| &**name),
            Type::Ease => variant(Ease::TYPE),
            Type::Repeat => variant(Repeat::TYPE),
            Type::Stat => variant(Stat::TYPE),
            Type::Look => variant(Look::TYPE),
        };
        out.write_str(name.unwrap_or("none"))
    }

    fn reference(self, kind: RefKind, index: usize, out: &mut dyn Write) -> fmt::Result {
        let pack = &self.level.pack;
        if let Some(text) = pack.art.ui.texts.get(index).filter(|_| kind == RefKind::Text) {
            return text.pieces(self.language).iter().try_for_each(|piece| match piece {
                pack::Piece::Words(words) => out.write_str(words),
                pack::Piece::Value(value, _) => {
                    write!(out, "{{{}}}", pack.settings().values[value.index()].name)
                }
            });
        }
        match name_of(pack, kind, index) {
            Some(name) => out.write_str(name),
            None => write!(out, "{} {index}", kind.noun()),
        }
    }
}

/// A pack keeps no names for its art and sound.
fn name_of(pack: &Pack, kind: RefKind, index: usize) -> Option<&String> {
    let settings = pack.settings();
    match kind {
        RefKind::Prefab => Some(&pack.prefabs.get(index)?.name),
        RefKind::Scene => Some(&pack.scenes.get(index)?.name),
        RefKind::Screen => Some(&pack.art.ui.screens.get(index)?.name),
        RefKind::Tag => pack.header.tags.get(index),
        RefKind::Signal => pack.header.signals.get(index),
        RefKind::CollisionLayer => settings.collision_layers.get(index),
        RefKind::Action => Some(&settings.actions.get(index)?.name),
        RefKind::Axis => Some(&settings.axes.get(index)?.name),
        RefKind::Item => Some(&settings.items.get(index)?.name),
        RefKind::Bus => Some(&settings.buses.get(index)?.name),
        _ => None,
    }
}

/// With up to three decimals, in integers only: formatting floats would add their tables to every player.
fn number(number: f64, out: &mut dyn Write) -> fmt::Result {
    if number.abs() >= 1e15 {
        return write!(out, "{}", number as i64);
    }
    let thousandths = (number.abs() * 1000.0).round() as u64;
    write!(out, "{}{}", if number < 0.0 && thousandths > 0 { "-" } else { "" }, thousandths / 1000)?;
    match thousandths % 1000 {
        0 => Ok(()),
        part if part.is_multiple_of(100) => write!(out, ".{}", part / 100),
        part if part.is_multiple_of(10) => write!(out, ".{:02}", part / 10),
        part => write!(out, ".{part:03}"),
    }
}
