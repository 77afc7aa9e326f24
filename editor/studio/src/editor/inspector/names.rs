//! What a reference can name, and first values for new things that are valid as they stand.

use tickloft_project::values;
use tickloft_shared::ids::RefKind;
use tickloft_shared::schema::{Fields, Quantity, Record, Type, Value};

use crate::editor::workspace::Workspace;

/// Files come from the document. The rest comes from the last bake that worked.
pub fn known(workspace: &Workspace, kind: RefKind) -> Vec<String> {
    let doc = workspace.history.doc();
    let Some(pictures) = &workspace.pictures else { return Vec::new() };
    let (header, debug) = (&pictures.baked.pack.header, &pictures.baked.debug);
    let settings = &header.settings;
    let names: Vec<&String> = match kind {
        RefKind::Prefab => doc.prefabs.keys().collect(),
        RefKind::Scene => doc.scenes.keys().collect(),
        RefKind::Effect => doc.effects.keys().collect(),
        RefKind::TileSet => doc.tile_sets.keys().collect(),
        RefKind::Frame => pictures.frames.keys().collect(),
        RefKind::Clip => debug.clips.iter().map(|clip| &clip.name).collect(),
        RefKind::Tag => header.tags.iter().collect(),
        RefKind::Signal => header.signals.iter().collect(),
        RefKind::Layer => settings.layers.iter().map(|layer| &layer.name).collect(),
        RefKind::CollisionLayer => settings.collision_layers.iter().collect(),
        RefKind::Action => settings.actions.iter().map(|action| &action.name).collect(),
        RefKind::Axis => settings.axes.iter().map(|axis| &axis.name).collect(),
        RefKind::Value => settings.values.iter().map(|value| &value.name).collect(),
        RefKind::Screen => doc.screens.keys().collect(),
        RefKind::Style => settings.styles.iter().map(|style| &style.name).collect(),
        RefKind::Script => doc.scripts.keys().collect(),
        RefKind::Bus => settings.buses.iter().map(|bus| &bus.name).collect(),
        RefKind::Sound => return workspace.history.project().sounds(),
        RefKind::Text => Vec::new(),
        RefKind::Item => settings.items.iter().map(|item| &item.name).collect(),
    };
    names.into_iter().filter(|name| !name.contains('#')).cloned().collect()
}

/// The plainest value of a type, with its references naming something that exists where anything does.
pub fn fresh(workspace: &Workspace, ty: &Type, quantity: &Quantity) -> Value {
    match ty {
        Type::Ref(kind) => Value::Text(known(workspace, *kind).into_iter().next().unwrap_or_default()),
        // The least that they could be would be of no use to anyone.
        Type::Record(record) if record.name == "Bounds" => {
            let view = workspace.history.doc().project.setting("view");
            Value::Record(Fields(view.map(|view| ("size".to_owned(), view)).into_iter().collect()))
        }
        Type::List(Type::Vec2) => Value::List(vec![Value::Vec2(glam::Vec2::new(64.0, 0.0))]),
        Type::Record(record) => Value::Record(required(workspace, record)),
        Type::Choice(choice) => {
            Value::Variant(choice.variants[0].name.into(), required(workspace, &choice.variants[0]))
        }
        _ => values::blank(ty, quantity),
    }
}

/// A fresh value for each field that has no default.
pub fn required(workspace: &Workspace, record: &Record) -> Fields {
    let fields = record.fields.iter().filter(|field| field.default.is_none());
    Fields(
        fields.map(|field| (field.name.to_owned(), fresh(workspace, &field.ty, &field.quantity))).collect(),
    )
}
