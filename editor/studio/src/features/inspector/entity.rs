//! The forms for entities and prefabs: transform, tags, components, rules and parts.

use eframe::egui::{self, Ui};
use glam::Vec2;
use lucide_icons::Icon;
use tickloft_project::document::{Component, Entity, Prefab, Property};
use tickloft_project::edits::entities::{prefab_of, title};
use tickloft_project::edits::selection::Selection;
use tickloft_project::edits::{prefabs, staging};
use tickloft_project::problems::Step;
use tickloft_shared::game::{
    Animator, COMPONENT_NEEDS, Collider, MAX_ENTITY_RULES, NineSlice, RIVAL_COMPONENTS, Rule, Shape, Sprite,
    Transform,
};
use tickloft_shared::ids::RefKind;
use tickloft_shared::pack::builtin;
use tickloft_shared::schema::{Described, DescribedRecord, Field, Fields, Quantity, Record, Type, Value};

use super::form::{Form, Line, Mark};
use super::{component_groups, fresh_values, parts, problems, script};
use crate::context::commands::Command;
use crate::ui::{theme, widgets};
use crate::wording;

pub fn entity(ui: &mut Ui, form: &mut Form, entity: &mut Entity) {
    let prefab = prefab_of(form.cx.history.doc(), entity);
    let prefab = prefab.as_deref();
    let line = Line::new("Name", "What the hierarchy calls it.");
    form.at([Step::Field("name")], |form| {
        optional_name(ui, form, line, &Type::Optional(&Type::Text), &mut entity.name)
    });
    let line =
        Line::new("Prefab", "It has its prefab's components and rules, and can override their fields.");
    form.at([Step::Field("prefab")], |form| {
        optional_name(ui, form, line, &Type::Optional(&Type::Ref(RefKind::Prefab)), &mut entity.prefab)
    });
    if prefab.is_some() {
        instance_bar(ui, form, prefabs::overrides(entity));
    }
    tags(ui, form, &mut entity.tags, prefab.map(|prefab| &prefab.tags[..]));
    form.section(ui, "Transform", |form, ui| {
        let mut place = Fields(vec![
            ("position".into(), entity.position.to_value()),
            ("rotation".into(), entity.rotation.to_value()),
        ]);
        form.fields(ui, &transform(&Transform::RECORD.fields[..2]), &mut place, None);
        entity.position =
            if let Some(Value::Vec2(position)) = place.get("position") { *position } else { Vec2::ZERO };
        entity.rotation = place.get("rotation").and_then(Value::as_number).unwrap_or_default() as f32;
        scale(ui, form, &mut entity.scale, prefab);
    });
    components(ui, form, &mut entity.components, prefab);
    rules(ui, form, &mut entity.rules, prefab.map_or(0, |prefab| prefab.rules.len()));
    parts::section(ui, form, &mut entity.parts, prefab.map_or(&[], |prefab| &prefab.children));
    if !entity.properties.is_empty() {
        properties(ui, form, &mut entity.properties);
    }
}

fn properties(ui: &mut Ui, form: &mut Form, properties: &mut Vec<Property>) {
    let about = "What the map that it was imported from says about it. The game does not see these.";
    let cleared = form.section_with(
        ui,
        Line::new("Imported properties", about),
        Some((Icon::X, "Remove properties")),
        |form, ui| {
            for (at, Property { name, value }) in properties.iter_mut().enumerate() {
                let mut text = value.to_value();
                ui.push_id(at, |ui| {
                    form.value(ui, Line::new(name, about), &Type::Text, &Quantity::ANY, &mut text)
                });
                if let Some(text) = text.as_text().filter(|text| text != value) {
                    *value = text.to_owned();
                    form.note("Change", name);
                }
            }
        },
    );
    if cleared {
        properties.clear();
        form.note("Remove", "properties");
    }
}

pub fn prefab(ui: &mut Ui, form: &mut Form, name: &str, prefab: &mut Prefab) {
    let open = form.cx.history.focus.prefab() == Some(name);
    if !open && wide_button(ui, Icon::Pencil, "Open in the viewport").clicked() {
        form.command = Some(Command::EditPrefab);
    }
    let line =
        Line::new("Base", "With a base it is a variant: it follows that prefab, but for what it overrides.");
    optional_name(ui, form, line, &Type::Optional(&Type::Ref(RefKind::Prefab)), &mut prefab.base);
    let base = prefab.base.as_deref().and_then(|base| form.cx.history.doc().prefab(base));
    let base = base.as_deref();
    variant_bar(ui, form, prefab);
    tags(ui, form, &mut prefab.tags, base.map(|base| &base.tags[..]));
    scale(ui, form, &mut prefab.scale, base);
    components(ui, form, &mut prefab.components, base);
    rules(ui, form, &mut prefab.rules, base.map_or(0, |base| base.rules.len()));
    ui.push_id("inherited", |ui| {
        parts::section(ui, form, &mut prefab.parts, base.map_or(&[], |base| &base.children))
    });
    let line = Line::new(
        if base.is_some() { "More parts" } else { "Parts" },
        "Children that spawn with it, all or none.",
    );
    form.section_with(ui, line, None, |form, ui| {
        if prefab.children.is_empty() {
            ui.weak("None. Open the prefab in the viewport, and add entities or drag other prefabs in.");
        }
        for part in &prefab.children {
            let glyph = if part.prefab.is_some() { Icon::Box } else { Icon::CircleDot };
            let row = widgets::Row::new(title(part), false).with_icon(ui, glyph, theme::weak());
            if row.accessible_name(format!("Part {}", title(part))).clicked() {
                (form.command, form.go_to) = (Some(Command::EditPrefab), Some(Selection::of(vec![part.id])));
            }
        }
    });
}

/// What a prefab overrides of its base, with the ways to take that back and to make a variant of it in turn.
fn variant_bar(ui: &mut Ui, form: &mut Form, prefab: &mut Prefab) {
    widgets::from_right(ui, |ui| {
        (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (2.0, 6.0);
        let make = Command::MakeVariant;
        let Some(base) = prefab.base.clone() else {
            if make.control_in(ui, form.cx, |ui| widgets::button(ui, make.icon(), make.name())) {
                form.command = Some(make);
            }
            return;
        };
        if make.control_in(ui, form.cx, |ui| widgets::tool(ui, make.icon(), make.name(), false)) {
            form.command = Some(make);
        }
        let overrides = prefabs::overrides(&staging::root_of(prefab));
        let revert =
            ui.add_enabled(overrides > 0, egui::Button::new("Revert")).accessible_name("Revert to base");
        if revert.on_hover_text("Make this variant as its base is. It keeps its own parts").clicked() {
            *prefab =
                Prefab { base: Some(base.clone()), children: prefab.children.clone(), ..Prefab::default() };
            form.note("Revert", "to base");
        }
        if ui.button("Base").accessible_name("Show the base").on_hover_text("Show its base").clicked() {
            form.go_to = Some(Selection::Prefab(base));
        }
        override_count(ui, overrides);
    });
}

/// The bar of commands that act on an instance and its prefab, such as Unpack.
fn instance_bar(ui: &mut Ui, form: &mut Form, overrides: usize) {
    widgets::from_right(ui, |ui| {
        (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (2.0, 6.0);
        let unpack = |ui: &mut Ui| widgets::tool(ui, Command::Unpack.icon(), Command::Unpack.name(), false);
        if Command::Unpack.control_in(ui, form.cx, unpack) {
            form.command = Some(Command::Unpack);
        }
        for command in [Command::RevertOverrides, Command::ApplyOverrides, Command::EditPrefab] {
            let verb = command.name().split(' ').next().unwrap_or_default();
            if command.control_in(ui, form.cx, |ui| ui.button(verb).accessible_name(command.name())) {
                form.command = Some(command);
            }
        }
        override_count(ui, overrides);
    });
}

fn override_count(ui: &mut Ui, overrides: usize) {
    let (text, color) = match overrides {
        0 => ("No overrides".to_owned(), theme::weak()),
        _ => (wording::count(overrides, "override", "overrides"), theme::overridden()),
    };
    ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
        ui.add_space(15.0);
        ui.add(egui::Label::new(egui::RichText::new(text).color(color)).truncate());
    });
}

/// A `Transform` record of only these fields. Position and rotation are an entity's own; scale can be inherited.
fn transform(fields: &'static [Field]) -> Record {
    Record { fields, ..Transform::RECORD }
}

fn scale(ui: &mut Ui, form: &mut Form, scale: &mut Option<Vec2>, prefab: Option<&Prefab>) {
    let fields = |scale: Option<Vec2>| {
        Fields(scale.map(|scale| ("scale".into(), scale.to_value())).into_iter().collect())
    };
    let (mut own, base) = (fields(*scale), prefab.map(|prefab| fields(prefab.scale)));
    form.fields(ui, &transform(&Transform::RECORD.fields[2..]), &mut own, base.as_ref());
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

/// The names in a set.
pub fn texts(set: &Value) -> Vec<String> {
    set.as_list().unwrap_or_default().iter().filter_map(Value::as_text).map(str::to_owned).collect()
}

/// The line for an entity's tags. For an instance, `inherited` holds its prefab's tags.
fn tags(ui: &mut Ui, form: &mut Form, tags: &mut Vec<String>, inherited: Option<&[String]>) {
    let (label, about) = match inherited {
        None | Some([]) => ("Tags", "Labels that rules, spawners and the camera find it by.".to_owned()),
        Some(inherited) => ("More tags", format!("Besides its prefab's: {}.", inherited.join(", "))),
    };
    let mark = if inherited.is_some() && !tags.is_empty() { Mark::Override } else { Mark::Plain };
    let (mut value, line) = (tags.to_value(), Line { mark, ..Line::new(label, &about) });
    let ty = &Type::Set(RefKind::Tag);
    if form.at([Step::Field("tags")], |form| form.value(ui, line, ty, &Quantity::ANY, &mut value)).is_some() {
        value = Value::List(Vec::new());
    }
    if value != tags.to_value() {
        *tags = texts(&value);
        form.note("Change", "Tags");
    }
}

fn names_of(own: &[Component], prefab: Option<&Prefab>) -> Vec<String> {
    let mut present: Vec<String> = Vec::new();
    for component in prefab.into_iter().flat_map(|prefab| &prefab.components).chain(own) {
        present.extend((!present.contains(&component.name)).then(|| component.name.clone()));
    }
    present
}

/// The names of an entity's components: its prefab's, and then those that it adds.
pub fn component_names(entity: &Entity, prefab: Option<&Prefab>) -> Vec<String> {
    names_of(&entity.components, prefab)
}

pub fn components(ui: &mut Ui, form: &mut Form, own: &mut Vec<Component>, prefab: Option<&Prefab>) {
    let catalog = form.cx.history.project().catalog();
    let inherited = prefab.map_or(&[][..], |prefab| &prefab.components);
    let present = names_of(own, prefab);
    for name in &present {
        let Some(record) = catalog.component(name).map(|component| component.record) else { continue };
        let base =
            inherited.iter().find(|component| component.name == *name).map(|component| &component.fields);
        let at = own.iter().position(|component| component.name == *name);
        let before = at.map(|at| own[at].fields.clone()).unwrap_or_default();
        let (glyph, verb) = if base.is_some() { (Icon::RotateCcw, "Reset") } else { (Icon::X, "Remove") };
        let mark = if prefab.is_some() && at.is_some() { Mark::Override } else { Mark::Plain };
        let (mut fields, button) = (before.clone(), format!("{verb} {name}"));
        let line = Line { mark, icon: Some(component_groups::icon(name)), ..Line::new(name, record.doc) };
        let clicked = form.at(problems::item("components", at), |form| {
            form.section_with(ui, line, at.map(|_| (glyph, button.as_str())), |form, ui| match record.name {
                script::COMPONENT => script::form(ui, form, &mut fields, base),
                _ => form.fields(ui, record, &mut fields, base),
            })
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
    if let Some(mut addition) = Addition::ask(ui, form, &present) {
        if let Some(collider) = addition.0.iter_mut().find(|it| it.name == Collider::RECORD.name) {
            let all = Entity { components: own.clone(), ..Entity::default() }.merged_components(prefab);
            fit_to_sprite(form, &all, &mut collider.fields);
        }
        addition.make(&present, own);
    }
}

/// Gives a new collider the outline of what is drawn, if that is known. It scales with the entity, so the default
/// would be vast on a pixel that is scaled to size.
fn fit_to_sprite(form: &Form, components: &[Component], collider: &mut Fields) -> Option<()> {
    let of = |record: Record| components.iter().find(|it| it.name == record.name).map(|it| &it.fields);
    let (pictures, named) = (form.cx.baking.pictures.as_ref()?, of(Sprite::RECORD)?.get("frame"));
    let id = match named.and_then(Value::as_text) {
        _ if of(NineSlice::RECORD).is_some() => return None,
        Some(name) => *pictures.frames.get(name)?,
        None => of(Animator::RECORD).is_none().then_some(builtin::PIXEL)?,
    };
    let frame = &pictures.baked.pack.art.frames[id.index()];
    let (shape, middle) = match Some(frame.stored_size()).filter(|size| size.min_element() > 0.0)? {
        _ if [builtin::DISC, builtin::RING, builtin::GLOW].contains(&id) => {
            (Shape::Circle { radius: frame.size.x / 2.0 }, frame.size / 2.0)
        }
        size => (Shape::Box { size }, frame.trim + size / 2.0),
    };
    collider.set("shape", shape.to_value());
    if middle != frame.pivot {
        let is_flipped = |flip| of(Sprite::RECORD).and_then(|it| it.get(flip)) == Some(&Value::Bool(true));
        let signs = Vec2::from(["flip_x", "flip_y"].map(|flip| if is_flipped(flip) { -1.0 } else { 1.0 }));
        collider.set("offset", ((middle - frame.pivot) * signs).to_value());
    }
    Some(())
}

/// A component that the user chose to add, after any that it needs.
pub struct Addition(Vec<Component>);

fn can_join(name: &str, present: &[String]) -> bool {
    let rivals = |other: &str| RIVAL_COMPONENTS.contains(&other) && RIVAL_COMPONENTS.contains(&name);
    present.iter().all(|other| other != name && !rivals(other))
}

impl Addition {
    /// The button, and its menu of the components that can join those that are `present`.
    pub fn ask(ui: &mut Ui, form: &mut Form, present: &[String]) -> Option<Self> {
        let catalog = form.cx.history.project().catalog();
        ui.add_space(3.0);
        let button = wide_button(ui, Icon::Plus, "Add component");
        let entries = || {
            let all = catalog.components().iter().map(|component| component.record);
            let possible = all.filter(|record| can_join(record.name, present));
            component_groups::entries(possible)
        };
        let chosen = form.menu(&button, None, false, entries)?;
        form.note("Add", &chosen);
        let needs = COMPONENT_NEEDS.iter().filter(|(name, _)| *name == chosen).map(|(_, need)| *need);
        let records = needs.chain([chosen.as_str()]).filter_map(|name| Some(catalog.component(name)?.record));
        let fresh =
            |it: &Record| Component { name: it.name.into(), fields: fresh_values::required(form.cx, it) };
        Some(Self(records.map(fresh).collect()))
    }

    pub fn make(&self, present: &[String], own: &mut Vec<Component>) {
        own.extend(self.0.iter().filter(|component| can_join(&component.name, present)).cloned());
    }
}

pub fn wide_button(ui: &mut Ui, glyph: Icon, text: &str) -> egui::Response {
    let button = egui::Button::new((egui::Atom::grow(), widgets::icon(glyph), text, egui::Atom::grow()));
    let button = button.fill(theme::panel()).stroke(egui::Stroke::new(1.0, theme::hovered()));
    ui.add_sized([ui.available_width(), 24.0], button).accessible_name(text)
}

fn rules(ui: &mut Ui, form: &mut Form, rules: &mut Vec<Value>, inherited: usize) {
    let add = (rules.len() + inherited < MAX_ENTITY_RULES).then_some((Icon::Plus, "Add rule"));
    let list = |form: &mut Form, ui: &mut Ui| {
        if inherited > 0 {
            ui.weak(format!(
                "{} from its prefab. Its own follow.",
                wording::count(inherited, "rule", "rules")
            ));
        } else if rules.is_empty() {
            ui.weak("None yet. A rule does things when something happens.");
        }
        form.items(ui, "Rules", &Rule::TYPE, &Quantity::ANY, rules);
    };
    if form.at([Step::Field("rules")], |form| {
        form.section_with(ui, Line::new("Rules", Rule::RECORD.doc), add, list)
    }) {
        form.add_item(&Rule::TYPE, &Quantity::ANY, rules);
        form.note("Add", "Rule");
    }
}
