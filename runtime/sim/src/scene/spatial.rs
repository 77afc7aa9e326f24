//! Spatial indexes over the entities. They are rebuilt from the state when needed, and never saved.

use std::collections::BTreeMap;

use glam::Vec2;

use tickloft_shared::game::{Collider, EnginePool};
use tickloft_shared::ids::CollisionLayers;

use crate::collision::{FlowFields, Grid, Obstacle, OccupancyMap, Outline, PathSearch, ShapedSolid, Terrain};
use crate::core::entity::Entity;
use crate::scene::bone_cache::BoneCache;
use crate::scene::compound_index::CompoundIndex;
use crate::scene::entities::Table;
use crate::scene::level::Level;
use crate::scene::query::QueryResults;
use crate::scene::state::Contact;

/// How many written values of `Chase.target` are chased round walls at once. Any more are chased straight.
const MOST_WRITTEN_FLOWS: usize = 8;
/// How many sizes of chaser find their own ways to one set of targets at once. Any more follow the nearest size.
const MOST_SIZES: usize = 6;

/// How many flow fields a scene's chasers can need: one for each set of targets and each size.
fn kinds_of_chaser(level: &Level) -> usize {
    let (mut sizes, mut retargeted) = (BTreeMap::new(), 0);
    for prefab in &level.prefabs {
        let (switches, capacity) = (prefab.writes("Chase.around_walls"), prefab.budget.capacity as usize);
        for chase in prefab.chase.versions().iter().filter(|chase| chase.around_walls || switches) {
            // Any entity can be scaled, so each that has a collider may be of another size.
            *sizes.entry(chase.target.0).or_insert(0) += if prefab.collider.exists() { capacity } else { 1 };
            retargeted += if prefab.writes("Chase.target") { capacity } else { 0 };
        }
    }
    sizes.values().map(|&count: &usize| count.min(MOST_SIZES)).sum::<usize>()
        + retargeted.min(MOST_WRITTEN_FLOWS)
}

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
    pub results: QueryResults,
    /// Where `colliders` has items, grown by the reach of the table whose contacts are being found.
    pub occupancy: OccupancyMap,
    /// The `Solid` entities that are upright, and the others.
    pub solids: Grid<Obstacle>,
    pub shaped_solids: Grid<ShapedSolid>,
    /// The rigid bodies that stop characters. None in a scene that cannot have both.
    pub bodies: Option<Grid<ShapedSolid>>,
    /// Whether any of those three, other than a dynamic body, has moved in this step.
    pub solids_move: bool,
    /// Entities with `Chase` that keep a distance from each other.
    pub crowd: Grid<Entity>,
    /// None in a scene where nothing chases round walls.
    pub flows: Option<FlowFields>,
    /// The latest of scripts' searches for a path.
    pub paths: PathSearch,
    pub bones: BoneCache,
    /// The last step's contacts, sorted, each with whether it goes on.
    pub earlier: Vec<(Contact, bool)>,
    /// Whether `colliders` holds every upright collider that is on a layer, as it is now.
    pub colliders_fresh: bool,
    pub solids_fresh: bool,
    pub bodies_fresh: bool,
}

impl SpatialIndex {
    pub fn new(level: &Level, terrain: &Terrain) -> Self {
        let has_walls = !terrain.is_empty() || level.prefabs.iter().any(|prefab| prefab.solid.exists());
        let flows = if has_walls { kinds_of_chaser(level) } else { 0 };
        let bodies = level.capacity(|prefab| prefab.rigid_body.exists());
        let has_characters =
            level.prefabs.iter().any(|prefab| prefab.is_steered() && prefab.collider.exists());
        let compounds = CompoundIndex::new(level);
        Self {
            candidates: Vec::with_capacity(compounds.capacity()),
            compounds,
            results: QueryResults::new(level),
            colliders: Grid::new(level.capacity(|prefab| !prefab.collider_layers.is_empty())),
            occupancy: OccupancyMap::new(),
            solids: Grid::new(level.capacity(|prefab| prefab.solid.exists())),
            shaped_solids: Grid::new(
                level.capacity(|prefab| prefab.solid.exists() && !prefab.always_upright),
            ),
            bodies: (bodies > 0 && has_characters).then(|| Grid::new(bodies)),
            solids_move: false,
            crowd: Grid::new(level.capacity(|prefab| prefab.chase.exists())),
            flows: (flows > 0).then(|| FlowFields::new(flows, level.scene.budget(EnginePool::ChaseBlocks))),
            paths: PathSearch::new(level.scene.budget(EnginePool::PathCells)),
            bones: BoneCache::new(level),
            earlier: Vec::with_capacity(level.scene.budget(EnginePool::Contacts).capacity as usize),
            colliders_fresh: false,
            solids_fresh: false,
            bodies_fresh: false,
        }
    }

    /// Call it when entities have moved, spawned or died, so that the next query indexes them again.
    pub fn invalidate(&mut self) {
        (self.colliders_fresh, self.solids_fresh, self.bodies_fresh) = (false, false, false);
        self.compounds.fresh = false;
    }
}
