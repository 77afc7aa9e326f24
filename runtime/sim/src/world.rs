//! The world as systems and plugins see it during a frame.

use std::ops::Range;

use glam::Vec2;
use tickloft_shared::game::Action;
use tickloft_shared::ids::{ActionId, AxisId, CollisionLayers, Tags, ValueId};
use tickloft_shared::pack::Pack;
use tickloft_shared::schema::units::POSITION;

use crate::entities::{At, Entity, Table};
use crate::game::FrameCounts;
use crate::level::{Config, Kind, Level};
use crate::math::{Angle, Rect};
use crate::physics::{self, Outline, RayHit, Space};
use crate::present::Effects;
use crate::script::{Console, Memory};
use crate::state::State;
use crate::systems::events::{Event, What};
use crate::systems::{actions, movement, values};

/// The running scene.
///
/// A method that is given a dead entity, or a number that is not finite, does nothing.
pub struct World<'w> {
    pub(crate) level: &'w Level,
    pub(crate) tables: Vec<Table<'w>>,
    pub(crate) state: &'w mut State,
    /// Worked out from the state whenever it is needed, so never saved.
    pub(crate) space: &'w mut Space,
    /// Systems write to it and never read from it.
    pub(crate) effects: &'w mut Effects,
    pub(crate) memory: &'w Memory,
    pub(crate) console: &'w mut Console,
    pub(crate) counts: FrameCounts,
}

impl<'w> World<'w> {
    /// Calls `work` for each live entity that has a component, with that component's fields.
    #[inline]
    pub(crate) fn each<T: 'w>(
        &mut self,
        component: impl Fn(&'w Kind) -> &'w Config<T>,
        mut work: impl FnMut(&mut Self, At, &'w T),
    ) {
        for kind in &self.level.kinds {
            let (pool, config) = (kind.pool, component(kind));
            for row in 0..if config.exists() { self.tables[pool].len() } else { 0 } {
                if let Some(fields) = config.get(self.tables[pool].variant(row)) {
                    work(self, At { pool, row }, fields);
                }
            }
        }
    }

    /// Calls `work` for a pool's live entities, but not in blocks of rows that `suspect` rules out. That test is
    /// meant to vectorise, for systems that leave nearly every entity alone.
    #[inline]
    pub(crate) fn each_suspect(
        &mut self,
        pool: usize,
        suspect: impl Fn(&Table, Range<usize>) -> bool,
        mut work: impl FnMut(&mut Self, At),
    ) {
        const BLOCK: usize = 16;
        let len = self.tables[pool].len();
        for first in (0..len).step_by(BLOCK) {
            // A whole block has a length that the compiler knows.
            if first + BLOCK > len || suspect(&self.tables[pool], first..first + BLOCK) {
                (first..len.min(first + BLOCK)).for_each(|row| work(self, At { pool, row }));
            }
        }
    }

    /// One entity's fields for a component, if it has it.
    #[inline]
    pub(crate) fn fields<T>(&self, at: At, component: impl Fn(&'w Kind) -> &'w Config<T>) -> Option<&'w T> {
        let table = &self.tables[at.pool];
        component(table.kind).get(table.variant(at.row))
    }

    #[inline]
    pub(crate) fn find(&self, entity: Entity) -> Option<At> {
        let pool = entity.pool();
        Some(At { pool, row: self.tables.get(pool)?.roster.slots.row(entity.key())? })
    }

    #[inline]
    pub(crate) fn entity(&self, at: At) -> Entity {
        self.tables[at.pool].entity(at.row)
    }

    #[inline]
    pub(crate) fn place(&self, at: At) -> Vec2 {
        self.tables[at.pool].position[at.row]
    }

    pub(crate) fn parent(&self, at: At) -> Option<At> {
        self.find(self.tables[at.pool].parent(at.row)?)
    }

    /// Steps that the entity has lived, this one included.
    #[inline]
    pub(crate) fn age(&self, at: At) -> u32 {
        self.state.now.time - self.tables[at.pool].born[at.row]
    }

    /// Every live entity with one of the tags.
    pub(crate) fn tagged(&self, tags: Tags) -> impl Iterator<Item = At> {
        let tables = self.tables.iter().filter(move |table| table.kind.tags.meets(tags));
        tables.flat_map(|table| (0..table.len()).map(|row| At { pool: table.kind.pool, row }))
    }

    /// The nearest entity with one of the tags, other than `but`, that is not on its way out.
    pub(crate) fn closest(&self, to: Vec2, tags: Tags, but: Option<At>) -> Option<At> {
        let (mut best, mut least) = (None, f32::INFINITY);
        for table in self.tables.iter().filter(|table| table.kind.tags.meets(tags)) {
            for (row, position) in table.position[..table.len()].iter().enumerate() {
                let (distance, at) = (position.distance_squared(to), At { pool: table.kind.pool, row });
                if distance < least && Some(at) != but && !table.roster.is_doomed(row) {
                    (best, least) = (Some(at), distance);
                }
            }
        }
        best
    }

    /// How many have one of the tags and are not on their way out.
    pub(crate) fn count(&self, tags: Tags) -> usize {
        self.tables
            .iter()
            .filter(|table| table.kind.tags.meets(tags))
            .map(|table| table.roster.staying())
            .sum()
    }

    pub(crate) fn is_doomed(&self, at: At) -> bool {
        self.tables[at.pool].roster.is_doomed(at.row)
    }

    /// Marks an entity to go at the end of the step.
    pub(crate) fn doom(&mut self, at: At) {
        if self.tables[at.pool].roster.doom(at.row) {
            self.tell(at, What::Destroyed, Entity::NONE, 0.0);
        }
    }

    /// Queues an event for an entity, if one of its rules or its script listens.
    #[inline]
    pub(crate) fn tell(&mut self, at: At, what: What, other: Entity, amount: f32) {
        if self.tables[at.pool].kind.listening.hears(what) {
            let to = self.entity(at);
            self.state.events.push(Event { what, to, other, amount });
        }
    }

    /// What the logical camera sees: no shake, no blending.
    pub(crate) fn view(&self) -> Rect {
        self.state.now.camera.view(self.state.run.input.view)
    }

    pub(crate) fn pressed(&self, action: ActionId) -> bool {
        self.held(action) && self.state.run.held_before >> action.0 & 1 == 0
    }
}

/// What plugins can use.
impl World<'_> {
    /// The game's tables, for looking up names.
    pub fn pack(&self) -> &Pack {
        &self.level.pack
    }

    /// The length of a step, in seconds.
    pub fn step_seconds(&self) -> f32 {
        self.level.dt
    }

    /// Whether an input action is held in this step.
    pub fn held(&self, action: ActionId) -> bool {
        self.state.run.input.held.checked_shr(action.0.into()).is_some_and(|bits| bits & 1 == 1)
    }

    /// An input axis in this step, no longer than 1.
    pub fn axis(&self, axis: AxisId) -> Vec2 {
        self.state.run.input.axes.get(axis.index()).copied().unwrap_or_default()
    }

    /// The game's own seeded random numbers, from 0 up to 1.
    pub fn random(&mut self) -> f32 {
        self.state.run.rng.unit()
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

    /// `None` for an entity with no `Health`.
    pub fn health(&self, entity: Entity) -> Option<f32> {
        self.find(entity).and_then(|at| Some(self.tables[at.pool].health.get(at.row)?.points))
    }

    /// A value of the shared table. `of` matters only for an instance value.
    pub fn value(&self, value: ValueId, of: Entity) -> Option<f64> {
        (value.index() < self.level.project().values.len()).then(|| values::get(self, value, self.find(of)))
    }

    /// Moves an entity as its own movers would: walls stop it if its collider is `blocked`.
    pub fn move_by(&mut self, entity: Entity, by: Vec2) {
        if let Some(at) = self.find(entity).filter(|_| in_world(by)) {
            movement::nudge(self, at, by);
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

    /// The first collider on one of `layers`, or with `walls` the first solid tile, between two points.
    ///
    /// Like the area queries, it sees colliders where they were at this system's first query in the step.
    pub fn raycast(&mut self, from: Vec2, to: Vec2, layers: CollisionLayers, walls: bool) -> Option<RayHit> {
        (in_world(from) && in_world(to)).then(|| physics::raycast(self, from, to, layers, walls)).flatten()
    }

    /// Calls `found` with each collider on one of `layers` that reaches into a circle.
    pub fn within_circle(
        &mut self,
        center: Vec2,
        radius: f32,
        layers: CollisionLayers,
        mut found: impl FnMut(Entity),
    ) {
        physics::overlap(self, Outline { center, half: Vec2::ZERO, radius }, layers, |entity, _| {
            found(entity)
        });
    }

    /// Calls `found` with each collider on one of `layers` that reaches into an upright box.
    pub fn within_box(
        &mut self,
        center: Vec2,
        size: Vec2,
        layers: CollisionLayers,
        mut found: impl FnMut(Entity),
    ) {
        physics::overlap(
            self,
            Outline { center, half: size.abs() * 0.5, radius: 0.0 },
            layers,
            |entity, _| found(entity),
        );
    }
}

fn in_world(point: Vec2) -> bool {
    POSITION.admits(point.x.into()) && POSITION.admits(point.y.into())
}
