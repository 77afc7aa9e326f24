//! Checks that what waits for a finger can be touched, and that a camera has room to zoom.

use std::collections::BTreeMap;

use tickloft_project::document::script_of;
use tickloft_project::values::{Unresolved, unresolved};
use tickloft_shared::bytecode::On;
use tickloft_shared::game::{PanZoom, Rule};
use tickloft_shared::schema::{DescribedRecord, Value};

use super::Checker;
use crate::findings::Place;
use crate::plan::Plan;

impl Checker<'_> {
    pub(super) fn touch(&mut self, plan: &Plan) {
        let mut scripts = BTreeMap::new();
        for kind in &plan.kinds {
            let component = |name| kind.components.iter().find(|component| component.name == name);
            let place = Place::file(kind.file.clone(), false);
            let pan_zoom = component(PanZoom::RECORD.name);
            if let Some(PanZoom { min_zoom, max_zoom, .. }) =
                pan_zoom.and_then(|own| unresolved(&Value::Record(own.fields.clone())))
                && min_zoom > max_zoom
            {
                let message = format!("the `min_zoom` of `{}` is above its `max_zoom`", kind.name);
                self.found.error(&place, message, "swap them".to_owned());
            }
            if component("Collider").is_some() {
                continue;
            }
            let mut rules = kind.rules.iter().filter_map(|rule| unresolved::<Rule>(rule));
            let script_waits = script_of(&kind.components).is_some_and(|script| {
                *scripts.entry(script).or_insert_with(|| self.waits_for_finger(script))
            });
            if script_waits || rules.any(|rule| rule.on.is_of_pointer()) {
                let message =
                    format!("`{}` waits for a finger, and has no Collider for one to touch", kind.name);
                let help =
                    "add `Collider`; for a finger anywhere, use the scene's script or rules".to_owned();
                self.found.warning(&place, message, help);
            }
        }
    }

    fn waits_for_finger(&self, script: &str) -> bool {
        self.scripts.program(script, Default::default(), true, &mut Unresolved).is_ok_and(|program| {
            program.handlers.iter().any(|handler| matches!(handler.on, On::Rule(on) if on.is_of_pointer()))
        })
    }
}
