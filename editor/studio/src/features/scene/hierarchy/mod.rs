//! The hierarchy: what is in the scene or the prefab that the viewport shows.

mod entities;
mod lines;

use std::collections::HashSet;

use eframe::egui::Ui;
use glam::Vec2;
use lucide_icons::Icon;
use tickloft_project::document::EntityId;
use tickloft_project::edits::selection::{Isolated, Selection};

use crate::context::Context;
use crate::context::commands::Command;
use crate::context::viewport::marks::SceneItem;
use crate::ui::{theme, widgets};

#[derive(Default)]
pub struct Hierarchy {
    query: String,
    /// Lists by drawing layer rather than by parent.
    by_layer: bool,
    folded: HashSet<SceneItem>,
    lines: Vec<lines::Line>,
    /// The revision and the scene that `lines` was made for.
    made_for: Option<(u64, String)>,
    /// The selection, and the same as a set.
    selected: (Vec<EntityId>, HashSet<EntityId>),
    /// The entity that was last selected, so that one selected elsewhere is scrolled to.
    followed: Option<EntityId>,
    /// The entity whose name is being typed, and the text so far.
    renaming: Option<(EntityId, String)>,
    /// Renaming starts when the panel is next drawn.
    wants_rename: bool,
    /// Where in the world a dropped asset lands if it has no parent.
    drop_point: Vec2,
}

impl Hierarchy {
    pub fn start_renaming(&mut self) {
        self.wants_rename = true;
    }

    /// `center` is the middle of the viewport, in the world.
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context, center: Vec2) {
        self.drop_point = center.round();
        if let Some(Isolated::Effect(_)) = cx.history.focus.isolated {
            return effects(ui, cx);
        }
        widgets::from_right(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            Command::NewEntity.tool(ui, cx);
            let layers = widgets::tool(ui, Icon::Layers, "List by layer", self.by_layer);
            let turned = layers.on_hover_text("List by drawing layer, to hide or lock a whole one").clicked();
            self.by_layer ^= turned;
            ui.add_space(2.0);
            if widgets::search(ui, &mut self.query, "Search entities").changed() || turned {
                self.made_for = None;
            }
        });
        if let Some(scene) = cx.history.stage() {
            self.entities(ui, cx, &scene);
        }
    }
}

/// Lists the project's effects in place of a hierarchy, which an effect does not have.
fn effects(ui: &mut Ui, cx: &mut Context) {
    widgets::from_right(ui, |ui| {
        Command::NewEffect.tool(ui, cx);
        widgets::within(ui, ui.available_rect_before_wrap(), |ui| ui.weak("The project's effects"));
    });
    ui.spacing_mut().item_spacing.y = 0.0;
    let history = &mut cx.history;
    let names = crate::wording::sorted(history.doc().effects.keys().cloned());
    eframe::egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        for name in names {
            let open = history.focus.isolated.as_ref().is_some_and(|isolated| isolated.name() == name);
            if widgets::Row::new(&name, open).with_icon(ui, Icon::Sparkles, theme::weak()).clicked() {
                history.focus.selection = Selection::Effect(name);
            }
        }
    });
}
