//! The form for the parts that an instance has from its prefab: each can be changed or left out.

use eframe::egui::{self, Ui};
use glam::Vec2;
use lucide_icons::Icon;
use tickloft_project::document::{Entity, PartChange};
use tickloft_project::edits::entities::{prefab_of, title};
use tickloft_shared::game::Transform;
use tickloft_shared::schema::{Described, DescribedRecord, Fields, Value};

use super::entity;
use super::form::{Form, Line, Mark};
use crate::ui::theme;

/// The section for an instance's parts. `children` are the prefab's.
pub fn section(ui: &mut Ui, form: &mut Form, changes: &mut Vec<PartChange>, children: &[Entity]) {
    if children.is_empty() && changes.is_empty() {
        return;
    }
    let mark = if changes.is_empty() { Mark::Plain } else { Mark::Override };
    let about = "What it has from its prefab. A change here is to this instance alone.";
    let reset = (!changes.is_empty()).then_some((Icon::RotateCcw, "Reset parts"));
    form.can_apply = false;
    if form.section_with(ui, Line { mark, ..Line::new("Parts", about) }, reset, |form, ui| {
        list(ui, form, changes, children)
    }) {
        changes.clear();
        form.note("Reset", "parts");
    }
    form.can_apply = true;
}

fn list(ui: &mut Ui, form: &mut Form, changes: &mut Vec<PartChange>, children: &[Entity]) {
    for child in children {
        let unchanged = PartChange::of(child.id);
        let at = changes.iter().position(|change| change.part == child.id);
        let mut change = at.map_or(&unchanged, |at| &changes[at]).clone();
        let is_open = form.at(super::problems::item("parts", at), |form| {
            ui.push_id(child.id, |ui| part(ui, form, &mut change, child)).inner
        });
        match at {
            Some(at) if change == unchanged => drop(changes.remove(at)),
            Some(at) => changes[at] = change,
            None if change != unchanged => changes.push(change),
            None => {}
        }
        if is_open {
            form.indented(ui, |form, ui| list(ui, form, changes, &child.children));
        }
    }
}

/// True if it is unfolded.
fn part(ui: &mut Ui, form: &mut Form, change: &mut PartChange, part: &Entity) -> bool {
    let name = title(part);
    let mark = if *change == PartChange::of(part.id) { Mark::Plain } else { Mark::Override };
    let line =
        Line { mark, starts_open: false, ..Line::new(name, "Untick it to leave it out of this instance.") };
    let (is_open, reset) = form.line(ui, line, !change.removed, |form, ui| {
        let mut present = !change.removed;
        if ui
            .add(egui::Checkbox::without_text(&mut present))
            .accessible_name(format!("Keep {name}"))
            .changed()
        {
            change.removed = !present;
            form.note(if present { "Restore" } else { "Leave out" }, name);
        }
        if !present {
            ui.colored_label(theme::overridden(), "Left out");
        }
    });
    if reset.is_some() {
        *change = PartChange::of(part.id);
        form.note("Reset", name);
    }
    if !is_open || change.removed {
        return false;
    }
    let base = part.as_base(prefab_of(form.cx.history.doc(), part).as_deref());
    form.indented(ui, |form, ui| {
        let mut own = transform(change.position, change.rotation, change.scale);
        let inherited = transform(Some(part.position), Some(part.rotation), base.scale);
        form.fields(ui, &Transform::RECORD, &mut own, Some(&inherited));
        let pair = |name| if let Some(&Value::Vec2(pair)) = own.get(name) { Some(pair) } else { None };
        (change.position, change.scale) = (pair("position"), pair("scale"));
        change.rotation = own.get("rotation").and_then(Value::as_number).map(|degrees| degrees as f32);
        entity::components(ui, form, &mut change.components, Some(&base));
        list(ui, form, &mut change.parts, &base.children);
    });
    true
}

fn transform(position: Option<Vec2>, rotation: Option<f32>, scale: Option<Vec2>) -> Fields {
    let all =
        [("position", position.to_value()), ("rotation", rotation.to_value()), ("scale", scale.to_value())];
    Fields(
        all.into_iter()
            .filter(|(_, value)| *value != Value::None)
            .map(|(name, it)| (name.into(), it))
            .collect(),
    )
}
