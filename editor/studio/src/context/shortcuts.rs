//! The keys of each command, as the user has bound them.
//!
//! They are kept with egui's own state, as the theme and the scale are, since any button may show its keys.

use std::sync::Arc;

use eframe::egui::{self, Id, Key, KeyboardShortcut, Modifiers};

use super::commands::{Command, Owner};
use super::panels::Panel;

#[derive(Clone, Default, PartialEq)]
pub struct Shortcuts {
    /// The commands whose keys are not the usual ones.
    changed: Vec<(Command, Vec<KeyboardShortcut>)>,
}

const MODIFIERS: [(&str, Modifiers); 3] =
    [("Ctrl+", Modifiers::COMMAND), ("Alt+", Modifiers::ALT), ("Shift+", Modifiers::SHIFT)];

fn id() -> Id {
    Id::unique("shortcuts")
}

impl Shortcuts {
    pub fn current(ctx: &egui::Context) -> Arc<Self> {
        ctx.data(|data| data.get_temp(id())).unwrap_or_default()
    }

    pub fn install(self, ctx: &egui::Context) {
        ctx.data_mut(|data| _ = data.insert_temp(id(), Arc::new(self)));
    }

    pub fn of(&self, command: Command) -> &[KeyboardShortcut] {
        let changed = self.changed.iter().find(|(own, _)| *own == command);
        changed.map_or(command.default_shortcuts(), |(_, keys)| keys.as_slice())
    }

    pub fn bind(&mut self, command: Command, keys: Vec<KeyboardShortcut>) {
        self.changed.retain(|(own, _)| *own != command);
        if keys != command.default_shortcuts() && command.can_be_rebound() {
            self.changed.push((command, keys));
        }
    }

    pub fn changed(&self) -> &[(Command, Vec<KeyboardShortcut>)] {
        &self.changed
    }

    /// The other commands that `keys` could run where they would run `command`.
    pub fn rivals(&self, command: Command, keys: KeyboardShortcut) -> impl Iterator<Item = Command> {
        let is_rival = move |&other: &Command| {
            other != command
                && self.of(other).iter().any(|own| plain(own) == plain(&keys))
                && command.meets(other)
        };
        Command::ALL.iter().copied().filter(is_rival)
    }
}

/// As the preferences' file has it, such as "Ctrl+Shift+Z". On macOS, Ctrl stands for Cmd.
pub fn to_text(keys: &KeyboardShortcut) -> String {
    let held = MODIFIERS.iter().filter(|(_, modifier)| plain(keys).modifiers.contains(*modifier));
    held.map(|(name, _)| *name).chain([keys.logical_key.name()]).collect()
}

pub fn from_text(mut text: &str) -> Option<KeyboardShortcut> {
    let mut modifiers = Modifiers::NONE;
    while let Some((rest, modifier)) =
        MODIFIERS.iter().find_map(|(name, it)| Some((text.strip_prefix(name)?, *it)))
    {
        (text, modifiers) = (rest, modifiers | modifier);
    }
    Some(KeyboardShortcut::new(modifiers, Key::from_name(text)?))
}

/// The shortcut that a key press stands for, without the difference between Ctrl and Cmd.
pub fn pressed(held: Modifiers, key: Key) -> KeyboardShortcut {
    let modifiers =
        Modifiers { command: held.command || held.ctrl, alt: held.alt, shift: held.shift, ..Modifiers::NONE };
    KeyboardShortcut::new(modifiers, key)
}

fn plain(keys: &KeyboardShortcut) -> KeyboardShortcut {
    pressed(keys.modifiers, keys.logical_key)
}

impl Command {
    /// Cut, Copy and Paste reach the editor as the desktop's own events, and not as keys.
    pub fn can_be_rebound(self) -> bool {
        !matches!(self, Self::Cut | Self::Copy | Self::Paste)
    }

    /// Whether its keys were pressed, for a text field that handles them itself. Ask for Redo before Undo, since
    /// egui takes no notice of an extra Shift.
    pub fn take_keys(self, ctx: &egui::Context) -> bool {
        Shortcuts::current(ctx)
            .of(self)
            .iter()
            .any(|keys| ctx.input_mut(|input| input.consume_shortcut(keys)))
    }

    /// Whether the keys of both can be live at once.
    fn meets(self, other: Self) -> bool {
        // The one kind needs a tile map to be selected, and the other needs that none is.
        let excludes = |tiles: Self, entities: Self| {
            matches!(tiles.owner(), Owner::Tile(_))
                && tiles != Self::NewTileMap
                && matches!(
                    entities,
                    Self::MoveTool
                        | Self::RotateTool
                        | Self::ScaleTool
                        | Self::ShapeTool
                        | Self::TerrainPen
                        | Self::FrameSelection
                )
        };
        !excludes(self, other)
            && !excludes(other, self)
            && Panel::ALL.iter().any(|&panel| self.has_keys_in(panel) && other.has_keys_in(panel))
    }
}
