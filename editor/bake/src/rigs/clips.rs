//! Bakes a rig's clips.

use tickloft_project::document::{Constraint, DeformTrack, RigClip, SlotTrack};
use tickloft_shared::game::{Key, first_out_of_order};
use tickloft_shared::ids::{RefKind, RigClipId, SignalId};
use tickloft_shared::pack::{self, BoneKeys, ConstraintKeys, DeformKeys, SlotKeys};

use super::RigLowering;

impl<'a> RigLowering<'a> {
    pub(super) fn clip(&mut self, at: usize, clip: &'a RigClip) -> pack::RigClip {
        let rig = self.rig;
        self.unique("name", "clip", &clip.name, rig.clips[..at].iter().map(|it| it.name.as_str()));
        let bones = self.each("bones", &clip.bones, |this, at, track| {
            this.once("bone", &track.bone, clip.bones[..at].iter().map(|it| &it.bone));
            BoneKeys {
                bone: this.bone("bone", &track.bone).unwrap_or(0),
                position: this.keys("position", &track.position),
                rotation: this.keys("rotation", &track.rotation),
                scale: this.keys("scale", &track.scale),
                skew: this.keys("skew", &track.skew),
            }
        });
        let slots = self.each("slots", &clip.slots, |this, at, track| {
            this.once("slot", &track.slot, clip.slots[..at].iter().map(|it| &it.slot));
            this.slot_keys(track)
        });
        let constraints = self.each("constraints", &clip.constraints, |this, at, track| {
            this.once(
                "constraint",
                &track.constraint,
                clip.constraints[..at].iter().map(|it| &it.constraint),
            );
            let names = rig.constraints.iter().map(Constraint::name);
            ConstraintKeys {
                constraint: this.find("constraint", "constraint", &track.constraint, names).unwrap_or(0),
                weight: this.keys("weight", &track.weight),
                clockwise: this.keys("clockwise", &track.clockwise),
            }
        });
        let deforms = self.each("deforms", &clip.deforms, |this, _, track| this.deform_keys(track));
        let mut signals = self.each("signals", &clip.signals, |this, _, signal| {
            (signal.at, SignalId(this.id("signal", RefKind::Signal, &signal.signal.0)))
        });
        // As with keys, those past the end stay in the file for when the clip is made longer again.
        signals.retain(|&(at, _)| at <= clip.seconds);
        signals.sort_by(|a, b| a.0.total_cmp(&b.0));
        pack::RigClip {
            id: RigClipId(self.id("name", RefKind::RigClip, &clip.name)),
            seconds: clip.seconds,
            repeat: clip.repeat,
            fade_in: clip.fade_in,
            bones,
            slots: slots.into_iter().flatten().collect(),
            order: self.mapped_keys("order", &clip.order, |this, names| this.order(names)),
            constraints,
            deforms: deforms.into_iter().flatten().collect(),
            signals,
        }
    }

    /// Reports a second track for one thing.
    fn once(&mut self, field: &'static str, name: &str, mut earlier: impl Iterator<Item = &'a String>) {
        if earlier.any(|own| own == name) {
            self.flaw(field, format!("the clip has two tracks for `{name}`"), "put their keys in one");
        }
    }

    fn keys<T: Clone>(&mut self, field: &'static str, keys: &[Key<T>]) -> Vec<Key<T>> {
        self.mapped_keys(field, keys, |_, value| value.clone())
    }

    fn mapped_keys<T, U>(
        &mut self,
        field: &'static str,
        keys: &[Key<T>],
        mut map: impl FnMut(&mut Self, &T) -> U,
    ) -> Vec<Key<U>> {
        if let Some(at) = first_out_of_order(keys) {
            let message =
                format!("the key at {} s comes after the one at {} s", keys[at].at, keys[at - 1].at);
            self.flaw(field, message, "put keys in the order of their times");
        }
        keys.iter().map(|key| key.with(map(self, &key.value))).collect()
    }

    fn slot_named(&mut self, field: &'static str, name: &str) -> Option<u16> {
        let slots = &self.rig.slots;
        self.find(field, "slot", name, slots.iter().map(|slot| slot.name.as_str()))
    }

    fn slot_keys(&mut self, track: &SlotTrack) -> Option<SlotKeys> {
        let slot = self.slot_named("slot", &track.slot)?;
        let own = &self.rig.slots[usize::from(slot)];
        Some(SlotKeys {
            slot,
            shows: self
                .mapped_keys("shows", &track.shows, |this, name| this.choice("shows", own, name.as_ref()?)),
            tint: self.keys("tint", &track.tint),
            plays: self.mapped_keys("plays", &track.plays, |this, name| {
                RigClipId(this.id("plays", RefKind::RigClip, name))
            }),
        })
    }

    /// Every slot, with those that are named in that order.
    fn order(&mut self, names: &[String]) -> Vec<u16> {
        let listed: Vec<_> = names.iter().filter_map(|name| self.slot_named("order", name)).collect();
        let (mut order, mut places) =
            (Vec::from_iter((0..self.rig.slots.len()).map(|at| at as u16)), listed.clone());
        places.sort_unstable();
        if let Some(twice) = places.windows(2).find(|pair| pair[0] == pair[1]) {
            let message = format!("a key lists `{}` twice", self.rig.slots[usize::from(twice[0])].name);
            self.flaw("order", message, "list each slot once");
        }
        places.into_iter().zip(listed).for_each(|(place, slot)| order[usize::from(place)] = slot);
        order
    }

    fn deform_keys(&mut self, track: &DeformTrack) -> Option<DeformKeys> {
        let slot = self.slot_named("slot", &track.slot)?;
        let attachments = &self.rig.slots[usize::from(slot)].attachments;
        let found =
            (0..).zip(attachments).find(|(_, it)| (&it.name, &it.skin) == (&track.attachment, &track.skin));
        let Some((attachment, mesh)) = found.and_then(|(at, it)| Some((at, it.mesh.as_ref()?))) else {
            let message = format!("`{}` has no mesh of this name and skin", track.slot);
            self.flaw("attachment", message, "give the `attachment` and the `skin` of one of its meshes");
            return None;
        };
        if let Some(key) = track.offsets.iter().find(|key| key.value.len() > mesh.points.len()) {
            let message = format!("a key has {} offsets, for {} points", key.value.len(), mesh.points.len());
            self.flaw("offsets", message, "give one for each point at most");
        }
        Some(DeformKeys { slot, attachment, offsets: self.keys("offsets", &track.offsets) })
    }
}
