//! Checks rigs, and that skeletons and their children name parts that their own rig has.

use tickloft_project::document::{Component, Rig};
use tickloft_project::ron::Format;
use tickloft_project::values::Unresolved;
use tickloft_shared::game::{OnBone, Skeleton};
use tickloft_shared::hints::suggest;
use tickloft_shared::ids::RefKind;
use tickloft_shared::pack::rig_limits::{MAX_RIG_DEPTH, MAX_RIG_PIECES, MAX_RIG_TRIANGLES};
use tickloft_shared::pack::{self, rig_sizes};
use tickloft_shared::schema::{DescribedRecord, Resolve};

use super::Checker;
use crate::findings::Place;
use crate::plan::{Placed, Plan};
use crate::rigs;

/// Numbers rigs by their places among the names, and all else as 0.
struct RigPlaces<'a>(Vec<&'a str>);

impl Resolve for RigPlaces<'_> {
    fn resolve(&mut self, kind: RefKind, name: &str) -> Result<u16, String> {
        match kind {
            // A missing one has been reported, and counts as the empty rig that follows the others.
            RefKind::Rig => Ok(self.0.binary_search(&name).unwrap_or(self.0.len()) as u16),
            _ => Unresolved.resolve(kind, name),
        }
    }
}

impl<'a> Checker<'a> {
    pub(super) fn rigs(&mut self) {
        let all = &self.doc.rigs;
        let (mut names, mut baked) = (RigPlaces(all.keys().map(String::as_str).collect()), Vec::new());
        for (name, rig) in all {
            let (file, before) = (Place::file(Rig::path(name), rig.is_broken()), self.found.len());
            self.place = file.clone();
            self.typed(&**rig);
            // Baking relies on the limits and the ranges.
            if rig.is_broken() || self.found.len() > before {
                baked.push(pack::Rig::default());
                continue;
            }
            let lowered = rigs::lower(rig, &mut names);
            baked.push(lowered.unwrap_or_else(|flaws| {
                for flaw in flaws {
                    let mut place = file.clone();
                    place.steps = flaw.steps;
                    self.found.error(&place, flaw.message, flaw.help);
                }
                pack::Rig::default()
            }));
            self.inner_clips(rig, &file);
        }
        baked.push(pack::Rig::default());
        for (name, size) in all.keys().zip(rig_sizes(&baked)) {
            let message = match size {
                None => format!("it holds itself, or rigs in it nest more than {MAX_RIG_DEPTH} deep"),
                Some(size) if size.is_within_limits() => continue,
                Some(_) => format!(
                    "it can show over {MAX_RIG_PIECES} pictures or {MAX_RIG_TRIANGLES} triangles at once"
                ),
            };
            self.found.error(&Place::file(Rig::path(name), false).field("slots"), message, None);
        }
    }

    /// The clips that a rig asks of those in its slots.
    fn inner_clips(&mut self, rig: &'a Rig, file: &Place) {
        let doc = self.doc;
        for (at, slot) in rig.slots.iter().enumerate() {
            for (index, attachment) in slot.attachments.iter().enumerate() {
                if let Some((inner, clip)) = attachment.rig.as_ref().zip(attachment.clip.as_ref()) {
                    let place = file.field("slots").index(at).field("attachments").index(index).field("clip");
                    self.part_of(&inner.0, RefKind::RigClip, clip, &place);
                }
            }
        }
        for (at, clip) in rig.clips.iter().enumerate() {
            for (index, track) in clip.slots.iter().enumerate() {
                let attachments = rig.slot(&track.slot).into_iter().flat_map(|it| &rig.slots[it].attachments);
                let inner: Vec<_> = attachments.filter_map(|it| doc.rigs.get(&it.rig.as_ref()?.0)).collect();
                if let Some(key) =
                    track.plays.iter().find(|key| inner.iter().all(|it| it.clip(&key.value).is_none()))
                {
                    let place = file.field("clips").index(at).field("slots").index(index).field("plays");
                    self.found.error(
                        &place,
                        format!("no rig in `{}` has a clip `{}`", track.slot, key.value),
                        None,
                    );
                }
            }
        }
    }

    fn part_of(&mut self, rig: &str, kind: RefKind, name: &str, place: &Place) {
        let Some(names) = self.doc.rigs.get(rig).filter(|it| !it.is_broken()).map(|it| it.names(kind)) else {
            return;
        };
        if !names.contains(&name) {
            let message = format!("the rig `{rig}` has no {} `{name}`", kind.noun());
            self.found.error(place, message, suggest(name, names.iter().copied()));
        }
    }

    /// A name that no rig has was reported where it is written, so this is for those of other rigs.
    fn part_in_use(&mut self, rig: &str, kind: RefKind, name: Option<&str>, place: &Place) {
        if let Some(name) = name.filter(|name| self.names.get(&kind).is_some_and(|all| all.contains(*name))) {
            self.part_of(rig, kind, name, place);
        }
    }

    pub(super) fn skeletons(&mut self, plan: &Plan) {
        if self.doc.rigs.is_empty() {
            return;
        }
        let of_placed = |placed| components_of(plan, placed);
        for kind in &plan.kinds {
            let place = Place::file(kind.file.clone(), false);
            self.skeleton(&Vec::from_iter(&kind.components), None, &place);
            for part in &kind.parts {
                self.skeleton(&of_placed(part), Some(&Vec::from_iter(&kind.components)), &place);
            }
        }
        for scene in &plan.scenes {
            let place = Place::file(tickloft_project::document::Scene::path(scene.name), false);
            for (placed, _, parent) in &scene.entities {
                let parent = parent.map(|parent| of_placed(&scene.entities[parent as usize].0));
                self.skeleton(&of_placed(placed), parent.as_deref(), &place);
            }
        }
    }

    fn skeleton(&mut self, own: &[&Component], parent: Option<&[&Component]>, place: &Place) {
        let (skeleton, on_bone) = (Skeleton::RECORD.name, OnBone::RECORD.name);
        if let Some(rig) = text_of(own, skeleton, "rig") {
            self.part_in_use(rig, RefKind::RigClip, text_of(own, skeleton, "clip"), place);
            self.part_in_use(rig, RefKind::Skin, text_of(own, skeleton, "skin"), place);
        }
        if let Some((bone, parent)) = text_of(own, on_bone, "bone").zip(parent) {
            match text_of(parent, skeleton, "rig") {
                Some(rig) => self.part_in_use(rig, RefKind::Bone, Some(bone), place),
                None => {
                    let message = format!("a child is on the bone `{bone}`, and its parent has no Skeleton");
                    self.found.warning(
                        place,
                        message,
                        "make it a child of the entity that has one".to_owned(),
                    );
                }
            }
        }
    }
}

/// Its overrides come first.
fn components_of<'p>(plan: &'p Plan, placed: &'p Placed) -> Vec<&'p Component> {
    placed.overrides.iter().chain(&plan.kinds[placed.kind].components).collect()
}

fn text_of<'c>(components: &[&'c Component], component: &str, field: &str) -> Option<&'c str> {
    components.iter().find(|it| it.name == component)?.fields.get(field)?.as_text()
}
