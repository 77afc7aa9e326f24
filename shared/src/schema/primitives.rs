//! Descriptions of the types that records are built from.

use glam::Vec2;

use super::words::one_word;
use super::{Described, Fields, Quantity, Resolve, Type, Value, Visit};
use crate::Color;
use crate::ids::Tags;
use crate::word::Word;

macro_rules! numbers {
    ($($rust:ty: $ty:ident, $to_value:expr, $to_word:expr;)*) => {$(
        impl Described for $rust {
            const TYPE: Type = Type::$ty;

            fn blank() -> Self {
                Self::default()
            }

            fn to_value(&self) -> Value {
                $to_value((*self).into())
            }

            fn lower(value: &Value, _: &mut dyn Resolve) -> Result<Self, String> {
                Ok(value.as_number().ok_or("expected a number")? as Self)
            }

            fn visit(&self, field: &'static str, quantity: &Quantity, visitor: &mut dyn Visit) {
                visitor.number(field, (*self).into(), quantity);
            }

            one_word!(|number| $to_word(number.into()), |word, _| word.as_number() as Self);
        }
    )*};
}

numbers! {
    f32: Number, Value::from_f32, Word::decimal;
    f64: Number, Value::Number, Word::number;
    u32: Integer, Value::Number, Word::number;
    i32: Integer, Value::Number, Word::number;
}

macro_rules! plain {
    ($($rust:ty: $ty:ident, $blank:expr, $expected:literal $(, $to_word:expr, $of_word:expr)?;)*) => {$(
        impl Described for $rust {
            const TYPE: Type = Type::$ty;

            fn blank() -> Self {
                $blank
            }

            fn to_value(&self) -> Value {
                Value::$ty(self.to_owned())
            }

            fn lower(value: &Value, _: &mut dyn Resolve) -> Result<Self, String> {
                if let Value::$ty(inner) = value { Ok(inner.to_owned()) } else { Err($expected.into()) }
            }

            fn visit(&self, _: &'static str, _: &Quantity, _: &mut dyn Visit) {}

            $(one_word!($to_word, $of_word);)?
        }
    )*};
}

plain! {
    bool: Bool, false, "expected true or false", Word::flag, |word, _| word.as_flag();
    Color: Color, Color::WHITE, "expected a colour", |color| Word::color(color.0), |word, _| Color(word.as_color());
    String: Text, String::new(), "expected text";
}

impl Described for Vec2 {
    const TYPE: Type = Type::Vec2;

    fn blank() -> Self {
        Self::ZERO
    }

    fn to_value(&self) -> Value {
        Value::Vec2(*self)
    }

    fn lower(value: &Value, _: &mut dyn Resolve) -> Result<Self, String> {
        if let Value::Vec2(vector) = value { Ok(*vector) } else { Err("expected (x, y)".into()) }
    }

    fn visit(&self, field: &'static str, quantity: &Quantity, visitor: &mut dyn Visit) {
        visitor.number(field, self.x.into(), quantity);
        visitor.number(field, self.y.into(), quantity);
    }

    one_word!(Word::vector, |word, _| word.as_vector());
}

impl<T: Described> Described for Option<T> {
    const TYPE: Type = Type::Optional(&T::TYPE);

    fn blank() -> Self {
        None
    }

    fn to_value(&self) -> Value {
        self.as_ref().map_or(Value::None, T::to_value)
    }

    fn lower(value: &Value, names: &mut dyn Resolve) -> Result<Self, String> {
        if matches!(value, Value::None) { Ok(None) } else { T::lower(value, names).map(Some) }
    }

    fn visit(&self, field: &'static str, quantity: &Quantity, visitor: &mut dyn Visit) {
        if let Some(inner) = self {
            inner.visit(field, quantity, visitor);
        }
    }

    #[inline]
    fn word(&self, place: u16) -> Word {
        self.as_ref().map_or(Word::default(), |inner| inner.word(place))
    }

    /// Only a reference has a word for none.
    #[inline]
    fn set_word(&mut self, place: u16, word: Word, wide_sets: &[Tags]) {
        match T::TYPE {
            Type::Ref(_) if word.as_reference().is_none() => *self = None,
            _ => self.get_or_insert_with(T::blank).set_word(place, word, wide_sets),
        }
    }

    #[inline]
    fn copy_words(&mut self, from: &Self) {
        match from {
            _ if Self::WORDS == 0 => {}
            Some(from) => self.get_or_insert_with(T::blank).copy_words(from),
            None => *self = None,
        }
    }
}

impl<T: Described> Described for Vec<T> {
    const TYPE: Type = Type::List(&T::TYPE);

    fn blank() -> Self {
        Vec::new()
    }

    fn to_value(&self) -> Value {
        Value::List(self.iter().map(T::to_value).collect())
    }

    fn lower(value: &Value, names: &mut dyn Resolve) -> Result<Self, String> {
        Self::lower_beside(value, &Fields::default(), names)
    }

    fn lower_beside(value: &Value, others: &Fields, names: &mut dyn Resolve) -> Result<Self, String> {
        let items = value.as_list().ok_or("expected a list")?.iter();
        items.map(|item| T::lower_beside(item, others, names)).collect()
    }

    fn visit(&self, field: &'static str, quantity: &Quantity, visitor: &mut dyn Visit) {
        visitor.list(field, self.len(), quantity);
        for item in self {
            item.visit(field, quantity, visitor);
        }
    }
}
