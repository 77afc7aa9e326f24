//! What each entity remembers of its body and its joints in the solver. Field names are tags in the hash.

use glam::Vec2;
use serde::{Deserialize, Serialize};
use tickloft_physics::dynamics::{BodyId, JointId};

use super::columns::Table;
use super::spawn::{FromSpawn, SpawnContext};
use crate::core::pose::Pose;
use crate::scene::level::JointType;

/// Of an entity with a `RigidBody`, or with a `Solid` in a scene that has rigid bodies.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct BodyState {
    /// The default until the solver first needs it, so that a script can still place what it has just created.
    pub id: BodyId,
    /// What the table and the solver last agreed on. A column that differs has been written by something else.
    pub pose: Pose,
    pub velocity: Vec2,
    /// Clockwise, in radians a second.
    pub spin: f32,
    /// The solver moves it. Otherwise the engine does, and the solver's body follows.
    pub simulated: bool,
    /// Everything passes through it.
    pub passable: bool,
    /// `attach` has given it a parent, which carries it.
    pub held: bool,
    /// The solver's body is following it, and must be stopped when it stops.
    pub following: bool,
    /// The solver has been told of its fields and its spin as they are now.
    pub configured: bool,
    /// The solver has its collider's shapes as they are now.
    pub shaped: bool,
    /// It has been put somewhere at once, and must not sweep the way there.
    pub jumped: bool,
}

impl FromSpawn for BodyState {
    fn from_spawn(spawn: &SpawnContext) -> Self {
        let spin = spawn.enabled(|prefab| &prefab.rigid_body).map_or(0.0, |body| body.spin.to_radians());
        Self { spin, ..Self::default() }
    }
}

/// One joint component of an entity.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct JointState {
    /// The default while it holds nothing.
    pub id: JointId,
    /// It is enabled, and joins at the next step.
    pub waiting: bool,
    /// The entity was mirrored when it joined, which reverses what is clockwise.
    pub mirrored: bool,
    /// The entity's scale along the joint when it joined, which multiplies its lengths.
    pub scale: f32,
    /// How far apart its ends were then, in pixels of the world.
    pub length: f32,
}

impl JointState {
    pub fn is_joined(self) -> bool {
        self.id != JointId::default()
    }

    /// What its `enabled` reads as. A joint also ends by breaking, so no written word can hold this.
    pub fn is_enabled(self) -> bool {
        self.waiting || self.is_joined()
    }
}

/// By [`JointType`].
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct JointStates(pub [JointState; JointType::ALL.len()]);

impl FromSpawn for JointStates {
    fn from_spawn(spawn: &SpawnContext) -> Self {
        Self(JointType::ALL.map(|joint| JointState {
            waiting: joint.layout(spawn.prefab).starts_enabled(spawn.variant),
            ..JointState::default()
        }))
    }
}

impl Table<'_> {
    /// Whether the solver moves it, so that nothing else applies its velocity.
    #[inline]
    pub fn is_simulated(&self, row: usize) -> bool {
        self.rigid.get(row).is_some_and(|body| body.simulated)
    }

    /// Whether it is a body that everything passes through: a sensor, or one that is disabled or carried.
    pub fn is_passable(&self, row: usize) -> bool {
        self.rigid.get(row).is_some_and(|body| body.passable)
    }

    /// Tells the solver, if it knows the entity, that this was put where it is at once.
    #[inline]
    pub fn note_jump(&mut self, row: usize) {
        if let Some(body) = self.rigid.get_mut(row) {
            body.jumped = true;
        }
    }
}
