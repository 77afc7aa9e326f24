//! What an instance changes about the parts that it has from its prefab.

use glam::Vec2;

use super::entity::overlay;
use super::{Component, Entity, EntityId, Prefab};

/// An instance's override of one of its prefab's children, at any depth. A field that is `None` is inherited.
#[derive(Clone, Debug, PartialEq)]
pub struct PartChange {
    /// The child's id in the prefab's file.
    pub part: EntityId,
    /// The instance leaves out this child and all of its descendants.
    pub removed: bool,
    pub position: Option<Vec2>,
    pub rotation: Option<f32>,
    pub scale: Option<Vec2>,
    /// Each changes the given fields of the part's component, or adds one that it lacks.
    pub components: Vec<Component>,
    /// For a part that is itself an instance, the overrides of its own prefab's parts.
    pub parts: Vec<PartChange>,
}

impl PartChange {
    /// An override of `part` that changes nothing.
    pub fn of(part: EntityId) -> Self {
        let (position, rotation, scale, components, parts) = Default::default();
        Self { part, removed: false, position, rotation, scale, components, parts }
    }

    /// Applies the transform and component overrides to `part`. The caller deals with `parts` and `removed`.
    pub fn apply(&self, part: &mut Entity) {
        part.position = self.position.unwrap_or(part.position);
        part.rotation = self.rotation.unwrap_or(part.rotation);
        part.scale = self.scale.or(part.scale);
        overlay(&mut part.components, &self.components);
    }

    /// The children as `changes` leave them.
    pub fn applied(changes: &[Self], children: &[Entity]) -> Vec<Entity> {
        let changed = |child: &Entity| {
            let own = changes.iter().filter(|change| change.part == child.id);
            let mut child = Entity { children: Self::applied(changes, &child.children), ..child.clone() };
            for change in own {
                if change.removed {
                    return None;
                }
                change.apply(&mut child);
                change.parts.iter().for_each(|inner| inner.join(&mut child.parts));
            }
            Some(child)
        };
        children.iter().filter_map(changed).collect()
    }

    /// Merges this override over any that `changes` already has for the same part.
    pub(super) fn join(&self, changes: &mut Vec<Self>) {
        let Some(under) = changes.iter_mut().find(|under| under.part == self.part) else {
            return changes.push(self.clone());
        };
        under.removed |= self.removed;
        under.position = self.position.or(under.position);
        under.rotation = self.rotation.or(under.rotation);
        under.scale = self.scale.or(under.scale);
        overlay(&mut under.components, &self.components);
        self.parts.iter().for_each(|inner| inner.join(&mut under.parts));
    }
}

impl Entity {
    /// The one with this id among `children`, at any depth.
    pub fn among(children: &[Self], id: EntityId) -> Option<&Self> {
        children
            .iter()
            .find_map(|child| if child.id == id { Some(child) } else { Self::among(&child.children, id) })
    }

    /// This part merged with its own `prefab`, as the base that an instance's overrides are applied to.
    pub fn as_base(&self, prefab: Option<&Prefab>) -> Prefab {
        Prefab {
            scale: self.scale.or(prefab.and_then(|prefab| prefab.scale)),
            components: self.merged_components(prefab),
            children: PartChange::applied(&self.parts, prefab.map_or(&[], |prefab| &prefab.children)),
            ..Prefab::default()
        }
    }
}
