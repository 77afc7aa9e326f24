//! What a scene's timelines need of it: what they name, and the fields that they write.

use std::collections::BTreeSet;

use tickloft_project::document::Timeline;
use tickloft_shared::game::path_names;
use tickloft_shared::ids::RefKind;
use tickloft_shared::schema::Value;

use super::writes::{Written, of_actions};
use super::{Plan, References, ScenePlan};

impl Plan<'_> {
    /// Adds what its screens, its graphs and its timelines name, and what those that they open and play do.
    pub(super) fn follow_screens_and_timelines(&self, references: &mut References) {
        let mut followed = BTreeSet::new();
        loop {
            self.follow_screens(references);
            self.follow_graphs(references);
            let named = references.iter().filter(|(kind, _)| *kind == RefKind::Timeline);
            let new: Vec<_> =
                named.map(|(_, name)| name.clone()).filter(|it| followed.insert(it.clone())).collect();
            if new.is_empty() {
                return;
            }
            for timeline in new.iter().filter_map(|name| self.doc.timelines.get(name)) {
                timeline.references(&self.fields, &mut |kind, name| {
                    _ = references.insert((kind, name.to_owned()))
                });
                self.add_field_values(timeline.fields.get("tracks"), references);
            }
        }
    }

    /// A scene has those that were made for it although nothing plays them yet, so that the editor can show them.
    pub(super) fn timelines_made_for(&self, scene: &str) -> References {
        let own =
            self.doc.timelines.iter().filter(|(_, timeline)| timeline.is_made_for(RefKind::Scene, scene));
        own.map(|(name, _)| (RefKind::Timeline, name.clone())).collect()
    }

    pub fn timelines_of<'p>(&'p self, scene: &'p ScenePlan) -> impl Iterator<Item = &'p Timeline> {
        let named = scene.references.iter().filter(|(kind, _)| *kind == RefKind::Timeline);
        named.filter_map(|(_, name)| self.doc.timelines.get(name)).map(|file| &**file)
    }

    /// What a scene's timelines write, each with the kinds that it can reach, or `None` for any.
    pub(super) fn timeline_writes<'p>(
        &'p self,
        scene: &'p ScenePlan,
    ) -> Vec<(Written<'p>, Option<BTreeSet<usize>>)> {
        let kinds_named = |name: &str| {
            let parts = scene.pools.iter().flat_map(|pool| &self.kinds[pool.kind].parts);
            let placed = scene.entities.iter().map(|(placed, ..)| placed).chain(parts);
            placed.filter(|placed| placed.name.as_deref() == Some(name)).map(|placed| placed.kind).collect()
        };
        let mut writes = Vec::new();
        let lists = self.timelines_of(scene).filter_map(|timeline| timeline.fields.get("tracks")?.as_list());
        for track in lists.flatten() {
            if let Value::Variant(kind, fields) = track
                && let Some(field) = fields.named_field().filter(|_| kind == "Field")
            {
                let name =
                    fields.get("on").and_then(Value::as_text).and_then(|on| path_names(on).next_back());
                writes.push((Written::Field(field), name.map(kinds_named)));
            }
            writes.extend(of_actions(track).into_iter().map(|(written, _)| (written, None)));
        }
        writes
    }
}
