//! Which scenes each scene can lead to, for the editor's overview.

use std::collections::{BTreeMap, BTreeSet};

use tickloft_project::Project;
use tickloft_shared::ids::RefKind;
use tickloft_shared::schema::Value;

use super::{Nesting, Plan, ScenePlan};
use crate::findings::Findings;

/// For each scene, the others that it names: by itself, through its prefabs, scripts and screens, or as the start of
/// a value that those use.
pub fn scene_exits(project: &Project) -> BTreeMap<String, BTreeSet<String>> {
    let doc = &project.doc;
    if !Nesting::of(doc, &mut Findings::default()).is_sound() {
        return BTreeMap::new();
    }
    let plan = Plan::new(project, doc.scenes.keys().map(String::as_str));
    let settings = plan.scripts.with_values(&doc.project.settings);
    let values = settings.get("values").and_then(Value::as_list).unwrap_or_default();
    let exits = |scene: &ScenePlan| {
        let named = |kind| scene.references.iter().filter(move |it| it.0 == kind).map(|it| it.1.as_str());
        let mut used: BTreeSet<_> = named(RefKind::Value).collect();
        used.extend(plan.scripts.values_used_by(named(RefKind::Script)));
        let starts = values.iter().filter_map(Value::as_fields).filter_map(|spec| {
            used.contains(spec.get("name")?.as_text()?).then_some(spec.get("scenes")?.as_list()?)
        });
        let all = named(RefKind::Scene).chain(starts.flatten().filter_map(Value::as_text));
        all.filter(|name| *name != scene.name && doc.scenes.contains_key(*name)).map(str::to_owned).collect()
    };
    plan.scenes.iter().map(|scene| (scene.name.to_owned(), exits(scene))).collect()
}
