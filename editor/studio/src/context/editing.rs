//! The ways for a feature to change the document. Each makes a step of undo, and tells the user of a refusal.

use std::collections::HashSet;
use std::sync::Arc;

use eframe::egui;
use tickloft_project::Asset;
use tickloft_project::document::{Document, Entity, Scene, ScreenFile, Widget};
use tickloft_project::edits::giving::Gift;
use tickloft_project::edits::screens::{self, WidgetKind};
use tickloft_project::edits::selection::{Focus, Selection};
use tickloft_project::edits::staging;
use tickloft_shared::game::MAX_WIDGET_DEPTH;

use super::Context;
use super::history::Gesture;
use super::log::Level;

/// The drag or the typing that is under way. Edits that share it are one step of undo.
pub fn current_gesture(egui: &egui::Context) -> Option<Gesture> {
    let typing = || egui.memory(|memory| memory.focused()).filter(|_| egui.text_edit_focused());
    egui.dragged_id().or_else(typing).map(|id| Gesture(id.value()))
}

impl Context {
    /// See [`current_gesture`].
    pub fn gesture(&self) -> Option<Gesture> {
        current_gesture(&self.egui)
    }

    /// The one way to change the document. `label` names the step in the Edit menu.
    pub fn edit(
        &mut self,
        label: &str,
        gesture: Option<Gesture>,
        change: impl FnOnce(&mut Document, &mut Focus),
    ) {
        if self.history.edit(label, gesture, change).is_err() {
            let why = "This file has errors in its text, so it cannot be edited here. Mend it in a text editor, \
                       and it reloads by itself.";
            self.log.announce(Level::Warning, why);
        }
        self.egui.request_repaint();
    }

    /// Acts on the project's own document, with any timeline's pose lifted meanwhile. This is for what moves values
    /// between entities or files, which would take the pose along.
    pub fn at_rest<T>(&mut self, act: impl FnOnce(&mut Self) -> T) -> T {
        let moment = self.history.moment().cloned();
        self.history.go_to(None);
        let done = act(self);
        self.history.go_to(moment);
        done
    }

    /// Moves to a document that was made from the project's own. None of its values is taken for a key.
    pub fn replace_doc(&mut self, label: &str, new: Document) {
        self.at_rest(|cx| cx.edit(label, None, |doc, _| *doc = new));
    }

    /// Edits the open scene.
    pub fn edit_scene(
        &mut self,
        label: &str,
        gesture: Option<Gesture>,
        change: impl FnOnce(&mut Scene, &mut Selection),
    ) {
        self.edit(label, gesture, |doc, focus| {
            if let Some(scene) = doc.scenes.get_mut(&focus.scene) {
                change(scene.edit(), &mut focus.selection);
            }
        });
    }

    /// Edits [`History::stage`], and with it perhaps other files.
    pub fn edit_stage(
        &mut self,
        label: &str,
        gesture: Option<Gesture>,
        change: impl FnOnce(&mut Document, &mut Scene, &mut Selection),
    ) {
        let Some(mut stage) = self.history.stage() else { return };
        self.edit(label, gesture, |doc, focus| {
            change(doc, stage.edit(), &mut focus.selection);
            match focus.prefab().and_then(|name| doc.prefabs.get_mut(name)) {
                Some(file) => {
                    if let Some(prefab) = staging::fold(&stage).filter(|prefab| *prefab != **file) {
                        *file.edit() = prefab;
                    }
                }
                None => drop(doc.scenes.insert(focus.scene.clone(), stage)),
            }
        });
    }

    /// Changes each selected entity.
    pub fn edit_selected(
        &mut self,
        label: &str,
        gesture: Option<Gesture>,
        mut change: impl FnMut(&mut Document, &mut Entity),
    ) {
        self.edit_stage(label, gesture, |doc, scene, selection| {
            let ids: HashSet<_> = selection.entities().iter().collect();
            for entity in scene.entities.iter_mut().filter(|entity| ids.contains(&entity.id)) {
                change(doc, Arc::make_mut(entity));
            }
        });
    }

    /// Gives an asset to each selected entity.
    pub fn give_to_selected(&mut self, gift: Gift, asset: &Asset) {
        let label = format!("Give the {} {}", asset.kind.noun(), asset.name);
        self.edit_selected(&label, None, |doc, entity| gift.give(doc, entity, &asset.name));
    }

    pub fn select_widget(&mut self, path: Vec<usize>) {
        if let Some((name, _)) = self.history.open_screen() {
            self.history.focus.selection = screens::selection(name.to_owned(), path);
            self.egui.request_repaint();
        }
    }

    /// Edits the open screen. `change` is given the selected widget's path, and returns the one to select, or `None` to
    /// drop the edit.
    pub fn edit_screen(
        &mut self,
        label: &str,
        gesture: Option<Gesture>,
        change: impl FnOnce(&mut ScreenFile, Vec<usize>) -> Option<Vec<usize>>,
    ) {
        let Some((name, screen)) = self.history.open_screen() else { return };
        let (name, mut screen) = (name.to_owned(), screen.clone());
        let Some(path) = change(&mut screen, self.history.widget_path().to_vec()) else { return };
        if screen.widgets.iter().any(|widget| screens::height(widget) > MAX_WIDGET_DEPTH) {
            let why = format!("A widget can have at most {MAX_WIDGET_DEPTH} parents above it.");
            return self.log.announce(Level::Warning, why);
        }
        self.edit(label, gesture, |doc, focus| {
            if let Some(file) = doc.screens.get_mut(&name) {
                *file.edit() = screen;
            }
            focus.selection = screens::selection(name, path);
        });
    }

    /// Inserts a widget after the selected one, or with `inside` into it if that is a container.
    pub fn add_widget(&mut self, label: &str, widget: Widget, inside: bool) {
        let inside = self
            .history
            .selected_widget()
            .is_none_or(|selected| inside && WidgetKind::of(selected).is_container());
        self.edit_screen(label, None, |screen, path| screens::insert(screen, path, widget, inside));
    }
}
