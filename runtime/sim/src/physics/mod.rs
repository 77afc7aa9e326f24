//! Geometry: shapes, the broad phase, solid tiles, sliding against walls, queries and flow fields.

mod edits;
mod flow;
mod grid;
mod obstacle;
mod outline;
mod queries;
mod shadow;
mod slide;
mod terrain;

pub(crate) use flow::FlowField;
use glam::Vec2;
pub(crate) use grid::Grid;
pub(crate) use obstacle::{Obstacle, Walls};
pub(crate) use outline::Outline;
pub use queries::RayHit;
pub(crate) use queries::{index_colliders, index_solids, overlap, raycast};
pub(crate) use shadow::Shadow;
pub(crate) use slide::{Slid, Slide, skin};
pub(crate) use terrain::{Terrain, cells_under};
use tickloft_shared::game::EnginePool;
use tickloft_shared::ids::CollisionLayers;

use crate::entities::Entity;
use crate::level::Level;
use crate::systems::contacts::Contact;

/// A collider, as the broad phase holds it.
#[derive(Clone, Copy)]
pub(crate) struct Target {
    pub entity: Entity,
    /// At the end of the step.
    pub outline: Outline,
    pub moved: Vec2,
    pub layers: CollisionLayers,
    pub mask: CollisionLayers,
    pub solid: bool,
    pub blocked: bool,
}

/// Indexes over the world. Each is a function of the state, and is made again rather than saved.
pub(crate) struct Space {
    pub colliders: Grid<Target>,
    /// Of `colliders`, for the table that is seeking.
    pub shadow: Shadow,
    pub solids: Grid<Obstacle>,
    /// Chasers that keep apart, by handle.
    pub crowd: Grid<Entity>,
    /// One for each set of tags that is chased round walls.
    pub flows: Vec<FlowField>,
    /// The last step's contacts, sorted, each with whether it goes on.
    pub earlier: Vec<(Contact, bool)>,
    /// Whether `colliders` holds every collider as it is now.
    colliders_fresh: bool,
    solids_fresh: bool,
}

impl Space {
    pub fn new(level: &Level) -> Self {
        let chasers = level.kinds.iter().flat_map(|kind| kind.chase.versions());
        let mut flows: Vec<FlowField> = Vec::new();
        for chase in chasers.filter(|chase| chase.around_walls && !level.terrain.is_empty()) {
            if flows.iter().all(|flow| flow.target != chase.target) {
                flows.push(FlowField::new(chase.target));
            }
        }
        Self {
            colliders: Grid::new(level.capacity(|kind| !kind.collider_layers.is_empty())),
            shadow: Shadow::new(),
            solids: Grid::new(level.capacity(|kind| kind.solid.exists())),
            crowd: Grid::new(level.capacity(|kind| kind.chase.exists())),
            flows,
            earlier: Vec::with_capacity(level.scene.budget(EnginePool::Contacts).capacity as usize),
            colliders_fresh: false,
            solids_fresh: false,
        }
    }

    /// Things have moved, so the next query indexes them again.
    pub fn forget(&mut self) {
        (self.colliders_fresh, self.solids_fresh) = (false, false);
    }
}
