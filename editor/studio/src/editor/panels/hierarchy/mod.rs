//! The hierarchy: what is in the scene, the prefab or the screen that the viewport shows.

mod entities;
mod lines;
mod row;
mod widgets;

use std::collections::HashSet;

use eframe::egui::Ui;
use lucide_icons::Icon;
use tickloft_project::document::EntityId;

use crate::editor::actions::Action;
use crate::editor::history::Selection;
use crate::editor::marks::Thing;
use crate::editor::staging::Alone;
use crate::editor::workspace::Workspace;
use crate::editor::{theme, widgets as controls};

#[derive(Default)]
pub struct Hierarchy {
    query: String,
    /// Lists by drawing layer rather than by parent.
    by_layer: bool,
    folded: HashSet<Thing>,
    lines: Vec<lines::Line>,
    /// The revision and the scene that `lines` was made for.
    made_for: Option<(u64, String)>,
    /// The selection, and the same as a set.
    selected: (Vec<EntityId>, HashSet<EntityId>),
    /// The entity that was last selected, so that one selected elsewhere is scrolled to.
    followed: Option<EntityId>,
    /// The entity whose name is being typed, and the text so far.
    renaming: Option<(EntityId, String)>,
}

impl Hierarchy {
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        match &workspace.history.focus.alone {
            Some(Alone::Screen(_)) => return widgets::show(ui, workspace, &mut self.query),
            Some(Alone::Effect(_)) => return effects(ui, workspace),
            _ => {}
        }
        controls::from_right(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            Action::NewEntity.tool(ui, workspace);
            let layers = controls::tool(ui, Icon::Layers, "List by layer", self.by_layer);
            let turned = layers.on_hover_text("List by drawing layer, to hide or lock a whole one").clicked();
            self.by_layer ^= turned;
            ui.add_space(2.0);
            if controls::search(ui, &mut self.query, "Search entities").changed() || turned {
                self.made_for = None;
            }
        });
        if let Some(scene) = workspace.stage() {
            self.entities(ui, workspace, &scene);
        }
    }
}

/// An effect has no parts, so the others are listed, to compare them.
fn effects(ui: &mut Ui, workspace: &mut Workspace) {
    controls::from_right(ui, |ui| {
        Action::NewEffect.tool(ui, workspace);
        controls::within(ui, ui.available_rect_before_wrap(), |ui| ui.weak("The project's effects"));
    });
    ui.spacing_mut().item_spacing.y = 0.0;
    let history = &mut workspace.history;
    let names: Vec<_> = history.doc().effects.keys().cloned().collect();
    eframe::egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        for name in names {
            let open = history.focus.alone.as_ref().is_some_and(|alone| alone.name() == name);
            if controls::Row::new(&name, open).with_icon(ui, Icon::Sparkles, theme::WEAK).clicked() {
                history.focus.selection = Selection::Effect(name);
            }
        }
    });
}
