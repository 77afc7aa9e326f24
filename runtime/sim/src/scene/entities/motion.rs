//! What each entity remembers for the systems in `systems::motion`. Field names are tags in the hash.

use glam::Vec2;
use serde::{Deserialize, Serialize};
use tickloft_physics::dynamics::BodyId;

use super::spawn::{FromSpawn, SpawnContext};
use crate::core::entity::Entity;
use crate::core::math::Angle;
use crate::core::pose::Pose;

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Link {
    /// None for an instance that stands by itself.
    pub parent: Entity,
    /// How many parents are above it.
    pub depth: u8,
    pub local: Pose,
    /// It is a rigid body that moves by itself, so `local` means nothing.
    pub free: bool,
}

pub(crate) fn start_velocity(spawn: &SpawnContext) -> Vec2 {
    let own = spawn.enabled(|prefab| &prefab.body).map_or(Vec2::ZERO, |body| body.velocity);
    let own = spawn.enabled(|prefab| &prefab.rigid_body).map_or(own, |body| body.velocity);
    let speed =
        spawn.speed + spawn.enabled(|prefab| &prefab.projectile).map_or(0.0, |projectile| projectile.speed);
    if speed > 0.0 { own + spawn.heading.direction() * speed } else { own }
}

/// The floor and the wall that an entity touched when it last moved.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Grounding {
    pub on_floor: bool,
    pub on_slope: bool,
    /// The floor is a one-way platform.
    pub one_way: bool,
    /// The `Solid` entity that it stands on, if it is no tile.
    pub ground: Entity,
    /// The side on which it is against a wall: -1, 1, or 0 for none.
    pub wall: i8,
    /// It falls through one-way platforms in this step.
    pub dropping: bool,
    /// Steps for which knockback keeps it from steering.
    pub stagger: u32,
    /// Steps for which it has pushed a rigid body in vain, up to a few.
    pub stalled: u8,
}

/// The body that stands for a character in the solver.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct StandIn {
    /// The default while it has none.
    pub id: BodyId,
    /// A rigid body was near at the end of the last step.
    pub wanted: bool,
    /// The character was jumping or falling when this was last placed.
    pub airborne: bool,
}

/// How far a solid is behind its timetable, because a mover that it had pinned held it back.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Held {
    pub offset: Vec2,
    pub turn: Angle,
    /// It has been held back in this step.
    pub pressing: bool,
}

impl Held {
    pub fn owes(self) -> bool {
        self.offset != Vec2::ZERO || self.turn != Angle::ZERO
    }
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct PlatformerState {
    /// Steps for which it can still jump off the floor that it left.
    pub coyote: u32,
    /// Steps for which a press still counts.
    pub buffer: u32,
    pub air_jumps: u32,
    /// How high this jump has come, while letting go can still cut it short.
    pub risen: Option<f32>,
}

impl PlatformerState {
    /// Something else has launched it, so letting go of jump must not cut that short.
    pub fn pushed(&mut self) {
        (self.risen, self.coyote) = (None, 0);
    }
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct ProjectileState {
    pub speed: f32,
    /// The rotation that its velocity was last set from.
    pub heading: Angle,
    /// It keeps to one target while that lives, so homing does not search in every step.
    pub target: Entity,
    pub hits_left: u32,
    /// The `Speed` stat that its velocity includes, less 1.
    pub haste: f32,
}

impl FromSpawn for ProjectileState {
    fn from_spawn(spawn: &SpawnContext) -> Self {
        let fields = spawn.fields(|prefab| &prefab.projectile);
        Self {
            speed: fields.speed + spawn.speed,
            heading: spawn.heading,
            target: Entity::NONE,
            hits_left: fields.pierce + 1,
            haste: 0.0,
        }
    }
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct PathState {
    /// In pixels. On the way back it is between one length and two.
    pub travelled: f32,
    /// The offset that its position includes.
    pub applied: Vec2,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct OrbitState {
    pub angle: Angle,
    pub center: Vec2,
    /// Where the orbit last put it. It moves by the difference, so that other movers add to the orbit.
    pub last: Vec2,
}

impl FromSpawn for OrbitState {
    fn from_spawn(spawn: &SpawnContext) -> Self {
        let center =
            if spawn.link.parent == Entity::NONE { spawn.pose.position } else { spawn.link.local.position };
        Self { angle: spawn.heading, center, last: center }
    }
}

impl OrbitState {
    pub fn shift(&mut self, by: Vec2) {
        self.center += by;
        self.last += by;
    }
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct PatrolState {
    /// -1 or 1.
    pub heading: f32,
    /// How far it has walked to the right of its start.
    pub walked: f32,
}

impl FromSpawn for PatrolState {
    fn from_spawn(spawn: &SpawnContext) -> Self {
        Self { heading: spawn.fields(|prefab| &prefab.patrol).speed.signum(), walked: 0.0 }
    }
}
