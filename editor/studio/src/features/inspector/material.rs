//! The form for a use of a material. Beside the material's name it holds the parameters that the material declares.

use eframe::egui::Ui;
use lucide_icons::Icon;
use tickloft_project::document::{DeclaredParameter, Document, Entity, names_another_material};
use tickloft_project::edits::entities::prefab_of;
use tickloft_shared::game::Material;
use tickloft_shared::schema::{DescribedRecord, Fields, Record, Type, Value};

use super::form::{Form, Line, LineAction, Mark, caption};
use crate::ui::{theme, widgets};

pub const COMPONENT: &str = Material::RECORD.name;
/// Stands in a path for any parameter.
pub const PARAMETER: &str = "parameter";
const NAME: &str = "name";

/// The material that `own` names, or else `base`.
pub fn name_of<'f>(own: &'f Fields, base: Option<&'f Fields>) -> Option<&'f str> {
    own.get(NAME).or_else(|| base?.get(NAME))?.as_text()
}

/// An entity's use of a material, with its prefab's fields where it has not its own.
pub fn in_effect(doc: &Document, entity: &Entity) -> Option<Fields> {
    let merged = entity.merged_components(prefab_of(doc, entity).as_deref());
    Some(merged.into_iter().find(|component| component.name == COMPONENT)?.fields)
}

impl Form<'_> {
    /// `own` holds what is given here, and `base` what the prefab gives.
    pub fn material(&mut self, ui: &mut Ui, record: &Record, own: &mut Fields, base: Option<&Fields>) {
        let (name, rest) = record.fields.split_at(1);
        let before = name_of(own, base).map(str::to_owned);
        self.listed_fields(ui, &Record { fields: name, ..*record }, own, base);
        if name_of(own, base) != before.as_deref() {
            // A different material has different parameters.
            own.0.retain(|(field, _)| field != "follow" && record.field(field).is_some());
        }
        let base = base.filter(|base| !names_another_material(own, base));
        let declared = name_of(own, base).and_then(|name| self.cx.history.doc().material(name));
        let declared = declared.as_deref();
        if let Some(declared) = declared.filter(|declared| !declared.doc.is_empty()) {
            ui.weak(&declared.doc);
        }
        for parameter in declared.into_iter().flat_map(|declared| &declared.parameters) {
            self.given_parameter(ui, parameter, own, base);
        }
        // While the material has a mistake, a parameter may only seem to be gone.
        if let Some(declared) = declared.filter(|declared| declared.flaws.is_empty()) {
            own.0.retain(|(field, _)| {
                record.field(field).is_some() || declared.parameter(field).is_some() || !self.stray(ui, field)
            });
        }
        let specs = declared.into_iter().flat_map(|declared| &declared.parameters).map(|it| &it.spec);
        self.followable = specs
            .filter(|spec| matches!(spec.kind.ty(), Type::Number | Type::Integer | Type::Bool))
            .map(|spec| spec.name.clone())
            .collect();
        self.listed_fields(ui, &Record { fields: rest, ..*record }, own, base);
        self.followable.clear();
    }

    fn given_parameter(
        &mut self,
        ui: &mut Ui,
        parameter: &DeclaredParameter,
        own: &mut Fields,
        base: Option<&Fields>,
    ) {
        let name = &parameter.spec.name;
        let inherited = base.and_then(|base| base.get(name)).unwrap_or(&parameter.default);
        let mark = match own.get(name) {
            Some(_) if base.is_some() => Mark::Override,
            Some(_) => Mark::Set,
            None => Mark::Plain,
        };
        let before = own.get(name).unwrap_or(inherited).clone();
        let mut value = before.clone();
        match self.parameter(ui, parameter, mark, &mut value) {
            Some(LineAction::Apply) => self.apply = Some((COMPONENT, name.clone())),
            Some(_) => drop(own.remove(name)),
            None if value == before => {}
            None if value == *inherited => drop(own.remove(name)),
            None => own.set(name, value),
        }
    }

    /// One parameter's line.
    pub fn parameter(
        &mut self,
        ui: &mut Ui,
        DeclaredParameter { spec, doc, .. }: &DeclaredParameter,
        mark: Mark,
        value: &mut Value,
    ) -> Option<LineAction> {
        let (label, before, untouched) = (caption(&spec.name), value.clone(), self.touched.is_none());
        self.path.push(PARAMETER);
        let request = self.at([tickloft_project::problems::Step::Key(spec.name.clone())], |form| {
            form.value(ui, Line { mark, ..Line::new(&label, doc) }, &spec.kind.ty(), &spec.quantity(), value)
        });
        if request == Some(LineAction::Reset) || *value != before || (untouched && self.touched.is_some()) {
            self.touch(None);
            self.note(if request.is_some() { "Reset" } else { "Change" }, &label);
        }
        self.path.pop();
        request
    }

    /// The line for a parameter that the material does not have. True if the user removed it.
    fn stray(&mut self, ui: &mut Ui, name: &str) -> bool {
        let (label, mut removed) = (caption(name), false);
        self.line(ui, Line::new(&label, "The material has no such parameter."), false, |_, ui| {
            removed = widgets::icon_button(ui, Icon::Trash2, &format!("Remove {label}")).clicked();
            ui.colored_label(theme::error(), "Not in the material");
        });
        if removed {
            self.note("Remove", &label);
        }
        removed
    }
}
