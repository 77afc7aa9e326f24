//! Descriptions of the types that records are built from.

use glam::Vec2;

use super::{Described, Quantity, Resolve, Type, Value, Visit};
use crate::Color;

macro_rules! numbers {
    ($($rust:ty: $ty:ident, $to_value:expr;)*) => {$(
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
        }
    )*};
}

numbers! {
    f32: Number, Value::from_f32;
    f64: Number, Value::Number;
    u32: Integer, Value::Number;
    i32: Integer, Value::Number;
}

macro_rules! plain {
    ($($rust:ty: $ty:ident, $blank:expr, $expected:literal;)*) => {$(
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
        }
    )*};
}

plain! {
    bool: Bool, false, "expected true or false";
    Color: Color, Color::WHITE, "expected a colour";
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
        value.as_list().ok_or("expected a list")?.iter().map(|item| T::lower(item, names)).collect()
    }

    fn visit(&self, field: &'static str, quantity: &Quantity, visitor: &mut dyn Visit) {
        visitor.list(field, self.len(), quantity);
        for item in self {
            item.visit(field, quantity, visitor);
        }
    }
}
