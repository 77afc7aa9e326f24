//! Carries out what features ask for, by handing each request to the feature that it is meant for.

use tickloft_project::edits::assets;
use tickloft_project::edits::selection::{Isolated, Selection};
use tickloft_project::{Asset, AssetKind};
use tickloft_shared::ids::RefKind;

use super::open_project::OpenProject;
use crate::context::commands::Command;
use crate::context::log::Location;
use crate::context::panels::Panel;
use crate::context::requests::{AssetDialog, Request};
use crate::features::scripts::Language;

impl OpenProject {
    /// Whatever a request asks for in turn is done before the next one.
    pub fn route_requests(&mut self) {
        for [old, new] in self.cx.history.take_renames() {
            self.features.follow_rename(&mut self.cx, &old, &new);
            // To a panel that follows the selection, it looks like another asset, which it comes forward for.
            self.dock.keeps_focus = true;
        }
        let requests = self.cx.shell.take_requests();
        if requests.is_empty() {
            return;
        }
        for request in requests {
            self.route(request);
            self.route_requests();
        }
        self.refresh_commands();
        self.cx.egui.request_repaint();
    }

    fn route(&mut self, request: Request) {
        match request {
            Request::Run(command) => self.run_command(command),
            Request::Reveal(panel) => self.dock.reveal.push(panel),
            Request::Select(selection) => self.cx.history.focus.selection = selection,
            Request::Open(asset) => self.open_asset(&asset, 0),
            Request::Show(asset) => self.show_asset(&asset),
            Request::Edit(asset) => self.edit_asset(&asset),
            Request::GoTo(cause) => self.go_to(&cause),
            Request::GoToEntities(cause, entities) => {
                self.go_to(&cause);
                let selection = &mut self.cx.history.focus.selection;
                if !selection.entities().is_empty() {
                    *selection = Selection::of(entities);
                }
            }
            Request::AssetDialog(dialog) => self.features.assets.ask(&mut self.cx, dialog),
            Request::Import { files, atlas } => {
                self.features.importer.import(&mut self.cx, files, Some(atlas))
            }
            Request::ShowPool { scene, pool } => self.features.budgets.show_pool(&mut self.cx, scene, pool),
            Request::FollowDebugger { run, tick, entity, opens } => {
                self.features.play.follow_debugger(&mut self.cx, (run, tick), entity, opens)
            }
            Request::Debug(request) => self.features.debugger.take(&mut self.cx, request),
            Request::ShowTick(tick) => self.features.play.travel_to(&mut self.cx, tick),
        }
    }

    /// Brings an asset into sight, and leaves the keyboard alone. One that has only a dialog to show it is not shown.
    pub fn show_asset(&mut self, asset: &Asset) {
        match asset.kind {
            AssetKind::Ref(RefKind::Tag | RefKind::Signal | RefKind::Value) | AssetKind::Font => {}
            AssetKind::Ref(RefKind::Script | RefKind::Material) => {
                self.features.scripts.bring_forward(asset);
                self.cx.shell.reveal(Panel::Scripts);
            }
            _ => self.open_asset(asset, 0),
        }
        self.features.assets.choose(asset);
        self.dock.keeps_focus = true;
    }

    fn edit_asset(&mut self, asset: &Asset) {
        self.features.assets.choose(asset);
        match asset.kind {
            AssetKind::Ref(RefKind::Sound) => return,
            AssetKind::Recording => self.cx.shell.reveal(Panel::Tests),
            AssetKind::Ref(RefKind::Prefab) => {
                self.cx.history.focus.open_isolated(Isolated::Prefab(asset.name.clone()));
                self.cx.shell.reveal_all([Panel::Scene, Panel::Inspector]);
            }
            _ => self.open_asset(asset, 0),
        }
        if matches!(
            asset.kind,
            AssetKind::Ref(RefKind::Scene | RefKind::Prefab | RefKind::Screen | RefKind::Effect)
        ) {
            self.cx.shell.focused = Panel::Scene;
        }
    }

    /// Shows an asset where it is edited. Code opens at `line`, or with 0 where its cursor is.
    fn open_asset(&mut self, asset: &Asset, line: u32) {
        let Self { cx, features, .. } = self;
        features.assets.choose(asset);
        match (asset.kind, assets::selection(asset)) {
            (AssetKind::Ref(RefKind::Timeline), _) => features.timeline.open(cx, &asset.name),
            (AssetKind::Ref(kind @ (RefKind::Rig | RefKind::Graph)), Some(selection)) => {
                cx.history.focus.selection = selection;
                cx.shell.reveal_all([
                    if kind == RefKind::Rig { Panel::Rig } else { Panel::Graph },
                    Panel::Inspector,
                ]);
            }
            (_, Some(selection)) => {
                cx.history.focus.selection = selection;
                cx.shell.reveal(Panel::Inspector);
            }
            (AssetKind::Ref(RefKind::Scene), _) => {
                cx.history.focus.open_scene(&asset.name);
                cx.shell.reveal_all([Panel::Scene, Panel::Inspector]);
            }
            (AssetKind::Ref(kind @ (RefKind::Script | RefKind::Material)), _) => {
                let language = if kind == RefKind::Script { Language::Script } else { Language::Material };
                features.scripts.open(language, &asset.name, line);
                cx.shell.reveal(Panel::Scripts);
            }
            (AssetKind::Ref(RefKind::Sound), _) => features.sound.toggle(cx, asset),
            (AssetKind::Ref(RefKind::Frame | RefKind::Clip), _) => {
                features.atlas.open(asset);
                cx.shell.reveal(Panel::Atlas);
            }
            (AssetKind::Ref(RefKind::Tag | RefKind::Signal | RefKind::Value) | AssetKind::Font, _) => {
                cx.shell.ask(AssetDialog::Uses(asset.clone()))
            }
            (AssetKind::StringTable, _) => {
                features.strings.open(cx.history.project().path_of(asset));
                cx.shell.reveal(Panel::Strings);
            }
            _ => {}
        }
    }

    /// Shows the place that a problem, a line of the console or a use points at.
    fn go_to(&mut self, cause: &Location) {
        let cx = &mut self.cx;
        let Some(asset) = Asset::at(&cause.file) else {
            return cx.shell.reveal_all((cause.file == "project.ron").then_some(Panel::Settings));
        };
        if asset.kind == AssetKind::Recording {
            return cx.open_externally(cause.file.as_ref());
        }
        self.open_asset(&asset, cause.line);
        let cx = &mut self.cx;
        let scene = cx.history.scene().filter(|_| asset.kind == AssetKind::Ref(RefKind::Scene));
        if let Some(id) = cause.entity.filter(|&id| scene.is_some_and(|scene| scene.entity(id).is_some())) {
            cx.history.focus.selection = Selection::of(vec![id]);
            cx.shell.run(Command::FrameSelection);
        }
    }
}
