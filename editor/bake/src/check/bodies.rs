//! Checks rigid bodies and joints: what they need, and what would fight them.

use std::collections::BTreeSet;

use tickloft_project::document::{Component, Entity, EntityId, Prefab, Scene};
use tickloft_project::ron::Format;
use tickloft_project::values::unresolved;
use tickloft_shared::game::{Collider, HingeJoint, JointTarget, RigidBody, Shape, SliderJoint, SpringJoint};
use tickloft_shared::ids::RefKind;
use tickloft_shared::schema::{DescribedRecord, ENABLED, Fields, Value};

use super::Checker;
use crate::findings::Place;
use crate::plan::writes::Written;
use crate::plan::{Plan, PlannedKind};

/// Components that say where an entity goes, which the solver does for a body that is not kinematic.
const RIVALS: [&str; 6] = ["Platformer", "Projectile", "Body", "Path", "Orbit", "Sine"];

const JOINTS: [&str; 7] =
    ["HingeJoint", "SliderJoint", "DistanceJoint", "SpringJoint", "WeldJoint", "WheelJoint", "DragJoint"];

/// An entity's own components, over those of its prefab.
struct Merged<'a> {
    own: &'a [Component],
    inherited: &'a [Component],
}

impl Merged<'_> {
    fn fields(&self, name: &str) -> Option<Fields> {
        let mut given = self.inherited.iter().chain(self.own).filter(|component| component.name == name);
        let mut fields = given.next()?.fields.clone();
        given.flat_map(|own| &own.fields.0).for_each(|(name, value)| fields.set(name, value.clone()));
        Some(fields)
    }

    fn is_enabled(&self, name: &str) -> bool {
        self.fields(name).is_some_and(|fields| fields.get(ENABLED.name) != Some(&Value::Bool(false)))
    }

    /// `None` too if it has a mistake, which is reported elsewhere.
    fn get<T: DescribedRecord>(&self) -> Option<T> {
        unresolved(&Value::Record(self.fields(T::RECORD.name)?))
    }
}

fn joint_of<'a>(kind: &'a PlannedKind) -> Option<&'a str> {
    kind.components.iter().map(|component| component.name.as_str()).find(|name| JOINTS.contains(name))
}

fn has_body(kind: &PlannedKind) -> bool {
    kind.components.iter().any(|component| ["RigidBody", "Solid"].contains(&component.name.as_str()))
}

/// Adds the kinds, among one with no body above it and its parts, whose joints have no body to hold.
fn add_loose_joints(plan: &Plan, kind: usize, found: &mut BTreeSet<usize>) {
    if !has_body(&plan.kinds[kind]) {
        found.extend(joint_of(&plan.kinds[kind]).map(|_| kind));
        plan.kinds[kind].parts.iter().for_each(|part| add_loose_joints(plan, part.kind, found));
    }
}

fn place_among(children: &[Entity], id: EntityId, above: &Place) -> Option<Place> {
    children.iter().enumerate().find_map(|(at, child)| {
        let place = above.field("children").index(at);
        if child.id == id { Some(place) } else { place_among(&child.children, id, &place) }
    })
}

impl Checker<'_> {
    /// For the entity or the prefab that is being checked.
    pub(super) fn body_components(&mut self, own: &[Component], inherited: &[Component]) {
        let all = Merged { own, inherited };
        // What an instance only inherits is reported in its prefab.
        let mut report = |involved: &[&str], message: String, help: &str| {
            if let Some(at) = own.iter().rposition(|component| involved.contains(&component.name.as_str())) {
                self.found.error(&self.place.field("components").index(at), message, help.to_owned());
            }
        };
        let hinge = all.get::<HingeJoint>().map(|own| ("HingeJoint", own.lower, own.upper));
        let slider = all.get::<SliderJoint>().map(|own| ("SliderJoint", own.lower, own.upper));
        for (name, lower, upper) in hinge.into_iter().chain(slider).filter(|(_, lower, upper)| lower > upper)
        {
            report(
                &[name],
                format!("this {name}'s `lower` of {lower} is above its `upper` of {upper}"),
                "swap them",
            );
        }
        if all.get::<SpringJoint>().is_some_and(|own| own.max_length > 0.0 && own.min_length > own.max_length)
        {
            report(
                &["SpringJoint"],
                "this SpringJoint's `min_length` is above its `max_length`".into(),
                "swap them",
            );
        }
        for name in JOINTS {
            let to = all.fields(name).and_then(|fields| unresolved::<JointTarget>(fields.get("to")?));
            if matches!(to, Some(JointTarget::Nearest { tags }) if tags.is_empty()) {
                report(
                    &[name],
                    format!("this {name} looks for the nearest body with no tag"),
                    "name a tag, or use `Auto`",
                );
            }
        }
        if all.get::<RigidBody>().is_none_or(|body| body.kinematic) {
            return;
        }
        for rival in RIVALS.into_iter().filter(|rival| all.is_enabled(rival) && all.is_enabled("RigidBody")) {
            let help = format!(
                "with `RigidBody(kinematic: true)` it goes where {rival} takes it, and pushes bodies aside; or start \
                 one of them with `enabled: false`; or take {rival} off, and use forces"
            );
            report(
                &[rival, "RigidBody"],
                format!("{rival} and RigidBody would both move this entity"),
                &help,
            );
        }
        let is_chain = |shape: &Shape| matches!(shape, Shape::Chain { .. });
        let is_all_chains =
            |own: Collider| is_chain(&own.shape) && own.more.iter().all(|it| is_chain(&it.shape));
        if all.get::<Collider>().is_some_and(is_all_chains) {
            report(
                &["Collider", "RigidBody"],
                "a chain has no inside, so this body would have no mass and would fall through the ground"
                    .into(),
                "use a `Polygon`; for terrain, use `Solid` in place of `RigidBody`",
            );
        }
    }

    /// Finds the joints that have no body: neither on their own entity nor on one above it.
    pub(super) fn bodies(&mut self, plan: &Plan) {
        let mut loose = BTreeSet::new();
        for scene in &plan.scenes {
            if !scene.pools.iter().any(|pool| joint_of(&plan.kinds[pool.kind]).is_some()) {
                continue;
            }
            let mut is_held = Vec::new();
            for (placed, _, parent) in &scene.entities {
                let by_parent = parent.is_some_and(|parent| is_held[parent as usize]);
                is_held.push(by_parent || has_body(&plan.kinds[placed.kind]));
                if !by_parent {
                    add_loose_joints(plan, placed.kind, &mut loose);
                }
            }
            // One that a script attaches to a body is that body's.
            for (pool, writes) in scene.pools.iter().zip(plan.writes(scene)) {
                let is_spawned =
                    scene.references.contains(&(RefKind::Prefab, plan.kinds[pool.kind].name.clone()));
                if is_spawned && !writes.contains(&Written::Parent) {
                    add_loose_joints(plan, pool.kind, &mut loose);
                }
            }
        }
        for kind in loose.into_iter().map(|kind| &plan.kinds[kind]) {
            let message =
                format!("the {} of `{}` has no body to hold", joint_of(kind).unwrap_or_default(), kind.name);
            let help = "add `RigidBody`, or make this entity a child of one that has it".to_owned();
            self.found.error(&self.place_of(kind).field("components"), message, help);
        }
    }

    fn place_of(&self, kind: &PlannedKind) -> Place {
        let file = Place::file(kind.file.clone(), false);
        let Some(id) = kind.derived_from else { return file };
        let prefab = self.doc.prefabs.iter().find(|(name, _)| Prefab::path(name) == kind.file);
        let scene = self.doc.scenes.iter().find(|(name, _)| Scene::path(name) == kind.file);
        let in_scene = scene.and_then(|(_, scene)| scene.entities.iter().position(|entity| entity.id == id));
        let in_prefab = prefab.and_then(|(_, prefab)| place_among(&prefab.children, id, &file));
        in_prefab.or(in_scene.map(|at| file.field("entities").index(at))).unwrap_or(file)
    }
}
