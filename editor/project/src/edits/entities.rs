//! Reading and setting an entity's fields, and adding, copying and deleting entities.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use glam::Vec2;
use tickloft_shared::game::{Material, Sprite};
use tickloft_shared::ids::RefKind;
use tickloft_shared::schema::{Described, DescribedRecord, Fields, Record, Value};

use super::pose::{self, EntityTree};
use super::selection::Selection;
use crate::document::{
    Component, Document, Entity, EntityId, Prefab, Scene, from_value, names_another_material,
};
use crate::{Asset, AssetKind};

/// How far a duplicate lies from its original, in pixels, so that both can be seen.
const DUPLICATE_OFFSET: Vec2 = Vec2::splat(16.0);

/// Something that can be placed in a scene.
#[derive(Clone, Debug, PartialEq)]
pub enum Placeable {
    Prefab(String),
    /// A plain sprite with this frame.
    Frame(String),
}

impl Placeable {
    pub fn of(Asset { kind, name }: &Asset) -> Option<Self> {
        match kind {
            AssetKind::Ref(RefKind::Prefab) => Some(Self::Prefab(name.clone())),
            AssetKind::Ref(RefKind::Frame) => Some(Self::Frame(name.clone())),
            _ => None,
        }
    }

    pub fn entity(&self, position: Vec2) -> Entity {
        match self {
            Self::Prefab(name) => Entity::instance(name, position),
            Self::Frame(name) => Entity {
                name: Some(name.clone()),
                position,
                components: vec![sprite(name)],
                ..Entity::default()
            },
        }
    }

    pub fn name(&self) -> &str {
        let (Self::Prefab(name) | Self::Frame(name)) = self;
        name
    }
}

/// What lists call an entity.
pub fn title(entity: &Entity) -> &str {
    entity.name.as_deref().or(entity.prefab.as_deref()).unwrap_or("Entity")
}

pub fn sprite(frame: &str) -> Component {
    Component::new(Sprite::RECORD.name).with("frame", Value::Text(frame.to_owned()))
}

/// An instance's prefab, with all that it has from its bases.
pub fn prefab_of<'a>(doc: &'a Document, entity: &Entity) -> Option<Cow<'a, Prefab>> {
    doc.prefab(entity.prefab.as_ref()?)
}

/// What an entity's field is without its own say: its prefab's, or else the default.
pub fn inherited(doc: &Document, entity: &Entity, component: &str, field: &str) -> Option<Value> {
    let prefab = prefab_of(doc, entity)?;
    let base = prefab.components.iter().find(|base| base.name == component)?;
    let own =
        entity.components.iter().find(|own| own.name == component && component == Material::RECORD.name);
    if field != "name" && own.is_some_and(|own| names_another_material(&own.fields, &base.fields)) {
        return None;
    }
    base.fields.get(field).cloned()
}

/// A field as it is given, or else its default. `None` if it has neither, or is not a `T`.
pub fn field_or_default<T: Described>(record: &Record, given: &Fields, name: &str) -> Option<T> {
    from_value(&given.get(name).cloned().or_else(|| Some(record.field(name)?.default?()))?).ok()
}

/// Sets a field of a component that an entity has, by itself or from its prefab. What says nothing new is
/// left out of the file.
pub fn set_field(doc: &Document, entity: &mut Entity, record: &Record, field: &str, value: Option<Value>) {
    let default = || record.field(field)?.default.map(|default| default());
    let base = inherited(doc, entity, record.name, field).or_else(default);
    let from_prefab =
        prefab_of(doc, entity).is_some_and(|it| it.components.iter().any(|base| base.name == record.name));
    let at = entity.components.iter().position(|own| own.name == record.name);
    match (at, value.filter(|value| Some(value) != base.as_ref())) {
        (Some(at), Some(value)) => entity.components[at].fields.set(field, value),
        (Some(at), None) => {
            entity.components[at].fields.remove(field);
            if from_prefab && entity.components[at].fields.0.is_empty() {
                entity.components.remove(at);
            }
        }
        (None, Some(value)) if from_prefab => {
            entity.components.push(Component::new(record.name).with(field, value))
        }
        (None, _) => {}
    }
}

/// Adds entities under new ids, and numbers the names that are taken. Returns each new id by its old one.
pub fn adopt(scene: &mut Scene, entities: Vec<Entity>) -> HashMap<EntityId, EntityId> {
    let ids: HashMap<_, _> = entities.iter().map(|entity| (entity.id, EntityId::random())).collect();
    let mut names: HashSet<_> = scene.entities.iter().filter_map(|entity| entity.name.clone()).collect();
    // The last number that was tried for each stem, so that many copies do not each count from 2.
    let mut counts = HashMap::<String, u32>::new();
    for mut entity in entities {
        entity.id = ids[&entity.id];
        entity.parent = entity.parent.map(|parent| ids.get(&parent).copied().unwrap_or(parent));
        if let Some(name) = &mut entity.name {
            let numbered = name.rsplit_once(' ').filter(|(_, end)| end.parse::<u32>().is_ok());
            let stem = numbered.map_or(name.as_str(), |(stem, _)| stem).to_owned();
            while !names.insert(name.clone()) {
                let count = counts.entry(stem.clone()).or_insert(1);
                *count += 1;
                *name = format!("{stem} {count}");
            }
        }
        scene.add(entity);
    }
    ids
}

/// Removes the entities at these places, which are in rising order.
pub fn remove_at(scene: &mut Scene, places: impl Iterator<Item = usize>) {
    let (mut places, mut all) = (places.peekable(), 0..);
    scene.entities.retain(|_| all.next().is_none_or(|at| places.next_if_eq(&at).is_none()));
}

/// Adds and selects entities. Those with no parent are in world space, and go below `parent`.
pub fn add(
    doc: &Document,
    scene: &mut Scene,
    selection: &mut Selection,
    mut entities: Vec<Entity>,
    parent: Option<EntityId>,
) {
    let above = parent.map(|parent| EntityTree::of(scene).world(doc, Some(parent)));
    let mut tops = Vec::new();
    for entity in entities.iter_mut().filter(|entity| entity.parent.is_none()) {
        tops.push(entity.id);
        if let Some(above) = above {
            let world = pose::local(doc, entity);
            pose::put(doc, entity, above, world);
            entity.parent = parent;
        }
    }
    let ids = adopt(scene, entities);
    *selection = Selection::of(tops.iter().map(|id| ids[id]).collect());
}

/// Deletes the selected entities and their descendants.
pub fn delete(scene: &mut Scene, selection: &mut Selection) {
    let doomed = EntityTree::of(scene).branches(selection.entities());
    remove_at(scene, doomed.into_iter().map(|(at, _)| at));
    *selection = Selection::Scene;
}

/// The first copy that was last made, and the world position of its original.
pub type LastCopy = Option<(EntityId, Vec2)>;

/// Copies the selected entities with their descendants, and selects the copies. A copy of a copy is offset as
/// far as the first was moved, so a row takes one key for each.
pub fn duplicate(doc: &Document, scene: &mut Scene, selection: &mut Selection, last: &mut LastCopy) {
    let tree = EntityTree::of(scene);
    let branches = tree.branches(selection.entities());
    let Some(&(first, _)) = branches.iter().find(|(_, top)| *top) else { return };
    let first = scene.entities[first].id;
    let from = tree.world(doc, Some(first)).position;
    let step = last.filter(|&(copy, original)| copy == first && original != from);
    let offset = step.map_or(DUPLICATE_OFFSET, |(_, original)| from - original);
    let copy = |(at, top): (usize, bool)| {
        let mut copy = Entity::clone(&scene.entities[at]);
        if top {
            let (parent, mut world) = (tree.above(doc, &copy), tree.world(doc, Some(copy.id)));
            world.position += offset;
            pose::put(doc, &mut copy, parent, world);
        }
        copy
    };
    let copies = branches.into_iter().map(copy).collect();
    let ids = adopt(scene, copies);
    *selection = Selection::of(selection.entities().iter().filter_map(|id| ids.get(id).copied()).collect());
    *last = Some((ids[&first], from));
}
