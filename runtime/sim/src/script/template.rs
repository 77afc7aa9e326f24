//! Writes a script's values as words, without allocating.

use std::fmt::{self, Write};

use tickloft_shared::bytecode::{Piece, Program, Type, Word};
use tickloft_shared::game::{Ease, Look, Repeat, Stat};
use tickloft_shared::ids::RefKind;
use tickloft_shared::pack;
use tickloft_shared::schema::{self, Described};

use crate::core::entity::Entity;
use crate::core::math::decimal;
use crate::scene::level::Level;

/// The most decimals that a number is written with.
const PLACES: u32 = 3;

/// All that is needed to name a script's values.
#[derive(Clone, Copy)]
pub(super) struct ValueWriter<'a> {
    pub level: &'a Level,
    pub program: &'a Program,
    pub language: usize,
}

impl ValueWriter<'_> {
    pub fn fill(self, template: Word, registers: &[Word; 256], out: &mut dyn Write) {
        let mut pieces = self.program.templates.get(template.as_number() as usize).into_iter().flatten();
        // An error only means that `out` is full.
        let _ = pieces.try_for_each(|piece| match *piece {
            Piece::Words(ref words) => out.write_str(words),
            Piece::Hole(register, ty) => self.write(registers[usize::from(register)], ty, out),
        });
    }

    pub fn write(self, word: Word, ty: Type, out: &mut dyn Write) -> fmt::Result {
        let place = word.as_number() as usize;
        let variant = |ty: schema::Type| match ty {
            schema::Type::Choice(choice) => choice.variants.get(place).map(|variant| variant.name),
            _ => None,
        };
        let name = match ty {
            Type::Number | Type::Template => return write!(out, "{}", decimal(word.as_number(), PLACES)),
            Type::Bool => Some(if word.as_flag() { "true" } else { "false" }),
            Type::Vector => {
                let [x, y] = word.as_vector().to_array().map(|part| decimal(part.into(), PLACES));
                return write!(out, "({x}, {y})");
            }
            Type::Color => return write!(out, "#{:08x}", u32::from_be_bytes(word.as_color())),
            Type::Entity => {
                let entity = Entity::from_word(word);
                match self.level.prefabs.get(entity.pool()).filter(|_| entity != Entity::NONE) {
                    Some(kind) => return write!(out, "{} {}", kind.name, entity.key().serial),
                    None => None,
                }
            }
            Type::Ref(kind) => match word.as_reference() {
                Some(index) => return self.reference(kind, index, out),
                None => None,
            },
            Type::Set(kind) if word.as_flag() => {
                let bits = self.level.pack.tags_of(word).bits();
                let mut members = (0..128).filter(|bit| bits >> bit & 1 == 1).enumerate();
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
                pack::Piece::Own(name, _) => write!(out, "{{self.{name}}}"),
                pack::Piece::Value(value, _) => {
                    write!(out, "{{{}}}", pack.settings().values[value.index()].name)
                }
            });
        }
        match pack.name_of(kind, index) {
            Some(name) => out.write_str(name),
            None => write!(out, "{} {index}", kind.noun()),
        }
    }
}
