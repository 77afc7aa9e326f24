//! A scene's bodies and joints as the document has them, and what each joint will be joined to in play.

use glam::Vec2;
use tickloft_shared::game::{
    DistanceJoint, DragJoint, HingeJoint, RigidBody, Shape, SliderJoint, Solid, SpringJoint, Transform,
    WeldJoint, WheelJoint,
};
use tickloft_shared::pack::MAX_DEPTH;
use tickloft_shared::schema::{DescribedRecord, Fields, Record, Value};

use super::colliders::Shapes;
use super::entities::{prefab_of, title};
use super::outlines::{contains, is_closed, nearest_edge};
use super::pose::{self, EntityTree};
use crate::document::{Component, Document, Entity, EntityId, PartChange, Scene};

pub const JOINTS: [&Record; 7] = [
    &HingeJoint::RECORD,
    &SliderJoint::RECORD,
    &DistanceJoint::RECORD,
    &SpringJoint::RECORD,
    &WeldJoint::RECORD,
    &WheelJoint::RECORD,
    &DragJoint::RECORD,
];
/// The most parts that are looked at, since a prefab that contains itself has no end of them.
const MAX_VISITS: usize = 200_000;
/// A point this near a body, in pixels, is on it. The simulation's reach is this in a view 360 px high.
const REACH: f32 = 1.28;

/// The joints among some components, each with its description.
pub fn joints_of(components: &[Component]) -> impl Iterator<Item = (&'static Record, &Fields)> {
    components.iter().filter_map(|it| Some((*JOINTS.iter().find(|joint| joint.name == it.name)?, &it.fields)))
}

/// An entity or a part that has a body or a joint.
pub struct Member {
    /// The scene's entity that it is, or that it is a part of.
    pub entity: EntityId,
    pub part: Option<EntityId>,
    pub title: String,
    pub pose: Transform,
    pub components: Vec<Component>,
    tags: Vec<String>,
    /// The ids of all that are above it, from the top, and then its own.
    lineage: Vec<EntityId>,
}

impl Member {
    fn component(&self, record: Record) -> Option<&Fields> {
        self.components.iter().find(|it| it.name == record.name).map(|it| &it.fields)
    }

    fn has_body(&self) -> bool {
        self.component(RigidBody::RECORD).or(self.component(Solid::RECORD)).is_some()
    }

    /// How many parents up it has one in common with `other`.
    fn remoteness(&self, other: &Self) -> usize {
        match self.lineage.iter().zip(&other.lineage).take_while(|(own, other)| own == other).count() {
            0 => usize::MAX,
            shared => self.lineage.len() - shared,
        }
    }

    /// How far a point is from its collider, which is 0 inside.
    fn gap_to(&self, point: Vec2) -> f32 {
        let Some(shapes) = Shapes::of(&self.components) else { return f32::INFINITY };
        let gaps = shapes.parts.iter().enumerate().filter_map(|(index, part)| {
            let (core, radius) = shapes.outline(index, self.pose);
            let is_inside = !matches!(part.shape, Shape::Chain { .. }) && contains(&core, point);
            let (_, nearest) = nearest_edge(&core, is_closed(&part.shape), point)?;
            Some(if is_inside { 0.0 } else { (nearest.distance(point) - radius).max(0.0) })
        });
        gaps.fold(f32::INFINITY, f32::min)
    }
}

pub enum Joined<'a> {
    Body(&'a Member),
    World,
    /// No body has the tags that it asks for.
    Nothing,
    /// Neither its entity nor a parent of that has a body.
    NoOwnBody,
}

#[derive(Default)]
pub struct Assembly {
    /// In the order in which they spawn.
    pub members: Vec<Member>,
    visits: usize,
}

impl Assembly {
    pub fn of(doc: &Document, scene: &Scene) -> Self {
        let (tree, mut assembly) = (EntityTree::of(scene), Self::default());
        for entity in &scene.entities {
            let mut lineage: Vec<_> = tree.upwards(entity.parent).map(|above| above.id).collect();
            lineage.reverse();
            assembly.gather(doc, entity, None, tree.world(doc, Some(entity.id)), &mut lineage);
        }
        assembly
    }

    /// Adds an entity and its parts. `owner` is the scene's entity that it is a part of, and `lineage` is its parent's.
    fn gather(
        &mut self,
        doc: &Document,
        entity: &Entity,
        owner: Option<EntityId>,
        pose: Transform,
        lineage: &mut Vec<EntityId>,
    ) {
        self.visits += 1;
        lineage.push(entity.id);
        let prefab = prefab_of(doc, entity);
        let prefab = prefab.as_deref();
        let matters = |it: &Component| {
            JOINTS.iter().chain(&[&RigidBody::RECORD, &Solid::RECORD]).any(|record| record.name == it.name)
        };
        if prefab.iter().flat_map(|it| &it.components).chain(&entity.components).any(matters) {
            self.members.push(Member {
                entity: owner.unwrap_or(entity.id),
                part: owner.map(|_| entity.id),
                title: title(entity).to_owned(),
                pose,
                components: entity.merged_components(prefab),
                tags: prefab.iter().flat_map(|it| &it.tags).chain(&entity.tags).cloned().collect(),
                lineage: lineage.clone(),
            });
        }
        if lineage.len() <= MAX_DEPTH + 1 && self.visits < MAX_VISITS {
            let inherited = PartChange::applied(&entity.parts, prefab.map_or(&[], |it| &it.children));
            for part in inherited.iter().chain(&entity.children) {
                self.gather(
                    doc,
                    part,
                    owner.or(Some(entity.id)),
                    pose::then(pose, pose::local(doc, part)),
                    lineage,
                );
            }
        }
        lineage.pop();
    }

    pub fn find(&self, entity: EntityId, part: Option<EntityId>) -> Option<&Member> {
        self.members.iter().find(|member| (member.entity, member.part) == (entity, part))
    }

    /// What a joint of `member` holds, by the simulation's rules. `far_end` is where it holds that, in the world.
    pub fn joined(&self, member: &Member, record: &Record, fields: &Fields, far_end: Vec2) -> Joined<'_> {
        let bodies = || self.members.iter().enumerate().filter(|(_, it)| it.has_body());
        let nearest_above = |lineage: &[EntityId]| {
            bodies().filter(|(_, it)| lineage.starts_with(&it.lineage)).max_by_key(|(_, it)| it.lineage.len())
        };
        let Some((place, own)) = nearest_above(&member.lineage) else { return Joined::NoOwnBody };
        let others = bodies().filter(|&(at, _)| at != place);
        match fields.get("to") {
            _ if record.field("to").is_none() => Joined::World,
            Some(Value::Variant(target, _)) if target == "World" => Joined::World,
            Some(Value::Variant(target, given)) if target == "Nearest" => {
                let wanted = given.get("tags").and_then(Value::as_list).unwrap_or_default();
                let is_wanted = |tag: &String| wanted.iter().any(|it| it.as_text() == Some(tag));
                let tagged = others.map(|(_, it)| it).filter(|it| it.tags.iter().any(is_wanted));
                let nearest = tagged
                    .min_by_key(|it| (own.remoteness(it), it.pose.position.distance(far_end).to_bits()));
                nearest.map_or(Joined::Nothing, Joined::Body)
            }
            _ => {
                let under = others.filter_map(|(at, it)| {
                    let (body, remoteness, gap) =
                        (it.component(RigidBody::RECORD), own.remoteness(it), it.gap_to(far_end));
                    let is_sensor = body.is_some_and(|body| body.get("sensor") == Some(&Value::Bool(true)));
                    let hangs_on_own = remoteness == 0 && joints_of(&it.components).next().is_some();
                    // The last part makes each link of a chain take the one that is listed before it.
                    let rank = (remoteness, body.is_none(), gap > 0.0, place.wrapping_sub(at));
                    (gap <= REACH && !is_sensor && !hangs_on_own).then_some((rank, it))
                });
                let parent = nearest_above(&own.lineage[..own.lineage.len() - 1]).map(|(_, it)| it);
                parent
                    .or_else(|| Some(under.min_by_key(|(rank, _)| *rank)?.1))
                    .map_or(Joined::World, Joined::Body)
            }
        }
    }
}
