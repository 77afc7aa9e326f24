//! Making a scene's tile maps, and comparing them.

use glam::{IVec2, UVec2, Vec2};
use tickloft_shared::game::Bounds;
use tickloft_shared::pack::{CellGrid, MAX_MAP_SIDE};
use tickloft_shared::schema::Value;

use crate::auto_tiles::{map_named, starting_rules};
use crate::document::{
    AutoTiles, Document, MAX_SCENE_CELLS, Scene, TileGrid, TileMap, TileMapSettings, TileSet, from_value,
};

/// Whether a preview of one document can be made to show the other by changing cells alone.
pub fn differ_only_in_cells(before: &Document, after: &Document, scene: &str) -> bool {
    let mut patched = before.clone();
    let (Some(file), Some(now)) = (patched.scenes.get_mut(scene), after.scenes.get(scene)) else {
        return false;
    };
    if file.tile_maps == now.tile_maps {
        return false;
    }
    for (map, now) in file
        .edit()
        .tile_maps
        .iter_mut()
        .zip(&now.tile_maps)
        .filter(|(map, now)| map.grid.size() == now.grid.size())
    {
        map.grid = now.grid.clone();
    }
    patched == *after
}

/// Where a map's cells are.
pub fn cells_of(doc: &Document, map: &TileMap) -> CellGrid {
    map.cells(doc.tile_sets.get(&map.settings.tile_set.0).map_or(Vec2::ONE, |set| set.size))
}

/// Crops or pads a map as [`TileMap::reframed`] does, and with it the maps that follow it.
pub fn reframe(doc: &Document, maps: &mut [TileMap], at: usize, first: IVec2, size: UVec2) {
    let name =
        maps[at].settings.auto.as_ref().map(|auto| auto.from.clone()).or(maps[at].settings.name.clone());
    let leader = name.as_deref().and_then(|name| map_named(maps, name));
    for (index, map) in maps.iter_mut().enumerate() {
        let follows = map.settings.auto.as_ref().is_some_and(|auto| Some(&auto.from) == name.as_ref());
        if index == at || follows || (Some(index) == leader && map.settings.auto.is_none()) {
            *map = map.reframed(first, size, cells_of(doc, map).cell_size);
        }
    }
}

/// Gives a map other settings. The maps that follow it go on doing so under its new name.
pub fn set_settings(maps: &mut [TileMap], at: usize, settings: TileMapSettings) {
    let old = std::mem::replace(&mut maps[at].settings, settings).name;
    let Some((old, new)) = old.zip(maps[at].settings.name.clone()) else { return };
    if map_named(maps, &old).is_none() {
        let autos = maps.iter_mut().filter_map(|map| map.settings.auto.as_mut());
        let names = autos.flat_map(|auto| [Some(&mut auto.from), auto.except.as_mut()]).flatten();
        names.filter(|name| **name == old).for_each(|name| name.clone_from(&new));
    }
}

/// Adds a map that follows the one at `source`, which is then no longer drawn. With no `rules`, its tile set gains a
/// rule set. It goes last, since scripts know maps by their places.
pub fn add_following(
    doc: &mut Document,
    scene: &str,
    source: usize,
    set: &str,
    rules: Option<&str>,
) -> Option<()> {
    let cell_size = cells_of(doc, doc.scenes.get(scene)?.tile_maps.get(source)?).cell_size;
    let free = |stem: &str, is_taken: &dyn Fn(&str) -> bool| {
        let numbered = (2..).map(|number| format!("{stem} {number}"));
        std::iter::once(stem.to_owned()).chain(numbered).find(|name| !is_taken(name))
    };
    let file = doc.tile_sets.get_mut(set)?;
    let rules = match rules {
        Some(rules) => rules.to_owned(),
        None => {
            let name = free("Art", &|name| file.rule_sets.iter().any(|it| it.name == name))?;
            let rules = starting_rules(file, name.clone());
            file.edit().rule_sets.push(rules);
            name
        }
    };
    let cell_size = Some(cell_size).filter(|&size| size != file.size);
    let maps = &mut doc.scenes.get_mut(scene)?.edit().tile_maps;
    let own = maps[source].settings.name.clone().filter(|name| map_named(maps, name) == Some(source));
    let from = own.or(free("Collision", &|name| map_named(maps, name).is_some()))?;
    let name = free(&format!("{from} art"), &|name| map_named(maps, name).is_some());
    let TileMap { settings: followed, grid } = &mut maps[source];
    (followed.name, followed.visible) = (Some(from.clone()), false);
    let settings = TileMapSettings {
        name,
        tile_set: set.into(),
        layer: followed.layer.clone(),
        cell_size,
        offset: followed.offset,
        auto: Some(AutoTiles { from, rules, ..AutoTiles::default() }),
        ..TileMapSettings::default()
    };
    let grid = TileGrid::new(grid.size());
    maps.push(TileMap { settings, grid });
    Some(())
}

/// Makes the tiles that rules give a map its own, so that it follows nothing.
pub fn detach(doc: &Document, maps: &mut [TileMap], at: usize) {
    maps[at] = doc.drawn_map(&maps[at], maps).into_owned();
    maps[at].settings.auto = None;
}

/// The most cells along one side of a map that has `other` along the other.
pub fn longest_side(other: u32) -> u32 {
    (MAX_SCENE_CELLS / u64::from(other.max(1))).min(MAX_MAP_SIDE.into()) as u32
}

/// An empty map of a tile set, which covers the scene's bounds, or else the last map, or else the view. If the scene
/// has a map that is not orthogonal, it takes that map's cells.
pub fn new_map(doc: &Document, scene: &Scene, name: &str, set: &TileSet) -> TileMap {
    let covered = |map: &TileMap| {
        let cell = map.settings.cell_size.or(Some(doc.tile_sets.get(&map.settings.tile_set.0)?.size))?;
        Some(Bounds { position: map.settings.offset, size: map.grid.size().as_vec2() * cell })
    };
    let view = if let Some(Value::Vec2(view)) = doc.project.setting("view") { view } else { Vec2::ZERO };
    let bounds = scene.settings.get("bounds").and_then(|bounds| from_value(bounds).ok());
    let area = bounds
        .or(scene.tile_maps.last().and_then(covered))
        .unwrap_or(Bounds { position: Vec2::ZERO, size: view });
    let size = (area.size / set.size.max(Vec2::ONE))
        .ceil()
        .as_uvec2()
        .clamp(UVec2::ONE, UVec2::splat(MAX_MAP_SIDE / 4));
    let is_free = |name: &String| scene.tile_maps.iter().all(|map| map.settings.name.as_ref() != Some(name));
    let settings = TileMapSettings {
        name: (scene.tile_maps.len() + 1..).map(|number| format!("Tiles {number}")).find(is_free),
        tile_set: name.into(),
        offset: area.position,
        // A first map is nearly always the ground.
        solid: scene.tile_maps.is_empty(),
        ..TileMapSettings::default()
    };
    // Among diamonds or hexagons, a map is of use only if its cells are those of the others.
    match scene.tile_maps.iter().rfind(|map| !map.settings.layout.is_orthogonal()) {
        Some(TileMap { settings: last, grid }) => {
            let cell_size = last.cell_size.or(doc.tile_sets.get(&last.tile_set.0).map(|set| set.size));
            let settings =
                TileMapSettings { layout: last.layout, cell_size, offset: last.offset, ..settings };
            TileMap { settings, grid: TileGrid::new(grid.size()) }
        }
        None => TileMap { settings, grid: TileGrid::new(size) },
    }
}
