//! The asset that the keys are for, and moving through the list with them.

use eframe::egui::{Key, Modifiers, Ui};
use tickloft_project::Asset;

use super::{Assets, dialogs};
use crate::context::Context;
use crate::context::panels::Panel;
use crate::context::requests::{AssetDialog, Request};

impl Assets {
    /// Marks an asset that was opened, and brings its line into sight if its group is unfolded.
    pub fn choose(&mut self, asset: &Asset) {
        self.scrolls_to_chosen |= self.chosen.as_ref() != Some(asset);
        self.chosen = Some(asset.clone());
    }

    pub fn follow_rename(&mut self, old: &Asset, new: &Asset) {
        if self.chosen.as_ref() == Some(old) {
            self.choose(new);
        }
    }

    pub(super) fn ask_about_chosen(&self, cx: &mut Context, dialog: fn(Asset) -> AssetDialog) {
        if let Some(asset) = self.chosen.clone() {
            dialogs::ask(cx, dialog(asset));
        }
    }

    /// Opens the chosen asset on Enter. Returns how many lines the arrow keys ask to move.
    pub(super) fn take_keys(&self, ui: &Ui, cx: &mut Context) -> Option<isize> {
        let has_keys = cx.has_keys(Panel::Assets);
        let pressed = |key| has_keys && ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        // An Enter that has just ended typing in a field was that field's.
        if let Some(asset) = self.chosen.clone().filter(|_| self.had_keys && pressed(Key::Enter)) {
            cx.shell.request(Request::Edit(asset));
        }
        [(Key::ArrowUp, -1), (Key::ArrowDown, 1)].into_iter().find_map(|(key, by)| pressed(key).then_some(by))
    }

    /// `listed` are the assets of the unfolded groups.
    pub(super) fn step(&self, cx: &mut Context, listed: &[Asset], by: isize) {
        let at = listed.iter().position(|asset| Some(asset) == self.chosen.as_ref());
        if let Some(next) = at.and_then(|at| listed.get(at.checked_add_signed(by)?)) {
            cx.shell.request(Request::Show(next.clone()));
        }
    }
}
