//! Adding, removing and ordering a scene's tile maps.

use glam::{UVec2, Vec2};
use tickloft_project::document::{Document, MAX_SCENE_CELLS, TileGrid, TileMap, TileMapSettings, from_value};
use tickloft_shared::game::Bounds;
use tickloft_shared::pack::MAX_MAP_SIDE;
use tickloft_shared::schema::Value;

use crate::editor::history::{Gesture, Selection};
use crate::editor::marks::Thing;
use crate::editor::workspace::Workspace;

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

/// The most cells along one side of a map that has `other` along the other.
pub(super) fn longest_side(other: u32) -> u32 {
    (MAX_SCENE_CELLS / u64::from(other.max(1))).min(MAX_MAP_SIDE.into()) as u32
}

impl Workspace {
    pub(super) fn edit_tile_maps(
        &mut self,
        label: &str,
        gesture: Option<Gesture>,
        change: impl FnOnce(&mut Vec<TileMap>, &mut Selection),
    ) {
        self.edit_scene(label, gesture, |scene, selection| change(&mut scene.tile_maps, selection));
    }

    /// Adds a map over the others. It covers the scene's bounds, or else the last map, or else the view.
    pub fn add_tile_map(&mut self, set: Option<&str>) {
        let (doc, Some(scene)) = (self.history.doc(), self.history.scene()) else { return };
        let selected = if let Selection::TileSet(name) = &self.history.focus.selection {
            name
        } else {
            &self.painting.set
        };
        let wanted = doc.tile_sets.get_key_value(set.unwrap_or(selected));
        let Some((name, set)) = wanted.or(doc.tile_sets.iter().next()) else { return };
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
        let is_free =
            |name: &String| scene.tile_maps.iter().all(|map| map.settings.name.as_ref() != Some(name));
        let settings = TileMapSettings {
            name: (scene.tile_maps.len() + 1..).map(|number| format!("Tiles {number}")).find(is_free),
            tile_set: name.as_str().into(),
            offset: area.position,
            // A first map is nearly always the ground.
            solid: scene.tile_maps.is_empty(),
            ..TileMapSettings::default()
        };
        self.edit_tile_maps("New tile map", None, |maps, selection| {
            maps.push(TileMap { settings, grid: TileGrid::new(size) });
            *selection = Selection::TileMap(maps.len() - 1);
        });
    }

    pub(super) fn remove_tile_map(&mut self, at: usize) {
        self.edit_tile_maps("Delete tile map", None, |maps, selection| {
            maps.remove(at);
            *selection =
                if maps.is_empty() { Selection::Scene } else { Selection::TileMap(at.saturating_sub(1)) };
        });
        self.move_marks(|place| (place != at).then(|| place - usize::from(place > at)));
    }

    pub(super) fn swap_tile_maps(&mut self, at: usize, to: usize) {
        self.edit_tile_maps("Reorder tile maps", None, |maps, selection| {
            maps.swap(at, to);
            *selection = Selection::TileMap(to);
        });
        self.move_marks(|place| {
            Some(if place == at {
                to
            } else if place == to {
                at
            } else {
                place
            })
        });
    }

    /// Maps are hidden and locked by their places, so the marks move with them.
    fn move_marks(&mut self, moved: impl Fn(usize) -> Option<usize>) {
        let marks = self.viewport.marks(&self.history.focus);
        for marked in [&mut marks.hidden, &mut marks.locked] {
            let follow = |thing| {
                if let Thing::TileMap(at) = thing { moved(at).map(Thing::TileMap) } else { Some(thing) }
            };
            *marked = std::mem::take(marked).into_iter().filter_map(follow).collect();
        }
    }
}
