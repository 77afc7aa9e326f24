//! Brings back what was open in a project when it was last closed: its files, its panels, and which were in front.
//!
//! The viewport keeps the list of its own tabs.

use std::fs;

use serde_json::{Value, json};
use tickloft_project::edits::selection::Isolated;
use tickloft_project::files::local_state;
use tickloft_project::{Asset, AssetKind};
use tickloft_shared::ids::RefKind;

use super::dock::Dock;
use super::open_project::OpenProject;
use crate::context::debugging::Marker;
use crate::context::panels::Panel;

/// Within the project, in the folder that version control leaves out.
const FILE: &str = ".tickloft/open.ron";

/// What the file is known to hold. It is not written until that changes, so merely opening a project writes nothing.
#[derive(Default)]
pub struct Session(Option<Value>);

/// These show a run, which does not outlive the editor.
fn is_of_a_run(panel: Panel) -> bool {
    matches!(panel, Panel::Game | Panel::TimeTravel | Panel::Debugger | Panel::Plot)
}

fn key(asset: &Asset) -> Value {
    json!([asset.kind.noun(), asset.name])
}

impl OpenProject {
    /// Whatever no longer exists is passed over.
    pub fn restore_session(&mut self) {
        let stored: Value =
            local_state::read(&self.cx.history.project().root().join(FILE)).unwrap_or_default();
        let list = |name: &str| stored[name].as_array().into_iter().flatten();
        let files = self.cx.asset_files();
        let asset = |stored: &Value| {
            files.iter().map(|(_, it)| it).find(|it| stored[1] == *it.name && key(it) == *stored)
        };
        list("assets").filter_map(asset).for_each(|asset| self.show_asset(asset));
        // The panels that those asked for may have been closed since.
        self.cx.shell.take_requests();
        self.features.assets = Default::default();
        self.cx.debugging.breakpoints = list("breakpoints").filter_map(Marker::from_stored).collect();
        let focus = &mut self.cx.history.focus;
        focus.selection = Default::default();
        for Asset { kind, name } in list("viewport").filter_map(asset) {
            match kind {
                AssetKind::Ref(RefKind::Scene) => focus.open_scene(name),
                AssetKind::Ref(RefKind::Prefab) => focus.open_isolated(Isolated::Prefab(name.clone())),
                AssetKind::Ref(RefKind::Effect) => focus.open_isolated(Isolated::Effect(name.clone())),
                AssetKind::Ref(RefKind::Screen) => focus.open_isolated(Isolated::Screen(name.clone())),
                _ => {}
            }
        }
        let panel = |name: &Value| Panel::ALL.iter().copied().find(|panel| *name == panel.saved_name());
        let middle = panel(&stored["middle"]).unwrap_or(Panel::Scene);
        self.dock.reveal = list("panels").filter_map(panel).chain([Panel::Inspector, middle]).collect();
        (self.cx.shell.focused, self.dock.keeps_focus) = (middle, true);
    }

    pub fn keep_session(&mut self, dock: &Dock) {
        let focus = &self.cx.history.focus;
        let isolated = focus.isolated.iter().map(|it| json!([it.noun(), it.name()]));
        let now = json!({
            "assets": Vec::from_iter(self.features.open_assets(&self.cx).iter().map(key)),
            "breakpoints": Vec::from_iter(self.cx.debugging.breakpoints.iter().map(Marker::to_stored)),
            "viewport": Vec::from_iter([key(&Asset::new(RefKind::Scene, &focus.scene))].into_iter().chain(isolated)),
            "panels": Vec::from_iter(dock.opened().filter(|&it| !is_of_a_run(it)).map(Panel::saved_name)),
            "middle": self.cx.shell.middle.filter(|&it| !is_of_a_run(it)).unwrap_or(Panel::Scene).saved_name(),
        });
        if self.session.0.as_ref().is_some_and(|known| *known != now) {
            // It is only a convenience, so a folder that is read-only, or gone, is nothing to report.
            let path = self.cx.history.project().root().join(FILE);
            let _ = path.parent().map(fs::create_dir);
            let _ = fs::write(path, local_state::to_text(&now));
        }
        self.session.0 = Some(now);
    }
}
