//! Reads a `Script` component. Its settings' types are inferred from their syntax, and `check` tests them later.

use tickloft_shared::Color;
use tickloft_shared::schema::{Fields, Record, Type, Value};

use super::Reader;
use super::node::{Node, NodeKind, Shape};
use crate::document::SCRIPT_COMPONENT;

pub fn read(reader: &mut Reader, node: &Node, record: &Record) -> Fields {
    let Some(group) = node.group(Shape::Struct) else {
        return reader.fields(node, record, SCRIPT_COMPONENT, &[]);
    };
    let fields = reader.entries(&group.items).into_iter().map(|item| {
        let value = match record.field(&item.key) {
            Some(field) => reader.value(&item.node, &field.ty),
            None => by_looks(reader, &item.node, "a script has no setting of this shape"),
        };
        (item.key.clone(), value)
    });
    Fields(fields.collect())
}

/// Reads a value whose type is not known yet. `misfit` is the message for a shape that no such value has.
pub(super) fn by_looks(reader: &mut Reader, node: &Node, misfit: &str) -> Value {
    match &node.kind {
        NodeKind::None => Value::None,
        NodeKind::Bool(flag) => Value::Bool(*flag),
        NodeKind::Number(number) => Value::Number(*number),
        NodeKind::Text(text) => {
            let color = Color::parse(text).filter(|_| text.starts_with('#'));
            color.map_or_else(|| Value::Text(text.clone()), Value::Color)
        }
        NodeKind::Group(list) if list.shape == Shape::List => {
            Value::List(list.items.iter().map(|item| by_looks(reader, &item.node, misfit)).collect())
        }
        NodeKind::Group(word) if let (Some(name), []) = (&word.name, &word.items[..]) => {
            Value::Variant(name.clone(), Fields::default())
        }
        NodeKind::Group(pair) if pair.items.len() == 2 => reader.value(node, &Type::Vec2),
        NodeKind::Group(_) | NodeKind::Other => {
            let help =
                "write a number, `true`, `(x, y)`, a name in quotes, an enum's member or a list".to_owned();
            reader.report(node, misfit.into(), help);
            Value::None
        }
    }
}
