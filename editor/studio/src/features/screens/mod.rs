//! Edits a HUD or a menu: its layout in the viewport, and its tree of widgets in the hierarchy.

mod dropped;
mod language;
mod layout;
mod menus;
mod tree;

use std::collections::BTreeMap;

use eframe::egui::{Response, Ui};
use tickloft_project::edits::pose::Aabb;

use self::layout::Placing;
use crate::context::Context;
use crate::ui::viewport::ViewportEditor;

#[derive(Default)]
pub struct ScreenEditor {
    /// What the tree is searched for.
    query: String,
    /// Trial numbers that the preview shows for the game's values, in place of their starting ones.
    values: BTreeMap<String, f64>,
    language: Option<String>,
    /// The selected widget as it was when a drag began.
    held: Option<(Placing, Aabb)>,
}

impl ScreenEditor {
    /// Fills the hierarchy while a screen is open.
    pub fn show_tree(&mut self, ui: &mut Ui, cx: &mut Context) {
        tree::show(ui, cx, &mut self.query);
    }
}

impl ViewportEditor for ScreenEditor {
    fn picture(&mut self, ui: &Ui, cx: &mut Context, response: &Response) {
        layout::show(ui, self, cx, response);
    }

    fn toolbar(&mut self, ui: &mut Ui, cx: &mut Context) {
        layout::toolbar(ui, self, cx);
    }
}
