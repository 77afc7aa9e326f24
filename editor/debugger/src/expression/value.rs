//! What an expression comes to, how one is read from memory, and how it is shown.

use glam::Vec2;
use tickloft_shared::Color;
use tickloft_shared::bytecode::{Shape, Type, Types, Word};
use tickloft_shared::game::{Ease, FieldType, Look, Repeat, Stat, ValueKind};
use tickloft_shared::ids::{RefKind, ValueId};
use tickloft_shared::schema::{self, Described};
use tickloft_sim::debug::{Datum, Handle, Part};

use super::{Outcome, Scope};

/// Once a value's text is this long, the rest of its parts are left out.
const LONGEST: usize = 100;

#[derive(Clone)]
pub(crate) enum Value<'s> {
    Plain(Word, Type),
    /// A member of an enum, a state or a choice, with the number and the name of each that it can be.
    Member(f64, Vec<(f64, &'s str)>),
    Text(String),
    /// A struct, an array, a list or a map, by its layout.
    Data(Spot<'s>, u16, &'s Types),
    /// A value of `project.ron` that has several items.
    List(ValueId),
    /// A component, or a record within one, by what its fields' names start with.
    Fields(Handle, String),
}

/// Where some words begin.
#[derive(Clone, Copy)]
pub(crate) struct Spot<'s> {
    pub memory: Memory<'s>,
    pub word: u32,
}

#[derive(Clone, Copy)]
pub(crate) enum Memory<'s> {
    Constant(&'s [Word]),
    Of(Handle),
    Globals,
    Values,
    Stack,
}

impl Spot<'_> {
    pub fn plus(self, words: u32) -> Self {
        Self { word: self.word.wrapping_add(words), ..self }
    }
}

impl<'s> Value<'s> {
    pub fn number(number: f64) -> Self {
        Self::Plain(Word::number(number), Type::Number)
    }

    pub fn flag(flag: bool) -> Self {
        Self::Plain(Word::flag(flag), Type::Bool)
    }

    pub fn vector(vector: Vec2) -> Self {
        Self::Plain(Word::vector(vector), Type::Vector)
    }

    pub fn entity(entity: Handle) -> Self {
        Self::Plain(entity.0, Type::Entity)
    }

    /// `first` is the number of the first of the names.
    pub fn among(word: Word, first: u32, names: impl Iterator<Item = &'s str>) -> Self {
        Self::Member(word.as_number(), (first..).map(f64::from).zip(names).collect())
    }

    /// Of a type of one word.
    pub fn typed(word: Word, ty: Type, types: &'s Types) -> Self {
        let described = match ty {
            Type::Enum(at) => {
                return Self::among(
                    word,
                    0,
                    types.enums.get(usize::from(at)).into_iter().flatten().map(String::as_str),
                );
            }
            Type::Ease => Ease::TYPE,
            Type::Repeat => Repeat::TYPE,
            Type::Stat => Stat::TYPE,
            Type::Look => Look::TYPE,
            Type::Row => return Self::Plain(word, Type::Number),
            _ => return Self::Plain(word, ty),
        };
        let variants = if let schema::Type::Choice(choice) = described { choice.variants } else { &[] };
        Self::among(word, 0, variants.iter().map(|variant| -> &'s str { variant.name }))
    }

    pub fn of_field(word: Word, ty: &'s FieldType) -> Self {
        let ty = match *ty {
            FieldType::Bool => Type::Bool,
            FieldType::Integer | FieldType::Number => Type::Number,
            FieldType::Vector => Type::Vector,
            FieldType::Color => Type::Color,
            FieldType::Ref { kind, .. } => Type::Ref(kind),
            FieldType::Set(kind) => Type::Set(kind),
            FieldType::Choice { ref members, .. } => {
                return Self::among(word, 0, members.iter().map(String::as_str));
            }
        };
        Self::Plain(word, ty)
    }

    /// A boolean and a member count too.
    pub fn as_number(&self) -> Option<f64> {
        match *self {
            Self::Plain(word, Type::Number | Type::Bool) => Some(word.as_number()),
            Self::Member(number, _) => Some(number),
            _ => None,
        }
    }

    pub fn as_vector(&self) -> Option<Vec2> {
        if let Self::Plain(word, Type::Vector) = self { Some(word.as_vector()) } else { None }
    }

    pub fn as_entity(&self) -> Option<Handle> {
        if let Self::Plain(word, Type::Entity) = self { Some(Handle(*word)) } else { None }
    }

    pub fn as_flag(&self) -> Outcome<bool> {
        let Self::Plain(word, Type::Bool) = self else {
            return Err("a condition must be true or false, as `score > 10` is".into());
        };
        Ok(word.as_flag())
    }
}

impl<'s> Scope<'s, '_> {
    pub fn word(&mut self, Spot { memory, word }: Spot) -> Outcome<Word> {
        let found = match memory {
            Memory::Constant(words) => words.get(word as usize).copied(),
            Memory::Of(owner) => self.read(Datum { owner, part: Part::Memory(word as u16) }),
            Memory::Globals => self.read(Datum::shared(Part::Global(word))),
            Memory::Stack => self.running.and_then(|running| running.sight.stack_word(word)),
            Memory::Values => match self.scene.catalog.value_word(word) {
                Some((whole, None)) => self.read(Datum::shared(whole)),
                Some((x, Some(y))) => {
                    let parts = [x, y].map(|part| self.read(Datum::shared(part)).unwrap_or_default());
                    Some(Word::vector(parts.map(|part| part.as_number() as f32).into()))
                }
                None => Some(Word(0)),
            },
        };
        found.ok_or_else(|| "this is no longer in memory".into())
    }

    /// How many items an array, a list, a map or a text has.
    pub fn length(&mut self, at: Spot, layout: u16, types: &Types) -> Outcome<u32> {
        let items = types.items(layout);
        Ok(if items.has_length {
            (self.word(at)?.as_number() as u32).min(items.capacity)
        } else {
            items.capacity
        })
    }

    pub fn load(&mut self, at: Spot<'s>, ty: Type, types: &'s Types) -> Outcome<Value<'s>> {
        let Type::Data(layout) = ty else { return Ok(Value::typed(self.word(at)?, ty, types)) };
        if !matches!(types.shape(layout), Shape::Text { .. }) {
            return Ok(Value::Data(at, layout, types));
        }
        let len = self.length(at, layout, types)?;
        let letter =
            |word: Word| char::from_u32(word.as_number() as u32).unwrap_or(char::REPLACEMENT_CHARACTER);
        (1..=len).map(|nth| self.word(at.plus(nth)).map(letter)).collect::<Outcome<_>>().map(Value::Text)
    }

    /// A number that one of the project's values holds.
    pub fn of_value(&self, value: ValueId, word: Word) -> Value<'s> {
        let pack = self.scene.pack();
        match pack.settings().values[value.index()].kind {
            _ if !pack.members(value).is_empty() => {
                Value::Member(word.as_number(), pack.names_held(value).collect())
            }
            ValueKind::Flag => Value::Plain(word, Type::Bool),
            ValueKind::Color => Value::Plain(word, Type::Color),
            ValueKind::Text => Value::Plain(word, Type::Ref(RefKind::Text)),
            ValueKind::Scene => Value::Plain(word, Type::Ref(RefKind::Scene)),
            ValueKind::Frame => Value::Plain(word, Type::Ref(RefKind::Frame)),
            _ => Value::Plain(word, Type::Number),
        }
    }

    /// All that tells a value from another of its type.
    pub fn content(&mut self, value: &Value<'s>) -> Outcome<Vec<Word>> {
        // Adding zero turns -0 into 0.
        Ok(match *value {
            Value::Plain(word, Type::Number) => vec![Word::number(word.as_number() + 0.0)],
            Value::Plain(word, Type::Vector) => vec![Word::vector(word.as_vector() + Vec2::ZERO)],
            Value::Plain(word, _) => vec![word],
            Value::Member(number, _) => vec![Word::number(number)],
            Value::Text(ref text) => text.chars().map(|letter| Word(letter.into())).collect(),
            Value::Data(at, layout, types) => {
                let items = types.items(layout);
                let used = match items.has_length {
                    true => 1 + self.length(at, layout, types)? * items.stride,
                    false => types.size(Type::Data(layout)),
                };
                (0..used).map(|nth| self.word(at.plus(nth))).collect::<Outcome<_>>()?
            }
            Value::List(_) | Value::Fields(..) => {
                let mut words = Vec::new();
                for part in self.children(value, usize::MAX)?.0 {
                    words.extend(part.value.and_then(|part| self.content(&part)).unwrap_or_default());
                }
                words
            }
        })
    }

    /// As a script would write it, with the end of a long one left out.
    pub fn show(&mut self, value: &Value<'s>) -> String {
        let (open, close) = match *value {
            Value::Text(ref text) => return format!("\"{text}\""),
            Value::Plain(word, Type::Ref(RefKind::Text)) if word.as_flag() => {
                return format!("\"{}\"", self.name_of(value));
            }
            Value::Plain(..) | Value::Member(..) => return self.name_of(value),
            Value::Data(_, layout, types) if let Shape::Struct { name, .. } = types.shape(layout) => {
                (format!("{name}("), ')')
            }
            Value::Fields(..) => ("(".to_owned(), ')'),
            _ => ("[".to_owned(), ']'),
        };
        let is_map = matches!(*value, Value::Data(_, layout, types) if matches!(types.shape(layout), Shape::Map { .. }));
        let (parts, count) = self.children(value, LONGEST / 3).unwrap_or_default();
        let (mut text, mut shown) = (open, 0);
        for part in parts {
            if text.len() > LONGEST {
                break;
            }
            let name = if is_map || close == ')' { format!("{}: ", part.name) } else { String::new() };
            let value = part.value.map_or_else(|_| "?".to_owned(), |value| self.show(&value));
            text += &format!("{}{name}{value}", if shown > 0 { ", " } else { "" });
            shown += 1;
        }
        format!("{text}{}{close}", if shown < count { ", …" } else { "" })
    }

    /// A value of one word or a text, without quotes. Any other has no name.
    pub fn name_of(&self, value: &Value) -> String {
        let (word, ty) = match value {
            &Value::Plain(word, ty) => (word, ty),
            Value::Member(held, names) => {
                let name = names.iter().find(|(own, _)| own == held);
                return name.map_or_else(|| "none".to_owned(), |(_, name)| (*name).to_owned());
            }
            Value::Text(text) => return text.clone(),
            _ => return String::new(),
        };
        match ty {
            Type::Bool => word.as_flag().to_string(),
            Type::Vector => format!("({}, {})", word.as_vector().x + 0.0, word.as_vector().y + 0.0),
            Type::Color => Color(word.as_color()).to_string(),
            Type::Entity => self.scene.entity_name(Handle(word)),
            Type::Ref(kind) => {
                word.as_reference().map_or_else(|| "none".into(), |at| self.reference(kind, at))
            }
            Type::Set(kind) => self.set(kind, self.scene.pack().tags_of(word).bits()),
            // What was kept in 32 bits is shown without the digits that widening it has made up.
            _ if f64::from(word.as_number() as f32) == word.as_number()
                && word.as_number().fract() != 0.0 =>
            {
                (word.as_number() as f32).to_string()
            }
            _ => (word.as_number() + 0.0).to_string(),
        }
    }

    pub fn set(&self, kind: RefKind, bits: u128) -> String {
        let names: Vec<_> =
            (0..128).filter(|bit| bits >> bit & 1 == 1).map(|bit| self.reference(kind, bit)).collect();
        if names.is_empty() { "none".into() } else { names.join(" | ") }
    }

    fn reference(&self, kind: RefKind, index: usize) -> String {
        let pack = self.scene.pack();
        let text =
            pack.art.ui.texts.get(index).filter(|_| kind == RefKind::Text).map(|text| text.name.as_str());
        text.or(pack.name_of(kind, index)).map_or_else(|| format!("{} {index}", kind.noun()), str::to_owned)
    }
}
