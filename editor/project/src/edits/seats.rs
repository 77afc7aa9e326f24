//! Entities that sit on a bone of their parent's skeleton.

use glam::Vec2;
use tickloft_shared::game::{OnBone, Skeleton, Transform};
use tickloft_shared::schema::{DescribedRecord, Fields, Value};

use super::entities::prefab_of;
use super::rigs::{Placing, rest_pose};
use crate::document::{Bone, Component, Document, Entity, EntityId, File, Rig, Scene};

/// A name that an entity gives in a component, or has from its prefab.
fn named(doc: &Document, entity: &Entity, component: &str, field: &str) -> Option<String> {
    let prefab = prefab_of(doc, entity);
    let inherited = prefab.iter().flat_map(|prefab| &prefab.components);
    let mut all = entity.components.iter().chain(inherited).filter(|own| own.name == component);
    all.find_map(|own| own.fields.get(field)?.as_text()).map(str::to_owned)
}

pub fn rig_of<'a>(doc: &'a Document, entity: &Entity) -> Option<&'a File<Rig>> {
    doc.rigs.get(&named(doc, entity, Skeleton::RECORD.name, "rig")?)
}

pub fn bone_of(doc: &Document, entity: &Entity) -> Option<String> {
    named(doc, entity, OnBone::RECORD.name, "bone")
}

/// Where the bone that a child sits on is at rest, from its parent.
pub fn rest_of_seat(doc: &Document, parent: &Entity, child: &Entity) -> Option<Transform> {
    let (rig, bone) = (rig_of(doc, parent)?, bone_of(doc, child)?);
    let Placing { position, rotation, scale, .. } = Placing::of(rest_pose(rig)[rig.bone(&bone)?]);
    Some(Transform { position, rotation, scale })
}

/// Puts an entity at a bone's joint, or takes it off its bone.
pub fn seat(entity: &mut Entity, bone: Option<&str>) {
    entity.components.retain(|own| own.name != OnBone::RECORD.name);
    if let Some(bone) = bone {
        let fields = Fields(vec![("bone".to_owned(), Value::Text(bone.to_owned()))]);
        entity.components.push(Component { name: OnBone::RECORD.name.to_owned(), fields });
        (entity.position, entity.rotation) = (Vec2::ZERO, 0.0);
    }
}

/// Adds a child at the middle of a bone, perhaps with one more component.
pub fn add(scene: &mut Scene, parent: EntityId, bone: &Bone, component: Option<(&str, Fields)>) -> EntityId {
    let what = component.as_ref().map_or("child".to_owned(), |(name, _)| name.to_lowercase());
    let is_taken = |name: &str| scene.entities.iter().any(|other| other.name.as_deref() == Some(name));
    let name = super::assets::numbered(&format!("{} {what}", bone.name), is_taken);
    let mut child = Entity { name: Some(name), parent: Some(parent), ..Entity::default() };
    seat(&mut child, Some(&bone.name));
    child.position.x = (bone.length / 2.0).round();
    child.components.extend(component.map(|(name, fields)| Component { name: name.to_owned(), fields }));
    scene.add(child)
}
