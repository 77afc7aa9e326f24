//! Finds paths over a tile map's cells, round solid tiles and the entities that block.

use glam::{IVec2, Vec2};
use tickloft_shared::ids::CollisionLayers;
use tickloft_shared::pack::TileMap;

use crate::collision::{CELL_MARGIN, PathGoal, Terrain};
use crate::core::entity::EntityRow;
use crate::core::math::Rng;
use crate::core::pool::OverflowCause;
use crate::scene::World;
use crate::scene::entities::Table;

#[derive(Clone, Copy)]
pub(crate) struct PathQuery {
    pub from: Vec2,
    pub to: Vec2,
    pub diagonal: bool,
    /// Colliders on these layers block, as `Solid` entities do.
    pub avoid: CollisionLayers,
    /// The place in the scene of the map whose cells the path goes by.
    pub map: usize,
    /// It is never in its own way.
    pub walker: Option<EntityRow>,
    /// The cell at this point counts as blocked too.
    pub also_blocked: Option<Vec2>,
}

/// A path that has been found.
pub(crate) struct Way<'a> {
    pub start: IVec2,
    /// After the start, up to the goal.
    pub cells: &'a mut dyn Iterator<Item = IVec2>,
}

/// Gives what `read` makes of the shortest path, or `None` if there is none. It sees the world as it is at this moment.
pub(crate) fn find<R>(world: &mut World, query: PathQuery, read: impl FnOnce(Way) -> R) -> Option<R> {
    let (terrain, map) = (&world.state.terrain, &world.level.scene.tile_maps[query.map]);
    let size = Some(map.cells.size().as_ivec2()).filter(|size| size.min_element() > 0)?;
    let [start, end] =
        [query.from, query.to].map(|point| terrain.grid_cell(map, point).clamp(IVec2::ZERO, size - 1));
    let also_blocked = query.also_blocked.map(|point| terrain.grid_cell(map, point));
    if also_blocked == Some(start) {
        return None;
    }
    let blocked =
        || blocked_boxes(&world.tables, terrain, map, query).chain(also_blocked.map(|cell| [cell; 2]));
    let shift = terrain.exact_shift().map(f64::to_bits);
    let parts = blocked().flatten().flat_map(|cell| cell.to_array()).map(|part| part as u64);
    let parts = parts.chain([query.map as u64, terrain.edits.revision().into()]).chain(shift);
    let goal = PathGoal {
        cell: end,
        size,
        diagonal: query.diagonal,
        walls: parts.fold(0, |sum, part| Rng(sum ^ part).bits()),
    };

    let (search, is_wall) = (&mut world.spatial.paths, |cell| terrain.blocks_cell(map, cell));
    search.aim(goal, blocked(), is_wall);
    let found = search.way(start, is_wall).map(|mut cells| read(Way { start, cells: &mut cells }));
    if std::mem::take(&mut search.overflowed) {
        search.meter.refuse(1);
        search.meter.blame(
            world.state.run.tick,
            world.console.site.map_or(OverflowCause::Unknown, OverflowCause::Script),
        );
    }
    found
}

/// The first and the last cell under each entity that blocks.
fn blocked_boxes(
    tables: &[Table],
    terrain: &Terrain,
    map: &TileMap,
    query: PathQuery,
) -> impl Iterator<Item = [IVec2; 2]> {
    let may_block =
        move |table: &&Table| table.prefab.solid.exists() || table.prefab.collider_layers.meets(query.avoid);
    let rows =
        tables.iter().filter(may_block).flat_map(|table| (0..table.len()).map(move |row| (table, row)));
    rows.filter_map(move |(table, row)| {
        let collider = table.fields(&table.prefab.collider, row)?;
        let is_solid = table.fields(&table.prefab.solid, row).is_some_and(|solid| !solid.one_way);
        let is_walker = query.walker == Some(EntityRow { pool: table.prefab.pool, row });
        if !is_solid && !collider.layers.meets(query.avoid) || is_walker || table.liveness.is_despawning(row)
        {
            return None;
        }
        let bounds = table.outline(&collider, row).bounds().shrunk(map.cell_size * CELL_MARGIN);
        Some([bounds.min, bounds.max].map(|corner| terrain.grid_cell(map, corner)))
    })
}
