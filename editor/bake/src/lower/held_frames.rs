//! Finds the frames that values can hold, since a scene that shows one must have its page.

use std::collections::BTreeSet;

use tickloft_project::values;
use tickloft_shared::game::{Scope, ValueKind, ValueSpec};
use tickloft_shared::ids::RefKind;
use tickloft_shared::schema::{Described, Value};

use crate::check::Checked;
use crate::plan::{Plan, References, ScenePlan};

/// Adds to what each scene reaches the frames that its values start with. One that outlasts a scene also brings the
/// frames of the other scenes that use it. Returns every value's starting frames, which the settings name.
pub fn follow(checked: &Checked, plan: &Plan, reached: &mut [References]) -> References {
    let named = |scene: &ScenePlan, wanted| -> BTreeSet<String> {
        scene.references.iter().filter(|(kind, _)| *kind == wanted).map(|(_, name)| name.clone()).collect()
    };
    let uses = |scene: &ScenePlan, value: &str| {
        let scripts = named(scene, RefKind::Script);
        scene.references.contains(&(RefKind::Value, value.to_owned()))
            || checked.scripts.values_used_by(scripts.iter().map(String::as_str)).any(|own| own == value)
    };
    let mut all_starts = References::new();
    for declared in checked.settings.get("values").and_then(Value::as_list).unwrap_or_default() {
        let Some(spec) =
            values::unresolved::<ValueSpec>(declared).filter(|spec| spec.kind == ValueKind::Frame)
        else {
            continue;
        };
        let mut held = References::new();
        values::references(declared, &ValueSpec::TYPE, &mut |kind, name| {
            held.extend((kind == RefKind::Frame).then(|| (kind, name.to_owned())))
        });
        all_starts.extend(held.clone());
        let users: Vec<_> = (0..plan.scenes.len()).filter(|&at| uses(&plan.scenes[at], &spec.name)).collect();
        if spec.scope == Scope::Run {
            let frames = users.iter().flat_map(|&at| named(&plan.scenes[at], RefKind::Frame));
            held.extend(frames.map(|name| (RefKind::Frame, name)));
        }
        users.into_iter().for_each(|at| reached[at].extend(held.clone()));
    }
    all_starts
}
