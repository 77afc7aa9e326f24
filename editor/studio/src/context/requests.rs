//! What a feature asks of the shell, or through the shell of another feature.

use std::any::Any;
use std::path::PathBuf;

use eframe::egui::Ui;
use tickloft_project::document::EntityId;
use tickloft_project::edits::assets::NewFile;
use tickloft_project::edits::selection::Selection;
use tickloft_project::{Asset, AssetKind};
use tickloft_sim::Entity;

use super::Context;
use super::commands::{Command, CommandState};
use super::debugging::DebugRequest;
use super::log::Location;
use super::panels::Panel;

/// The shell carries these out in order, as soon as the panel or the dialog that made them has been drawn.
pub enum Request {
    Run(Command),
    /// Bring a panel to the front.
    Reveal(Panel),
    /// Change the selection after the requests before this one.
    Select(Selection),
    /// Show an asset where it is edited. A sound is played, or stopped.
    Open(Asset),
    /// As `Open`, but the keyboard stays where it is, as after a click in Assets.
    Show(Asset),
    /// As `Open`, but a prefab gets a tab of its own, and a sound is not played.
    Edit(Asset),
    /// Show a place in the project.
    GoTo(Location),
    /// As `GoTo`, and if that selects an entity, select these instead.
    GoToEntities(Location, Vec<EntityId>),
    AssetDialog(AssetDialog),
    /// Import files, with their images going to `atlas`.
    Import {
        files: Vec<PathBuf>,
        atlas: String,
    },
    /// Show a tick of the run that the profiler shows.
    ShowTick(u64),
    /// Move time travel to where the debugger is, if it shows that run or with `opens` in any case.
    FollowDebugger {
        run: u64,
        tick: u64,
        entity: Option<Entity>,
        opens: bool,
    },
    Debug(DebugRequest),
    /// Show the budget of a pool of a scene.
    ShowPool {
        scene: String,
        pool: String,
    },
}

/// A question to the user about an asset. Each `String` is a suggested name.
pub enum AssetDialog {
    New(AssetKind, String),
    NewFile(NewFile, String),
    Rename(Asset),
    Duplicate(Asset),
    Uses(Asset),
    /// It asks only if something uses the asset.
    Delete(Asset),
}

/// What a dialog returns in each frame.
#[derive(Clone, Copy, PartialEq)]
pub enum Answer {
    Waiting,
    Confirmed,
    Cancelled,
}

/// A modal dialog. At most one is open.
pub trait Dialog: Any {
    fn show(&mut self, ui: &mut Ui, cx: &mut Context) -> Answer;
}

/// All that a feature sees of the shell.
pub struct ShellHandle {
    /// The panel that has the keyboard. Only the shell sets it.
    pub focused: Panel,
    /// The front panel of the tab group that holds the scene. Only the shell sets it.
    pub middle: Option<Panel>,
    /// One for each of [`Command::ALL`].
    commands: Vec<CommandState>,
    dialog: Option<Box<dyn Dialog>>,
    requests: Vec<Request>,
}

impl Default for ShellHandle {
    fn default() -> Self {
        let commands = vec![CommandState::default(); Command::ALL.len()];
        Self { focused: Panel::Scene, middle: None, commands, dialog: None, requests: Vec::new() }
    }
}

impl ShellHandle {
    pub fn request(&mut self, request: Request) {
        self.requests.push(request);
    }

    pub fn run(&mut self, command: Command) {
        self.request(Request::Run(command));
    }

    pub fn reveal(&mut self, panel: Panel) {
        self.request(Request::Reveal(panel));
    }

    pub fn reveal_all(&mut self, panels: impl IntoIterator<Item = Panel>) {
        self.requests.extend(panels.into_iter().map(Request::Reveal));
    }

    pub fn open(&mut self, asset: &Asset) {
        self.request(Request::Open(asset.clone()));
    }

    pub fn go_to(&mut self, cause: &Location) {
        self.request(Request::GoTo(cause.clone()));
    }

    pub fn ask(&mut self, dialog: AssetDialog) {
        self.request(Request::AssetDialog(dialog));
    }

    /// A command's state as of the start of the frame, or of the last request.
    pub fn command(&self, command: Command) -> CommandState {
        self.commands[command as usize]
    }

    /// It replaces any that is open.
    pub fn open_dialog(&mut self, dialog: impl Dialog) {
        self.dialog = Some(Box::new(dialog));
    }

    pub fn has_dialog(&self) -> bool {
        self.dialog.is_some()
    }

    pub fn shows_dialog<D: Dialog>(&self) -> bool {
        self.dialog.as_deref().is_some_and(|dialog| (dialog as &dyn Any).is::<D>())
    }

    /// Closes the open dialog if it is a `D`.
    pub fn close_dialog<D: Dialog>(&mut self) {
        if self.shows_dialog::<D>() {
            self.dialog = None;
        }
    }
}

/// The methods that only the shell calls.
impl ShellHandle {
    pub fn take_requests(&mut self) -> Vec<Request> {
        std::mem::take(&mut self.requests)
    }

    pub fn set_commands(&mut self, states: Vec<CommandState>) {
        debug_assert_eq!(states.len(), Command::ALL.len());
        self.commands = states;
    }

    pub fn take_dialog(&mut self) -> Option<Box<dyn Dialog>> {
        self.dialog.take()
    }

    /// Puts back a dialog that was taken to be drawn, unless it opened another.
    pub fn keep_dialog(&mut self, dialog: Box<dyn Dialog>) {
        self.dialog.get_or_insert(dialog);
    }
}
