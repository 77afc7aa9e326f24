//! Checks where scripts meet the rest of a project: what they name, their settings, and their memory.

use std::collections::{BTreeMap, BTreeSet};

use tickloft_project::document::{Component, File, Scene, Script, given_settings, script_of};
use tickloft_project::problems::Step;
use tickloft_project::ron::Format;
use tickloft_project::script::{file_of, problem};
use tickloft_shared::bytecode::{MAX_SCENE_MEMORY, Native, Word};
use tickloft_shared::hints::{did_you_mean, suggest};
use tickloft_shared::ids::RefKind;
use tickloft_shared::schema::{ENABLED, Fields, Record, Value};

use super::Checker;
use crate::findings::Place;
use crate::plan::Plan;

impl Checker<'_> {
    pub(super) fn scripts(&mut self) {
        self.scripts.diagnostics.iter().for_each(|diagnostic| self.found.add(problem(self.doc, diagnostic)));
        // The compiler has looked up scripts and values itself.
        let (mentions, mut files) = (self.scripts.mentions().iter(), BTreeMap::new());
        for mention in mentions.filter(|it| !matches!(it.kind, RefKind::Script | RefKind::Value)) {
            let (path, text) = file_of(self.doc, mention);
            let text = files
                .entry(path.clone())
                .or_insert_with(|| File::new(Script { text: text.to_owned() }))
                .clone();
            self.place = Place::in_script(path, text, mention.line, mention.span.clone());
            self.in_trigger = mention.is_awaited;
            self.reference(mention.kind, &mention.name);
            if mention.kind == RefKind::Tag && self.scripts.calls(&mention.script, Native::AddTag) {
                self.give_tag(&mention.name);
            }
        }
        self.in_trigger = false;
        let named = self.doc.scripts.keys().flat_map(|script| self.scripts.references(script));
        self.fields.extend(named.filter(|(kind, _)| *kind == RefKind::Field).map(|(_, name)| name));
        if self.doc.screens.values().any(|screen| screen.is_broken()) {
            return;
        }
        let widgets = self.doc.screens.values().flat_map(|screen| screen.flattened());
        let names: BTreeSet<_> = widgets.filter_map(|(_, fields)| fields.get("name")?.as_text()).collect();
        for (name, warning) in self.scripts.buttons().filter(|(name, _)| !names.contains(name.as_str())) {
            let near = did_you_mean(name, names.iter().copied());
            self.found.add(
                problem(self.doc, warning).help(near.unwrap_or(format!("give a widget `name: \"{name}\"`"))),
            );
        }
    }

    /// `inherited` are the fields of the prefab's component.
    pub(super) fn script_component(
        &mut self,
        component: &Component,
        record: &'static Record,
        inherited: Option<&Fields>,
    ) {
        let own = component.fields.0.iter().filter(|(name, _)| name == "name").cloned().collect();
        self.fields(&Fields(own), record, inherited);
        let script = script_of([component]).or_else(|| inherited?.get("name")?.as_text());
        let Some(script) = script.filter(|script| self.doc.scripts.contains_key(*script)) else { return };
        let settings = self.scripts.settings(script);
        for (name, value) in given_settings(component) {
            let is_sound =
                || !self.scripts.diagnostics.iter().any(|it| !it.is_warning && it.script == script);
            let named = match settings.iter().find(|setting| setting.name == *name) {
                _ if *value == Value::None && self.place.is_broken() => continue,
                Some(setting) => setting.names(value),
                None if name == ENABLED.name && matches!(value, Value::Bool(_)) => continue,
                None if name == ENABLED.name => Err((format!("`{name}` must be `true` or `false`"), None)),
                None if is_sound() => {
                    let declare = || format!("declare it in {}: `setting {name} = …`", Script::path(script));
                    let help = suggest(name, settings.iter().map(|setting| setting.name.as_str()));
                    Err((
                        format!("the script `{script}` has no setting `{name}`"),
                        Some(help.unwrap_or_else(declare)),
                    ))
                }
                None => continue,
            };
            self.within(Step::Key(name.clone()), |checker| match named {
                Ok(named) => named.iter().for_each(|(kind, name)| checker.reference(*kind, name)),
                Err((message, help)) => checker.error(message, help),
            });
        }
    }

    pub(super) fn scripts_in_scenes(&mut self, plan: &Plan) {
        let of_entities: BTreeSet<_> =
            plan.kinds.iter().filter_map(|kind| script_of(&kind.components)).collect();
        for scene in &plan.scenes {
            let own = scene.scene.settings.get("script").and_then(Value::as_text);
            let warning =
                own.filter(|own| !of_entities.contains(own)).and_then(|own| self.scripts.needs_entity(own));
            warning.into_iter().for_each(|warning| self.found.add(problem(self.doc, warning)));

            let mut words = BTreeMap::<&str, u64>::new();
            for pool in &scene.pools {
                let Some(script) = script_of(&plan.kinds[pool.kind].components) else { continue };
                *words.entry(script).or_default() +=
                    self.scripts.memory(script) as u64 * u64::from(pool.budget.capacity);
            }
            let (all, largest) = (words.values().sum::<u64>(), words.iter().max_by_key(|(_, words)| **words));
            if let Some((script, _)) = largest.filter(|_| all > MAX_SCENE_MEMORY) {
                let megabytes = |words: u64| (words * size_of::<Word>() as u64).div_ceil(1 << 20);
                self.found.error(
                    &Place::file(Scene::path(scene.name), false).field("budgets"),
                    format!(
                        "this scene's scripts need {} MB, and can have {}",
                        megabytes(all),
                        megabytes(MAX_SCENE_MEMORY)
                    ),
                    format!("lower the budget of what runs `{script}`, or shorten its arrays"),
                );
            }
        }
    }
}
