//! Docks the panels in tabs, rows and columns.

use eframe::egui::{self, Color32, Stroke, Ui, Visuals};
use egui_tiles::{
    Behavior, Container, Linear, LinearDir, SimplificationOptions, TabState, Tabs, TileId, Tiles, Tree,
    UiResponse,
};
use lucide_icons::Icon;
use tickloft_project::Asset;

use super::folding::{self, Fold};
use super::layout::{self, Layout};
use super::open_project::OpenProject;
use crate::context::commands::Command;
use crate::context::help::{self, Topic};
use crate::context::panels::{Panel, Region};
use crate::context::requests::Request;
use crate::ui::{theme, widgets};

/// The height of a group's tabs, in points.
const TAB_BAR: f32 = 26.0;

/// What the dock is to do when it is next drawn.
#[derive(Default)]
pub struct DockChanges {
    /// Panels to bring to the front.
    pub reveal: Vec<Panel>,
    /// None of them is to take the keyboard.
    pub keeps_focus: bool,
    pub close: Option<Panel>,
    pub reset: bool,
    /// The panel whose group of tabs has the whole window.
    pub maximised: Option<Panel>,
    /// The panels below the scene show only their tabs.
    pub folded: bool,
}

pub struct Dock {
    tree: Tree<Panel>,
    layout: Layout,
}

impl Dock {
    /// `size` is the window's, in points.
    pub fn new(size: egui::Vec2, layout: Layout) -> Self {
        Self { tree: opening(layout.restore(default_layout(size))), layout }
    }

    /// The panels that were asked for and have not been closed.
    pub fn opened(&self) -> impl Iterator<Item = Panel> {
        let is_open =
            |panel: &Panel| self.tree.tiles.find_pane(panel).is_some_and(|tile| self.tree.is_visible(tile));
        Panel::ALL.iter().copied().filter(|panel| panel.closes()).filter(is_open)
    }

    pub fn show(&mut self, ui: &mut Ui, project: &mut OpenProject) {
        let OpenProject { cx, dock: changes, .. } = project;
        let size = ui.ctx().content_rect().size();
        if std::mem::take(&mut changes.reset) {
            (self.tree, changes.maximised) = (opening(default_layout(size)), None);
            changes.folded = size.y < folding::LOW_WINDOW;
        }
        let group = |tiles: &Tiles<Panel>, panel| tiles.parent_of(tiles.find_pane(&panel)?);
        let mut filling = changes.maximised.and_then(|panel| group(&self.tree.tiles, panel));
        if !changes.reveal.is_empty()
            && changes.reveal.iter().all(|&panel| group(&self.tree.tiles, panel) != filling)
        {
            (filling, changes.maximised) = (None, None);
        }
        let (focused, stays) = (cx.shell.focused, std::mem::take(&mut changes.keeps_focus));
        let takes = |panel: &Panel| !stays && panel.takes_focus_from(focused);
        cx.shell.focused = changes.reveal.iter().copied().find(takes).unwrap_or(focused);
        let below = folding::foldable(&self.tree.tiles).map(|(group, _)| group);
        changes.folded &= changes.reveal.iter().all(|&panel| group(&self.tree.tiles, panel) != below);
        changes.reveal.drain(..).for_each(|panel| reveal(&mut self.tree, panel));
        if let Some(panel) = changes.close.take() {
            self.tree.tiles.find_pane(&panel).into_iter().for_each(|tile| self.tree.set_visible(tile, false));
        }
        for other in layout::panels(&self.tree.tiles) {
            if let Some(other) = group(&self.tree.tiles, other) {
                self.tree.set_visible(other, filling.is_none_or(|filling| filling == other));
            }
        }
        let folds = changes.folded && filling.is_none();
        let fold =
            folds.then(|| Fold::begin(&mut self.tree.tiles, TAB_BAR + 1.0, ui.available_height())).flatten();
        if fold.is_some() && group(&self.tree.tiles, cx.shell.focused) == below {
            cx.shell.focused = Panel::Scene;
        }
        let lower_tabs =
            below.and_then(|group| self.tree.tiles.get_container(group)).map(Container::children_vec);
        self.tree.ui(&mut DockBehavior(project, lower_tabs.unwrap_or_default()), ui);
        project.dock.folded &= fold.is_none_or(|fold| fold.end(&mut self.tree.tiles));
        let cx = &mut project.cx;
        let tiles = &self.tree.tiles;
        let front = |tabs: Option<TileId>| {
            tiles.get_pane(&tiles.get_container(tabs?)?.active_children(tiles).next()?).copied()
        };
        // A panel that is out of sight leaves the keyboard to the one that covers it.
        cx.shell.focused = front(filling.or(group(tiles, cx.shell.focused))).unwrap_or(cx.shell.focused);
        let stage = front(group(tiles, Panel::Scene));
        if std::mem::replace(&mut cx.shell.middle, stage) != stage {
            ui.ctx().request_repaint();
        }
        if ui.input(|input| input.pointer.any_released()) {
            self.layout.store(&self.tree, size * ui.ctx().zoom_factor(), project.dock.folded);
        }
    }
}

fn reveal(tree: &mut Tree<Panel>, panel: Panel) {
    if let Some(tile) = tree.tiles.find_pane(&panel) {
        tree.set_visible(tile, true);
        tree.make_active(|other, _| other == tile);
    }
}

/// A project opens on its scene, without the panels that are shown when asked for.
fn opening(mut tree: Tree<Panel>) -> Tree<Panel> {
    for panel in Panel::ALL.iter().copied().filter(|panel| panel.closes()) {
        tree.tiles.find_pane(&panel).into_iter().for_each(|tile| tree.set_visible(tile, false));
    }
    reveal(&mut tree, Panel::Scene);
    tree
}

/// The default layout. The side panels need much the same width on any screen, so the viewport gets any extra room.
fn default_layout(size: egui::Vec2) -> Tree<Panel> {
    let mut tiles = Tiles::default();
    let regions = [Region::UpperLeft, Region::LowerLeft, Region::Right, Region::Middle, Region::Bottom];
    let [hierarchy, assets, inspector, stage, tools] = regions.map(|region| {
        let tabs = Panel::ALL
            .iter()
            .filter(|panel| panel.region() == region)
            .map(|&panel| tiles.insert_pane(panel))
            .collect();
        tiles.insert_tab_tile(tabs)
    });
    let left = tiles.insert_container(Linear::new_binary(LinearDir::Vertical, [hierarchy, assets], 0.52));
    let below = ((size.y * 0.15 + 160.0) / size.y).min(0.5);
    let middle = tiles.insert_container(Linear::new_binary(LinearDir::Vertical, [stage, tools], 1.0 - below));
    let mut columns = Linear::new(LinearDir::Horizontal, vec![left, middle, inspector]);
    let (narrow, wide) = (130.0 + size.x * 0.075, 220.0 + size.x * 0.075);
    for (column, width) in [(left, narrow), (middle, (size.x - narrow - wide).max(wide)), (inspector, wide)] {
        columns.shares.set_share(column, width * 3.0 / size.x);
    }
    let root = tiles.insert_container(columns);
    Tree::new(egui::Id::unique("dock"), root, tiles)
}

/// Whether the user has pressed or dropped something in a panel, or is typing in it.
fn is_given_focus(ui: &Ui, panel: egui::Rect) -> bool {
    let is_carrying = egui::DragAndDrop::has_any_payload(ui.ctx());
    let is_acting =
        ui.input(|input| input.pointer.any_pressed() || (is_carrying && input.pointer.any_released()));
    if is_acting {
        return ui.rect_contains_pointer(panel);
    }
    let typing = ui.memory(|memory| memory.focused()).and_then(|id| ui.ctx().read_response(id));
    typing.is_some_and(|it| {
        it.layer_id == ui.layer_id()
            && it.interact_rect.is_positive()
            && panel.contains(it.interact_rect.center())
    })
}

/// With the tabs of the group that folds. While the tree is drawn, a tile's parents cannot be looked up.
struct DockBehavior<'a>(&'a mut OpenProject, Vec<TileId>);

impl Behavior<Panel> for DockBehavior<'_> {
    fn pane_ui(&mut self, ui: &mut Ui, _: TileId, panel: &mut Panel) -> UiResponse {
        let OpenProject { cx, features, .. } = self.0;
        let whole = ui.max_rect();
        if whole.height() < TAB_BAR {
            return UiResponse::None;
        }
        if is_given_focus(ui, whole) {
            cx.shell.focused = *panel;
        }
        let margin = if matches!(panel, Panel::Scene | Panel::Game | Panel::TimeTravel | Panel::Scripts) {
            0.0
        } else {
            theme::GAP
        };
        let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(whole.shrink(margin)));
        ui.shrink_clip_rect(whole);
        if help::is_attended(ui, whole) {
            help::offer(ui.ctx(), Topic::Panel(*panel));
        }
        features.show(*panel, ui, cx);
        // An asset that nothing in the middle has a use for is opened there.
        if panel.region() == Region::Middle
            && ui.rect_contains_pointer(whole)
            && ui.input(|input| input.pointer.any_released())
            && let Some(asset) = egui::DragAndDrop::payload::<Asset>(ui.ctx())
        {
            cx.shell.request(Request::Edit(Asset::clone(&asset)));
        }
        self.0.route_requests();
        if self.0.cx.shell.focused == *panel {
            ui.painter().hline(whole.x_range(), whole.top() + 0.5, Stroke::new(1.0, theme::accent()));
        }
        UiResponse::None
    }

    fn tab_title_for_pane(&mut self, panel: &Panel) -> egui::WidgetText {
        panel.title().into()
    }

    fn on_tab_button(
        &mut self,
        tiles: &mut Tiles<Panel>,
        tile: TileId,
        tab: egui::Response,
    ) -> egui::Response {
        if tab.clicked() {
            self.0.dock.folded &= !self.1.contains(&tile);
            self.0.cx.shell.focused = tiles.get_pane(&tile).copied().unwrap_or(self.0.cx.shell.focused);
        }
        if tab.double_clicked() {
            self.0.dock.maximised = self.0.dock.maximised.xor(tiles.get_pane(&tile).copied());
        }
        tab
    }

    fn top_bar_right_ui(&mut self, tiles: &Tiles<Panel>, ui: &mut Ui, _: TileId, tabs: &Tabs, _: &mut f32) {
        let OpenProject { cx, dock, .. } = self.0;
        let holds = |panel| tiles.find_pane(&panel).is_some_and(|tile| tabs.children.contains(&tile));
        let (command, glyph) = match dock.maximised {
            Some(_) => (Command::Maximise, Icon::Minimize2),
            None if holds(Panel::Scene) => (Command::Maximise, Icon::Maximize2),
            None if tabs.children != self.1 => return,
            None => (Command::FoldBelow, if dock.folded { Icon::ChevronUp } else { Icon::ChevronDown }),
        };
        if command.control_in(ui, cx, |ui| widgets::tool(ui, glyph, command.name(), false)) {
            cx.shell.run(command);
        }
    }

    fn is_tab_closable(&self, tiles: &Tiles<Panel>, tile: TileId) -> bool {
        tiles.get_pane(&tile).is_some_and(|panel| panel.closes())
    }

    /// A closed tab is only hidden, so that it comes back where it was.
    fn on_tab_close(&mut self, tiles: &mut Tiles<Panel>, tile: TileId) -> bool {
        tiles.set_visible(tile, false);
        false
    }

    fn simplification_options(&self) -> SimplificationOptions {
        SimplificationOptions { all_panes_must_have_tabs: true, ..Default::default() }
    }

    fn tab_hover_cursor_icon(&self) -> egui::CursorIcon {
        egui::CursorIcon::Default
    }

    fn tab_bar_height(&self, _: &egui::Style) -> f32 {
        TAB_BAR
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
        theme::backdrop()
    }

    fn tab_outline_stroke(&self, _: &Visuals, _: &Tiles<Panel>, _: TileId, _: &TabState) -> Stroke {
        Stroke::NONE
    }

    fn tab_bar_hline_stroke(&self, _: &Visuals) -> Stroke {
        Stroke::NONE
    }

    fn tab_text_color(&self, _: &Visuals, _: &Tiles<Panel>, _: TileId, state: &TabState) -> Color32 {
        if state.active { theme::strong() } else { theme::weak() }
    }
}
