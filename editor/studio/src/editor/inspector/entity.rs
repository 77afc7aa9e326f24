//! The forms for entities and prefabs: transform, tags, components, rules and parts.

use eframe::egui::{self, Ui};
use glam::Vec2;
use lucide_icons::Icon;
use tickloft_project::document::{Component, Entity, Prefab};
use tickloft_shared::game::{COMPONENT_NEEDS, MAX_ENTITY_RULES, RIVAL_COMPONENTS, Rule, Transform};
use tickloft_shared::ids::RefKind;
use tickloft_shared::schema::{Described, DescribedRecord, Fields, Quantity, Record, Type, Value};

use super::controls::Entry;
use super::form::{Form, Line, Mark};
use super::names;
use crate::editor::edits::title;
use crate::editor::history::Selection;
use crate::editor::{theme, widgets};

pub fn entity(ui: &mut Ui, form: &mut Form, entity: &mut Entity) {
    let workspace = form.workspace;
    let prefab =
        entity.prefab.as_ref().and_then(|name| workspace.history.doc().prefabs.get(name)).map(|file| &**file);
    optional_name(
        ui,
        form,
        Line::new("Name", "What the hierarchy calls it."),
        &Type::Optional(&Type::Text),
        &mut entity.name,
    );
    let line =
        Line::new("Prefab", "It has its prefab's components and rules, and can override their fields.");
    let top = ui.cursor().right_top();
    optional_name(ui, form, line, &Type::Optional(&Type::Ref(RefKind::Prefab)), &mut entity.prefab);
    if let Some(name) = entity.prefab.as_ref().filter(|_| prefab.is_some()) {
        let end = egui::Rect::from_min_size(top - egui::vec2(theme::ROW, 0.0), egui::Vec2::splat(theme::ROW));
        if widgets::within(ui, end, |ui| widgets::icon_button(ui, Icon::Pencil, "Edit the prefab")).clicked()
        {
            form.go_to = Some(Selection::Prefab(name.clone()));
        }
    }
    tags(ui, form, &mut entity.tags, prefab.map_or(&[], |prefab| &prefab.tags));
    form.section(ui, "Transform", |form, ui| {
        let mut place = Fields(vec![
            ("position".into(), entity.position.to_value()),
            ("rotation".into(), entity.rotation.to_value()),
        ]);
        form.fields(ui, &part_of_transform(..2), &mut place, None);
        entity.position =
            if let Some(Value::Vec2(position)) = place.get("position") { *position } else { Vec2::ZERO };
        entity.rotation = place.get("rotation").and_then(Value::as_number).unwrap_or_default() as f32;
        scale(ui, form, &mut entity.scale, prefab);
    });
    components(ui, form, &mut entity.components, prefab);
    rules(ui, form, &mut entity.rules, prefab.map_or(0, |prefab| prefab.rules.len()));
    if !entity.children.is_empty() {
        parts(ui, form, &mut entity.children);
    }
}

pub fn prefab(ui: &mut Ui, form: &mut Form, prefab: &mut Prefab) {
    tags(ui, form, &mut prefab.tags, &[]);
    scale(ui, form, &mut prefab.scale, None);
    components(ui, form, &mut prefab.components, None);
    rules(ui, form, &mut prefab.rules, 0);
    parts(ui, form, &mut prefab.children);
}

/// Position and rotation are an entity's own. Scale, the third field, can come from its prefab.
fn part_of_transform(
    range: impl std::slice::SliceIndex<
        [tickloft_shared::schema::Field],
        Output = [tickloft_shared::schema::Field],
    >,
) -> Record {
    Record { fields: &Transform::RECORD.fields[range], ..Transform::RECORD }
}

fn scale(ui: &mut Ui, form: &mut Form, scale: &mut Option<Vec2>, prefab: Option<&Prefab>) {
    let fields = |scale: Option<Vec2>| {
        Fields(scale.map(|scale| ("scale".into(), scale.to_value())).into_iter().collect())
    };
    let (mut own, base) = (fields(*scale), prefab.map(|prefab| fields(prefab.scale)));
    form.fields(ui, &part_of_transform(2..), &mut own, base.as_ref());
    *scale = if let Some(Value::Vec2(scale)) = own.get("scale") { Some(*scale) } else { None };
}

fn optional_name(ui: &mut Ui, form: &mut Form, line: Line<'_>, ty: &Type, name: &mut Option<String>) {
    let mut value = name.to_value();
    form.value(ui, line, ty, &Quantity::ANY, &mut value);
    if value != name.to_value() {
        *name = value.as_text().map(str::to_owned);
        form.note("Change", line.label);
    }
}

fn tags(ui: &mut Ui, form: &mut Form, tags: &mut Vec<String>, inherited: &[String]) {
    let (label, about) = match inherited {
        [] => ("Tags", "Labels that rules, spawners and the camera find it by.".to_owned()),
        _ => ("More tags", format!("Besides its prefab's: {}.", inherited.join(", "))),
    };
    let mut value = tags.to_value();
    form.value(ui, Line::new(label, &about), &Type::Set(RefKind::Tag), &Quantity::ANY, &mut value);
    if value != tags.to_value() {
        *tags = value
            .as_list()
            .unwrap_or_default()
            .iter()
            .filter_map(Value::as_text)
            .map(str::to_owned)
            .collect();
        form.note("Change", "Tags");
    }
}

fn components(ui: &mut Ui, form: &mut Form, own: &mut Vec<Component>, prefab: Option<&Prefab>) {
    let catalog = form.workspace.history.project().catalog();
    let inherited = prefab.map_or(&[][..], |prefab| &prefab.components);
    let mut present: Vec<String> = Vec::new();
    for component in inherited.iter().chain(own.iter()) {
        present.extend((!present.contains(&component.name)).then(|| component.name.clone()));
    }
    for name in &present {
        let Some(record) = catalog.component(name).map(|component| component.record) else { continue };
        let base =
            inherited.iter().find(|component| component.name == *name).map(|component| &component.fields);
        let at = own.iter().position(|component| component.name == *name);
        let before = at.map(|at| own[at].fields.clone()).unwrap_or_default();
        let (glyph, verb) = if base.is_some() { (Icon::RotateCcw, "Reset") } else { (Icon::X, "Remove") };
        let mark = if prefab.is_some() && at.is_some() { Mark::Override } else { Mark::Plain };
        let (mut fields, button) = (before.clone(), format!("{verb} {name}"));
        let line = Line { mark, ..Line::new(name, record.doc) };
        let clicked = form.section_with(ui, line, at.map(|_| (glyph, button.as_str())), |form, ui| {
            form.fields(ui, record, &mut fields, base);
        });
        match at {
            Some(at) if clicked || (fields != before && fields.0.is_empty() && base.is_some()) => {
                own.remove(at);
                form.note(verb, name);
            }
            Some(at) => own[at].fields = fields,
            None if fields != before => own.push(Component { name: name.clone(), fields }),
            None => {}
        }
    }

    ui.add_space(3.0);
    let button = wide_button(ui, "Add component");
    let has = |name: &str| present.iter().any(|other| other == name);
    let has_mover = RIVAL_COMPONENTS.iter().any(|name| has(name));
    let entries = || {
        let all = catalog.components().iter().map(|component| component.record);
        let possible =
            all.filter(|record| !(has(record.name) || has_mover && RIVAL_COMPONENTS.contains(&record.name)));
        possible
            .map(|record| Entry { name: record.name.into(), about: record.doc, selected: false })
            .collect()
    };
    if let Some(chosen) = form.menu(&button, None, false, entries) {
        // What it needs comes with it.
        let needs = COMPONENT_NEEDS
            .iter()
            .filter(|(name, need)| *name == chosen && !has(need))
            .map(|(_, need)| *need);
        for record in needs.chain([chosen.as_str()]).filter_map(|name| Some(catalog.component(name)?.record))
        {
            own.push(Component { name: record.name.into(), fields: names::required(form.workspace, record) });
        }
        form.note("Add", &chosen);
    }
}

fn wide_button(ui: &mut Ui, text: &str) -> egui::Response {
    let button = egui::Button::new((egui::Atom::grow(), widgets::icon(Icon::Plus), text, egui::Atom::grow()));
    let button = button.fill(theme::PANEL).stroke(egui::Stroke::new(1.0, theme::HOVERED));
    ui.add_sized([ui.available_width(), 24.0], button).accessible_name(text)
}

fn rules(ui: &mut Ui, form: &mut Form, rules: &mut Vec<Value>, inherited: usize) {
    let add = (rules.len() + inherited < MAX_ENTITY_RULES).then_some((Icon::Plus, "Add rule"));
    let added = form.section_with(ui, Line::new("Rules", Rule::RECORD.doc), add, |form, ui| {
        if inherited > 0 {
            ui.weak(format!(
                "{} from its prefab. Its own follow.",
                widgets::count(inherited, "rule", "rules")
            ));
        } else if rules.is_empty() {
            ui.weak("None yet. A rule does things when something happens.");
        }
        form.items(ui, "Rules", &Rule::TYPE, &Quantity::ANY, rules);
    });
    if added {
        form.add_item(&Rule::TYPE, &Quantity::ANY, rules);
        form.note("Add", "Rule");
    }
}

fn parts(ui: &mut Ui, form: &mut Form, parts: &mut Vec<Entity>) {
    let line = Line::new("Parts", "Children that spawn with it, all or none.");
    let added = form.section_with(ui, line, Some((Icon::Plus, "Add part")), |form, ui| {
        if parts.is_empty() {
            ui.weak("None. A part is a child that spawns with it.");
        }
        let mut removed = None;
        for (at, part) in parts.iter_mut().enumerate() {
            let name = format!("Part {}", at + 1);
            let (about, id) = (title(part).to_owned(), part.id);
            let line = Line { starts_open: false, ..Line::new(&name, &about) };
            let shown = ui.indent(id, |ui| {
                form.section_with(ui, line, Some((Icon::X, "Remove part")), |form, ui| entity(ui, form, part))
            });
            removed = removed.or(shown.inner.then_some(at));
        }
        if let Some(at) = removed {
            parts.remove(at);
            form.note("Remove", "Part");
        }
    });
    if added {
        parts.push(Entity::default());
        form.note("Add", "Part");
    }
}
