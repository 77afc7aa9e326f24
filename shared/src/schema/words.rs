//! A record as a row of words, which is how scripts and rules reach its fields in play.
//!
//! Each number, flag, vector, colour, reference and set is one word. A record has its fields' words in their order. A
//! choice has one for its variant, and then those of every variant's fields. Lists and texts have none. A field's id
//! within its component is the place of its word.
//!
//! A choice that can hold a list or a text has no words either, since a variant that is chosen in play could not be given
//! one. The exception is a choice marked `#[baked_lists = true]`, whose user finds the lists in the value that was baked.

use serde::{Deserialize, Serialize};

use super::ids::lower_set;
use super::{Described, Field, Fields, Quantity, Record, Resolve, Type, Value, Visit};
use crate::ids::RefKind;
use crate::word::Word;

/// What every component has beside its own fields, unless one of those has this name.
pub const ENABLED: Field = Field {
    name: "enabled",
    doc: " While it is false, the component does nothing.",
    ty: Type::Bool,
    quantity: Quantity::ANY,
    default: Some(|| Value::Bool(true)),
};

impl Type {
    /// How many words a value has.
    pub const fn words(&self) -> u16 {
        match self {
            Self::Record(record) => record.words(),
            _ if !self.is_plain() => 0,
            Self::Optional(inner) => inner.words(),
            Self::Choice(choice) => {
                let (mut sum, mut rest) = (1, choice.variants);
                while let [variant, later @ ..] = rest {
                    (sum, rest) = (sum + variant.words(), later);
                }
                sum
            }
            _ => 1,
        }
    }

    /// Whether its words are all that a copy of it needs.
    const fn is_plain(&self) -> bool {
        match self {
            Self::Text | Self::List(_) | Self::OfField => false,
            Self::Optional(inner) => inner.is_plain(),
            Self::Record(record) => record.is_plain(),
            Self::Choice(choice) => {
                let (mut plain, mut rest) = (true, choice.variants);
                while let [variant, later @ ..] = rest {
                    (plain, rest) = (plain && variant.is_plain(), later);
                }
                plain || choice.has_baked_lists
            }
            _ => true,
        }
    }
}

impl Record {
    const fn words(&self) -> u16 {
        let (mut sum, mut rest) = (0, self.fields);
        while let [field, later @ ..] = rest {
            (sum, rest) = (sum + field.ty.words(), later);
        }
        sum
    }

    pub(crate) const fn is_plain(&self) -> bool {
        let (mut plain, mut rest) = (true, self.fields);
        while let [field, later @ ..] = rest {
            (plain, rest) = (plain && field.ty.is_plain(), later);
        }
        plain
    }

    /// [`Self::field`] for constants.
    pub const fn has_field(&self, name: &str) -> bool {
        let (mut found, mut rest) = (false, self.fields);
        while let [field, later @ ..] = rest {
            (found, rest) = (found || field.name.as_bytes().eq_ignore_ascii_case(name.as_bytes()), later);
        }
        found
    }
}

/// Whether `place` is one of the words of a `T`. If not, it moves on past them.
#[inline]
pub fn has_word<T: Described>(place: &mut u16) -> bool {
    place.checked_sub(T::WORDS).map(|later| *place = later).is_none()
}

/// The word methods of [`Described`], for a type that is one word. `identity` gives the closures their types.
macro_rules! one_word {
    ($to_word:expr, $of_word:expr) => {
        #[inline]
        fn word(&self, _: u16) -> $crate::word::Word {
            std::convert::identity::<fn(Self) -> $crate::word::Word>($to_word)(*self)
        }

        #[inline]
        fn set_word(&mut self, _: u16, word: $crate::word::Word, wide_sets: &[$crate::ids::Tags]) {
            *self = std::convert::identity::<fn($crate::word::Word, &[$crate::ids::Tags]) -> Self>($of_word)(
                word, wide_sets,
            );
        }

        #[inline]
        fn copy_words(&mut self, from: &Self) {
            *self = *from;
        }
    };
}
pub(super) use one_word;

/// A value for the component's field that is named beside it, under the key `field`. A file writes it as it would
/// that field.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FieldValue(#[doc(hidden)] pub Word);

impl From<f64> for FieldValue {
    fn from(number: f64) -> Self {
        Self(Word::number(number))
    }
}

impl From<bool> for FieldValue {
    fn from(flag: bool) -> Self {
        Self(Word::flag(flag))
    }
}

impl From<glam::Vec2> for FieldValue {
    fn from(vector: glam::Vec2) -> Self {
        Self(Word::vector(vector))
    }
}

impl From<crate::Color> for FieldValue {
    fn from(color: crate::Color) -> Self {
        Self(Word::color(color.0))
    }
}

impl Fields {
    /// The component's field that these name, whose type a [`FieldValue`] among them has.
    pub fn named_field(&self) -> Option<&str> {
        self.get("field")?.as_text()
    }
}

impl Described for FieldValue {
    const TYPE: Type = Type::OfField;

    fn blank() -> Self {
        Self::default()
    }

    fn to_value(&self) -> Value {
        Value::Number(self.0.as_number())
    }

    fn lower(value: &Value, names: &mut dyn Resolve) -> Result<Self, String> {
        Self::lower_beside(value, &Fields::default(), names)
    }

    fn lower_beside(value: &Value, others: &Fields, names: &mut dyn Resolve) -> Result<Self, String> {
        let ty = others.named_field().and_then(|field| names.type_of_field(field));
        let mut reference = |kind: RefKind, name| names.resolve(kind, name).map(Word::reference);
        Ok(Self(match (value, ty) {
            (Value::Number(number), _) => Word::number(*number),
            (Value::Bool(flag), _) => Word::flag(*flag),
            (Value::Vec2(vector), _) => Word::vector(*vector),
            (Value::Color(color), _) => Word::color(color.0),
            (Value::Text(name), Some(Type::Ref(kind) | Type::Optional(&Type::Ref(kind)))) => {
                reference(kind, name)?
            }
            (Value::List(_), Some(Type::Set(kind))) => Word::set(lower_set(value, kind, names)?),
            (Value::Variant(name, _), Some(Type::Choice(choice))) => {
                let place = choice.variants.iter().position(|variant| variant.name == name);
                Word::number(place.ok_or_else(|| format!("`{name}` is no kind of {}", choice.name))? as f64)
            }
            _ => Word::default(),
        }))
    }

    /// Any word will do: it is fitted to its field when it is written.
    fn visit(&self, _: &'static str, _: &Quantity, _: &mut dyn Visit) {}
}
