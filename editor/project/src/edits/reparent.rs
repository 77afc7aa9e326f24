//! Grouping and re-parenting entities. They stay where they are in the world.

use std::collections::HashMap;
use std::sync::Arc;

use tickloft_shared::game::Transform;
use tickloft_shared::pack::MAX_DEPTH;

use super::entities::{adopt, remove_at};
use super::pose::{self, EntityTree, TransformTargets};
use super::selection::Selection;
use crate::document::{Document, Entity, EntityId, Scene};

/// Where in the hierarchy entities are put.
#[derive(Clone, Copy, PartialEq)]
pub enum Slot {
    Before(EntityId),
    After(EntityId),
    /// As the last children. With none, at the end of the scene.
    Inside(Option<EntityId>),
}

/// Puts the selection below a new entity in its middle. `top` is the parent of what has no other.
pub fn group(doc: &Document, scene: &mut Scene, selection: &mut Selection, top: Option<EntityId>) {
    let targets = TransformTargets::of(doc, scene, selection.entities());
    let Some(first) = targets.0.first() else { return };
    let shared = targets.0.iter().all(|target| target.entity.parent == first.entity.parent);
    let parent = if shared { first.entity.parent } else { top };
    let mut group = Entity { name: Some("group".into()), parent, ..Entity::default() };
    let middle = Transform { position: targets.pivot().round(), ..Transform::default() };
    pose::put(doc, &mut group, EntityTree::of(scene).world(doc, parent), middle);
    let id = group.id;
    let id = adopt(scene, vec![group])[&id];
    for target in targets.0.iter() {
        let child = Arc::make_mut(&mut scene.entities[target.at]);
        child.parent = Some(id);
        pose::put(doc, child, middle, target.world);
    }
    scene.entities[first.at..].rotate_right(1);
    *selection = Selection::of(vec![id]);
}

/// A checked move of some entities to another place in the hierarchy.
pub struct Reparenting {
    slot: Slot,
    parent: Option<EntityId>,
    /// The new parent's world transform.
    above: Transform,
    /// The index of each entity that moves, and whether it is the top of its branch.
    branches: Vec<(usize, bool)>,
    /// The world transform of the top of each branch.
    tops: HashMap<EntityId, Transform>,
    /// No entity gets another parent.
    pub only_reorders: bool,
}

impl Reparenting {
    /// Fails if the hierarchy would become too deep.
    pub fn plan(
        doc: &Document,
        scene: &Scene,
        selected: &[EntityId],
        slot: Slot,
        top: Option<EntityId>,
    ) -> Result<Self, String> {
        let tree = EntityTree::of(scene);
        let parent = match slot {
            Slot::Inside(parent) => parent,
            Slot::Before(id) | Slot::After(id) => tree.get(id).and_then(|beside| beside.parent),
        };
        let parent = parent.or(top);
        let (targets, branches) = (TransformTargets::of(doc, scene, selected), tree.branches(selected));
        let tops: HashMap<_, _> = targets.0.iter().map(|target| (target.id, target.world)).collect();
        let depth = |at: usize| {
            tree.upwards(Some(scene.entities[at].id)).take_while(|it| !tops.contains_key(&it.id)).count()
        };
        let deepest = branches.iter().map(|&(at, _)| depth(at)).max().unwrap_or(0);
        if deepest + tree.upwards(parent).count() > MAX_DEPTH {
            return Err(format!(
                "An entity can have at most {MAX_DEPTH} parents above it. Choose one higher up."
            ));
        }
        let only_reorders = targets.0.iter().all(|target| target.entity.parent == parent);
        Ok(Self { slot, parent, above: tree.world(doc, parent), branches, tops, only_reorders })
    }

    pub fn apply(self, doc: &Document, scene: &mut Scene) {
        let Self { slot, parent, above, branches, tops, .. } = self;
        let mut moved: Vec<_> = branches.iter().map(|&(at, _)| scene.entities[at].clone()).collect();
        for entity in moved.iter_mut().filter(|entity| entity.parent != parent) {
            if let Some(&world) = tops.get(&entity.id) {
                let entity = Arc::make_mut(entity);
                entity.parent = parent;
                pose::put(doc, entity, above, world);
            }
        }
        remove_at(scene, branches.iter().map(|&(at, _)| at));
        let place = |id| scene.entities.iter().position(|entity| entity.id == id);
        let past = |id| EntityTree::of(scene).branches(&[id]).last().map(|&(at, _)| at + 1);
        let at = match slot {
            Slot::Before(id) => place(id),
            Slot::After(id) | Slot::Inside(Some(id)) => past(id),
            Slot::Inside(None) => None,
        };
        let at = at.unwrap_or(scene.entities.len());
        scene.entities.splice(at..at, moved);
    }
}
