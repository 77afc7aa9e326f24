//! Gives an asset to an entity or a scene, as dropping it there does.

use tickloft_shared::game::{COMPONENT_NEEDS, SceneSettings};
use tickloft_shared::ids::RefKind;
use tickloft_shared::schema::{DescribedRecord, Field, Fields, Record, Type, Value};

use super::entities::{prefab_of, set_field};
use crate::document::{Component, Document, Entity, Scene};
use crate::{Asset, AssetKind, Catalog};

/// The ways for an entity to have an asset.
#[derive(Clone, Copy)]
pub enum Gift {
    /// In the first field of this component.
    Component(&'static Record),
    Tag,
    /// In a rule that plays it when the entity starts, by this action and its field.
    Rule(&'static str, &'static str),
}

/// Whether a value of this type is a name of that kind, or a list of such names.
pub fn takes(ty: &Type, kind: AssetKind) -> bool {
    match ty {
        Type::Ref(own) | Type::Set(own) => AssetKind::Ref(*own) == kind,
        Type::Optional(inner) | Type::List(inner) => takes(inner, kind),
        _ => false,
    }
}

/// Puts a name in a value that [`takes`] it. A list gains it, unless it has it already.
pub fn put(ty: &Type, value: &mut Value, name: &str) {
    let name = Value::Text(name.to_owned());
    match (ty, value) {
        (Type::Optional(inner), value) if !matches!(inner, Type::Set(_) | Type::List(_)) => *value = name,
        (Type::Ref(_), value) => *value = name,
        (_, Value::List(names)) => names.extend((!names.contains(&name)).then_some(name)),
        (_, value) => *value = Value::List(vec![name]),
    }
}

impl Gift {
    /// A component stands for a kind of asset if its first field is one name of that kind, so a plugin's does too.
    pub fn of(catalog: &Catalog, kind: AssetKind) -> Option<Self> {
        let is_named = |record: &&Record| match record.fields.first().map(|field| &field.ty) {
            Some(Type::Ref(own) | Type::Optional(Type::Ref(own))) => AssetKind::Ref(*own) == kind,
            _ => false,
        };
        match kind {
            AssetKind::Ref(RefKind::Tag) => Some(Self::Tag),
            AssetKind::Ref(RefKind::Sound) => Some(Self::Rule("Sound", "sound")),
            AssetKind::Ref(RefKind::Timeline) => Some(Self::Rule("PlayTimeline", "timeline")),
            // Several components name a value, and none of them stands for it.
            AssetKind::Ref(RefKind::Value) => None,
            _ => catalog.components().iter().map(|it| it.record).find(is_named).map(Self::Component),
        }
    }

    pub fn give(self, doc: &Document, entity: &mut Entity, name: &str) {
        let text = Value::Text(name.to_owned());
        match self {
            Self::Component(record) => give_component(doc, entity, record, text),
            Self::Tag => {
                let inherited = prefab_of(doc, entity).map(|prefab| prefab.tags.clone()).unwrap_or_default();
                if inherited.iter().chain(&entity.tags).all(|tag| tag != name) {
                    entity.tags.push(name.to_owned());
                }
            }
            Self::Rule(action, field) => {
                let play = Value::Variant(action.into(), Fields(vec![(field.into(), text)]));
                let start = Value::Variant("Start".into(), Fields::default());
                let rule = vec![("on".into(), start), ("then".into(), Value::List(vec![play]))];
                entity.rules.push(Value::Record(Fields(rule)));
            }
        }
    }
}

fn give_component(doc: &Document, entity: &mut Entity, record: &Record, name: Value) {
    let (present, field) =
        (entity.merged_components(prefab_of(doc, entity).as_deref()), record.fields[0].name);
    let had = present.iter().find(|own| own.name == record.name);
    if had.is_some_and(|had| had.fields.get(field) == Some(&name)) {
        return;
    }
    let needs = COMPONENT_NEEDS.iter().filter(|(who, _)| *who == record.name).map(|(_, need)| *need);
    let missing = needs.chain([record.name]).filter(|name| present.iter().all(|own| own.name != *name));
    entity.components.extend(missing.map(Component::new));
    // Settings and parameters belong to the script or the material that it had.
    for own in entity.components.iter_mut().filter(|own| own.name == record.name) {
        own.fields.0.retain(|(name, _)| record.field(name).is_some());
    }
    set_field(doc, entity, record, field, Some(name));
}

/// The setting in which a scene lists assets of this kind, as it does its screens.
pub fn scene_list(kind: AssetKind) -> Option<&'static Field> {
    SceneSettings::RECORD
        .fields
        .iter()
        .find(|field| matches!(field.ty, Type::List(_)) && takes(&field.ty, kind))
}

pub fn give_to_scene(scene: &mut Scene, asset: &Asset) {
    if let Some(field) = scene_list(asset.kind) {
        let mut value = scene.settings.get(field.name).cloned().unwrap_or(Value::None);
        put(&field.ty, &mut value, &asset.name);
        scene.settings.set(field.name, value);
    }
}
