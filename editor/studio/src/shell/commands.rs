//! Hands each command to its owner, carries out the shell's own, and turns keys into commands.

use eframe::egui::{Event, Key};

use super::open_project::OpenProject;
use super::palette::Palette;
use super::preferences::PreferencesDialog;
use super::saving::Leave;
use super::{git, help};
use crate::context::commands::{Command, CommandState, Commands, Owner, ShellCommand};
use crate::context::panels::Panel;
use crate::context::shortcuts::Shortcuts;
use crate::context::tasks::TaskKind;

impl OpenProject {
    /// Asks every owner how its commands stand, for buttons, menus and shortcuts to read.
    pub fn refresh_commands(&mut self) {
        self.features.scene.prepare_commands(&self.cx);
        let states = Command::ALL.iter().map(|&command| self.command_state(command)).collect();
        self.cx.shell.set_commands(states);
    }

    fn command_state(&self, command: Command) -> CommandState {
        let Self { cx, features, .. } = self;
        match command.owner() {
            Owner::Shell(command) => CommandState {
                enabled: self.is_own_enabled(command),
                on: command == ShellCommand::Maximise && self.dock.maximised.is_some(),
            },
            Owner::Asset(command) => features.assets.state(command, cx),
            Owner::Manual(command) => features.manual.state(command, cx),
            Owner::Import(command) => features.importer.state(command, cx),
            Owner::Rig(command) => features.rig.state(command, cx),
            Owner::Graph(command) => features.graph.state(command, cx),
            Owner::Export(command) => features.exporter.state(command, cx),
            Owner::Script(command) => features.scripts.state(command, cx),
            Owner::Sheet(command) => features.timeline.state(command, cx),
            Owner::Sound(command) => features.sound.state(command, cx),
            Owner::Budget(command) => features.budgets.state(command, cx),
            Owner::Scene(command) => features.scene.state(command, cx),
            Owner::Level(command) => features.levels.state(command, cx),
            Owner::Tile(command) => features.tiles.state(command, cx),
            Owner::Play(command) => features.play.state(command, cx),
            Owner::Test(command) => features.tests.state(command, cx),
            Owner::Debug(command) => features.debugger.state(command, cx),
            Owner::Profiler(command) => features.profiler.state(command, cx),
        }
    }

    pub fn run_command(&mut self, command: Command) {
        let Self { cx, features, .. } = self;
        // A scene command that is run from a menu or a button moves the keyboard focus to the scene.
        if !command.has_keys_in(cx.shell.focused) && command.has_keys_in(Panel::Scene) {
            cx.shell.focused = Panel::Scene;
        }
        match command.owner() {
            Owner::Shell(command) => self.run_own(command),
            Owner::Asset(command) => features.assets.run(command, cx),
            Owner::Manual(command) => features.manual.run(command, cx),
            Owner::Import(command) => features.importer.run(command, cx),
            Owner::Rig(command) => features.rig.run(command, cx),
            Owner::Graph(command) => features.graph.run(command, cx),
            Owner::Export(command) => features.exporter.run(command, cx),
            Owner::Script(command) => features.scripts.run(command, cx),
            Owner::Sheet(command) => features.timeline.run(command, cx),
            Owner::Sound(command) => features.sound.run(command, cx),
            Owner::Budget(command) => features.budgets.run(command, cx),
            Owner::Scene(command) => features.scene.run(command, cx),
            Owner::Level(command) => features.levels.run(command, cx),
            Owner::Tile(command) => features.tiles.run(command, cx),
            Owner::Play(command) => features.play.run(command, cx),
            Owner::Test(command) => features.tests.run(command, cx),
            Owner::Debug(command) => features.debugger.run(command, cx),
            Owner::Profiler(command) => features.profiler.run(command, cx),
        }
    }

    fn is_own_enabled(&self, command: ShellCommand) -> bool {
        match command {
            ShellCommand::Undo => self.cx.history.undo_label().is_some() || self.features.scene.is_drawing(),
            ShellCommand::Redo => self.cx.history.redo_label().is_some(),
            ShellCommand::SetUpGit => !self.cx.tasks.is_running(TaskKind::Git),
            ShellCommand::NextTab | ShellCommand::CloseTab => match self.tabbed_panel() {
                Some(Panel::Scene) => self.features.scene.tab_count() > 1,
                Some(Panel::Scripts) => true,
                panel => panel.is_some() && command == ShellCommand::CloseTab,
            },
            _ => true,
        }
    }

    fn run_own(&mut self, command: ShellCommand) {
        let tabbed = self.tabbed_panel();
        let Self { cx, features, saving, dock, .. } = self;
        match command {
            ShellCommand::Help => help::open(cx, features),
            ShellCommand::Preferences => cx.shell.open_dialog(PreferencesDialog::default()),
            ShellCommand::Open => saving.ask_for_project(cx),
            ShellCommand::Save => saving.save(cx, false, None),
            ShellCommand::Reload => saving.leave(cx, Leave::Reload),
            ShellCommand::Close => saving.leave(cx, Leave::Close),
            ShellCommand::Quit => saving.leave(cx, Leave::Quit),
            ShellCommand::Undo if features.scene.take_back_point() => {}
            ShellCommand::Undo => cx.history.undo(),
            ShellCommand::Redo => cx.history.redo(),
            ShellCommand::Settings => cx.shell.reveal(Panel::Settings),
            ShellCommand::History => cx.shell.reveal(Panel::History),
            ShellCommand::SetUpGit => git::set_up_git(cx),
            ShellCommand::NextTab => match tabbed {
                Some(Panel::Scene) => features.scene.next_tab(cx),
                Some(Panel::Scripts) => features.scripts.next_tab(),
                _ => {}
            },
            ShellCommand::CloseTab => match tabbed {
                Some(Panel::Scene) => features.scene.close_tab(cx),
                Some(Panel::Scripts) => features.scripts.close_tab(),
                panel => dock.close = panel,
            },
            ShellCommand::Maximise => dock.maximised = dock.maximised.xor(Some(Panel::Scene)),
            ShellCommand::FoldBelow => dock.folded ^= true,
            ShellCommand::ResetLayout => dock.reset = true,
            ShellCommand::Palette => cx.shell.open_dialog(Palette::default()),
        }
    }

    /// The panel whose tab is closed or changed: the focused one if it has tabs or is one that closes, or else the
    /// one in the middle.
    fn tabbed_panel(&self) -> Option<Panel> {
        let has_tabs = |panel: &Panel| matches!(panel, Panel::Scene | Panel::Scripts) || panel.closes();
        Some(self.cx.shell.focused).filter(has_tabs).or(self.cx.shell.middle.filter(has_tabs))
    }

    /// Runs the commands whose keys were pressed.
    pub fn take_shortcuts(&mut self) {
        let ctx = self.cx.egui.clone();
        let any_key = ctx.input(|input| input.events.iter().any(|event| matches!(event, Event::Key { .. })));
        if !any_key || self.cx.shell.has_dialog() || ctx.dragged_id().is_some() {
            return;
        }
        let (typing, focused) = (ctx.text_edit_focused(), ctx.memory(|memory| memory.focused().is_some()));
        let shortcuts = Shortcuts::current(&ctx);
        let mut all: Vec<_> = Command::ALL
            .iter()
            .flat_map(|&command| shortcuts.of(command).iter().map(move |keys| (command, keys)))
            .collect();
        // egui matches Ctrl+Z when Ctrl+Shift+Z is pressed, so shortcuts with more modifiers are tried first.
        all.sort_by_key(|(_, keys)| (!keys.modifiers.shift, !keys.modifiers.alt));
        for (command, keys) in all {
            // A text field, an open list and the running game keep the keys that mean something to them.
            let plain = !keys.modifiers.command
                && !keys.modifiers.ctrl
                && !keys.modifiers.alt
                && !(Key::F1..=Key::F12).contains(&keys.logical_key);
            let theirs = (plain && (focused || eframe::egui::Popup::is_any_open(&ctx)))
                || (typing
                    && (matches!(command, Command::Undo | Command::Redo)
                        || !command.has_keys_in(Panel::Scripts)))
                || !command.has_keys_in(self.cx.shell.focused);
            if !theirs
                && self.cx.shell.command(command).enabled
                && ctx.input_mut(|input| input.consume_shortcut(keys))
            {
                self.cx.shell.run(command);
                self.route_requests();
            }
        }
    }
}
