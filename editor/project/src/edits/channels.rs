//! What a timeline's track animates, as a scene, a prefab or a screen has it: reading it, writing it, and listing all.

use tickloft_shared::game::{self, FieldCatalog, KEYED_WIDGET_FIELDS, Material, WIDGET_PARAMETER};
use tickloft_shared::schema::{Described, DescribedRecord, Fields, Record, Type, Value};

use super::{entities, pose, screens};
use crate::document::{Document, Entity, Track, Widget};
use crate::{Catalog, values};

/// One thing of an entity or a widget that can have keys.
#[derive(Clone, Debug, PartialEq)]
pub enum Channel {
    Position,
    Rotation,
    Scale,
    /// As in "Sprite.tint", or for a widget "offset".
    Field(String),
}

impl Channel {
    pub fn of(track: &Track) -> Option<Self> {
        Some(match track.kind.as_str() {
            "Position" => Self::Position,
            "Rotation" => Self::Rotation,
            "Scale" => Self::Scale,
            "Field" | "Widget" => Self::Field(track.text("field").to_owned()),
            _ => return None,
        })
    }

    /// A track with no keys, for the entity that `on` leads to.
    pub fn track(&self, on: &str) -> Track {
        match self {
            Self::Position => Track::new("Position").with("on", on),
            Self::Rotation => Track::new("Rotation").with("on", on),
            Self::Scale => Track::new("Scale").with("on", on),
            Self::Field(field) => Track::new("Field").with("on", on).with("field", field),
        }
    }
}

/// The descriptions that fields are read by.
pub struct Channels<'a> {
    pub doc: &'a Document,
    pub catalog: &'a Catalog,
    pub fields: &'a FieldCatalog,
}

/// A field of a variant that several have is named after that variant.
fn past_variant<'p>(value: &Value, path: &'p [&'p str]) -> &'p [&'p str] {
    match (value, path) {
        (Value::Variant(name, _), [first, rest @ ..]) if name == first && !rest.is_empty() => rest,
        _ => path,
    }
}

impl Channels<'_> {
    /// A field as it is given, or else its default. `path` leads into records and variants, and to parameters.
    fn within(&self, fields: &Fields, record: &Record, path: &[&str]) -> Option<Value> {
        let (name, rest) = path.split_first()?;
        let Some(field) = record.field(name) else {
            let name = path.last().filter(|_| record.name == Material::RECORD.name)?;
            let declared = self.doc.material(fields.get("name")?.as_text()?)?;
            let default = &declared.parameter(name)?.default;
            return Some(fields.get(name).unwrap_or(default).clone());
        };
        let value = fields.get(name).cloned().unwrap_or_else(|| values::initial(field));
        match value {
            _ if !rest.is_empty() => self.within(
                value.as_fields()?,
                values::record_of(&value, &field.ty)?,
                past_variant(&value, rest),
            ),
            // A choice's own word is its variant alone.
            Value::Variant(name, _) => Some(Value::Variant(name, Fields::default())),
            value => Some(value),
        }
    }

    /// The name of the outermost field on `path`, and what it becomes with `to` written within it.
    fn changed<'p>(
        fields: &Fields,
        record: &Record,
        path: &[&'p str],
        to: Value,
    ) -> Option<(&'p str, Value)> {
        let (name, rest) = path.split_first()?;
        let Some(field) = record.field(name) else { return Some((*path.last()?, to)) };
        let mut value = fields.get(name).cloned().unwrap_or_else(|| values::initial(field));
        match (&to, &value, field.ty) {
            _ if !rest.is_empty() => {
                let (inner, rest) = (values::record_of(&value, &field.ty)?, past_variant(&value, rest));
                let (own, to) = Self::changed(value.as_fields()?, inner, rest, to)?;
                if let Value::Record(fields) | Value::Variant(_, fields) = &mut value {
                    fields.set(own, to);
                }
            }
            (Value::Variant(new, _), Value::Variant(old, _), _) if new == old => {}
            (Value::Variant(new, _), _, Type::Choice(choice)) => {
                value = Value::Variant(new.clone(), values::required(choice.variant(new)?))
            }
            _ => value = to,
        }
        Some((*name, value))
    }

    /// The description and the fields of the component that a field is of, and the path within it.
    fn component<'f>(
        &self,
        entity: &Entity,
        field: &'f str,
    ) -> Option<(&'static Record, Fields, Vec<&'f str>)> {
        let (name, path) = field.split_once('.')?;
        let all = entity.merged_components(entities::prefab_of(self.doc, entity).as_deref());
        let fields = all.into_iter().find(|component| component.name == name)?.fields;
        Some((self.catalog.component(name)?.record, fields, path.split('.').collect()))
    }

    pub fn of_entity(&self, entity: &Entity, channel: &Channel) -> Option<Value> {
        match channel {
            Channel::Position => Some(entity.position.to_value()),
            Channel::Rotation => Some(entity.rotation.to_value()),
            Channel::Scale => Some(pose::local(self.doc, entity).scale.to_value()),
            Channel::Field(field) => {
                let (record, fields, path) = self.component(entity, field)?;
                self.within(&fields, record, &path)
            }
        }
    }

    pub fn set_of_entity(&self, entity: &mut Entity, channel: &Channel, to: Value) {
        if self.of_entity(entity, channel).is_none_or(|now| now == to) {
            return;
        }
        match (channel, to) {
            (Channel::Position, Value::Vec2(to)) => entity.position = to,
            (Channel::Rotation, Value::Number(to)) => entity.rotation = to as f32,
            (Channel::Scale, Value::Vec2(to)) => {
                entity.scale = None;
                entity.scale = (pose::local(self.doc, entity).scale != to).then_some(to);
            }
            (Channel::Field(field), to) => {
                if let Some((record, fields, path)) = self.component(entity, field)
                    && let Some((name, value)) = Self::changed(&fields, record, &path, to)
                {
                    entities::set_field(self.doc, entity, record, name, Some(value));
                }
            }
            _ => {}
        }
    }

    /// All that an entity has.
    pub fn all_of_entity(&self, entity: &Entity) -> Vec<Channel> {
        let components = entity.merged_components(entities::prefab_of(self.doc, entity).as_deref());
        let is_own = |name: &str| components.iter().any(|own| name.split('.').next() == Some(&own.name));
        let fields = self.fields.all().iter().filter(|field| field.fixed.is_none() && is_own(&field.name));
        let fields = fields.map(|field| Channel::Field(field.name.clone()));
        let all = [Channel::Position, Channel::Rotation, Channel::Scale].into_iter().chain(fields);
        all.filter(|channel| self.of_entity(entity, channel).is_some()).collect()
    }

    pub fn of_widget(&self, widget: &Widget, field: &str) -> Option<Value> {
        self.within(&widget.fields, &game::Widget::RECORD, &Vec::from_iter(field.split('.')))
    }

    pub fn set_of_widget(&self, widget: &mut Widget, field: &str, to: Value) {
        let path = Vec::from_iter(field.split('.'));
        if self.of_widget(widget, field).is_some_and(|now| now != to)
            && let Some((name, value)) = Self::changed(&widget.fields, &game::Widget::RECORD, &path, to)
        {
            screens::set(widget, name, value);
        }
    }

    /// The names of all that a widget has.
    pub fn all_of_widget(&self, widget: &Widget) -> Vec<String> {
        let material = widget
            .fields
            .get("material")
            .and_then(|it| self.doc.material(it.as_fields()?.get("name")?.as_text()?));
        let parameters = material.iter().flat_map(|it| &it.parameters);
        let parameters = parameters.map(|it| format!("{WIDGET_PARAMETER}{}", it.spec.name));
        let all = KEYED_WIDGET_FIELDS.iter().map(|&field| field.to_owned()).chain(parameters);
        all.filter(|field| self.of_widget(widget, field).is_some()).collect()
    }
}
