//! All that a plugin can ask of the world, or do to it. Each method checks what it is given.

use glam::Vec2;
use tickloft_shared::game::Action;
use tickloft_shared::ids::{CollisionLayers, Named, Tags, ValueId};
use tickloft_shared::schema::units::POSITION;

use crate::collision::Outline;
use crate::core::entity::Entity;
use crate::core::math::{Angle, MinMax};
use crate::scene::{Area, OverlapQuery, World};
use crate::systems::motion::blocked;
use crate::systems::queries::{self, RayHit, Targets};
use crate::systems::rules::actions;
use crate::systems::values;

/// A size that covers the whole world, and whose square is still finite.
const EVERYWHERE: f32 = 1e12;

impl World<'_> {
    /// The id of that name, as in `world.named::<ValueId>("score")`. It searches, and does not allocate.
    pub fn named<T: Named>(&self, name: &str) -> Option<T> {
        self.level.pack.named(name)
    }

    /// The length of a step, in seconds.
    pub fn step_seconds(&self) -> f32 {
        self.level.dt
    }

    /// Every live entity with one of the tags.
    pub fn entities(&self, tags: Tags) -> impl Iterator<Item = Entity> {
        self.tagged(tags).map(|at| self.entity(at))
    }

    /// The entity with one of the tags that is nearest to a point.
    pub fn nearest(&self, to: Vec2, tags: Tags) -> Option<Entity> {
        self.closest(to, tags, None).map(|at| self.entity(at))
    }

    /// In the world, also for a child.
    pub fn position(&self, entity: Entity) -> Option<Vec2> {
        self.find(entity).map(|at| self.place(at))
    }

    /// In degrees, from -180 to 180.
    pub fn rotation(&self, entity: Entity) -> Option<f32> {
        self.find(entity).map(|at| self.tables[at.pool].rotation[at.row].to_degrees())
    }

    /// `None` for an entity with no component that gives it one.
    pub fn velocity(&self, entity: Entity) -> Option<Vec2> {
        self.find(entity).and_then(|at| self.tables[at.pool].velocity.get(at.row).copied())
    }

    /// `None` for an entity with no `Health`. Above 16,777,216 it is rounded, and [`Self::exact_health`] is not.
    pub fn health(&self, entity: Entity) -> Option<f32> {
        self.exact_health(entity).map(|points| points as f32)
    }

    /// As the simulation holds it.
    pub fn exact_health(&self, entity: Entity) -> Option<f64> {
        self.find(entity).and_then(|at| Some(self.tables[at.pool].health.get(at.row)?.points))
    }

    /// A value of the shared table. `of` matters only for an instance value.
    pub fn value(&self, value: ValueId, of: Entity) -> Option<f64> {
        (value.index() < self.level.project().values.len()).then(|| values::get(self, value, self.find(of)))
    }

    /// Moves an entity as its own movers would: walls stop it if its collider is `blocked`.
    pub fn move_by(&mut self, entity: Entity, by: Vec2) {
        if let Some(at) = self.find(entity).filter(|_| in_world(by)) {
            blocked::nudge(self, at, by);
        }
    }

    /// Clockwise, in degrees.
    pub fn turn_by(&mut self, entity: Entity, degrees: f32) {
        if let Some(at) = self.find(entity).filter(|_| degrees.is_finite()) {
            self.tables[at.pool].turn(at.row, Angle::degrees(degrees));
        }
    }

    /// Has no effect on an entity that has no [`velocity`](Self::velocity).
    pub fn set_velocity(&mut self, entity: Entity, velocity: Vec2) {
        if let Some(at) = self.find(entity).filter(|_| velocity.is_finite()) {
            self.tables[at.pool].set_velocity(at.row, velocity);
        }
    }

    /// Does anything that a rule of `me` could do: spawn, destroy, hurt, set a value, tween, change scene.
    /// An action with a number out of its range, or an id that the pack lacks, is ignored.
    pub fn act(&mut self, action: &Action, me: Entity, other: Entity) {
        if self.level.pack.admits(action) {
            let cause = actions::Cause { me: self.find(me), other: self.find(other), amount: 0.0 };
            actions::run(self, action, cause);
        }
    }

    /// The first collider on one of `layers`, or with `walls` the first wall or rigid body, between two points.
    ///
    /// Like the area queries, it sees colliders where they were at this system's first query in the step.
    pub fn raycast(&mut self, from: Vec2, to: Vec2, layers: CollisionLayers, walls: bool) -> Option<RayHit> {
        (in_world(from) && in_world(to))
            .then(|| queries::raycast(self, from, to, Targets::new(layers, walls)))?
    }

    /// As [`Self::raycast`], for a shape that slides by `by` without turning.
    pub fn cast(&mut self, area: Area, by: Vec2, layers: CollisionLayers, walls: bool) -> Option<RayHit> {
        (is_sound(area) && in_world(by))
            .then(|| queries::cast(self, area, by, Targets::new(layers, walls)))?
    }

    /// Calls `found` with each collider that reaches into an area and is on one of `layers`, or with no layers with any.
    pub fn overlap(&mut self, area: Area, layers: CollisionLayers, found: impl FnMut(Entity)) {
        if is_sound(area) {
            queries::overlap(self, OverlapQuery { area, layers, but: Entity::NONE }, found);
        }
    }

    /// Calls `found` with each collider on one of `layers` that reaches into a circle.
    pub fn within_circle(
        &mut self,
        center: Vec2,
        radius: f32,
        layers: CollisionLayers,
        mut found: impl FnMut(Entity),
    ) {
        if center.is_finite() && !radius.is_nan() {
            let area = Outline { center, half: Vec2::ZERO, radius: radius.at_most(EVERYWHERE) };
            queries::overlap_upright(self, area, layers, |entity, _| found(entity));
        }
    }

    /// Calls `found` with each collider on one of `layers` that reaches into an upright box.
    pub fn within_box(
        &mut self,
        center: Vec2,
        size: Vec2,
        layers: CollisionLayers,
        mut found: impl FnMut(Entity),
    ) {
        if center.is_finite() && !size.is_nan() {
            let area = Outline { center, half: size.abs().min(Vec2::splat(EVERYWHERE)) * 0.5, radius: 0.0 };
            queries::overlap_upright(self, area, layers, |entity, _| found(entity));
        }
    }
}

fn in_world(point: Vec2) -> bool {
    POSITION.admits(point.x.into()) && POSITION.admits(point.y.into())
}

fn is_sound(area: Area) -> bool {
    match area {
        Area::Point(point) => in_world(point),
        Area::Circle { center, radius } => in_world(center) && (0.0..=EVERYWHERE).contains(&radius),
        Area::Box { center, size, angle } => in_world(center) && in_world(size) && angle.is_finite(),
        Area::Collider(_) => true,
    }
}
