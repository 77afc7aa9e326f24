//! One form for several entities. It shows what they share, and an edit changes only the part that was touched.

use std::collections::HashSet;
use std::sync::Arc;

use eframe::egui::Ui;
use lucide_icons::Icon;
use tickloft_project::document::{Component, Document, Entity, EntityId, Scene};
use tickloft_project::edits::entities::{inherited, prefab_of, set_field};
use tickloft_project::edits::pose;
use tickloft_project::script::Setting;
use tickloft_project::values::{self, record_of};
use tickloft_shared::game::{Script, Transform};
use tickloft_shared::ids::RefKind;
use tickloft_shared::schema::{Described, DescribedRecord, Field, Quantity, Record, Type, Value};

use super::entity::{self, Addition};
use super::form::{Form, Line, LineAction, Mark, Path};
use super::{component_groups, material, script};
use crate::context::Context;
use crate::wording;

/// What is to be done to each selected entity.
pub type Change = Box<dyn Fn(&Document, &mut Entity)>;

const TAGS: Field = Field {
    name: "tags",
    doc: "Labels that rules, spawners and the camera find them by, besides their prefabs'.",
    ty: Type::Set(RefKind::Tag),
    quantity: Quantity::ANY,
    default: Some(|| Value::List(Vec::new())),
};
/// An entity's own fields as a record, so that they can be drawn like a component.
const HEAD: Record = Record { name: "Entity", doc: "", fields: &[TAGS] };

/// How the selected entities compare. It takes a walk over all of them, so it is kept between frames.
#[derive(Default)]
struct Comparison {
    revision: u64,
    ids: Vec<EntityId>,
    /// The components that all have.
    shared: Vec<&'static Record>,
    /// The components that at least one has. `removable` has those that can be removed from at least one.
    any: Vec<String>,
    removable: HashSet<String>,
    mixed: HashSet<Path>,
    /// The fields that at least one gives, and whether as an override.
    given: Vec<(Path, Mark)>,
    /// For a script that all run: the settings that differ, and those that at least one gives.
    mixed_settings: HashSet<String>,
    given_settings: HashSet<String>,
    /// The same for the parameters of a material that all have.
    mixed_parameters: HashSet<String>,
    given_parameters: HashSet<String>,
}

fn read(doc: &Document, entity: &Entity, record: &Record, field: &Field) -> Value {
    match (record.name, field.name) {
        ("Entity", _) => entity.tags.to_value(),
        ("Transform", "position") => entity.position.to_value(),
        ("Transform", "rotation") => entity.rotation.to_value(),
        ("Transform", _) => pose::local(doc, entity).scale.to_value(),
        (component, name) => {
            let own = entity.components.iter().find(|own| own.name == component);
            let own = own.and_then(|own| own.fields.get(name).cloned());
            own.or_else(|| inherited(doc, entity, component, name)).unwrap_or_else(|| values::initial(field))
        }
    }
}

/// Sets a field of an entity. With no value, it goes back to its prefab's or the default.
fn write(doc: &Document, entity: &mut Entity, record: &Record, field: &Field, value: Option<Value>) {
    let pair = if let Some(Value::Vec2(pair)) = value { Some(pair) } else { None };
    match (record.name, field.name) {
        ("Entity", _) => entity.tags = value.as_ref().map(entity::texts).unwrap_or_default(),
        ("Transform", "position") => entity.position = pair.unwrap_or_default(),
        ("Transform", "rotation") => {
            entity.rotation = value.and_then(|it| it.as_number()).unwrap_or(0.0) as f32
        }
        ("Transform", _) => {
            entity.scale = None;
            entity.scale = pair.filter(|&pair| pair != pose::local(doc, entity).scale);
        }
        (script::COMPONENT, _) | (material::COMPONENT, "name") => {
            // A different script has different settings, and a material parameters, so changing it clears them.
            let changes = value.as_ref() != Some(&read(doc, entity, record, field));
            let own = entity.components.iter_mut().filter(|own| changes && own.name == record.name);
            own.for_each(|own| own.fields.0.clear());
            set_field(doc, entity, record, field.name, value);
        }
        _ => set_field(doc, entity, record, field.name, value),
    }
}

fn within(value: &Value, field: &Field) -> Value {
    value
        .as_fields()
        .and_then(|fields| fields.get(field.name).cloned())
        .unwrap_or_else(|| values::initial(field))
}

/// Adds the innermost places at which two values differ.
fn compare(ty: &Type, a: &Value, b: &Value, path: &mut Path, mixed: &mut HashSet<Path>) {
    let record = record_of(a, ty).filter(|record| record_of(b, ty).is_some_and(|it| it.name == record.name));
    match (a, b, record) {
        _ if a == b => {}
        (Value::Vec2(a), Value::Vec2(b), _) => {
            let axes = [("x", a.x != b.x), ("y", a.y != b.y)].into_iter().filter(|(_, differ)| *differ);
            mixed.extend(axes.map(|(axis, _)| [&path[..], &[axis]].concat()));
        }
        (_, _, Some(record)) => {
            for field in record.fields {
                path.push(field.name);
                compare(&field.ty, &within(a, field), &within(b, field), path, mixed);
                path.pop();
            }
        }
        _ => drop(mixed.insert(path.clone())),
    }
}

/// Applies the change from `before` to `after` to `target`, at `path` alone.
fn graft(ty: &Type, target: &mut Value, before: &Value, after: &Value, path: &[&str]) {
    let field = path.first().and_then(|name| record_of(after, ty)?.field(name));
    match (&mut *target, after, path, field) {
        (Value::Vec2(target), Value::Vec2(after), ["x"], _) => target.x = after.x,
        (Value::Vec2(target), Value::Vec2(after), ["y"], _) => target.y = after.y,
        (Value::Record(fields) | Value::Variant(_, fields), _, [_, rest @ ..], Some(field)) => {
            let mut inner = fields.get(field.name).cloned().unwrap_or_else(|| values::initial(field));
            graft(&field.ty, &mut inner, &within(before, field), &within(after, field), rest);
            fields.set(field.name, inner);
        }
        (Value::List(members), Value::List(after), ..) if matches!(ty, Type::Set(_)) => {
            let before = before.as_list().unwrap_or_default();
            members.retain(|member| after.contains(member) || !before.contains(member));
            let added = after.iter().filter(|member| !before.contains(member) && !members.contains(member));
            members.extend(added.cloned().collect::<Vec<_>>());
        }
        _ => *target = after.clone(),
    }
}

impl Comparison {
    fn of(cx: &Context, scene: &Scene, ids: &[EntityId], lead: &Entity) -> Self {
        let (doc, catalog) = (cx.history.doc(), cx.history.project().catalog());
        let mut survey = Self { revision: cx.history.revision(), ids: ids.to_vec(), ..Self::default() };
        let names = |entity| entity::component_names(entity, prefab_of(doc, entity).as_deref());
        survey.shared = names(lead).iter().filter_map(|name| Some(catalog.component(name)?.record)).collect();
        let (ids, mut last): (HashSet<_>, Option<&Entity>) = (ids.iter().collect(), None);
        for entity in scene.entities.iter().filter(|entity| ids.contains(&entity.id)) {
            // Skip the work for an entity like the last one: most of a large selection are plain instances
            // of one prefab.
            let alike = last
                .is_some_and(|last| (&last.prefab, &last.components) == (&entity.prefab, &entity.components));
            last = Some(entity);
            let mut records = vec![&HEAD, &Transform::RECORD];
            if !alike {
                let has = names(entity);
                survey.shared.retain(|record| has.iter().any(|name| name == record.name));
                survey
                    .any
                    .extend(has.into_iter().filter(|name| !survey.any.contains(name)).collect::<Vec<_>>());
                survey.note_given(doc, entity);
                survey.note_settings(cx, lead, entity);
                survey.note_parameters(doc, lead, entity);
                records.extend(&survey.shared);
            }
            for (record, field) in
                records.iter().flat_map(|&it| it.fields.iter().map(move |field| (it, field)))
            {
                let (a, b) = (read(doc, lead, record, field), read(doc, entity, record, field));
                compare(&field.ty, &a, &b, &mut vec![record.name, field.name], &mut survey.mixed);
            }
            let placed = [("rotation", entity.rotation != 0.0), ("scale", entity.scale.is_some())];
            for (field, _) in placed.into_iter().filter(|(_, given)| *given) {
                survey.give(vec!["Transform", field], Mark::Set);
            }
        }
        survey
    }

    fn note_settings(&mut self, cx: &Context, lead: &Entity, entity: &Entity) -> Option<()> {
        let doc = cx.history.doc();
        let ((name, leads), (_, its)) = (script::in_effect(doc, lead)?, script::in_effect(doc, entity)?);
        let own = entity.components.iter().find(|own| own.name == script::COMPONENT);
        for Setting { name, default, .. } in cx.history.project().scripts().settings(&name) {
            if leads.get(name).unwrap_or(default) != its.get(name).unwrap_or(default) {
                self.mixed_settings.insert(name.clone());
            }
            self.given_settings.extend(own.and_then(|own| own.fields.get(name)).map(|_| name.clone()));
        }
        Some(())
    }

    fn note_parameters(&mut self, doc: &Document, lead: &Entity, entity: &Entity) -> Option<()> {
        let (leads, its) = (material::in_effect(doc, lead)?, material::in_effect(doc, entity)?);
        let own = entity.components.iter().find(|own| own.name == material::COMPONENT);
        for parameter in &doc.material(material::name_of(&leads, None)?)?.parameters {
            let (name, default) = (&parameter.spec.name, &parameter.default);
            if leads.get(name).unwrap_or(default) != its.get(name).unwrap_or(default) {
                self.mixed_parameters.insert(name.clone());
            }
            self.given_parameters.extend(own.and_then(|own| own.fields.get(name)).map(|_| name.clone()));
        }
        Some(())
    }

    fn give(&mut self, path: Path, mark: Mark) {
        if self.given.iter().all(|(known, _)| *known != path) {
            self.given.push((path, mark));
        }
    }

    fn note_given(&mut self, doc: &Document, entity: &Entity) {
        for Component { name, fields } in &entity.components {
            let based =
                prefab_of(doc, entity).is_some_and(|it| it.components.iter().any(|base| base.name == *name));
            self.removable.extend((!based).then(|| name.clone()));
            let Some(&record) = self.shared.iter().find(|record| record.name == name) else { continue };
            let given = record
                .fields
                .iter()
                .filter(|it| fields.get(it.name).is_some() && (based || it.default.is_some()));
            given.for_each(|field| {
                self.give(vec![record.name, field.name], if based { Mark::Override } else { Mark::Set })
            });
        }
    }
}

/// The values shown are those of the last of `ids`.
pub fn form(ui: &mut Ui, form: &mut Form, scene: &Scene, ids: &[EntityId]) -> Option<Change> {
    let (cx, lead) = (form.cx, scene.entity(*ids.last()?)?);
    let id = ui.make_persistent_id("survey");
    // Keep the comparison during a drag in the viewport, which changes them all alike many times a second.
    let current = |it: &Arc<Comparison>| {
        it.ids == ids && (it.revision == cx.history.revision() || cx.viewport.defers_bake)
    };
    let survey = ui.data(|data| data.get_temp(id)).filter(current);
    let survey = survey.unwrap_or_else(|| Arc::new(Comparison::of(cx, scene, ids, lead)));
    ui.data_mut(|data| data.insert_temp(id, survey.clone()));
    form.mixed.clone_from(&survey.mixed);

    let mut change = fields(ui, form, &survey, lead, &HEAD);
    for &record in [&Transform::RECORD].iter().chain(&survey.shared) {
        let name = format!("Remove {}", record.name);
        let button = survey.removable.contains(record.name).then_some((Icon::X, name.as_str()));
        let icon = (record.name != Transform::RECORD.name).then(|| component_groups::icon(record.name));
        let line = Line { icon, ..Line::new(record.name, record.doc) };
        let contents = |form: &mut Form, ui: &mut Ui| {
            change = fields(ui, form, &survey, lead, record).or(change.take());
            if record.name == script::COMPONENT && !survey.mixed.contains(&vec![record.name, "name"]) {
                change = settings(ui, form, &survey, lead).or(change.take());
            } else if record.has_parameters() && !survey.mixed.contains(&vec![record.name, "name"]) {
                change = parameters(ui, form, &survey, lead, record).or(change.take());
            }
        };
        // The problems are those of the entity whose values are shown. Its transform's fields are its own.
        let own = super::problems::item(
            "components",
            lead.components.iter().position(|own| own.name == record.name),
        );
        let removed = match icon {
            Some(_) => form.at(own, |form| form.section_with(ui, line, button, contents)),
            None => form.section_with(ui, line, button, contents),
        };
        if removed {
            form.note("Remove", record.name);
            change = Some(Box::new(move |_, entity| entity.components.retain(|own| own.name != record.name)));
        }
    }
    if let others @ 1.. = survey.any.len() - survey.shared.len() {
        ui.weak(format!(
            "Not shown: {} that only some of them have.",
            wording::count(others, "component", "components")
        ));
    }
    let shared: Vec<_> = survey.shared.iter().map(|record| record.name.to_owned()).collect();
    let added = Addition::ask(ui, form, &shared);
    added.map_or(change, |added| {
        Some(Box::new(move |doc, entity| {
            let present = entity::component_names(entity, prefab_of(doc, entity).as_deref());
            added.make(&present, &mut entity.components);
        }))
    })
}

fn fields(
    ui: &mut Ui,
    form: &mut Form,
    survey: &Comparison,
    lead: &Entity,
    record: &'static Record,
) -> Option<Change> {
    let mut change: Option<Change> = None;
    form.path = vec![record.name];
    for field in record.fields {
        form.record = record.name;
        let given = survey.given.iter().find(|(path, _)| *path == [record.name, field.name]);
        let before = read(form.cx.history.doc(), lead, record, field);
        let mut after = before.clone();
        let request = form.field(ui, field, given.map_or(Mark::Plain, |(_, mark)| *mark), &mut after);
        let Some(touched) = form.touched.take() else { continue };
        change = Some(Box::new(move |doc, entity| {
            let mut value = read(doc, entity, record, field);
            graft(&field.ty, &mut value, &before, &after, &touched[2..]);
            write(doc, entity, record, field, (request != Some(LineAction::Reset)).then_some(value));
        }));
    }
    change
}

/// The settings of a script that all the selected entities run.
fn settings(ui: &mut Ui, form: &mut Form, survey: &Comparison, lead: &Entity) -> Option<Change> {
    let (name, leads) = script::in_effect(form.cx.history.doc(), lead)?;
    let (mut change, path): (Option<Change>, _) = (None, vec![script::COMPONENT, "setting"]);
    for setting in form.cx.history.project().scripts().settings(&name) {
        form.mixed.remove(&path);
        form.mixed.extend(survey.mixed_settings.contains(&setting.name).then(|| path.clone()));
        let mark = if survey.given_settings.contains(&setting.name) { Mark::Set } else { Mark::Plain };
        let mut value = leads.get(&setting.name).unwrap_or(&setting.default).clone();
        let request = script::line(ui, form, setting, mark, &mut value);
        if form.touched.take().is_some() {
            let (field, value) = (setting.name.clone(), request.is_none().then_some(value));
            change = Some(Box::new(move |doc, entity| {
                set_field(doc, entity, &Script::RECORD, &field, value.clone())
            }));
        }
    }
    change
}

/// The parameters of a material that all the selected entities have.
fn parameters(
    ui: &mut Ui,
    form: &mut Form,
    survey: &Comparison,
    lead: &Entity,
    record: &'static Record,
) -> Option<Change> {
    let doc = form.cx.history.doc();
    let leads = material::in_effect(doc, lead)?;
    let (mut change, path): (Option<Change>, _) = (None, vec![record.name, material::PARAMETER]);
    form.path = vec![record.name];
    for parameter in &doc.material(material::name_of(&leads, None)?)?.parameters {
        let name = parameter.spec.name.clone();
        form.mixed.remove(&path);
        form.mixed.extend(survey.mixed_parameters.contains(&name).then(|| path.clone()));
        let mark = if survey.given_parameters.contains(&name) { Mark::Set } else { Mark::Plain };
        let mut value = leads.get(&name).unwrap_or(&parameter.default).clone();
        let request = form.parameter(ui, parameter, mark, &mut value);
        if form.touched.take().is_some() {
            let value = request.is_none().then_some(value);
            change = Some(Box::new(move |doc, entity| set_field(doc, entity, record, &name, value.clone())));
        }
    }
    change
}
