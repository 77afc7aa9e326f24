//! Finds what a scene's scripts and rules can change of each pool's entities: fields, tags and parents. Only that is
//! stored for each entity.

use std::collections::BTreeSet;

use tickloft_project::document::{Component, script_of};
use tickloft_project::values;
use tickloft_shared::bytecode::Native;
use tickloft_shared::ids::RefKind;
use tickloft_shared::schema::{Fields, Value};

use super::{Plan, PlannedKind, References, ScenePlan};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Written<'a> {
    Field(&'a str),
    Tags,
    Parent,
}

/// Whom a write can reach.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Target<'a> {
    /// The entity that has the rule or the script.
    Own,
    Tagged(&'a [Value]),
    Any,
}

/// Calls `found` with each variant within a value, such as an action.
fn each_variant<'v>(value: &'v Value, found: &mut dyn FnMut(&'v str, &'v Fields)) {
    match value {
        Value::List(items) => items.iter().for_each(|item| each_variant(item, found)),
        Value::Record(fields) => fields.0.iter().for_each(|(_, value)| each_variant(value, found)),
        Value::Variant(name, fields) => {
            found(name, fields);
            fields.0.iter().for_each(|(_, value)| each_variant(value, found));
        }
        _ => {}
    }
}

fn values_of(fields: &Fields) -> impl Iterator<Item = &Value> {
    fields.0.iter().map(|(_, value)| value)
}

/// What the actions within a value write.
pub fn of_actions(value: &Value) -> Vec<(Written<'_>, Target<'_>)> {
    let mut writes = Vec::new();
    each_variant(value, &mut |action, fields| {
        let written = match action {
            "SetField" | "ChangeField" => fields.named_field().map(Written::Field),
            "Tween" => fields
                .get("change")
                .and_then(Value::as_fields)
                .and_then(Fields::named_field)
                .map(Written::Field),
            "AddTags" | "RemoveTags" => Some(Written::Tags),
            "Attach" => Some(Written::Parent),
            _ => None,
        };
        let target = match fields.get("who") {
            None => Target::Own,
            Some(Value::Variant(who, _)) if who == "Me" => Target::Own,
            Some(who) => {
                who.as_fields().and_then(|who| who.get("tags")?.as_list()).map_or(Target::Any, Target::Tagged)
            }
        };
        writes.extend(written.map(|written| (written, target)));
    });
    writes
}

impl Plan<'_> {
    /// Adds what the values for fields within `values` name, as `SetField(field: "Spawner.prefab", to: "shot")` does.
    pub(super) fn add_field_values<'v>(
        &self,
        values: impl IntoIterator<Item = &'v Value>,
        references: &mut References,
    ) {
        for value in values {
            each_variant(value, &mut |_, fields| {
                if let Some(((ty, _), to)) = self.fields.described(fields.named_field()).zip(fields.get("to"))
                {
                    values::references(to, &ty, &mut |kind, name| {
                        _ = references.insert((kind, name.to_owned()))
                    });
                }
            });
        }
    }

    /// The values of a screen's settings and widgets.
    pub(super) fn screen_values(&self, name: &str) -> impl Iterator<Item = &Value> {
        self.doc.screens.get(name).into_iter().flat_map(|screen| {
            screen
                .flattened()
                .into_iter()
                .map(|(_, fields)| fields)
                .chain([&screen.settings])
                .flat_map(values_of)
        })
    }

    /// What can be written for the entities of each of a scene's pools.
    pub fn writes<'p>(&'p self, scene: &'p ScenePlan) -> Vec<BTreeSet<Written<'p>>> {
        let kinds = || scene.pools.iter().map(|pool| &self.kinds[pool.kind]);
        let of_kinds: Vec<_> = kinds().map(|kind| self.of_kind(kind)).collect();

        // What is not an entity's own rule or script has no `Me` that the bake can know.
        let placed =
            scene.entities.iter().map(|(placed, ..)| placed).chain(kinds().flat_map(|kind| &kind.parts));
        let components =
            placed.flat_map(|placed| &placed.overrides).chain(kinds().flat_map(|kind| &kind.components));
        let screens = scene.references.iter().filter(|(kind, _)| *kind == RefKind::Screen);
        let values =
            screens.flat_map(|(_, name)| self.screen_values(name)).chain(values_of(&scene.scene.settings));
        let script = scene.scene.settings.get("script").and_then(Value::as_text);
        let mut shared: Vec<_> = values.flat_map(of_actions).chain(self.of_script(script)).collect();
        components.for_each(|component| self.add_of_component(component, &mut shared));
        shared.extend(of_kinds.iter().flatten());
        shared.retain(|(_, target)| *target != Target::Own);

        let of_timelines = self.timeline_writes(scene);
        let retags =
            shared.iter().chain(of_kinds.iter().flatten()).any(|(written, _)| *written == Written::Tags)
                || of_timelines.iter().any(|(written, _)| *written == Written::Tags);
        let of_pool = |(pool, own): (&super::Pool, &Vec<(Written<'p>, Target<'p>)>)| {
            let kind = &self.kinds[pool.kind];
            let reaches = |target: Target| match target {
                Target::Tagged(tags) => {
                    retags || tags.iter().filter_map(Value::as_text).any(|tag| kind.tags.contains(tag))
                }
                Target::Own | Target::Any => true,
            };
            let has = |written: Written| match written {
                Written::Field(field) => {
                    kind.components.iter().any(|own| field.split('.').next() == Some(&own.name))
                }
                Written::Tags | Written::Parent => true,
            };
            let writes =
                own.iter().chain(&shared).filter(|&&(written, target)| reaches(target) && has(written));
            let keyed = of_timelines.iter().filter(|(written, kinds)| {
                has(*written) && kinds.as_ref().is_none_or(|kinds| kinds.contains(&pool.kind))
            });
            writes.map(|&(written, _)| written).chain(keyed.map(|&(written, _)| written)).collect()
        };
        scene.pools.iter().zip(&of_kinds).map(of_pool).collect()
    }

    /// What a kind's own rules and script write.
    pub fn of_kind<'p>(&'p self, kind: &'p PlannedKind) -> Vec<(Written<'p>, Target<'p>)> {
        kind.rules
            .iter()
            .flat_map(|rule| of_actions(rule))
            .chain(self.of_script(script_of(&kind.components)))
            .collect()
    }

    /// A plugin may write any field that its component names, and do any action that it holds, to any entity.
    fn add_of_component<'p>(&self, component: &'p Component, writes: &mut Vec<(Written<'p>, Target<'p>)>) {
        if let Some(ty) = self.catalog.component(&component.name) {
            values::field_references(&component.fields, ty.record, &mut |kind, name| {
                writes.extend((kind == RefKind::Field).then_some((Written::Field(name), Target::Any)));
            });
        }
        writes.extend(
            values_of(&component.fields).flat_map(of_actions).map(|(written, _)| (written, Target::Any)),
        );
    }

    fn of_script(&self, script: Option<&str>) -> Vec<(Written<'_>, Target<'_>)> {
        let writes = script.into_iter().flat_map(|script| self.scripts.writes(script)).map(
            |(native, field, is_own)| {
                let written = match (field, native) {
                    (Some(field), _) => Written::Field(field),
                    (None, Native::Attach) => Written::Parent,
                    (None, _) => Written::Tags,
                };
                (written, if is_own { Target::Own } else { Target::Any })
            },
        );
        writes.collect()
    }
}
