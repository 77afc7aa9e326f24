//! Spatial indexes over the entities. They are rebuilt from the state when needed, and never saved.

use glam::Vec2;

use tickloft_shared::game::{Collider, EnginePool};
use tickloft_shared::ids::{CollisionLayers, Tags};

use crate::collision::{FlowField, Grid, Obstacle, OccupancyMap, Outline, PathSearch, Terrain};
use crate::core::entity::Entity;
use crate::scene::compound_index::CompoundIndex;
use crate::scene::entities::Table;
use crate::scene::level::Level;
use crate::scene::state::Contact;

/// How many written values of `Chase.target` are chased round walls at once. Any more are chased straight.
const MOST_WRITTEN_FLOWS: usize = 8;

/// A copy of what the narrow phase needs of one upright collider, held in the broad phase's grid.
#[derive(Clone, Copy)]
pub(crate) struct ColliderProxy {
    pub entity: Entity,
    /// At the end of the step.
    pub outline: Outline,
    pub moved: Vec2,
    pub layers: CollisionLayers,
    pub mask: CollisionLayers,
    pub solid: bool,
    pub blocked: bool,
}

impl ColliderProxy {
    #[inline(always)]
    pub fn of(table: &Table, collider: &Collider, row: usize) -> Self {
        Self {
            entity: table.entity(row),
            outline: table.outline(collider, row),
            moved: table.moved(row),
            layers: collider.layers,
            mask: collider.mask,
            solid: table.is_enabled(&table.prefab.solid, row),
            blocked: collider.blocked,
        }
    }
}

/// Indexes over the world. Each is a function of the state, and is made again rather than saved.
pub(crate) struct SpatialIndex {
    /// The upright colliders.
    pub colliders: Grid<ColliderProxy>,
    /// All other colliders.
    pub compounds: CompoundIndex,
    /// Room to put in order what one search of `compounds` finds.
    pub candidates: Vec<Entity>,
    /// Where `colliders` has items, grown by the reach of the table whose contacts are being found.
    pub occupancy: OccupancyMap,
    pub solids: Grid<Obstacle>,
    /// Entities with `Chase` that keep a distance from each other.
    pub crowd: Grid<Entity>,
    /// One for each set of tags that is chased round walls.
    pub flows: Vec<FlowField>,
    /// The flows after this many go, in each step, to the targets that have been written.
    pub baked_flows: usize,
    /// The latest of scripts' searches for a path.
    pub paths: PathSearch,
    /// The last step's contacts, sorted, each with whether it goes on.
    pub earlier: Vec<(Contact, bool)>,
    /// Whether `colliders` holds every upright collider that is on a layer, as it is now.
    pub colliders_fresh: bool,
    pub solids_fresh: bool,
}

impl SpatialIndex {
    pub fn new(level: &Level, terrain: &Terrain) -> Self {
        let mut flows: Vec<FlowField> = Vec::new();
        let mut retargeted = 0;
        for prefab in level.prefabs.iter().filter(|_| !terrain.is_empty()) {
            let switches = prefab.writes("Chase.around_walls");
            let mut chases =
                prefab.chase.versions().iter().filter(|chase| chase.around_walls || switches).peekable();
            if chases.peek().is_some() && prefab.writes("Chase.target") {
                retargeted += prefab.budget.capacity as usize;
            }
            for chase in chases {
                if flows.iter().all(|flow| flow.target != chase.target) {
                    flows.push(FlowField::new(chase.target));
                }
            }
        }
        let baked_flows = flows.len();
        flows.resize_with(baked_flows + retargeted.min(MOST_WRITTEN_FLOWS), || FlowField::new(Tags::NONE));
        let compounds = CompoundIndex::new(level);
        Self {
            candidates: Vec::with_capacity(compounds.capacity()),
            compounds,
            colliders: Grid::new(level.capacity(|prefab| !prefab.collider_layers.is_empty())),
            occupancy: OccupancyMap::new(),
            solids: Grid::new(level.capacity(|prefab| prefab.solid.exists())),
            crowd: Grid::new(level.capacity(|prefab| prefab.chase.exists())),
            flows,
            baked_flows,
            paths: PathSearch::new(level.scene.budget(EnginePool::PathCells)),
            earlier: Vec::with_capacity(level.scene.budget(EnginePool::Contacts).capacity as usize),
            colliders_fresh: false,
            solids_fresh: false,
        }
    }

    /// Call it when entities have moved, spawned or died, so that the next query indexes them again.
    pub fn invalidate(&mut self) {
        (self.colliders_fresh, self.solids_fresh) = (false, false);
        self.compounds.fresh = false;
    }
}
