//! What a query asks about, and what is kept of scripts' queries until the step ends.

use glam::Vec2;
use tickloft_shared::bytecode::Native;
use tickloft_shared::ids::CollisionLayers;

use super::level::Level;
use crate::core::entity::Entity;

/// A shape in the world, to cast or to look for colliders in.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Area {
    /// Cast, it is a ray.
    Point(Vec2),
    /// Truly round, also against walls.
    Circle {
        /// In the world.
        center: Vec2,
        /// In pixels.
        radius: f32,
    },
    /// A box that may be turned.
    Box {
        /// In the world.
        center: Vec2,
        /// Width and height.
        size: Vec2,
        /// Clockwise, in degrees.
        angle: f32,
    },
    /// All the shapes of an entity's collider, where they are, even if it is disabled. It does not find that entity.
    Collider(Entity),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct OverlapQuery {
    pub area: Area,
    /// With none, every collider counts.
    pub layers: CollisionLayers,
    /// It is left out.
    pub but: Entity,
}

/// Where a script's cast stopped.
#[derive(Clone, Copy)]
pub(crate) struct LastCast {
    /// The script's entity, or none for the scene's.
    pub by: Entity,
    pub fraction: f32,
    pub point: Vec2,
    pub normal: Vec2,
    pub entity: Entity,
}

/// None of it outlasts a step, so none of it is saved.
pub(crate) struct QueryResults {
    pub last_cast: Option<LastCast>,
    /// The query of the loop that `found` is for, which is then in order from oldest to newest.
    pub looped: Option<OverlapQuery>,
    /// What a script's latest overlap found.
    pub found: Vec<Entity>,
}

impl QueryResults {
    pub fn new(level: &Level) -> Self {
        let mut overlaps =
            Native::ALL.iter().filter_map(|&native| Some([native, native.loop_step()?])).flatten();
        let is_used = overlaps.any(|native| level.programs().any(|program| program.calls(native) > 0));
        let found = Vec::with_capacity(level.capacity(|prefab| is_used && prefab.collider.exists()));
        Self { last_cast: None, looped: None, found }
    }

    pub fn forget(&mut self) {
        (self.last_cast, self.looped) = (None, None);
    }
}
