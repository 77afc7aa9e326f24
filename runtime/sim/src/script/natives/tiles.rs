//! The functions that find paths over tiles, and paint terrain.

use glam::Vec2;
use tickloft_shared::bytecode::{Native, Word};
use tickloft_shared::ids::{CollisionLayers, RefKind, TerrainId};
use tickloft_shared::pack::MIDDLE_NINTH;

use super::Arguments;
use crate::collision::way_length;
use crate::scene::World;
use crate::script::fault::Fault;
use crate::script::instance::ScriptInstance;
use crate::systems::paths::{self, PathQuery};

/// `None` for a function that is not one of these.
pub(super) fn call(
    world: &mut World,
    instance: ScriptInstance,
    native: Native,
    a: &mut Arguments,
) -> Option<Result<Option<Word>, Fault>> {
    match native {
        Native::FindPath => Some(find_path(world, instance, a).map(Some)),
        Native::PathExists | Native::PathLength | Native::PathStep | Native::WouldBlock => {
            Some(ask_way(world, instance, native, a).map(Some))
        }
        Native::PaintTerrain | Native::EraseTerrain | Native::TerrainAt => Some(terrain(world, native, a)),
        _ => None,
    }
}

fn query(
    instance: ScriptInstance,
    also_blocked: Option<Vec2>,
    a: &mut Arguments,
) -> Result<PathQuery, Fault> {
    Ok(PathQuery {
        from: a.vector(),
        to: a.vector(),
        diagonal: a.flag(),
        avoid: CollisionLayers(a.set(RefKind::CollisionLayer)),
        map: a.map()?,
        walker: instance.me,
        also_blocked,
    })
}

fn find_path(world: &mut World, instance: ScriptInstance, a: &mut Arguments) -> Result<Word, Fault> {
    let (list, query) = (a.list(instance), query(instance, None, a)?);
    let map = &world.level.scene.tile_maps[query.map];
    list.clear(world);
    let found = paths::find(world, query, |way| way.cells.next());
    let mut next = found.flatten();
    for _ in 0..list.capacity() {
        let Some(cell) = next else { break };
        let center = world.state.terrain.cell_center(map, cell);
        list.push(world, Word::vector(center));
        next = world.spatial.paths.next(cell);
    }
    Ok(Word::flag(found.is_some()))
}

fn ask_way(
    world: &mut World,
    instance: ScriptInstance,
    native: Native,
    a: &mut Arguments,
) -> Result<Word, Fault> {
    let query = query(instance, (native == Native::WouldBlock).then(|| a.vector()), a)?;
    let map = &world.level.scene.tile_maps[query.map];
    Ok(match native {
        Native::PathLength => Word::number(
            paths::find(world, query, |way| way_length(way.start, way.cells, map.cell_size)).unwrap_or(-1.0),
        ),
        Native::PathStep => Word::vector(match paths::find(world, query, |way| way.cells.next()) {
            Some(Some(cell)) => world.state.terrain.cell_center(map, cell),
            Some(None) => query.to,
            None => query.from,
        }),
        _ => Word::flag(paths::find(world, query, |_| ()).is_some() == (native == Native::PathExists)),
    })
}

fn terrain(world: &mut World, native: Native, a: &mut Arguments) -> Result<Option<Word>, Fault> {
    let point = a.vector();
    let named =
        (native == Native::PaintTerrain).then(|| a.id(RefKind::Terrain).map(TerrainId)).transpose()?;
    let (map, terrain) = (a.map()?, &mut world.state.terrain);
    let set = &world.level.pack.art.tile_sets[world.level.scene.tile_maps[map].tile_set.index()];
    let at = terrain.cell_at(map, point);
    let cell = at.map(|at| terrain.cell(map, at)).unwrap_or_default();
    let place = match named {
        Some(id) => set.terrain_ids.iter().position(|&own| own == id).ok_or(Fault::NoTerrain)? as u32 + 1,
        None if native == Native::TerrainAt => {
            let id = (set.terrains.terrain_of(cell) as usize)
                .checked_sub(1)
                .and_then(|at| set.terrain_ids.get(at));
            return Ok(Some(id.map_or(Word::default(), |id| Word::reference(id.0))));
        }
        // A cell at the rim of a patch has its terrain only in some corners.
        None => {
            let marks = set.terrains.marks(cell);
            [marks[MIDDLE_NINTH]].into_iter().chain(marks).find(|&mark| mark != 0).unwrap_or(0)
        }
    };
    if let Some(at) = at.filter(|_| place != 0) {
        terrain.paint(&set.terrains, map, at, place, named.is_none());
        world.tiles_changed(map, point);
    }
    Ok(None)
}
