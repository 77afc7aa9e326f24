//! Painting tile maps, and editing the tile sets that they are painted with.

pub mod actions;
mod edges;
mod maps;
mod panel;
mod pattern;
mod set_editor;
mod sheet;
mod strokes;
mod terrain;

use glam::{IVec2, UVec2};
pub use maps::differ_only_in_cells;
pub use panel::show;
use pattern::Pattern;
pub use set_editor::SetEditor;
pub use strokes::{input, overlay};
use tickloft_project::document::TileMap;

use super::dock::Pane;
use super::history::Selection;
use super::workspace::Workspace;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Tool {
    #[default]
    Brush,
    Rectangle,
    Line,
    Fill,
    Erase,
    Pick,
}

impl Tool {
    /// Choosing something to paint with puts away the tools that do not paint.
    fn take_up(&mut self) {
        if matches!(self, Self::Erase | Self::Pick) {
            *self = Self::Brush;
        }
    }
}

/// What the user paints with. None of it is project data.
#[derive(Default)]
pub struct Painting {
    tool: Tool,
    pattern: Pattern,
    /// Paints in place of the pattern: a place in the tile set's terrains, from 1.
    terrain: Option<u32>,
    /// The tile set whose numbers those are.
    set: String,
    stroke: Option<strokes::Stroke>,
    /// A stroke ended in this frame with the button still down.
    interrupted: bool,
    /// The first cell and the size that a dragged edge would give the map.
    resizing: Option<(IVec2, UVec2)>,
    palette: sheet::View,
    /// As of the last frame, to notice a new one.
    selection: Selection,
}

impl Painting {
    /// Escape has just cancelled a stroke, and is not to leave the map as well.
    pub fn was_interrupted(&self) -> bool {
        self.interrupted || self.resizing.is_some()
    }
}

impl Workspace {
    /// The selected tile map, and its place in the scene.
    pub fn tile_map(&self) -> Option<(usize, &TileMap)> {
        let Selection::TileMap(at) = self.history.focus.selection else { return None };
        Some((at, self.history.scene()?.tile_maps.get(at)?))
    }

    /// Brings the right panel forward when a map or a tile set is selected, and keeps the brush to the map's set.
    pub fn follow_tile_selection(&mut self) {
        if self.painting.selection != self.history.focus.selection {
            let before =
                std::mem::replace(&mut self.painting.selection, self.history.focus.selection.clone());
            match self.painting.selection {
                Selection::TileMap(_) => {
                    self.stamp = None;
                    self.reveal.extend([Pane::Scene, Pane::Tiles]);
                }
                Selection::TileSet(_) => self.reveal.push(Pane::TileSet),
                Selection::Scene | Selection::Entities(_) if matches!(before, Selection::TileSet(_)) => {
                    self.reveal.push(Pane::Scene)
                }
                _ => {}
            }
        }
        let Some(set) = self.tile_map().map(|(_, map)| map.settings.tile_set.0.clone()) else { return };
        let terrains = self.history.doc().tile_sets.get(&set).map_or(0, |set| set.terrains.len());
        let painting = &mut self.painting;
        if painting.set != set {
            (painting.set, painting.pattern, painting.terrain, painting.palette) =
                (set, Pattern::default(), None, sheet::View::default());
        }
        painting.terrain.take_if(|terrain| *terrain as usize > terrains);
    }
}
