//! The inspector: a form for whatever is selected, made from the schema. It knows no component by name.
//!
//! Each form edits a copy, which goes back into the document as one edit if anything changed.

mod controls;
mod entity;
mod form;
mod names;
mod screen;
pub mod settings;

use std::collections::BTreeMap;

use eframe::egui::{self, Align2, RichText, ScrollArea, Ui};
use form::Form;
use lucide_icons::Icon;
use tickloft_project::document::{Document, File, from_value};
use tickloft_shared::game::{Effect, SceneSettings, Settings};
use tickloft_shared::schema::{DescribedRecord, Value};

use super::actions::Action;
use super::history::{Gesture, Selection};
use super::workspace::Workspace;
use super::{edits, theme, widgets};

/// Puts an edited copy back.
type Commit = Box<dyn FnOnce(&mut Document)>;

pub fn show(ui: &mut Ui, workspace: &mut Workspace) {
    let focus = workspace.history.focus.clone();
    if let several @ [_, _, ..] = focus.selection.entities() {
        let title = format!("{} entities", several.len());
        return widgets::empty_state(
            ui,
            Icon::Boxes,
            &title,
            "Drag or nudge them together, or select one to edit it.",
            |ui| {
                [Action::Duplicate, Action::Delete]
                    .into_iter()
                    .for_each(|action| action.button(ui, workspace));
            },
        );
    }
    let mut form = Form::new(workspace);
    // Each subject has its own folds, scroll position and half-typed text.
    let subject = (&focus.scene, format!("{:?}", focus.selection));
    let commit = ui.push_id(&subject, |ui| subject_form(ui, &mut form, workspace)).inner;
    let Form { changed, go_to, .. } = form;
    match (commit, changed) {
        (Some(commit), Some(label)) => {
            workspace.edit(&label, Gesture::current(ui.ctx()), |doc, _| commit(doc))
        }
        (None, _) => {
            let advice = "Select something in the scene, the hierarchy or the assets.";
            widgets::empty_state(ui, Icon::MousePointer2, "Nothing is selected", advice, |_| {});
        }
        _ => {}
    }
    if let Some(selection) = go_to {
        workspace.history.focus.selection = selection;
    }
}

/// `None` if what is selected is no longer there.
fn subject_form(ui: &mut Ui, form: &mut Form, workspace: &Workspace) -> Option<Commit> {
    let (doc, focus) = (workspace.history.doc(), &workspace.history.focus);
    let scene = focus.scene.clone();
    Some(match &focus.selection {
        Selection::Project => {
            let mut project = doc.project.clone();
            page(ui, (Icon::Settings, "Project", "project.ron"), project.is_broken(), |ui| {
                form.section(ui, "Game", |form, ui| {
                    form.fields(ui, &Settings::RECORD, &mut project.edit().settings, None)
                });
                form.section(ui, "Android app", |form, ui| typed(ui, form, &mut project.edit().app));
            });
            Box::new(|doc| doc.project = project)
        }
        Selection::Scene => {
            let file = doc.scenes.get(&scene)?;
            let mut settings = file.settings.clone();
            page(ui, (Icon::Clapperboard, &scene, "Scene"), file.is_broken(), |ui| {
                form.fields(ui, &SceneSettings::RECORD, &mut settings, None);
            });
            Box::new(move |doc| put(&mut doc.scenes, &scene, |scene| scene.settings = settings))
        }
        &Selection::TileMap(at) => {
            let file = doc.scenes.get(&scene)?;
            let (mut settings, size) =
                file.tile_maps.get(at).map(|map| (map.settings.clone(), map.grid.size()))?;
            let cells = format!("{} × {} cells", size.x, size.y);
            page(ui, (Icon::Grid3x3, "Tile map", &cells), file.is_broken(), |ui| {
                typed(ui, form, &mut settings)
            });
            Box::new(move |doc| put(&mut doc.scenes, &scene, |scene| scene.tile_maps[at].settings = settings))
        }
        Selection::Entities(ids) => {
            let file = doc.scenes.get(&scene)?;
            let mut entity = file.entity(*ids.first()?)?.clone();
            let title = edits::title(&entity).to_owned();
            let (glyph, kind) = if entity.prefab.is_some() {
                (Icon::Box, "Prefab instance")
            } else {
                (Icon::CircleDot, "Entity")
            };
            page(ui, (glyph, &title, kind), file.is_broken(), |ui| entity::entity(ui, form, &mut entity));
            Box::new(move |doc| {
                put(&mut doc.scenes, &scene, |scene| {
                    if let Some(old) = scene.entity_mut(entity.id) {
                        *old = entity;
                    }
                });
            })
        }
        Selection::Prefab(name) => {
            let (name, mut file) = (name.clone(), doc.prefabs.get(name)?.clone());
            page(ui, (Icon::Box, &name, "Prefab: edits reach every instance"), file.is_broken(), |ui| {
                entity::prefab(ui, form, file.edit())
            });
            Box::new(|doc| drop(doc.prefabs.insert(name, file)))
        }
        Selection::Effect(name) => {
            let (name, mut file) = (name.clone(), doc.effects.get(name)?.clone());
            page(ui, (Icon::Sparkles, &name, "Effect"), file.is_broken(), |ui| {
                form.fields(ui, &Effect::RECORD, &mut file.edit().fields, None)
            });
            Box::new(|doc| drop(doc.effects.insert(name, file)))
        }
        Selection::Screen(name) | Selection::Widget(name, _) => {
            let (name, mut file) = (name.clone(), doc.screens.get(name)?.clone());
            page(ui, (Icon::PanelsTopLeft, &name, "Screen: a HUD or a menu"), file.is_broken(), |ui| {
                screen::screen(ui, form, file.edit())
            });
            Box::new(|doc| drop(doc.screens.insert(name, file)))
        }
        Selection::Atlas(name) => {
            let (name, mut file) = (name.clone(), doc.atlases.get(name)?.clone());
            page(ui, (Icon::Images, &name, "Atlas"), file.is_broken(), |ui| typed(ui, form, file.edit()));
            Box::new(|doc| drop(doc.atlases.insert(name, file)))
        }
        Selection::TileSet(name) => {
            let (name, mut file) = (name.clone(), doc.tile_sets.get(name)?.clone());
            page(ui, (Icon::Grid3x3, &name, "Tile set"), file.is_broken(), |ui| typed(ui, form, file.edit()));
            Box::new(|doc| drop(doc.tile_sets.insert(name, file)))
        }
    })
}

fn put<T: Clone>(files: &mut BTreeMap<String, File<T>>, name: &str, change: impl FnOnce(&mut T)) {
    if let Some(file) = files.get_mut(name) {
        change(file.edit());
    }
}

/// Edits a Rust value through its description.
fn typed<T: DescribedRecord>(ui: &mut Ui, form: &mut Form, subject: &mut T) {
    let Value::Record(mut fields) = subject.to_value() else { return };
    form.fields(ui, &T::RECORD, &mut fields, None);
    if form.changed.is_some()
        && let Ok(edited) = from_value(&Value::Record(fields))
    {
        *subject = edited;
    }
}

/// A title that stays, over a form that scrolls.
fn page(ui: &mut Ui, (glyph, title, kind): (Icon, &str, &str), broken: bool, contents: impl FnOnce(&mut Ui)) {
    let (rect, _) = ui.allocate_exact_size(egui::vec2(ui.available_width(), 36.0), egui::Sense::hover());
    ui.painter().text(
        rect.left_center() + egui::vec2(14.0, 0.0),
        Align2::CENTER_CENTER,
        glyph.unicode(),
        theme::icons(20.0),
        theme::ACCENT,
    );
    let text = rect.with_min_x(rect.left() + 34.0).shrink2(egui::vec2(0.0, 2.0));
    widgets::paint_text(ui, text, Align2::LEFT_TOP, title, theme::bold(14.0), theme::STRONG);
    widgets::paint_text(ui, text, Align2::LEFT_BOTTOM, kind, theme::small(), theme::WEAK);
    if broken {
        let why = "This file has errors in its text. Mend it in a text editor, and reload.";
        ui.label(RichText::new(why).color(theme::WARNING));
    }
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing = egui::vec2(4.0, 3.0);
        ui.add_enabled_ui(!broken, contents);
        ui.add_space(theme::ROW);
    });
}
