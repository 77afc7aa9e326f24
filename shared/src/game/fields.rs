//! The catalogue of components' fields, by the names that scripts and rules use, such as "Health.max".

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::{Component, ComponentType, Script};
use crate::ids::RefKind;
use crate::schema::{Choice, DescribedRecord, ENABLED, Field, Quantity, Record, Type};

/// What a field's word stands for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum FieldType {
    Bool,
    Integer,
    Number,
    Vector,
    Color,
    Ref {
        kind: RefKind,
        optional: bool,
    },
    Set(RefKind),
    /// The place of one of the members.
    Choice {
        name: String,
        members: Vec<String>,
    },
}

impl FieldType {
    pub fn can_tween(&self) -> bool {
        matches!(self, Self::Integer | Self::Number | Self::Vector | Self::Color)
    }

    /// Whether its word is a number that can be compared with another or stored in a value.
    pub fn is_scalar(&self) -> bool {
        matches!(self, Self::Bool | Self::Integer | Self::Number)
    }
}

/// One field of a component, or of a record or a choice within one.
#[derive(Clone, Debug)]
pub struct FieldInfo {
    pub name: String,
    pub doc: Cow<'static, str>,
    /// `None` if it is [`Self::fixed`].
    pub ty: Option<FieldType>,
    /// Why it cannot be read or written in play.
    pub fixed: Option<&'static str>,
    /// As a file gives it.
    pub described: Type,
    pub quantity: Quantity,
    /// Its component's place in [`Component::BUILT_IN`], or `None` for a plugin's.
    pub built_in: Option<u8>,
    /// The place of its word in its component, or `None` for the engine's `enabled`.
    pub place: Option<u16>,
    /// For a field of one variant: the choice's name, and that variant.
    pub within: Option<(String, u16)>,
}

/// Every field of some components, in their order.
#[derive(Clone, Debug)]
pub struct FieldCatalog(pub(super) Vec<FieldInfo>);

impl Default for FieldCatalog {
    /// Of the built-in components.
    fn default() -> Self {
        Self::new(Component::BUILT_IN)
    }
}

impl FieldCatalog {
    pub fn new(components: &[ComponentType]) -> Self {
        let mut all = Vec::new();
        for component in components {
            let Record { name, fields, .. } = *component.own;
            let is_it = |known: &ComponentType| !component.is_plugin && known.own.name == name;
            let built_in = Component::BUILT_IN.iter().position(is_it).map(|at| at as u8);
            let mut walk = Walk { all: &mut all, built_in, next_place: 0 };
            fields
                .iter()
                .for_each(|field| walk.field(format!("{name}.{}", field.name), field, field.ty, None));
            if !component.own.has_field(ENABLED.name) {
                walk.field(format!("{name}.{}", ENABLED.name), &ENABLED, ENABLED.ty, None);
                all.last_mut().into_iter().for_each(|enabled| enabled.place = None);
            }
        }
        Self(all)
    }

    pub fn all(&self) -> &[FieldInfo] {
        &self.0
    }

    pub fn get(&self, name: &str) -> Option<&FieldInfo> {
        self.0.iter().find(|field| field.name == name)
    }

    /// What can follow `prefix` and a dot. With no prefix, the components.
    pub fn members(&self, prefix: &str) -> Vec<&str> {
        let rests = self.0.iter().filter_map(|field| match prefix {
            "" => Some(field.name.as_str()),
            _ => field.name.strip_prefix(prefix)?.strip_prefix('.'),
        });
        let mut members: Vec<_> = rests.filter_map(|rest| rest.split('.').next()).collect();
        members.dedup();
        members
    }

    /// The type that a file gives a component's or a widget's field `name`, if that can be written.
    pub fn described(&self, name: Option<&str>) -> Option<(Type, Quantity)> {
        let field = self.get(name?).or_else(|| super::widget_field(name?));
        field.filter(|field| field.fixed.is_none()).map(|field| (field.described, field.quantity))
    }
}

/// Lists one component's fields in the order of their words.
struct Walk<'a> {
    all: &'a mut Vec<FieldInfo>,
    built_in: Option<u8>,
    next_place: u16,
}

impl Walk<'_> {
    /// `described` is the field's type, or what that is an optional one of.
    fn field(&mut self, name: String, field: &Field, described: Type, within: Option<(String, u16)>) {
        let ty = match described {
            Type::Record(record) => {
                let fields = record.fields.iter();
                return fields
                    .for_each(|own| self.field(format!("{name}.{}", own.name), own, own.ty, within.clone()));
            }
            Type::Text => Err("it is a text, which has no fixed size"),
            Type::List(_) => Err("it is a list, which has no fixed size"),
            _ if described.words() == 0 => Err("it can hold a list or a text, which has no fixed size"),
            _ if self.built_in.is_some()
                && name.split('.').next() == Some(Script::RECORD.name)
                && field.name == "name" =>
            {
                Err("an entity's memory is laid out for its script; use states, or spawn another prefab")
            }
            Type::Ref(kind) => Ok(FieldType::Ref { kind, optional: false }),
            Type::Optional(&Type::Ref(kind)) => Ok(FieldType::Ref { kind, optional: true }),
            Type::Optional(inner) => return self.field(name, field, *inner, within),
            Type::Bool => Ok(FieldType::Bool),
            Type::Integer => Ok(FieldType::Integer),
            Type::Number | Type::OfField => Ok(FieldType::Number),
            Type::Vec2 => Ok(FieldType::Vector),
            Type::Color => Ok(FieldType::Color),
            Type::Set(kind) => Ok(FieldType::Set(kind)),
            Type::Choice(choice) => Ok(FieldType::Choice {
                name: choice.name.to_owned(),
                members: choice.variants.iter().map(|variant| variant.name.to_owned()).collect(),
            }),
        };
        self.all.push(FieldInfo {
            name: name.clone(),
            doc: field.doc.into(),
            fixed: ty.as_ref().err().copied(),
            ty: ty.ok(),
            described,
            quantity: field.quantity,
            built_in: self.built_in,
            place: Some(self.next_place),
            within,
        });
        if described.words() > 0 {
            self.next_place += 1;
            if let Type::Choice(choice) = described {
                self.variants(&name, choice);
            }
        }
    }

    fn variants(&mut self, name: &str, choice: &Choice) {
        for (place, variant) in (0..).zip(choice.variants) {
            let first = self.all.len();
            for field in variant.fields {
                let is_shared =
                    choice.variants.iter().filter(|other| other.field(field.name).is_some()).count() > 1;
                let owner = if is_shared { format!("{name}.{}", variant.name) } else { name.to_owned() };
                self.field(
                    format!("{owner}.{}", field.name),
                    field,
                    field.ty,
                    Some((name.to_owned(), place)),
                );
            }
            for field in self.all[first..].iter_mut().filter(|_| !variant.is_plain()) {
                field.ty = None;
                field.fixed.get_or_insert("it is baked together with a list");
            }
        }
    }
}
