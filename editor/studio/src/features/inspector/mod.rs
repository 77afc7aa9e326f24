//! The inspector: a form for whatever is selected, made from the schema.
//!
//! Each form edits a copy, which goes back into the document as one edit if anything changed.

mod choices;
mod component_groups;
mod controls;
mod effect;
mod entity;
mod font;
mod form;
mod fresh_values;
mod graph;
mod many;
mod material;
mod menu;
mod parts;
mod problems;
mod rig;
mod screen;
mod script;
mod seats;
mod settings;
mod sums;
mod timeline;

use std::collections::BTreeMap;

use eframe::egui::{self, Align2, RichText, ScrollArea, Ui};
use lucide_icons::Icon;
use tickloft_project::Asset;
use tickloft_project::document::{Document, File, from_value};
use tickloft_shared::game::{SceneSettings, ScreenSettings};
use tickloft_shared::schema::{DescribedRecord, Value};

use self::form::Form;
pub use self::settings::SettingsPage;
use crate::context::Context;
use crate::context::commands::Command;
use crate::context::requests::Request;
use crate::ui::{dropping, icons, theme, widgets};
use tickloft_project::edits::giving::Gift;
use tickloft_project::edits::selection::{Isolated, Selection};
use tickloft_project::edits::{entities, prefabs, screens, staging, tile_maps};

/// Writes an edited copy back into the document.
type Commit = Box<dyn FnOnce(&mut Document)>;

/// What the form is for. With nothing selected, that is the file that the viewport shows.
fn subject(cx: &Context) -> Selection {
    let focus = &cx.history.focus;
    let whole = focus.selection == Selection::Scene || focus.selection.entities() == [staging::root()];
    focus.isolated.as_ref().filter(|_| whole).map_or_else(|| focus.selection.clone(), Isolated::selection)
}

pub fn show(ui: &mut Ui, cx: &mut Context) {
    seats::show(ui, cx);
    let subject = subject(cx);
    // Each subject has its own folds, scroll position and half-typed text.
    let salt = match subject.entities() {
        [] => format!("{subject:?}"),
        ids => format!("{:?}", (ids.len(), ids.last())),
    };
    let found = ui.push_id((cx.history.focus.shown(), salt), |ui| match subject.entities() {
        [] => file(ui, cx, &subject),
        [_] => one(ui, cx),
        _ => several(ui, cx),
    });
    if found.inner.is_none() {
        let advice = "Select something in the scene, the hierarchy or the assets.";
        widgets::empty_state(ui, Icon::MousePointer2, "Nothing is selected", advice, |_| {});
    }
    take_dropped(ui, cx, &subject);
}

/// Gives the entities or the prefab an asset that is dropped on the form, where no field has taken it.
fn take_dropped(ui: &Ui, cx: &mut Context, subject: &Selection) {
    let has_components = matches!(subject, Selection::Entities(_) | Selection::Prefab(_));
    let Some(asset) =
        dropping::held(ui).filter(|_| has_components && ui.rect_contains_pointer(ui.max_rect()))
    else {
        return;
    };
    let gift = Gift::of(cx.history.project().catalog(), asset.kind).filter(|_| !dropping::is_promised(ui));
    let Some(gift) = gift.filter(|_| dropping::promise(ui, "Give it to what is selected")) else { return };
    let Selection::Prefab(name) = subject else { return cx.give_to_selected(gift, &asset) };
    cx.edit(&format!("Give the {} {}", asset.kind.noun(), asset.name), None, |doc, _| {
        let Some(mut stage) = doc.prefabs.get(name).map(|prefab| staging::unfold(prefab)) else { return };
        stage.entity_mut(staging::root()).into_iter().for_each(|root| gift.give(doc, root, &asset.name));
        if let Some(given) = staging::fold(&stage) {
            put(&mut doc.prefabs, name, |prefab| *prefab = given);
        }
    });
}

/// What a form asked for besides its edit.
struct FollowUp {
    command: Option<Command>,
    go_to: Option<Selection>,
    code: Option<Asset>,
}

impl FollowUp {
    fn of(form: &mut Form) -> Self {
        Self { command: form.command, go_to: form.go_to.take(), code: form.code.take() }
    }

    fn run(self, cx: &mut Context) {
        if let Some(command) = self.command {
            cx.shell.run(command);
        }
        if let Some(asset) = self.code {
            cx.shell.open(&asset);
        }
        if let Some(selection) = self.go_to {
            cx.shell.request(Request::Select(selection));
        }
    }
}

fn is_broken(cx: &Context) -> bool {
    let history = &cx.history;
    match history.focus.prefab() {
        Some(name) => history.doc().prefabs.get(name).is_some_and(File::is_broken),
        None => history.scene().is_some_and(File::is_broken),
    }
}

fn one(ui: &mut Ui, cx: &mut Context) -> Option<()> {
    let mut entity = cx.history.stage()?.entity(*cx.history.focus.selection.entities().first()?)?.clone();
    let title = entities::title(&entity).to_owned();
    let (glyph, kind) = match (&entity.prefab, cx.history.top()) {
        (Some(_), None) => (Icon::Box, "Prefab instance"),
        (Some(_), Some(_)) => (Icon::Box, "Nested prefab"),
        (None, None) => (Icon::CircleDot, "Entity"),
        (None, Some(_)) => (Icon::CircleDot, "Part of a prefab"),
    };
    let mut form = Form::about(cx, &cx.history.focus.selection);
    page(ui, (glyph, &title, kind), is_broken(cx), |ui| entity::entity(ui, &mut form, &mut entity));
    let (follow_up, Form { changed, apply, .. }) = (FollowUp::of(&mut form), form);
    if let Some((component, field)) = apply {
        cx.at_rest(|cx| {
            cx.edit_selected("Apply to prefab", None, |doc, it| {
                _ = prefabs::apply_field(doc, it, component, &field)
            })
        });
    } else if let Some(label) = changed {
        cx.edit_selected(&label, cx.gesture(), |_, old| old.clone_from(&entity));
    }
    follow_up.run(cx);
    Some(())
}

fn several(ui: &mut Ui, cx: &mut Context) -> Option<()> {
    let (scene, ids) = (cx.history.stage()?, cx.history.focus.selection.entities());
    let (mut form, mut change) = (Form::about(cx, &cx.history.focus.selection), None);
    let heading = (Icon::Boxes, &*format!("{} entities", ids.len()), "An edit changes them all");
    page(ui, heading, is_broken(cx), |ui| change = many::form(ui, &mut form, &scene, ids));
    let (follow_up, changed) = (FollowUp::of(&mut form), form.changed);
    if let Some((label, change)) = changed.zip(change) {
        cx.edit_selected(&label, cx.gesture(), |doc, entity| change(doc, entity));
    }
    follow_up.run(cx);
    Some(())
}

fn file(ui: &mut Ui, cx: &mut Context, subject: &Selection) -> Option<()> {
    match subject {
        Selection::Rig(name, part) => return rig::show(ui, cx, name, *part),
        Selection::Graph(name, part) => return graph::show(ui, cx, name, *part),
        _ => {}
    }
    let mut form = Form::about(cx, subject);
    let commit = subject_form(ui, &mut form, cx, subject)?;
    let (follow_up, Form { changed, apply, .. }) = (FollowUp::of(&mut form), form);
    if let (Some((component, field)), Selection::Prefab(name)) = (apply, subject) {
        cx.at_rest(|cx| {
            cx.edit("Apply to base", None, |doc, _| {
                _ = prefabs::apply_field_to_base(doc, name, component, &field)
            })
        });
    } else if let Some(label) = changed {
        cx.edit(&label, cx.gesture(), |doc, _| commit(doc));
    }
    follow_up.run(cx);
    Some(())
}

/// `None` if what is selected is no longer there.
fn subject_form(ui: &mut Ui, form: &mut Form, cx: &Context, subject: &Selection) -> Option<Commit> {
    let (doc, focus) = (cx.history.doc(), &cx.history.focus);
    let scene = focus.scene.clone();
    Some(match subject {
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
            Box::new(move |doc| {
                put(&mut doc.scenes, &scene, |scene| {
                    tile_maps::set_settings(&mut scene.tile_maps, at, settings)
                })
            })
        }
        Selection::Entities(_) | Selection::Rig(..) | Selection::Graph(..) => return None,
        Selection::Prefab(name) => {
            let (name, mut file) = (name.clone(), doc.prefabs.get(name)?.clone());
            let kind = file
                .base
                .as_ref()
                .map_or("Prefab: edits reach every instance".into(), |base| format!("Variant of {base}"));
            page(ui, (Icon::Box, &name, &kind), file.is_broken(), |ui| {
                entity::prefab(ui, form, &name, file.edit())
            });
            Box::new(|doc| drop(doc.prefabs.insert(name, file)))
        }
        Selection::Effect(name) => {
            let (name, mut file) = (name.clone(), doc.effects.get(name)?.clone());
            page(ui, (Icon::Sparkles, &name, "Particle effect"), file.is_broken(), |ui| {
                effect::effect(ui, form, &mut file.edit().fields)
            });
            Box::new(|doc| drop(doc.effects.insert(name, file)))
        }
        Selection::Timeline(name) | Selection::Track(name, ..) => {
            let (name, mut file) = (name.clone(), doc.timelines.get(name)?.clone());
            let kind =
                if matches!(subject, Selection::Track(..)) { "Track of a timeline" } else { "Timeline" };
            page(ui, (Icon::ChartNoAxesGantt, &name, kind), file.is_broken(), |ui| match *subject {
                Selection::Track(_, at, key) => _ = timeline::track(ui, form, file.edit(), at, key),
                _ => timeline::settings(ui, form, file.edit()),
            });
            Box::new(|doc| drop(doc.timelines.insert(name, file)))
        }
        Selection::Widget(name, path) => {
            let (name, mut file) = (name.clone(), doc.screens.get(name)?.clone());
            let broken = file.is_broken();
            let widget = screens::find_mut(file.edit(), path)?;
            let ((glyph, kind), title) = (icons::widget(widget), screens::title(widget));
            page(ui, (glyph, &title, &format!("{kind} on {name}")), broken, |ui| {
                screen::widget(ui, form, widget)
            });
            Box::new(|doc| drop(doc.screens.insert(name, file)))
        }
        Selection::Screen(name) => {
            let (name, mut file) = (name.clone(), doc.screens.get(name)?.clone());
            page(ui, (Icon::PanelsTopLeft, &name, "Screen: a HUD or a menu"), file.is_broken(), |ui| {
                form.fields(ui, &ScreenSettings::RECORD, &mut file.edit().settings, None)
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
    let (rect, heading) =
        ui.allocate_exact_size(egui::vec2(ui.available_width(), 36.0), egui::Sense::hover());
    heading.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Label, true, format!("{title}: {kind}")));
    ui.painter().text(
        rect.left_center() + egui::vec2(14.0, 0.0),
        Align2::CENTER_CENTER,
        glyph.unicode(),
        theme::icons(20.0),
        theme::accent(),
    );
    let text = rect.with_min_x(rect.left() + 34.0).shrink2(egui::vec2(0.0, 2.0));
    widgets::paint_text(ui, text, Align2::LEFT_TOP, title, theme::bold(14.0), theme::strong());
    widgets::paint_text(ui, text, Align2::LEFT_BOTTOM, kind, theme::small(), theme::weak());
    if broken {
        let why = "This file has errors in its text. Mend it in a text editor, and it reloads by itself.";
        ui.label(RichText::new(why).color(theme::warning()));
    }
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing = egui::vec2(4.0, 3.0);
        ui.add_enabled_ui(!broken, contents);
        ui.add_space(theme::ROW);
    });
}
