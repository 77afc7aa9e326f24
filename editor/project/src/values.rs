//! Working with values by their descriptions.

use glam::Vec2;
use tickloft_shared::Color;
use tickloft_shared::game::{Mask, PLAIN_MATERIAL, Widget};
use tickloft_shared::ids::RefKind;
use tickloft_shared::schema::{
    Described, DescribedRecord, Field, Fields, Quantity, Record, Resolve, Type, Value,
};

/// What a field holds when it is not given: its default, or else a blank that is within its range.
pub fn initial(field: &Field) -> Value {
    field.default.map_or_else(|| blank(&field.ty, &field.quantity), |default| default())
}

/// The plainest value of a type. Its references are empty names, which `check` asks the user to fill in.
pub fn blank(ty: &Type, quantity: &Quantity) -> Value {
    let number = 0f64.clamp(quantity.min, quantity.max);
    match ty {
        Type::Bool => Value::Bool(false),
        Type::Integer | Type::Number => Value::Number(number),
        Type::OfField => Value::Number(1.0),
        Type::Vec2 => Value::Vec2(Vec2::splat(number as f32)),
        Type::Color => Value::Color(Color::WHITE),
        Type::Text | Type::Ref(_) => Value::Text(String::new()),
        Type::Set(_) | Type::List(_) => Value::List(Vec::new()),
        Type::Optional(_) => Value::None,
        Type::Record(record) => Value::Record(required(record)),
        Type::Choice(choice) => {
            Value::Variant(choice.variants[0].name.to_owned(), required(&choice.variants[0]))
        }
    }
}

/// A blank for each field that has no default.
pub fn required(record: &Record) -> Fields {
    let fields = record.fields.iter().filter(|field| field.default.is_none());
    Fields(fields.map(|field| (field.name.to_owned(), initial(field))).collect())
}

/// Gives every name the index 0.
pub struct Unresolved;

impl Resolve for Unresolved {
    fn resolve(&mut self, _: RefKind, _: &str) -> Result<u16, String> {
        Ok(0)
    }
}

/// Converts a value to its Rust type with every reference as index 0, for reading its other fields.
pub fn unresolved<T: Described>(value: &Value) -> Option<T> {
    T::lower(value, &mut Unresolved).ok()
}

/// The description of the fields that `value` holds.
pub fn record_of(value: &Value, ty: &Type) -> Option<&'static Record> {
    match (ty, value) {
        (Type::Optional(inner), _) => record_of(value, inner),
        (Type::Record(record), Value::Record(_)) => Some(record),
        (Type::Choice(choice), Value::Variant(name, _)) => choice.variant(name),
        _ => None,
    }
}

/// Calls `found` with every name that `value` refers to.
pub fn references<'a>(value: &'a Value, ty: &Type, found: &mut impl FnMut(RefKind, &'a str)) {
    match (ty, value) {
        (Type::Optional(inner), _) => references(value, inner, found),
        (Type::Ref(kind), Value::Text(name)) => found(*kind, name),
        (Type::Set(kind), Value::List(names)) => {
            names.iter().filter_map(Value::as_text).for_each(|name| found(*kind, name));
        }
        (Type::List(inner), Value::List(items)) => {
            items.iter().for_each(|item| references(item, inner, found))
        }
        (_, Value::Record(fields) | Value::Variant(_, fields)) => {
            if let Some(record) = record_of(value, ty) {
                field_references(fields, record, found);
            }
        }
        _ => {}
    }
}

pub fn field_references<'a>(fields: &'a Fields, record: &Record, found: &mut impl FnMut(RefKind, &'a str)) {
    for (name, value) in &fields.0 {
        if let Some(field) = record.field(name) {
            references(value, &field.ty, found);
        }
    }
    // Of a material's parameters, only a texture is given as a text.
    record.parameters(fields).for_each(|(_, value)| references(value, &Type::Ref(RefKind::Frame), found));
    let has_mask = || fields.get("mask").is_some_and(|mask| *mask != Value::None);
    if record.name == Mask::RECORD.name || record.name == Widget::RECORD.name && has_mask() {
        found(RefKind::Material, PLAIN_MATERIAL);
    }
}
