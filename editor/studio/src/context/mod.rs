//! What the editor's features share: the open document and the means to edit it, and the services round it.
//!
//! Nothing here draws a panel or knows a feature. State belongs here only if several features need it.

mod asset_list;
pub mod baking;
pub mod commands;
pub mod debugging;
pub mod editing;
pub mod graphics;
pub mod help;
pub mod history;
pub mod known_names;
pub mod log;
pub mod panels;
pub mod playhead;
pub mod requests;
pub mod runs;
pub mod shortcuts;
pub mod tasks;
pub mod viewport;
pub mod watch;

use std::sync::Arc;

use eframe::egui;
use tickloft_export::Error;
use tickloft_project::Project;
use tickloft_sim::Plugin;

use self::asset_list::AssetList;
use self::baking::pictures::Pictures;
use self::baking::{Baking, GoodBake};
use self::debugging::Debugging;
use self::graphics::Graphics;
use self::history::History;
use self::log::{Level, Log};
use self::panels::Panel;
use self::requests::ShellHandle;
use self::runs::Runs;
use self::tasks::{TaskKind, Tasks};
use self::viewport::Viewport;
use self::viewport::preview::Preview;

/// What the editor runs on.
pub struct Host {
    pub graphics: Graphics,
    pub plugins: Vec<Plugin>,
    /// Whether anything makes sound.
    pub speakers: bool,
    /// The studio's own program, which plays a game in a window.
    pub program: Option<std::path::PathBuf>,
}

/// Handed to every panel, dialog and command, as `cx`.
pub struct Context {
    pub egui: egui::Context,
    pub host: Host,
    /// The document, the selection and undo. Change the document through [`Context::edit`].
    pub history: History,
    /// The document's problems, and the last bake that worked.
    pub baking: Baking,
    pub assets: AssetList,
    pub viewport: Viewport,
    pub playhead: playhead::Playhead,
    pub runs: Runs,
    pub debugging: Box<Debugging>,
    pub tasks: Tasks,
    pub log: Log,
    /// Requests, dialogs, and which panel has the keyboard.
    pub shell: ShellHandle,
}

impl Context {
    pub fn new(egui: &egui::Context, host: Host, project: Project) -> Self {
        Self {
            egui: egui.clone(),
            history: History::new(project),
            baking: Baking::start(egui.clone(), host.plugins.clone()),
            assets: AssetList::default(),
            viewport: Viewport::new(&host.graphics),
            playhead: Default::default(),
            runs: Runs::default(),
            debugging: Box::default(),
            tasks: Tasks::new(egui),
            log: Log::default(),
            shell: ShellHandle::default(),
            host,
        }
    }

    /// Whether `panel` should act on plain keys: it is focused, and no field, menu or dialog has them.
    pub fn has_keys(&self, panel: Panel) -> bool {
        let is_taken = self.egui.memory(|memory| memory.focused().is_some()) || self.egui.any_popup_open();
        self.shell.focused == panel
            && !is_taken
            && !self.shell.has_dialog()
            && self.egui.dragged_id().is_none()
    }

    /// Tells the user that a task has failed, and shows the problems if the project has errors.
    pub fn report_failure(&mut self, kind: TaskKind, why: impl std::fmt::Display) {
        self.log.announce(Level::Error, format!("{}\n{why}", kind.failure()));
        if self.baking.errors() > 0 {
            self.shell.reveal(Panel::Problems);
        }
    }

    /// Takes in the newest bake, and shows the problems when the first error appears.
    pub fn collect_bake(&mut self) {
        self.baking.pictures.iter().for_each(|pictures| pictures.tidy());
        let errors = self.baking.errors();
        if let Some(fresh) = self.baking.poll() {
            self.show_bake(fresh);
        }
        // Not while typing: half-typed text is often wrong, and its own panel shows the error.
        if errors == 0 && self.baking.errors() > 0 && !self.egui.text_edit_focused() {
            self.shell.reveal(Panel::Problems);
        }
    }

    fn show_bake(&mut self, GoodBake { version, baked, waveforms, game, tile_maps }: GoodBake) {
        self.baking.waveforms = waveforms;
        let loaded = game.and_then(|game| {
            self.viewport.renderer.load(&game).map(|()| game).map_err(|why| why.to_string())
        });
        self.viewport.preview = match loaded {
            Ok(game) => Some(Preview::new(game, &baked, version, tile_maps)),
            Err(why) => {
                self.log.announce(Level::Error, format!("The scene cannot be shown.\n{why}"));
                None
            }
        };
        self.baking.pictures =
            Some(Arc::new(Pictures::new(&self.egui, baked, self.baking.pictures.as_deref())));
    }

    /// Finishes the tasks whose work is done.
    pub fn collect_tasks(&mut self) {
        for (kind, result) in self.tasks.finished() {
            match result {
                Ok(finish) => finish(self),
                Err(Error::Cancelled) => self.log.add(Level::Info, format!("Cancelled. {}", kind.failure())),
                Err(Error::Failed(why)) => self.report_failure(kind, why),
            }
        }
    }
}
