//! First values for new things, which are valid as they stand.

use glam::Vec2;
use tickloft_project::document::from_value;
use tickloft_project::edits::outlines;
use tickloft_project::values;
use tickloft_shared::game::{Line, TileShape};
use tickloft_shared::ids::RefKind;
use tickloft_shared::schema::{Choice, Described, DescribedRecord, Fields, Quantity, Record, Type, Value};

use crate::context::Context;
use crate::context::known_names::known;

/// The plainest value of a type, with its references naming something that exists where anything does.
pub fn fresh(cx: &Context, ty: &Type, quantity: &Quantity) -> Value {
    match ty {
        // A number suits every action that names a field.
        Type::Ref(RefKind::Field) => Value::Text("Health.max".into()),
        Type::Ref(kind) => Value::Text(known(cx, *kind).into_iter().next().unwrap_or_default()),
        // The smallest bounds would be useless, so start with the view's size.
        Type::Record(record) if record.name == "Bounds" => {
            let view = cx.history.doc().project.setting("view");
            Value::Record(Fields(view.map(|view| ("size".to_owned(), view)).into_iter().collect()))
        }
        // A further polygon of a tile, in shares of its cell.
        Type::List(Type::Vec2) if quantity.max <= 1.0 => {
            vec![Vec2::ZERO, Vec2::X / 2.0, Vec2::Y / 2.0].to_value()
        }
        Type::List(Type::Vec2) => Value::List(vec![Value::Vec2(Vec2::new(64.0, 0.0))]),
        Type::Record(record) => Value::Record(required(cx, record)),
        Type::Choice(choice) => {
            Value::Variant(choice.variants[0].name.into(), required(cx, &choice.variants[0]))
        }
        _ => values::blank(ty, quantity),
    }
}

/// A fresh value for each field that has no default.
pub fn required(cx: &Context, record: &Record) -> Fields {
    if record.name == Line::RECORD.name {
        return Fields(vec![("points".to_owned(), vec![Vec2::ZERO, Vec2::new(64.0, 0.0)].to_value())]);
    }
    let fields = record.fields.iter().filter(|field| field.default.is_none());
    Fields(fields.map(|field| (field.name.to_owned(), fresh(cx, &field.ty, &field.quantity))).collect())
}

/// A shape as another variant of its choice, with much the same outline. None for any other choice.
pub fn converted(choice: &Choice, before: &Value, variant: &str) -> Option<Value> {
    match (choice.name, variant) {
        ("Shape", _) => Some(outlines::convert(&from_value(before).unwrap_or_default(), variant)?.to_value()),
        ("TileShape", "Polygon") => {
            Some(outlines::as_tile_polygon(&from_value(before).unwrap_or(TileShape::Solid)).to_value())
        }
        _ => None,
    }
}
