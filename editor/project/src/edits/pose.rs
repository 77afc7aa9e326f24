//! Where a scene's entities stand in the world, worked out from the document as the simulation does it.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use glam::Vec2;
use tickloft_shared::game::Transform;
use tickloft_shared::pack::MAX_DEPTH;
use tickloft_shared::schema::units::{POSITION, SCALE};

use super::staging;
use crate::document::{Document, Entity, EntityId, Scene};

pub fn turn(vector: Vec2, degrees: f32) -> Vec2 {
    if degrees == 0.0 { vector } else { Vec2::from_angle(degrees.to_radians()).rotate(vector) }
}

pub fn world_from_local(pose: Transform, point: Vec2) -> Vec2 {
    pose.position + turn(point * pose.scale, pose.rotation)
}

/// Along an axis that is scaled to nothing, every point is 0.
pub fn local_from_world(pose: Transform, point: Vec2) -> Vec2 {
    divide(turn(point - pose.position, -pose.rotation), pose.scale, 0.0)
}

pub fn divide(vector: Vec2, by: Vec2, otherwise: f32) -> Vec2 {
    (vector / by).map(|part| if part.is_finite() { part } else { otherwise })
}

/// -1 for a pose that mirrors, and so turns its children the other way.
pub fn handedness(pose: Transform) -> f32 {
    if (pose.scale.x < 0.0) != (pose.scale.y < 0.0) { -1.0 } else { 1.0 }
}

/// A child's pose in the world.
pub fn then(parent: Transform, local: Transform) -> Transform {
    Transform {
        position: world_from_local(parent, local.position),
        rotation: parent.rotation + local.rotation * handedness(parent),
        scale: parent.scale * local.scale,
    }
}

/// The inverse of `then`: a world transform relative to `parent`.
pub fn within(parent: Transform, world: Transform) -> Transform {
    Transform {
        position: local_from_world(parent, world.position),
        rotation: (world.rotation - parent.rotation) * handedness(parent),
        scale: divide(world.scale, parent.scale, 1.0),
    }
}

/// Few digits keep a file readable. Adding zero turns -0 into 0.
pub fn tidy(number: f32, decimals: i32) -> f32 {
    let steps = 10f64.powi(decimals);
    ((f64::from(number) * steps).round() / steps) as f32 + 0.0
}

/// To a hundredth of a pixel of the world, for a point that is given from a pose of this scale.
pub fn tidy_point(point: Vec2, scale: Vec2) -> Vec2 {
    let decimals = 2 + scale.abs().max_element().max(1.0).log10().ceil() as i32;
    point.map(|part| tidy(part, decimals).clamp(POSITION.min as f32, POSITION.max as f32))
}

fn inherited_scale(doc: &Document, entity: &Entity) -> Vec2 {
    entity.prefab.as_ref().and_then(|name| doc.prefab_scale(name)).unwrap_or(Vec2::ONE)
}

/// An entity's transform relative to its parent.
pub fn local(doc: &Document, entity: &Entity) -> Transform {
    let scale = entity.scale.unwrap_or_else(|| inherited_scale(doc, entity));
    Transform { position: entity.position, rotation: entity.rotation, scale }
}

/// Puts an entity at `world`, below a parent that stands at `parent`. What is already so is left as it is.
pub fn put(doc: &Document, entity: &mut Entity, parent: Transform, world: Transform) {
    let (now, to) = (local(doc, entity), within(parent, world));
    let was = then(parent, now);
    if !was.position.abs_diff_eq(world.position, 2e-3) {
        entity.position = tidy_point(to.position, parent.scale);
    }
    if (was.rotation - world.rotation).abs() > 2e-3 {
        entity.rotation = tidy(180.0 - (180.0 - to.rotation).rem_euclid(360.0), 2);
    }
    if (now.scale - to.scale).abs().cmpgt(now.scale.abs() * 1e-5).any() {
        // Five digits, however small it is: a parent may scale it up again.
        let decimals = |part: f32| 4 - part.abs().max(1e-9).log10().floor() as i32;
        let scale = to.scale.map(|part| tidy(part, decimals(part)).clamp(SCALE.min as f32, SCALE.max as f32));
        let differs = (scale - inherited_scale(doc, entity)).abs().cmpgt(scale.abs() * 1e-4).any();
        entity.scale = differs.then_some(scale);
    }
}

/// A scene's entities by id.
pub struct EntityTree<'a> {
    scene: &'a Scene,
    places: HashMap<EntityId, usize>,
}

impl<'a> EntityTree<'a> {
    pub fn of(scene: &'a Scene) -> Self {
        Self { scene, places: scene.entities.iter().enumerate().map(|(at, it)| (it.id, at)).collect() }
    }

    pub fn get(&self, id: EntityId) -> Option<&'a Entity> {
        self.places.get(&id).map(|&at| &*self.scene.entities[at])
    }

    /// From `id` itself upwards. The limit ends a ring of parents, which a hand-written file can have.
    pub fn upwards(&self, id: Option<EntityId>) -> impl Iterator<Item = &'a Entity> {
        let get = |id: Option<EntityId>| self.get(id?);
        std::iter::successors(get(id), move |entity| get(entity.parent)).take(MAX_DEPTH + 2)
    }

    /// An entity's world transform. With no `id`, the identity.
    pub fn world(&self, doc: &Document, id: Option<EntityId>) -> Transform {
        let chain: Vec<_> = self.upwards(id).collect();
        chain.iter().rev().fold(Transform::default(), |pose, entity| {
            then(self.seated(doc, pose, entity), local(doc, entity))
        })
    }

    /// What an entity's own transform is from: its parent, or the rest of the bone that it sits on.
    pub fn above(&self, doc: &Document, entity: &Entity) -> Transform {
        self.seated(doc, self.world(doc, entity.parent), entity)
    }

    fn seated(&self, doc: &Document, parent: Transform, entity: &Entity) -> Transform {
        let seat = entity.parent.and_then(|id| super::rig_rest::rest_of_seat(doc, self.get(id)?, entity));
        seat.map_or(parent, |seat| then(parent, seat))
    }

    /// The places of the entities that are one of `ids` or lie below one, each with whether none of `ids` is
    /// above it. An unfolded prefab's root is never among them.
    pub fn branches(&self, ids: &[EntityId]) -> Vec<(usize, bool)> {
        let root = staging::root();
        let ids: HashSet<_> = ids.iter().copied().filter(|&id| id != root).collect();
        let branch = |(at, entity): (usize, &Arc<Entity>)| {
            let below = self.upwards(entity.parent).any(|above| ids.contains(&above.id));
            (below || ids.contains(&entity.id)).then_some((at, !below))
        };
        self.scene.entities.iter().enumerate().filter_map(branch).collect()
    }
}

/// The selected entities that have no selected ancestor, with their transforms when they were collected.
#[derive(Clone, Default)]
pub struct TransformTargets(pub Arc<[TransformTarget]>);

pub struct TransformTarget {
    /// Its index in the scene's entities.
    pub at: usize,
    pub id: EntityId,
    pub entity: Arc<Entity>,
    pub parent: Transform,
    pub world: Transform,
}

impl TransformTargets {
    pub fn of(doc: &Document, scene: &Scene, ids: &[EntityId]) -> Self {
        let tree = EntityTree::of(scene);
        let hold = |(at, _): (usize, bool)| {
            let entity = scene.entities[at].clone();
            let parent = tree.above(doc, &entity);
            TransformTarget { at, id: entity.id, parent, world: then(parent, local(doc, &entity)), entity }
        };
        Self(tree.branches(ids).into_iter().filter(|&(_, top)| top).map(hold).collect())
    }

    /// The middle of the box round their origins.
    pub fn pivot(&self) -> Vec2 {
        middle(self.0.iter().map(|target| target.world.position)).unwrap_or_default()
    }
}

pub type Aabb = (Vec2, Vec2);

pub fn union(all: impl Iterator<Item = Aabb>) -> Option<Aabb> {
    all.reduce(|all, one| (all.0.min(one.0), all.1.max(one.1)))
}

pub fn middle(points: impl Iterator<Item = Vec2>) -> Option<Vec2> {
    union(points.map(|point| (point, point))).map(|(min, max)| min.midpoint(max))
}
