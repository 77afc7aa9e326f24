//! The panels and how they are docked.

use eframe::egui::{self, Color32, Stroke, Ui, Visuals};
use egui_tiles::{
    Behavior, Linear, LinearDir, SimplificationOptions, TabState, Tile, TileId, Tiles, Tree, UiResponse,
};

use super::panels::{assets, atlas, budgets, frames, game, hierarchy, problems, viewport};
use super::workspace::Workspace;
use super::{inspector, theme};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pane {
    Scene,
    Game,
    Hierarchy,
    Assets,
    Inspector,
    Atlas,
    Budgets,
    Frames,
    Problems,
    Log,
}

/// What panels remember between frames: searches, zooms and folds, and never project data.
#[derive(Default)]
struct Memory {
    hierarchy: hierarchy::Hierarchy,
    assets: assets::Assets,
    atlas: atlas::AtlasView,
    frames: frames::Frames,
    game: game::GameView,
}

pub struct Dock {
    tree: Tree<Pane>,
    memory: Memory,
}

impl Dock {
    /// `size` is the window's, in points.
    pub fn new(size: egui::Vec2) -> Self {
        Self { tree: layout(size), memory: Memory::default() }
    }

    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        if std::mem::take(&mut workspace.reset_layout) {
            self.tree = layout(ui.ctx().content_rect().size());
        }
        for pane in workspace.reveal.drain(..) {
            self.tree.make_active(|_, tile| matches!(tile, Tile::Pane(other) if *other == pane));
        }
        self.tree.ui(&mut Panes { workspace, memory: &mut self.memory }, ui);
    }
}

/// The side panels need much the same width on any screen, so the viewport gets what a larger one adds.
fn layout(size: egui::Vec2) -> Tree<Pane> {
    let mut tiles = Tiles::default();
    let mut tabs = |panes: &[Pane]| {
        let panes = panes.iter().map(|&pane| tiles.insert_pane(pane)).collect();
        tiles.insert_tab_tile(panes)
    };
    let [hierarchy, assets, inspector] =
        [Pane::Hierarchy, Pane::Assets, Pane::Inspector].map(|pane| tabs(&[pane]));
    let stage = tabs(&[Pane::Scene, Pane::Game]);
    let tools = tabs(&[Pane::Frames, Pane::Budgets, Pane::Atlas, Pane::Problems, Pane::Log]);
    let left = tiles.insert_container(Linear::new_binary(LinearDir::Vertical, [hierarchy, assets], 0.52));
    let below = ((size.y * 0.15 + 150.0) / size.y).min(0.5);
    let middle = tiles.insert_container(Linear::new_binary(LinearDir::Vertical, [stage, tools], 1.0 - below));
    let mut columns = Linear::new(LinearDir::Horizontal, vec![left, middle, inspector]);
    let (narrow, wide) = (130.0 + size.x * 0.075, 220.0 + size.x * 0.075);
    for (column, width) in [(left, narrow), (middle, (size.x - narrow - wide).max(wide)), (inspector, wide)] {
        columns.shares.set_share(column, width * 3.0 / size.x);
    }
    let root = tiles.insert_container(columns);
    Tree::new(egui::Id::unique("dock"), root, tiles)
}

struct Panes<'a> {
    workspace: &'a mut Workspace,
    memory: &'a mut Memory,
}

impl Behavior<Pane> for Panes<'_> {
    fn pane_ui(&mut self, ui: &mut Ui, _: TileId, pane: &mut Pane) -> UiResponse {
        let Self { workspace, memory } = self;
        let whole = ui.max_rect();
        ui.painter().rect_filled(whole, 0, theme::PANEL);
        let margin = if matches!(pane, Pane::Scene | Pane::Game) { 0.0 } else { theme::GAP };
        let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(whole.shrink(margin)));
        ui.shrink_clip_rect(whole);
        match pane {
            Pane::Scene => viewport::show(ui, workspace),
            Pane::Game => memory.game.show(ui, workspace),
            Pane::Hierarchy => memory.hierarchy.show(ui, workspace),
            Pane::Assets => memory.assets.show(ui, workspace),
            Pane::Inspector => inspector::show(ui, workspace),
            Pane::Atlas => memory.atlas.show(ui, workspace),
            Pane::Budgets => budgets::show(ui, workspace),
            Pane::Frames => memory.frames.show(ui, workspace),
            Pane::Problems => problems::show(ui, workspace),
            Pane::Log => problems::show_log(ui, workspace),
        }
        UiResponse::None
    }

    fn tab_title_for_pane(&mut self, pane: &Pane) -> egui::WidgetText {
        let title = match pane {
            Pane::Scene => "Scene",
            Pane::Game => "Game",
            Pane::Hierarchy => "Hierarchy",
            Pane::Assets => "Assets",
            Pane::Inspector => "Inspector",
            Pane::Atlas => "Atlas",
            Pane::Budgets => "Budgets",
            Pane::Frames => "Frame times",
            Pane::Problems => "Problems",
            Pane::Log => "Log",
        };
        title.into()
    }

    fn simplification_options(&self) -> SimplificationOptions {
        SimplificationOptions { all_panes_must_have_tabs: true, ..Default::default() }
    }

    fn tab_hover_cursor_icon(&self) -> egui::CursorIcon {
        egui::CursorIcon::Default
    }

    fn tab_bar_height(&self, _: &egui::Style) -> f32 {
        26.0
    }

    fn tab_title_spacing(&self, _: &Visuals) -> f32 {
        12.0
    }

    fn gap_width(&self, _: &egui::Style) -> f32 {
        4.0
    }

    fn min_size(&self) -> f32 {
        120.0
    }

    fn tab_bar_color(&self, _: &Visuals) -> Color32 {
        theme::BACKDROP
    }

    fn tab_outline_stroke(&self, _: &Visuals, _: &Tiles<Pane>, _: TileId, _: &TabState) -> Stroke {
        Stroke::NONE
    }

    fn tab_bar_hline_stroke(&self, _: &Visuals) -> Stroke {
        Stroke::NONE
    }

    fn tab_text_color(&self, _: &Visuals, _: &Tiles<Pane>, _: TileId, state: &TabState) -> Color32 {
        if state.active { theme::STRONG } else { theme::WEAK }
    }
}
