//! Painting tile maps, and editing the tile sets that they are painted with.

mod cells;
mod commands;
mod edges;
mod maps;
mod panel;
mod pattern;
mod rules;
mod set_editor;
mod sheet;
mod strokes;
mod terrain;

use eframe::egui::Ui;
use glam::{IVec2, UVec2};
use tickloft_project::edits::selection::Selection;

use self::pattern::Pattern;
use self::rules::RuleEditor;
use self::set_editor::SetEditor;
use crate::context::Context;
use crate::context::panels::Panel;
use crate::ui::viewport::ViewportTool;
use crate::ui::viewport::canvas::Canvas;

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
    /// Switches from the eraser or the picker to the brush, as when something to paint with is chosen.
    fn take_up(&mut self) {
        if matches!(self, Self::Erase | Self::Pick) {
            *self = Self::Brush;
        }
    }
}

#[derive(Default)]
pub struct TileEditor {
    painting: Painting,
    set_editor: SetEditor,
    rules: RuleEditor,
}

impl TileEditor {
    pub fn show_palette(&mut self, ui: &mut Ui, cx: &mut Context) {
        panel::show(ui, &mut self.painting, cx);
    }

    pub fn show_set(&mut self, ui: &mut Ui, cx: &mut Context) {
        self.set_editor.show(ui, &self.painting, cx);
    }

    pub fn show_rules(&mut self, ui: &mut Ui, cx: &mut Context) {
        self.rules.show(ui, cx);
    }

    pub fn update(&mut self, cx: &mut Context) {
        follow_selection(&mut self.painting, cx);
    }
}

impl ViewportTool for TileEditor {
    fn input(&mut self, canvas: &Canvas, cx: &mut Context) {
        strokes::input(canvas, &mut self.painting, cx);
    }

    fn overlay(&mut self, canvas: &Canvas, cx: &mut Context) {
        strokes::overlay(canvas, &mut self.painting, cx);
    }

    fn was_interrupted(&self) -> bool {
        self.painting.interrupted || self.painting.resizing.is_some()
    }
}

/// What the user paints with. None of it is project data.
#[derive(Default)]
pub struct Painting {
    tool: Tool,
    pattern: Pattern,
    /// The terrain to paint in place of the pattern: an index into the tile set's terrains, from 1.
    terrain: Option<u32>,
    /// The tile set that `pattern` and `terrain` refer to.
    set: String,
    stroke: Option<strokes::Stroke>,
    /// A stroke ended in this frame with the button still down.
    interrupted: bool,
    /// The first cell and the size that a dragged edge would give the map.
    resizing: Option<(IVec2, UVec2)>,
    palette: sheet::View,
    /// The selection in the last frame, to notice when it changes.
    selection: Selection,
    /// The map that the list was last scrolled to.
    listed: Option<usize>,
}

/// Brings the right panel forward when a map or a tile set is selected, and keeps the brush to the map's set.
fn follow_selection(painting: &mut Painting, cx: &mut Context) {
    if painting.selection != cx.history.focus.selection {
        let before = std::mem::replace(&mut painting.selection, cx.history.focus.selection.clone());
        match painting.selection {
            Selection::TileMap(_) => {
                cx.viewport.placing = None;
                cx.shell.reveal_all([Panel::Scene, Panel::Tiles]);
            }
            Selection::TileSet(_) => cx.shell.reveal(Panel::TileSet),
            Selection::Scene | Selection::Entities(_) if matches!(before, Selection::TileSet(_)) => {
                cx.shell.reveal(Panel::Scene)
            }
            _ => {}
        }
    }
    let Some(set) = cx.history.tile_map().map(|(_, map)| map.settings.tile_set.0.clone()) else { return };
    let terrains = cx.history.doc().tile_sets.get(&set).map_or(0, |set| set.terrains.len());
    if painting.set != set {
        (painting.set, painting.pattern, painting.terrain, painting.palette) =
            (set, Pattern::default(), (terrains > 0).then_some(1), sheet::View::default());
    }
    painting.terrain.take_if(|terrain| *terrain as usize > terrains);
}
