//! The `Script` component's form. Beside the script's name it holds the settings that the script declares.

use eframe::egui::Ui;
use lucide_icons::Icon;
use tickloft_project::document::{Document, Entity};
use tickloft_project::edits::entities::prefab_of;
use tickloft_project::problems::Step;
use tickloft_project::script::Setting;
use tickloft_shared::game::Script;
use tickloft_shared::schema::{DescribedRecord, ENABLED, Fields, Quantity, Record, Type, Value};

use super::form::{Form, Line, LineAction, Mark, caption};
use crate::ui::{theme, widgets};
use crate::wording;

pub const COMPONENT: &str = Script::RECORD.name;
const NAME: &str = "name";

fn script_of(fields: &Fields) -> Option<&str> {
    fields.get(NAME)?.as_text()
}

/// An entity's script and settings, with its prefab's where it has not its own.
pub fn in_effect(doc: &Document, entity: &Entity) -> Option<(String, Fields)> {
    let merged = entity.merged_components(prefab_of(doc, entity).as_deref());
    let fields = merged.into_iter().find(|component| component.name == COMPONENT)?.fields;
    Some((script_of(&fields)?.to_owned(), fields))
}

/// `own` holds what is given here, and `base` what the prefab gives.
pub fn form(ui: &mut Ui, form: &mut Form, own: &mut Fields, base: Option<&Fields>) {
    let name = |own: &Fields| script_of(own).or(base.and_then(script_of)).unwrap_or_default().to_owned();
    let before = name(own);
    form.fields(ui, &Script::RECORD, own, base);
    let (script, compiled) = (name(own), form.cx.history.project().scripts());
    if script != before {
        // A different script has different settings, so drop the old one's.
        own.0.retain(|(field, _)| field == NAME);
    }
    let (settings, base) = (compiled.settings(&script), base.filter(|base| script_of(base) == Some(&script)));
    for setting in settings {
        let inherited = base.and_then(|base| base.get(&setting.name)).unwrap_or(&setting.default);
        let mark = match own.get(&setting.name) {
            Some(_) if base.is_some() => Mark::Override,
            Some(_) => Mark::Set,
            None => Mark::Plain,
        };
        let before = own.get(&setting.name).unwrap_or(inherited).clone();
        let mut value = before.clone();
        match line(ui, form, setting, mark, &mut value) {
            Some(LineAction::Apply) => form.apply = Some((COMPONENT, setting.name.clone())),
            Some(_) => drop(own.remove(&setting.name)),
            None if value == before => {}
            None if value == *inherited => drop(own.remove(&setting.name)),
            None => own.set(&setting.name, value),
        }
    }
    // A setting of that name comes first.
    if settings.iter().all(|setting| setting.name != ENABLED.name) {
        form.fields(ui, &Record { fields: &[ENABLED], ..Script::RECORD }, own, base);
    }
    own.0.retain(|(field, _)| {
        let known =
            field == NAME || field == ENABLED.name || settings.iter().any(|setting| setting.name == *field);
        known || !stray(ui, form, field)
    });
    if settings.is_empty() && !script.is_empty() {
        ui.weak("A line such as `setting speed = 100` in the script shows up here.");
    }
}

/// The line for a setting that the script no longer has. True if the user removed it.
fn stray(ui: &mut Ui, form: &mut Form, name: &str) -> bool {
    let (label, mut removed) = (caption(name), false);
    form.line(ui, Line::new(&label, "The script has no such setting."), false, |_, ui| {
        removed = widgets::icon_button(ui, Icon::Trash2, &format!("Remove {label}")).clicked();
        ui.colored_label(theme::error(), "Not in the script");
    });
    if removed {
        form.note("Remove", &label);
    }
    removed
}

/// One setting's line. An array has a line for each item, and keeps its length.
pub fn line(
    ui: &mut Ui,
    form: &mut Form,
    setting: &Setting,
    mark: Mark,
    value: &mut Value,
) -> Option<LineAction> {
    let (label, before, untouched) = (caption(&setting.name), value.clone(), form.touched.is_none());
    let line = Line { mark, ..Line::new(&label, &setting.doc) };
    let outer = std::mem::replace(&mut form.path, vec![COMPONENT, "setting"]);
    let request = match (&setting.ty, &mut *value) {
        (Type::List(item), Value::List(items)) if !form.is_mixed(None) => {
            let count = wording::count(items.len(), "item", "items");
            let line = Line { starts_open: items.len() <= 4, ..line };
            let (open, request) =
                ui.push_id(&label, |ui| form.line(ui, line, true, |_, ui| drop(ui.weak(count)))).inner;
            for (at, value) in items.iter_mut().enumerate().filter(|_| open) {
                form.value(ui, Line::new(&format!("{label} {}", at + 1), ""), item, &Quantity::ANY, value);
            }
            request
        }
        (ty, value) => {
            form.at([Step::Key(setting.name.clone())], |form| form.value(ui, line, ty, &Quantity::ANY, value))
        }
    };
    if request == Some(LineAction::Reset) || *value != before || (untouched && form.touched.is_some()) {
        form.touch(None);
        form.note(if request.is_some() { "Reset" } else { "Change" }, &label);
    }
    form.path = outer;
    request
}
