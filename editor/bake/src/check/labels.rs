//! Finds the styles in which labels can show each text, since only those glyphs are baked.

use std::collections::BTreeSet;

use tickloft_shared::game::Label;
use tickloft_shared::ids::RefKind;
use tickloft_shared::schema::{DescribedRecord, Value};

use super::Checker;
use crate::plan::Plan;

impl Checker<'_> {
    pub(super) fn label_styles(&mut self, plan: &Plan) {
        let labels = plan.components().filter(|component| component.name == Label::RECORD.name);
        let labels: BTreeSet<_> = labels
            .map(|label| ["text", "style"].map(|field| label.fields.get(field).and_then(Value::as_text)))
            .collect();
        let is_named = |field: &str| {
            let field = (RefKind::Field, format!("{}.{field}", Label::RECORD.name));
            plan.scenes.iter().any(|scene| scene.references.contains(&field))
        };
        let mut every_style = Vec::new();
        if is_named("style") {
            every_style.extend(self.doc.project.declared("styles").into_iter().map(Some).chain([None]));
        }
        let styles = |own: Option<&str>| every_style.iter().cloned().chain([own.map(str::to_owned)]);
        for [text, style] in &labels {
            let used = text.and_then(|text| self.texts.get_mut(text));
            used.into_iter().for_each(|used| used.styles.extend(styles(*style)));
        }
        if is_named("text") {
            // A script or a rule can give a label any text that it names, or that another label has.
            let all: BTreeSet<_> = labels.iter().flat_map(|[_, style]| styles(*style)).collect();
            let given = self.texts.values_mut().filter(|used| used.stored || !used.on_screen);
            given.for_each(|used| used.styles.extend(all.iter().cloned()));
        }
    }
}
