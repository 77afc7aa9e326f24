//! Entities that sit on a bone of their parent's skeleton.

use glam::Vec2;
use tickloft_shared::game::OnBone;
use tickloft_shared::schema::{DescribedRecord, Fields, Value};

pub use super::rig_rest::{bone_of, rig_of};
use crate::document::{Bone, Component, Entity, EntityId, Scene};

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
    let name = super::numbering::numbered(&format!("{} {what}", bone.name), is_taken);
    let mut child = Entity { name: Some(name), parent: Some(parent), ..Entity::default() };
    seat(&mut child, Some(&bone.name));
    child.position.x = (bone.length / 2.0).round();
    child.components.extend(component.map(|(name, fields)| Component { name: name.to_owned(), fields }));
    scene.add(child)
}
