//! The one place that knows every feature: it holds their state, and says which draws each panel.

use eframe::egui::Ui;
use tickloft_project::Asset;
use tickloft_project::edits::selection::Isolated;

use crate::context::Context;
use crate::context::panels::Panel;
use crate::context::playhead::Subject;
use crate::features::assets::Assets;
use crate::features::atlas::AtlasView;
use crate::features::budgets::BudgetsPanel;
use crate::features::debugger::DebugMode;
use crate::features::diagnostics::{self, Console};
use crate::features::export::Exporter;
use crate::features::graph::GraphEditor;
use crate::features::import::Importer;
use crate::features::inspector::SettingsPage;
use crate::features::levels::Levels;
use crate::features::manual::Manual;
use crate::features::play::PlayMode;
use crate::features::profiler::Profiler;
use crate::features::rig::RigEditor;
use crate::features::scene::SceneEditor;
use crate::features::screens::ScreenEditor;
use crate::features::scripts::ScriptTabs;
use crate::features::sound::SoundPreview;
use crate::features::strings::Strings;
use crate::features::tests::Tests;
use crate::features::tiles::TileEditor;
use crate::features::timeline::TimelineEditor;
use crate::features::{inspector, undo_history};

#[derive(Default)]
pub struct Features {
    pub scene: SceneEditor,
    pub tiles: TileEditor,
    pub levels: Levels,
    pub screens: ScreenEditor,
    pub atlas: AtlasView,
    pub rig: RigEditor,
    pub graph: GraphEditor,
    pub timeline: Box<TimelineEditor>,
    pub scripts: ScriptTabs,
    pub strings: Strings,
    pub sound: SoundPreview,
    pub assets: Assets,
    pub importer: Importer,
    pub settings: SettingsPage,
    pub play: PlayMode,
    pub debugger: Box<DebugMode>,
    pub profiler: Profiler,
    pub budgets: BudgetsPanel,
    pub tests: Tests,
    pub exporter: Exporter,
    pub console: Console,
    pub manual: Manual,
}

impl Features {
    pub fn show(&mut self, panel: Panel, ui: &mut Ui, cx: &mut Context) {
        match panel {
            Panel::Hierarchy if self.rig.is_in_front(cx) => self.rig.show_tree(ui, cx),
            Panel::Hierarchy if matches!(cx.history.focus.isolated, Some(Isolated::Screen(_))) => {
                self.screens.show_tree(ui, cx)
            }
            Panel::Hierarchy => self.scene.show_hierarchy(ui, cx),
            Panel::Assets => self.assets.show(ui, cx),
            Panel::Inspector => inspector::show(ui, cx),
            Panel::Live => self.play.show_live(ui, cx),
            Panel::History => undo_history::show(ui, cx),
            Panel::Scene => self.scene.show_viewport(ui, cx, &mut self.tiles, &mut self.screens),
            Panel::Game => self.play.show_game(ui, cx),
            Panel::TimeTravel => self.play.show_time_travel(ui, cx),
            Panel::Scripts => self.scripts.show(ui, cx),
            Panel::Search => self.scripts.show_search(ui, cx),
            Panel::Settings => self.settings.show(ui, cx),
            Panel::Strings => self.strings.show(ui, cx),
            Panel::TileRules => self.tiles.show_rules(ui, cx),
            Panel::Overview => self.levels.show_overview(ui, cx),
            Panel::TileSet => self.tiles.show_set(ui, cx),
            Panel::Rig => self.rig.show(ui, cx),
            Panel::Graph => self.graph.show(ui, cx),
            Panel::Manual => self.manual.show(ui),
            Panel::Debugger => self.debugger.show(ui, cx),
            Panel::Plot => self.debugger.show_plot(ui, cx),
            Panel::Profiler => self.profiler.show(ui, cx),
            Panel::Tests => self.tests.show(ui, cx),
            Panel::Budgets => self.budgets.show(ui, cx),
            Panel::Atlas => self.atlas.show(ui, cx),
            Panel::Tiles => self.tiles.show_palette(ui, cx),
            Panel::Timeline if cx.playhead.subject == Subject::Rig => self.rig.show_clip(ui, cx),
            Panel::Timeline => self.timeline.show(ui, cx),
            Panel::Problems => diagnostics::show_problems(ui, cx),
            Panel::Console => self.console.show(ui, cx),
        }
    }

    /// Keeps each feature on an asset whose name has changed, by a rename or by undoing one.
    pub fn follow_rename(&mut self, cx: &mut Context, old: &Asset, new: &Asset) {
        self.scene.follow_rename(cx, old, new);
        self.scripts.follow_rename(old, new);
        self.debugger.follow_rename(cx, old, new);
        self.strings.follow_rename(cx, old, new);
        self.atlas.follow_rename(old, new);
        self.rig.follow_rename(old, new);
        self.graph.follow_rename(old, new);
        self.timeline.follow_rename(cx, old, new);
        self.assets.follow_rename(old, new);
    }

    /// What the panels other than the scene's have open. Showing these in order brings it all back.
    pub fn open_assets(&self, cx: &Context) -> Vec<Asset> {
        let mut all = self.scripts.open_assets();
        all.extend(self.strings.open_asset());
        all.extend(self.graph.open_asset().into_iter().chain(self.rig.open_asset()));
        all.extend(TimelineEditor::open_asset(cx));
        all
    }

    /// Runs before the panels are drawn, whether or not a feature's own is in sight.
    pub fn begin_frame(&mut self, cx: &mut Context) {
        self.sound.update(cx);
        self.scene.update(cx);
        self.tiles.update(cx);
        self.rig.update(cx);
        self.graph.update(cx);
        self.timeline.update(cx);
        self.play.update(cx);
        self.debugger.update(cx);
        self.budgets.update(cx);
        self.tests.update(cx);
        self.importer.update(cx);
    }

    /// Runs after the panels are drawn.
    pub fn end_frame(&mut self, cx: &mut Context) {
        self.timeline.end_frame(cx);
        self.play.end_frame(cx);
    }
}
