//! Regions: the tiles of all of a scene's maps within a rectangle, together with the entities that stand in it.
//!
//! A region that has been taken out is a scene whose `bounds` are that rectangle, so it crosses the clipboard as text.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{IVec2, UVec2, Vec2};
use tickloft_shared::game::{Bounds, Layer};
use tickloft_shared::pack::{Cell, CellGrid, LooseTile, MAX_MAP_SIDE};
use tickloft_shared::schema::Described;

use super::entities::{adopt, remove_at};
use super::pose::{self, Aabb, EntityTree};
use super::tile_maps::{cells_of, reframe};
use crate::auto_tiles::map_named;
use crate::document::{Document, Entity, EntityId, MAX_SCENE_CELLS, Scene, TileGrid, TileMap, from_value};
use crate::values::unresolved;

/// A part of a scene, with the positions that it had there.
#[derive(Clone, Debug, PartialEq)]
pub struct Region {
    pub area: Aabb,
    /// Each is cropped to the area, and comes with its index in the scene if it has not left that. A map that gives
    /// no tiles is here as a blank with no index, so that a paste can tell the others from it.
    maps: Vec<(Option<usize>, TileMap)>,
    /// Those that stand in the area, with their descendants.
    entities: Vec<Entity>,
}

/// Whether a map stays put in the world and lies there once, unlike a backdrop.
pub fn is_still(doc: &Document, map: &TileMap) -> bool {
    let (settings, layers) = (&map.settings, doc.project.setting("layers"));
    let layers: Vec<Layer> = layers.as_ref().and_then(unresolved).unwrap_or_default();
    let name = settings.layer.as_ref().map_or("main", |name| &name.0);
    let drifts = layers.iter().any(|layer| layer.name == name && layer.parallax != Vec2::ONE);
    !drifts && settings.parallax == Vec2::ONE && !settings.repeat_x && !settings.repeat_y
}

/// Whether a point is in an area. One on its bottom edge is, since feet stand on the line between two rows.
fn holds((min, max): Aabb, point: Vec2) -> bool {
    (min.x..max.x).contains(&point.x) && point.y > min.y && point.y <= max.y
}

fn middle_of(cells: &CellGrid, tile: &LooseTile) -> Vec2 {
    cells.offset + tile.at + cells.cell_size / 2.0
}

impl Region {
    /// Copies what lies in `area`, but for the maps and the entities that `is_free` turns down.
    pub fn copy(
        doc: &Document,
        scene: &Scene,
        area: Aabb,
        is_free: (impl Fn(usize) -> bool, impl Fn(EntityId) -> bool),
    ) -> Self {
        let maps = scene.tile_maps.iter().enumerate().filter(|&(_, map)| is_still(doc, map));
        let maps = maps.map(|(at, map)| match cropped(map, &cells_of(doc, map), area) {
            Some(part) if is_free.0(at) => (Some(at), part),
            _ => (None, TileMap { settings: map.settings.clone(), grid: TileGrid::new(UVec2::ONE) }),
        });
        let stands = |it: &&Arc<Entity>| it.parent.is_none() && holds(area, it.position) && is_free.1(it.id);
        let tops: Vec<_> = scene.entities.iter().filter(stands).map(|entity| entity.id).collect();
        let branches = EntityTree::of(scene).branches(&tops).into_iter();
        let entities = branches.map(|(at, _)| Entity::clone(&scene.entities[at])).collect();
        Self { area, maps: maps.collect(), entities }
    }

    /// How many tiles and how many entities it holds.
    pub fn counts(&self) -> (usize, usize) {
        (self.maps.iter().map(|(_, map)| map.grid.numbers().count()).sum(), self.entities.len())
    }

    /// Empties its cells in the scene that it was copied from.
    pub fn clear_tiles(&self, doc: &Document, scene: &mut Scene) {
        for (at, part) in &self.maps {
            let Some(map) = at.and_then(|at| scene.tile_maps.get_mut(at)) else { continue };
            let (from, cells) = (cells_of(doc, part), cells_of(doc, map));
            for (cell, _) in part.grid.tiles() {
                let cell = cells.cell_at(from.center(cell.as_ivec2()));
                map.grid.set(cell.x as u32, cell.y as u32, Cell::EMPTY);
            }
            map.grid.loose_mut().retain(|tile| !holds(self.area, middle_of(&cells, tile)));
        }
    }

    /// Takes its entities from a scene that has them.
    pub fn remove_entities(&self, scene: &mut Scene) {
        let doomed =
            EntityTree::of(scene).branches(&Vec::from_iter(self.entities.iter().map(|entity| entity.id)));
        remove_at(scene, doomed.into_iter().map(|(at, _)| at));
    }

    /// Gives its entities new ids, and names that `scene` does not have, so that putting it there adds them.
    pub fn renew(&mut self, scene: &Scene) {
        let mut joined = scene.clone();
        adopt(&mut joined, std::mem::take(&mut self.entities));
        self.entities = joined.entities[scene.entities.len()..].iter().map(|it| Entity::clone(it)).collect();
    }

    /// Puts it in a scene, `offset` from where it was. An entity that the scene has is moved, and keeps its place in
    /// the order. Empty cells leave what is there, and maps grow as needed. Returns how many tiles found no place.
    pub fn put(&self, doc: &Document, scene: &mut Scene, offset: Vec2) -> usize {
        let names: Vec<_> = self.maps.iter().filter_map(|(_, map)| map.settings.name.as_deref()).collect();
        let (mut lost, mut taken) = (0, Vec::new());
        for (at, part) in &self.maps {
            let at = at.or_else(|| counterpart(doc, scene, part, offset, &names, &taken));
            taken.extend(at);
            lost += at.map_or(part.grid.numbers().count(), |at| stamp(doc, scene, at, part, offset));
        }
        let places: HashMap<_, _> = scene.entities.iter().enumerate().map(|(at, it)| (it.id, at)).collect();
        for entity in &self.entities {
            let mut entity = entity.clone();
            if entity.parent.is_none() {
                entity.position = pose::tidy_point(entity.position + offset, Vec2::ONE);
            }
            match places.get(&entity.id) {
                Some(&at) => scene.entities[at] = Arc::new(entity),
                None => drop(scene.add(entity)),
            }
        }
        lost
    }

    /// The same as it would be `offset` further on, and in no scene.
    pub fn moved(&self, offset: Vec2) -> Self {
        let mut moved = Self { area: (self.area.0 + offset, self.area.1 + offset), ..self.clone() };
        for (at, map) in &mut moved.maps {
            (*at, map.settings.offset) = (None, map.settings.offset + offset);
        }
        moved.entities.iter_mut().filter(|it| it.parent.is_none()).for_each(|it| it.position += offset);
        moved
    }

    pub fn to_scene(&self) -> Scene {
        let mut scene = Scene {
            tile_maps: self.maps.iter().map(|(_, map)| map.clone()).collect(),
            entities: self.entities.iter().cloned().map(Arc::new).collect(),
            ..Scene::default()
        };
        let bounds = Bounds { position: self.area.0, size: self.area.1 - self.area.0 };
        scene.settings.set("bounds", bounds.to_value());
        scene
    }

    /// `None` for a scene with no bounds.
    pub fn from_scene(scene: &Scene) -> Option<Self> {
        let Bounds { position, size } = from_value(scene.settings.get("bounds")?).ok()?;
        let mut entities: Vec<_> = scene.entities.iter().map(|entity| Entity::clone(entity)).collect();
        let mut seen = std::collections::HashSet::new();
        entities.retain(|entity| seen.insert(entity.id));
        entities.iter_mut().for_each(|it| _ = it.parent.take_if(|parent| !seen.contains(parent)));
        let maps = scene.tile_maps.iter().map(|map| (None, map.clone())).collect();
        Some(Self { area: (position, position + size), maps, entities })
    }
}

/// The tiles of a map whose middles lie in `area`. `None` if there are none.
fn cropped(map: &TileMap, cells: &CellGrid, area: Aabb) -> Option<TileMap> {
    let inside = || cells.cells_meeting(area.0, area.1).filter(|&cell| holds(area, cells.center(cell)));
    let (first, last) = inside().map(|it| (it, it)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
    let bare = TileMap { settings: map.settings.clone(), grid: TileGrid::new(map.grid.size()) };
    let mut part = bare.reframed(first, (last - first + 1).as_uvec2(), cells.cell_size);
    for cell in inside() {
        let to = (cell - first).as_uvec2();
        part.grid.set(to.x, to.y, map.grid.get(cell.x as u32, cell.y as u32));
    }
    let moved = part.settings.offset - map.settings.offset;
    let loose = map.grid.loose().iter().filter(|tile| holds(area, middle_of(cells, tile)));
    part.grid.loose_mut().extend(loose.map(|&tile| LooseTile { at: tile.at - moved, ..tile }));
    let has_tiles = part.grid.numbers().next().is_some();
    has_tiles.then_some(part)
}

/// The map of `scene` that takes the tiles of one from elsewhere, which is added if there is none. No two share one,
/// so it is not among those `taken`, and has none of the region's other `names`.
fn counterpart(
    doc: &Document,
    scene: &mut Scene,
    part: &TileMap,
    offset: Vec2,
    names: &[&str],
    taken: &[usize],
) -> Option<usize> {
    let (own, cells) = (&part.settings, cells_of(doc, part));
    let set = doc.tile_sets.get(&own.tile_set.0)?;
    // Sets with the same terrains on the same tiles are laid out alike, as the themes of one game are.
    let is_alike = |name: &String| {
        *name == own.tile_set.0
            || doc
                .tile_sets
                .get(name)
                .is_some_and(|it| !it.terrains.is_empty() && it.terrain_set() == set.terrain_set())
    };
    let fits = |map: &TileMap| {
        is_alike(&map.settings.tile_set.0) && cells_of(doc, map).axes() == cells.axes() && is_still(doc, map)
    };
    let maps = &scene.tile_maps;
    let named = own.name.as_deref().and_then(|name| map_named(maps, name));
    let is_twin = |map: &TileMap| {
        let it = &map.settings;
        fits(map) && (&it.layer, it.solid, it.auto.is_some()) == (&own.layer, own.solid, own.auto.is_some())
    };
    let is_blank = part.grid.numbers().next().is_none();
    let is_spare = |at: &usize| {
        let name = maps[*at].settings.name.as_deref();
        !taken.contains(at)
            && name
                .is_none_or(|name| name == own.name.as_deref().unwrap_or_default() || !names.contains(&name))
    };
    let twin = (0..maps.len()).filter(is_spare).find(|&at| is_twin(&maps[at]));
    // A blank with a name stands for no map but its namesake.
    let twin = twin.filter(|_| !is_blank || own.name.is_none());
    let found = named.filter(|at| !taken.contains(at) && fits(&maps[*at])).or(twin);
    if found.is_some() || is_blank {
        return found;
    }
    let mut map = TileMap { settings: own.clone(), grid: TileGrid::new(part.grid.size()) };
    map.settings.offset += offset;
    map.settings.name.take_if(|_| named.is_some());
    (map.settings.auto, map.settings.source) = (None, None);
    scene.tile_maps.push(map);
    Some(scene.tile_maps.len() - 1)
}

/// Paints `part` on one of a scene's maps, and returns how many tiles lie beyond the largest that it can be.
fn stamp(doc: &Document, scene: &mut Scene, at: usize, part: &TileMap, offset: Vec2) -> usize {
    let (from, cells) = (cells_of(doc, part), cells_of(doc, &scene.tile_maps[at]));
    let tiles = || part.grid.tiles().map(|(cell, tile)| (from.center(cell.as_ivec2()) + offset, tile));
    let landing = tiles().map(|(middle, _)| cells.cell_at(middle));
    let (first, last) = landing.fold((IVec2::ZERO, cells.size - 1), |all, it| (all.0.min(it), all.1.max(it)));
    let size = last.saturating_sub(first).saturating_add(IVec2::ONE).as_uvec2();
    let is_allowed =
        size.max_element() <= MAX_MAP_SIDE && u64::from(size.element_product()) <= MAX_SCENE_CELLS;
    if is_allowed && size != cells.size.as_uvec2() {
        reframe(doc, &mut scene.tile_maps, at, first, size);
    }
    let map = &mut scene.tile_maps[at];
    let (cells, mut lost) = (cells_of(doc, map), 0);
    for (middle, tile) in tiles() {
        let cell = cells.cell_at(middle);
        lost += usize::from(!cells.contains(cell));
        map.grid.set(cell.x as u32, cell.y as u32, tile);
    }
    let moved = from.offset + offset - cells.offset;
    map.grid
        .loose_mut()
        .extend(part.grid.loose().iter().map(|&tile| LooseTile { at: tile.at + moved, ..tile }));
    lost
}
