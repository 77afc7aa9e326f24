//! First values for new things, which are valid as they stand.

use tickloft_project::values;
use tickloft_shared::ids::RefKind;
use tickloft_shared::schema::{Fields, Quantity, Record, Type, Value};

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
        Type::List(Type::Vec2) => Value::List(vec![Value::Vec2(glam::Vec2::new(64.0, 0.0))]),
        Type::Record(record) => Value::Record(required(cx, record)),
        Type::Choice(choice) => {
            Value::Variant(choice.variants[0].name.into(), required(cx, &choice.variants[0]))
        }
        _ => values::blank(ty, quantity),
    }
}

/// A fresh value for each field that has no default.
pub fn required(cx: &Context, record: &Record) -> Fields {
    let fields = record.fields.iter().filter(|field| field.default.is_none());
    Fields(fields.map(|field| (field.name.to_owned(), fresh(cx, &field.ty, &field.quantity))).collect())
}
