//! Entities and prefabs.

use std::fmt;

use glam::Vec2;
use tickloft_shared::game::Material;
use tickloft_shared::record;
use tickloft_shared::schema::{DescribedRecord, Fields, Value};

use super::PartChange;
use crate::document::script_of;

/// What tells an entity from the others in its file: a short text, random unless someone typed it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EntityId([u8; Self::LONGEST]);

impl EntityId {
    /// In bytes.
    pub(crate) const LONGEST: usize = 32;

    /// A new id. It is random, so that two people who add entities to one scene do not pick the same.
    pub fn random() -> Self {
        Self::from_bits(fastrand::u64(..))
    }

    pub fn from_bits(bits: u64) -> Self {
        const DIGITS: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";
        Self(std::array::from_fn(|at| if at < 10 { DIGITS[(bits >> (at * 5)) as usize % 32] } else { 0 }))
    }

    /// `None` for text that is empty, too long or holds a NUL.
    pub fn new(text: &str) -> Option<Self> {
        let mut bytes = [0; Self::LONGEST];
        bytes.get_mut(..text.len())?.copy_from_slice(text.as_bytes());
        (!text.is_empty() && !text.contains('\0')).then_some(Self(bytes))
    }

    pub fn as_str(&self) -> &str {
        let len = self.0.iter().position(|&byte| byte == 0).unwrap_or(Self::LONGEST);
        str::from_utf8(&self.0[..len]).unwrap_or_default()
    }
}

impl fmt::Display for EntityId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

impl fmt::Debug for EntityId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

/// A component by name, with the fields that were given.
#[derive(Clone, Debug, PartialEq)]
pub struct Component {
    pub name: String,
    pub fields: Fields,
}

impl Component {
    pub fn new(name: &str) -> Self {
        Self { name: name.to_owned(), fields: Fields::default() }
    }

    pub fn with(mut self, field: &str, value: Value) -> Self {
        self.fields.set(field, value);
        self
    }
}

record! {
    /// Something that a map editor said about an object.
    pub struct Property {
        /// What that editor calls it.
        name: String,
        /// As text.
        value: String = String::new(),
    }
}

/// An entity of a scene, or a child within a prefab.
#[derive(Clone, Debug, PartialEq)]
pub struct Entity {
    pub id: EntityId,
    pub name: Option<String>,
    pub prefab: Option<String>,
    /// Relative to its parent, if it has one.
    pub position: Vec2,
    /// In degrees, clockwise.
    pub rotation: f32,
    /// `None` uses its prefab's scale.
    pub scale: Option<Vec2>,
    /// Set only in a scene. A prefab nests its entities in `children` instead.
    pub parent: Option<EntityId>,
    /// Tags in addition to its prefab's.
    pub tags: Vec<String>,
    /// Each changes the given fields of its prefab's component, or adds one that the prefab lacks.
    pub components: Vec<Component>,
    /// [`Rule`](tickloft_shared::game::Rule)s, which follow its prefab's.
    pub rules: Vec<Value>,
    /// Its overrides of the children (parts) that it has from its prefab.
    pub parts: Vec<PartChange>,
    /// Imported properties that matched no field or variable. The game does not see them.
    pub properties: Vec<Property>,
    /// Only within a prefab.
    pub children: Vec<Entity>,
}

impl Default for Entity {
    /// An empty entity with a new random id.
    fn default() -> Self {
        Self {
            id: EntityId::random(),
            name: None,
            prefab: None,
            position: Vec2::ZERO,
            rotation: 0.0,
            scale: None,
            parent: None,
            tags: Vec::new(),
            components: Vec::new(),
            rules: Vec::new(),
            parts: Vec::new(),
            properties: Vec::new(),
            children: Vec::new(),
        }
    }
}

impl Entity {
    /// A new instance of a prefab.
    pub fn instance(prefab: &str, position: Vec2) -> Self {
        Self { prefab: Some(prefab.to_owned()), position, ..Self::default() }
    }

    /// Its components as they are in play: its prefab's with its own fields over them, then those it adds.
    pub fn merged_components(&self, prefab: Option<&Prefab>) -> Vec<Component> {
        let mut merged = prefab.map_or(Vec::new(), |prefab| prefab.components.clone());
        overlay(&mut merged, &self.components);
        merged
    }
}

/// Lays the fields of `over` on the components of the same names, and adds the rest.
pub(super) fn overlay(components: &mut Vec<Component>, over: &[Component]) {
    for own in over {
        match components.iter_mut().find(|base| base.name == own.name) {
            // A different script has different settings, so replace the component rather than merge it.
            Some(base) if script_of([own]).is_some_and(|script| Some(script) != script_of([&*base])) => {
                *base = own.clone()
            }
            // So has a different material other parameters.
            Some(base)
                if own.name == Material::RECORD.name && names_another_material(&own.fields, &base.fields) =>
            {
                *base = own.clone()
            }
            Some(base) => own.fields.0.iter().for_each(|(name, value)| base.fields.set(name, value.clone())),
            None => components.push(own.clone()),
        }
    }
}

/// Whether an instance's use of a material replaces its prefab's, and so inherits nothing from it.
pub fn names_another_material(own: &Fields, base: &Fields) -> bool {
    own.get("name").is_some_and(|name| name != base.get("name").unwrap_or(&Value::None))
}

/// A kind of entity, which scenes place and rules spawn.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Prefab {
    /// The prefab that it is a variant of. All else then overrides or adds to that one, as in an instance.
    pub base: Option<String>,
    pub tags: Vec<String>,
    /// The scale of every instance that does not set its own.
    pub scale: Option<Vec2>,
    pub components: Vec<Component>,
    /// [`Rule`](tickloft_shared::game::Rule)s.
    pub rules: Vec<Value>,
    /// Its overrides of the children that it has from its base.
    pub parts: Vec<PartChange>,
    /// Child entities, which spawn with it, all or none.
    pub children: Vec<Entity>,
}
