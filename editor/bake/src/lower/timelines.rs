//! Lowers timelines, and the names by which they find entities.

use tickloft_project::document::MadeFor;
use tickloft_shared::ids::{RefKind, TimelineId};
use tickloft_shared::pack::{self, name_key};

use super::{Lowered, Lowering};
use crate::plan::{Placed, ScenePlan};

impl Lowering<'_> {
    pub(super) fn timeline(&self, name: &str) -> Lowered<pack::Timeline> {
        let timeline = &self.project.doc.timelines[name];
        Ok(pack::Timeline {
            name: name.to_owned(),
            is_of_scene: matches!(timeline.made_for, Some(MadeFor::Scene { .. } | MadeFor::Screen { .. })),
            content: self.record(&timeline.fields)?,
        })
    }

    pub(super) fn timelines_of(&self, scene: &ScenePlan) -> Vec<TimelineId> {
        let names = scene.references.iter().filter(|(kind, _)| *kind == RefKind::Timeline);
        names.filter_map(|(kind, name)| self.tables.index(*kind, name).map(TimelineId)).collect()
    }

    /// An entity keeps no name that no timeline looks for.
    pub(super) fn name_of(&self, placed: &Placed) -> u32 {
        placed.name.as_deref().filter(|&name| self.tables.entity_names.contains(name)).map_or(0, name_key)
    }
}
