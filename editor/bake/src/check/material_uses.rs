//! Checks what is given to a material's parameters against that material, and that a mask has a shape.

use std::collections::BTreeSet;

use tickloft_project::document::{Component, Declarations, Material, names_another_material};
use tickloft_project::problems::Step;
use tickloft_shared::game::{MATERIAL_FIELD, Mask, PARAMETER_PLACE, Sprite, parameter_field_names};
use tickloft_shared::hints::{expected, suggest};
use tickloft_shared::ids::RefKind;
use tickloft_shared::pack::ParameterKind;
use tickloft_shared::schema::{DescribedRecord, ENABLED, Fields, Record, Value};

use super::Checker;
use crate::findings::Place;
use crate::plan::Plan;
use crate::plan::writes::{Target, Written};

impl Checker<'_> {
    /// `inherited` are the fields of the prefab's component.
    pub(super) fn material_use(&mut self, fields: &Fields, record: &Record, inherited: Option<&Fields>) {
        if !record.has_parameters() {
            return;
        }
        if fields.get(ENABLED.name).is_some() && record.field(ENABLED.name).is_none() {
            self.error_in(ENABLED.name, "only a component has `enabled`".into(), "delete it".to_owned());
        }
        let inherited = inherited.filter(|base| !names_another_material(fields, base));
        let follows = fields.get("follow").and_then(Value::as_list).unwrap_or_default();
        let Some(name) = fields.get("name").or_else(|| inherited?.get("name")).and_then(Value::as_text)
        else {
            // An instance of a prefab that cannot be read is given its own fields as the inherited ones.
            let is_unknown =
                self.place.is_broken() || inherited.is_some_and(|base| std::ptr::eq(base, fields));
            if !is_unknown && (record.parameters(fields).next().is_some() || !follows.is_empty()) {
                let help = "say which material they are for, as in `name: \"outline\"`".to_owned();
                self.error("parameters are given, and no material".into(), help);
            }
            return;
        };
        let Some(declared) = &self.doc.material(name) else { return };
        for (parameter, value) in record.parameters(fields) {
            self.within(Step::Key(parameter.clone()), |checker| match declared.parameter(parameter) {
                Some(it) => checker.value(parameter, value, &it.spec.kind.ty(), &it.spec.quantity()),
                None => checker.no_parameter(name, declared, parameter),
            });
        }
        self.items("follow", follows, |checker, follow| {
            let parameter = follow.as_fields().and_then(|follow| follow.get("parameter")?.as_text());
            let Some(parameter) = parameter else { return };
            checker.within(Step::Field("parameter"), |checker| {
                match declared.parameter(parameter).map(|it| it.spec.kind) {
                    Some(ParameterKind::Number | ParameterKind::Integer | ParameterKind::Flag) => {}
                    Some(kind) => checker.error(
                        format!("`{parameter}` cannot follow a value: it is {}", expected(&kind.ty())),
                        "only a number or a flag can".to_owned(),
                    ),
                    None => checker.no_parameter(name, declared, parameter),
                }
            });
        });
    }

    pub(super) fn no_parameter(&mut self, material: &str, declared: &Declarations, parameter: &str) {
        // A mistake in the material may hide the parameter, and is reported there.
        if declared.flaws.is_empty() {
            let declare = || {
                let path = Material::path(material);
                let is_own = self.doc.materials.contains_key(material);
                is_own.then(|| format!("declare it in {path}: `var<private> {parameter} = …;`"))
            };
            let help = suggest(parameter, declared.parameters.iter().map(|it| it.spec.name.as_str()));
            self.error(
                format!("the material `{material}` has no parameter `{parameter}`"),
                help.or_else(declare),
            );
        }
    }

    /// The compiler knows only that some material has a parameter. This warns where an entity's own script or rule
    /// writes one that none of the materials that it can have does.
    pub(super) fn written_parameters(&mut self, plan: &Plan) {
        let mut warned = BTreeSet::new();
        for scene in &plan.scenes {
            let named = scene.references.iter().filter(|(kind, _)| *kind == RefKind::Material);
            if !scene.references.iter().any(|(kind, name)| *kind == RefKind::Field && self.is_parameter(name))
            {
                continue;
            }
            for (pool, written) in scene.pools.iter().zip(plan.writes(scene)) {
                let kind = &plan.kinds[pool.kind];
                let possible: Vec<_> = match written.contains(&Written::Field(MATERIAL_FIELD)) {
                    true => named.clone().map(|(_, name)| name.as_str()).collect(),
                    false => plan.materials_of(pool.kind).collect(),
                };
                for write in plan.of_kind(kind) {
                    let (Written::Field(field), Target::Own) = write else { continue };
                    if written.contains(&write.0)
                        && self.is_parameter(field)
                        && !possible.iter().any(|material| self.may_have(material, field))
                        && warned.insert((pool.kind, field))
                    {
                        let message =
                            format!("`{}` writes `{field}`, and no material of its has that", kind.name);
                        let help =
                            "name a material that has it in its `Material`, or write `Material.name` first";
                        let place = Place::file(kind.file.clone(), false);
                        self.found.warning(&place, message, help.to_owned());
                    }
                }
            }
        }
    }

    fn is_parameter(&self, field: &str) -> bool {
        self.field_catalog.get(field).is_some_and(|field| field.place == Some(PARAMETER_PLACE))
    }

    /// True too of a material that is missing or has a mistake.
    fn may_have(&self, material: &str, field: &str) -> bool {
        self.doc.material(material).is_none_or(|declared| {
            let names = declared.parameters.iter().map(|it| parameter_field_names(material, &it.spec.name));
            !declared.flaws.is_empty() || names.flatten().any(|name| name == field)
        })
    }

    pub(super) fn mask_component(&mut self, components: &[Component], inherited: &[Component]) {
        let is_mask = |component: &Component| component.name == Mask::RECORD.name;
        let Some(at) = components.iter().position(is_mask) else { return };
        let all = || components.iter().chain(inherited);
        let shape = all().filter(|it| is_mask(it)).find_map(|mask| mask.fields.get("shape"));
        if self.catalog.component(Mask::RECORD.name).is_some_and(|it| !it.is_plugin)
            && shape.is_none_or(|shape| matches!(shape, Value::Variant(name, _) if name == "Sprite"))
            && all().all(|component| component.name != Sprite::RECORD.name)
        {
            let help = "add `Sprite`, or give it a shape, as in `Mask(shape: Circle(radius: 32))`".to_owned();
            let place = self.place.field("components").index(at);
            self.found.error(&place, "this Mask has the shape of a Sprite that is not there".into(), help);
        }
    }
}
